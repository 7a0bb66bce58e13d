"""Montgomery's product by a factor w that serves many, as a twiddle of the NTT does.

A table holds w over each power of 2^64, so all of a's lower words can be multiplied at one place.
That leaves two words to divide out, where the usual product of n words has n.
"""

from etagen.ir import WORD_BITS, Address, Builder
from etagen.ir.operations import ones
from etagen.kernels.arrays import FactorTables
from etagen.kernels.prime.arithmetic import Limbs
from etagen.kernels.prime.finishing import finishing
from etagen.kernels.prime.words import Words


class WordTables(FactorTables):
    """For operands below p."""

    @staticmethod
    def pay(words: Words) -> bool:
        """Fewer words gain little, and more take much stack."""
        return 4 <= words.limbs <= 6 and not words.folds

    def __init__(self, words: Words) -> None:
        self._words, self._top = words, words.limbs - 2
        self.words = (self._top + 1) * words.limbs
        self.description = f"the table of w, whose row i is w/2^(64({self._top} - i)) modulo p"

    def table(self, builder: Builder, factor: Limbs) -> Limbs:
        rows = [factor]
        for _ in range(self._top):
            rows.append(self._words.over_a_word(builder, rows[-1], len(factor)))
        return [limb for row in reversed(rows) for limb in row]

    def product(self, builder: Builder, a: Limbs, table: Address) -> Limbs:
        words, n, p = self._words, len(a), self._words.p
        total, largest = Limbs(), 0
        for index, word in enumerate(a):
            builder.comment(f"word {index} times row {min(index, self._top)}")
            row = [builder.load(table + min(index, self._top) * n + i, 1) for i in range(n)]
            row += [builder.zero(1)] * (len(total) - n)
            largest += min(p >> index * WORD_BITS, ones(WORD_BITS)) * (p - 1)
            total = words.row(builder, total, row, word, words.limbs_for(largest))
            if index >= self._top:
                builder.comment("a multiple of p that clears the lowest word")
                largest = largest + ones(WORD_BITS) * p >> WORD_BITS
                total = words.over_a_word(builder, total, words.limbs_for(largest))
        return finishing(words, largest, p - 1).apply(builder, words, total)
