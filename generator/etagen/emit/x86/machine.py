"""Machine code as data. Allocation replaces its virtual registers with real ones and slots.

Operands and steps are never changed. They are not frozen, since that triples the time to make one.
"""

from dataclasses import dataclass
from enum import Enum, auto

from etagen.ir import Buffer, Comment, Routine
from etagen.targets.instructions import Instruction

WORD_BYTES = 8
STACK_ALIGNMENT = 64
"""The widest register, and a cache line. runtime/x86_64.inc has the same number."""

GENERAL = ("rax", "r10", "r11", "r9", "r8", "rcx", "rdx", "rsi", "rdi")
PRESERVED = ("rbx", "r12", "r13", "r14", "r15")
"""By every C convention, so they are taken last, and in this order."""
ARGUMENTS = ("rdi", "rsi", "rdx", "rcx", "r8", "r9")
SHIFT_COUNT = "rcx"
MULTIPLIER = "rdx"


@dataclass(eq=False, slots=True)
class Virtual:
    words: int
    name: str
    home: "Memory | None" = None
    """Of a load or a constant. No step assigns it: it is read from there whenever that pays."""


@dataclass(unsafe_hash=True, slots=True)
class Register:
    """A vector register is named by its number, and is as wide as its use."""

    name: str
    words: int = 1


@dataclass(unsafe_hash=True, slots=True)
class Literal:
    """A constant in read-only memory."""

    number: int
    words: int
    name: str


@dataclass(unsafe_hash=True, slots=True)
class Memory:
    """base + index + offset bytes. Without a base, it lies in the frame or is a constant."""

    place: Buffer | Literal | None
    """None for a spill slot."""
    words: int
    offset: int = 0
    base: Virtual | Register | None = None
    index: Virtual | Register | None = None
    is_aligned: bool = False

    def through(self, base: Register | None, index: Register | None) -> "Memory":
        return Memory(self.place, self.words, self.offset, base, index, self.is_aligned)


Location = Virtual | Register | Memory
Operand = Location | int


class Basic(Enum):
    """What addresses and data movement need, besides the IR's operations."""

    __hash__ = object.__hash__  # As for Op.

    MOVE = auto()  # also between widths: it keeps the low words, and widens a word with zero
    ADDRESS = auto()  # of its memory operand
    ADD = auto()
    SCALE = auto()  # by its second operand, an integer


def changes_flags(kind: Instruction | Basic) -> bool:
    """On words."""
    return kind in (Basic.ADD, Basic.SCALE) if isinstance(kind, Basic) else not kind.keeps_flags


@dataclass(unsafe_hash=True, slots=True)
class Compute:
    kind: Instruction | Basic
    target: Location
    sources: tuple[Operand, ...]
    note: str = ""
    high: Virtual | Register | None = None
    """The second target of a double-word product."""


@dataclass(unsafe_hash=True, slots=True)
class Invoke:
    routine: Routine
    arguments: tuple[Memory, ...]
    """Their addresses. After allocation they are in registers, and this is empty."""
    note: str


@dataclass(unsafe_hash=True, slots=True)
class LoopStart:
    """Its counter is already zero."""

    number: int


@dataclass(unsafe_hash=True, slots=True)
class LoopEnd:
    number: int
    counter: Location
    stride: int
    limit: int
    """The counter goes up by the stride, and the loop repeats while it is below this."""


Step = Compute | Invoke | LoopStart | LoopEnd | Comment


@dataclass(frozen=True)
class Allocated:
    routine: Routine
    steps: list[Step]
    frame: dict[Buffer | None, int]
    """The offset from rsp of each local buffer, and under None that of the spill slots."""
    frame_bytes: int
    registers: frozenset[str]
    """Those that it writes."""
