"""The horizontal modes of Grabher et al.: numbers stay in words, and the vector unit multiplies.

Operands are cut into digits of 29 bits, so that a column of products fits a word without carries.
One product goes across a register, a column in each word. Or else the four products of a
multiplication in F_p^2 go side by side, one in each word.
"""

from functools import reduce

from etagen.ir import WORD_BITS, Builder, Op, Role, Value
from etagen.kernels.prime.arithmetic import Limbs, Term, regrouped
from etagen.kernels.prime.digits import MAX_HALF_DIGIT_BITS as DIGIT_BITS
from etagen.kernels.prime.words import Words
from etagen.kernels.representation import BoundError
from etagen.kernels.shuffles import joined

_SIDE_BY_SIDE = ((0, 0), (1, 1), (0, 1), (1, 0))


class Across(Words):
    def __init__(self, p: int, chains: int, register_words: int, *, spare_word: bool) -> None:
        super().__init__(p, chains, spare_word=spare_word)
        self._width = register_words
        self._shortcuts = []  # It finds all of m at once.
        self._digits = -(-self.limbs * WORD_BITS // DIGIT_BITS)
        if (self._digits + 1) << 2 * DIGIT_BITS >> WORD_BITS:
            raise BoundError(f"a column of {self._digits} products could overflow")
        self.description = (
            f"schoolbook on {self._digits} digits of {DIGIT_BITS} bits, "
            f"{register_words} columns at a time"
        )

    def product(self, builder: Builder, a: Limbs, b: Limbs) -> Limbs:
        return self._across(builder, a, b, self.wide_limbs)

    def over_span(self, builder: Builder, low: Limbs) -> Limbs:
        n = self.limbs
        builder.comment("m = -low/p modulo R")
        inverse = self.constant(builder, pow(-self.p, -1, self.span), n, "p_inverse")
        m = self._across(builder, low, inverse, n)
        builder.comment("low + mp")
        multiple = self._across(builder, m, self.constant(builder, self.p, n, "p"), 2 * n)
        return self.sum(builder, [Term(1, multiple), Term(1, low)], 0, 2 * n)[n:]

    def side_by_side(self, builder: Builder, a: list[Limbs], b: list[Limbs]) -> list[Limbs]:
        """a0 b0, a1 b1, a0 b1 and a1 b0."""
        width, products = min(self._width, len(_SIDE_BY_SIDE)), []
        for first in range(0, len(_SIDE_BY_SIDE), width):
            lanes = _SIDE_BY_SIDE[first : first + width]
            x, y = (
                self._cut(builder, _in_lanes(builder, [pair[lane[side]] for lane in lanes]))
                for side, pair in enumerate((a, b))
            )
            digits, carry = [], builder.zero(width)
            for column in range(2 * self._digits):
                pairs = [(x[i], y[column - i]) for i in range(len(x)) if 0 <= column - i < len(y)]
                digit, carry = _carried(builder, _dot(builder, pairs, width), carry)
                digits.append(digit)
            words = regrouped(builder, digits, DIGIT_BITS, WORD_BITS, self.wide_limbs)
            row = _through_memory(builder, words)
            products += [row[lane::width] for lane in range(width)]
        return products

    def _across(self, builder: Builder, a: Limbs, b: Limbs, length: int) -> Limbs:
        """The low words of a * b."""
        width, count, zero = self._width, self._digits, builder.zero(1)
        # With zeros on both sides, a load at any offset is a shifted copy.
        padded = [*[zero] * width, *self._cut(builder, a), *[zero] * (width + -count % width)]
        row = builder.buffer("digits", Role.LOCAL, len(padded), width)
        for index, digit in enumerate(padded):
            builder.store(row + index, digit)
        factors = [builder.apply(Op.BROADCAST, d, immediate=width) for d in self._cut(builder, b)]
        vectors = []
        for first in range(0, min(-(-length * WORD_BITS // DIGIT_BITS), 2 * count), width):
            pairs = [
                (builder.load(row + (width + first - j), width), factor)
                for j, factor in enumerate(factors)
                if -width < first - j < count
            ]
            vectors.append(_dot(builder, pairs, width))
        digits, carry = [], zero
        for column in _through_memory(builder, vectors):
            digit, carry = _carried(builder, column, carry)
            digits.append(digit)
        with builder.naming("word"):
            return regrouped(builder, digits, DIGIT_BITS, WORD_BITS, length)

    def _cut(self, builder: Builder, words: Limbs) -> Limbs:
        with builder.naming("digit"):
            return regrouped(builder, words, WORD_BITS, DIGIT_BITS, self._digits)


def _in_lanes(builder: Builder, numbers: list[Limbs]) -> Limbs:
    with builder.naming("lanes"):
        return [joined(builder, words) for words in zip(*numbers, strict=True)]


def _dot(builder: Builder, pairs: list[tuple[Value, Value]], width: int) -> Value:
    with builder.naming("column"):
        products = (builder.apply(Op.MULTIPLY_HALVES, *pair) for pair in pairs)
        return reduce(lambda a, b: builder.apply(Op.ADD, a, b), products, builder.zero(width))


def _carried(builder: Builder, column: Value, carry: Value) -> tuple[Value, Value]:
    with builder.naming("carried"):
        total = builder.apply(Op.ADD, column, carry)
        (digit,) = regrouped(builder, [total], WORD_BITS, DIGIT_BITS, 1)
        return digit, builder.shift(total, -DIGIT_BITS)


def _through_memory(builder: Builder, vectors: Limbs) -> Limbs:
    """All their words."""
    width = vectors[0].words
    buffer = builder.buffer("columns", Role.LOCAL, len(vectors) * width, width)
    for index, vector in enumerate(vectors):
        builder.store(buffer + index * width, vector)
    return [builder.load(buffer + index, 1) for index in range(len(vectors) * width)]
