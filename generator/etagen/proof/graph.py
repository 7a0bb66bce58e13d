"""Terms over a routine's inputs. Whatever only moves whole words becomes one kind of node."""

from collections.abc import Iterable, Sequence
from functools import cache, reduce
from operator import or_
from typing import Any

from etagen.ir.operations import WORD_BITS, Op, evaluate, evaluate_two_words, ones, repeated

INPUT, GATHER = "input", "gather"
BITWISE = frozenset({Op.XOR, Op.AND, Op.OR, Op.LOGIC})
WORD = ones(WORD_BITS)

_OF_WHOLE_WORDS = frozenset({Op.JOIN, Op.EXTRACT, Op.BROADCAST, Op.STRADDLE})
_TAKE_CARRIES = frozenset({Op.ADD_CARRY, Op.SUBTRACT_BORROW, Op.CHOOSE})
_OF_ITEMS = frozenset({Op.ALIGN, Op.INTERLEAVE_LOW, Op.INTERLEAVE_HIGH})


class UnprovedError(Exception):
    """The message says what could not be shown."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise UnprovedError(fault)


def fault_of(error: Exception) -> str:
    """Whatever stops the prover, the routine is listed and the others are still tried."""
    return str(error) if isinstance(error, UnprovedError) else f"the prover failed: {error!r}"


class Node:
    """A gather has an operand for each word, and its immediate says which word of each. The
    immediate of an overflow is the operation that overflows."""

    __slots__ = ("immediate", "op", "operands", "support", "words")

    def __init__(
        self, op: Op | str, words: int, operands: tuple["Node", ...], immediate: Any, support: int
    ) -> None:
        self.op, self.words, self.operands, self.immediate = op, words, operands, immediate
        self.support = support
        """No bit outside it is ever set."""


Cell = tuple[Node, int]
"""One word of a node."""

Route = tuple[int, int, int]
"""An operand's number, how far its bits move up, and which of them are then kept."""


def fresh(words: int, support: int = -1) -> Node:
    return Node(INPUT, words, (), 0, support & ones(words * WORD_BITS))


def cell_of(node: Node, word: int) -> Cell:
    return (node.operands[word], node.immediate[word]) if node.op is GATHER else (node, word)


def cells_of(nodes: Iterable[Node]) -> list[Cell]:
    return [cell_of(node, word) for node in nodes for word in range(node.words)]


class Graph:
    def __init__(self) -> None:
        self._constants: dict[tuple[int, int], Node] = {}

    def constant(self, number: int, words: int = 1) -> Node:
        if (number, words) not in self._constants:
            self._constants[number, words] = Node(Op.CONSTANT, words, (), number, number)
        return self._constants[number, words]

    def plain(self, cell: Cell) -> Cell:
        """The one name of that word."""
        node, word = cell_of(*cell)
        is_constant = node.op is Op.CONSTANT
        return (
            (self.constant(node.support >> word * WORD_BITS & WORD), 0)
            if is_constant
            else (node, word)
        )

    def gather(self, cells: Sequence[Cell]) -> Node:
        nodes, words = zip(*map(self.plain, cells), strict=True)
        if nodes[0].words == len(cells) == nodes.count(nodes[0]) and words == (*range(len(cells)),):
            return self.plain(cells[0])[0]
        parts = enumerate(zip(nodes, words, strict=True))
        support = sum((n.support >> w * WORD_BITS & WORD) << i * WORD_BITS for i, (n, w) in parts)
        if all(node.op is Op.CONSTANT for node in nodes):
            return self.constant(support, len(cells))
        return self._new(GATHER, len(cells), nodes, words, support)

    def apply(self, op: Op, words: int, operands: tuple[Node, ...], immediate: Any = 0) -> Node:
        if op in BITWISE and operands[0].op is not Op.CONSTANT:
            return self._bitwise(op, words, operands, immediate)
        known = [operand.immediate for operand in operands if operand.op is Op.CONSTANT]
        if len(known) == len(operands):
            if op is Op.OVERFLOW:
                return self.constant(evaluate_two_words(immediate, known)[1])
            return self.constant(evaluate(op, words, known, immediate), words)
        if op in BITWISE:
            return self._bitwise(op, words, operands, immediate)
        if op is Op.OPAQUE:
            return operands[0]
        if op is Op.SHIFT_RIGHT_BY and operands[1].op is Op.CONSTANT:
            require(known[0] < WORD_BITS, "a shift is out of range")
            moved = self.apply(Op.SHIFT_RIGHT, words, operands[:1], known[0])
            return moved if known[0] else operands[0]
        order = operands[1].immediate if op is Op.PERMUTE and operands[1].op is Op.CONSTANT else 0
        if op in _OF_WHOLE_WORDS or order or (op in _OF_ITEMS and immediate == WORD_BITS):
            sources = _sources(op, words, operands[0].words, immediate, order)
            return self.gather([(operands[operand], word) for operand, word in sources])
        is_carry = op is Op.OVERFLOW and immediate is not Op.MULTIPLY_ADD
        carry = operands[0 if op is Op.CHOOSE else -1]
        takes_carry = (immediate if op is Op.OVERFLOW else op) in _TAKE_CARRIES
        require(not takes_carry or carry.support <= 1, "a carry may be more than a bit")
        node = self._new(op, words, operands, immediate, ones(1 if is_carry else words * WORD_BITS))
        if op is Op.MULTIPLY or op is Op.MULTIPLY_HALVES:
            taken, node.support = WORD if op is Op.MULTIPLY else ones(32), 0
            for start in range(0, words * WORD_BITS, WORD_BITS):
                a, b = (operand.support >> start & taken for operand in operands)
                node.support |= (ones((a * b).bit_length()) & WORD) << start
        elif (own := routes(node)) is not None:
            parts = (shifted(operands[i].support, distance) & kept for i, distance, kept in own)
            node.support = reduce(or_, parts, 0)
        return node

    def _bitwise(self, op: Op, words: int, operands: tuple[Node, ...], table: int) -> Node:
        a, b = operands[0], operands[-1]
        if op is not Op.LOGIC:
            support = a.support
            if support != b.support:
                support = support & b.support if op is Op.AND else support | b.support
            return self._new(op, words, operands, 0, support)
        if not table & 1 and all(operand.op is not Op.CONSTANT for operand in operands):
            return self._new(
                op, words, operands, table, a.support | b.support | operands[1].support
            )
        # As a sum of products, a choice under a fixed mask is plainly linear.
        everything, total = self.constant(ones(words * WORD_BITS), words), self.constant(0, words)
        for row in monomials([table >> row & 1 for row in range(8)]):
            factors = [operands[i] for i in range(3) if row << i & 4] or [everything]
            term = reduce(lambda x, y: self.apply(Op.AND, words, (x, y)), factors)
            total = self.apply(Op.XOR, words, (total, term))
        return total

    def _new(
        self, op: Op | str, words: int, operands: tuple[Node, ...], immediate: Any, support: int
    ) -> Node:
        return Node(op, words, operands, immediate, support)


