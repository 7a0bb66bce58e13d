"""Runs a formula on values that stand for memory, and so records it as a routine of calls."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import chain, count, pairwise, repeat
from typing import Any

from etagen import ir
from etagen.algebra.recoding import Recoding
from etagen.errors import FormulaError
from etagen.identifiers import c_names
from etagen.ir import Role, Routine
from etagen.ir.placement import lower
from etagen.ir.steps import Recorder, Repeat, Span, Temporary, runs
from etagen.kernels.recoding import recoding_routine
from etagen.kernels.representation import BoundError, Companion, Goal, Representation, Terms
from etagen.language.evaluator import Evaluator, LoopStep, Setting, Tree, Turns
from etagen.language.layouts import Layouts
from etagen.language.routines import Formula, frozen, holds_values
from etagen.language.shapes import Shape, conformed, leaves, parts_of, record, shape_of
from etagen.language.values import Count, Element

MAX_POINTERS = 4
"""Assembly takes six in registers, with the result and the workspace. More become one record."""

MAX_STEPS = 10_000
MAX_OPERATIONS = 100_000
"""Of all the user's formulas together, as they are written out. A C compiler takes about a
millisecond for a step, on each instruction set and layout."""

_SIGNS = {"and": "{} & {}", "or": "{} | {}", "xor": "{} ^ {}", "not": "not {}"}


class Tracer:
    """Turns formulas into routines, once for each set of shapes and constants."""

    def __init__(self, kernels: Representation, setting: Setting, *, unroll: bool = False) -> None:
        self.kernels = kernels
        self.setting = setting
        self.unroll = unroll
        self.layouts = Layouts(kernels)
        self.has_companion = False
        self.steps = self.operations = 0
        self._traced: dict[Hashable, tuple[Routine, Shape] | None] = {}
        self._names: set[str] = set()

    def trace(self, formula: Formula, arguments: Mapping[str, Any]) -> tuple[Routine, Shape]:
        """The routine and the shape of its result. An argument is a shape, or else a constant."""
        key = formula, frozen(list(arguments.values()))
        if key not in self._traced:
            self._traced[key] = None
            try:
                self._traced[key] = _Recording(self, formula).run(arguments)
            except BoundError:
                del self._traced[key]
                raise
        if (traced := self._traced[key]) is None:
            raise FormulaError(
                f"{formula.title} calls itself with the same constants, and so without end. "
                "Write repeat(count, step, state)."
            )
        return traced

    def name_for(self, formula: Formula, arguments: Mapping[str, Any]) -> str:
        spell = formula.name if callable(formula.name) else formula.name.format
        name = spell(**arguments) or formula.title.strip("_")
        if formula.is_users and not formula.name:
            plain = (n for n in arguments.values() if isinstance(n, int) and abs(n) < 10**9)
            parts = ["formula", *c_names([name]), *(str(n).replace("-", "minus_") for n in plain)]
            name = "_".join(part.strip("_") for part in parts)
        return self.unique(name)

    def unique(self, name: str) -> str:
        """The name, numbered if it is taken: a user's formula may be traced in several forms."""
        names = chain([name], (f"{name}_form_{number}" for number in count(2)))
        self._names.add(name := next(name for name in names if name not in self._names))
        return name


