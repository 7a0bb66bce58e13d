"""A short formula on packed elements: a loop over users' arrays, with all else in registers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import Any

from etagen.ir import WORD_BITS, Address, Builder, Op, Role, Routine, Value
from etagen.ir.analysis import statement_count
from etagen.ir.claims import (
    Elementwise,
    Formula,
    InRing,
    Meaning,
    Reciprocal,
    Test,
    Total,
    Trace,
    claim,
    linear,
)
from etagen.ir.operations import ones
from etagen.ir.program import Count, Step, walk
from etagen.kernels.arrays import MOST_BLOCKS, Packed
from etagen.kernels.representation import Goal
from etagen.language import Element
from etagen.language.evaluator import Setting, Tree
from etagen.language.reference import Reference
from etagen.language.shapes import leaves, shape_of
from etagen.operations.packed_steps import Steps

MOST_STATEMENTS = 800
"""Each counts towards the bound on the stack. A longer formula gains little by staying in place."""


class _TooLongError(Exception):
    pass


@dataclass(frozen=True)
class _Items:
    """A register of elements, kept as the sum of a reduced part and a wide one."""

    plain: Value
    wide: tuple[Value, ...] = ()
    known: int | None = None
    table: Address | None = None
    """For a fixed element: the table that multiplies by it."""
    words: tuple[Value, ...] = ()
    """For a fixed element: its words, as the caller gave them."""


class OnArrays:
    def __init__(self, packed: Packed, setting: Setting, single_words: int) -> None:
        self.packed = packed
        self._setting = setting
        self._single_words = single_words

    def each(
        self,
        name: str,
        function: Callable[[list[Element], list[Element]], Sequence[Element]],
        arrays: tuple[Sequence[str], Sequence[str]],
        fixed: int = 0,
        meaning: Meaning | None = None,
        *,
        has_tables: bool = True,
    ) -> Routine | None:
        """From the operands and so many fixed elements to the results. None if it is too long."""
        # Result by result, the nibbles of every operand would have to stay in registers.
        in_order = len(arrays[0]) > 1 and self.packed.table_registers > 1
        builder, count = self._begin(name, f"{name}, for n registers of each array.", in_order)
        width, size = self.packed.words, MOST_BLOCKS * self.packed.words
        outputs = [builder.buffer(own, Role.OUTPUT, size, width) for own in arrays[0]]
        inputs = [builder.buffer(own, Role.INPUT, size, width) for own in arrays[1]]
        machine = _InRegisters(self._setting, self.packed, builder)
        slots: list[Any] = [machine.steps.element] * (len(outputs) + len(inputs))
        slots += [machine.steps.single.in_a_row(fixed, self._single_words)] * bool(fixed)
        try:
            with machine.active():
                held = self._fixed(builder, machine.steps, fixed, has_tables=has_tables)
                for turn in builder.iterate(MOST_BLOCKS, limit=count):
                    loads = (builder.load(array + turn * width, width) for array in inputs)
                    results = function([Element(_Items(value)) for value in loads], held)
                    values = [machine.value(own.raw) for own in results]
                    for array, value in zip(outputs, values, strict=True):
                        builder.store(array + turn * width, value)
        except _TooLongError:
            return None
        claimed = claim(Elementwise(meaning or Formula()), *slots, outputs=len(outputs))
        routine = builder.finish("", claimed)
        read = {
            s.address.buffer for s, _ in walk(routine.body) if isinstance(s, Value) and s.address
        }
        if has_tables and not read.issuperset(routine.locals):
            # No product takes a fixed element, and C compilers warn of tables that nothing reads.
            return self.each(name, function, arrays, fixed, meaning, has_tables=False)
        return routine if statement_count(routine) <= MOST_STATEMENTS else None

    def add(self) -> Routine | None:
        meaning = InRing(2, [linear(1, 1)])
        return self.each("add", lambda a, _: [a[0] + a[1]], ("r", "ab"), meaning=meaning)

    def mul(self) -> Routine | None:
        ring: Any = self._setting.domain
        meaning = InRing(2, [{(0, 1): 1}], ring.modulus)
        return self.each("mul", lambda a, _: [a[0] * a[1]], ("r", "ab"), meaning=meaning)

    def dot(self) -> Routine:
        packed, width = self.packed, self.packed.words
        builder, count = self._begin(
            "dot", "r += the sum of all products in n registers of a and b."
        )
        r = builder.buffer("r", Role.OUTPUT, self._single_words, 1)
        arrays = [builder.buffer(own, Role.INPUT, MOST_BLOCKS * width, width) for own in "ab"]
        steps, parts = Steps(packed, self._setting.domain, builder), len(packed.wide_parts)
        sums = builder.buffer("sums", Role.LOCAL, parts * width, width)
        places = [sums + index * width for index in range(parts)]
        for place in places:
            builder.store(place, builder.zero(width))
        for turn in builder.iterate(MOST_BLOCKS, limit=count):
            wide = steps.product(*(builder.load(a + turn * width, width) for a in arrays))
            for place, part in zip(places, wide, strict=True):
                builder.store(place, builder.xor(builder.load(place, width), part))
        builder.store(sums, items := steps.reduced([builder.load(own, width) for own in places]))
        step, before, after = -(-packed.bits // WORD_BITS), [], []
        for index in range(step):
            total = builder.xor(
                *(builder.load(sums + word, 1) for word in range(index, width, step))
            )
            for half in (bits for bits in (32, 16, 8) if bits >= packed.bits):
                total = builder.mask(builder.xor(total, builder.shift(total, -half)), ones(half))
            before.append(builder.load(r + index, 1))
            after.append(builder.xor(before[-1], total))
            builder.store(r + index, after[-1])
        meaning = Total(steps.modulus)
        claimed = claim(meaning, steps.single, steps.single, steps.element)
        builder.note(Step(claimed, [after, before, [items]]))
        slots = steps.single, steps.element, steps.element
        return builder.finish("", claim(Elementwise(meaning), *slots, updates=True))

    def _begin(self, name: str, contract: str, in_order: bool = False) -> tuple[Builder, Count]:
        builder = Builder(f"packed_{name}", contract, in_order=in_order)
        builder.counts.append(Count("n", MOST_BLOCKS))
        return builder, builder.counts[0]

    def _fixed(
        self, builder: Builder, steps: Steps, count: int, *, has_tables: bool
    ) -> list[Element]:
        if not count:
            return []
        packed, size = self.packed, self._single_words
        singles = builder.buffer("fixed", Role.INPUT, count * size, 1)

        def words(at: Address) -> list[Value]:
            return [builder.load(at + word, 1) for word in range(-(-packed.bits // WORD_BITS))]

        step, tables = packed.table_registers * packed.words, None
        if step and has_tables:
            tables = builder.buffer("tables", Role.LOCAL, count * step, packed.words)
            for turn in builder.iterate(count):
                for index, row in enumerate(
                    packed.table_for(
                        builder, packed.broadcast(builder, words(singles + turn * size))
                    )
                ):
                    builder.store(tables + turn * step + index * packed.words, row)
        elements = []
        for i in range(count):
            plain = steps.broadcast(own := words(singles + i * size))
            elements.append(
                Element(_Items(plain, table=tables and tables + i * step, words=(*own,)))
            )
        return elements


class _InRegisters(Reference):
    """Loops and calls are written out. A mask is an int if it is known, and else whole items."""

    def __init__(self, setting: Setting, packed: Packed, builder: Builder) -> None:
        super().__init__(setting)
        self._packed, self._builder, self._count = packed, builder, 0
        self.steps = Steps(packed, setting.domain, builder)
        self.has_inverse = packed.can_tabulate

    def value(self, a: _Items) -> Value:
        self._count_step()
        wide = [self.steps.reduced(list(a.wide))] if a.wide else []
        return self._builder.xor(a.plain, *wide)

    def leaps(self, times: int, *, recurs: bool) -> Sequence[int]:
        distance = times % self.domain.degree
        is_worth = distance > (1 if self._packed.maps_cheaply else self.domain.degree // 6)
        return [distance] if is_worth and self.domain.is_field else []

    def constant(self, value: int, name: str) -> Any:
        return _Items(self._packed.constant(self._builder, value), known=value)

    def combination(self, multiples: Sequence[tuple[int, Any]]) -> Any:
        self._count_step()
        builder, odd = self._builder, [a for factor, a in multiples if factor % 2]
        if len(odd) == 1:
            return odd[0]
        columns = zip_longest(*(a.wide for a in odd))
        wide = tuple(builder.xor(*filter(None, column)) for column in columns)
        return _Items(builder.xor(builder.zero(self._packed.words), *(a.plain for a in odd)), wide)

    def multiply(self, a: Any, b: Any) -> Any:
        packed, builder, width = self._packed, self._builder, self._packed.words
        for x, y in ((a, b), (b, a)):
            if (factor := y.known) is not None and (packed.maps_cheaply or factor < 2):
                by_factor = partial(self.domain.mul, factor)
                return self._mapped(x, by_factor, self.steps.multiplication, y.plain)
            if y.table:
                rows = [
                    builder.load(y.table + i * width, width) for i in range(packed.table_registers)
                ]
                product = packed.by_table(builder, own := self.value(x), rows)
                return _Items(self.steps.by_fixed(product, own, y.words))
        return _Items(builder.zero(width), tuple(self.steps.product(self.value(a), self.value(b))))

    def settle(self, a: Any, goal: Goal, name: str) -> Any:
        return _Items(self.value(a)) if a.wide and goal is not Goal.HELD else a

    def apply(self, name: str, *elements: Any) -> list[Any]:
        a, domain = elements[0], self.domain
        if name == "product" or (name == "frobenius" and not self._packed.maps_cheaply):
            return [_Items(self.value(self.multiply(a, elements[-1])))]
        if name == "inverse":
            inverses = [*map(domain.inv, range(domain.order))]
            result = self._packed.tabulated(self._builder, own := self.value(a), inverses)
            return [_Items(self.steps.noted(Reciprocal(self.steps.modulus), result, own))]
        if name == "trace":
            return [self._mapped(a, domain.trace, Trace(2, self.steps.modulus))]
        times = {"frobenius": 1, "root": -1}.get(name) or int(name.removeprefix("leap_"))

        def leap(own: int) -> int:
            for _ in range(times):
                own = domain.frob(own)
            return own

        meaning = InRing(2, [linear(1)], self.steps.modulus, times)
        return [self._mapped(a, domain.root if times < 0 else leap, meaning)]

    def test(self, name: str, a: Any) -> Any:
        packed, own = self._packed, self.value(a)
        if name == "is_odd":
            return self.steps.noted(Test(name), packed.spread(self._builder, own, 0), own)
        mask = self.steps.noted(Test("is_nonzero"), packed.is_nonzero(self._builder, own), own)
        return self.logic("not", mask)

    def logic(self, name: str, *masks: Any) -> Any:
        op = {"and": Op.AND, "or": Op.OR}.get(name, Op.XOR)
        return self._builder.apply(op, *map(self._mask, [*masks, 1][:2]))

    def select(self, mask: Any, a: Tree, b: Tree | None) -> Tree:
        builder, shape = self._builder, shape_of(a)
        zero = builder.zero(self._packed.words)

        def chosen(x: Any, y: Any) -> Any:
            is_element = isinstance(x, Element)
            if shape_of(x).size > 1:
                raise _TooLongError  # Scalars have no place in registers.
            first, second = (
                zero if own is None else (self.value if is_element else self._mask)(own.raw)
                for own in (x, y)
            )
            value = builder.xor(
                second, builder.apply(Op.AND, builder.xor(first, second), self._mask(mask))
            )
            return _Items(value) if is_element else value

        pairs = zip_longest(leaves(a), leaves(b) if b is not None else ())
        return shape.filled(chosen(*pair) for pair in pairs)

    def _mapped(
        self, a: _Items, function: Callable[..., int], meaning: Meaning, *others: Value
    ) -> _Items:
        images = [function(1 << bit) for bit in range(self.domain.degree)]
        result = self._packed.linear(self._builder, own := self.value(a), images)
        return _Items(self.steps.noted(meaning, result, own, *others))

    def _mask(self, mask: Value | int) -> Value:
        self._count_step()
        if isinstance(mask, int):
            return self._builder.splat(ones(WORD_BITS) * mask, self._packed.words, "true")
        return mask

    def _count_step(self) -> None:
        self._count += 1
        if self._count > 2 * MOST_STATEMENTS or self._builder.length > 8 * MOST_STATEMENTS:
            raise _TooLongError
