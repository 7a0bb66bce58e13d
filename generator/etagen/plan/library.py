"""What a plan comes to: the routines that the public functions call."""

from dataclasses import dataclass, field, replace

from etagen.errors import EtagenError
from etagen.ir import Routine
from etagen.ir.analysis import with_callees
from etagen.kernels.representation import BoundError, Companion, Representation
from etagen.language.bridges import bridged_tracer
from etagen.language.tracer import Tracer
from etagen.operations.entries import Entries, trace_field, trace_pairing
from etagen.operations.users import UserRoutine, trace_formulas
from etagen.plan.base import Plan, SecondForm
from etagen.plan.packed import PackedRoutines, plan_packed
from etagen.plan.passes import Pass, affine_scale, plan_passes
from etagen.plan.request import Choice

_PRIVATE = ("prepare", "mul_prepared")
"""Entries that are not dispatched, since their tables differ between instruction sets."""

_NOTABLE = ("pairing", "miller_product", "gt_pow", "g1_mul", "g2_mul", "g1_in", "g2_in", "formula")


@dataclass(frozen=True)
class Routines:
    """The entries of one layout: the routines that the C of the frames calls by name."""

    kernels: Representation
    by_subject: dict[str, dict[str, Routine]]

    @property
    def entries(self) -> dict[str, Routine]:
        return {name: r for routines in self.by_subject.values() for name, r in routines.items()}

    @property
    def field(self) -> dict[str, Routine]:
        return self.by_subject["field"]


@dataclass(frozen=True)
class Library:
    single: Routines
    batches: tuple[str, ...]
    """The single entries whose operands and results a frame keeps on the stack."""
    lanes: Routines | None = None
    choices: tuple[Choice, ...] = ()
    """The choices that were made while the routines were built."""
    passes: dict[str, Pass] = field(default_factory=dict)
    """Each under the name of the single entry that it runs in lanes."""
    formulas: tuple[UserRoutine, ...] = ()
    companion: Companion | None = None
    packed: PackedRoutines | None = None
    scalars: Routines | None = None
    """Its entries are among the single ones too, each with fr_ before its name."""

    @property
    def layouts(self) -> list[Routines]:
        return [self.single, self.lanes] if self.lanes else [self.single]


def build_library(plan: Plan) -> Library:
    """Traces every routine, in the first representation in which no sum can overflow."""
    for single, lanes in plan.family.representations(plan.method):
        try:
            return _library(plan, single, lanes)
        except BoundError as error:
            cause = error
    raise EtagenError(f"This arithmetic is refused, as {cause}. Use --mode scalar, or another U.")


def dispatcher_library(libraries: list[Library]) -> Library:
    """What a dispatching bundle calls: each single entry, under a name of its own.

    The sizes and costs that it reports are those of the middle level.
    """
    middle = libraries[len(libraries) // 2]
    shared = {
        subject: {n: replace(r, name=f"chosen_{n}") for n, r in own.items() if n not in _PRIVATE}
        for subject, own in middle.single.by_subject.items()
    }
    return replace(middle, single=Routines(middle.single.kernels, shared), choices=(), packed=None)


def _library(plan: Plan, single: Representation, lanes: Representation | None) -> Library:
    setting, unroll = plan.family.formulas(plan.method), plan.method.unroll == "full"
    tracer = Tracer(single, setting, unroll=unroll)
    if second := plan.family.second_form(plan.method, single):
        tracer = bridged_tracer(
            single, second.kernels, setting, second.time, unroll=unroll, is_forced=second.is_forced
        )
    entries = Entries(tracer)
    trace_field(entries)
    entries.by_subject["field"] |= plan.family.arrays(plan.method, single)
    if scalars := _scalars(plan):
        entries.by_subject["scalars"] = {f"fr_{name}": own for name, own in scalars.field.items()}
    if setting.pairing:
        trace_pairing(
            entries, setting.pairing, plan.family.encodings, affine_scale(plan, single, lanes) or 1
        )
    file = plan.family.asked.formulas
    library = Library(
        Routines(single, entries.by_subject),
        formulas=trace_formulas(entries, file) if file else (),
        batches=tuple(entries.batches),
        choices=plan.family.describe(single, lanes) + _where_used(second, entries),
        companion=second.kernels if second else None,
        scalars=scalars,
    )
    if lanes:
        in_lanes = Entries(Tracer(lanes, setting, unroll=unroll))
        passes = plan_passes(plan, entries, in_lanes, second)
        library = replace(library, lanes=Routines(lanes, in_lanes.by_subject), passes=passes)
    if (packed := plan_packed(plan, entries, library.formulas, library.passes)) is None:
        return library
    names = ", ".join(name.removeprefix("formula_") for name in packed.routines)
    choice = Choice(
        "on arrays", names, f"{packed.kernels.lanes} at once, by {packed.kernels.method}"
    )
    return replace(library, packed=packed, choices=(*library.choices, choice))


def _where_used(second: SecondForm | None, entries: Entries) -> tuple[Choice, ...]:
    if second is None:
        return ()
    stem = f"{second.kernels.name}_"
    every = Routines(entries.tracer.kernels, entries.by_subject).entries
    names = [n for n, r in every.items() if any(c.name.startswith(stem) for c in with_callees([r]))]
    shown = [name.removeprefix("formula_") for name in names if name.startswith(_NOTABLE)]
    reason = "as asked" if second.is_forced else "where they win, with their conversions"
    return (Choice(second.kernels.title, ", ".join(shown) or "nowhere", reason),)


def _scalars(plan: Plan) -> Routines | None:
    if (own := plan.family.scalars(plan.method)) is None:
        return None
    trace_field(entries := Entries(Tracer(*own)))
    entries.by_subject["field"] |= plan.family.arrays(plan.method, own[0])
    return Routines(own[0], entries.by_subject)
