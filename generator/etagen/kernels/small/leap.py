"""Many Frobenius maps at once, in constant time.

With z = x^(p^k), the k-th Frobenius power of a(x) is a(z). A table of powers of z gives the value
of a chunk of a's coefficients there, and Horner's rule joins the chunks.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, repeat
from typing import NamedTuple, Protocol

from etagen.algebra.small.field import FiniteField
from etagen.ir import WORD_BITS, Address, Builder, Role, Routine
from etagen.ir.claims import Claim
from etagen.kernels.small.byte_matrices import OPERANDS, ByteMatrices
from etagen.kernels.small.claims import RingClaims
from etagen.kernels.small.columns import for_each_column, row
from etagen.kernels.small.layout import Layout
from etagen.kernels.small.masked_sums import MaskedSums

MAX_TABLE_BYTES = 49 * 1024
MAX_SHARED_LEAPS = 3
MIN_GAIN = 1.5
"""A table takes room in the sources and in the cache, so it must be clearly faster."""


class Kernels(Protocol):
    """What a leap needs of the kernels for single elements."""

    field: FiniteField
    layout: Layout
    masked_sums: MaskedSums
    claims: RingClaims
    element_words: int

    @property
    def mul(self) -> Routine: ...
    @property
    def copy(self) -> Routine: ...
    def sum(self, signs: tuple[int, ...]) -> Routine: ...
    def constant(self, element: int, name: str) -> Address: ...


class Costs(NamedTuple):
    frobenius: int
    root: int
    leap: int


def route(degree: int, costs: Costs, times: int, *, recurs: bool) -> Sequence[int]:
    """The leaps on the quickest way to so many maps, or roots. Single steps go the rest.

    Chains like Itoh and Tsujii's, and the final exponentiation, go about m/2, m/4 and so on. So
    all share those few tables.
    """

    def steps(count: int) -> int:
        return count * costs.frobenius if count > 0 else -count * costs.root

    halves = ((degree - 1) >> level for level in range(1, MAX_SHARED_LEAPS + 1))
    lengths = [length for length in halves if MIN_GAIN * costs.leap <= steps(length)]

    @cache
    def best(count: int) -> tuple[int, tuple[int, ...]]:
        options = [(steps(count), tuple[int, ...]())]
        for length in lengths if count > 0 else ():
            cost, rest = best(count - length)
            options.append((cost + costs.leap, (length, *rest)))
        return min(options)

    around = best(times % degree)
    cost, leaps = min((steps(times), ()), around) if around[1] else (steps(times), ())
    return (times % degree,) if recurs and MIN_GAIN * costs.leap <= cost else leaps


class Leaps(ABC):
    """The ways differ in how they evaluate a chunk."""

    chunk_bits: int
    table_words: int

    def __init__(self, kernels: Kernels) -> None:
        self._kernels = kernels
        self._field, self._layout = kernels.field, kernels.layout

    @staticmethod
    def cheapest(kernels: Kernels, product_cost: int) -> "Leaps | None":
        ways: list[Leaps] = [_ByMasks(kernels)]
        if kernels.layout.abilities.byte_matrices and kernels.layout.planes == 1:
            ways.append(_ByMatrices(kernels))
        fitting = (way for way in ways if 8 * way.table_words <= MAX_TABLE_BYTES)
        return min(fitting, key=lambda way: way.cost(product_cost), default=None)

    @abstractmethod
    def _chunk_cost(self, product_cost: int) -> int: ...

    @abstractmethod
    def _chunk_adder(self, builder: Builder, z: int, name: str) -> Callable[..., None]:
        """What writes `total += chunk(z)`."""

    def cost(self, product_cost: int) -> int:
        return self._chunks * (self._chunk_cost(product_cost) + product_cost) - product_cost

    def routine(self, length: int) -> Routine:
        kernels, layout, bits = self._kernels, self._layout, self.chunk_bits
        p, chunks, size = self._field.characteristic, self._chunks, layout.size(bits)
        builder = layout.routine(
            f"frobenius_{length}",
            f"r = a^({p}^{length}) = a(z) for z = x^({p}^{length}), by Horner's rule over a's "
            f"chunks of {bits} coefficients. A table of powers of z gives the value of each.",
        )
        result, a, total = (
            builder.buffer(name, role, kernels.element_words, layout.words)
            for name, role in (("r", Role.OUTPUT), ("a", Role.INPUT), ("total", Role.LOCAL))
        )
        if chunks * size > kernels.element_words:
            source = row(layout, a, layout.digits(self._field.degree))
            a = builder.buffer("padded", Role.LOCAL, chunks * size, layout.words)
            whole = row(layout, a, layout.digits(chunks * bits))
            for_each_column(builder, layout, [whole], [source], lambda digits: digits)
        z = self._field.frobenius_of_x(length)
        add_chunk, top = self._chunk_adder(builder, z, f"z{length}"), a + (chunks - 1) * size
        builder.call(kernels.copy, total, kernels.constant(0, "zero"))
        add_chunk(total, top)
        for turn in builder.iterate(chunks - 1):
            stride = kernels.constant(self._field.pow(z, bits), f"z{length}_to_{bits}")
            builder.call(kernels.mul, total, total, stride, comment=f"total * z^{bits}")
            add_chunk(total, top + (turn + 1) * -size)
        builder.call(kernels.copy, result, total)
        return builder.finish("leap", kernels.claims.frobenius(length))

    @property
    def _chunks(self) -> int:
        return -(-self._field.degree // self.chunk_bits)

    def _powers(self, base: int, count: int, first: int = 1) -> list[int]:
        return list(accumulate(repeat(base, count - 1), self._field.mul, initial=first))


class _ByMasks(Leaps):
    """A chunk is a digit."""

    def __init__(self, kernels: Kernels) -> None:
        super().__init__(kernels)
        self.chunk_bits = self._layout.digit_bits
        self.table_words = self.chunk_bits * kernels.element_words

    def _chunk_cost(self, product_cost: int) -> int:
        return self._kernels.masked_sums.cost(self.chunk_bits)

    def _chunk_adder(self, builder: Builder, z: int, name: str) -> Callable[..., None]:
        sums = self._kernels.masked_sums
        table = sums.table(f"powers_of_{name}", self._powers(z, self.chunk_bits))
        routine, comment = sums.routine(self.chunk_bits), "plus a chunk, at z"
        return lambda total, chunk: builder.call(routine, total, chunk, table, comment=comment)


class _ByMatrices(Leaps):
    """A chunk is the sum of x^(8j) c_j(x), where c_j has byte j of each of its words."""

    def __init__(self, kernels: Kernels) -> None:
        super().__init__(kernels)
        layout, degree = self._layout, self._field.degree
        one_digit = ByteMatrices(layout, degree, layout.words).table_words
        digits, most = layout.digits(degree), max(MAX_TABLE_BYTES // (8 * one_digit), 1)
        self.chunk_bits = -(-digits // -(-digits // most)) * layout.digit_bits
        self._matrices = ByteMatrices(layout, degree, self.chunk_bits // WORD_BITS)
        self.table_words = self._matrices.table_words

    def _chunk_cost(self, product_cost: int) -> int:
        return self._matrices.cost + (OPERANDS - 1) * product_cost

    def _chunk_adder(self, builder: Builder, z: int, name: str) -> Callable[..., None]:
        kernels, matrices, field = self._kernels, self._matrices, self._field
        starts = self._powers(field.pow(z, WORD_BITS), self.chunk_bits // WORD_BITS)
        rows = [power for start in starts for power in self._powers(z, 8, start)]
        table = matrices.table(f"matrices_for_{name}", rows)
        stride, add = kernels.constant(field.pow(z, 8), f"{name}_to_8"), kernels.sum((1, 1))
        parts = builder.buffer(
            "parts", Role.LOCAL, OPERANDS * matrices.stride, kernels.layout.words
        )
        value = builder.buffer("value", Role.LOCAL, kernels.element_words, kernels.layout.words)

        def add_chunk(total: Address, chunk: Address) -> None:
            top = parts + (OPERANDS - 1) * matrices.stride
            builder.call(matrices.routine, parts, chunk, table, comment="each byte of a word, at z")
            builder.call(kernels.copy, value, top)
            for turn in builder.iterate(OPERANDS - 1):
                builder.call(kernels.mul, value, value, stride, comment="value * z^8")
                builder.call(add, value, value, top + (turn + 1) * -matrices.stride)
            builder.call(add, total, total, value)

        return add_chunk


def lane_by_lane(
    layout: Layout, moves: tuple[Routine, Routine], single: Routine, claim: Claim
) -> Routine:
    """The leap of one instance, in each lane."""
    (pack, unpack), name = moves, single.name.removeprefix("x1_")
    builder, element = layout.routine(name, f"{single.name} in each lane."), single.parameters[0]
    result, a = (
        builder.buffer(name, role, pack.parameters[0].words, layout.words)
        for name, role in (("r", Role.OUTPUT), ("a", Role.INPUT))
    )
    singles = builder.buffer("singles", Role.LOCAL, layout.lanes * element.words, element.unit)
    builder.call(unpack, singles, a)
    for lane in builder.iterate(layout.lanes):
        builder.call(single, *[singles + lane * element.words] * 2)
    builder.call(pack, result, singles)
    return builder.finish("leap", claim)
