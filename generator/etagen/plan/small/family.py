"""A field 2^m or 3^m, and its supersingular curve."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from etagen.algebra.small.field import FiniteField
from etagen.algebra.small.subgroup import NoCurve, choose_subgroup
from etagen.algebra.subgroup import Subgroup
from etagen.errors import NoSuchCombinationError
from etagen.formulas.small.miller import Schedule
from etagen.formulas.small.setting import SCHEDULES, EtaFormulas, SmallFormulas
from etagen.ir import Routine
from etagen.kernels.arrays import Packed
from etagen.kernels.small.field import FieldKernels
from etagen.kernels.small.multipliers.multiplier import described
from etagen.kernels.small.packed import packed
from etagen.notation import PrimePower
from etagen.plan.base import Family, LaneUse, Resolved, Segments
from etagen.plan.request import Choice, Request
from etagen.plan.small import mathematics
from etagen.plan.small.lanes import lane_use, segments
from etagen.plan.small.method import (
    SmallMethod,
    alternatives,
    choose_method,
    with_single_multiplier,
)
from etagen.plan.small.multiplication import METHODS, has_window, towers
from etagen.progress import Progress


class SmallFamily(Family):
    kind, title = "small", "the fields 2^m and 3^m"
    options = ("poly", "curve_b", "cofactor", "window", "karatsuba", "schedule")
    multipliers = METHODS

    def __init__(self, asked: Request, size: PrimePower, progress: Progress) -> None:
        super().__init__(asked)
        self._size = size
        self._progress = progress

    @property
    def characteristic(self) -> int:
        return self._size.characteristic

    @property
    def stem(self) -> str:
        return f"gf{self.characteristic}_{self._size.degree}"

    @property
    def subgroup(self) -> Subgroup | None:
        return None if isinstance(self._curve, NoCurve) else self._curve

    @property
    def domain(self) -> FiniteField:
        return self._field[0]

    @property
    def security(self) -> str:
        return mathematics.security_note(self._curve, self._size)

    def schedule(self, method: SmallMethod) -> Schedule:
        return SCHEDULES[self.characteristic][method.schedule]

    def segment_turns(self, method: SmallMethod) -> int:
        """The lanes share one Miller loop equally, or if they are too many, take a turn each."""
        turns, lanes = self.schedule(method).turns(self._size.degree), method.multipliers.lanes
        return max(turns // lanes.layout.lanes, 1) if lanes else 1

    def method(self, request: Request) -> SmallMethod:
        return choose_method(request, self._size)

    def with_lanes(self, request: Request, method: SmallMethod) -> SmallMethod:
        vertical = self.method(replace(request, mode="vertical"))
        if has_window(method.multipliers.recipe.mul):
            vertical = with_single_multiplier(vertical, method.multipliers)
        return replace(vertical, forces_lanes=False, notes=method.notes or vertical.notes)

    def alternatives(self, request: Request, method: SmallMethod) -> Iterator[SmallMethod]:
        for variant in alternatives(request, self._size):
            with suppress(NoSuchCombinationError):
                other = self.method(variant)
                differs = other.multipliers.main.description != method.multipliers.main.description
                if self.subgroup if other.schedule != method.schedule else differs:
                    yield other

    def lane_use(self, method: SmallMethod) -> LaneUse:
        use = lane_use(self.domain, method.multipliers)
        if not method.forces_lanes:
            return use
        fewest = use.min_per_pass or method.multipliers.main.layout.lanes
        return LaneUse(fewest, use.product_time, multiplies=True, is_forced=True)

    def segments(self, method: SmallMethod, entries: Mapping[str, Routine]) -> Segments | None:
        if self.subgroup is None:
            return None
        turns = self.schedule(method).turns(self._size.degree)
        return segments(self.domain, method.multipliers, entries, turns, self.segment_turns(method))

    def chosen(self, method: SmallMethod) -> Resolved:
        subgroup, recipe = self.subgroup, method.multipliers.recipe
        return {
            "field": f"{self.characteristic}^{self._size.degree}",
            "poly": mathematics.polynomial_option(self.domain.modulus, self.characteristic),
            "curve_b": subgroup.b if subgroup else None,
            "cofactor": mathematics.integer_option(subgroup.cofactor) if subgroup else None,
            "mul": recipe.mul,
            "window": recipe.window,
            "karatsuba": None if recipe.splits is None else recipe.karatsuba,
            "schedule": method.schedule if subgroup else None,
        }

    def choices(self, method: SmallMethod) -> tuple[Choice, ...]:
        curve = mathematics.describe_curve(self._curve, self.characteristic)
        choices = self._field[1], curve, *method.choices
        if self.subgroup is None:
            return choices
        schedule = self.schedule(method)
        steps = "a step" if schedule.steps == 1 else f"{schedule.steps} steps"
        reason = f"{schedule.multiplications} products for {steps}"
        return *choices, Choice("schedule", method.schedule, reason)

    def summary(self, method: SmallMethod) -> tuple[str, str]:
        own = method.multipliers
        return own.single_mul, f"{own.main.layout.lanes} lanes of {own.recipe.mul}"

    def representations(
        self, method: SmallMethod
    ) -> Iterator[tuple[FieldKernels, FieldKernels | None]]:
        own, is_merged = method.multipliers, self.subgroup and method.schedule == "merged"
        alone, in_lanes = towers(own) if is_merged else (None, None)
        single = FieldKernels(self.domain, own.single, tower=alone)
        yield single, FieldKernels(self.domain, own.lanes, single, in_lanes) if own.lanes else None

    def packed(self, method: SmallMethod) -> Packed | None:
        """Not beside a multiplier that was named, which is there to be measured."""
        return (
            None
            if self.asked.sets("mul") or self.asked.window
            else packed(self.domain, method.target.abilities)
        )

    def describe(self, single: FieldKernels, lanes: FieldKernels | None) -> tuple[Choice, ...]:
        reduction = Choice("reduction", "Barrett", "the modulus has too many terms for shifts")
        if single.reduces_by_shifts:
            reduction = Choice("reduction", "shifts", "cheaper than multiplying, for this modulus")
        every = {"in the tower": single.tower, "tower, lanes": lanes and lanes.tower}
        return *(Choice(n, described(own.path), "") for n, own in every.items() if own), reduction

    def formulas(self, method: SmallMethod) -> SmallFormulas:
        if self.subgroup is None:
            return SmallFormulas(self.domain)
        return EtaFormulas(self.domain, self.subgroup, method.schedule, self.segment_turns(method))

    @cached_property
    def _curve(self) -> Subgroup | NoCurve:
        asked, p, degree = self.asked, self.characteristic, self._size.degree
        if self.only_field:
            return NoCurve("as asked")
        curve = choose_subgroup(degree, asked.curve_b, asked.cofactor, self._progress, p)
        if isinstance(curve, NoCurve) and asked.sets("schedule"):
            raise NoSuchCombinationError(
                f"{p}^{degree} has no pairing to schedule: {curve.reason}. Leave out --schedule."
            )
        return curve

    @cached_property
    def _field(self) -> tuple[FiniteField, Choice]:
        return mathematics.choose_field(self._size, self.asked.poly, self._progress)
