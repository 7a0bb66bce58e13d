"""A user's routine as a Python function, on elements or on arrays of them."""

import inspect
import operator
from collections.abc import Iterator, Sequence
from typing import Any

from cffi import FFI

from etagen.binding.arrays import require_same_length
from etagen.binding.elements import Element, ElementArray, Field
from etagen.binding.native import CData
from etagen.bundle.user_types import c_form
from etagen.errors import EtagenError
from etagen.identifiers import c_names
from etagen.language import Mask, Scalar
from etagen.language.shapes import Shape, joined, parts_of
from etagen.operations.users import Port, UserRoutine

_FFI = FFI()
_Column = Any
"""What stands for one value of a formula: one for all items, or a list or an array of them."""


def attach(field: Field, routines: Sequence[UserRoutine]) -> None:
    for routine in routines:
        is_taken = hasattr(type(field), routine.name) or routine.name in vars(field)
        if is_taken and not isinstance(vars(field).get(routine.name), LoadedRoutine):
            raise EtagenError(f"A loaded field has its own {routine.name}. Rename the routine.")
        setattr(field, routine.name, LoadedRoutine(field, routine))


class LoadedRoutine:
    """Any value in the arguments may be an array, and then each value in the result is one."""

    def __init__(self, field: Field, routine: UserRoutine) -> None:
        self._field, self._routine = field, routine
        self._many = field._native.function(f"k_{routine.name}_many")
        self._operands = {port.python_name: port for port in routine.ports_in("in", "fixed")}
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        self.__signature__ = inspect.Signature([inspect.Parameter(n, kind) for n in self._operands])
        self.__name__, self.__doc__ = routine.name, routine.formula.function.__doc__

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        given = self.__signature__.bind(*arguments, **keywords).arguments
        columns = {p: list(self._columns(given[n], p.shape, n)) for n, p in self._operands.items()}
        lengths = [len(c) for p in columns for c in columns[p] if isinstance(c, Sequence)]
        for length in lengths:
            require_same_length(lengths[0], length)
        count, memory = lengths[0] if lengths else 1, []
        for port in self._routine.ports:
            kind, width = c_form(port.shape, "k")
            items = 1 if port.place == "fixed" else count
            memory.append(self._field._native.ffi.new(f"{kind}[]", items * width))
            if port.place != "out":
                memory[-1] = self._filled(port, memory[-1], columns[port], items)
        self._many(*memory, count)
        results = [
            self._result(port.shape, own, count if lengths else None)
            for port, own in zip(self._routine.ports_in("out"), memory, strict=False)
        ]
        return results[0] if self._routine.ports[0].name == "r" else tuple(results)

    def __repr__(self) -> str:
        return f"{self._field!r}.{self.__name__}{self.__signature__}"

    def _columns(self, value: Any, shape: Shape, name: str) -> Iterator[_Column]:
        if shape.parts:
            parts = value if isinstance(value, Sequence) else parts_of(value)
            if parts is None or len(parts) != len(shape.children):
                raise TypeError(f"{name} must have {len(shape.children)} parts, as {shape} has.")
            for part, own in zip(parts, shape.children, strict=True):
                yield from self._columns(part, own, name)
        elif not hasattr(value, "__len__") or isinstance(value, str | bytes):
            yield self._single(value, shape, name)
        elif self._operands[name].place == "fixed":
            raise TypeError(f"{name} is Fixed, so it takes one value for all items.")
        elif isinstance(value, ElementArray) and shape.kind not in (Mask, Scalar):
            yield self._field.array(value)
        else:
            yield [self._single(item, shape, name) for item in value]

    def _single(self, value: Any, shape: Shape, name: str) -> Element | int:
        if shape.kind not in (Mask, Scalar):
            element = self._field._operand(value)
            return self._field._member(value) if element is None else element
        number = int(value) if type(value).__name__.startswith("bool") else operator.index(value)
        if number >> shape.size:
            raise EtagenError(f"{name} takes an int from 0 to 2^{shape.size} - 1.")
        return number

    def _filled(self, port: Port, memory: CData, columns: list[_Column], items: int) -> CData:
        if isinstance(columns[0], ElementArray) and not port.shape.parts:
            return columns[0]._c
        for item, places in enumerate(_places(port.shape, memory, items)):
            for (leaf, holder, key), column in zip(places, columns, strict=True):
                value = column[item] if isinstance(column, Sequence) else column
                if leaf.kind is Scalar:
                    holder[key : key + _width(leaf)] = value.to_bytes(_width(leaf))
                else:
                    holder[key] = value if leaf.kind is Mask else value._c[0]
        return memory[0] if (port.place, port.shape.kind) == ("fixed", Mask) else memory

    def _result(self, shape: Shape, memory: CData, count: int | None) -> Any:
        field = self._field
        if count is not None and not shape.parts and shape.kind is not Mask:
            array = field._blank_array(0)
            array._c, array._length = memory, count
            return array
        rows = list(_places(shape, memory, 1 if count is None else count))

        def column(index: int, leaf: Shape) -> _Column:
            raws = [row[index][1][row[index][2]] for row in rows]
            values = [
                bool(raw) if leaf.kind is Mask else field._wrap(field._new(raw)) for raw in raws
            ]
            return (
                values[0] if count is None else values if leaf.kind is Mask else field.array(values)
            )

        columns = iter([column(*pair) for pair in enumerate(shape.leaves)])

        def rebuilt(own: Shape) -> Any:
            return joined(own.kind, [*map(rebuilt, own.children)]) if own.parts else next(columns)

        return rebuilt(shape)


def _width(shape: Shape) -> int:
    return c_form(shape, "k")[1]


def _places(shape: Shape, memory: CData, items: int) -> Iterator[list[tuple[Shape, CData, int]]]:
    """For each item, where each of its values stands: in which C array, and at which index."""

    def inside(own: Shape, array: CData, index: int) -> Iterator[tuple[Shape, CData, int]]:
        if own.is_array:
            for number, part in enumerate(own.children):
                yield from inside(part, array, index + number * _width(part))
        elif own.parts:
            for name, part in zip(c_names(own.names), own.parts, strict=True):
                is_row = part.is_array or part.kind is Scalar
                member = (
                    getattr(array[index], name) if is_row else _FFI.addressof(array[index], name)
                )
                yield from inside(part, member, 0)
        else:
            yield own, array, index

    return (list(inside(shape, memory, item * _width(shape))) for item in range(items))
