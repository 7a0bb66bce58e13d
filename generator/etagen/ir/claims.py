"""Contracts as data: where a routine's values lie, what it needs of them, and what it gives.

The generator states them and `etagen.proof` checks them. Nothing here is trusted but the words of
a claim: if a note is wrong, the proof fails.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from etagen.ir.operations import WORD_BITS

Polynomial = Mapping[tuple[int, ...], int]
"""For each product of operands, which are given by their numbers: its coefficient."""


def linear(*factors: int) -> Polynomial:
    return {(operand,): factor for operand, factor in enumerate(factors)}


@dataclass(frozen=True)
class Form:
    """A number or a polynomial of `length` bits or trits in each lane, lowest first.

    It is cut into runs. A run is a register of `unit` words for each plane, which the lanes share
    equally. All other bits of those registers are zero.
    """

    length: int
    run: int = WORD_BITS
    unit: int = 1
    lanes: int = 1
    planes: int = 1
    """Trits have two: "not zero" and "negative"."""

    @property
    def share(self) -> int:
        return self.unit * WORD_BITS // self.lanes

    @property
    def widths(self) -> list[int]:
        """Of each run."""
        return [min(self.run, self.length - start) for start in range(0, self.length, self.run)]

    @property
    def words(self) -> int:
        return -(-self.length // self.run) * self.planes * self.unit


@dataclass(frozen=True)
class Table:
    """Whatever a routine makes of a value within that slot."""

    prepare: Any
    of: "Slot"
    words: int
    lanes: int


@dataclass(frozen=True)
class Residues:
    """An integer by its residues, each times a scale: see algebra/prime/residues.py."""

    p: int
    moduli: tuple[tuple[int, ...], ...]
    scales: tuple[tuple[int, ...], ...]
    """Those two are for each of the two bases."""
    largest_lane: int
    stage: str = "element"
    """An "element" is a register for each base, and "second" is the latter alone. "digits" are
    those of the second base. "waiting" is the integer (z + qp)/M, as the digits of q in the first
    base, and the low and high part of z in the second."""
    lanes: int = 1

    @property
    def words(self) -> int:
        return 8 * {"element": 2, "waiting": 3}.get(self.stage, 1)

    def at(self, stage: str) -> "Residues":
        return replace(self, stage=stage)


@dataclass(frozen=True)
class Slot:
    """A value in a parameter, or so many in a row, which then stand for as many lanes."""

    form: Form | Table | Residues
    high: int | None = None
    """As an integer it is at most this; by default, whatever the form holds."""
    low: int = 0
    """Where the form cannot hold the range, the top word holds the rest modulo 2^64."""
    weight: int = 0
    """If not 0, its runs are not carried: each is a signed word of at most so many full runs."""
    parameter: int = 0
    offset: int = 0
    copies: int = 1
    stride: int = 0

    @property
    def offsets(self) -> range:
        stride = self.stride or self.form.words
        return range(self.offset, self.offset + self.copies * stride, stride)

    def at(self, offset: int) -> "Slot":
        return replace(self, offset=offset)

    def in_a_row(self, count: int, stride: int = 0) -> list["Slot"]:
        """As so many slots of their own."""
        return [self.at(self.offset + i * (stride or self.form.words)) for i in range(count)]


@dataclass(frozen=True)
class Formula:
    """The results are within their slots, and nothing more is claimed."""


@dataclass(frozen=True)
class Elementwise:
    """Its counted loop takes each array's items in turn, and the slots are those of one turn."""

    each: "Meaning"


@dataclass(frozen=True)
class Arithmetic:
    """scale * result = value, for each result: exactly, or modulo a number."""

    values: Sequence[Polynomial]
    modulus: int = 0
    scale: int = 1
    extent: tuple[int, int] | None = None
    """The first value must lie in it."""


@dataclass(frozen=True)
class InRing:
    """result = value^(p^frobenius), for polynomials over GF(p), modulo one if it is given."""

    p: int
    values: Sequence[Polynomial]
    modulus: int = 0
    """Its coefficients are this number's digits in base p."""
    frobenius: int = 0
    shifts: Sequence[int] = ()
    """With these, one value is in parts: its several results or operands times powers of x."""


@dataclass(frozen=True)
class Trace:
    p: int
    modulus: int


@dataclass(frozen=True)
class QuadraticRoot:
    """r^2 + r = a, if a has the trace 0."""

    modulus: int


@dataclass(frozen=True)
class Reciprocal:
    """result * operand = 1, or both are 0, in a binary field so small that each case is tried."""

    modulus: int


@dataclass(frozen=True)
class Total:
    """The first operand, plus the product of the others in every lane, over GF(2)."""

    modulus: int


@dataclass(frozen=True)
class Move:
    """The result is the operand's bits from this one on, in each plane and lane."""

    start: int = 0


@dataclass(frozen=True)
class Choice:
    """The first operand is a number. It picks one of the others, or zeros, whatever they hold."""

    picks: tuple[int | None, ...]


@dataclass(frozen=True)
class Copy:
    """Of whatever the operand holds."""


@dataclass(frozen=True)
class Logic:
    """Of masks. Bit a + 2b of the table is the result."""

    table: int


@dataclass(frozen=True)
class Test:
    """Each bit of the result is the answer."""

    name: str
    """"is_zero", "is_nonzero", "is_odd", or "is_negative" for the lowest trit that is not 0."""


@dataclass(frozen=True)
class Recoding:
    """The sum of eigenvalue^j (offset - result j) is the operand, exactly or modulo the order."""

    offset: int
    eigenvalue: int = 1
    order: int = 0
    digits: tuple[int, int, int] | None = None
    """A radix, a stride and a bias, if the result is a field of so many bits for each digit."""


@dataclass(frozen=True)
class OnResidues:
    """Each result is a constant, plus products of an operand or 1 and a sum. A result that waits
    stands for that over M, modulo p."""

    sums: Sequence[tuple[int, Sequence[tuple[int | None, Polynomial]]]]


@dataclass(frozen=True)
class Conversion:
    """The results stand for the operands' integers; or with a factor, for that multiple modulo p.
    Their forms say which change it is."""

    factor: int = 0
    places: Sequence[int] = ()
    """From words: what each digit of 52 bits is multiplied by."""


@dataclass(frozen=True)
class Inversion:
    """A part of Bernstein and Yang's method, or the "whole": result * operand = scale modulo p."""

    part: str
    p: int = 0
    scale: int = 1


Meaning = (
    Formula
    | Elementwise
    | Arithmetic
    | InRing
    | Trace
    | QuadraticRoot
    | Reciprocal
    | Total
    | Move
    | Choice
    | Copy
    | Logic
    | Test
    | Recoding
    | OnResidues
    | Conversion
    | Inversion
)


@dataclass(frozen=True)
class Claim:
    """If the operands are within their slots, so are the results, and they have this meaning."""

    meaning: Meaning
    results: tuple[Slot, ...]
    operands: tuple[Slot, ...]


def claim(
    meaning: Meaning, *parameters: Slot | Sequence[Slot], outputs: int = 1, updates: bool = False
) -> Claim:
    """From the slots of each parameter in turn. Outputs that it updates are operands too."""
    placed = [
        [replace(slot, parameter=index) for slot in ([own] if isinstance(own, Slot) else own)]
        for index, own in enumerate(parameters)
    ]
    results, operands = placed[:outputs], placed[0 if updates else outputs :]
    return Claim(meaning, *(tuple(s for own in side for s in own) for side in (results, operands)))
