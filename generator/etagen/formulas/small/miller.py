"""What the eta_T loops of both characteristics share.

A step takes roots of p's coordinates (x, y), raises q's (v, w) to the p-th power, and multiplies
f by a line. Since f is never squared, it is a plain product of lines: lanes and threads can take
segments of the loop in any order.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from etagen.formulas.groups import Affine, Group
from etagen.formulas.pairing import Pair, Trace, for_pair
from etagen.formulas.small.powers import frobenius_power
from etagen.formulas.small.vectors import Fq
from etagen.language import Element, Mask, field, repeat, select, sweep
from etagen.language.routines import library_routine as routine
from etagen.language.shapes import Shape
from etagen.language.values import Count

Point = Affine[Element]


class MillerPoints(NamedTuple):
    q: Point
    p: Point


class MillerState(NamedTuple):
    f: Fq
    points: MillerPoints


class Segment(NamedTuple):
    f: Fq
    points: MillerPoints
    is_affine: Mask
    """Otherwise its lines count as 1."""


Times = Callable[[Fq, Sequence[MillerPoints]], Fq]
"""f times the lines of steps in a row, up to a factor that the final exponentiation drops."""


@dataclass(frozen=True, eq=False)
class Schedule:
    """A way to multiply by lines. The counts are those of a turn of the loop, for choosing one."""

    first: Callable[[Point, Point], MillerState]
    """The state before the first step."""
    times_line: Callable[[Fq, MillerPoints], Fq]
    multiplications: int
    tables: int
    steps: int = 1
    """The steps in one turn of the loop."""
    times_turn: Times | None = None
    """If that has several."""

    def turns(self, degree: int) -> int:
        return degree // 2 // self.steps

    def take(self, state: MillerState, count: int) -> MillerState:
        f, path = state.f, [state.points]
        for _ in range(count):
            path.append(_next(path[-1]))
        if self.times_turn and count == self.steps:
            return MillerState(self.times_turn(f, path[1:]), path[-1])
        for points in path[1:]:
            f = self.times_line(f, points)
        return MillerState(f, path[-1])

    def loop(self, p: Point, q: Point) -> Fq:
        return miller_loop(p, q, self)

    def parts(self, trace: Trace, pair: Shape, gt: Group, degree: int, segment_turns: int) -> None:
        segment = trace("miller_begin", miller_begin, pair, self, gt)
        f, points, _ = segment.parts
        turns = Shape(Count, size=max(self.turns(degree), 1))
        trace("miller_step", miller_step, Shape(MillerState, (f, points)), self)
        trace("miller_segment", miller_segment, segment, turns, self, batch=True)
        trace("miller_skip", miller_skip, points)
        trace("miller_jump", miller_jump, points, segment_turns * self.steps)
        trace("miller_from_end", miller_from_end, points, self)


def _next(points: MillerPoints) -> MillerPoints:
    (v, w), (x, y) = points
    p = Affine(x.root().reduced("x"), y.root().reduced("y"))
    return MillerPoints(Affine(v.frobenius().reduced("v"), w.frobenius().reduced("w")), p)


@routine("r = the state of the Miller loop for the points p and q, once only whole turns are left.")
def miller_start(p: Point, q: Point, schedule: Schedule) -> MillerState:
    return schedule.take(schedule.first(p, q), field().degree // 2 % schedule.steps)


@routine(
    "r = the state after one turn of the Miller loop. In each of its steps, q's coordinates (v, w) "
    "go through the Frobenius map, and roots are taken of p's (x, y)."
)
def miller_step(state: MillerState, schedule: Schedule) -> MillerState:
    return schedule.take(state, schedule.steps)


@routine(
    "r = a Miller function of the points p and q. It is the eta_T loop of Beuchat et al., "
    '"Multi-core Implementation of the Tate Pairing over Supersingular Elliptic Curves", from the '
    "multiple of p that makes the final exponentiation give the reduced Tate pairing and not a "
    "fixed power of it."
)
def miller_loop(p: Point, q: Point, schedule: Schedule) -> Fq:
    turns, first = schedule.turns(field().degree), miller_start(p, q, schedule)
    return repeat(turns, lambda state: miller_step(state, schedule), first, unrollable=True).f


@routine("r = the start of a pair's Miller loop. f is 1 at infinity, and 0 for an invalid point.")
def miller_begin(pair: Pair, schedule: Schedule, gt: Group) -> Segment:
    f, points = miller_start(pair.p, pair.q, schedule)
    return Segment(for_pair(f, pair, gt), points, pair.is_affine)


@routine("r = the segment after n more turns of the Miller loop.")
def miller_segment(segment: Segment, n: Count, schedule: Schedule) -> Segment:
    first = MillerState(segment.f, segment.points)
    (f, points), _ = sweep(n.size, lambda state: (miller_step(state, schedule), ()), first, n)
    return Segment(select(segment.is_affine, f, segment.f), points, segment.is_affine)


@routine("r = the points of the next step of the Miller loop, without its line.")
def miller_skip(points: MillerPoints) -> MillerPoints:
    return _next(points)


@routine(lambda steps, **_: f"r = the points {steps} steps later in the Miller loop.")
def miller_jump(points: MillerPoints, steps: int) -> MillerPoints:
    q = frobenius_power(points.q, steps, recurs=True)
    return MillerPoints(Affine(*q), Affine(*frobenius_power(points.p, -steps, recurs=True)))


@routine(
    "r = the points of the step after the last one of the Miller loop, exchanged, from those of "
    "its start."
)
def miller_from_end(points: MillerPoints, schedule: Schedule) -> MillerPoints:
    steps = schedule.turns(field().degree) * schedule.steps + 1
    p, q = frobenius_power(points.p, -steps), frobenius_power(points.q, steps)
    return MillerPoints(Affine(*p), Affine(*q))
