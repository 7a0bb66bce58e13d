"""Proves a kernel on polynomials that only calls others, from their claims alone.

Each value is a polynomial in the operands, in which a Frobenius power is one more unknown.
"""

from collections.abc import Sequence
from dataclasses import replace

from etagen.ir.claims import Claim, Form, InRing, Move, Slot, Table
from etagen.ir.program import Call, Routine, Store, Value, addresses, walk
from etagen.proof.calls import Calls, Effects, whole_results
from etagen.proof.contents import Item
from etagen.proof.graph import UnprovedError, require
from etagen.proof.integers import Sum, Variable, combined


def suits(routine: Routine) -> bool:
    for statement, _ in walk(routine.body):
        if isinstance(statement, Value | Store) or any(a.buffer.data for a in addresses(statement)):
            return False
        if isinstance(statement, Call) and not statement.routine.claims:
            return False
    return True


class Composition(Calls):
    def prove(self, routine: Routine) -> Effects:
        self._powers: dict[object, Sum] = {}
        operands, results = self._follow(routine)
        for (given,), wanted in zip(results, self._in_ring(self._claim, operands), strict=True):
            terms = self._integers.terms(combined((1, given.value), (-1, wanted.value)))
            is_right = given.lane is None and not any(c % self._ring.p for c in terms)
            require(is_right, "its result is wrong")
        return Effects(whole_results(routine))

    @property
    def _ring(self) -> InRing:
        assert isinstance(self._claim.meaning, InRing)
        return self._claim.meaning

    def _fits(self, item: Item, slot: Slot) -> bool:
        """Its form is all that a polynomial needs."""
        return slot.high is None

    def _copies(self, item: Item, count: int) -> list[Item]:
        return [replace(item, lane=lane) for lane in range(count)]

    def _results(self, claim: Claim, operands: list[list[Item]], effects: Effects) -> list[Item]:
        meaning, form, (first, *_) = claim.meaning, claim.results[0].form, operands[0]
        if isinstance(meaning, InRing):
            is_same = meaning.p == self._ring.p and meaning.modulus in (0, self._ring.modulus)
            require(is_same and not meaning.shifts, "it works in another ring")
            return self._in_ring(claim, [items[0] for items in operands])
        if isinstance(form, Table):
            return [replace(first, form=form)]
        if meaning == Move() and isinstance(form, Form) and isinstance(first.form, Form):
            lanes = [*range(len(operands[0]))] if operands[0][1:] else [None]
            is_whole = [(item.lane, item.value) for item in operands[0]] == [
                (n, first.value) for n in lanes
            ]
            require(is_whole and form.length == first.form.length, "lanes are mixed")
            return [Item(form, first.value)]
        raise UnprovedError("a callee's result is no polynomial")

    def _in_ring(self, claim: Claim, operands: Sequence[Item]) -> list[Item]:
        meaning, (lane, *others) = claim.meaning, {item.lane for item in operands}
        assert isinstance(meaning, InRing)
        require(not others, "lanes are mixed")
        values = [
            self._integers.value(own, [item.value for item in operands]) for own in meaning.values
        ]
        if meaning.frobenius:
            key = meaning.frobenius, *values[0].items()
            values = [self._powers.setdefault(key, {Variable(0, 1): 1})]
        return [Item(s.form, own, lane=lane) for s, own in zip(claim.results, values, strict=True)]
