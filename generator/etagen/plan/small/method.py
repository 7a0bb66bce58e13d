"""Chooses how to compute: the instruction set, the mode, the lanes and the multiplier."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product

from etagen.errors import EtagenError, NoSuchCombinationError
from etagen.formulas.small.setting import SCHEDULES
from etagen.notation import PrimePower
from etagen.plan.base import Method
from etagen.plan.machine import (
    MAX_LANES,
    MAX_STACK_BYTES,
    MODES,
    choose_machine,
    describe_machine,
    lanes_refusal,
    names_a_method,
    stack_refusal,
)
from etagen.plan.request import Choice, Request, one_of, shown
from etagen.plan.small.multiplication import (
    METHODS,
    ONE_CHARACTERISTIC,
    WINDOWS,
    Multipliers,
    Workshop,
    has_window,
    methods_for,
    parse_splits,
    register_lanes,
    towers,
)
from etagen.targets import TARGETS, Target, find_target, native_target

MAX_UNROLLED_COST = 250_000
"""A C compiler takes many minutes and gigabytes over a function of this many operations."""

_WITH_TOWER = 0.75
"""What is left of a step where the products of F_q^3 go side by side, as measured."""

WORTH_SUGGESTING = 1.5
"""How many times faster a comb must be for the summary to point to it."""
WORTH_ANOTHER_LEVEL = 1.1


@dataclass(frozen=True, kw_only=True)
class SmallMethod(Method):
    multipliers: Multipliers
    schedule: str
    allowed: tuple[str, ...]
    """The methods that the request left open."""
    forces_lanes: bool


def choose_method(request: Request, field: PrimePower) -> SmallMethod:
    p = field.characteristic
    target, emit, unroll = choose_machine(request)
    mul, splits = _asked_method(request, p), parse_splits(request.karatsuba)
    schedules = _open_schedules(request, p)
    mode = _choose_mode(request, target, mul, p)
    existing = _fitting_lanes(
        request, target, mode, _existing_methods(request, target, mode, mul, p)
    )
    allowed = tuple(m for m in existing if m == mul or request.variable_time or not has_window(m))

    if splits == ():
        allowed = tuple(filter(has_window, allowed))
        if not allowed:
            raise NoSuchCombinationError(
                "--karatsuba none is for combs. Use --mul comb, or leave it out."
            )

    workshop = Workshop(field, target.abilities, mode == "vertical", unroll == "full")
    cost, multipliers, schedule = _cheapest(
        workshop.candidates(allowed, request.window, splits), schedules
    )
    workshop.check_splits(multipliers)
    if (table_bytes := 8 * multipliers.single.prepared_words) > MAX_STACK_BYTES:
        raise stack_refusal(table_bytes)
    if unroll == "full" and max(multipliers.main.cost, multipliers.single.cost) > MAX_UNROLLED_COST:
        raise NoSuchCombinationError(
            f"--unroll full would write more than the limit of {MAX_UNROLLED_COST:,} operations "
            "for one multiplication. Use --unroll auto."
        )
    lanes = request.lanes or multipliers.main.layout.lanes
    notes = []
    if allowed != existing and splits is None:
        gain = cost / _cheapest(workshop.candidates(existing, None, None), schedules)[0]
        if gain >= WORTH_SUGGESTING:
            notes.append(
                f"If no operand is secret, --variable-time may be {gain:.1f} times as fast."
            )
    if (better := _better_level(target, emit)) and multipliers.recipe.mul == "clmul":
        candidates = replace(workshop, abilities=better.abilities).candidates(allowed, None, splits)
        if (gain := cost / _cheapest(candidates, schedules)[0]) >= WORTH_ANOTHER_LEVEL:
            notes.append(
                f"This processor has VPCLMULQDQ: by the cost model, --isa {better.name} multiplies "
                f"{gain:.1f} times as fast here."
            )
    choices = (
        *describe_machine(request, target, emit, mode, lanes),
        *_describe(multipliers, request, mul),
    )
    return SmallMethod(
        target=target,
        mode=mode,
        lanes=lanes,
        multipliers=multipliers,
        schedule=schedule,
        unroll=unroll,
        emit=emit,
        allowed=allowed,
        choices=choices,
        notes=tuple(notes),
        is_user_chosen=names_a_method(request),
        forces_lanes=mode == "vertical" and (has_window(mul) or mul == "bitslice"),
    )


def _better_level(target: Target, emit: str) -> Target | None:
    """This machine's, if it has wider carry-less products than the target uses."""
    abilities, native = target.abilities, native_target(emit)
    is_narrow = abilities.carryless_multiply and not abilities.wide_carryless
    is_here = target.architecture == native.architecture and native.abilities.wide_carryless
    return find_target(native.name.replace("+adx", "")) if is_narrow and is_here else None


def with_single_multiplier(method: SmallMethod, other: Multipliers) -> SmallMethod:
    own = Choice("one product", other.single.description, "")
    choices = tuple(own if choice.subject == own.subject else choice for choice in method.choices)
    multipliers = replace(method.multipliers, single=other.single, single_mul=other.single_mul)
    return replace(method, multipliers=multipliers, choices=choices)


