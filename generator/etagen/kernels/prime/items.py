"""Residues of one word or half a word, side by side in a register, and always below p.

They are in Montgomery's form, for an R of their own width.
"""

from etagen.ir import WORD_BITS, Abilities, Builder, Op, Value, repeated
from etagen.ir.claims import Form, Slot
from etagen.ir.operations import ones

HALF_BITS = WORD_BITS // 2
_GOLDILOCKS = 2**64 - 2**32 + 1


def item_bits(p: int) -> int:
    """0 if a word is too small. Half a word must hold a sum of two."""
    return HALF_BITS if p >> HALF_BITS - 1 == 0 else WORD_BITS * (p >> WORD_BITS == 0)


class Items:
    def __init__(self, p: int, abilities: Abilities, *, in_lanes: bool) -> None:
        self.p = p
        self.bits = item_bits(p)
        self.words = abilities.register_words if in_lanes else 1
        self.lanes = self.words * WORD_BITS // self.bits if in_lanes else 1
        self.radix = 1 << self.bits
        self._has_minimum = in_lanes and abilities.half_minimum
        run = self.bits if in_lanes else WORD_BITS
        self.slot = Slot(Form(self.bits, run, self.words, self.lanes), p - 1)
        halves = "half a word" if self.bits == HALF_BITS else "one word"
        self.description = halves + " in each lane" * in_lanes

    def in_every_lane(self, item: int) -> int:
        """As a word."""
        return repeated(item, 1, self.bits) if self.lanes > 1 else item

    def splat(self, builder: Builder, item: int, name: str) -> Value:
        return builder.splat(self.in_every_lane(item), self.words, name)

    def add(self, builder: Builder, a: Value, b: Value) -> Value:
        with builder.naming("sum"):
            if self.bits == HALF_BITS:
                return self._below_p(builder, builder.apply(Op.ADD, a, b))
            return self.sub(builder, a, self._from_p(builder, b))

    def sub(self, builder: Builder, a: Value, b: Value) -> Value:
        """b may be p."""
        if self.bits == HALF_BITS:
            return self.add(builder, a, self._from_p(builder, b))
        with builder.naming("difference"):
            difference = sign = builder.apply(Op.SUBTRACT, a, b)
        with builder.naming("borrow"):
            if self.p >> WORD_BITS - 1:
                differs = builder.apply(Op.AND, builder.xor(a, b), builder.xor(b, difference))
                sign = builder.xor(difference, differs)
            borrow = builder.shift(sign, 1 - WORD_BITS)
            if self.p == _GOLDILOCKS:
                minus_p = self._times(builder, borrow, self.radix - self.p, "minus_p")
                return builder.apply(Op.SUBTRACT, difference, minus_p)
            return builder.apply(Op.ADD, difference, self._p_where(builder, borrow))

    def mul(self, builder: Builder, a: Value, b: Value) -> Value:
        """ab/R. In half a word, a may be any number."""
        if self.bits == WORD_BITS:
            return self._mul_words(builder, a, b)
        with builder.naming("even"):
            total = builder.shift(self._times_radix(builder, a, b), -HALF_BITS)
        if self.lanes > 1:
            with builder.naming("odd"):
                odd = self._times_radix(builder, _high(builder, a), _high(builder, b))
                total = builder.apply(Op.OR, total, odd)
        with builder.naming("product"):
            return self._below_p(builder, total)

    def is_zero(self, builder: Builder, a: Value) -> Value:
        """In each lowest bit."""
        one = self.splat(builder, 1, "one")
        if self.bits == HALF_BITS:
            lifted = builder.apply(Op.ADD, a, self.splat(builder, ones(HALF_BITS - 1), "lift"))
            return builder.xor(self._top_bits(builder, lifted), one)
        wrapped = builder.apply(Op.SUBTRACT, a, one)
        return self._top_bits(builder, builder.apply(Op.AND, wrapped, builder.xor(wrapped, a)))

    def _times_radix(self, builder: Builder, a: Value, b: Value) -> Value:
        """The product of the low halves, plus the multiple of p that clears its low half."""
        product = builder.apply(Op.MULTIPLY_HALVES, a, b)
        m = self._times(builder, product, pow(-self.p, -1, self.radix), "p_inverse")
        return builder.apply(Op.ADD, product, self._times(builder, m, self.p, "p_alone"))

    def _mul_words(self, builder: Builder, a: Value, b: Value) -> Value:
        """The high word of ab, less that of the multiple of p with the same low word."""
        with builder.naming("product"):
            lowest, second, high = _wide_product(builder, a, b)
        with builder.naming("multiple"):
            if self.p == _GOLDILOCKS:
                # With t = 2^32, t^3 is -1. So 1/R is -t, and this takes one product of halves.
                lowest = _low(builder, lowest)
                both = builder.apply(Op.ADD, lowest, _low(builder, second))
                multiple = builder.apply(
                    Op.ADD,
                    self._times(builder, both, self.radix - self.p, "minus_p"),
                    builder.apply(Op.SUBTRACT, lowest, _high(builder, both)),
                )
            else:
                upper, lower = divmod(pow(self.p, -1, self.radix), 1 << HALF_BITS)
                crossed = builder.apply(
                    Op.ADD,
                    self._times(builder, lowest, upper, "p_inverse_high"),
                    self._times(builder, second, lower, "p_inverse"),
                )
                m = builder.apply(
                    Op.ADD,
                    self._times(builder, lowest, lower, "p_inverse"),
                    builder.shift(crossed, HALF_BITS),
                )
                multiple = _wide_product(builder, m, self.splat(builder, self.p, "p"))[2]
        return self.sub(builder, high, multiple)

    def _below_p(self, builder: Builder, a: Value) -> Value:
        """Of halves below 2p."""
        if self._has_minimum:
            less = builder.apply(Op.SUBTRACT_HALVES, a, self.splat(builder, self.p, "p"))
            return builder.apply(Op.MINIMUM_HALVES, a, less)
        lifted = builder.apply(Op.ADD, a, self.splat(builder, self.radix // 2 - self.p, "lift"))
        too_large = self._top_bits(builder, lifted)
        return builder.apply(Op.SUBTRACT, a, self._p_where(builder, too_large))

    def _top_bits(self, builder: Builder, a: Value) -> Value:
        moved = builder.shift(a, 1 - self.bits)
        return builder.apply(Op.AND, moved, self.splat(builder, 1, "one"))

    def _p_where(self, builder: Builder, bits: Value) -> Value:
        mask = builder.apply(Op.SUBTRACT, builder.shift(bits, self.bits), bits)
        mask = builder.apply(Op.OPAQUE, mask) if self.words == 1 else mask
        return builder.apply(Op.AND, mask, self.splat(builder, self.p, "p"))

    def _from_p(self, builder: Builder, a: Value) -> Value:
        return builder.apply(Op.SUBTRACT, self.splat(builder, self.p, "p"), a)

    def _times(self, builder: Builder, a: Value, half: int, name: str) -> Value:
        return builder.apply(Op.MULTIPLY_HALVES, a, builder.splat(half, self.words, name))


def _low(builder: Builder, a: Value) -> Value:
    return builder.mask(a, repeated(ones(HALF_BITS), a.words), "low_half")


def _high(builder: Builder, a: Value) -> Value:
    return builder.shift(a, -HALF_BITS)


def _wide_product(builder: Builder, a: Value, b: Value) -> tuple[Value, Value, Value]:
    """Two words whose low halves are the product's lowest two, and its high word."""

    def plus(*terms: Value) -> Value:
        return builder.apply(Op.ADD, *terms)

    low, first, second, high = (
        builder.apply(Op.MULTIPLY_HALVES, x, y)
        for x in (a, _high(builder, a))
        for y in (b, _high(builder, b))
    )
    first = plus(first, _high(builder, low))
    second = plus(second, _low(builder, first))
    return low, second, plus(plus(high, _high(builder, first)), _high(builder, second))
