"""On emulated 32-bit cores without conditional moves, no trace depends on a secret.

To cover another function, call it in generator/etagen/bundle/secret_calls.py.
"""

from itertools import product

import pytest

from support.bundles import Build, plant
from support.options import FULL_TWO_WORDS, MAIN, TERNARY_FIELD, TINY_CURVE, wide_if
from support.small_cores import CORES, Firmware, build_tracer

PORTABLE = MAIN["portable"]
ALONE = PORTABLE | {"only": "field"}

# Tiny curves have every function, and rare values are common there. The fields have several words.
BUNDLES = {
    "2^7": ("2^7", PORTABLE),
    "3^5": ("3^5", PORTABLE),
    "bn": (TINY_CURVE, PORTABLE),
    "2^163": ("2^163", ALONE),
    "3^67": (TERNARY_FIELD, ALONE),
    "full-words": (FULL_TWO_WORDS, ALONE),
    "bn256": ("bn256-dsd", ALONE),
}
LEVELS = {
    "clang": ["-O0", "-O1", "-O2", "-O3", "-Os", "-Oz", "-O2 -DK_ISO_C"],
    "gcc": ["-O0", "-O1", "-O2", "-O3", "-Os"],
}
RUNS = 8

USUAL = [
    ("2^7", "thumbv6m", "clang", "-O2"),
    ("bn", "thumbv6m", "clang", "-O2"),
    ("3^5", "thumbv6m", "clang", "-O2"),
    ("3^67", "thumbv6m", "clang", "-Oz"),
    ("bn256", "thumbv6m", "gcc", "-O2"),
    ("bn", "rv32imc", "clang", "-O2"),
    ("2^163", "thumbv7m", "clang", "-O3"),
    ("full-words", "i386", "clang", "-Os"),
]
CASES = [
    pytest.param(*case, marks=wide_if(case not in USUAL))
    for name, core, compiler in product(BUNDLES, CORES, LEVELS)
    for case in ((name, core, compiler, level) for level in LEVELS[compiler])
]


@pytest.fixture(scope="module")
def tracer(tmp_path_factory):
    return build_tracer(tmp_path_factory.mktemp("tracer"))


@pytest.mark.parametrize(("name", "core", "compiler", "level"), CASES)
@pytest.mark.wide_cases("3^5-*", "bn-thumbv6m-*")
def test_results_are_right_and_no_secret_leaks(
    bundles, tracer, tmp_path, name, core, compiler, level
):
    firmware = Firmware(bundles.source(*BUNDLES[name]), tmp_path, core, compiler, level)
    firmware.pass_selftest(tracer)
    assert firmware.leaks(tracer, RUNS) == {}


@pytest.mark.wide
def test_a_standard_curve_with_its_own_encodings(bundles, tracer, tmp_path):
    firmware = Firmware(bundles.source("bls12-381", PORTABLE), tmp_path, "thumbv6m", "clang", "-O2")
    assert firmware.leaks(tracer, 4) == {}


def leaks_of(folder, tracer, core="thumbv6m"):
    return Firmware(folder, folder.with_name("firmware"), core, "clang", "-O2").leaks(tracer, RUNS)


def test_a_mask_that_the_compiler_can_read_as_a_comparison_is_caught(bundles, tracer, tmp_path):
    masks = bundles.copy("2^8", PORTABLE, tmp_path / "k") / "k_masks.h"
    masks.write_text(
        masks.read_text().replace("k_opaque(word | (0 - word))", "(word | (0 - word))")
    )
    assert "k_fe_select" in leaks_of(masks.parent, tracer)


def test_a_product_by_the_compilers_helper_is_caught(bundles, tracer, tmp_path):
    masks = bundles.copy("2^8", PORTABLE, tmp_path / "k") / "k_masks.h"
    masks.write_text(masks.read_text().replace("#define K_SHORT_PRODUCTS\n", ""))
    assert "__aeabi_lmul" in leaks_of(masks.parent, tracer)


FAULTS = {
    "branch": "volatile int odd = 0; if (a->words[0] & 1) odd = 1; (void)odd;",
    "address": "static const volatile int table[2]; (void)table[a->words[0] & 1];",
    "division": "volatile uint32_t three = 3; three = (uint32_t)a->words[0] / three;",
}


@pytest.mark.parametrize(
    ("fault", "core"), [*product(["branch", "address"], CORES), ("division", "thumbv6m")]
)
def test_a_planted_fault_is_caught(bundles, tracer, tmp_path, fault, core):
    folder = bundles.copy("2^8", PORTABLE, tmp_path / "k")
    plant(folder, "k_fe_neg", FAULTS[fault])
    assert "k_fe_neg" in leaks_of(folder, tracer, core)


@pytest.mark.parametrize("name", ["2^163", "3^67", "bn256"])
def test_short_products_can_be_asked_for_anywhere(bundles, tmp_path, name):
    folder = bundles.copy(*BUNDLES[name], tmp_path / "k")
    result = Build(folder, flags="-O0 -DK_SHORT_PRODUCTS -DK_ISO_C").make("test")
    assert ", 0 failed" in result.stdout, result.stderr
