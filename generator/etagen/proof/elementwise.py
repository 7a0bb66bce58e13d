"""Routines that loop over users' arrays, where one turn stands for all."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from etagen.ir.claims import Claim, Slot
from etagen.ir.operations import Op
from etagen.ir.program import (
    Address,
    Buffer,
    Call,
    Loop,
    Role,
    Routine,
    Statement,
    Store,
    Value,
    walk,
)
from etagen.proof.execution import (
    TURNS_OF_A_COUNTED_LOOP,
    Memory,
    Subject,
    executed,
    register_supports,
    step_subject,
)
from etagen.proof.graph import Node, cone, require


def arrays_of(routine: Routine) -> set[Buffer]:
    """Each turn has the next item of these. Anything else that it writes, it only adds to."""
    arrays = set()
    for loop in (own for own, _ in walk(routine.body) if isinstance(own, Loop)):
        for statement, _ in walk(loop.body if loop.counter.limit else ()):
            for address, words in _accesses(statement):
                buffer, steps = address.buffer, dict(address.steps)
                if stride := steps.pop(loop.counter, 0):
                    stop = replace(address, steps=(*steps.items(),)).extent(words).stop
                    is_alike = stride * loop.counter.count == buffer.words and stop <= stride
                    arrays.add(buffer)
                elif isinstance(statement, Store):
                    terms = statement.value.operands if statement.value.op is Op.XOR else ()
                    is_alike = any(term.address == address for term in terms)
                else:
                    is_alike = buffer.role is not Role.OUTPUT
                require(is_alike, "its turns are not alike")
    return arrays


def _accesses(statement: Statement) -> Iterable[tuple[Address, int]]:
    if isinstance(statement, Call):
        return zip(
            statement.arguments, (own.words for own in statement.routine.parameters), strict=True
        )
    if isinstance(statement, Store):
        return [(statement.address, statement.value.words)]
    return (
        [(statement.address, statement.reach)]
        if isinstance(statement, Value) and statement.address
        else []
    )


def prove_steps(routine: Routine, claim: Claim, prove: Callable[[Subject], None]) -> list[Memory]:
    """Of a formula in registers: each step is right, and is given values in its form."""
    arrays = arrays_of(routine)

    def for_each_turn(slot: Slot) -> Slot:
        is_array = routine.parameters[slot.parameter] in arrays
        return replace(slot, copies=TURNS_OF_A_COUNTED_LOOP) if is_array else slot

    sides = (tuple(map(for_each_turn, slots)) for slots in (claim.results, claim.operands))
    whole, memories = executed(routine, Claim(claim.meaning, *sides))
    execution = whole.execution
    steps = [(note, step_subject(execution, note, nodes)) for note, nodes in execution.steps]
    forms = {
        node: kept
        for _, step in steps
        for node, kept in _with_supports(step.claim.results, step.results)
        if node not in step.leaves
    }
    # What the steps promise of their results narrows all that follows.
    for node in cone([*whole.roots, *(leaf for _, step in steps for leaf in step.leaves), *forms]):
        if node.operands and isinstance(node.op, Op):
            node.support &= execution.graph.apply(
                node.op, node.words, node.operands, node.immediate
            ).support
        node.support &= forms.get(node, -1) if node.operands else -1
    proved: dict[int, list[int]] = {}
    for note, step in steps:
        _require_forms(step.claim.operands, step.operands)
        if proved.get(id(note)) != (supports := [leaf.support for leaf in step.leaves]):
            proved[id(note)] = supports
            prove(step)
    _require_forms(whole.claim.results, whole.results)
    return memories


def _with_supports(
    slots: Iterable[Slot], nodes: Iterable[list[list[Node]]]
) -> Iterable[tuple[Node, int]]:
    for slot, copies in zip(slots, nodes, strict=True):
        for copy in copies:
            yield from zip(copy, register_supports(slot), strict=True)


def _require_forms(slots: Iterable[Slot], nodes: Iterable[list[list[Node]]]) -> None:
    pairs = _with_supports(slots, nodes)
    require(not any(node.support & ~kept for node, kept in pairs), "an unused bit may be set")
