"""The prover refuses every planted fault that changes a result."""

from collections import Counter
from dataclasses import replace
from functools import partial
from random import Random

import pytest

from etagen.ir import Call, Op
from etagen.ir.analysis import with_callees
from etagen.ir.claims import Recoding
from etagen.ir.program import walk
from etagen.proof import UnprovedError, assembly
from support.bundles import STRICT, run
from support.internals import TARGETS, c_source
from support.mutants import (
    changed,
    faults_in_assembly,
    faults_in_the_ir,
    inputs_for,
    named,
    results_of,
    unproved,
    within_public_bounds,
)
from support.options import FULL_WORD
from support.replay import replay

P127, FOLDING = 2**127 - 2**64 - 33, 2**127 - 1
FIELD = {"only": "field"}
ADX = FIELD | {"isa": "avx2+adx", "emit": "gas"}
BITS = FIELD | {"isa": "avx512", "emit": "nasm", "mode": "vertical"}
IN_LANES = BITS | {"mul": "digits"}
SLICES = FIELD | {"isa": "sse2", "mode": "vertical", "mul": "bitslice", "emit": "nasm"}
RESIDUES = {"isa": "avx512", "emit": "c", "mul": "residues", "mode": "scalar"}

IN_THE_IR = {
    "words": (P127, FIELD | {"isa": "portable"}, "x1_mul_mod"),
    "two-chains": (P127, ADX, "x1_sqr_mod"),
    "sums": (P127, ADX, "x1_sub_plus_p_mod"),
    "folds": (FOLDING, ADX, "x1_mul_below.*"),
    "digits-52": (P127, IN_LANES, "x8_mul_mod"),
    "digits-29": (P127, IN_LANES | {"isa": "sse2", "emit": "c"}, "x2_mul_mod"),
    "halves": (2**31 - 2**27 + 1, {"isa": "sse2", "mode": "vertical"}, "x4_mul"),
    "goldilocks": (2**64 - 2**32 + 1, {"isa": "avx2", "mode": "vertical"}, "x4_mul"),
    "inversion": (2**61 - 1, {"isa": "portable"}, "x1_inverse"),
    "residues": (FULL_WORD, RESIDUES, "rns_g1_twice"),
    "recoding": (FULL_WORD, RESIDUES, "rns_gt_recode"),
    "clmul": ("2^163", BITS, "x1_mul"),
    "intmul": ("2^61", FIELD | {"isa": "portable", "mode": "scalar"}, "x1_mul"),
    "comb": (
        "2^61",
        FIELD | {"isa": "portable", "mode": "scalar", "mul": "comb", "window": 2},
        "x1_mul",
    ),
    "zero-test": ("2^163", BITS, "x1_is_zero"),
    "bit-slices": ("3^7", SLICES, "x128_mul"),
    "cube": ("3^67", BITS, "x1_cube"),
    "table-scan": ("2^11", {"isa": "sse2", "mode": "horizontal"}, "x1_signed_lookup_.*"),
    "ternary-comb": ("3^13", FIELD | {"isa": "portable", "mul": "comb", "window": 1}, "x1_mul"),
    "sign-test": ("3^67", FIELD | {"isa": "portable"}, "x1_is_odd"),
}

IN_ASSEMBLY = {
    "two-chains": (P127, ADX, "x1_mul_mod"),
    "sums": (P127, ADX, "x1_sub_plus_p_mod"),
    "ifma": (P127, IN_LANES, "x8_mul_mod"),
    "ternary-logic": ("3^67", BITS, "x1_cube"),
    "loops": ("3^7", SLICES, "x128_reduce"),
}

SIZES = [20, pytest.param(400, marks=pytest.mark.wide)]


def subject(field, options, name):
    routine, speller = named(str(field), options, name)
    return (
        routine,
        speller,
        within_public_bounds(routine, field) if isinstance(field, int) else routine,
    )


def value_of(routine, memories):
    """A scalar splits into short pieces in many ways, and each of them is right."""
    results, meaning = results_of(routine, memories), routine.claims[0].meaning
    if not isinstance(meaning, Recoding):
        return results
    total = sum(piece * meaning.eigenvalue**index for index, (piece,) in enumerate(results))
    assert max(results)[0].bit_length() <= routine.claims[0].results[0].form.length
    return total % meaning.order


def some(faults, count, random):
    """Of each kind in turn."""
    faults = list(faults)
    random.shuffle(faults)
    seen = Counter()
    ranks = [seen.update([own[0]]) or seen[own[0]] for own in faults]
    return [own for _, own in sorted(zip(ranks, faults, strict=True), key=lambda p: p[0])][:count]


@pytest.mark.parametrize("count", SIZES)
@pytest.mark.parametrize("case", IN_THE_IR)
def test_faults_in_the_ir(case, count):
    (routine, _, bounded), random = subject(*IN_THE_IR[case]), Random(case)
    routines, caught = with_callees([routine]), 0
    assert unproved(routines) == {}
    faults = some(faults_in_the_ir(routine, random), count, random)
    for kind, *change in faults:
        with changed(*change):
            is_caught = bool(unproved(routines))
        for memories in () if is_caught else (inputs_for(bounded, random) for _ in range(40)):
            right = value_of(routine, memories)
            with changed(*change):
                assert value_of(routine, memories) == right, f"{kind} is missed: {change[1:]}"
        caught += is_caught
    # Some faults are harmless: a third of those in a recoding, whose quotients are estimates.
    assert caught >= 0.6 * len(faults) > 7


