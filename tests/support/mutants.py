"""Faults that are planted mechanically, and inputs that may show them."""

import re
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

from etagen import proof
from etagen.api import _request
from etagen.bundle import Sources
from etagen.emit.x86.machine import Compute, Memory, Register
from etagen.ir import Op, Store, Value, interpreter
from etagen.ir.analysis import with_callees
from etagen.ir.claims import Arithmetic, Form, Residues
from etagen.ir.operations import ones
from etagen.ir.program import walk
from etagen.plan import make_plan
from etagen.targets.instructions import Instruction

_OTHER_OPS = {
    Op.XOR: Op.OR,
    Op.OR: Op.AND,
    Op.AND: Op.XOR,
    Op.ADD: Op.SUBTRACT,
    Op.SUBTRACT: Op.ADD,
    Op.ADD_CARRY: Op.SUBTRACT_BORROW,
    Op.SHIFT_LEFT: Op.SHIFT_RIGHT,
    Op.INTERLEAVE_LOW: Op.INTERLEAVE_HIGH,
    Op.MULTIPLY_ADD_HIGH_52: Op.MULTIPLY_ADD_LOW_52,
}


def sources_of(field, options):
    return Sources(make_plan(_request(field, options)))


def unproved(routines, speller_of=lambda _: None):
    return {own.name: fault for own, fault in proof.faults(routines, speller_of) if fault}


@cache
def _private(field, options):
    """Its values claim no zero bits, so that the interpreter lets any fault through."""
    sources = sources_of(field, dict(options))
    for routine in sources.routines:
        if sources.speller_of(routine):
            sources.speller_of(routine).allocated(routine)
    for value in (s for r in sources.routines for s, _ in walk(r.body) if isinstance(s, Value)):
        value.possible = ones(64 * value.words)
    return sources


def named(field, options, name):
    """A routine that a test may change for a while, and its speller."""
    sources = _private(field, (*options.items(),))
    routine = next(own for own in sources.routines if re.fullmatch(name, own.name))
    return routine, sources.speller_of(routine)


@contextmanager
def changed(target, name, value):
    before = getattr(target, name)
    object.__setattr__(target, name, value)
    try:
        yield
    finally:
        object.__setattr__(target, name, before)


def faults_in_the_ir(routine, random):
    """Each is its kind, and the arguments of `changed`."""
    for own in with_callees([routine]):
        yield from _faults_in(own.body, [], random)


def _faults_in(body, earlier, random):
    for statement in body:
        if hasattr(statement, "body"):
            yield from _faults_in(statement.body, list(earlier), random)
        elif isinstance(statement, Store):
            if others := _like(statement.value, earlier):
                yield "a wrong value stored", statement, "value", random.choice(others)
        elif isinstance(statement, Value):
            yield from ((kind, statement, *way) for kind, *way in _ways(statement, earlier, random))
            earlier.append(statement)


def _like(value, earlier):
    return [own for own in earlier[-12:] if own.words == value.words and own is not value]


def _ways(value, earlier, random):
    op, operands = value.op, value.operands
    zeros = [v for v in earlier if v.op in (Op.CONSTANT, Op.NO_CARRY) and not v.immediate]
    if op in (Op.ADD_CARRY, Op.SUBTRACT_BORROW) and operands[2].op is Op.OVERFLOW and zeros:
        yield "a dropped carry", "operands", (*operands[:2], zeros[0])
    if op is Op.ADD and operands[1].op is Op.SHIFT_RIGHT:
        yield "a dropped carry", "op", Op.OR
    if op in (Op.SHIFT_LEFT, Op.SHIFT_RIGHT):
        yield "a wrong shift", "immediate", value.immediate + (1 if value.immediate < 63 else -1)
    if op is Op.CONSTANT and value.immediate:
        bit = random.randrange(value.immediate.bit_length())
        yield "a wrong constant", "immediate", value.immediate ^ 1 << bit
    if op is Op.LOGIC:
        yield "a wrong operation", "immediate", value.immediate ^ 2 << random.randrange(7)
    if op in _OTHER_OPS:
        yield "a wrong operation", "op", _OTHER_OPS[op]
    if op is Op.LOAD and value.address.offset >= value.words:
        yield "a wrong address", "address", value.address + -value.words
    if operands and op not in (Op.OVERFLOW, Op.LOOKUP, Op.SHIFT_RIGHT_BY, Op.SHUFFLE_BYTES):
        index = random.randrange(len(operands))
        if others := _like(operands[index], earlier):
            swapped = (*operands[:index], random.choice(others), *operands[index + 1 :])
            yield "a swapped operand", "operands", swapped


