"""The reduced Tate pairing on y^2 + y = x^3 + x + b, through the eta_T loop.

After Beuchat et al., "Multi-core Implementation of the Tate Pairing over Supersingular Elliptic
Curves". The loop starts from the multiple of P that cancels eta_T's own fixed power.
"""

from functools import reduce

from etagen.algebra.small.curve import trace_sign
from etagen.formulas.groups import Affine
from etagen.formulas.small.binary_tower import (
    conjugate,
    fq4_mul,
    fq4_mul_line,
    line_times_line,
    mul2,
    mul2_each,
    sqr2,
    times_s,
    twist,
)
from etagen.formulas.small.miller import (
    START_CONTRACT,
    Lines,
    MillerPoints,
    MillerState,
    miller_step,
)
from etagen.formulas.small.powers import frobenius_power, inv
from etagen.formulas.small.vectors import Fq, add, parameters, reduce_each
from etagen.language import Element, constant, field
from etagen.language.routines import library_routine as routine


def _line(p: Affine[Element], q: Affine[Element]) -> Fq:
    (x, y), (v, w) = p, q
    return x * v + y + w, x + v + int(field().degree % 4 == 1)


@routine(START_CONTRACT)
def miller_start(p: Affine[Element], q: Affine[Element]) -> MillerState:
    alpha = int(field().degree % 4 == 1)
    x, y = (p.x + 1 + alpha).reduced("x"), (p.x + p.y + 1).reduced("y")
    v, w = (q.x + alpha).reduced("v"), q.y
    tangent = reduce_each(_line(Affine(x, y), Affine(v, w)), "tangent")
    chord = reduce_each(add(tangent, (v + x.frobenius() + alpha, constant(1))), "chord")
    state = MillerState(line_times_line(tangent, chord), MillerPoints(Affine(v, w), Affine(x, y)))
    return miller_step(state, LINES) if field().degree // 2 % 2 else state


LINES = Lines(miller_start, _line, lambda f, lines: reduce(fq4_mul_line, lines, f), at_once=1)


@routine("r = f^(q^2 - 1) = conj(f)/f. For such an r, the conjugate is the inverse.")
def fq4_unitary(f: Fq) -> Fq:
    low = reduce_each(sqr2(f[:2]), "low_sq")
    high = reduce_each(sqr2(f[2:]), "high_sq")
    n0, n1 = reduce_each(add(low, times_s(high), mul2(f[:2], f[2:])), "norm")
    scale = inv((n0 + n1).frobenius() + n0 * n1).reduced("scale")
    inverse = reduce_each(((n0 + n1) * scale, n1 * scale), "inverse")
    conjugate_squared = reduce_each(add(low, high, times_s(high)), "conj_sq"), high
    result_low, result_high = mul2_each(conjugate_squared, inverse)
    return *result_low, *result_high


@routine("r = u^(q + 1), for u with u * conj(u) = 1.")
def fq4_pow_q_plus_1(u: Fq) -> Fq:
    one = constant(1)
    m0, m1, m2, m3 = reduce_each((u[0] * u[1], u[0] * u[3], u[1] * u[2], u[2] * u[3]), "m")
    c = ((u[0] + u[1] + u[2]).frobenius() + one).reduced("c")
    top = (m3 + (u[2] + u[3]).frobenius()).reduced("top")
    if field().degree % 4 == 1:
        return m0 + m1 + m2 + (u[0] + u[1]).frobenius(), m2 + m3 + c, m1 + m2 + top, top
    return m0 + m2 + u[3].frobenius() + one, m1 + m3 + c, m1 + m2, top


@routine(
    "r = f^((q^4 - 1)/N) = f^((q^2 - 1)(q + 1 - v 2^((m + 1)/2))), where the curve has "
    "N = q + 1 + v 2^((m + 1)/2) points and v is 1 or -1. Here q is the size of the field."
)
def final_exponentiation(f: Fq) -> Fq:
    m = field().degree
    half = (m + 1) // 2
    unitary = fq4_unitary(f)
    power = twist(frobenius_power(unitary, half), half)
    if trace_sign(m, parameters().b) == 1:
        power = conjugate(power)
    return fq4_mul(fq4_pow_q_plus_1(unitary), power)
