"""What is the same for every field: masks, scalars, and moving whole values.

A scalar is rows of bits, lowest first. A row is a register, with each lane's share of it: a word,
part of one, or one bit. Unused bits are zero. A mask is a scalar of one bit.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

from etagen.ir import WORD_BITS, Address, Builder, Index, Op, Role, Routine, Value, repeated
from etagen.ir.claims import Choice, Claim, Copy, Form, Logic, Move, Slot, claim
from etagen.ir.operations import ones
from etagen.kernels.shuffles import transpose_square

_MAX_UNROLLED = 32
_GROUP = 4
_FEWEST_IN_A_SQUARE = 8
"""Fewer bit slices are quicker to gather bit by bit."""
_WIDEST_SCAN = 4
"""Wider registers would slow the clock of some processors under scalar code."""

_LOGIC = {"and": Op.AND, "or": Op.OR, "xor": Op.XOR, "not": Op.XOR}
_TRUTH_TABLES = {"and": 0b1000, "or": 0b1110, "xor": 0b0110, "not": 0b01}


class BitKernels:
    def __init__(self, name: str, unit: int, lanes: int, register_words: int) -> None:
        self.name = name
        self.unit = unit
        self.lanes = lanes
        self._register_words = register_words
        self._row_words = unit if lanes > 1 else 1
        self._row_bits = min(WORD_BITS * unit // lanes, WORD_BITS)
        self._routines: dict[str, Routine] = {}

    def words(self, bits: int) -> int:
        return -(-self._rows(bits) * self._row_words // self.unit) * self.unit

    def scalar(self, bits: int) -> Slot:
        return Slot(Form(bits, self._row_bits, self._row_words, self.lanes))

    def _any(self, words: int) -> Slot:
        """Every bit of so many words."""
        return self.scalar(words // self._row_words * self._row_bits)

    def encode(self, number: int, bits: int) -> list[int]:
        """Its words, the same in every lane."""
        rows = (number >> start & ones(self._row_bits) for start in range(0, bits, self._row_bits))
        words = [self._in_every_lane(row) for row in rows for _ in range(self._row_words)]
        return words + [0] * (self.words(bits) - len(words))

    def leaf(
        self,
        name: str,
        contract: str,
        counts_as: str,
        body: Callable[..., None],
        claimed: Callable[[], Claim] | None,
        **words: int,
    ) -> Routine:
        """Built once for each name. The first of the buffers is the result."""
        if name not in self._routines:
            builder = Builder(f"{self.name}_{name}", contract)
            roles = [Role.OUTPUT] + [Role.INPUT] * len(words)
            pairs = zip(words.items(), roles, strict=False)
            body(builder, *(builder.buffer(n, role, size, self.unit) for (n, size), role in pairs))
            self._routines[name] = builder.finish(counts_as, *[claimed()] if claimed else [])
        return self._routines[name]

    def copy(self, words: int) -> Routine:
        def body(builder: Builder, r: Address, a: Address) -> None:
            for offset in _offsets(builder, words, self.unit):
                builder.store(r + offset, builder.load(a + offset, self.unit))

        def claimed() -> Claim:
            return claim(Copy(), *[self._any(words)] * 2)

        return self.leaf(f"copy_{words}_words", "r = a.", "copy", body, claimed, r=words, a=words)

    def select(self, words: int, *, or_zero: bool = False) -> Routine:
        def body(builder: Builder, r: Address, condition: Address, *choices: Address) -> None:
            with builder.naming("take_a"):
                mask = self._widened(builder, self._spread(builder, condition, 0), self.unit)
            for offset in _offsets(builder, words, self.unit):
                a, *b = (builder.load(choice + offset, self.unit) for choice in choices)
                difference = builder.apply(Op.AND, builder.xor(a, *b), mask)
                builder.store(r + offset, builder.xor(*b, difference))

        def claimed() -> Claim:
            row, choice = self._any(words), Choice((None if or_zero else 1, 0))
            return claim(choice, row, self.scalar(1), *[row] * (2 - or_zero))

        name, other = ("keep", {}) if or_zero else ("select", {"b": words})
        contract = f"r = a where the mask c is set, else {'zeros' if or_zero else 'b'}."
        sizes = {"r": words, "c": self.unit, "a": words} | other
        return self.leaf(f"{name}_{words}_words", contract, "selection", body, claimed, **sizes)

    def logic(self, name: str) -> Routine:
        def body(builder: Builder, r: Address, *masks: Address) -> None:
            rows = [builder.load(mask, self._row_words) for mask in masks]
            rows += [builder.splat(self._in_every_lane(1), self._row_words, "one")]
            builder.store(r, builder.apply(_LOGIC[name], *rows[:2]))
            self._pad(builder, r, 1)

        def claimed() -> Claim:
            return claim(Logic(_TRUTH_TABLES[name]), *[self.scalar(1)] * len(sizes))

        contract = f"r = {'not a' if name == 'not' else f'a {name} b'}, for masks."
        sizes = dict.fromkeys("ra" if name == "not" else "rab", self.unit)
        return self.leaf(f"mask_{name}", contract, "mask operation", body, claimed, **sizes)

    def bit_field(self, bits: int, start: int, width: int) -> Routine:
        """A negative start moves the bits up."""
        size, step, rows = self._row_bits, self._row_words, self._rows(width)
        skip, shift = divmod(start, size)
        inner = range(max(-skip, 0), min(rows - 1, self._rows(bits) - skip - 1))
        inner = inner if len(inner) > _MAX_UNROLLED else range(0)
        # In this order, r may be a.
        order, looped = (range(rows), inner) if start >= 0 else (range(rows)[::-1], inner[::-1])

        def body(builder: Builder, r: Address, a: Address) -> None:
            def move(row: Index, keep: int) -> None:
                parts = [
                    self._shift(
                        builder, builder.load(a + (row + skip + i) * step, step), i * size - shift
                    )
                    for i in range(1 + bool(shift))
                    if 0 <= row.start + skip + i < self._rows(bits)
                ]
                value = builder.xor(builder.zero(step), *parts)
                mask = repeated(self._in_every_lane(ones(keep)), step)
                builder.store(r + row * step, builder.mask(value, mask))

            for row in order:
                if row not in looped:
                    move(Index(row), min(width - row * size, size))
                elif row == looped[0]:
                    for turn in builder.iterate(len(looped)):
                        move(turn * looped.step + row, size)
            self._pad(builder, r, width)

        def claimed() -> Claim:
            return claim(Move(start), self.scalar(width), self.scalar(bits))

        name = f"bits_{start}_to_{start + width}_of_{bits}".replace("-", "minus_")
        moved = f"a >> {start}" if start >= 0 else f"a << {-start}"
        contract = f"r = the lowest {width} bits of {moved}, for a scalar a of {bits} bits."
        return self.leaf(
            name, contract, "shift", body, claimed, r=self.words(width), a=self.words(bits)
        )

    def lookup(self, words: int, entries: int, bits: int, *, signed: bool) -> Routine:
        widths = (w for w in (_WIDEST_SCAN, 2) if w <= self._register_words and words % w == 0)
        width = self.unit if self.lanes > 1 or self.unit > _WIDEST_SCAN else next(widths, self.unit)
        rows = [abs(number - (1 << bits - 1)) if signed else number for number in range(1 << bits)]

        def body(builder: Builder, r: Address, table: Address, digit: Address) -> None:
            masks = builder.buffer("masks", Role.LOCAL, entries * width, width)
            with builder.naming("is_entry"):
                equal = self._equalities(builder, digit, bits)
                for entry in range(entries):
                    own = (mask for mask, row in zip(equal, rows, strict=True) if row == entry)
                    mask = self._widened(builder, builder.sum(own, self._row_words), width)
                    builder.store(masks + entry * width, mask)
            for column in builder.iterate(words // width):
                total = builder.zero(width)
                for entry in range(entries):
                    word = builder.load(table + column * width + entry * words, width)
                    mask = builder.load(masks + entry * width, width)
                    total = builder.xor(total, builder.apply(Op.AND, word, mask))
                builder.store(r + column * width, total)

        def claimed() -> Claim:
            entry, picks = self._any(words), tuple(row if row < entries else None for row in rows)
            own = claim(Choice(picks), entry, entry.in_a_row(entries), self.scalar(bits))
            return replace(own, operands=(own.operands[-1], *own.operands[:-1]))

        index = f"|digit - {1 << bits - 1}|" if signed else "`digit`"
        contract = f"r = entry {index} of the table, or zeros past its end. Every entry is read."
        name = f"{'signed_' * signed}lookup_{bits}_bits_in_{entries}_of_{words}_words"
        sizes = {"r": words, "table": entries * words, "digit": self.words(bits)}
        return self.leaf(name, contract, "table scan", body, claimed, **sizes)

    def move(self, single: "BitKernels", bits: int, *, inward: bool) -> Routine:
        """Between the lanes and so many scalars in a row."""
        stride, unit = single.words(bits), self.unit

        def body(builder: Builder, *places: Address) -> None:
            rows, singles = places if inward else places[::-1]
            whole, rest = divmod(bits, WORD_BITS)

            size, shared = self._row_bits, WORD_BITS // self._row_bits
            by_squares = size == 1 and bits >= _FEWEST_IN_A_SQUARE

            def move_square(index: Index, length: int) -> None:
                slices = rows + index * (WORD_BITS * unit)
                for turn in builder.iterate(0 if inward else WORD_BITS - length):
                    builder.store(square + (turn + length) * unit, builder.zero(unit))
                for is_source in (True, False):
                    if is_source == inward:
                        for turn in builder.iterate(WORD_BITS):
                            for word in range(unit):
                                own = singles + (turn + word * WORD_BITS) * stride + index
                                copy(own, square + turn * unit + word, 1, is_source)
                    else:
                        for turn in builder.iterate(length):
                            copy(slices + turn * unit, square + turn * unit, unit, is_source)
                    if is_source:
                        transpose_square(builder, square, unit, by_logic=False)

            def copy(outer: Address, inner: Address, words: int, is_source: bool) -> None:
                source, target = (outer, inner) if is_source else (inner, outer)
                builder.store(target, builder.load(source, words))

            def move_word(index: Index, length: int) -> None:
                for word in builder.iterate(unit, unrolled=size > 1):
                    slices = rows + index * (shared * unit) + word, unit, self._rows(length)
                    own = singles + word * (shared * stride) + index, stride, shared
                    _transpose(builder, size, *((slices, own) if inward else (own, slices)))

            if by_squares:
                square = builder.buffer("square", Role.LOCAL, WORD_BITS * unit, unit)
            move = move_square if by_squares else move_word
            for index in builder.iterate(whole):
                move(index, WORD_BITS)
            if rest:
                move(Index(whole), rest)
            for lane in builder.iterate(0 if inward else self.lanes):
                single._pad(builder, singles + lane * stride, bits)

        def claimed() -> Claim:
            ends = self.scalar(bits), replace(single.scalar(bits), copies=self.lanes, stride=stride)
            return claim(Move(), *ends if inward else ends[::-1])

        name, sizes = "pack" if inward else "unpack", (self.words(bits), self.lanes * stride)
        item = "mask i" if bits == 1 else f"{bits}-bit scalar i"
        contract = f"Lane i of r = {item} of a." if inward else f"The {item} of r = lane i of a."
        r, a = sizes if inward else sizes[::-1]
        return self.leaf(f"{name}_{bits}_bits", contract, "move", body, claimed, r=r, a=a)

    def _rows(self, bits: int) -> int:
        return -(-bits // self._row_bits)

    def _in_every_lane(self, row: int) -> int:
        return repeated(row, 1, self._row_bits)

    def _shift(self, builder: Builder, row: Value, distance: int) -> Value:
        """Inside each lane."""
        whole = ones(self._row_bits)
        kept = whole << distance & whole if distance > 0 else whole >> -distance
        return builder.mask(builder.shift(row, distance), repeated(kept, row.words, self._row_bits))

    def _pad(self, builder: Builder, scalar: Address, bits: int) -> None:
        for word in range(self._rows(bits) * self._row_words, self.words(bits)):
            builder.store(scalar + word, builder.zero(1))

    def _spread(self, builder: Builder, scalar: Address, bit: int) -> Value:
        """A row that is all ones where this bit is set."""
        step = self._row_words
        row = builder.load(scalar + bit // self._row_bits * step, step)
        if self._row_bits == 1:
            return row
        lowest = builder.mask(builder.shift(row, -bit), repeated(1, step, self._row_bits), "one")
        mask = builder.apply(Op.SUBTRACT, builder.shift(lowest, self._row_bits), lowest)
        return builder.apply(Op.OPAQUE, mask) if step == 1 else mask

    def _equalities(self, builder: Builder, digit: Address, bits: int) -> Sequence[Value]:
        """For each number, a row that is all ones where the digit is that number."""
        masks = [builder.splat(ones(WORD_BITS), self._row_words, "all_ones")]
        for bit in range(bits):
            is_set = self._spread(builder, digit, bit)
            high = [builder.apply(Op.AND, is_set, mask) for mask in masks]
            masks = [*map(builder.xor, masks, high), *high]
        return masks

    @staticmethod
    def _widened(builder: Builder, row: Value, words: int) -> Value:
        return builder.apply(Op.BROADCAST, row, immediate=words) if row.words < words else row


def _offsets(builder: Builder, words: int, width: int) -> Iterator[Index]:
    """Of each register in a row. A long row takes a loop."""
    count = words // width
    groups = count // _GROUP if count > _MAX_UNROLLED else 0
    for group in builder.iterate(groups):
        yield from ((group * _GROUP + index) * width for index in range(_GROUP))
    yield from (Index(index * width) for index in range(groups * _GROUP, count))


def _transpose(builder: Builder, size: int, *sides: tuple[Address, int, int]) -> None:
    """Field j of word i of the first side = field i of word j of the second, for fields of so many
    bits. A side is where it starts, the step between its words, and their number."""
    (target, target_step, count), (source, source_step, length) = sides
    for i in builder.iterate(count, unrolled=size > 1):
        words = (builder.load(source + j * source_step, 1) for j in range(length))
        fields = (builder.mask(builder.shift_down(w, i * size), ones(size), "field") for w in words)
        placed = (builder.shift(field, j * size) for j, field in enumerate(fields))
        builder.store(target + i * target_step, reduce(builder.xor, placed))
