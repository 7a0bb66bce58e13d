"""What comes from repeated Frobenius maps in F_q: inverses, and roots of equations."""

from itertools import accumulate
from operator import xor

from etagen.algebra.small.field import FiniteField
from etagen.formulas.small.vectors import Fq, is_binary, parameters
from etagen.language import Element, constant, field, repeat, select
from etagen.language.evaluator import evaluator
from etagen.language.routines import library_routine as routine
from etagen.language.values import Solution


def frobenius_power(elements: Fq, times: int, *, recurs: bool = False) -> Fq:
    """Each element to the power p^times. They share one loop, so that their work overlaps.

    A distance that `recurs` may get a leap of its own.
    """
    leaps = evaluator().leaps(times, recurs=recurs)
    times = times % field().degree if leaps and field().is_field else times
    for length in leaps:
        elements, times = tuple(a.kernel(f"leap_{length}") for a in elements), times - length
    if times == 0:
        return elements

    def step(power: Fq) -> Fq:
        return tuple(map(Element.frobenius if times > 0 else Element.root, power))

    return repeat(abs(times) - 1, step, step(elements))


def _sum_chain(a: Element, terms: int, stride: int) -> Element:
    """As `norm_chain`, but their sum."""
    total, length = a, 1
    for bit in f"{terms:b}"[1:]:
        total = (frobenius_power((total,), stride * length)[0] + total).reduced(f"s_{2 * length}")
        length *= 2
        if bit == "1":
            length += 1
            total = (frobenius_power((total,), stride)[0] + a).reduced(f"s_{length}")
    return total


def norm_chain(a: Element, terms: int, stride: int = 1) -> Element:
    """The product of a^(p^(stride * i)) for i < terms, by the chain of Itoh and Tsujii."""
    power, length = a, 1
    for bit in f"{terms:b}"[1:]:
        (shifted,) = frobenius_power((power,), stride * length)
        length *= 2
        power = shifted.times(power).reduced(f"a_{length}")
        if bit == "1":
            (shifted,) = frobenius_power((power,), stride)
            length += 1
            power = shifted.times(a).reduced(f"a_{length}")
    return power


@routine(
    "r = 1/a, or 0 for a = 0, as a power of a by the chain of Itoh and Tsujii. "
    "The comments write a_k for the product of a's first k conjugates.",
    counts_as="inversion",
)
def inv(a: Element) -> Element:
    if evaluator().has_inverse:
        return a.kernel("inverse")
    others = norm_chain(a, field().degree - 1).frobenius()
    if is_binary():
        return others
    # The norm is 1 or -1, and so its own inverse.
    return a.times(others).reduced("norm").times(others)


@routine(
    "r = the square root of a whose lowest non-zero trit is 1, or 0 if there is none. Up to its "
    "sign, it is a^((q + 1)/4), or a (a^6)^(1 + 9 + ...)."
)
def square_root(a: Element) -> Solution[Element]:
    """For characteristic three and an odd degree."""
    sixth = a.times(a).reduced("square").frobenius()
    z = norm_chain(sixth, field().degree // 2, stride=2).times(a).reduced("z")
    exists = (z.times(z) - a).reduced("defect").is_zero()
    return Solution(select(exists, select(z.is_odd(), -z, z), 0), exists)


@routine("r = the z with z^2 + z = a and constant coefficient 0, or 0 if there is none.")
def solve_quadratic(a: Element) -> Solution[Element]:
    """For characteristic two."""
    if evaluator().has_quadratic_table:
        z = a.kernel("quadratic_root")
    elif field().degree % 2:
        z = _sum_chain(a, (field().degree + 1) // 2, stride=2)
    else:
        z = _twisted_trace(a)
    exists = a.trace().is_zero()
    return Solution(select(exists, select(z.is_odd(), z + 1, z), 0), exists)


@routine(
    "r = the z with z^3 - z = a and trace 0, for an a of trace 0. Up to a constant, it is m times "
    "the sum of i a^(3^i) over i < m."
)
def solve_cubic(a: Element) -> Element:
    """For characteristic three, and a degree that it does not divide."""
    m, cube = field().degree, a.frobenius()
    z = a.root() if m % 3 == 2 else constant(0)
    if m > 3:
        z += _sum_chain((cube - cube.frobenius()).reduced("three_terms"), m // 3, stride=3)
    z = z.reduced("z")
    return m % 3 * z - z.trace()


def _twisted_trace(a: Element) -> Element:
    """The sum of a^(2^i) d^(2^j) over i < j < m, for a d of trace 1.

    With z and s the sums of those terms and of a^(2^i) below k, both double k in one
    multiplication: the new terms are the old ones shifted, and s times the new conjugates of d.
    """
    partial_traces = _partial_traces(parameters().domain)

    def conjugates(start: int, stop: int) -> Element:
        return constant(partial_traces[start] ^ partial_traces[stop], f"d_below_{stop}")

    z, s, length = constant(0), a, 1
    for bit in f"{field().degree:b}"[1:]:
        shifted_z, shifted_s = frobenius_power((z, s), length)
        z = (z + shifted_z + s * conjugates(length, 2 * length)).reduced("z")
        s = (s + shifted_s).reduced("s")
        length *= 2
        if bit == "1":
            z = (z + s * conjugates(length, length + 1)).reduced("z")
            s = (s.frobenius() + a).reduced("s")
            length += 1
    return z


def _partial_traces(algebra: FiniteField) -> list[int]:
    """Entry k is the sum of d^(2^j) over j < k, for the lowest power d of x with trace 1."""
    lowest = algebra.basis_traces & -algebra.basis_traces
    conjugates = accumulate(range(algebra.degree - 1), lambda d, _: algebra.sqr(d), initial=lowest)
    return list(accumulate(conjugates, xor, initial=0))
