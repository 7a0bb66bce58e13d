"""Sums over a prime field. The bound of every value is known, so it is reduced only where it must.

A held value is any size that its words allow. A reduced one is below a bound a little over p, and
a canonical one below p.
"""

from collections.abc import Sequence
from typing import Protocol

from etagen.algebra.domain import Domain
from etagen.ir import Address, Routine
from etagen.ir.steps import Recorder, Span, Step
from etagen.kernels.prime.bounds import Form
from etagen.kernels.representation import (
    BoundError,
    Goal,
    Sums,
    Terms,
    is_wide,
    negated,
    spelled_sum,
)

MAX_TERMS = 5
"""A routine takes six pointers, and the first is the result."""

Shape = tuple[tuple[int, bool], ...]
"""The form of a sum: each term's factor, and whether the term is wide."""

_Term = tuple[int, Span]


class Kernels(Protocol):
    """A kernel is asked for with the extent of its sum, and refuses one that could overflow."""

    domain: Domain
    radix: int
    max_reduced: int
    capacity: int
    """The largest value that an element's words can hold."""

    def kernel(self, name: str) -> Routine: ...

    def constant(self, element: int, name: str) -> Address: ...

    def sum(self, shape: Shape, extent: tuple[int, int], goal: int) -> tuple[Routine, int | None]:
        """The result is at most `goal`. If it is the sum plus a fixed offset, that is given."""

    def wide_sum(self, shape: Shape, weights: Sequence[int]) -> Routine: ...

    def product(self, largest: int, goal: int, *, is_square: bool) -> Routine:
        """Multiplies and reduces, for a product up to `largest`."""

    def reduce(self, extent: tuple[int, int], weight: int, goal: int) -> Routine:
        """Reduces one wide value. The weight is how many products it may be a sum of."""


