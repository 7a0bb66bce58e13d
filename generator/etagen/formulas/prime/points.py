"""Points (X : Y : Z) of y^2 = x^3 + b over F_p, and of its twist over F_p^2.

The sum of Renes, Costello and Batina fails only for points whose difference has the order 2, and
so never in the subgroup. Some BLS12 curves have such points.
"""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from etagen.algebra.prime.curves import Group as GroupName
from etagen.algebra.prime.endomorphisms import (
    cube_root_of_unity,
    psi_coefficients,
    subgroup_test_is_exact,
)
from etagen.formulas.chains import Chains
from etagen.formulas.groups import Affine, Point
from etagen.formulas.prime.base import mul, sqr
from etagen.formulas.prime.fp2 import (
    Fp2,
    N,
    degree,
    is_small,
    like,
    parameters,
    routine_by_degree,
    times,
)
from etagen.language import Element, Mask, repeat, select
from etagen.language.evaluator import evaluator

GROUPS: tuple[GroupName, GroupName] = ("g1", "g2")

_SHORTEST_JACOBIAN_RUNS = {True: 6, False: 3}
"""By whether b is small. Only a projective doubling multiplies by it."""

_Rows = Sequence[Sequence[int]]
"""A polynomial in u, highest first, whose coefficients are polynomials in the endomorphism."""


def group_of(coordinate: N) -> GroupName:
    return GROUPS[degree(coordinate) - 1]


def _times_3b(a: N) -> N:
    curve, group = parameters().curve, group_of(a)
    # Reduced first, since so large a multiple of a wide value would need another word.
    return times(a.reduced(), curve.fp2.scale(curve.curve_of(group).b, 3), f"{group}_3b")


def right_side(x: N) -> N:
    group = group_of(x)
    return (sqr(x) * x + like(x, parameters().curve.curve_of(group).b, f"{group}_b")).reduced()


def doubled(p: Point[N]) -> tuple[Point[N], tuple[N, N, N]]:
    """2p, and the factors of y, x and 1 in the tangent at p. Neither is reduced yet."""
    x, y, z = p
    xx, yy, zz = (coordinate.square().held() for coordinate in p)
    xy = ((x + y).square() - xx - yy).reduced("2xy")
    yz = ((y + z).square() - yy - zz).reduced("2yz")
    b, e = yy.reduced("yy"), _times_3b(zz).reduced("3bzz")
    f = (3 * e).held()
    point = Point(xy * (b - f), (b + f).square() - 3 * (2 * e).square(), (4 * b) * yz)
    return point, (yz, -3 * xx, b - e)


@routine_by_degree(GROUPS, "r = 2p.")
def twice(p: Point[N]) -> Point[N]:
    return doubled(p)[0]


@routine_by_degree(GROUPS, "r = p + q.")
def plus(p: Point[N], q: Point[N]) -> Point[N]:
    own = [(a * b).held() for a, b in zip(p, q, strict=True)]

    def cross(i: int, j: int) -> N:
        return (p[i] + p[j]) * (q[i] + q[j]) - own[i] - own[j]

    xy, yz = cross(0, 1).reduced("xy"), cross(1, 2).reduced("yz")
    xz, zz = _times_3b(cross(0, 2)).reduced("3bxz"), _times_3b(own[2]).reduced("3bzz")
    xx, yy = (3 * own[0]).reduced("3xx"), own[1].reduced("yy")
    low, high = yy - zz, yy + zz
    return Point(xy * low - yz * xz, high * low + xx * xz, yz * high + xx * xy)


@routine_by_degree(
    GROUPS,
    "r = p + q, for any two. Where the first law gives (0 : 0 : 0), the second of Bosma and "
    "Lenstra is taken, which fails only for p = q.",
)
def plus_by_two_laws(p: Point[N], q: Point[N]) -> Point[N]:
    def cross(i: int, j: int, sign: int) -> N:
        return (mul(p[i], q[j]) + sign * mul(p[j], q[i])).reduced()

    xy, xz, yz, yz_sum = cross(0, 1, -1), cross(0, 2, -1), cross(1, 2, -1), cross(1, 2, 1)
    xx = (3 * mul(p.x, q.x)).reduced("3xx")
    low = (mul(p.y, q.y) - _times_3b(mul(p.z, q.z)).reduced()).reduced("low")
    first, second = (
        plus(p, q),
        Point(xy * yz_sum + xz * low, -(xx * xy + yz * low), xx * xz - yz_sum * yz),
    )
    return select(first.y.is_zero() & first.z.is_zero(), second, first)


def sum_of_any(p: Point[N], q: Point[N]) -> Point[N]:
    curve = parameters().curve
    cofactor = curve.g1_cofactor if group_of(p.x) == "g1" else curve.g2_cofactor
    return plus(p, q) if cofactor % 2 else plus_by_two_laws(p, q)


@routine_by_degree(GROUPS, "r = -p.")
def negative(p: Point[N]) -> Point[N]:
    return Point(p.x, -p.y, p.z)


