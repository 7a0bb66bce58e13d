"""Runs a routine in Python. It also catches reads of memory that nothing wrote."""

from collections.abc import Sequence

from etagen.ir.operations import WORD_BITS, Op, evaluate, evaluate_two_words, ones
from etagen.ir.program import (
    Address,
    Buffer,
    Call,
    Counter,
    Loop,
    Role,
    Routine,
    Statement,
    Steps,
    Store,
    Value,
)
from etagen.ir.verifier import InvalidProgramError

Memory = list[int | None]
"""Words; None where nothing has been written."""

_Pointer = tuple[Memory, int]
_FROM_THE_FRAME = (Op.COUNTER, Op.OVERFLOW)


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
        operands = list(map(self._values.__getitem__, value.operands))
        if value.address is not None:
            row = operands[0] if operands else 0
            if row >= value.rows:
                raise InvalidProgramError(f"{self._name}: a lookup past the end of its table")
            number = self._read(value.address, row * value.immediate, value.words)
        elif value.op not in _FROM_THE_FRAME:
            number = evaluate(value.op, value.words, operands, value.immediate)
        elif value.op is Op.COUNTER:
            number = self._number(value.immediate, value.steps)
        else:
            (source,) = value.operands
            _, number = evaluate_two_words(source.op, [self._values[o] for o in source.operands])
        if number & ~value.possible:
            raise InvalidProgramError(f"{self._name}: {value.name} has a bit thought to be zero")
        return number

    def _read(self, address: Address, skipped: int, words: int) -> int:
        memory, start = self._resolve(address)
        number = 0
        for index in range(words):
            word = memory[start + skipped + index]
            if word is None:
                raise InvalidProgramError(f"{self._name}: {address.buffer.name} is read unset")
            number |= word << index * WORD_BITS
        return number

    def _resolve(self, address: Address) -> _Pointer:
        buffer = address.buffer
        if buffer not in self._buffers and buffer.role is Role.CONSTANT:
            self._buffers[buffer] = list(buffer.data), 0
        memory, start = self._buffers[buffer]
        return memory, self._number(start + address.offset, address.steps)

    def _number(self, start: int, steps: Steps) -> int:
        for counter, step in steps:
            start += self._counts[counter] * step
        return start
