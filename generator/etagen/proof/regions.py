"""Takes a region out of its routine, so that it can be proved and called as any kernel is."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from etagen.ir.operations import Op
from etagen.ir.program import (
    Address,
    Buffer,
    Call,
    Exact,
    Loop,
    Number,
    Region,
    Role,
    Routine,
    Statement,
    Store,
    Value,
    walk,
)
from etagen.proof.graph import UnprovedError, require


def with_regions_as_calls(
    routine: Routine, prove: Callable[[Routine], None]
) -> Sequence[Statement]:
    notes = [note for own in routine.notes.values() for note in own]
    regions = [note for note in notes if isinstance(note, Region)]
    numbers = {own: index for index, region in enumerate(regions) for own in region.statements}
    computed = {statement for statement, _ in walk(routine.body)}

    def rewritten(body: Iterable[Statement]) -> tuple[Statement, ...]:
        kept: list[Statement] = []
        for index, run in groupby(body, numbers.get):
            if index is None:
                kept += [
                    Loop(s.counter, rewritten(s.body)) if isinstance(s, Loop) else s for s in run
                ]
                continue
            exact = (note for note in notes if isinstance(note, Exact))
            hints = [note for note in exact if numbers.get(note.number.limbs[-1]) == index]
            prove(inner := _Outline(regions[index], [*run], computed).routine(routine.name, hints))
            kept.append(Call(inner, tuple(regions[index].arguments)))
        return tuple(kept)

    return rewritten(routine.body) if regions else routine.body


class _Outline:
    def __init__(self, region: Region, body: Sequence[Statement], computed: set[Statement]) -> None:
        self._claim, self._inside, self._computed = region.claim, set(body), computed
        self._copies: dict[Value, Value] = {}
        self._body: list[Statement] = []
        self._places: list[tuple[Buffer, Address]] = []
        results, operands = region.claim.results, region.claim.operands
        for index, argument in enumerate(region.arguments):
            slots = [slot for slot in results + operands if slot.parameter == index]
            role = Role.OUTPUT if slots[0] in results else Role.INPUT
            words = max(slot.offsets[-1] + slot.form.words for slot in slots)
            self._places.append((Buffer(argument.buffer.name, role, words, 1), argument))
        for statement in body:
            require(not isinstance(statement, Call | Loop), "a region is not straight")
            if isinstance(statement, Value):
                self._copy(statement)
            elif isinstance(statement, Store):
                target = self._moved(statement.address, {slot.parameter for slot in results})
                self._body.append(Store(target, self._copy(statement.value)))

    def routine(self, name: str, hints: Iterable[Exact]) -> Routine:
        def number(own: Number) -> Number:
            return own._replace(limbs=[*map(self._copy, own.limbs)])

        notes = [
            Exact(
                number(hint.number), [(factor, [*map(number, own)]) for factor, own in hint.terms]
            )
            for hint in hints
        ]
        parameters, body = tuple(buffer for buffer, _ in self._places), tuple(self._body)
        return Routine(
            f"a step of {name}", "", parameters, (), body, claims=[self._claim], notes={None: notes}
        )

    def _moved(self, address: Address, allowed: set[int]) -> Address:
        for buffer, argument in (self._places[index] for index in sorted(allowed)):
            is_near = (address.buffer, address.steps) == (argument.buffer, argument.steps)
            if is_near and 0 <= address.offset - argument.offset < buffer.words:
                return buffer.at(address.offset - argument.offset)
        raise UnprovedError("a region reaches past its operands")

    def _copy(self, value: Value) -> Value:
        """A value that is not computed at all is there for a hint."""
        if value not in self._copies:
            is_own = value in self._inside or value not in self._computed
            require(is_own or value.op is Op.CONSTANT, "a region uses a value from outside")
            readable = {slot.parameter for slot in self._claim.operands}
            address = value.address and self._moved(value.address, readable)
            operands = tuple(map(self._copy, value.operands))
            self._copies[value] = replace(value, operands=operands, address=address)
            self._body += [self._copies[value]] * (value in self._computed)
        return self._copies[value]
