"""Searches multipliers, windows and trees on this machine, the most promising first."""

import time
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from etagen.bundle import Sources
from etagen.errors import NoSuchCombinationError
from etagen.measure.build import Build, build, compiler, require_runnable
from etagen.measure.timing import Benchmark, Measurement, Turn, processor, summarise, take_turns
from etagen.plan import Plan, Request, in_named_mode, make_plan
from etagen.plan.asked import MULTIPLIER_OPTIONS
from etagen.progress import Progress, silent

TRIAL_ROUNDS = 3
FINALISTS = 3
FINAL_ROUNDS = 9
MARGIN = 0.02
"""A gain below this is noise, and the default is kept."""

_TASK = "Tuning (seconds)"


@dataclass(frozen=True)
class Search:
    winner: Plan
    results: Benchmark
    """Of the finalists. The winner is first."""
    tried: int
    untried: int


def require_tunable(plan: Plan) -> None:
    compiler()
    if plan.variants:
        raise NoSuchCombinationError(
            f"Only one of the instruction sets of --isa {plan.options['isa']} runs here. "
            "Tune with --isa native."
        )
    require_runnable(plan)


def search(asked: Plan, seconds: float, progress: Progress) -> Search:
    """The default is always tried, so a search may outlast a very small budget."""
    started, default = time.monotonic(), in_named_mode(asked)
    operation = "pairing" if default.subgroup else "mul"
    assert default.request is not None
    plans = [
        replace(default, method=m)
        for m in default.family.alternatives(default.request, default.method)
    ]

    with TemporaryDirectory(prefix="etagen-") as scratch:
        progress(_TASK, 0, int(seconds))
        champion = build(Sources(default), Path(scratch, "default"))
        # The machine drifts, so each candidate is judged by its ratio to the default just after.
        ratios: dict[Build, float] = {}
        attempt_seconds, race_seconds = time.monotonic() - started, 0.0
        while plans:
            begun = time.monotonic()
            progress(_TASK, int(begun - started), int(seconds))
            final_seconds = FINAL_ROUNDS * (FINALISTS + 1) * race_seconds / (2 * TRIAL_ROUNDS)
            if begun - started + attempt_seconds + final_seconds > seconds:
                break
            try:
                candidate = build(Sources(plans.pop(0)), Path(scratch, str(len(ratios))))
            except NoSuchCombinationError:
                continue
            built = time.monotonic()
            own, standard = take_turns([candidate, champion], [operation], silent, TRIAL_ROUNDS)
            ratios[candidate] = median(_ratios(own, standard, operation))
            attempt_seconds, race_seconds = time.monotonic() - begun, time.monotonic() - built
        finalists = [champion, *sorted(ratios, key=ratios.__getitem__)[:FINALISTS]]
        turns = take_turns(finalists, [operation], progress, FINAL_ROUNDS if ratios else 1)
    # A rival is judged by its upper quartile: to win, it must be faster in most rounds.
    rivals = (sorted(_ratios(own, turns[0], operation)) for own in turns[1:])
    scores = [1 - MARGIN, *(ordered[len(ordered) * 3 // 4] for ordered in rivals)]
    order = sorted(range(len(finalists)), key=scores.__getitem__)
    final = summarise(finalists, turns)
    results = Benchmark(processor(), compiler(), _labelled([final[index] for index in order]), ())
    winner = _as_asked(asked, finalists[order[0]].plan) if order[0] else asked
    return Search(winner, results, len(ratios) + 1, len(plans))


def _as_asked(asked: Plan, winner: Plan) -> Plan:
    """So that regenerating repeats it. The mode is stored only where the multiplier needs that."""
    assert asked.request is not None
    options = vars(asked.request) | {n: winner.options.get(n) for n in MULTIPLIER_OPTIONS}
    plan = make_plan(Request.of(options))
    if plan.named_mode == winner.method.mode:
        return plan
    return make_plan(Request.of(options | {"mode": winner.method.mode}))


def _ratios(own: list[Turn], standard: list[Turn], operation: str) -> list[float]:
    """Within each round. Noise only slows, so the least sample of a turn stands for it."""
    return [min(a[operation]) / min(b[operation]) for a, b in zip(own, standard, strict=True)]


def _labelled(measurements: list[Measurement]) -> tuple[Measurement, ...]:
    names = MULTIPLIER_OPTIONS
    return tuple(
        replace(m, label=" ".join(f"--{n} {m.options[n]}" for n in names if m.options.get(n)))
        for m in measurements
    )
