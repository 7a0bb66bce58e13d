"""The representation of one prime field: its reduction, and what its lanes gain."""

from dataclasses import dataclass
from functools import cached_property, partial

from etagen.algebra.prime.moduli import two_adicity
from etagen.algebra.prime.residues import lanes_for
from etagen.ir import WORD_BITS, Routine
from etagen.kernels.arrays import Arrays, InRegisters
from etagen.kernels.prime.across import Across
from etagen.kernels.prime.arithmetic import can_fold
from etagen.kernels.prime.digits import Digits
from etagen.kernels.prime.field import PrimeKernels
from etagen.kernels.prime.in_registers import InItems, InLimbs
from etagen.kernels.prime.items import HALF_BITS, Items, item_bits
from etagen.kernels.prime.packed import PackedKernels
from etagen.kernels.prime.residues.field import ResidueKernels
from etagen.kernels.prime.words import Words
from etagen.plan.base import SecondForm
from etagen.plan.prime.timing import cycles
from etagen.plan.request import Choice
from etagen.targets import Target

Kernels = PrimeKernels | PackedKernels

# The time for each product of two limbs, fitted to pairings on Zen 5.
_WORD_COSTS = (3.3, 3.3, 3.0)
"""By the chains of carries."""
_DIGIT_COST, _FUSED_DIGIT_COST = 2.2, 3.5
_TRUSTED_SHARE = 0.9
"""Of the gain that those give, what other processors keep."""
_ITEM_TIMES = {HALF_BITS: 1.5, WORD_BITS: 3.5}
"""Of a product in all lanes, in single products."""
_FEWEST_WORDS_FOR_RESIDUES = 4


@dataclass(frozen=True)
class Layouts:
    p: int
    target: Target
    emit: str
    mode: str
    has_tower: bool
    """A pairing's lazy sums need Montgomery's words, with their room."""

    @property
    def item_bits(self) -> int:
        """0 unless elements are packed."""
        return 0 if self.has_tower or self.mode == "horizontal" else item_bits(self.p)

    @property
    def folds(self) -> bool:
        return can_fold(self.p) and not self.has_tower and self.mode != "horizontal"

    @property
    def lanes(self) -> int:
        """In one register."""
        return self.target.abilities.register_words * WORD_BITS // (self.item_bits or WORD_BITS)

    @cached_property
    def lane_gain(self) -> float:
        """How many times as fast an instance can be trusted to be in full lanes as alone."""
        abilities = self.target.abilities
        if abilities.register_words == 1:
            return 0
        if self.item_bits:
            return self.lanes / _ITEM_TIMES[self.item_bits]
        alone = _WORD_COSTS[self._chains] * self._words().limbs ** 2
        cost = _FUSED_DIGIT_COST if abilities.multiply_52 else _DIGIT_COST
        return _TRUSTED_SHARE * alone * self.lanes / (cost * Digits(self.p, abilities).limbs ** 2)

    @property
    def arrays_gain(self) -> bool:
        """Digits of 29 bits gain less than their way in and out of an array costs."""
        return self.lane_gain > 1 and bool(self.item_bits or self.target.abilities.multiply_52)

    @property
    def has_room_for_residues(self) -> bool:
        abilities = self.target.abilities
        fits = abilities.multiply_52 and lanes_for(self.p) <= abilities.register_words
        return fits and self.mode != "horizontal" and self.item_bits != HALF_BITS

    @property
    def residues_gain(self) -> bool:
        """Whether any formula can gain. For a smaller p, words get faster and residues hardly."""
        return self.has_room_for_residues and self._words().limbs >= _FEWEST_WORDS_FOR_RESIDUES

    def residues(self, single: Kernels, *, is_forced: bool) -> SecondForm:
        assert isinstance(single, PrimeKernels)
        return SecondForm(
            ResidueKernels(single), partial(cycles, has_chains=self._chains > 0), is_forced
        )

    @property
    def reduction(self) -> Choice:
        bits = self.p.bit_length()
        if self.folds:
            reason = f"2^{bits} is {2**bits - self.p} modulo p, so a product's top takes one row"
            return Choice("reduction", "folding", reason)
        if self.item_bits:
            size = "half a word" if self.item_bits == HALF_BITS else "one word"
            return Choice("reduction", f"Montgomery's, in {size}", "so small a p is packed densely")
        is_friendly = (self.p + 1) % 2**WORD_BITS == 0
        reason = (
            "p is -1 modulo 2^64, which spares products"
            if is_friendly
            else "etagen has no faster one for this p"
        )
        return Choice("reduction", "Montgomery's", reason)

    def single(
        self, stem: str = "", *, spare_word: bool = False, side_by_side: bool = False
    ) -> Kernels:
        abilities = self.target.abilities
        if self.item_bits == HALF_BITS:
            return PackedKernels(Items(self.p, abilities, in_lanes=False), abilities, stem)
        words = self._words(spare_word=spare_word)
        if self.mode == "horizontal":
            words = Across(self.p, self._chains, abilities.register_words, spare_word=spare_word)
        return PrimeKernels(words, abilities, stem, side_by_side=side_by_side)

    def in_lanes(self) -> Kernels | None:
        abilities = self.target.abilities
        if self.mode != "vertical":
            return None
        if self.item_bits:
            return PackedKernels(Items(self.p, abilities, in_lanes=True), abilities)
        return PrimeKernels(Digits(self.p, abilities, folds=self.folds), abilities)

    def arrays(self, single: Kernels, *, use_lanes: bool) -> dict[str, Routine]:
        abilities, use_lanes = self.target.abilities, use_lanes and self.mode == "vertical"
        sums: InRegisters
        products: InRegisters
        if self.item_bits and self.mode == "vertical" and (use_lanes or single.narrow_bytes):
            sums = products = InItems(Items(self.p, abilities, in_lanes=True))
        elif isinstance(single, PackedKernels):
            return {}  # Only vectors may read two elements as one word.
        else:
            sums = products = InLimbs(single.layout, single, abilities)
            if use_lanes:
                least = single.radix.bit_length() - 1
                digits = Digits(self.p, abilities, folds=self.folds, least_bits=least)
                products = InLimbs(digits, single, abilities)
        arrays = Arrays(f"{single.name}_array", single.block, 1 + bool(single.narrow_bytes))
        ways = {"add": sums, "sub": sums, "mul": products}
        routines = {f"{name}_blocks": arrays.elementwise(name, on) for name, on in ways.items()}
        if 1 << two_adicity(self.p) >= single.block**2:
            routines["plain_butterflies"] = arrays.butterflies(products, has_twiddles=False)
            routines["butterflies"] = arrays.butterflies(products, has_twiddles=True)
        return routines

    @property
    def _chains(self) -> int:
        """No C compiler keeps two chains apart, so C has its carries in words."""
        return 0 if self.emit == "c" else self.target.abilities.carry_chains

    def _words(self, *, spare_word: bool = False) -> Words:
        return Words(self.p, self._chains, spare_word=spare_word, folds=self.folds)
