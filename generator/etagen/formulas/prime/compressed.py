"""Powers by a sparse exponent, after Karabina, "Squaring in Cyclotomic Subgroups".

Four of the six coefficients of a square depend on those four alone. So a long run of squarings
leaves the other two out, and divides once at the end to get them back.
"""

from functools import reduce
from itertools import accumulate

from etagen.formulas.chains import Chains, signed_bits
from etagen.formulas.prime.base import inv, mul
from etagen.formulas.prime.fp2 import Fp2, like
from etagen.formulas.prime.tower import Numbers, karabina_square
from etagen.language import repeat, select
from etagen.language.routines import library_routine as routine

_DECOMPRESSION_COST = 4
_INVERSION_COST = 20
_MULTIPLICATION_COST = 10
"""All three count what one compressed squaring saves."""


@routine("r = the coefficients of v, v^2, w and v^2 w in f^2, from those of the cyclotomic f.")
def compressed_sqr(g: Numbers) -> Numbers:
    return karabina_square(g)


@routine("r = the numerator and denominator of the coefficient of vw, from the four kept.")
def missing_fraction(g: Numbers) -> Numbers:
    a, b, c, d = g
    usual = (d.square().times_xi() + 3 * a.square() - 2 * b).reduced("usual")
    is_special = c.is_zero()
    return select(is_special, 2 * (a * d), usual), select(is_special, b, 4 * c)


@routine("r = the cyclotomic f, from its four kept coefficients and that of vw.")
def decompressed(g: Numbers, vw: Fp2) -> Numbers:
    a, b, c, d = g
    inner = (2 * vw.square() + c * d - 3 * (a * b)).reduced("inner")
    return inner.times_xi() + like(vw, 1), a, b, c, vw, d


def sparse_power(group: Chains[Numbers], f: Numbers, exponent: int) -> Numbers | None:
    """None if the usual way costs less."""
    digits = {i: digit for i, digit in enumerate(reversed(signed_bits(exponent))) if digit}
    positions = [position for position in digits if position]
    savings = [p - _DECOMPRESSION_COST * n for n, p in enumerate(positions, 1)]
    extra = len(digits) - 1 - group.multiplications(exponent)
    if max(savings, default=0) <= _INVERSION_COST + _MULTIPLICATION_COST * extra:
        return None
    compressed = positions[: savings.index(max(savings)) + 1]
    powers = {0: f, **dict(zip(compressed, _squares(f, compressed), strict=True))}
    for position in positions[len(compressed) :]:
        powers[position] = group.squared(powers[max(powers)], position - max(powers))
    factors = (group.power(powers[position], digit) for position, digit in digits.items())
    return reduce(group.multiply, factors)


def _squares(f: Numbers, positions: list[int]) -> list[Numbers]:
    """f^(2^position) for each. A denominator is zero only if f is 1, and then all are."""
    rows: list[Numbers] = [(f[1], f[2], f[3], f[5])]
    for before, position in zip([0, *positions], positions, strict=False):
        rows.append(repeat(position - before - 1, compressed_sqr, compressed_sqr(rows[-1])))
    numerators, denominators = zip(*map(missing_fraction, rows[1:]), strict=True)
    products = list(accumulate(denominators, mul))
    inverse, squares = inv(products[-1]), []
    for index in reversed(range(len(positions))):
        own = mul(inverse, products[index - 1]) if index else inverse
        inverse = mul(inverse, denominators[index]) if index else inverse
        squares.append(decompressed(rows[index + 1], mul(numerators[index], own)))
    return squares[::-1]
