"""Gives virtual registers real ones, in one pass.

When none is free, the value whose next use is furthest away goes to a slot in the frame: Belady's
rule. A value is assigned once, so it is stored at most once, and a slot serves again as soon as
its value is dead. A value in memory is used from there where the instruction allows, unless it is
needed again sooner than one that could leave its register for nothing.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import permutations

from etagen.emit.x86.liveness import Liveness, reads, registers_in
from etagen.emit.x86.lower import Lowered
from etagen.emit.x86.machine import (
    ARGUMENTS,
    GENERAL,
    MULTIPLIER,
    PRESERVED,
    SHIFT_COUNT,
    STACK_ALIGNMENT,
    WORD_BYTES,
    Allocated,
    Basic,
    Compute,
    Invoke,
    LoopEnd,
    LoopStart,
    Memory,
    Operand,
    Register,
    Step,
    Virtual,
)
from etagen.ir import Buffer, Op, Routine
from etagen.targets.instructions import Instruction, InstructionSet

MAX_KEPT_IN_LOOP = 6
"""Of each kind of register, besides the counter."""


def allocate(routine: Routine, instructions: InstructionSet) -> Allocated:
    allocator = _Allocator(Lowered(routine, instructions), instructions)
    frame: dict[Buffer | None, int] = {}
    size = 0
    for buffer in () if routine.uses_workspace else routine.locals:
        frame[buffer] = size
        size += _aligned(buffer.words * WORD_BYTES, STACK_ALIGNMENT)
    frame[None] = size
    size += _aligned(allocator.slot_bytes, STACK_ALIGNMENT)
    return Allocated(routine, allocator.steps, frame, size, frozenset(allocator.written))


def _aligned(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def _shifts_by_cl(step: Step) -> bool:
    kind = step.kind if isinstance(step, Compute) else None
    return isinstance(kind, Instruction) and kind.op is Op.SHIFT_RIGHT_BY and kind.destructive


class _Allocator:
    def __init__(self, lowered: Lowered, instructions: InstructionSet) -> None:
        self._needs_alignment = not instructions.has_avx2
        self._lowered = lowered.steps
        self._liveness = Liveness(lowered.steps)
        self._uses = self._liveness.uses
        self._general = [*GENERAL, *PRESERVED]
        self._vector = [str(number) for number in range(instructions.vector_registers)]
        self._holder: dict[str, Virtual] = {}
        self._register: dict[Virtual, str] = {}
        self._slots: dict[Virtual, Memory] = {}
        self._free_slots: dict[int, list[Memory]] = defaultdict(list)
        self._kept: set[Virtual] = set()
        self.slot_bytes = 0
        self.steps: list[Step] = []
        self.written: set[str] = set()
        for value, name in zip(lowered.arguments, ARGUMENTS, strict=False):
            if self._uses[value]:
                self._assign(value, name)
        if any(map(_shifts_by_cl, lowered.steps)):
            self._general.remove(SHIFT_COUNT)
            self._spill([value for value, name in self._register.items() if name == SHIFT_COUNT])
        self._multiplier: Operand | None = None
        """What rdx holds, in a routine that keeps it for MULX."""
        if any(isinstance(step, Compute) and step.high for step in lowered.steps):
            self._general.remove(MULTIPLIER)
            if argument := self._holder.pop(MULTIPLIER, None):
                del self._register[argument]
                self._assign(argument, self._take(1, ()))
                self._move(self._place(argument), Register(MULTIPLIER), argument.name)
        for step in lowered.steps:
            self._allocate(step)

    def _allocate(self, step: Step) -> None:
        if isinstance(step, (Invoke, LoopStart, LoopEnd)):
            self._multiplier = None
        if isinstance(step, Compute):
            (self._multiply if step.high else self._compute)(step)
        elif isinstance(step, Invoke):
            self._invoke(step)
        elif isinstance(step, LoopStart):
            self._start_loop(step)
        elif isinstance(step, LoopEnd):
            self._end_loop(step)
        else:
            self.steps.append(step)

    def _multiply(self, step: Compute) -> None:
        used, (factor, other) = dict.fromkeys(reads(step)), step.sources
        assert isinstance(factor, Virtual)
        assert isinstance(other, Virtual)
        if factor is not self._multiplier:
            self._fetch_address(factor, used)
            self._move(Register(MULTIPLIER), self._place(factor), factor.name)
            self._multiplier = factor
            if factor in self._register and self._only_multiplies(factor):
                del self._holder[self._register[factor]]
                self._assign(factor, MULTIPLIER)
        self._fetch_address(other, used)
        sources, registers = (Register(MULTIPLIER), self._place(other)), []
        # A dying operand gives up its register now. Its slot must outlast the spills below.
        for value in used:
            if self._dies(value) and value in self._register:
                del self._holder[self._register.pop(value)]
        results = [value for value in (step.target, step.high) if isinstance(value, Virtual)]
        for value in results:
            registers.append(Register(self._take(1, [*used, *results])))
            self._assign(value, registers[-1].name)
            self.written.add(registers[-1].name)
        self.steps.append(Compute(step.kind, registers[0], sources, step.note, registers[1]))
        self._retire(used)
        self._drop_unused(results)

    def _only_multiplies(self, factor: Virtual) -> bool:
        """Whether rdx can be its one place: until its last use, only MULX reads it, and no other
        factor, call or loop comes between."""
        uses = self._uses[factor]
        return not any(
            isinstance(step, (Invoke, LoopStart, LoopEnd))
            or (isinstance(step, Compute) and step.high and step.sources[0] is not factor)
            or (factor in reads(step) and not (isinstance(step, Compute) and step.high))
            for step in map(self._lowered.__getitem__, range(uses[0], uses[-1] + 1))
        )

    def _drop_unused(self, values: Iterable[Virtual]) -> None:
        """Only the other word of a product may be wanted, or only the carry of a sum."""
        for value in values:
            if not self._uses[value]:
                del self._holder[self._register.pop(value)]

    def _compute(self, step: Compute) -> None:
        if len(step.sources) == 3:
            step = self._in_best_order(step)
        kind, used = step.kind, dict.fromkeys(reads(step))
        sources = list(step.sources)
        destructive = kind is Basic.ADD or (isinstance(kind, Instruction) and kind.destructive)
        commutes = kind is Basic.ADD or (isinstance(kind, Instruction) and kind.commutes)
        if commutes and isinstance(sources[1], Virtual):
            sources.sort(key=lambda source: self._reluctance(source, destructive))
        reads_memory = isinstance(step.target, Virtual) and getattr(kind, "reads_memory", True)
        # A destructive form begins with a copy of its first source, which may come from a slot.
        may_stay = {len(sources) - 1} if reads_memory else set()
        may_stay |= {0} if destructive else set()
        if isinstance(kind, Instruction) and sources and not self._can_be_operand(sources[-1]):
            may_stay.discard(len(sources) - 1)
        for index, source in enumerate(sources):
            self._fetch(source, used, index in may_stay)
        operands = [self._place(s) if isinstance(s, (Virtual, Memory)) else s for s in sources]
        if isinstance(step.target, Memory):
            self._fetch(step.target, used, may_stay=True)
            self.steps.append(Compute(kind, self._place(step.target), tuple(operands)))
            self._retire(used)
            return
        assert isinstance(step.target, Virtual)
        first, words = operands[0] if operands else 0, step.target.words
        # The copy must not land in a register that a later operand is still read from.
        others = {part for source in sources[1:] for part in registers_in(source)} - {*sources[:1]}
        if (
            isinstance(first, Register)
            and self._dies(sources[0])
            and (first.words > 1) == (words > 1)
        ):
            name = first.name
        else:
            name = self._take(
                words, used, reusable=[v for v in used if not (destructive and v in others)]
            )
        self._retire(used)
        self._assign(step.target, name)
        target = Register(name, words)
        if _shifts_by_cl(step):
            self._move(Register(SHIFT_COUNT), operands[1])
            operands[1] = Register(SHIFT_COUNT)
        if destructive or kind is Basic.MOVE:
            self._move(target, first, step.note if kind is Basic.MOVE else "")
            operands[0] = target
        if kind is not Basic.MOVE:
            self.written.add(name)
            self.steps.append(Compute(kind, target, tuple(operands), step.note))
        self._drop_unused([step.target])

    def _in_best_order(self, step: Compute) -> Compute:
        """The first of three sources is overwritten, and only the last can be read from memory."""
        assert isinstance(step.kind, Instruction)

        def moves(option: Compute) -> int:
            first, second, _ = option.sources
            needs_copy = first not in self._register or not self._dies(first)
            return needs_copy + (second not in self._register)

        options = (
            replace(step, kind=kind, sources=tuple(step.sources[index] for index in order))
            for order in permutations(range(3))
            if (kind := step.kind.in_order(order))
        )
        return min(options, key=moves)

    def _reluctance(self, source: Operand, destructive: bool) -> int:
        """To be the first operand, which has to be in a register, and may be overwritten."""
        if source not in self._register:
            return 1 if destructive else 2
        return 0 if self._dies(source) else 2 if destructive else 1

    def _invoke(self, step: Invoke) -> None:
        self._spill(list(self._register))
        for argument, name in zip(step.arguments, ARGUMENTS, strict=False):
            target, base = Register(name), argument.base
            self.written.add(name)
            if isinstance(base, Virtual):
                self._move(target, self._slots[base], base.name)
            if argument.offset or base is None:
                address = argument.through(target if base else None, None)
                self.steps.append(Compute(Basic.ADDRESS, target, (address,)))
            if isinstance(argument.index, Virtual):
                self.steps.append(Compute(Basic.ADD, target, (target, self._slots[argument.index])))
        self.steps.append(Invoke(step.routine, (), step.note))
        self._retire(dict.fromkeys(reads(step)))

    def _start_loop(self, step: LoopStart) -> None:
        """Every turn starts alike: a few values in their own registers, and the rest in slots."""
        loop = self._liveness.loops[step.number]
        if loop.is_simple and loop.counter:
            words = [value for value in loop.outer_values if value.words == 1]
            vectors = [value for value in loop.outer_values if value.words > 1]
            kept = [loop.counter, *words[:MAX_KEPT_IN_LOOP], *vectors[:MAX_KEPT_IN_LOOP]]
            self._spill([value for value in self._register if value not in kept])
            for value in kept:
                self._fetch(value, kept, may_stay=False)
            self._kept = set(kept)
        else:
            self._spill(list(self._register))
        self.steps.append(step)

    def _end_loop(self, step: LoopEnd) -> None:
        assert isinstance(step.counter, Virtual)
        self._spill([value for value in self._register if value not in self._kept])
        self.steps.append(replace(step, counter=self._place(step.counter)))
        self._kept = set()
        self._retire(self._liveness.loops[step.number].outer_values)

    def _can_be_operand(self, source: Operand) -> bool:
        home = source.home if isinstance(source, Virtual) else None
        return home is None or home.words == 1 or home.is_aligned or not self._needs_alignment

    def _fetch(self, operand: Operand, used: Collection[Virtual], may_stay: bool) -> None:
        """Load the operand, or if it may stay in memory, at least its address."""
        if operand in self._register:
            return
        self._fetch_address(operand, used)
        if isinstance(operand, Virtual) and (not may_stay or self._is_worth_loading(operand, used)):
            source = self._place(operand)
            self._assign(operand, self._take(operand.words, used))
            self._move(self._place(operand), source, operand.name)

    def _fetch_address(self, operand: Operand, used: Collection[Virtual]) -> None:
        for part in () if operand in self._register else registers_in(operand):
            if part is not operand:
                self._fetch(part, used, may_stay=False)

    def _is_worth_loading(self, value: Virtual, used: Collection[Virtual]) -> bool:
        if self._dies(value):
            return False
        holders = [self._holder.get(name) for name in self._names(value.words)]
        return any(
            holder is None
            or (
                self._is_in_memory(holder)
                and not (holder in used or holder in self._kept)
                and self._uses[holder][0] > self._uses[value][1]
            )
            for holder in holders
        )

    def _place(self, operand: Virtual | Memory) -> Register | Memory:
        if isinstance(operand, Virtual):
            if operand in self._register:
                return Register(self._register[operand], operand.words)
            operand = operand.home or self._slots[operand]
        base, index = (
            Register(self._register[part]) if isinstance(part, Virtual) else None
            for part in (operand.base, operand.index)
        )
        return operand.through(base, index) if base or index else operand

    def _names(self, words: int) -> Sequence[str]:
        return self._general if words == 1 else self._vector

    def _is_in_memory(self, value: Virtual) -> bool:
        return value.home is not None or value in self._slots

    def _take(self, words: int, used: Collection[Virtual], reusable: Iterable[Virtual] = ()) -> str:
        """A free register; or that of a value which dies here; or else one that it frees."""
        dying = [self._register.get(value) for value in reusable if self._dies(value)]
        for name in self._names(words):
            if name not in self._holder or name in dying:
                return name
        holders = (self._holder[name] for name in self._names(words))
        victim = max(
            (v for v in holders if v not in used and v not in self._kept),
            key=lambda value: self._uses[value][0],
        )
        name = self._register[victim]
        self._spill([victim])
        return name

    def _spill(self, values: Iterable[Virtual]) -> None:
        for value in values:
            if not self._is_in_memory(value):
                self._slots[value] = self._new_slot(value.words)
                self._move(self._slots[value], self._place(value), value.name)
            del self._holder[self._register.pop(value)]

    def _new_slot(self, words: int) -> Memory:
        if self._free_slots[words]:
            return self._free_slots[words].pop()
        offset = _aligned(self.slot_bytes, words * WORD_BYTES)
        self.slot_bytes = offset + words * WORD_BYTES
        return Memory(None, words, offset, is_aligned=True)

    def _dies(self, value: Operand) -> bool:
        return isinstance(value, Virtual) and len(self._uses[value]) == 1

    def _retire(self, values: Iterable[Virtual]) -> None:
        for value in values:
            self._uses[value].popleft()
            if not self._uses[value]:
                if value in self._register:
                    del self._holder[self._register.pop(value)]
                if value in self._slots:
                    self._free_slots[value.words].append(self._slots.pop(value))

    def _assign(self, value: Virtual, name: str) -> None:
        self._holder[name], self._register[value] = value, name

    def _move(self, target: Register | Memory, source: Operand, note: str = "") -> None:
        if isinstance(target, Register):
            if isinstance(source, Register) and source.name == target.name:
                return
            self.written.add(target.name)
        self.steps.append(Compute(Basic.MOVE, target, (source,), note))
