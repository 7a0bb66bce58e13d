"""Prints routines that call nothing as a PeachPy program, on our own register allocation.

PeachPy cannot spill or call a symbol, and is slow on virtual registers. It does know each
platform's arguments and preserved registers, so those are left to it.
"""

from collections.abc import Sequence

from etagen.emit.heading import heading
from etagen.emit.x86.machine import (
    ARGUMENTS,
    STACK_ALIGNMENT,
    Allocated,
    Basic,
    Compute,
    Invoke,
    Literal,
    LoopEnd,
    LoopStart,
    Memory,
    Operand,
    Step,
)
from etagen.emit.x86.spelling import Speller, plain_operand, with_note, words_of
from etagen.ir import Comment, Role, Routine
from etagen.ir.analysis import workspace_words
from etagen.ir.program import addresses, walk
from etagen.targets.instructions import InstructionSet

INDENT = "    "
PROBE_BYTES = 2048
SAVED_BYTES = 320
"""A return address, realignment, and the registers that Windows wants back."""

_SIZES = {1: "qword", 2: "oword", 4: "hword"}


class PeachPyPrinter:
    def __init__(self, instructions: InstructionSet, prefix: str) -> None:
        self.speller = Speller(instructions)
        self._prefix = prefix

    @staticmethod
    def can_encode(routine: Routine) -> bool:
        """Its constants are one register long, so it has no tables."""
        used = (address for statement, _ in walk(routine.body) for address in addresses(statement))
        return all(address.buffer.role is not Role.CONSTANT for address in used)

    def mixes_constants(self, routine: Routine) -> bool:
        """PeachPy takes only constants of one size in a function."""
        steps = (s for s in self.speller.allocated(routine).steps if isinstance(s, Compute))
        operands = (operand for step in steps for operand in self.speller.spell(step)[1])
        places = (operand.place for operand in operands if isinstance(operand, Memory))
        return len({place.words for place in places if isinstance(place, Literal)}) > 1

    def frame_bytes(self, routine: Routine, *, optimised: bool) -> int:
        return SAVED_BYTES + self.speller.allocated(routine).frame_bytes

    def source(self, routines: Sequence[Routine]) -> str:
        functions = [self._function(routine) for routine in routines]
        constants = []
        for place, name in self.speller.constants.items():
            words = ", ".join(f"{word:#x}" for word in words_of(place))
            kind = "uint64" + f"x{place.words}" * (place.words > 1)
            constants.append(f"{name.upper()}_WORDS = Constant.{kind}({words})")
        return "\n\n".join(filter(None, ["\n".join(constants), *functions]))

    def _function(self, routine: Routine) -> str:
        code = self.speller.allocated(routine)
        names = [buffer.name for buffer in routine.parameters]
        names += ["work"] * bool(workspace_words(routine))
        head = [f"# {line}" for line in heading(routine)]
        head.append(f"arguments = pointers({', '.join(map(repr, names))})")
        head.append(f'with Function("{self._prefix}_{routine.name}", arguments, target=TARGET):')
        # In this order, no argument is overwritten before it is read, on any platform.
        body = [
            f"LOAD.ARGUMENT({r}, arguments[{i}])" for i, r in enumerate(ARGUMENTS[: len(names)])
        ]
        if code.frame_bytes:
            # The old rsp waits above the frame: PeachPy allows no fifteenth register beside rsp.
            body += ["MOV(rax, rsp)", f"AND(rsp, -{STACK_ALIGNMENT})"]
            probes, rest = divmod(code.frame_bytes + STACK_ALIGNMENT, PROBE_BYTES)
            body += [f"SUB(rsp, {PROBE_BYTES})", "MOV([rsp], rax)  # guard page probe"] * probes
            body += [f"SUB(rsp, {rest})", f"MOV([rsp + {code.frame_bytes}], rax)"]
        body += [line for step in code.steps for line in self._step(step, code)]
        body += [f"MOV(rsp, [rsp + {code.frame_bytes}])"] * bool(code.frame_bytes)
        body += ["VZEROUPPER()"] * self.speller.instructions.has_avx2
        return "\n".join([*head, *(INDENT + line for line in [*body, "RETURN()"])])

    def _step(self, step: Step, code: Allocated) -> list[str]:
        assert not isinstance(step, Invoke)
        match step:
            case Comment(text):
                return [f"# {text}"]
            case LoopStart(number):
                return [f'loop_{number} = Label("loop_{number}")', f"LABEL(loop_{number})"]
            case LoopEnd(number, counter, stride, limit):
                place = self._operand(counter, code)
                return [f"ADD({place}, {stride})", f"CMP({place}, {limit})", f"JB(loop_{number})"]
        mnemonic, operands = self.speller.spell(step)
        texts = [self._operand(operand, code) for operand in operands]
        if step.kind is Basic.SCALE and operands[-1] in range(128, 256):
            # PeachPy would encode this factor as one byte, which the processor takes as negative.
            return [f"IMUL({texts[0]}, {texts[1]}, -{texts[2]})", f"NEG({texts[0]})"]
        return [with_note(f"{mnemonic.upper()}({', '.join(texts)})", "#", step.note)]

    def _operand(self, operand: Operand, code: Allocated) -> str:
        if not isinstance(operand, Memory):
            return plain_operand(operand)
        place, offset = operand.place, operand.offset
        if isinstance(place, Literal):
            return f"{self.speller.constant_name(place).upper()}_WORDS"
        if operand.base is None:
            offset += code.frame[place]
        parts = [operand.base.name if operand.base else "rsp"]
        parts += [f"{operand.index.name} * 1"] if operand.index else []
        return f"{_SIZES[operand.words]}[{' + '.join([*parts, *[str(offset)] * bool(offset)])}]"
