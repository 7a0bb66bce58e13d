"""Proves each routine's claims, by the method that suits them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from etagen.ir import claims
from etagen.ir.claims import (
    Choice,
    Claim,
    Copy,
    Elementwise,
    Form,
    Formula,
    InRing,
    Inversion,
    Move,
    Table,
)
from etagen.ir.operations import WORD_BITS
from etagen.ir.program import Call, Role, Routine, Statement, walk
from etagen.proof import (
    arithmetic,
    diagrams,
    elementwise,
    inversion,
    low_degree,
    residues,
)
from etagen.proof.calls import Calls, Effects, whole_results
from etagen.proof.composition import Composition, only_calls
from etagen.proof.execution import Memory, Subject, executed, step_subject
from etagen.proof.graph import UnprovedError, fault_of, require
from etagen.proof.regions import with_regions_as_calls

_METHODS: dict[type, Callable[[Subject], None]] = {
    claims.Arithmetic: arithmetic.prove,
    claims.Recoding: arithmetic.prove_recoding,
    claims.OnResidues: residues.prove,
    claims.Conversion: residues.prove,
    claims.Inversion: inversion.prove_part,
    claims.Test: diagrams.prove,
    claims.Reciprocal: diagrams.prove_reciprocal,
}
"""All other claims are of low degree."""


class Prover:
    def __init__(self) -> None:
        self._effects: dict[Routine, Effects] = {}
        self._faults: dict[Routine, str] = {}
        self._body_of = cache(self._with_regions_as_calls)

    def fault(self, routine: Routine) -> str | None:
        """Of a routine that has claims. Its callees' claims are taken as given."""
        self._effects_of(routine)
        return self._faults.get(routine)

    def _effects_of(self, routine: Routine) -> Effects:
        if routine not in self._effects:
            effects = Effects(whole_results(routine))
            try:
                for claim in routine.claims:
                    effects = self._prove(routine, claim)
            except Exception as error:
                self._faults[routine] = fault_of(error)
            self._effects[routine] = effects
        return self._effects[routine]

    def _prove(self, routine: Routine, claim: Claim) -> Effects:
        meaning, form = claim.meaning, claim.results[0].form
        known = self._effects_of, self._body_of, claim
        if isinstance(form, Table):
            # A table is whatever its routine makes. The product that reads it is proved with it.
            require(form.prepare is routine, "it makes another routine's table")
            is_same = claim.operands == (replace(form.of, parameter=1),)
            require(is_same, "its table is of other values than its readers take")
            return _effects(claim, executed(routine, claim)[1])
        if isinstance(meaning, Elementwise):
            arrays = elementwise.arrays_of(routine, claim)
            if not any(isinstance(own, Call) for own, _ in walk(self._body_of(routine))):
                memories = elementwise.prove_steps(routine, claim, arrays, _prove_subject)
                return _effects(claim, memories)
            if meaning.each != Formula():
                Composition(*known).prove(routine)
        if isinstance(meaning, Formula | Elementwise):
            return Calls(*known).prove(routine)
        if isinstance(meaning, InRing) and only_calls(routine):
            return Composition(*known).prove(routine)
        if isinstance(meaning, Copy | Choice):
            # Callers take it to move whatever its operands hold.
            bits = WORD_BITS * routine.parameters[0].words
            moved = (*claim.results, *claim.operands[isinstance(meaning, Choice) :])
            sizes = {s.form.length * s.form.lanes if isinstance(s.form, Form) else 0 for s in moved}
            require(sizes == {bits}, "its contract leaves out some bits")
        if isinstance(meaning, Inversion) and meaning.part == "whole":
            return _effects(claim, inversion.prove_whole(routine, claim))
        subject, memories = executed(routine, claim)
        for step, parameters in subject.execution.steps:
            _prove_subject(step_subject(subject.execution, step, parameters))
        _prove_subject(subject)
        return _effects(claim, memories)

    def _with_regions_as_calls(self, routine: Routine) -> Sequence[Statement]:
        def prove(region: Routine) -> None:
            if fault := self.fault(region):
                raise UnprovedError(fault)

        return with_regions_as_calls(routine, prove)


def _prove_subject(subject: Subject) -> None:
    _METHODS.get(type(subject.claim.meaning), low_degree.prove)(subject)


def _effects(claim: Claim, memories: Sequence[Memory]) -> Effects:
    """Only a move between layouts may need its result apart from its operand."""
    may_overlap = not any(memory.is_read_late for memory in memories)
    regroups = (
        isinstance(claim.meaning, Move) and claim.results[0].copies != claim.operands[0].copies
    )
    require(may_overlap or regroups, "it reads an operand that its result may have overwritten")
    runs = (
        (index, *run.span())
        for index, memory in enumerate(memories)
        if memory.buffer.role is Role.OUTPUT
        for run in re.finditer(b"\1+", memory.written)
    )
    return Effects(list(runs), may_overlap=may_overlap)
