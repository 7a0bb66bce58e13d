"""Many Frobenius maps at once, in constant time.

With z = x^(p^k), the k-th Frobenius power of a(x) is a(z). Each digit of a picks a sum from
stored powers of z, by masks, and Horner's rule joins those sums.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import accumulate, repeat

from etagen.algebra.small.field import FiniteField
from etagen.ir import WORD_BITS, Address, Buffer, Builder, Index, Op, Role, Routine
from etagen.kernels.small.coefficients import Digit
from etagen.kernels.small.columns import for_each_column, row
from etagen.kernels.small.layout import Layout

MAX_TABLE_BYTES = 64 * 1024
MIN_GAIN = 1.5
"""A table takes room in the sources and in the cache, so it must be clearly faster."""

_MASKS_AT_ONCE = 8
_MASK_COST = 4
_WIDE_WORDS = 4


class Leap:
    """For one instance. Inversion and the final exponentiation each take about m/2 maps in a row,
    so that one length, and one table, serves both."""

    def __init__(self, field: FiniteField, layout: Layout) -> None:
        self._field = field
        self._layout = layout
        self.length = (field.degree - 1) // 2
        self._digits = layout.digits(field.degree)
        self._words = layout.size(field.degree)
        # Masked sums of bits need no layout, so they can take wider registers.
        is_wide = layout.planes == 1 and layout.words > 1 and self._words % _WIDE_WORDS == 0
        is_wide &= layout.abilities.register_words >= _WIDE_WORDS
        self._columns = replace(layout, words=_WIDE_WORDS) if is_wide else layout

    def pays(self, frobenius_cost: int, product_cost: int) -> bool:
        layout, ring = self._layout, self._layout.coefficients
        if layout.lanes > 1 or 8 * self._words * (layout.digit_bits + 1) > MAX_TABLE_BYTES:
            return False
        term = self._digits * (ring.multiply_cost + ring.add_cost) + _MASK_COST * layout.planes
        cost = self._digits * layout.digit_bits * term + (self._digits - 1) * product_cost
        return MIN_GAIN * cost <= self.length * frobenius_cost

    def routine(self, multiply: Routine, copy: Routine, zero: Address) -> Routine:
        layout, p, bits = self._layout, self._field.characteristic, self._layout.digit_bits
        builder = layout.routine(
            f"frobenius_{self.length}",
            f"r = a^({p}^{self.length}) = a(z) for z = x^({p}^{self.length}), by Horner's rule "
            f"in z^{bits} over a's digits. The table holds the elements z^0 to z^{bits}.",
        )
        result, a, total = (
            builder.buffer(name, role, self._words, layout.words)
            for name, role in (("r", Role.OUTPUT), ("a", Role.INPUT), ("total", Role.LOCAL))
        )
        top, powers = a + (self._digits - 1) * layout.digit_words, self._powers()
        builder.call(copy, total, zero)
        builder.call(self._add_digit, total, top, powers, comment="the top digit, at z")
        for turn in builder.iterate(self._digits - 1):
            stride = powers + bits * self._words
            builder.call(multiply, total, total, stride, comment=f"total * z^{bits}")
            digit = top + (turn + 1) * -layout.digit_words
            builder.call(self._add_digit, total, digit, powers, comment="plus the next digit, at z")
        builder.call(copy, result, total)
        return builder.finish("leap")

    def _powers(self) -> Address:
        field, layout = self._field, self._layout
        z = field.characteristic  # The integer that stands for x.
        for _ in range(self.length):
            z = field.frob(z)
        powers = accumulate(repeat(z, layout.digit_bits), field.mul, initial=1)
        data = tuple(word for power in powers for word in layout.encode([power], field.degree))
        name = f"{layout.name}_powers_of_z"
        return Buffer(name, Role.CONSTANT, len(data), layout.words, data).at()

    @cached_property
    def _add_digit(self) -> Routine:
        layout, bits = self._layout, self._layout.digit_bits
        builder = layout.routine(
            "add_combination",
            f"r += the sum of c_i times element i of the table, over the {bits} coefficients of "
            "the digit c. Every element is read, and masked.",
        )
        total = builder.buffer("r", Role.OUTPUT, self._words, layout.words)
        digit = builder.buffer("c", Role.INPUT, layout.digit_words, layout.words)
        table = builder.buffer("table", Role.INPUT, bits * self._words, layout.words)
        wide = self._columns
        count = _MASKS_AT_ONCE // layout.planes
        for word in builder.iterate(bits // WORD_BITS):
            for group in builder.iterate(WORD_BITS // count):
                masks = list(self._masks(builder, digit + word, group * count, count))
                first = table + (word * WORD_BITS + group * count) * self._words
                places = [total, *(first + i * self._words for i in range(count))]
                rows = [row(wide, place, self._words // wide.digit_words) for place in places]
                with builder.naming("total"):
                    add_up = partial(self._add_column, builder, masks)
                    for_each_column(builder, wide, rows[:1], rows, add_up)
        return builder.finish("masked sum")

    def _masks(self, builder: Builder, word: Address, first: Index, count: int) -> Iterator[Digit]:
        """Each of some coefficients of a word, in every place of a digit."""
        layout = self._layout
        with builder.naming("bits"):
            planes = (builder.load(word + p * layout.words, 1) for p in range(layout.planes))
            shifted = [builder.shift_down(plane, first) for plane in planes]
        for place in range(count):
            with builder.naming("coefficient"):
                bits = (builder.mask(builder.shift(plane, -place), 1, "one") for plane in shifted)
                masks = [builder.apply(Op.SUBTRACT, builder.zero(1), bit) for bit in bits]
                hidden = [builder.apply(Op.OPAQUE, mask) for mask in masks]
                digit = [
                    builder.apply(Op.BROADCAST, m, immediate=self._columns.words) for m in hidden
                ]
            yield tuple(digit)

    def _add_column(self, builder: Builder, masks: list[Digit], column: list[Digit]) -> list[Digit]:
        ring, (total, *entries) = self._layout.coefficients, column
        terms = [(1, ring.multiply(builder, *pair)) for pair in zip(masks, entries, strict=True)]
        return [ring.sum(builder, [(1, total), (1, ring.sum(builder, terms))])]
