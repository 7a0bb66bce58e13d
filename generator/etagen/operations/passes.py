"""A pass: a formula on one item in each lane, between arrays of single items."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from etagen.ir import Address, Builder, Role, Routine
from etagen.ir.claims import Formula as AnyFormula
from etagen.ir.claims import Slot, claim
from etagen.language import Element
from etagen.language.layouts import type_name
from etagen.language.routines import Formula
from etagen.language.shapes import ELEMENT, Shape
from etagen.language.tracer import Tracer
from etagen.language.values import Count

_CONTRACTS = {
    "pack": "Lane i of r = item i of a.",
    "unpack": "Item i of r = lane i of a.",
    "broadcast": "Every lane of r = a.",
}


class Passes:
    def __init__(self, single: Tracer, lanes: Tracer) -> None:
        self._single, self._tracer, self._kernels = single, lanes, lanes.kernels
        self.pack, self.unpack = lanes.kernels.moves(single.kernels)
        self._moves: dict[tuple[str, Shape, bool], Routine] = {}

    def inverse(self, formula: Formula) -> Routine:
        """Inverts an element in lanes: unpacks it, runs `formula` on the singles, and packs."""
        row = ELEMENT.times(self._kernels.lanes)
        inner, _ = self._single.trace(formula, {"a": row, "n": None})
        builder = self._kernels.routine("inverse", "r = 1/a, or 0 for 0, outside the lanes.")
        types = self._tracer.layouts.type_of(ELEMENT), self._single.layouts.type_of(row)
        r, a = builder.typed("r", types[0], Role.OUTPUT), builder.typed("a", types[0], Role.INPUT)
        singles = builder.typed("singles", types[1], Role.LOCAL)
        builder.call(self.unpack, singles, a)
        builder.call(inner, singles, singles)
        builder.call(self.pack, r, singles)
        return builder.finish("inversion", self._tracer.layouts.claim(ELEMENT, ELEMENT))

    def pass_for(
        self,
        name: str,
        formula: Formula,
        arguments: Mapping[str, Any],
        *,
        is_unscaled: bool = False,
    ) -> Routine:
        """The routine that packs an item into each lane, calls the formula, and unpacks.

        The argument `fixed` is in lanes already. An array with a count holds one item for each
        pass. If `is_unscaled`, so does an array as the result, and the moves do not multiply:
        the lanes then see each element divided by the representation's `scale`.
        """
        inner, result = self._tracer.trace(formula, arguments)
        lanes, types = self._kernels.lanes, self._tracer.layouts
        contract = f"{inner.name} for {lanes} items of each array, one in each lane."
        builder = self._kernels.routine(self._tracer.unique(f"{name}_pass"), contract)
        builder.counts += inner.counts
        is_row = is_unscaled and result.is_array
        outcome, outcomes = (result.parts[0], result.size) if is_row else (result, 1)
        singles = self._single.layouts.type_of(outcome.times(lanes * outcomes))
        r = builder.typed("r", singles, Role.OUTPUT)
        shapes = {
            n: s for n, s in arguments.items() if isinstance(s, Shape) and s.kind is not Count
        }
        places, slots = [], [self._in_a_row(outcome, lanes * outcomes, is_taken=False)]
        for index, (own, shape) in enumerate(shapes.items()):
            if own == "fixed":
                places.append(builder.typed(own, types.type_of(shape), Role.INPUT))
                slots.append(types.slots(shape))
                continue
            limit = inner.counts[index] if inner.counts and shape.is_array else None
            item, length = (shape.parts[0], shape.size) if limit else (shape, 1)
            singles = self._single.layouts.type_of(item.times(lanes * length))
            slots.append(self._in_a_row(item, lanes * length, is_taken=True))
            source = builder.typed(own, singles, Role.INPUT)
            pack = self.move("pack", item, is_unscaled)
            places.append(builder.typed(f"{own}_in_lanes", types.type_of(shape), Role.LOCAL))
            for turn in builder.iterate(length, limit=limit):
                ends = zip((places[-1], source), pack.parameters, strict=True)
                builder.call(pack, *(place + turn * end.words for place, end in ends))
        answer = builder.typed("r_in_lanes", types.type_of(result), Role.LOCAL)
        builder.call(inner, answer, *places, counts=inner.counts)
        unpack = self.move("unpack", outcome, is_unscaled)
        for turn in builder.iterate(outcomes, limit=inner.counts[0] if is_row else None):
            ends = zip((r, answer), unpack.parameters, strict=True)
            builder.call(unpack, *(place + turn * end.words for place, end in ends))
        return builder.finish("", claim(AnyFormula(), *slots))

    def move(self, way: str, shape: Shape, is_unscaled: bool = False) -> Routine:
        if (key := (way, shape, is_unscaled)) not in self._moves:
            self._moves[key] = self._new_move(*key)
        return self._moves[key]

    def _new_move(self, way: str, shape: Shape, is_unscaled: bool) -> Routine:
        kernels, single, types = self._kernels, self._single.layouts, self._tracer.layouts
        name = self._tracer.unique(f"{way}_{'unscaled_' * is_unscaled}{type_name(shape)}")
        builder = kernels.routine(
            name, _CONTRACTS[way] + " The numbers are not rescaled." * is_unscaled
        )
        is_inward, stride = way != "unpack", single.type_of(shape).words * (way != "broadcast")
        ends = [
            types.type_of(shape),
            single.type_of(shape.times(kernels.lanes) if stride else shape),
        ]
        r = builder.typed("r", ends[not is_inward], Role.OUTPUT)
        a = builder.typed("a", ends[is_inward], Role.INPUT)
        rows: dict[int, Address] = {}

        def move(part: Shape, shared: Address, own: Address) -> None:
            if part.is_array:
                steps = [layouts.type_of(part.parts[0]).words for layouts in (types, single)]
                for index in builder.iterate(part.size):
                    move(part.parts[0], shared + index * steps[0], own + index * steps[1])
            elif part.parts:
                for member in part.parts:
                    move(member, shared, own)
                    shared = shared + types.type_of(member).words
                    own = own + single.type_of(member).words
            elif is_unscaled and part.kind is Element:
                kernel = kernels.unscaled_move(self._single.kernels, stride, inward=is_inward)
                builder.call(kernel, *((shared, own) if is_inward else (own, shared)))
            elif part.leaves:
                words = single.words(part)
                if words not in rows:
                    unit = self._single.kernels.unit
                    rows[words] = builder.buffer("row", Role.LOCAL, kernels.lanes * words, unit)
                self._move_value(
                    builder, part, shared, rows[words], own, stride, is_inward=is_inward
                )

        move(shape, *((r, a) if is_inward else (a, r)))
        if stride:
            return builder.finish()
        return builder.finish(
            "", claim(AnyFormula(), types.slots(shape), self._in_a_row(shape, 1, is_taken=True))
        )

    def _in_a_row(self, item: Shape, count: int, *, is_taken: bool) -> list[Slot]:
        """The slots of so many single items. Those that the lanes take must fit the lanes."""
        layouts, most = self._single.layouts, self._kernels.element.high if is_taken else None
        return [
            replace(
                slot,
                high=most if most and most < (slot.high or 0) else slot.high,
                copies=count,
                stride=layouts.type_of(item).words,
            )
            for slot in layouts.slots(item)
        ]

    def _move_value(
        self,
        builder: Builder,
        leaf: Shape,
        shared: Address,
        row: Address,
        own: Address,
        stride: int,
        *,
        is_inward: bool,
    ) -> None:
        """Moves one member of every item into the lanes or out, gathered in `row` on the way."""
        bits, words = self._single.kernels.bits, self._single.layouts.words(leaf)
        kernel = self.pack if is_inward else self.unpack
        if leaf.kind is not Element:
            kernel = self._kernels.bits.move(bits, leaf.size, inward=is_inward)
        if not is_inward:
            builder.call(kernel, row, shared)
        for lane in builder.iterate(self._kernels.lanes):
            ends = row + lane * words, own + lane * stride
            builder.call(bits.copy(words), *ends if is_inward else ends[::-1])
        if is_inward:
            builder.call(kernel, shared, row)
