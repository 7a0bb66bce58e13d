"""Arithmetic in GF(2) and GF(3) on many coefficients at once.

A digit is a tuple of registers, its planes, with one bit of each coefficient in each. Zero is all
zeros in both fields, so shifts and padding treat every plane alike.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from etagen.algebra.small.polynomial import to_digits
from etagen.ir import Abilities, Builder, Op, Value
from etagen.ir.logic import X, Y, Z
from etagen.ir.program import TritOperation

Digit = tuple[Value, ...]

Term = tuple[int, Digit]
"""A digit times 1 or -1."""

_PLANE_BITS = str.maketrans("012", "011"), str.maketrans("012", "001")


class Coefficients(ABC):
    characteristic: int
    planes: int
    add_cost: int
    multiply_cost: int

    def signed(self, coefficient: int) -> int:
        """As 0, 1 or -1."""
        return (0, 1, -1)[coefficient % self.characteristic]

    def to_planes(self, polynomial: int) -> list[int]:
        """Each plane of a polynomial, as an integer with a bit for each power of x."""
        digits = to_digits(polynomial, self.characteristic)
        return [int(digits.translate(bits), 2) for bits in _PLANE_BITS[: self.planes]]

    @abstractmethod
    def sum(self, builder: Builder, terms: Iterable[Term]) -> Digit:
        """Of at least one term."""

    @abstractmethod
    def multiply(self, builder: Builder, a: Digit, b: Digit) -> Digit:
        """Coefficient by coefficient."""


class Bits(Coefficients):
    characteristic, planes, add_cost, multiply_cost = 2, 1, 1, 1

    def sum(self, builder: Builder, terms: Iterable[Term]) -> Digit:
        # Any tuples of one shape add up so, which a multiplier's lifted digits rely on.
        columns = zip(*(digit for _, digit in terms), strict=True)
        return tuple(builder.sum(values, values[0].words) for values in columns)

    def multiply(self, builder: Builder, a: Digit, b: Digit) -> Digit:
        return (builder.product(Op.AND, a[0], b[0]),)


class Trits(Coefficients):
    """The planes are "not zero" and "negative": 0, 1 and -1 are 00, 10 and 11.

    In this encoding, from Boothby and Bradshaw, a sum or a difference takes six operations. That
    is the least that Kawahara et al. found for any, and it needs only AND, OR and XOR.
    """

    characteristic, planes, add_cost, multiply_cost = 3, 2, 6, 3

    def sum(self, builder: Builder, terms: Iterable[Term]) -> Digit:
        terms = sorted(terms, key=lambda term: term[1][0].serial)
        terms = [term for term in terms if term[1][0].possible] or terms[:1]
        if len(terms) > 1 and all(sign > 0 and self._is_product(d) for sign, d in terms):
            return _sum_of_products(builder, [digit for _, digit in terms])
        (sign, total), *others = terms
        # Until a positive term comes, the total is kept negated.
        for other_sign, digit in others:
            if other_sign == sign and not total[0].possible & digit[0].possible:
                total = builder.xor(total[0], digit[0]), builder.xor(total[1], digit[1])
            elif other_sign == sign:
                total = _noted(builder, self._add(builder, total, digit), total, digit)
            else:
                pair = (total, digit) if sign > 0 else (digit, total)
                sign, total = 1, _noted(builder, self._subtract(builder, *pair), *pair)
        return total if sign > 0 else _noted(builder, (total[0], builder.xor(*total)), total)

    def multiply(self, builder: Builder, a: Digit, b: Digit) -> Digit:
        nonzero = builder.product(Op.AND, a[0], b[0])
        _, sign = _noted(builder, (nonzero, builder.xor(a[1], b[1])), a, b)
        return _noted(builder, (nonzero, builder.apply(Op.AND, sign, nonzero)), a, b)

    @staticmethod
    def _is_product(digit: Digit) -> bool:
        """Whether it is as `multiply` left it: a sign, masked by where the digit is not zero."""
        nonzero, negative = digit
        return nonzero.op is negative.op is Op.AND and negative.operands[1] is nonzero

    @staticmethod
    def _add(builder: Builder, a: Digit, b: Digit) -> Digit:
        left, right = builder.xor(a[0], b[1]), builder.xor(a[1], b[0])
        nonzero = builder.apply(Op.OR, builder.xor(left, a[1]), builder.xor(right, b[1]))
        return nonzero, builder.apply(Op.AND, left, right)

    @staticmethod
    def _subtract(builder: Builder, a: Digit, b: Digit) -> Digit:
        one_is_zero = builder.xor(a[0], b[0])
        nonzero = builder.apply(Op.OR, one_is_zero, builder.xor(a[1], b[1]))
        left, right = builder.xor(one_is_zero, b[1]), builder.xor(a[1], b[0])
        return nonzero, builder.apply(Op.AND, left, right)


def _noted(builder: Builder, result: Digit, *operands: Digit) -> Digit:
    builder.note(TritOperation(result, operands))
    return result


def _sum_of_products(builder: Builder, products: list[Digit]) -> Digit:
    """Another sum of six operations ignores the sign of a zero, so one mask at the end will do."""
    (nonzero, sign), *others = [(digit[0], digit[1].operands[0]) for digit in products]
    for other_nonzero, other_sign in others:
        flips = builder.apply(Op.AND, builder.xor(other_sign, nonzero, sign), other_nonzero)
        operands, sign = ((nonzero, sign), (other_nonzero, other_sign)), builder.xor(sign, flips)
        nonzero = builder.apply(Op.OR, builder.xor(nonzero, other_nonzero), flips)
        _noted(builder, (nonzero, sign), *operands)
    return _noted(builder, (nonzero, builder.apply(Op.AND, sign, nonzero)), (nonzero, sign))


class TritsByLogic(Trits):
    """With functions of three inputs, a sum or a difference takes three operations.

    A search over all networks of three found these. Fusing the six above would leave five.
    """

    add_cost, multiply_cost = 3, 2

    @staticmethod
    def _is_product(digit: Digit) -> bool:
        return False  # Here the mask is part of a function of three inputs, and costs nothing.

    @staticmethod
    def _add(builder: Builder, a: Digit, b: Digit) -> Digit:
        return _by_logic(builder, a, b, nonzero=(X ^ Y) | Z, negative=(X ^ Y) & (X ^ Z))

    @staticmethod
    def _subtract(builder: Builder, a: Digit, b: Digit) -> Digit:
        return _by_logic(builder, a, b, nonzero=(X ^ Y) | (X ^ Z), negative=(X ^ Y) & ~Z)


def _by_logic(builder: Builder, a: Digit, b: Digit, nonzero: int, negative: int) -> Digit:
    """Each plane is a function of that plane of a, of whether b is zero, and of one parity."""
    parity = builder.apply(Op.LOGIC, b[1], *a, immediate=X ^ Y ^ Z)
    return tuple(
        builder.apply(Op.LOGIC, plane, b[0], parity, immediate=table)
        for plane, table in zip(a, (nonzero, negative), strict=True)
    )


COEFFICIENTS: dict[int, Coefficients] = {2: Bits(), 3: Trits()}
_WITH_TERNARY_LOGIC = COEFFICIENTS | {3: TritsByLogic()}


def coefficients_for(characteristic: int, abilities: Abilities) -> Coefficients:
    return (_WITH_TERNARY_LOGIC if abilities.ternary_logic else COEFFICIENTS)[characteristic]
