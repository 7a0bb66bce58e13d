"""What the eta_T loops of both characteristics share.

A step takes roots of p's coordinates (x, y), raises q's (v, w) to the p-th power, and multiplies
f by a line. Since f is never squared, it is a plain product of lines: threads can take the steps
in any order, and the roots of a fixed p can be stored.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from etagen.formulas.groups import Affine
from etagen.formulas.pairing import Trace
from etagen.formulas.small.powers import frobenius_power
from etagen.formulas.small.vectors import Fq
from etagen.language import Element, Mask, field, repeat, scan, select, sweep
from etagen.language.routines import library_routine as routine
from etagen.language.shapes import Shape

Point = Affine[Element]


class MillerPoints(NamedTuple):
    q: Point
    p: Point


class MillerState(NamedTuple):
    f: Fq
    points: MillerPoints


class StoredState(NamedTuple):
    f: Fq
    q: Point


@dataclass(frozen=True, eq=False)
class Lines:
    """Those of one characteristic."""

    start: Callable[[Point, Point], MillerState]
    """Takes the first lines, until an even number is left."""
    line: Callable[[Point, Point], Fq]
    times: Callable[[Fq, Sequence[Fq]], Fq]
    at_once: int
    """How many a turn of the loop takes."""

    def steps(self, state: MillerState, count: int) -> MillerState:
        (q, p), lines = state.points, []
        for _ in range(count):
            p, q = _next_of_p(p), _next_of_q(q)
            lines.append(self.line(p, q))
        return MillerState(self.times(state.f, lines), MillerPoints(q, p))

    def loop(self, p: Point, q: Point) -> Fq:
        return miller_loop(p, q, self)

    def prepare(self, p: Point, is_valid: Mask) -> tuple[Point, ...]:
        first = select(is_valid, self.start(p, p).points.p, 0)
        return sweep(steps_after_start(field().degree), lambda p: (_next_of_p(p),) * 2, first)[1]

    def prepared_loop(self, roots: Sequence[Point], p: Point, q: Point) -> Fq:
        f, (q, _) = self.start(p, q)
        couples = zip(roots[::2], roots[1::2], strict=True)
        return scan(
            couples, lambda state, both: miller_stored_steps(state, both, self), StoredState(f, q)
        ).f

    def parts(self, trace: Trace, pair: Shape) -> None:
        state = trace("miller_start", self.start, *pair.parts[:2])
        trace("miller_step", miller_step, state, self)
        trace("miller_two_steps", miller_two_steps, state, self)
        trace("miller_skip", miller_skip, state.parts[1])
        trace("miller_from_end", miller_from_end, state.parts[1])


START_CONTRACT = (
    "r = the state of the Miller loop for the points p and q, once an even number of steps is left."
)


def steps_after_start(degree: int) -> int:
    return degree // 4 * 2


def _next_of_p(p: Point) -> Point:
    return Affine(p.x.root().reduced("x"), p.y.root().reduced("y"))


def _next_of_q(q: Point) -> Point:
    return Affine(q.x.frobenius().reduced("v"), q.y.frobenius().reduced("w"))


@routine(
    "r = the state after one turn of the Miller loop. q's coordinates (v, w) go through the "
    "Frobenius map, and roots are taken of p's (x, y)."
)
def miller_step(state: MillerState, lines: Lines) -> MillerState:
    return lines.steps(state, lines.at_once)


@routine("r = the state after two steps, whatever a turn of the loop takes.")
def miller_two_steps(state: MillerState, lines: Lines) -> MillerState:
    return repeat(2 // lines.at_once, lambda state: miller_step(state, lines), state)


@routine("r = the state after two steps, given p of each.")
def miller_stored_steps(state: StoredState, roots: Sequence[Point], lines: Lines) -> StoredState:
    q, factors = state.q, []
    for p in roots:
        q = _next_of_q(q)
        factors.append(lines.line(p, q))
    return StoredState(lines.times(state.f, factors), q)


@routine(
    "r = a Miller function of the points p and q. It is the eta_T loop of Beuchat et al., "
    '"Multi-core Implementation of the Tate Pairing over Supersingular Elliptic Curves", from the '
    "multiple of p that makes the final exponentiation give the reduced Tate pairing and not a "
    "fixed power of it."
)
def miller_loop(p: Point, q: Point, lines: Lines) -> Fq:
    turns, first = steps_after_start(field().degree) // lines.at_once, lines.start(p, q)
    return repeat(turns, lambda state: miller_step(state, lines), first, unrollable=True).f


@routine("r = the points of the next step of the Miller loop, without its line.")
def miller_skip(points: MillerPoints) -> MillerPoints:
    return MillerPoints(_next_of_q(points.q), _next_of_p(points.p))


@routine(
    "r = the points of the step after the last one of the Miller loop, exchanged, from those of "
    "its start. A root is m - 1 Frobenius maps."
)
def miller_from_end(points: MillerPoints) -> MillerPoints:
    m = field().degree
    steps = steps_after_start(m) + 1
    p, q = frobenius_power(points.p, m - steps), frobenius_power(points.q, steps)
    return MillerPoints(Affine(*p), Affine(*q))
