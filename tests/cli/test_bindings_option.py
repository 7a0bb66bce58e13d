"""--bindings as an option. tests/bundle/test_bindings.py compiles what it writes."""

import json
from pathlib import Path

import pytest

import etagen
from etagen.algebra.prime.moduli import likely_generator
from support.bundles import contents
from support.cli import output_of, refusal_of

SMALL = "--field", "2^8", "--isa", "portable"


def test_every_spelling_gives_the_same_bytes():
    output_of(*SMALL, "--bindings", "rust,go", "-o", "plain")
    for index, spelling in enumerate(["go,rust", " Go, RUST ", "rust go rust,"]):
        etagen.generate("2^8", f"b{index}", isa="portable", bindings=spelling)
        assert contents(Path(f"b{index}")) == contents(Path("plain"))
    assert json.loads(Path("plain/etagen.json").read_text())["options"]["bindings"] == "rust,go"


def test_regenerating_adds_and_drops_them_and_leaves_what_cargo_made():
    folder, cargos = Path("b"), {"Cargo.lock": b"lock", "target/debug/k.d": b"built"}
    output_of(*SMALL, "-o", folder)
    plain = contents(folder)
    assert not any(b"bindings" in text for text in plain.values())

    assert "without --bindings rust,go" in output_of("regenerate", folder, "--bindings", "go,rust")
    (folder / "target/debug").mkdir(parents=True)
    for name, text in cargos.items():
        (folder / name).write_bytes(text)
    assert etagen.check(folder) == []
    output_of("regenerate", folder, "--field", "2^9")
    assert {"Cargo.toml", "go.mod"} <= contents(folder).keys()

    etagen.regenerate(folder, bindings="go")
    assert [(folder / name).exists() for name in ("go.mod", "Cargo.toml", "src")] == [1, 0, 0]
    output_of("regenerate", folder, "--field", "2^8", "--bindings", "none")
    assert contents(folder) == plain | cargos


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--bindings=rust,golang", "There is no --bindings 'golang'"),
        ("--bindings=", "The choices are: rust, go"),
        ("--bindings=rust,none", "There is no --bindings 'none'"),
        ("--bindings=go --isa=avx2 --emit=nasm", "Use --emit gas"),
        ("--bindings=rust --isa=x86-64 --emit=peachpy", "Use --emit gas"),
    ],
)
def test_a_bad_request_is_refused(options, cause):
    assert cause in refusal_of(*SMALL, *options.split(), "-o", "b")
    assert not Path("b").exists()


@pytest.mark.parametrize(
    ("language", "prefix"),
    [
        *(("rust", prefix) for prefix in ("fn", "Self", "std", "ff_")),
        *(("go", prefix) for prefix in ("func", "main", "v2", "struct_a", "a_386", "a_js_test")),
    ],
)
def test_a_prefix_that_the_language_cannot_take_is_refused_with_one_that_it_can(language, prefix):
    request = "info", *SMALL, "--amalgamate", "--bindings"
    message = refusal_of(*request, language, "--prefix", prefix)
    output_of(*request, language, "--prefix", message.split()[-1].removesuffix("."))
    output_of(*request, {"rust": "go", "go": "rust"}[language], "--prefix", prefix)


def test_the_generator_that_ff_gets_has_the_full_order():
    """Modulo 41 and 43, the least non-square is no generator."""
    for p in (3, 5, 7, 41, 43, 103, 109, 191, 257, 65537):
        generator = likely_generator(p)
        assert len({pow(generator, n, p) for n in range(p)}) == p - 1
