"""Kernels on users' arrays where they stand: sums, products, and the butterflies of a transform.

They take blocks of elements, whose length is the same on every instruction set. So one frame in C
serves all, and only the choice of a kernel is made at run time.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace

from etagen.ir import Address, Builder, Role, Routine, Value
from etagen.ir.claims import (
    Arithmetic,
    Claim,
    Elementwise,
    Formula,
    Polynomial,
    Slot,
    Table,
    claim,
    linear,
)
from etagen.ir.program import Count

MOST_BLOCKS = 1024
"""In one call."""

Registers = list[Value]
_Body = Callable[..., None]


class FactorTables(ABC):
    """Quicker products of single elements by a factor that serves many."""

    words: int
    description: str

    @abstractmethod
    def table(self, builder: Builder, factor: Registers) -> Registers: ...

    @abstractmethod
    def product(self, builder: Builder, a: Registers, table: Address) -> Registers: ...


class InRegisters(ABC):
    """Arithmetic on as many elements of an array as one set of registers holds."""

    lanes: int
    words: int
    """Of those elements in the array."""
    slot: Slot
    p: int
    radix: int
    """Those elements, their modulus, and what a product is divided by."""
    is_short: bool
    """A call would cost about as much as its work, so the loop holds that itself."""
    at_once = 1
    """So many sets of registers are worked on in alternation."""
    tables: "FactorTables | None" = None

    @abstractmethod
    def load(self, builder: Builder, at: Address, *, is_factor: bool = False) -> Registers:
        """A product's second operand is loaded as a factor."""

    @abstractmethod
    def store(self, builder: Builder, at: Address, value: Registers) -> None: ...

    @abstractmethod
    def combine(self, builder: Builder, name: str, a: Registers, b: Registers) -> Registers:
        """By "add", "sub" or "mul"."""


class Packed(ABC):
    """Arithmetic on elements of characteristic two, which fill a register as they fill an array."""

    bits: int
    """That each element takes."""
    lanes: int
    words: int
    method: str
    maps_cheaply = False
    """Any linear map costs less than a product."""
    can_tabulate = False
    """Any function of one element costs about as much as a product."""
    wide_parts: Sequence[tuple[int, int]]
    """Of each register of a product: the power of x that it starts at, and its length."""
    table_registers = 0
    """Of the table that makes a product by a fixed element such a map."""

    @abstractmethod
    def constant(self, builder: Builder, number: int) -> Value: ...

    @abstractmethod
    def broadcast(self, builder: Builder, words: Registers) -> Value:
        """A single element in every lane."""

    @abstractmethod
    def linear(self, builder: Builder, a: Value, images: Sequence[int]) -> Value:
        """The map that takes each bit to its image."""

    @abstractmethod
    def spread(self, builder: Builder, a: Value, bit: int) -> Value:
        """All ones in the lanes that have this bit."""

    @abstractmethod
    def is_nonzero(self, builder: Builder, a: Value) -> Value: ...

    @abstractmethod
    def product(self, builder: Builder, a: Value, b: Value) -> Registers:
        """Wide. Such values add register by register."""

    @abstractmethod
    def reduced(self, builder: Builder, wide: Registers) -> Value: ...

    def tabulated(self, builder: Builder, a: Value, values: Sequence[int]) -> Value:
        """Item n becomes values[n]. It exists if `can_tabulate`."""
        raise NotImplementedError

    def table_for(self, builder: Builder, b: Value) -> Registers:
        return [b]

    def by_table(self, builder: Builder, a: Value, table: Registers) -> Value:
        return self.reduced(builder, self.product(builder, a, table[0]))


_ROLES = dict.fromkeys("rxy", Role.OUTPUT) | dict.fromkeys("abw", Role.INPUT)


