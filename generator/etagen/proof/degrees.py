"""Bounds the degree of each node as a polynomial in the input bits, or in the input trits.

A map of low degree that agrees with another on enough random inputs is that other. Some steps here
rest on a *condition*, which is itself of low degree, and is then tested on the same samples.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial, reduce
from itertools import product
from operator import and_, or_

from flint import nmod_mat

from etagen.ir.operations import BLOCK_BITS, WORD_BITS, Op, evaluate, ones, repeated
from etagen.ir.program import TritOperation, Value
from etagen.proof.graph import (
    BITWISE,
    INPUT,
    WORD,
    Node,
    UnprovedError,
    cell_of,
    fresh,
    monomials,
    require,
    routes,
    set_bits,
    shifted,
)
from etagen.proof.samples import Samples

Condition = tuple[Sequence[Node], int, Callable[[Samples], bool]]
"""The nodes that it needs, its degree, and its test."""

_NOT_LOW = "a result is not of low degree"


class OverBits:
    def __init__(
        self, order: Iterable[Node], leaves: Iterable[Node], padded: Iterable[tuple[Node, int]]
    ) -> None:
        self.conditions: list[Condition] = []
        self._leaves = dict.fromkeys(leaves, 1)
        self._degrees, self._of_word = dict(self._leaves), cache(self._word_degree)
        self._carried: dict[Node, int] = {}
        """The bits that carries may have reached. Their degree is unknown."""
        self._tables: set[tuple[Node, ...]] = set()
        degrees = self._degrees
        for node in order:
            if node.op is Op.XOR and not self._carried:
                degrees[node] = max(degrees[node.operands[0]], degrees[node.operands[1]])
            else:
                degrees[node] = self._degree(node, [degrees[own] for own in node.operands])
        for node, kept in padded:
            if node in degrees:
                self.conditions.append(([node], self.of(node), partial(is_within, node, kept)))

    def of(self, node: Node) -> int:
        require(not self._carried.get(node), _NOT_LOW)
        return self._degrees[node]

    def _degree(self, node: Node, degrees: list[int]) -> int:
        op, operands, carried = node.op, node.operands, self._carried
        if not operands:
            return int(op is INPUT)
        if (own := routes(node)) is not None:
            moved = (shifted(carried.get(operands[i], 0), by) & kept for i, by, kept in own)
            if carried and (bits := reduce(or_, moved, 0)):
                carried[node] = bits
            return max(degrees)
        require(not any(map(carried.get, operands)), _NOT_LOW)
        if op in (Op.MULTIPLY, Op.MULTIPLY_HALVES):
            taken = ones(WORD_BITS if op is Op.MULTIPLY else 32)
            for start in range(0, node.words * WORD_BITS, WORD_BITS):
                bits = _reached_by_carries(*(o.support >> start & taken for o in operands))
                carried[node] = carried.get(node, 0) | bits << start
        elif op is Op.SHUFFLE_BYTES:
            require(
                not operands[1].support & repeated(0xF0, node.words, 8), "a shuffle is too wide"
            )
            is_fixed = operands[0].op is Op.CONSTANT
            return degrees[0] + degrees[1] * (_shuffle_degree(operands[0]) if is_fixed else 4)
        elif op is Op.CLMUL:
            halves = zip(operands, (node.immediate & 1, node.immediate >> 4), strict=True)
            return sum(max(self._of_word(o, w) for w in range(n, o.words, 2)) for o, n in halves)
        elif op is Op.LOOKUP:
            return degrees[0] + self._table_degree(operands, degrees[1:])
        else:
            require(op in BITWISE or op is Op.AFFINE, _NOT_LOW)
        return sum(degrees)

    def _word_degree(self, node: Node, word: int) -> int:
        """One register may hold a word of each factor."""
        node, word = (node, word) if node in self._leaves else cell_of(node, word)
        if node.op is not Op.XOR or node in self._leaves:
            return self._degrees[node]
        return max(self._of_word(operand, word) for operand in node.operands)

    def _table_degree(self, operands: tuple[Node, ...], degrees: list[int]) -> int:
        """A table whose row u + v is row u plus row v is a product."""
        index, rows = operands[0], operands[1:]
        require(index.support < len(rows), "a lookup may pass the end of its table")

        def is_linear(samples: Samples) -> bool:
            own = [samples.of[row] for row in rows]
            return all(row == own[u & -u] ^ own[u & u - 1] for u, row in enumerate(own))

        if rows not in self._tables:
            self._tables.add(rows)
            self.conditions.append((rows, max(degrees), is_linear))
        return max(degrees)


def is_within(node: Node, bits: int, samples: Samples) -> bool:
    return not samples.of[node] & ~samples.mask(bits)


@cache
def _reached_by_carries(a: int, b: int) -> int:
    """The columns of a product of such bits, where all the lower ones together can overflow."""
    most, reached = 0, 0
    for column in range(WORD_BITS):
        reached |= (most >> column > 0) << column
        most += sum(b >> column - i & 1 for i in set_bits(a) if i <= column) << column
    return reached


def _shuffle_degree(table: Node) -> int:
    data = table.immediate.to_bytes(8 * table.words, "little")
    blocks = {data[start : start + 16] for start in range(0, len(data), BLOCK_BITS // 8)}
    return max((row.bit_count() for block in blocks for row in monomials(block)), default=0)


_Pair = tuple[Node, Node]
_Trits = tuple[int, int, bool]
"""Their degree, where they may not be zero, and whether the sign of a zero is clear."""

_Pieces = dict[tuple[Node, int], int]
"""For a node and how far it has moved, the bits that come from there."""


class OverTrits:
    """Two planes hold trits of low degree if they are inputs or constants; if a noted operation,
    which is tried on all its cases, made them of such; or if both were moved alike from such."""

    def __init__(
        self,
        order: Sequence[Node],
        inputs: Iterable[_Pair],
        notes: Iterable[tuple[TritOperation, list[Node]]],
    ) -> None:
        self.conditions: list[Condition] = []
        self._known: dict[_Pair, _Trits] = {}
        self._pieces: dict[Node, _Pieces] = {}
        self._tables: dict[tuple[object, ...], int] = {}
        self._polynomials: dict[tuple[int, tuple[bool, ...]], tuple[list[list[int]], bool]] = {}
        for pair in inputs:
            self._learn(pair, (1, pair[0].support, True))
        places = {node: place for place, node in enumerate(order)}
        needed = (own for own in notes if own[1][0] in places or own[1][1] in places)
        for note, nodes in sorted(
            needed, key=lambda own: max(places.get(n, 0) for n in own[1][:2])
        ):
            try:
                self._operate(note, nodes)
            except UnprovedError:
                continue  # It matters only if a result needs it.

    def of(self, nonzero: Node, negative: Node) -> int:
        degree, _, is_clear = self._trits((nonzero, negative))
        require(is_clear, "a zero may have a sign")
        return degree

    def _learn(self, pair: _Pair, trits: _Trits) -> None:
        self._known[pair] = trits
        nonzero, negative = pair
        if not trits[2] or negative in self._pieces or nonzero.op is Op.CONSTANT:
            return
        pieces = self._pieces.setdefault(nonzero, {(nonzero, 0): trits[1]})
        # A negative shares its first plane, which may be in pieces. Its signs are then cut alike.
        signs = {node: negative if node is nonzero else fresh(node.words) for node, _ in pieces}
        self._known |= dict.fromkeys(signs.items(), trits)
        self._pieces[negative] = {(signs[node], by): mask for (node, by), mask in pieces.items()}

    def _operate(self, note: TritOperation, nodes: list[Node]) -> None:
        operands = [self._trits((nodes[i], nodes[i + 1])) for i in range(2, len(nodes), 2)]
        key = id(note), tuple(is_clear for _, _, is_clear in operands)
        if key not in self._polynomials:
            self._polynomials[key] = _polynomial(note, key[1])
        terms, is_clear = self._polynomials[key]
        degree = support = 0
        for factors in terms:
            degree = max(degree, sum([operands[i][0] for i in factors]))
            support |= reduce(and_, [operands[i][1] for i in factors], nodes[0].support)
        self._learn((nodes[0], nodes[1]), (degree, support, is_clear))

    def _trits(self, pair: _Pair) -> _Trits:
        if pair not in self._known:
            nonzero, negative = pair
            if nonzero.op is negative.op is Op.CONSTANT:
                return 0, nonzero.immediate, not negative.immediate & ~nonzero.immediate
            is_row = nonzero.op is negative.op is Op.LOOKUP
            self._known[pair] = self._looked_up(pair) if is_row else self._moved(pair)
        return self._known[pair]

    def _moved(self, pair: _Pair) -> _Trits:
        first, second = (self._parts(plane) for plane in pair)
        partners = {(distance, mask): node for (node, distance), mask in second.items()}
        pieces = [(*key, cut) for key in first for cut in self._cuts(*key, first[key], partners)]
        require(len(pieces) == len(second) == len(partners), _NOT_LOW)
        degree, support, earlier = 0, 0, list[tuple[Node, int, int]]()
        for node, distance, mask in pieces:
            require((distance, mask) in partners, _NOT_LOW)
            source = node, partners.pop((distance, mask))
            require(source != pair, _NOT_LOW)
            degree = max(degree, self.of(*source))
            for other in earlier if support & mask else ():
                # Padding that is zero only as terms cancel is thought to be in the way.
                sides = (node, distance, mask), other
                test = partial(_one_is_zero, sides, mask & other[2])
                self.conditions.append(((node, other[0]), degree, test))
            support |= mask
            earlier.append((node, distance, mask))
        return degree, support, True

    def _cuts(
        self, node: Node, distance: int, mask: int, signs: dict[tuple[int, int], Node]
    ) -> list[int]:
        """The signs of one piece may come in several."""
        if (distance, mask) in signs:
            return [mask]
        own = (key for key, sign in signs.items() if (node, sign) in self._known)
        cuts = [cut for by, cut in own if by == distance and not cut & ~mask]
        require(sum(cuts) == reduce(or_, cuts, 0) == mask, _NOT_LOW)
        return cuts

    def _parts(self, node: Node) -> _Pieces:
        if node not in self._pieces:
            pieces: _Pieces = {}
            if node.op is Op.LOOKUP or (node.op is Op.CONSTANT and node.immediate):
                pieces[node, 0] = ones(node.words * WORD_BITS)
            elif node.op is not Op.CONSTANT:
                own = routes(node)
                require(own is not None, _NOT_LOW)
                for operand, step, kept in own or ():
                    for (source, distance), mask in self._parts(node.operands[operand]).items():
                        key = source, distance + step
                        pieces[key] = pieces.get(key, 0) ^ shifted(mask, step) & kept
            self._pieces[node] = {key: mask for key, mask in pieces.items() if mask}
        return self._pieces[node]

    def _looked_up(self, pair: _Pair) -> _Trits:
        """The index is a table's entry for two planes of some trits, side by side."""
        index = pair[0].operands[0]
        require(index is pair[1].operands[0] and index.op is Op.LOOKUP, _NOT_LOW)
        both, *numbers = index.operands
        last, pieces = len(numbers) - 1, self._parts(both)
        count = last.bit_count() // 2  # An operand's last window may have fewer trits.
        width = last.bit_length() - count
        require(last == ones(count) + (ones(count) << width), _NOT_LOW)
        halves = fresh(1), fresh(1)
        for half, start in zip(halves, (0, width), strict=True):
            own = {(n, by - start): mask >> start & ones(width) for (n, by), mask in pieces.items()}
            self._pieces[half] = {key: mask for key, mask in own.items() if mask}
        require(not both.support & ~last, "a lookup may pass the end of its table")
        rows = tuple(zip(pair[0].operands[1:], pair[1].operands[1:], strict=True))
        if (key := (*rows, *numbers)) not in self._tables:
            require(all(n.op is Op.CONSTANT for n in numbers), _NOT_LOW)
            possible = (i for i in range(len(numbers)) if not i & ~last)
            valid = {i: numbers[i].immediate for i in possible if not i >> width & ~i}
            require(max(valid.values()) < len(rows), "a row is missing")
            self._tables[key] = max(self.of(*row) for row in rows)
            test = partial(_is_linear, rows, valid, width)
            self.conditions.append(([p for row in rows for p in row], self._tables[key], test))
        return self.of(*halves) + self._tables[key], pair[0].support, True


