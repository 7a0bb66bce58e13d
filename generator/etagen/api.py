"""What the command line does, as functions. Each raises EtagenError for a bad request."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Unpack

from etagen import proof
from etagen.bundle import Report, Sources, render, report
from etagen.errors import EtagenError
from etagen.folder import OvertakenError, check_writable, differences, write_bundle
from etagen.measure import plot as plotting
from etagen.measure.bench import bench as bench_requests
from etagen.measure.bench import combinations
from etagen.measure.paper import PaperRow, PaperTables, paper_tables
from etagen.measure.scaling import Scaling, Speed, scaling
from etagen.measure.timing import Benchmark, Measurement, Timing
from etagen.measure.tune import require_tunable, search
from etagen.plan import Options, Plan, Request, make_plan
from etagen.plan.catalogue import Catalogue, catalogue
from etagen.plan.request import named
from etagen.progress import Progress, silent
from etagen.regeneration import regeneration
from etagen.titles import field_title

__all__ = [
    "Benchmark",
    "Bundle",
    "Catalogue",
    "Options",
    "PaperRow",
    "PaperTables",
    "Proof",
    "Report",
    "Scaling",
    "Speed",
    "Timing",
    "Tuning",
    "Verdict",
    "bench",
    "bench_paper",
    "bench_threads",
    "catalogue",
    "check",
    "generate",
    "info",
    "prove",
    "regenerate",
    "tune",
]

_Name = str | PathLike[str]
_MOST_FILES_SHOWN = 3


@dataclass(frozen=True)
class Bundle:
    """A bundle that was written."""

    folder: Path
    files: tuple[str, ...]
    report: Report
    replaced: str | None = None
    """The bundle that the folder held before, in words, if it had other options."""


@dataclass(frozen=True)
class Tuning:
    bundle: Bundle
    results: Benchmark
    """Of the finalists. The winner is first."""
    tried: int
    untried: int


@dataclass(frozen=True)
class Verdict:
    isa: str
    routine: str
    is_assembly: bool
    fault: str | None
    """Why it is not proved."""


@dataclass(frozen=True)
class Proof:
    """True if every routine is proved."""

    verdicts: tuple[Verdict, ...]

    @property
    def unproved(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.fault]

    def __bool__(self) -> bool:
        return not self.unproved


def generate(
    field: str | None = None,
    output: _Name | None = None,
    *,
    force: bool = False,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> Bundle:
    """Write a bundle into `output`, or else into generated/<field>-<isa>-<mode>."""
    _check_name(output)
    sources = Sources(make_plan(_request(field, options), progress))
    return _write(sources, output, force, progress)


def info(
    field: str | None = None, *, progress: Progress = silent, **options: Unpack[Options]
) -> Report:
    """What `generate` would choose and why, with operation counts. It writes nothing."""
    return report(Sources(make_plan(_request(field, options), progress)))


def regenerate(
    folder: _Name,
    *,
    field: str | None = None,
    force: bool = False,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> Bundle:
    """Write a bundle again from its etagen.json.

    The options given replace the folder's, and "auto" leaves one open again.
    """
    path, changes = Path(folder), named({"field": field, **options})
    # Whoever changes etagen.json meanwhile goes first, and this run starts again from there.
    while True:
        again = regeneration(path, changes, progress)
        files, summary = render(again.sources, progress), report(again.sources)
        with suppress(OvertakenError):
            replaced = write_bundle(path, files, force, basis=again.basis)
            summary = replace(summary, notes=summary.notes + again.notes)
            return Bundle(path, tuple(files), summary, replaced)


def check(
    folder: _Name,
    *,
    field: str | None = None,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> list[str]:
    """One line for each file that `regenerate` would change. It writes nothing."""
    again = regeneration(Path(folder), named({"field": field, **options}), progress)
    return differences(Path(folder), render(again.sources, progress))


def prove(folder: _Name, *, formulas: _Name | None = None, progress: Progress = silent) -> Proof:
    """Prove the routines of the bundle in a folder, which must be as etagen wrote it."""
    path = Path(folder)
    sources = regeneration(path, named({"formulas": formulas}), progress).sources
    if changed := differences(path, render(sources, progress)):
        shown = "; ".join(changed[:_MOST_FILES_SHOWN]) + "; and more" * bool(
            changed[_MOST_FILES_SHOWN:]
        )
        raise EtagenError(
            f"The folder is not as this etagen writes it, so a proof would be of other code "
            f"({shown}). Undo the edits, or write it again with etagen regenerate."
            + " Or it was not made with this --formulas file."
            * bool(formulas)
        )
    every = [(own, routine) for own in sources.targets for routine in own.routines]
    verdicts: list[Verdict] = []
    for own in sources.targets:
        for routine, fault in proof.faults(own.routines, own.speller_of):
            level, is_assembly = own.plan.method.target.name, bool(own.speller_of(routine))
            verdicts.append(Verdict(level, f"{own.plan.prefix}_{routine.name}", is_assembly, fault))
            progress("Proving routines", len(verdicts), len(every))
    return Proof(tuple(verdicts))


def bench(
    field: str | Sequence[str] | None = None,
    *,
    plot: _Name | None = None,
    force: bool = False,
    progress: Progress = silent,
    **options: object,
) -> Benchmark:
    """Build, check and time bundles here. Each option may be a list, and all combine."""
    if plot is not None:
        plotting.check_destination(Path(plot), force)
    result = bench_requests(combinations({"field": field, **options}), progress)
    _draw(result.measurements, result.processor, plot)
    return result


def bench_paper(
    *fields: str, plot: _Name | None = None, force: bool = False, progress: Progress = silent
) -> PaperTables:
    """The papers' variants for these fields, or for all, timed beside their published figures."""
    if plot is not None:
        plotting.check_destination(Path(plot), force)
    tables = paper_tables(fields, progress)
    rows = [row for table in tables.tables for row in table.rows]
    _draw([row.measurement for row in rows if row.measurement], tables.processor, plot)
    return tables