@pytest.mark.parametrize("count", SIZES)
@pytest.mark.parametrize("case", IN_ASSEMBLY)
def test_faults_in_assembly(case, count):
    (routine, speller, bounded), random = subject(*IN_ASSEMBLY[case]), Random(case)
    code, caught = speller.allocated(routine), 0
    assembly.check(code, speller.spell)
    faults = some(faults_in_assembly(code, random), 2 * count, random)
    for kind, steps in faults:
        faulty = replace(code, steps=steps)
        try:
            assembly.check(faulty, speller.spell)
        except UnprovedError:
            caught += 1
            continue
        for memories in (inputs_for(bounded, random) for _ in range(5)):
            own = results_of(routine, memories, partial(replay, {routine: faulty}.get))
            assert own == results_of(routine, memories), f"{kind} is missed"
    assert caught >= 0.7 * len(faults) > 7


@pytest.mark.parametrize("case", ["words", "sums", "digits-52", "halves", "residues"])
def test_a_bound_that_is_too_small(case):
    routine = subject(*IN_THE_IR[case])[0]
    (claim, *_), routines = routine.claims, with_callees([routine])
    results = tuple(replace(slot, high=slot.high // 40) for slot in claim.results)
    with changed(routine, "claims", [replace(claim, results=results)]):
        assert unproved(routines) == {routine.name: "a result may pass its bound"}


def test_each_call_that_passes_its_callee_s_bound():
    formula, _ = named(FULL_WORD, {"isa": "portable"}, "x1_fp12_mul")
    routines, tried = with_callees([formula]), 0
    for kernel in (own for own in routines if own.name.startswith("x1_reduce")):
        narrow = [
            replace(own, operands=tuple(replace(s, high=s.high // 1000) for s in own.operands))
            for own in kernel.claims
        ]
        with changed(kernel, "claims", narrow):
            assert f"a call of {kernel.name} may pass its bounds" in unproved(routines).values()
        tried += 1
    assert tried


def test_a_call_that_takes_the_wrong_memory():
    formula, _ = named(FULL_WORD, {"isa": "portable"}, "x1_fp12_mul")
    calls = [own for own, _ in walk(formula.body) if isinstance(own, Call)]
    wide = next(call for call in calls if call.routine.name.startswith("x1_reduce"))
    for argument in (formula.parameters[1].at(), wide.arguments[1] + 1):
        with changed(wide, "arguments", (wide.arguments[0], argument)):
            assert list(unproved(with_callees([formula]))) == [formula.name]


def test_a_routine_without_a_contract_is_listed():
    routine = subject(*IN_THE_IR["words"])[0]
    assert unproved([replace(routine, claims=[])]) == {routine.name: "it has no contract"}


COMPARISON = """
#include <stdio.h>
#include <string.h>

int main(void)
{
    uint64_t x[2][4] = {{~0ull, ~0ull, ~0ull, 1ull << 63}, {1, 0, 0, 0}};
    uint64_t state = 1, right[4], own[4];

    for (long turn = 0; turn <= 1000000; turn++) {
        k_right(right, x[0], x[1]);
        k_faulty(own, x[0], x[1]);
        if (memcmp(right, own, sizeof own))
            printf("%ld\\n", turn);
        for (int word = 0; word < 8; word++) {
            state ^= state << 13, state ^= state >> 7, state ^= state << 17;
            x[word / 4][word % 4] = state >> (word % 4 == 3);
        }
    }
    return 0;
}
"""


def test_a_dropped_carry_that_a_million_random_inputs_miss(bundles, tmp_path):
    """It shows only where three words are all ones, as in the first input."""
    routine, _ = named("curve25519", {"isa": "portable"}, "x1_mul_below.*")
    values = [own for own in routine.body if getattr(own, "op", None)]
    last = [own for own in values if own.op is Op.ADD_CARRY][-1]
    zero = next(own for own in values if own.op is Op.CONSTANT and not own.immediate)
    right = c_source(TARGETS["portable"], [replace(routine, name="right")])
    with changed(last, "operands", (*last.operands[:2], zero)):
        assert unproved([routine]) == {routine.name: "its result is wrong"}
        faulty = c_source(TARGETS["portable"], [replace(routine, name="faulty")])
    (tmp_path / "main.c").write_text(f'#include "k_words.h"\n{right}{faulty}{COMPARISON}')
    include = bundles.source("curve25519", {"isa": "portable"})
    run(
        "cc",
        "-O2",
        *STRICT,
        "-Wno-unused",
        "-I",
        include,
        tmp_path / "main.c",
        "-o",
        tmp_path / "main",
    )
    assert run(tmp_path / "main").split() == ["0"]
