"""--isa x86-64: each level is chosen where it should be, and all compute and store the same."""

import re
from pathlib import Path

import pytest

import etagen
from support.bundles import STRICT, Build, emulator, run, runs_here
from support.machines import Bochs, Qemu, machine_for
from support.options import FULL_WORD, wide_if
from support.reference import compare_everything
from support.scenarios import complaint, rewrite
from support.symbols import symbol_faults
from support.tools import need

ANY, NASM, VERTICAL = {"isa": "x86-64"}, {"emit": "nasm"}, {"mode": "vertical"}
HORIZONTAL = {"mode": "horizontal"}
TERNARY = {"curve_b": -1, "cofactor": 1}

# Bit slices would make 512 lanes, and comparing those takes qemu minutes.
REQUESTS = {
    "binary-amalgamated": ("2^163", ANY | HORIZONTAL | {"amalgamate": True}),
    "binary-vertical-nasm": ("2^47", ANY | VERTICAL | NASM | {"mul": "intmul"}),
    "ternary-nasm": ("3^17", ANY | HORIZONTAL | TERNARY | NASM),
    "ternary-vertical": ("3^11", ANY | VERTICAL | TERNARY | {"mul": "comb", "window": 1}),
    "prime-amalgamated": ("bn:0x5", ANY | {"amalgamate": True}),
    "prime-vertical-nasm": (FULL_WORD, ANY | VERTICAL | NASM),
}
LEVELS = Path(__file__).parents[1] / "support/scenario_levels.c"

each_request = pytest.mark.parametrize(
    ("field", "options"),
    [
        pytest.param(
            *request,
            id=name,
            marks=wide_if(name in ("ternary-vertical", "prime-vertical-nasm")),
        )
        for name, request in REQUESTS.items()
    ],
)


def middle_level(field):
    """Its name, and the oldest processor that has it."""
    return ("avx2", "Haswell") if "^" in field else ("avx2+adx", "Broadwell")


def structs_on(machines, build, scratch):
    """For each machine, what scenario_levels.c prints, by name."""
    program = scratch / "levels"
    flags = ["-std=c99", *STRICT, *Bochs.flags, "-I", build.folder]
    run(need("cc"), *flags, LEVELS, build.library, "-o", program)
    outputs = (run(*machine.launcher(), program, input="") for machine in machines)
    return [dict(map(str.split, output.splitlines())) for output in outputs]


@each_request
@pytest.mark.wide_cases("binary-vertical-nasm")
def test_each_level_is_right_and_keeps_the_stated_stack(bundles, field, options):
    """Where this processor lacks AVX-512, the next test holds that level to the others."""
    build, (middle, model) = bundles.build(field, options), middle_level(field)
    launchers = {"sse2": emulator("qemu64,-pni"), middle: emulator(model)}
    for level, launcher in (launchers | ({"avx512": []} if runs_here("avx512") else {})).items():
        with build.start("stack", under=launcher) as k:
            assert (k.ask("supported"), k.isa()) == (1, level)
            compare_everything(k, build.folder)
        assert 0 < max(k.stack_used.values()) <= k.header["STACK_BYTES"]


@each_request
def test_the_structs_have_the_same_bytes_on_every_level(bundles, tmp_path, field, options):
    middle, model = middle_level(field)
    machines = Qemu("qemu64"), Qemu(model), machine_for("avx512")
    structs = structs_on(machines, bundles.build(field, options), tmp_path)
    assert [found.pop("isa") for found in structs] == ["sse2", middle, "avx512"]
    assert [name for name in structs[0] if len({found[name] for found in structs}) > 1] == []


@pytest.mark.parametrize(
    ("name", "machine", "level"),
    [
        ("prime-amalgamated", Qemu("Haswell"), "sse2"),
        ("prime-amalgamated", Qemu("Broadwell,-xsave"), "sse2"),
        ("prime-amalgamated", Bochs("corei7_skylake_x"), "avx2+adx"),
        ("ternary-nasm", Bochs("corei7_icelake_u", saves_zmm=False), "avx2"),
        ("binary-amalgamated", Qemu("Westmere"), "sse2+pclmul"),
    ],
    ids=str,
)
def test_a_machine_that_lacks_one_thing_takes_the_level_below(
    bundles, tmp_path, name, machine, level
):
    assert structs_on([machine], bundles.build(*REQUESTS[name]), tmp_path)[0]["isa"] == level


def test_wide_carry_less_products_are_taken_without_avx512(bundles):
    if runs_here("avx512") or not runs_here("avx2+vpclmul"):
        pytest.skip("no emulator has VPCLMULQDQ without AVX-512 and takes input")
    build = bundles.build("2^571", ANY | {"only": "field"})
    with build.start() as k:
        assert k.isa() == "avx2+vpclmul"
        compare_everything(k, build.folder)


def test_aarch64_chooses_too(bundles):
    build = bundles.build("2^163", {"isa": "aarch64", "only": "field"})
    with build.start() as k:
        assert k.isa() == "neon"
        compare_everything(k, build.folder)


def test_the_code_that_runs_is_that_of_the_level(bundles, tmp_path):
    folder = bundles.build(*REQUESTS["ternary-vertical"]).copy(tmp_path / "k")
    rewrite(folder / "k_dispatch.c", "k_avx2_x1_sub(r, a, b)", "k_avx2_x1_add(r, a, b)")
    build = Build(folder).make_library()
    for model, difference in (("qemu64", 0), ("Haswell", 2)):
        with build.start(under=emulator(model)) as k:
            assert k.single("sub", 1, 1) == difference


@each_request
def test_the_choice_is_the_only_state(bundles, field, options):
    library = bundles.build(field, options).library
    assert symbol_faults(library, pool="k.o" if "amalgamate" in options else "k_threads.o") == {
        "k_chosen_level is writable"
    }


def test_first_calls_may_race(bundles, tmp_path):
    racing = bundles.build("2^8", ANY | HORIZONTAL, "clang", "-O0 -fsanitize=thread")
    assert complaint(racing, tmp_path, "first_calls") == ""

    folder = racing.copy(tmp_path / "k")
    path = folder / "k_dispatch.c"
    path.write_text(re.sub(r"__atomic_store_n\(.*", "k_chosen_level = level;", path.read_text()))
    planted = Build(folder, racing.compiler, racing.flags).make_library()
    assert "data race" in complaint(planted, tmp_path, "first_calls")


LEFT_OPEN = [
    {},
    {"variable_time": True},
    {"window": 2},
    {"mul": "comb"},
    VERTICAL,
    VERTICAL | {"variable_time": True},
    VERTICAL | {"mul": "comb", "lanes": 16},
    VERTICAL | {"lanes": 1024},
]


@pytest.mark.parametrize(
    ("field", "options"),
    [
        *((field, options) for field in ("2^136", "3^20") for options in LEFT_OPEN),
        ("2^200", {"karatsuba": "2"}),
        ("3^5", {"curve_b": 1, "variable_time": True}),
        ("bn254", VERTICAL | NASM | {"only": "field"}),
        ("bn254", {"mul": "side-by-side", "only": "field"}),
        ("bn:0x5", VERTICAL | {"lanes": 16, "only": "field"}),
    ],
    ids=str,
)
@pytest.mark.covering("variable_time", "mul", "window", "emit")
def test_what_was_left_to_the_levels_is_regenerated_alike(tmp_path, field, options):
    etagen.generate(field, tmp_path, **ANY, **options)
    assert etagen.check(tmp_path) == []