class BoundedSums(Sums):
    def __init__(self, kernels: Kernels, recorder: Recorder, *, is_automatic: bool) -> None:
        super().__init__(recorder, is_automatic=is_automatic)
        self._kernels = kernels
        self._p = kernels.domain.characteristic
        self._forms: dict[Span, Form] = {}
        self._weights: dict[Span, int] = {}
        self._factors: dict[Span, list[Span]] = {}
        """The operands of each product that is in no wide sum yet, and so may still be fused."""

    def constant(self, value: int, name: str) -> Terms:
        return ((1, self._constant(value, name)),) if value else ()

    def multiply(self, a: Terms, b: Terms) -> Terms:
        if not (a and b):
            return ()
        # A sign moves out of the product, where it costs nothing.
        if max(factor for factor, _ in a) < 0:
            return negated(self.multiply(negated(a), b))
        if max(factor for factor, _ in b) < 0:
            return negated(self.multiply(a, negated(b)))
        operands = [self._operand(terms, Goal.HELD) for terms in (a, b)]
        if operands[0] == operands[1]:
            (wide,) = self._products("sqr_wide", "{}^2", operands[:1], [(0, 0)])
        else:
            (wide,) = self._products("mul_wide", "{} * {}", operands, [(0, 1)])
        if self._is_automatic:
            self._factors[wide] = operands
        return ((1, wide),)

    def apply(self, name: str, operands: Sequence[Terms]) -> list[Span]:
        if name == "side_by_side":
            spans = [self._operand(terms, Goal.HELD) for terms in operands]
            pairs = [(0, 2), (1, 3), (0, 3), (1, 2)]
            return self._products(name, "({}, {}) by ({}, {})", spans, pairs)
        if name == "product":
            spans = [self._operand(terms, Goal.HELD) for terms in operands]
            return [self._reduced_product(*spans, goal=self._kernels.max_reduced)]
        (terms,) = operands
        if name == "is_odd":
            terms = self.multiply(
                terms, self.constant(pow(self._kernels.radix, -1, self._p), "plain_one")
            )
        pattern = {"is_zero": "{} == 0", "is_odd": "{} is odd", "inverse": "1/{}"}[name]
        operand = self.settle(terms, Goal.CANONICAL)
        return [self._recorder.call(self._kernels.kernel(name), [operand], pattern)]

    def _factor(self, number: int) -> int:
        return number

    def _is_plain(self, span: Span) -> bool:
        return span not in self._forms

    def _constant(self, value: int, name: str) -> Span:
        name, label = {0: ("zero", "0"), 1: ("one", "1")}.get(value, (name, name))
        address = self._kernels.constant(value, name)
        span = self._recorder.constant(address, label)
        self._forms[span] = Form.known(value * self._kernels.radix % self._p)
        return span

    def _products(
        self, name: str, pattern: str, operands: list[Span], pairs: list[tuple[int, int]]
    ) -> list[Span]:
        whole = self._recorder.call(self._kernels.kernel(name), operands, pattern, is_wide=True)
        size = whole.words // len(pairs)
        spans = [whole.part(index * size, size) for index in range(len(pairs))]
        forms = [self._form(operands[i]) * self._form(operands[j]) for i, j in pairs]
        for span, form in sorted(zip(spans, forms, strict=True), key=lambda p: p[1].extent[1]):
            self._bound(span, form)
        return spans

    def _reduced_product(self, a: Span, b: Span, *, goal: int) -> Span:
        largest = self._form(a).extent[1] * self._form(b).extent[1]
        routine = self._kernels.product(largest, goal, is_square=a == b)
        span = self._recorder.call(routine, *(([a], "{}^2") if a == b else ([a, b], "{} * {}")))
        self._bound(span, Form.unknown(goal))
        return span

    def _computed(self, terms: Terms, goal: Goal) -> Span:
        limit = {Goal.REDUCED: self._kernels.max_reduced, Goal.CANONICAL: self._p - 1}.get(goal)
        ordered = sorted(terms, key=_order)
        if not is_wide(terms):
            return self._total(ordered, limit)
        try:
            return self._wide_total(ordered, limit)
        except BoundError:
            # The library's formulas get a spare word instead.
            if not self._is_automatic or [factor for factor, _ in terms] == [1]:
                raise
        return self.settle(tuple((n, self.settle(((1, span),))) for n, span in terms), goal)

    def _total(self, terms: list[_Term], goal: int | None) -> Span:
        if not terms:
            return self._constant(0, "")
        while len(terms) > MAX_TERMS:
            first = self._total(terms[:MAX_TERMS], None)
            terms = sorted([(1, first), *terms[MAX_TERMS:]], key=_order)
        form = Form.sum((factor, self._form(span)) for factor, span in terms)
        limit = self._limit_for(form) if goal is None else goal
        if [factor for factor, _ in terms] == [1] and form.extent[1] <= limit:
            return terms[0][1]
        routine, offset = self._kernels.sum(_shape(terms), form.extent, limit)
        span = self._sum(routine, terms, is_wide=False)
        exact = offset is not None and Form.sum([(1, form), (1, Form.known(offset))])
        self._bound(span, exact or Form.unknown(limit))
        return span

    def _limit_for(self, form: Form) -> int:
        """For a sum that is only held. One that outgrows its words is reduced."""
        (low, high), kernels, p = form.extent, self._kernels, self._p
        largest = high - min(low, 0) // p * p
        if largest <= kernels.capacity:
            return kernels.capacity
        # One subtraction is cheaper than an estimate, where it leaves little more.
        is_enough = largest - p <= min(2 * p, kernels.capacity)
        return max(largest - p, kernels.max_reduced) if is_enough else kernels.max_reduced

    def _wide_total(self, terms: list[_Term], goal: int | None) -> Span:
        # A reduction is long. With a copy of it for every sum, a Miller step outgrows the cache.
        while len(terms) > 1 or terms[0][0] != 1:
            some, others = terms[:MAX_TERMS], terms[MAX_TERMS:]
            weights = [self._weights.get(part, 1) for _, part in some]
            span = self._sum(self._kernels.wide_sum(_shape(some), weights), some, is_wide=True)
            self._weights[span] = self._weight(some)
            for _, part in some:
                self._factors.pop(part, None)
            self._bound(span, self._wide_form(some))
            terms = sorted([(1, span), *others], key=_order)
        if goal is None:
            return terms[0][1]
        if factors := self._factors.get(terms[0][1]):
            return self._reduced_product(*factors, goal=goal)
        extent, weight = self._wide_form(terms).extent, self._weight(terms)
        routine = self._kernels.reduce(extent, weight, goal)
        span = self._sum(routine, terms, is_wide=False)
        self._bound(span, Form.unknown(goal))
        return span

    def _sum(self, routine: Routine, terms: Sequence[_Term], *, is_wide: bool) -> Span:
        pattern = spelled_sum(((factor, "{}") for factor, _ in terms), " * ")
        return self._recorder.call(routine, [span for _, span in terms], pattern, is_wide=is_wide)

    def _bound(self, result: Span, form: Form) -> None:
        """It goes into the step's comment too, for whoever checks the generated code."""
        self._forms[result], step = form, result.temporary.origin
        assert isinstance(step, Step)
        step.remark = form.describe(self._p, 1 + result.temporary.is_wide)

    def _form(self, span: Span) -> Form:
        if span not in self._forms:
            self._forms[span] = Form.unknown(self._kernels.max_reduced)
        return self._forms[span]

    def _wide_form(self, terms: Sequence[_Term]) -> Form:
        """A product carries the factor R twice, so an element is moved up to match."""
        return Form.sum(
            (factor * (1 if span.temporary.is_wide else self._kernels.radix), self._form(span))
            for factor, span in terms
        )

    def _weight(self, terms: Sequence[_Term]) -> int:
        return sum(abs(factor) * self._weights.get(span, 1) for factor, span in terms)


def _order(term: _Term) -> tuple[bool, int, int]:
    """Like sums come out alike, and so share a kernel."""
    factor, span = term
    return not span.temporary.is_wide, -abs(factor), -factor


def _shape(terms: Sequence[_Term]) -> Shape:
    return tuple((factor, span.temporary.is_wide) for factor, span in terms)
