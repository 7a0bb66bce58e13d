"""One scalar to the signed digits of algebra/recoding.py.

Numbers are limbs of 32 bits, one in each word, whose products fit a word of ISO C. All that is
needed is to multiply by a constant and add.
"""

from flint import fmpz_mat

from etagen.algebra.recoding import Recoding
from etagen.ir import WORD_BITS, Address, Builder, Op, Role, Routine, Value, claims
from etagen.ir.operations import ones
from etagen.ir.program import Exact, Number
from etagen.kernels.representation import Representation

_LIMB = 32


def recoding_routine(kernels: Representation, recoding: Recoding, name: str) -> Routine:
    """For one instance. The result is the digits of each piece, as a scalar."""
    bits = recoding.digits * recoding.stride
    words, own = kernels.bits.words(bits), kernels.bits.words(recoding.scalar_bits)
    what = f"each of {recoding.pieces} short pieces, after Babai," if recoding.lattice else "a"
    contract = (
        f"r = {what} as {recoding.digits} digits d in radix {recoding.radix}, lowest first. Each "
        f"is stored as {1 << recoding.digit_bits - 1} - d, in {recoding.stride} bits."
    )

    def body(builder: Builder, r: Address, a: Address) -> None:
        numbers = _Numbers(builder, kernels, name)
        scalar, length = numbers.read(a, recoding.scalar_bits), _limbs(recoding.scalar_bits)
        for word in builder.iterate(recoding.pieces * words):
            builder.store(r + word, builder.zero(1))
        if recoding.base == 3:
            numbers.in_base_three(r, scalar, length, recoding)
            return
        size, pieces = _limbs(bits), []
        sums = [[(recoding.offset, list[Number]())] for _ in range(recoding.pieces)]
        sums[0].append((-1, [numbers.named(scalar, length)]))
        for _ in range(recoding.pieces):
            pieces.append(numbers.start("piece", recoding.offset, size, max(size, length)))
        numbers.add_product(pieces[0], scalar, length, -1, size)
        if recoding.lattice:
            lattice, rounding = recoding.lattice
            for row, multiplier in zip(lattice.basis, rounding.multipliers, strict=True):
                wide = _limbs(max(rounding.shift, multiplier.bit_length()))
                product = numbers.start("quotient", 1 << rounding.shift - 1, wide, length + size)
                numbers.add_product(product, scalar, length, abs(multiplier), wide)
                quotient, sign = product + rounding.shift // _LIMB, -1 if multiplier < 0 else 1
                whole = numbers.named(quotient, wide + length - rounding.shift // _LIMB)
                for piece, entry, terms in zip(pieces, row, sums, strict=True):
                    numbers.add_product(piece, quotient, size, sign * entry, size)
                    terms.append((sign * entry, [whole]))
        for index, piece in enumerate(pieces):
            numbers.write(r + index * words, piece, bits)
            limbs = [builder.load(r + index * words + i, 1) for i in range(size // 2)]
            builder.note(Exact(Number(limbs, WORD_BITS, bits), sums[index]))

    def claimed() -> claims.Claim:
        meaning = claims.Recoding(recoding.offset)
        if recoding.base == 3:
            digits = recoding.radix, recoding.stride, recoding.bias
            meaning = claims.Recoding(recoding.offset, digits=digits)
        elif recoding.lattice:
            lattice = recoding.lattice[0]
            order = abs(int(fmpz_mat(lattice.basis).det()))
            meaning = claims.Recoding(recoding.offset, lattice.eigenvalue, order)
        pieces = kernels.bits.scalar(bits).in_a_row(recoding.pieces, words)
        return claims.claim(meaning, pieces, kernels.bits.scalar(recoding.scalar_bits))

    sizes = {"r": recoding.pieces * words, "a": own}
    return kernels.bits.leaf(name, contract, "recoding", body, claimed, **sizes)


def _limbs(bits: int) -> int:
    return -(-bits // WORD_BITS) * 2


class _Numbers:
    def __init__(self, builder: Builder, kernels: Representation, name: str) -> None:
        self._builder = builder
        self._kernels = kernels
        self._name = name
        self._carry = builder.buffer("carry", Role.LOCAL, 1, 1)

    def read(self, source: Address, bits: int) -> Address:
        builder = self._builder
        limbs = builder.buffer("scalar", Role.LOCAL, _limbs(bits), 1)
        for index in builder.iterate(_limbs(bits) // 2):
            self._store_halves(limbs + index * 2, limbs + index * 2 + 1, self._load(source + index))
        return limbs

    def named(self, start: Address, length: int) -> Number:
        """For a note, as it stands in the end."""
        return Number([self._load(start + index) for index in range(length)], _LIMB)

    def write(self, target: Address, limbs: Address, bits: int) -> None:
        builder, top = self._builder, _limbs(bits) // 2 - 1
        for index in builder.iterate(top + 1):
            low, high = (self._load(limbs + index * 2 + half) for half in (0, 1))
            builder.store(target + index, builder.xor(low, builder.shift(high, _LIMB)))
        builder.store(target + top, builder.mask(self._load(target + top), ones(bits - 64 * top)))

    def start(self, name: str, number: int, length: int, spare: int) -> Address:
        """Room for a sum, whose limbs from `length` on are zero."""
        builder, source = self._builder, self._constant(number, length, f"{name}_start")
        limbs = builder.buffer(name, Role.LOCAL, length + spare, 1)
        for index in builder.iterate(length):
            builder.store(limbs + index, self._load(source + index))
        for index in builder.iterate(spare):
            builder.store(limbs + index + length, builder.zero(1))
        return limbs

    def add_product(self, r: Address, a: Address, a_length: int, factor: int, length: int) -> None:
        """r = its lowest `length` limbs, plus a times a factor of that length."""
        builder, limbs = self._builder, self._constant(factor, length, "factor")
        builder.comment(f"{r.buffer.name} += {a.buffer.name} times a constant")
        for i in builder.iterate(a_length):
            self._row(r + i, r + i, limbs, a + i, length)
            builder.store(r + i + length, self._load(self._carry))

    def in_base_three(self, r: Address, scalar: Address, length: int, recoding: Recoding) -> None:
        """The digits of n are those of the fraction (n + 1/2)/radix^digits. Each is what carries
        out when that is multiplied by the radix, so nothing is divided."""
        builder, per_word = self._builder, WORD_BITS // recoding.stride
        whole = recoding.radix**recoding.digits
        kept = _limbs(whole.bit_length() + 2)
        size = kept + length + 2
        half = ((2 * recoding.offset + 1) << size * _LIMB) // (2 * whole)
        product, unit = self.start("product", half, size, length), (1 << size * _LIMB) // whole
        self.add_product(product, scalar, length, -unit, size)
        terms = [(half, []), (-unit, [self.named(scalar, length)])]
        builder.note(Exact(self.named(product, size), terms))
        fraction = builder.buffer("fraction", Role.LOCAL, kept, 1)
        for index in builder.iterate(kept):
            builder.store(fraction + index, self._load(product + index + (size - kept)))
        radix = self._constant(recoding.radix, 1, "radix")

        def fill(word: Address, digits: int) -> None:
            for _ in builder.iterate(digits):
                self._row(fraction, None, fraction, radix, kept)
                bias = builder.constant(recoding.bias, 1, "bias")
                digit = builder.apply(Op.ADD, self._load(self._carry), bias)
                moved = builder.shift(self._load(word), recoding.stride)
                builder.store(word, builder.xor(moved, digit))

        words, rest = divmod(recoding.digits, per_word)
        fill(r + words, rest)
        for turn in builder.iterate(words):
            fill(r + turn * -1 + (words - 1), per_word)

    def _row(self, r: Address, start: Address | None, a: Address, b: Address, length: int) -> None:
        """r = start + a times the limb b. What is left over stays in the carry."""
        builder = self._builder
        builder.store(self._carry, builder.zero(1))
        for j in builder.iterate(length):
            total = builder.apply(Op.MULTIPLY, self._load(a + j), self._load(b))
            for term in [self._carry] if start is None else [start + j, self._carry]:
                total = builder.apply(Op.ADD, total, self._load(term))
            self._store_halves(r + j, self._carry, total)

    def _store_halves(self, low: Address, high: Address, word: Value) -> None:
        self._builder.store(low, self._builder.mask(word, ones(_LIMB), "low_half"))
        self._builder.store(high, self._builder.shift(word, -_LIMB))

    def _load(self, address: Address) -> Value:
        return self._builder.load(address, 1)

    def _constant(self, number: int, length: int, name: str) -> Address:
        limbs = [number >> index * _LIMB & ones(_LIMB) for index in range(length)]
        return self._kernels.read_only(limbs, f"{self._name}_{name}", unit=1)