def _one_is_zero(sides: Iterable[tuple[Node, int, int]], overlap: int, samples: Samples) -> bool:
    moved = (shifted(samples.of[node], by * samples.count) for node, by, _ in sides)
    return not all(bits & samples.mask(overlap) for bits in moved)


def _is_linear(
    rows: Sequence[_Pair], numbers: dict[int, int], width: int, samples: Samples
) -> bool:
    """Whether, for each trit, raising it from 0 to 1 or from 1 to -1 adds the same row."""

    def row(planes: int) -> list[int]:
        """Where it is 0, 1 and -1."""
        nonzero, negative = (samples.of[plane] for plane in rows[numbers[planes]])
        return [~nonzero, nonzero ^ negative, negative]

    for planes in filter(None, numbers):
        trit = planes & -planes
        a, b = row(planes ^ (planes & trit << width or trit)), row(trit)
        if row(planes) != [
            reduce(or_, (a[i] & b[total - i] for i in range(3))) for total in range(3)
        ]:
            return False
    return row(0)[0] == -1


def _polynomial(note: TritOperation, are_clear: Sequence[bool]) -> tuple[list[list[int]], bool]:
    """The operands in each term of its function, and whether a zero has no sign."""
    codes = [[(0, 0), (1, 0), (1, 1), *[(0, 1)] * (not own)] for own in are_clear]
    cases, columns = list(product(*codes)), dict[Value, int]()
    for i, digit in enumerate(note.operands):
        for plane, value in enumerate(digit):
            columns[value] = sum(case[i][plane] << row for row, case in enumerate(cases))

    def column(value: Value) -> int:
        if value.op is Op.CONSTANT and not value.immediate:
            return 0
        if value not in columns:
            require(value.op in BITWISE, _NOT_LOW)
            columns[value] = evaluate(value.op, 1, [*map(column, value.operands)], value.immediate)
        return columns[value] & WORD

    nonzero, negative = map(column, note.result)
    values: dict[tuple[int, ...], int] = {}
    for row, case in enumerate(cases):
        result = (nonzero >> row & 1) * (1 + (negative >> row & 1))
        require(values.setdefault(tuple(n * (1 + s) for n, s in case), result) == result, _NOT_LOW)
    return _terms(tuple(sorted(values.items()))), not negative & ~nonzero


@cache
def _terms(values: tuple[tuple[tuple[int, ...], int], ...]) -> list[list[int]]:
    """By interpolation. The exponents have the same range as the points."""
    points = [point for point, _ in values]
    powers = [[reduce(int.__mul__, map(pow, x, e)) for e in points] for x in points]
    solved = nmod_mat(powers, 3).solve(nmod_mat([[value] for _, value in values], 3))
    used = (exponents for exponents, c in zip(points, solved.entries(), strict=True) if int(c))
    return [[i for i, e in enumerate(exponents) for _ in range(e)] for exponents in used]
