"""RFC 9380's maps from a field element to a point of the curve."""

from functools import partial

from etagen.algebra.prime.hashing import sswu_suite, svdw_constants
from etagen.algebra.prime.isogeny import Polynomial
from etagen.formulas.groups import Point
from etagen.formulas.prime.base import inv, is_square, mul, signed_root, sqr
from etagen.formulas.prime.fp2 import N, like, parameters, routine_by_degree, times
from etagen.formulas.prime.points import GROUPS, group_of, right_side
from etagen.language import select


def _evaluated(polynomial: Polynomial, x: N, name: str) -> N:
    stem, top = f"{group_of(x)}_{name}", len(polynomial) - 1
    total = like(x, polynomial[top], f"{stem}_{top}")
    for power in reversed(range(top)):
        total = mul(total, x) + like(x, polynomial[power], f"{stem}_{power}")
    return total.reduced(name)


@routine_by_degree(GROUPS, "r = the point that the simplified SWU map and its isogeny give for t.")
def map_by_sswu(t: N) -> Point[N]:
    curve, group = parameters().curve, group_of(t)
    suite, f, one = sswu_suite(curve, group), curve.fp2, like(t, 1)

    def y_squared(x: N) -> N:
        return _evaluated((suite.b, suite.a, (0, 0), (1, 0)), x, "isogenous")

    scaled = times(sqr(t), suite.z, f"{group}_z").reduced("ztt")
    inverse = inv(sqr(scaled) + scaled)
    factor = select(inverse.is_zero(), like(t, f.inv(suite.z), f"{group}_over_z"), -one - inverse)
    first = times(factor, f.div(suite.b, suite.a), f"{group}_b_over_a").reduced("x1")
    x = select(is_square(y_squared(first)), first, mul(scaled, first)).reduced("x")
    y, _ = signed_root(y_squared(x), t.is_odd())

    x_below, y_below = (
        _evaluated(suite.x_denominator, x, "x_denominator"),
        _evaluated(suite.y_denominator, x, "y_denominator"),
    )
    z = mul(x_below, y_below)
    y = mul(mul(y, _evaluated(suite.y_numerator, x, "y_numerator")), x_below)
    return Point(
        mul(_evaluated(suite.x_numerator, x, "x_numerator"), y_below),
        select(z.is_zero(), one, y),
        z,
    )


@routine_by_degree(
    GROUPS, "r = the point that the map of Shallue and van de Woestijne gives for t."
)
def map_by_svdw(t: N) -> Point[N]:
    group, one = group_of(t), like(t, 1)
    names = (f"{group}_map_{name}" for name in ("z", "c1", "c2", "c3", "c4"))
    z, c1, c2, c3, c4 = map(partial(like, t), svdw_constants(parameters().curve, group), names)
    scaled = mul(sqr(t), c1)
    above, below = (one + scaled).reduced("above"), (one - scaled).reduced("below")
    inverse = inv(mul(above, below))
    offset = mul(mul(t, below), mul(inverse, c3))
    x = z + mul(c4, sqr(mul(sqr(above), inverse)))
    for candidate in (c2 + offset, c2 - offset):
        x = select(is_square(right_side(candidate)), candidate, x).reduced("x")
    return Point(x, signed_root(right_side(x), t.is_odd()).root, one)
