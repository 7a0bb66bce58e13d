"""Moving elements between words and digit slices. The two differ in R, so each move multiplies."""

from collections.abc import Callable
from functools import cached_property

from etagen.ir import WORD_BITS, Address, Builder, Role, Routine
from etagen.kernels.prime.arithmetic import Arithmetic, regrouped


class Conversion:
    def __init__(self, layout: Arithmetic, single_words: int, scale: Callable[..., None]) -> None:
        """`scale` writes the product that changes R."""
        self._layout = layout
        self._words = single_words
        self._scale = scale

    @cached_property
    def pack(self) -> Routine:
        builder, digits, singles, staged = self._begin(
            "pack", "Lane i of r = element i of the {} at a."
        )
        layout, unit = self._layout, self._layout.lanes
        for own, shared in self._places(singles, staged):
            builder.store(shared, builder.load(own, 1))
        words = [builder.load(staged + index * unit, unit) for index in range(self._words)]
        for index, digit in enumerate(
            regrouped(builder, words, WORD_BITS, layout.bits, layout.limbs)
        ):
            builder.store(digits + index * unit, digit)
        self._scale(builder, digits, digits, inward=True)
        return builder.finish()

    @cached_property
    def unpack(self) -> Routine:
        builder, digits, singles, staged = self._begin(
            "unpack", "Element i of the {} at r = lane i of a."
        )
        layout, unit = self._layout, self._layout.lanes
        plain = builder.buffer("converted", Role.LOCAL, layout.limbs * unit, unit)
        self._scale(builder, plain, digits, inward=False)
        limbs = [builder.load(plain + index * unit, unit) for index in range(layout.limbs)]
        for index, word in enumerate(
            regrouped(builder, limbs, layout.bits, WORD_BITS, self._words)
        ):
            builder.store(staged + index * unit, word)
        for own, shared in self._places(singles, staged):
            builder.store(own, builder.load(shared, 1))
        return builder.finish()

    def _begin(self, name: str, contract: str) -> tuple[Builder, Address, Address, Address]:
        lanes = self._layout.lanes
        builder = Builder(f"{self._layout.name}_{name}", contract.format(lanes))
        shapes = [(self._layout.limbs * lanes, lanes), (lanes * self._words, 1)]
        shapes = shapes if name == "pack" else shapes[::-1]
        result = builder.buffer("r", Role.OUTPUT, *shapes[0])
        source = builder.buffer("a", Role.INPUT, *shapes[1])
        staged = builder.buffer("words", Role.LOCAL, lanes * self._words, lanes)
        return (
            (builder, result, source, staged)
            if name == "pack"
            else (builder, source, result, staged)
        )

    def _places(self, singles: Address, staged: Address) -> list[tuple[Address, Address]]:
        lanes, words = self._layout.lanes, self._words
        return [
            (singles + lane * words + word, staged + word * lanes + lane)
            for lane in range(lanes)
            for word in range(words)
        ]
