"""Terms in which equal operations on equal operands are one node, and runs that share them."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from etagen.ir.operations import WORD_BITS, Op, ones
from etagen.ir.program import Buffer, Role, Routine
from etagen.proof.execution import Execution, Memory, Pointer
from etagen.proof.graph import BITWISE, Cell, Graph, Node, cells_of, fresh, monomials

_COMMUTING = BITWISE - {Op.LOGIC} | {
    Op.ADD,
    Op.ADD_CARRY,
    Op.MULTIPLY,
    Op.MULTIPLY_ADD,
    Op.MULTIPLY_HALVES,
}

_Function = frozenset[frozenset[Node]]
"""A sum of products over GF(2)."""


class Terms(Graph):
    def __init__(self, *, has_logic: bool) -> None:
        super().__init__()
        self._has_logic = has_logic
        self._made: dict[object, Node] = {}
        self._functions: dict[Node, list[_Function]] = {}
        """Each way to see a bitwise node as a function of up to three others."""

    def apply(self, op: Op, words: int, operands: tuple[Node, ...], immediate: Any = 0) -> Node:
        zero = self.constant(0, words)
        if words == 1 and op in (Op.ADD, Op.SUBTRACT):
            op, operands = Op.ADD_CARRY if op is Op.ADD else Op.SUBTRACT_BORROW, (*operands, zero)
        if op is Op.ALIGN and zero not in operands:
            halves = (operands[0], zero), (zero, operands[1])
            own = tuple(self.apply(op, words, half, immediate) for half in halves)
            if immediate != WORD_BITS:
                return self.apply(Op.OR, words, own)
        if op is Op.XOR and operands[0] is operands[1]:
            return zero
        if op is Op.OR and zero in operands:
            return operands[operands[0] is zero]
        if (immediate if op is Op.OVERFLOW else op) in _COMMUTING:
            operands = (*sorted(operands[:2], key=id), *operands[2:])
        if op in (Op.MULTIPLY_ADD_LOW_52, Op.MULTIPLY_ADD_HIGH_52):
            operands = (operands[0], *sorted(operands[1:], key=id))
        return super().apply(op, words, operands, immediate)

    def _bitwise(self, op: Op, words: int, operands: tuple[Node, ...], table: int) -> Node:
        if words == 1 or not self._has_logic:
            return self._new(op, words, operands, table, -1)
        table = {Op.AND: 0xC0, Op.OR: 0xFC, Op.XOR: 0x3C}.get(op, table)
        rows, functions = monomials([table >> row & 1 for row in range(8)]), []
        for parts in product(*map(self._as_functions, operands)):
            if len({node for part in parts for term in part for node in term}) <= 3:
                total: set[frozenset[Node]] = set()
                for row in rows:
                    for terms in product(*(part for i, part in enumerate(parts) if row << i & 4)):
                        total ^= {frozenset().union(*terms)}
                functions.append(frozenset(total))
        node = next(
            (self._made[f, words] for f in functions if (f, words) in self._made), fresh(words)
        )
        for function in functions:
            self._made.setdefault((function, words), node)
        self._functions[node] = [*dict.fromkeys([*self._as_functions(node), *functions])]
        return node

    def _as_functions(self, node: Node) -> list[_Function]:
        return self._functions.get(node) or [frozenset([frozenset([node])] * bool(node.support))]

    def _new(
        self, op: Op | str, words: int, operands: tuple[Node, ...], immediate: Any, support: int
    ) -> Node:
        if (key := (op, words, operands, immediate)) not in self._made:
            self._made[key] = Node(
                op, words, operands, immediate, support & ones(words * WORD_BITS)
            )
        return self._made[key]


class _Logged(Memory):
    stores: dict[tuple[Buffer, int], Cell]

    def store(self, start: int, node: Node) -> None:
        super().store(start, node)
        for index, cell in enumerate(cells_of([node])):
            self.stores[self.buffer, start + index] = self._graph.plain(cell)


class Run(Execution):
    """One of the two sides. A callee leaves the same unknown terms in both."""

    def __init__(self, graph: Terms, routine: Routine, unknowns: dict[object, Node]) -> None:
        super().__init__(graph, self._call)
        self._unknowns, self.events = unknowns, list[object]()
        self._stores: dict[tuple[Buffer, int], Cell] = {}
        self.memories = {own: _Logged(graph, own) for own in (*routine.parameters, *routine.locals)}
        outputs = [m for m in self.memories.values() if m.buffer.role is Role.OUTPUT]
        for buffer, memory in self.memories.items():
            memory.stores = self._stores
            memory.fill(0, self._unknown(buffer, buffer.words))
            if buffer.role is Role.INPUT:
                memory.rivals = [m for m in outputs if m.buffer.words == buffer.words]

    def lookup(self, table: Pointer, index: Node, stride: int, words: int, rows: int) -> Node:
        memory, start = table
        if index.op is Op.CONSTANT:
            return super().lookup(table, index, stride, words, rows)
        is_fixed = memory.buffer.data or 1 not in memory.written
        contents = () if is_fixed else tuple(cells_of([memory.peek(0, memory.buffer.words)]))
        row = self._unknown((memory.buffer, contents, index, stride), 1)
        return self.graph.gather([(self._unknown((row, start + i), 1), 0) for i in range(words)])

    def finish(self) -> tuple[list[object], set[Buffer]]:
        """What it did, and the operands that it read after their place in a result was written."""
        return [*self.events, self._stores], {
            b for b, own in self.memories.items() if own.is_read_late
        }

    def _call(self, callee: Routine, pointers: Sequence[Pointer]) -> None:
        self.events.append(
            (callee, [(m.buffer, start) for m, start in pointers], dict(self._stores))
        )
        self._stores.clear()
        for buffer, (memory, start) in zip(callee.parameters, pointers, strict=True):
            if buffer.role is Role.OUTPUT:
                Memory.store(memory, start, self._unknown((len(self.events), buffer), buffer.words))

    def _unknown(self, key: object, words: int) -> Node:
        if key not in self._unknowns:
            self._unknowns[key] = Node("unknown", words, (), 0, -1)
        return self._unknowns[key]
