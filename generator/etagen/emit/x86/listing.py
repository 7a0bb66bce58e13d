"""Allocated routines as lines in Intel's syntax: what the printers for assemblers share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from etagen.emit.heading import heading
from etagen.emit.x86.machine import (
    ARGUMENTS,
    PRESERVED,
    STACK_ALIGNMENT,
    Compute,
    Invoke,
    Literal,
    LoopEnd,
    LoopStart,
    Memory,
    Operand,
)
from etagen.emit.x86.spelling import Speller, plain_operand, words_of
from etagen.ir import Buffer, Comment, Op, Role, Routine
from etagen.ir.analysis import with_callees, workspace_words
from etagen.ir.logic import formula
from etagen.targets.instructions import Instruction, InstructionSet

INDENT = "    "
CALL_BYTES = 16 + STACK_ALIGNMENT
"""A return address, rbp and realignment."""


class Line(NamedTuple):
    """A label ends in a colon. A comment has no text."""

    text: str
    note: str = ""


class Constant(NamedTuple):
    label: str
    alignment: int
    rows: list[str]
    zeros: int
    """The words of zero that follow the rows."""


def parameter_names(routine: Routine) -> list[str]:
    names = [buffer.name for buffer in routine.parameters] + [n.name for n in routine.counts]
    return names + ["work"] * bool(workspace_words(routine))


class Listing(ABC):
    WORD: str
    """Says that a memory operand is a word."""
    CONSTANT_BASE: tuple[str, ...]
    LOCAL: str
    """Begins a name that belongs to one routine."""

    def __init__(self, instructions: InstructionSet, prefix: str) -> None:
        self.speller = Speller(instructions)
        self._prefix = prefix
        self.allocated = self.speller.allocated

    def frame_bytes(self, routine: Routine, *, optimised: bool) -> int:
        """No compiler has a say in it."""
        return CALL_BYTES + self.allocated(routine).frame_bytes

    @abstractmethod
    def _loop_labels(self, number: int) -> tuple[str, str]:
        """As it is defined, and as a jump back names it."""

    def _heading(self, routine: Routine) -> list[str]:
        pairs = zip(parameter_names(routine), ARGUMENTS, strict=False)
        return [*heading(routine), f"Pointers: {', '.join(f'{n} in {r}' for n, r in pairs)}."]

    def _body_label(self, routine: Routine) -> str:
        return f"{self._prefix}_{routine.name}_body"

    def _frame(self, routine: Routine) -> dict[str, int]:
        """The offset of each of its parts."""
        code = self.allocated(routine)
        return {self._frame_label(p): at for p, at in code.frame.items() if at < code.frame_bytes}

    def _written(self, routine: Routine) -> set[str]:
        """The registers that a call writes."""
        return {name for r in with_callees([routine]) for name in self.allocated(r).registers}

    def _dirties_vectors(self, routine: Routine) -> bool:
        has_any = any(name.isdigit() for name in self._written(routine))
        return has_any and self.speller.instructions.has_avx2

    def _saved(self, routine: Routine) -> tuple[str, ...]:
        """The general registers that an entry to it keeps for C."""
        written = self._written(routine)
        return PRESERVED[: max((n for n, r in enumerate(PRESERVED, 1) if r in written), default=0)]

    def _lines(self, routine: Routine) -> Iterator[Line]:
        for step in self.allocated(routine).steps:
            match step:
                case Compute():
                    (mnemonic, operands), note = self.speller.spell(step), step.note
                    if isinstance(step.kind, Instruction) and step.kind.op is Op.LOGIC:
                        note += f" = {formula(step.kind.immediate)}"
                    yield Line(f"{mnemonic} {', '.join(map(self._operand, operands))}", note)
                case Comment(text):
                    yield Line("", text)
                case Invoke(callee, _, note):
                    yield Line(f"call {self._body_label(callee)}", note)
                case LoopStart(number):
                    yield Line(f"{self._loop_labels(number)[0]}:")
                case LoopEnd(number, counter, stride, limit):
                    place = self.WORD * isinstance(counter, Memory) + self._operand(counter)
                    yield Line(f"add {place}, {stride}")
                    yield Line(f"cmp {place}, {limit}")
                    yield Line(f"jb {self._loop_labels(number)[1]}")

    def _constants(self) -> Iterator[Constant]:
        """Those of the routines that have been printed."""
        for place in self.speller.constants:
            words = words_of(place)
            zeros = next((n for n, word in enumerate(reversed(words)) if word), len(words))
            rows = [words[start : start + 4] for start in range(0, len(words) - zeros, 4)]
            size = 8 * place.words if isinstance(place, Literal) else STACK_ALIGNMENT
            yield Constant(
                self._constant_label(place),
                min(size, STACK_ALIGNMENT),
                [", ".join(f"{word:#018x}" for word in row) for row in rows],
                len(words) - sum(map(len, rows)),
            )

    def _operand(self, operand: Operand) -> str:
        if not isinstance(operand, Memory):
            return plain_operand(operand)
        place = operand.place
        if operand.base is not None:
            parts = [operand.base.name]
        elif isinstance(place, Literal) or (place and place.role is Role.CONSTANT):
            parts = [*self.CONSTANT_BASE, self._constant_label(place)]
        else:
            parts = ["rsp", self._frame_label(place)]
        parts += [operand.index.name] if operand.index else []
        parts += [str(operand.offset)] if operand.offset else []
        return f"[{' + '.join(parts)}]"

    def _constant_label(self, place: Buffer | Literal) -> str:
        return f"{self._prefix}_const_{self.speller.constant_name(place)}"

    def _frame_label(self, place: Buffer | Literal | None) -> str:
        return self.LOCAL + (place.name if place else "spills")
