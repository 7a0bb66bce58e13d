"""The routines of one field in one layout. Each is built when it is first asked for."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from string import ascii_lowercase
from typing import Any

from etagen.algebra.small.field import FiniteField
from etagen.algebra.small.polynomial import terms
from etagen.ir import Address, Builder, Role, Routine
from etagen.ir.analysis import cost_in_operations
from etagen.ir.claims import Slot, Test, claim
from etagen.ir.steps import Recorder
from etagen.kernels.bits import BitKernels
from etagen.kernels.representation import Representation, spelled_sum
from etagen.kernels.small import conditions, leap, quadratic
from etagen.kernels.small.claims import RingClaims
from etagen.kernels.small.coefficients import Digit
from etagen.kernels.small.columns import for_each_column, row
from etagen.kernels.small.layout import Layout
from etagen.kernels.small.masked_sums import MaskedSums
from etagen.kernels.small.multipliers.multiplier import Multiplier
from etagen.kernels.small.multipliers.tower import TowerMultiplier
from etagen.kernels.small.multipliers.tower_lanes import TowerLanes
from etagen.kernels.small.multipliers.unrolled import Unrolled
from etagen.kernels.small.packed import item_bits
from etagen.kernels.small.polynomials import Polynomial, Polynomials, Shifted
from etagen.kernels.small.reduction import Reduction
from etagen.kernels.small.registers import Registers
from etagen.kernels.small.shift_costs import shifts_pay
from etagen.kernels.small.slices import Slices
from etagen.kernels.small.sums import SignedSums
from etagen.kernels.small.tower_product import reduced_tower_product
from etagen.kernels.small.transpose import Transposition

Signs = tuple[int, ...]
"""The factor of each term of a sum: 1 or -1."""

MAX_FUSED_COST = 1200


class FieldKernels(Representation):
    """An element has m coefficients. A wide value has 2m - 1: a product before its reduction."""

    def __init__(
        self,
        field: FiniteField,
        multiplier: Multiplier,
        single: "FieldKernels | None" = None,
        tower: TowerMultiplier | TowerLanes | None = None,
    ) -> None:
        """Lanes leap (take many Frobenius maps at once) through the `single` kernels."""
        self.layout = layout = multiplier.layout
        widest = layout.abilities.register_words if layout.words > 1 else 1
        super().__init__(BitKernels(layout.name, layout.words, layout.lanes, widest))
        self.domain = self.field = field
        self.multiplier = multiplier
        self.degree = field.degree
        self._digits = layout.digits(field.degree)
        self._wide_length = 2 * field.degree - 1
        self.element_words = layout.size(field.degree)
        self.wide_words = layout.size(self._wide_length)
        self.packed_bytes = item_bits(field.degree) // 8 * (field.characteristic == 2)
        self.prepared_words = multiplier.prepared_words
        self.claims = RingClaims(field, layout)
        self._reduction = Reduction(field)
        self.masked_sums = MaskedSums(layout, field.degree)
        self.has_quadratic_table = quadratic.has_table(self)
        self.tower = tower
        self._single = single
        self._leap = cache(self._build_leap)
        self._moves = cache(self._build_moves)
        self._sums: dict[tuple[Signs, bool], Routine] = {}
        self._reductions: dict[Signs, Routine] = {}

    @property
    def description(self) -> str:
        return self.layout.describe(self.degree)

    @property
    def element(self) -> Slot:
        return self.claims.element

    def encode(self, element: int) -> list[int]:
        return self.layout.encode([element] * self.layout.lanes, self.degree)

    def sums(self, recorder: Recorder, *, is_automatic: bool) -> SignedSums:
        return SignedSums(self, recorder, is_automatic=is_automatic)

    def arithmetic(self) -> dict[str, Routine]:
        minus = self.layout.coefficients.signed(-1)
        names = ["mul", *["root"] * self.field.is_field, "mul_wide", "mul_accumulate"]
        if self.lanes == 1:
            names += [*["trace"] * self.field.is_field, "is_zero"]
            names += ["prepare", "mul_prepared"] * bool(self.prepared_words)
        return {
            "add": self.sum((1, 1)),
            "sub": self.sum((1, minus)),
            "neg": self.sum((minus,)),
            "frob": self.frobenius,
            "reduce": self.reduce((1,)),
        } | {name: self.kernel(name) for name in names}

    def moves(self, single: Representation) -> tuple[Routine, Routine]:
        assert isinstance(single, FieldKernels)
        return self._moves(single.layout)

    def kernel(self, name: str) -> Routine:
        stem, _, length = name.partition("_")
        return self._leap(int(length)) if stem == "leap" else super().kernel(name)

    def leaps(self, times: int, *, recurs: bool) -> Sequence[int]:
        costs = self._leap_costs
        return leap.route(self.degree, costs, times, recurs=recurs) if costs else ()

    def cost(self, routine: Routine) -> int:
        return cost_in_operations(routine, self.layout.abilities.carryless_cost)

    @cached_property
    def is_fused(self) -> bool:
        """Whether `mul` keeps the wide product out of memory. Only a short one gains by that."""
        is_short = self.multiplier.cost <= MAX_FUSED_COST and self.reduces_by_shifts
        return is_short and isinstance(self.multiplier, Unrolled) and not self._is_sliced

    @cached_property
    def reduces_by_shifts(self) -> bool:
        lengths = self._reduction.shifted_lengths()
        return lengths is not None and shifts_pay(self.multiplier, self.degree, lengths, products=2)

    @cached_property
    def roots_by_shifts(self) -> bool:
        p = self.field.characteristic
        copies = sum(len(terms(root, p)) for root in self.field.roots_of_x)
        lengths = [self.degree // p] * copies
        return shifts_pay(self.multiplier, self.degree, lengths, products=p - 1)

    def sum(self, signs: Signs, *, wide: bool = False) -> Routine:
        if signs == (1,) and not wide:
            return self.copy
        if (signs, wide) not in self._sums:
            self._sums[signs, wide] = self._build_sum(signs, wide)
        return self._sums[signs, wide]

    @cached_property
    def prepare(self) -> Routine:
        routine = self.multiplier.preparation_routine("prepare", "table")
        routine.claims.append(self.claims.preparation(routine))
        return routine

    @cached_property
    def mul_prepared(self) -> Routine:
        name = "mul_prepared" if self.prepared_words else "mul_wide"
        claimed = self.claims.wide_product(self.prepare if self.prepared_words else None)
        return self.multiplier.product_routine(name, "multiplication", claimed)

    @cached_property
    def mul_wide(self) -> Routine:
        if not self.prepared_words:
            return self.mul_prepared
        ops, result = self._begin("mul_wide", "r = a * b, wide.", self._wide_length)
        self._by_table(ops, result, *self._inputs(ops, "ab"))
        return ops.builder.finish("multiplication", self.claims.wide_product())

    @cached_property
    def mul_accumulate(self) -> Routine:
        ops, total = self._begin("mul_accumulate", "r += a * b, wide.", self._wide_length)
        product = self._wide_product(ops, *self._inputs(ops, "ab"))
        ops.builder.call(self.sum((1, 1), wide=True), total, total, product)
        return ops.builder.finish("", self.claims.accumulation)

    @cached_property
    def mul(self) -> Routine:
        multiplier = self.multiplier
        ops, result = self._begin("mul", f"r = a * b, reduced. Method: {multiplier.description}.")
        operands = self._inputs(ops, "ab")
        if self.is_fused:
            assert isinstance(multiplier, Unrolled)
            assert isinstance(ops, Registers)
            self._store_reduced(ops, result, multiplier.product(ops, *operands))
        else:
            ops.builder.call(self.reduce((1,)), result, self._wide_product(ops, *operands))
        return ops.builder.finish("multiplication", self.claims.product)

    @cached_property
    def product(self) -> Routine:
        """`mul` for formulas: it calls `prepare` itself, so the operation counts see the table."""
        if not self.prepared_words:
            return self.mul
        ops, result = self._begin("mul_by_table", "r = a * b, reduced.")
        wide = ops.buffer("wide", Role.LOCAL, self._wide_length)
        self._by_table(ops, wide, *self._inputs(ops, "ab"))
        ops.builder.call(self.reduce((1,)), result, wide)
        return ops.builder.finish("", self.claims.product)

    def tower_product(self, count: int) -> Routine | None:
        return self._tower_product if self.tower and count % self.tower.at_once == 0 else None

    def reduce(self, signs: Signs) -> Routine:
        """Reduces a sum of wide values."""
        if signs not in self._reductions:
            self._reductions[signs] = self._build_reduce(signs)
        return self._reductions[signs]

    @cached_property
    def frobenius(self) -> Routine:
        p, m = self.field.characteristic, self.degree
        name, noun = ("sqr", "square") if p == 2 else ("cube", "cube")
        ops, result = self._begin(name, f"r = a^{p}: coefficient i moves to {p}i, and is reduced.")
        (a,) = self._inputs(ops, "a")
        if self.reduces_by_shifts or p == 2:
            self._store_reduced(ops, result, ops.load(a, m).frobenius(p))
        else:
            # Barrett's method takes only a product's length.
            square = ops.buffer("square", Role.LOCAL, m)
            ops.builder.call(self.mul, square, a, a)
            ops.builder.call(self.mul, result, square, a)
        return ops.builder.finish(noun, self.claims.frobenius(1))

    @cached_property
    def quadratic_root(self) -> Routine:
        return quadratic.root_routine(self)

    @cached_property
    def root(self) -> Routine:
        p, m = self.field.characteristic, self.degree
        contract = (
            f"r = a^(1/{p}). With a written as the sum of x^j a_j(x^{p}) over j < {p}, that is the "
            f"sum of x^(j/{p}) a_j(x)."
        )
        ops, result = self._begin("root", contract)
        first, *others = ops.split(ops.input("a", m))
        phases = list(zip(others, self.field.roots_of_x, strict=True))
        if self.roots_by_shifts:
            copies = [Shifted(first)] + [
                Shifted(phase, shift, self.layout.coefficients.signed(coefficient))
                for phase, root in phases
                for shift, coefficient in terms(root, p).items()
            ]
            with ops.builder.naming("root"):
                length = max(copy.polynomial.length + copy.shift for copy in copies)
                self._store_reduced(ops, result, ops.shifted_sum(copies, length))
            return ops.builder.finish("root", self.claims.frobenius(-1))
        parts = [ops.buffer(f"a{j}", Role.LOCAL, m) for j in range(p)]
        for address, phase in zip(parts, (first, *others), strict=True):
            ops.store(address, phase, m)
        for j, (_, root) in enumerate(phases, 1):
            factor = self.constant(root, f"x_to_{j}_over_{p}")
            ops.builder.call(self.mul, parts[j], parts[j], factor)
        ops.builder.call(self.sum((1,) * p), result, *parts)
        return ops.builder.finish("root", self.claims.frobenius(-1))

    @cached_property
    def trace(self) -> Routine:
        ops, result = self._begin("trace", "r = Tr(a), as an element.")
        builder, (a,) = ops.builder, self._inputs(ops, "a")
        total = conditions.dot_product(builder, self.layout, a, self.field.basis_traces)
        self.layout.store(builder, result, total)
        rest = row(self.layout, result + self.layout.digit_words, self._digits - 1)
        for_each_column(builder, self.layout, [rest], [], lambda _: [self.layout.zero(builder)])
        return builder.finish("test", self.claims.trace)

    @cached_property
    def is_zero(self) -> Routine:
        return self._test("is_zero", "r = whether a = 0.", conditions.is_zero)

    @cached_property
    def is_odd(self) -> Routine:
        if self.field.characteristic == 2:
            return self._test("is_odd", "r = a's constant coefficient.", conditions.lowest_bit)
        contract = "r = whether the lowest non-zero coefficient of a is -1."
        return self._test("is_odd", contract, conditions.is_negative)

    @cached_property
    def _tower_product(self) -> Routine:
        assert self.tower is not None
        return reduced_tower_product(self, self.tower, self.reduce((1,)), self.claims)

    @cached_property
    def _leaps(self) -> leap.Leaps | None:
        return leap.Leaps.cheapest(self, self.cost(self.mul)) if self.lanes == 1 else None

    @cached_property
    def _leap_costs(self) -> leap.Costs | None:
        single = self._single or self
        if single._leaps is None:
            return None
        cost = self.lanes * single._leaps.cost(single.cost(single.mul))
        cost += sum(map(self.cost, self.moves(single))) if self._single else 0
        return leap.Costs(self.cost(self.frobenius), self.cost(self.root), cost)

    def _build_leap(self, length: int) -> Routine:
        if single := self._single:
            claimed = self.claims.frobenius(length)
            return leap.lane_by_lane(self.layout, self.moves(single), single._leap(length), claimed)
        assert self._leaps is not None
        return self._leaps.routine(length)

    def _build_moves(self, single: Layout) -> tuple[Routine, Routine]:
        moves = Transposition(self.layout, single, self.degree)
        return moves.pack, moves.unpack

    def _build_sum(self, signs: Signs, wide: bool) -> Routine:
        length = self._wide_length if wide else self.degree
        contract = f"r = {_spelled(signs)}{', all wide' * wide}."
        ops, result = self._begin(_sum_name(signs) + "_wide" * wide, contract, length)
        builder, ring = ops.builder, self.layout.coefficients
        inputs = [ops.buffer(name, Role.INPUT, length) for name in ascii_lowercase[: len(signs)]]
        self._by_columns(
            builder,
            result,
            inputs,
            lambda column: ring.sum(builder, zip(signs, column, strict=True)),
        )
        return builder.finish("addition", self.claims.sum(signs, is_wide=wide))

    def _test(self, name: str, contract: str, compute: conditions.Test) -> Routine:
        def body(builder: Builder, r: Address, a: Address) -> None:
            builder.store(r, compute(builder, self.layout, a, self.degree))

        test = Test("is_negative" if compute is conditions.is_negative else name)
        claimed = partial(claim, test, self.bits.scalar(1), self.element)
        return self.bits.leaf(
            name, contract, "test", body, claimed, r=self.unit, a=self.element_words
        )

    def _build_reduce(self, signs: Signs) -> Routine:
        name = "reduce" if signs == (1,) else f"reduce_{_sum_name(signs)}"
        letters, length = ascii_lowercase[: len(signs)], self._wide_length
        contract = f"r = {_spelled(signs)} modulo the modulus, for wide {' and '.join(letters)}."
        contract += f" {self._reduction.describe()}" * self.reduces_by_shifts
        ops, result = self._begin(name, contract)
        inputs = [ops.buffer(letter, Role.INPUT, length) for letter in letters]
        if signs == (1,) and not self.reduces_by_shifts:
            remainder = self._reduction.by_products(ops, inputs[0], self.mul_wide, self.constant)
            ops.store(result, remainder)
        else:
            with ops.builder.naming("sum"):
                pairs = zip(inputs, signs, strict=True)
                wide = ops.shifted_sum(
                    [Shifted(ops.load(a, length), 0, s) for a, s in pairs], length
                )
            self._store_reduced(ops, result, wide)
        return ops.builder.finish("reduction", self.claims.reduction(signs))

    def _store_reduced(self, ops: Polynomials[Any], result: Address, wide: Polynomial[Any]) -> None:
        if self.reduces_by_shifts or wide.length <= self.degree:
            ops.store(result, self._reduction.by_shifts(ops, wide), self.degree)
        else:
            buffer = ops.buffer("wide", Role.LOCAL, self._wide_length)
            ops.store(buffer, wide, self._wide_length)
            ops.builder.call(self.reduce((1,)), result, buffer)

    def _by_columns(
        self,
        builder: Builder,
        result: Address,
        inputs: Sequence[Address],
        compute: Callable[[list[Digit]], Digit],
    ) -> None:
        digits = result.buffer.words // self.layout.digit_words
        output, *rows = (row(self.layout, address, digits) for address in (result, *inputs))
        for_each_column(builder, self.layout, [output], rows, lambda column: [compute(column)])

    def _by_table(self, ops: Polynomials[Any], result: Address, a: Address, b: Address) -> None:
        table = ops.builder.buffer("table", Role.LOCAL, self.prepared_words, self.unit)
        ops.builder.call(self.prepare, table, b)
        ops.builder.call(self.mul_prepared, result, a, table)

    def _wide_product(self, ops: Polynomials[Any], a: Address, b: Address) -> Address:
        product = ops.buffer("product", Role.LOCAL, self._wide_length)
        ops.builder.call(self.mul_wide, product, a, b)
        return product

    @property
    def _is_sliced(self) -> bool:
        return self.layout.digit_bits == 1

    def _begin(self, name: str, contract: str, length: int = 0) -> tuple[Polynomials[Any], Address]:
        ops = (Slices if self._is_sliced else Registers)(self.layout, self.routine(name, contract))
        return ops, ops.buffer("r", Role.OUTPUT, length or self.degree)

    def _inputs(self, ops: Polynomials[Any], letters: str) -> list[Address]:
        return [ops.buffer(letter, Role.INPUT, self.degree) for letter in letters]


def _sum_name(signs: Signs) -> str:
    """What is done with each term after the first, as in add_sub for a + b - c."""
    steps = ["neg"] * (signs[0] < 0) + ["add" if sign > 0 else "sub" for sign in signs[1:]]
    return "_".join(steps)


def _spelled(signs: Signs) -> str:
    return spelled_sum(zip(signs, ascii_lowercase, strict=False))
