"""What the formulas of a family of curves offer, and multiples by a secret in any of its groups."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import neg
from typing import Any, Generic, NamedTuple, TypeVar

from etagen.algebra.prime.lattice import Decomposition
from etagen.algebra.recoding import Recoding, best_recoding
from etagen.language import Element, Mask, Scalar, lookup, repeat, select, sweep
from etagen.language.control import in_a_row
from etagen.language.evaluator import Tree
from etagen.language.shapes import Shape
from etagen.language.values import Solution

_C = TypeVar("_C")


class Point(NamedTuple, Generic[_C]):
    """Projective, with infinity at z = 0."""

    x: _C
    y: _C
    z: _C


class Affine(NamedTuple, Generic[_C]):
    x: _C
    y: _C


@dataclass(frozen=True, eq=False, kw_only=True)
class Group:
    name: str
    shape: Shape
    order: int
    """The order of its subgroup."""
    element_bytes: int
    identity: Callable[[], Tree]
    add: Callable[[Tree, Tree], Tree]
    add_in_subgroup: Callable[[Tree, Tree], Tree] | None = None
    """A cheaper sum, if there is one, for operands in the subgroup."""
    negate: Callable[[Tree], Tree]
    base: int
    scale: Callable[[Tree], Tree]
    """Multiplies by the base."""
    endomorphism: tuple[Callable[[Tree], Tree], Decomposition] | None = None
    """It multiplies the subgroup by a large number."""
    in_subgroup: Callable[[Tree], Mask] | None = None
    """Where there is a better test than to multiply by the order."""

    def recoding(self, bits: int, *, splits: bool = False) -> Recoding:
        lattice = self.endomorphism[1] if splits and self.endomorphism else None
        return best_recoding(self.base, bits, len(self.shape.leaves) * self.element_bytes, lattice)


@dataclass(frozen=True, eq=False, kw_only=True)
class Curve(Group):
    cofactor: int
    generator: Callable[[], Point[Any]]
    double: Callable[[Point[Any]], Point[Any]]
    contains: Callable[[Affine[Any]], Mask]
    lift: Callable[[Any], Solution[Any]]
    """A y over this x."""
    signs: dict[str, Callable[[Any], Mask]]
    """By encoding, what tells the two y apart."""
    map: Callable[[Sequence[Any]], Iterable[Point[Any]]]
    """Several coordinates, each to a point."""
    clear_cofactor: Callable[[Point[Any]], Point[Any]] | None = None
    """Where there is a better way than to multiply by it."""
    tangent: Callable[[Affine[Any]], tuple[Any, Any]]
    """The tangent's slope, as numerator and denominator."""
    other_y: Callable[[Any], Any] = neg
    times: Callable[[Any, Any], Any] = Element.times
    square: Callable[[Any], Any] = Element.square
    norm: Callable[[Any], Element] = Element.of
    over_norm: Callable[[Any, Element], Any] = lambda _, scale: scale
    """1/z, from z and the inverse of its norm."""


def multiple(group: Group, base: Tree, pieces: Sequence[Scalar], recoding: Recoding) -> Tree:
    """By the scalar with these digits. Every digit reads a whole table, and adds even if it is 0.

    Each piece is for the image, under the endomorphism, of the base of the one before. Several
    pieces are for the subgroup alone.
    """
    entries = [group.identity(), base]
    add = (pieces[1:] and group.add_in_subgroup) or group.add
    for n in range(2, recoding.entries):
        is_scaled = n % group.base == 0
        entries.append(
            group.scale(entries[n // group.base]) if is_scaled else add(entries[-1], base)
        )
    tables = [in_a_row(tuple(entries), "table")]
    for _ in pieces[1:]:
        assert group.endomorphism is not None
        tables.append(each(group.endomorphism[0], tables[-1]))

    def top_entry(table: Sequence[Tree], piece: Scalar) -> Tree:
        digit = piece.shifted(piece.size - recoding.stride, recoding.digit_bits)
        entry = lookup(table, digit, signed=True)
        return select(digit[-1], group.negate(entry), entry)

    def step(total: Tree, digits: Sequence[Scalar]) -> tuple[Tree, Sequence[Scalar]]:
        digits = [piece.shifted(-recoding.stride, piece.size) for piece in digits]
        total = repeat(recoding.width, lambda scaled: group.scale(scaled), total)
        return reduce(add, map(top_entry, tables, digits), total), digits

    first = reduce(add, map(top_entry, tables, pieces))
    return repeat(recoding.digits - 1, step, (first, pieces))[0]


def known_multiple(group: Group, base: Tree, number: int) -> Tree:
    recoding = group.recoding(number.bit_length())
    digits = Scalar.known(recoding.apply(number)[0], recoding.digits * recoding.stride)
    return multiple(group, base, [digits], recoding)


def each(function: Callable[[Tree], Tree], items: Sequence[Tree], count: Any = None) -> Tree:
    return sweep(items, lambda nothing, item: (nothing, function(item)), (), count)[1]
