"""Proves that routines meet their claims, from the IR alone. docs/proofs.md is the guide to it."""

import gc
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from etagen.emit.x86.spelling import Speller
from etagen.ir.analysis import callees
from etagen.ir.program import Routine
from etagen.proof import assembly
from etagen.proof.graph import UnprovedError, fault_of
from etagen.proof.routines import Prover

__all__ = ["UnprovedError", "faults"]

_DEPTH = 1_000_000
"""A decision diagram is as deep as an element is long. Python's own calls take no C stack."""


def faults(
    routines: Sequence[Routine], speller_of: Callable[[Routine], Speller | None]
) -> Iterator[tuple[Routine, str | None]]:
    """Each routine with why it is not proved, if it is not. Callees come before their callers.

    One without claims is a part of each caller's proof, so its faults are listed as theirs.
    """
    prover, parts = Prover(), set[Routine]()
    for routine in reversed(routines):
        parts.update(callees(routine) if routine.claims or routine in parts else ())
    for routine in routines:
        with _room_for_large_terms():
            fault = prover.fault(routine) if routine.claims else None
            try:
                if not fault and (speller := speller_of(routine)):
                    assembly.check(speller.allocated(routine), speller.spell)
            except Exception as error:
                fault = fault_of(error)
        yield routine, fault if routine.claims or routine in parts else "it has no contract"


@contextmanager
def _room_for_large_terms() -> Iterator[None]:
    """Millions of nodes live until a routine is done, so the collector waits until then."""
    limit, collects = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(limit, _DEPTH))
    gc.disable()
    try:
        yield
    finally:
        gc.collect(0)
        sys.setrecursionlimit(limit)
        if collects:
            gc.enable()
