"""Whether a linear map is cheaper as a sum of shifted copies, or as products with constants."""

from collections.abc import Sequence

from etagen.kernels.small.multipliers.multiplier import Multiplier

MAX_SHIFT_OPERATIONS = 6000
"""A linear map that is longer is done by multiplication, since compilers slow down steeply."""

SHIFT_COST = 3
SHIFTED_STRIP_LENGTH = 40
"""The statements that one more shifted copy adds to the loops over bit slices."""


def shifts_pay(multiplier: Multiplier, degree: int, lengths: Sequence[int], products: int) -> bool:
    """Whether adding shifted copies of these lengths beats so many products."""
    layout, add_cost = multiplier.layout, multiplier.layout.coefficients.add_cost
    digit_cost = SHIFT_COST * layout.planes + add_cost
    cost = size = digit_cost * sum(map(layout.digits, lengths))
    if layout.digit_bits == 1:
        cost, size = add_cost * sum(lengths), add_cost * SHIFTED_STRIP_LENGTH * len(lengths)
    # A product by call also stores, loads and realigns its result.
    overhead = digit_cost * layout.digits(2 * degree - 1) + 16
    product = multiplier.cost + multiplier.prepare_cost + overhead
    return cost <= products * product and size <= MAX_SHIFT_OPERATIONS
