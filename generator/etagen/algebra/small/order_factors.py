"""The large prime factor of a supersingular curve's order N, found exactly.

With the embedding degree k, N divides p^(km/2) + 1. So it splits into one piece for each divisor d
of m: the primes modulo which p has order kd. They are all 1 modulo kd, and that leaves few enough
below 2^32 to try each.
"""

from math import gcd

from etagen.algebra.primes import is_probable_prime, prime_divisors, primes_one_modulo
from etagen.algebra.small.curve_orders import EMBEDDING_DEGREES
from etagen.progress import Progress

SMALL_FACTOR_BITS = 32
_BOUND = 1 << SMALL_FACTOR_BITS

# A piece of this many bits is factored sooner than its progression is sieved.
_FACTORING_BITS = 128

# Sieving can take longer than writing the bundle, and one process may plan a field many times.
_SIEVED: dict[tuple[int, int], list[int]] = {}


def large_prime_factor(
    m: int, order: int, progress: Progress, characteristic: int = 2
) -> int | None:
    """The order without its small prime factors, or the largest if all are small.

    None if what is left is composite.
    """
    small_primes = [p for p in prime_divisors(m) if order % p == 0]
    large_part = 1
    # The pieces of the largest d have the fewest primes to try.
    for d, piece in reversed(_pieces(m, _without(order, small_primes), characteristic)):
        found = _small_prime_factors(piece, EMBEDDING_DEGREES[characteristic] * d, progress)
        small_primes += found
        rest = _without(piece, found)
        if rest > 1 and large_part > 1:
            return None
        large_part *= rest
    if large_part == 1:
        return max(small_primes)
    return large_part if is_probable_prime(large_part) else None


def _pieces(m: int, rest: int, p: int) -> list[tuple[int, int]]:
    """Each d with its piece. Only a prime dividing m could be in two, so `rest` must have none."""
    pieces = []
    for d in range(1, m + 1, 2):
        if m % d == 0:
            piece = gcd(rest, p ** (EMBEDDING_DEGREES[p] // 2 * d) + 1)
            pieces.append((d, piece))
            rest //= piece
    return pieces


def _small_prime_factors(piece: int, step: int, progress: Progress) -> list[int]:
    if piece.bit_length() <= _FACTORING_BITS:
        return [p for p in prime_divisors(piece) if p < _BOUND]
    if (piece, step) not in _SIEVED:
        _SIEVED[piece, step] = _sieve(piece, step, progress)
    return _SIEVED[piece, step]


def _sieve(piece: int, step: int, progress: Progress) -> list[int]:
    found: list[int] = []
    for primes in primes_one_modulo(step, _BOUND):
        found += [p for p in primes if piece % p == 0]
        progress("Factoring the curve's order", primes[-1] if primes else _BOUND, _BOUND)
        rest = _without(piece, found)
        if rest == 1 or (rest > _BOUND and _is_worth_testing(rest) and is_probable_prime(rest)):
            break
    return found


def _is_worth_testing(rest: int) -> bool:
    """Whether a primality test is cheaper than the sieving that it may save."""
    return rest.bit_length() < 4096


def _without(n: int, primes: list[int]) -> int:
    for p in primes:
        while n % p == 0:
            n //= p
    return n
