"""One instance's product in F_q^6, as many short ones over F_9 in bit slices.

It is five products in F_q^2. Toom's splits over F_9 cut them all into digits, and each digit into
four fields of 32 coefficients: 509 trits make 245 products of fields. Those are transposed into bit
slices, multiplied at once, and transposed back.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from math import prod

from etagen.ir import WORD_BITS, Address, Builder, Index, Role, Routine, Value
from etagen.kernels.shuffles import BLOCK_BITS, BLOCK_WORDS, riffle, transpose_fields
from etagen.kernels.small.coefficients import Digit
from etagen.kernels.small.columns import for_each_column, row
from etagen.kernels.small.layout import Layout
from etagen.kernels.small.multipliers import tower
from etagen.kernels.small.multipliers.leaves import SliceLeaf
from etagen.kernels.small.multipliers.select import over_leaf
from etagen.kernels.small.multipliers.tower import Level, call_each
from etagen.kernels.small.multipliers.tower_splits import toom

MAX_DIGIT_PRODUCTS = 80
"""They are all on the stack at once."""
_PRODUCTS_IN_FQ6 = 5
_FIELD_BITS = 32
_FIELDS = BLOCK_BITS // _FIELD_BITS
_COMPONENTS = _PLANES = 2
_TRANSPOSING_COST = 14
"""For each register."""


class TowerLanes:
    @staticmethod
    def candidates(layout: Layout, digits: int) -> Iterator["TowerLanes"]:
        def trees(digits: int) -> Iterator[tuple[int, ...]]:
            yield from [()] * (digits == 1)
            for ways in (ways for ways in range(2, 6) if tower.fits(ways, digits)):
                yield from ((ways, *rest) for rest in trees(-(-digits // ways)))

        # One digit would leave most lanes empty, and a tree has about two products for each.
        fitting = trees(digits) if 1 < digits <= MAX_DIGIT_PRODUCTS // 2 else ()
        widths = [width for width in (2, 4, 8) if width <= layout.abilities.register_words]
        for tree, width, at_once in product(fitting, widths, (1, _PRODUCTS_IN_FQ6)):
            if at_once * prod(2 * ways - 1 for ways in tree) <= MAX_DIGIT_PRODUCTS:
                yield TowerLanes(layout, digits, tree, width, at_once)

    def __init__(
        self, layout: Layout, digits: int, tree: Sequence[int], width: int, at_once: int
    ) -> None:
        self.at_once = at_once
        self.layout = layout = replace(layout, use="tower")
        ring, lengths = layout.coefficients, [digits]
        for ways in tree:
            lengths.append(-(-lengths[-1] // ways))
        self._levels: list[Level] = []
        self.wide_digits = 2
        for length, ways in zip(lengths[-2::-1], tree[::-1], strict=True):
            self._levels.insert(0, Level(layout, length, toom(ring, ways), self.wide_digits))
            self.wide_digits = self._levels[0].wide_digits
        self._counts = [
            self.at_once * prod(2 * n - 1 for n in tree[:i]) for i in range(len(lengths))
        ]
        self._split = toom(ring, _FIELDS)
        self._sliced = replace(layout, words=width, lanes=width * WORD_BITS, is_nested=True)
        self._core = tower.cheapest(
            self._sliced, _FIELD_BITS, lambda own, length: over_leaf(own, length, SliceLeaf(ring))
        )
        self._plane_words = _FIELD_BITS * width
        """Of the fields of one plane, as they stand before they are transposed."""
        self._groups = self._plane_words // BLOCK_WORDS // self._split.products
        """A group has a digit for each field of a register."""
        self._rounds = -(-self._counts[-1] // (self._groups * _FIELDS))
        transposing = 4 * _COMPONENTS * _PLANES * _FIELD_BITS * _TRANSPOSING_COST
        grouping = self._groups * (Level(layout, _FIELDS, self._split, 2).cost + 128)
        total = sum(level.cost * n for level, n in zip(self._levels, self._counts, strict=False))
        self.cost = (
            total + self._rounds * (self._core.cost + transposing + grouping)
        ) / self.at_once
        fields = self._counts[-1] * self._split.products
        self.path = [
            f"Toom in F_9 down to {fields} products, side by side in bit slices",
            *self._core.path,
        ]

    @cached_property
    def multiply(self) -> Routine:
        layout, unit = self.layout, self.layout.words
        contract = f"r = a * b, not reduced, for {self.at_once} of each: polynomials over F_9."
        builder = layout.routine("mul_each_over_f9", contract)
        wide, digit, _ = (self._rounds * buffer.words for buffer in self._round.parameters)
        size = _COMPONENTS * layout.digit_words
        operand = self._levels[0].evaluate.parameters[1].words
        result = builder.buffer("r", Role.OUTPUT, self.at_once * self.wide_digits * size, unit)
        operands = [builder.buffer(name, Role.INPUT, self.at_once * operand, unit) for name in "ab"]
        steps, factors = list(zip(self._levels, self._counts, strict=False)), []
        for letter, source in zip("ab", operands, strict=True):
            for level, count in steps:
                words = (
                    digit
                    if level is self._levels[-1]
                    else count * level.evaluate.parameters[0].words
                )
                target = builder.buffer(f"{letter}_factors", Role.LOCAL, words, unit)
                call_each(builder, level.evaluate, count, target, source)
                source = target
            used = self._counts[-1] * _COMPONENTS
            padding = row(
                layout, source + used * layout.digit_words, digit // layout.digit_words - used
            )
            for_each_column(builder, layout, [padding], [], lambda _: [layout.zero(builder)])
            factors.append(source)
        products = builder.buffer("products", Role.LOCAL, wide, unit)
        call_each(builder, self._round, self._rounds, products, *factors)
        for level, count in reversed(steps):
            words, target = count * level.interpolate.parameters[0].words, result
            if level is not self._levels[0]:
                target = builder.buffer("products", Role.LOCAL, words, unit)
            call_each(builder, level.interpolate, count, target, products)
            products = target
        return builder.finish()

    @cached_property
    def _round(self) -> Routine:
        layout, width, count = self.layout, self._sliced.words, self._groups * _FIELDS
        contract = f"r = {count} products a * b of polynomials over F_9 of one digit."
        builder = layout.routine("mul_digits_over_f9", contract)
        size = count * _COMPONENTS * layout.digit_words
        result = builder.buffer("r", Role.OUTPUT, 2 * size, layout.words)
        operands = [builder.buffer(name, Role.INPUT, size, layout.words) for name in "ab"]
        (product, operand, _), half = self._core.multiply.parameters, _PLANES * self._plane_words
        fields = builder.buffer("fields", Role.LOCAL, 2 * _COMPONENTS * half, width)
        slices = [builder.buffer(f"{n}_slices", Role.LOCAL, operand.words, width) for n in "ab"]
        products = builder.buffer("products", Role.LOCAL, product.words, width)
        to_slices, from_slices = self._transposition(inward=True), self._transposition(inward=False)
        for source, target in zip(operands, slices, strict=True):
            builder.call(self._to_fields, fields, source)
            call_each(builder, to_slices, _COMPONENTS, target, fields)
        builder.call(self._core.multiply, products, *slices)
        for component in range(_COMPONENTS):
            source = products + component * product.words // _COMPONENTS
            call_each(builder, from_slices, 2, fields + component * 2 * half, source)
        builder.call(self._from_fields, result, fields)
        return builder.finish()

    @cached_property
    def _to_fields(self) -> Routine:
        layout, split = self.layout, self._split
        contract = f"r = the factors of {split.title} for each digit of a, as fields of 32 bits."
        builder = layout.routine("fields_of_digits", contract)
        size = _COMPONENTS * layout.digit_words
        fields = builder.buffer(
            "r", Role.OUTPUT, _COMPONENTS * _PLANES * self._plane_words, layout.words
        )
        a = builder.buffer("a", Role.INPUT, self._groups * _FIELDS * size, layout.words)
        for group in builder.iterate(self._groups):
            starts = (
                a + group * (_FIELDS * size) + c * layout.digit_words for c in range(_COMPONENTS)
            )
            components = [
                _transposed(
                    builder, [layout.load(builder, start + i * size) for i in range(_FIELDS)]
                )
                for start in starts
            ]
            with builder.naming("factor"):
                inputs = [digit for piece in zip(*components, strict=True) for digit in piece]
                factors = split.evaluation.apply(builder, inputs)
            for index, factor in enumerate(factors):
                point, component = divmod(index, _COMPONENTS)
                for place, plane in zip(
                    self._planes(fields, component, group, point), factor, strict=True
                ):
                    builder.store(place, plane)
        used = self._groups * split.products * BLOCK_WORDS
        for array, word in product(
            range(_COMPONENTS * _PLANES), range(used, self._plane_words, BLOCK_WORDS)
        ):
            builder.store(fields + array * self._plane_words + word, builder.zero(BLOCK_WORDS))
        return builder.finish()

    @cached_property
    def _from_fields(self) -> Routine:
        layout, split, ring = self.layout, self._split, self.layout.coefficients
        contract = "r = the products of digits, from the low and high fields of their parts in a."
        builder = layout.routine("digits_of_fields", contract)
        size = 2 * _COMPONENTS * layout.digit_words
        result = builder.buffer("r", Role.OUTPUT, self._groups * _FIELDS * size, layout.words)
        fields = builder.buffer(
            "a", Role.INPUT, 2 * _COMPONENTS * _PLANES * self._plane_words, layout.words
        )
        for group in builder.iterate(self._groups):
            halves = []
            for half in (0, 1):
                inputs = [
                    tuple(
                        builder.load(p, BLOCK_WORDS)
                        for p in self._planes(fields, 2 * c + half, group, point)
                    )
                    for point, c in product(range(split.products), range(_COMPONENTS))
                ]
                with builder.naming(("low", "high")[half]):
                    halves.append(split.interpolation.apply(builder, inputs))
            padding = [layout.zero(builder)] * _COMPONENTS
            with builder.naming("partial"):
                pairs = zip(halves[0] + padding, padding + halves[1], strict=True)
                sums = [ring.sum(builder, [(1, low), (1, high)]) for low, high in pairs]
            for half, c in product((0, 1), range(_COMPONENTS)):
                first = result + group * (_FIELDS * size) + (2 * c + half) * layout.digit_words
                own = sums[c::_COMPONENTS][half * _FIELDS :][:_FIELDS]
                for index, digit in enumerate(_transposed(builder, own)):
                    layout.store(builder, first + index * size, digit)
        return builder.finish()

    def _planes(self, fields: Address, array: int, group: Index, point: int) -> list[Address]:
        """Of the four fields that a group has at a point."""
        first = fields + (group * self._split.products + point) * BLOCK_WORDS
        return [first + (array * _PLANES + plane) * self._plane_words for plane in range(_PLANES)]

    def _transposition(self, *, inward: bool) -> Routine:
        """Whole bytes move in one pass, and the bits inside them in another."""
        sliced, width, words = self._sliced, self._sliced.words, _PLANES * self._plane_words
        name, contract = "slices_of_fields", "r = bit i of each field of a, in digit i."
        if not inward:
            name, contract = "fields_of_slices", "r = the fields whose bits i are in digit i of a."
        builder = sliced.routine(name, contract)
        result, a = (
            builder.buffer(n, role, words, width)
            for n, role in (("r", Role.OUTPUT), ("a", Role.INPUT))
        )
        between = builder.buffer("bytes", Role.LOCAL, self._plane_words, width)
        fields, slices = (a, result) if inward else (result, a)

        def move_bytes(plane: Index) -> None:
            for i in builder.iterate(8):
                own = [fields + plane * self._plane_words + (i * 4 + j) * width for j in range(4)]
                sources, targets = (own, [between + (i + 8 * j) * width for j in range(4)])[
                    :: 1 if inward else -1
                ]
                store(targets, riffle(builder, load(sources), 8, times=4 if inward else 2))

        def move_bits(plane: Index) -> None:
            for j in builder.iterate(4):
                own = [slices + plane * width + (j * 8 + i) * sliced.digit_words for i in range(8)]
                targets, sources = (own, [between + (j * 8 + i) * width for i in range(8)])[
                    :: 1 if inward else -1
                ]
                store(
                    targets,
                    transpose_fields(
                        builder, load(sources), by_logic=sliced.abilities.ternary_logic
                    ),
                )

        def load(places: list[Address]) -> list[Value]:
            return [builder.load(place, width) for place in places]

        def store(places: list[Address], rows: Sequence[Value]) -> None:
            for place, value in zip(places, rows, strict=True):
                builder.store(place, value)

        with builder.naming("row"):
            for plane in builder.iterate(_PLANES):
                for move in (move_bytes, move_bits) if inward else (move_bits, move_bytes):
                    move(plane)
        return builder.finish()


def _transposed(builder: Builder, digits: Sequence[Digit]) -> list[Digit]:
    """Field i of digit j and field j of digit i change places."""
    with builder.naming("fields"):
        planes = (riffle(builder, rows, _FIELD_BITS, times=2) for rows in zip(*digits, strict=True))
        return list(zip(*planes, strict=True))
