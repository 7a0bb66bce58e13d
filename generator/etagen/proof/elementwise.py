"""Routines that loop over users' arrays, where one turn stands for all."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from etagen.ir.claims import Claim, Elementwise, Formula, Slot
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
    Memory,
    Subject,
    executed,
    register_supports,
    step_subject,
)
from etagen.proof.graph import BITWISE, Node, cone, require

_TURNS = 2
"""The second shows what a turn leaves to the next."""

_UNLIKE = "its turns are not alike"


def arrays_of(routine: Routine, claim: Claim) -> set[Buffer]:
    """Each turn has the next item of these, and nothing else touches them. No value depends on the
    turn's number. Anything else that a turn writes, it only adds to."""
    statements = [own for own, _ in walk(routine.body)]
    loops = [own for own in statements if isinstance(own, Loop) and own.counter.limit]
    require(len(loops) == 1, _UNLIKE)
    counter, inside = loops[0].counter, {own for own, _ in walk(loops[0].body)}
    sizes = {
        routine.parameters[slot.parameter]: slot.copies * slot.form.words
        for slot in (*claim.results, *claim.operands)
    }
    strides = {own: size for own, size in sizes.items() if own.words == size * counter.count}
    for statement in statements:
        require(not (isinstance(statement, Value) and counter in dict(statement.steps)), _UNLIKE)
        for address, words, is_written in _accesses(statement):
            stride = sum(step for own, step in address.steps if own is counter)
            require(stride == strides.get(address.buffer, 0), _UNLIKE)
            if stride:
                others = tuple(step for step in address.steps if step[0] is not counter)
                require(replace(address, steps=others).extent(words).stop <= stride, _UNLIKE)
            elif is_written and statement in inside:
                is_sum = isinstance(statement, Store) and statement.value.op is Op.XOR
                terms = statement.value.operands if isinstance(statement, Store) else ()
                require(is_sum and any(term.address == address for term in terms), _UNLIKE)
    return set(strides)


def _accesses(statement: Statement) -> Iterable[tuple[Address, int, bool]]:
    """Where, of how many words, and whether it writes."""
    if isinstance(statement, Call):
        for address, own in zip(statement.arguments, statement.routine.parameters, strict=True):
            yield address, own.words, own.role is Role.OUTPUT
    elif isinstance(statement, Store):
        yield statement.address, statement.value.words, True
    elif isinstance(statement, Value) and statement.address:
        yield statement.address, statement.reach, False


def prove_steps(
    routine: Routine, claim: Claim, arrays: set[Buffer], prove: Callable[[Subject], None]
) -> list[Memory]:
    """Of a routine in registers: each step is right, and is given values in its form. Between the
    steps there are only sums and selections."""
    assert isinstance(claim.meaning, Elementwise)

    def for_each_turn(slot: Slot) -> Slot:
        is_array = routine.parameters[slot.parameter] in arrays
        return replace(slot, copies=slot.copies * _TURNS) if is_array else slot

    sides = (tuple(map(for_each_turn, slots)) for slots in (claim.results, claim.operands))
    whole, memories = executed(routine, Claim(claim.meaning.each, *sides), _TURNS)
    execution = whole.execution
    steps = [(note, step_subject(execution, note, nodes)) for note, nodes in execution.steps]
    forms = {
        node: kept
        for _, step in steps
        for node, kept in _with_supports(step.claim.results, step.results)
        if node not in step.leaves
    }
    needed = [*whole.roots, *(leaf for _, step in steps for leaf in step.leaves)]
    is_between = (node.op in BITWISE or not node.operands for node in cone(needed, forms))
    require(all(is_between), "it computes outside any kernel")
    # What the steps promise of their results narrows all that follows.
    for node in cone([*needed, *forms]):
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
    if claim.meaning.each != Formula():
        prove(whole)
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
