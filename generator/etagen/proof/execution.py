"""Runs a routine on terms, with its loops written out and its callees in line."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from etagen.ir.claims import Claim, Form, Slot, Table
from etagen.ir.operations import TWO_WORD_OPS, WORD_BITS, Op, ones, repeated
from etagen.ir.program import (
    Address,
    Buffer,
    Call,
    Counter,
    Exact,
    Loop,
    Note,
    Number,
    Role,
    Routine,
    Statement,
    Step,
    Steps,
    Store,
    TritOperation,
    Value,
    may_coincide,
)
from etagen.proof.graph import BITWISE, Cell, Graph, Node, fresh, require

_WRITABLE = (Role.OUTPUT, Role.LOCAL)


class Memory:
    def __init__(self, graph: Graph, buffer: Buffer) -> None:
        self.buffer, self._graph = buffer, graph
        self._nodes: list[Node | None] = [None] * buffer.words
        self._starts = [0] * buffer.words
        self.written = bytearray(buffer.words)
        self.rivals: list[Memory] = []
        """The results that may be this very memory."""
        self.is_read_late = False
        """A word was read after such a result had taken its place."""

    def fill(self, start: int, node: Node) -> None:
        require(0 <= start <= len(self._nodes) - node.words, "a store passes its buffer")
        self._nodes[start : start + node.words] = [node] * node.words
        self._starts[start : start + node.words] = [start] * node.words

    def store(self, start: int, node: Node) -> None:
        require(self.buffer.role in _WRITABLE, "it writes to an operand")
        self.fill(start, node)
        self.written[start : start + node.words] = b"\1" * node.words

    def load(self, start: int, words: int) -> Node:
        stop = start + words
        for rival in self.rivals:
            self.is_read_late |= 1 in rival.written[start:stop]
        return self.peek(start, words)

    def peek(self, start: int, words: int) -> Node:
        stop, data = start + words, self.buffer.data
        require(start >= 0 and stop <= self.buffer.words, "a load passes its buffer")
        if data:
            number = sum(word << i * WORD_BITS for i, word in enumerate(data[start:stop]))
            return self._graph.constant(number, words)
        nodes, starts = self._nodes[start:stop], self._starts[start:stop]
        first = nodes[0]
        if first and first.words == words == nodes.count(first) == starts.count(start):
            return first
        cells = [(node, start + i - starts[i]) for i, node in enumerate(nodes) if node]
        require(len(cells) == words, f"{self.buffer.name} is read before it is set")
        return self._graph.gather(cells)


Pointer = tuple[Memory, int]
Limbs = tuple[list[Node], int, int]
Hint = tuple[Limbs, list[tuple[int, list[Limbs]]]]
"""Those are a `Number` and an `Exact` on nodes."""


@dataclass
class Execution:
    graph: Graph = field(default_factory=Graph)
    on_call: Callable[[Routine, Sequence[Pointer]], None] | None = None
    """Takes the place of each callee."""
    turns: int = 0
    """Of a counted loop. Whoever sets them must show that they stand for every count."""
    steps: list[tuple[Step, list[list[Node]]]] = field(default_factory=list)
    exact: list[Hint] = field(default_factory=list)
    trits: list[tuple[TritOperation, list[Node]]] = field(default_factory=list)
    """Those three are the notes, as they were met."""
    padded: list[tuple[Node, int]] = field(default_factory=list)
    """Nodes whose bits outside a mask were taken to be zero. The proof must show that."""
    _tables: dict[Buffer, Memory] = field(default_factory=dict)

    def parameters(self, routine: Routine) -> list[Memory]:
        memories = [Memory(self.graph, buffer) for buffer in routine.parameters]
        for own in memories:
            results = (m for m in memories if m.buffer.role is Role.OUTPUT and m is not own)
            own.rivals = [m for m in results if may_coincide(m.buffer, own.buffer)]
        return memories

    def table(self, buffer: Buffer) -> Memory:
        if buffer not in self._tables:
            self._tables[buffer] = Memory(self.graph, buffer)
        return self._tables[buffer]

    def run(self, routine: Routine, arguments: Iterable[Pointer]) -> None:
        Frame(self, routine, arguments).run(routine.body, None)

    def call(self, routine: Routine, arguments: Sequence[Pointer]) -> None:
        """A product's unused bits are zero only as its terms cancel, and callees rely on them."""
        require_apart(routine, arguments)
        binary = (own for own in routine.claims if getattr(own.meaning, "p", 0) == 2)
        for slot in (slot for own in binary for slot in own.operands):
            if isinstance(form := slot.form, Form):
                memory, start = arguments[slot.parameter]
                start, kept = (
                    start + slot.offset + form.words - form.unit,
                    register_supports(slot)[-1],
                )
                if (top := memory.peek(start, form.unit)).support & ~kept and top.operands:
                    self.padded.append((top, kept))
                    mask = self.graph.constant(kept, form.unit)
                    memory.fill(start, self.graph.apply(Op.AND, form.unit, (top, mask)))
        self.run(routine, arguments)

    def lookup(self, table: Pointer, index: Node, stride: int, words: int, rows: int) -> Node:
        memory, start = table
        if index.op is Op.CONSTANT:
            return memory.load(start + index.immediate * stride, words)
        every = [memory.load(start + row * stride, words) for row in range(rows)]
        support = 0
        for row in every:
            support |= row.support
        return Node(Op.LOOKUP, words, (index, *every), 0, support)


