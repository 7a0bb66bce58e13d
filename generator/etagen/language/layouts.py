"""Where the values of a shape lie in memory, in one representation."""

import re
import zlib
from functools import cache

from etagen.identifiers import c_names
from etagen.ir import Type
from etagen.ir.claims import Claim, Formula, Slot, claim
from etagen.kernels.representation import Representation
from etagen.language.shapes import Shape
from etagen.language.values import Element, Value


class Layouts:
    def __init__(self, representation: Representation) -> None:
        self._representation = representation
        self._types: dict[Shape, Type] = {}
        self._records: dict[str, Type] = {}
        self.slots, self.claim = cache(self._slots), cache(self._claim)

    def words(self, leaf: Shape) -> int:
        kernels = self._representation
        return kernels.element_words if leaf.kind is Element else kernels.bits.words(leaf.size)

    def type_of(self, shape: Shape) -> Type:
        if shape not in self._types:
            self._types[shape] = self._new_type(shape)
        return self._types[shape]

    def _claim(self, *parameters: Shape) -> Claim:
        """The claim of a formula whose result and operands have these shapes."""
        return claim(Formula(), *map(self.slots, parameters))

    def _slots(self, shape: Shape) -> list[Slot]:
        kernels, slots, start = self._representation, [], 0
        for leaf in shape.leaves:
            own = kernels.element if leaf.kind is Element else kernels.bits.scalar(leaf.size)
            slots.append(own.at(start))
            start += self.words(leaf)
        return slots

    def _new_type(self, shape: Shape) -> Type:
        if issubclass(shape.kind, Value):
            return Type(self.words(shape), self._representation.unit)
        if not shape.leaves:
            return Type(0, self._representation.unit)
        if shape.is_array:
            (part,) = shape.parts
            item = self.type_of(part)
            # C has no pointer to a constant array, so each item is a record.
            member = {"items" if item.item else "words": item}
            return (item if item.members else self._record(part, member)).times(shape.size)
        pairs = zip(c_names(shape.names), shape.parts, strict=True)
        return self._record(
            shape, {name: self.type_of(part) for name, part in pairs if part.leaves}
        )

    def _record(self, shape: Shape, members: dict[str, Type]) -> Type:
        name = f"{self._representation.name}_{type_name(shape)}"
        words = sum(member.words for member in members.values())
        ends = ["", f"_of_{words}_words", f"_{zlib.crc32(repr(members).encode()):08x}"]
        records = (Type.record(name + end, members) for end in ends)
        return next(own for own in records if self._records.setdefault(own.name, own) == own)


def type_name(shape: Shape) -> str:
    """A generic record is told from its other forms by the record that it starts with."""
    if shape.kind is tuple:
        names = [type_name(part) for part in shape.parts if part.leaves]
        return f"{names[0]}_by_{shape.size}" if shape.is_array else "_and_".join(names)[:48]
    (name,) = c_names([re.sub(r"(?<=[a-z\d])(?=[A-Z])", "_", shape.kind.__name__).lower()])
    inner = shape
    while getattr(inner.kind, "__parameters__", ()) or inner.is_array:
        inner = inner.parts[0]
    suffix = f"_{type_name(inner)}" if inner is not shape and inner.parts else ""
    return name.strip("_") + suffix + f"_{shape.size}" * (shape.size > 1)
