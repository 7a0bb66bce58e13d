"""How far a pairing is from the time that its busiest port alone would take."""

import json
from dataclasses import replace

from benchmarks import bundles, probe
from benchmarks.rows import Figure
from etagen.bundle import Sources
from etagen.ir import Op, Routine
from etagen.ir.analysis import operation_counts
from etagen.plan import Request, make_plan

_PORTS = {
    "carryless": (Op.CLMUL,),
    "logic": (Op.XOR, Op.AND, Op.OR, Op.LOGIC),
    "mulx": (Op.MULTIPLY_ADD,),
}


def entries(bundle: bundles.Bundle, *, in_lanes: bool = False) -> tuple[dict[str, Routine], int]:
    """The routines that the bundle's public functions call, and how many instances they take."""
    options = json.loads((bundle.folder / "etagen.json").read_text())["options"]
    library = Sources(make_plan(Request.of(options))).library
    segments = library.passes.get("miller_segment")
    # One pairing that is spread over the lanes does about the work of one in a batch.
    part = library.layouts[in_lanes or bool(segments and segments.min_per_batch == 1)]
    return part.entries, part.kernels.lanes


def over_floor(bundle: bundles.Bundle, subject: probe.Subject, function: str, port: str) -> Figure:
    routines, lanes = entries(bundle, in_lanes=function.endswith("_many"))
    counts = operation_counts(routines["pairing_pass" if lanes > 1 else "pairing"])
    issued = sum(counts[op] for op in _PORTS[port.partition("_")[0]]) / lanes
    in_instructions = probe.race(subject, probe.Subject("subject_port.c"), function, port)
    return replace(in_instructions, value=in_instructions.value / issued)
