"""Proves maps of high degree: tests such as that for zero, and inverses of bytes. Two functions of
the input bits are the same just if their reduced ordered binary decision diagrams are."""

from functools import reduce

from flint import nmod_poly

from etagen.ir.claims import Form, Reciprocal, Test
from etagen.ir.operations import WORD_BITS, Op
from etagen.proof.execution import Subject
from etagen.proof.graph import BITWISE, INPUT, Node, cone, require, routes

_FALSE, _TRUE = 0, 1
_LAST = 1 << 62
_MOST_NODES = 2_000_000


def prove(subject: Subject) -> None:
    claim, (result,) = subject.claim, subject.roots
    form, answer, registers = claim.operands[0].form, claim.results[0].form, subject.operands[0][0]
    assert isinstance(form, Form)
    assert isinstance(answer, Form)
    assert isinstance(claim.meaning, Test)
    name, leaves = claim.meaning.name, subject.leaves
    are_alike = form.share == 1 and all(
        node.op in BITWISE
        or (node.op is Op.CONSTANT and node.support.bit_count() in (0, form.lanes))
        for node in cone([result], leaves)
    )
    for lane in range(1 if are_alike else form.lanes):
        diagrams, digits = _Diagrams(leaves), list[tuple[int, list[int]]]()
        for index, width in enumerate(form.widths):
            planes = registers[index * form.planes : (index + 1) * form.planes]
            for place in range(lane * form.share, lane * form.share + width):
                # For a sum, the order of a register's bits matters more than that of the runs.
                rank = (
                    len(digits)
                    if name == "is_negative"
                    else place % WORD_BITS * form.length + len(digits)
                )
                digits.append((rank, diagrams.declare(planes, place, rank)))
        wanted = _FALSE
        for _, (nonzero, *negative) in sorted(digits[:1] if name == "is_odd" else digits)[::-1]:
            wanted = diagrams.choose(
                nonzero, negative[0] if name == "is_negative" else _TRUE, wanted
            )
        wanted = diagrams.choose(wanted, _FALSE, _TRUE) if name == "is_zero" else wanted
        for place in range(answer.share):
            given = diagrams.bit(result, lane * answer.share + place)
            require(given == (wanted if place < answer.length else _FALSE), "its answer is wrong")


def prove_reciprocal(subject: Subject) -> None:
    claim, (result,) = subject.claim, subject.roots
    form, operand = claim.operands[0].form, subject.operands[0][0]
    assert isinstance(form, Form)
    assert isinstance(claim.meaning, Reciprocal)

    def polynomial(n: int) -> nmod_poly:
        return nmod_poly([n >> bit & 1 for bit in range(n.bit_length())], 2)

    modulus = polynomial(claim.meaning.modulus)
    inverses = [polynomial(n).xgcd(modulus)[1] for n in range(1 << form.length)]
    columns = [[int(own[bit]) for own in inverses] for bit in range(form.share)]
    for first in range(0, form.lanes * form.share, form.share):
        diagrams = _Diagrams(subject.leaves)
        # The highest bit comes first, since a table's rows are chosen by the high half.
        bits = [
            diagrams.declare(operand, first + i, form.length - i)[0] for i in range(form.length)
        ]
        for place, column in enumerate(columns, first):
            is_same = diagrams.bit(result, place) == diagrams.pick(column, bits)
            require(is_same, "its result is wrong")


