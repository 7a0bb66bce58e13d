"""The prime fields' arithmetic on users' arrays: see kernels/arrays.py."""

from dataclasses import replace

from etagen.ir import WORD_BITS, Abilities, Address, Builder
from etagen.kernels.arrays import InRegisters, Registers
from etagen.kernels.prime.arithmetic import Arithmetic, Term
from etagen.kernels.prime.factor_tables import WordTables
from etagen.kernels.prime.field import PrimeKernels
from etagen.kernels.prime.finishing import finishing
from etagen.kernels.prime.items import Items
from etagen.kernels.prime.rows import Rows
from etagen.kernels.prime.words import Words

_MOST_LIMBS_IN_PAIRS = 6


class InLimbs(InRegisters):
    """Digits have a larger R than the array's words. A factor is moved up to make up for that."""

    is_short = False

    def __init__(self, arithmetic: Arithmetic, single: PrimeKernels, abilities: Abilities) -> None:
        self._arithmetic = arithmetic
        self._rows = Rows(arithmetic, single.element_words, abilities)
        self._largest = single.max_public
        self._shift = (arithmetic.radix // single.radix).bit_length() - 1
        self.lanes, self.words = arithmetic.lanes, self._rows.words
        self.p, self.radix = arithmetic.p, single.radix
        self.slot = replace(single.element, high=self._largest, copies=self.lanes)
        if type(arithmetic) is Words and WordTables.pay(arithmetic):
            self.tables = WordTables(arithmetic)
        # One product of short numbers is mostly waiting, and two fit the registers.
        self.at_once = 2 if self.lanes == 8 and arithmetic.limbs <= _MOST_LIMBS_IN_PAIRS else 1

    def load(self, builder: Builder, at: Address, *, is_factor: bool = False) -> Registers:
        if self._arithmetic.bits == WORD_BITS:
            return [builder.load(at + index, 1) for index in range(self.words)]
        return self._rows.load(builder, at, self._shift * is_factor)

    def store(self, builder: Builder, at: Address, value: Registers) -> None:
        self._rows.store(builder, at, value)

    def combine(self, builder: Builder, name: str, a: Registers, b: Registers) -> Registers:
        arithmetic, largest = self._arithmetic, self._largest
        if name == "mul":
            wide = largest**2 << self._shift
            ending = finishing(arithmetic, arithmetic.reduced_bound(wide), largest)
            return ending.apply(
                builder, arithmetic, arithmetic.reduced_product(builder, a, b, wide)
            )
        if name == "sub" and isinstance(arithmetic, Words) and largest < arithmetic.p:
            return arithmetic.difference(builder, a, b)
        offset = -(-largest // arithmetic.p) * arithmetic.p * (name == "sub")
        ending = finishing(arithmetic, largest + (offset or largest), largest)
        terms = [Term(1, a), Term(-1 if offset else 1, b)]
        total = arithmetic.sum(builder, terms, offset, ending.length)
        return ending.apply(builder, arithmetic, total)


class InItems(InRegisters):
    is_short = True

    def __init__(self, items: Items) -> None:
        self._items = items
        self.lanes, self.words = items.lanes, items.words
        self.slot, self.p, self.radix = items.slot, items.p, items.radix

    def load(self, builder: Builder, at: Address, *, is_factor: bool = False) -> Registers:
        return [builder.load(at, self.words)]

    def store(self, builder: Builder, at: Address, value: Registers) -> None:
        builder.store(at, value[0])

    def combine(self, builder: Builder, name: str, a: Registers, b: Registers) -> Registers:
        return [getattr(self._items, name)(builder, a[0], b[0])]
