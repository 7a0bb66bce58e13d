"""Which batches run in lanes, and from how many items on."""

from collections.abc import Collection, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from math import ceil
from operator import truediv
from typing import Any, cast

from etagen.ir import Routine
from etagen.ir.analysis import cost_in_operations, workspace_words
from etagen.kernels.representation import Representation
from etagen.language.routines import Formula
from etagen.language.shapes import ELEMENT, Shape
from etagen.operations import sums
from etagen.operations.entries import Batch, Entries, count_of, inverses, product_of, trace_field
from etagen.operations.passes import Passes
from etagen.plan.base import Plan, SecondForm

_PRODUCT_BYTES = 128 * 1024
_MOST_COUPLES = 8
"""One product of Miller functions takes at most so many couples of passes."""

_SHARED_LOOP_GAIN = 1.5
"""Single pairs that share their squarings are this much faster. One pass shares none."""

_LANE_MARGIN, _PAIRING_MARGIN = 1.8, 2.1
"""Measured time over estimated time, at worst: lanes outgrow the first-level cache."""

_FEWEST_TERMS = 4
"""In each lane of a sum of points. The lanes' totals are then added one by one."""

_MOST_POINTS = 32
_AFFINE_ELEMENTS = 96
"""The elements of one lane's sums under one inversion. They set an MSM's workspace."""


@dataclass(frozen=True)
class Pass:
    routine: Routine
    min_per_pass: int
    """With fewer items than this in its lanes, single calls are faster."""
    min_per_batch: int
    """With fewer items than this in the whole batch, the lanes are not set up at all."""
    broadcast: Routine | None = None
    """Puts its fixed operands into the lanes."""
    depth: int = 1
    """The passes that one call can take."""
    turns: int = 0
    """If an item is a segment of a Miller loop, the turns in it."""

    @property
    def fixed_bytes(self) -> int:
        return 8 * self.broadcast.parameters[0].words if self.broadcast else 0

    @property
    def work_bytes(self) -> int:
        return 8 * max(map(workspace_words, filter(None, [self.routine, self.broadcast])))

    def entries(self, name: str) -> dict[str, Routine]:
        fixed = {f"{name}_pass_fixed": self.broadcast} if self.broadcast else {}
        return {f"{name}_pass": self.routine} | fixed