class Frame:
    def __init__(self, execution: Execution, routine: Routine, given: Iterable[Pointer]) -> None:
        self._execution, self._graph, self._routine = execution, execution.graph, routine
        self.buffers = dict(zip(routine.parameters, given, strict=True))
        self.buffers |= {own: (Memory(self._graph, own), 0) for own in routine.locals}
        self._nodes: dict[Value, Node] = {}
        self._turns: dict[Counter, int] = {}

    def run(self, body: Sequence[Statement], loop: Counter | None) -> None:
        execution, nodes, apply = self._execution, self._nodes, self._graph.apply
        for statement in body:
            if type(statement) is Value and statement.op in BITWISE:
                operands = tuple(map(nodes.__getitem__, statement.operands))
                nodes[statement] = apply(
                    statement.op, statement.words, operands, statement.immediate
                )
            elif type(statement) is Value:
                nodes[statement] = self._compute(statement, nodes.__getitem__)
            elif type(statement) is Store:
                memory, start = self._resolve(statement.address)
                memory.store(start, nodes[statement.value])
            elif type(statement) is Call:
                pointers = [self._resolve(argument) for argument in statement.arguments]
                (execution.on_call or execution.call)(statement.routine, pointers)
            elif type(statement) is Loop:
                counter = statement.counter
                require(execution.turns or not counter.limit, "a loop has no fixed count")
                for turn in range(execution.turns if counter.limit else counter.count):
                    self._turns[counter] = turn
                    self.run(statement.body, counter)
        for note in () if execution.on_call else self._routine.notes.get(loop, ()):
            self._take(note)

    def _take(self, note: Note) -> None:
        execution, unused = self._execution, dict[Value, Node]()

        def node(value: Value) -> Node:
            if value not in self._nodes and value not in unused:
                unused[value] = self._compute(value, node, is_real=False)
            return self._nodes.get(value) or unused[value]

        def limbs(number: Number) -> Limbs:
            return [*map(node, number.limbs)], number.bits, number.length

        if type(note) is TritOperation and note.result[1] in self._nodes:
            planes = (plane for digit in (note.result, *note.operands) for plane in digit)
            execution.trits.append((note, [*map(node, planes)]))
        elif type(note) is Step:
            execution.steps.append((note, [[*map(node, own)] for own in note.parameters]))
        elif type(note) is Exact:
            terms = [(factor, [*map(limbs, numbers)]) for factor, numbers in note.terms]
            execution.exact.append((limbs(note.number), terms))

    def _compute(self, value: Value, node: Callable[[Value], Node], is_real: bool = True) -> Node:
        op, graph = value.op, self._graph
        if value.address is not None:
            memory, start = place = self._resolve(value.address)
            if op is Op.LOAD:
                return (memory.load if is_real else memory.peek)(start, value.words)
            shape = value.immediate, value.words, value.rows
            return self._execution.lookup(place, node(value.operands[0]), *shape)
        if op is Op.COUNTER:
            return graph.constant(self._number(value.immediate, value.steps) & ones(WORD_BITS))
        if op is Op.OVERFLOW:
            (source,) = value.operands
            return graph.apply(op, 1, (*map(node, source.operands),), source.op)
        immediate = 0 if op in TWO_WORD_OPS else value.immediate
        return graph.apply(op, value.words, (*map(node, value.operands),), immediate)

    def _resolve(self, address: Address) -> Pointer:
        memory, start = self.buffers.get(address.buffer) or (
            self._execution.table(address.buffer),
            0,
        )
        return memory, self._number(start + address.offset, address.steps)

    def _number(self, start: int, steps: Steps) -> int:
        for counter, step in steps:
            start += self._turns[counter] * step
        return start