def _describe_endomorphism(p: Point[N]) -> str:
    how = ("A cube root of 1 multiplies x", "It is the Frobenius map, carried to the twist")
    return f"r = the image of p under the endomorphism. {how[degree(p) - 1]}."


@routine_by_degree(GROUPS, _describe_endomorphism)
def endomorphism(p: Point[N]) -> Point[N]:
    x, y, z = p
    if isinstance(x, Element):
        return Point(times(x, (cube_root_of_unity(parameters().curve), 0), "cube_root"), y, z)
    cx, cy = psi_coefficients(parameters().curve)
    return Point(
        times(x.conjugate(), cx, "psi_x"), times(y.conjugate(), cy, "psi_y"), z.conjugate()
    )


@routine_by_degree(GROUPS, "r = whether p is on the curve.")
def is_on_curve(p: Affine[N]) -> Mask:
    return (right_side(p.x) - sqr(p.y)).is_zero()


def is_large(y: N) -> Mask:
    """Whether y is above -y, with i's coefficient compared first. Then 2y passes p, and is odd."""
    return (2 * (Fp2(y.im, y.re) if isinstance(y, Fp2) else y)).is_odd()


@routine_by_degree(GROUPS, "r = p in Jacobian coordinates, where x = X/Z^2 and y = Y/Z^3.")
def to_jacobian(p: Point[N]) -> Point[N]:
    return Point(mul(p.x, p.z), select(p.z.is_zero(), p.y, mul(p.y, sqr(p.z))), p.z)


@routine_by_degree(GROUPS, "r = p, from Jacobian coordinates.")
def from_jacobian(p: Point[N]) -> Point[N]:
    return Point(mul(p.x, p.z), p.y, mul(sqr(p.z), p.z))


@routine_by_degree(GROUPS, "r = 2p, both in Jacobian coordinates. It holds for every point.")
def twice_in_jacobian(p: Point[N]) -> Point[N]:
    slope, yy = (3 * sqr(p.x)).reduced("3xx"), (2 * sqr(p.y)).reduced("2yy")
    d = mul(2 * p.x, yy).reduced("4xyy")
    x = (sqr(slope) - 2 * d).reduced("x")
    return Point(x, slope * (d - x) - 2 * yy.square(), mul(2 * p.y, p.z))


def doubled_often(p: Point[N], times: int) -> Point[N] | None:
    """None if no better than one doubling after the other."""
    b = parameters().curve.curve_of(group_of(p.x)).b
    if times < _SHORTEST_JACOBIAN_RUNS[is_small(b)] or evaluator().has_waves:
        return None
    return from_jacobian(repeat(times, twice_in_jacobian, to_jacobian(p)))


_POINTS: Chains[Any] = Chains(sum_of_any, twice, negative, doubled_often)


@routine_by_degree(GROUPS, "r = p times the curve's parameter u.")
def times_u(p: Point[N]) -> Any:
    return _POINTS.power(p, parameters().curve.u)


def _combination(p: Point[Any], rows: _Rows) -> Any:
    images = [p]
    while len(images) < max(map(len, rows)):
        images.append(endomorphism(images[-1]))
    total: list[Any] = []
    for row in rows:
        terms = [_POINTS.power(image, n) for n, image in zip(row, images, strict=False) if n]
        total = [reduce(sum_of_any, [*map(times_u, total), *terms])]
    return total[0]


def _describe_subgroup_test(p: Point[N]) -> str:
    how = "It multiplies p by that order."
    if subgroup_test_is_exact(parameters().curve, group_of(p.x)):
        how = (
            "It tests that the endomorphism acts on p as it does on the subgroup. etagen "
            "checked that no other point of this curve passes."
        )
    return f"r = whether p lies in the subgroup of prime order. {how}"


@routine_by_degree(GROUPS, _describe_subgroup_test)
def is_in_subgroup(p: Point[N]) -> Mask:
    curve, group = parameters().curve, group_of(p.x)
    if not subgroup_test_is_exact(curve, group):
        return Mask.of(_POINTS.power(p, curve.r).z.is_zero())
    tests: dict[tuple[str, str], _Rows] = {
        ("bls12", "g1"): [(1,), (), (0, 1)],
        ("bls12", "g2"): [(-1,), (0, 1)],
        ("bn", "g2"): [(1, 1, 1, -2), (1,)],
    }
    return Mask.of(_combination(p, tests[curve.family, group]).z.is_zero())


def _describe_clearing(p: Point[N]) -> str:
    source = "RFC 9380." if parameters().curve.family == "bls12" else "Fuentes-Castaneda et al."
    return f"r = a fixed multiple of p in the subgroup, as in {source}"


@routine_by_degree(GROUPS, _describe_clearing)
def clear_cofactor(p: Point[N]) -> Any:
    multiples: dict[tuple[str, str], _Rows] = {
        ("bls12", "g1"): [(-1,), (1,)],
        ("bls12", "g2"): [(1,), (-1, 1), (-1, -1, 2)],
        ("bn", "g2"): [(1, 3, 1), (0, 0, 0, 1)],
    }
    return _combination(p, multiples[parameters().curve.family, group_of(p.x)])
