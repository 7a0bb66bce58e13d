"""The public operations on points and pairing values, for any family of curves.

The invalid value is all zeros. A formula runs on it as on any other, and then discards its result.
"""

from collections.abc import Sequence
from functools import reduce
from typing import Any, Generic, NamedTuple, TypeVar

from etagen.formulas.groups import Affine, Curve, Group, Point, known_multiple, multiple
from etagen.language import Element, Mask, Scalar, constant, equal, select
from etagen.language.control import every
from etagen.language.evaluator import Tree
from etagen.language.routines import library_routine as routine
from etagen.language.shapes import mapped

_P = TypeVar("_P")


class PublicPoint(NamedTuple, Generic[_P]):
    point: _P
    is_valid: Mask
    is_unchecked: Mask
    """It descends from a decoder that does not check the subgroup."""


Public = PublicPoint[Point[Any]]


def public(point: Point[Any], is_valid: Mask | bool, is_unchecked: Mask | bool = False) -> Public:
    return select(is_valid, PublicPoint(point, Mask.of(True), Mask.of(is_unchecked)), 0)


def _like(point: Point[Any], source: Public) -> Public:
    return public(point, source.is_valid, source.is_unchecked)


def scalar_bits(group: Group) -> int:
    return -(-group.order.bit_length() // 8) * 8


@routine("r = the generator.", "{curve.name}_generator")
def generator(curve: Curve) -> Public:
    return public(curve.generator(), True)


@routine("r = the point at infinity.", "{curve.name}_infinity")
def infinity(curve: Curve) -> Public:
    return public(curve.identity(), True)


@routine("r = -p.", "{curve.name}_neg")
def neg(p: Public, curve: Curve) -> Public:
    return _like(curve.negate(p.point), p)


@routine("r = p + q.", "{curve.name}_add")
def add(p: Public, q: Public, curve: Curve) -> Public:
    total = curve.add(p.point, q.point)
    return public(total, p.is_valid & q.is_valid, p.is_unchecked | q.is_unchecked)


@routine("r = 2p.", "{curve.name}_double")
def double(p: Public, curve: Curve) -> Public:
    return _like(curve.double(p.point), p)


@routine("r = whether p is the point at infinity.", "{curve.name}_is_infinity")
def is_infinity(p: Public, curve: Curve) -> Mask:
    return every([p.is_valid, p.point.z.is_zero()])


@routine("r = whether p and q are the same valid point.", "{curve.name}_equal")
def are_equal(p: Public, q: Public, curve: Curve) -> Mask:
    a, b = p.point, q.point
    crosses = (own * b.z - other * a.z for own, other in zip(a[:2], b[:2], strict=True))
    return every([p.is_valid, q.is_valid, *(cross.is_zero() for cross in crosses)])


@routine("r = whether p lies in the subgroup.", "{curve.name}_in_subgroup")
def in_subgroup(p: Public, curve: Curve) -> Mask:
    if curve.cofactor == 1:
        return p.is_valid
    if curve.in_subgroup:
        return p.is_valid & curve.in_subgroup(p.point)
    return every([p.is_valid, known_multiple(curve, p.point, curve.order).z.is_zero()])


@routine("r = the digits of a scalar.", "{group.name}_digits")
def digits(scalar: Scalar, group: Group) -> tuple[Scalar, ...]:
    return scalar.recoded(group.recoding(scalar.size, splits=True), f"{group.name}_recode")


class MulOperands(NamedTuple, Generic[_P]):
    p: _P
    digits: Sequence[Scalar]


@routine("r = p times the scalar with these digits, for p in the subgroup.", "{curve.name}_mul")
def mul(operands: MulOperands[Public], curve: Curve) -> Public:
    p, recoding = operands.p, curve.recoding(scalar_bits(curve), splits=True)
    return _like(multiple(curve, p.point, operands.digits, recoding), p)


@routine("r = p times the scalar, for any point of the curve.", "{curve.name}_mul_whole")
def mul_whole(p: Public, scalar: Scalar, curve: Curve) -> Public:
    recoding = curve.recoding(scalar.size)
    pieces = scalar.recoded(recoding, f"{curve.name}_recode_whole")
    return _like(multiple(curve, p.point, pieces, recoding), p)


@routine(
    lambda operands, **_: (
        f"r = the point of the subgroup for {'two coordinates' if operands[1:] else 'a coordinate'}"
        f": {'the sum of their images' if operands[1:] else 'its image'} on the curve, with the "
        "cofactor cleared."
    ),
    lambda operands, curve: f"{curve.name}_from_element{'s' * bool(operands[1:])}",
)
def from_elements(operands: Sequence[Any], curve: Curve) -> Public:
    point = reduce(curve.add, curve.map(operands))
    if curve.cofactor > 1:
        clear = curve.clear_cofactor
        point = clear(point) if clear else known_multiple(curve, point, curve.cofactor)
    return public(point, True)


def affine(p: Point[Any], curve: Curve, over_norm: Element | None = None) -> Affine[Any]:
    """(0, 0) for infinity."""
    inverse = curve.norm(p.z).inverse() if over_norm is None else over_norm
    scale = curve.over_norm(p.z, inverse).reduced("scale")
    return Affine((p.x * scale).reduced(), (p.y * scale).reduced())


class Encoding(NamedTuple, Generic[_P]):
    x: _P
    y: _P
    sign: Mask
    is_infinity: Mask
    is_valid: Mask
    """For a decoder: its bytes are well formed."""


@routine(
    "r = p's affine x and y, the sign of y, and whether p is infinity and is valid.",
    "{curve.name}_to_{encoding}",
)
def encode(p: Public, curve: Curve, encoding: str) -> Encoding[Any]:
    x, y = affine(p.point, curve)
    return Encoding(x, y, curve.signs[encoding](y), p.point.z.is_zero(), p.is_valid)


class Decoded(NamedTuple, Generic[_P]):
    p: _P
    is_on_curve: Mask


@routine(
    lambda compression, is_checked, **_: (
        f"r = the point with this x and {'sign' if compression else 'y'}. It is invalid unless it "
        f"is on the curve{' and in the subgroup' * is_checked}."
    ),
    lambda curve, compression, is_checked, **_: (
        f"{curve.name}_from_{compression or 'xy'}{'_unchecked' * (not is_checked)}"
    ),
)
def decode(
    operands: Encoding[Any], curve: Curve, compression: str, is_checked: bool
) -> Decoded[Public]:
    x, y, sign, at_infinity, is_well_formed = operands
    one = curve.identity().y
    if compression:
        y, is_on_curve = curve.lift(x)
        y = select(curve.signs[compression](y) ^ sign, curve.negate(Point(x, y, one)).y, y)
        if curve.cofactor % 2 == 0:
            # A point of order 2 has one y, and so one sign.
            is_on_curve &= ~(curve.signs[compression](y) ^ sign)
    else:
        is_on_curve = curve.contains(Affine(x, y))
    point = select(at_infinity, curve.identity(), Point(x, y, one))
    is_on_curve = is_on_curve | at_infinity
    p = public(point, is_well_formed & is_on_curve, not is_checked and marks_unchecked(curve))
    return Decoded(select(in_subgroup(p, curve), p, 0) if is_checked else p, is_on_curve)


def marks_unchecked(curve: Curve) -> bool:
    """Whether its multiples use an endomorphism that is wrong for some points of the curve."""
    return curve.cofactor > 1 and curve.endomorphism is not None


def _canonical(value: Tree) -> Tree:
    return mapped(Element.canonical, value)


def _is_valid(value: Tree) -> Mask:
    return ~equal(value, mapped(lambda _: constant(0), value))


@routine("r = 1.")
def gt_one(group: Group) -> Tree:
    return group.identity()


@routine("r = a * b, canonical.")
def gt_mul(a: Tree, b: Tree, group: Group) -> Tree:
    return _canonical(group.add(a, b))


@routine("r = 1/a in the target group, canonical.")
def gt_inv(a: Tree, group: Group) -> Tree:
    return _canonical(group.negate(a))


@routine("r = a to the power of the scalar, in the target group.")
def gt_pow(a: Tree, scalar: Scalar, group: Group) -> Tree:
    power = multiple(group, a, digits(scalar, group), group.recoding(scalar.size, splits=True))
    return select(_is_valid(a), _canonical(power), 0)


@routine("r = whether a is 1.")
def gt_is_one(a: Tree, group: Group) -> Mask:
    return equal(a, group.identity())


@routine("r = whether a and b are the same valid value.")
def gt_equal(a: Tree, b: Tree, group: Group) -> Mask:
    return equal(a, b) & _is_valid(a)


@routine("r = whether a is not the invalid value.")
def gt_is_valid(a: Tree, group: Group) -> Mask:
    return _is_valid(a)


@routine("r = whether a lies in the target group.")
def gt_in_subgroup(a: Tree, group: Group) -> Mask:
    if group.in_subgroup:
        return group.in_subgroup(a)
    # A power takes the conjugate for the inverse, so that is checked too.
    is_unitary = gt_is_one(group.add(group.negate(a), a), group)
    return is_unitary & gt_is_one(known_multiple(group, a, group.order), group)
