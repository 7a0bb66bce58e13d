"""What a bundle is, for people and for programs."""

from collections.abc import Iterator
from dataclasses import dataclass

from etagen.bundle.sources import Sources
from etagen.emit.heading import describe_cost
from etagen.ir.analysis import call_counts, statement_count
from etagen.plan.request import Choice

_COSTED = (
    "mul",
    "frob",
    "root",
    "inv",
    "miller_step",
    "miller_loop",
    "final_exponentiation",
    "pairing",
)

# Fitted to GCC at -O2, whose time grows faster than a function's length.
_STATEMENTS_IN_A_SECOND = 3000
_COMPILE_GROWTH = 1.25


@dataclass(frozen=True)
class Report:
    options: dict[str, str | int | None]
    """The request with every default resolved, as under "chosen" in etagen.json."""
    choices: tuple[Choice, ...]
    has_pairing: bool
    subgroup_order: str | None
    """In hex."""
    constant_time: bool
    stack_bytes: int
    costs: dict[str, str]
    """By routine, in words."""
    counts: dict[str, dict[str, int]]
    """By routine, the field operations in the traced program."""
    notes: tuple[str, ...]
    """Advice and warnings."""
    security: str


def report(sources: Sources) -> Report:
    plan, entries = sources.plan, sources.library.single.entries
    costed = {name: entries[name] for name in _COSTED if name in entries}
    costed = {name: routine for name, routine in costed.items() if routine.counts_as != "copy"}
    formulas = {name: routine for name, routine in costed.items() if name in _COSTED[3:]}
    own = {f"{plan.prefix}_{r.name}": entries[r.key] for r in sources.library.formulas}
    costed, formulas = costed | own, formulas | own
    return Report(
        plan.options,
        (*plan.family.choices(plan.method), *sources.library.choices, *_formula_choices(sources)),
        plan.subgroup is not None,
        hex(plan.subgroup.order) if plan.subgroup else None,
        sources.constant_time,
        sources.stack_bytes,
        {name: describe_cost(routine) for name, routine in costed.items()},
        {name: dict(call_counts(routine)) for name, routine in formulas.items()},
        (*plan.method.notes, *_compile_warning(sources)),
        plan.family.security,
    )


def _formula_choices(sources: Sources) -> Iterator[Choice]:
    """Where each batch takes the lanes."""
    for routine in sources.library.formulas:
        uses = [
            f"{part.library.layouts[-1].kernels.lanes} lanes, from {own.min_per_pass} items on"
            + f", on {part.plan.method.target.name}" * bool(sources.variants)
            for part in sources.targets
            if (own := part.library.passes.get(routine.key))
        ]
        reason = "the way into the lanes costs more than it gains" if sources.library.lanes else ""
        name = f"{sources.plan.prefix}_{routine.name}_many"
        yield Choice(name, "; ".join(uses) or "single calls", "" if uses else reason)


def _compile_warning(sources: Sources) -> list[str]:
    if sources.plan.method.unroll != "full" or sources.plan.method.emit != "c":
        return []
    lengths = [statement_count(routine) for part in sources.targets for routine in part.routines]
    seconds = sum((length / _STATEMENTS_IN_A_SECOND) ** _COMPILE_GROWTH for length in lengths)
    return [
        f"Warning: --unroll full gives {sum(lengths):,} statements, {max(lengths):,} of them in "
        f"one function. Expect to compile for about {max(round(seconds), 1)} s."
    ]
