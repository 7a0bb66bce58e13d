"""Proves the kernels on residues. Each lane is proved modulo its own prime, and by the Chinese
remainder theorem the lanes then agree on one integer V.

With the bases' products M and N, and for a lane of modulus m and scale s:
- An *element* has sV in each lane.
- *Digits* e of the second base have V = sum(eN/m) modulo N, and are below 2m.
- What *waits* is V = (z + qp)/M. It has digits d with q = sum(dM/m), and s^2 z in the second base.
"""

from math import lcm, prod

from etagen.ir.claims import Conversion, Form, OnResidues, Residues, Slot
from etagen.ir.operations import WORD_BITS, ones
from etagen.proof.arithmetic import any_limbs, highest, joined, require_equal, result_in
from etagen.proof.execution import Subject
from etagen.proof.graph import Cell, cells_of, require
from etagen.proof.integers import Integers, Sum, Variable, combined, extent, number
from etagen.proof.words import Cone, Words, in_every_case

_LANES, _DIGIT_BITS = 8, 52


def ranges(form: Residues) -> dict[int, tuple[int, int]]:
    """Of each word that is in use."""
    first, second = form.moduli
    lane, half = (0, form.largest_lane), 1 << WORD_BITS - 1
    rows = {
        "element": [[lane] * len(first), [lane] * len(second)],
        "second": [[lane] * len(second)],
        "digits": [[(0, 2 * n - 1) for n in second]],
        "waiting": [
            [(0, ones(_DIGIT_BITS))] * len(first),
            [(0, half)] * len(second),
            [(n, half) for n in second],
        ],
    }[form.stage]
    return {i * _LANES + j: own for i, row in enumerate(rows) for j, own in enumerate(row)}


