"""How a secret scalar is cut into signed digits, each of which picks a multiple from a table.

A digit d is stored as h - d, for a power of two h. So its top bit is its sign. Adding one constant
to a negated number gives all of its digits so at once, with no carry from digit to digit.
"""

from dataclasses import dataclass
from itertools import count

from etagen.algebra.prime.lattice import Decomposition, Rounding, rounding, split

MAX_RADIX = 32
MAX_TABLE_BYTES = 32 * 1024


@dataclass(frozen=True)
class Recoding:
    base: int
    """What the group multiplies by cheaply."""
    width: int
    scalar_bits: int
    lattice: tuple[Decomposition, Rounding] | None = None
    """Where an endomorphism splits a scalar into short pieces, of either sign."""

    @property
    def radix(self) -> int:
        return int(self.base**self.width)

    @property
    def pieces(self) -> int:
        return len(self.lattice[0].basis) if self.lattice else 1

    @property
    def entries(self) -> int:
        """The multiples from 0 to half the radix. A negative digit negates one."""
        return self.radix // 2 + 1

    @property
    def digit_bits(self) -> int:
        return (self.radix - 1).bit_length()

    @property
    def stride(self) -> int:
        """The bits from one digit to the next. In base three, no digit straddles two words."""
        return self.width if self.base == 2 else 1 << (self.digit_bits - 1).bit_length()

    @property
    def digits(self) -> int:
        bits = self.lattice[1].piece_bits if self.lattice else self.scalar_bits
        largest_digit = (self.radix - 1) // 2 if self.lattice else self.radix // 2
        least = int(bits / self.radix.bit_length())
        return next(n for n in count(max(least, 1)) if largest_digit * self._ones(n) + 1 >> bits)

    @property
    def offset(self) -> int:
        return self.radix // 2 * self._ones(self.digits)

    @property
    def bias(self) -> int:
        return (1 << self.digit_bits - 1) - self.radix // 2

    def apply(self, scalar: int) -> list[int]:
        """The stored digits of each piece, as one number."""

        def stored(rest: int) -> int:
            digits = (rest // self.radix**i % self.radix for i in range(self.digits))
            return sum(digit + self.bias << i * self.stride for i, digit in enumerate(digits))

        pieces = split(*self.lattice, scalar) if self.lattice else [scalar]
        return [stored(self.offset - piece) for piece in pieces]

    def _ones(self, digits: int) -> int:
        return int(self.radix**digits - 1) // (self.radix - 1)


def best_recoding(
    base: int, scalar_bits: int, entry_bytes: int, decomposition: Decomposition | None = None
) -> Recoding:
    """The one with the fewest additions whose tables fit the stack."""

    def additions(recoding: Recoding) -> float:
        """An entry of a further table costs about a quarter of one."""
        return recoding.entries * (3 + recoding.pieces) / 4 + recoding.pieces * recoding.digits

    lattice = (decomposition, rounding(decomposition, scalar_bits)) if decomposition else None
    widths = (width for width in range(2 if lattice else 1, 6) if base**width <= MAX_RADIX)
    options = [Recoding(base, width, scalar_bits, lattice) for width in widths]
    fitting = [r for r in options if r.pieces * r.entries * entry_bytes <= MAX_TABLE_BYTES]
    return min(fitting or options[:1], key=additions)
