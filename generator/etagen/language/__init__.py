"""The language of formulas: plain Python on values that stand for an element in each lane."""

from etagen.language.control import equal, lookup, repeat, scan, select, swap, sweep, table
from etagen.language.evaluator import field
from etagen.language.routines import Array, Fixed, routine
from etagen.language.values import Element, Mask, Scalar, constant

__all__ = [
    "Array",
    "Element",
    "Fixed",
    "Mask",
    "Scalar",
    "constant",
    "equal",
    "field",
    "lookup",
    "repeat",
    "routine",
    "scan",
    "select",
    "swap",
    "sweep",
    "table",
]
