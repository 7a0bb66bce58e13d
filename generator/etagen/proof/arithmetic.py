"""Proves claims on integers in limbs: the value, its range, and that every limb fits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from etagen.ir.claims import Arithmetic, Form, Recoding, Slot
from etagen.ir.operations import WORD_BITS, Op, ones
from etagen.proof.execution import Subject, limb_cells
from etagen.proof.graph import WORD, Cell, Node, cell_of, require
from etagen.proof.integers import Integers, Sum, combined, number, unknown
from etagen.proof.words import Cone, Words, in_every_case


@dataclass
class Instance:
    """One lane of a kernel, in one case."""

    integers: Integers
    words: Words
    operands: list[Sum]
    results: list[Sum]
    cells: list[list[Cell]]
    """Of each result."""


def highest(slot: Slot) -> int:
    if slot.high is not None:
        return slot.high
    return ones(slot.form.length) if isinstance(slot.form, Form) else 0


def _form(slot: Slot) -> Form:
    assert isinstance(slot.form, Form)
    return slot.form


def _is_signed(slot: Slot) -> bool:
    return bool(slot.low < 0 or highest(slot) >> _form(slot).length)


def any_limbs(slot: Slot) -> list[Sum]:
    """Of any operand within the slot."""
    form, low, high = _form(slot), slot.low, highest(slot)
    ranges = [(0, ones(width)) for width in form.widths]
    if slot.weight:
        ranges = [(-slot.weight * most, slot.weight * most) for _, most in ranges]
    elif _is_signed(slot):
        ranges[-1] = min(low, 0), max(high, 0)
    return unknown(low, high, range(0, form.length, form.run), ranges)


def joined(limbs: Sequence[Sum], bits: int) -> Sum:
    return combined(*((1 << index * bits, limb) for index, limb in enumerate(limbs)))


def result_in(integers: Integers, words: Words, slot: Slot, cells: list[Cell], shift: int) -> Sum:
    """The integer that the words hold, which is shown to be within the slot."""
    form, limbs = _form(slot), []
    for index, (cell, width) in enumerate(zip(cells, form.widths, strict=True)):
        if slot.weight or (_is_signed(slot) and index + 1 == len(cells)):
            limbs.append(words.whole(cell))
            most = slot.weight * ones(width)
            require(not most or integers.is_within(limbs[-1], -most, most), "a column may overflow")
        else:
            limbs.append(words.field(cell, shift, shift + min(form.share, WORD_BITS)))
            require(integers.is_within(limbs[-1], 0, ones(width)), "a limb may be too large")
    total = joined(limbs, form.run)
    tests = integers.is_within, integers.is_within_by_a_range
    fits = any(test(total, slot.low, highest(slot)) for test in tests)
    require(fits, "a result may pass its bound")
    return total


def for_each_instance(
    subject: Subject,
    check: Callable[[Instance], None],
    assume: Callable[[Integers, list[Sum]], None] = lambda *_: None,
) -> None:
    """Lanes that are computed alike are proved once."""
    claim, leaves, seen = subject.claim, set(subject.leaves), set()
    lanes = range(_form(claim.results[0]).lanes * claim.results[0].copies)
    owners: dict[Cell, list[tuple[int, int, int, int]]] = {}
    for operand, (slot, copies) in enumerate(zip(claim.operands, subject.operands, strict=True)):
        for lane in lanes:
            cells, shift = limb_cells(_form(slot), copies, lane)
            for limb, cell in enumerate(cells):
                owners.setdefault(cell, []).append((lane, operand, limb, shift))
    for lane in lanes:
        pairs = zip(claim.results, subject.results, strict=True)
        results = [limb_cells(_form(slot), copies, lane) for slot, copies in pairs]
        cone = Cone(subject.execution, [cell for cells, _ in results for cell in cells], leaves)
        places = [[(own - lane, *rest) for own, *rest in owners[cell]] for cell in cone.leaves]
        if (outline := (str(places), _outline(cone, results))) in seen:
            continue
        seen.add(outline)

        def in_one_case(integers: Integers) -> None:
            offsets = {0, *(place[0] for own in places for place in own)}  # noqa: B023
            limbs = {offset: [*map(any_limbs, claim.operands)] for offset in offsets}
            numbers = {
                offset: [
                    joined(own, _form(s).run) for own, s in zip(every, claim.operands, strict=True)
                ]
                for offset, every in limbs.items()
            }
            for own in numbers.values():
                assume(integers, own)
            given = {
                cell: combined(*((1 << shift, limbs[i][j][k]) for i, j, k, shift in own))
                for cell, own in zip(cone.leaves, places, strict=True)  # noqa: B023
            }
            words = Words(integers, cone, given)  # noqa: B023
            pairs = zip(claim.results, results, strict=True)  # noqa: B023
            values = [result_in(integers, words, slot, *own) for slot, own in pairs]
            check(Instance(integers, words, numbers[0], values, [cells for cells, _ in results]))  # noqa: B023

        in_every_case(in_one_case)


def _outline(cone: Cone, results: list[tuple[list[Cell], int]]) -> tuple[object, ...]:
    numbers = {cell: index for index, cell in enumerate([*cone.leaves, *cone.order])}

    def immediate(node: Node, word: int) -> object:
        return (
            node.immediate >> word * WORD_BITS & WORD if node.op is Op.CONSTANT else node.immediate
        )

    steps = (
        (node.op, immediate(node, word), *(numbers[cell_of(o, word)] for o in node.operands))
        for node, word in cone.order
    )
    return *steps, *((shift, *(numbers[cell_of(*c)] for c in cells)) for cells, shift in results)


def require_equal(integers: Integers, a: Sum, b: Sum, modulus: int = 0) -> None:
    difference = combined((1, a), (-1, b))
    is_right = (
        integers.is_multiple(difference, modulus)
        if modulus
        else integers.is_within(difference, 0, 0)
    )
    require(is_right, "its result is wrong")


def prove(subject: Subject) -> None:
    meaning = subject.claim.meaning
    assert isinstance(meaning, Arithmetic)

    def assume(integers: Integers, operands: list[Sum]) -> None:
        if meaning.extent:
            integers.assume(integers.value(meaning.values[0], operands), *meaning.extent)

    def check(own: Instance) -> None:
        for result, polynomial in zip(own.results, meaning.values, strict=True):
            value = own.integers.value(polynomial, own.operands)
            require_equal(own.integers, combined((meaning.scale, result)), value, meaning.modulus)

    for_each_instance(subject, check, assume)


def prove_recoding(subject: Subject) -> None:
    meaning, length = subject.claim.meaning, _form(subject.claim.results[0]).length
    assert isinstance(meaning, Recoding)

    def check(own: Instance) -> None:
        pieces = own.results
        if meaning.digits:
            (radix, stride, bias), digits = meaning.digits, []
            for word, first in (divmod(start, WORD_BITS) for start in range(0, length, stride)):
                stored = own.words.field(own.cells[0][word], first, first + stride)
                digits.append(combined((1, stored), (-1, number(bias))))
                require(
                    own.integers.is_within(digits[-1], 0, radix - 1), "a digit may be too large"
                )
            pieces = [combined(*((radix**index, digit) for index, digit in enumerate(digits)))]
        signed = [combined((1, number(meaning.offset)), (-1, piece)) for piece in pieces]
        total = combined(
            *((meaning.eigenvalue**index, piece) for index, piece in enumerate(signed))
        )
        require_equal(own.integers, total, own.operands[0], meaning.order)

    for_each_instance(subject, check)