class _Diagrams:
    def __init__(self, leaves: list[Node]) -> None:
        self._leaves = set(leaves)
        self._nodes = [(_LAST, _FALSE, _FALSE), (_LAST, _TRUE, _TRUE)]
        """A variable's rank, and the diagrams for where it is 0 and 1."""
        self._numbers: dict[tuple[int, int, int], int] = {}
        self._chosen: dict[tuple[int, int, int], int] = {}
        self._bits: dict[tuple[Node, int], int] = {}
        self._carries: dict[tuple[Node, int], int] = {}

    def declare(self, planes: list[Node], place: int, rank: int) -> list[int]:
        """A bit, or a trit, whose zero has no sign."""
        own = _TRUE
        for index, plane in enumerate(planes):
            if plane in self._leaves:
                own = self.choose(own, self._node(2 * rank + index, _FALSE, _TRUE), _FALSE)
                self._bits[plane, place] = own
        return [self.bit(plane, place) for plane in planes]

    def choose(self, condition: int, yes: int, no: int) -> int:
        if condition <= _TRUE or yes == no:
            return yes if condition else no
        if (key := (condition, yes, no)) not in self._chosen:
            nodes = [self._nodes[own] for own in key]
            rank = min(nodes)[0]
            (a, x), (b, y), (c, z) = [
                node[1:] if node[0] == rank else (own, own)
                for own, node in zip(key, nodes, strict=True)
            ]
            self._chosen[key] = self._node(rank, self.choose(a, b, c), self.choose(x, y, z))
        return self._chosen[key]

    def pick(self, rows: list[int], index: list[int]) -> int:
        """The row whose number has these bits, from the lowest on."""
        for selector in index:
            pairs = zip(rows[::2], rows[1::2], strict=True)
            rows = [self.choose(selector, odd, even) for even, odd in pairs]
        return rows[0]

    def bit(self, node: Node, place: int) -> int:
        if not node.support >> place & 1:
            return _FALSE
        if (node, place) not in self._bits:
            self._bits[node, place] = self._compute(node, place)
        return self._bits[node, place]

    def _compute(self, node: Node, place: int) -> int:
        op = node.op
        if op is Op.CONSTANT:
            return _TRUE
        if op is INPUT or node in self._leaves:
            # It is no part of this instance, so the answer must not depend on it.
            return self._node(-len(self._bits) - 1 - len(self._nodes), _FALSE, _TRUE)
        if (own := routes(node)) is not None:
            parts = [
                self.bit(node.operands[i], place - by) for i, by, kept in own if kept >> place & 1
            ]
            return reduce(self._xor, parts, _FALSE)
        if op is Op.SHUFFLE_BYTES:
            return self._shuffled(node, place)
        if op is Op.AFFINE:
            vector, matrices = node.operands
            byte, row = place - place % 8, place - place % WORD_BITS + 8 * (7 - place % 8)
            terms = [
                self.choose(self.bit(matrices, row + i), self.bit(vector, byte + i), _FALSE)
                for i in range(8)
            ]
            return reduce(self._xor, terms)
        require(op in (Op.AND, Op.OR, Op.ADD, Op.SUBTRACT), f"{op} is not expected in a test")
        a, b = [self.bit(operand, place) for operand in node.operands]
        if op in (Op.AND, Op.OR):
            return self.choose(a, b, _FALSE) if op is Op.AND else self.choose(a, _TRUE, b)
        return self._xor(self._xor(a, b), self._carry(node, place))

    def _shuffled(self, node: Node, place: int) -> int:
        (table, index), byte = node.operands, place - place % 8
        require(not index.support >> byte & 0xF0, "a shuffle is too wide")
        rows = [self.bit(table, place - place % 128 + 8 * i + place % 8) for i in range(16)]
        return self.pick(rows, [self.bit(index, byte + i) for i in range(4)])

    def _carry(self, node: Node, place: int) -> int:
        """Into this place of a sum or a difference."""
        if place % WORD_BITS and (node, place) not in self._carries:
            a, b = [self.bit(operand, place - 1) for operand in node.operands]
            below, differ = self._carry(node, place - 1), self._xor(a, b)
            sides = (below, b) if node.op is Op.ADD else (b, below)
            self._carries[node, place] = self.choose(differ, *sides)
        return self._carries.get((node, place), _FALSE)

    def _xor(self, a: int, b: int) -> int:
        return self.choose(a, self.choose(b, _FALSE, _TRUE), b)

    def _node(self, rank: int, low: int, high: int) -> int:
        if low != high and (key := (rank, low, high)) not in self._numbers:
            require(len(self._nodes) < _MOST_NODES, "its decision diagram is too large")
            self._numbers[key] = len(self._nodes)
            self._nodes.append(key)
        return low if low == high else self._numbers[rank, low, high]
