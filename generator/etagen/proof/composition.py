"""Proves the meaning of a kernel that only calls others, from their claims alone.

Each value is a polynomial in the operands modulo p, in which a Frobenius power is one more unknown.
Bounds are not followed here, but by `Calls`.
"""

from dataclasses import replace
from itertools import chain

from etagen.ir.claims import Arithmetic, Claim, Elementwise, Form, InRing, Move, Slot, Table
from etagen.ir.program import Call, Routine, Store, Value, addresses, walk
from etagen.proof.calls import Calls, Effects, whole_results
from etagen.proof.contents import Item
from etagen.proof.graph import UnprovedError, require
from etagen.proof.integers import Sum, Variable, combined


def only_calls(routine: Routine) -> bool:
    for statement, _ in walk(routine.body):
        if isinstance(statement, Value | Store) or any(a.buffer.data for a in addresses(statement)):
            return False
        if isinstance(statement, Call) and not statement.routine.claims:
            return False
    return True


class Composition(Calls):
    def prove(self, routine: Routine) -> Effects:
        own = self._claim.meaning
        meaning = own.each if isinstance(own, Elementwise) else own
        assert isinstance(meaning, Arithmetic | InRing)
        self._meaning, self._powers = meaning, dict[object, Sum]()
        operands, results = self._follow(routine)
        every = self._computed(replace(self._claim, meaning=meaning), operands)
        for given, wanted in zip(chain(*results), chain(*every), strict=True):
            terms = self._integers.terms(combined((1, given.value), (-1, wanted.value)))
            is_right = given.lane is None and not any(c % _prime(meaning) for c in terms)
            require(is_right, "its result is wrong")
        return Effects(whole_results(routine))

    def _fits(self, item: Item, slot: Slot) -> bool:
        """Its form is all that a polynomial needs."""
        return isinstance(self._meaning, Arithmetic) or slot.high is None

    def _results(
        self, claim: Claim, operands: list[list[Item]], effects: Effects
    ) -> list[list[Item]]:
        meaning, slot, items = claim.meaning, claim.results[0], operands[0]
        form, first = slot.form, items[0]
        if isinstance(meaning, Arithmetic | InRing):
            return self._computed(claim, operands)
        if isinstance(form, Table):
            return [[replace(first, form=form)]]
        if meaning == Move() and isinstance(form, Form) and isinstance(first.form, Form):
            # A value goes out of its lanes or back into them, each in its place.
            given = [(item.lane, item.value) for item in items]
            is_whole = given == [(lane, first.value) for lane in _lanes(len(items))]
            require(is_whole and form.length == first.form.length, "lanes are mixed")
            return [[Item(form, first.value, lane=lane) for lane in _lanes(slot.copies)]]
        raise UnprovedError("a callee's result is no polynomial")

    def _computed(self, claim: Claim, operands: list[list[Item]]) -> list[list[Item]]:
        meaning, (lane, *others) = claim.meaning, {item.lane for item in chain(*operands)}
        assert isinstance(meaning, Arithmetic | InRing)
        is_same = type(meaning) is type(self._meaning) and _prime(meaning) == _prime(self._meaning)
        is_same = is_same and meaning.modulus in (0, self._meaning.modulus)
        require(is_same and not getattr(meaning, "shifts", ()), "it works in another ring")
        require(not others, "lanes are mixed")

        def finished(value: Sum) -> Sum:
            if isinstance(meaning, Arithmetic):
                return combined((pow(meaning.scale, -1, meaning.modulus), value))
            if meaning.frobenius == 1 == getattr(self._meaning, "frobenius", 0):
                # Under a dense modulus, a cube is made of products.
                return self._integers.value({(0,) * meaning.p: 1}, [value])
            key = meaning.frobenius, *value.items()
            return self._powers.setdefault(key, {Variable(0, 1): 1}) if meaning.frobenius else value

        return [
            [Item(slot.form, finished(value), lane=lane) for value in self._values(own, operands)]
            for slot, own in zip(claim.results, meaning.values, strict=True)
        ]


def _prime(meaning: Arithmetic | InRing) -> int:
    return meaning.p if isinstance(meaning, InRing) else meaning.modulus


def _lanes(copies: int) -> list[int | None]:
    return [*range(copies)] if copies > 1 else [None]