class _Recording(Evaluator):
    def __init__(self, tracer: Tracer, formula: Formula) -> None:
        super().__init__(tracer.setting)
        self._tracer, self._formula, self._layouts = tracer, formula, tracer.layouts
        self._kernels = kernels = tracer.kernels
        self._bits = kernels.bits
        self._recorder = Recorder(kernels.unit)
        self._sums = kernels.sums(self._recorder, is_automatic=formula.is_users)
        self.has_inverse, self.has_side_by_side = kernels.has_inverse, kernels.has_side_by_side
        self.has_quadratic_table = kernels.has_quadratic_table
        self.has_companion, self.has_waves = tracer.has_companion, isinstance(kernels, Companion)

    def tower_products(self, a: Sequence[Tree], b: Sequence[Tree]) -> list[Tree] | None:
        if (routine := self._kernels.tower_product(len(a))) is None:
            return None
        count = routine.parameters[0].words // self._layouts.type_of(shape_of(a[0])).words
        shape, products = shape_of(a[:count]), []
        for start in range(0, len(a), count):
            spans = (self._spans(side[start : start + count]) for side in (a, b))
            rows = [self._in_a_row(own, shape, "factors") for own in spans]
            whole = self._recorder.call(routine, rows, of=self._layouts.type_of(shape))
            products += self._tree(whole, shape)
        return products

    def leaps(self, times: int, *, recurs: bool) -> Sequence[int]:
        return self._kernels.leaps(times, recurs=recurs)

    def run(self, arguments: Mapping[str, Any]) -> tuple[Routine, Shape]:
        formula, recorder = self._formula, self._recorder
        shapes = {name: shape for name, shape in arguments.items() if isinstance(shape, Shape)}
        counts = {n: ir.Count(n, shapes.pop(n).size) for n in [*shapes] if shapes[n].kind is Count}
        groups = grouped(formula, shapes)
        rooms = [self._room(shape, name) for name, shape in groups.items()]
        with self.active():
            trees = [self._tree(r.whole(), s) for r, s in zip(rooms, groups.values(), strict=True)]
            given = {**arguments, **{name: Count(n, n.most) for name, n in counts.items()}}
            given |= zip(shapes, trees if len(trees) == len(shapes) else trees[0], strict=True)
            text = formula.contract(**given) if callable(formula.contract) else formula.contract
            name, tree = self._tracer.name_for(formula, given), formula.run(given)
            shape, spans = shape_of(tree), self._spans(tree)
        if not spans:
            raise FormulaError(f"{formula.title} returns no value. Return an element or a mask.")
        builder = self._kernels.routine(name, text or _users_contract(formula))
        result = self._room(shape, "r")
        for room in (result, *rooms):
            role = Role.OUTPUT if room is result else Role.INPUT
            room.address = builder.typed(room.name, room.type, role)
        builder.counts += counts.values()
        recorder.assign([(result.whole(), spans)], unstable=rooms)
        self._charge(0)
        self._tracer.steps += recorder.length * formula.is_users
        lower(recorder.block, builder, self._bits.copy, self._sums.arranged)
        claimed = self._layouts.claim(shape, *groups.values())
        return builder.finish(formula.counts_as, claimed), shape

    def constant(self, value: int, name: str) -> Terms:
        return self._sums.constant(value, *c_names([name]) if name else [""])

    def integer(self, value: int, bits: int) -> Span:
        name = ("false", "true")[value] if bits == 1 else "digits"
        address = self._kernels.read_only(self._bits.encode(value, bits), name)
        return self._recorder.constant(address, name)

    def combination(self, multiples: Sequence[tuple[int, Terms]]) -> Terms:
        self._charge(1)
        return self._sums.combination(multiples)

    def multiply(self, a: Terms, b: Terms) -> Terms:
        self._charge(1)
        return self._sums.multiply(a, b)

    def settle(self, a: Terms, goal: Goal, name: str) -> Terms:
        if goal is Goal.HELD and not a:
            return a
        terms = self._sums.advised(a, goal)
        if [factor for factor, _ in terms] == [1]:
            label = c_names([name])[0] if name and self._formula.is_users else name
            self._recorder.name(terms[0][1], label)
        return terms

    def apply(self, name: str, *elements: Terms) -> list[Terms]:
        self._charge(1)
        return [((1, span),) for span in self._sums.apply(name, elements)]

    def test(self, name: str, a: Terms) -> Span:
        return self.apply(name, a)[0][0][1]

    def logic(self, name: str, *masks: Span) -> Span:
        self._charge(1)
        return self._recorder.call(self._bits.logic(name), masks, _SIGNS[name], "mask")

    def bit_field(self, a: Span, bits: int, start: int, width: int) -> Span:
        self._charge(1)
        return self._recorder.call(self._bits.bit_field(bits, start, width), [a], name="bits")

    def recode(self, a: Span, recoding: Recoding, name: str) -> list[Span]:
        whole = self._recorder.call(
            recoding_routine(self._kernels, recoding, name), [a], "", "digits"
        )
        size = whole.words // recoding.pieces
        return [whole.part(start, size) for start in range(0, whole.words, size)]

    def select(self, mask: Span, a: Tree, b: Tree | None) -> Tree:
        self._charge(1)
        shape, sides = shape_of(a), [self._spans(side) for side in (a, b) if side is not None]
        if not shape.leaves or (sides[1:] and sides[0] == sides[1]):
            return a
        if not all(len(runs(side)) == 1 or _are_constant(side) for side in sides):
            others = parts_of(b) or repeat(None)
            parts = [
                self.select(mask, *pair) for pair in zip(parts_of(a) or (), others, strict=False)
            ]
            return conformed(parts, shape, "A choice")
        rows = [self._in_a_row(side, shape, "choice") for side in sides]
        routine = self._bits.select(rows[0].words, or_zero=b is None)
        pattern, kind = "{} ? {} : " + ("0" if b is None else "{}"), self._layouts.type_of(shape)
        return self._tree(self._recorder.call(routine, [mask, *rows], pattern, of=kind), shape)

    def lookup(self, table: Sequence[Tree], digit: Span, bits: int, *, signed: bool) -> Tree:
        self._charge(1)
        shape = shape_of(table[0])
        row = self._in_a_row(self._spans(table), shape.times(len(table)), "table")
        routine = self._bits.lookup(row.words // len(table), len(table), bits, signed=signed)
        kind = self._layouts.type_of(shape)
        return self._tree(self._recorder.call(routine, [row, digit], name="entry", of=kind), shape)

    def in_a_row(self, tree: Tree, name: str) -> Tree:
        return self._tree(self._in_a_row(self._spans(tree), shape_of(tree), name), shape_of(tree))

    def loop(
        self, turns: Turns, step: LoopStep, state: dict[str, Tree]
    ) -> tuple[Sequence[Tree], tuple[Tree, ...]]:
        recorder, shapes = self._recorder, [shape_of(part) for part in state.values()]
        unrolled = turns.unrollable and self._tracer.unroll
        loop = Repeat(turns.count, turns.limit, turns.backward, unrolled)
        rooms = [self._room(*pair) for pair in zip(shapes, state, strict=True)]
        places = [room.whole() for room in rooms]
        recorder.assign(zip(places, map(self._spans, state.values()), strict=True))
        columns = self._columns(turns.items, loop) if turns.items else []
        outputs = None
        self.scopes.append(object())
        with recorder.inside(loop, rooms):
            item = self._filled(shape_of(turns.items[0]), columns) if turns.items else ()
            after, output = step(list(map(self._tree, places, shapes)), item)
            pairs = list(zip(places, map(self._spans, after), strict=True))
            kept = shape_of(output).times(turns.count)
            if spans := self._spans(output):
                outputs = Temporary(
                    self._layouts.type_of(kept), loop.depth - 1, "outputs", origin=loop
                )
                size = outputs.type.words // turns.count
                pairs.append((outputs.whole().part(0, size).moving(loop, size), spans))
            recorder.assign(pairs, unstable=rooms)
        self.scopes.pop()
        last = list(map(self._tree, places, shapes))
        return last, self._tree(outputs.whole(), kept) if outputs else ()

    def call(self, formula: Formula, arguments: dict[str, Tree]) -> Tree:
        self._charge(1)
        trees = {name: tree for name, tree in arguments.items() if holds_values(tree)}
        shapes = {name: shape_of(tree) for name, tree in trees.items()}
        routine, shape = self._tracer.trace(formula, arguments | shapes)
        counts = tuple(trees.pop(name).raw for name in shapes if shapes[name].kind is Count)
        groups = grouped(formula, {name: shapes[name] for name in trees})
        given = trees.values() if len(groups) == len(trees) else [list(trees.values())]
        pairs = zip(given, groups.items(), strict=True)
        spans = [self._in_a_row(self._spans(tree), kind, name) for tree, (name, kind) in pairs]
        return self._tree(self._recorder.call(routine, spans, counts=counts), shape)

    def _charge(self, operations: int) -> None:
        tracer = self._tracer
        if self._formula.is_users:
            tracer.operations += operations
            if (
                tracer.operations > MAX_OPERATIONS
                or tracer.steps + self._recorder.length > MAX_STEPS
            ):
                raise FormulaError(
                    f"Written out, the file's formulas pass the limit of {MAX_STEPS:,} steps. A "
                    "Python loop is unrolled: write repeat or scan, or a routine for what recurs."
                )

    def _room(self, shape: Shape, name: str) -> Temporary:
        room = self._recorder.temporary(self._layouts.type_of(shape), *c_names([name]))
        room.is_labelled = True
        return room

    def _spans(self, tree: Tree) -> list[Span]:
        return [self._sums.settle(v.raw) if isinstance(v, Element) else v.raw for v in leaves(tree)]

    def _filled(self, shape: Shape, spans: Sequence[Span]) -> Tree:
        pairs = zip(shape.leaves, spans, strict=True)
        return shape.filled(((1, span),) if leaf.kind is Element else span for leaf, span in pairs)

    def _tree(self, whole: Span, shape: Shape) -> Tree:
        room, start, _, strides = whole
        raws: list[Span | Terms] = []
        for leaf in shape.leaves:
            span = Span(room, start, self._layouts.words(leaf), strides)
            raws.append(((1, span),) if leaf.kind is Element else span)
            start += span.words
        return shape.filled(iter(raws))

    def _in_a_row(self, spans: Sequence[Span], shape: Shape, name: str) -> Span:
        first, *others = runs(spans)
        if not others:
            return first
        if _are_constant(spans):
            data = (word for span in spans for word in _data(span)[span.start :][: span.words])
            return self._recorder.constant(self._kernels.read_only(data, c_names([name])[0]))

        def copied() -> Span:
            whole = self._recorder.temporary(self._layouts.type_of(shape), *c_names([name])).whole()
            self._recorder.assign([(whole, spans)])
            return whole

        return self._recorder.once((*spans, shape), spans, copied)

    def _columns(self, items: Sequence[Tree], loop: Repeat) -> list[Span]:
        """Each value of an item, as it moves from turn to turn."""
        columns = []
        for leaf, *spans in zip(shape_of(items[0]).leaves, *map(self._spans, items), strict=True):
            first = spans[0]
            stride = spans[1].start - spans[0].start if spans[1:] else spans[0].words
            if any(b != a.part(stride, a.words) for a, b in pairwise(spans)):
                row = self._in_a_row(spans, leaf.times(len(spans)), "items")
                first, stride = row.part(0, first.words), first.words
            columns.append(first.moving(loop, stride))
        return columns


def _data(span: Span) -> tuple[int, ...]:
    return span.temporary.address.buffer.data if span.temporary.address else ()


def _are_constant(spans: Sequence[Span]) -> bool:
    return all(_data(span) and not span.strides for span in spans)


def grouped(formula: Formula, shapes: dict[str, Shape]) -> dict[str, Shape]:
    """The routine's parameters: these, or one record of them if there are too many pointers."""
    if len(shapes) <= MAX_POINTERS:
        return shapes
    name, *members = c_names([f"{formula.title}_arguments", *shapes])
    return {"arguments": record(name, dict(zip(members, shapes.values(), strict=True)))}


def _users_contract(formula: Formula) -> str:
    return f"r = the result of the formula {c_names([formula.title])[0]}."
