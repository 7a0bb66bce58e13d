"""The crate and the Go module: their own tests and tools pass, and other programs can use them."""

import platform
import re
import shutil
from pathlib import Path

import pytest

from support.bundles import CHECKOUT, emulator
from support.machines import runs_here
from support.toolchains import Toolchains

FIXTURES = CHECKOUT / "tests" / "fixtures"
CLIENTS = Path(__file__).with_name("clients")
BOTH = {"bindings": "rust,go"}
PORTABLE = {"isa": "portable", "amalgamate": True}
EVERY_KIND = {"formulas": str(FIXTURES / "formulas.py")}
AWKWARD = {"formulas": str(FIXTURES / "awkward_names.py")}

CASES = {
    "prime-curve": ("bn:0x5", PORTABLE | AWKWARD),
    "wide-binary-curve": ("2^47", {"isa": "sse2", "mode": "vertical"} | EVERY_KIND),
    "wide-ternary-curve": ("3^17", PORTABLE | {"prefix": "Odd__Name_"}),
    "wide-packed": ("2^8", {"isa": "x86-64", "amalgamate": True, "prefix": "traits"} | EVERY_KIND),
    "wide-tables": ("2^163", PORTABLE | {"only": "field", "mul": "comb", "prefix": "bytes"}),
    "wide-ring-with-inverses": ("ring:x^101-1", PORTABLE),
    "wide-ring": ("ring:x^200+x^2", PORTABLE | {"prefix": "u8"}),
    "wide-narrow": ("babybear", {"isa": "avx2", "amalgamate": True} | EVERY_KIND),
    "wide-least-prime": ("GF(3)", PORTABLE),
    "wide-folding": ("2^521-1", {"isa": "avx2+adx", "emit": "gas"}),
    "wide-bls12-381": ("bls12-381", {"isa": "avx2+adx"}),
}
over_cases = pytest.mark.parametrize("case", CASES)


@pytest.fixture
def tools(shared_folder):
    return Toolchains(shared_folder)


@pytest.fixture
def folder(bundles, tmp_path, case):
    field, options = CASES[case]
    if not runs_here(options["isa"]):
        pytest.skip(f"this processor lacks {options['isa']}")
    return bundles.copy(field, options | BOTH, tmp_path / "k")


@over_cases
@pytest.mark.wide_cases("wide-*")
def test_the_crate_passes_its_tests_and_clippy(tools, folder):
    output = tools.run(folder, "cargo test --all-features")
    assert "fe_arithmetic ... ok" in output
    # The example in lib.rs, and none from a docstring.
    assert len(re.findall(r"^test src/", output, re.M)) == 1
    tools.run(folder, "cargo clippy --all-features --all-targets -- -D warnings")


@over_cases
@pytest.mark.wide_cases("wide-*")
def test_the_module_passes_its_tests_and_vet(tools, folder):
    assert "--- PASS: TestFe" in tools.run(folder, "go test -v ./...")
    tools.run(folder, "go vet ./...")


@over_cases
@pytest.mark.wide_cases("wide-*")
def test_each_exported_function_is_bound_but_for_lanes(folder, case):
    (exports,) = folder.glob("*.def")
    names = {n.removeprefix(f"{exports.stem}_") for n in exports.read_text().split("\n    ")[1:]}
    left_out = "vfe_|library_for" + "|g2_" * ("prime" not in case and "bls" not in case)
    names = {name.strip() for name in names if not re.match(left_out, name)}
    for pattern, missing in (("src/[!f]*.rs src/formulas.rs", []), ("*.go", ["wipe_after"])):
        paths = (path for own in pattern.split() for path in folder.glob(own))
        calls = re.findall(rf"\b{exports.stem}_(\w+)\(", "".join(map(Path.read_text, paths)))
        assert sorted(names - set(calls)) == missing


@pytest.mark.wide
@pytest.mark.parametrize("case", ["prime-curve", "wide-packed"])
def test_the_crate_is_packaged_and_documented_and_the_go_is_formatted(tools, folder):
    tools.run(folder, "cargo package")
    tools.run(folder, "cargo clippy --all-targets -- -D warnings")
    tools.run(folder, "cargo doc --no-deps --all-features", RUSTDOCFLAGS="-D warnings")
    assert set(tools.run(folder, "gofmt -l .").split()) <= {"formulas.go"}  # It reflows docstrings.


@pytest.mark.wide
@pytest.mark.parametrize("case", ["wide-tables"])
def test_their_own_tests_catch_a_wrong_call(tools, folder):
    for name, command in (("src/elements.rs", "cargo test"), ("elements.go", "go test")):
        path = folder / name
        path.write_text(path.read_text().replace("_fe_sqr(", "_fe_root("))
        result = tools.attempt(folder, command)
        assert (result.returncode != 0, "FAIL" in result.stdout) == (True, True)


@pytest.mark.wide
@pytest.mark.skipif(platform.machine() != "x86_64", reason="it emulates an older x86-64")
def test_a_processor_that_lacks_the_instructions_gets_a_panic(bundles, tools, tmp_path):
    folder = bundles.copy("2^163", BOTH | {"isa": "avx2", "only": "field"}, tmp_path / "k")
    older = " ".join(map(str, emulator("Nehalem")))
    runner = {"CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER": older}
    rust = tools.attempt(folder, "cargo test --test known_answers", **runner)
    assert "generated for --isa avx2, which this processor cannot run" in rust.stdout
    go = tools.attempt(folder, "go test -exec", older)
    assert "panic: k: this processor cannot run code for --isa avx2" in go.stdout


@pytest.mark.wide
@pytest.mark.parametrize("command", ["cargo test", "go test -race"])
def test_a_program_uses_two_bundles(bundles, tools, tmp_path, command):
    shutil.copytree(CLIENTS, tmp_path, dirs_exist_ok=True)
    bundles.copy("bn:0x5", PORTABLE | AWKWARD | BOTH, tmp_path / "k")
    bundles.copy("2^8", PORTABLE | BOTH | {"prefix": "aes"}, tmp_path / "aes")
    assert "ok" in tools.run(tmp_path, command)


@pytest.mark.wide
def test_bellman_proves_on_our_curve_and_bls12_381_accepts_it(bundles, tools, tmp_path):
    shutil.copytree(CHECKOUT / "examples" / "groth16", tmp_path, dirs_exist_ok=True)
    isa = "avx2+adx" if runs_here("avx2+adx") else "portable"
    bundles.copy("bls12-381", BOTH | {"isa": isa}, tmp_path / "k")
    assert "bls12_381 accepts the proof" in tools.run(tmp_path, "cargo run 40")
