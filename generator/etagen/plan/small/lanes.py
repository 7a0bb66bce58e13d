"""Whether a batch is faster in lanes, judged by the operations in the kernels.

Counts flatter the lanes, which need more memory. The margins are the worst that was measured, so
that a batch is never slower than single calls.
"""

from functools import lru_cache
from math import ceil

from etagen.algebra.small.field import FiniteField
from etagen.ir import Routine
from etagen.ir.analysis import cost_in_operations
from etagen.kernels.small.field import FieldKernels
from etagen.kernels.small.transpose import Transposition
from etagen.plan.base import LaneUse
from etagen.plan.small.multiplication import Multipliers

_CACHED_ELEMENT_BYTES = 1024
"""With larger elements, a step of the Miller loop outgrows a first-level cache of 32 KB."""

_SHARES = 0.9, 0.7
"""Of the counted gain, what a pairing can be trusted to keep: in that cache, and outside.
Zen 3 keeps the first outside it too."""

_SHARE_OF_PRODUCTS = 0.8


@lru_cache(maxsize=16)
def lane_use(field: FiniteField, multipliers: Multipliers) -> LaneUse:
    single, lanes = (FieldKernels(field, m) for m in (multipliers.single, multipliers.main))
    count, moves = lanes.layout.lanes, Transposition(lanes.layout, single.layout, field.degree)

    def cost(routine: Routine) -> int:
        return cost_in_operations(routine, lanes.layout.abilities.carryless_cost)

    def step(kernels: FieldKernels) -> int:
        """About what a step of the Miller loop calls."""
        calls = [(7, kernels.mul_prepared), (4, kernels.reduce((1,))), (16, kernels.sum((1, 1)))]
        calls += [(2, kernels.frobenius), (2, kernels.root)]
        calls += [(4, kernels.prepare)] if kernels.prepared_words else []
        return sum(times * cost(routine) for times, routine in calls)

    is_cached = 8 * lanes.element_words <= _CACHED_ELEMENT_BYTES
    in_cache, outside = (ceil(step(lanes) / step(single) / s) for s in _SHARES)
    only_on_zen_3 = not is_cached and lanes.unit == 4 and in_cache <= count < outside
    fewest = in_cache if is_cached or only_on_zen_3 else outside
    batch = cost(lanes.mul) + 2 * cost(moves.pack) + cost(moves.unpack)
    return LaneUse(
        max(fewest, 2) if fewest <= count else None,
        cost(lanes.mul) / cost(single.mul) / _SHARES[not (is_cached or only_on_zen_3)],
        batch < _SHARE_OF_PRODUCTS * count * cost(single.mul),
        only_on_zen_3,
    )
