"""Checks that a routine's instructions, as they are printed, compute its IR.

Both run on terms, in which equal operations on equal operands are one node. Before each call, and
at the end, both must have stored the same terms in the same places.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from etagen.emit.x86.machine import (
    ARGUMENTS,
    Allocated,
    Compute,
    Invoke,
    Literal,
    LoopEnd,
    LoopStart,
    Operand,
    Register,
)
from etagen.emit.x86.machine import Memory as MemoryOperand
from etagen.ir.analysis import workspace_words
from etagen.ir.operations import BLOCK_BITS, WORD_BITS, Op, ones
from etagen.ir.program import Buffer, Role, Routine
from etagen.proof.equivalence import Run, Terms
from etagen.proof.execution import Frame, Memory, Pointer
from etagen.proof.graph import (
    WORD,
    Node,
    UnprovedError,
    require,
)

Spell = Callable[[Compute], tuple[str, list[Operand]]]

_PLAIN = {
    "and": Op.AND,
    "or": Op.OR,
    "xor": Op.XOR,
    "imul": Op.MULTIPLY,
    "shl": Op.SHIFT_LEFT,
    "shr": Op.SHIFT_RIGHT,
    "pand": Op.AND,
    "por": Op.OR,
    "pxor": Op.XOR,
    "paddq": Op.ADD,
    "psubq": Op.SUBTRACT,
    "psubd": Op.SUBTRACT_HALVES,
    "pminud": Op.MINIMUM_HALVES,
    "pmuludq": Op.MULTIPLY_HALVES,
    "pshufb": Op.SHUFFLE_BYTES,
    "psllq": Op.SHIFT_LEFT,
    "psrlq": Op.SHIFT_RIGHT,
    "pclmulqdq": Op.CLMUL,
    "gf2p8affineqb": Op.AFFINE,
    "pternlogq": Op.LOGIC,
    "permt2q": Op.PERMUTE,
    "pmadd52luq": Op.MULTIPLY_ADD_LOW_52,
    "pmadd52huq": Op.MULTIPLY_ADD_HIGH_52,
}
_READ_THEIR_TARGET = ("pternlogq", "permt2q", "pmadd52luq", "pmadd52huq")
_WITH_CARRY = {
    "add": (Op.ADD_CARRY, None, "c"),
    "adc": (Op.ADD_CARRY, "c", "c"),
    "adcx": (Op.ADD_CARRY, "c", "c"),
    "adox": (Op.ADD_CARRY, "o", "o"),
    "sub": (Op.SUBTRACT_BORROW, None, "c"),
    "sbb": (Op.SUBTRACT_BORROW, "c", "c"),
}
"""The flag that each reads, and the one that it sets. All but ADX's spoil the other."""
_ITEM_BITS = {"bw": 8, "wd": 16, "dq": 32, "qdq": 64}


class _Address(NamedTuple):
    space: Buffer | str
    """A parameter, a constant, the "frame" or the "work" space."""
    offset: int
    row: Node | None = None


