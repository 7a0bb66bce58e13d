"""Allocated steps as mnemonics and operands, and names for constants: what printers share."""

from collections import Counter
from dataclasses import replace
from functools import cache

from etagen.emit.x86.allocate import allocate
from etagen.emit.x86.machine import Allocated, Basic, Compute, Literal, Memory, Operand, Register
from etagen.ir import WORD_BITS, Buffer, Op, Routine
from etagen.targets.instructions import EVEX_NAMES, VEX_REGISTERS, InstructionSet

CL = Register("cl")
NOTE_COLUMN = 52

_MNEMONICS = {Basic.ADDRESS: "lea", Basic.ADD: "add", Basic.SCALE: "imul"}


class Speller:
    def __init__(self, instructions: InstructionSet) -> None:
        self.instructions = instructions
        self.constants: dict[Buffer | Literal, str] = {}
        """Those that have been named."""
        self._name_counts: Counter[str] = Counter()
        self.allocated = cache(self._allocate)

    def _allocate(self, routine: Routine) -> Allocated:
        return allocate(routine, self.instructions)

    def constant_name(self, place: Buffer | Literal) -> str:
        if place not in self.constants:
            number = self._name_counts[place.name]
            self._name_counts[place.name] += 1
            self.constants[place] = place.name + f"_{number}" * bool(number)
        return self.constants[place]

    def spell(self, step: Compute) -> tuple[str, list[Operand]]:
        mnemonic, operands = self._spell_for_vex(step)
        if mnemonic in EVEX_NAMES and any(map(_needs_evex, operands)):
            mnemonic = EVEX_NAMES[mnemonic]
        return mnemonic, operands

    def _spell_for_vex(self, step: Compute) -> tuple[str, list[Operand]]:
        kind, target, sources = step.kind, step.target, step.sources
        if kind is Basic.MOVE:
            return self._move(target, sources[0])
        if isinstance(kind, Basic):
            return _MNEMONICS[kind], [target, *sources[kind is Basic.ADD :]]
        if step.high:
            return kind.mnemonic, [step.high, target, sources[1]]
        if kind.op is Op.NO_CARRY:
            return kind.mnemonic, [target, target]
        if kind.op is Op.JOIN and isinstance(sources[0], Register):
            sources = (replace(sources[0], words=target.words), sources[1])
        if kind.op is Op.SHIFT_RIGHT_BY and kind.destructive:
            sources = (sources[0], CL)
        immediate = [] if kind.written is None else [kind.written]
        return kind.mnemonic, [target, *sources[kind.destructive :], *immediate]

    def _move(self, target: Operand, source: Operand) -> tuple[str, list[Operand]]:
        assert not isinstance(target, int)
        if isinstance(source, int):
            return "mov", [target, source]
        vex = "v" * self.instructions.has_avx2
        if _is_zero(source):
            return f"{vex}pxor", [target] * (2 + len(vex))
        if source.words == 1:
            return "mov" if target.words == 1 else f"{vex}movq", [target, source]
        aligned = all(o.is_aligned for o in (target, source) if isinstance(o, Memory))
        return f"{vex}movdq{'a' if aligned else 'u'}", [target, replace(source, words=target.words)]


def _is_zero(operand: Operand) -> bool:
    if not isinstance(operand, Memory) or not isinstance(operand.place, Literal):
        return False
    return operand.place == Literal(0, operand.words, "zero")


def _needs_evex(operand: Operand) -> bool:
    if not isinstance(operand, Register) or operand.words == 1:
        return False
    return operand.words == 8 or int(operand.name) >= VEX_REGISTERS


def plain_operand(operand: Operand) -> str:
    """A register or an immediate."""
    assert not isinstance(operand, Memory)
    if isinstance(operand, int):
        return str(operand) if operand < 256 else f"{operand:#x}"
    return {1: "", 2: "xmm", 4: "ymm", 8: "zmm"}[operand.words] + operand.name


def words_of(place: Buffer | Literal) -> list[int]:
    if isinstance(place, Buffer):
        return list(place.data)
    return [(place.number >> i * WORD_BITS) % (1 << WORD_BITS) for i in range(place.words)]


def with_note(text: str, marker: str, note: str) -> str:
    return f"{text:<{NOTE_COLUMN}}  {marker} {note}" if note else text
