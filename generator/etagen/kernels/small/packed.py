"""Binary elements of up to 128 bits, side by side in a register as users' arrays have them.

An *item* is the 8, 16, 32, 64 or 128 bits that hold one. Bytes go through linear maps, by matrices
or by shuffles. Wider items take carry-less products. Without either, a product goes bit by bit.
"""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import xor

from etagen.algebra.small import binary_polynomial
from etagen.algebra.small.polynomial import terms
from etagen.algebra.small.ring import QuotientRing
from etagen.ir import WORD_BITS, Abilities, Builder, Op, Value, repeated
from etagen.ir.operations import BLOCK_BITS, byte_matrix, ones
from etagen.kernels.arrays import Packed, Registers
from etagen.kernels.shuffles import BLOCK_WORDS

_MOST_SHIFTED_TERMS = 5
_REVERSED_BITS = 0x0102040810204080
"""Byte k has bit 7 - k."""


def item_bits(degree: int) -> int:
    """0 if the elements are too long."""
    return max(1 << (degree - 1).bit_length(), 8) * (degree <= BLOCK_BITS)


def packed(ring: QuotientRing, abilities: Abilities) -> Packed | None:
    bits, words = item_bits(ring.degree), abilities.register_words
    if ring.characteristic != 2 or not bits or words == 1:
        return None
    if bits == 8 and abilities.byte_shuffle:
        return (_Matrices if abilities.byte_matrices else _Shuffles)(ring, words)
    if bits > 8 and abilities.carryless_multiply:
        return _Carryless(ring, words if abilities.wide_carryless else BLOCK_WORDS)
    return _Bits(ring, words) if bits <= 32 else None


class _Bits(Packed):
    method = "shifts and masks"

    def __init__(self, ring: QuotientRing, words: int) -> None:
        self._ring, self._degree = ring, ring.degree
        self.bits, self.words = item_bits(ring.degree), words
        self.lanes = words * WORD_BITS // self.bits
        self.wide_parts = [(0, ring.degree)]

    def constant(self, builder: Builder, number: int) -> Value:
        return builder.constant(repeated(number, self.words, self.bits), self.words)

    def broadcast(self, builder: Builder, words: Registers) -> Value:
        if self.bits < WORD_BITS:
            factor = builder.constant(repeated(1, 1, self.bits), 1, "every_item")
            words = [builder.apply(Op.MULTIPLY, words[0], factor)]
        low, *high = (builder.apply(Op.BROADCAST, word, immediate=self.words) for word in words)
        return _paired(builder, low, high[0]) if high else low

    def linear(self, builder: Builder, a: Value, images: Sequence[int]) -> Value:
        diagonals: dict[int, int] = defaultdict(int)
        for source, image in enumerate(images):
            for target in terms(image, 2):
                diagonals[target - source] |= 1 << target
        moved = (self._moved(builder, a, *diagonal) for diagonal in diagonals.items())
        return builder.sum(moved, self.words)

    def spread(self, builder: Builder, a: Value, bit: int) -> Value:
        lowest = self._moved(builder, a, -bit, 1)
        mask = builder.apply(Op.SUBTRACT, builder.shift(lowest, self.bits), lowest)
        return _paired(builder, mask, mask) if self.bits > WORD_BITS else mask

    def is_nonzero(self, builder: Builder, a: Value) -> Value:
        for level in reversed(range((self._degree - 1).bit_length())):
            a = builder.apply(Op.OR, a, self._moved(builder, a, -(1 << level), ones(1 << level)))
        return self.spread(builder, a, 0)

    def product(self, builder: Builder, a: Value, b: Value) -> Registers:
        total = builder.zero(self.words)
        for bit, multiple in enumerate(self._multiples(builder, b)):
            total = builder.xor(
                total, builder.apply(Op.AND, self.spread(builder, a, bit), multiple)
            )
        return [total]

    def reduced(self, builder: Builder, wide: Registers) -> Value:
        return wide[0]

    def _multiples(self, builder: Builder, b: Value) -> Registers:
        """b times each power of x."""
        m, multiples = self._degree, [b]
        tail = self.constant(builder, self._ring.modulus & ones(m))
        for _ in range(m - 1):
            fold = builder.apply(Op.AND, self.spread(builder, multiples[-1], m - 1), tail)
            multiples.append(builder.xor(self._moved(builder, multiples[-1], 1, ones(m)), fold))
        return multiples

    def _moved(self, builder: Builder, a: Value, distance: int, kept: int) -> Value:
        """Each item moved up, or down for a negative distance; and of that, only some bits."""
        whole, zero = ones(self.bits), builder.zero(self.words)
        kept &= whole << distance if distance > 0 else whole >> -distance
        moved = builder.shift(a, distance)
        if self.bits > WORD_BITS and distance:
            ends, step = ((zero, a), -WORD_BITS) if distance > 0 else ((a, zero), WORD_BITS)
            crossed = builder.apply(Op.ALIGN, *ends, immediate=WORD_BITS)
            moved = builder.xor(moved, builder.shift(crossed, distance + step))
        return builder.mask(moved, repeated(kept & whole, self.words, self.bits))


