"""Miller loops that are cut up for the lanes: one pairing, a few, and on threads."""

import re

import pytest

from etagen.algebra.small import tate
from support.options import TERNARY_FIELD
from support.reference import curve_of, product_of, sample_pairs

CASES = {
    "words": ("2^353", {"isa": "avx2", "mode": "vertical"}, [1, 2, 3, 6]),
    "slices": (TERNARY_FIELD, {"isa": "portable", "mode": "vertical"}, [7, 8, 9, 10, 13]),
}


@pytest.fixture(params=CASES)
def case(request, bundles):
    field, options, counts = CASES[request.param]
    build = bundles.build(field, options, flags="-O2")
    plan = re.search(
        r"_SEGMENT:.*?\.min_per_batch = (\d+)", (build.folder / "k_passes.c").read_text(), re.S
    )
    assert int(plan[1]) <= counts[0]
    curve, base = curve_of(build.folder)
    pairs = [*sample_pairs(curve, base, 2), (None, base)]
    return build, counts, pairs, [tate.pairing(curve, *pair) for pair in pairs]


def test_products_of_a_few_pairs_with_infinity_among_them(case):
    build, counts, pairs, values = case
    curve, _ = curve_of(build.folder)
    with build.start() as k:
        assert [k.pairing(*pair) for pair in pairs] == values
        for n in counts:
            assert k.pairing_product((pairs * n)[:n]) == product_of(
                curve.field, (values * n)[:n], curve.b
            )


@pytest.mark.parametrize("case", ["words"], indirect=True)
@pytest.mark.parametrize("threads", [2, 3, 5, 64])
def test_threads_stand_on_top_of_the_lanes(case, threads):
    build, _, pairs, values = case
    with build.start() as k, k.pool(threads):
        assert [k.pairing(*pair, "_mt") for pair in pairs] == values
