"""The public types of elements, k_fe and perhaps k_fr, as the frames see them."""

from dataclasses import dataclass

from etagen.algebra.prime.moduli import non_square, root_of_unity, two_adicity
from etagen.bundle.known_answers import FieldCase, byte_length, field_cases
from etagen.plan.library import Library, Routines

_MOST_STAGES = 40
"""No memory holds a longer transform."""


@dataclass(frozen=True)
class PublicField:
    name: str
    stem: str
    """The start of its entries' names: nothing, or fr_."""
    routines: Routines
    prefix: str

    def has(self, entry: str) -> bool:
        return entry in self.routines.field

    @property
    def is_prime(self) -> bool:
        return self.routines.kernels.domain.degree == 1

    @property
    def p(self) -> int:
        return self.routines.kernels.domain.characteristic

    @property
    def bytes(self) -> int:
        return byte_length(self.routines.kernels.domain.order)

    @property
    def words(self) -> int:
        return self.routines.kernels.element_words

    @property
    def wide_words(self) -> int:
        return self.routines.kernels.wide_words

    @property
    def is_narrow(self) -> bool:
        """Whether the public type is converted to words for each call of a routine."""
        return bool(self.routines.kernels.narrow_bytes) or self.is_packed

    @property
    def is_packed(self) -> bool:
        """Whether the public type is an array of bytes, little-endian."""
        return self.routines.kernels.packed_bytes > 0

    @property
    def is_bytes(self) -> bool:
        """Whether an element is its own encoding, and any bytes are an element."""
        return self.is_packed and self.routines.kernels.domain.degree == 8 * self.size

    @property
    def size(self) -> int:
        kernels = self.routines.kernels
        return kernels.packed_bytes or kernels.narrow_bytes or 8 * self.words

    @property
    def word_type(self) -> str:
        return f"uint{8 * self.alignment}_t"

    @property
    def alignment(self) -> int:
        return 1 if self.is_packed else min(self.size, 8)

    @property
    def block(self) -> int:
        return self.routines.kernels.block

    def operand(self, pointer: str) -> str:
        """The element's words, as an argument of the macro `invoke`."""
        if self.is_packed:
            return f"{self.prefix}_widen((uint64_t[{self.words}]){{0}}, {pointer})"
        if self.is_narrow:
            return f"=(const uint64_t[{self.words}]){{{pointer}->words[0]}}"
        return f"{pointer}->words"

    def copy_in(self, words: str, pointer: str) -> str:
        """The statement that copies an element into a routine's words."""
        if self.is_packed:
            return f"{self.prefix}_widen({words}, {pointer});"
        if self.is_narrow:
            return f"{words}[0] = {_member(pointer)}[0];"
        return f"memcpy({words}, {pointer}, {self.size});"

    def copy_out(self, pointer: str, words: str) -> str:
        """The statement that copies a routine's words into an element."""
        if self.is_packed:
            return f"{self.prefix}_narrow({pointer}, {words});"
        if self.is_narrow:
            return f"{_member(pointer)}[0] = ({self.word_type}){words}[0];"
        return f"memcpy({pointer}, {words}, {self.size});"

    @property
    def non_square(self) -> int:
        return non_square(self.p)

    @property
    def modulus_words(self) -> list[int]:
        return [(self.p >> 64 * index) % 2**64 for index in range(self.words)]

    def encoded(self, element: int) -> list[int]:
        return self.routines.kernels.encode(element % self.p)

    @property
    def stages(self) -> int:
        """The stages of the longest NTT."""
        return min(two_adicity(self.p), _MOST_STAGES) * self.is_prime

    @property
    def roots(self) -> list[int]:
        """The roots of unity of order 1, 2, 4 and so on."""
        return [root_of_unity(self.p, stage) for stage in range(self.stages + 1)]

    @property
    def cases(self) -> list[FieldCase]:
        return field_cases(self.routines.kernels.domain)

    @property
    def frame_bytes(self) -> int:
        """What the functions on arrays keep on the stack."""
        inverses = self.routines.field.get("inverses")
        staged = 8 * sum(buffer.words for buffer in inverses.parameters) if inverses else 0
        rows = self.block + self.block.bit_length() + 2 if self.has("butterflies") else 2
        return max(staged, (rows * self.block + self.stages + 4) * self.size * self.is_prime)


def public_fields(library: Library, prefix: str) -> list[PublicField]:
    scalars = [PublicField("fr", "fr_", library.scalars, prefix)] if library.scalars else []
    return [PublicField("fe", "", library.single, prefix), *scalars]


def _member(pointer: str) -> str:
    return f"{pointer}->words" if pointer.isidentifier() else f"({pointer})->words"