class _Machine:
    def __init__(self, run: Run, code: Allocated, spell: Spell) -> None:
        self._run, self._graph, self._code, self._spell = run, run.graph, code, spell
        routine, self._flags = code.routine, dict[str, Node]()
        spaces: list[Buffer | str] = [
            *routine.parameters,
            *["work"] * bool(workspace_words(routine)),
        ]
        self._registers: dict[str, Node | _Address] = {
            name: _Address(space, 0) for name, space in zip(ARGUMENTS, spaces, strict=False)
        }
        spills = Buffer("the spill area", Role.LOCAL, (code.frame_bytes - code.frame[None]) // 8, 1)
        self._layout = {
            "frame": [(at, own or spills) for own, at in code.frame.items()],
            "work": [],
        }
        self._memories, self._work_bytes = {**run.memories, spills: Memory(run.graph, spills)}, 0
        for buffer in routine.locals if routine.uses_workspace else ():
            self._layout["work"].append((self._work_bytes, buffer))
            self._work_bytes += 8 * buffer.words
        ends = [end for at, own in self._layout["frame"] for end in (at, at + 8 * own.words)]
        require(ends == sorted(ends) and ends[0] >= 0, "parts of its frame overlap")

    def run(self) -> None:
        steps, position = self._code.steps, 0
        starts = {step.number: i for i, step in enumerate(steps) if isinstance(step, LoopStart)}
        spelled = [self._spell(step) if isinstance(step, Compute) else None for step in steps]
        while position < len(steps):
            step, line = steps[position], spelled[position]
            if line:
                self._execute(*line)
            elif isinstance(step, Invoke):
                self._invoke(step.routine)
            elif isinstance(step, LoopEnd):
                assert not isinstance(step.counter, int)
                self._execute("add", [step.counter, step.stride])
                counter, self._flags = self._number(step.counter, 1), {}
                require(counter.op is Op.CONSTANT and step.stride > 0, "a loop's counter is lost")
                position = starts[step.number] if counter.immediate < step.limit else position
            position += 1

    def _invoke(self, callee: Routine) -> None:
        given = [self._registers.get(name) for name in ARGUMENTS]
        pointers = [self._pointer(own) for own in given[: len(callee.parameters)]]
        is_free = given[len(pointers) :][:1] == [_Address("work", self._work_bytes)]
        require(is_free or not workspace_words(callee), "a callee gets the wrong workspace")
        assert self._run.on_call is not None
        self._run.on_call(callee, pointers)
        self._registers, self._flags = {}, {}

    def _execute(self, mnemonic: str, operands: list[Any]) -> None:
        graph, (target, *others) = self._graph, operands
        name = re.sub(
            r"^v(?=[pmgaeis])|(?<=pxor)q|(?<=pand)q|(?<=por)q|(?<=movdq[au])64", "", mnemonic
        )
        if name == "lea":
            self._write(target, self._address(others[0]))
        elif name in ("mov", "movdqa", "movdqu"):
            words = target.words if isinstance(target, Register) else getattr(others[0], "words", 1)
            offset = sum(
                self._address(o).offset
                for o in operands
                if name == "movdqa"
                and isinstance(o, MemoryOperand)
                and not isinstance(o.place, Literal)
            )
            require(not offset % (8 * words), "an aligned move is not aligned")
            self._write(target, self._read(others[0], words))
        elif name == "movq":
            self._write(
                target, graph.gather([(self._number(others[0], 1), 0), (graph.constant(0), 0)])
            )
        elif name == "add" and isinstance(base := self._read(target, 1), _Address):
            self._write(target, self._moved(base, self._number(others[0], 1)))
            self._flags = {}
        elif name in ("xor", "pxor") and len({*operands}) == 1:
            self._write(target, graph.constant(0, target.words))
            self._flags = (
                self._flags if target.words > 1 else dict.fromkeys("co", graph.constant(0))
            )
        elif target.words == 1:
            self._on_words(name, target, others)
        else:
            is_apart = name != mnemonic and mnemonic[0] == "v" and name not in _READ_THEIR_TARGET
            self._write(
                target, self._on_vectors(name, target.words, others if is_apart else operands)
            )

    def _on_words(self, name: str, target: Any, others: list[Any]) -> None:
        graph, flags = self._graph, self._flags
        require(
            all(-(1 << 31) <= o < 1 << 31 for o in others if isinstance(o, int)),
            "a number is too long",
        )
        if name == "mulx":
            factors = self._number(Register("rdx"), 1), self._number(others[1], 1)
            self._write(others[0], graph.apply(Op.MULTIPLY_ADD, 1, factors))
            self._write(target, graph.apply(Op.OVERFLOW, 1, factors, Op.MULTIPLY_ADD))
            return
        a, b = (self._number(own, 1) for own in [target, *others][-2:])
        if name in _WITH_CARRY:
            op, read, written = _WITH_CARRY[name]
            require(read is None or read in flags, "a carry is lost")
            operands = a, b, flags[read] if read else graph.constant(0)
            self._flags = flags if name in ("adcx", "adox") else {}
            self._flags[written] = graph.apply(Op.OVERFLOW, 1, operands, op)
            result = graph.apply(op, 1, operands)
        elif name == "cmovc":
            require("c" in flags, "a carry is lost")
            result = graph.apply(Op.CHOOSE, 1, (flags["c"], b, a))
        elif name == "shrx" or (name == "shr" and isinstance(others[0], Register)):
            result = graph.apply(Op.SHIFT_RIGHT_BY, 1, (a, b))
        else:
            require(name in _PLAIN, f"the instruction {name} is unknown")
            is_shift = name in ("shl", "shr")
            result = graph.apply(
                _PLAIN[name], 1, (a,) if is_shift else (a, b), others[0] if is_shift else 0
            )
        self._flags = self._flags if name in (*_WITH_CARRY, "cmovc", "shrx") else {}
        self._write(target, result)

    def _on_vectors(self, name: str, words: int, operands: list[Any]) -> Node:
        graph, zero = self._graph, self._graph.constant(0, words)
        *sources, n = operands if isinstance(operands[-1], int) else [*operands, 0]
        if name.startswith("extract") and n == 1:
            return graph.apply(Op.EXTRACT, words, (self._number(sources[0], 2 * words),), 1)
        if name.startswith("insert") and n == 1:
            return graph.apply(Op.JOIN, words, tuple(self._number(s, words // 2) for s in sources))
        if name == "pbroadcastq":
            return graph.apply(Op.BROADCAST, words, (self._number(sources[0], 1),), words)
        own = tuple(self._number(source, words) for source in sources)
        if match := re.fullmatch("punpck([lh])(.*)", name):
            op = Op.INTERLEAVE_LOW if match[1] == "l" else Op.INTERLEAVE_HIGH
            return graph.apply(op, words, own, _ITEM_BITS[match[2]])
        match name, n:
            case "palignr", _:
                return graph.apply(Op.ALIGN, words, own[::-1], 8 * n)
            case "shufpd", 1:
                return graph.apply(Op.ALIGN, words, own, WORD_BITS)
            case "psrldq", _:
                return graph.apply(Op.ALIGN, words, (*own, zero), 8 * n)
            case "pslldq", _:
                return graph.apply(Op.ALIGN, words, (zero, *own), BLOCK_BITS - 8 * n)
            case "alignq", 2 | 4 | 6:
                return graph.apply(Op.STRADDLE, words, own[::-1], n // 2)
            case "perm2i128", 0x21:
                return graph.apply(Op.STRADDLE, words, own, 1)
        require(name in _PLAIN, f"the instruction {name} is unknown")
        return graph.apply(_PLAIN[name], words, own, n)

    def _number(self, operand: Any, words: int) -> Node:
        if not isinstance(value := self._read(operand, words), Node):
            raise UnprovedError("an address is used as a number")
        return value

    def _read(self, operand: Any, words: int) -> Node | _Address:
        if isinstance(operand, int):
            return self._graph.constant(operand & WORD)
        if isinstance(operand, Register):
            value = self._registers.get("rcx" if operand.name == "cl" else operand.name)
            if value is None:
                raise UnprovedError(f"the register {operand.name} is read before it is set")
            if isinstance(value, _Address) or value.words == words:
                return value
            require(words < value.words, f"the register {operand.name} is read past its value")
            return self._graph.gather([(value, word) for word in range(words)])
        if isinstance(literal := operand.place, Literal):
            require(operand.offset + 8 * words <= 8 * literal.words, "a constant is overrun")
            return self._graph.constant(
                literal.number >> 8 * operand.offset & ones(words * WORD_BITS), words
            )
        address = self._address(operand)
        memory, start = self._pointer(address._replace(row=None))
        if address.row is None:
            value = memory.load(start, words)
            return value.immediate if value.op == "address" else value
        index, stride = sorted(address.row.operands, key=lambda node: node.op is Op.CONSTANT)
        return self._run.lookup((memory, start), index, stride.immediate // 8, words, 0)

    def _write(self, target: Any, value: Node | _Address) -> None:
        if isinstance(target, Register):
            require(target.name not in ("rsp", "rbp"), "the frame's registers are written")
            self._registers[target.name] = value
            return
        memory, start = self._pointer(self._address(target))
        memory.store(start, value if isinstance(value, Node) else Node("address", 1, (), value, -1))

    def _address(self, operand: Any) -> _Address:
        place, base = operand.place, operand.base and self._read(operand.base, 1)
        if base is None:
            is_local = place is None or place.role is not Role.CONSTANT
            base = _Address("frame", self._code.frame[place]) if is_local else _Address(place, 0)
        if not isinstance(base, _Address):
            raise UnprovedError("a number is used as an address")
        base = base._replace(offset=base.offset + operand.offset)
        return self._moved(base, self._number(operand.index, 1)) if operand.index else base

    def _moved(self, base: _Address, by: Node) -> _Address:
        if by.op is Op.CONSTANT:
            return base._replace(offset=base.offset + (by.immediate ^ 1 << 63) - (1 << 63))
        if by.op is Op.ADD_CARRY and not by.operands[2].support:
            return self._moved(self._moved(base, by.operands[0]), by.operands[1])
        factors = [own.immediate for own in by.operands if own.op is Op.CONSTANT]
        is_row = by.op is Op.MULTIPLY and factors and not factors[0] % 8
        require(is_row and base.row is None, "an address depends on an operand")
        return base._replace(row=by)

    def _pointer(self, address: object) -> Pointer:
        if not isinstance(address, _Address) or address.row or address.offset % 8:
            raise UnprovedError("a pointer is wrong")
        space, offset = address.space, address.offset
        for start, buffer in self._layout[space] if isinstance(space, str) else [(0, space)]:
            if 0 <= offset - start < 8 * buffer.words:
                return self._memories.get(buffer) or self._run.table(buffer), (offset - start) // 8
        raise UnprovedError("an address lies outside its memory")


def check(code: Allocated, spell: Spell) -> None:
    routine, unknowns = code.routine, dict[object, Node]()
    graph = Terms(
        has_logic=any(
            isinstance(s, Compute) and getattr(s.kind, "op", None) is Op.LOGIC for s in code.steps
        )
    )
    wanted, given = Run(graph, routine, unknowns), Run(graph, routine, unknowns)
    frame = Frame(wanted, routine, [(wanted.memories[own], 0) for own in routine.parameters])
    frame.buffers |= {own: (wanted.memories[own], 0) for own in routine.locals}
    frame.run(routine.body, None)
    _Machine(given, code, spell).run()
    (events, late), (own_events, own_late) = wanted.finish(), given.finish()
    require(events == own_events, "its instructions do not compute its IR")
    require(own_late <= late, "its instructions read an operand that a result may have overwritten")
