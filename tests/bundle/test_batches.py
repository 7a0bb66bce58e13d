"""Batches of every size around the lanes', with infinity in them, and without memory."""

from functools import cache

import pytest

from etagen.algebra.small import tate
from etagen.algebra.small.tower import ONE
from support.internals import fewest_pairs_in_lanes
from support.options import EVERY, MAIN, METHODS, SAMPLE_FIELD, over, vertical
from support.reference import (
    curve_of,
    field_of,
    product_of,
    reference_of,
    sample_elements,
    sample_pairs,
)

naive_pairing = cache(tate.pairing)


def known_pairings(build, count):
    """Pairs and their values. They repeat with a period that no count of lanes divides."""
    curve, base = curve_of(build.folder)
    pairs = (sample_pairs(curve, base, 7) * count)[:count]
    return pairs, [naive_pairing(curve, *pair) for pair in pairs]


def sizes(lanes):
    """Each from 0 to twice the lanes and one; of many lanes, those beside a multiple."""
    return [n for n in range(2 * lanes + 2) if min(n % lanes, -n % lanes) <= 4]


@over(EVERY | METHODS)
def test_the_lanes_are_those_of_the_request(bundles, options):
    with bundles.build(SAMPLE_FIELD, options, flags="-O2").start() as k:
        assert k.lanes == options.get("lanes", k.lanes)
        assert (k.lanes > 1) == (options.get("mode") == "vertical")


@over(EVERY | METHODS)
def test_products_of_every_count(bundles, options):
    build = bundles.build(SAMPLE_FIELD, options, flags="-O2")
    field = field_of(build.folder)
    with build.start() as k:
        a = sample_elements(field, 2 * k.lanes)[::-1]
        for n in sizes(k.lanes):
            assert k.mul_many(a[:n], a[1 : n + 1]) == list(map(field.mul, a[:n], a[1:]))


@over(EVERY | METHODS)
def test_pairings_of_every_count(bundles, options):
    build = bundles.build(SAMPLE_FIELD, options, flags="-O2")
    with build.start() as k:
        pairs, expected = known_pairings(build, 2 * k.lanes + 1)
        for n in sizes(k.lanes):
            assert k.pairing_many(pairs[:n]) == expected[:n]
            assert k.pairing_product(pairs[:n]) == product_of(field_of(build.folder), expected[:n])


@over(EVERY | METHODS)
def test_infinity_pairs_to_one_and_leaves_other_lanes_alone(bundles, options):
    build = bundles.build(SAMPLE_FIELD, options, flags="-O2")
    field = field_of(build.folder)
    with build.start() as k:
        pairs, expected = known_pairings(build, k.lanes + 1)
        for index in (n for n in sizes(k.lanes) if n <= k.lanes):
            p, q = pairs[index]
            values = [*expected[:index], ONE, *expected[index + 1 :]]
            for pair in [(None, q), (p, None), (None, None)]:
                batch = [*pairs[:index], pair, *pairs[index + 1 :]]
                assert k.pairing(*pair) == ONE
                assert k.pairing_many(batch) == values
                assert k.pairing_product(batch) == product_of(field, values)
        assert k.pairing_product([(None, None)] * len(pairs)) == ONE


@over(MAIN | {"bitslice": METHODS["sse2-bitslice"]})
@pytest.mark.parametrize("modes", [(), ("memory=0",)], ids=["with-memory", "without"])
def test_the_check_says_whether_a_product_is_one(bundles, options, modes):
    build = bundles.build(SAMPLE_FIELD, options, flags="-O2")
    reference = reference_of(build.folder)
    with build.start(*modes) as k:
        assert k.pairing_check([]) == 1
        for n in sorted({0, 1, k.lanes - 1, k.lanes + 1}):
            pairs = [reference.pair(2, 3)] * n
            assert k.pairing_check([*pairs, reference.pair(-n, 6)]) == 1
            assert k.pairing_check([*pairs, reference.pair(1 - n, 6)]) == 0


@over(vertical(MAIN | METHODS))
def test_pairings_without_memory_are_still_right(bundles, options):
    build = bundles.build(SAMPLE_FIELD, options, flags="-O2")
    with build.start("memory=0") as k:
        pairs, expected = known_pairings(build, k.lanes + 1)
        assert k.pairing_many(pairs) == expected
        assert k.pairing_product(pairs) == product_of(field_of(build.folder), expected)


@over(EVERY | METHODS)
def test_single_calls_and_empty_batches_need_no_memory(bundles, options):
    build = bundles.build(SAMPLE_FIELD, options, flags="-O2")
    (pair,), (expected,) = known_pairings(build, 1)
    with build.start("memory=0") as k:
        assert k.pairing(*pair) == expected
        assert (k.mul_many([], []), k.pairing_many([]), k.pairing_product([])) == ([], [], ONE)
        if k.lanes > 1:
            assert k.in_lanes("inv", [2]) == [field_of(build.folder).inv(2)]


def test_bit_sliced_products_without_memory_are_still_right(bundles):
    build = bundles.build(SAMPLE_FIELD, METHODS["sse2-bitslice"], flags="-O2")
    assert "malloc(" in (build.folder / "k_vfe.c").read_text()
    with build.start("memory=0") as k:
        assert k.mul_many([1, 2, 3] * k.lanes, [3] * 3 * k.lanes) == [3, 6, 5] * k.lanes


def test_bit_sliced_batches_on_both_sides_of_the_change_to_lanes(bundles):
    build = bundles.build(SAMPLE_FIELD, METHODS["sse2-bitslice"], flags="-O2")
    fewest = fewest_pairs_in_lanes(build.folder)
    with build.start() as k:
        for n in (fewest - 1, fewest, k.lanes + fewest - 1, k.lanes + fewest):
            pairs, expected = known_pairings(build, n)
            assert k.pairing_many(pairs) == expected
            assert k.pairing_product(pairs) == product_of(field_of(build.folder), expected)
