"""Where a coefficient lives. A mode is a layout, and nothing else."""

import struct
from dataclasses import dataclass

from etagen.ir import WORD_BITS, Abilities, Address, Builder, repeated
from etagen.ir.claims import Form, Slot
from etagen.kernels.small.coefficients import Coefficients, Digit, coefficients_for


@dataclass(frozen=True)
class Layout:
    """A polynomial is a row of digits, lowest first, and a digit is a register for each plane.

    A register is shared equally among `lanes` instances, so each has `digit_bits` coefficients in
    it. Unused bits of the top digit are zero. With a lane for every bit, digits are bit slices.
    """

    words: int
    lanes: int
    abilities: Abilities
    unrolled: bool = False
    """Its routines are written out in full, however long that makes them."""
    characteristic: int = 2
    is_nested: bool = False
    """Its lanes are parts of one instance's work."""
    use: str = ""
    """Tells the routines of a second multiplier from the first's."""

    @property
    def name(self) -> str:
        """What its routines' names begin with: how many instances they work on."""
        instances = "x1_sliced" if self.is_nested else f"x{self.lanes}"
        return f"{instances}_{self.use}" if self.use else instances

    @property
    def coefficients(self) -> Coefficients:
        return coefficients_for(self.characteristic, self.abilities)

    @property
    def planes(self) -> int:
        return self.coefficients.planes

    @property
    def digit_bits(self) -> int:
        return self.words * WORD_BITS // self.lanes

    @property
    def digit_words(self) -> int:
        return self.words * self.planes

    def digits(self, length: int) -> int:
        return -(-length // self.digit_bits)

    def size(self, length: int) -> int:
        """The words that a polynomial of so many coefficients takes."""
        return self.digits(length) * self.digit_words

    def slot(self, length: int) -> Slot:
        return Slot(Form(length, self.digit_bits, self.words, self.lanes, self.planes))

    def word_offset(self, index: int, plane: int = 0) -> int:
        """Where the first instance has its coefficients from 64 * index on."""
        digit, word = divmod(index, self.digit_bits // WORD_BITS)
        return digit * self.digit_words + plane * self.words + word

    def in_every_lane(self, digit: int) -> int:
        return repeated(digit, self.words, self.digit_bits)

    def zero(self, builder: Builder) -> Digit:
        return (builder.zero(self.words),) * self.planes

    def load(self, builder: Builder, address: Address) -> Digit:
        offsets = range(0, self.digit_words, self.words)
        return tuple(builder.load(address + offset, self.words) for offset in offsets)

    def store(self, builder: Builder, address: Address, digit: Digit) -> None:
        for plane, value in enumerate(digit):
            builder.store(address + plane * self.words, value)

    def registers(self, instances: list[int], length: int) -> list[int]:
        """The registers that hold these polynomials, one a lane, in the order of memory."""
        bits = self.digit_bits
        planes = {i: self.coefficients.to_planes(i) for i in set(instances)}

        def register(start: int, plane: int) -> int:
            if len(planes) == 1 and len(instances) == self.lanes:
                return self.in_every_lane((planes[instances[0]][plane] >> start) % (1 << bits))
            parts = ((planes[instance][plane] >> start) % (1 << bits) for instance in instances)
            return sum(part << lane * bits for lane, part in enumerate(parts))

        return [register(i, plane) for i in range(0, length, bits) for plane in range(self.planes)]

    def encode(self, instances: list[int], length: int) -> list[int]:
        """The same as words."""
        data = b"".join(
            n.to_bytes(8 * self.words, "little") for n in self.registers(instances, length)
        )
        return list(struct.unpack(f"<{len(data) // 8}Q", data))

    def describe(self, degree: int) -> str:
        """For the head of a generated file."""
        held = f"{self.digit_bits} coefficients" if self.digit_bits > 1 else "one coefficient"
        shared = f" of each of {self.lanes} instances, one a lane" if self.lanes > 1 else ""
        planes = (
            ' It is two registers, "not zero" and "negative": 0, 1 and -1 are the bits 00, 10 and'
            f" 11, and a sum or a difference takes {self.coefficients.add_cost} operations."
        )
        return (
            f"A digit holds {held}{shared}.{planes * (self.planes > 1)} Lowest first, an element "
            f"has {self.digits(degree)} digits and a wide value, a product before its reduction, "
            f"has {self.digits(2 * degree - 1)}. Unused bits are zero."
        )

    def routine(self, name: str, contract: str, *, on_stack: bool = False) -> Builder:
        # Many instances at once make large temporaries, which a thread's stack may not hold.
        uses_workspace = self.lanes > 1 and not (on_stack or self.is_nested)
        return Builder(f"{self.name}_{name}", contract, uses_workspace=uses_workspace)
