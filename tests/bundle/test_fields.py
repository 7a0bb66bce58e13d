"""Compiled field arithmetic against the reference, on the fields most likely to break it."""

from itertools import product

import pytest

from etagen.algebra.small.binary_field import BinaryField
from support.driver import junk
from support.fields import AWKWARD_MODULI
from support.options import EVERY, MAIN, SAMPLE_FIELD, over
from support.reference import compare_field, field_of, operations, sample_elements

ALONE = {"only": "field"}


@over(MAIN)
@pytest.mark.parametrize(("p", "m"), [*product([2], range(2, 9)), *product([3], range(2, 5))])
@pytest.mark.covering("p", "m", "mode")
def test_tiny_fields_exhaustively(bundles, p, m, options):
    build = bundles.in_one_file(f"{p}^{m}", options | ALONE)
    field, elements = field_of(build.folder), list(range(p**m))
    a, b = zip(*product(elements, repeat=2), strict=True)
    expected = list(map(field.mul, a, b))
    with build.start() as k:
        compare_field(k, field, elements)
        assert k.mul_many(a, b) == expected
        if p**m <= 32:
            for name, (arity, function) in operations(field).items():
                rows = list(product(elements, repeat=arity))
                assert [k.single(name, *row) for row in rows] == [function(*row) for row in rows]


@over(MAIN)
@pytest.mark.parametrize("m", [63, 64, 65, 127, 128, 129])
@pytest.mark.covering("m", "mode")
def test_degrees_beside_a_word_boundary(bundles, m, options):
    build = bundles.in_one_file(f"2^{m}", options | ALONE)
    field = field_of(build.folder)
    with build.start() as k:
        compare_field(k, field, sample_elements(field))
        if m % 8:
            _, room = k.call("fe_one", junk(k.header["fe"]))
            for number in (1 << m, (1 << m + -m % 8) - 1):
                refusal = k.call("fe_from_bytes", room, k.element_bytes(number))
                assert refusal == (k.header["ERR_RANGE"], k.elements(0))


@over(MAIN)
@pytest.mark.parametrize("modulus", AWKWARD_MODULI.values(), ids=AWKWARD_MODULI.keys())
@pytest.mark.covering("modulus", "mode")
def test_awkward_moduli(bundles, modulus, options):
    field = BinaryField(modulus)
    with bundles.in_one_file(f"2^{field.degree}", options | ALONE | {"poly": modulus}).start() as k:
        compare_field(k, field, sample_elements(field))


@over(EVERY)
def test_each_coefficient_counts_in_comparisons_and_the_trace(bundles, options):
    build = bundles.build(SAMPLE_FIELD, options)
    field = field_of(build.folder)
    with build.start() as k:
        zero = k.elements(0)
        for bit in range(field.degree):
            a = k.elements(1 << bit)
            assert (k.ask("fe_is_zero", a), k.ask("fe_equal", a, zero)) == (0, 0)
            assert k.ask("fe_trace", a) == field.trace(1 << bit)


@over(MAIN)
def test_any_condition_but_zero_selects_the_first(bundles, options):
    with bundles.build(SAMPLE_FIELD, options).start() as k:
        a, b = k.elements(5 << 150), k.elements(3)
        for condition in (1, 2, 256, -1, 2**31 - 1, -(2**31)):
            assert k.compute("fe_select", "fe", a, b, number=condition) == a


@over(MAIN)
def test_each_bit_above_the_degree_is_refused(bundles, options):
    with bundles.build(SAMPLE_FIELD, options).start() as k:
        for bit in range(163, 168):
            refusal = k.call("fe_from_bytes", junk(k.header["fe"]), k.element_bytes(1 << bit | 1))
            assert refusal == (k.header["ERR_RANGE"], k.elements(0))


@over(MAIN)
def test_an_even_degree_has_no_pairing(bundles, options):
    build = bundles.in_one_file("2^128", options)
    with build.start() as k:
        assert (k.header["HAS_PAIRING"], k.header["GT_BYTES"]) == (0, 0)
    assert "k_pairing" not in (build.folder / "k.h").read_text()
    assert ", 0 failed" in build.make("test").stdout
