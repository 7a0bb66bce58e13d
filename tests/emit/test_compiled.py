"""Printed and compiled, a routine does what the interpreter does."""

import random
import struct

import pytest

from etagen.ir import Op
from support.bundles import STRICT, run
from support.internals import TARGETS, c_source, interpret
from support.machines import machine_for, need_compiler_for
from support.programs import (
    ONES,
    WORDS,
    every_operation,
    moving_tangle,
    one_operation,
    random_words,
    tangle,
)

# For each input, each routine runs with its result apart, over a and over b.
MAIN = """
#include <stdio.h>
#include <string.h>

#define RUN(routine)                                                    \\
    for (int onto = 0; onto < 3; onto++) {                              \\
        uint64_t m[3][WORDS] = {{0}};                                   \\
        memcpy(m + 1, input, sizeof input);                             \\
        routine((void *)m[onto], (void *)m[1], (void *)m[2]);           \\
        fwrite(m[onto], sizeof m[onto], 1, stdout);                     \\
    }

int main(void)
{
    uint64_t input[2][WORDS];

    while (fread(input, sizeof input, 1, stdin)) {
        ROUTINES
    }
}
"""

DISTINCT = {name: target for name, target in TARGETS.items() if "adx" not in name}
"""ADX changes no rule."""

targets = pytest.mark.parametrize("target", DISTINCT.values(), ids=DISTINCT.keys())


def differing(bundles, folder, target, routines, compiler):
    """The names of the routines whose compiled results are not the interpreter's."""
    need_compiler_for(target.name)
    calls = " ".join(f"RUN(k_{routine.name})" for routine in routines)
    main = MAIN.replace("WORDS", str(WORDS)).replace("ROUTINES", calls)
    (folder / "main.c").write_text(c_source(target, routines) + main)
    include = bundles.source("2^8", {"isa": target.name})
    machine = machine_for(target.name)
    command = [
        *machine.compiler(compiler),
        *machine.flags,
        "-std=c99",
        "-O2",
        *STRICT,
        "-I",
        include,
    ]
    run(*command, folder / "main.c", "-o", folder / "main")

    generator = random.Random(0)
    inputs = [(random_words(generator), random_words(generator)) for _ in range(4)]
    inputs += [([ONES] * WORDS, [ONES] * WORDS), ([0] * WORDS, [1] * WORDS)]
    data = b"".join(struct.pack(f"{2 * WORDS}Q", *a, *b) for a, b in inputs)
    output = run(*machine.launcher(), folder / "main", input=data, text=False)
    runs = [(r, pair, onto) for pair in inputs for r in routines for onto in (None, 0, 1)]
    results = zip(runs, struct.iter_unpack(f"{WORDS}Q", output), strict=True)
    return {
        routine.name
        for (routine, pair, onto), words in results
        if list(words) != interpret(routine, *pair, onto=onto)
    }


@targets
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_every_rule(bundles, tmp_path, compiler, target):
    routines = every_operation(target)
    assert differing(bundles, tmp_path, target, routines, compiler) == set()


@targets
def test_tangled_loads_and_stores(bundles, tmp_path, target):
    routines = [tangle(seed, max(target.types)) for seed in range(60)]
    assert differing(bundles, tmp_path, target, routines, "cc") == set()


@targets
def test_addresses_and_shifts_that_move_with_counters(bundles, tmp_path, target):
    routines = [moving_tangle(seed, max(target.types)) for seed in range(30)]
    assert differing(bundles, tmp_path, target, routines, "gcc") == set()


def test_a_wrong_rule_is_caught(bundles, tmp_path, monkeypatch):
    target = TARGETS["portable"]
    bundles.source("2^8", {"isa": target.name})  # Shared, so it is made while the rule is right.
    monkeypatch.setitem(target.rules, (Op.SUBTRACT, 1), "{a} + {b}")
    routines = [one_operation(op, 1, 0) for op in (Op.XOR, Op.SUBTRACT)]
    assert differing(bundles, tmp_path, target, routines, "cc") == {"subtract_1_0_0"}
