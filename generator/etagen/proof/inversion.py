"""Proves an inversion by division steps, given Bernstein and Yang's theorem with Wuille's bound.

The theorem: from (delta, f, g) = (1/2, p, a), so many steps give g = 0 and f = 1 or -1, unless
a = 0. The next n steps depend only on the low n bits of f and g, and are a matrix over 2^n whose
rows have sizes that add up to at most 2^n. Applying it modulo p keeps d a = f s and e a = g s, and
adds less than p to the size of d and e.
"""

from collections.abc import Sequence

from etagen.ir.claims import Claim, Inversion, Slot
from etagen.ir.operations import WORD_BITS, ones
from etagen.ir.program import Routine
from etagen.proof.arithmetic import (
    Instance,
    any_limbs,
    for_each_instance,
    highest,
    joined,
    require_equal,
)
from etagen.proof.execution import Execution, Memory, Pointer, Subject, registers
from etagen.proof.graph import WORD, Node, cells_of, fresh, require
from etagen.proof.integers import Integers, Sum, Variable, combined, divided, number
from etagen.proof.words import Cone, Words, in_every_case

_HALF = WORD_BITS // 2


def steps_needed(p: int) -> int:
    return (45907 * p.bit_length() + 30179) // 19929


def prove_part(subject: Subject) -> None:
    meaning = subject.claim.meaning
    assert isinstance(meaning, Inversion)
    if meaning.part == "steps":
        state, steps = subject.leaves, subject.execution.steps
        for step, (after, before) in steps:
            require(
                step.claim.meaning == Inversion("step") and before == state, "a step is missing"
            )
            state = after
        require(state == subject.roots and 1 << len(steps) == meaning.scale, "a step is missing")
    elif meaning.part == "sign":
        for_each_instance(subject, lambda own: _check_sign(own, meaning.p))
    else:
        cone = Cone(subject.execution, cells_of(subject.roots), set(subject.leaves))
        check = _check_step if meaning.part == "step" else _check_transform
        in_every_case(lambda integers: check(integers, subject, cone, meaning))


def _check_step(integers: Integers, subject: Subject, cone: Cone, meaning: Inversion) -> None:
    """Modulo 2^64, with zeta = -(delta + 1/2). Where g is halved, f's row is doubled."""
    cells = cells_of(subject.leaves)
    f, g, f_row, g_row, zeta = state = [{Variable(0, WORD): 1} for _ in cells]
    words = Words(integers, cone, dict(zip(cells, state, strict=True)))
    is_odd = integers.decide(words.field(cells[1], 0, 1))
    swaps = is_odd and integers.decide(words.field(cells[4], WORD_BITS - 1, WORD_BITS))
    factor = -1 if swaps else is_odd
    total = combined((1, g), (factor, f))
    bits = combined((1, integers.remainder(total, WORD_BITS)), (-1, integers.remainder(total, 1)))
    wanted = [
        g if swaps else f,
        divided(bits, 1, 0, WORD),
        combined((2, g_row if swaps else f_row)),
        combined((1, g_row), (factor, f_row)),
        combined((-1, zeta), (-2, number(1))) if swaps else combined((1, zeta), (-1, number(1))),
    ]
    for cell, value in zip(cells_of(subject.roots), wanted, strict=True):
        difference = combined((1, words.whole(cell)), (-1, value))
        require(integers.is_multiple_of_power(difference, WORD_BITS), "a division step is wrong")


def _check_transform(integers: Integers, subject: Subject, cone: Cone, meaning: Inversion) -> None:
    """A row of the matrix is the word u + 2^32 v."""
    scale, (x, y) = meaning.scale, map(any_limbs, subject.claim.operands[:2])
    rows: list[list[Sum]] = [[{Variable(-scale, scale): 1} for _ in "uv"] for _ in "fg"]
    f, g, zeta = ({Variable(0, WORD): 1} for _ in range(3))
    given = [*x, *y, f, g, *(joined(row, _HALF) for row in rows), zeta]
    words = Words(integers, cone, dict(zip(cells_of(subject.leaves), given, strict=True)))
    for row, (nodes,) in zip(rows, subject.results, strict=True):
        result = combined((scale, words.number(cells_of(nodes), WORD_BITS, is_signed=True)))
        terms = zip(row, (x, y), strict=True)
        exact = combined(*((1, integers.product(u, joined(own, WORD_BITS))) for u, own in terms))
        ends = 1 - scale, 0
        if meaning.part == "transform_mod":
            require_equal(integers, result, exact, meaning.p)
            ends = 0, scale * meaning.p
        require(
            integers.is_within(combined((1, result), (-1, exact)), *ends), "its result is wrong"
        )


