"""The reduced Tate pairing on y^2 = x^3 - x + b, through the eta_T loop.

After Beuchat et al., "Multi-core Implementation of the Tate Pairing over Supersingular Elliptic
Curves". The loop starts from the multiple of P that cancels eta_T's own fixed power.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from etagen.algebra.small.curve import trace_sign
from etagen.formulas.groups import Affine
from etagen.formulas.small import ternary_lines
from etagen.formulas.small.miller import START_CONTRACT, Lines, MillerPoints, MillerState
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


@dataclass(frozen=True)
class Schedule:
    """The counts are for choosing one, and include the product u = y * w of each step."""

    times_line: Callable[..., Any]
    steps: int
    """How many it takes at once."""
    multiplications: int
    tables: int


SCHEDULES = {
    "schoolbook": Schedule(ternary_lines.line_schoolbook, 1, 18, 4),
    "karatsuba1": Schedule(ternary_lines.line_karatsuba1, 1, 17, 4),
    "karatsuba2": Schedule(ternary_lines.line_karatsuba2, 1, 15, 7),
    "interpolate": Schedule(ternary_lines.line_interpolate, 1, 14, 14),
    "paired": Schedule(ternary_lines.line_interpolate, 2, 25, 22),
}


def _line(p: Affine[Element], q: Affine[Element]) -> Fq:
    """Its h and u."""
    return (p.x + q.x).reduced("h"), p.y.times(q.y).reduced("u")


def _times_lines(f: Fq, factors: Sequence[Fq]) -> Fq:
    schedule = SCHEDULES[parameters().schedule]
    if len(factors) == schedule.steps == 2:
        return fq6_mul(f, ternary_lines.line_times_line(*factors))
    for line in factors:
        f = schedule.times_line(f, *line)
    return f


@routine(START_CONTRACT)
def miller_start(p: Affine[Element], q: Affine[Element]) -> MillerState:
    m, zero = field().degree, constant(0)
    x = (p.x.root() + parameters().b * (m % 3 == 2)).reduced("x")
    p, q = Affine(x, p.y.root().reduced("y")), Affine(q.x, (-q.y).reduced("w"))
    h, u = _line(p, q)
    f = _times_lines((p.y.times(h), -q.y, -p.y, zero, zero, zero), [(h, u)])
    return lines(parameters().schedule).steps(MillerState(f, MillerPoints(q, p)), m // 2 % 2)


def lines(schedule: str) -> Lines:
    return Lines(miller_start, _line, _times_lines, SCHEDULES[schedule].steps)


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
