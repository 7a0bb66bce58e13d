"""Tests of a polynomial without branches. An answer is in the lowest bit of each lane."""

from collections.abc import Callable, Sequence
from functools import reduce

from etagen.algebra.small.polynomial import terms
from etagen.ir import WORD_BITS, Address, Builder, Op, Role, Value
from etagen.kernels.shuffles import align, joined
from etagen.kernels.small.coefficients import Digit
from etagen.kernels.small.layout import Layout

Test = Callable[[Builder, Layout, Address, int], Value]
"""Of the polynomial of so many coefficients at an address."""


def lowest_bit(builder: Builder, layout: Layout, a: Address, length: int) -> Value:
    return _constant_term(builder, layout, builder.load(a, layout.words))


def is_zero(builder: Builder, layout: Layout, a: Address, length: int) -> Value:
    def either(a: Digit, b: Digit) -> Digit:
        return (builder.apply(Op.OR, a[0], b[0]),)

    with builder.naming("any"):
        if layout.digit_bits == 1:
            nonzero = _over_slices(builder, layout, a, length, lambda t, d: either((t,), d)[0])
        else:
            places = (a + index * layout.digit_words for index in range(layout.digits(length)))
            digits = [layout.load(builder, place)[:1] for place in places]
            nonzero = _is_nonzero(builder, *_fold(builder, layout, either, digits))
        one = builder.constant(layout.in_every_lane(1), layout.words, "one")
        return _constant_term(builder, layout, builder.xor(nonzero, one))


def is_negative(builder: Builder, layout: Layout, a: Address, length: int) -> Value:
    """Whether its lowest non-zero trit is -1. From the top down, each that is not zero decides."""

    def decided(answer: Value, decides: Value, own: Value) -> Value:
        return builder.xor(answer, builder.apply(Op.AND, builder.xor(answer, own), decides))

    with builder.naming("negative"):
        if layout.digit_bits == 1:
            return _over_slices(builder, layout, a, length, lambda t, digit: decided(t, *digit))
        words = layout.lanes
        answer = builder.zero(words)
        for index in reversed(range(-(-length // WORD_BITS))):
            nonzero, negative = (
                builder.load(a + layout.word_offset(index, p), words) for p in (0, 1)
            )
            lowest = builder.apply(Op.AND, nonzero, _negated(builder, nonzero))
            own = _is_nonzero(builder, builder.apply(Op.AND, lowest, negative))
            decides = _is_nonzero(builder, nonzero)
            decides = builder.apply(Op.OPAQUE, decides) if words == 1 else decides
            answer = decided(answer, decides, own)
        return joined(builder, [answer, *[builder.zero(1)] * (layout.words - words)])


def dot_product(builder: Builder, layout: Layout, a: Address, fixed: int) -> Digit:
    """The lowest digit of the sum of each coefficient times that of a fixed polynomial."""
    ring = layout.coefficients
    planes = layout.planes
    coefficients = terms(fixed, layout.characteristic)

    def load(index: int) -> Digit:
        return layout.load(builder, a + index * layout.digit_words)

    def add(a: Digit, b: Digit) -> Digit:
        return ring.sum(builder, [(1, a), (1, b)])

    with builder.naming("total"):
        if layout.digit_bits == 1:
            return ring.sum(builder, [(ring.signed(c), load(i)) for i, c in coefficients.items()])
        registers = layout.registers([fixed] * layout.lanes, max(coefficients) + 1)
        weights = [builder.constant(register, layout.words, "weights") for register in registers]
        products = [
            ring.multiply(builder, load(index // planes), tuple(weights[index : index + planes]))
            for index in range(0, len(weights), planes)
        ]
        total = _fold(builder, layout, add, products)
        for distance in (32, 16, 8, 4, 2, 1):
            total = add(total, tuple(builder.shift(plane, -distance) for plane in total))
        return tuple(_constant_term(builder, layout, plane) for plane in total)


def _over_slices(
    builder: Builder, layout: Layout, a: Address, length: int, step: Callable[[Value, Digit], Value]
) -> Value:
    """A register that starts as zero, and meets each slice from the top down."""
    total = builder.buffer("total", Role.LOCAL, layout.words, layout.words)
    builder.store(total, builder.zero(layout.words))
    for turn in builder.iterate(length):
        digit = layout.load(builder, a + (turn * -1 + (length - 1)) * layout.digit_words)
        builder.store(total, step(builder.load(total, layout.words), digit))
    return builder.load(total, layout.words)


def _fold(
    builder: Builder, layout: Layout, combine: Callable[[Digit, Digit], Digit], row: Sequence[Digit]
) -> Digit:
    """All words of each instance, combined into its lowest word."""
    total = reduce(combine, row)
    if layout.digit_bits == WORD_BITS:
        return total
    return combine(total, tuple(align(builder, plane, plane, WORD_BITS) for plane in total))


def _negated(builder: Builder, value: Value) -> Value:
    return builder.apply(Op.SUBTRACT, builder.zero(value.words), value)


def _is_nonzero(builder: Builder, value: Value) -> Value:
    # The top bit of w | -w is set unless w is zero.
    spread = builder.apply(Op.OR, value, _negated(builder, value))
    if value.words == 1:
        # Compilers know this for a comparison, which is a branch on some cores.
        spread = builder.apply(Op.OPAQUE, spread)
    return builder.shift(spread, 1 - WORD_BITS)


def _constant_term(builder: Builder, layout: Layout, register: Value) -> Value:
    return builder.mask(register, layout.in_every_lane(1), "lowest_bit")
