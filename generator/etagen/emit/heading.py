"""What stands above each routine, in any language: its contract, sizes, cost and timing class."""

import textwrap
from functools import lru_cache

from etagen.ir import Op, Routine
from etagen.ir.analysis import call_counts, is_constant_time, operation_counts, workspace_words

TEXT_WIDTH = 94

_COUNTED_APART = {
    Op.CLMUL: "carry-less multiplication",
    Op.MULTIPLY: "integer multiplication",
    Op.MULTIPLY_ADD: "double-word multiplication",
    Op.MULTIPLY_HALVES: "vector multiplication",
    Op.MULTIPLY_ADD_LOW_52: "low 52-bit multiplication",
    Op.MULTIPLY_ADD_HIGH_52: "high 52-bit multiplication",
    Op.AFFINE: "matrix product",
    Op.LOOKUP: "table lookup",
}


def heading(routine: Routine) -> list[str]:
    timing = "constant" if is_constant_time(routine) else "variable: operands index a table"
    sizes = [f"{buffer.name} {buffer.words:,}" for buffer in routine.parameters]
    sizes += [f"work {words:,}" for words in [workspace_words(routine)] if words]
    most = "".join(f" {count.name} is at most {count.most}." for count in routine.counts)
    paragraphs = [
        routine.contract,
        f"Words: {', '.join(sizes)}.{most}",
        f"Cost{' at most' * bool(most)}: {describe_cost(routine)}.",
        f"Timing: {timing}.",
    ]
    return [line for part in paragraphs for line in _wrapped(part)]


@lru_cache(maxsize=4096)
def _wrapped(paragraph: str) -> list[str]:
    return textwrap.wrap(paragraph, TEXT_WIDTH)


def describe_cost(routine: Routine) -> str:
    """In calls if it is made of them, and else in the machine's operations."""
    calls, operations = call_counts(routine), operation_counts(routine)
    if calls and routine.counts_as != "multiplication":
        return ", ".join(_plural(number, kind) for kind, number in calls.most_common())
    parts = [_plural(operations[op], name) for op, name in _COUNTED_APART.items() if operations[op]]
    uncounted = (*_COUNTED_APART, Op.LOAD, Op.CONSTANT, Op.OVERFLOW)
    others = sum(number for op, number in operations.items() if op not in uncounted)
    parts.append(_plural(others, "other operation" if parts else "operation"))
    return ", ".join(parts) + ", besides loads and stores"


def _plural(number: int, noun: str) -> str:
    plural = noun.removesuffix("y") + "ies" if noun.endswith("y") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"
