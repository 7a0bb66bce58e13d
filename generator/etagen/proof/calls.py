"""Follows a routine that is made of calls, and checks that each meets its callee's claim."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from etagen.ir.claims import (
    Arithmetic,
    Choice,
    Claim,
    Conversion,
    Copy,
    Elementwise,
    Form,
    Move,
    Polynomial,
    Slot,
)
from etagen.ir.operations import Op, ones
from etagen.ir.program import (
    Address,
    Buffer,
    Call,
    Counter,
    Loop,
    Role,
    Routine,
    Statement,
    Store,
    Value,
    may_coincide,
)
from etagen.proof.arithmetic import highest
from etagen.proof.contents import (
    Either,
    Item,
    Piece,
    between,
    constant_of,
    hull,
    part,
    read,
    replace_part,
    zeros,
)
from etagen.proof.execution import require_apart
from etagen.proof.graph import UnprovedError, require
from etagen.proof.integers import Integers, Sum, extent


@dataclass
class Effects:
    """What the proof of a routine has found, beyond its claim."""

    writes: list[tuple[int, int, int]]
    """A parameter, and a run of its words."""
    highs: Sequence[int] = ()
    """Of a formula's results."""
    may_overlap: bool = True
    """Whether a result may be the very memory of an operand."""


def whole_results(routine: Routine) -> list[tuple[int, int, int]]:
    return [
        (i, 0, own.words) for i, own in enumerate(routine.parameters) if own.role is Role.OUTPUT
    ]


@dataclass(eq=False)
class _Memory:
    buffer: Buffer
    pieces: list[Piece] = field(default_factory=list)
    written: list[Piece] = field(default_factory=list)
    rivals: list["_Memory"] = field(default_factory=list)


_Pointer = tuple[_Memory, int]