def decoded(form: Residues, words: list[int]) -> int:
    """The least integer that a constant element stands for."""
    whole, total = prod(map(prod, form.moduli)), 0
    for word, (low, high) in ranges(form).items():
        require(form.stage == "element" and low <= words[word] <= high, "a constant is no element")
        m, scale = (own[word // _LANES][word % _LANES] for own in (form.moduli, form.scales))
        total += words[word] * pow(scale * (whole // m), -1, m) * (whole // m)
    return total % whole


class _Value:
    def __init__(self, integers: Integers, slot: Slot, words: dict[int, Sum]) -> None:
        assert isinstance(slot.form, Residues)
        self.form, self.high, self.words, self._integers = slot.form, highest(slot), words, integers

    def lanes(self) -> list[tuple[int, int]]:
        """Those that it has of its own, by base."""
        bases = (0, 1) if self.form.stage == "element" else (1,)
        return [(base, lane) for base in bases for lane in range(len(self.form.moduli[base]))]

    def residue(self, base: int, lane: int) -> Sum:
        """It is congruent to V in that lane."""
        form, words = self.form, self.words
        m, scale = form.moduli[base][lane], form.scales[base][lane]
        if (base, lane) not in self.lanes():
            return self.exact()
        if form.stage == "digits":
            return combined((prod(form.moduli[1]) // m, words[lane]))
        if form.stage == "waiting":
            z = combined((pow(scale, -2, m), self.wide(lane)))
            return combined(
                (pow(prod(form.moduli[0]), -1, m), combined((1, z), (form.p, self.q())))
            )
        return combined(
            (pow(scale, -1, m), words[lane + _LANES * base * (form.stage == "element")])
        )

    def wide(self, lane: int) -> Sum:
        return joined([self.words[row * _LANES + lane] for row in (1, 2)], _DIGIT_BITS)

    def q(self) -> Sum:
        first = self.form.moduli[0]
        return combined(*((prod(first) // m, self.words[i]) for i, m in enumerate(first)))

    def exact(self) -> Sum:
        """The sum of e/m is an integer k plus V/N. Rounding that of e/2^b gives k, if V/N and what
        the moduli lack of 2^b both stay below a half."""
        second = self.form.moduli[1]
        whole, bits = prod(second), max(second).bit_length()
        lacking = sum(2 * ((1 << bits) - n) for n in second)
        require(self.form.stage == "digits", "a base is missing")
        require(
            2 * self.high < whole and 2 * lacking <= 1 << bits, "a change of base may be inexact"
        )
        digits = [self.words[lane] for lane in range(len(second))]
        total = combined((1 << bits - 1, number(1)), *((1, digit) for digit in digits))
        terms = ((whole // n, digit) for n, digit in zip(second, digits, strict=True))
        return combined(*terms, (-whole, self._integers.quotient(total, bits)))


def prove(subject: Subject) -> None:
    claim, meaning = subject.claim, subject.claim.meaning
    forms = [s.form for s in (*claim.results, *claim.operands) if isinstance(s.form, Residues)]
    moduli = [forms[0].p, *forms[0].moduli[0], *forms[0].moduli[1]]
    is_one_system = len({form.at("element") for form in forms}) == 1
    require(is_one_system and lcm(2, *moduli) == 2 * prod(moduli), "the moduli share a factor")
    results, operands = (
        [_used(slot, cells_of(own)) for slot, (own,) in zip(slots, nodes, strict=True)]
        for slots, nodes in ((claim.results, subject.results), (claim.operands, subject.operands))
    )
    cone = Cone(subject.execution, [c for own in results for c in own.values()], {*subject.leaves})

    def in_one_case(integers: Integers) -> None:
        given: dict[Cell, Sum] = {cell: {Variable(0, ones(WORD_BITS)): 1} for cell in cone.leaves}
        for slot, cells in zip(claim.operands, operands, strict=True):
            if isinstance(slot.form, Residues):
                given |= {cells[i]: {Variable(*ends): 1} for i, ends in ranges(slot.form).items()}
            else:
                given |= zip(cells.values(), any_limbs(slot), strict=True)
        words = Words(integers, cone, given)

        def read(slot: Slot, cells: dict[int, Cell]) -> _Value:
            assert isinstance(slot.form, Residues)
            own = {i: words.field(cell, 0, WORD_BITS) for i, cell in cells.items()}
            fit = (integers.is_within(own[i], *ends) for i, ends in ranges(slot.form).items())
            require(all(fit), "a lane may pass its bound")
            return _Value(integers, slot, own)

        first, last = claim.results[0], claim.operands[0]
        if isinstance(last.form, Form):
            assert isinstance(meaning, Conversion)
            _from_words(integers, words, meaning, read(first, results[0]), [*operands[0].values()])
            return
        taken = list(map(read, claim.operands, operands))
        if isinstance(first.form, Form):
            assert isinstance(meaning, Conversion)
            result = result_in(integers, words, first, [*results[0].values()], 0)
            require_equal(integers, result, combined((meaning.factor, taken[0].exact())), moduli[0])
        elif isinstance(meaning, OnResidues):
            _sums(integers, meaning, list(map(read, claim.results, results)), taken)
        else:
            require(meaning == Conversion(), "a change of base has no factor")
            _changes(integers, list(map(read, claim.results, results)), taken)

    in_every_case(in_one_case)


def _used(slot: Slot, cells: list[Cell]) -> dict[int, Cell]:
    words = ranges(slot.form) if isinstance(slot.form, Residues) else range(len(cells))
    return {word: cells[word] for word in words}


def _sums(
    integers: Integers, meaning: OnResidues, results: list[_Value], operands: list[_Value]
) -> None:
    whole: list[Sum] = [{Variable(0, operand.high): 1} for operand in operands]
    lanes = {lane: [own.residue(*lane) for own in operands] for lane in operands[0].lanes()}
    for result, (constant, products) in zip(results, meaning.sums, strict=True):
        values = {}
        for lane, own in (*lanes.items(), (None, whole)):
            factors = (
                (number(1) if i is None else own[i], integers.value(p, own)) for i, p in products
            )
            values[lane] = combined(
                (constant, number(1)), *((1, integers.product(*f)) for f in factors)
            )
        _require_value(
            integers, result, {lane: values[lane] for lane in lanes}, extent(values[None])
        )


def _from_words(
    integers: Integers, words: Words, meaning: Conversion, result: _Value, cells: list[Cell]
) -> None:
    form, digits = result.form, []
    for index, place in enumerate(meaning.places):
        weight = meaning.factor * prod(form.moduli[0]) << index * _DIGIT_BITS
        require((place - weight) % form.p == 0, "a digit has the wrong weight")
        starts = (index * _DIGIT_BITS - i * WORD_BITS for i in range(len(cells)))
        parts = (
            (
                1 << max(-start, 0),
                words.field(cell, max(start, 0), min(start + _DIGIT_BITS, WORD_BITS)),
            )
            for cell, start in zip(cells, starts, strict=True)
        )
        digits.append(combined(*parts))
    require_equal(integers, joined(digits, _DIGIT_BITS), words.number(cells, WORD_BITS))
    z = combined(*zip(meaning.places, digits, strict=True))
    lanes = [(base, lane) for base in (0, 1) for lane in range(len(form.moduli[base]))]
    _require_value(integers, result, dict.fromkeys(lanes, z), extent(z))


def _require_value(
    integers: Integers, result: _Value, z: dict[tuple[int, int], Sum], ends: tuple[int, int]
) -> None:
    """The result is z, or waits for it."""
    form, (low, high) = result.form, ends
    for (base, lane), value in z.items():
        if form.stage != "waiting":
            own = result.residue(base, lane)
        elif base:
            own = combined((pow(form.scales[1][lane], -2, form.moduli[1][lane]), result.wide(lane)))
        else:
            own = combined(
                (-form.p * prod(form.moduli[0]) // form.moduli[0][lane], result.words[lane])
            )
        require_equal(integers, own, value, form.moduli[base][lane])
    if form.stage == "waiting":
        high = (high + form.p * extent(result.q())[1]) // prod(form.moduli[0])
    require(low >= 0 and high <= result.high, "a result may pass its bound")


def _changes(integers: Integers, results: list[_Value], operands: list[_Value]) -> None:
    """One side has two slots for each integer, or both have one."""
    count = min(len(results), len(operands))
    for index, result in enumerate(results):
        size = len(operands) // count
        sources = operands[index * count // len(results) * size :][:size]
        for base, lane in result.lanes():
            source = next((own for own in sources if (base, lane) in own.lanes()), sources[-1])
            sides = result.residue(base, lane), source.residue(base, lane)
            require_equal(integers, *sides, result.form.moduli[base][lane])