def plan_passes(
    plan: Plan, single: Entries, lanes: Entries, second: SecondForm | None
) -> dict[str, Pass]:
    """The passes that beat single calls, by entry. It adds each to the entries of `lanes`."""
    use, maker = plan.lane_use, Passes(single.tracer, lanes.tracer)
    passes: dict[str, Pass] = {}
    if single.tracer.kernels.has_inverse and single.tracer.kernels.element_words > 1:
        lanes.tracer.kernels.borrow_inverse(maker.inverse(cast(Formula, inverses)))
    trace_field(lanes)
    count, arithmetic = lanes.tracer.kernels.lanes, lanes.by_subject["field"]
    arithmetic |= {"pack": maker.pack, "unpack": maker.unpack} | arithmetic
    arithmetic["broadcast"] = maker.move("broadcast", ELEMENT)
    weight, file = plan.method.target.abilities.carryless_cost, plan.family.asked.formulas
    segments = plan.family.segments(plan.method, single.by_subject["pairing"])

    def ratio(in_lanes: Routine, alone: Routine) -> float:
        return cost_in_operations(in_lanes, weight) / max(cost_in_operations(alone, weight), 1)

    def break_even(name: str, batch: Batch, routine: Routine) -> tuple[int, int]:
        """The items from which one pass, and a whole batch, beat single calls."""
        alone, is_product = single.by_subject[batch.subject][name], name == "miller_product"
        if second and not use.is_forced:
            # Beside a companion, the count of products says little of a single call's time.
            times = (
                second.time(own) / (2 * own.counts[0].most + 1 if own.counts else 1)
                for own in (routine, alone)
            )
            calls = truediv(*times) * (_PAIRING_MARGIN if name == "pairing" else _LANE_MARGIN)
            items = max(ceil(calls), 2)
            return items, max(items, ceil(calls * _SHARED_LOOP_GAIN) * is_product)
        if batch.subject != "pairing":
            of_products = ratio(arithmetic["mul"], single.by_subject["field"]["mul"])
            items = max(ceil(use.product_time * (ratio(routine, alone) / of_products)), 2)
            items = min(items, count) if use.is_forced else items
            return items, items
        assert use.min_per_pass is not None
        items = use.min_per_pass
        if segments and name == "miller_segment":
            return items, segments.min_pairs
        if segments and not use.is_forced and (is_product or segments.min_pairs == 1):
            items = max(items, segments.most_pairs)
        if is_product and batch.arguments["pairing"].shared_loop:
            return items, max(items, ceil(use.product_time * _SHARED_LOOP_GAIN))
        return items, items

    for name, batch in single.batches.items() if use.min_per_pass else ():
        arguments, depth, turns = batch.arguments, 1, 0
        if name == "miller_segment":
            if segments is None:
                continue
            turns = segments.turns
        elif name == "miller_product":
            couple = arguments["couples"].parts[0]
            couples = _PRODUCT_BYTES // (8 * lanes.tracer.layouts.type_of(couple).words)
            shapes = product_of(couple.parts[0], min(max(couples, 1), _MOST_COUPLES))
            arguments = arguments | dict(zip(arguments, shapes, strict=False))
            depth = 2 * shapes[0].size
        with file.running() if file and batch.formula.is_users else nullcontext():
            routine = maker.pass_for(name, batch.formula, arguments)
        per_pass, per_batch = break_even(name, batch, routine)
        if per_pass <= count:
            fixed = maker.move("broadcast", arguments["fixed"]) if "fixed" in arguments else None
            passes[name] = Pass(routine, per_pass, per_batch, fixed, depth, turns)
            lanes.by_subject[batch.subject] |= passes[name].entries(name)
    for name, run in _on_points(plan, single, lanes, maker, passes):
        passes[name] = run
        lanes.by_subject["groups"] |= run.entries(name)
    return passes


def affine_scale(plan: Plan, single: Representation, lanes: Representation | None) -> int | None:
    """The factor on an MSM's affine coordinates, or None if they are not added in lanes."""
    use = plan.lane_use
    return lanes.scale(single) if lanes and (use.in_arrays or use.is_forced) else None


def _on_points(
    plan: Plan, single: Entries, lanes: Entries, maker: Passes, others: Collection[str]
) -> Iterator[tuple[str, Pass]]:
    """The passes that add up points, or pairs of affine ones, straight from their arrays."""
    kernels = single.tracer.kernels, lanes.tracer.kernels
    has_affine = affine_scale(plan, *kernels) is not None

    def on_points(
        name: str, formula: Any, item: Shape, depth: int, fewest: int = 1, **more: Any
    ) -> tuple[str, Pass]:
        first = next(iter(formula.signature.parameters))
        arguments = {first: item.times(depth), "n": count_of(depth), **more}
        # A projective point is the same at any scale.
        routine = maker.pass_for(
            name, formula, arguments, is_unscaled=kernels[1].scale(kernels[0]) is not None
        )
        return name, Pass(routine, 1, fewest, depth=depth)

    for curve, point, affine in single.curves:
        g, size = curve.name, 8 * lanes.tracer.layouts.type_of(point).words
        if has_affine or f"{g}_mul" in others:
            depth = min(max(_PRODUCT_BYTES // 2 // size, 2), _MOST_POINTS)
            fewest = _FEWEST_TERMS * kernels[1].lanes
            yield on_points(
                f"{g}_sum", sums.sum_of_points, point, depth, fewest, total=point, curve=curve
            )
        for name, are_equal in (("chords", False), ("tangents", True)) if has_affine else ():
            depth = _AFFINE_ELEMENTS // len(affine.leaves)
            more = {"are_equal": are_equal, "scale": 1}
            yield on_points(
                f"{g}_{name}", sums.affine_sums, affine.times(2), depth, curve=curve, **more
            )
