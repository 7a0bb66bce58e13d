"""Diffie-Hellman on a binary curve y^2 + xy = x^3 + ax^2 + b.

The ladder is from López and Dahab, "Fast Multiplication on Elliptic Curves over GF(2^m) without
Precomputation". It needs x alone.
"""

from typing import NamedTuple

from etagen.language import (
    Element,
    Mask,
    Scalar,
    constant,
    equal,
    field,
    repeat,
    scan,
    select,
    swap,
)


class Curve(NamedTuple):
    a: int
    b: int
    cofactor_bits: int


class Point(NamedTuple):
    """x/z, with infinity at z = 0."""

    x: Element
    z: Element


def double(p: Point, curve: Curve) -> Point:
    fourth_root = field().root(field().root(curve.b))
    scaled = p.z if curve.b == 1 else constant(fourth_root, "b_to_a_quarter") * p.z
    return Point((p.x + scaled) ** 4, (p.x * p.z) ** 2)


def multiple(k: Scalar, x: Element, curve: Curve) -> Point:
    """Throughout, high - low is the point over x. The two stay exchanged until a bit differs."""

    def step(low: Point, high: Point, exchanged: Mask, bit: Mask) -> tuple[Point, Point, Mask]:
        low, high = swap(exchanged ^ bit, low, high)
        u, v = low.x * high.z, high.x * low.z
        z = (u + v) ** 2
        return double(low, curve), Point(x * z + u * v, z), bit

    low, high, exchanged = scan(k.bits(), step, (Point(1, 0), Point(x, 1), False))
    return swap(exchanged, low, high)[0]


def shared_secret(k: Scalar, x: Element, y: Element, curve: Curve) -> tuple[Element, Mask]:
    """SEC 1's primitive with the cofactor, so that a point of small order reveals nothing of k."""
    is_on_curve = equal(y * (y + x), (x + curve.a) * x**2 + constant(curve.b, "b"))
    p = repeat(curve.cofactor_bits, lambda p: double(p, curve), multiple(k, x, curve))
    is_valid = is_on_curve & ~p.z.is_zero() & ~x.is_zero()
    return select(is_valid, p.x / p.z, 0), is_valid
