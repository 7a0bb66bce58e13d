"""Exact bounds on lazy sums and products.

A value is kept as a polynomial in the reduced elements that it came from. So what Karatsuba's
method cancels also cancels here: (a + b)(c + d) - ac - bd is known to lie between 0 and 2p^2.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count, product
from math import prod

_Atom = tuple[int, int]
"""An unknown from 0 up: its serial number and its largest value."""

_serials = count()


@dataclass(frozen=True)
class Form:
    terms: Mapping[tuple[_Atom, ...], int]

    @staticmethod
    def unknown(largest: int) -> "Form":
        return Form({((next(_serials), largest),): 1})

    @staticmethod
    def known(value: int) -> "Form":
        return Form({(): value})

    @staticmethod
    def sum(multiples: Iterable[tuple[int, "Form"]]) -> "Form":
        total: dict[tuple[_Atom, ...], int] = defaultdict(int)
        for factor, form in multiples:
            for monomial, coefficient in form.terms.items():
                total[monomial] += factor * coefficient
        return Form({monomial: c for monomial, c in total.items() if c})

    def __mul__(self, other: "Form") -> "Form":
        pairs = product(self.terms.items(), other.terms.items())
        return Form.sum((c * d, Form({tuple(sorted(m + n)): 1})) for (m, c), (n, d) in pairs)

    @property
    def extent(self) -> tuple[int, int]:
        """No value is below the first or above the second."""
        ends = [c * prod(largest for _, largest in m) for m, c in self.terms.items() if m]
        constant = self.terms.get((), 0)
        return constant + sum(e for e in ends if e < 0), constant + sum(e for e in ends if e > 0)

    def describe(self, p: int, power: int) -> str:
        """Its extent in multiples of this power of p, rounded outward to hundredths."""
        (low, high), unit = self.extent, "p" if power == 1 else f"p^{power}"
        least, most = min(100 * low // p**power, 0), 100 * high // p**power + 1
        lower = f"from {least / 100:.10g}{unit}, " * (least < 0)
        return f"{lower}below {f'{most / 100:.10g}' * (most != 100)}{unit}"
