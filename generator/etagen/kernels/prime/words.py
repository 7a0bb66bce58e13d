"""Integers in full 64-bit words, with carries: the scalar arithmetic."""

from collections.abc import Sequence
from functools import cache, cached_property

from etagen.ir import WORD_BITS, Builder, Op, Value
from etagen.ir.operations import ones
from etagen.kernels.prime.arithmetic import Arithmetic, Limbs, Term, selected

_Round = tuple[int, tuple[int, ...]]
"""Multiply the total by this, and then add each term so many times."""

_MULTIPLYING_COST = 2
"""Of the total by a word, in additions of a term."""

_LIMBS_WITH_SHORTCUTS = range(4, 7)
"""Shortcuts were measured to gain at both ends. Their table grows with the length squared."""


class Words(Arithmetic):
    def __init__(self, p: int, chains: int, *, spare_word: bool, folds: bool = False) -> None:
        """Without chains, the carries of a row are words, as in C."""
        limbs = -(-p.bit_length() // WORD_BITS)
        super().__init__(p, WORD_BITS, limbs, 2 * limbs + spare_word, lanes=1, folds=folds)
        self.folds_sums = folds
        self._chains = chains
        self.offset_unit = p * self.span
        carries = ("", " and one chain of carries", " and two chains of carries")[chains]
        self.description = f"schoolbook on {limbs} words{carries}"

    def limbs_for(self, largest: int) -> int:
        return max(self.limbs, -(-largest.bit_length() // WORD_BITS))

    def sum(self, builder: Builder, terms: Sequence[Term], offset: int, length: int) -> Limbs:
        if offset:
            lift = self.constant(
                builder, offset, self.limbs_for(offset), f"p_times_{offset // self.p}"
            )
            terms = [*terms, Term(1, lift)]
        total: Limbs = []
        with builder.naming("sum"):
            for multiplier, counts in _rounds(tuple(term.factor for term in terms))[1]:
                if multiplier == 2:
                    total = self._chain(builder, Op.ADD_CARRY, total, total, length)[0]
                elif multiplier > 2:
                    factor = builder.constant(multiplier, 1, "factor")
                    total = self.row(builder, [], total, factor, length)
                # Positive terms go first, so that the total need not start from zero.
                for count, term in sorted(zip(counts, terms, strict=True), key=lambda t: t[0] < 0):
                    for _ in range(abs(count)):
                        total = self._with_term(builder, total, term, count > 0, length)
        total = _padded(builder, total, length)
        if any(start + len(limbs) > length for _, limbs, start in terms):
            multiples = ((factor << start * WORD_BITS, limbs) for factor, limbs, start in terms)
            self.exact(builder, total, *multiples)
        return total

    def wide_sum(self, builder: Builder, terms: Sequence[Term]) -> Limbs:
        return self.sum(builder, terms, 0, self.wide_limbs)

    def product(self, builder: Builder, a: Limbs, b: Limbs) -> Limbs:
        if a is b and len(a) > 1:
            return _padded(builder, self._square(builder, a), self.wide_limbs)
        done: Limbs = []
        window: Limbs = []
        for index, word in enumerate(b):
            builder.comment(f"a * b[{index}]")
            lowest, *window = self.row(builder, window, a, word, len(a) + 1)
            done.append(lowest)
        return _padded(builder, done + window, self.wide_limbs)

    def _square(self, builder: Builder, a: Limbs) -> Limbs:
        done, window, zero = [builder.zero(1)], Limbs(), builder.zero(1)
        for index, word in enumerate(a[:-1]):
            builder.comment(f"a[{index}] times the words above it")
            window = self.row(builder, window, a[index + 1 :], word, len(a) - index)
            done, window = done + window[:2], window[2:]
        builder.comment("twice that, and the square of each word")
        result, crossed = [], [*done, zero]
        with builder.naming("square"):
            if self._chains == 2:
                doubling = carry = crossed[0] = crossed[-1] = builder.no_carry()
            else:
                crossed[1:], carry = (
                    self._chain(builder, Op.ADD_CARRY, done[1:], done[1:], len(done))[0],
                    zero,
                )
            for index, word in enumerate(a):
                halves = builder.two_words(
                    Op.MULTIPLY_ADD, word, word, *[zero] * 2 * (not self._chains)
                )
                for half, limb in zip(halves, crossed[2 * index :], strict=False):
                    if self._chains == 2:
                        limb, doubling = builder.two_words(
                            Op.ADD_CARRY, limb, limb, doubling, chain=1
                        )
                    total, carry = builder.two_words(
                        Op.ADD_CARRY, half, limb, carry, chain=2 * (self._chains == 2)
                    )
                    result.append(total)
        return result

    def folded(self, builder: Builder, wide: Limbs, offset: int, largest: int) -> Limbs:
        low, high = wide[: self.limbs], wide[self.limbs :]
        builder.comment("the high half, times R modulo p")
        high = self.sum(builder, [Term(1, high)], offset // self.span, len(high))
        factor = builder.constant(self.fold_factor, 1, "r_modulo_p")
        return self.row(builder, low, high, factor, self.limbs_for(self.reduced_bound(largest)))

    def divided(self, builder: Builder, wide: Limbs, offset: int, length: int) -> Limbs:
        high = wide[self.limbs :]
        # The first row of shortcuts adds some of the high half at no cost, unless that has to be
        # made positive as a whole.
        early = len(self._shortcuts) if len(high) >= length else 0
        total = self.over_span(builder, wide[: self.limbs + early])
        builder.comment("the rest of the high half" if early else "the high half")
        terms = [Term(1, total), Term(1, high[early:], early)]
        if len(high) < length:
            # With no word for its sign, the high half is made positive before it is widened.
            terms[1], offset = (
                Term(1, self.sum(builder, terms[1:], offset // self.span, len(high))),
                0,
            )
        return self.sum(builder, terms, offset // self.span, length)

    def over_span(self, builder: Builder, low: Limbs) -> Limbs:
        """(low + mp)/R, which is below R. `low` may have one more word for each shortcut."""
        n, moved = self.limbs, len(self._shortcuts)
        total = low[moved:]
        for index, shortcut in enumerate(self._shortcuts):
            shift = (moved - index) * WORD_BITS
            builder.comment(f"word {index} times 1/2^{shift} modulo p, added at word {moved}")
            limbs = self.constant(builder, shortcut, max(n, len(total)), f"over_2_to_{shift}")
            total = self.row(builder, total, limbs, low[index], n + 1)
        for index in range(moved, n):
            builder.comment(f"a multiple of p that clears word {index}")
            total = self.over_a_word(builder, total, n)
        return total

    @cached_property
    def _shortcuts(self) -> list[int]:
        """Each of Montgomery's steps waits for the one before, so these replace all but two. A low
        word times its shortcut, a power of 1/2^64 modulo p, stands for it at a higher place."""
        p, n = self.p, self.limbs
        is_dense = self.inverse != 1 and all(self.split(p, n))
        if self.folds or not is_dense or n not in _LIMBS_WITH_SHORTCUTS:
            return []
        shortcuts = [pow(2, -WORD_BITS * places, p) for places in range(n - 2, 0, -1)]
        # Their products, the other words and the first step's mp must fit n + 1 words.
        return shortcuts if sum(shortcuts) + p + (self.span >> WORD_BITS) < self.span else []

    @property
    def excess(self) -> int:
        """Each shortcut is multiplied by a word below 2^64, and two steps divide that by 2^128."""
        return -(-sum(self._shortcuts) >> WORD_BITS)

    def over_a_word(self, builder: Builder, number: Limbs, length: int) -> Limbs:
        """(number + mp)/2^64, for the word m that makes it whole, in so many words."""
        count = max(len(number), self.limbs)
        if self.inverse == 1 and self.limbs > 1:
            # m is the word itself, and m(p + 1) begins a word higher.
            above = self.constant(builder, self.p + 1 >> WORD_BITS, count - 1, "p_plus_1")
            return self.row(builder, number[1:], above, number[0], length)
        p = self.constant(builder, self.p, count, "p")
        with builder.naming("m"):
            m = builder.apply(
                Op.MULTIPLY, number[0], builder.constant(self.inverse, 1, "p_inverse")
            )
        return self.row(builder, number, p, m, length + 1)[1:]

    def minus_multiple(
        self, builder: Builder, number: Limbs, quotient: Value, length: int
    ) -> Limbs:
        if self.folds:
            *low, top = number[: self.limbs]
            low.append(
                builder.mask(top, ones((self.p.bit_length() - 1) % WORD_BITS + 1), "below_2k")
            )
            c = builder.constant(self.complement, 1, "c")
            if quotient.possible * self.complement >> WORD_BITS:
                multiple = self.row(builder, [], [quotient], c, 2)
            else:
                multiple = [builder.apply(Op.MULTIPLY, quotient, c)]
            return self.sum(builder, [Term(1, low), Term(1, multiple)], 0, length)
        minus_p = self.constant(builder, -self.p, length, "minus_p")
        rest = self.row(builder, number[:length], minus_p, quotient, length)
        return self.exact(builder, rest, (1, number), (-self.p, [quotient]))

    def minus_p_if_possible(self, builder: Builder, number: Limbs, length: int) -> Limbs:
        p = self.constant(builder, self.p, self.limbs, "p")
        with builder.naming("less_p"):
            less, borrow = self._chain(builder, Op.SUBTRACT_BORROW, number, p, len(number))
        rest = self.chosen(builder, borrow, number[:length], less)
        return self.exact(builder, rest, (1, number), (-self.p, []), (self.p, [borrow]))

    def short_combination(self, builder: Builder, factors: Limbs, numbers: Sequence[int]) -> Limbs:
        """Of numbers below p, over 2^64, and below p. The factors add up to less than 2^63."""
        total, n = Limbs(), self.limbs
        for index, (factor, number) in enumerate(zip(factors, numbers, strict=True)):
            limbs = self.constant(builder, number, n + 1, f"weight_{index}")
            total = self.row(builder, total, limbs, factor, n + 1)
        return self.minus_p_if_possible(builder, self.over_a_word(builder, total, n + 1), n)

    def difference(self, builder: Builder, a: Limbs, b: Limbs) -> Limbs:
        """Of two below p, and so is it."""
        p = self.constant(builder, self.p, self.limbs, "p")
        with builder.naming("difference"):
            less, borrow = self._chain(builder, Op.SUBTRACT_BORROW, a, b, self.limbs)
            lift = self.chosen(builder, borrow, p, [builder.zero(1)] * self.limbs)
            return self._chain(builder, Op.ADD_CARRY, less, lift, self.limbs)[0]

    def chosen(self, builder: Builder, carry: Value, a: Limbs, b: Limbs) -> Limbs:
        """a if the last carry is 1, else b."""
        if not self._chains:
            return selected(builder, carry, a, b)
        with builder.naming("chosen"):
            return [builder.apply(Op.CHOOSE, carry, x, y) for x, y in zip(a, b, strict=False)]

    def row(self, builder: Builder, total: Limbs, a: Limbs, word: Value, length: int) -> Limbs:
        """The low words of total + a * word. The total is no longer than a."""
        a = a[:length]
        with builder.naming("row"):
            if self._chains == 2 and total:
                return self._row_in_two_chains(builder, total, a, word)[:length]
            if not self._chains:
                return self._row_in_words(builder, total, a, word)[:length]
            product = self._row_alone(builder, a, word)[:length]
            return (
                self._chain(builder, Op.ADD_CARRY, product, total, length)[0] if total else product
            )

    @staticmethod
    def _row_in_words(builder: Builder, total: Limbs, a: Limbs, word: Value) -> Limbs:
        result, carry = [], builder.zero(1)
        for factor, addend in zip(a, _padded(builder, total, len(a)), strict=True):
            low, carry = builder.two_words(Op.MULTIPLY_ADD, factor, word, addend, carry)
            result.append(low)
        return [*result, carry]

    @staticmethod
    def _row_alone(builder: Builder, a: Limbs, word: Value) -> Limbs:
        low, high = builder.two_words(Op.MULTIPLY_ADD, a[0], word)
        result, carry = [low], builder.zero(1)
        for factor in a[1:]:
            low, next_high = builder.two_words(Op.MULTIPLY_ADD, factor, word)
            limb, carry = builder.two_words(Op.ADD_CARRY, high, low, carry)
            result.append(limb)
            high = next_high
        return [*result, builder.two_words(Op.ADD_CARRY, high, builder.zero(1), carry)[0]]

    @staticmethod
    def _row_in_two_chains(builder: Builder, total: Limbs, a: Limbs, word: Value) -> Limbs:
        """One chain adds the low words of the products, and the other the high words."""
        low_carry = high_carry = zero = builder.no_carry()
        total = [*total, *[zero] * (len(a) + 1 - len(total))]
        for i, factor in enumerate(a):
            is_zero = not factor.possible
            low, high = (
                (zero, zero) if is_zero else builder.two_words(Op.MULTIPLY_ADD, factor, word)
            )
            total[i], low_carry = builder.two_words(Op.ADD_CARRY, total[i], low, low_carry, chain=1)
            total[i + 1], high_carry = builder.two_words(
                Op.ADD_CARRY, total[i + 1], high, high_carry, chain=2
            )
        total[-1], _ = builder.two_words(Op.ADD_CARRY, total[-1], zero, low_carry, chain=1)
        return total

    def _with_term(
        self, builder: Builder, total: Limbs, term: Term, adds: bool, length: int
    ) -> Limbs:
        below, above = _padded(builder, total, term.start)[: term.start], total[term.start :]
        if adds and not above:
            return below + term.limbs[: length - term.start]
        op = Op.ADD_CARRY if adds else Op.SUBTRACT_BORROW
        return below + self._chain(builder, op, above, term.limbs, length - term.start)[0]

    @staticmethod
    def _chain(builder: Builder, op: Op, a: Limbs, b: Limbs, length: int) -> tuple[Limbs, Value]:
        result, carry = [], builder.zero(1)
        for x, y in zip(*(_padded(builder, side, length)[:length] for side in (a, b)), strict=True):
            limb, carry = builder.two_words(op, x, y, carry)
            result.append(limb)
        return result, carry


def _padded(builder: Builder, limbs: Limbs, length: int) -> Limbs:
    return limbs + [builder.zero(1)] * (length - len(limbs))


@cache
def _rounds(factors: tuple[int, ...]) -> tuple[int, tuple[_Round, ...]]:
    """The cheapest way to a sum with these factors by Horner's rule, and its cost."""
    options: list[tuple[int, tuple[_Round, ...]]] = [(sum(map(abs, factors)), ((1, factors),))]
    for multiplier in sorted({2, *map(abs, factors)} - {0, 1}):
        quotients = tuple(int(factor / multiplier) for factor in factors)
        if any(quotients):
            rests = tuple(f - q * multiplier for f, q in zip(factors, quotients, strict=True))
            cost, rounds = _rounds(quotients)
            cost += (1 if multiplier == 2 else _MULTIPLYING_COST) + sum(map(abs, rests))
            options.append((cost, (*rounds, (multiplier, rests))))
    return min(options, key=lambda option: option[0])