class _Bytes(_Bits):
    maps_cheaply = can_tabulate = True

    def linear(self, builder: Builder, a: Value, images: Sequence[int]) -> Value:
        if list(images) == [1 << bit for bit in range(self._degree)]:
            return a
        return self.by_table(builder, a, self._table(builder, bytes(images).ljust(8, b"\0")))

    def spread(self, builder: Builder, a: Value, bit: int) -> Value:
        return self.linear(builder, a, [0xFF * (own == bit) for own in range(self._degree)])

    def tabulated(self, builder: Builder, a: Value, values: Sequence[int]) -> Value:
        """A shuffle reads 16 values. Each further bit of a adds the difference of two halves."""
        if len(values) <= 16:
            row = self._row(builder, bytes(values))
            return builder.apply(Op.SHUFFLE_BYTES, row, self._moved(builder, a, 0, 15))
        half = len(values) // 2
        low = self.tabulated(builder, a, values[:half])
        change = self.tabulated(builder, a, [*map(xor, values[:half], values[half:])])
        is_high = self.spread(builder, a, half.bit_length() - 1)
        return builder.xor(low, builder.apply(Op.AND, change, is_high))

    def _row(self, builder: Builder, values: bytes) -> Value:
        number = repeated(int.from_bytes(values, "little"), self.words, BLOCK_BITS)
        return builder.constant(number, self.words, "table")

    def _multiples(self, builder: Builder, b: Value) -> Registers:
        bits = range(self._degree)
        images = ([self._ring.mul(1 << i, 1 << j) for j in bits] for i in bits)
        return [self.linear(builder, b, own) for own in images]

    @abstractmethod
    def _table(self, builder: Builder, images: bytes) -> Registers: ...

    def _products(self, builder: Builder, factors: bytes, b: Value) -> Value:
        number = int.from_bytes(bytes(n & ones(self._degree) for n in factors), "little")
        row = builder.constant(repeated(number, self.words, 8 * len(factors)), self.words)
        return self.product(builder, row, b)[0]


class _Matrices(_Bytes):
    method, table_registers = "matrices of 8 by 8 bits", 1

    def table_for(self, builder: Builder, b: Value) -> Registers:
        images = self._products(builder, _REVERSED_BITS.to_bytes(8, "little"), b)
        return [builder.apply(Op.AFFINE, builder.splat(_REVERSED_BITS, self.words), images)]

    def by_table(self, builder: Builder, a: Value, table: Registers) -> Value:
        return builder.apply(Op.AFFINE, a, table[0])

    def _table(self, builder: Builder, images: bytes) -> Registers:
        return [builder.splat(byte_matrix(images), self.words, "matrix")]


class _Shuffles(_Bytes):
    method, table_registers = "shuffles of bytes, one for each half", 2

    def table_for(self, builder: Builder, b: Value) -> Registers:
        return [self._products(builder, bytes(n << up for n in range(16)), b) for up in (0, 4)]

    def by_table(self, builder: Builder, a: Value, table: Registers) -> Value:
        halves = (
            builder.apply(Op.SHUFFLE_BYTES, row, self._moved(builder, a, -4 * index, 15))
            for index, row in enumerate(table[: 1 + (self._degree > 4)])
            if row.possible
        )
        return builder.sum(halves, self.words)

    def _table(self, builder: Builder, images: bytes) -> Registers:
        rows = (
            bytes(reduce(xor, (own[bit] for bit in terms(n, 2)), 0) for n in range(16))
            for own in (images[:4], images[4:])
        )
        return [self._row(builder, row) for row in rows]


