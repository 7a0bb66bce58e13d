"""Which functions on arrays work on packed elements where they stand."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from etagen.ir import Routine
from etagen.ir.analysis import cost_in_operations
from etagen.kernels.arrays import MOST_BLOCKS, Packed
from etagen.language import Element
from etagen.language.shapes import leaves
from etagen.operations.entries import Entries
from etagen.operations.on_arrays import OnArrays
from etagen.operations.users import UserRoutine
from etagen.plan.base import Plan
from etagen.plan.passes import Pass

_CALL_COST = 12
"""The operations that move one element between an array and a routine."""


@dataclass(frozen=True)
class PackedRoutines:
    kernels: Packed
    routines: dict[str, Routine]
    """Each under the name of the single entry that it runs on arrays."""


def plan_packed(
    plan: Plan, single: Entries, formulas: Sequence[UserRoutine], passes: Mapping[str, Pass]
) -> PackedRoutines | None:
    if (kernels := plan.family.packed(plan.method)) is None:
        return None
    maker = OnArrays(kernels, single.tracer.setting, single.tracer.kernels.element_words)
    weight, field = plan.method.target.abilities.carryless_cost, single.by_subject["field"]

    def cost(routine: Routine) -> int:
        return cost_in_operations(routine, weight)

    def paying(own: Routine | None, *rivals: float) -> Routine | None:
        if own is None:
            return None
        limit = min(rivals) + _CALL_COST * len(own.parameters)
        return own if cost(own) < MOST_BLOCKS * kernels.lanes * limit else None

    found = {"add": maker.add(), "mul": maker.mul(), "dot": maker.dot()}
    if "inverses" in field:
        inverse = maker.each("inv", lambda a, _: [a[0].inverse()], ("r", "a"))
        found["inv"] = paying(inverse, 3 * (cost(field["mul"]) + _CALL_COST))
    for own in formulas:
        rivals = [float(cost(single.by_subject["formulas"][own.key]))]
        if lanes := passes.get(own.key):
            rivals.append(cost(lanes.routine) / plan.method.lanes)
        assert plan.family.asked.formulas is not None
        running = plan.family.asked.formulas.running(own.formula)
        found[own.key] = paying(_of_users(maker, own, running), *rivals)
    return PackedRoutines(kernels, {name: own for name, own in found.items() if own})


def _of_users(
    maker: OnArrays, routine: UserRoutine, running: AbstractContextManager[None]
) -> Routine | None:
    """A user's formula on packed arrays. None if it is too long, or takes more than elements."""
    outputs, inputs, fixed = (routine.ports_in(place) for place in ("out", "in", "fixed"))
    held = [leaf for port in fixed for leaf in port.shape.leaves]
    if any(shape.kind is not Element for shape in (*held, *(p.shape for p in outputs + inputs))):
        return None

    def results(items: list[Element], constants: list[Element]) -> list[Element]:
        raws = (own.raw for own in constants)
        trees = tuple(port.shape.filled(raws) for port in fixed)
        return list(leaves(routine.entry.function(tuple(items), trees)))

    names = [port.name for port in outputs], [port.name for port in inputs]
    with running:
        return maker.each(routine.key, results, names, len(held))
