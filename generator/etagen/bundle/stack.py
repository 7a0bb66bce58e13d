"""How deep calls go into the stack. The stated bound and the wiping after a call both follow."""

from collections.abc import Callable, Iterable
from fnmatch import filter as matching
from functools import cache
from typing import NamedTuple

from etagen.ir import Routine
from etagen.ir.analysis import callees
from etagen.plan import Library

_FRAME_VALUES = 4
"""The C above the routines keeps this many of its largest values on the stack, besides the
operands and results of a batch."""

_FRAME_BYTES = 2048
"""What else that C keeps there: a hash's state, a scalar's words, and dispatch."""

_BINDING_BYTES = 3072
"""On the first call to a function of libc, a dynamic linker may save every register."""

_WIPING_BYTES = 1536
"""The wiping itself has frames, above and below what it wipes."""


class Depth(NamedTuple):
    optimised: int
    unoptimised: int

    @staticmethod
    def greatest(depths: Iterable["Depth"]) -> "Depth":
        return Depth(*map(max, zip(*depths, strict=True)))

    def with_wiping(self) -> "Depth":
        return Depth(*(-(-(depth + _WIPING_BYTES) // 1024) * 1024 for depth in self))


class Stack:
    """The stack depths of one instruction set's routines."""

    def __init__(
        self, library: Library, frame_bytes: Callable[[Routine, bool], int], batch_bytes: int
    ) -> None:
        """`batch_bytes` is what a function on arrays of elements takes from the stack."""
        single, lanes = library.single.entries, library.lanes.entries if library.lanes else {}
        self._routines = {name: [routine] for name, routine in single.items()}
        for name in matching(lanes, "*_pass*"):
            self._routines.setdefault(name, []).append(lanes[name])
        fields = filter(None, [*library.layouts, library.scalars])
        self._routines["field"] = [r for part in fields for r in part.field.values()]
        for name, routine in library.packed.routines.items() if library.packed else ():
            self._routines.setdefault(f"{name}_packed" if "_" in name else "field", []).append(
                routine
            )
        self._kept = {n: 8 * sum(b.words for b in single[n].parameters) for n in library.batches}
        self._kept["field"] = batch_bytes
        largest = single.get("gt_mul", single["mul"]).parameters[0].words
        self._frames = _FRAME_VALUES * 8 * largest + _FRAME_BYTES + _BINDING_BYTES

        @cache
        def depth(routine: Routine, optimised: bool) -> int:
            below = (depth(callee, optimised) for callee in callees(routine))
            return frame_bytes(routine, optimised) + max(below, default=0)

        self._depth = depth

    def below(self, patterns: Iterable[str]) -> Depth:
        """The depth of a public function that calls the routines that these patterns match."""
        names = [name for pattern in patterns for name in matching(self._routines, pattern)]
        frames = self._frames + max(self._kept.get(name, 0) for name in names)
        routines = [routine for name in names for routine in self._routines[name]]
        depths = (max(self._depth(r, optimised) for r in routines) for optimised in (True, False))
        return Depth(*(-(-(frames + depth) // 64) * 64 for depth in depths))
