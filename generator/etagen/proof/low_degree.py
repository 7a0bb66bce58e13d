"""Proves maps of low degree over GF(2) or GF(3): the degree exactly, and the map by samples.

A polynomial of degree d over GF(2) that is not zero is nonzero at a share of at least 2^-d of all
points. Over GF(3) the share is 2/3, 1/3, 2/9 and so on. So many points are drawn, from the system's
random source, that a wrong map passes with a chance below 2^-160.
"""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import accumulate, repeat
from math import ceil, log2
from operator import add, mul

from flint import fmpz, nmod_poly

from etagen.ir.claims import (
    Choice,
    Claim,
    Copy,
    Form,
    InRing,
    Logic,
    Meaning,
    Move,
    Polynomial,
    QuadraticRoot,
    Slot,
    Total,
    Trace,
)
from etagen.ir.operations import Op, ones, repeated
from etagen.proof.degrees import OverBits, OverTrits, is_within
from etagen.proof.execution import Subject, register_supports
from etagen.proof.graph import BITWISE, INPUT, Node, cone, require
from etagen.proof.samples import Samples

ERROR_BITS = 160
MOST_DEGREE = 7
_USUAL_TRIALS, _MOST_BITS = 400, 1 << 29
"""More trials than those of degree 2 go in rounds, if their operands would take more memory."""

_Block = list[int]
"""One instance: for each plane, the samples of its bits in a row."""

_BYTES = bytes.maketrans(b"01", b"\0\1")


