"""The tests' one way into the planner, the layouts, the interpreter, the printer and measuring."""

import re
from dataclasses import replace
from functools import cache

from etagen.emit.c_printer import CPrinter
from etagen.emit.fuse import fuse_logic
from etagen.emit.schedule import schedule
from etagen.emit.x86.allocate import allocate
from etagen.ir import Loop, interpreter
from etagen.ir.analysis import call_counts, operation_counts, with_callees
from etagen.measure import build, paper
from etagen.plan import Request, build_library, make_plan
from etagen.targets import TARGETS
from support.bundles import plant
from support.replay import replay

__all__ = [
    "TARGETS",
    "Interpreted",
    "allocation",
    "c_source",
    "calls_in",
    "fewest_pairs_in_lanes",
    "fix_rounds",
    "fix_timings",
    "fused",
    "interpret",
    "kernels_of",
    "layouts",
    "loop_depth",
    "operation_counts",
    "plant_in_measured_bundles",
    "replayed",
    "resolved",
    "scheduled",
    "shrink_the_paper",
    "with_callees",
]


def fewest_pairs_in_lanes(folder):
    text = (folder / "k_passes.c").read_text()
    return int(re.search(r"K_PASS_PAIRING:.*?\.min_per_pass = (\d+)", text, re.S)[1])


def layouts(field, options):
    """The routines of a request: those on one instance, then any on lanes."""
    library = build_library(make_plan(Request.of({"field": field, **options})))
    return [Interpreted(routines) for routines in library.layouts]


def kernels_of(field, options):
    """The same before any formula is traced."""
    plan = make_plan(Request.of({"field": field, **options}))
    return [kernels for kernels in next(plan.family.representations(plan.method)) if kernels]


def resolved(field, options):
    """The options that the planner settles on, without the cost of writing any routine."""
    return make_plan(Request.of({"field": field, **options})).options


def loop_depth(routine, *, with_calls=True):
    """How deep loops nest in any one routine."""

    def depth(body):
        return max((1 + depth(s.body) for s in body if isinstance(s, Loop)), default=0)

    return max(depth(r.body) for r in (with_callees([routine]) if with_calls else [routine]))


def calls_in(routine, callee):
    """The counts of field operations in the one routine of that name that it calls."""
    (found,) = [r for r in with_callees([routine]) if r.name.endswith(callee)]
    return call_counts(found)


def fix_timings(monkeypatch, samples):
    """Builds are made and checked, but `samples(options, function)` stands in for the clock."""

    def sample(self, functions):
        return {name: list(samples(self.plan.options, name)) for name in functions}

    monkeypatch.setattr(build.Build, "sample", sample)


def fix_rounds(monkeypatch, samples):
    """As `fix_timings`, with the whole output of one run of the benchmark."""
    monkeypatch.setattr(build.Build, "sample", lambda *_: samples)


def plant_in_measured_bundles(monkeypatch, function, statement):
    write = build.write_bundle

    def write_and_plant(folder, files):
        write(folder, files)
        plant(folder, function, statement)

    monkeypatch.setattr(build, "write_bundle", write_and_plant)


def shrink_the_paper(monkeypatch):
    """Its variants are built for a small field of the same characteristic."""
    bench, small = paper.bench, {"2": "2^11", "3": "3^5", "b": "bn:0x5"}

    def bench_small(requests, *arguments):
        return bench([r | {"field": small[r["field"][0]]} for r in requests], *arguments)

    monkeypatch.setattr(paper, "bench", bench_small)


def interpret(routine, *inputs, onto=None):
    """The words of a routine's result. With `onto`, it overwrites the input of that index."""
    memories = [list(words) for words in inputs]
    result = [None] * routine.parameters[0].words if onto is None else memories[onto]
    interpreter.run(routine, result, *memories)
    return result


def allocation(routine, isa):
    return allocate(routine, TARGETS[isa].instructions)


def replayed(routine, allocated, *inputs, onto=None):
    """As `interpret`, through the machine code that `allocated` gives for each routine."""
    memories = [list(words) for words in inputs]
    result = [None] * routine.parameters[0].words if onto is None else memories[onto]
    replay(cache(allocated), routine, result, *memories)
    return result


def scheduled(routine):
    return replace(routine, body=schedule(routine.body))


def fused(routine):
    return replace(routine, body=fuse_logic(schedule(routine.body)))


def c_source(target, routines):
    """A file that can stand beside a bundle for that target with the prefix k."""
    includes = ['#include "k_internal.h"', *(f"#include <{name}>" for name in target.headers)]
    return "\n".join([*includes, CPrinter(target, "k").source(routines, set()), ""])


class Interpreted:
    """The routines of one layout. An operand is a list of numbers, one for each lane."""

    def __init__(self, routines):
        self._kernels = routines.kernels
        self.routines = routines.entries
        self.field = self._kernels.field
        self.lanes = self._kernels.layout.lanes

    @property
    def methods(self):
        """Which of the slower, more general methods this field takes."""
        kernels = self._kernels
        taken = {
            "Barrett": not kernels.reduces_by_shifts,
            "root by product": not kernels.roots_by_shifts,
            "calls": bool(kernels.multiplier.splits),
        }
        return {name for name, is_taken in taken.items() if is_taken}

    def words(self, *operands):
        """The operands in a row."""
        encode = self._kernels.layout.encode
        return [word for lanes in operands for word in encode(list(lanes), self.field.degree)]
