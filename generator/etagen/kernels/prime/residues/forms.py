"""Sums of elements and of their products, each with two bounds: of its integer, and of a lane.

Wide values add for nothing, so schoolbook beats Karatsuba. A formula's products are therefore
multiplied out, whereby what Karatsuba's method subtracts cancels, and are then factored again.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from etagen.algebra.prime.residues import LANE_RADIX, MODULUS_BITS, ResidueSystem
from etagen.ir import WORD_BITS, Builder, Op, Value
from etagen.kernels.prime.residues.lanes import MAX_FOLDED, WORDS, Lanes
from etagen.kernels.representation import BoundError

Polynomial = Mapping[tuple[int, ...], int]
"""By monomial, which is the sorted numbers of up to two operands: a coefficient modulo p."""

_MODULUS = 1 << MODULUS_BITS


@dataclass(frozen=True)
class Linear:
    """Small multiples of operands, plus an integer that keeps their sum from being negative."""

    terms: tuple[tuple[int, int], ...]
    """Factors, and the numbers of operands."""
    lift: int
    largest: int

    @staticmethod
    def of(polynomial: Polynomial, bounds: Sequence[int], system: ResidueSystem) -> "Linear":
        p, terms = system.p, tuple((c, m[0]) for m, c in sorted(polynomial.items()) if m)
        below = sum(-factor * bounds[operand] for factor, operand in terms if factor < 0)
        above = sum(factor * bounds[operand] for factor, operand in terms if factor > 0)
        lift = polynomial.get((), 0) * system.first.product % p
        lift += -(-max(below - lift, 0) // p) * p
        form = Linear(terms, lift, lift + above)
        if form._unfolded >> WORD_BITS:
            raise BoundError("a sum of residues could overflow its lane")
        return form

    @property
    def polynomial(self) -> Polynomial:
        return {(): self.lift} | {(operand,): factor for factor, operand in self.terms}

    @property
    def largest_lane(self) -> int:
        """As a factor."""
        return self._unfolded if self._unfolded < LANE_RADIX else MAX_FOLDED

    def write(self, builder: Builder, lanes: Lanes, operands: Sequence[Value], limit: int) -> Value:
        """No lane of it is above the limit."""
        moduli, total = lanes.base.moduli, builder.zero(WORDS)
        if self.lift:
            pairs = zip(lanes.base.stored(self.lift), moduli, strict=True)
            row = tuple(r + -(-max(self._subtracted - r, 0) // m) * m for r, m in pairs)
            total = lanes.constant(row, "lift")
        with builder.naming("sum"):
            for factor, operand in self.terms:
                term = lanes.times(operands[operand], abs(factor))
                total = builder.apply(Op.ADD if factor > 0 else Op.SUBTRACT, total, term)
        return lanes.folded(total) if self._unfolded > limit else total

    @property
    def _subtracted(self) -> int:
        return MAX_FOLDED * sum(-factor for factor, _ in self.terms if factor < 0)

    @property
    def _unfolded(self) -> int:
        return MAX_FOLDED * sum(abs(factor) for factor, _ in self.terms) + _MODULUS * bool(
            self.lift
        )


@dataclass(frozen=True)
class Quadratic:
    """A constant, and products of an operand and a sum."""

    products: tuple[tuple[int, Linear], ...]
    constant: int
    largest_wide: int

    @staticmethod
    def of(polynomial: Polynomial, bounds: Sequence[int], system: ResidueSystem) -> "Quadratic":
        """The operand that most terms have is taken out of them, again and again."""
        rest, products = {m: c for m, c in polynomial.items() if m}, []
        while rest:
            counts = Counter(operand for monomial in rest for operand in set(monomial))
            chosen = min(counts, key=lambda operand: (-counts[operand], operand))
            own = [monomial for monomial in rest if chosen in monomial]
            partner = {(m[1:] if m[0] == chosen else m[:1]): rest.pop(m) for m in own}
            products.append((chosen, Linear.of(partner, bounds, system)))
        constant = polynomial.get((), 0) * system.first.product**2 % system.p
        largest = constant + sum(bounds[operand] * form.largest for operand, form in products)
        if len(products) >> WORD_BITS - 54:
            raise BoundError("a sum of products could overflow its lane")
        return Quadratic(tuple(sorted(products, key=lambda pair: pair[0])), constant, largest)

    @property
    def folds_digits(self) -> bool:
        return self._largest_digit >= LANE_RADIX

    def largest(self, system: ResidueSystem) -> int:
        """Once it is reduced."""
        digit = MAX_FOLDED if self.folds_digits else self._largest_digit
        return reduced_bound(system, self.largest_wide, digit)

    @property
    def _largest_digit(self) -> int:
        """The modulus, and for each product its high part and a carry from its low part."""
        highs = (MAX_FOLDED * form.largest_lane // LANE_RADIX + 1 for _, form in self.products)
        return _MODULUS + sum(highs)


def reduced_bound(system: ResidueSystem, largest_wide: int, largest_digit: int) -> int:
    radix = system.first.product
    q = sum(largest_digit * (radix // m) for m in system.first.moduli)
    return (largest_wide + q * system.p) // radix
