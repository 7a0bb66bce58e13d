"""Arithmetic in the lanes of one base, each modulo its own prime."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from etagen.algebra.prime.residues import LANE_RADIX, MODULUS_BITS, Base, Row
from etagen.ir import WORD_BITS, Builder, Op, Value, repeated
from etagen.ir.operations import ones
from etagen.ir.program import Exact, Number

WORDS = 8
MAX_FOLDED = (1 << MODULUS_BITS) + (1 << 26)
"""No lane of a stored element is above this."""

_RADIX_BITS = LANE_RADIX.bit_length() - 1

Factors = Sequence[tuple[Value, Value]]


class Wide(NamedTuple):
    """low + 2^52 high. Both are sums, with no carry between them."""

    low: Value
    high: Value


class Lanes:
    def __init__(self, builder: Builder, base: Base, name: str) -> None:
        self._builder = builder
        self._name = name
        self.base = base
        gaps = [(1 << MODULUS_BITS) - m for m in base.moduli]
        assert max(gaps) << WORD_BITS - MODULUS_BITS <= MAX_FOLDED - (1 << MODULUS_BITS)
        self._gaps = tuple(gaps)

    def constant(self, row: Row, name: str) -> Value:
        """The lanes that the base does not need hold zeros."""
        number = sum(word << index * WORD_BITS for index, word in enumerate(row))
        return self._builder.constant(number, WORDS, f"{self._name}_{name}")

    def start(self, number: int = 0) -> Wide:
        """The modulus in its high part keeps `divided` from going below zero."""
        return Wide(self.constant(self.base.wide(number), "term"), self._moduli)

    def accumulated(self, totals: Sequence[Wide], products: Sequence[Factors]) -> list[Wide]:
        """Each total plus its products, all in turns so that no chain waits."""
        builder, totals = self._builder, list(totals)
        for turn in zip_longest(*products):
            for index, pair in enumerate(turn):
                if pair:
                    with builder.naming("low"):
                        low = builder.product(Op.MULTIPLY_ADD_LOW_52, totals[index].low, *pair)
                    with builder.naming("high"):
                        high = builder.product(Op.MULTIPLY_ADD_HIGH_52, totals[index].high, *pair)
                    totals[index] = Wide(low, high)
        return totals

    def divided(self, wides: Sequence[Wide]) -> list[Value]:
        """Over 2^52, by Montgomery's method. A result is at most high + low/2^52."""
        builder, zero = self._builder, self._builder.zero(WORDS)
        inverses = self.constant(
            tuple(pow(m, -1, LANE_RADIX) for m in self.base.moduli), "inverses"
        )
        with builder.naming("m"):
            factors = [
                builder.product(Op.MULTIPLY_ADD_LOW_52, zero, w.low, inverses) for w in wides
            ]
            tops = [
                builder.product(Op.MULTIPLY_ADD_HIGH_52, zero, m, self._moduli) for m in factors
            ]
        with builder.naming("residues"):
            sums = [
                builder.apply(Op.ADD, w.high, builder.shift(w.low, -_RADIX_BITS)) for w in wides
            ]
            return [builder.apply(Op.SUBTRACT, *pair) for pair in zip(sums, tops, strict=True)]

    def folded(self, value: Value) -> Value:
        """Any word, brought down to MAX_FOLDED."""
        builder = self._builder
        with builder.naming("folded"):
            low = builder.mask(value, repeated(ones(MODULUS_BITS), WORDS), "low_50_bits")
            top, gaps = builder.shift(value, -MODULUS_BITS), self.constant(self._gaps, "gaps")
            return builder.product(Op.MULTIPLY_ADD_LOW_52, low, top, gaps)

    def digits(self, values: Sequence[Value]) -> list[Value]:
        """Of stored residues, each below twice its modulus: Shoup's product by a constant."""
        builder, zero, moduli = self._builder, self._builder.zero(WORDS), self.base.moduli
        factors = self.constant(self.base.digit_factors, "digit_factors")
        ratios = (f * LANE_RADIX // m for f, m in zip(self.base.digit_factors, moduli, strict=True))
        shares = self.constant(tuple(ratios), "digit_ratios")
        negated = self.constant(tuple(LANE_RADIX - m for m in moduli), "minus_moduli")
        with builder.naming("digits"):
            quotients = [builder.product(Op.MULTIPLY_ADD_HIGH_52, zero, v, shares) for v in values]
            products = [builder.product(Op.MULTIPLY_ADD_LOW_52, zero, v, factors) for v in values]
            pairs = zip(products, quotients, strict=True)
            rests = [builder.product(Op.MULTIPLY_ADD_LOW_52, *pair, negated) for pair in pairs]
            mask = repeated(LANE_RADIX - 1, WORDS)
            digits = [builder.mask(rest, mask, "low_52_bits") for rest in rests]
        for own in zip(digits, values, quotients, strict=True):
            digit, v, q, f, n = (Number([x], _RADIX_BITS) for x in (*own, factors, negated))
            builder.note(Exact(digit, [(1, [v, f]), (1, [q, n]), (-LANE_RADIX, [q])]))
        return digits

    def times(self, value: Value, factor: int) -> Value:
        """By a small positive factor, with no reduction."""
        if factor % 2 == 0:
            twos = (factor & -factor).bit_length() - 1
            return self._builder.shift(self.times(value, factor >> twos), twos)
        return (
            self._builder.apply(Op.ADD, self.times(value, factor - 1), value)
            if factor > 1
            else value
        )

    @property
    def _moduli(self) -> Value:
        return self.constant(self.base.moduli, "moduli")
