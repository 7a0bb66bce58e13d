"""Powers by a public exponent, in any group, with few multiplications."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Generic, TypeVar

from etagen.language import repeat

_DIGIT_SETS = (
    *(tuple(range(1, 2**width, 2)) for width in range(1, 6)),
    (1, 5),
    (1, 5, 0x55),  # A sparse number divided by three is runs of 0x55.
)
"""Each digit is an earlier one moved up, plus an earlier one."""

_T = TypeVar("_T")
_Terms = tuple[tuple[int, int], ...]
"""Positions and digits, the lowest first."""


@dataclass(frozen=True)
class Chains(Generic[_T]):
    multiply: Callable[[_T, _T], _T]
    square: Callable[[_T], _T]
    invert: Callable[[_T], _T] | None = None
    """Where that is cheap."""
    run_of_squares: Callable[[_T, int], _T | None] = lambda _, __: None
    """Where there is a shorter way for so many."""

    def squared(self, base: _T, times: int) -> _T:
        if times == 0:
            return base
        if (power := self.run_of_squares(base, times)) is not None:
            return power
        return repeat(times - 1, lambda power: self.square(power), self.square(base))

    def multiplications(self, exponent: int) -> int:
        digits, terms = _cheapest(abs(exponent), self.invert is not None)
        return len(digits) + len(terms) - 2

    def power(self, base: _T, exponent: int) -> _T:
        """For an exponent that is not zero."""
        digits, terms = _cheapest(abs(exponent), self.invert is not None)
        table, moved = {1: base}, {}
        for digit in digits[1:]:
            high, shift, low = _recipe(digit, digits)
            if (high, shift) not in moved:
                moved[high, shift] = self.squared(table[high], shift)
            table[digit] = self.multiply(moved[high, shift], table[low])

        def entry(digit: int) -> _T:
            digit = digit if exponent > 0 else -digit
            if digit not in table:
                assert self.invert is not None
                table[digit] = self.invert(table[-digit])
            return table[digit]

        position, total = terms[-1][0], entry(terms[-1][1])
        for lower, digit in reversed(terms[:-1]):
            position, total = (
                lower,
                self.multiply(self.squared(total, position - lower), entry(digit)),
            )
        return self.squared(total, position)


def signed_bits(number: int) -> list[int]:
    """Digits from -1 to 1, the highest first, with as few of them not zero as can be."""
    terms = dict(_terms(abs(number), (1,), signed=True))
    return [terms.get(i, 0) * (1 if number > 0 else -1) for i in range(max(terms), -1, -1)]


@cache
def _cheapest(exponent: int, signed: bool) -> tuple[tuple[int, ...], _Terms]:
    options = ((digits, _terms(exponent, digits, signed)) for digits in _DIGIT_SETS)
    return min(options, key=lambda option: len(option[0]) + len(option[1]))


def _terms(exponent: int, digits: tuple[int, ...], signed: bool) -> _Terms:
    """The fewest terms that add up to the exponent, and of those the shortest."""
    allowed = (*digits, *(-digit for digit in digits if signed))
    best: dict[int, _Terms] = {exponent: ()}
    finished = []
    for position in range(exponent.bit_length() + 1):
        rests: dict[int, _Terms] = {}
        for rest, terms in best.items():
            length = len(terms) + (rest & 1)
            for digit in allowed if rest & 1 else (0,):
                left = rest - digit >> 1
                if left == 0:
                    finished.append((*terms, (position, digit)) if digit else terms)
                elif left > 0 and ((known := rests.get(left)) is None or length < len(known)):
                    rests[left] = (*terms, (position, digit)) if digit else terms
        best = rests
    return min(finished, key=len)


def _recipe(digit: int, digits: tuple[int, ...]) -> tuple[int, int, int]:
    earlier = digits[: digits.index(digit)]
    return next(
        (high, shift, digit - (high << shift))
        for shift in count(1)
        for high in earlier
        if digit - (high << shift) in earlier
    )
