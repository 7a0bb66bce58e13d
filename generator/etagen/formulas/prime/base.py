"""Inverses and square roots in F_p and F_p^2."""

from typing import Any, NamedTuple

from etagen.formulas.chains import Chains
from etagen.formulas.prime.fp2 import Fp2, N, parameters, routine_by_degree, times
from etagen.language import Element, Mask, field, select
from etagen.language.evaluator import evaluator
from etagen.language.routines import library_routine as routine
from etagen.language.values import Solution

_FIELDS = ("fp", "fp2")


@routine_by_degree(_FIELDS, "r = a * b.")
def mul(a: N, b: N) -> N:
    return a * b


@routine_by_degree(_FIELDS, "r = a^2.")
def sqr(a: N) -> N:
    return a.square()


UNITS: Chains[Any] = Chains(mul, sqr)


@routine_by_degree(_FIELDS, "r = 1/a, or 0 for a = 0.")
def inv(a: N) -> N:
    if isinstance(a, Fp2):
        return a.conjugate() * a.norm().reduced("norm").inverse()
    return a.kernel("inverse") if evaluator().has_inverse else a ** (field().order - 2)


class SomeRoot(NamedTuple):
    root: Element
    is_square: Mask


@routine(
    "r = whether a is a square, and a root of a, or else of beta a, by Tonelli and Shanks. Every "
    "step is taken, and a selection keeps it or not."
)
def fp_some_root(a: Element) -> SomeRoot:
    p, beta = field().order, parameters().beta
    twos = ((p - 1) & (1 - p)).bit_length() - 1
    odd = (p - 1) >> twos
    half = a ** (odd // 2)
    root = mul(half, a).reduced("root")
    # Throughout, root^2 = a * error, and each step halves the order of the error.
    error, factor = mul(half, root).reduced("error"), pow(beta, odd, p)
    keep = is_square = ~(UNITS.squared(error, twos - 1) + 1).is_zero()
    root = select(is_square, root, times(root, (pow(beta, (odd + 1) // 2, p), 0), "root_of_beta"))
    for order in range(twos - 1, 0, -1):
        error = select(keep, error, times(error, (factor, 0), f"unity_{order + 1}"))
        keep = (UNITS.squared(error, order - 1) - 1).is_zero()
        root = select(keep, root, times(root, (factor, 0), f"unity_{order + 1}"))
        factor = factor * factor % p
    return SomeRoot(root, is_square)


def is_square(a: N) -> Mask:
    return fp_some_root(a.norm() if isinstance(a, Fp2) else a).is_square


@routine_by_degree(_FIELDS, "r = a square root of a, and whether there is one.")
def either_root(a: N) -> Solution[N]:
    """In F_p^2, with n^2 the norm and d = (a0 + n)/2, the root x + yi has x^2 or beta y^2 = d."""
    if isinstance(a, Element):
        return Solution(*fp_some_root(a))
    p, beta = field().order, parameters().beta
    modulus, exists = fp_some_root(a.norm().reduced("norm"))
    half = times(a.re + modulus, ((p + 1) // 2, 0), "half").reduced("d")
    root, is_real = fp_some_root(select(half.is_zero(), a.re, half))
    root = select(is_real, root, times(root, (pow(beta, -1, p), 0), "over_beta"))
    other = mul(a.im, inv(2 * root))
    return Solution(select(is_real, Fp2(root, other), Fp2(other, root)), exists)


@routine_by_degree(_FIELDS, "r = the square root of a whose sgn0 is `odd`, or 0 if there is none.")
def signed_root(a: N, odd: Mask) -> Solution[N]:
    root, exists = either_root(a)
    return Solution(select(exists, select(root.is_odd() ^ odd, -root, root), 0), exists)