def _check_sign(own: Instance, p: int) -> None:
    d, f = own.operands
    low, high = own.integers.bounds(f)
    require(low >= 0 or high < 0, "it does not look at the sign")
    require_equal(own.integers, own.results[0], combined((1 if low >= 0 else -1, d)), p)


def prove_whole(routine: Routine, claim: Claim) -> list[Memory]:
    """That it calls the parts in the method's order, each on what the last one left."""
    whole, execution = claim.meaning, Execution()
    assert isinstance(whole, Inversion)
    memories, constant = execution.parameters(routine), execution.graph.constant
    a = [fresh(1) for _ in range(routine.parameters[1].words)]
    for index, word in enumerate(a):
        memories[1].fill(index, word)

    def words(value: int) -> list[Node]:
        return [constant(value >> index * WORD_BITS & WORD) for index in range(len(a) + 1)]

    pairs = {
        "transform": [*words(whole.p), *a, constant(0)],
        "transform_mod": [*words(0), *words(whole.scale % whole.p)],
    }
    state, due, result = [constant(WORD)], list[str](), list[Node]()
    scale, batches, steps = 1, 0, 0

    def on_call(callee: Routine, pointers: Sequence[Pointer]) -> None:
        nonlocal state, due, result, scale, batches, steps
        (own,) = callee.claims
        part = own.meaning
        require(isinstance(part, Inversion) and part.p in (0, whole.p), "it calls something else")
        assert isinstance(part, Inversion)
        taken = [node for slot in own.operands for node in _at(pointers, slot)]
        given = [fresh(1) for slot in own.results for _ in range(slot.form.words)]
        f, g = pairs["transform"][0], pairs["transform"][len(a) + 1]
        if part.part == "steps":
            wanted = state if due else [f, g, constant(1), constant(1 << _HALF), state[-1]]
            require(len(due) != 1, "a pair is left behind")
            state, due, scale = given, [*pairs], part.scale * (scale if due else 1)
        elif part.part == "sign":
            wanted, result = (
                [*pairs["transform_mod"][: len(a) + 1], *pairs["transform"][: len(a) + 1]],
                given,
            )
            require(not due and steps >= steps_needed(whole.p), "it takes too few steps")
        else:
            require(
                part.part in due and part.scale == scale < 1 << _HALF - 1, "a batch is too long"
            )
            wanted, pairs[part.part] = [*pairs[part.part], *state], given
            due.remove(part.part)
            batches, steps = batches + (not due), steps + (scale.bit_length() - 1) * (not due)
        bound = (batches + 1) * whole.p
        signed = [slot for slot in own.operands if slot.low < 0]
        require(all(slot.low <= -bound and bound <= highest(slot) for slot in signed), "d may grow")
        require(taken == wanted, f"{callee.name} is given something else")
        memory, start = pointers[0]
        require(all(m is not memory or s == start for m, s in pointers), "arguments overlap")
        for index, node in enumerate(given):
            memory.store(start + index, node)
        require(part.part != "sign" or own.results == claim.results, "its result may be too large")

    execution.on_call = on_call
    execution.run(routine, [(memory, 0) for memory in memories])
    require(highest(claim.operands[0]) < whole.p <= ones(len(a) * WORD_BITS), "a may pass p")
    require(result and registers(memories[0], claim.results[0]) == [result], "its result is wrong")
    return memories


def _at(pointers: Sequence[Pointer], slot: Slot) -> list[Node]:
    memory, start = pointers[slot.parameter]
    return [memory.load(start + slot.offset + word, 1) for word in range(slot.form.words)]