def prove(subject: Subject) -> None:
    claim, roots, leaves = subject.claim, subject.roots, subject.leaves
    meaning, order = claim.meaning, cone(roots, leaves)
    p = meaning.p if isinstance(meaning, InRing | Trace) else 2
    require(all(own.high is None and not own.low for own in claim.results), "a bound is not shown")
    analysis: OverBits | OverTrits
    if p == 3:
        pairs = list(zip(leaves[::2], leaves[1::2], strict=True))
        analysis = OverTrits(order, pairs, subject.execution.trits)
        degree = max(map(analysis.of, roots[::2], roots[1::2]))
    else:
        analysis = OverBits(order, leaves, subject.execution.padded)
        degree = max(map(analysis.of, roots))
    degree = max(degree, _degree_of(claim), *(own for _, own, _ in analysis.conditions))
    require(degree <= MOST_DEGREE, f"its degree may be {degree}")
    share = 2.0**-degree if p == 2 else 3.0 ** -(degree // 2) * (2 / 3) ** (degree % 2)
    trials = ceil(ERROR_BITS / -log2(1 - share / (1 + isinstance(meaning, QuadraticRoot))))
    wanted = [*roots, *leaves, *(node for nodes, _, _ in analysis.conditions for node in nodes)]
    order = cone(wanted, leaves) if analysis.conditions else order
    forms = [slot.form for slot in (*claim.results, *claim.operands)]
    is_sliced = all(isinstance(form, Form) and form.share == 1 for form in forms)
    is_sliced = is_sliced and all(node.op in BITWISE or _is_even(node) for node in order)
    bits = sum(1 if is_sliced else 64 * leaf.words for leaf in leaves)
    rounds = -(-trials // max(_MOST_BITS // (bits or 1), _USUAL_TRIALS))
    for _ in range(rounds):
        samples = Samples(-(-trials // rounds // 8) * 8, is_sliced=is_sliced)
        for index, leaf in enumerate(leaves):
            if p == 2:
                samples.draw(leaf)
            elif index % 2:
                samples.draw_trits(leaves[index - 1], leaf)
        samples.run(order, wanted)
        require(
            all(test(samples) for _, _, test in analysis.conditions),
            "a table is not linear, or padding is not zero",
        )
        _compare(subject, samples)


def _is_even(node: Node) -> bool:
    return node.op in (Op.CONSTANT, INPUT) and node.support in (0, ones(node.words * 64))


def _degree_of(claim: Claim) -> int:
    """Of the map that it names."""
    match claim.meaning:
        case InRing(_, values):
            return max(len(monomial) for value in values for monomial in value)
        case Choice(picks):
            return len(picks).bit_length()
        case Logic():
            return len(claim.operands)
        case Total():
            return len(claim.operands) - 1
    return 1


def _compare(subject: Subject, samples: Samples) -> None:
    claim, meaning = subject.claim, subject.claim.meaning
    for slot, copies in zip(claim.results, subject.results, strict=True):
        for copy in copies:
            for node, kept in zip(copy, register_supports(Slot(slot.form)), strict=True):
                require(is_within(node, kept, samples), "an unused bit may be set")
    if isinstance(meaning, Choice):
        _compare_choice(subject, meaning, samples)
        return
    results, operands = (
        [[*_instances(slot, own, samples)] for slot, own in zip(slots, nodes, strict=True)]
        for slots, nodes in ((claim.results, subject.results), (claim.operands, subject.operands))
    )
    if isinstance(meaning, Total):
        _compare_total(meaning, results[0][0], operands, samples.count)
        return
    for index, given in enumerate(zip(*results, strict=True)):
        # A single operand serves every lane.
        taken = [own[index] if own[1:] else own[0] for own in operands]
        if isinstance(meaning, InRing | Trace | QuadraticRoot):
            p = 2 if isinstance(meaning, QuadraticRoot) else meaning.p
            columns = [_polynomials(block, samples.count, p) for block in (*given, *taken)]
            rows = ((own[: len(given)], own[len(given) :]) for own in zip(*columns, strict=True))
            is_right = all(_holds(meaning, *row) for row in rows)
        else:
            form = claim.results[0].form
            assert isinstance(form, Form)
            is_right = given[0] == _expected(meaning, taken, form.length, samples)
        require(is_right, "its result is wrong")


def _compare_total(total: Total, result: _Block, operands: list[list[_Block]], count: int) -> None:
    (first,), *others = operands
    terms = [[_polynomials(block, count, 2) for block in own] for own in zip(*others, strict=True)]
    terms += [[_polynomials(block, count, 2)] for block in (first, result)]
    for sample in range(count):
        whole = reduce(add, (reduce(mul, (own[sample] for own in term)) for term in terms))
        require((whole % _modulus(total.modulus, 2)).is_zero(), "its result is wrong")


def _compare_choice(subject: Subject, choice: Choice, samples: Samples) -> None:
    (selector,), *options = subject.operands
    form, selectors = subject.claim.operands[0].form, []
    assert isinstance(form, Form)
    lowest = samples.mask(repeated(1, form.unit, form.share))
    for run, bit in (divmod(place, form.run) for place in range(form.length)):
        own = samples.of[selector[run]] >> bit * samples.count & lowest
        selectors.append(samples.spread(own, form.share))
    for index, node in enumerate(subject.roots):
        rows = [0 if i is None else samples.of[options[i][0][index]] for i in choice.picks]
        require(samples.of[node] == samples.chosen(selectors, rows), "its result is wrong")


def _instances(slot: Slot, copies: list[list[Node]], samples: Samples) -> Iterator[_Block]:
    form, size = slot.form, samples.count // 8
    assert isinstance(form, Form)
    bits, widths = samples.bits(form.unit), form.widths
    for copy in copies:
        values = (samples.mask(n.immediate) if n.op is Op.CONSTANT else samples.of[n] for n in copy)
        rows = [value.to_bytes(bits * size, "little") for value in values]
        for start in range(0, bits * size, form.share * size):
            planes = (zip(rows[i :: form.planes], widths, strict=True) for i in range(form.planes))
            runs = ([row[start : start + n * size] for row, n in own] for own in planes)
            yield [int.from_bytes(b"".join(own), "little") for own in runs]


def _expected(meaning: Meaning, operands: list[_Block], length: int, samples: Samples) -> _Block:
    count, first, last = samples.count, operands[0][0], operands[-1][0]
    everything = ones(length * count)
    match meaning:
        case Copy():
            return operands[0]
        case Move(start):
            up, down = max(-start, 0) * count, max(start, 0) * count
            return [plane << up >> down & everything for plane in operands[0]]
    assert isinstance(meaning, Logic)
    rows = [everything * (meaning.table >> row & 1) for row in range(4)]
    return [samples.chosen([first, last][: len(operands)], rows)]


def _polynomials(block: _Block, count: int, p: int) -> list[nmod_poly]:
    """One for each sample. A trit is the sum of its planes."""
    digits = (f"{plane:b}".encode().translate(_BYTES) for plane in block)
    total = sum(int.from_bytes(own, "big") for own in digits)
    text = total.to_bytes(-(-total.bit_length() // 8), "little")
    return [nmod_poly(list(text[sample::count]), p) for sample in range(count)]


def _holds(
    meaning: InRing | Trace | QuadraticRoot,
    results: Sequence[nmod_poly],
    operands: Sequence[nmod_poly],
) -> bool:
    if isinstance(meaning, Trace):
        return bool(results[0] == _trace(operands[0], _modulus(meaning.modulus, meaning.p)))
    if isinstance(meaning, QuadraticRoot):
        modulus = _modulus(meaning.modulus, 2)
        is_solved = results[0] * (results[0] + 1) % modulus == operands[0]
        return bool(is_solved or _trace(operands[0], modulus))
    if meaning.shifts:
        is_product = len(next(iter(meaning.values[0]))) == 2
        parts = zip(results if is_product else operands, meaning.shifts, strict=True)
        placed = [part.left_shift(shift) for part, shift in parts]
        results, operands = ([reduce(add, placed)], operands) if is_product else (results, placed)
    for result, polynomial in zip(results, meaning.values, strict=True):
        value = _value(polynomial, operands)
        if meaning.frobenius > 0:
            value = _frobenius(value, meaning.frobenius, meaning.modulus, meaning.p)
        difference = (result**meaning.p if meaning.frobenius < 0 else result) - value
        if meaning.modulus:
            difference %= _modulus(meaning.modulus, meaning.p)
        if not difference.is_zero():
            return False
    return True


def _value(polynomial: Polynomial, operands: Sequence[nmod_poly]) -> nmod_poly:
    terms = (reduce(mul, (operands[i] for i in own)) * c for own, c in polynomial.items())
    return reduce(add, terms)


@cache
def _modulus(number: int, p: int) -> nmod_poly:
    return nmod_poly([int(digit) for digit in reversed(fmpz(number).str(p))], p)


def _trace(a: nmod_poly, modulus: nmod_poly) -> nmod_poly:
    """The sum of a over the modulus f's roots is the top coefficient of a f' modulo f."""
    return (a * modulus.derivative() % modulus).right_shift(modulus.degree() - 1)


def _frobenius(a: nmod_poly, times: int, number: int, p: int) -> nmod_poly:
    modulus, coefficients = _modulus(number, p), [int(c) for c in a.coeffs()]
    degree = modulus.degree()
    if times == 1:
        return a**p
    if number == p**degree + p - 1:
        # Modulo x^n - 1, exponents are taken modulo n.
        moved, step = [0] * degree, pow(p, times, degree)
        for exponent, c in enumerate(coefficients):
            moved[exponent * step % degree] += c
        return nmod_poly(moved, p)
    terms = zip(coefficients, _images(times, number, p), strict=False)
    return sum((image if c == 1 else -image for c, image in terms if c), a * 0)


@cache
def _images(times: int, number: int, p: int) -> list[nmod_poly]:
    """Of each power of x."""
    modulus, z = _modulus(number, p), nmod_poly([0, 1], p)
    for _ in range(times):
        z = z**p % modulus
    return list(accumulate(repeat(z, modulus.degree()), lambda a, b: a * b % modulus, initial=z**0))
