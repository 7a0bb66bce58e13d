"""Runs a routine in Python. It also catches reads of memory that nothing wrote."""

from collections.abc import Sequence

from etagen.ir.operations import WORD_BITS, Op, evaluate, evaluate_two_words, ones
from etagen.ir.program import (
    Address,
    Buffer,
    Call,
    Counter,
    Index,
    Loop,
    Role,
    Routine,
    Statement,
    Store,
    Value,
)
from etagen.ir.verifier import InvalidProgramError

Memory = list[int | None]
"""Words; None where nothing has been written."""

_Pointer = tuple[Memory, int]


def run(routine: Routine, *arguments: Memory, counts: Sequence[int] = ()) -> None:
    """Pass one list twice to make a result overwrite an operand."""
    _Frame(routine, [(memory, 0) for memory in arguments], counts).run(routine.body)


class _Frame:
    def __init__(
        self, routine: Routine, arguments: Sequence[_Pointer], counts: Sequence[int]
    ) -> None:
        self._limits = dict(zip(routine.counts, counts, strict=True))
        self._name = routine.name
        self._values: dict[Value, int] = {}
        self._counts: dict[Counter, int] = {}
        self._buffers: dict[Buffer, _Pointer] = dict(
            zip(routine.parameters, arguments, strict=True)
        )
        for buffer in routine.locals:
            self._buffers[buffer] = ([None] * buffer.words, 0)

    def run(self, body: Sequence[Statement]) -> None:
        for statement in body:
            if isinstance(statement, Value):
                self._values[statement] = self._compute(statement)
            elif isinstance(statement, Store):
                memory, start = self._resolve(statement.address)
                number = self._values[statement.value]
                for index in range(statement.value.words):
                    memory[start + index] = number >> index * WORD_BITS & ones(WORD_BITS)
            elif isinstance(statement, Call):
                pointers = [self._resolve(argument) for argument in statement.arguments]
                counts = [self._limits[count] for count in statement.counts]
                _Frame(statement.routine, pointers, counts).run(statement.routine.body)
            elif isinstance(statement, Loop):
                counter = statement.counter
                turns = range(self._limits[counter.limit] if counter.limit else counter.count)
                for count in reversed(turns) if counter.backward else turns:
                    self._counts[counter] = count
                    self.run(statement.body)

    def _compute(self, value: Value) -> int:
        operands = [self._values[operand] for operand in value.operands]
        if value.op is Op.COUNTER:
            number = self._number(Index(value.immediate, value.steps))
        elif value.op is Op.OVERFLOW:
            (source,) = value.operands
            _, number = evaluate_two_words(source.op, [self._values[o] for o in source.operands])
        elif value.address is None:
            number = evaluate(value.op, value.words, operands, value.immediate)
        else:
            row = operands[0] if value.op is Op.LOOKUP else 0
            if row >= value.rows:
                raise InvalidProgramError(f"{self._name}: a lookup past the end of its table")
            number = self._read(value.address + row * value.immediate, value.words)
        if number & ~value.possible:
            raise InvalidProgramError(f"{self._name}: {value.name} has a bit thought to be zero")
        return number

    def _read(self, address: Address, words: int) -> int:
        memory, start = self._resolve(address)
        number = 0
        for index in range(words):
            word = memory[start + index]
            if word is None:
                raise InvalidProgramError(f"{self._name}: {address.buffer.name} is read unset")
            number |= word << index * WORD_BITS
        return number

    def _resolve(self, address: Address) -> _Pointer:
        if address.buffer.role is Role.CONSTANT:
            return list(address.buffer.data), self._number(address.index)
        memory, start = self._buffers[address.buffer]
        return memory, start + self._number(address.index)

    def _number(self, index: Index) -> int:
        return index.start + sum(self._counts[counter] * step for counter, step in index.steps)
