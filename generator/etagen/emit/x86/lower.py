"""Picks instructions for a routine, on virtual registers.

A load or a constant is no step of its own. It is a register with a home in memory, which the
allocator may use as an operand, load once for several uses, and drop without a store.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from math import gcd

from etagen.emit.fuse import fuse_logic
from etagen.emit.schedule import loads_overwritten_before_use, schedule
from etagen.emit.x86.machine import (
    WORD_BYTES,
    Basic,
    Compute,
    Invoke,
    Literal,
    LoopEnd,
    LoopStart,
    Memory,
    Operand,
    Step,
    Virtual,
    changes_flags,
)
from etagen.ir import WORD_BITS, Address, Call, Loop, Op, Role, Routine, Statement, Store, Value
from etagen.ir.analysis import workspace_words
from etagen.ir.operations import TWO_WORD_OPS
from etagen.ir.program import Counter, Steps, addresses, walk
from etagen.ir.verifier import InvalidProgramError
from etagen.targets.instructions import (
    CLEAR_FLAGS,
    CMOVC,
    MULX,
    Instruction,
    InstructionSet,
    carrying,
)

_LARGEST_IMMEDIATE = 2**31 - 1
_TAKE_IMMEDIATES = (Op.XOR, Op.AND, Op.OR, Op.ADD, Op.SUBTRACT, Op.ADD_CARRY, Op.SUBTRACT_BORROW)
_CARRY_OPS = (*TWO_WORD_OPS, Op.OVERFLOW, Op.NO_CARRY, Op.CHOOSE)
_FLAG = Virtual(1, "carry")


class Lowered:
    """`steps` begin with `arguments` in the registers of the calling convention."""

    def __init__(self, routine: Routine, instructions: InstructionSet) -> None:
        self._routine = routine
        self._set = instructions
        self._bases = {buffer: Virtual(1, buffer.name) for buffer in routine.parameters}
        self._work = Virtual(1, "work")
        self.arguments = [*self._bases.values(), *[self._work] * bool(workspace_words(routine))]
        self._starts, self._own_bytes = {}, 0
        for buffer in routine.locals if routine.uses_workspace else ():
            self._starts[buffer] = self._own_bytes
            self._own_bytes += buffer.words * WORD_BYTES
        body = schedule(routine.body)
        if instructions.has_avx512:
            body = fuse_logic(body)
        self._overwritten = loads_overwritten_before_use([s for s, _ in walk(body)])
        self._values: dict[Value, Operand] = {}
        self._counters: dict[Counter, tuple[Virtual, int]] = {}
        """Each counts in strides, so that it can mostly serve as an offset itself."""
        self._offsets: dict[object, Virtual] = {}
        self._literals: dict[Literal, Virtual] = {}
        self._highs: dict[Value, Virtual] = {}
        self._flags: dict[str, Value] = {}
        """Whose carry each holds."""
        self._loops = count()
        self.steps: list[Step] = []
        self._block(body)

    def _block(self, body: Sequence[Statement]) -> None:
        for statement in body:
            if isinstance(statement, Value):
                self._values[statement] = self._value(statement)
            elif isinstance(statement, Store):
                source = self._in_register(self._values[statement.value])
                target = self._memory(statement.address, statement.value.words)
                self._refuse_flags([source])
                self.steps.append(Compute(Basic.MOVE, target, (source,)))
            elif isinstance(statement, Call):
                self._flags.clear()
                arguments = [self._memory(address, 1) for address in statement.arguments]
                if workspace_words(statement.routine):
                    arguments.append(Memory(None, 1, self._own_bytes, self._work))
                self.steps.append(Invoke(statement.routine, tuple(arguments), _note(statement)))
            elif isinstance(statement, Loop):
                self._loop(statement)
            else:
                self.steps.append(statement)

    def _loop(self, loop: Loop) -> None:
        number, outer = next(self._loops), dict(self._offsets)
        counter, stride = self._emit(Basic.MOVE, 1, [0], "counter"), _stride(loop)
        self._counters[loop.counter] = counter, stride
        self.steps.append(LoopStart(number))
        self._block(loop.body)
        self.steps.append(LoopEnd(number, counter, stride, stride * loop.counter.count))
        self._offsets = outer
        self._flags.clear()

    def _value(self, value: Value) -> Operand:
        if value.op in _CARRY_OPS:
            return self._with_carry(value)
        words, operands = value.words, [self._values[operand] for operand in value.operands]
        match value.op:
            case Op.CONSTANT if words == 1 and value.immediate <= _LARGEST_IMMEDIATE:
                return value.immediate
            case Op.CONSTANT:
                return self._literal(value)
            case Op.LOAD | Op.LOOKUP:
                return self._load(value, operands)
            case Op.COUNTER:
                return self._emit(
                    Basic.ADD, 1, [self._offset(value.steps, 1), value.immediate], value.name
                )
            case Op.OPAQUE:
                return operands[0]
            case Op.EXTRACT if whole := self._loaded_from(operands[0]):
                offset = whole.offset + value.immediate * words * WORD_BYTES
                return Virtual(words, "", replace(whole, words=words, offset=offset))
            case Op.EXTRACT if not value.immediate:
                return self._emit(Basic.MOVE, words, operands, value.name)
            case Op.JOIN if words == 2:
                halves: list[Operand] = [
                    self._emit(Basic.MOVE, 2, [self._in_register(word)], value.name)
                    for word in operands
                ]
                return self._apply(self._set.select(Op.INTERLEAVE_LOW, 2, WORD_BITS), value, halves)
            case Op.BROADCAST:
                return self._broadcast(value, operands[0])
        instruction = self._set.select(value.op, words, value.immediate)
        if instruction is None:
            pairs = zip(self._set.byte_shifts(value.immediate), operands, strict=True)
            operands = [self._apply(shift, value, [operand]) for shift, operand in pairs]
            instruction = self._set.select(Op.OR, words)
        return self._apply(instruction, value, operands)

    def _literal(self, constant: Value) -> Virtual:
        literal = Literal(constant.immediate, constant.words, constant.name)
        home = Memory(literal, constant.words, is_aligned=True)
        return self._literals.setdefault(literal, Virtual(constant.words, constant.name, home))

    def _with_carry(self, value: Value) -> Operand:
        """A carry has no register: it is a flag, and must be used before anything changes that."""
        if value.op is Op.NO_CARRY:
            zero = self._emit(CLEAR_FLAGS, 1, [], value.name)
            self._flags = {"c": value, "o": value}
            return zero
        if value.op is Op.OVERFLOW:
            (source,) = value.operands
            return self._highs.get(source, _FLAG)
        if value.op is Op.MULTIPLY_ADD:
            a, b = (
                self._literal(o) if o.op is Op.CONSTANT else self._values[o] for o in value.operands
            )
            low, self._highs[value] = Virtual(1, "low"), Virtual(1, "high")
            self.steps.append(Compute(MULX, low, (b, a), "", self._highs[value]))
            return low
        if value.op is Op.CHOOSE:
            (carry, *numbers), instruction = value.operands, CMOVC
            numbers.reverse()
        else:
            *numbers, carry = value.operands
            is_first = carry.op is Op.CONSTANT and not carry.immediate
            instruction = carrying(value.op, value.immediate, is_first=is_first)
        source = carry.operands[0] if carry.op is Op.OVERFLOW else carry
        if instruction.reads_flag and self._flags.get(instruction.reads_flag) is not source:
            raise InvalidProgramError(f"{self._routine.name}: a carry is lost before its use")
        result = self._apply(instruction, value, [self._values[number] for number in numbers])
        if instruction.writes_flag:
            self._flags[instruction.writes_flag] = value
        return result

    def _broadcast(self, value: Value, word: Operand) -> Virtual:
        """From memory or from a vector, since only AVX-512 can read a general register."""
        instruction = self._set.select(Op.BROADCAST, value.words, value.immediate)
        if instruction and (home := self._loaded_from(word)):
            return self._emit(instruction, value.words, [home], value.name)
        low = self._emit(Basic.MOVE, 2, [self._in_register(word)], value.name)
        if instruction:
            return self._apply(instruction, value, [low])
        return self._apply(self._set.select(Op.INTERLEAVE_LOW, 2, WORD_BITS), value, [low, low])

    def _load(self, value: Value, operands: Sequence[Operand]) -> Operand:
        assert value.address is not None
        index = None
        if operands:
            row, stride = value.operands[0], value.immediate * WORD_BYTES
            if (row, stride) not in self._offsets:
                number = self._in_register(operands[0])
                self._offsets[row, stride] = self._emit(Basic.SCALE, 1, [number, stride], "row")
            index = self._offsets[row, stride]
        loaded = Virtual(value.words, "", self._memory(value.address, value.words, index))
        return (
            self._emit(Basic.MOVE, value.words, [loaded], "")
            if value in self._overwritten
            else loaded
        )

    @staticmethod
    def _loaded_from(operand: Operand) -> Memory | None:
        return operand.home if isinstance(operand, Virtual) else None

    def _apply(
        self, instruction: Instruction | None, value: Value, operands: list[Operand]
    ) -> Virtual:
        assert instruction is not None
        if instruction.swapped or (instruction.commutes and isinstance(operands[0], int)):
            operands = operands[::-1]
        *first, last = operands
        takes_immediate = instruction.op in _TAKE_IMMEDIATES and not instruction.keeps_flags
        last = last if takes_immediate else self._in_register(last)
        return self._emit(
            instruction, value.words, [*map(self._in_register, first), last], value.name
        )

    def _in_register(self, operand: Operand) -> Virtual:
        return operand if isinstance(operand, Virtual) else self._emit(Basic.MOVE, 1, [operand], "")

    def _memory(self, address: Address, words: int, row: Virtual | None = None) -> Memory:
        buffer, offset = address.buffer, address.offset * WORD_BYTES
        index = self._offset(address.steps, WORD_BYTES) if address.steps else row
        if address.steps and row:
            index = self._emit(Basic.ADD, 1, [row, self._offset(address.steps, WORD_BYTES)], "row")
        if buffer in self._bases:
            return Memory(buffer, words, offset, self._bases[buffer], index)
        if buffer in self._starts:
            return Memory(buffer, words, offset + self._starts[buffer], self._work, index)
        if buffer.role is Role.CONSTANT and index:
            # An address relative to rip takes no index.
            if buffer not in self._offsets:
                self._offsets[buffer] = self._emit(
                    Basic.ADDRESS, 1, [Memory(buffer, 1)], buffer.name
                )
            return Memory(buffer, words, offset, self._offsets[buffer], index)
        steps = [address.offset, *(step for _, step in address.steps)]
        aligned = row is None and all(step % words == 0 for step in steps)
        return Memory(buffer, words, offset, None, index, is_aligned=aligned)

    def _offset(self, steps: Steps, unit: int) -> Virtual:
        """The sum of each counter times its step, in this unit."""
        if (steps, unit) not in self._offsets:
            counter, step = steps[-1]
            total, stride = self._counters[counter]
            if step * unit != stride:
                total = self._emit(Basic.SCALE, 1, [total, step * unit // stride], "offset")
            if steps[:-1]:
                total = self._emit(Basic.ADD, 1, [total, self._offset(steps[:-1], unit)], "offset")
            self._offsets[steps, unit] = total
        return self._offsets[steps, unit]

    def _refuse_flags(self, sources: Sequence[Operand]) -> None:
        if _FLAG in sources:
            raise InvalidProgramError(f"{self._routine.name}: a carry is used as a number")

    def _emit(
        self, kind: Instruction | Basic, words: int, sources: Sequence[Operand], name: str
    ) -> Virtual:
        self._refuse_flags(sources)
        if words == 1 and changes_flags(kind):
            self._flags.clear()
        target = Virtual(words, name)
        self.steps.append(Compute(kind, target, tuple(sources), name))
        return target


def _note(call: Call) -> str:
    """Where the comment does not say what the pointers are, their names do."""
    pairs = zip(call.arguments, call.routine.parameters, strict=True)
    names = (
        a.buffer.type.spelled(a.buffer.name, a.offset, parameter.words)
        if a.buffer.type and not a.steps
        else a.buffer.name
        for a, parameter in pairs
    )
    return call.comment or f"({', '.join(names)})"


def _stride(loop: Loop) -> int:
    """The greatest divisor of all that a turn adds to a value, or in bytes to an address."""
    moves = []
    for statement, _ in walk(loop.body):
        moves += [(c, step * WORD_BYTES) for a in addresses(statement) for c, step in a.steps]
        moves += statement.steps if isinstance(statement, Value) else ()
    return gcd(*(move for counter, move in moves if counter is loop.counter)) or 1
