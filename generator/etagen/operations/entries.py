"""Traces the routines that the public functions call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

from etagen.formulas.groups import Affine, Curve, Group
from etagen.formulas.pairing import Pairing
from etagen.ir import Routine
from etagen.language import Element, Mask, Scalar, constant, select, sweep
from etagen.language.routines import Formula
from etagen.language.routines import library_routine as routine
from etagen.language.shapes import ELEMENT, MASK, Shape
from etagen.language.tracer import Tracer
from etagen.language.values import Count, Solution
from etagen.operations import groups, pairings, sums, table

SUBJECTS = {
    "field": "Field arithmetic",
    "pairing": "The tower and the pairing",
    "groups": "The curve and the groups",
    "formulas": "Your formulas",
    "scalars": "Arithmetic modulo the groups' order",
}

_INVERTED_BITS = 16384
"""The total size of the elements that share an inversion. The stack holds three times that."""

_AFFINE_BYTES = 24 * 1024
"""The stack that affine points may take while they share an inversion."""

_SHARED_PAIRS_BYTES, _OWN_PAIRS_BYTES = 24 * 1024, 6 * 1024
_MOST_COUPLES = 32
"""A product keeps some pairs on the stack: more where they share a loop, not just an inversion."""


@dataclass(frozen=True)
class Batch:
    """An entry that lanes can take many of. Its first argument varies, and a second is fixed."""

    subject: str
    formula: Formula
    arguments: dict[str, Any]


class Entries:
    """Collects the entries of one layout, by subject and name, as they are traced."""

    def __init__(self, tracer: Tracer) -> None:
        self.tracer = tracer
        self.by_subject: dict[str, dict[str, Routine]] = {subject: {} for subject in SUBJECTS}
        self.batches: dict[str, Batch] = {}
        self.curves: list[tuple[Curve, Shape, Shape]] = []
        """Each with the shapes of a public point and of an affine one."""
        self.subject = "field"

    def trace(
        self, name: str, function: Callable[..., Any], *given: Any, batch: bool = False
    ) -> Shape:
        """The arguments are shapes and constants. It gives the shape of the result."""
        formula = cast(Formula, function)
        arguments = dict(zip(formula.signature.parameters, given, strict=False))
        self.by_subject[self.subject][name], result = self.tracer.trace(formula, arguments)
        if batch:
            self.batches[name] = Batch(self.subject, formula, arguments)
        return result


@routine("r = 1.")
def _one() -> int:
    return 1


@routine("r = whether a is 0.", "fe_is_zero")
def _is_zero(a: Element) -> Mask:
    return a.is_zero()


class _Factor(NamedTuple):
    before: Element
    """The product of the earlier ones."""
    own: Element
    is_unit: Mask


@routine(
    lambda n, **_: (
        f"r = 1/a, or 0 for 0, for {'each' if n is None else 'the first n'}. They share one "
        "inversion, after Montgomery."
    ),
    lambda a, n: f"inverses_of_{len(a)}" if n is None else "inverses",
)
def inverses(a: Sequence[Element], n: Count | None) -> tuple[Element, ...]:
    def forward(product: Element, item: Element) -> tuple[Element, _Factor]:
        is_unit = ~item.is_zero()
        own = select(is_unit, item, constant(1))
        return product.times(own), _Factor(product, own, is_unit)

    def backward(inverse: Element, factor: _Factor) -> tuple[Element, Element]:
        own = select(factor.is_unit, inverse.times(factor.before).canonical(), 0)
        return inverse.times(factor.own), own

    product, factors = sweep(a, forward, constant(1), n)
    if n is None:
        return sweep(factors[::-1], backward, product.inverse())[1][::-1]
    return sweep(factors, backward, product.inverse(), n, backward=True)[1]


def _solver(name: str) -> Callable[[Element], Solution[Element]]:
    noun = "the square root of a" if name == "sqrt" else "the z with z^2 + z = a"

    @routine(f"r = {noun}, canonical, or else 0; and whether there is one.", f"fe_{name}")
    def solve(a: Element) -> Solution[Element]:
        root, exists = getattr(a, name)()
        return Solution(root.canonical(), exists)

    return solve


def trace_field(entries: Entries) -> None:
    kernels, domain = entries.tracer.kernels, entries.tracer.setting.domain
    own = entries.by_subject["field"]
    own |= kernels.arithmetic() | {"select": kernels.bits.select(kernels.element_words)}
    entries.trace("one", _one)
    if "inv" not in own and domain.can_invert:
        entries.trace("inv", entries.tracer.setting.inverse, ELEMENT)
    if kernels.lanes > 1:
        return
    if "is_zero" not in own:
        entries.trace("is_zero", _is_zero, ELEMENT)
    if not domain.is_field:
        return
    # As many on every instruction set, whose elements may differ in their padding.
    most = min(max(_INVERTED_BITS // domain.order.bit_length(), 4), 64)
    entries.trace("inverses", inverses, ELEMENT.times(most), count_of(most))
    if domain.characteristic == 2 or domain.degree % 2:
        name = "solve_quadratic" if domain.characteristic == 2 else "sqrt"
        entries.trace(name, _solver(name), ELEMENT)


def trace_pairing(entries: Entries, pairing: Pairing, encodings: Sequence[str], scale: int) -> None:
    """Affine coordinates are kept times `scale`, as operations/sums.py explains."""
    p, q, f = _public(pairing.g1), _public(pairing.g2), pairing.gt.shape
    pair_bytes = (len(p.leaves) + len(q.leaves) - 4) * 2 // 3 * pairing.gt.element_bytes
    room = _SHARED_PAIRS_BYTES if pairing.shared_loop else _OWN_PAIRS_BYTES
    most = 2 * min(max(room // (2 * pair_bytes), 1), _MOST_COUPLES)
    trace, entries.subject = entries.trace, "pairing"
    pairs = trace(
        "affine_pairs", pairings.affine_pairs, p.times(most), q.times(most), count_of(most), pairing
    )
    (pair,) = pairs.parts
    trace("pairing", pairings.one_pairing, pair, pairing, batch=True)
    trace("miller_loop", pairings.miller_function, pair, pairing)
    trace(
        "miller_product", pairings.miller_product, *product_of(pair, most // 2), pairing, batch=True
    )
    trace("final_exponentiation", pairing.final_exponentiation, f)
    trace("finish_pairing", pairings.finish_pairing, f, pair, pairing)
    trace("pairing_is_one", pairings.pairing_is_one, f, pairing)
    prepared = trace("prepare_point", pairings.prepare, q, pairing)
    if prepared.parts[-1].leaves:
        trace("miller_prepared", pairings.miller_prepared, p, prepared, pairing)
        couple = p.times(2), prepared, prepared
        trace("miller_prepared_couple", pairings.miller_prepared_couple, *couple, pairing)
    else:
        trace("prepared_point", pairings.prepared_point, prepared, pairing)
        trace("prepared_pair", pairings.prepared_pair, p, prepared, pairing)
    pairing.parts(trace, pair)
    entries.subject = "groups"
    _trace_rows(entries, table.rows_of(table.VALUES, "k"), pairing.gt, f)
    trace("gt_is_valid", groups.gt_is_valid, f, pairing.gt)
    trace("gt_in_subgroup", groups.gt_in_subgroup, f, pairing.gt)
    for curve in dict.fromkeys([pairing.g1, pairing.g2]):
        _trace_curve(entries, curve, ["sec1", *{"zcash"}.intersection(encodings)])
        _trace_sums(entries, curve, scale)


def count_of(most: int) -> Shape:
    return Shape(Count, size=most)


def product_of(pair: Shape, couples: int) -> tuple[Shape, ...]:
    """The arguments of a product of Miller functions."""
    return pair.times(2).times(couples), count_of(couples), pair.times(1), count_of(1)


def _public(curve: Curve) -> Shape:
    return Shape(groups.PublicPoint, (curve.shape, MASK, MASK))


def _scalar(group: Group) -> Shape:
    return Shape(Scalar, size=groups.scalar_bits(group))


def _trace_rows(entries: Entries, rows: Any, group: Group, value: Shape) -> None:
    for row in (row for row in rows if row.formula):
        given = (
            _scalar(group) if name == "scalar" else value for name in row.arguments if name != "r"
        )
        entries.trace(row.name, row.formula, *given, group)


def _trace_curve(entries: Entries, curve: Curve, signs: Sequence[str]) -> None:
    g, trace, point, coordinate = curve.name, entries.trace, _public(curve), curve.shape.parts[0]
    _trace_rows(entries, table.rows_of(table.POINTS, "k", g), curve, point)
    digits = trace(f"{g}_digits", groups.digits, _scalar(curve), curve)
    trace(f"{g}_mul", groups.mul, Shape(groups.MulOperands, (point, digits)), curve, batch=True)
    if groups.marks_unchecked(curve):
        trace(f"{g}_mul_whole", groups.mul_whole, point, _scalar(curve), curve)
    trace(f"{g}_from_elements", groups.from_elements, coordinate.times(2), curve, batch=True)
    if curve.clear_cofactor:
        trace(f"{g}_from_element", groups.from_elements, coordinate.times(1), curve)
    encoding = Shape(groups.Encoding, (coordinate, coordinate, MASK, MASK, MASK))
    for sign in signs:
        trace(f"{g}_to_{sign}", groups.encode, point, curve, sign)
    for sign in ("", *signs):
        name = f"{g}_from_{sign or 'xy'}"
        trace(name, groups.decode, encoding, curve, sign, True, batch=True)
        if sign != "zcash":
            trace(f"{name}_unchecked", groups.decode, encoding, curve, sign, False)


def _trace_sums(entries: Entries, curve: Curve, scale: int) -> None:
    g, trace, point = curve.name, entries.trace, _public(curve)
    affine = Shape(Affine, curve.shape.parts[:2])

    def arrays(item: Shape, elements: int) -> tuple[Shape, Shape]:
        """As many items as the stack has room for, with so many elements kept for each."""
        most = min(max(_AFFINE_BYTES // (elements * curve.element_bytes), 4), 256)
        return item.times(most), count_of(most)

    trace(
        f"{g}_affine_points",
        sums.affine_points,
        *arrays(point, 2 * len(affine.leaves) + 2),
        curve,
        scale,
    )
    trace(f"{g}_opposite", sums.opposite, affine, curve)
    trace(f"{g}_plus_affine", sums.plus_affine, point, affine, curve, scale)
    for name, are_equal in (("chords", False), ("tangents", True)):
        trace(f"{g}_{name}", sums.affine_sums, *arrays(affine.times(2), 2), curve, are_equal, scale)
    entries.curves.append((curve, point, affine))
