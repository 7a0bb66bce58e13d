"""The reduced Tate pairing on y^2 = x^3 - x + b, through the eta_T loop.

After Beuchat et al., "Multi-core Implementation of the Tate Pairing over Supersingular Elliptic
Curves". The loop starts from the multiple of P that cancels eta_T's own fixed power.
"""

from collections.abc import Callable, Sequence

from etagen.algebra.small.curve import trace_sign
from etagen.formulas.groups import Affine
from etagen.formulas.small import ternary_lines
from etagen.formulas.small.miller import MillerPoints, MillerState, Schedule, Times
from etagen.formulas.small.powers import frobenius_power
from etagen.formulas.small.ternary_tower import (
    conjugate,
    fq3_inv,
    fq3_mul,
    fq6_mul,
    from_halves,
    twist,
)
from etagen.formulas.small.vectors import Fq, add, parameters, reduce_each, sub
from etagen.language import Element, constant, field
from etagen.language.routines import library_routine as routine


def _line(points: MillerPoints) -> Fq:
    """Its h and u."""
    q, p = points
    return (p.x + q.x).reduced("h"), p.y.times(q.y).reduced("u")


def _times_paired(f: Fq, path: Sequence[MillerPoints]) -> Fq:
    return fq6_mul(f, ternary_lines.line_times_line(*map(_line, path)))


def _times_merged(f: Fq, path: Sequence[MillerPoints]) -> Fq:
    """Two lines in a row have the cube of a vertical as a factor, and that lies in F_q^3."""
    (q, earlier_p), (later_q, p) = path
    e, u = (p.x + q.x - parameters().b).reduced("e"), p.y.times(q.y).reduced("u")
    k = (earlier_p.x + later_q.x - e + parameters().b).reduced("k")
    return fq6_mul(f, ternary_lines.merged_lines(e, k, u))


def _schedule(
    by_line: Callable[..., Fq], multiplications: int, tables: int, both: Times | None = None
) -> Schedule:
    def first(p: Affine[Element], q: Affine[Element]) -> MillerState:
        x = (p.x.root() + parameters().b * (field().degree % 3 == 2)).reduced("x")
        zero = constant(0)
        p, q = Affine(x, p.y.root().reduced("y")), Affine(q.x, (-q.y).reduced("w"))
        h, u = _line(points := MillerPoints(q, p))
        return MillerState(by_line((p.y.times(h), -q.y, -p.y, zero, zero, zero), h, u), points)

    def times_line(f: Fq, points: MillerPoints) -> Fq:
        return by_line(f, *_line(points))

    return Schedule(first, times_line, multiplications, tables, 2 if both else 1, both)


SCHEDULES = {
    "schoolbook": _schedule(ternary_lines.line_schoolbook, 18, 4),
    "karatsuba1": _schedule(ternary_lines.line_karatsuba1, 17, 4),
    "karatsuba2": _schedule(ternary_lines.line_karatsuba2, 15, 7),
    "interpolate": _schedule(ternary_lines.line_interpolate, 14, 14),
    "paired": _schedule(ternary_lines.line_interpolate, 25, 22, _times_paired),
    "merged": _schedule(ternary_lines.line_interpolate, 21, 18, _times_merged),
}


@routine("r = f^(q^3 - 1) = conj(f)/f. For such an r, the conjugate is the inverse.")
def fq6_unitary(f: Fq) -> Fq:
    real, imaginary = f[::2], f[1::2]
    real_squared = reduce_each(fq3_mul(real, real), "a_sq")
    imaginary_squared = reduce_each(fq3_mul(imaginary, imaginary), "b_sq")
    inverse = fq3_inv(add(real_squared, imaginary_squared))
    return from_halves(
        fq3_mul(sub(real_squared, imaginary_squared), inverse),
        fq3_mul(fq3_mul(real, imaginary), inverse),
    )


@routine("r = u^(q + 1).")
def fq6_pow_q_plus_1(u: Fq) -> Fq:
    return fq6_mul(twist(u, field().degree), u)


@routine(
    "r = f^((q^6 - 1)/N) = f^((q^3 - 1)(q + 1)(q + 1 - v 3^((m + 1)/2))), where the curve has "
    "N = q + 1 + v 3^((m + 1)/2) points and v is 1 or -1. Here q is the size of the field."
)
def final_exponentiation(f: Fq) -> Fq:
    m = field().degree
    half = (m + 1) // 2
    unitary = fq6_pow_q_plus_1(fq6_unitary(f))
    power = twist(frobenius_power(unitary, half), half)
    if trace_sign(m, parameters().b, 3) == 1:
        power = conjugate(power)
    return fq6_mul(fq6_pow_q_plus_1(unitary), power)
