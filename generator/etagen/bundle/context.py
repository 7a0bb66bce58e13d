"""The values that the frames are filled with."""

from typing import Any

from etagen.algebra.small.curve_orders import EMBEDDING_DEGREES
from etagen.bundle import known_answers, prime_answers, user_types
from etagen.bundle.known_answers import byte_length
from etagen.bundle.secret_calls import secret_calls
from etagen.bundle.sizes import UNIFORM_EXTRA_BYTES, PointGroup, byte_lengths, group_words
from etagen.bundle.sources import WORKSPACE_ALIGNMENT, Sources
from etagen.bundle.user_answers import formula_cases
from etagen.emit import c_constants
from etagen.emit.c_memory import definition, memory_type, pointee
from etagen.emit.x86.listing import parameter_names
from etagen.ir.analysis import call_counts, cost_in_operations, workspace_words
from etagen.notation.moduli import RING
from etagen.operations.table import PACKED_FUNCTION, PASS_FUNCTIONS, rows_of
from etagen.plan import Plan
from etagen.plan.asked import asked_options
from etagen.plan.machine import runs_on
from etagen.plan.prime.family import PrimeFamily, equation, tower
from etagen.plan.request import flag
from etagen.plan.small.family import SmallFamily
from etagen.plan.small.mathematics import curve_equation
from etagen.plan.small.method import SmallMethod
from etagen.progress import Progress
from etagen.titles import field_title

Context = dict[str, Any]


def context(sources: Sources, progress: Progress) -> Context:
    plan, family, k = sources.plan, sources.plan.family, sources.plan.prefix
    fe_bytes, operations = byte_length(family.domain.order), sources.operations
    passes = {name: p for part in sources.targets for name, p in part.library.passes.items()}
    pass_functions = list(rows_of(PASS_FUNCTIONS, k)) * bool(passes)
    own = (part.library.packed for part in sources.targets)
    packed = list(dict.fromkeys(name for part in own if part for name in part.routines))
    packed_functions = list(rows_of(PACKED_FUNCTION, k))
    multiplies = any(part.plan.lane_use.multiplies for part in sources.targets)
    on_lanes = [
        o
        for n, o in operations.items()
        if n.startswith("vfe_") or (n == "fe_mul_many" and multiplies)
    ]
    values = target_context(sources) | {
        "k": k,
        "K": k.upper(),
        "p": family.characteristic,
        "m": family.domain.degree,
        "fe_bytes": fe_bytes,
        "fields": sources.fields,
        "most_blocks": _most_blocks(sources),
        "field_name": field_title(plan.options["field"]),
        "family": family.kind,
        "modulus": plan.options.get("poly") or str(plan.options["field"]).removeprefix(RING),
        "prime": family.kind == "prime",
        "options": plan.options,
        "variants": sources.variants,
        "command": _command(plan),
        "security": family.security,
        "runs_on": runs_on(plan.method.target, plan.method.emit),
        "single": sources.library.single,
        "multiplies_in_lanes": multiplies,
        "subgroup": plan.subgroup,
        "encodings": family.encodings,
        "operations": operations,
        "in_variants": on_lanes + pass_functions + packed_functions * bool(packed),
        "packed": packed,
        "packed_function": packed_functions[0],
        "pass_functions": pass_functions,
        "passes": passes,
        "records": [definition(record, k) for record in sources.records],
        "secret_calls": secret_calls(k, operations.values()),
        "alignment": WORKSPACE_ALIGNMENT,
        "is_section": False,
        "for_python": False,
        "declare_constant": c_constants.declaration,
        "define_constant": c_constants.definition,
        "memory_type": memory_type,
        "pointee": pointee,
        "parameter_names": parameter_names,
        "workspace_words": workspace_words,
    }
    values |= _formulas(sources)
    if plan.subgroup:
        lanes = (
            part.library.layouts[-1].kernels.lanes
            for part in sources.targets
            if "pairing" in part.library.passes
        )
        values |= {
            "scalar_bytes": byte_length(plan.subgroup.order + 1),
            "run_length": max(lanes, default=1),
        }
    if isinstance(family, PrimeFamily):
        of_family = _prime(family)
    else:
        assert isinstance(family, SmallFamily)
        of_family = _small(family, sources, progress)
    groups, embedding = of_family.get("groups", []), of_family.get("embedding", 0)
    values["byte_lengths"] = byte_lengths(sources, groups, embedding)
    values["group_words"] = group_words(sources, groups, embedding)
    return values | of_family


