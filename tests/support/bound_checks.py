"""Holds the tracer to the bounds that it claims, by running each sum and product as it is traced.

The tracer knows nothing of some values but their bound. Each of those is checked, and then replaced
by an extreme number within the bound. So the sums that follow reach their extents.
"""

import random
from functools import partial

from etagen.kernels.prime.sums import BoundedSums
from support.internals import interpret
from support.prime_family import extreme_numbers


def to_words(layout, numbers, limbs=None):
    """One number for each lane."""
    rows = [layout.split(number, limbs or layout.limbs) for number in numbers]
    return [limb for column in zip(*rows, strict=True) for limb in column]


def from_words(layout, words):
    """Of an element. No limb may have a bit too many."""
    assert len(words) == layout.limbs * layout.lanes
    assert max(words) >> layout.bits == 0, "a limb is not carried"
    rows = (words[lane :: layout.lanes] for lane in range(layout.lanes))
    return [sum(limb << i * layout.bits for i, limb in enumerate(row)) for row in rows]


def checking_sums(trials):
    return partial(_Checking, trials)


class _Checking(BoundedSums):
    def __init__(self, trials, kernels, recorder, **keywords):
        super().__init__(kernels, recorder, **keywords)
        self._layout, self._random = kernels.layout, random.Random(0)
        self._runs = -(-trials // self._layout.lanes)
        self._numbers, self._wide_words = {}, {}

    def _numbers_of(self, span):
        """One for each trial. The first has every unknown at its largest."""
        if span not in self._numbers:
            (low, high), count = self._form(span).extent, self._runs * self._layout.lanes
            odd = extreme_numbers(high, self._p, self._layout.bits)
            choices = [low] if low == high else [0, high] * 2 * len(odd) + odd
            self._numbers[span] = [high, *self._random.choices(choices, k=count - 1)]
        return self._numbers[span]

    def _run(self, routine, spans):
        """The words of each run's result."""
        lanes = self._layout.lanes

        def words(span, run):
            if span.temporary.is_wide:
                return self._wide_words[span][run]
            return to_words(self._layout, self._numbers_of(span)[run * lanes :][:lanes])

        return [interpret(routine, *(words(s, run) for s in spans)) for run in range(self._runs)]

    def _products(self, name, pattern, operands, pairs):
        spans = super()._products(name, pattern, operands, pairs)
        results = self._run(self._kernels.kernel(name), operands)
        for span, pair in zip(spans, pairs, strict=True):
            a, b = (self._numbers_of(operands[index]) for index in pair)
            self._numbers[span] = [x * y for x, y in zip(a, b, strict=True)]
            self._wide_words[span] = [words[span.start :][: span.words] for words in results]
        return spans

    def _sum(self, routine, terms, *, is_wide):
        span, p = super()._sum(routine, terms, is_wide=is_wide), self._p
        lift = self._kernels.radix if any(s.temporary.is_wide for _, s in terms) else 1
        columns = [
            [factor * n * (1 if s.temporary.is_wide else lift) for n in self._numbers_of(s)]
            for factor, s in terms
        ]
        totals = list(map(sum, zip(*columns, strict=True)))
        results = self._run(routine, [s for _, s in terms])
        if is_wide:
            self._numbers[span], self._wide_words[span] = totals, results
            return span
        self._numbers[span] = [n for words in results for n in from_words(self._layout, words)]
        for total, number in zip(totals, self._numbers[span], strict=True):
            assert (number * lift - total) % p == 0, f"{routine.name}: a wrong value"
        self._last = span, routine
        return span

    def _total(self, terms, goal):
        return self._checked(super()._total(terms, goal), goal)

    def _wide_total(self, terms, goal):
        return self._checked(super()._wide_total(terms, goal), goal)

    _last = None, None

    def _checked(self, span, goal):
        form, (last, routine) = self._form(span), self._last
        low, high = form.extent
        assert goal is None or high <= goal, "a form passes the bound"
        if span == last:
            self._last = None, None
            for number in self._numbers[span]:
                excess = f"{number / self._p:.4f}p passes the bound {high / self._p:.4f}p"
                assert low <= number <= high, f"{routine.name}: {excess}"
            if self._is_new_unknown(form):
                del self._numbers[span]
        return span

    def _is_new_unknown(self, form):
        return list(form.terms.values()) == [1] and () not in form.terms
