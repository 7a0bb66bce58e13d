"""The tower F_q^6 = F_q[s, t]/(s^2 + 1, t^3 - t - b), for m coprime to 6.

The papers write sigma for s and rho for t. An element is a tuple in the basis
(1, s, t, st, t^2, st^2): as A + Bs over F_q^3, A is its even entries and B its odd ones.
"""

from collections.abc import Sequence

from etagen.formulas.small.powers import inv
from etagen.formulas.small.vectors import Fq, add, neg, parameters, reduce_each, sub
from etagen.language import Element
from etagen.language.evaluator import evaluator
from etagen.language.routines import library_routine as routine


def from_halves(a: Fq, b: Fq) -> Fq:
    """A + Bs."""
    return tuple(part for pair in zip(a, b, strict=True) for part in pair)


def conjugate(f: Fq) -> Fq:
    """f^(q^3)."""
    return from_halves(f[::2], neg(f[1::2]))


def twist(f: Fq, times: int) -> Fq:
    """What cubing so many times does to the basis; the coefficients are cubed apart."""
    c = times * parameters().b % 3

    def moved(a: Fq) -> Fq:
        low = a[0] + c * a[1] + c * c % 3 * a[2]
        return low, a[1] - c * a[2], a[2]

    twisted = from_halves(moved(f[::2]), moved(f[1::2]))
    return conjugate(twisted) if times % 2 else twisted


def fold(c: Sequence[Element]) -> Fq:
    """A polynomial of degree 4 in t, modulo t^3 = t + b."""
    b = parameters().b
    return c[0] + b * c[3], c[1] + c[3] + b * c[4], c[2] + c[4]


@routine("r = a * c in F_q^2, where s^2 = -1.")
def fq2_mul(a: Fq, c: Fq) -> Fq:
    low, high = a[0] * c[0], a[1] * c[1]
    return low - high, (a[0] + a[1]) * (c[0] + c[1]) - low - high


@routine("r = a * c in F_q^3, by Karatsuba.")
def fq3_mul(a: Fq, c: Fq) -> Fq:
    d = reduce_each(tuple(x * y for x, y in zip(a, c, strict=True)), "d")

    def cross(i: int, j: int) -> Element:
        return ((a[i] + a[j]) * (c[i] + c[j]) - d[i] - d[j]).reduced(f"x{i}{j}")

    return fold((d[0], cross(0, 1), cross(0, 2) + d[1], cross(1, 2), d[2]))


@routine("r = the adjugate c of n in F_q^3, and then the norm n * c, which is in F_q.")
def fq3_adjugate(n: Fq) -> Fq:
    b = parameters().b
    e, middle = (n[0] + n[2]).reduced("e"), (n[1] * n[1]).reduced("n1_sq")
    adjugate = (
        e * e - middle - b * (n[1] * n[2]),
        b * (n[2] * n[2]) - n[0] * n[1],
        middle - n[2] * e,
    )
    c = reduce_each(adjugate, "c")
    return *c, n[0] * c[0] + b * (n[2] * c[1] + n[1] * c[2])


@routine("r = 1/n in F_q^3: the adjugate over the norm.")
def fq3_inv(n: Fq) -> Fq:
    *adjugate, norm = reduce_each(fq3_adjugate(n), "c")
    scale = inv(norm).reduced("scale")
    return tuple(part.times(scale) for part in adjugate)


def evaluated(f: Fq, name: str) -> list[Fq]:
    """The values of f, as a polynomial over F_q^2, at t = 1, s, -1 and -s."""
    even = reduce_each(add(f[:2], f[4:]), f"{name}_even")
    odd = reduce_each(sub(f[:2], f[4:]), f"{name}_odd")
    turned = -f[3], f[2]
    return [add(even, f[2:4]), add(odd, turned), sub(even, f[2:4]), sub(odd, turned)]


def fq2_products(a: Sequence[Fq], c: Sequence[Fq]) -> list[Fq]:
    products = evaluator().tower_products(a, c) or map(fq2_mul, a, c)
    return [reduce_each(product, f"p{i}") for i, product in enumerate(products)]


def interpolated(values: Sequence[Fq]) -> Fq:
    """The product with these `evaluated` values, and last this top coefficient."""
    p0, p1, p2, p3, top = values
    real = reduce_each(add(p0, p2), "real")
    imaginary = reduce_each(add(p1, p3), "imag")
    d, other = reduce_each(sub(p0, p2), "d"), reduce_each(sub(p1, p3), "e")
    j = -other[1], other[0]
    powers = sub(add(real, imaginary), top), sub(d, j), sub(real, imaginary), add(d, j), top
    return from_halves(*(fold(half) for half in zip(*powers, strict=True)))


@routine("r = f * g in F_q^6, by interpolation at 1, s, -1, -s and infinity.")
def fq6_mul(f: Fq, g: Fq) -> Fq:
    return interpolated(fq2_products([*evaluated(f, "f"), f[4:]], [*evaluated(g, "g"), g[4:]]))


@routine("r = f^3 in F_q^6.")
def fq6_cube(f: Fq) -> Fq:
    return twist(tuple(map(Element.frobenius, f)), 1)


@routine("r = f^(q^3), which is 1/f in the target group.")
def fq6_conjugate(f: Fq) -> Fq:
    return conjugate(f)
