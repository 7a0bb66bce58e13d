"""The stack that calls use, measured by painting it."""

import re

import pytest

from support.bundles import Build, plant, run
from support.fields import AWKWARD_MODULI
from support.options import (
    EVERY,
    FULL_WORD,
    LARGE,
    MAIN,
    METHODS,
    SAMPLE_FIELD,
    TERNARY_FIELD,
    TERNARY_METHODS,
    TOOLCHAINS,
    builds,
    over,
)
from support.reference import compare_everything
from support.tools import need


def over_the_bound(build):
    """The public functions that use more than K_STACK_BYTES. Each of them is called."""
    header = re.sub(r"/\*.*?\*/", "", (build.folder / "k.h").read_text(), flags=re.S)
    with build.start("stack") as k:
        compare_everything(k, build.folder)
        assert k.ask("supported") == 1
        assert k.compute("isa", 200).startswith(build.isa.encode() + b"\0")
        assert k.compute("status_message", 200).startswith(b"success\0")
    assert k.stack_used.keys() == set(re.findall(r"\bk_(?!library_for)(\w+)\(", header))
    assert min(k.stack_used.values()) > 0
    return {name: used for name, used in k.stack_used.items() if used > k.header["STACK_BYTES"]}


@pytest.mark.parametrize(
    ("field", "options", "compiler", "level"),
    builds(SAMPLE_FIELD, EVERY | METHODS, TOOLCHAINS)
    + builds(TERNARY_FIELD, MAIN | {"comb": TERNARY_METHODS["portable-comb"]}, TOOLCHAINS),
)
@pytest.mark.wide_cases(
    "*-8-lanes-*",
    "*-unrolled-*",
    "*-comb-gather-clang-O0",
    "3^67-avx2-vertical-gcc-O0",
    "2^163-sse2-bitslice-clang-O0",
)
def test_no_function_passes_the_stated_bound(bundles, compiler, level, field, options):
    assert over_the_bound(bundles.build(field, options, compiler, level)) == {}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_the_bound_holds_for_a_prime_field(bundles, level):
    assert over_the_bound(bundles.build(FULL_WORD, MAIN["portable"], "clang", level)) == {}


@pytest.mark.parametrize(
    ("field", "options"),
    [*(("2^1223", options) for options in LARGE.values()), ("3^509", MAIN["avx2-vertical"])],
    ids=[*LARGE, "3^509"],
)
@pytest.mark.covering("field", "mode")
def test_the_bound_holds_for_large_tables_and_bit_slices(bundles, field, options):
    with bundles.build(field, options, flags="-O2").start("stack") as k:
        points = k.compute("g1_generator", "g1") * k.lanes
        k.compute("pairing", "gt", points, points)
        k.compute("pairing_product", "gt", points, points, number=k.lanes)
    assert 0 < max(k.stack_used.values()) <= k.header["STACK_BYTES"]


@over(MAIN)
def test_the_bound_holds_for_a_dense_modulus(bundles, options):
    modulus = AWKWARD_MODULI["dense-large"]
    build = bundles.build(f"2^{modulus.bit_length() - 1}", options | {"poly": modulus})
    assert over_the_bound(build) == {}


@over(MAIN)
@pytest.mark.parametrize(("compiler", "level"), [("gcc", "-O2"), ("clang", "-O0")])
@pytest.mark.wide_cases("clang--O0-portable")
def test_the_bound_holds_for_a_large_field(bundles, compiler, level, options):
    assert over_the_bound(bundles.build("2^1223", options, compiler, level)) == {}


@over(MAIN)
@pytest.mark.parametrize(("field", "kilobytes"), [("2^1223", 32), ("2^3041", 96)])
def test_one_pairing_fits_a_small_stack(bundles, field, kilobytes, options):
    with bundles.build(field, options, flags="-O2").start("stack") as k:
        k.compute("pairing", "gt", *[k.compute("g1_generator", "g1")] * 2)
    assert 0 < k.stack_used["pairing"] <= min(kilobytes * 1024, k.header["STACK_BYTES"])


def test_a_planted_array_is_caught(bundles, tmp_path):
    folder = bundles.build("2^47", MAIN["portable"]).copy(tmp_path / "k")
    plant(folder, "k_fe_neg", "volatile char big[K_STACK_BYTES]; big[0] = 0; (void)big[0];")
    assert over_the_bound(Build(folder).make_library()).keys() == {"fe_neg"}


def test_a_bound_too_large_for_every_build_follows_optimisation(bundles):
    header = bundles.source("3^97", {"isa": "avx512", "mode": "vertical"}) / "k.h"
    macros = (run(need("cc"), level, "-E", "-dM", header) for level in ("-O0", "-O2"))
    plain, optimised = (int(re.search(r"K_STACK_BYTES (\d+)", text)[1]) for text in macros)
    assert optimised < 256 * 1024 < plain
