"""Checks that a routine is well formed. A failure is a fault in etagen, not in the request."""

from collections.abc import Sequence

from etagen.ir.operations import TWO_WORD_OPS, WORD_BITS, Op, operand_words
from etagen.ir.program import (
    Address,
    Call,
    Counter,
    Loop,
    Role,
    Routine,
    Statement,
    Steps,
    Store,
    Value,
    may_coincide,
    operands_of,
)

_BLOCK_OPS = {Op.ALIGN, Op.INTERLEAVE_LOW, Op.INTERLEAVE_HIGH, Op.SHUFFLE_BYTES, Op.CLMUL}
_WRITABLE = (Role.OUTPUT, Role.LOCAL)
_OPERAND_COUNTS = {
    **dict.fromkeys((Op.LOGIC, Op.MULTIPLY_ADD_LOW_52, Op.MULTIPLY_ADD_HIGH_52), (3,)),
    **dict.fromkeys((Op.ADD_CARRY, Op.SUBTRACT_BORROW, Op.CHOOSE, Op.PERMUTE), (3,)),
    Op.MULTIPLY_ADD: (2, 4),
}


class InvalidProgramError(Exception):
    """A routine breaks a rule of the IR."""


def verify(routine: Routine) -> None:
    _Verifier(routine).check_block(routine.body, set())


class _Verifier:
    def __init__(self, routine: Routine) -> None:
        self._routine = routine
        self._buffers = {*routine.parameters, *routine.locals}
        self._counters: list[Counter] = []

    def check_block(self, body: Sequence[Statement], defined: set[Value]) -> None:
        for statement in body:
            self._require(defined.issuperset(operands_of(statement)), "use before definition")
            if isinstance(statement, Value):
                self._check_value(statement)
                defined.add(statement)
            elif isinstance(statement, Store):
                self._check_access(statement.address, statement.value.words, writes=True)
            elif isinstance(statement, Call):
                self._check_call(statement)
            elif isinstance(statement, Loop):
                self._require(statement.counter.count > 0, "a loop that never runs")
                self._check_limit(statement.counter)
                self._counters.append(statement.counter)
                self.check_block(statement.body, set(defined))
                self._counters.pop()

    def _check_limit(self, counter: Counter) -> None:
        limit = counter.limit
        is_given = limit in self._routine.counts and limit and limit.most == counter.count
        self._require(bool(is_given) or not (limit or counter.backward), "a foreign count")

    def _check_value(self, value: Value) -> None:
        if value.address is not None:
            self._check_access(value.address, value.reach)
            return
        self._check_counters(value.steps)
        width = operand_words(value.op, value.words)
        for operand in value.operands:
            self._require(operand.words == width, "operands of another width")
        counts = _OPERAND_COUNTS.get(value.op, (0, 1, 2))
        self._require(len(value.operands) in counts, "a wrong number of operands")
        if value.op is Op.STRADDLE:
            self._require(0 < value.immediate < value.words // 2, "a straddle out of range")
        if value.op is Op.OVERFLOW:
            self._require(value.operands[0].op in TWO_WORD_OPS, "the second word of a single one")
        if value.op in _BLOCK_OPS:
            self._require(value.words % 2 == 0, "a block operation on one word")
        if value.op in (Op.SHIFT_LEFT, Op.SHIFT_RIGHT):
            self._require(0 < value.immediate < WORD_BITS, "a shift out of range")

    def _check_access(self, address: Address, words: int, *, writes: bool = False) -> None:
        buffer = address.buffer
        self._require(buffer in self._buffers or buffer.role is Role.CONSTANT, "a foreign buffer")
        self._check_counters(address.steps)
        extent = address.extent(words)
        if extent.start < 0 or extent.stop > buffer.words:
            self._fail(f"an access outside {buffer.name}")
        if writes and buffer.role not in _WRITABLE:
            self._fail(f"a write to {buffer.name}, which is read-only")

    def _check_counters(self, steps: Steps) -> None:
        for counter, _ in steps:
            self._require(counter in self._counters, "a counter outside its loop")

    def _check_call(self, call: Call) -> None:
        parameters = call.routine.parameters
        self._require(len(call.arguments) == len(parameters), "a wrong number of arguments")
        pairs = zip(call.counts, call.routine.counts, strict=True)
        fit = all(own in self._routine.counts and own.most <= other.most for own, other in pairs)
        self._require(fit, "a foreign count")
        has_workspace = self._routine.uses_workspace or not call.routine.uses_workspace
        self._require(has_workspace, "a call from a stack routine to a workspace routine")
        result, result_words = call.arguments[0], parameters[0].words
        for argument, parameter in zip(call.arguments, parameters, strict=True):
            self._check_access(argument, parameter.words, writes=parameter.role is Role.OUTPUT)
            is_result = argument is result and parameter.words == result_words
            if not is_result and may_coincide(result.buffer, argument.buffer):
                same = argument.index == result.index and parameter.words == result_words
                read, written = argument.extent(parameter.words), result.extent(result_words)
                if argument.steps == result.steps:
                    read = range(argument.offset, argument.offset + parameter.words)
                    written = range(result.offset, result.offset + result_words)
                apart = read.start >= written.stop or written.start >= read.stop
                self._require(same or apart, f"arguments of {call.routine.name} partly overlap")

    def _require(self, condition: bool, fault: str) -> None:
        if not condition:
            self._fail(fault)

    def _fail(self, fault: str) -> None:
        raise InvalidProgramError(f"{self._routine.name}: {fault}")
