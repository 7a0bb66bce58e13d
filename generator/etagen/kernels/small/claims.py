"""The contracts of a field's kernels in one layout."""

from collections.abc import Sequence
from itertools import product

from etagen.algebra.small.ring import QuotientRing
from etagen.ir import Routine
from etagen.ir.claims import (
    Claim,
    Formula,
    InRing,
    Polynomial,
    QuadraticRoot,
    Slot,
    Table,
    Trace,
    claim,
    linear,
)
from etagen.kernels.small.layout import Layout
from etagen.kernels.small.multipliers.tower_splits import CONSTANTS


class RingClaims:
    def __init__(self, ring: QuotientRing, layout: Layout) -> None:
        p, modulus = self._p, self._modulus = ring.characteristic, ring.modulus
        self._lanes = layout.lanes
        element = self.element = layout.slot(ring.degree)
        wide = self._wide = layout.slot(2 * ring.degree - 1)
        self.product = claim(InRing(p, [{(0, 1): 1}], modulus), element, element, element)
        total = InRing(p, [{(0,): 1, (1, 2): 1}])
        self.accumulation = claim(total, wide, element, element, updates=True)
        self.trace = claim(Trace(p, modulus), element, element)
        self.quadratic_root = claim(QuadraticRoot(modulus), element, element)

    def sum(self, signs: Sequence[int], *, is_wide: bool) -> Claim:
        slot = self._wide if is_wide else self.element
        return claim(InRing(self._p, [linear(*signs)]), slot, *[slot] * len(signs))

    def reduction(self, signs: Sequence[int]) -> Claim:
        meaning = InRing(self._p, [linear(*signs)], self._modulus)
        return claim(meaning, self.element, *[self._wide] * len(signs))

    def frobenius(self, times: int) -> Claim:
        return claim(InRing(self._p, [linear(1)], self._modulus, times), self.element, self.element)

    def preparation(self, prepare: Routine) -> Claim:
        return claim(Formula(), self._table(prepare), self.element)

    def wide_product(self, prepare: Routine | None = None) -> Claim:
        right = self._table(prepare) if prepare else self.element
        return claim(InRing(self._p, [{(0, 1): 1}]), self._wide, self.element, right)

    def tower_product(self, elements: int) -> Claim:
        """Each side is so many in a row: the components of some elements of the extension."""
        constants, values = CONSTANTS[self._p], list[Polynomial]()
        size = constants.degree
        units = [tuple(int(i == j) for j in range(size)) for i in range(size)]
        for first, component in product(range(0, elements, size), range(size)):
            values.append(
                {
                    (first + i, elements + first + j): factor
                    for i, j in product(range(size), repeat=2)
                    if (factor := constants.times(units[i], units[j])[component] % self._p)
                }
            )
        return claim(InRing(self._p, values, self._modulus), *[self.element.in_a_row(elements)] * 3)

    def _table(self, prepare: Routine) -> Slot:
        return Slot(Table(prepare, self.element, prepare.parameters[0].words, self._lanes))
