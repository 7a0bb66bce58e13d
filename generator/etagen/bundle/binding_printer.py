"""What the printers for Rust and Go share: the functions to print, and users' names."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from etagen.bundle.sources import Sources
from etagen.bundle.user_types import docstring_lines, records_of
from etagen.identifiers import c_names, camel_case
from etagen.language.layouts import type_name
from etagen.language.shapes import Shape
from etagen.operations.signatures import Kind, Signature, formula_signature, kind_of, signature
from etagen.operations.users import UserRoutine

WIDTH = 100


@dataclass(frozen=True)
class Record:
    name: str
    c_name: str
    """Without the prefix."""
    members: dict[str, str]
    """The type of each."""


@dataclass(frozen=True)
class Formula:
    routine: UserRoutine
    single: Signature
    many: Signature

    @property
    def docstring(self) -> list[str]:
        return docstring_lines(self.routine)

    @property
    def places(self) -> list[tuple[int, str]]:
        """Each parameter's index and place, in the order of a known answer's bytes."""
        places = enumerate(port.place for port in self.routine.ports)
        return sorted(places, key=lambda pair: ("in", "fixed", "out").index(pair[1]))


class BindingPrinter(ABC):
    def __init__(self, sources: Sources, *, is_symmetric: bool) -> None:
        self.prefix, self._sources, self._is_symmetric = sources.plan.prefix, sources, is_symmetric

    @abstractmethod
    def type_of(self, kind: Kind) -> str: ...

    @abstractmethod
    def _member_names(self, names: Iterable[str]) -> list[str]: ...

    @abstractmethod
    def _record_names(self, names: Iterable[str]) -> list[str]: ...

    @abstractmethod
    def _argument_names(self, names: Iterable[str]) -> list[str]: ...

    @cached_property
    def signatures(self) -> list[Signature]:
        """Of the library's own functions."""
        rows = (row for row in self._sources.operations.values() if not row.widths)
        found = filter(None, (signature(row, self.prefix) for row in rows))
        return [own for own in found if not (self._is_symmetric and own.family == "g2")]

    @cached_property
    def formulas(self) -> list[Formula]:
        def form(routine: UserRoutine, end: str) -> Signature:
            own = formula_signature(routine, self._sources.operations[routine.name + end])
            names = [*self._argument_names(port.name for port in routine.ports), "n"]
            pairs = zip(own.parameters, names, strict=False)
            return replace(own, parameters=tuple(replace(p, name=name) for p, name in pairs))

        routines = self._sources.library.formulas
        return [Formula(own, form(own, ""), form(own, "_many")) for own in routines]

    @cached_property
    def records(self) -> list[Record]:
        def members(shape: Shape) -> dict[str, str]:
            types = (self.type_of(kind_of(part)) for part in shape.parts)
            return dict(zip(self._member_names(c_names(shape.names)), types, strict=True))

        return [Record(name, type_name(s), members(s)) for s, name in self._shapes.items()]

    @cached_property
    def _shapes(self) -> dict[Shape, str]:
        routines = self._sources.library.formulas
        shapes = dict.fromkeys(shape for routine in routines for shape in records_of(routine))
        return dict(zip(shapes, self._record_names(map(type_name, shapes)), strict=True))

    def _named_type(self, kind: str | Shape) -> str:
        if isinstance(kind, Shape):
            return self._shapes[kind]
        return camel_case(kind.replace("g2", "g1") if self._is_symmetric else kind)


def listed(head: str, items: Iterable[str], tail: str, *, margin: int, indent: str) -> list[str]:
    """On one line if it fits, and else with a line for each item."""
    items = list(items)
    line = head + ", ".join(items) + tail
    if margin + len(line) <= WIDTH or not items:
        return [line]
    return [head, *(f"{indent}{item}," for item in items), tail]
