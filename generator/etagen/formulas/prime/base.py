"""Inverses and square roots in F_p and F_p^2."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from etagen.formulas.chains import Chains
from etagen.formulas.prime.fp2 import Fp2, N, like, parameters, routine_by_degree, times
from etagen.language import Element, Mask, constant, field, scan, select
from etagen.language.evaluator import evaluator
from etagen.language.routines import library_routine as routine
from etagen.language.values import Solution

_FIELDS = ("fp", "fp2")


@routine_by_degree(_FIELDS, "r = a * b.")
def mul(a: N, b: N) -> N:
    return a.times(b) if isinstance(a, Element) else a * b


@routine_by_degree(_FIELDS, "r = a^2.")
def sqr(a: N) -> N:
    return a.times(a) if isinstance(a, Element) else a.square()


UNITS: Chains[Any] = Chains(mul, sqr)


@routine_by_degree(_FIELDS, "r = 1/a, or 0 for a = 0.")
def inv(a: N) -> N:
    if isinstance(a, Fp2):
        return a.conjugate() * a.norm().reduced("norm").inverse()
    return a.kernel("inverse") if evaluator().has_inverse else a ** (field().order - 2)


@routine_by_degree(_FIELDS, "r = 1/a and 1/b by one inversion, with 0 for 1/0.")
def inv_of_both(a: N, b: N) -> tuple[N, N]:
    a_or_1, b_or_1 = (select(x.is_zero(), like(x, 1), x) for x in (a, b))
    inverse = inv(mul(a_or_1, b_or_1))
    over_a, over_b = mul(inverse, b_or_1), mul(inverse, a_or_1)
    return select(a.is_zero(), a, over_a), select(b.is_zero(), b, over_b)


class InverseRoot(NamedTuple):
    """Of a. Its value s has s^2 a = 1, or beta if a is no square. So sa is a root of a, or of
    beta a. Zero is a square."""

    value: Element
    is_square: Mask


def _two_adic_part() -> tuple[int, int]:
    """p - 1 is this power of two times this odd number."""
    p = field().order
    twos = ((p - 1) & (1 - p)).bit_length() - 1
    return twos, (p - 1) >> twos


def _divided_by_power(a: Element, bits: Sequence[Mask], order: int) -> Element:
    """By g^e, for the e with these bits and the generator g of the subgroup of order 2^order."""

    def step(total: Element, factor: Element, bit: Mask) -> tuple[Element, Element]:
        return select(bit, mul(total, factor), total), sqr(factor)

    (twos, odd), p = _two_adic_part(), field().order
    factor = constant(pow(parameters().beta, -odd << twos - order, p), f"over_unity_{order}")
    return scan(bits, step, (a, factor))[0]


@routine(
    lambda order, **_: (
        f"r = the bits of a's logarithm in the subgroup of order 2^{order}, the lowest first: one "
        "half and then the other, after Pohlig and Hellman."
    ),
    "fp_logarithm_of_{order}_bits",
)
def _logarithm(a: Element, order: int) -> tuple[Mask, ...]:
    if order == 1:
        return ((a + 1).is_zero(),)
    low = _logarithm(UNITS.squared(a, order - order // 2), order // 2)
    return *low, *_logarithm(_divided_by_power(a, low, order), order - order // 2)


def _by_tonelli_and_shanks(a: Element, half: Element) -> InverseRoot:
    (twos, odd), p = _two_adic_part(), field().order
    # The order of the error, half^2 a, is a power of two. Half its logarithm corrects half.
    is_odd, *halved = _logarithm(mul(sqr(half), a).reduced("error"), twos)
    other = times(half, (pow(parameters().beta, (1 - odd) // 2, p), 0), "root_of_beta")
    return InverseRoot(_divided_by_power(select(is_odd, other, half), halved, twos), ~is_odd)


@routine("r = whether a is a square, and 1/sqrt(a) or else sqrt(beta/a), by Tonelli and Shanks.")
def fp_inverse_root(a: Element) -> InverseRoot:
    return _by_tonelli_and_shanks(a, a ** (_two_adic_part()[1] // 2))


@routine("r = each a times its b.", lambda a, **_: f"fp_{len(a)}_products")
def _products(a: Sequence[Element], b: Sequence[Element]) -> Sequence[Element]:
    return tuple(map(Element.times, a, b))


@routine("r = the square of each a.", lambda a: f"fp_{len(a)}_squares")
def _squares(a: Sequence[Element]) -> Sequence[Element]:
    return tuple(map(Element.times, a, a))


@routine(
    "r = what fp_inverse_root gives for each a. Their products do not wait for one another.",
    lambda a: f"fp_{len(a)}_inverse_roots",
)
def _several_inverse_roots(a: Sequence[Element]) -> Sequence[InverseRoot]:
    halves = Chains(_products, _squares).power(a, _two_adic_part()[1] // 2)
    return tuple(map(_by_tonelli_and_shanks, a, halves))


def inverse_roots(numbers: Iterable[Element]) -> Sequence[InverseRoot]:
    first, *others = numbers
    return _several_inverse_roots((first, *others)) if others else [fp_inverse_root(first)]


def norm(a: N) -> Element:
    """Down to F_p. It is a square just if a is."""
    return a.norm().reduced("norm") if isinstance(a, Fp2) else a


def over_beta(a: Element) -> Element:
    return times(a, (pow(parameters().beta, -1, field().order), 0), "over_beta")


@routine("r = (a0 + n)/2, or a0 if that is 0.")
def _half_trace(a: Fp2, n: Element) -> Element:
    half = times(a.re + n, ((field().order + 1) // 2, 0), "half").reduced("d")
    return select(half.is_zero(), a.re, half)


@routine("r = a root x + yi of a. It has x^2 = d or beta y^2 = d, and 2xy = a1.")
def _root_from_half_trace(a: Fp2, d: Element, of_d: InverseRoot) -> Fp2:
    root = mul(of_d.value, d)
    other = times(mul(of_d.value, a.im), ((field().order + 1) // 2, 0), "half").reduced("other")
    return select(of_d.is_square, Fp2(root, other), Fp2(other, over_beta(root)))


def roots_from_norms(squares: Sequence[N], roots_of_norms: Sequence[Element]) -> Sequence[Any]:
    """In F_p^2 each takes one more power, and no inversion."""
    if isinstance(squares[0], Element):
        return roots_of_norms
    halves = list(map(_half_trace, squares, roots_of_norms))
    return list(map(_root_from_half_trace, squares, halves, inverse_roots(halves)))


@routine_by_degree(_FIELDS, "r = a square root of a, and whether there is one.")
def either_root(a: N) -> Solution[N]:
    inverse, exists = fp_inverse_root(norm(a))
    return Solution(roots_from_norms([a], [mul(inverse, norm(a))])[0], exists)


@routine("r = the even square root of a, or 0 if there is none.")
def fp_even_root(a: Element) -> Solution[Element]:
    root, exists = either_root(a)
    return Solution(select(exists, select(root.is_odd(), -root, root), 0), exists)
