"""The routines of a ring. Modulo x^n - 1, any run of squares is one permutation."""

from collections.abc import Sequence
from functools import cached_property

from etagen.algebra.small.plain_ring import PlainRing
from etagen.ir import WORD_BITS, Op, Role, Routine
from etagen.ir.operations import ones
from etagen.kernels.small.field import FieldKernels
from etagen.kernels.small.polynomials import Shifted

_COST_OF_A_BIT = 3
"""Six operations on words, of which twice as many run at once as on vectors."""


class RingKernels(FieldKernels):
    field: PlainRing

    def leaps(self, times: int, *, recurs: bool) -> Sequence[int]:
        pays = times * self.cost(self.frobenius) > _COST_OF_A_BIT * self.degree
        return [times] if pays and self.field.is_cyclic else []

    def kernel(self, name: str) -> Routine:
        if name in ("root", "trace"):
            self.field.root(0)
        return super().kernel(name)

    def _build_leap(self, length: int) -> Routine:
        n, step = self.degree, pow(2, -length, self.degree)
        contract = f"r = a^(2^{length}): its coefficient j is coefficient {step}j of a, modulo {n}."
        ops, result = self._begin(f"leap_{length}", contract)
        builder, words = ops.builder, -(-n // WORD_BITS)
        twice = ops.buffer("twice", Role.LOCAL, 2 * n)
        builder.call(self._twice, twice, *self._inputs(ops, "a"))
        starts = (WORD_BITS * word * step % n for word in range(words))
        table = self.read_only(starts, f"leap_{length}_starts", unit=1)
        for word in builder.iterate(words):
            start, total = builder.load(table + word, 1), builder.zero(1)
            for bit in range(WORD_BITS):
                place = builder.apply(Op.ADD, start, builder.constant(bit * step % n, 1, "offset"))
                index, rows = builder.shift(place, -6), -(-2 * n // WORD_BITS)
                source = builder.lookup(twice, index, 1, 1, rows)
                moved = builder.apply(Op.SHIFT_RIGHT_BY, source, builder.mask(place, WORD_BITS - 1))
                total = builder.xor(builder.shift(total, -1), builder.shift(moved, WORD_BITS - 1))
            builder.store(result + word, total)
        top = result + (words - 1)
        builder.store(top, builder.mask(builder.load(top, 1), ones(n % WORD_BITS)))
        for spare in range(words, self.element_words):
            builder.store(result + spare, builder.zero(1))
        return builder.finish("leap", self.claims.frobenius(length))

    @cached_property
    def _twice(self) -> Routine:
        n = self.degree
        ops, result = self._begin("twice_in_a_row", f"r = a (1 + x^{n}), not reduced.", 2 * n)
        a = ops.input("a", n)
        ops.store(result, ops.shifted_sum([Shifted(a), Shifted(a, n)], 2 * n), 2 * n)
        return ops.builder.finish()
