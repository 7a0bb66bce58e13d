"""Where each virtual register is used, in code that is straight but for counted loops."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from etagen.emit.x86.machine import (
    Compute,
    Invoke,
    Literal,
    LoopEnd,
    LoopStart,
    Memory,
    Step,
    Virtual,
)


@dataclass
class LoopFacts:
    start: int
    counter: Virtual | None = None
    outer_values: dict[Virtual, None] = field(default_factory=dict)
    """What its body reads from before it."""
    is_simple: bool = True
    """It holds no call and no loop, so a value can stay in one register throughout."""


def reads(step: Step) -> list[Virtual]:
    operands: Sequence[object] = ()
    if isinstance(step, Compute):
        operands = (*step.sources, *[step.target] * isinstance(step.target, Memory))
    elif isinstance(step, Invoke):
        operands = step.arguments
    elif isinstance(step, LoopEnd):
        operands = [step.counter]
    return [value for operand in operands for value in registers_in(operand)]


def registers_in(operand: object) -> list[Virtual]:
    """With those that address a value's home, since it may have to be read from there."""
    if isinstance(operand, Memory):
        return [part for part in (operand.base, operand.index) if isinstance(part, Virtual)]
    if not isinstance(operand, Virtual):
        return []
    return [operand, *registers_in(operand.home)] if operand.home else [operand]


class Liveness:
    """A value from outside a loop counts as used at the loop's end, since the body runs again."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.uses: dict[Virtual, deque[int]] = defaultdict(deque)
        self.loops: dict[int, LoopFacts] = {}
        born: dict[Virtual, int] = {}
        open_loops: list[LoopFacts] = []
        for position, step in enumerate(steps):
            for value in dict.fromkeys(reads(step)):
                self.uses[value].append(position)
                if value.home and not isinstance(value.home.place, Literal):
                    born.setdefault(value, position)
                for loop in open_loops:
                    if born.get(value, -1) < loop.start:
                        loop.outer_values[value] = None
            if isinstance(step, Compute) and isinstance(step.target, Virtual):
                born[step.target] = position
                if isinstance(step.high, Virtual):
                    born[step.high] = position
            if isinstance(step, (Invoke, LoopStart)):
                for loop in open_loops:
                    loop.is_simple = False
            if isinstance(step, LoopStart):
                open_loops.append(self.loops.setdefault(step.number, LoopFacts(position)))
            elif isinstance(step, LoopEnd):
                loop = open_loops.pop()
                assert isinstance(step.counter, Virtual)
                loop.counter = step.counter
                for value in loop.outer_values:
                    if self.uses[value][-1] != position:
                        self.uses[value].append(position)
