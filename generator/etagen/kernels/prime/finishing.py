"""Brings a number that is a few times p down to a bound."""

from dataclasses import dataclass

from etagen.ir import WORD_BITS, Builder, Op
from etagen.kernels.prime.arithmetic import Arithmetic, Limbs
from etagen.kernels.representation import BoundError

_LEADING_BITS = 24
_SCALE_BITS = 40
_USUAL_BITS = 7
"""An estimate is made for numbers of at least this many bits more than p, so that most share it."""

_MOST_BITS = 14


@dataclass(frozen=True)
class Finishing:
    """Subtracts an estimated multiple of p, then p once more if it can: either, both or neither."""

    length: int
    """The limbs of the number."""
    estimate_from: int | None
    """The bit at which its leading bits begin."""
    middle_length: int
    subtracts: bool
    folded_bits: int = 0
    """If p is just below 2^estimate_from, the leading bits are the estimate: so many."""

    @property
    def changes_nothing(self) -> bool:
        return self.estimate_from is None and not self.subtracts

    def name(self, limbs: int) -> str:
        """The end of a routine's name, for elements of so many limbs."""
        text = f"_in_{self.length}_limbs" * (self.length != limbs)
        if self.estimate_from is not None:
            text += f"_of_{self._top}_bits"
        return text + "_mod" * self.subtracts

    def describe(self) -> str:
        """What the number t must meet, and how r comes from it."""
        if self.changes_nothing:
            return "r = t, which must be from 0 to R - 1."
        fits = f"t must fit {self.length} limb{'s' * (self.length > 1)}"
        last = ", minus p unless that makes it negative" * self.subtracts
        if self.estimate_from is None:
            return f"{fits} and not be negative. r is t{last}, and must come out below R."
        quotient = f"an estimate of t/p from t's bits {self.estimate_from} and up"
        if self.folded_bits:
            quotient = f"(t >> {self.estimate_from})"
        return f"{fits} and be from 0 to 2^{self._top} - 1. r is t minus p times {quotient}{last}."

    @property
    def _top(self) -> int:
        return (self.estimate_from or 0) + (self.folded_bits or _LEADING_BITS)

    def apply(self, builder: Builder, arithmetic: Arithmetic, number: Limbs) -> Limbs:
        if self.estimate_from is not None and self.folded_bits:
            builder.comment(f"the bits from {self.estimate_from} up, folded in")
            with builder.naming("quotient"):
                quotient = arithmetic.leading_bits(builder, number, self.estimate_from)
            quotient = builder.assume(quotient, (1 << self.folded_bits) - 1)
            number = arithmetic.minus_multiple(builder, number, quotient, self.middle_length)
        elif self.estimate_from is not None:
            builder.comment("the quotient by p from the leading bits, or one less")
            with builder.naming("quotient"):
                leading = arithmetic.leading_bits(builder, number, self.estimate_from)
                reciprocal = (1 << self.estimate_from + _SCALE_BITS) // arithmetic.p
                factor = builder.splat(reciprocal, arithmetic.lanes, "p_reciprocal")
                op = Op.MULTIPLY if arithmetic.lanes == 1 else Op.MULTIPLY_HALVES
                quotient = builder.shift(builder.apply(op, leading, factor), -_SCALE_BITS)
            number = arithmetic.minus_multiple(builder, number, quotient, self.middle_length)
        if self.subtracts:
            builder.comment("minus p, unless that makes it negative")
            number = arithmetic.minus_p_if_possible(builder, number, arithmetic.limbs)
        return number


def finishing(arithmetic: Arithmetic, largest: int, goal: int) -> Finishing:
    """For a number up to `largest`, and a goal from p - 1 to what an element's limbs hold."""
    p, length, start = arithmetic.p, arithmetic.limbs_for(largest), None
    if largest > goal + p and arithmetic.folds_sums:
        bits = max(largest.bit_length() - p.bit_length(), _USUAL_BITS)
        largest = arithmetic.top_fold_bound((1 << p.bit_length() + bits) - 1)
        if bits > WORD_BITS or largest > goal + p:
            raise BoundError(f"a sum could be 2^{bits} times p, too many for one fold")
        return Finishing(
            length, p.bit_length(), arithmetic.limbs_for(largest), largest > goal, bits
        )
    if largest > goal + p:
        if largest.bit_length() > p.bit_length() + _MOST_BITS:
            raise BoundError(f"a sum could be {largest // p} times p, too many for one estimate")
        start = max(largest.bit_length(), p.bit_length() + _USUAL_BITS, _LEADING_BITS)
        start -= _LEADING_BITS
        # Dropping the low bits, rounding the reciprocal and rounding the quotient each leave some.
        largest = p - 1 + (1 << start) + (p >> _SCALE_BITS - _LEADING_BITS) + 1
    return Finishing(length, start, arithmetic.limbs_for(largest), largest > goal)
