"""Evaluates nodes on many random inputs at once.

A node's samples are one integer, in which each bit of the node has become `count` bits. So moving
bits is a shift, as it was. A product of integers is taken without its carries: `degrees` says in
which bits that is right.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from os import urandom

from etagen.ir.operations import BLOCK_BITS, WORD_BITS, Op, ones, repeated
from etagen.proof.graph import (
    INPUT,
    Node,
    UnprovedError,
    monomials,
    routes,
    set_bits,
    shifted,
)


def randbits(count: int) -> int:
    """At least so many."""
    return int.from_bytes(urandom(-(-count // 8)), "little")


class Samples:
    def __init__(self, count: int, *, is_sliced: bool) -> None:
        """If all bits of a register meet the same fate, the lowest stands for them."""
        self.count, self._is_sliced = count, is_sliced
        self._digits = {ord("0"): "\0" * (count // 8), ord("1"): "\xff" * (count // 8)}
        self.of: dict[Node, int] = {}
        self.mask = cache(self._mask)

    def bits(self, words: int) -> int:
        return 1 if self._is_sliced else words * WORD_BITS

    def draw(self, node: Node) -> None:
        self.of[node] = randbits(self.bits(node.words) * self.count) & self.mask(node.support)

    def draw_trits(self, nonzero: Node, negative: Node) -> None:
        """Two random bits that are 0 and 1 are drawn again."""
        size, pending = self.bits(nonzero.words) * self.count, self.mask(nonzero.support)
        planes = 0, 0
        while pending:
            planes = planes[0] | randbits(size) & pending, planes[1] & ~pending
            planes = planes[0], planes[1] | randbits(size) & pending
            pending = planes[1] & ~planes[0]
        self.of[nonzero], self.of[negative] = planes

    def run(self, order: Sequence[Node], wanted: Iterable[Node]) -> None:
        """Of the others, each is dropped after its last use."""
        of, last = self.of, {operand: node for node in order for operand in node.operands}
        for node in wanted:
            last.pop(node, None)
        for node in order:
            operands = node.operands
            if node.op is Op.XOR:
                of[node] = of[operands[0]] ^ of[operands[1]]
            else:
                of[node] = self._compute(node, [of[operand] for operand in operands])
            for operand in operands:
                if last.get(operand) is node:
                    of.pop(operand, None)

    def bit(self, value: int, place: int) -> int:
        return value >> place * self.count & ones(self.count)

    def spread(self, value: int, times: int, step: int = 1) -> int:
        """Each bit, and copies of it so many places apart. `times` is a power of two."""
        for level in range(times.bit_length() - 1):
            value |= value << (step * self.count << level)
        return value

    def chosen(self, selectors: Sequence[int], rows: Sequence[int]) -> int:
        """In each place, the row whose number has those bits. Any past the end are zero."""
        for selector in selectors:
            pairs = zip(rows[::2], [*rows[1::2], 0], strict=False)
            rows = [even ^ (even ^ odd) & selector for even, odd in pairs]
        return rows[0]

    def _mask(self, bits: int) -> int:
        if self._is_sliced:
            return ones(self.count) * (bits & 1)
        return int.from_bytes(f"{bits:b}".translate(self._digits).encode("latin-1"), "big")

    def _compute(self, node: Node, values: list[int]) -> int:
        op, count, words = node.op, self.count, node.words
        if op is Op.AND:
            return values[0] & values[1]
        if op is Op.OR:
            return values[0] | values[1]
        if op is Op.CONSTANT:
            return self.mask(node.immediate)
        if op is INPUT:
            self.draw(node)
            return self.of[node]
        total = 0
        if op is Op.LOGIC:
            for factors in _products(node.immediate):
                term = values[factors[0]]
                for factor in factors[1:]:
                    term &= values[factor]
                total ^= term
        elif (own := routes(node)) is not None:
            for operand, distance, kept in own:
                total ^= shifted(values[operand], distance * count) & self.mask(kept)
        elif op is Op.LOOKUP:
            places = range(node.operands[0].support.bit_length())
            selectors = [self.spread(self.bit(values[0], i), words * WORD_BITS) for i in places]
            total = self.chosen(selectors, values[1:])
        elif op is Op.SHUFFLE_BYTES:
            lowest, first = (
                self.mask(repeated(n, words, step)) for n, step in ((1, 8), (255, 128))
            )
            selectors = [self.spread(values[1] >> i * count & lowest, 8) for i in range(4)]
            rows = [self.spread(values[0] >> 8 * i * count & first, 16, 8) for i in range(16)]
            total = self.chosen(selectors, rows)
        elif op is Op.AFFINE:
            total = self._affine(words, *values)
        else:
            total = self._carryless(node, *values)
        return total

    def _affine(self, words: int, a: int, matrices: int) -> int:
        lowest, first = self.mask(repeated(1, words, 8)), self.mask(repeated(255, words))
        total, count = 0, self.count
        for bit in range(8):
            terms = a & self.spread(matrices >> (7 - bit) * 8 * count & first, 8, 8)
            for distance in (4, 2, 1):
                terms ^= terms >> distance * count
            total |= (terms & lowest) << bit * count
        return total

    def _carryless(self, node: Node, a: int, b: int) -> int:
        if node.op not in (Op.CLMUL, Op.MULTIPLY, Op.MULTIPLY_HALVES):
            raise UnprovedError(f"{node.op} has no low degree")
        count, size, total = self.count, self.count // 8, 0
        step, taken = (BLOCK_BITS, WORD_BITS) if node.op is Op.CLMUL else (WORD_BITS, WORD_BITS)
        taken //= 1 + (node.op is Op.MULTIPLY_HALVES)
        left, right = (WORD_BITS * half for half in (node.immediate & 1, node.immediate >> 4))
        factors = b.to_bytes(node.words * WORD_BITS * size, "little")
        for start in range(0, node.words * WORD_BITS, step):
            x, product = a >> (start + left) * count & ones(taken * count), 0
            for bit in set_bits(node.operands[1].support >> start + right & ones(taken)):
                first = (start + right + bit) * size
                every = int.from_bytes(factors[first : first + size] * taken, "little")
                product ^= (x & every) << bit * count
            total |= (product & ones(step * count)) << start * count
        return total


@cache
def _products(table: int) -> list[list[int]]:
    rows = monomials([table >> row & 1 for row in range(8)])
    return [[i for i in range(3) if row << i & 4] for row in rows]
