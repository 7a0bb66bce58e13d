"""A residue number system for Montgomery's reduction, after Langowski's VROOM.

An integer is its residues modulo two bases of primes just below 2^50, with the products M and N.
A product z is reduced to (z + qp)/M, where q is -z/p modulo M. That takes two changes of base: of q
to the second, which may add a multiple of M, and of the result to the first, which is exact.

Each lane divides a product by 2^52. The residues are stored times scales that make up for that,
and that leave no factor between a product's lanes and the digits of q.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, count, islice
from math import prod

from etagen.algebra.prime.quadratic import is_residue, square_root
from etagen.algebra.primes import is_probable_prime

MODULUS_BITS = 50
LANE_RADIX = 1 << 52
ROOM_BITS = 18
"""M is at least this much above p, for sums of products of sums."""

_CANDIDATES = 32

Row = tuple[int, ...]


def lanes_for(p: int) -> int:
    """The number of moduli in each base."""
    return -(-(p.bit_length() + ROOM_BITS) // MODULUS_BITS)


@dataclass(frozen=True)
class Base:
    moduli: Row
    scales: Row

    @cached_property
    def product(self) -> int:
        return prod(self.moduli)

    def stored(self, number: int) -> Row:
        return tuple(number * s % m for s, m in zip(self.scales, self.moduli, strict=True))

    def wide(self, number: int) -> Row:
        """As a product of two stored numbers has it."""
        return tuple(number * s * s % m for s, m in zip(self.scales, self.moduli, strict=True))

    def before_division(self, number: int) -> Row:
        """What a lane's division turns into the stored number."""
        return self.stored(number * LANE_RADIX)

    @property
    def digit_factors(self) -> Row:
        """They turn stored residues into digits d. The number is the sum of dN/n, modulo N."""
        pairs = zip(self.scales, self.moduli, strict=True)
        return tuple(pow(s * (self.product // m), -1, m) for s, m in pairs)

    def value(self, stored: Row) -> int:
        triples = zip(stored, self.digit_factors, self.moduli, strict=False)
        return sum(r * f * (self.product // m) for r, f, m in triples) % self.product


@dataclass(frozen=True)
class ResidueSystem:
    p: int
    first: Base
    second: Base

    @property
    def to_second(self) -> list[Row]:
        """For each digit of q, what it adds to a product in the second base."""
        n = self.second.product
        return [self.second.before_division(self.p * pow(m, -1, n)) for m in self.first.moduli]

    @property
    def weights(self) -> list[int]:
        """Of each digit of the second base, and of how often their sum passes N."""
        n = self.second.product
        return [*(n // modulus for modulus in self.second.moduli), -n]


@cache
def residue_system(p: int) -> ResidueSystem:
    """The first base is the first for which every scale's square has a root."""
    below = (n for n in count((1 << MODULUS_BITS) - 1, -2) if n != p and is_probable_prime(n))
    primes, lanes = list(islice(below, _CANDIDATES)), lanes_for(p)

    def square(m: int, moduli: Row) -> int:
        return -LANE_RADIX * pow(p * prod(moduli) // m, -1, m) % m

    first = next(
        own
        for own in combinations(primes, lanes)
        if all(is_residue(square(m, own), m) for m in own)
    )
    second = tuple(m for m in primes if m not in first)[:lanes]
    return ResidueSystem(
        p,
        Base(first, tuple(square_root(square(m, first), m) or 0 for m in first)),
        Base(second, tuple(LANE_RADIX * pow(prod(first), -1, n) % n for n in second)),
    )
