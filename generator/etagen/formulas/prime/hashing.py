"""RFC 9380's maps from field elements to points. Several take their powers together."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Generic, NamedTuple

from etagen.algebra.prime.hashing import sswu_suite, svdw_constants
from etagen.algebra.prime.isogeny import Polynomial
from etagen.algebra.prime.quadratic import square_root
from etagen.formulas.groups import Affine, Point
from etagen.formulas.prime.base import (
    InverseRoot,
    inv,
    inv_of_both,
    inverse_roots,
    mul,
    norm,
    over_beta,
    roots_from_norms,
    sqr,
)
from etagen.formulas.prime.fp2 import Fp2, N, like, parameters, routine_by_degree, times
from etagen.formulas.prime.points import GROUPS, group_of, right_side
from etagen.language import Element, constant, select


class Abscissa(NamedTuple, Generic[N]):
    x: N
    y_squared: N
    root_of_norm: Element


@routine_by_degree(GROUPS, "r = y or -y, with the sgn0 of t.")
def with_sign_of(y: N, t: N) -> N:
    return select(y.is_odd() ^ t.is_odd(), -y, y)


def _points(ts: Sequence[N], chosen: Sequence[Abscissa[N]]) -> list[Affine[N]]:
    xs, squares, roots = zip(*chosen, strict=True)
    return list(map(Affine, xs, map(with_sign_of, roots_from_norms(squares, roots), ts)))


def _cube(a: N) -> N:
    return mul(sqr(a), a)


def _known_norm(like_this: N, value: tuple[int, int]) -> int:
    return parameters().curve.fp2.norm(value) if isinstance(like_this, Fp2) else value[0]


def _evaluated(polynomial: Polynomial, x: N, name: str) -> N:
    stem, top = f"{group_of(x)}_{name}", len(polynomial) - 1
    total = like(x, polynomial[top], f"{stem}_{top}")
    for power in reversed(range(top)):
        total = mul(total, x) + like(x, polynomial[power], f"{stem}_{power}")
    return total.reduced(name)


class Fraction(NamedTuple, Generic[N]):
    """x = above/below has y^2 = cubic/below^3, which is a square just if the product is."""

    above: N
    cubic: N
    product: N
    """cubic * below. It is not 0, as no point has the order 2."""


@routine_by_degree(GROUPS, "r = the first x of the simplified SWU map for t, as a fraction.")
def sswu_fraction(t: N) -> Fraction[N]:
    group = group_of(t)
    suite = sswu_suite(parameters().curve, group)
    a, b, z = (like(t, getattr(suite, name), f"{group}_map_{name}") for name in "abz")
    scaled = mul(sqr(t), z)
    total = (sqr(scaled) + scaled).reduced("total")
    above, below = mul(total + like(t, 1), b), mul(select(total.is_zero(), z, -total), a)
    cubic = (mul(sqr(above) + mul(sqr(below), a), above) + mul(_cube(below), b)).reduced("cubic")
    return Fraction(above, cubic, mul(cubic, below))


@routine_by_degree(
    GROUPS,
    "r = the x that the simplified SWU map takes for t. The inverse root of the norm of the "
    "fraction's product also divides by that product.",
)
def sswu_choice(t: N, fraction: Fraction[N], of_norm: InverseRoot) -> Abscissa[N]:
    curve, group, (s, is_first) = parameters().curve, group_of(t), of_norm
    z, (above, cubic, product) = sswu_suite(curve, group).z, fraction
    over_norm: Any = select(is_first, sqr(s), over_beta(sqr(s)))
    over_product = product.conjugate() * over_norm if isinstance(product, Fp2) else over_norm
    inverse = mul(over_product, cubic).reduced("inverse")
    root = mul(mul(s, norm(product)), sqr(norm(inverse)))
    first = Abscissa(mul(above, inverse), mul(cubic, _cube(inverse)), root)
    # The second x is z t^2 times the first, and its y^2 is (z t^2)^3 times the first's.
    scaled = mul(sqr(t), like(t, z, f"{group}_map_z"))
    factor = square_root(_known_norm(t, z) ** 3 * pow(curve.beta, -1, curve.p), curve.p) or 0
    root = mul(mul(root, _cube(norm(t))), constant(factor, f"{group}_map_root"))
    second = Abscissa(mul(first.x, scaled), mul(first.y_squared, _cube(scaled)), root)
    return select(is_first, first, second)


@routine_by_degree(GROUPS, "r = the image of p under the isogeny of the simplified SWU map.")
def isogeny(p: Affine[N]) -> Point[N]:
    x, y = p
    suite = sswu_suite(parameters().curve, group_of(x))
    x_below, y_below = (
        _evaluated(suite.x_denominator, x, "x_denominator"),
        _evaluated(suite.y_denominator, x, "y_denominator"),
    )
    z = mul(x_below, y_below)
    y = mul(mul(y, _evaluated(suite.y_numerator, x, "y_numerator")), x_below)
    return Point(
        mul(_evaluated(suite.x_numerator, x, "x_numerator"), y_below),
        select(z.is_zero(), like(x, 1), y),
        z,
    )


def map_by_sswu(ts: Sequence[N]) -> list[Point[N]]:
    fractions = list(map(sswu_fraction, ts))
    roots = inverse_roots(norm(fraction.product) for fraction in fractions)
    return list(map(isogeny, _points(ts, list(map(sswu_choice, ts, fractions, roots)))))


class Candidates(NamedTuple, Generic[N]):
    xs: tuple[N, ...]
    squares: tuple[N, ...]
    """Their y^2. The third is the product of the other two, and of link^2."""
    link: N


def _svdw_factors(t: N) -> tuple[N, N]:
    group, one = group_of(t), like(t, 1)
    scaled = mul(sqr(t), like(t, svdw_constants(parameters().curve, group)[1], f"{group}_map_c1"))
    return (one + scaled).reduced("above"), (one - scaled).reduced("below")


@routine_by_degree(GROUPS, "r = what the map of Shallue and van de Woestijne divides by, for t.")
def svdw_divisor(t: N) -> N:
    return mul(*_svdw_factors(t))


@routine_by_degree(GROUPS, "r = the three x of that map for t, given 1 over its divisor, or 0.")
def svdw_candidates(t: N, inverse: N) -> Candidates[N]:
    curve, group = parameters().curve, group_of(t)
    known, f = svdw_constants(curve, group), curve.fp2
    names = (f"{group}_map_{name}" for name in ("z", "c1", "c2", "c3", "c4"))
    z, _, c2, c3, c4 = map(partial(like, t), known, names)
    above, below = _svdw_factors(t)
    offset, w = mul(mul(t, below), mul(inverse, c3)), mul(sqr(above), inverse)
    xs = tuple(x.reduced("x") for x in (c2 - offset, c2 + offset, z + mul(c4, sqr(w))))
    root_of_c4 = f.div(f.scale(known[3], 2), f.scale(f.sqr(known[0]), 3))
    link = times(_cube(w), f.div(f.mul(root_of_c4, known[4]), known[1]), f"{group}_map_link")
    return Candidates(xs, tuple(map(right_side, xs)), link)


@routine_by_degree(
    GROUPS, "r = the first candidate that has a y, by the first two's inverse roots."
)
def svdw_choice(candidates: Candidates[N], of_norms: Sequence[InverseRoot]) -> Abscissa[N]:
    (xs, squares, link), curve = candidates, parameters().curve
    roots: list[Element] = [
        mul(s, norm(square)) for (s, _), square in zip(of_norms, squares, strict=False)
    ]
    third = mul(over_beta(mul(*roots)), norm(link))
    # Where the map divides by 0, the third x is z.
    of_z = square_root(_known_norm(link, svdw_constants(curve, group_of(link))[1]), curve.p)
    third = select(link.is_zero(), constant(of_z or 0, f"{group_of(link)}_map_root"), third)
    first, second, last = map(Abscissa, xs, squares, [*roots, third])
    return select(of_norms[0].is_square, first, select(of_norms[1].is_square, second, last))


def map_by_svdw(ts: Sequence[N]) -> list[Point[N]]:
    divisors = list(map(svdw_divisor, ts))
    inverses = inv_of_both(*divisors) if len(ts) == 2 else map(inv, divisors)
    candidates = list(map(svdw_candidates, ts, inverses))
    roots = inverse_roots(norm(square) for own in candidates for square in own.squares[:2])
    chosen = [svdw_choice(own, tuple(roots[2 * i :][:2])) for i, own in enumerate(candidates)]
    return [Point(x, y, like(x, 1)) for x, y in _points(ts, chosen)]
