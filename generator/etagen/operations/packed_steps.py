"""The packed kernels, each with a note of its contract, since they stand in line."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from etagen.ir import Builder, Value
from etagen.ir.claims import Form, InRing, Meaning, Slot, Test, claim, linear
from etagen.ir.program import Step
from etagen.kernels.arrays import Packed


class Steps:
    def __init__(self, packed: Packed, domain: Any, builder: Builder) -> None:
        self._packed, self._builder, self.modulus = packed, builder, domain.modulus
        self.element, self.single = self.slot(domain.degree), Slot(Form(domain.degree))
        self._shifts = [shift for shift, _ in packed.wide_parts]
        self._wide = [
            self.slot(length).at(index * packed.words)
            for index, (_, length) in enumerate(packed.wide_parts)
        ]
        self.multiplication = InRing(2, [{(0, 1): 1}], self.modulus)

    def slot(self, length: int) -> Slot:
        return Slot(Form(length, self._packed.bits, self._packed.words, self._packed.lanes))

    def broadcast(self, words: list[Value]) -> Value:
        result = self._packed.broadcast(self._builder, words)
        claimed = claim(InRing(2, [linear(1)]), self.element, self.single)
        self._builder.note(Step(claimed, [[result], words]))
        return result

    def product(self, a: Value, b: Value) -> list[Value]:
        wide = self._packed.product(self._builder, a, b)
        meaning = replace(self.multiplication, shifts=self._shifts)
        claimed = claim(meaning, self._wide, self.element, self.element)
        self._builder.note(Step(claimed, [wide, [a], [b]]))
        return wide

    def reduced(self, wide: list[Value]) -> Value:
        result = self._packed.reduced(self._builder, wide)
        meaning = InRing(2, [linear(*[1] * len(wide))], self.modulus, shifts=self._shifts)
        self._builder.note(Step(claim(meaning, self.element, self._wide), [[result], wide]))
        return result

    def by_fixed(self, result: Value, a: Value, words: Sequence[Value]) -> Value:
        claimed = claim(self.multiplication, self.element, self.element, self.single)
        self._builder.note(Step(claimed, [[result], [a], words]))
        return result

    def noted(self, meaning: Meaning, result: Value, *operands: Value) -> Value:
        """Notes that `result` is this function of the elements. A mask fills its whole item."""
        slot = self.slot(self._packed.bits) if isinstance(meaning, Test) else self.element
        claimed = claim(meaning, slot, *[self.element] * len(operands))
        self._builder.note(Step(claimed, [[result], *([own] for own in operands)]))
        return result
