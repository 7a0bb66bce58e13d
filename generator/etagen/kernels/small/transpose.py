"""Moving polynomials between the single layout and lanes.

Words are transposed first. For bit slices, each word of a register then gathers 64 instances, and
a square of 64 by 64 bits is transposed in every word at once.
"""

from dataclasses import replace
from functools import cached_property
from itertools import product

from etagen.ir import WORD_BITS, Address, Builder, Index, Role, Routine
from etagen.ir.claims import Move, claim
from etagen.kernels.shuffles import BLOCK_WORDS, blocks_of, interleave, joined, transpose_square
from etagen.kernels.small.columns import Strip, for_each_column, row
from etagen.kernels.small.layout import Layout


class Transposition:
    def __init__(self, layout: Layout, single: Layout, length: int, suffix: str = "") -> None:
        self._layout = layout
        self._single = single
        self._length = length
        self._suffix = suffix
        self._stride = single.size(length)

    @cached_property
    def pack(self) -> Routine:
        return self._build("pack", "Lane i of r = polynomial i of the {} at a.", inward=True)

    @cached_property
    def unpack(self) -> Routine:
        return self._build("unpack", "Polynomial i of the {} at r = lane i of a.", inward=False)

    def _build(self, name: str, contract: str, *, inward: bool) -> Routine:
        layout, stride = self._layout, self._stride
        contract = contract.format(layout.lanes) + " The two must not overlap."
        builder = layout.routine(name + self._suffix, contract, on_stack=True)
        shapes = [
            (layout.size(self._length), layout.words),
            (layout.lanes * stride, self._single.words),
        ]
        result = builder.buffer("r", Role.OUTPUT, *shapes[not inward])
        source = builder.buffer("a", Role.INPUT, *shapes[inward])
        rows, singles = (result, source) if inward else (source, result)
        move = self._move_slices if layout.digit_bits == 1 else self._move_word_lanes
        with builder.naming("lanes"):
            move(builder, singles, rows, inward)
        in_a_row = replace(self._single.slot(self._length), copies=layout.lanes)
        ends = layout.slot(self._length), in_a_row
        return builder.finish("", claim(Move(), *ends if inward else ends[::-1]))

    def _move_word_lanes(
        self, builder: Builder, singles: Address, rows: Address, inward: bool
    ) -> None:
        layout, single = self._layout, self._single
        words = range(layout.digits(self._length))
        for word, plane in product(words[:: single.words], range(layout.planes)):
            first = singles + single.word_offset(word, plane)
            own = [first + lane * self._stride for lane in range(layout.lanes)]
            ours = [rows + layout.word_offset(k, plane) for k in words[word : word + single.words]]
            _move_words(builder, own, ours, inward)

    def _move_slices(self, builder: Builder, singles: Address, rows: Address, inward: bool) -> None:
        """One register of the single layout at a time, through squares on the stack."""
        layout, single, stride = self._layout, self._single, self._stride
        words, height = layout.words, single.digit_bits
        one_plane = replace(layout, characteristic=2)
        staged = builder.buffer("squares", Role.LOCAL, height * words, words)
        squares = [staged + start * words for start in range(0, height, WORD_BITS)]

        def move_words(first: Address) -> None:
            for bit in builder.iterate(WORD_BITS):
                own = [first + (bit + word * WORD_BITS) * stride for word in range(words)]
                _move_words(builder, own, [square + bit * words for square in squares], inward)

        def copy(target: Strip, source: Strip) -> None:
            for_each_column(builder, one_plane, [target], [source], lambda digits: digits)

        def move_digit(index: Index, slices: int) -> None:
            for plane in builder.iterate(layout.planes):
                first = singles + index * single.digit_words + plane * single.words
                start = rows + index * (height * layout.digit_words) + plane * words
                strips = row(layout, start, slices), row(one_plane, staged, height)
                if inward:
                    move_words(first)
                else:
                    copy(*reversed(strips))
                for square in squares:
                    builder.call(self._transpose_bits, square)
                if inward:
                    copy(*strips)
                else:
                    move_words(first)

        whole, rest = divmod(self._length, height)
        for index in builder.iterate(whole):
            move_digit(index, height)
        if rest:
            move_digit(Index(whole), rest)

    @cached_property
    def _transpose_bits(self) -> Routine:
        words = self._layout.words
        contract = "In every word of 64 registers, bit i of r[j] and bit j of r[i] change places."
        builder = self._layout.routine("transpose_bits", contract, on_stack=True)
        square = builder.buffer("r", Role.OUTPUT, WORD_BITS * words, words)
        transpose_square(builder, square, words, by_logic=self._layout.abilities.ternary_logic)
        return builder.finish()


def _move_words(builder: Builder, own: list[Address], rows: list[Address], inward: bool) -> None:
    """Between a block of each instance at `own`, and the registers at `rows` with a word of each.

    A missing second row is padding.
    """
    words = len(own)
    if words == 1:
        (target,), (source,) = (rows, own) if inward else (own, rows)
        builder.store(target, builder.load(source, 1))
    elif inward:
        blocks = [builder.load(address, BLOCK_WORDS) for address in own]
        pair = joined(builder, blocks[::2]), joined(builder, blocks[1::2])
        for address, value in zip(rows, interleave(builder, pair), strict=False):
            builder.store(address, value)
    else:
        values = (*(builder.load(address, words) for address in rows), builder.zero(words))
        for parity, value in enumerate(interleave(builder, values[:2])):
            for address, block in zip(own[parity::2], blocks_of(builder, value), strict=True):
                builder.store(address, block)
