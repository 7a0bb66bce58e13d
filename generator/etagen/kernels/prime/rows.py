"""Between single elements in a row, as users' arrays have them, and limbs in lanes."""

from collections.abc import Iterator

from etagen.ir import WORD_BITS, Abilities, Address, Builder, Op, Value
from etagen.ir.program import Exact, Number
from etagen.kernels.prime.arithmetic import Arithmetic, Limbs, regrouped
from etagen.kernels.shuffles import BLOCK_WORDS, blocks_of, interleave, joined


class Rows:
    def __init__(
        self, arithmetic: Arithmetic, single_words: int, abilities: Abilities, stride: int = 0
    ) -> None:
        """With a stride, they stand so far apart. Each must then have two words or more."""
        self._arithmetic = arithmetic
        self._lanes = arithmetic.lanes
        self._length = single_words
        self._stride = stride or single_words
        self.words = (self._lanes - 1) * self._stride + single_words
        is_direct = 1 in (self._lanes, single_words)
        is_regular = abilities.word_permute and single_words.bit_count() == 1 and not stride
        self._rounds = 0 if is_direct else single_words.bit_length() - 1 if is_regular else None
        """The rounds of register permutations that transpose a row, or None if none will do."""

    def load(self, builder: Builder, row: Address, shift: int = 0) -> Limbs:
        """The limbs of the numbers in a row, one in each lane, each times 2^shift."""
        arithmetic, lanes, length = self._arithmetic, self._lanes, self._length
        with builder.naming("word"):
            words = [builder.load(row + index * lanes, lanes) for index in range(length)]
            if self._rounds is None:
                for first, sides in self._pairs(row):
                    blocks = ([builder.load(at, BLOCK_WORDS) for at in side] for side in sides)
                    pair = tuple(joined(builder, side) for side in blocks)
                    words[first : first + 2] = interleave(builder, pair)
            for _ in range(self._rounds or 0):
                pairs = list(zip(words[::2], words[1::2], strict=True))
                orders = ([2 * i + odd for i in range(lanes)] for odd in (0, 1))
                words = [_permuted(builder, *pair, order) for order in orders for pair in pairs]
        with builder.naming("digit"):
            return regrouped(
                builder, words, WORD_BITS, arithmetic.bits, arithmetic.limbs, first_bit=-shift
            )

    def store(self, builder: Builder, row: Address, limbs: Limbs) -> None:
        lanes, length = self._lanes, self._length
        with builder.naming("word"):
            words = regrouped(builder, limbs, self._arithmetic.bits, WORD_BITS, length)
            builder.note(
                Exact(Number([*words], WORD_BITS), [(1, [Number(limbs, self._arithmetic.bits)])])
            )
            if self._rounds is None:
                for first, sides in self._pairs(row):
                    pair = interleave(builder, tuple(words[first : first + 2]))
                    for side, register in zip(sides, pair, strict=True):
                        for place, block in zip(side, blocks_of(builder, register), strict=True):
                            builder.store(place, block)
                return
            orders = [
                [(first + i) // 2 + i % 2 * lanes for i in range(lanes)] for first in (0, lanes)
            ]
            for _ in range(self._rounds):
                pairs = zip(words, words[length // 2 :], strict=False)
                words = [_permuted(builder, *pair, order) for pair in pairs for order in orders]
        for index, word in enumerate(words):
            builder.store(row + index * lanes, word)

    def _pairs(self, row: Address) -> Iterator[tuple[int, list[list[Address]]]]:
        """Each two words, with their places in the even and the odd lanes. The last may overlap."""
        for word in range(0, self._length, BLOCK_WORDS):
            first = min(word, self._length - BLOCK_WORDS)
            places = [row + lane * self._stride + first for lane in range(self._lanes)]
            yield first, [places[::2], places[1::2]]


def _permuted(builder: Builder, low: Value, high: Value, order: list[int]) -> Value:
    number = sum(source << index * WORD_BITS for index, source in enumerate(order))
    return builder.apply(Op.PERMUTE, low, builder.constant(number, low.words, "order"), high)
