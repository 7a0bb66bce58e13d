"""What a formula's memory holds: values of a known form and range, constants, and choices."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from etagen.ir.claims import Form, Residues, Slot, Table
from etagen.ir.operations import WORD_BITS, ones
from etagen.ir.program import Buffer
from etagen.proof.execution import register_supports
from etagen.proof.graph import require
from etagen.proof.integers import Sum, Variable, extent, number
from etagen.proof.residues import decoded

AnyForm = Form | Table | Residues
_MOST_LANES_OF_INTEGERS = 16


@dataclass(eq=False, slots=True)
class Item:
    form: AnyForm
    value: Sum
    """In each lane. Of a polynomial, only a composition's proof follows it."""
    weight: int = 0
    lane: int | None = None
    """If it is one lane of that value."""


def between(form: AnyForm, low: int, high: int, weight: int = 0) -> Item:
    return Item(form, {Variable(low, high): 1}, weight)


@dataclass(frozen=True, eq=False)
class Constant:
    data: Sequence[int]


@dataclass(eq=False)
class Either:
    """One of some runs of pieces, in each of so many lanes."""

    options: Sequence[list["Piece"]]
    lanes: int
    seen: dict[tuple[int, AnyForm], Item] = field(default_factory=dict)


Piece = tuple[int, int, Item | Constant | Either, int]
"""From one word to before another: what stands there, and from which of its words on."""


@cache
def constant_of(buffer: Buffer) -> Constant:
    return Constant(buffer.data)


@cache
def zeros(words: int) -> list[Piece]:
    return [(0, words, Constant((0,) * words), 0)]


def part(pieces: list[Piece], start: int, stop: int) -> list[Piece]:
    """Counted from the start. Neighbours that belong together are joined."""
    own: list[Piece] = []
    for index in range(bisect_right(pieces, start, key=lambda piece: piece[1]), len(pieces)):
        first, last, source, offset = pieces[index]
        if first >= stop:
            break
        offset, first, last = offset + max(start - first, 0), max(first, start), min(last, stop)
        if own and own[-1][1:] == (first - start, source, offset - own[-1][1] + own[-1][0]):
            before = own.pop()
            first, offset = before[0] + start, before[3]
        own.append((first - start, last - start, source, offset))
    return own


def replace_part(pieces: list[Piece], start: int, stop: int, new: Sequence[Piece]) -> None:
    first = bisect_right(pieces, start, key=lambda piece: piece[1])
    last = bisect_left(pieces, stop, key=lambda piece: piece[0])
    own = [(a + start, b + start, source, offset) for a, b, source, offset in new]
    if first < last and (left := pieces[first])[0] < start:
        own.insert(0, (left[0], start, *left[2:]))
    if first < last and (right := pieces[last - 1])[1] > stop:
        own.append((stop, right[1], right[2], right[3] + stop - right[0]))
    pieces[first:last] = own


def read(pieces: list[Piece], start: int, form: AnyForm) -> Item:
    words = form.words
    own = part(pieces, start, start + words)
    require(sum(piece[1] - piece[0] for piece in own) == words, "it is not set")
    _, _, source, offset = own[0]
    if own[1:] or isinstance(source, Constant):
        require(all(isinstance(piece[2], Constant) for piece in own), "it has parts of two values")
        runs = (c.data[at : at + b - a] for a, b, c, at in own if isinstance(c, Constant))
        return _constant(sum(map(tuple, runs), ()), form)
    if isinstance(source, Item):
        require(not offset and source.form == form, "it has another form")
        return source
    if (offset, form) not in source.seen:
        require(source.lanes in (1, form.lanes), "it was chosen in other lanes")
        items = [read(option, offset, form) for option in source.options]
        source.seen[offset, form] = hull(items, form)
    return source.seen[offset, form]


def hull(items: Sequence[Item], form: AnyForm) -> Item:
    lows, highs = zip(*(extent(item.value) for item in items), strict=True)
    return between(form, min(lows), max(highs), max(item.weight for item in items))


@cache
def _constant(data: tuple[int, ...], form: AnyForm) -> Item:
    if isinstance(form, Residues):
        return Item(form, number(decoded(form, list(data))))
    require(isinstance(form, Form), "a constant is no table")
    assert isinstance(form, Form)
    rows = (data[start : start + form.unit] for start in range(0, len(data), form.unit))
    registers = [sum(word << i * WORD_BITS for i, word in enumerate(row)) for row in rows]
    kept = list(register_supports(Slot(form)))
    if form.planes == 2:
        kept[1::2] = registers[::2]
    require(not any(own & ~bits for own, bits in zip(registers, kept, strict=True)), "a stray bit")
    if form.planes == 2 or form.lanes > _MOST_LANES_OF_INTEGERS:
        return between(form, 0, ones(form.length))
    values = [
        sum(
            (own >> lane * form.share & ones(form.run)) << i * form.run
            for i, own in enumerate(registers)
        )
        for lane in range(form.lanes)
    ]
    return (
        Item(form, number(values[0]))
        if len({*values}) == 1
        else between(form, min(values), max(values))
    )
