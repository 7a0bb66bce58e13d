"""A routine as calls on temporaries, while it is being recorded.

Every result gets a fresh temporary, and is copied wherever a loop or a caller wants it. What has
been computed is not computed again, and what a loop does not change is computed before it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from etagen.ir.builder import Builder
from etagen.ir.program import Address, Count, Routine
from etagen.ir.types import Type

MAX_LABEL = 24


@dataclass(eq=False)
class Temporary:
    type: Type
    depth: int = 0
    """The loops around the place where it is made."""
    name: str = ""
    is_wide: bool = False
    address: Address | None = None
    """Set from the start for a parameter or a constant."""
    is_labelled: bool = False
    """Comments call its parts by its name."""
    origin: "Step | Repeat | None" = None
    is_changing: bool = False
    """It is the state of a loop that is being recorded."""

    def whole(self) -> "Span":
        return Span(self, 0, self.type.words)


class Span(NamedTuple):
    temporary: Temporary
    start: int
    words: int
    strides: tuple[tuple["Repeat", int], ...] = ()
    """How far it moves with each turn of a loop."""

    def part(self, start: int, words: int) -> "Span":
        return Span(self.temporary, self.start + start, words, self.strides)

    def moving(self, loop: "Repeat", stride: int) -> "Span":
        return self._replace(strides=(*self.strides, (loop, stride))) if stride else self

    @property
    def depth(self) -> int:
        """Of the innermost loop that changes its value."""
        own = self.temporary.depth + self.temporary.is_changing
        return max(own, *(loop.depth for loop, _ in self.strides)) if self.strides else own


class Inline(ABC):
    """Work that stands in the routine itself. It reads all its operands before it writes."""

    @abstractmethod
    def write(self, builder: Builder, result: Address, *operands: Address) -> None: ...


@dataclass(eq=False)
class Step:
    """A call, whose first span is the result; or, without a routine, a copy."""

    routine: Routine | Inline | None
    spans: list[Span]
    pattern: str = ""
    """Its comment, with a {} for each operand."""
    labels: Sequence[str | None] = ()
    """What each operand is. One without a short label is called by its buffer."""
    counts: tuple[Count, ...] = ()
    result_label: str = ""
    remark: str = ""


@dataclass(eq=False)
class Repeat:
    count: int
    limit: Count | None = None
    backward: bool = False
    unrolled: bool = False
    depth: int = 0
    """Of its body."""
    body: list["Step | Repeat"] = field(default_factory=list)


Block = list[Step | Repeat]


class Recorder:
    def __init__(self, unit: int) -> None:
        self.block: Block = []
        self.depth = 0
        self.length = 0
        self._unit = unit
        self._open: list[tuple[Block, dict[Hashable, Span]]] = [(self.block, {})]
        self._labels: dict[Span, str] = {}
        self._constants: dict[Address, Span] = {}

    def temporary(self, of: Type | int, name: str = "", *, is_wide: bool = False) -> Temporary:
        """Of a type, or of so many words."""
        kind = Type(of, self._unit) if isinstance(of, int) else of
        return Temporary(kind, self.depth, name, is_wide)

    def constant(self, address: Address, label: str = "") -> Span:
        if address not in self._constants:
            room = Temporary(Type(address.buffer.words, self._unit), address=address)
            self._constants[address] = room.whole()
            self.label(room.whole(), label)
        return self._constants[address]

    def known(self, key: Hashable) -> Span | None:
        return next((known[key] for _, known in self._open if key in known), None)

    def once(self, key: Hashable, operands: Iterable[Span], make: Callable[[], Span]) -> Span:
        """What `make` records from these operands, outside every loop that leaves them alone."""
        if (span := self.known(key)) is None:
            inner, self.depth = self.depth, max((span.depth for span in operands), default=0)
            try:
                span = self._open[self.depth][1][key] = make()
            finally:
                self.depth = inner
        return span

    def call(
        self,
        routine: Routine,
        operands: Sequence[Span],
        pattern: str = "",
        name: str = "",
        *,
        is_wide: bool = False,
        counts: tuple[Count, ...] = (),
        of: Type | None = None,
    ) -> Span:
        """`of` is the type of the result, if the routine gives it none."""

        def make() -> Span:
            result = routine.parameters[0]
            room = self.temporary(of or result.type or result.words, name, is_wide=is_wide)
            labels = [self.label_of(operand) for operand in operands] if pattern else []
            room.origin = Step(routine, [room.whole(), *operands], pattern, labels, counts)
            self.add(room.origin)
            known = [label for label in labels if label]
            text = describe(pattern, known) if pattern and known == labels else ""
            self.label(room.whole(), text if len(text) <= MAX_LABEL else "")
            return room.whole()

        return self.once((routine, *operands, counts), operands, make)

    def assign(
        self, pairs: Iterable[tuple[Span, Sequence[Span]]], unstable: Sequence[Temporary] = ()
    ) -> None:
        """Fills each target from its sources, all at once: the targets may be the `unstable`."""
        copies = []
        for whole, sources in pairs:
            start = 0
            for source in runs(sources):
                target, start = whole.part(start, source.words), start + source.words
                if source != target and source.temporary in unstable:
                    saved = self.temporary(source.words).whole()
                    self.add(Step(None, [saved, source]))
                    source = saved
                if source != target:
                    copies.append(Step(None, [target, source]))
        for copy in copies:
            self.add(copy)

    @contextmanager
    def inside(self, loop: Repeat, state: Sequence[Temporary]) -> Iterator[None]:
        loop.depth = self.depth = self.depth + 1
        self._open.append((loop.body, {}))
        for room in state:
            room.is_changing = True
        yield
        for room in state:
            room.is_changing = False
        self._open.pop()
        self.depth -= 1
        self.add(loop)

    def label(self, span: Span, text: str) -> None:
        if text:
            self._labels[span] = text

    def label_of(self, span: Span) -> str | None:
        room = span.temporary
        if span in self._labels or span.strides or not room.is_labelled:
            return self._labels.get(span)
        return room.type.spelled(room.name, span.start, span.words)

    def name(self, span: Span, name: str) -> None:
        """What the comments call it from here on, and at the step that gives it."""
        room = span.temporary
        if name and room.address is None:
            if isinstance(room.origin, Step):
                room.origin.result_label = name if span == room.whole() else name.partition("[")[0]
            self.label(span, name)

    def add(self, item: Step | Repeat) -> None:
        self.length += 1
        self._open[self.depth][0].append(item)


def steps_in(block: Sequence[Step | Repeat]) -> Iterator[Step]:
    for item in block:
        yield from steps_in(item.body) if isinstance(item, Repeat) else [item]


def runs(spans: Sequence[Span]) -> list[Span]:
    """The same, with neighbours joined, so that a whole result can be computed in its place."""
    joined: list[Span] = []
    if not spans:
        return joined
    room, start, words, strides = spans[0]
    for span in spans[1:]:
        if span.temporary is room and span.start == start + words and span.strides == strides:
            words += span.words
        else:
            joined.append(Span(room, start, words, strides))
            room, start, words, strides = span
    return [*joined, Span(room, start, words, strides)]


def describe(pattern: str, labels: Sequence[str]) -> str:
    """The pattern with its operands, in parentheses where they need them."""
    if pattern.startswith("{}^") and "^" in labels[0]:
        return pattern.format(f"({labels[0]})")
    before = pattern.split("{}")
    bare = [
        text.endswith(("+ ", "(")) or (not text and after in (" + ", " - ", ""))
        for text, after in pairwise(before)
    ]
    return pattern.format(
        *(x if plain or " " not in x else f"({x})" for x, plain in zip(labels, bare, strict=True))
    )
