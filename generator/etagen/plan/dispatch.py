"""The plan for a whole architecture: one for each of its levels, behind one interface.

Every level that can meet the request is built. The oldest must be there, so that the bundle runs
on every processor, and it does without the options that it cannot meet.
"""

from collections import ChainMap
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import Any

from etagen.errors import NoSuchCombinationError
from etagen.plan.base import Plan
from etagen.plan.machine import describe_machine
from etagen.plan.request import Choice, Request, flag
from etagen.targets import FAMILIES, Family, Level, host_family

LEVEL_NAMES = [level.name for family in FAMILIES.values() for level in family.levels]

_MULTIPLIER = {"mul": "auto", "window": None, "karatsuba": "auto"}
_RELAXATIONS: tuple[dict[str, Any], ...] = ({"emit": "c"}, {"unroll": "auto"}, _MULTIPLIER)
"""What the oldest level may do without, the least first."""


def architecture_for(request: Request) -> Family | None:
    """The architecture whose levels the bundle chooses among. None for one instruction set."""
    if request.sets("isa"):
        return FAMILIES.get(request.isa.strip().lower().replace("_", "-"))
    is_assembly = request.sets("emit") and request.emit.strip().lower() != "c"
    return FAMILIES["x86-64"] if is_assembly else host_family()


def levels_for(family: Family, request: Request, characteristic: int) -> list[Level]:
    """The levels that this field gains from. Characteristic 0 stands for the prime fields."""
    levels = [level for level in family.levels if characteristic in level.characteristics]
    has_table = request.sets("window") or request.mul.strip().lower().startswith("comb")
    return [level for level in levels if not (has_table and level.is_for_carryless)]


def over_levels(
    request: Request, family: Family, levels: list[Level], plan_for: Callable[[Request], Plan]
) -> Plan:
    plans, refusals = _attempts(request, levels, plan_for)
    if not plans:
        raise refusals[levels[len(levels) // 2]]
    oldest, named_mode = levels[0], list(plans.values())[-1].named_mode
    requests = {level: replace(request, isa=level.isa) for level in plans}
    if oldest in refusals:
        requests = {oldest: _relaxed(replace(request, isa=oldest.isa), plan_for), **requests}
    alike = _in_one_mode(list(requests.values()), plan_for)
    variants = [
        replace(plan, prefix=f"{plan.prefix}_{level.name}")
        for level, plan in zip(requests, alike, strict=True)
    ]
    lanes = max(variant.method.lanes for variant in variants)
    choices = list(describe_machine(request, family.front, "c", alike[-1].method.mode, lanes))
    for own, variant in zip(requests.values(), variants, strict=True):
        choices.append(_describe_level(request, own, variant))
    choices += [Choice(f"no {n.isa}", str(refusals[n]), "") for n in levels if n not in requests]
    # The newest stands for all, where one must.
    front = replace(alike[-1].method, target=family.front, lanes=lanes, choices=tuple(choices))
    return replace(alike[-1], method=front, variants=tuple(variants), named_mode=named_mode)


def _in_one_mode(requests: list[Request], plan_for: Callable[[Request], Plan]) -> list[Plan]:
    """All have the same interface: lanes that pay on one level are on each, or else on none."""
    plans = [plan_for(request) for request in requests]

    def in_mode(mode: str) -> list[Plan]:
        pairs = zip(requests, plans, strict=True)
        return [p if p.method.mode == mode else plan_for(replace(r, mode=mode)) for r, p in pairs]

    if any(plan.method.mode == "vertical" for plan in plans):
        with suppress(NoSuchCombinationError):
            return in_mode("vertical")
    return in_mode(plans[-1].named_mode)


def _attempts(
    request: Request, levels: list[Level], plan_for: Callable[[Request], Plan]
) -> tuple[dict[Level, Plan], dict[Level, NoSuchCombinationError]]:
    plans, refusals = {}, {}
    for level in levels:
        try:
            plans[level] = plan_for(replace(request, isa=level.isa))
        except NoSuchCombinationError as refusal:
            refusals[level] = refusal
    return plans, refusals


def _relaxed(request: Request, plan_for: Callable[[Request], Plan]) -> Request:
    """The request, less the fewest options that stand in the way of a plan."""
    for chosen in (own for size in (1, 2, 3) for own in combinations(_RELAXATIONS, size)):
        with suppress(NoSuchCombinationError):
            plan_for(relaxed := Request.of(dict(ChainMap(*chosen, vars(request)))))
            return relaxed
    return request


def _describe_level(asked: Request, own: Request, plan: Plan) -> Choice:
    names = (name for name in ("emit", "unroll", *_MULTIPLIER) if asked.sets(name))
    lost = [f"{flag(n)} {getattr(asked, n)}" for n in names if getattr(own, n) != getattr(asked, n)]
    reason = f"it cannot have {' or '.join(lost)}" * bool(lost)
    return Choice(f"on {own.isa}", plan.summary, reason)
