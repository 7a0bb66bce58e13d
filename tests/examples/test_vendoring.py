"""Each way to take a bundle into a project, run by the examples' own Makefile."""

import sys
from pathlib import Path

import pytest

from manual.pages import blocks
from support.bundles import CHECKOUT, STRICT, run, runs_here
from support.toolchains import environment
from support.tools import need

ETAGEN = Path(sys.executable).with_name("etagen")
VECTORS = next((isa for isa in ("sse2", "neon") if runs_here(isa)), "portable")


def make(example, target, folder, **variables):
    flags = " ".join(["-O0", *STRICT])
    variables = {"BUILD": folder, "ETAGEN": ETAGEN, "ISA": VECTORS, "CFLAGS": flags} | variables
    settings = [f"{name}={value}" for name, value in variables.items()]
    return run(need("make"), "-s", "-C", CHECKOUT / "examples" / example, target, *settings)


# A pairing, which brings the need for threads, only where something must pass that need on.
@pytest.mark.parametrize(
    ("way", "tool", "field"),
    [
        ("sources", "cc", "2^8"),
        ("amalgamation", "cc", "2^8"),
        ("cmake-subdirectory", "cmake", "2^8"),
        ("cmake-package", "cmake", "2^47"),
        ("cmake-function", "cmake", "2^8"),
        ("cpp", "g++", "2^8"),
    ],
)
def test_the_example_builds_and_runs(tmp_path, way, tool, field):
    need(tool)
    assert make("vendoring", way, tmp_path, FIELD=field).endswith("k works\n")


@pytest.mark.parametrize(("way", "tool"), [("rust", "cargo"), ("go", "go")])
def test_a_binding_signs_as_the_manual_shows(tmp_path, shared_folder, way, tool):
    need(tool)
    target = environment(shared_folder)["CARGO_TARGET_DIR"]
    output = make("vendoring", way, tmp_path, FIELD="2^47", CARGO_TARGET_DIR=target)
    assert output.endswith("k works\n")
    (source,) = (CHECKOUT / "examples" / "vendoring" / way).rglob("main.*")
    assert blocks(CHECKOUT / "docs" / "rust-and-go.md", way)[0] in source.read_text()


def test_pkg_config_links_either_library(tmp_path):
    need("pkg-config")
    assert make("vendoring", "pkg-config", tmp_path, FIELD="2^47").count("k works\n") == 2
    for program, is_shared in (("static", False), ("shared", True)):
        needs = run(need("readelf"), "--dynamic", tmp_path / "pkg-config" / program)
        assert ("[libk.so." in needs) == is_shared


def test_two_bundles_of_one_field_share_no_name(tmp_path):
    assert make("vendoring", "two-bundles", tmp_path, FIELD="2^47").count("they agree\n") == 2
    for prefix in ("plain", "fast"):
        objects = (tmp_path / "two-bundles").glob(f"{prefix}_*.o")
        listing = run(need("nm"), "--extern-only", "--defined-only", "--print-file-name", *objects)
        assert {line.split()[-1].split("_")[0] for line in listing.splitlines()} == {prefix}


def test_ghash_and_polyval_give_the_values_of_rfc_8452(tmp_path):
    assert make("polyval", "run", tmp_path).splitlines()[-2:] == [
        "GHASH(H, X1, X2) = bd9b3997046731fb96251b91f9c99d7a",
        "POLYVAL(H, X1, X2) = f7a3b47b846119fae5b7866cf5e5b77e",
    ]


def test_reed_solomon_gives_the_parity_of_isa_l_and_repairs_every_loss(tmp_path):
    verdict = "The parity is ISA-L's. 1001 of 1001 losses were repaired.\n"
    assert make("reed-solomon", "run", tmp_path).endswith(verdict)
