"""The contracts of a prime field's kernels on limbs."""

from collections.abc import Sequence
from dataclasses import replace

from etagen.ir import Routine, claims
from etagen.ir.claims import Claim, Slot, claim, linear
from etagen.kernels.prime.arithmetic import Arithmetic
from etagen.kernels.prime.sums import Shape

_MOST_WEIGHT = 1 << 64
"""No wide sum in words comes near so many products."""


class PrimeClaims:
    def __init__(self, arithmetic: Arithmetic) -> None:
        self._arithmetic, self._p, self._radix = arithmetic, arithmetic.p, arithmetic.radix
        self._any = arithmetic.slot()

    def scaling(self, factor: int, result: Slot, operand: Slot) -> Claim:
        return claim(claims.Arithmetic([linear(factor)], self._p), result, operand)

    def product(self, largest: int, goal: int, *, is_square: bool) -> Claim:
        value: claims.Polynomial = {(0, 0 if is_square else 1): 1}
        meaning = claims.Arithmetic([value], self._p, self._radix, (0, largest))
        return claim(meaning, self._arithmetic.slot(goal), *[self._any] * (2 - is_square))

    def sum(self, shape: Shape, extent: tuple[int, int], goal: int, offset: int | None) -> Claim:
        """With an offset, the result is exactly the sum plus that."""
        value, result = linear(*(factor for factor, _ in shape)), self._arithmetic.slot(goal)
        meaning = claims.Arithmetic([value], self._p, extent=extent)
        if offset is not None:
            meaning, result = claims.Arithmetic([{**value, (): offset}]), self._any
            meaning = replace(meaning, extent=(0, self._arithmetic.span - 1))
        return claim(meaning, result, *[self._any] * len(shape))

    def wide_products(self, *pairs: tuple[int, int]) -> Claim:
        results = self._arithmetic.wide_slot((0, self._arithmetic.span**2 - 1)).in_a_row(len(pairs))
        operands = [self._any] * (1 + max(map(max, pairs)))
        return claim(claims.Arithmetic([{pair: 1} for pair in pairs]), results, *operands)

    def wide_sum(self, shape: Shape, weights: Sequence[int]) -> Claim:
        wide, size = self._arithmetic.wide_slot, _MOST_WEIGHT * self._arithmetic.span**2
        pairs = list(zip(shape, weights, strict=True))
        operands = [wide((-size, size), n) if is_wide else self._any for (_, is_wide), n in pairs]
        weight = sum(abs(factor) * own for (factor, _), own in pairs)
        size *= sum(abs(factor) for factor, _ in shape)
        value = linear(*(factor * (1 if is_wide else self._radix) for factor, is_wide in shape))
        return claim(claims.Arithmetic([value]), wide((-size, size), weight), *operands)

    def reduction(self, extent: tuple[int, int], weight: int, goal: int) -> Claim:
        slots = self._arithmetic.slot(goal), self._arithmetic.wide_slot(extent, weight)
        return claim(claims.Arithmetic([linear(1)], self._p, self._radix), *slots)

    def accumulation(self, largest: int) -> Claim:
        total = self._arithmetic.wide_slot((0, self._p * self._arithmetic.span - 1))
        meaning = claims.Arithmetic([{(0,): 1, (1, 2): 1}], self._p)
        return claim(meaning, total, *[self._arithmetic.slot(largest)] * 2, updates=True)


def add_claim(routine: Routine, new: Claim) -> None:
    """Two reductions to the same bound become one, which takes the operands of either."""
    is_reduction = isinstance(new.meaning, claims.Arithmetic) and new.meaning.modulus
    for index, old in enumerate(routine.claims):
        if old == new:
            return
        if old.results == new.results and is_reduction:
            routine.claims[index] = _joined(old, new)
            return
    routine.claims.append(new)


def _joined(first: Claim, second: Claim) -> Claim:
    a, b = first.meaning, second.meaning
    assert isinstance(a, claims.Arithmetic)
    assert isinstance(b, claims.Arithmetic)
    extent = a.extent and b.extent and (min(a.extent + b.extent), max(a.extent + b.extent))
    operands = tuple(
        replace(
            x,
            low=min(x.low, y.low),
            high=x.high if x.high is None or y.high is None else max(x.high, y.high),
            weight=max(x.weight, y.weight),
        )
        for x, y in zip(first.operands, second.operands, strict=True)
    )
    return Claim(replace(a, extent=extent), first.results, operands)
