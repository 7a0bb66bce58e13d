"""The final exponentiation, and the group that it leads to."""

from functools import reduce

from etagen.formulas.chains import Chains
from etagen.formulas.prime.compressed import sparse_power
from etagen.formulas.prime.fp2 import parameters
from etagen.formulas.prime.tower import Numbers, fp12_inv, fp12_mul, fp12_one
from etagen.formulas.prime.tower import cyclotomic_sqr as square
from etagen.formulas.prime.tower import fp12_conjugate as conjugate
from etagen.formulas.prime.tower import fp12_frobenius as frobenius
from etagen.formulas.prime.tower import fp12_frobenius_twice as frobenius_twice
from etagen.language import Mask, equal
from etagen.language.evaluator import evaluator
from etagen.language.routines import library_routine as routine

_CYCLOTOMIC = Chains(fp12_mul, square, conjugate)


def _product(*factors: Numbers) -> Numbers:
    return reduce(fp12_mul, factors)


def _canonical(f: Numbers) -> Numbers:
    return tuple(part.canonical() for part in f)


@routine("r = f^u in the cyclotomic subgroup, for the curve's parameter u.")
def cyclotomic_pow_u(f: Numbers) -> Numbers:
    u = parameters().curve.u
    power = sparse_power(_CYCLOTOMIC, f, u) if evaluator().has_inverse else None
    return power or _CYCLOTOMIC.power(f, u)


@routine("r = f^((p^6 - 1)(p^2 + 1)), which lies in the cyclotomic subgroup.")
def easy_part(f: Numbers) -> Numbers:
    unitary = fp12_mul(conjugate(f), fp12_inv(f))
    return fp12_mul(frobenius_twice(unitary), unitary)


def _hard_part_of_bn(f: Numbers) -> Numbers:
    """After Scott et al., "On the Final Exponentiation for Calculating Pairings"."""
    once = cyclotomic_pow_u(f)
    twice = cyclotomic_pow_u(once)
    thrice = cyclotomic_pow_u(twice)
    # The result is y0 y1^2 y2^6 y3^12 y4^18 y5^30 y6^36, and all but y0 and y2 are inverses.
    low = _product(square(fp12_mul(thrice, frobenius(thrice))), once, frobenius(twice), twice)
    high = square(_product(frobenius(once), twice, low))
    high = square(_product(high, low, conjugate(frobenius_twice(twice))))
    image = frobenius(f)
    inverse = fp12_mul(square(fp12_mul(high, f)), high)
    return _product(conjugate(inverse), image, frobenius_twice(fp12_mul(f, image)))


def _hard_part_of_bls12(base: Numbers) -> Numbers:
    """base^((u - 1)(u + p)(u^2 + p^2 - 1)), after Hayashida, Hayasaka and Teruya."""
    a = fp12_mul(cyclotomic_pow_u(base), conjugate(base))
    b = fp12_mul(cyclotomic_pow_u(a), frobenius(a))
    return _product(cyclotomic_pow_u(cyclotomic_pow_u(b)), frobenius_twice(b), conjugate(b))


@routine("r = f^((p^12 - 1)/r) exactly, with every coefficient below p.")
def final_exponentiation(f: Numbers) -> Numbers:
    curve, f = parameters().curve, easy_part(f)
    if curve.family == "bn":
        return _canonical(_hard_part_of_bn(f))
    return _canonical(fp12_mul(_hard_part_of_bls12(_CYCLOTOMIC.power(f, (curve.u - 1) // 3)), f))


@routine(
    "r = the cube of the final exponentiation, which costs less on a BLS12 curve, and is 1 just "
    "as often."
)
def check_exponentiation(f: Numbers) -> Numbers:
    f = easy_part(f)
    base = fp12_mul(cyclotomic_pow_u(f), conjugate(f))
    return _canonical(_product(_hard_part_of_bls12(base), square(f), f))


@routine(
    "r = whether f has the order r or 1. It must be cyclotomic and have f^p = f^(t - 1), for "
    "the curve's trace t, after Scott."
)
def gt_is_in_subgroup(f: Numbers) -> Mask:
    curve, twice = parameters().curve, frobenius_twice(f)
    power = cyclotomic_pow_u(f)
    if curve.family == "bn":
        power = _CYCLOTOMIC.power(cyclotomic_pow_u(power), 6)
    is_cyclotomic = equal(fp12_mul(frobenius_twice(twice), f), twice)
    return equal(fp12_mul(f, conjugate(f)), fp12_one()) & is_cyclotomic & equal(frobenius(f), power)
