"""The routines of a prime field in one layout. Each is built when it is first asked for."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from string import ascii_lowercase

from etagen.algebra.domain import PrimeField
from etagen.ir import WORD_BITS, Abilities, Address, Builder, Op, Role, Routine, Value
from etagen.ir.claims import Claim, Move, Slot, Test, claim
from etagen.ir.steps import Recorder
from etagen.kernels.bits import BitKernels
from etagen.kernels.prime import divsteps, wording
from etagen.kernels.prime.across import Across
from etagen.kernels.prime.arithmetic import Arithmetic, Limbs, Term
from etagen.kernels.prime.claims import PrimeClaims, add_claim
from etagen.kernels.prime.finishing import finishing
from etagen.kernels.prime.rows import Rows
from etagen.kernels.prime.sums import BoundedSums, Shape
from etagen.kernels.prime.words import Words
from etagen.kernels.representation import Representation

_Body = Callable[..., Limbs]
"""From the builder and the limbs of each input to those of the result."""

_COMMON_OFFSET = 32


class PrimeKernels(Representation):
    def __init__(
        self,
        arithmetic: Arithmetic,
        abilities: Abilities,
        stem: str = "",
        *,
        side_by_side: bool = False,
    ) -> None:
        lanes, p, span = arithmetic.lanes, arithmetic.p, arithmetic.span
        super().__init__(BitKernels(f"{stem}x{lanes}", lanes, lanes, abilities.register_words))
        self.domain = PrimeField(p)
        self.layout = self._arithmetic = arithmetic
        self._abilities = abilities
        self.element_words = arithmetic.limbs * self.unit
        self.wide_words = arithmetic.wide_limbs * self.unit
        self.radix = arithmetic.radix
        self.capacity = span - 1
        # A little slack spares most reductions their last subtraction; with room, much slack does.
        slack = p if span >> 10 > p else p // 64
        self.max_reduced = min(p - 1 + slack, self.capacity)
        is_loose = lanes > 1 or (arithmetic.folds and 2 * p < span)
        self.max_public = self.max_reduced if is_loose else p - 1
        """The largest number that a public element may hold."""
        self.has_side_by_side = side_by_side
        self.has_inverse = isinstance(arithmetic, Words)
        self._routines: dict[str, Routine] = {}
        self._claims = PrimeClaims(arithmetic)

    @property
    def description(self) -> str:
        bound = -(-100 * self.max_reduced // self._arithmetic.p) / 100
        return (
            f"{self._arithmetic.describe()} An element that has no such comment, such as an "
            f"operand or a result of a formula, is at most {bound:g}p."
        )

    @property
    def element(self) -> Slot:
        return self._arithmetic.slot(self.max_reduced)

    def encode(self, element: int) -> list[int]:
        return self._arithmetic.encode(element)

    def sums(self, recorder: Recorder, *, is_automatic: bool) -> BoundedSums:
        return BoundedSums(self, recorder, is_automatic=is_automatic)

    def arithmetic(self) -> dict[str, Routine]:
        p, radix, largest = self._arithmetic.p, self.radix, self.max_public
        routines = {
            name: self.sum(
                tuple((sign, False) for sign in signs),
                (-largest * signs.count(-1), largest * signs.count(1)),
                largest,
            )[0]
            for name, signs in {"add": (1, 1), "sub": (1, -1), "neg": (-1,)}.items()
        }
        routines |= {
            "mul": self.product(largest**2, largest, is_square=False),
            "sqr": self.product(largest**2, largest, is_square=True),
            "frob": self.copy,
            "root": self.copy,
            "mul_wide": self.mul_wide,
            "mul_accumulate": self.mul_accumulate,
            "reduce": self.reduce((0, p * self._arithmetic.span - 1), 1, largest),
        }
        if self.lanes > 1:
            return routines
        if self._arithmetic.folds:
            inward = self.sum(_elements(1), (0, self.capacity), largest)[0]
        else:
            inward = self._scaling(
                "from_plain", "aR, for any integer a in its words", radix, "r_squared"
            )
        routines |= {"inv": self.inverse, "is_zero": self.is_zero} if largest < p else {}
        return routines | {"from_plain": inward, "to_plain": self.to_plain}

    @cached_property
    def to_plain(self) -> Routine:
        p, text = self._arithmetic.p, "a/R: the integer that a stands for"
        if self._arithmetic.folds:
            return self.sum(_elements(1), (0, self.max_public), p - 1)[0]
        return self._scaling("to_plain", text, pow(self.radix, -1, p), "plain_one")

    def moves(self, single: Representation) -> tuple[Routine, Routine]:
        """Lanes and single elements differ in R, unless both fold. So each move multiplies."""
        assert isinstance(single, PrimeKernels)
        p, arithmetic = self._arithmetic.p, self._arithmetic
        rows = Rows(arithmetic, single.element_words, self._abilities)
        ratio = self._ratio(single)
        largest = max(self.max_reduced, single.max_reduced)

        def scaled(builder: Builder, a: Address, factor: int, name: str, goal: int) -> Address:
            if factor != 1:
                routine = self.product(largest * p, goal, is_square=False)
                operands = [a, self.constant(factor, name)]
            elif largest > goal:
                routine, operands = self.sum(_elements(1), (0, largest), goal)[0], [a]
            else:
                return a
            result = builder.buffer("scaled", Role.LOCAL, self.element_words, self.unit)
            builder.call(routine, result, *operands)
            return result

        builder = self._begin("pack", f"Lane i of r = element i of the {self.lanes} at a.")
        r = builder.buffer("r", Role.OUTPUT, self.element_words, self.unit)
        digits = builder.buffer("digits", Role.LOCAL, self.element_words, self.unit)
        self._store(
            builder, digits, rows.load(builder, builder.buffer("a", Role.INPUT, rows.words, 1))
        )
        builder.call(
            self.copy, r, scaled(builder, digits, ratio, "radix_from_words", self.max_reduced)
        )
        singles = replace(single.element, copies=self.lanes)
        pack = builder.finish("", self._claims.scaling(ratio, self.element, singles))

        builder = self._begin("unpack", f"Element i of the {self.lanes} at r = lane i of a.")
        r = builder.buffer("r", Role.OUTPUT, rows.words, 1)
        a = builder.buffer("a", Role.INPUT, self.element_words, self.unit)
        a = scaled(builder, a, pow(ratio, -1, p), "radix_to_words", p - 1)
        rows.store(
            builder,
            r,
            [builder.load(a + i * self.unit, self.unit) for i in range(arithmetic.limbs)],
        )
        back = self._claims.scaling(pow(ratio, -1, p), replace(singles, high=p - 1), self.element)
        return pack, builder.finish("", back)

    def scale(self, single: Representation) -> int | None:
        assert isinstance(single, PrimeKernels)
        fits = single.element_words > 1 and single.max_reduced <= self.max_reduced
        return self._ratio(single) if fits else None

    def unscaled_move(self, single: Representation, stride: int, *, inward: bool) -> Routine:
        rows = Rows(self._arithmetic, single.element_words, self._abilities, stride)
        name, unit = f"{'pack' if inward else 'unpack'}_words_{stride}_apart", self.unit
        if name not in self._routines:
            text = "Lane i of r = number i at a" if inward else "Number i at r = lane i of a"
            builder = self._begin(name, f"{text}. They stand {stride} words apart.")
            sizes = (self.element_words, unit), (rows.words, 1)
            r = builder.buffer("r", Role.OUTPUT, *sizes[not inward])
            a = builder.buffer("a", Role.INPUT, *sizes[inward])
            if inward:
                self._store(builder, r, rows.load(builder, a))
            else:
                starts = range(0, self.element_words, unit)
                rows.store(builder, r, [builder.load(a + start, unit) for start in starts])
            singles = replace(single.element, high=None, copies=self.lanes, stride=stride)
            ends = self._arithmetic.slot(), singles
            self._routines[name] = builder.finish(
                "move", claim(Move(), *ends if inward else ends[::-1])
            )
        return self._routines[name]

    def _ratio(self, single: "PrimeKernels") -> int:
        return self.radix * pow(single.radix, -1, self._arithmetic.p) % self._arithmetic.p

    def product(self, largest: int, goal: int, *, is_square: bool) -> Routine:
        arithmetic = self._arithmetic
        if arithmetic.folds:
            # The folds depend on its size, and most products can share one.
            largest = min(
                (1 << max(largest, 4 * self.max_reduced**2).bit_length()) - 1, self.capacity**2
            )
        ending = finishing(arithmetic, arithmetic.reduced_bound(largest), goal)

        def body(builder: Builder, *inputs: Limbs) -> Limbs:
            product = arithmetic.reduced_product(builder, inputs[0], inputs[-1], largest)
            return ending.apply(builder, arithmetic, product)

        stem, value = ("sqr", "a^2") if is_square else ("mul", "a * b")
        name, contract = wording.of_reduction(arithmetic, stem, value, 0, largest, ending)
        contract += f" Method: {arithmetic.description}."
        shape = _elements(2 - is_square)
        claimed = self._claims.product(largest, goal, is_square=is_square)
        return self._leaf(name, contract, shape, body, claimed, "reduced multiplication")

    def _scaling(self, name: str, text: str, factor: int, label: str) -> Routine:
        p, builder = self._arithmetic.p, self._begin(name, f"r = {text}. It is below p.")
        r, a = (
            builder.buffer(n, role, self.element_words, self.unit)
            for n, role in (("r", Role.OUTPUT), ("a", Role.INPUT))
        )
        routine = self.product(self.capacity * (factor * self.radix % p), p - 1, is_square=False)
        builder.call(routine, r, a, self.constant(factor % p, label))
        ends = self._arithmetic.slot(p - 1), self._arithmetic.slot()
        return builder.finish("", self._claims.scaling(factor, *ends))

    def sum(self, shape: Shape, extent: tuple[int, int], goal: int) -> tuple[Routine, int | None]:
        arithmetic, p = self._arithmetic, self._arithmetic.p
        offset = _multiple_above(-extent[0], p)
        ending = finishing(arithmetic, extent[1] + offset, goal)

        def body(builder: Builder, *inputs: Limbs) -> Limbs:
            total = arithmetic.sum(builder, self._terms(shape, inputs), offset, ending.length)
            return ending.apply(builder, arithmetic, total)

        name, contract = wording.of_sum(arithmetic, shape, offset, ending)
        exact = offset if ending.changes_nothing else None
        claimed = self._claims.sum(shape, extent, goal, exact)
        return self._leaf(name, contract, shape, body, claimed, "addition"), exact

    def wide_sum(self, shape: Shape, weights: Sequence[int]) -> Routine:
        def body(builder: Builder, *inputs: Limbs) -> Limbs:
            return self._arithmetic.wide_sum(builder, self._terms(shape, inputs, in_wide=True))

        name, contract = wording.of_wide_sum(self._arithmetic, shape)
        claimed = self._claims.wide_sum(shape, weights)
        return self._leaf(name, contract, shape, body, claimed, "addition", 1)

    def reduce(self, extent: tuple[int, int], weight: int, goal: int) -> Routine:
        arithmetic, p, shape = self._arithmetic, self._arithmetic.p, ((1, True),)
        offset = _multiple_above(-extent[0], arithmetic.offset_unit)
        arithmetic.check_wide(extent[1] + offset, weight)
        # Where it costs no more, a common offset saves copies of this long routine.
        common = _COMMON_OFFSET * p * arithmetic.span
        if p * arithmetic.span < offset < common and arithmetic.holds_wide(extent[1] + common):
            offset = common
        largest = extent[1] + offset
        largest = (1 << largest.bit_length()) - 1 if arithmetic.folds else largest
        ending = finishing(arithmetic, arithmetic.reduced_bound(largest), goal)

        def body(builder: Builder, *inputs: Limbs) -> Limbs:
            wide = arithmetic.wide_sum(builder, self._terms(shape, inputs, in_wide=True))
            return ending.apply(
                builder, arithmetic, arithmetic.reduced(builder, wide, offset, largest)
            )

        name, contract = wording.of_reduction(arithmetic, "reduce", "a", offset, largest, ending)
        claimed = self._claims.reduction(extent, weight, goal)
        return self._leaf(name, contract, shape, body, claimed, "reduction")

    @cached_property
    def mul_wide(self) -> Routine:
        contract = f"r = a * b, wide. Method: {self._arithmetic.description}."
        body, claimed = self._arithmetic.product, self._claims.wide_products((0, 1))
        return self._leaf("mul_wide", contract, _elements(2), body, claimed, "multiplication", 1)

    @cached_property
    def sqr_wide(self) -> Routine:
        def body(builder: Builder, a: Limbs) -> Limbs:
            return self._arithmetic.product(builder, a, a)

        contract, claimed = "r = a^2, wide.", self._claims.wide_products((0, 0))
        return self._leaf("sqr_wide", contract, _elements(1), body, claimed, "multiplication", 1)

    @cached_property
    def side_by_side(self) -> Routine:
        def body(builder: Builder, *inputs: Limbs) -> Limbs:
            assert isinstance(self._arithmetic, Across)
            products = self._arithmetic.side_by_side(builder, [*inputs[:2]], [*inputs[2:]])
            return [limb for product in products for limb in product]

        contract = "r = ac, bd, ad and bc, all wide, computed side by side in lanes."
        claimed = self._claims.wide_products((0, 2), (1, 3), (0, 3), (1, 2))
        return self._leaf(
            "mul_side_by_side", contract, _elements(4), body, claimed, "fourfold product", 4
        )

    @cached_property
    def mul_accumulate(self) -> Routine:
        arithmetic, n = self._arithmetic, self._arithmetic.limbs
        operands = "reduced" if self.max_public >= arithmetic.p else "below p"
        contract = f"r += a * b modulo pR, wide. r must be below pR, and a and b {operands}."
        builder = self._begin("mul_accumulate", contract)
        total = builder.buffer("r", Role.OUTPUT, self.wide_words, self.unit)
        a, b = (self._input(builder, letter, n) for letter in "ab")
        before = [builder.load(total + index * self.unit, self.unit) for index in range(2 * n)]
        terms = [Term(1, arithmetic.product(builder, a, b)[: 2 * n]), Term(1, before)]
        after = arithmetic.sum(builder, terms, 0, 2 * n + (self.lanes == 1))
        self._store(
            builder, total, after[:n] + arithmetic.minus_p_if_possible(builder, after[n:], n)
        )
        return builder.finish("multiplication", self._claims.accumulation(self.max_public))

    @cached_property
    def inverse(self) -> Routine:
        assert isinstance(self._arithmetic, Words)
        return divsteps.inversion(self._arithmetic, self._begin)

    @cached_property
    def is_zero(self) -> Routine:
        def compute(builder: Builder, a: Limbs) -> Value:
            bits = reduce(lambda x, y: builder.apply(Op.OR, x, y), a)
            # Only for zero does subtracting one set a top bit that was clear.
            wrapped = builder.apply(Op.SUBTRACT, bits, builder.splat(1, self.unit, "one"))
            turned_on = builder.apply(Op.AND, wrapped, builder.xor(wrapped, bits))
            return builder.shift(turned_on, 1 - WORD_BITS)

        return self._test("is_zero", "r = whether a = 0, for a below p.", compute)

    @cached_property
    def is_odd(self) -> Routine:
        def compute(builder: Builder, a: Limbs) -> Value:
            return builder.apply(Op.AND, a[0], builder.splat(1, self.unit, "one"))

        return self._test("is_odd", "r = a's lowest bit, for a below p.", compute)

    def _test(self, name: str, text: str, compute: Callable[[Builder, Limbs], Value]) -> Routine:
        builder = self._begin(name, text)
        mask = builder.buffer("r", Role.OUTPUT, self.unit, self.unit)
        builder.store(mask, compute(builder, self._input(builder, "a", self._arithmetic.limbs)))
        operand = self._arithmetic.slot(self._arithmetic.p - 1)
        return builder.finish("test", claim(Test(name), self.bits.scalar(1), operand))

    def _terms(
        self, shape: Shape, inputs: tuple[Limbs, ...], *, in_wide: bool = False
    ) -> list[Term]:
        return [
            Term(
                factor, limbs, self._arithmetic.limbs * (in_wide and not is_wide and self.radix > 1)
            )
            for (factor, is_wide), limbs in zip(shape, inputs, strict=True)
        ]

    def _leaf(
        self,
        name: str,
        contract: str,
        shape: Shape,
        body: _Body,
        claimed: Claim,
        counts_as: str,
        wide_results: int = 0,
    ) -> Routine:
        """The name says all that the routine does, so it is built once for each name."""
        if name not in self._routines:
            arithmetic, builder = self._arithmetic, self._begin(name, contract)
            limbs = wide_results * arithmetic.wide_limbs or arithmetic.limbs
            result = builder.buffer("r", Role.OUTPUT, limbs * self.unit, self.unit)
            inputs = [
                self._input(builder, letter, arithmetic.wide_limbs if wide else arithmetic.limbs)
                for letter, (_, wide) in zip(ascii_lowercase, shape, strict=False)
            ]
            self._store(builder, result, body(builder, *inputs))
            self._routines[name] = builder.finish(counts_as)
        add_claim(self._routines[name], claimed)
        return self._routines[name]

    def _begin(self, name: str, contract: str) -> Builder:
        return Builder(f"{self.name}_{name}", contract, in_order=self.unit == 1)

    def _input(self, builder: Builder, name: str, limbs: int) -> Limbs:
        address = builder.buffer(name, Role.INPUT, limbs * self.unit, self.unit)
        return [builder.load(address + index * self.unit, self.unit) for index in range(limbs)]

    def _store(self, builder: Builder, address: Address, limbs: Limbs) -> None:
        for index, limb in enumerate(limbs):
            builder.store(address + index * self.unit, limb)


def _elements(count: int) -> Shape:
    return ((1, False),) * count


def _multiple_above(number: int, unit: int) -> int:
    return -(-max(number, 0) // unit) * unit