def faults_in_assembly(code, random):
    """Each is its kind, and the steps with it."""
    steps = code.steps
    for index, step in enumerate(steps):
        if not isinstance(step, Compute):
            continue
        ways = [("a dropped instruction", [])]
        near = [own.target for own in steps[max(index - 8, 0) : index] if isinstance(own, Compute)]
        *first, last = step.sources or [None]
        if isinstance(last, Register):
            others = [r for r in near if isinstance(r, Register) and r.words == last.words]
            others = [own for own in others if own != last and (first or not step.high)]
            ways += [
                ("a swapped register", [replace(step, sources=(*first, r))]) for r in others[-1:]
            ]
        if isinstance(last, Memory) and last.offset >= 8 * last.words:
            moved = replace(last, offset=last.offset - 8 * last.words)
            ways.append(("a wrong address", [replace(step, sources=(*first, moved))]))
        if isinstance(step.kind, Instruction) and step.kind.mnemonic in ("adc", "sbb"):
            kind = replace(
                step.kind, mnemonic={"adc": "add", "sbb": "sub"}[step.kind.mnemonic], reads_flag=""
            )
            ways.append(("a dropped carry", [replace(step, kind=kind)]))
        yield from ((kind, [*steps[:index], *own, *steps[index + 1 :]]) for kind, own in ways)
        if index and isinstance(steps[index - 1], Compute) and random.random() < 0.5:
            yield (
                "a wrong order",
                [*steps[: index - 1], step, steps[index - 1], *steps[index + 1 :]],
            )


def inputs_for(routine, random):
    """The words of each parameter, within its claim. Half of the numbers are runs of equal bits."""
    claim, memories = routine.claims[0], [[0] * own.words for own in routine.parameters]
    for slot in claim.operands:
        for offset in slot.offsets:
            words = _encoded(slot, random)
            memories[slot.parameter][offset : offset + len(words)] = words
    return memories


def _number(high, random):
    if random.random() < 0.5:
        return random.randint(0, high)
    if random.random() < 0.4:
        return random.choice([0, min(1, high), max(high - 1, 0), high])
    cuts = (random.randint(0, high.bit_length()) for _ in range(random.randint(1, 4)))
    number = 0
    for cut in cuts:
        number ^= ones(cut)
    return min(number, high)


def _encoded(slot, random):
    form = slot.form
    if isinstance(form, Residues):
        number = _number(slot.high, random)
        rows = (
            [number * s % m for m, s in zip(*base, strict=True)]
            for base in zip(form.moduli, form.scales, strict=True)
        )
        return [word for row in rows for word in [*row, *[0] * (8 - len(row))]]
    assert isinstance(form, Form)
    high, whole = ones(form.length) if slot.high is None else slot.high, 0
    for lane in range(form.lanes):
        planes = [_number(high, random)]
        planes += [planes[0] & _number(high, random)] * (form.planes - 1)
        for run in range(len(form.widths)):
            for plane, bits in enumerate(planes):
                place = (run * form.planes + plane) * form.unit * 64 + lane * form.share
                whole |= (bits >> run * form.run & ones(form.run)) << place
    return [whole >> 64 * word & ones(64) for word in range(form.words)]


def within_public_bounds(routine, p):
    """A claim whose bound is on a sum or a product also holds for operands below p."""
    claim = routine.claims[0]
    if not (isinstance(claim.meaning, Arithmetic) and claim.meaning.extent):
        return routine
    operands = tuple(replace(slot, high=p - 1) for slot in claim.operands)
    return replace(routine, claims=[replace(claim, operands=operands)])


def results_of(routine, memories, run=interpreter.run):
    """The words of its results."""
    memories = [list(own) for own in memories]
    run(routine, *memories)
    slots = routine.claims[0].results
    return [memories[s.parameter][at : at + s.form.words] for s in slots for at in s.offsets]
