"""What a prime field needs besides its arithmetic: that p is prime, and its roots of unity."""

from itertools import count

from etagen.algebra.prime.families import orders
from etagen.algebra.prime.quadratic import is_residue
from etagen.algebra.prime.standards import STANDARDS
from etagen.algebra.primes import is_probable_prime

_QUICK_FACTOR_BITS = 24
_TRIAL_DIVISORS = 2**20


def _group_order(name: str) -> int:
    return orders(STANDARDS[name].family, STANDARDS[name].u).r


_GENERATORS = {
    _group_order("bls12-381"): 7,
    _group_order("bn254"): 5,
    _group_order("bls12-377"): 22,
    2**64 - 2**32 + 1: 7,
    2**31 - 2**27 + 1: 31,
    2**31 - 2**24 + 1: 3,
}
"""Those that other libraries take their roots of unity from."""


def non_square(p: int) -> int:
    """The customary generator, or else the least. Transforms depend on it, so it never changes."""
    return _GENERATORS.get(p) or next(n for n in count(2) if not is_residue(n, p))


def likely_generator(p: int) -> int:
    """The first number from `non_square` on that no small factor of p - 1, nor the rest of it,
    shows to be a power. Only the whole factorisation, which may be out of reach, would prove it."""
    factors, rest = [], p - 1
    for divisor in range(2, min(_TRIAL_DIVISORS, p)):
        if rest % divisor == 0:
            factors.append(divisor)
            while rest % divisor == 0:
                rest //= divisor
    factors += [rest] * (rest > 1)
    candidates = count(non_square(p))
    return next(g for g in candidates if all(pow(g, (p - 1) // q, p) != 1 for q in factors))


def two_adicity(p: int) -> int:
    return ((p - 1) & (1 - p)).bit_length() - 1


def root_of_unity(p: int, log_order: int) -> int:
    return pow(non_square(p), p - 1 >> log_order, p)


def quick_factor(composite: int) -> int | None:
    from flint import fmpz

    factors = fmpz(composite).factor_smooth(_QUICK_FACTOR_BITS, proved=0)
    least = int(min(factor for factor, _ in factors))
    return least if least < composite else None


def nearest_odd_prime(number: int, bound: int) -> int:
    near = (n for step in count() for n in (number - step, number + step))
    return next(n for n in near if 2 < n < bound and n % 2 and is_probable_prime(n))
