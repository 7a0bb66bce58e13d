"""The self-test's expected values, from the reference algebra and never from the formulas."""

from dataclasses import dataclass
from functools import lru_cache
from hashlib import shake_128
from itertools import count

from etagen.algebra.domain import Domain
from etagen.algebra.small import tate
from etagen.algebra.small.curve import Curve, Point, curve_for, curve_order, generator
from etagen.algebra.small.field import FiniteField, field_for
from etagen.algebra.subgroup import Subgroup
from etagen.progress import Progress

MULTIPLES = range(1, 7)
"""Enough to check that the pairing adds (2 + 3) and multiplies (2 * 3)."""


@dataclass(frozen=True)
class FieldCase:
    elements: dict[str, bytes]
    trace: int | None


@dataclass(frozen=True)
class PointCase:
    """Encodings."""

    multiples: dict[int, bytes]
    compressed_generator: bytes
    off_curve: bytes
    outside: bytes | None
    """A point of the curve that is not in the subgroup, if there is one."""

    @property
    def by_name(self) -> dict[str, bytes]:
        named = {f"Times{k}": encoding for k, encoding in self.multiples.items()}
        named |= {"Compressed": self.compressed_generator, "OffCurve": self.off_curve}
        return named | ({"Outside": self.outside} if self.outside else {})


@dataclass(frozen=True)
class PairingCase:
    points: dict[str, PointCase]
    value: bytes
    """The pairing of the generator with its double."""


def byte_length(size: int) -> int:
    """The bytes that hold any number below `size`."""
    return -(-(size - 1).bit_length() // 8)


def operand_pairs(size: int) -> list[tuple[int, int]]:
    def sample(label: str) -> int:
        return int.from_bytes(shake_128(label.encode()).digest(byte_length(size))) % size

    return [(sample("a"), sample("b")), (size - 1, size - 1), (0, sample("c"))]


@lru_cache(maxsize=32)
def field_cases(field: Domain) -> list[FieldCase]:
    pairs = operand_pairs(field.order)
    if field.can_invert and not field.is_field:
        (a, b), order = pairs[0], field.order
        pairs.append((next(n % order for n in count(a) if field.inv(n % order)), b))
    return [_field_case(field, a, b) for a, b in pairs]


@lru_cache(maxsize=32)  # A benchmark renders many bundles of each field.
def pairing_case(p: int, modulus: int, subgroup: Subgroup, progress: Progress) -> PairingCase:
    field = field_for(p, modulus)
    curve = curve_for(field, subgroup.b)
    base = x, _ = generator(curve, subgroup.cofactor)
    points = PointCase(
        {k: _encode_point(field, curve.multiply(base, k)) for k in MULTIPLES},
        bytes([2 + curve.is_odd(base)]) + _encode(field, x),
        next(_encode_point(field, (x, y)) for y in range(3) if not curve.contains((x, y))),
        _encode_point(field, _outside(curve, subgroup, base)) if subgroup.cofactor > 1 else None,
    )
    value = tate.pairing(curve, base, curve.double(base), progress)
    return PairingCase({"g1": points}, _encode(field, *value))


def _outside(curve: Curve, subgroup: Subgroup, base: Point) -> Point:
    p = curve.field.characteristic
    # A point over F_p saves multiplying by r.
    if subgroup.cofactor % curve_order(1, curve.b, p) == 0 and (small := curve.lift_x(0, 0)):
        return curve.add(base, small)
    points = (curve.lift_x(x, 0) for x in count(curve.first_x_to_try()))
    return next(point for point in points if curve.multiply(point, subgroup.order))


def _field_case(field: Domain, a: int, b: int) -> FieldCase:
    elements = {
        "a": a,
        "b": b,
        "sum": field.add(a, b),
        "difference": field.add(a, field.neg(b)),
        "negative": field.neg(a),
        "product": field.mul(a, b),
        "square": field.mul(a, a),
        "frobenius": field.frob(a),
    }
    elements |= {"root": field.root(a)} if field.is_field else {}
    elements |= {"inverse": field.inv(a)} if field.can_invert else {}
    trace = field.trace(a) if field.is_field else None
    return FieldCase({name: _encode(field, e) for name, e in elements.items()}, trace)


def _encode(field: Domain, *elements: int) -> bytes:
    return b"".join(element.to_bytes(byte_length(field.order)) for element in elements)


def _encode_point(field: FiniteField, point: Point) -> bytes:
    return b"\x00" if point is None else b"\x04" + _encode(field, *point)
