"""RFC 9380's maps from field elements to points. An element of F_p is given as (a, 0)."""

from dataclasses import dataclass
from functools import cache
from itertools import count

from etagen.algebra.prime.curves import Group, PrimeCurve
from etagen.algebra.prime.endomorphisms import apply_polynomial
from etagen.algebra.prime.isogeny import Polynomial, evaluate, isogeny
from etagen.algebra.prime.points import Point, Weierstrass
from etagen.algebra.prime.quadratic import ONE, ZERO, Fp2

# The curve that is 11-isogenous to BLS12-381, from section 8.8.1.
_G1_A = int(
    "144698A3B8E9433D693A02C96D4982B0EA985383EE66A8D8"
    "E8981AEFD881AC98936F8DA0E0F97F5CF428082D584C1D",
    16,
)
_G1_B = int(
    "12E2908D11688030018B12E8753EEE3B2016C1F0F24F4070"
    "A0B9C14FCEF35EF55A23215A316CEAA5D1CC48E98E172BE0",
    16,
)


@dataclass(frozen=True)
class Suite:
    """The simplified SWU map to y^2 = x^3 + ax + b, and the isogeny from there to our curve."""

    a: Fp2
    b: Fp2
    z: Fp2
    x_numerator: Polynomial
    x_denominator: Polynomial
    y_numerator: Polynomial
    y_denominator: Polynomial


def has_suite(curve: PrimeCurve) -> bool:
    """Whether RFC 9380 has a suite for the curve. The others take its general map."""
    return curve.name == "bls12-381"


@cache
def sswu_suite(curve: PrimeCurve, group: Group) -> Suite:
    """Each isogeny is dual to one of Vélu's from our curve, so its scale is ±1 over its degree."""
    if not has_suite(curve):
        raise ValueError(f"RFC 9380 has no simplified SWU suite for {curve.name}")
    f = curve.fp2
    if group == "g1":
        source = Weierstrass(f, (_G1_B, 0), (_G1_A, 0), degree=1)
        maps = isogeny(source, _eleven_torsion(curve, source), f.inv((11, 0)))
        return Suite(source.a, source.b, (11, 0), *maps)
    source = Weierstrass(f, (1012, 1012), (0, 240))
    maps = isogeny(source, [f.reduce((-6, 6))], f.inv((-3, 0)))
    return Suite(source.a, source.b, f.neg((2, 1)), *maps)


@cache
def svdw_constants(curve: PrimeCurve, group: Group) -> tuple[Fp2, Fp2, Fp2, Fp2, Fp2]:
    """Z and c1 to c4 of the Shallue–van de Woestijne map, as in appendices H.1 and F.1."""
    f, points = curve.fp2, curve.curve_of(group)
    for z in (f.reduce((sign * n, 0)) for n in range(1, curve.p) for sign in (1, -1)):
        c1, c2 = points.y_squared(z), f.div(z, (-2, 0))
        slope = f.scale(f.sqr(z), 3)
        c3 = points.sqrt(f.neg(f.mul(c1, slope)))
        if c3 is not None and c3 != ZERO and (points.lift_x(z, 0) or points.lift_x(c2, 0)):
            return z, c1, c2, c3, f.div(f.scale(c1, -4), slope)
    raise ValueError(f"no Z suits {curve.name}")


def map_to_group(curve: PrimeCurve, group: Group, u0: Fp2, u1: Fp2) -> Point:
    """What hash_to_curve does after hash_to_field."""
    images = (map_to_curve(curve, group, u) for u in (u0, u1))
    return clear_cofactor(curve, group, curve.curve_of(group).add(*images))


def map_to_curve(curve: PrimeCurve, group: Group, u: Fp2) -> Point:
    return (_sswu if has_suite(curve) else _svdw)(curve, group, u)


def clear_cofactor(curve: PrimeCurve, group: Group, point: Point) -> Point:
    if curve.family == "bls12":
        u = curve.u
        factor = 1 - u if group == "g1" else 3 * (u * u - 1) * curve.g2_cofactor
        return curve.curve_of(group).multiply(point, factor)
    if group == "g1":
        return point
    # By Fuentes-Castañeda, Knapp and Rodríguez-Henríquez.
    return apply_polynomial(curve, group, (curve.u, 3 * curve.u, curve.u, 1), point)


def _sswu(curve: PrimeCurve, group: Group, u: Fp2) -> Point:
    f, suite = curve.fp2, sswu_suite(curve, group)
    source = Weierstrass(f, suite.b, suite.a, curve.curve_of(group).degree)
    zu2 = f.mul(suite.z, f.sqr(u))
    t = f.inv(f.add(f.sqr(zu2), zu2))
    factor = f.inv(suite.z) if t == ZERO else f.neg(f.add(ONE, t))
    x1 = f.mul(f.div(suite.b, suite.a), factor)
    x, y = _first_point(source, (x1, f.mul(zu2, x1)), f.sgn0(u))
    if evaluate(f, suite.x_denominator, x) == ZERO:
        return None
    return (
        f.div(evaluate(f, suite.x_numerator, x), evaluate(f, suite.x_denominator, x)),
        f.div(f.mul(y, evaluate(f, suite.y_numerator, x)), evaluate(f, suite.y_denominator, x)),
    )


def _svdw(curve: PrimeCurve, group: Group, u: Fp2) -> Point:
    f = curve.fp2
    z, c1, c2, c3, c4 = svdw_constants(curve, group)
    t = f.mul(f.sqr(u), c1)
    plus, minus = f.add(ONE, t), f.sub(ONE, t)
    inverse = f.inv(f.mul(plus, minus))
    offset = f.mul(f.mul(u, minus), f.mul(inverse, c3))
    x3 = f.add(z, f.mul(c4, f.sqr(f.mul(f.sqr(plus), inverse))))
    candidates = (f.sub(c2, offset), f.add(c2, offset), x3)
    return _first_point(curve.curve_of(group), candidates, f.sgn0(u))


def _first_point(points: Weierstrass, candidates: tuple[Fp2, ...], sgn0: int) -> tuple[Fp2, Fp2]:
    return next(filter(None, (points.lift_x(x, sgn0) for x in candidates)))


def _eleven_torsion(curve: PrimeCurve, source: Weierstrass) -> list[Fp2]:
    """The x of the only subgroup of order 11 over F_p. It lies in a cyclic one of order 121."""
    cofactor = curve.g1_cofactor * curve.r // 11
    multiples = (source.multiply(source.lift_x((x, 0), 0), cofactor) for x in count())
    generator = next(filter(None, multiples))
    return [point[0] for k in range(1, 6) if (point := source.multiply(generator, k))]