def monomials(values: Sequence[int]) -> dict[int, int]:
    """A function of some bits as a polynomial over GF(2): for each set of them, its coefficient."""
    own = list(values)
    for bit in (1 << i for i in range(len(own).bit_length() - 1)):
        own = [value ^ own[row ^ bit] if row & bit else value for row, value in enumerate(own)]
    return {row: value for row, value in enumerate(own) if value}


def shifted(bits: int, distance: int) -> int:
    return bits << distance if distance >= 0 else bits >> -distance


def routes(node: Node) -> Sequence[Route] | None:
    """If the node is a sum over GF(2) of its operands' bits, moved and masked: how."""
    op, operands, everything = node.op, node.operands, ones(node.words * WORD_BITS)
    if op is Op.XOR or (op is Op.OR and not operands[0].support & operands[1].support):
        return (0, 0, everything), (1, 0, everything)
    if op is GATHER:
        places = enumerate(node.immediate)
        return [(i, (i - word) * WORD_BITS, WORD << i * WORD_BITS) for i, word in places]
    if op is Op.AND:
        own = [(1 - i, 0, o.immediate) for i, o in enumerate(operands) if o.op is Op.CONSTANT]
        return own or None
    if op is Op.SHIFT_LEFT or op is Op.SHIFT_RIGHT or op in _OF_ITEMS:
        return _probed(op, node.words, len(operands), node.immediate)
    if op is Op.SHUFFLE_BYTES and operands[1].op is Op.CONSTANT:
        require(not operands[1].immediate & repeated(0xF0, node.words, 8), "a shuffle is too wide")
        return _probed(op, node.words, 1, 0, operands[1].immediate)
    if op is Op.SUBTRACT and (width := spread_width(node)):
        # 2^w b - b repeats each bit of b, where those are w apart.
        bits = operands[1].support
        if not bits & ~(everything // ones(width)):
            return [(1, distance, bits << distance) for distance in range(width)]
    return None


def spread_width(difference: Node) -> int:
    """w if it is 2^w b - b, and else 0."""
    a, b = difference.operands
    if a.op is Op.SHIFT_LEFT and a.operands[0] is b and WORD_BITS % a.immediate == 0:
        return int(a.immediate)
    return WORD_BITS * (not a.support)


@cache
def _probed(op: Op, words: int, count: int, immediate: int, *fixed: int) -> list[Route]:
    """From where the operation takes each single bit."""
    kept: dict[tuple[int, int], int] = {}
    for operand in range(count):
        for bit in range(words * WORD_BITS):
            alone = [(i == operand) << bit for i in range(count)]
            for target in set_bits(evaluate(op, words, [*alone, *fixed], immediate)):
                kept[operand, target - bit] = kept.get((operand, target - bit), 0) | 1 << target
    return [(*way, mask) for way, mask in kept.items()]


@cache
def _sources(op: Op, words: int, width: int, immediate: int, order: int) -> list[tuple[int, int]]:
    """The operand and the word that each word comes from."""
    labels = [sum((i * width + w) << w * WORD_BITS for w in range(width)) for i in range(3)]
    result = evaluate(op, words, [labels[0], order, labels[2]] if order else labels[:2], immediate)
    return [divmod(result >> word * WORD_BITS & WORD, width) for word in range(words)]


def set_bits(number: int) -> list[int]:
    return [place for place, digit in enumerate(reversed(f"{number:b}")) if digit == "1"]


def cone(roots: Iterable[Node], leaves: Iterable[Node] = ()) -> list[Node]:
    """All that the roots depend on above the leaves, each after its operands."""
    seen, order, stack = dict.fromkeys(leaves, True), [], list(roots)
    while stack:
        node = stack[-1]
        if node not in seen:
            seen[node] = False
            for operand in node.operands:
                if operand not in seen:
                    stack.append(operand)
        elif not seen[stack.pop()]:
            seen[node] = True
            order.append(node)
    return order
