"""Runs a traced formula on the interpreter, in every lane, beside the formula on integers."""

from itertools import cycle, islice

from etagen.language import Element, Scalar
from etagen.language.reference import Reference, evaluate
from etagen.language.shapes import leaves, shape_of
from etagen.language.tracer import Tracer
from etagen.operations.passes import Passes
from etagen.plan import Request, make_plan
from support.internals import interpret


class Subject:
    def __init__(self, field, options, layout):
        plan = make_plan(Request.of({"field": field, **options}))
        self.setting = plan.family.formulas(plan.method)
        self._kernels = next(plan.family.representations(plan.method))
        self._in_lanes = bool(layout)

    def element(self, generator):
        order = self.setting.domain.order
        return generator.choice([0, 1, order - 1, *(generator.randrange(order) for _ in range(5))])

    def compare(self, formula, cases, onto=(None,)):
        """An int is an element. In lanes, the cases take turns."""
        single, lanes = (kernels and Tracer(kernels, self.setting) for kernels in self._kernels)
        arguments = dict(zip(formula.signature.parameters, map(shape_of, cases[0]), strict=True))
        expected = [list(leaves(evaluate(self.setting, formula, *case))) for case in cases]
        if self._in_lanes:
            routine = Passes(single, lanes).pass_for("test", formula, arguments)
            rows = list(islice(cycle(range(len(cases))), lanes.kernels.lanes))
            columns = zip(*(cases[row] for row in rows), strict=True)
            words = interpret(routine, *map(self.words, columns))
            assert words == self.words([expected[row] for row in rows])
            return
        routine, _ = single.trace(formula, arguments)
        for case, answer in zip(cases, expected, strict=True):
            for index in onto:
                words = interpret(routine, *map(self.words, case), onto=index)
                assert self._canonical(words) == self.words(answer)

    def words(self, tree):
        kernels = self._kernels[0]

        def encoded(leaf):
            if isinstance(leaf, Scalar):
                return kernels.bits.encode(leaf.raw, leaf.size)
            if isinstance(leaf, bool):
                return kernels.bits.encode(leaf, 1)
            return kernels.encode(leaf.raw if isinstance(leaf, Element) else leaf)

        with Reference(self.setting).active():
            return [word for leaf in leaves(tree) for word in encoded(leaf)]

    def _canonical(self, words):
        """A prime of these tests has one word, which may be a little too large."""
        domain = self.setting.domain
        if domain.degree > 1:
            return words
        assert max(words) <= getattr(self._kernels[0], "max_reduced", domain.order - 1)
        return [word % domain.order for word in words]
