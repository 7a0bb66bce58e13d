"""The parts of a program: routines of statements over buffers.

A routine takes pointers and returns nothing. Its first parameter is its result. That may be the
very same memory as an input of the same size, and otherwise overlaps none. There is no branch,
and every loop has a fixed count, or a public one that its routine is given.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from etagen.ir.claims import Claim
from etagen.ir.operations import Op
from etagen.ir.types import Type


class Role(Enum):
    __hash__ = object.__hash__  # As for Op.

    INPUT = auto()
    OUTPUT = auto()  # written, and perhaps read first
    LOCAL = auto()
    CONSTANT = auto()


@dataclass(frozen=True, eq=False)
class Buffer:
    """A named run of words."""

    name: str
    role: Role
    words: int
    unit: int
    """The width in words of its usual access, which printers index by."""
    data: tuple[int, ...] = ()
    """The words of a constant."""
    type: Type | None = None
    """If it has parts with names."""

    def at(self, offset: int = 0) -> "Address":
        return Address(self, offset)


@dataclass(frozen=True)
class Count:
    """A parameter that says how many items of some arrays are in use, from 0 on."""

    name: str
    most: int


@dataclass(frozen=True, eq=False)
class Counter:
    """Runs from 0 to count - 1 in one loop; or, with a limit, over the numbers below that."""

    count: int
    limit: Count | None = None
    backward: bool = False


Steps = tuple[tuple[Counter, int], ...]
"""A sum of counters, each times a step."""


@dataclass(frozen=True)
class Index:
    """An integer that may depend on loop counters, and so never on an operand."""

    start: int
    steps: Steps = ()

    def __add__(self, other: "Index | int") -> "Index":
        if isinstance(other, int):
            return Index(self.start + other, self.steps)
        return Index(self.start + other.start, self.steps + other.steps)

    def __mul__(self, factor: int) -> "Index":
        steps = tuple((counter, step * factor) for counter, step in self.steps if factor)
        return Index(self.start * factor, steps)

    @property
    def extent(self) -> range:
        """From its least value to its greatest."""
        moves = [step * (counter.count - 1) for counter, step in self.steps]
        down, up = sum(min(move, 0) for move in moves), sum(max(move, 0) for move in moves)
        return range(self.start + down, self.start + up + 1)


@dataclass(frozen=True)
class Address:
    buffer: Buffer
    offset: int
    steps: Steps = ()

    @property
    def index(self) -> Index:
        return Index(self.offset, self.steps)

    def __add__(self, words: Index | int) -> "Address":
        if isinstance(words, int):
            return Address(self.buffer, self.offset + words, self.steps)
        return Address(self.buffer, self.offset + words.start, self.steps + words.steps)

    def extent(self, words: int) -> range:
        """All that an access of this width can touch, over the loops around it."""
        if not self.steps:
            return range(self.offset, self.offset + words)
        starts = self.index.extent
        return range(starts.start, starts.stop - 1 + words)


@dataclass(eq=False, slots=True)
class Value:
    """An operation, which stands for its result too. It is assigned once."""

    op: Op
    words: int
    operands: tuple["Value", ...]
    immediate: int
    possible: int
    """The bits that can be set. Folding relies on it, and the interpreter checks it."""
    name: str
    """What the value is; printers add a number."""
    serial: int
    address: Address | None = None
    steps: Steps = ()
    """Of Op.COUNTER."""
    rows: int = 1
    """Of the table that Op.LOOKUP reads. The interpreter checks that its index stays below."""
    pinned: bool = False
    """Pinned values are computed in the order that they were written in."""

    @property
    def reach(self) -> int:
        """The words from its address on that a load or a lookup can read."""
        return (self.rows - 1) * self.immediate + self.words


@dataclass(frozen=True, eq=False)
class Store:
    address: Address
    value: Value


@dataclass(frozen=True, eq=False)
class Call:
    routine: "Routine"
    arguments: tuple[Address, ...]
    comment: str = ""
    counts: tuple[Count, ...] = ()


@dataclass(frozen=True, eq=False)
class Loop:
    counter: Counter
    body: tuple["Statement", ...]


@dataclass(frozen=True, eq=False)
class Comment:
    text: str


Statement = Value | Store | Call | Loop | Comment


class Region(NamedTuple):
    """Statements that meet a claim, as a call with these arguments would."""

    claim: Claim
    arguments: Sequence[Address]
    statements: Sequence[Statement]


class Step(NamedTuple):
    """Values that meet a claim. Each of its parameters is some of them in a row."""

    claim: Claim
    parameters: Sequence[Sequence[Value]]


class Number(NamedTuple):
    """In each word of a register. The top limb has the rest of `length` bits, if that is given."""

    limbs: Sequence[Value]
    bits: int
    length: int = 0


class Exact(NamedTuple):
    """A hint for the proof: a number that is computed modulo its span is this sum of products."""

    number: Number
    terms: Sequence[tuple[int, Sequence[Number]]]


class TritOperation(NamedTuple):
    """A hint for the proof: two planes depend on the trits in those others, place by place."""

    result: Sequence[Value]
    operands: Sequence[Sequence[Value]]


Note = Region | Step | Exact | TritOperation


@dataclass(frozen=True, eq=False)
class Routine:
    name: str
    contract: str
    parameters: tuple[Buffer, ...]
    locals: tuple[Buffer, ...]
    body: tuple[Statement, ...] = field(repr=False)
    counts_as: str = ""
    """What a call to it is counted as, such as "multiplication"; if empty, count its own calls."""
    uses_workspace: bool = False
    """Its locals live in memory that the caller provides, not on the stack."""
    counts: tuple[Count, ...] = ()
    """A routine with any is written in C, so assembly has only fixed loops."""
    claims: list[Claim] = field(default_factory=list, repr=False)
    """A kernel that serves several bounds has one for each. Without any, it is proved as a part of
    each caller."""
    notes: Mapping[Counter | None, Sequence[Note]] = field(default_factory=dict, repr=False)
    """By the loop that they speak of. Their values need not be in the body."""


def operands_of(statement: Statement) -> tuple[Value, ...]:
    if isinstance(statement, Value):
        return statement.operands
    return (statement.value,) if isinstance(statement, Store) else ()


def addresses(statement: Statement) -> tuple[Address, ...]:
    if isinstance(statement, Call):
        return statement.arguments
    if isinstance(statement, (Value, Store)) and statement.address is not None:
        return (statement.address,)
    return ()


def walk(body: Sequence[Statement], times: int = 1) -> Iterator[tuple[Statement, int]]:
    """Each statement, those inside loops too, with how often it runs."""
    for statement in body:
        yield statement, times
        if isinstance(statement, Loop):
            yield from walk(statement.body, times * statement.counter.count)


def may_coincide(first: Buffer, second: Buffer) -> bool:
    """Whether equal offsets in the two buffers can be the same memory."""
    if first.words != second.words or first.role is second.role:
        return first is second
    return {first.role, second.role} == {Role.INPUT, Role.OUTPUT}
