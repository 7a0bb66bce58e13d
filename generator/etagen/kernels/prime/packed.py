"""The routines of a small prime field, whose elements are always below p: see items.py."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from etagen.algebra.domain import PrimeField
from etagen.ir import WORD_BITS, Abilities, Address, Builder, Op, Routine, Value
from etagen.ir.claims import Arithmetic, Claim, Polynomial, Slot, Test, claim, linear
from etagen.ir.steps import Recorder, Span
from etagen.kernels.bits import BitKernels
from etagen.kernels.prime.items import Items
from etagen.kernels.representation import Goal, Representation, Sums, Terms


class PackedKernels(Representation):
    def __init__(self, items: Items, abilities: Abilities, stem: str = "") -> None:
        name = f"{stem}x{items.lanes}"
        super().__init__(BitKernels(name, items.words, items.lanes, abilities.register_words))
        self.domain = PrimeField(items.p)
        self.layout = items
        self.element_words = self.wide_words = items.words
        self.narrow_bytes = items.bits // 8 * (items.bits < WORD_BITS)
        leaf, equal, product = self._leaf, self._equal_to, self._equal_to({(0, 1): 1}, items.radix)
        self.add = leaf("add", "r = a + b.", "addition", items.add, equal(linear(1, 1)))
        self.sub = leaf("sub", "r = a - b.", "addition", items.sub, equal(linear(1, -1)))
        self.mul = leaf("mul", "r = ab/R.", "reduced multiplication", items.mul, product)
        self.neg = leaf("neg", "r = -a.", "addition", self._negative, equal(linear(-1)))
        zero, odd = (claim(Test(n), self.bits.scalar(1), items.slot) for n in ("is_zero", "is_odd"))
        self.is_zero = leaf("is_zero", "r = whether a is 0.", "test", items.is_zero, zero)
        self.is_odd = leaf("is_odd", "r = a's lowest bit.", "test", self._lowest_bit, odd)

    @property
    def description(self) -> str:
        shared = f", in each of {self.lanes} lanes" if self.lanes > 1 else ""
        bits = self.layout.bits
        return (
            f"An element a is aR modulo p, for R = 2^{bits}, in {bits} bits{shared}. It is below p."
        )

    @property
    def element(self) -> Slot:
        return self.layout.slot

    def encode(self, element: int) -> list[int]:
        items = self.layout
        return [items.in_every_lane(element * items.radix % items.p)] * items.words

    def sums(self, recorder: Recorder, *, is_automatic: bool) -> Sums:
        return _CanonicalSums(self, recorder, is_automatic=is_automatic)

    def arithmetic(self) -> dict[str, Routine]:
        items = self.layout

        def accumulate(builder: Builder, r: Address, a: Address, b: Address) -> None:
            total, x, y = (builder.load(place, self.unit) for place in (r, a, b))
            builder.store(r, items.add(builder, total, items.mul(builder, x, y)))

        sizes = dict.fromkeys("rab", self.unit)
        total = Arithmetic([{(0,): items.radix, (1, 2): 1}], items.p, items.radix)
        claimed = partial(claim, total, *[items.slot] * 3, updates=True)
        routines = {name: self.kernel(name) for name in ("add", "sub", "neg", "mul")}
        routines |= dict.fromkeys(("frob", "root", "reduce"), self.copy) | {
            "mul_wide": self.mul,
            "mul_accumulate": self.bits.leaf(
                "mul_accumulate", "r += ab/R.", "multiplication", accumulate, claimed, **sizes
            ),
        }
        if self.lanes > 1:
            # Users' arrays have this layout already.
            return routines | dict.fromkeys(("pack", "unpack"), self.copy)
        inward, outward = (partial(self._scaled, n) for n in (items.radix**2 % items.p, 1))
        scaled = Arithmetic([linear(items.radix)], items.p)
        plain = self._equal_to(linear(1), items.radix)
        stored = claim(scaled, items.slot, replace(items.slot, high=None))
        return routines | {
            "is_zero": self.is_zero,
            "from_plain": self._leaf(
                "from_plain", "r = aR, for any a below R.", "", inward, stored
            ),
            "to_plain": self._leaf("to_plain", "r = a/R.", "", outward, plain),
        }

    def moves(self, single: Representation) -> tuple[Routine, Routine]:
        """A single element has a word to itself, as a scalar has."""
        bits = self.layout.bits
        pack, unpack = (self.bits.move(single.bits, bits, inward=way) for way in (True, False))
        return pack, unpack

    def _negative(self, builder: Builder, a: Value) -> Value:
        return self.layout.sub(builder, builder.zero(self.unit), a)

    def _scaled(self, factor: int, builder: Builder, a: Value) -> Value:
        return self.layout.mul(builder, a, self.layout.splat(builder, factor, "factor"))

    def _lowest_bit(self, builder: Builder, a: Value) -> Value:
        return builder.apply(Op.AND, a, self.layout.splat(builder, 1, "one"))

    def _equal_to(self, value: Polynomial, scale: int = 1) -> Claim:
        slots = [self.element] * (2 + max(map(max, value)))
        return claim(Arithmetic([value], self.layout.p, scale), *slots)

    def _leaf(
        self,
        name: str,
        contract: str,
        counts_as: str,
        compute: Callable[..., Value],
        claimed: Claim,
    ) -> Routine:
        def body(builder: Builder, r: Address, *operands: Address) -> None:
            builder.store(r, compute(builder, *(builder.load(at, self.unit) for at in operands)))

        sizes = dict.fromkeys("rab"[: 1 + len(claimed.operands)], self.unit)
        return self.bits.leaf(name, contract, counts_as, body, lambda: claimed, **sizes)


class _CanonicalSums(Sums):
    """Nothing is wide, and nothing has room: a sum is computed a term at a time."""

    def __init__(self, kernels: PackedKernels, recorder: Recorder, *, is_automatic: bool) -> None:
        super().__init__(recorder, is_automatic=is_automatic)
        self._kernels = kernels
        self._p = kernels.domain.characteristic

    def constant(self, value: int, name: str) -> Terms:
        return ((1, self._constant(value, name)),) if value else ()

    def multiply(self, a: Terms, b: Terms) -> Terms:
        return ((1, self._call("mul", self.settle(a), self.settle(b))),) if a and b else ()

    def apply(self, name: str, operands: Sequence[Terms]) -> list[Span]:
        if name == "is_odd":
            plain_one = self.constant(pow(self._kernels.layout.radix, -1, self._p), "plain_one")
            operands = [self.multiply(operands[0], plain_one)]
        return [self._call("mul" if name == "product" else name, *map(self.settle, operands))]

    def _factor(self, number: int) -> int:
        return (number + self._p // 2) % self._p - self._p // 2

    def _computed(self, terms: Terms, goal: Goal) -> Span:
        total = None
        for factor, span in sorted(terms, key=lambda term: term[0] < 0):
            term = self._call("add", span, span) if abs(factor) == 2 else span
            if abs(factor) > 2:
                term = self._call("mul", span, self._constant(abs(factor), ""))
            if total is None:
                total = term if factor > 0 else self._call("neg", term)
            else:
                total = self._call("add" if factor > 0 else "sub", total, term)
        return total or self._constant(0, "")

    def _constant(self, value: int, name: str) -> Span:
        address = self._kernels.constant(value, name or f"number_{value}")
        return self._recorder.constant(address, name or str(value))

    def _call(self, name: str, *operands: Span) -> Span:
        return self._recorder.call(self._kernels.kernel(name), operands, _PATTERNS[name])


_PATTERNS = {
    "add": "{} + {}",
    "sub": "{} - {}",
    "neg": "-{}",
    "mul": "{} * {}",
    "is_zero": "{} == 0",
    "is_odd": "{} is odd",
}
