"""The routines of a prime field in one layout. Each is built when it is first asked for."""

from collections.abc import Callable
from functools import cached_property, reduce
from string import ascii_lowercase

from etagen.algebra.domain import PrimeField
from etagen.ir import WORD_BITS, Abilities, Address, Builder, Op, Role, Routine, Value
from etagen.ir.steps import Recorder
from etagen.kernels.bits import BitKernels
from etagen.kernels.prime import divsteps
from etagen.kernels.prime.across import Across
from etagen.kernels.prime.arithmetic import Arithmetic, Limbs, Term
from etagen.kernels.prime.conversion import Conversion
from etagen.kernels.prime.finishing import Finishing, finishing
from etagen.kernels.prime.sums import BoundedSums, Shape
from etagen.kernels.prime.words import Words
from etagen.kernels.representation import Representation

_Body = Callable[..., Limbs]
"""From the builder and the limbs of each input to those of the result."""

_COMMON_OFFSET = 32


class PrimeKernels(Representation):
    def __init__(
        self, arithmetic: Arithmetic, abilities: Abilities, *, side_by_side: bool = False
    ) -> None:
        lanes, p = arithmetic.lanes, arithmetic.p
        super().__init__(BitKernels(arithmetic.name, lanes, lanes, abilities.register_words))
        self.domain = PrimeField(p)
        self.layout = self._arithmetic = arithmetic
        self.element_words = arithmetic.limbs * self.unit
        self.wide_words = arithmetic.wide_limbs * self.unit
        self.radix = arithmetic.radix
        self.capacity = self.radix - 1
        # A little slack spares most reductions their last subtraction; with room, much slack does.
        slack = p if self.radix >> 10 > p else p // 64
        self.max_reduced = min(p - 1 + slack, self.capacity)
        self.has_side_by_side = side_by_side
        self.has_inverse = isinstance(arithmetic, Words)
        self._routines: dict[str, Routine] = {}

    @property
    def description(self) -> str:
        bound = -(-100 * self.max_reduced // self._arithmetic.p) / 100
        return (
            f"{self._arithmetic.describe()} An element that has no such comment, such as an "
            f"operand or a result of a formula, is at most {bound:g}p."
        )

    def encode(self, element: int) -> list[int]:
        return self._arithmetic.encode(element)

    def sums(self, recorder: Recorder, *, is_automatic: bool) -> BoundedSums:
        return BoundedSums(self, recorder, is_automatic=is_automatic)

    def arithmetic(self) -> dict[str, Routine]:
        """Single elements are below p. Those in lanes are only reduced."""
        p, radix = self._arithmetic.p, self.radix
        largest = p - 1 if self.lanes == 1 else self.max_reduced
        routines = {
            name: self.sum(
                tuple((sign, False) for sign in signs),
                (-largest * signs.count(-1), largest * signs.count(1)),
                largest,
            )[0]
            for name, signs in {"add": (1, 1), "sub": (1, -1), "neg": (-1,)}.items()
        }
        routines |= {
            "mul": self._product("mul", "r = a * b", largest),
            "frob": self.copy,
            "root": self.copy,
            "mul_wide": self.mul_wide,
            "mul_accumulate": self.mul_accumulate,
            "reduce": self.reduce(((1, True),), (0, p * radix - 1), 1, largest),
        }
        if self.lanes > 1:
            return routines
        inward = "from_plain", "r = aR: the element that the integer a stands for"
        outward = "to_plain", "r = a/R: the integer that the element a stands for"
        return routines | {
            "inv": self.inverse,
            "is_zero": self.is_zero,
            "from_plain": self._product(*inward, largest, self.constant(radix % p, "r_squared")),
            "to_plain": self._product(
                *outward, largest, self.constant(pow(radix, -1, p), "plain_one")
            ),
        }

    def moves(self, single: Representation) -> tuple[Routine, Routine]:
        assert isinstance(single, PrimeKernels)
        p = self._arithmetic.p

        def scale(builder: Builder, r: Address, a: Address, *, inward: bool) -> None:
            ratio = pow(self.radix * pow(single.radix, -1, p), 1 if inward else -1, p)
            factor = self.constant(ratio, "radix_from_words" if inward else "radix_to_words")
            largest = max(self.max_reduced, single.max_reduced) * p
            self._multiply(builder, r, a, factor, largest, self.max_reduced if inward else p - 1)

        conversion = Conversion(self._arithmetic, single.element_words, scale)
        return conversion.pack, conversion.unpack

    def _product(self, name: str, text: str, goal: int, factor: Address | None = None) -> Routine:
        builder = self._begin(name, text + ", below p" * (goal < self._arithmetic.p) + ".")
        r, a, *b = (
            builder.buffer(
                letter, Role.INPUT if letter != "r" else Role.OUTPUT, self.element_words, self.unit
            )
            for letter in ("ra" if factor else "rab")
        )
        self._multiply(builder, r, a, factor or b[0], self.max_reduced**2, goal)
        return builder.finish()

    def _multiply(
        self, builder: Builder, r: Address, a: Address, b: Address, largest: int, goal: int
    ) -> None:
        wide = builder.buffer("wide", Role.LOCAL, self.wide_words, self.unit)
        builder.call(self.mul_wide, wide, a, b)
        builder.call(self.reduce(((1, True),), (0, largest), 1, goal), r, wide)

    def sum(self, shape: Shape, extent: tuple[int, int], goal: int) -> tuple[Routine, int | None]:
        arithmetic, p = self._arithmetic, self._arithmetic.p
        offset = _multiple_above(-extent[0], p)
        ending = finishing(arithmetic, extent[1] + offset, goal)

        def body(builder: Builder, *inputs: Limbs) -> Limbs:
            total = arithmetic.sum(builder, self._terms(shape, inputs), offset, ending.length)
            return ending.apply(builder, arithmetic, total)

        name = _name(shape) + self._ending_name(offset, ending)
        contract = f"r = {_spelled(shape)}{self._lift(offset)}{ending.describe()}."
        contract += f" {ending.limits('sum')}"
        routine = self._leaf(name, contract, shape, body, "addition")
        return routine, offset if ending.changes_nothing else None

    def wide_sum(self, shape: Shape) -> Routine:
        def body(builder: Builder, *inputs: Limbs) -> Limbs:
            return self._arithmetic.wide_sum(builder, self._terms(shape, inputs, in_wide=True))

        contract = f"r = {_spelled(shape, in_wide=True)}, wide."
        return self._leaf(
            f"{_name(shape, in_wide=True)}_wide", contract, shape, body, "addition", 1
        )

    def reduce(self, shape: Shape, extent: tuple[int, int], weight: int, goal: int) -> Routine:
        arithmetic, p = self._arithmetic, self._arithmetic.p
        offset = _multiple_above(-extent[0], arithmetic.offset_unit)
        arithmetic.check_wide(extent[1] + offset, weight)
        # Where it costs no more, a common offset saves copies of this long routine.
        common = _COMMON_OFFSET * p * self.radix
        if p * self.radix < offset < common and arithmetic.holds_wide(extent[1] + common):
            offset = common
        ending = finishing(arithmetic, (extent[1] + offset + self.capacity * p) // self.radix, goal)

        def body(builder: Builder, *inputs: Limbs) -> Limbs:
            wide = arithmetic.wide_sum(builder, self._terms(shape, inputs, in_wide=True))
            return ending.apply(
                builder, arithmetic, arithmetic.divided(builder, wide, offset, ending.length)
            )

        contract = (
            f"r = ({_spelled(shape, in_wide=True)}{self._lift(offset)} + mp)/R{ending.describe()}, "
            "for the m below R that makes the division exact. "
            f"{ending.limits('quotient')}"
        )
        name = "reduce" if shape == ((1, True),) else f"reduce_{_name(shape, in_wide=True)}"
        name += self._ending_name(offset, ending)
        return self._leaf(name, contract, shape, body, "reduction")

    @cached_property
    def mul_wide(self) -> Routine:
        contract = f"r = a * b, wide. Method: {self._arithmetic.description}."
        body = self._arithmetic.product
        return self._leaf("mul_wide", contract, _elements(2), body, "multiplication", 1)

    @cached_property
    def side_by_side(self) -> Routine:
        def body(builder: Builder, *inputs: Limbs) -> Limbs:
            assert isinstance(self._arithmetic, Across)
            products = self._arithmetic.side_by_side(builder, [*inputs[:2]], [*inputs[2:]])
            return [limb for product in products for limb in product]

        contract = "r = ac, bd, ad and bc, all wide, computed side by side in lanes."
        return self._leaf("mul_side_by_side", contract, _elements(4), body, "fourfold product", 4)

    @cached_property
    def mul_accumulate(self) -> Routine:
        arithmetic, n = self._arithmetic, self._arithmetic.limbs
        contract = "r += a * b modulo pR, wide, for reduced a and b."
        builder = self._begin("mul_accumulate", contract)
        total = builder.buffer("r", Role.OUTPUT, self.wide_words, self.unit)
        a, b = (self._input(builder, letter, n) for letter in "ab")
        before = [builder.load(total + index * self.unit, self.unit) for index in range(2 * n)]
        terms = [Term(1, arithmetic.product(builder, a, b)[: 2 * n]), Term(1, before)]
        after = arithmetic.sum(builder, terms, 0, 2 * n + (self.lanes == 1))
        self._store(
            builder, total, after[:n] + arithmetic.minus_p_if_possible(builder, after[n:], n)
        )
        return builder.finish("multiplication")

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

        return self._test("is_zero", "r = whether all of a's limbs are 0.", compute)

    @cached_property
    def is_odd(self) -> Routine:
        def compute(builder: Builder, a: Limbs) -> Value:
            return builder.apply(Op.AND, a[0], builder.splat(1, self.unit, "one"))

        return self._test("is_odd", "r = a's lowest bit.", compute)

    def _test(self, name: str, text: str, compute: Callable[[Builder, Limbs], Value]) -> Routine:
        builder = self._begin(name, text)
        mask = builder.buffer("r", Role.OUTPUT, self.unit, self.unit)
        builder.store(mask, compute(builder, self._input(builder, "a", self._arithmetic.limbs)))
        return builder.finish("test")

    def _terms(
        self, shape: Shape, inputs: tuple[Limbs, ...], *, in_wide: bool = False
    ) -> list[Term]:
        return [
            Term(factor, limbs, self._arithmetic.limbs * (in_wide and not is_wide))
            for (factor, is_wide), limbs in zip(shape, inputs, strict=True)
        ]

    def _leaf(
        self,
        name: str,
        contract: str,
        shape: Shape,
        body: _Body,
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
        return self._routines[name]

    def _begin(self, name: str, contract: str) -> Builder:
        return Builder(f"{self.layout.name}_{name}", contract, in_order=self.unit == 1)

    def _input(self, builder: Builder, name: str, limbs: int) -> Limbs:
        address = builder.buffer(name, Role.INPUT, limbs * self.unit, self.unit)
        return [builder.load(address + index * self.unit, self.unit) for index in range(limbs)]

    def _store(self, builder: Builder, address: Address, limbs: Limbs) -> None:
        for index, limb in enumerate(limbs):
            builder.store(address + index * self.unit, limb)

    def _lift(self, offset: int) -> str:
        """The term that adds this multiple of p, which keeps a difference from being negative."""
        p = self._arithmetic.p
        units = {"pR": p * self.radix, "p^2": p * p, "p": p}
        name, count = next((name, offset // n) for name, n in units.items() if offset % n == 0)
        return f" + {count if count > 1 else ''}{name}" * (count > 0)

    def _ending_name(self, offset: int, ending: Finishing) -> str:
        lift = self._lift(offset).replace(" + ", "_plus_").replace("^2", "p")
        return lift + ending.name(self._arithmetic.limbs)


def _elements(count: int) -> Shape:
    return ((1, False),) * count


def _multiple_above(number: int, unit: int) -> int:
    return -(-max(number, 0) // unit) * unit


def _name(shape: Shape, *, in_wide: bool = False) -> str:
    """What is done with each term, as in add_sub2 for a + b - 2c. R marks one that is moved up."""
    (leading, _), *others = shape
    first = {1: "", -1: "neg"}.get(leading, f"times{leading}".replace("-", "_minus"))
    steps = [("add" if f > 0 else "sub") + str(abs(f)) * (abs(f) > 1) for f, _ in others]
    marks = ("R" * (in_wide and not is_wide) for _, is_wide in shape)
    return "_".join(filter(None, map(str.__add__, [first, *steps], marks))) or "same"


def _spelled(shape: Shape, *, in_wide: bool = False) -> str:
    text = " ".join(
        f"{'+' if factor > 0 else '-'} {str(abs(factor)) * (abs(factor) > 1)}{letter}"
        + "R" * (in_wide and not is_wide)
        for (factor, is_wide), letter in zip(shape, ascii_lowercase, strict=False)
    )
    return text.removeprefix("+ ") if shape[0][0] > 0 else "-" + text.removeprefix("- ")