def target_context(sources: Sources) -> Context:
    """What differs between the variants of a dispatching bundle. v begins a variant's names."""
    plan = sources.plan
    return {
        "v": plan.prefix,
        "V": plan.prefix.upper(),
        "target": plan.method.target,
        "sources": sources,
        "lanes": sources.library.lanes,
        "only_on_zen": plan.lane_use.only_on_zen,
    }


def _formulas(sources: Sources) -> Context:
    plan, library, cases = sources.plan, sources.library, {}
    for routine in library.formulas:
        calls = call_counts(library.single.entries[routine.key]).total()
        assert plan.family.asked.formulas is not None
        with plan.family.asked.formulas.running(routine.formula):
            setting = plan.family.formulas(plan.method)
            cases[routine.name] = formula_cases(routine, setting, calls, plan.prefix)
    return {
        "formulas": library.formulas,
        "formula_cases": cases,
        "formula_types": user_types.typedefs(library.formulas, plan.prefix),
        "formula_comment": user_types.comment,
        "marshalled": user_types.marshalled,
    }


def _small(family: SmallFamily, sources: Sources, progress: Progress) -> Context:
    field, subgroup, p = family.domain, family.subgroup, family.characteristic
    values = {"fraction": _fraction(field.degree) if p == 3 else None}
    if subgroup is None:
        return values
    entries = sources.library.single.entries
    weight = sources.plan.method.target.abilities.carryless_cost
    jump, skip = (cost_in_operations(entries[f"miller_{n}"], weight) for n in ("from_end", "skip"))
    assert isinstance(sources.plan.method, SmallMethod)
    schedule = family.schedule(sources.plan.method)
    steps = schedule.turns(field.degree) * schedule.steps
    return values | {
        "groups": [PointGroup("g1", 1, subgroup.cofactor, marks_unchecked=False)],
        "pairing_case": known_answers.pairing_case(p, field.modulus, subgroup, progress),
        "embedding": EMBEDDING_DEGREES[p],
        "curve": curve_equation(subgroup, p),
        "miller_turns": schedule.turns(field.degree),
        "turn_steps": schedule.steps,
        # Up to here, skipping from the loop's start beats a jump to its end and skipping back.
        "farthest_step": min((steps + 1 + jump // skip) // 2, steps),
    }


def _fraction(degree: int) -> Context:
    """What decoding in base 3 needs. A byte holds less than six trits."""
    groups = -(-(degree + 6) // 16)
    integer_limbs = -(-(byte_length(3**degree) + UNIFORM_EXTRA_BYTES) // 4)
    limbs = 26 * groups // 32 + 2 + integer_limbs
    reciprocal = 2 ** (32 * limbs) // 3 ** (16 * groups)
    own = [reciprocal >> start & 0xFFFFFFFF for start in range(0, reciprocal.bit_length(), 32)]
    return {"groups": groups, "limbs": limbs, "integer_limbs": integer_limbs, "reciprocal": own}


def _most_blocks(sources: Sources) -> int:
    entries = sources.library.single.entries
    return max(
        (r.counts[0].most for name, r in entries.items() if name.endswith("_blocks")), default=0
    )


def _prime(family: PrimeFamily) -> Context:
    if (curve := family.paired_curve) is None:
        return {}
    cofactors = enumerate([curve.g1_cofactor, curve.g2_cofactor], 1)
    return {
        "groups": [PointGroup(f"g{n}", n, cofactor, cofactor > 1) for n, cofactor in cofactors],
        "pairing_case": prime_answers.pairing_case(curve, family.pairing),
        "embedding": 12,
        "curve": equation(curve),
        "tower": tower(curve),
        "twist": curve.twist,
    }


def _command(plan: Plan) -> list[str]:
    """The lines of the command that writes this bundle."""
    options = asked_options(plan)
    if (field := str(options["field"])).startswith(RING):
        options = {"ring": field.removeprefix(RING)} | options | {"field": None}
    for name in ("ring", "field", "poly"):
        if len(str(options.get(name))) > 80:
            options[name] = "(see etagen.json)"
    lines = ["etagen"]
    for name, value in options.items():
        if value is not None:
            option = f" {flag(name)}" + f" {value}" * (value is not True)
            if len(lines[-1] + option) > 90:
                lines[-1:] = [lines[-1] + " \\", "   "]
            lines[-1] += option
    return lines
