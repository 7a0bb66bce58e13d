"""Moving words and bits between registers of any width."""

from collections.abc import Iterable, Sequence

from etagen.ir import WORD_BITS, Address, Builder, Op, Value, repeated
from etagen.ir.logic import X, Y, Z
from etagen.ir.operations import byte_matrix

BLOCK_WORDS = 2
BLOCK_BITS = BLOCK_WORDS * WORD_BITS
_RADIX = 8
"""Three stages of a transposition work on this many registers."""

Values = tuple[Value, ...]


def interleave(builder: Builder, pair: Values, item_bits: int = WORD_BITS) -> Values:
    """With whole words as items, this transposes each two by two square of words."""
    return (
        builder.apply(Op.INTERLEAVE_LOW, *pair, immediate=item_bits),
        builder.apply(Op.INTERLEAVE_HIGH, *pair, immediate=item_bits),
    )


def riffle(builder: Builder, rows: Sequence[Value], item_bits: int, times: int) -> list[Value]:
    """Number the items of one block of each row in turn. A riffle rotates those numbers' bits."""
    rows = list(rows)
    for _ in range(times):
        pairs = zip(rows, rows[len(rows) // 2 :], strict=False)
        rows = [half for pair in pairs for half in interleave(builder, pair, item_bits)]
    return rows


def align_blocks(builder: Builder, low: Value, high: Value, bits: int) -> Value:
    """Each block of `high` above that of `low`, moved down by whole bytes."""
    return builder.apply(Op.ALIGN, low, high, immediate=bits)


def align(builder: Builder, low: Value, high: Value, bits: int) -> Value:
    """`high` above `low`, moved down by whole bytes across a register."""

    def moved(blocks: int) -> Value:
        if 0 < blocks < low.words // BLOCK_WORDS:
            return builder.apply(Op.STRADDLE, low, high, immediate=blocks)
        return high if blocks else low

    blocks, rest = divmod(bits, BLOCK_BITS)
    return align_blocks(builder, moved(blocks), moved(blocks + 1), rest) if rest else moved(blocks)


def blocks_of(builder: Builder, value: Value) -> Values:
    if value.words <= BLOCK_WORDS:
        return (value,)
    halves = [builder.apply(Op.EXTRACT, value, immediate=half) for half in (0, 1)]
    return tuple(block for half in halves for block in blocks_of(builder, half))


def joined(builder: Builder, parts: Sequence[Value]) -> Value:
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return builder.apply(Op.JOIN, joined(builder, parts[:half]), joined(builder, parts[half:]))


def every_other(builder: Builder, value: Value, bits: int) -> Value:
    """Keeps the lowest so many bits, clears as many, and so on."""
    keep = repeated((1 << bits) - 1, value.words, 2 * bits)
    return builder.mask(value, keep, f"every_other_{bits}_bits")


def exchange(
    builder: Builder, pair: Values, distances: Iterable[int], *, by_logic: bool = False
) -> Values:
    """For each distance 2^k, swaps "which of the two" with bit k of a bit's position."""
    low, high = pair
    for distance in distances:
        if by_logic and low.words > 1:
            # Two choices under a mask are half as deep as a swap.
            keep = builder.constant(
                repeated((1 << distance) - 1, low.words, 2 * distance),
                low.words,
                f"every_other_{distance}_bits",
            )
            sides = (low, builder.shift(high, distance)), (builder.shift(low, -distance), high)
            low, high = (
                builder.apply(Op.LOGIC, *side, keep, immediate=X & Z | Y & ~Z) for side in sides
            )
            continue
        with builder.naming("swap"):
            swap = every_other(builder, builder.xor(builder.shift(low, -distance), high), distance)
        low, high = builder.xor(low, builder.shift(swap, distance)), builder.xor(high, swap)
    return low, high


def exchange_by_matrices(builder: Builder, pair: Values, distances: Iterable[int]) -> Values:
    """The same inside bytes, as one linear map from each register to each."""
    places = [(side, bit) for side in (0, 1) for bit in range(8)]
    for distance in distances:
        places = [(bit // distance % 2, bit & ~distance | side * distance) for side, bit in places]

    def moved(source: int, target: int) -> Value:
        images = bytes((side == target) << bit for side, bit in places[8 * source :][:8])
        matrix = builder.splat(byte_matrix(images), pair[source].words, "bit_order")
        return builder.apply(Op.AFFINE, pair[source], matrix)

    return tuple(builder.xor(moved(0, target), moved(1, target)) for target in (0, 1))


def transpose_fields(
    builder: Builder, rows: Sequence[Value], field_bits: int = 1, *, by_logic: bool
) -> list[Value]:
    """In each run of len(rows) fields, field i of row j and field j of row i change places."""
    rows = list(rows)
    for stage in range(len(rows).bit_length() - 1):
        apart = 1 << stage
        for low in (index for index in range(len(rows)) if not index & apart):
            pair = rows[low], rows[low + apart]
            rows[low], rows[low + apart] = exchange(
                builder, pair, [apart * field_bits], by_logic=by_logic
            )
    return rows


def transpose_square(builder: Builder, square: Address, words: int, *, by_logic: bool) -> None:
    """In every word of 64 registers, bit i of number j and bit j of number i change places."""
    for apart, group_step in ((1, _RADIX), (_RADIX, 1)):
        for group in builder.iterate(_RADIX):
            places = [square + (group * group_step + i * apart) * words for i in range(_RADIX)]
            rows = [builder.load(place, words) for place in places]
            with builder.naming("row"):
                rows = transpose_fields(builder, rows, apart, by_logic=by_logic)
            for place, value in zip(places, rows, strict=True):
                builder.store(place, value)