class Arrays:
    def __init__(self, stem: str, block: int, unit: int) -> None:
        """`block` counts elements. `unit` is that of the pointers, on every instruction set."""
        self._stem = stem
        self._block = block
        self._unit = unit
        self._on_one_block: dict[str, _Body] = {}

    def elementwise(self, name: str, on: InRegisters) -> Routine:
        def body(builder: Builder, r: Address, a: Address, b: Address) -> None:
            operands = on.load(builder, a), on.load(builder, b, is_factor=name == "mul")
            on.store(builder, r, on.combine(builder, name, *operands))

        text = "r = a {} b".format({"add": "+", "sub": "-", "mul": "*"}[name])
        value: Polynomial = {(0, 1): 1} if name == "mul" else linear(1, 1 if name == "add" else -1)
        meaning = Arithmetic([value], on.p, on.radix if name == "mul" else 1)
        self._on_one_block[name] = self._over_a_block(name, text, on, body, "rab", meaning)
        return self._over_blocks(name, text, on, "rab", meaning)

    def butterflies(self, on: InRegisters, *, has_twiddles: bool) -> Routine:
        """Those with twiddles come after the plain ones, and after the products."""

        def body(builder: Builder, x: Address, y: Address, *twiddles: Address) -> None:
            term = on.load(builder, y)
            for w in twiddles:
                term = on.combine(builder, "mul", term, on.load(builder, w, is_factor=True))
            first = on.load(builder, x)
            for place, operation in ((y, "sub"), (x, "add")):
                on.store(builder, place, on.combine(builder, operation, first, term))

        def in_two_steps(builder: Builder, x: Address, y: Address, w: Address) -> None:
            self._on_one_block["mul"](builder, y, y, w)
            self._on_one_block["plain_butterfly"](builder, x, y)

        name, term = ("butterfly", "wy") if has_twiddles else ("plain_butterfly", "y")
        text, letters = f"(x, y) = (x + {term}, x - {term})", "xy" + "w" * has_twiddles
        scale, added = (on.radix, (1, 2)) if has_twiddles else (1, (1,))
        values: list[Polynomial] = [{(0,): scale, added: sign} for sign in (1, -1)]
        meaning = Arithmetic(values, on.p, scale)
        if has_twiddles and on.tables:
            prepare, block = map(self._for_each, self._by_table(on, on.tables, text, meaning))
            self._on_one_block[name] = lambda builder, *places: builder.call(block, *places)
            return self._over_blocks(name, text, on, letters, meaning, prepare)
        # On words, sums that wait for a long product keep the next product from starting.
        self._on_one_block[name] = (
            in_two_steps
            if has_twiddles and on.lanes == 1
            else self._over_a_block(name, text, on, body, letters, meaning)
        )
        return self._over_blocks(name, text, on, letters, meaning)

    def _by_table(
        self, on: InRegisters, tables: FactorTables, text: str, meaning: Arithmetic
    ) -> tuple[Routine, Routine]:
        """What makes one twiddle's table, and one butterfly with it."""
        builder = Builder(f"{self._stem}_table_1", f"r = {tables.description}.", in_order=True)
        r = builder.buffer("r", Role.OUTPUT, tables.words, 1)
        factor = on.load(builder, builder.buffer("w", Role.INPUT, on.words, 1))
        for index, word in enumerate(tables.table(builder, factor)):
            builder.store(r + index, word)
        prepare = builder.finish()
        table = Slot(Table(prepare, on.slot, tables.words, lanes=1))
        prepare.claims.append(claim(Formula(), table, on.slot))

        builder = Builder(f"{self._stem}_butterfly_1", f"{text}, given w's table.", in_order=True)
        x, y = (builder.buffer(letter, Role.OUTPUT, on.words, 1) for letter in "xy")
        w = builder.buffer("table", Role.INPUT, tables.words, 1)
        term = tables.product(builder, on.load(builder, y), w)
        # Reading x twice leaves its registers to the results.
        results = [on.combine(builder, name, on.load(builder, x), term) for name in ("add", "sub")]
        for place, result in zip((x, y), results, strict=True):
            on.store(builder, place, result)
        claimed = claim(meaning, on.slot, on.slot, table, outputs=2, updates=True)
        return prepare, builder.finish("", claimed)

    def _for_each(self, routine: Routine) -> Routine:
        """Of a routine on one element, that on a block. A loop would keep its counter on the
        stack, which takes a sixth of a butterfly's time."""
        stem, count = routine.name.removesuffix("_1"), self._block
        builder = Builder(f"{stem}_{count}", f"{routine.name}, for {count} in a row.")
        rows = {
            builder.buffer(own.name, own.role, count * own.words, self._unit): own.words
            for own in routine.parameters
        }
        for turn in builder.iterate(count, unrolled=True):
            builder.call(routine, *(start + turn * step for start, step in rows.items()))
        return builder.finish()

    def _over_a_block(
        self, name: str, text: str, on: InRegisters, body: _Body, letters: str, meaning: Arithmetic
    ) -> _Body:
        def as_call(write: _Body, count: int, *claims: Claim) -> _Body:
            contract, words = f"{text}, for {count} in a row.", count // on.lanes * on.words
            builder = Builder(f"{self._stem}_{name}_{count}", contract, in_order=on.lanes == 1)
            write(builder, *(builder.buffer(n, _ROLES[n], words, self._unit) for n in letters))
            routine = builder.finish("", *claims)
            return lambda caller, *places: caller.call(routine, *places)

        def sets(builder: Builder, *places: Address) -> None:
            for turn in builder.side_by_side(on.at_once):
                body(builder, *(place + turn * on.words for place in places))

        def in_line(builder: Builder, *places: Address) -> None:
            with builder.region(claimed, *places):
                sets(builder, *places)

        def block(builder: Builder, *places: Address) -> None:
            unrolled = on.is_short or on.lanes == 1
            for turn in builder.iterate(self._block // count, unrolled=unrolled):
                part(builder, *(place + turn * (on.at_once * on.words) for place in places))

        count = on.at_once * on.lanes
        claimed = _claim(meaning, replace(on.slot, copies=on.slot.copies * on.at_once), letters)
        part = in_line if on.is_short else as_call(sets, count, claimed)
        if count == self._block:
            return part
        return block if on.is_short else as_call(block, self._block)

    def _over_blocks(
        self,
        name: str,
        text: str,
        on: InRegisters,
        letters: str,
        meaning: Arithmetic,
        prepare: Routine | None = None,
    ) -> Routine:
        """`prepare` makes the tables that take the place of w."""
        contract = f"{text}, for n blocks of {self._block} elements."
        contract += " w is one block, and serves all." * ("w" in letters)
        builder, size = (
            Builder(f"{self._stem}_{name}_blocks", contract),
            self._block // on.lanes * on.words,
        )
        builder.counts.append(count := Count("n", MOST_BLOCKS))
        steps = {n: size * (n != "w") for n in letters}
        starts = [
            builder.buffer(n, _ROLES[n], MOST_BLOCKS * steps[n] or size, self._unit)
            for n in letters
        ]
        if prepare:
            tables = builder.buffer("tables", Role.LOCAL, prepare.parameters[0].words, self._unit)
            builder.call(prepare, tables, starts[-1])
            starts[-1] = tables
        for block in builder.iterate(MOST_BLOCKS, limit=count):
            pairs = zip(starts, steps.values(), strict=True)
            self._on_one_block[name](builder, *(start + block * step for start, step in pairs))
        slot = replace(on.slot, copies=size // on.slot.form.words)
        return builder.finish("", _claim(Elementwise(meaning), slot, letters))


def _claim(meaning: Arithmetic | Elementwise, slot: Slot, letters: str) -> Claim:
    """A butterfly works in place."""
    return claim(
        meaning, *[slot] * len(letters), outputs=1 + ("y" in letters), updates="y" in letters
    )