def alternatives(request: Request, field: PrimePower) -> list[Request]:
    """The request with every distinct multiplier that it leaves open, the cheapest first."""
    method = choose_method(request, field)
    vertical, unrolled = method.mode == "vertical", method.unroll == "full"
    workshop = Workshop(field, method.target.abilities, vertical, unrolled)
    asked = parse_splits(request.karatsuba)
    tops = [ways for depth in range(4) for ways in product((2, 3, 5), repeat=depth)]
    distinct: dict[str, Multipliers] = {}
    for splits in [asked] if asked is not None else [None, *tops]:
        for candidate in workshop.candidates(method.allowed, request.window, splits):
            distinct.setdefault(candidate.main.description, candidate)
    options = product(distinct.values(), _open_schedules(request, field.characteristic))
    return [
        replace(
            request,
            mode=method.mode,
            mul=candidate.recipe.mul,
            window=candidate.recipe.window,
            karatsuba=candidate.recipe.karatsuba,
            schedule=schedule,
        )
        for candidate, schedule in sorted(options, key=lambda option: _step_cost(*option))
    ]


def _open_schedules(request: Request, characteristic: int) -> list[str]:
    own = SCHEDULES[characteristic]
    schedule = one_of(
        "schedule", request.schedule, ("auto", "papers", *SCHEDULES[2] | SCHEDULES[3])
    )
    if schedule == "papers":
        return [name for name in own if name != "merged"]
    if schedule not in ("auto", *own):
        other = "three" if characteristic == 2 else "two"
        raise NoSuchCombinationError(
            f"--schedule {schedule} is for characteristic {other}. Leave it out."
        )
    return [*own] if schedule == "auto" else [schedule]


def _step_cost(multipliers: Multipliers, schedule: str) -> float:
    """Of one step of the Miller loop, for one instance."""
    counts = SCHEDULES[multipliers.main.layout.characteristic][schedule]
    cost = multipliers.cost(counts.multiplications, counts.tables) / counts.steps
    has_tower = schedule == "merged" and not multipliers.lanes and towers(multipliers)[0]
    return cost * _WITH_TOWER if has_tower else cost


def _cheapest(
    candidates: Iterable[Multipliers], schedules: list[str]
) -> tuple[float, Multipliers, str]:
    options = ((_step_cost(*option), *option) for option in product(candidates, schedules))
    return min(options, key=lambda option: option[0])


def _asked_method(request: Request, p: int) -> str:
    mul, window = one_of("mul", request.mul, ("auto", *METHODS)), request.window
    if ONE_CHARACTERISTIC.get(mul, p) != p:
        raise NoSuchCombinationError(
            f"--mul {mul} is for characteristic {ONE_CHARACTERISTIC[mul]}. Use --mul auto."
        )
    if window is None:
        return mul
    windows = WINDOWS[p]
    if window not in windows:
        raise EtagenError(
            f"--window {shown(window)} is outside the limit of 1 to {windows[-1]} "
            f"{'bits' if p == 2 else 'trits'}. Use --window {min(max(window, 1), windows[-1])}."
        )
    if mul != "auto" and not has_window(mul):
        raise NoSuchCombinationError(f"--mul {mul} has no window. Leave out --window.")
    return "comb" if mul == "auto" else mul


def _modes_with(target: Target, mul: str, p: int) -> list[str]:
    """The first is the fastest for one operation."""
    methods = {mode: methods_for(target.abilities, mode, p) for mode in MODES}
    return [mode for mode in MODES if methods[mode] and mul in ("auto", *methods[mode])]


def _choose_mode(request: Request, target: Target, mul: str, p: int) -> str:
    if request.sets("mode"):
        return one_of("mode", str(request.mode), MODES)
    if request.lanes not in (None, 1):
        return "vertical"
    return (_modes_with(target, mul, p) or _modes_with(target, "auto", p))[0]


def _existing_methods(
    request: Request, target: Target, mode: str, mul: str, p: int
) -> tuple[str, ...]:
    methods, modes = methods_for(target.abilities, mode, p), _modes_with(target, mul, p)
    if mode in modes:
        return methods if mul == "auto" else (mul,)
    nearest = [f"--mode {other}" for other in modes[:1]]
    nearest += [f"--mul {other}" for other in methods[:1] if request.window is None]
    targets = sorted(TARGETS.values(), key=lambda other: other.architecture != target.architecture)
    nearest += [f"--isa {t.name}" for t in targets if mode in _modes_with(t, mul, p)][:1]
    missing = f"--mul {mul} in {mode} mode" if methods else f"{mode} mode ({MODES[mode]})"
    advice = ", or ".join(nearest) or next(
        f"--isa {t.name} --mode {other}"
        for t in TARGETS.values()
        for other in _modes_with(t, mul, p)
    )
    raise NoSuchCombinationError(f"--isa {target.name} has no {missing}. Use {advice}.")


def _fitting_lanes(
    request: Request, target: Target, mode: str, methods: tuple[str, ...]
) -> tuple[str, ...]:
    lanes = request.lanes
    if lanes is None or (lanes == 1 and mode != "vertical"):
        return methods
    if mode != "vertical":
        raise lanes_refusal(lanes, mode, 1)
    counts = {mul: register_lanes(target.abilities, mul) for mul in methods}
    fitting = tuple(mul for mul in methods if lanes % counts[mul] == 0 and 0 < lanes <= MAX_LANES)
    usable = [m for m in methods if len(methods) == 1 or request.variable_time or not has_window(m)]
    if not set(fitting).intersection(usable):
        raise lanes_refusal(lanes, mode, min(counts[mul] for mul in usable))
    return fitting


def _describe(multipliers: Multipliers, request: Request, asked: str) -> list[Choice]:
    kind = "" if request.variable_time else " that is constant time"
    reason = f"by the cost model, the fastest{kind}" if asked == "auto" else "as asked"
    choices = [
        Choice("multiplier", multipliers.recipe.mul, reason),
        Choice("one product", multipliers.single.description, ""),
    ]
    if multipliers.lanes:
        choices.append(Choice("in lanes", multipliers.lanes.description, ""))
    return choices
