"""Each fuzz target runs for a moment, and finds a planted fault."""

import os
import sys

import pytest

from etagen.folder import Manifest
from fuzz import decoders, parsers
from support.bundles import CHECKOUT, attempt

FIELD, OPTIONS = "3^13", {"isa": "portable"}
RUNS = ("-runs=3000", "-seed=1")

# The target, then a file of the bundle with what is replaced in it, and the oracle that objects.
FAULTS = [
    ("element", "k_field.c", "& K_ERR_RANGE", "& 0", "all_in_range"),
    ("point", "k_encoding.c", "k_x1_g1_from_xy(", "k_x1_g1_from_xy_unchecked(", "K_ERR_SUBGROUP"),
    ("point", "k_encoding.c", "in->is_valid, K_ERR_RANGE", "in->is_valid, 0", "framing"),
    (
        "point",
        "k_encoding.c",
        "out->p, sizeof *r);",
        "out->p, sizeof *r); if (status) k_g1_infinity(r);",
        "is_invalid",
    ),
    (
        "pairing_value",
        "k_encoding.c",
        "is_in_subgroup, K_ERR_SUBGROUP",
        "is_in_subgroup, 0",
        "has_order_r",
    ),
]


@pytest.fixture(scope="module")
def folder(bundles, tmp_path_factory):
    """One folder for all, so that a fault costs the build of one file."""
    return bundles.copy(FIELD, OPTIONS, tmp_path_factory.mktemp("fuzz") / "k")


def fuzz_decoder(folder, target):
    return attempt(decoders.build(folder, target), decoders.MAX_LENGTH, *RUNS, cwd=folder.parent)


@pytest.mark.parametrize("target", decoders.TARGETS)
def test_a_decoder(folder, target):
    result = fuzz_decoder(folder, target)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(("target", "file", "right", "wrong", "oracle"), FAULTS)
def test_a_planted_fault_in_a_decoder_is_found(folder, target, file, right, wrong, oracle):
    text = (folder / file).read_text()
    assert right in text
    (folder / file).write_text(text.replace(right, wrong))
    try:
        errors = fuzz_decoder(folder, target).stderr
    finally:
        (folder / file).write_text(text)
    assert oracle in errors.partition("Oracle failed: ")[2].partition("\n")[0]


def check_seeds_and_their_beginnings(target):
    for seed in map(str.encode, parsers.SEEDS[target]):
        for end in range(len(seed) + 1):
            parsers.TARGETS[target](seed[:end])


@pytest.mark.parametrize("target", parsers.TARGETS)
def test_a_parser(target):
    check_seeds_and_their_beginnings(target)


@pytest.mark.parametrize(
    ("target", "name", "fault", "error"),
    [
        ("field", "etagen.notation.field.small_number", int, ValueError),
        ("polynomial", "etagen.notation.polynomial.parse_integer", lambda *_: 257, AssertionError),
        (
            "manifest",
            "etagen.folder.manifest.Manifest.text",
            lambda _, text=Manifest.text: text(Manifest({}, {})),
            AssertionError,
        ),
    ],
)
def test_a_planted_fault_in_a_parser_is_found(monkeypatch, target, name, fault, error):
    monkeypatch.setattr(name, fault)
    with pytest.raises(error):
        check_seeds_and_their_beginnings(target)


@pytest.mark.parametrize("target", parsers.TARGETS)
def test_a_parser_under_atheris(tmp_path, target):
    pytest.importorskip("atheris", reason="it is in the extra 'fuzz'")
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT / "tests")}
    command = [sys.executable, "-m", "fuzz.under_atheris", target, "-runs=200", "-seed=1"]
    result = attempt(*command, env=environment, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
