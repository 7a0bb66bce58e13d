"""What every multiplier offers."""

from abc import ABC, abstractmethod
from functools import cached_property
from itertools import groupby

from etagen.ir import Address, Role, Routine
from etagen.ir.claims import Claim
from etagen.kernels.small.layout import Layout
from etagen.kernels.small.registers import Registers


def described(path: list[str]) -> str:
    runs = ((step, len(list(same))) for step, same in groupby(path))
    return " over ".join(f"{n} levels of {step}" if n > 1 else step for step, n in runs)


class Multiplier(ABC):
    """Multiplies polynomials of `length` coefficients, without reducing.

    The right operand may first be prepared, as a comb's table is, and can then serve many
    products. Making a multiplier is cheap: it writes no IR until it is asked for a routine.
    """

    def __init__(self, layout: Layout, length: int) -> None:
        self.layout = layout
        self.length = length
        self.path: list[str] = []
        """Its splits from the top, and last what stands below them."""
        self.cost = 0
        """The estimate for one product, in plain operations. So is `prepare_cost`."""
        self.prepare_cost = 0
        self.prepared_words = 0
        """Zero if the right operand is used as it is."""
        self.is_too_long = False
        """It has no loops, and at this length should be a part under a split."""

    @property
    def description(self) -> str:
        return described(self.path)

    @property
    def typical_cost(self) -> int:
        """With its share of a preparation: a Miller step has four for seven products."""
        return self.cost + self.prepare_cost * 4 // 7

    @property
    def splits(self) -> tuple[int, ...]:
        """The ways of each split that is done by calls, from the top."""
        return ()

    @abstractmethod
    def write_product(self, ops: Registers, result: Address, a: Address, b: Address) -> None:
        """Write result = a * b into the routine that `ops` is building; b is prepared."""

    def write_preparation(self, ops: Registers, result: Address, b: Address) -> None:
        """Needed only where `prepared_words` is not zero."""
        raise NotImplementedError

    def product_routine(self, name: str, counts_as: str = "", *claims: Claim) -> Routine:
        right = "b, given its table" if self.prepared_words else "b"
        contract = f"r = a * {right}, for polynomials of {self.length} coefficients, not reduced."
        ops = self._begin(name, f"{contract} Method: {self.description}.")
        result = ops.buffer("r", Role.OUTPUT, 2 * self.length - 1)
        a = ops.buffer("a", Role.INPUT, self.length)
        if self.prepared_words:
            b = ops.builder.buffer("table", Role.INPUT, self.prepared_words, self.layout.words)
        else:
            b = ops.buffer("b", Role.INPUT, self.length)
        self.write_product(ops, result, a, b)
        return ops.builder.finish(counts_as, *claims)

    def preparation_routine(self, name: str, counts_as: str = "") -> Routine:
        contract = f"r = the table for multiplying by b, which has {self.length} coefficients."
        ops = self._begin(name, contract)
        result = ops.builder.buffer("r", Role.OUTPUT, self.prepared_words, self.layout.words)
        self.write_preparation(ops, result, ops.buffer("b", Role.INPUT, self.length))
        return ops.builder.finish(counts_as)

    def _begin(self, name: str, contract: str) -> Registers:
        return Registers(self.layout, self.layout.routine(name, contract))

    @cached_property
    def multiply(self) -> Routine:
        """As a part of a larger multiplier. So is `prepare`."""
        return self.product_routine(f"mul_length_{self.length}")

    @cached_property
    def prepare(self) -> Routine:
        return self.preparation_routine(f"prepare_length_{self.length}")
