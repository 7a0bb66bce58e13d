"""Every way to compute over a prime field, on elements whose stored limbs are empty or full."""

import pytest

from support.bundles import Build
from support.extremes import compare_extremes
from support.options import ADX, FULL_TWO_WORDS, PRIME_METHODS
from support.prime_vectors import STANDARD_CURVES, curve_build
from support.reference import compare_everything, field_of
from support.scenarios import rewrite

ALONE = {"only": "field"}
PORTABLE, VERTICAL = {"isa": "portable"}, {"mode": "vertical", "emit": "nasm"}

FIELDS = {
    "gcc": ("bn256-dsd", PORTABLE, "gcc", "-O2"),
    "clang": ("bn256-dsd", PORTABLE, "clang", "-O2"),
    "iso-c": ("bn256-dsd", PORTABLE, "gcc", "-O0 -DK_ISO_C"),
    "one-chain": ("bn256-dsd", {"isa": "avx2", "emit": "nasm"}),
    "two-chains": ("bn256-dsd", ADX),
    "peachpy": (FULL_TWO_WORDS, ADX | {"emit": "peachpy"}),
    "horizontal-sse2": ("bn256-dsd", {"isa": "sse2", "mode": "horizontal"}),
    "horizontal-avx2": ("bls12-381", ADX | {"mode": "horizontal"}),
    "vertical-29": ("bn462", ADX | VERTICAL),
    "vertical-52": ("bn256-dsd", {"isa": "avx512"} | VERTICAL),
    "vertical-neon": (FULL_TWO_WORDS, {"isa": "neon", "mode": "vertical"}),
}


@pytest.mark.parametrize("case", FIELDS.values(), ids=FIELDS)
def test_the_field(bundles, case):
    name, options, *compilation = case
    build = bundles.in_one_file(name, options | ALONE, *compilation)
    with build.start() as k:
        compare_extremes(k, field_of(build.folder))


@pytest.mark.parametrize("name", sorted(set(STANDARD_CURVES) - {"bn256-dsd"}))
def test_the_field_of_a_standard_curve(bundles, name):
    build = curve_build(bundles, name)
    with build.start() as k:
        compare_extremes(k, field_of(build.folder))


@pytest.mark.parametrize(
    "case",
    [pytest.param(c, id=n) for n, c in PRIME_METHODS.items()],
)
@pytest.mark.wide_cases("one-chain")
def test_every_function_and_its_stack(bundles, case):
    build = bundles.build(*case)
    if not build.machine.is_interactive:
        assert ", 0 failed" in build.make("test").stdout
        return
    with build.start("stack") as k:
        compare_everything(k, build.folder)
    assert 0 < max(k.stack_used.values()) <= k.header["STACK_BYTES"]


def test_a_carry_that_is_lost_only_in_a_full_limb_is_caught(bundles, tmp_path):
    folder = bundles.copy("bn256-dsd", PORTABLE | ALONE, tmp_path / "k")
    rewrite(folder / "k_words.h", "((a & b) | ((a | b) & ~r.low)) >> 63", "r.low < a")
    build = Build(folder, flags="-O0 -DK_ISO_C").make_library()
    with build.start() as k, pytest.raises(AssertionError):
        compare_extremes(k, field_of(folder))
