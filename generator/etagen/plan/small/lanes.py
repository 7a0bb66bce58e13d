"""Whether a batch is faster in lanes, judged by the operations in the kernels.

Counts flatter the lanes, which need more memory. The margins are the worst that was measured, so
that a batch is never slower than single calls.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import ceil

from etagen.algebra.small.field import FiniteField
from etagen.ir import Routine
from etagen.kernels.small.field import FieldKernels
from etagen.plan.base import LaneUse, Segments
from etagen.plan.small.multiplication import Multipliers

_CACHED_ELEMENT_BYTES = 1024
"""With larger elements, a step of the Miller loop outgrows a first-level cache of 32 KB."""

_SHARES = 0.9, 0.7
"""Of the counted gain, what a pairing can be trusted to keep: in that cache, and outside.
Zen 2 and 3 keep the first outside it too."""

_SHARE_OF_PRODUCTS = 0.8
_MERGE_TURNS = 0.7
"""A product of two Miller functions, in turns of the loop."""
_MOVED_ELEMENTS = {2: 8, 3: 10}
"""Those of a segment."""


@dataclass(frozen=True)
class _Costs:
    single: FieldKernels
    lanes: FieldKernels
    pass_time: float
    """Of a step of the Miller loop in all lanes, in single steps, as it is counted."""
    pack: int
    unpack: int


@lru_cache(maxsize=16)
def _costs(field: FiniteField, multipliers: Multipliers) -> _Costs:
    single, lanes = (FieldKernels(field, m) for m in (multipliers.single, multipliers.main))

    def step(kernels: FieldKernels) -> int:
        """About what a turn of the Miller loop calls."""
        calls = [(14, kernels.mul_prepared), (11, kernels.reduce((1,))), (36, kernels.sum((1, 1)))]
        calls += [(8, kernels.frobenius), (6, kernels.root)]
        calls += [(13, kernels.prepare)] if kernels.prepared_words else []
        return sum(times * kernels.cost(routine) for times, routine in calls)

    return _Costs(single, lanes, step(lanes) / step(single), *map(lanes.cost, lanes.moves(single)))


@lru_cache(maxsize=16)
def lane_use(field: FiniteField, multipliers: Multipliers) -> LaneUse:
    costs = _costs(field, multipliers)
    single, lanes, count, cost = costs.single, costs.lanes, costs.lanes.lanes, costs.lanes.cost
    is_cached = 8 * lanes.element_words <= _CACHED_ELEMENT_BYTES
    in_cache, outside = (ceil(costs.pass_time / s) for s in _SHARES)
    only_on_zen = not is_cached and lanes.unit == 4 and in_cache <= count < outside
    fewest = in_cache if is_cached or only_on_zen else outside
    batch = cost(lanes.mul) + 2 * costs.pack + costs.unpack
    return LaneUse(
        max(fewest, 2) if fewest <= count else None,
        cost(lanes.mul) / cost(single.mul) / _SHARES[not (is_cached or only_on_zen)],
        batch < _SHARE_OF_PRODUCTS * count * cost(single.mul),
        only_on_zen=only_on_zen,
    )


def segments(
    field: FiniteField,
    multipliers: Multipliers,
    entries: Mapping[str, Routine],
    turns: int,
    each: int,
) -> Segments | None:
    """For a loop of so many turns, and segments of `each`. Times are in single turns."""
    costs, use = _costs(field, multipliers), lane_use(field, multipliers)
    if not (use.min_per_pass and turns):
        return None
    lanes, turn = costs.lanes.lanes, costs.single.cost(entries["miller_step"])
    jump, merge = costs.single.cost(entries["miller_jump"]) / turn, _MERGE_TURNS
    is_cached = 8 * costs.lanes.element_words <= _CACHED_ELEMENT_BYTES
    in_lanes = costs.pass_time / _SHARES[not (is_cached or use.only_on_zen)]
    moves = _MOVED_ELEMENTS[field.characteristic] * (costs.pack + costs.unpack) / turn
    count, left_over = divmod(turns, each)

    def time(pairs: int) -> float:
        passes, rest = divmod(pairs * count, lanes)
        one_pass = each * in_lanes + moves
        last = one_pass if rest >= (use.min_per_pass or 0) else rest * each
        alone = pairs * (left_over + (count - 1) * jump + merge)
        return passes * one_pass + last + alone + lanes * merge

    counts = range(1, lanes + 1)
    least = max((n + 1 for n in counts if time(n) >= n * turns), default=1)
    most = next((n for n in counts if time(n) > turns * in_lanes + lanes * merge), lanes)
    return Segments(each, least, most) if least < lanes else None