class _Carryless(_Bits):
    method = "carry-less products, and Barrett's reduction"

    def __init__(self, ring: QuotientRing, words: int) -> None:
        super().__init__(ring, words)
        length, bits = 2 * ring.degree - 1, self.bits
        self.wide_parts = [(0, min(length, bits)), (bits, length - bits)]
        self.wide_parts += [(WORD_BITS, ring.degree - 1)] * (bits == BLOCK_BITS)

    def product(self, builder: Builder, a: Value, b: Value) -> Registers:
        """The low and the high item of each; or for whole blocks, its three parts."""
        if self.bits == BLOCK_BITS:
            low, high, *crossed = (_clmul(builder, a, b, n) for n in (0x00, 0x11, 0x01, 0x10))
            return [low, high, builder.xor(*crossed)]
        if self.bits == WORD_BITS:
            return _of_words(builder, a, b)
        size, whole = self.bits, []
        even = repeated(ones(size), self.words, 2 * size)
        for down in (0, -size):
            low, high = _of_words(
                builder, *(builder.mask(builder.shift(v, down), even) for v in (a, b))
            )
            if size < 32:
                # A word had two items. Their own products stand at its start, and a word higher.
                low = builder.mask(low, repeated(ones(32), self.words))
                low = builder.xor(low, builder.shift(high, 32))
            whole.append(low)
        first, second = whole
        return [
            builder.xor(builder.mask(first, even), builder.shift(builder.mask(second, even), size)),
            builder.xor(
                builder.mask(builder.shift(first, -size), even), builder.mask(second, even << size)
            ),
        ]

    def reduced(self, builder: Builder, wide: Registers) -> Value:
        m, modulus = self._degree, self._ring.modulus
        low, top = self._split(builder, wide)
        ratio = binary_polynomial.divide(1 << 2 * m, modulus)[0]
        quotient = builder.xor(top, self._times(builder, top, ratio & ones(m))[1])
        return builder.xor(low, self._times(builder, quotient, modulus & ones(m))[0])

    def _split(self, builder: Builder, wide: Registers) -> tuple[Value, Value]:
        """At x^m."""
        (low, high, *middle), m, whole = wide, self._degree, ones(self.bits)
        for part in middle:
            low = builder.xor(low, self._moved(builder, part, WORD_BITS, whole))
            high = builder.xor(high, self._moved(builder, part, -WORD_BITS, whole))
        parts = (
            self._moved(builder, low, -m, whole),
            self._moved(builder, high, self.bits - m, whole),
        )
        return self._moved(builder, low, 0, ones(m)), builder.xor(*parts)

    def _times(self, builder: Builder, a: Value, factor: int) -> tuple[Value, Value]:
        m, exponents = self._degree, terms(factor, 2)
        if self.bits >= WORD_BITS or len(exponents) > _MOST_SHIFTED_TERMS:
            return self._split(builder, self.product(builder, a, self.constant(builder, factor)))
        low, high = (
            builder.sum((self._moved(builder, a, e - down, ones(m)) for e in exponents), self.words)
            for down in (0, m)
        )
        return low, high


def _paired(builder: Builder, low: Value, high: Value) -> Value:
    return builder.apply(Op.INTERLEAVE_LOW, low, high, immediate=WORD_BITS)


def _clmul(builder: Builder, a: Value, b: Value, words: int) -> Value:
    return builder.apply(Op.CLMUL, a, b, immediate=words)


def _of_words(builder: Builder, a: Value, b: Value) -> Registers:
    """The low and the high word of each word's product."""
    even, odd = (_clmul(builder, a, b, choice) for choice in (0x00, 0x11))
    ops = Op.INTERLEAVE_LOW, Op.INTERLEAVE_HIGH
    return [builder.apply(op, even, odd, immediate=WORD_BITS) for op in ops]
