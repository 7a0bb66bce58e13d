"""Remainders by any modulus f = x^m - t, as c + q t where q is the quotient.

With s = t/x^m, 1/f is x^-m (1 + s + s^2 + ...). In characteristic p that series is the product of
the sparse factors 1 + u + ... + u^(p - 1) for u = s, s^p, s^(p^2) and so on. The quotient is the
top of c times those factors, and only those that reach into it matter: one for a low middle term,
and log m for the highest. Where all those shifts cost more than two multiplications, the same two
steps are done as products with constants: Barrett's method.
"""

from collections import Counter
from collections.abc import Callable
from itertools import product

from etagen.algebra.small.field import FiniteField
from etagen.algebra.small.polynomial import terms
from etagen.ir import Address, Role, Routine
from etagen.kernels.small.coefficients import COEFFICIENTS
from etagen.kernels.small.polynomials import Part, Polynomial, Polynomials, Shifted

MAX_SHIFTED_TERMS = 200
"""A modulus with more is never reduced by shifts, so its factors are not worked out."""


class Reduction:
    def __init__(self, field: FiniteField) -> None:
        self._field = field
        self._degree = field.degree
        self._signed = COEFFICIENTS[field.characteristic].signed
        modulus = terms(field.modulus, field.characteristic)
        self._tail = {e: self._signed(-c) for e, c in modulus.items() if e < field.degree}

    def describe(self) -> str:
        """What `by_shifts` does."""
        shifts = ", ".join(map(str, sorted(self._tail, reverse=True)))
        return (
            f"The quotient q is the part from x^{self._degree} up, corrected for what its own "
            f"reduction pushes that high again. The remainder is the low part with one shifted "
            f"copy of q for each lower power in the modulus: {shifts}."
        )

    def shifted_lengths(self) -> list[int] | None:
        """The length of each shifted copy that `by_shifts` adds up for a product."""
        if len(self._tail) > MAX_SHIFTED_TERMS:
            return None
        quotient = self._degree - 1
        lengths = [quotient - gap for gaps in self._factors(quotient) for gap in gaps if gap]
        return lengths + [min(quotient, self._degree - exponent) for exponent in self._tail]

    def by_shifts(self, ops: Polynomials[Part], wide: Polynomial[Part]) -> Polynomial[Part]:
        length = wide.length - self._degree
        if length <= 0:
            return wide
        with ops.builder.naming("quotient"):
            quotient = ops.shifted_sum([Shifted(wide, -self._degree)], length)
            for gaps in self._factors(length):
                copies = [Shifted(quotient, -gap, sign) for gap, sign in gaps.items()]
                quotient = ops.shifted_sum(copies, length)
        with ops.builder.naming("remainder"):
            multiples = [Shifted(quotient, *term) for term in self._tail.items()]
            return ops.shifted_sum([Shifted(wide), *multiples], self._degree)

    def by_products(
        self,
        ops: Polynomials[Part],
        wide: Address,
        multiply: Routine,
        constant: Callable[[int, str], Address],
    ) -> Polynomial[Part]:
        builder, field, m = ops.builder, self._field, self._degree
        quotient = ops.buffer("q", Role.LOCAL, m)
        product = ops.buffer("product", Role.LOCAL, 2 * m - 1)

        def top(address: Address) -> Polynomial[Part]:
            return ops.shifted_sum([Shifted(ops.load(address, 2 * m - 1), -m)], m)

        with builder.naming("quotient"):
            ops.store(quotient, top(wide), m)
            factor = constant(field.reciprocal - field.order, "reciprocal")
            builder.call(multiply, product, quotient, factor, comment="by x^2m / f - x^m")
            ops.store(quotient, ops.add(ops.load(quotient, m), top(product)))
        tail = constant(field.neg(field.modulus - field.order), "modulus_tail")
        builder.call(multiply, product, quotient, tail, comment="by x^m - f")
        with builder.naming("remainder"):
            return ops.shifted_sum([Shifted(ops.load(c, 2 * m - 1)) for c in (wide, product)], m)

    def _factors(self, length: int) -> list[dict[int, int]]:
        """The signs by shift down, of each factor that changes a quotient of this length."""
        p, factors = self._field.characteristic, []
        power = {self._degree - exponent: sign for exponent, sign in self._tail.items()}
        while power := {gap: sign for gap, sign in power.items() if gap < length}:
            factor = {0: 1}
            for _ in range(p - 1):
                times_u = Counter({0: 1})
                for (gap, sign), (other_gap, other_sign) in product(factor.items(), power.items()):
                    times_u[gap + other_gap] += sign * other_sign
                factor = {g: self._signed(n) for g, n in times_u.items() if n % p and g < length}
            factors.append(factor)
            power = {p * gap: sign for gap, sign in power.items()}
        return factors
