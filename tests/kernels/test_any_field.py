"""The interpreted routines against the reference, for any field and options."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import etagen
from etagen.algebra.small.irreducibility import is_irreducible
from etagen.algebra.small.polynomial import degree, from_terms
from support.fields import AWKWARD_MODULI
from support.internals import interpret, layouts, loop_depth, operation_counts, with_callees
from support.options import EVERY, MAIN, METHODS, TERNARY_METHODS, has_table, over
from support.reference import irreducible_from, polynomial, random_element

DEGREES = st.integers(2, 280) | st.sampled_from([63, 64, 65, 127, 128, 129, 191, 192, 193, 256])
TERNARY_DEGREES = st.integers(2, 140) | st.sampled_from([31, 32, 33, 63, 64, 65, 127, 128, 129])


@st.composite
def moduli(draw, p=2):
    """Dense ones, and ones with a few terms anywhere above a short tail."""
    m = draw(DEGREES if p == 2 else TERNARY_DEGREES)
    terms = st.dictionaries(st.integers(1, m - 1), st.integers(1, p - 1), max_size=3)
    sparse = terms.map(lambda terms: from_terms(terms, p))
    dense = st.integers().map(lambda seed: random_element(random.Random(seed), p, m))
    return irreducible_from(m, draw(sparse | dense), p)


def operands_for(layout, seed):
    """Two random ones, and the one whose coefficients are all the largest."""
    p, m, generator = layout.field.characteristic, layout.field.degree, random.Random(seed)
    a, b = ([random_element(generator, p, m) for _ in range(layout.lanes)] for _ in "ab")
    return a, b, [p**m - 1] * layout.lanes


def compare(layout, seed, *, inverts):
    field, p = layout.field, layout.field.characteristic
    a, b, every_bit = operands_for(layout, seed)

    def check(name, function, *operands):
        routine, inputs = layout.routines[name], list(map(layout.words, operands))
        expected = layout.words(map(function, *operands))
        for onto in [0] if name == "inv" else [None, *range(len(inputs))]:
            assert interpret(routine, *inputs, onto=onto) == expected, (name, onto)

    for x, y in [(a, b), (every_bit, every_bit)]:
        check("add", field.add, x, y)
        check("sub", field.sub, x, y)
        check("neg", field.neg, x)
        check("mul", field.mul, x, y)
        check("frob", field.frob, x)
        check("root", field.root, x)
    if inverts:
        check("inv", field.inv, a)
    if layout.lanes > 1:
        return
    for x in (a, [0], [field.order // p]):
        check("trace", field.trace, x)
        mask = interpret(layout.routines["is_zero"], layout.words(x))
        chosen = interpret(layout.routines["select"], mask, layout.words(a), layout.words(b))
        assert chosen == layout.words(b if x[0] else a)
    wide = interpret(layout.routines["mul_wide"], layout.words(a), layout.words(b))
    assert interpret(layout.routines["reduce"], wide) == layout.words(map(field.mul, a, b))
    if inverts and p == 2:
        z = field.solve_quadratic(a[0])
        answer = interpret(layout.routines["solve_quadratic"], layout.words(a))
        root = layout.words([z or 0])
        assert (answer[: len(root)], answer[len(root)]) == (root, z is not None)


def layouts_for(modulus, options, p=2):
    return layouts(f"{p}^{degree(modulus, p)}", options | {"poly": modulus})


@over(MAIN | {"unrolled": EVERY["avx2-unrolled"]})
@settings(max_examples=10)
@given(modulus=moduli(), seed=st.integers())
@pytest.mark.wide_cases("unrolled")
def test_any_field(modulus, seed, options):
    for layout in layouts_for(modulus, options):
        compare(layout, seed, inverts=layout.field.degree <= 130)


@over(METHODS)
@settings(max_examples=4)
@given(modulus=moduli(), seed=st.integers())
def test_any_field_with_each_multiplier(modulus, seed, options):
    compare(layouts_for(modulus, options)[-1], seed, inverts=False)


@over(MAIN)
@pytest.mark.wide_cases("avx2-vertical")
def test_every_modulus_of_a_tiny_degree(options):
    for modulus in filter(is_irreducible, range(5, 1 << 7)):
        for layout in layouts_for(modulus, options):
            compare(layout, modulus, inverts=True)


@over(EVERY)
def test_a_large_dense_modulus_takes_products_for_its_linear_maps(options):
    parts = layouts_for(AWKWARD_MODULI["dense-large"], options)
    assert "Barrett" in parts[0].methods
    # Integer multiplications are slow enough for shifts to win the root.
    assert "root by product" in parts[0].methods or options["isa"] == "portable"
    for layout in parts:
        compare(layout, 1, inverts=False)


@over(MAIN)
@pytest.mark.parametrize("terms", [(3041, 1755, 0), (4096, 27, 15, 1, 0)], ids=["3041", "4096"])
@pytest.mark.wide_cases("4096-portable", "3041-avx2-vertical")
def test_a_large_field_multiplies_by_calls(terms, options):
    for layout in layouts_for(polynomial(*terms), options | {"only": "field"}):
        assert "calls" in layout.methods
        compare(layout, 1, inverts=False)


SHAPES = ("portable", "sse2", "avx2", "avx512")
"""The other ISAs give a comb and a trit no other shape."""

COMBS = {
    f"{row.isa}-{row.mode}-{mul}": {"isa": row.isa, "mode": row.mode, "mul": mul}
    for row in etagen.catalogue().combinations
    for mul in row.multipliers
    if mul.startswith("comb") and row.characteristic == 2 and row.isa in SHAPES
    if row.isa != "avx512" or mul == "comb-gather"
}


def compare_products(layout):
    field, (a, b, every_bit) = layout.field, operands_for(layout, layout.lanes)
    for x, y in [(a, b), (every_bit, every_bit)]:
        product = interpret(layout.routines["mul"], layout.words(x), layout.words(y), onto=1)
        assert product == layout.words(map(field.mul, x, y))


@over(COMBS)
@pytest.mark.parametrize("karatsuba", ["none", "2"])
@pytest.mark.covering("isa", "mode", "mul", "karatsuba")
def test_every_window(karatsuba, options):
    # At 190 bits, the rows of windows above 3 bits spill into a further word.
    for window in range(1, 9):
        layout = layouts("2^190", options | {"window": window, "karatsuba": karatsuba})[-1]
        assert ("calls" in layout.methods) == (karatsuba != "none") or layout.lanes > 1
        compare_products(layout)


@over(COMBS)
@pytest.mark.covering("mode", "mul")
def test_a_long_comb_loops_over_groups_of_rows(options):
    layout = layouts("2^3041", options | {"window": 3, "karatsuba": "none", "only": "field"})[-1]
    assert loop_depth(layout.routines["mul"]) >= 2 or layout.lanes > 1
    compare_products(layout)


@pytest.mark.parametrize(
    "name", ["polyval", "highest-middle-term", "every-term", "dense-with-pairing"]
)
def test_bit_slices_with_an_awkward_modulus(name):
    _, layout = layouts_for(AWKWARD_MODULI[name], {"isa": "portable", "mul": "bitslice"})
    assert loop_depth(layout.routines["mul"]) >= 1
    compare(layout, 1, inverts=False)


TERNARY_OPTIONS = [
    {"isa": row.isa, "mode": row.mode, "mul": mul}
    for row in etagen.catalogue().combinations
    for mul in row.multipliers
    if row.characteristic == 3 and row.isa in SHAPES
]


@settings(max_examples=20)
@given(moduli(3), st.sampled_from(TERNARY_OPTIONS), st.integers(1, 4), st.integers())
def test_any_ternary_field(modulus, options, window, seed):
    options = options | {"window": window} if has_table(options) else options
    for layout in layouts_for(modulus, options, 3):
        compare(layout, seed, inverts=layout.field.degree <= 40)


@over({name: options for name, options in TERNARY_METHODS.items() if has_table(options)})
@pytest.mark.parametrize("window", range(1, 6))
def test_every_ternary_window(window, options):
    # At 62 trits, the rows of windows above 3 trits spill into a further word.
    compare_products(layouts("3^62", options | {"window": window})[-1])


@pytest.mark.parametrize("name", ["add", "sub"])
def test_a_ternary_sum_takes_six_operations_a_word(name):
    (layout,) = layouts("3^128", MAIN["portable"])
    counts = operation_counts(layout.routines[name])
    assert sum(n for op, n in counts.items() if op.name not in ("LOAD", "STORE")) == 6 * 2


@pytest.mark.parametrize("m", [172, 173, 174])
def test_toom_on_bit_slices_with_any_length_of_the_top_piece(m):
    options = {"isa": "portable", "mul": "bitslice", "karatsuba": "3", "only": "field"}
    layout = layouts(f"3^{m}", options)[-1]
    assert "Toom" in layout.routines["mul"].contract
    compare_products(layout)


def test_a_column_of_ternary_products_takes_eight_operations_a_term():
    layout = layouts("3^5", {"isa": "portable", "mul": "bitslice"})[-1]
    (product,) = (r for r in with_callees([layout.routines["mul"]]) if "mul_wide" in r.name)
    logic = sum(n for op, n in operation_counts(product).items() if op.name != "LOAD")
    # The first of a column takes no sum, and each column is masked once.
    assert logic == 8 * 25 - 6 * 9 + 9