class Calls:
    def __init__(
        self,
        effects: Callable[[Routine], Effects],
        body_of: Callable[[Routine], Sequence[Statement]],
        claim: Claim,
    ) -> None:
        self._effects, self._body_of, self._claim = effects, body_of, claim
        self._integers = Integers([])
        self._turns: dict[Counter, int] = {}
        self._journals: list[dict[_Memory, tuple[list[Piece], set[tuple[int, int]]]]] = []
        """For the turn of each counted loop: what each memory held before, and what has changed."""

    def prove(self, routine: Routine) -> Effects:
        _, results = self._follow(routine)
        highs = [max(self._integers.bounds(item.value)[1] for item in own) for own in results]
        return Effects(whole_results(routine), highs)

    def _follow(self, routine: Routine) -> tuple[list[list[Item]], list[list[Item]]]:
        """The copies of each operand, and of each result."""
        claim, memories = self._claim, [_Memory(buffer) for buffer in routine.parameters]
        pointers = [(memory, 0) for memory in memories]
        operands = [_any_within(slot, highest(slot)) for slot in claim.operands]
        for slot, items in zip(claim.operands, operands, strict=True):
            for offset, item in zip(slot.offsets, items, strict=True):
                piece = 0, slot.form.words, item, 0
                replace_part(memories[slot.parameter].pieces, offset, offset + piece[1], [piece])
        for own in memories:
            outputs = (m for m in memories if m.buffer.role is Role.OUTPUT and m is not own)
            own.rivals = [m for m in outputs if may_coincide(m.buffer, own.buffer)]
        self._inline(routine, pointers)
        results = [self._read(pointers, slot, "a result") for slot in claim.results]
        for slot, items in zip(claim.results, results, strict=True):
            require(all(self._fits(item, slot) for item in items), "a result may pass its bound")
        return operands, results

    def _inline(self, routine: Routine, pointers: Sequence[_Pointer]) -> None:
        buffers = dict(zip(routine.parameters, pointers, strict=True))
        buffers |= {buffer: (_Memory(buffer), 0) for buffer in routine.locals}
        self._run(self._body_of(routine), buffers)

    def _run(self, body: Sequence[Statement], buffers: dict[Buffer, _Pointer]) -> None:
        def resolve(address: Address) -> _Pointer:
            if (buffer := address.buffer) not in buffers:
                buffers[buffer] = _Memory(buffer, [(0, buffer.words, constant_of(buffer), 0)]), 0
            memory, start = buffers[buffer]
            moved = sum(self._turns[counter] * step for counter, step in address.steps)
            return memory, start + address.offset + moved

        loaded: dict[Value, list[Piece]] = {}
        for statement in body:
            if isinstance(statement, Call):
                self._call(statement.routine, [*map(resolve, statement.arguments)])
            elif isinstance(statement, Value) and statement.op is Op.LOAD and statement.address:
                loaded[statement] = self._take(resolve(statement.address), statement.words)
            elif isinstance(statement, Store):
                value, place = statement.value, resolve(statement.address)
                is_zero = value.op is Op.CONSTANT and not value.immediate
                require(is_zero or value in loaded, "it computes outside any kernel")
                self._write(place, value.words, loaded.get(value, zeros(value.words)))
            elif isinstance(statement, Loop):
                for _ in self._iterate(statement.counter):
                    self._run(statement.body, buffers)

    def _iterate(self, counter: Counter) -> Iterator[None]:
        """A counted loop may end after any turn, or start at any. So each leaves what it found as
        an option, where that was set."""
        if counter.limit and isinstance(self._claim.meaning, Elementwise):
            self._turns[counter] = 0  # `arrays_of` has shown that it stands for all.
            yield
            return
        for turn in range(counter.count)[:: -1 if counter.backward else 1]:
            self._turns[counter] = turn
            self._journals += [{}] * bool(counter.limit)
            yield
            for memory, (before, runs) in self._journals.pop().items() if counter.limit else ():
                for start, stop in runs:
                    for first, last, _, _ in part(before, start, stop):
                        ends = start + first, start + last
                        either = Either([part(own, *ends) for own in (before, memory.pieces)], 1)
                        replace_part(memory.pieces, *ends, [(0, last - first, either, 0)])

    def _call(self, routine: Routine, pointers: Sequence[_Pointer]) -> None:
        if not routine.claims:
            require_apart(routine, pointers)
            self._inline(routine, pointers)
            return
        effects, first = self._effects(routine), routine.claims[0]
        require_apart(routine, pointers, may_overlap=effects.may_overlap)
        if isinstance(first.meaning, Copy | Choice):
            self._choose(routine, first, pointers)
            return
        operands = [
            self._read(pointers, slot, f"an operand of {routine.name}") for slot in first.operands
        ]
        met = [claim for claim in routine.claims if self._meets(claim, operands)]
        require(met, f"a call of {routine.name} may pass its bounds")
        claim = min(met, key=lambda own: (highest(own.results[0]), own.results[0].weight))
        results = self._results(claim, operands, effects)
        for parameter, start, stop in effects.writes:
            self._write((pointers[parameter][0], pointers[parameter][1] + start), stop - start, [])
        for slot, items in zip(claim.results, results, strict=True):
            (memory, start), words = pointers[slot.parameter], slot.form.words
            for offset, item in zip(slot.offsets, items, strict=True):
                self._write((memory, start + offset), words, [(0, words, item, 0)])

    def _choose(self, routine: Routine, claim: Claim, pointers: Sequence[_Pointer]) -> None:
        """These move whatever their operands hold."""
        words, (first, *options) = routine.parameters[0].words, claim.operands
        if isinstance(claim.meaning, Choice):
            self._read(pointers, first, f"the selector of {routine.name}")
            rows = [
                zeros(words) if i is None else self._take(_at(pointers, options[i]), words)
                for i in set(claim.meaning.picks)
            ]
            self._write(pointers[0], words, [(0, words, Either(rows, first.form.lanes), 0)])
        else:
            self._write(pointers[0], words, self._take(_at(pointers, first), words))

    def _meets(self, claim: Claim, operands: list[list[Item]]) -> bool:
        pairs, meaning = zip(claim.operands, operands, strict=True), claim.meaning
        if not all(self._fits(item, slot) for slot, items in pairs for item in items):
            return False
        if isinstance(meaning, Arithmetic) and meaning.extent:
            values = self._values(meaning.values[0], operands)
            return all(self._integers.is_within(value, *meaning.extent) for value in values)
        return True

    def _values(self, polynomial: Polynomial, operands: list[list[Item]]) -> list[Sum]:
        """For each copy."""
        copies = zip(*operands, strict=True)
        return [self._integers.value(polynomial, [item.value for item in own]) for own in copies]

    def _fits(self, item: Item, slot: Slot) -> bool:
        is_within = self._integers.is_within(item.value, slot.low, highest(slot))
        return is_within and item.weight <= slot.weight

    def _results(
        self, claim: Claim, operands: list[list[Item]], effects: Effects
    ) -> list[list[Item]]:
        """The copies of each. An exact value is kept, since its terms may cancel in a later sum."""
        meaning, slots = claim.meaning, claim.results
        if isinstance(meaning, Arithmetic) and not meaning.modulus and meaning.scale == 1:
            return [
                [Item(slot.form, value, slot.weight) for value in self._values(own, operands)]
                for slot, own in zip(slots, meaning.values, strict=True)
            ]
        if isinstance(meaning, Conversion) and not meaning.factor:
            # One side has two slots for each integer, or both have one.
            values, count = [item.value for (item,) in operands], min(len(slots), len(operands))
            size = len(values) // count
            same = (own is values[i // size * size] for i, own in enumerate(values))
            require(all(same), "two halves of an element do not belong together")
            return [
                [Item(s.form, values[i * count // len(slots) * size])] for i, s in enumerate(slots)
            ]
        if meaning == Move() and isinstance(form := slots[0].form, Form):
            low, high = extent(hull(operands[0], form).value)
            if high <= ones(form.length):
                return [[between(form, low, high) for _ in slots[0].offsets]]
        return [*map(_any_within, slots, effects.highs or map(highest, slots))]

    def _read(self, pointers: Sequence[_Pointer], slot: Slot, title: str) -> list[Item]:
        memory, start = pointers[slot.parameter]
        try:
            return [
                read(self._take((memory, start + at), slot.form.words), 0, slot.form)
                for at in slot.offsets
            ]
        except UnprovedError as error:
            raise UnprovedError(f"{title} is in {memory.buffer.name}, where {error}") from None

    def _take(self, pointer: _Pointer, words: int) -> list[Piece]:
        memory, start = pointer
        require(0 <= start <= memory.buffer.words - words, f"{memory.buffer.name} is overrun")
        is_late = any(part(rival.written, start, start + words) for rival in memory.rivals)
        require(not is_late, "it is read after a result may have overwritten it")
        return part(memory.pieces, start, start + words)

    def _write(self, pointer: _Pointer, words: int, pieces: list[Piece]) -> None:
        (memory, start), stop = pointer, pointer[1] + words
        is_allowed = memory.buffer.role in (Role.OUTPUT, Role.LOCAL)
        require(
            is_allowed and start >= 0 and stop <= memory.buffer.words,
            f"{memory.buffer.name} is overrun",
        )
        for journal in self._journals:
            if memory not in journal:
                journal[memory] = list(memory.pieces), set()
            journal[memory][1].add((start, stop))
        replace_part(memory.pieces, start, stop, pieces)
        if memory.buffer.role is Role.OUTPUT:
            replace_part(memory.written, start, stop, zeros(words))


def _any_within(slot: Slot, high: int) -> list[Item]:
    return [between(slot.form, slot.low, high, slot.weight) for _ in slot.offsets]


def _at(pointers: Sequence[_Pointer], slot: Slot) -> _Pointer:
    memory, start = pointers[slot.parameter]
    return memory, start + slot.offset
