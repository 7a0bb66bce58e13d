"""A product in the tower, with the tower under the tree: see tower_splits.py."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property, partial

from etagen.ir import Address, Builder, Role, Routine
from etagen.kernels.small.coefficients import Digit
from etagen.kernels.small.columns import Strip, for_each_column, pieces, row
from etagen.kernels.small.layout import Layout
from etagen.kernels.small.multipliers.by_calls import CALL_COST
from etagen.kernels.small.multipliers.multiplier import Multiplier
from etagen.kernels.small.multipliers.tower_splits import CONSTANTS, TowerSplit, by_components, toom

MIN_GAIN = 1.15
"""Over products of whole components. Its sums take more memory, and its code more room."""
MIN_PRODUCT_COST = 1000
"""Below this, no split saves what its sums cost, so none is worked out."""


class Level:
    """One split of polynomials of so many digits. Each is its components in a row.

    A product of two pieces has `part_digits` for each component.
    """

    def __init__(self, layout: Layout, digits: int, split: TowerSplit, part_digits: int) -> None:
        self.layout = layout
        self.split = split
        self._digits = digits
        self._part_digits = part_digits
        self.piece = -(-digits // split.ways)
        self.wide_digits = 2 * split.ways * self.piece
        self._constants = CONSTANTS[layout.characteristic]
        inward, outward = split.evaluation, split.interpolation
        # Every factor and product goes through memory, and the odd coefficients twice.
        moves = 2 * (len(inward.outputs) + len(outward.outputs)) * layout.planes
        overlap = 2 * (split.ways - 1) * self._constants.degree * (inward.ring.add_cost + 2)
        self.cost = self.piece * (2 * (inward.cost + outward.cost + moves) + overlap)

    @cached_property
    def evaluate(self) -> Routine:
        layout, split, degree = self.layout, self.split, self._constants.degree
        builder = self.begin("factors", f"r = a's factor in each product of {split.title}")
        outputs = self._rows(builder, "r", Role.OUTPUT, len(split.evaluation.outputs), self.piece)
        cut = (
            pieces(layout, component.address, self._digits, self.piece, split.ways)
            for component in self._rows(builder, "a", Role.INPUT, degree, self._digits)
        )
        inputs = [strip for components in zip(*cut, strict=True) for strip in components]
        with builder.naming("factor"):
            add_up = partial(split.evaluation.apply, builder)
            for_each_column(builder, layout, outputs, inputs, add_up, looped=split.ways > 1)
        return builder.finish()

    @cached_property
    def interpolate(self) -> Routine:
        layout, split, degree, piece = self.layout, self.split, self._constants.degree, self.piece
        builder = self.begin("join", f"r = the whole product, from those of {split.title}")
        result = self._rows(builder, "r", Role.OUTPUT, degree, self.wide_digits)
        count = len(split.evaluation.outputs)
        products = self._rows(builder, "products", Role.INPUT, count, self._part_digits)
        places = [
            [row(layout, c.address + power * piece * layout.digit_words, 2 * piece) for c in result]
            for power in range(2 * split.ways - 1)
        ]
        # The even coefficients do not overlap, so they go to their places. The odd ones wait.
        targets = [place for components in places[1::2] for place in components]
        odd = self._rows(builder, "odd", Role.LOCAL, len(targets), 2 * piece) if targets else []
        places[1::2] = [odd[start : start + degree] for start in range(0, len(odd), degree)]
        outputs = [place for components in places for place in components]
        with builder.naming("coefficient"):
            inputs = [product.within(0, 2 * piece) for product in products]
            solve = partial(split.interpolation.apply, builder)
            for_each_column(builder, layout, outputs, inputs, solve, looped=split.ways > 1)

        def add(column: list[Digit]) -> list[Digit]:
            pairs = zip(column, column[len(odd) :], strict=False)
            return [layout.coefficients.sum(builder, [(1, x), (1, y)]) for x, y in pairs]

        with builder.naming("partial"):
            for_each_column(builder, layout, targets, targets + odd, add, looped=True)
        return builder.finish()

    def begin(self, name: str, action: str) -> Builder:
        over, length = self._constants.name, self._digits * self.layout.digit_bits
        contract = (
            f"{action}. A polynomial over {over} of {length} coefficients is its "
            f"{self._constants.degree} components in a row."
        )
        return self.layout.routine(f"{name}_over_f{over[2:]}_length_{length}", contract)

    def _rows(
        self, builder: Builder, name: str, role: Role, count: int, digits: int
    ) -> list[Strip]:
        layout, size = self.layout, digits * self.layout.digit_words
        first = builder.buffer(name, role, count * size, layout.words)
        return [row(layout, first + index * size, digits) for index in range(count)]


class TowerMultiplier:
    """A level whose products are calls, one after another."""

    at_once = 1
    """The products that one call takes."""

    def __init__(
        self, digits: int, split: TowerSplit, part: "TowerMultiplier | Multiplier"
    ) -> None:
        self.layout: Layout = part.layout
        below = (
            part.layout.digits(2 * part.length - 1)
            if isinstance(part, Multiplier)
            else part.wide_digits
        )
        self._level, self._part = Level(self.layout, digits, split, below), part
        self.wide_digits: int = self._level.wide_digits
        self.path: list[str] = [split.title, *part.path]
        self.cost: int = split.products * (part.cost + CALL_COST) + self._level.cost

    @cached_property
    def multiply(self) -> Routine:
        level, part, unit = self._level, self._part.multiply, self.layout.words
        whole, products = level.interpolate.parameters
        factors, operand = level.evaluate.parameters
        builder = level.begin("mul", f"r = a * b, not reduced, by {level.split.title}")
        result = builder.buffer("r", Role.OUTPUT, whole.words, unit)
        operands = [builder.buffer(letter, Role.INPUT, operand.words, unit) for letter in "ab"]
        places = [builder.buffer("products", Role.LOCAL, products.words, unit)]
        for letter, source in zip("ab", operands, strict=True):
            places.append(builder.buffer(f"{letter}_factors", Role.LOCAL, factors.words, unit))
            builder.call(level.evaluate, places[-1], source)
        call_each(builder, part, level.split.products, *places)
        builder.call(level.interpolate, result, places[0])
        return builder.finish()


def call_each(builder: Builder, routine: Routine, count: int, *arrays: Address) -> None:
    for turn in builder.iterate(count):
        pairs = zip(arrays, routine.parameters, strict=True)
        builder.call(routine, *(array + turn * item.words for array, item in pairs))


def cheapest(
    layout: Layout, digits: int, make: Callable[[Layout, int], Multiplier]
) -> TowerMultiplier:
    """Over the multipliers that `make` gives for a length."""
    layout, ring = replace(layout, use="tower"), layout.coefficients

    @cache
    def best(digits: int) -> TowerMultiplier:
        part = make(layout, digits * layout.digit_bits)
        splits = [
            TowerMultiplier(digits, toom(ring, ways), best(-(-digits // ways)))
            for ways in CONSTANTS[layout.characteristic].ways
            if part.cost >= MIN_PRODUCT_COST and fits(ways, digits)
        ]
        plain = TowerMultiplier(digits, by_components(ring), part)
        return min([plain, *splits], key=lambda candidate: candidate.cost)

    return best(digits)


def fits(ways: int, digits: int) -> bool:
    """Whether no piece is empty."""
    return (ways - 1) * -(-digits // ways) < digits


def pays(cost: float, whole: Multiplier) -> bool:
    """For a product in the tower, against products of its components."""
    products = len(CONSTANTS[whole.layout.characteristic].factors)
    return MIN_GAIN * cost <= products * (whole.cost + whole.prepare_cost)
