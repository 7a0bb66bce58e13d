"""Sums on residues. Only a reduction is dear, so all stays a polynomial until one is needed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import product

from etagen.ir.steps import Block, Recorder, Span, Step, Temporary
from etagen.ir.types import Type
from etagen.kernels.prime.residues.forms import Linear, Polynomial, Quadratic
from etagen.kernels.prime.residues.waves import Kernels, LinearStep, Reduction, in_waves
from etagen.kernels.representation import BoundError, Goal, Sums, Terms

_Expanded = dict[tuple[Span, ...], int]
"""By monomial, a coefficient from -p/2 to p/2."""

_MOST_FACTOR_WEIGHT = 24
_MOST_LAZY_WEIGHT = 3
"""A heavier sum that a formula wants reduced gets a reduction of its own, if that adds no wave."""


class ResidueSums(Sums):
    def __init__(self, kernels: Kernels, recorder: Recorder) -> None:
        super().__init__(recorder, is_automatic=False)
        self._kernels = kernels
        self._system = kernels.system
        self._meanings: dict[Span, _Expanded] = {}
        """Of constants and products, which no step computes."""
        self._sources: dict[Span, _Expanded] = {}
        """Of reductions."""
        self._bounds: dict[Span, int] = {}
        self._numbers: dict[Span, int] = {}

    def constant(self, value: int, name: str) -> Terms:
        return ((1, self._constant(value, name)),) if value else ()

    def multiply(self, a: Terms, b: Terms) -> Terms:
        pairs = product(*(self._as_factor(self._expanded(terms)).items() for terms in (a, b)))
        meaning = self._summed((m + n, c * d) for (m, c), (n, d) in pairs)
        room = Temporary(
            Type(0, 1), max((s.depth for m in meaning for s in m), default=0), is_wide=True
        )
        self._meanings[room.whole()] = meaning
        return ((1, room.whole()),) if meaning else ()

    def apply(self, name: str, operands: Sequence[Terms]) -> list[Span]:
        if name == "product":
            return [self.settle(self.multiply(*operands))]
        pattern = {"is_zero": "{} == 0", "is_odd": "{} is odd"}[name]
        return [
            self._recorder.call(self._kernels.kernel(name), [self.settle(operands[0])], pattern)
        ]

    def advised(self, terms: Terms, goal: Goal) -> Terms:
        meaning = self._expanded(terms)
        is_lazy = not self._wide_part(meaning) and (
            _weight(meaning) <= _MOST_LAZY_WEIGHT
            or not all(map(self._is_recent, _operands(meaning)))
        )
        return terms if goal is Goal.HELD or is_lazy else ((1, self._reduced(meaning)),)

    def arranged(self, block: Block) -> None:
        in_waves(block, self._kernels)

    def _factor(self, number: int) -> int:
        p = self._system.p
        return (number + p // 2) % p - p // 2

    def _computed(self, terms: Terms, goal: Goal) -> Span:
        meaning = self._expanded(terms)
        if not any(meaning):
            return self._constant(meaning.get((), 0) % self._system.p, "")
        if self._wide_part(meaning):
            return self._reduced(meaning)
        operands, polynomial, bounds = self._numbered(meaning)
        if [*meaning.values()] == [1]:
            return operands[0]
        form = Linear.of(polynomial, bounds, self._system)
        if form.largest > self._kernels.max_reduced:
            return self._reduced(meaning)
        return self._record(LinearStep(self._kernels, form, bounds), operands, form.largest)

    def _as_factor(self, meaning: _Expanded) -> _Expanded:
        """Its products are reduced by themselves, and so once for a + t and a - t."""
        if wide := self._wide_part(meaning):
            sign = 1 if wide[min(wide, key=self._order)] > 0 else -1
            span = self._reduced({monomial: sign * c for monomial, c in wide.items()})
            rest = (term for term in meaning.items() if term[0] not in wide)
            meaning = self._summed([((span,), sign), *rest])
        return (
            meaning if _weight(meaning) <= _MOST_FACTOR_WEIGHT else {(self._reduced(meaning),): 1}
        )

    def _reduced(self, meaning: _Expanded) -> Span:
        """A term that was itself reduced here is taken as it was before, which saves a wave."""
        terms: list[tuple[tuple[Span, ...], int]] = []
        for monomial, c in meaning.items():
            is_undone = (
                len(monomial) == 1
                and abs(c) <= 2 * _MOST_FACTOR_WEIGHT
                and self._is_recent(monomial[0])
            )
            source = self._sources[monomial[0]] if is_undone else {monomial: 1}
            terms += [(own, c * d) for own, d in source.items()]
        for attempt in (self._summed(terms), meaning):
            with suppress(BoundError):
                return self._reduction(attempt)
        # It is too heavy for one reduction.
        terms = list(meaning.items())
        if len(terms) == 1:
            ((monomial, c),) = terms
            return self._reduction(self._summed([((self._reduction({monomial: 1}),), c)]))
        halves = (self._reduced(dict(terms[start::2])) for start in (0, 1))
        return self._reduction(self._summed(((half,), 1) for half in halves))

    def _reduction(self, meaning: _Expanded) -> Span:
        operands, polynomial, bounds = self._numbered(meaning)

        def make() -> Span:
            form = Quadratic.of(polynomial, bounds, self._system)
            if (largest := form.largest(self._system)) > self._kernels.max_reduced:
                raise BoundError(f"a sum of products could reduce to {largest // self._system.p}p")
            span = self._record(Reduction(self._kernels, form, bounds), operands, largest)
            self._sources[span] = meaning
            return span

        return self._recorder.once(frozenset(meaning.items()), operands, make)

    def _record(self, work: LinearStep | Reduction, operands: list[Span], largest: int) -> Span:
        room = self._recorder.temporary(self._kernels.element_words)
        room.origin = Step(
            work, [room.whole(), *operands], remark=f"below {largest // self._system.p + 1}p"
        )
        self._recorder.add(room.origin)
        self._bounds[room.whole()] = largest
        return room.whole()

    def _is_recent(self, span: Span) -> bool:
        return span in self._sources and span.depth == self._recorder.depth

    def _constant(self, value: int, name: str) -> Span:
        span = self._recorder.constant(self._kernels.constant(value, name), name)
        self._meanings[span] = {(): self._factor(value)} if value else {}
        return span

    def _expanded(self, terms: Terms) -> _Expanded:
        meanings = ((n, self._meanings.get(span, {(span,): 1})) for n, span in terms)
        return self._summed((m, n * c) for n, meaning in meanings for m, c in meaning.items())

    def _summed(self, terms: Iterable[tuple[tuple[Span, ...], int]]) -> _Expanded:
        totals: _Expanded = defaultdict(int)
        for monomial, coefficient in terms:
            totals[tuple(sorted(monomial, key=self._number))] += coefficient
        return {monomial: c for monomial, total in totals.items() if (c := self._factor(total))}

    @staticmethod
    def _wide_part(meaning: _Expanded) -> _Expanded:
        """Products, of two operands or by a large constant."""
        return {
            m: c
            for m, c in meaning.items()
            if len(m) == 2 or (m and abs(c) > 4 * _MOST_FACTOR_WEIGHT)
        }

    def _numbered(self, meaning: _Expanded) -> tuple[list[Span], Polynomial, list[int]]:
        """Those of one place stay together, so that each result takes the same ones as factors."""
        first_seen = {span.temporary: self._number(span) for span in reversed(self._numbers)}
        operands = sorted(
            _operands(meaning), key=lambda s: (first_seen[s.temporary], self._number(s))
        )
        numbers = {span: index for index, span in enumerate(operands)}
        polynomial = {tuple(sorted(numbers[s] for s in m)): c for m, c in meaning.items()}
        return (
            operands,
            polynomial,
            [self._bounds.get(s, self._kernels.max_reduced) for s in operands],
        )

    def _number(self, span: Span) -> int:
        return self._numbers.setdefault(span, len(self._numbers))

    def _order(self, monomial: tuple[Span, ...]) -> list[int]:
        return [*map(self._number, monomial)]


def _operands(meaning: _Expanded) -> list[Span]:
    return list(dict.fromkeys(span for monomial in meaning for span in monomial))


def _weight(meaning: _Expanded) -> int:
    return sum(abs(coefficient) for monomial, coefficient in meaning.items() if monomial)
