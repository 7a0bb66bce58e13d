"""Two representations of single elements, of which each formula runs in the faster.

A *bridge* is a routine that converts its operands, calls the formula as traced for the other one,
and converts the result back. So neither the caller nor the public types can tell.
"""

from collections.abc import Callable, Hashable, Mapping
from itertools import groupby
from typing import Any

from etagen.ir import Address, Builder, Role, Routine
from etagen.ir.analysis import callees, per_routine
from etagen.kernels.representation import BoundError, Companion, Representation
from etagen.language.evaluator import Setting
from etagen.language.routines import Formula, frozen
from etagen.language.shapes import Shape
from etagen.language.tracer import Tracer, grouped
from etagen.language.values import Count, Element

Time = Callable[[Routine], float]

_MARGIN = 1.1
_MOST_CONVERTED = 512
"""The most elements that a bridge converts, since they are on the stack."""

_MOST_STACK_WORDS = 16 * 1024
"""Half of what a bundle may take."""

_Traced = tuple[Routine, Shape]


def bridged_tracer(
    kernels: Representation,
    companion: Companion,
    setting: Setting,
    time: Time,
    *,
    unroll: bool,
    is_forced: bool,
) -> Tracer:
    """If it is forced, the companion takes every formula that it can."""
    home, away = _Side(kernels, setting, unroll=unroll), _Side(companion, setting, unroll=unroll)
    inward, outward = (time(move) for move in companion.moves(kernels))
    home.cross(away, time, (companion.enter, inward), (companion.leave, outward), companion.title)
    away.cross(home, time, (companion.leave, outward), (companion.enter, inward), "words")
    if is_forced:
        home.margin, away.margin = 0, 100
    home.has_companion = True
    return home


_Way = tuple[Callable[[Builder, Address, Address, int], None], float]
"""What converts some elements in a row, and its time for each."""


class _Side(Tracer):
    margin = _MARGIN

    def cross(self, other: "_Side", time: Time, there: _Way, back: _Way, title: str) -> None:
        self._other, self._time, self._ways, self._title = other, time, (there, back), title
        self._chosen: dict[Hashable, _Traced] = {}

    def trace(self, formula: Formula, arguments: Mapping[str, Any]) -> _Traced:
        key = formula, frozen(list(arguments.values()))
        if key not in self._chosen:
            self._chosen[key] = self._faster(formula, arguments)
        return self._chosen[key]

    def _faster(self, formula: Formula, arguments: Mapping[str, Any]) -> _Traced:
        shapes = {name: shape for name, shape in arguments.items() if isinstance(shape, Shape)}
        try:
            own, result = Tracer.trace(self, formula, arguments)
        except BoundError:
            if not isinstance(self.kernels, Companion):
                raise
            return self._bridge(formula, shapes, *Tracer.trace(self._other, formula, arguments))
        counts = sum(map(_elements, shapes.values())), _elements(result)
        moving = sum(count * time for count, (_, time) in zip(counts, self._ways, strict=True))
        has_counts = any(shape.kind is Count for shape in shapes.values())
        is_trivial = self._time(own) < max(self.margin, 0.1) * moving or not counts[0]
        if has_counts or is_trivial or sum(counts) > _MOST_CONVERTED:
            return own, result
        try:
            other, _ = Tracer.trace(self._other, formula, arguments)
        except BoundError:
            return own, result
        is_deep = _stack_words(other) > max(_MOST_STACK_WORDS, _stack_words(own))
        if is_deep or self.margin * (self._time(other) + moving) >= self._time(own):
            return own, result
        return self._bridge(formula, shapes, other, result)

    def _bridge(
        self, formula: Formula, shapes: dict[str, Shape], inner: Routine, result: Shape
    ) -> _Traced:
        name = self.unique(
            f"{inner.name.removeprefix(self._other.kernels.name + '_')}_in_{self._title}"
        )
        builder = self.kernels.routine(name, f"{inner.name}, with its elements converted.")
        ends = [
            ("r", result, Role.OUTPUT),
            *((n, s, Role.INPUT) for n, s in grouped(formula, shapes).items()),
        ]
        pairs = zip(ends, inner.parameters, strict=True)
        outer = [
            builder.typed(theirs.name, self.layouts.type_of(s), role)
            for (_, s, role), theirs in pairs
        ]
        converted = [
            builder.typed(
                f"{theirs.name}_{self._title}", self._other.layouts.type_of(s), Role.LOCAL
            )
            for (_, s, _), theirs in zip(ends, inner.parameters, strict=True)
        ]
        for (_, shape, _), source, target in zip(ends[1:], outer[1:], converted[1:], strict=True):
            self._convert(builder, shape, target, source)
        builder.call(inner, *converted)
        self._other._convert(builder, result, outer[0], converted[0])
        return builder.finish("", self.layouts.claim(*(shape for _, shape, _ in ends))), result

    def _convert(self, builder: Builder, shape: Shape, target: Address, source: Address) -> None:
        """Converts a value of this shape from this side's form to the other's."""
        for leaf, run in groupby(shape.leaves):
            count = len(list(run))
            sizes = [side.layouts.words(leaf) for side in (self._other, self)]
            if leaf.kind is Element:
                self._ways[0][0](builder, target, source, count)
            for turn in builder.iterate(count * (leaf.kind is not Element)):
                for word in range(sizes[0]):
                    is_used = word < sizes[1]
                    value = (
                        builder.load(source + turn * sizes[1] + word, 1)
                        if is_used
                        else builder.zero(1)
                    )
                    builder.store(target + turn * sizes[0] + word, value)
            target, source = target + count * sizes[0], source + count * sizes[1]


@per_routine
def _stack_words(routine: Routine) -> int:
    below = max(map(_stack_words, callees(routine)), default=0)
    return sum(buffer.words for buffer in routine.locals) + below


def _elements(shape: Shape) -> int:
    return sum(leaf.kind is Element for leaf in shape.leaves)
