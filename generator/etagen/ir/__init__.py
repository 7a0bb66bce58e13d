"""Programs over words and vectors. This layer knows no field and no instruction set."""

from etagen.ir.abilities import Abilities
from etagen.ir.builder import Builder
from etagen.ir.operations import WORD_BITS, Op, repeated
from etagen.ir.program import (
    Address,
    Buffer,
    Call,
    Comment,
    Count,
    Index,
    Loop,
    Role,
    Routine,
    Statement,
    Store,
    Value,
)
from etagen.ir.types import Type

__all__ = [
    "WORD_BITS",
    "Abilities",
    "Address",
    "Buffer",
    "Builder",
    "Call",
    "Comment",
    "Count",
    "Index",
    "Loop",
    "Op",
    "Role",
    "Routine",
    "Statement",
    "Store",
    "Type",
    "Value",
    "repeated",
]
