"""What each word of a kernel is as an integer.

A sum is kept whole, since its word is congruent to it modulo 2^64. It is cut only where its bits
are needed. A mask that is made from a bit splits the proof into two cases.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import pairwise, product
from operator import or_
from typing import TypeVar

from etagen.ir.operations import WORD_BITS, Op, evaluate, ones
from etagen.proof.execution import Execution, Hint, Limbs
from etagen.proof.graph import (
    BITWISE,
    WORD,
    Cell,
    Node,
    UnprovedError,
    cell_of,
    cone,
    require,
    set_bits,
    spread_width,
)
from etagen.proof.integers import ONE, Integers, Sum, Variable, combined, divided, extent, number

MOST_CASES = 512
_HALF, _SIGN = WORD_BITS // 2, 1 << WORD_BITS - 1
_SUMS = {Op.ADD: 1, Op.ADD_CARRY: 1, Op.SUBTRACT: -1, Op.SUBTRACT_BORROW: -1}
_OF_BITS = BITWISE | {Op.SHIFT_LEFT, Op.SHIFT_RIGHT, Op.CONSTANT}
_T = TypeVar("_T")


def in_every_case(check: Callable[[Integers], _T]) -> list[_T]:
    path, outcomes = list[int](), list[_T]()
    while not outcomes or path:
        outcomes.append(check(Integers(path)))
        require(len(outcomes) <= MOST_CASES, "it has too many cases")
        while path and path[-1]:
            path.pop()
        path[-1:] = [1] * bool(path)
    return outcomes


def _operands(cell: Cell) -> list[Cell]:
    return [cell_of(operand, cell[1]) for operand in cell[0].operands]


def _limbs(own: Limbs, word: int) -> list[Cell]:
    return [cell_of(node, word) for node in own[0]]


class Cone:
    """The words that some words depend on above the leaves, each after its operands."""

    def __init__(self, execution: Execution, roots: Sequence[Cell], leaves: set[Node]) -> None:
        self.hints: dict[Node, list[Hint]] = defaultdict(list)
        """By the top limb of the number that each is about."""
        for hint in execution.exact:
            (*_, top), _, _ = hint[0]
            others = [
                n for _, factors in hint[1] for own in factors for n in own[0] if n is not top
            ]
            self.hints[top] += [hint] * bool(top.operands and top not in cone(others, leaves))
        self.order: list[Cell] = []
        self.leaves: list[Cell] = []
        seen, stack = dict[Cell, bool](), [cell_of(*root) for root in roots]
        while stack:
            if (cell := stack[-1]) not in seen:
                seen[cell] = False
                needed = [] if cell[0] in leaves else self.needs(cell)
                require(all(seen.get(own, True) for own in needed), "a hint rests on itself")
                stack += [own for own in needed if own not in seen]
            elif not seen[stack.pop()]:
                seen[cell] = True
                (self.leaves if cell[0] in leaves else self.order).append(cell)

    def needs(self, cell: Cell) -> list[Cell]:
        needed = _operands(cell)
        for result, terms in self.hints.get(cell[0], ()):
            numbers = [result, *(own for _, factors in terms for own in factors)]
            needed += [limb for own in numbers for limb in _limbs(own, cell[1]) if limb != cell]
        return needed


class Words:
    def __init__(self, integers: Integers, words: Cone, leaves: Mapping[Cell, Sum]) -> None:
        self._integers, self._whole = integers, dict(leaves)
        self._known: dict[Cell, int] = {}
        self._cut: dict[Cell, dict[tuple[int, int], Sum]] = defaultdict(dict)
        self._opaque = set(leaves)
        """Those whose bits are not to be taken from their operands'."""
        self._carried = {(n.immediate, n.operands) for n, _ in words.order if n.op is Op.OVERFLOW}
        for cell in words.order:
            self._evaluate(cell)
            for hint in () if cell in self._known else words.hints.get(cell[0], ()):
                self._make_exact(cell, *hint)

    def whole(self, cell: Cell) -> Sum:
        """An integer that the word is congruent to."""
        cell = cell_of(*cell)
        if cell not in self._whole:
            (parts, flipped), node = self._parts(cell), cell[0]
            if node.op is Op.SHIFT_LEFT:
                own = combined((1 << node.immediate, self.whole(*_operands(cell))))
            elif len(parts) == 1 and cell not in parts and flipped in (0, _SIGN, WORD):
                sign, offset = (-1, -1) if flipped == WORD else (1, flipped)
                own = combined((sign, self.whole(*parts)), (1, number(offset)))
            else:
                own = self.field(cell, 0, WORD_BITS)
            self._whole[cell] = own
        return self._whole[cell]

    def field(self, cell: Cell, start: int, stop: int) -> Sum:
        """The number in some of its bits."""
        cell = cell_of(*cell)
        if start >= stop or cell in self._known:
            return number(self._known.get(cell, 0) >> start & ones(max(stop - start, 0)))
        if (start, stop) not in self._cut[cell]:
            self._cut[cell][start, stop] = self._field(cell, start, stop)
        return self._cut[cell][start, stop]

    def _field(self, cell: Cell, start: int, stop: int) -> Sum:
        node, integers = cell[0], self._integers
        if node.op not in _OF_BITS or cell in self._opaque:
            value = self.whole(cell)
            if start >= _HALF and (upper := integers.upper_part(value, _HALF)) is not None:
                value, start, stop = upper, start - _HALF, stop - _HALF
            low, high = (integers.bounds if start == WORD_BITS - 1 else extent)(value)
            if stop == start + 1 and -(1 << start) <= low < 0 <= high < 1 << start:
                return combined((-1, integers.quotient(value, start)))
            upper, lower = (integers.remainder(value, bits) for bits in (stop, start))
            ends = (end >> start for end in extent(upper))
            return divided(combined((1, upper), (-1, lower)), start, *ends) if start else upper
        if node.op in BITWISE:
            return combined(*self._fields(cell, start, stop))
        distance = node.immediate if node.op is Op.SHIFT_LEFT else -node.immediate
        first, last = max(start - distance, 0), min(stop - distance, WORD_BITS)
        return combined(
            (1 << first + distance - start, self.field(_operands(cell)[0], first, last))
        )

    def number(self, cells: Sequence[Cell], bits: int, *, is_signed: bool = False) -> Sum:
        """Of limbs of so many bits. A signed one takes its top word whole."""
        limbs = [self.field(cell, 0, WORD_BITS) for cell in cells[: len(cells) - is_signed]]
        limbs += [self.whole(cells[-1])] if is_signed else []
        return combined(*((1 << index * bits, limb) for index, limb in enumerate(limbs)))

    def _evaluate(self, cell: Cell) -> None:
        (node, word), integers = cell, self._integers
        op, operands = node.op, _operands(cell)
        if not isinstance(op, Op):
            self._whole[cell] = {Variable(0, WORD): 1}
        elif op is Op.CONSTANT:
            self._set(cell, node.immediate >> word * WORD_BITS & WORD)
        elif op is Op.CHOOSE:
            chosen = operands[2 - self._decide(operands[0], 0)]
            self._whole[cell] = self.whole(chosen)
        elif op is Op.SUBTRACT and (mask := self._mask(node, operands[1])) is not None:
            self._set(cell, mask)
        elif op is Op.SHIFT_RIGHT and (borrow := self._borrow(cell)) is not None:
            self._set(cell, borrow)
        elif op in _OF_BITS:
            if all(operand in self._known for operand in operands):
                self._set(cell, evaluate(op, 1, [self._known[o] for o in operands], node.immediate))
        elif op is Op.OVERFLOW:
            carry = integers.quotient(
                self._exact(node.immediate, operands), WORD_BITS, may_fit=False
            )
            self._whole[cell] = combined((_SUMS.get(node.immediate, 1), carry))
        elif (op, node.operands) in self._carried:
            total = self._exact(op, operands)
            self._whole[cell] = integers.remainder(total, WORD_BITS, may_fit=False)
        else:
            self._whole[cell] = self._arithmetic(op, operands)

    def _exact(self, op: Op, operands: list[Cell]) -> Sum:
        return self._sum(op, [self.field(operand, 0, WORD_BITS) for operand in operands])

    def _sum(self, op: Op, values: list[Sum]) -> Sum:
        if op in _SUMS:
            return combined((1, values[0]), *((_SUMS[op], value) for value in values[1:]))
        require(op in (Op.MULTIPLY, Op.MULTIPLY_ADD), f"{op} is not expected in arithmetic")
        return combined(*((1, own) for own in (self._integers.product(*values[:2]), *values[2:])))

    def _arithmetic(self, op: Op, operands: list[Cell]) -> Sum:
        integers = self._integers
        if op is Op.MULTIPLY_HALVES:
            return integers.product(*(self.field(operand, 0, _HALF) for operand in operands))
        if op in (Op.MULTIPLY_ADD_LOW_52, Op.MULTIPLY_ADD_HIGH_52):
            own = integers.product(*(self.field(operand, 0, 52) for operand in operands[1:]))
            part = integers.remainder if op is Op.MULTIPLY_ADD_LOW_52 else integers.quotient
            return combined((1, self.whole(operands[0])), (1, part(own, 52, may_fit=False)))
        if op in (Op.SUBTRACT_HALVES, Op.MINIMUM_HALVES):
            halves = []
            for start in (0, _HALF):
                a, b = (self.field(operand, start, start + _HALF) for operand in operands)
                difference = combined((1, a), (-1, b))
                borrow = -integers.decide(integers.quotient(difference, _HALF))
                own = a if borrow else b
                if op is Op.SUBTRACT_HALVES:
                    own = combined((1, difference), (borrow, number(1 << _HALF)))
                halves.append((1 << start, divided(own, 0, *integers.bounds(own))))
            return combined(*halves)
        values = [self.whole(operand) for operand in operands]
        if op is Op.MULTIPLY:
            # A range is rounded to integers before it is scaled.
            values = [integers.fitted(value, WORD_BITS) or value for value in values]
        return self._sum(op, values)

    def _set(self, cell: Cell, value: int) -> None:
        self._known[cell], self._whole[cell] = value, number(value)

    def _decide(self, cell: Cell, place: int) -> int:
        """The bit, in this case."""
        bit = self._integers.decide(self.field(cell, place, place + 1))
        if cell[0].support == 1:
            self._set(cell, bit)
        return bit

    def _mask(self, difference: Node, bits: Cell) -> int | None:
        """The word, if it is 2^w b - b for a bit b in each word or half."""
        if not (width := spread_width(difference)):
            return None
        places = set_bits(bits[0].support >> bits[1] * WORD_BITS & WORD)
        if not set(places) <= {0, width}:
            if not self._integers.is_within(self.field(bits, 0, WORD_BITS), 0, 1):
                return None
            places = [0]
        return sum(self._decide(bits, place) * ones(width) << place for place in places)

    def _borrow(self, shift: Cell) -> int | None:
        """Its value in this case, if it is the borrow of a - b from the top bits of the three."""
        (top,) = _operands(shift)
        differences = [c for c in _operands(top) if c[0].op is Op.SUBTRACT]
        if shift[0].immediate != WORD_BITS - 1 or top[0].op is not Op.XOR or not differences:
            return None
        (a, b), d = _operands(differences[0]), differences[0]

        def bit(cell: Cell, given: dict[Cell, int]) -> int:
            if cell in given or cell[0].op not in BITWISE:
                return given.get(
                    cell, self._known[cell] >> WORD_BITS - 1 if cell in self._known else 2
                )
            own = [bit(operand, given) for operand in _operands(cell)]
            return 2 if 2 in own else evaluate(cell[0].op, 1, own, cell[0].immediate) & 1

        for x, y, below in product((0, 1), repeat=3):
            is_possible = all(self._known.get(c, n << 63) >> 63 == n for c, n in ((a, x), (b, y)))
            if is_possible and bit(top, {a: x, b: y, d: x ^ y ^ below}) != (x < y + below):
                return None
        integers = self._integers
        return -integers.decide(integers.quotient(self._exact(Op.SUBTRACT, [a, b]), WORD_BITS))

    def _parts(self, cell: Cell) -> tuple[dict[Cell, None], int]:
        """It is the XOR of those and of a constant."""
        op, operands = cell[0].op, _operands(cell)
        if cell in self._known:
            return {}, self._known[cell]
        masks = [self._known.get(operand) for operand in operands]
        if cell not in self._opaque and op is Op.AND and (0 in masks or WORD in masks):
            return ({}, 0) if 0 in masks else self._parts(operands[1 - masks.index(WORD)])
        if cell not in self._opaque and op is Op.XOR:
            (a, x), (b, y) = map(self._parts, operands)
            return {part: None for part in a | b if (part in a) != (part in b)}, x ^ y
        return {cell: None}, 0

    def _support(self, cell: Cell) -> int:
        node, operands, (parts, flipped) = cell[0], _operands(cell), self._parts(cell)
        if cell not in parts:
            return reduce(or_, map(self._support, parts), flipped)
        if node.op not in _OF_BITS or cell in self._opaque:
            # A word that is known to be 0 stays, since it ties the words below it to their number.
            return ones(extent(self.field(cell, 0, WORD_BITS))[1].bit_length()) | 1
        if node.op is Op.AND and (masks := [self._known[o] for o in operands if o in self._known]):
            return masks[0]
        if node.op is Op.LOGIC:
            return WORD
        return evaluate(node.op, 1, [*map(self._support, operands)], node.immediate)

    def _fields(self, cell: Cell, start: int, stop: int) -> Iterator[tuple[int, Sum]]:
        """Of a bitwise operation. In each run of bits, at most one of its parts is not zero."""
        (parts, flipped), operands = self._parts(cell), _operands(cell)
        supports: dict[Cell, int] = {}
        if cell not in parts:
            supports = {part: self._support(part) if len(parts) > 1 else WORD for part in parts}
        elif cell[0].op is Op.OR:
            for part in operands:
                is_upper = self._integers.is_zero(self.field(part, 0, _HALF))
                supports[part] = self._support(part) & ~(is_upper * ones(_HALF))
        elif cell[0].op is Op.AND and (masks := [o for o in operands if o in self._known]):
            supports = {operands[1 - operands.index(masks[0])]: self._known[masks[0]]}
        else:
            raise UnprovedError("bits of two numbers are mixed")
        changes = {i for own in (*supports.values(), flipped) for i in set_bits(own ^ own << 1)}
        for first, last in pairwise(
            sorted({start, stop} | {i for i in changes if start < i < stop})
        ):
            own = [self.field(c, first, last) for c, bits in supports.items() if bits >> first & 1]
            own = [value for value in own if not (own[1:] and self._integers.is_zero(value))]
            require(len(own) <= 1, "bits of two numbers are mixed")
            sign = 1 - 2 * (flipped >> first & 1)
            yield (sign < 0) << first - start, number(ones(last - first))
            yield from ((sign << first - start, value) for value in own)

    def _make_exact(self, top: Cell, result: Limbs, terms: list[tuple[int, list[Limbs]]]) -> None:
        """If the hint holds, the top word is what the others leave of the whole."""
        integers, word, (nodes, bits, length) = self._integers, top[1], result
        multiples = []
        for factor, numbers in terms:
            value = {ONE: 1}
            for own in numbers:
                value = integers.product(
                    value, self.number(_limbs(own, word), own[1], is_signed=True)
                )
            multiples.append((factor, value))
        weight, length = (len(nodes) - 1) * bits, length or len(nodes) * bits
        lower = self.number(_limbs(result, word)[:-1], bits)
        given = combined((1, lower), (1 << weight, self.whole(top)))
        whole = integers.fitted(combined(*multiples), length)
        if whole is None or not integers.is_multiple_of_power(
            combined((1, given), (-1, whole)), length
        ):
            return
        is_carried = length <= weight + WORD_BITS and integers.is_within(lower, 0, ones(weight))
        if is_carried and integers.is_within(
            self.field(top, 0, WORD_BITS), 0, ones(length - weight)
        ):
            ends = (end >> weight for end in extent(whole))
            self._whole[top] = divided(combined((1, whole), (-1, lower)), weight, *ends)
            self._opaque.add(top)
            self._cut.pop(top, None)
