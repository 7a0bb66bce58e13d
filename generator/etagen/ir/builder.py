"""Builds a routine, folding as it goes.

Each value knows which of its bits can be set. So kernels are written for the general case, and
the operations on padding, on zero digits and on masks that change nothing never appear.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from itertools import chain, count, zip_longest

from etagen.ir.claims import Claim
from etagen.ir.operations import (
    WORD_BITS,
    Op,
    evaluate,
    ones,
    possible_bits,
    repeated,
    result_words,
)
from etagen.ir.program import (
    Address,
    Buffer,
    Call,
    Comment,
    Count,
    Counter,
    Index,
    Loop,
    Note,
    Region,
    Role,
    Routine,
    Statement,
    Store,
    Value,
    operands_of,
)
from etagen.ir.types import Type
from etagen.ir.verifier import verify

_COMMUTATIVE = frozenset({Op.XOR, Op.AND, Op.OR, Op.ADD, Op.MULTIPLY, Op.MULTIPLY_HALVES})
_MULTIPLY_ADDS = (Op.MULTIPLY_ADD_LOW_52, Op.MULTIPLY_ADD_HIGH_52)


class Builder:
    def __init__(
        self, name: str, contract: str, *, uses_workspace: bool = False, in_order: bool = False
    ) -> None:
        """`in_order` pins every operation, as chains of carries need."""
        self._in_order = in_order
        self._name = name
        self._contract = contract
        self._uses_workspace = uses_workspace
        self._parameters: list[Buffer] = []
        self._locals: list[Buffer] = []
        self.counts: list[Count] = []
        self._block: list[Statement] = []
        self._known: dict[object, Value] = {}
        self._serials = count()
        self._value_name = "t"
        self._notes: dict[Counter | None, list[Note]] = {None: []}
        self._open_notes = self._notes[None]

    @property
    def length(self) -> int:
        """The number of statements in the innermost open block."""
        return len(self._block)

    def buffer(
        self, name: str, role: Role, words: int, unit: int, of: Type | None = None
    ) -> Address:
        """Add a parameter or a local buffer. A name that is taken gets a number."""
        taken = {buffer.name for buffer in (*self._parameters, *self._locals)}
        names = chain([name], (f"{name}{number}" for number in count(2)))
        buffer = Buffer(next(n for n in names if n not in taken), role, words, unit, type=of)
        (self._locals if role is Role.LOCAL else self._parameters).append(buffer)
        return buffer.at()

    def typed(self, name: str, of: Type, role: Role) -> Address:
        return self.buffer(name, role, of.words, of.unit, of if of.pointee else None)

    @contextmanager
    def naming(self, name: str) -> Iterator[None]:
        """Give this name to the values made inside."""
        outer, self._value_name = self._value_name, name
        yield
        self._value_name = outer

    def constant(self, number: int, words: int, name: str = "mask") -> Value:
        return self._value(Op.CONSTANT, words, (), number, number, name=name if number else "zero")

    def splat(self, word: int, words: int, name: str = "mask") -> Value:
        """A constant with the same word throughout."""
        return self.constant(repeated(word, words), words, name)

    def zero(self, words: int) -> Value:
        return self.constant(0, words)

    def load(self, address: Address, words: int) -> Value:
        value = self._new(Op.LOAD, words, (), 0, ones(words * WORD_BITS), address.buffer.name)
        value.address = address
        return value

    def lookup(
        self, address: Address, index: Value, stride: int, words: int, rows: int = 0
    ) -> Value:
        """Load row `index` of a table. A routine that does so is not constant time."""
        value = self._new(Op.LOOKUP, words, (index,), stride, ones(words * WORD_BITS), "row")
        value.address, value.rows = address, rows or index.possible + 1
        return value

    def store(self, address: Address, value: Value) -> None:
        self._block.append(Store(address, value))

    def assume(self, value: Value, possible: int) -> Value:
        """Record a fact that folding cannot see: no bit outside `possible` is set."""
        if not value.possible & possible:
            return self.zero(value.words)
        value.possible &= possible
        return value

    def apply(self, op: Op, *operands: Value, immediate: int = 0) -> Value:
        """The result of an operation that reads no memory."""
        words = result_words(op, operands[0].words, immediate)
        simpler = self._simplify(op, operands, immediate)
        if simpler is not None:
            return simpler
        if all(operand.op is Op.CONSTANT for operand in operands):
            numbers = [operand.immediate for operand in operands]
            return self.constant(evaluate(op, words, numbers, immediate), words)
        possible = possible_bits(op, words, [operand.possible for operand in operands], immediate)
        if not possible:
            return self.zero(words)
        return self._value(op, words, operands, immediate, possible, name=self._value_name)

    def xor(self, *terms: Value) -> Value:
        return reduce(lambda total, term: self.apply(Op.XOR, total, term), terms)

    def sum(self, terms: Iterable[Value], words: int) -> Value:
        """The XOR of any number of terms, oldest first so that each can be dropped early."""
        return self.xor(self.zero(words), *sorted(terms, key=lambda term: term.serial))

    def mask(self, value: Value, bits: int, name: str = "mask") -> Value:
        return self.apply(Op.AND, value, self.constant(bits, value.words, name))

    def shift(self, value: Value, distance: int) -> Value:
        """Each word moved up, or down if the distance is negative."""
        if abs(distance) >= WORD_BITS:
            return self.zero(value.words)
        op = Op.SHIFT_LEFT if distance > 0 else Op.SHIFT_RIGHT
        return self.apply(op, value, immediate=abs(distance)) if distance else value

    def shift_down(self, word: Value, distance: Index) -> Value:
        if not distance.steps:
            return self.shift(word, -distance.start)
        if distance not in self._known:
            counter = self._new(Op.COUNTER, 1, (), distance.start, WORD_BITS - 1, "distance")
            counter.steps = distance.steps
            self._known[distance] = counter
        return self.apply(Op.SHIFT_RIGHT_BY, word, self._known[distance])

    def product(self, op: Op, *operands: Value, immediate: int = 0) -> Value:
        """Like `apply`, but pinned: a multiplier's order of products is a good one."""
        value = self.apply(op, *operands, immediate=immediate)
        value.pinned |= value.op in (op, Op.MULTIPLY)
        return value

    def two_words(self, op: Op, *operands: Value, chain: int = 0) -> tuple[Value, Value]:
        """The low and the high word of a product, or a sum and its carry."""
        low = self._new(op, 1, operands, chain, ones(WORD_BITS), self._value_name)
        possible = ones(WORD_BITS) if op is Op.MULTIPLY_ADD else 1
        return low, self._new(Op.OVERFLOW, 1, (low,), 0, possible, self._value_name)

    def no_carry(self) -> Value:
        return self._new(Op.NO_CARRY, 1, (), 0, 1, "zero")

    def note(self, note: Note) -> None:
        self._open_notes.append(note)

    @contextmanager
    def region(self, claim: Claim, *arguments: Address) -> Iterator[None]:
        start = len(self._block)
        yield
        self.note(Region(claim, arguments, self._block[start:]))

    def comment(self, text: str) -> None:
        self._block.append(Comment(text))

    def call(
        self,
        routine: Routine,
        *arguments: Address,
        comment: str = "",
        counts: tuple[Count, ...] = (),
    ) -> None:
        self._block.append(Call(routine, arguments, comment, counts))
        self._known.clear()  # A call keeps no register, so recomputing beats reusing.

    def iterate(
        self,
        times: int,
        *,
        unrolled: bool = False,
        limit: Count | None = None,
        backward: bool = False,
    ) -> Iterator[Index]:
        """Make a loop of the body of the `for` statement that this drives, or repeat that body."""
        if limit is None and (unrolled or times <= 1):
            yield from map(Index, range(times))
            return
        counter = Counter(times, limit, backward)
        outer, self._block = self._block, []
        outer_notes, self._open_notes = self._open_notes, self._notes.setdefault(counter, [])
        self._known.clear()
        yield Index(0, ((counter, 1),))
        outer.append(Loop(counter, tuple(self._block)))
        self._block, self._open_notes = outer, outer_notes
        self._known.clear()

    def side_by_side(self, times: int) -> Iterator[int]:
        """Repeat the body of the `for` statement that this drives, with the statements of all
        turns in alternation. So their latencies overlap. No turn may use a value of another."""
        outer, turns = self._block, []
        for turn in range(times):
            self._block = []
            self._known = {key: own for key, own in self._known.items() if own.op is Op.CONSTANT}
            yield turn
            constants = [s for s in self._block if isinstance(s, Value) and s.op is Op.CONSTANT]
            outer += constants
            turns.append([s for s in self._block if s not in constants])
        for statement in chain.from_iterable(turns if times > 1 else ()):
            if isinstance(statement, Value) and statement.op is not Op.LOAD:
                statement.pinned = True
        outer += [s for row in zip_longest(*turns) for s in row if s is not None]
        self._block = outer

    def finish(self, counts_as: str = "", *claims: Claim) -> Routine:
        routine = Routine(
            self._name,
            self._contract,
            tuple(self._parameters),
            tuple(self._locals),
            _without_unused(self._block, set()),
            counts_as,
            self._uses_workspace,
            tuple(self.counts),
            list(claims),
            self._notes,
        )
        verify(routine)
        return routine

    def _simplify(self, op: Op, operands: Sequence[Value], immediate: int) -> Value | None:
        a, b = operands[0], operands[-1]
        if op is Op.XOR and a is b:
            return self.zero(a.words)
        if op in (Op.XOR, Op.OR, Op.ADD) and not (a.possible and b.possible):
            return a if a.possible else b
        if op is Op.AND and b.op is Op.CONSTANT and not a.possible & ~b.immediate:
            return a
        if op is Op.EXTRACT and a.op is Op.JOIN:
            return a.operands[immediate]
        return self._simplify_arithmetic(op, operands, immediate)

    def _simplify_arithmetic(
        self, op: Op, operands: Sequence[Value], immediate: int
    ) -> Value | None:
        a, *factors = operands
        if op is Op.MULTIPLY_HALVES and a.words == 1:
            # General registers multiply whole words, and the masks mostly fold away.
            halves = (self.mask(operand, ones(32), "low_half") for operand in operands)
            return self.apply(Op.MULTIPLY, *halves)
        if op in _MULTIPLY_ADDS and not all(factor.possible for factor in factors):
            return a
        if op is Op.MULTIPLY_ADD_HIGH_52:
            largest = [max(_words_of(factor.possible)) for factor in factors]
            return None if largest[0] * largest[1] >> 52 else a
        if op is Op.BROADCAST and immediate == 1:
            return a
        return None

    def _value(
        self,
        op: Op,
        words: int,
        operands: tuple[Value, ...],
        immediate: int,
        possible: int,
        name: str,
    ) -> Value:
        key = (op, words, frozenset(operands) if op in _COMMUTATIVE else operands, immediate)
        if key not in self._known:
            self._known[key] = self._new(op, words, operands, immediate, possible, name)
        return self._known[key]

    def _new(
        self,
        op: Op,
        words: int,
        operands: tuple[Value, ...],
        immediate: int,
        possible: int,
        name: str,
    ) -> Value:
        value = Value(op, words, operands, immediate, possible, name, next(self._serials))
        value.pinned = self._in_order and op not in (Op.LOAD, Op.CONSTANT)
        self._block.append(value)
        return value


def _words_of(number: int) -> list[int]:
    return [number >> at & ones(WORD_BITS) for at in range(0, number.bit_length(), WORD_BITS)]


def _without_unused(body: Sequence[Statement], used: set[Value]) -> tuple[Statement, ...]:
    kept: list[Statement] = []
    for statement in reversed(body):
        if isinstance(statement, Loop):
            kept.append(Loop(statement.counter, _without_unused(statement.body, used)))
        elif not isinstance(statement, Value) or statement in used:
            used.update(operands_of(statement))
            kept.append(statement)
    return tuple(reversed(kept))
