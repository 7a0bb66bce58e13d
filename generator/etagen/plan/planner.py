"""From a request to its plan."""

from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from etagen.errors import NoSuchCombinationError
from etagen.notation import PrimePower, check_prefix, parse_field
from etagen.notation.moduli import RING, parse_ring
from etagen.notation.prefix import MAX_LENGTH
from etagen.plan.base import Family, Plan
from etagen.plan.bindings import check_bindings
from etagen.plan.dispatch import architecture_for, levels_for, over_levels
from etagen.plan.prime.family import PrimeFamily
from etagen.plan.request import Request, flag
from etagen.plan.small.family import SmallFamily
from etagen.plan.small.ring import RingFamily
from etagen.progress import Progress, silent

_FAMILIES = (SmallFamily, PrimeFamily)


def make_plan(request: Request, progress: Progress = silent) -> Plan:
    family, architecture = _family(request, progress), architecture_for(request)
    if request.formulas:
        request.formulas.routines  # noqa: B018 (a mistake in the file comes before any search)
    plan_for = cache(partial(_plan, family))
    if architecture is None:
        return replace(plan_for(request), request=request)
    levels = levels_for(architecture, request, family.characteristic * (family.kind == "small"))
    return replace(over_levels(request, architecture, levels, plan_for), request=request)


def _family(request: Request, progress: Progress) -> Family:
    if request.field.startswith(RING):
        _refuse_foreign(request, SmallFamily)
        return RingFamily(request, parse_ring(request.field.removeprefix(RING)), progress)
    field = parse_field(request.field)
    _refuse_foreign(request, SmallFamily if isinstance(field, PrimePower) else PrimeFamily)
    if isinstance(field, PrimePower):
        return SmallFamily(request, field, progress)
    return PrimeFamily(request, field)


def in_named_mode(plan: Plan) -> Plan:
    """Without the lanes that nobody asked for, where single calls are what is timed."""
    if plan.request is None or plan.method.mode == plan.named_mode:
        return plan
    return make_plan(replace(plan.request, mode=plan.named_mode))


def _plan(family: Family, request: Request) -> Plan:
    """The plan for one instruction set. `request` is the user's, with that level's options."""
    asked = family.asked
    is_open = not (asked.sets("mode") or asked.lanes)
    # Whatever can be refused at once comes before the searches.
    family.only_field  # noqa: B018 (it refuses the pairing's options beside --only field)
    method = family.method(replace(request, mode=None) if is_open else request)
    prefix = check_prefix(family.stem[:MAX_LENGTH] if asked.prefix is None else asked.prefix)
    check_bindings(asked, method.emit, prefix)
    plan = Plan(family, method, prefix, method.mode)
    family.choices(method)
    if method.mode == "vertical":
        return plan
    if request.mode == "vertical":
        return replace(plan, method=family.with_lanes(request, method))
    if is_open and not request.sets("mode"):
        with suppress(NoSuchCombinationError):
            vertical = replace(plan, method=family.with_lanes(request, method))
            return vertical if vertical.uses_lanes else plan
    return plan


def _refuse_foreign(request: Request, own: type[Family]) -> None:
    mul = request.mul.strip().lower()
    for other in (family for family in _FAMILIES if family is not own):
        if mul in other.multipliers:
            raise NoSuchCombinationError(f"--mul {mul} is for {other.title}. Use --mul auto.")
        for name in filter(request.sets, other.options):
            raise NoSuchCombinationError(f"{flag(name)} is for {other.title}. Leave it out.")
