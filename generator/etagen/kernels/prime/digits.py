"""Digit slices: a register holds one digit of a number in each lane, with room for sums above it.

After Grabher et al. The digits of an element are carried, and so below the radix. Those of a wide
sum are not, and may be negative.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from etagen.ir import WORD_BITS, Abilities, Builder, Op, Value, repeated
from etagen.kernels.prime.arithmetic import Arithmetic, Limbs, Term, regrouped, selected
from etagen.kernels.representation import BoundError

MAX_HALF_DIGIT_BITS = 29
"""A product of two has 58 bits, so a column of up to 32 of them leaves room for the bias."""

ROOM_BITS = 5
"""R is at least this much above p, for lazy sums."""

_BIAS = 1 << 62
"""Added to each digit and borrowed from the next, so that no digit is negative when it carries."""


class Digits(Arithmetic):
    def __init__(
        self, p: int, abilities: Abilities, *, folds: bool = False, least_bits: int = 0
    ) -> None:
        needed = max(p.bit_length() + ROOM_BITS, least_bits)
        self._is_fused = abilities.multiply_52
        limbs = -(-needed // (52 if self._is_fused else MAX_HALF_DIGIT_BITS))
        bits = 52 if self._is_fused else MAX_HALF_DIGIT_BITS
        super().__init__(p, bits, limbs, 2 * limbs, abilities.register_words, folds=folds)
        self.offset_unit = p * p
        self.description = f"schoolbook on {limbs} digits of {bits} bits in each lane"

    def limbs_for(self, largest: int) -> int:
        """The top digit takes what is too much for the others."""
        if largest >> self.bits * (self.limbs - 1) + WORD_BITS - 1:
            raise BoundError(f"a sum could need {largest.bit_length()} bits")
        return self.limbs

    def sum(self, builder: Builder, terms: Sequence[Term], offset: int, length: int) -> Limbs:
        self._check_columns(sum(abs(term.factor) for term in terms), products=0)
        is_signed = any(term.factor < 0 for term in terms)
        lift = self._lift(builder, offset, length, is_signed)
        return self._carried(builder, self._columns(builder, [Term(1, lift), *terms], length))

    def wide_sum(self, builder: Builder, terms: Sequence[Term]) -> Limbs:
        return self._columns(builder, terms, self.wide_limbs)

    def product(self, builder: Builder, a: Limbs, b: Limbs) -> Limbs:
        self._check_columns(1, self.limbs)
        return self._carried(builder, self._product_columns(builder, a, b), cuts_top=True)

    def reduced_product(self, builder: Builder, a: Limbs, b: Limbs, largest: int) -> Limbs:
        """Where a column has room for both steps, the product is not carried in between."""
        if self.folds:
            return self._fold(builder, self.product(builder, a, b), largest)
        has_room = self._holds_column(1, 2 * self.limbs)
        wide = self._product_columns(builder, a, b) if has_room else self.product(builder, a, b)
        return self._divide(builder, wide)

    def divided(self, builder: Builder, wide: Limbs, offset: int, length: int) -> Limbs:
        return self._divide(builder, self._lifted(builder, wide, offset))

    def folded(self, builder: Builder, wide: Limbs, offset: int, largest: int) -> Limbs:
        digits = self._carried(builder, self._lifted(builder, wide, offset))
        return self._fold(builder, [*digits[:-1], *self._cut(builder, digits[-1])], largest)

    def reduced_bound(self, largest: int) -> int:
        bound = super().reduced_bound(largest)
        return self.top_fold_bound(bound) if self.folds else bound

    def _product_columns(self, builder: Builder, a: Limbs, b: Limbs) -> Iterator[Value]:
        """Each as it is needed, which keeps few alive."""
        for column in range(self.wide_limbs):
            if a is not b:
                yield self._column(builder, None, a, b, column)
                continue
            total = builder.zero(self.lanes)
            for i, digit in enumerate(a):
                total = self._column(builder, total, [digit], a[i + 1 :], column - 2 * i - 1)
            half = a[column // 2 : column // 2 + 1]
            yield self._column(builder, self._add(builder, total, total), half, half, column % 2)

    def _lifted(self, builder: Builder, wide: Limbs, offset: int) -> Iterator[Value]:
        pairs = zip(wide, self._lift(builder, offset, self.wide_limbs, True), strict=True)
        return (self._add(builder, *pair) for pair in pairs)

    def _divide(self, builder: Builder, columns: Iterable[Value]) -> Limbs:
        p = self.constant(builder, self.p, self.limbs, "p")
        inverse = builder.splat(self.inverse, self.lanes, "p_inverse")
        m, result, carry = Limbs(), [], builder.zero(self.lanes)
        for column, start in enumerate(columns):
            total = self._add(builder, self._column(builder, start, m, p, column), carry)
            if column < self.limbs:
                with builder.naming("m"):
                    m.append(self._low_digit(builder, total, inverse))
                total = self._column(builder, total, m[-1:], p[:1], 0)
            digit, carry = self._cut(builder, total)
            result.append(digit if column + 1 < self.wide_limbs else total)
        return result[self.limbs :]

    def _fold(self, builder: Builder, digits: Limbs, largest: int) -> Limbs:
        """At the span of the digits, and then at 2^k."""
        bits, middle = self.p.bit_length(), super().reduced_bound(largest)

        def count(number: int) -> int:
            return -(-number.bit_length() // self.bits)

        def plus_multiple(low: Limbs, high: Limbs, factor: int, length: int) -> Limbs:
            factors = self.constant(builder, factor, count(factor), "fold")
            starts = enumerate([*low, *[None] * (length - len(low))])
            columns = [self._column(builder, s, high, factors, i) for i, s in starts]
            return self.exact(builder, self._carried(builder, columns), (1, low), (factor, high))

        high = self.exact(builder, digits[: count(largest)], (1, digits))[self.limbs :]
        digits = plus_multiple(digits[: self.limbs], high, self.fold_factor, count(middle))
        top = regrouped(
            builder, digits, self.bits, self.bits, count(middle >> bits), first_bit=bits
        )
        whole, rest = divmod(bits, self.bits)
        low = [*digits[:whole], builder.mask(digits[whole], repeated((1 << rest) - 1, self.lanes))]
        return plus_multiple(low, top, self.complement, self.limbs)

    def check_wide(self, largest: int, weight: int) -> None:
        self._check_columns(weight, self.limbs)
        super().check_wide(largest, weight)

    def minus_multiple(
        self, builder: Builder, number: Limbs, quotient: Value, length: int
    ) -> Limbs:
        minus_p = self.constant(builder, -self.p, self.limbs, "minus_p")
        columns = [
            self._column(builder, digit, [quotient], minus_p, index)
            for index, digit in enumerate(number)
        ]
        *lower, top = self._carried(builder, columns)
        rest = [*lower, self._cut(builder, top)[0]]
        return self.exact(builder, rest, (1, number), (-self.p, [quotient]))

    def minus_p_if_possible(self, builder: Builder, number: Limbs, length: int) -> Limbs:
        minus_p = Term(1, self.constant(builder, -self.p, self.limbs, "minus_p"))
        columns = self._columns(builder, [Term(1, number), minus_p], self.limbs)
        *lower, top = self._carried(builder, columns)
        top, is_possible = self._cut(builder, top)
        return selected(builder, is_possible, [*lower, top], number)

    def _check_columns(self, weight: int, products: int) -> None:
        if not self._holds_column(weight, products):
            raise BoundError(f"a column of weight {weight} could overflow")

    def _holds_column(self, weight: int, products: int) -> bool:
        """A column is the bias, a signed sum of digits, so many products, and a carry."""
        digit = 1 << self.bits
        product = 2 * digit if self._is_fused else digit * digit
        borrowed = _BIAS >> self.bits
        largest = _BIAS + (weight + 1) * digit + products * product + (4 * borrowed)
        return weight * digit + borrowed <= _BIAS and not largest >> WORD_BITS

    def _lift(self, builder: Builder, offset: int, length: int, is_signed: bool) -> Limbs:
        digits = self.split(offset, length)
        digits[-1] = offset >> self.bits * (length - 1)
        for index in range(length - 1 if is_signed else 0):
            digits[index] += _BIAS
            digits[index + 1] -= _BIAS >> self.bits
        return [builder.splat(digit % (1 << WORD_BITS), self.lanes, "lift") for digit in digits]

    def _columns(self, builder: Builder, terms: Sequence[Term], length: int) -> Limbs:
        """Digit by digit, with no carries."""
        ordered, columns = sorted(terms, key=lambda term: term.factor < 0), []
        for index in range(length):
            total = builder.zero(self.lanes)
            for factor, limbs, start in ordered:
                if 0 <= index - start < len(limbs):
                    op = Op.ADD if factor > 0 else Op.SUBTRACT
                    with builder.naming("sum"):
                        total = builder.apply(
                            op, total, self._times(builder, factor, limbs[index - start])
                        )
            columns.append(total)
        return columns

    def _times(self, builder: Builder, factor: int, digit: Value) -> Value:
        """By the factor's size."""
        shifts = [bit for bit in range(abs(factor).bit_length()) if abs(factor) >> bit & 1]
        copies = (builder.shift(digit, bit) for bit in shifts)
        return reduce(lambda total, copy: builder.apply(Op.ADD, total, copy), copies)

    def _carried(
        self, builder: Builder, columns: Iterable[Value], *, cuts_top: bool = False
    ) -> Limbs:
        digits, total, carry = [], builder.zero(self.lanes), builder.zero(self.lanes)
        for column in columns:
            digit, carry = self._cut(builder, total := self._add(builder, column, carry))
            digits.append(digit)
        return digits if cuts_top else [*digits[:-1], total]

    def _column(
        self, builder: Builder, start: Value | None, a: Limbs, b: Limbs, column: int
    ) -> Value:
        """The start plus what the product of a and b has in this column."""
        total = start or builder.zero(self.lanes)
        with builder.naming("column"):
            for i, x in enumerate(a):
                if self._is_fused and 0 <= column - i - 1 < len(b):
                    total = builder.product(Op.MULTIPLY_ADD_HIGH_52, total, x, b[column - i - 1])
                if self._is_fused and 0 <= column - i < len(b):
                    total = builder.product(Op.MULTIPLY_ADD_LOW_52, total, x, b[column - i])
                elif 0 <= column - i < len(b):
                    product = builder.product(Op.MULTIPLY_HALVES, x, b[column - i])
                    total = builder.apply(Op.ADD, total, product)
        return total

    def _low_digit(self, builder: Builder, a: Value, b: Value) -> Value:
        """Of the product."""
        if self._is_fused:
            return builder.product(Op.MULTIPLY_ADD_LOW_52, builder.zero(self.lanes), a, b)
        return self._cut(builder, builder.product(Op.MULTIPLY_HALVES, a, b))[0]

    def _cut(self, builder: Builder, total: Value) -> tuple[Value, Value]:
        """Its digit and its carry."""
        with builder.naming("digit"):
            digit = builder.mask(total, repeated((1 << self.bits) - 1, self.lanes), "digit_mask")
        with builder.naming("carry"):
            return digit, builder.shift(total, -self.bits)

    @staticmethod
    def _add(builder: Builder, a: Value, b: Value) -> Value:
        with builder.naming("column"):
            return builder.apply(Op.ADD, a, b)
