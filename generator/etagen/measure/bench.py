"""Builds and times every combination of some options' values."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from etagen.bundle import Sources
from etagen.errors import NoSuchCombinationError
from etagen.measure.build import build, compiler, require_runnable
from etagen.measure.timing import OPERATIONS, Benchmark, measure, processor
from etagen.plan import Request, in_named_mode, make_plan
from etagen.plan.request import flag, named
from etagen.plan.small.multiplication import has_window
from etagen.progress import Progress

_Options = Mapping[str, object]


def combinations(options: _Options) -> list[_Options]:
    """The product of the values of each option that has a list of them."""
    lists = {name: v if isinstance(v, list | tuple) else [v] for name, v in options.items()}
    lists = {name: values for name, values in lists.items() if values}
    requests = [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]
    if len(lists.get("mul", ())) > 1:
        # In a comparison of methods, the windows are meant for the combs among them.
        for request in requests:
            if not has_window(str(request["mul"]).strip().lower()):
                request.pop("window", None)
    return [request for index, request in enumerate(requests) if request not in requests[:index]]


def bench(
    requests: Sequence[_Options], progress: Progress, operations: Sequence[str] = OPERATIONS
) -> Benchmark:
    """Requests that name no existing combination are skipped, unless all do."""
    version, skipped = compiler(), list[str]()
    wanted = list(_distinct_sources(requests, skipped, progress))
    with TemporaryDirectory(prefix="etagen-") as scratch:
        builds = []
        for index, sources in enumerate(wanted):
            progress("Building and checking", index, len(wanted))
            builds.append(build(sources, Path(scratch, str(index))))
        measurements = measure(builds, operations, progress)
    return Benchmark(processor(), version, tuple(measurements), tuple(skipped))


def _distinct_sources(
    requests: Sequence[_Options], skipped: list[str], progress: Progress
) -> Iterator[Sources]:
    seen, refusals = [], []
    for index, request in enumerate(requests):
        progress("Generating", index, len(requests))
        try:
            plan = make_plan(Request.of(named(request)).for_this_machine(), progress)
            plan = plan if plan.family.asked.formulas else in_named_mode(plan)
            require_runnable(plan)
            if plan.options not in seen:
                yield Sources(plan)
                seen.append(plan.options)
        except NoSuchCombinationError as refusal:
            own = [name for name in request if any(o.get(name) != request[name] for o in requests)]
            label = " ".join(f"{flag(name)} {request[name]}" for name in own)
            skipped.append(f"{label}: {refusal}")
            refusals.append(refusal)
    if not seen:
        raise refusals[0]
