"""Sums of many points: projective ones in constant time, and affine ones for runtime/buckets.h.

Affine coordinates are canonical, and are kept times a *scale*. That is the factor by which the
lanes' form of an element differs, so they take the words as they stand.
"""

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from etagen.formulas.groups import Affine, Curve, Point
from etagen.language import Element, Mask, constant, select, sweep
from etagen.language.control import fold
from etagen.language.routines import library_routine as routine
from etagen.language.shapes import mapped
from etagen.language.values import Count
from etagen.operations.groups import Public, add, public

_A = TypeVar("_A")


class Shared(NamedTuple):
    """One of the elements that share an inversion."""

    before: Element
    """The product of the earlier ones."""
    own: Element


class MaybeAffine(NamedTuple, Generic[_A]):
    point: _A
    is_affine: Mask


def _scaled(a: Any, scale: int) -> Any:
    return a if scale == 1 else mapped(constant(scale, "scale").times, a)


def _scale_note(scale: int) -> str:
    return " Affine coordinates are kept times the constant `scale`." * (scale != 1)


@routine("r = the total plus the first n points.", "{curve.name}_sum")
def sum_of_points(p: Sequence[Public], n: Count, total: Public, curve: Curve) -> Public:
    total = fold(n, p, lambda total, point: add(total, point, curve), total)
    return total._replace(point=mapped(Element.canonical, total.point))


@routine(
    lambda scale, **_: f"r = the first n points, affine, by one inversion.{_scale_note(scale)}",
    "{curve.name}_affine_points",
)
def affine_points(p: Sequence[Public], n: Count, curve: Curve, scale: int) -> Any:
    def forward(product: Element, item: Public) -> tuple[Element, tuple[Shared, Mask]]:
        norm = curve.norm(item.point.z).reduced()
        is_affine = ~norm.is_zero()
        own = select(is_affine, norm, constant(1))
        return product.times(own), (Shared(product, own), is_affine)

    def backward(inverse: Element, item: Any) -> tuple[Element, MaybeAffine[Affine[Any]]]:
        ((x, y, z), _, _), (shared, is_affine) = item
        factor = curve.over_norm(z, inverse.times(shared.before)).reduced("factor")
        point = Affine(curve.times(x, factor).canonical(), curve.times(y, factor).canonical())
        return inverse.times(shared.own), MaybeAffine(point, is_affine)

    product, kept = sweep(p, forward, constant(1), n)
    inverse = _scaled(product.inverse(), scale)
    return sweep(zip(p, kept, strict=True), backward, inverse, n, backward=True)[1]


@routine("r = -p, for an affine p.", "{curve.name}_opposite")
def opposite(p: Affine[Any], curve: Curve) -> Affine[Any]:
    return Affine(p.x, curve.other_y(p.y).canonical())


@routine(
    lambda scale, **_: f"r = p + q, for an affine q.{_scale_note(scale)}",
    "{curve.name}_plus_affine",
)
def plus_affine(p: Public, q: Affine[Any], curve: Curve, scale: int) -> Public:
    z = _scaled(curve.identity().y, scale)
    return public(curve.add(p.point, Point(*q, z)), p.is_valid)


@routine(
    lambda are_equal, scale, **_: (
        "r = the sum of each of the first n pairs, whose "
        f"{'points are equal, and not of order 2' if are_equal else 'x differ'}. They share "
        f"one inversion.{_scale_note(scale)}"
    ),
    lambda curve, are_equal, **_: f"{curve.name}_{'tangents' if are_equal else 'chords'}",
)
def affine_sums(
    pairs: Sequence[tuple[Affine[Any], Affine[Any]]],
    n: Count,
    curve: Curve,
    are_equal: bool,
    scale: int,
) -> Any:
    def rise_and_run(p: Affine[Any], q: Affine[Any]) -> tuple[Any, Any]:
        if not are_equal:
            return q.y - p.y, q.x - p.x
        rise, run = curve.tangent(p)
        return rise, _scaled(run, scale)

    def forward(product: Element, pair: Any) -> tuple[Element, Shared]:
        own = curve.norm(rise_and_run(*pair)[1]).reduced("run")
        return product.times(own), Shared(product, own)

    def backward(inverse: Element, item: Any) -> tuple[Element, Affine[Any]]:
        (p, q), shared = item
        rise, run = rise_and_run(p, q)
        slope = curve.times(rise, curve.over_norm(run, inverse.times(shared.before))).reduced(
            "slope"
        )
        rest = inverse.times(shared.own)
        x = (_scaled(curve.square(slope), scale) - p.x - q.x).canonical()
        return rest, Affine(x, curve.other_y(curve.times(slope, x - p.x) + p.y).canonical())

    product, kept = sweep(pairs, forward, constant(1), n)
    return sweep(zip(pairs, kept, strict=True), backward, product.inverse(), n, backward=True)[1]
