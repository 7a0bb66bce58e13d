"""The Miller loop of the ate pairings, with its point on the twist.

At a point of G1, a line has three coefficients in F_p^12. Factors from a subfield are left out,
since the final exponentiation removes them.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import lru_cache, partial
from itertools import groupby
from typing import Any, NamedTuple

from etagen.algebra.prime.curves import PrimeCurve
from etagen.algebra.prime.pairing import Kind
from etagen.formulas.chains import signed_bits
from etagen.formulas.groups import Affine, Point
from etagen.formulas.prime.fp2 import Fp2, like, parameters
from etagen.formulas.prime.points import doubled, endomorphism
from etagen.formulas.prime.tower import (
    POWERS_OF_W,
    Numbers,
    Sparse,
    dense,
    fp12_sqr,
    polynomial_product,
    product,
)
from etagen.language import Element, Mask, repeat, select
from etagen.language.routines import library_routine as routine


class Step(Enum):
    """What is added to the running point t."""

    DOUBLE = auto()
    Q = auto()
    MINUS_Q = auto()
    PSI_Q = auto()
    MINUS_PSI_PSI_Q = auto()


Turn = tuple[Step, ...]
"""One step or two. Each gives a line."""


class Line(NamedTuple):
    """Its factors."""

    of_y: Fp2
    of_x: Fp2
    of_1: Fp2


class PointAndLine(NamedTuple):
    t: Point[Fp2]
    line: Line


class MillerState(NamedTuple):
    f: Numbers
    t: Point[Fp2]


def schedule() -> tuple[Step, list[Turn]]:
    """Where t starts, and the turns of the loop."""
    return schedule_for(parameters().curve, parameters().kind)


@lru_cache(maxsize=4)
def schedule_for(curve: PrimeCurve, kind: Kind) -> tuple[Step, list[Turn]]:
    is_optimal = kind == "optimal-ate" and curve.family == "bn"
    first, *digits = signed_bits(6 * curve.u + 2 if is_optimal else curve.trace - 1)
    added = {1: (Step.Q,), 0: (), -1: (Step.MINUS_Q,)}
    turns: list[Turn] = [(Step.DOUBLE, *added[digit]) for digit in digits]
    return added[first][0], turns + [(Step.PSI_Q, Step.MINUS_PSI_PSI_Q)] * is_optimal


def addend(q: Affine[Fp2], step: Step) -> Affine[Fp2]:
    point = Point(*q, like(q.x, 1))
    for _ in range({Step.PSI_Q: 1, Step.MINUS_PSI_PSI_Q: 2}.get(step, 0)):
        point = endomorphism(point)
    return Affine(point.x, -point.y if step in (Step.MINUS_Q, Step.MINUS_PSI_PSI_Q) else point.y)


def start(q: Affine[Fp2]) -> Point[Fp2]:
    return Point(*addend(q, schedule()[0]), like(q.x, 1))


@routine("r = 2t, and the tangent at t.")
def line_of_double(t: Point[Fp2]) -> PointAndLine:
    point, line = doubled(t)
    return PointAndLine(point, Line(*line))


@routine("r = t + q, and the line through them.")
def line_of_sum(t: Point[Fp2], q: Affine[Fp2]) -> PointAndLine:
    rise, run = (t.y - q.y * t.z).reduced("rise"), (t.x - q.x * t.z).reduced("run")
    square = run.square().reduced("run_sq")
    cube, g = (run * square).reduced("run_cubed"), (t.x * square).reduced("g")
    h = (t.z * rise.square().reduced("rise_sq") + cube - 2 * g).reduced("h")
    point = Point(run * h, rise * (g - h) - t.y * cube, t.z * cube)
    return PointAndLine(point, Line(run, -rise, rise * q.x - run * q.y))


def walk(
    t: Point[Fp2], q: Affine[Fp2], turn: Turn, use: Callable[[Line], Any]
) -> tuple[Point[Fp2], list[Any]]:
    """The next t, and what `use` makes of each line on the way."""
    results = []
    for step in turn:
        t, line = line_of_double(t) if step is Step.DOUBLE else line_of_sum(t, addend(q, step))
        results.append(use(line))
    return t, results


@routine("r = the line's value at p, by rising powers of w.")
def line_at(line: Line, p: Affine[Element]) -> Numbers:
    value = line.of_y * p.y, line.of_x * p.x, line.of_1
    return value if parameters().curve.twist == "D" else value[::-1]


def _spread(value: Numbers) -> Sparse:
    """The value of one line or of two, by the power of w."""
    is_d = parameters().curve.twist == "D"
    powers = {3: (0, 1, 3), 5: (0, 1, 2, 3, 4)} if is_d else {3: (0, 2, 3), 5: (0, 2, 3, 4, 5)}
    by_power = dict(zip(powers[len(value)], value, strict=True))
    return [by_power.get(power) for power in range(6)]


def _in_tower_order(value: Numbers) -> Sparse:
    return [_spread(value)[power] for power in POWERS_OF_W]


@routine("r = f * a, for f in F_p^12 and the value a of a line.")
def times_line(f: Numbers, a: Numbers) -> Numbers:
    return product(f, _in_tower_order(a))


@routine("r = the five coefficients of a * b, for the values of two lines.")
def line_times_line(a: Numbers, b: Numbers) -> Numbers:
    return dense(polynomial_product(_spread(a), _spread(b)))


@routine("r = f * a, for f in F_p^12 and the product a of two lines.")
def times_two_lines(f: Numbers, a: Numbers) -> Numbers:
    return product(f, _in_tower_order(a))


def times_values(f: Numbers, values: Sequence[Numbers]) -> Numbers:
    """Of one line or two. Two cost less together."""
    return (
        times_line(f, *values) if len(values) == 1 else times_two_lines(f, line_times_line(*values))
    )


def absorb(f: Numbers | None, turn: Turn, values: Sequence[Numbers]) -> Numbers:
    """f after a turn with these lines. Before the first turn it is None."""
    if f is not None:
        return times_values(fp12_sqr(f) if Step.DOUBLE in turn else f, values)
    f = tuple(part or like(values[0][0], 0) for part in _in_tower_order(values[0]))
    return times_values(f, values[1:]) if values[1:] else f


def name_of(turn: Turn) -> str:
    return "_and_".join(step.name.lower() for step in turn)


@routine(
    "r = the state after one turn of the Miller loop for p and q.",
    lambda turn, **_: f"miller_{name_of(turn)}",
)
def _turn(state: MillerState, p: Affine[Element], q: Affine[Fp2], turn: Turn) -> MillerState:
    t, values = walk(state.t, q, turn, partial(line_at, p=p))
    return MillerState(absorb(state.f, turn, values), t)


def in_turns(step: Callable[..., Any], state: Any, turns: Sequence[Turn]) -> Any:
    """Turns that are alike make a loop."""
    for turn, run in groupby(turns):
        own, count = partial(step, turn=turn), len(list(run))
        state = own(state) if count == 1 else repeat(count, own, state, unrollable=True)
    return state


@routine("r = the Miller function of q at p.")
def miller_loop(p: Affine[Element], q: Affine[Fp2]) -> Numbers:
    first, *turns = schedule()[1]
    t, values = walk(start(q), q, first, partial(line_at, p=p))
    state = MillerState(absorb(None, first, values), t)
    f: Numbers = in_turns(partial(_turn, p=p, q=q), state, turns).f
    return f


def prepare(q: Affine[Fp2], is_valid: Mask) -> tuple[Line, ...]:
    t, lines = start(q), []
    for turn in schedule()[1]:
        t, kept = walk(t, q, turn, lambda line: select(is_valid, line, 0))
        lines += kept
    return tuple(lines)


def prepared_loop(lines: Sequence[Line], _: Affine[Fp2], p: Affine[Element]) -> Numbers | None:
    f, rest = None, iter(lines)
    for turn in schedule()[1]:
        f = absorb(f, turn, [line_at(next(rest), p) for _ in turn])
    return f