def bench_threads(
    field: str | None = None,
    threads: Sequence[int | str] | None = None,
    *,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> Scaling:
    """Time a pairing and a batch on these counts of threads, or on each up to the processors."""
    return scaling(_request(field, options).for_this_machine(), threads, progress)


def tune(
    field: str | None = None,
    output: _Name | None = None,
    *,
    budget: float = 120,
    force: bool = False,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> Tuning:
    """Time multipliers here for about `budget` seconds, and write the fastest one's bundle."""
    _check_name(output)
    if not 0 < budget < float("inf"):
        raise EtagenError("--budget must be a positive number of seconds, such as 120.")
    request = _request(field, options).for_this_machine()
    default = make_plan(request, progress)
    require_tunable(default)
    files = render(Sources(default), progress)
    check_writable(_folder(default, output), files, force, is_default=output is None)
    found = search(default, budget, progress)
    try:
        bundle = _write(Sources(found.winner), output, force, progress)
    except EtagenError as error:
        winner = found.results.measurements[0].label
        raise EtagenError(f"{error}\nThe search chose {winner}.") from None
    return Tuning(bundle, found.results, found.tried, found.untried)


def _request(field: str | None, options: Options) -> Request:
    return Request.of(named({"field": field, **options}))


def _draw(measurements: Sequence[Measurement], processor: str, plot: _Name | None) -> None:
    if plot is not None:
        fields = ", ".join({field_title(m.options["field"]): None for m in measurements})
        plotting.draw(measurements, f"{fields} on {processor}", Path(plot))


def _check_name(output: _Name | None) -> None:
    if output == "":
        raise EtagenError("The output folder has an empty name. Use -o . for this folder.")


def _folder(plan: Plan, output: _Name | None) -> Path:
    return Path("generated", plan.name) if output is None else Path(output)


def _write(sources: Sources, output: _Name | None, force: bool, progress: Progress) -> Bundle:
    folder, files = _folder(sources.plan, output), render(sources, progress)
    replaced = write_bundle(folder, files, force, is_default=output is None)
    return Bundle(folder, tuple(files), report(sources), replaced)
