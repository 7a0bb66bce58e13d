"""Choices and loops, all without a branch on a value."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import and_
from typing import Any, TypeVar

from etagen.errors import FormulaError
from etagen.language.evaluator import Tree, Turns, evaluator
from etagen.language.shapes import as_values, conformed, leaves, mapped, shape_of
from etagen.language.values import Count, Digits, Element, Mask, Scalar, Value, constant, described

MAX_DIGIT_BITS = 8
MAX_TURNS = 1_000_000
MAX_OUTPUTS = 16_384

_State = TypeVar("_State")
_Step = Callable[..., Any]


def select(mask: Mask | bool, a: _State, b: _State | int) -> _State:
    """a where the mask is true, else b. Both are computed. For b, 0 is zeros of any shape."""
    is_zero = type(b) is int and b == 0
    if isinstance(mask, bool) and (mask or not is_zero):
        return a if mask else b  # type: ignore[return-value]
    raw = Mask.of(mask).raw
    first, *other = _alike([a] if is_zero else [a, b], "A choice of select")
    chosen: _State = evaluator().select(raw, first, other[0] if other else None)
    return chosen


def swap(mask: Mask | bool, a: _State, b: _State) -> tuple[_State, _State]:
    """(b, a) where the mask is true, else (a, b)."""
    return select(mask, b, a), select(mask, a, b)


def equal(a: Tree, b: Tree) -> Mask:
    """Of elements, masks or scalars, or of tuples or records of them."""
    bits = (
        mapped(lambda v: tuple(v.bits()) if isinstance(v, Scalar) else v, own) for own in (a, b)
    )
    pairs = zip(*map(leaves, _alike(list(bits), "An operand of equal")), strict=True)
    return every(
        ~(x ^ y) if isinstance(x, Mask) else (Element.of(x) - y).is_zero() for x, y in pairs
    )


def every(masks: Iterable[Mask]) -> Mask:
    return reduce(and_, masks)


def table(values: Iterable[int], name: str = "table") -> tuple[Element, ...]:
    """Constants, for `lookup` and `scan` to read from one array."""
    return tuple(constant(value, name) for value in values)


def in_a_row(values: _State, name: str) -> _State:
    """The same, side by side in memory, for several loops or lookups to share."""
    row: _State = evaluator().in_a_row(as_values(values, name), name)
    return row


def lookup(entries: Iterable[_State], digit: Scalar, *, signed: bool = False) -> _State:
    """entries[digit], by reading them all. A signed digit counts from the middle of its range."""
    if not isinstance(digit, Scalar) or digit.size > MAX_DIGIT_BITS:
        raise FormulaError(
            f"lookup needs a scalar of up to {MAX_DIGIT_BITS} bits: a slice as k[0:4], or one of "
            "k.digits(4)."
        )
    rows = _items(entries, "The table")
    if not signed and len(rows) != 1 << digit.size:
        raise FormulaError(
            f"A digit of {digit.size} bits needs a table of {1 << digit.size}, not {len(rows)}."
        )
    entry: _State = evaluator().lookup(rows, digit.raw, digit.size, signed=signed)
    return entry


def repeat(count: int, step: _Step, state: _State, *, unrollable: bool = False) -> _State:
    """`state = step(state)` so many times, as a loop in the generated code."""
    if not isinstance(count, int) or not 0 <= count <= MAX_TURNS:
        raise FormulaError(f"The first argument of repeat is an int from 0 to {MAX_TURNS:,}.")
    return _loop(Turns(count, unrollable=unrollable), step, state)[0]


def scan(items: Iterable[Tree], step: _Step, state: _State) -> _State:
    """`state = step(state, item)` for each item, as a loop in the generated code."""
    if not isinstance(items, Digits):
        rows = _items(items, "The items")
        return _loop(Turns(len(rows), rows), step, state)[0]
    if not items:
        return state
    # The scalar moves, so that each turn finds its digit in the same place.
    starts, size = items.starts, max(items.starts) + (items.width or 1)
    state = as_values(state, "The state")
    names, turn = _prepared(step, state, takes_item=True)

    def shifting(parts: Sequence[Tree], _: Tree) -> tuple[Sequence[Tree], Tree]:
        *own, rest = parts
        after, _ = turn(own, Digits(rest, starts, items.width)[0])
        return [*after, rest.shifted(starts.step, size)], ()

    named = dict(zip(names, _split(state, names), strict=True))
    whole = items.scalar if size == items.scalar.size else items.scalar.shifted(0, size)
    parts, _ = evaluator().loop(Turns(len(starts)), shifting, named | {"digits_": whole})
    return _rejoined(state, parts[:-1])


def fold(count: Count, items: Iterable[Tree], step: _Step, state: _State) -> _State:
    """As `scan`, over so many of the items."""
    rows = _items(items, "The items")
    return _loop(Turns(len(rows), rows, count.raw), step, state)[0]


def sweep(
    items: Iterable[Tree] | int,
    step: _Step,
    state: _State,
    count: Count | None = None,
    *,
    backward: bool = False,
) -> tuple[_State, tuple[Any, ...]]:
    """As `scan`, `repeat` or `fold`, but a step returns its state and an output. They are kept."""
    if isinstance(items, int) and not 0 <= items <= MAX_OUTPUTS:
        raise FormulaError(
            f"sweep keeps each turn's output, so it takes 0 to {MAX_OUTPUTS:,} turns."
        )
    rows = None if isinstance(items, int) else _items(items, "The items")
    length = items if isinstance(items, int) else len(rows or ())
    turns = Turns(length, rows, None if count is None else count.raw, backward)
    return _loop(turns, step, state, has_outputs=True)


def _loop(
    turns: Turns, step: _Step, state: _State, *, has_outputs: bool = False
) -> tuple[_State, tuple[Any, ...]]:
    state = as_values(state, "The state")
    names, turn = _prepared(
        step, state, takes_item=turns.items is not None, has_outputs=has_outputs
    )
    parts, outputs = _split(state, names), tuple[Any, ...]()
    if turns.count > 1 or turns.limit is not None:
        parts, outputs = evaluator().loop(turns, turn, dict(zip(names, parts, strict=True)))
    elif turns.count:
        parts, output = turn(parts, turns.items[0] if turns.items else ())
        outputs = (output,)
    return _rejoined(state, parts), outputs


def _prepared(
    step: _Step, state: Tree, *, takes_item: bool, has_outputs: bool = False
) -> tuple[list[str], Callable[[Sequence[Tree], Tree], tuple[Sequence[Tree], Tree]]]:
    """The names of the state's parts, and the step on those. It takes a tuple whole, or apart."""
    if not callable(step):
        raise FormulaError(f"A loop's step is a function, not {described(step)}.")
    parameters = inspect.signature(step).parameters.values()
    names = [p.name for p in parameters if p.default is p.empty and p.kind < p.VAR_POSITIONAL]
    names, shape = names[: len(names) - takes_item], shape_of(state)
    if takes_any := any(p.kind == p.VAR_POSITIONAL for p in parameters):
        names = [f"state{i}" for i in range(len(state))] if type(state) is tuple else ["state"]
    is_apart = (
        isinstance(state, tuple)
        and len(names) == len(state)
        and (len(state) != 1 or (takes_any and type(state) is tuple))
    )
    if not is_apart and len(names) != 1:
        apart = f", or its {len(state)} parts" if isinstance(state, tuple) else ""
        raise FormulaError(f"This step must take the state{apart}{', and an item' * takes_item}.")

    def turn(parts: Sequence[Tree], item: Tree) -> tuple[Sequence[Tree], Tree]:
        before = _rejoined(state, parts)
        after = step(*(before if is_apart else [before]), *[item] * takes_item)
        if has_outputs and not (isinstance(after, tuple) and len(after) == 2):
            raise FormulaError("A step of sweep ends in `return state, output`. Or write scan.")
        after, output = after if has_outputs else (after, ())
        after = conformed(after, shape, "The state that the step returns")
        return _split(after, names), as_values(output, "The step's output")

    return names, turn


def _split(state: Tree, names: Sequence[str]) -> Sequence[Tree]:
    return [state] if len(names) == 1 else list(state)


def _rejoined(like: _State, parts: Sequence[Tree]) -> _State:
    state: _State = parts[0] if len(parts) == 1 else conformed(parts, shape_of(like), "The state")
    return state


def _items(items: Iterable[Tree], what: str) -> list[Tree]:
    if isinstance(items, Value) or not isinstance(items, Iterable):
        raise FormulaError(f"{what} must be a tuple, or k.bits(), not {described(items)}.")
    rows = list(items)
    return rows and _alike(rows, "An item")


def _alike(trees: Sequence[Tree], what: str) -> list[Tree]:
    """All in the shape of the first that is more than a number."""
    shape = shape_of(next((tree for tree in trees if not isinstance(tree, int)), trees[0]))
    return [conformed(tree, shape, what) for tree in trees]
