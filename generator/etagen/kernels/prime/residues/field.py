"""The routines on residues that all formulas share: the changes of base, and the way to words."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from etagen.algebra.prime.residues import LANE_RADIX, MODULUS_BITS, residue_system
from etagen.ir import WORD_BITS, Address, Builder, Op, Role, Routine, Value
from etagen.ir.claims import Claim, Conversion, Residues, Slot, claim
from etagen.ir.steps import Recorder
from etagen.kernels.bits import BitKernels
from etagen.kernels.prime.arithmetic import regrouped
from etagen.kernels.prime.field import PrimeKernels
from etagen.kernels.prime.residues.lanes import MAX_FOLDED, WORDS, Factors, Lanes, Wide
from etagen.kernels.prime.residues.sums import ResidueSums
from etagen.kernels.prime.words import Words
from etagen.kernels.representation import Companion, Representation

_MAX_REDUCED_MULTIPLE = 64
_MOST_AT_ONCE = 6
"""The products in one change of base. Each takes three registers for its sums."""
_MOST_IN_HALVES = 4
"""So few leave the multiplier waiting, unless each sum is taken in two halves."""

_DIGIT_BITS = LANE_RADIX.bit_length() - 1
_WAITING_WORDS = 3 * WORDS
"""The size of a product before its reduction: q's digits, and the second base's low and high."""


class ResidueKernels(Companion):
    title = "residues"

    def __init__(self, words: PrimeKernels, name: str = "rns") -> None:
        super().__init__(BitKernels(name, WORDS, 1, WORDS))
        self.domain, self._words = words.domain, words
        self.system = residue_system(words.domain.order)
        self.element_words = self.wide_words = 2 * WORDS
        self.waiting_words = _WAITING_WORDS
        self.max_reduced = _MAX_REDUCED_MULTIPLE * self.system.p
        bases = self.system.first, self.system.second
        moduli, scales = tuple(b.moduli for b in bases), tuple(b.scales for b in bases)
        self.form = Residues(self.system.p, moduli, scales, MAX_FOLDED)
        self._routines: dict[str, Routine] = {}

    @property
    def description(self) -> str:
        count = len(self.system.first.moduli)
        return (
            f"In the routines with {self.name}_ in their names, an element a is a number up to "
            f"{_MAX_REDUCED_MULTIPLE}p that is congruent to aM. It is two registers: its residues "
            f"modulo two bases of {count} primes below 2^{MODULUS_BITS}, each times a constant, "
            f"and below 2^{MODULUS_BITS} + 2^26. M is the first base's product, and N the second's."
        )

    @property
    def element(self) -> Slot:
        return self._slot("element")

    def _slot(self, stage: str) -> Slot:
        return Slot(self.form.at(stage), self.max_reduced)

    def encode(self, element: int) -> list[int]:
        system = self.system
        rows = (
            base.stored(element * system.first.product % system.p)
            for base in (system.first, system.second)
        )
        return [word for row in rows for word in (*row, *[0] * (WORDS - len(row)))]

    def sums(self, recorder: Recorder, *, is_automatic: bool) -> ResidueSums:
        return ResidueSums(self, recorder)

    def arithmetic(self) -> dict[str, Routine]:
        return {}

    def moves(self, single: Representation) -> tuple[Routine, Routine]:
        return self._entry(1), self._exit

    def bases(self, builder: Builder) -> tuple[Lanes, Lanes]:
        return Lanes(builder, self.system.first, "first"), Lanes(
            builder, self.system.second, "second"
        )

    def wait(
        self,
        builder: Builder,
        base: int,
        work: Address,
        wides: Sequence[Wide],
        folds: Sequence[bool],
    ) -> None:
        """Stores one base of some products for `reduce`. Digits that are too large are folded."""
        places = [work + index * _WAITING_WORDS for index in range(len(wides))]
        if base:
            for place, wide in zip(places, wides, strict=True):
                builder.store(place + WORDS, wide.low)
                builder.store(place + 2 * WORDS, wide.high)
            return
        lanes = self.bases(builder)[0]
        for place, digits, is_large in zip(places, lanes.divided(wides), folds, strict=True):
            builder.store(place, lanes.folded(digits) if is_large else digits)

    def groups(self, count: int) -> list[range]:
        parts = -(-count // _MOST_AT_ONCE)
        return [range(i * count // parts, (i + 1) * count // parts) for i in range(parts)]

    def reduce(self, builder: Builder, r: Address, work: Address, count: int) -> None:
        for change in (self._to_second, self._to_first):
            for group in self.groups(count):
                places = r + group.start * self.element_words, work + group.start * _WAITING_WORDS
                builder.call(change(len(group)), *places)

    def enter(self, builder: Builder, r: Address, a: Address, count: int) -> None:
        whole, rest = divmod(count, _MOST_AT_ONCE)
        steps = self.element_words * _MOST_AT_ONCE, self._words.element_words * _MOST_AT_ONCE
        for turn in builder.iterate(whole):
            builder.call(self._entry(_MOST_AT_ONCE), r + turn * steps[0], a + turn * steps[1])
        if rest:
            builder.call(self._entry(rest), r + whole * steps[0], a + whole * steps[1])

    def leave(self, builder: Builder, r: Address, a: Address, count: int) -> None:
        for turn in builder.iterate(count):
            builder.call(
                self._exit, r + turn * self._words.element_words, a + turn * self.element_words
            )

    @cached_property
    def is_zero(self) -> Routine:
        return self._test("is_zero", "r = whether a is 0.", [])

    @cached_property
    def is_odd(self) -> Routine:
        return self._test("is_odd", "r = whether a is odd.", [self._words.to_plain])

    def _test(self, name: str, contract: str, steps: list[Routine]) -> Routine:
        def body(builder: Builder, r: Address, a: Address) -> None:
            words = builder.buffer("words", Role.LOCAL, self._words.element_words, 1)
            builder.call(self._exit, words, a)
            for step in steps:
                builder.call(step, words, words)
            builder.store(r, builder.zero(WORDS))
            builder.call(self._words.kernel(name), r, words)

        return self.bits.leaf(name, contract, "test", body, None, r=WORDS, a=self.element_words)

    def _to_second(self, count: int) -> Routine:
        def body(builder: Builder, results: list[Address], works: list[Address]) -> None:
            lanes = self.bases(builder)[1]
            rows = [
                lanes.constant(row, f"of_digit_{i}") for i, row in enumerate(self.system.to_second)
            ]
            starts = [Wide(*(builder.load(w + i * WORDS, WORDS) for i in (1, 2))) for w in works]
            products = [list(zip(_spread(builder, w, len(rows)), rows, strict=True)) for w in works]
            wides = _accumulated(builder, lanes, starts, products)
            residues = list(map(lanes.folded, lanes.divided(wides)))
            for r, work, own, digits in zip(
                results, works, residues, lanes.digits(residues), strict=True
            ):
                builder.store(work, digits)
                builder.store(r + WORDS, own)

        contract = (
            "For each product z that waits in w, with the digits of q below 2^52: the second base "
            "of (z + qp)/M goes to r, and its digits replace those of q."
        )
        return self._change(
            "to_second_base", contract, count, body, ["second", "digits"], ["waiting"]
        )

    def _to_first(self, count: int) -> Routine:
        def body(builder: Builder, results: list[Address], works: list[Address]) -> None:
            lanes = self.bases(builder)[0]
            weights = map(lanes.base.before_division, self.system.weights)
            rows = [lanes.constant(row, f"of_digit_{i}") for i, row in enumerate(weights)]
            spread = [_spread(builder, work, len(rows) - 1) for work in works]
            products = [
                list(zip([*own, _overflow(builder, own)], rows, strict=True)) for own in spread
            ]
            wides = _accumulated(builder, lanes, [lanes.start()] * count, products)
            for r, residues in zip(results, lanes.divided(wides), strict=True):
                builder.store(r, lanes.folded(residues))

        contract = (
            "The first base of each r, from its digits d in w. It is the sum of dN/n, less N times "
            "the rounded sum of d/2^50. That is exact for a number below N/4."
        )
        return self._change(
            "to_first_base", contract, count, body, ["element"], ["second", "digits"]
        )

    def _change(
        self, name: str, contract: str, count: int, body: Callable[..., None], *stages: list[str]
    ) -> Routine:
        """The stages are those of its results, and of its operands."""
        name += f"_of_{count}"
        if name not in self._routines:
            builder = self.routine(name, contract)
            sizes = {"r": self.element_words, "w": _WAITING_WORDS}
            starts = {
                n: builder.buffer(n, Role.OUTPUT, count * size, WORDS) for n, size in sizes.items()
            }
            body(builder, *([starts[n] + i * sizes[n] for i in range(count)] for n in sizes))
            results, operands = (
                tuple(self._place(stage, i) for i in range(count) for stage in own)
                for own in stages
            )
            self._routines[name] = builder.finish(
                "base change", Claim(Conversion(), results, operands)
            )
        return self._routines[name]

    def _place(self, stage: str, index: int) -> Slot:
        """Where product `index` has this stage, in the two parameters of a change of base."""
        if stage in ("waiting", "digits"):
            return replace(self._slot(stage), parameter=1, offset=index * _WAITING_WORDS)
        return self._slot(stage).at(index * self.element_words + WORDS * (stage == "second"))

    def _entry(self, count: int) -> Routine:
        name, size = f"from_words_of_{count}", self._words.element_words
        if name not in self._routines:
            builder = self.routine(
                name, f"r = {count} elements as residues, from their words in a."
            )
            r = builder.buffer("r", Role.OUTPUT, count * self.element_words, WORDS)
            a = builder.buffer("a", Role.INPUT, count * size, 1)
            work = builder.buffer("w", Role.LOCAL, count * _WAITING_WORDS, WORDS)
            for turn in builder.iterate(count):
                builder.call(self._product_of_words, work + turn * _WAITING_WORDS, a + turn * size)
            self.reduce(builder, r, work, count)
            self._routines[name] = builder.finish()
        return self._routines[name]

    @cached_property
    def _product_of_words(self) -> Routine:
        system, size = self.system, self._words.element_words
        contract = (
            "r = a's digits of 52 bits, each times its place value and M^2/R modulo p, waiting."
        )
        builder = self.routine("product_of_words", contract)
        r = builder.buffer("r", Role.OUTPUT, _WAITING_WORDS, WORDS)
        words = _spread(builder, builder.buffer("a", Role.INPUT, size, 1), size)
        count = -(-self._words.max_reduced.bit_length() // _DIGIT_BITS)
        with builder.naming("digit"):
            digits = regrouped(builder, words, WORD_BITS, _DIGIT_BITS, count)
        factor = system.first.product**2 * pow(self._words.radix, -1, system.p)
        values = [factor * LANE_RADIX**i % system.p for i in range(count)]
        for base, lanes in enumerate(self.bases(builder)):
            rows = [lanes.constant(lanes.base.wide(v), f"place_{i}") for i, v in enumerate(values)]
            wides = lanes.accumulated([lanes.start()], [list(zip(digits, rows, strict=True))])
            self.wait(builder, base, r, wides, [True])
        meaning = Conversion(system.first.product * pow(self._words.radix, -1, system.p), values)
        return builder.finish(
            "conversion", claim(meaning, self._slot("waiting"), self._words.element)
        )

    @cached_property
    def _exit(self) -> Routine:
        builder = self.routine("to_words", "r = the element a in words, below p.")
        r = builder.buffer("r", Role.OUTPUT, self._words.element_words, 1)
        a = builder.buffer("a", Role.INPUT, self.element_words, WORDS)
        digits = builder.buffer("digits", Role.LOCAL, WORDS, WORDS)
        with builder.region(claim(Conversion(), self._slot("digits"), self.element), digits, a):
            builder.store(digits, *self.bases(builder)[1].digits([builder.load(a + WORDS, WORDS)]))
        builder.call(self._words_of_digits(), r, digits)
        return builder.finish("conversion")

    def _words_of_digits(self) -> Routine:
        system, words, p = self.system, self._words.layout, self.system.p
        assert isinstance(words, Words)
        contract = "r = the number with the second base's digits a, times R/M modulo p, below p."
        builder = Builder(f"{self.name}_words_of_digits", contract, in_order=True)
        r = builder.buffer("r", Role.OUTPUT, words.limbs, 1)
        a = builder.buffer("a", Role.INPUT, WORDS, 1)
        digits = [builder.load(a + index, 1) for index in range(len(system.second.moduli))]
        factor = (words.radix << WORD_BITS) * pow(system.first.product, -1, p)
        weights = [weight * factor % p for weight in system.weights]
        total = words.short_combination(builder, [*digits, _overflow(builder, digits)], weights)
        for index, limb in enumerate(total):
            builder.store(r + index, limb)
        meaning = Conversion(words.radix * pow(system.first.product, -1, p))
        return builder.finish("", claim(meaning, words.slot(p - 1), self._slot("digits")))


def _spread(builder: Builder, start: Address, count: int) -> list[Value]:
    """Each word in every lane. From memory, that takes no shuffle."""
    with builder.naming("digit"):
        words = (builder.load(start + index, 1) for index in range(count))
        return [builder.apply(Op.BROADCAST, word, immediate=WORDS) for word in words]


def _overflow(builder: Builder, digits: Sequence[Value]) -> Value:
    """How often the sum of the digits' weights passes N."""
    total = builder.splat(1 << MODULUS_BITS - 1, digits[0].words, "half")
    with builder.naming("overflow"):
        for digit in digits:
            total = builder.apply(Op.ADD, total, digit)
        return builder.shift(total, -MODULUS_BITS)


def _accumulated(
    builder: Builder, lanes: Lanes, starts: list[Wide], products: Sequence[Factors]
) -> list[Wide]:
    if len(starts) > _MOST_IN_HALVES or len(products[0]) < 4:
        return lanes.accumulated(starts, products)
    zero, count = builder.zero(WORDS), len(starts)
    halves = [own[start::2] for start in (0, 1) for own in products]
    totals = lanes.accumulated([*starts, *[Wide(zero, zero)] * count], halves)
    pairs = zip(totals, totals[count:], strict=False)
    with builder.naming("sum"):
        return [
            Wide(*(builder.apply(Op.ADD, *parts) for parts in zip(*pair, strict=True)))
            for pair in pairs
        ]