def require_apart(
    callee: Routine, pointers: Sequence[tuple[Any, int]], *, may_overlap: bool = True
) -> None:
    """Its C and assembly take a result to be apart from each operand, or else in its very place."""
    places = list(zip(callee.parameters, pointers, strict=True))
    for result, (memory, start) in (own for own in places if own[0].role is Role.OUTPUT):
        for other, (own, first) in places:
            is_near = other is not result and (own is memory or memory in own.rivals)
            if is_near and first < start + result.words and start < first + other.words:
                is_same = first == start and may_coincide(result, other) and may_overlap
                require(is_same, f"the arguments of {callee.name} may overlap")


def register_supports(slot: Slot) -> list[int]:
    """The bits that can be set in each register of an operand."""
    form = slot.form
    if not isinstance(form, Form):
        return [-1] * form.words
    if slot.weight or slot.low < 0 or (slot.high or 0) >> form.length:
        return [-1] * (form.words // form.unit)
    length = form.length if slot.high is None else min(form.length, slot.high.bit_length())
    return _supports(form, length)


@cache
def _supports(form: Form, length: int) -> list[int]:
    widths = (min(max(length - start, 0), form.run) for start in range(0, form.length, form.run))
    return [repeated(ones(n), form.unit, form.share) for n in widths for _ in range(form.planes)]


def registers(memory: Memory, slot: Slot) -> list[list[Node]]:
    """For each copy of the slot."""
    own = slot.form
    unit = own.unit if isinstance(own, Form) else 1
    return [
        [memory.peek(start + word, unit) for word in range(0, own.words, unit)]
        for start in slot.offsets
    ]


@dataclass
class Subject:
    """A claim with its nodes: for each slot, the registers of each copy."""

    claim: Claim
    results: list[list[list[Node]]]
    operands: list[list[list[Node]]]
    execution: Execution

    @property
    def roots(self) -> list[Node]:
        return [node for slot in self.results for copy in slot for node in copy]

    @property
    def leaves(self) -> list[Node]:
        every = (node for slot in self.operands for copy in slot for node in copy)
        return [node for node in dict.fromkeys(every) if node.op is not Op.CONSTANT]


def executed(routine: Routine, claim: Claim, turns: int = 0) -> tuple[Subject, list[Memory]]:
    """On any operands within their slots. All else that it can read is arbitrary."""
    execution = Execution(turns=turns)
    memories, operands, slots = execution.parameters(routine), [], []
    for memory in memories:
        memory.fill(0, fresh(memory.buffer.words))
    for slot in claim.operands:
        memory, form = memories[slot.parameter], slot.form
        if isinstance(form, Table):
            prepared, source = execution.parameters(form.prepare)
            source.fill(0, fresh(source.buffer.words))
            operands.append(_filled(source, slot := form.of))
            execution.run(form.prepare, [(prepared, 0), (source, 0)])
            prepared.buffer, prepared.rivals = memory.buffer, memory.rivals
            memories[memories.index(memory)] = prepared
        else:
            operands.append(_filled(memory, slot))
        slots.append(slot)
    execution.run(routine, [(memory, 0) for memory in memories])
    results = [registers(memories[slot.parameter], slot) for slot in claim.results]
    plain = Claim(claim.meaning, claim.results, tuple(slots))
    return Subject(plain, results, operands, execution), memories


def _filled(memory: Memory, slot: Slot) -> list[list[Node]]:
    supports = register_supports(slot)
    unit = slot.form.words // len(supports)
    for start in slot.offsets:
        for index, support in enumerate(supports):
            memory.fill(start + index * unit, fresh(unit, support))
    return registers(memory, slot)


def step_subject(execution: Execution, step: Step, parameters: list[list[Node]]) -> Subject:
    def nodes(slot: Slot) -> list[list[Node]]:
        own = parameters[slot.parameter]
        first, count = (words // own[0].words for words in (slot.offset, slot.form.words))
        return [own[first : first + count]]

    claim = step.claim
    return Subject(claim, [*map(nodes, claim.results)], [*map(nodes, claim.operands)], execution)


def limb_cells(form: Form, copies: list[list[Node]], instance: int) -> tuple[list[Cell], int]:
    """The word of each run that holds an instance, and where it starts in those words."""
    copy, lane = divmod(instance, form.lanes)
    word, shift = divmod(lane * form.share, WORD_BITS)
    return [(node, word) for node in copies[copy]], shift
