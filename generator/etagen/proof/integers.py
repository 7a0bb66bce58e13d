"""Exact reasoning on integers that come from sums, products and divisions by powers of two.

To cut t at bit k is to write t = 2^k q + r. Either of q and r can be taken as the new unknown:
- In terms of *remainders*, carries cancel down a chain, and each unknown has a known range. Bounds
  and congruences modulo p are read from that form.
- In terms of *quotients*, all coefficients are integers. That form shows what divides a value.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from heapq import heapify, heappop, heappush
from itertools import count

from flint import fmpq

from etagen.proof.graph import require

REMAINDERS, QUOTIENTS = 0, 1
_MOST_MULTIPLES = 3
_serials = count()


class Variable:
    """An integer in a range. In each of the two forms it is an unknown, or has a definition."""

    __slots__ = ("definitions", "factors", "high", "low", "serial")

    def __init__(self, low: int, high: int, *definitions: "Definition | None") -> None:
        self.low, self.high, self.serial = low, high, next(_serials)
        self.definitions = list(definitions or (None, None))
        self.factors: tuple[Sum, Sum] | None = None


ONE = Variable(1, 1)
Sum = dict[Variable, int]
Definition = Mapping[Variable, "int | fmpq"]
_Expanded = dict[tuple[Variable, ...], "int | fmpq"]
_Fact = tuple[_Expanded, int, int]


def number(value: int) -> Sum:
    return {ONE: value} if value else {}


def combined(*multiples: tuple[int, Sum]) -> Sum:
    total: Sum = defaultdict(int)
    for factor, own in multiples:
        for variable, coefficient in own.items():
            total[variable] += factor * coefficient
    return {variable: c for variable, c in total.items() if c}


def extent(value: Sum) -> tuple[int, int]:
    """From the ranges of its own variables."""
    low = sum(c * (v.low if c > 0 else v.high) for v, c in value.items())
    return low, sum(c * (v.high if c > 0 else v.low) for v, c in value.items())


def divided(value: Sum, bits: int, low: int, high: int) -> Sum:
    """Of a multiple of 2^bits, whose quotient is in this range."""
    if value.keys() <= {ONE}:
        return number(value.get(ONE, 0) >> bits)
    definition = {variable: fmpq(c, 1 << bits) for variable, c in value.items()}
    return {Variable(low, high, definition, definition): 1}


def unknown(
    low: int, high: int, weights: Sequence[int], ranges: Sequence[tuple[int, int]]
) -> list[Sum]:
    """The limbs of any number in a range. They have ranges too, and their weights are 2^n."""
    if low >= 0 and len(ranges) > 1 and not (ranges[0][0] or high >> weights[-1]):
        return [*unknown(low, high, weights[:-1], ranges[:-1]), {}]
    lower, quotient = [Variable(*own) for own in ranges[:-1]], Variable(*ranges[-1])
    below = {limb: 1 << weight for limb, weight in zip(lower, weights, strict=False)}
    whole = Variable(low, high, None, {**below, quotient: 1 << weights[-1]})
    rest = combined((1, {whole: 1}), (-1, below))
    least, most = extent(rest)
    top = max(-(-least >> weights[-1]), quotient.low), min(most >> weights[-1], quotient.high)
    return [*({limb: 1} for limb in lower), divided(rest, weights[-1], *top)]


class Integers:
    """One case of a proof. `path` says which way each decision goes, and grows by those that are
    met after its end."""

    def __init__(self, path: list[int]) -> None:
        self._path, self._decisions = path, 0
        self._assumed: list[tuple[Sum, int, int]] = []
        self._facts: list[_Fact] | None = None
        self._made: dict[object, Sum] = {}
        self._cuts: dict[Variable, tuple[Variable, Definition]] = {}
        """For a remainder: its quotient, and what that is if the remainder is 0."""

    def assume(self, value: Sum, low: int, high: int) -> None:
        self._assumed.append((value, low, high))
        self._facts = None

    def product(self, a: Sum, b: Sum) -> Sum:
        for x, y in ((a, b), (b, a)):
            if x.keys() <= {ONE}:
                return combined((x.get(ONE, 0), y))
        if (key := frozenset(frozenset(own.items()) for own in (a, b))) not in self._made:
            corners = [x * y for x in extent(a) for y in extent(b)]
            variable = Variable(min(corners), max(corners))
            variable.factors, self._made[key] = (a, b), {variable: 1}
        return self._made[key]

    def value(self, polynomial: Mapping[tuple[int, ...], int], operands: Sequence[Sum]) -> Sum:
        products = {
            m: reduce(self.product, (operands[i] for i in m), number(1)) for m in polynomial
        }
        return combined(*((c, products[monomial]) for monomial, c in polynomial.items()))

    def remainder(self, value: Sum, bits: int, *, may_fit: bool = True) -> Sum:
        """Modulo 2^bits. Only if it may fit is that looked into with care."""
        size = 1 << bits
        own = {v: c % size if v is ONE else c for v, c in value.items() if c % size}
        if (key := (frozenset(own.items()), bits)) not in self._made:
            low, high = extent(own)
            if low >> bits == high >> bits:
                self._made[key] = combined((1, own), (low >> bits, number(-size)))
            elif may_fit and (
                fitted := self.fitted(own, bits)
                or (len(own) < len(value) and self.fitted(value, bits))
            ):
                self._made[key] = fitted
            else:
                quotient = Variable(low >> bits, high >> bits)
                rest = Variable(0, size - 1, None, {**own, quotient: -size})
                self._cuts[rest] = quotient, {v: fmpq(c, size) for v, c in own.items()}
                self._made[key] = {rest: 1}
        return self._made[key]

    def fitted(self, value: Sum, bits: int) -> Sum | None:
        """Its remainder, if its quotient is always the same."""
        low, high = self.bounds(value)
        if low >> bits != high >> bits:
            return None
        start = low >> bits << bits
        return divided(combined((1, value), (-1, number(start))), 0, low - start, high - start)

    def upper_part(self, value: Sum, bits: int) -> Sum | None:
        """Its quotient, if its terms are some that stay below 2^bits and multiples of that."""
        upper = {v: c >> bits for v, c in value.items() if v is ONE or not c % (1 << bits)}
        if upper.keys() <= {ONE}:
            return None
        lower = combined((1, value), (-1 << bits, upper))
        low, high = (end >> bits for end in self.bounds(lower))
        return combined((1, upper), (low, number(1))) if low == high else None

    def quotient(self, value: Sum, bits: int, *, may_fit: bool = True) -> Sum:
        low, high = extent(value)
        rest = self.remainder(value, bits, may_fit=may_fit)
        return divided(combined((1, value), (-1, rest)), bits, low >> bits, high >> bits)

    def decide(self, bit: Sum) -> int:
        """Its value in this case."""
        low, high = self.bounds(bit)
        if low >= high:
            return low
        require(high == low + 1, "a condition is no single bit")
        self._path += [0] * (self._decisions == len(self._path))
        value, self._decisions = low + self._path[self._decisions], self._decisions + 1
        self._equate(bit, value)
        return value

    def _equate(self, value: Sum, known: int) -> None:
        """Solves for the latest unknown, whose range remains as a fact."""
        equation = self._expanded(combined((1, value), (-1, number(known))), REMAINDERS)
        counts = Counter(variable for monomial in equation for variable in monomial)
        alone = [v for v, count in counts.items() if count == 1 and (v,) in equation]
        if last := max(alone, key=lambda variable: variable.serial, default=None):
            factor = fmpq(-1) / equation.pop((last,))
            solved = {self._variable(monomial): factor * c for monomial, c in equation.items()}
            last.definitions[REMAINDERS] = solved
            self.assume({last: 1}, last.low, last.high)

    def bounds(self, value: Sum) -> tuple[int, int]:
        low, high = _bounds(self._expanded(value, REMAINDERS), self._expanded_facts())
        least, most = extent(value)
        return max(int(fmpq(low).ceil()), least), min(int(fmpq(high).floor()), most)

    def terms(self, value: Sum) -> Iterable[int]:
        """The coefficients of a sum of products, once it is multiplied out."""
        return map(int, self._expanded(value, REMAINDERS).values())

    def is_within(self, value: Sum, low: int, high: int) -> bool:
        return any(low <= a and b <= high for a, b in (f(value) for f in (extent, self.bounds)))

    def is_within_by_a_range(self, value: Sum, low: int, high: int) -> bool:
        """Slower. A definition forgets its variable's range, so this tries each as a fact."""
        own, facts = self._expanded(value, REMAINDERS), self._expanded_facts()
        pending = list(value)
        for variable in pending:
            if definition := variable.definitions[REMAINDERS]:
                fact = self._expanded(definition, REMAINDERS), variable.low, variable.high
                least, most = _bounds(own, [*facts, fact])
                if low - 1 < least and most < high + 1:
                    return True
            pending += [v for v in variable.definitions[QUOTIENTS] or () if v not in pending]
        return False

    def is_multiple_of_power(self, value: Sum, bits: int) -> bool:
        own = self._expanded(value, QUOTIENTS).values()
        return all((fmpq(c) / (1 << bits)).q == 1 for c in own)

    def is_multiple(self, value: Sum, modulus: int) -> bool:
        """Of an odd number. The terms that are not plainly so must add up to 0."""

        def others() -> _Expanded:
            own = self._expanded(value, REMAINDERS)
            return {monomial: c for monomial, c in own.items() if fmpq(c).p % modulus}

        for variable in sorted({v for m in others() for v in m}, key=lambda v: v.serial):
            self.is_zero({variable: 1})
        return self._vanishes(others())

    def is_zero(self, value: Sum) -> bool:
        """A remainder that is found to be 0 stays so, and its division is then exact."""
        if not self._vanishes(self._expanded(value, REMAINDERS)):
            return False
        if len(value) == 1 and (rest := next(iter(value))) in self._cuts:
            quotient, exact = self._cuts.pop(rest)
            quotient.definitions[QUOTIENTS], rest.definitions, self._facts = exact, [{}, {}], None
        return True

    def _vanishes(self, value: _Expanded) -> bool:
        """It is a multiple of something that is larger than itself."""
        whole = self._expanded({self._variable(m): c for m, c in value.items()}, QUOTIENTS)
        step = reduce(fmpq.gcd, map(fmpq, whole.values()), fmpq(0))
        low, high = _bounds(value, self._expanded_facts())
        return not whole or (-step < low and high < step)

    def _expanded_facts(self) -> list[_Fact]:
        if self._facts is None:
            every = reversed(self._assumed)
            self._facts = [(self._expanded(own, REMAINDERS), low, high) for own, low, high in every]
        return self._facts

    def _variable(self, monomial: tuple[Variable, ...]) -> Variable:
        (variable,) = reduce(self.product, ({v: 1} for v in monomial), number(1))
        return variable

    def _expanded(self, value: Definition, form: int) -> _Expanded:
        """As a polynomial in the unknowns of that form. The latest variable goes first."""
        pending, result = dict(value), defaultdict[tuple[Variable, ...], "int | fmpq"](int)
        queue = [(-variable.serial, variable) for variable in pending]
        heapify(queue)
        while queue:
            variable = heappop(queue)[1]
            factor, definition = pending.pop(variable), variable.definitions[form]
            if not factor:
                continue
            if variable.factors:
                a, b = (self._expanded(own, form).items() for own in variable.factors)
                for m, c in a:
                    for n, d in b:
                        result[tuple(sorted(m + n, key=id))] += factor * c * d
            elif definition is None:
                result[() if variable is ONE else (variable,)] += factor
            else:
                for other, c in definition.items():
                    if other not in pending:
                        heappush(queue, (-other.serial, other))
                    pending[other] = pending.get(other, 0) + factor * c
        return {monomial: c for monomial, c in result.items() if c}


def _bounds(value: _Expanded, facts: Iterable[_Fact]) -> tuple["int | fmpq", "int | fmpq"]:
    """From the unknowns' ranges, after taking out a multiple of each of some facts."""
    low: int | fmpq = 0
    high: int | fmpq = 0
    for monomial, c in value.items():
        least = most = 1
        for v in monomial:
            corners = least * v.low, least * v.high, most * v.low, most * v.high
            least, most = min(corners), max(corners)
        low, high = (
            (low + c * least, high + c * most) if c > 0 else (low + c * most, high + c * least)
        )
    facts = list(facts)
    for index, (fact, *ends) in enumerate(facts):
        ratios = Counter(fmpq(value[m]) / c for m, c in fact.items() if m and m in value)
        for ratio, _ in ratios.most_common(_MOST_MULTIPLES):
            rest: _Expanded = {
                m: c for m in value | fact if (c := value.get(m, 0) - ratio * fact.get(m, 0))
            }
            below, above = _bounds(rest, facts[index + 1 :])
            first, last = sorted(ratio * end for end in ends)
            low, high = max(low, below + first), min(high, above + last)
    return low, high
