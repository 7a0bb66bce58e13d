"""What the kernels need of integers in limbs, whatever the radix."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from etagen.ir import WORD_BITS, Builder, Op, Value, repeated
from etagen.ir.claims import Form, Slot
from etagen.ir.program import Exact, Number
from etagen.kernels.representation import BoundError

Limbs = list[Value]
"""Lowest first."""


class Term(NamedTuple):
    """factor * limbs, moved up by `start` limbs."""

    factor: int
    limbs: Limbs
    start: int = 0


def can_fold(p: int) -> bool:
    """Whether p = 2^k - c, for a c so small that a product's high words fold into its low ones."""
    bits = p.bit_length()
    complement = (1 << bits) - p
    return bits > WORD_BITS and not (complement >> 40 or complement << -bits % WORD_BITS >> 56)


class Arithmetic(ABC):
    """An element a is stored as a number congruent to aR. For Montgomery's method, R is the span
    of its limbs. Where products are folded instead, R is 1."""

    description: str
    offset_unit: int
    """A wide value that may be negative is lifted by a multiple of this."""
    folds_sums = False
    """Whether `minus_multiple` is for the quotient by 2^k, and not for an estimate of that by p."""

    def __init__(
        self, p: int, bits: int, limbs: int, wide_limbs: int, lanes: int, *, folds: bool
    ) -> None:
        self.p = p
        self.bits = bits
        self.limbs = limbs
        self.wide_limbs = wide_limbs
        self.lanes = lanes
        """Each has a word of a register."""
        self.span = 1 << bits * limbs
        self.folds = folds
        self.radix = 1 if folds else self.span
        self.complement = (1 << p.bit_length()) - p
        self.inverse = pow(-p, -1, 1 << bits)

    def describe(self) -> str:
        """For the head of a generated file."""
        shared = f", in each of {self.lanes} lanes" if self.lanes > 1 else ""
        form = "a modulo p" if self.folds else "aR modulo p"
        return (
            f"R is 2^{self.bits * self.limbs}. An element a is a number congruent to {form}"
            f", in {self.limbs} limbs of {self.bits} bits{shared}, lowest first. A wide value, a "
            f"product before its reduction, has {self.wide_limbs}. Sums are not reduced until "
            "they must be: the comment at each call bounds its result, and a wide one may be "
            "negative."
        )

    def slot(self, high: int | None = None) -> Slot:
        return Slot(Form(self.bits * self.limbs, self.bits, self.lanes, self.lanes), high)

    def wide_slot(self, extent: tuple[int, int], weight: int = 0) -> Slot:
        """With a weight, it is a sum of so many products."""
        form = Form(self.bits * self.wide_limbs, self.bits, self.lanes, self.lanes)
        return Slot(form, extent[1], extent[0], weight * (self.bits < WORD_BITS))

    def exact(self, builder: Builder, result: Limbs, *terms: tuple[int, Limbs]) -> Limbs:
        """The result, with a note for the proof that it is the whole sum of these multiples."""
        numbers = [(factor, [Number(limbs, self.bits)] if limbs else []) for factor, limbs in terms]
        builder.note(Exact(Number(result, self.bits), numbers))
        return result

    def split(self, number: int, count: int) -> list[int]:
        return [(number >> index * self.bits) % (1 << self.bits) for index in range(count)]

    def encode(self, element: int) -> list[int]:
        """Its words, the same in every lane."""
        limbs = self.split(element * self.radix % self.p, self.limbs)
        return [limb for limb in limbs for _ in range(self.lanes)]

    def constant(self, builder: Builder, number: int, count: int, name: str) -> Limbs:
        limbs = self.split(number, count)
        return [builder.splat(limb, self.lanes, f"{name}_{i}") for i, limb in enumerate(limbs)]

    def leading_bits(self, builder: Builder, number: Limbs, start: int) -> Value:
        """number >> start, which must fit a word."""
        first = min(start // self.bits, len(number) - 1)
        parts = [builder.shift(limb, i * self.bits - start) for i, limb in enumerate(number)]
        return builder.xor(*parts[first:])

    @abstractmethod
    def limbs_for(self, largest: int) -> int:
        """How many hold a sum on its way to being reduced."""

    @abstractmethod
    def sum(self, builder: Builder, terms: Sequence[Term], offset: int, length: int) -> Limbs:
        """Of elements and the offset, if that is neither negative nor too large for the length."""

    @abstractmethod
    def wide_sum(self, builder: Builder, terms: Sequence[Term]) -> Limbs:
        """It may be negative, or wrap around. Only what is reduced must be within bounds."""

    @abstractmethod
    def product(self, builder: Builder, a: Limbs, b: Limbs) -> Limbs:
        """A square, if a is b, takes fewer products."""

    @abstractmethod
    def divided(self, builder: Builder, wide: Limbs, offset: int, length: int) -> Limbs:
        """(wide + offset + mp)/R, for an m that makes it whole: one below R, if `excess` is 0."""

    @property
    def excess(self) -> int:
        """How far `divided` may come out above what an m below R would give."""
        return 0

    @abstractmethod
    def folded(self, builder: Builder, wide: Limbs, offset: int, largest: int) -> Limbs:
        """wide + offset, which is at most `largest`, with its high part folded into its low one."""

    def reduced(self, builder: Builder, wide: Limbs, offset: int, largest: int) -> Limbs:
        if self.folds:
            return self.folded(builder, wide, offset, largest)
        return self.divided(builder, wide, offset, self.limbs_for(self.reduced_bound(largest)))

    def reduced_product(self, builder: Builder, a: Limbs, b: Limbs, largest: int) -> Limbs:
        return self.reduced(builder, self.product(builder, a, b), 0, largest)

    def reduced_bound(self, largest: int) -> int:
        if self.folds:
            return self.span - 1 + largest // self.span * self.fold_factor
        return (largest + (self.span - 1) * self.p) // self.span + self.excess

    @property
    def fold_factor(self) -> int:
        """It is congruent to the span."""
        return self.complement * (self.span >> self.p.bit_length())

    def top_fold_bound(self, largest: int) -> int:
        """After the part from 2^k up is folded in."""
        bits = self.p.bit_length()
        return (1 << bits) - 1 + (largest >> bits) * self.complement

    def holds_wide(self, largest: int) -> bool:
        return not largest >> self.bits * (self.wide_limbs - 1) + WORD_BITS

    def check_wide(self, largest: int, weight: int) -> None:
        """Raises BoundError unless `divided` can take a sum of this weight, with its offset."""
        if not self.holds_wide(largest):
            raise BoundError(f"a wide sum could need {largest.bit_length()} bits")

    @abstractmethod
    def minus_multiple(
        self, builder: Builder, number: Limbs, quotient: Value, length: int
    ) -> Limbs:
        """number - quotient * p, for a quotient below 2^24 that leaves it positive."""

    @abstractmethod
    def minus_p_if_possible(self, builder: Builder, number: Limbs, length: int) -> Limbs: ...


def selected(builder: Builder, bit: Value, a: Limbs, b: Limbs) -> Limbs:
    """a where the bit is 1, and b where it is 0."""
    with builder.naming("take_a"):
        mask = builder.apply(Op.SUBTRACT, builder.zero(bit.words), bit)
        mask = builder.apply(Op.OPAQUE, mask) if bit.words == 1 else mask
    with builder.naming("chosen"):
        return [
            builder.xor(y, builder.apply(Op.AND, builder.xor(x, y), mask))
            for x, y in zip(a, b, strict=False)
        ]


def regrouped(
    builder: Builder, limbs: Limbs, old_bits: int, new_bits: int, count: int, *, first_bit: int = 0
) -> Limbs:
    """The number from that bit up, in limbs of another size. A negative one moves it up."""
    words, result = limbs[0].words, []
    for start in range(first_bit, first_bit + count * new_bits, new_bits):
        stop = min(-(-(start + new_bits) // old_bits), len(limbs))
        parts = [
            builder.shift(limbs[i], i * old_bits - start)
            for i in range(max(start, 0) // old_bits, stop)
        ]
        limb = builder.xor(builder.zero(words), *parts)
        keep = repeated((1 << new_bits) - 1, words)
        result.append(limb if new_bits == WORD_BITS else builder.mask(limb, keep, "digit_mask"))
    return result
