"""F_p^12 = F_p^6[w]/(w^2 - v) over F_p^6 = F_p^2[v]/(v^3 - xi).

An element is six numbers of F_p^2, for 1, v, v^2, w, vw and v^2 w. Each routine reduces once for
each coefficient of its result, after Aranha et al., "Faster Explicit Formulas for Computing
Pairings over Ordinary Curves".
"""

from collections.abc import Sequence
from itertools import combinations

from etagen.formulas.prime.base import inv
from etagen.formulas.prime.fp2 import Fp2, parameters, times
from etagen.language import constant
from etagen.language.routines import library_routine as routine

POWERS_OF_W = (0, 2, 4, 1, 3, 5)

Numbers = tuple[Fp2, ...]
Sparse = Sequence[Fp2 | None]
"""Coefficients, with None for one that is known to be zero."""


def _total(*terms: Fp2 | None) -> Fp2 | None:
    present = [term for term in terms if term is not None]
    return sum(present[1:], present[0]) if present else None


def _held(a: Sparse) -> list[Fp2 | None]:
    return [part and part.held() for part in a]


def _add(*rows: Sparse) -> list[Fp2 | None]:
    return [_total(*column) for column in zip(*rows, strict=True)]


def _neg(a: Sparse) -> list[Fp2 | None]:
    return [part and -part for part in a]


def _times_v(a: Sparse) -> list[Fp2 | None]:
    return [a[2] and a[2].times_xi(), a[0], a[1]]


def fp12_one() -> Numbers:
    return tuple(Fp2(constant(int(index == 0)), constant(0)) for index in range(6))


def dense(a: Sparse) -> Numbers:
    return tuple(part for part in a if part is not None)


def polynomial_product(a: Sparse, b: Sparse) -> list[Fp2 | None]:
    """Wide, modulo x^n - xi. A pair of terms that both factors have goes by Karatsuba."""
    n, a, b = len(a), _held(a), _held(b)
    both = {i: (x, y) for i, (x, y) in enumerate(zip(a, b, strict=True)) if x and y}
    diagonal = {i: (x * y).held() for i, (x, y) in both.items()}
    columns: list[list[Fp2]] = [[] for _ in range(2 * n)]
    for i, product in diagonal.items():
        columns[2 * i].append(product)
    for i, j in combinations(range(n), 2):
        if i in both and j in both:
            left, right = (x + y for x, y in zip(both[i], both[j], strict=True))
            columns[i + j].append(left * right - diagonal[i] - diagonal[j])
        else:
            columns[i + j] += [x * y for x, y in ((a[i], b[j]), (a[j], b[i])) if x and y]
    above = (_total(*column) for column in columns[n:])
    return [
        _total(*low, high and high.times_xi()) for low, high in zip(columns, above, strict=False)
    ]


def product(f: Sparse, g: Sparse) -> Numbers:
    """Wide, by Karatsuba over F_p^6."""
    low = _held(polynomial_product(f[:3], g[:3]))
    high = _held(polynomial_product(f[3:], g[3:]))
    cross = polynomial_product(_add(f[:3], f[3:]), _add(g[:3], g[3:]))
    return dense([*_add(low, _times_v(high)), *_add(cross, _neg(low), _neg(high))])


@routine("r = f * g in F_p^12, by Karatsuba on every level of the tower.")
def fp12_mul(f: Numbers, g: Numbers) -> Numbers:
    return product(f, g)


@routine("r = f^2 in F_p^12: (a + bw)^2 = (a + b)(a + vb) - (1 + v)ab + 2abw.")
def fp12_sqr(f: Numbers) -> Numbers:
    a, b = f[:3], f[3:]
    cross = _held(polynomial_product(a, b))
    mixed = polynomial_product(_add(a, b), _add(a, _times_v(b)))
    return dense([*_add(mixed, _neg(cross), _neg(_times_v(cross))), *_add(cross, cross)])


@routine("r = f^(p^6), which is 1/f in the cyclotomic subgroup.")
def fp12_conjugate(f: Numbers) -> Numbers:
    return *f[:3], *(-part for part in f[3:])


@routine("r = a * b in F_p^6.")
def fp6_mul(a: Numbers, b: Numbers) -> Numbers:
    return dense(polynomial_product(a, b))


@routine("r = 1/a in F_p^6: the adjugate over the norm.")
def fp6_inv(a: Numbers) -> Numbers:
    adjugate = (
        (a[0].square() - (a[1] * a[2]).times_xi()).reduced("c0"),
        (a[2].square().times_xi() - a[0] * a[1]).reduced("c1"),
        (a[1].square() - a[0] * a[2]).reduced("c2"),
    )
    norm = a[0] * adjugate[0] + (a[2] * adjugate[1] + a[1] * adjugate[2]).times_xi()
    scale = inv(norm.reduced("norm"))
    return tuple(part * scale for part in adjugate)


@routine("r = 1/f in F_p^12: 1/(a + bw) = (a - bw)/(a^2 - vb^2).")
def fp12_inv(f: Numbers) -> Numbers:
    a, b = f[:3], f[3:]
    scale = fp6_inv(dense(_add(fp6_mul(a, a), _neg(_times_v(fp6_mul(b, b))))))
    return *fp6_mul(a, scale), *dense(_neg(fp6_mul(b, scale)))


def _frobenius(f: Numbers, power: int) -> Numbers:
    factors = parameters().curve.frobenius_coefficients(power)
    return tuple(
        times(part.conjugate() if power % 2 else part, factors[j], f"frobenius_{power}_w{j}")
        for part, j in zip(f, POWERS_OF_W, strict=True)
    )


@routine("r = f^p in F_p^12.")
def fp12_frobenius(f: Numbers) -> Numbers:
    return _frobenius(f, 1)


@routine("r = f^(p^2) in F_p^12.")
def fp12_frobenius_twice(f: Numbers) -> Numbers:
    return _frobenius(f, 2)


def _fp4_square(a: Fp2, b: Fp2) -> tuple[Fp2, Fp2]:
    """(a + bs)^2 for s = w^3, where s^2 = xi."""
    low, high = a.square().held(), b.square().held()
    return (low + high.times_xi()).reduced(), ((a + b).square() - low - high).reduced()


def karabina_square(g: Numbers) -> Numbers:
    """The coefficients of v, v^2, w and v^2 w in a cyclotomic square, from the same four."""
    b, c = _fp4_square(g[2], g[1]), _fp4_square(g[0], g[3])
    return (
        3 * b[0] - 2 * g[0],
        3 * c[0] - 2 * g[1],
        3 * c[1].times_xi() + 2 * g[2],
        3 * b[1] + 2 * g[3],
    )


@routine("r = f^2 in the cyclotomic subgroup, by three squares in F_p^4, after Granger and Scott.")
def cyclotomic_sqr(f: Numbers) -> Numbers:
    a, kept = _fp4_square(f[0], f[4]), karabina_square((f[1], f[2], f[3], f[5]))
    return 3 * a[0] - 2 * f[0], *kept[:3], 3 * a[1] + 2 * f[4], kept[3]
