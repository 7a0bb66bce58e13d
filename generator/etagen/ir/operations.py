"""The operations and their meaning, which every back end must match.

A value is one or more 64-bit words, written as one integer with word 0 lowest. Arithmetic and
shifts act on each word. Shuffles act on each block of two words, since that is what vector units
do cheaply; only STRADDLE, PERMUTE, EXTRACT, JOIN and BROADCAST move data between blocks.
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import cache, lru_cache

from etagen.ir.logic import apply_table, possible_in_table

WORD_BITS = 64
BLOCK_BITS = 128
_WORD = (1 << WORD_BITS) - 1


class Op(Enum):
    """In the comments, a, b and c are the operands and n is the immediate."""

    __hash__ = object.__hash__  # Enum's own runs as Python, and operations are keys everywhere.

    CONSTANT = auto()  # n
    COUNTER = auto()  # n, plus multiples of the counters of the loops around it
    LOAD = auto()  # the value at an address
    LOOKUP = auto()  # the value a * n words past an address: the one data-dependent address
    OPAQUE = auto()  # a, hidden from optimisers that would turn a mask into a branch
    XOR = auto()
    AND = auto()
    OR = auto()
    LOGIC = auto()  # the bitwise function of a, b and c whose truth table is n
    ADD = auto()
    SUBTRACT = auto()
    SUBTRACT_HALVES = auto()  # in each half of a word
    MINIMUM_HALVES = auto()  # likewise, unsigned
    MULTIPLY = auto()  # the low word of the integer product
    MULTIPLY_HALVES = auto()  # the integer product of the low 32 bits of each
    MULTIPLY_ADD_LOW_52 = auto()  # a + the low 52 bits of the product of the low 52 of b and of c
    MULTIPLY_ADD_HIGH_52 = auto()  # a + the other 52 bits of that product
    SHIFT_LEFT = auto()  # by n bits
    SHIFT_RIGHT = auto()
    SHIFT_RIGHT_BY = auto()  # by b bits
    ALIGN = auto()  # b above a, moved down by n bits
    INTERLEAVE_LOW = auto()  # the n-bit items in the low words of a and b, in turn
    INTERLEAVE_HIGH = auto()
    SHUFFLE_BYTES = auto()  # byte i is the byte of a that byte i of b names
    CLMUL = auto()  # the carry-less product of word (n & 1) of a and word (n >> 4) of b
    AFFINE = auto()  # each byte of a, times the matrix of 8 by 8 bits in its word of b
    STRADDLE = auto()  # b above a, moved down by n blocks across the whole register
    PERMUTE = auto()  # word i is the one that word i of b names, of those of a and then c
    EXTRACT = auto()  # half n of a
    JOIN = auto()  # b above a, twice as wide
    BROADCAST = auto()  # the one word a, in each of n words
    # These give two words, of which OVERFLOW names the second.
    ADD_CARRY = auto()  # a + b + c, for a c of 0 or 1; n is which of the processor's chains to use
    SUBTRACT_BORROW = auto()  # a - b - c; the second word is 1 if that is negative
    MULTIPLY_ADD = auto()  # a * b + c + d, or only a * b
    OVERFLOW = auto()
    NO_CARRY = auto()  # 0, and a start for both chains
    CHOOSE = auto()  # b if the carry a is 1, else c


TWO_WORD_OPS = frozenset({Op.ADD_CARRY, Op.SUBTRACT_BORROW, Op.MULTIPLY_ADD})
_RESIZING = frozenset({Op.EXTRACT, Op.JOIN, Op.BROADCAST})


def ones(bits: int) -> int:
    return (1 << bits) - 1


@cache
def repeated(pattern: int, words: int, period: int = WORD_BITS) -> int:
    """A value that holds the pattern once every `period` bits."""
    return sum(pattern << start for start in range(0, words * WORD_BITS, period))


def result_words(op: Op, words: int, immediate: int) -> int:
    """The width of an operation's result, given that of its operands."""
    if op not in _RESIZING:
        return words
    return {Op.EXTRACT: words // 2, Op.JOIN: words * 2, Op.BROADCAST: immediate}[op]


def operand_words(op: Op, words: int) -> int:
    """The width of an operation's operands, given that of its result."""
    if op not in _RESIZING:
        return words
    return {Op.EXTRACT: words * 2, Op.JOIN: words // 2, Op.BROADCAST: 1}[op]


def evaluate_two_words(op: Op, operands: Sequence[int]) -> tuple[int, int]:
    a, b, *others = operands
    if op is Op.SUBTRACT_BORROW:
        return (a - b - sum(others)) & ones(WORD_BITS), int(a < b + sum(others))
    high, low = divmod((a * b if op is Op.MULTIPLY_ADD else a + b) + sum(others), 1 << WORD_BITS)
    return low, high


def evaluate(op: Op, words: int, operands: Sequence[int], immediate: int) -> int:
    """The result, `words` wide, of any operation that reads no memory and no counter."""
    if function := _WHOLE.get(op):
        return function(operands[0], operands[-1], immediate, words)
    if op in _ARITHMETIC:
        return _by_words(lambda *parts: _ARITHMETIC[op](*parts) & _WORD, words, operands)
    if op in (Op.CONSTANT, Op.NO_CARRY):
        return immediate
    if op in TWO_WORD_OPS:
        return evaluate_two_words(op, operands)[0]
    if op is Op.CHOOSE:
        return operands[1] if operands[0] else operands[2]
    if op is Op.LOGIC:
        return apply_table(immediate, operands, ones(words * WORD_BITS))
    if op is Op.PERMUTE:
        both = operands[0] | operands[2] << words * WORD_BITS
        return _by_words(lambda i: both >> i * WORD_BITS & ones(WORD_BITS), words, operands[1:2])
    a, b = operands[0], operands[-1]
    bits, piece = _PIECEWISE[op]
    mask = ones(bits)
    return sum(
        (piece(a >> start & mask, b >> start & mask, immediate) & mask) << start
        for start in range(0, words * WORD_BITS, bits)
    )


def _by_words(function: Callable[..., int], words: int, operands: Sequence[int]) -> int:
    return sum(
        function(*[operand >> start & _WORD for operand in operands]) << start
        for start in range(0, words * WORD_BITS, WORD_BITS)
    )


def _product_52(a: int, b: int) -> int:
    return (a & ones(52)) * (b & ones(52))


def _interleave(a: int, b: int, item_bits: int) -> int:
    mask = ones(item_bits)
    return sum(
        (a >> start & mask | (b >> start & mask) << item_bits) << 2 * start
        for start in range(0, WORD_BITS, item_bits)
    )


def _shuffle_bytes(a: int, b: int, _: int) -> int:
    table = a.to_bytes(16, "little")
    return int.from_bytes(bytes(table[index] for index in b.to_bytes(16, "little")), "little")


def byte_matrix(images: bytes) -> int:
    """The word with which Op.AFFINE takes bit i of a byte to images[i]."""
    word = int.from_bytes(images, "little")
    # The product gathers the lowest bit of each byte.
    rows = ((word >> bit & 0x0101010101010101) * 0x0102040810204080 >> 56 for bit in range(8))
    return int.from_bytes(bytes(row & 0xFF for row in rows), "big")


def _affine(a: int, matrix: int, _: int) -> int:
    rows = matrix.to_bytes(8, "big")
    return sum(
        ((byte & row).bit_count() & 1) << 8 * place + bit
        for place, byte in enumerate(a.to_bytes(8, "little"))
        for bit, row in enumerate(rows)
    )


def _clmul(a: int, b: int, choice: int) -> int:
    left = a >> WORD_BITS * (choice & 1) & ones(WORD_BITS)
    right = b >> WORD_BITS * (choice >> 4) & ones(WORD_BITS)
    product = 0
    while right:
        lowest = right & -right
        product ^= left * lowest
        right ^= lowest
    return product


_WHOLE: dict[Op, Callable[[int, int, int, int], int]] = {
    Op.OPAQUE: lambda a, b, n, words: a,
    Op.XOR: lambda a, b, n, words: a ^ b,
    Op.AND: lambda a, b, n, words: a & b,
    Op.OR: lambda a, b, n, words: a | b,
    Op.SHIFT_LEFT: lambda a, b, n, words: (a & repeated(ones(WORD_BITS - n), words)) << n,
    Op.SHIFT_RIGHT: lambda a, b, n, words: a >> n & repeated(ones(WORD_BITS - n), words),
    Op.EXTRACT: lambda a, b, n, words: a >> n * words * WORD_BITS & ones(words * WORD_BITS),
    Op.STRADDLE: lambda a, b, n, words: (a | b << 64 * words) >> 128 * n & ones(64 * words),
    Op.JOIN: lambda a, b, n, words: a | b << words * WORD_BITS // 2,
    Op.BROADCAST: lambda a, b, n, words: (a & ones(WORD_BITS)) * repeated(1, words),
}

# On one word, before the result is cut to a word.
_ARITHMETIC: dict[Op, Callable[..., int]] = {
    Op.ADD: lambda a, b: a + b,
    Op.MULTIPLY: lambda a, b: a * b,
    Op.MULTIPLY_HALVES: lambda a, b: (a & ones(32)) * (b & ones(32)),
    Op.MULTIPLY_ADD_LOW_52: lambda a, b, c: a + (_product_52(b, c) & ones(52)),
    Op.MULTIPLY_ADD_HIGH_52: lambda a, b, c: a + (_product_52(b, c) >> 52),
}

# None of these falls when an operand gains a bit, so it is largest with every possible bit set.
_BOUNDS = _ARITHMETIC | {
    Op.MULTIPLY_ADD_LOW_52: lambda a, b, c: a + min(_product_52(b, c), ones(52))
}

_PIECEWISE: dict[Op, tuple[int, Callable[[int, int, int], int]]] = {
    Op.SUBTRACT: (WORD_BITS, lambda a, b, n: a - b),
    Op.SUBTRACT_HALVES: (32, lambda a, b, n: a - b),
    Op.MINIMUM_HALVES: (32, lambda a, b, n: min(a, b)),
    Op.SHIFT_RIGHT_BY: (WORD_BITS, lambda a, b, n: a >> b),
    Op.ALIGN: (BLOCK_BITS, lambda a, b, n: (a | b << BLOCK_BITS) >> n),
    Op.INTERLEAVE_LOW: (BLOCK_BITS, _interleave),
    Op.INTERLEAVE_HIGH: (BLOCK_BITS, lambda a, b, n: _interleave(a >> 64, b >> 64, n)),
    Op.SHUFFLE_BYTES: (BLOCK_BITS, _shuffle_bytes),
    Op.CLMUL: (BLOCK_BITS, _clmul),
    Op.AFFINE: (WORD_BITS, _affine),
}

# Each result bit of these is one operand bit, or the AND or OR of two.
_MONOTONE = frozenset(_WHOLE) - {Op.XOR} | {Op.ALIGN, Op.INTERLEAVE_LOW, Op.INTERLEAVE_HIGH}


def _bits_up_to(bound: int) -> int:
    return ones(min(bound.bit_length(), WORD_BITS))


@lru_cache(maxsize=4096)
def _bound(op: Op, words: int, *operands: int) -> int:
    return _by_words(lambda *parts: _bits_up_to(_BOUNDS[op](*parts)), words, operands)


def possible_bits(op: Op, words: int, operands: Sequence[int], immediate: int) -> int:
    """The bits of a result that can be set, given those of the operands."""
    if op is Op.XOR:
        return operands[0] | operands[1]
    if op in _MONOTONE:
        return evaluate(op, words, operands, immediate)
    if op is Op.LOGIC:
        return possible_in_table(immediate, operands, ones(words * WORD_BITS))
    if op in _BOUNDS:
        return _bound(op, words, *operands)
    if op is Op.AFFINE and not operands[0]:
        return 0
    if op is Op.CLMUL:
        left = operands[0] >> WORD_BITS * (immediate & 1)
        right = operands[1] >> WORD_BITS * (immediate >> 4)
        low_words = repeated(ones(WORD_BITS), words, BLOCK_BITS)
        if not (left & low_words and right & low_words):
            return 0
    return ones(words * WORD_BITS)
