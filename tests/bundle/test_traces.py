"""`make constant-time` compares traces on each level that the processor has."""

import platform
import re

import pytest

from support.bundles import CHECKOUT, STRICT, Build, attempt, plant, run, runs_here
from support.machines import Qemu, machine_for
from support.options import MAIN, METHODS, PRIME_METHODS, RESIDUES, SAMPLE_FIELD, TINY_CURVE
from support.scenarios import rewrite
from support.tools import need

pytestmark = pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64"),
    reason="traces need x86-64 Linux",
)

ANY, HORIZONTAL = {"isa": "x86-64"}, {"mode": "horizontal"}
BYTES = "2^8", ANY
TINY = "2^47", MAIN["portable"]
BINARY_LEVELS = ["sse2", "sse2+pclmul", "avx2", "avx2+vpclmul", "avx512"]
RUNTIME, SUPPORT = CHECKOUT / "runtime", CHECKOUT / "tests/support"
FORMULAS = CHECKOUT / "tests/fixtures/formulas.py"
BRANCH = "{{ volatile int odd = 0; if ({}) odd = 1; (void)odd; }}"


def verdicts(output):
    """What was said of each level."""
    ends = re.findall(r"constant-time: (\S+) (passed|was NOT CHECKED)", output)
    return dict(ends + re.findall(r"constant-time: FAILED. (\S+), (.*)", output))


def expected(levels):
    return {level: "passed" if runs_here(level) else "was NOT CHECKED" for level in levels}


def function_at(program, finding):
    """For an emulator, where the program cannot read its own symbols."""
    address = re.search(r" at (0x\w+)", finding)[1]
    return run(need("addr2line"), "-f", "-e", program, address).split()[0]


@pytest.mark.parametrize(
    ("field", "options", "levels"),
    [
        (*BYTES, BINARY_LEVELS),
        (
            "3^17",
            ANY | HORIZONTAL | {"curve_b": -1, "cofactor": 1, "emit": "nasm"},
            ["sse2", "avx2", "avx512"],
        ),
        ("bn:0x5", ANY | {"amalgamate": True}, ["sse2", "avx2+adx", "avx512"]),
    ],
    ids=["binary", "ternary", "prime"],
)
def test_each_level_passes_or_is_named_as_unchecked(bundles, field, options, levels):
    result = bundles.build(field, options).make("constant-time")
    assert (result.returncode, verdicts(result.stdout)) == (0, expected(levels)), result.stderr


@pytest.mark.wide
@pytest.mark.parametrize(
    ("field", "options", "compiler", "flags"),
    [
        *((field, {}, "gcc", "-O2") for field in ("2^1223", "3^509", "bls12-381")),
        (*TINY, "gcc", "-O3 -march=native -flto"),
        (*TINY, "gcc", "-Os -no-pie -fno-plt -fstack-protector-all -fcf-protection"),
        (*TINY, "clang", "-O3 -march=native -static -D_FORTIFY_SOURCE=2"),
        (*PRIME_METHODS["peachpy"], "clang", "-Oz"),
        (TINY_CURVE, RESIDUES, "gcc", "-O2"),
        ("2^47", {"isa": "avx512", "mode": "vertical", "lanes": 8}, "clang", "-O2"),
    ],
    ids=str,
)
def test_other_builds_pass(bundles, field, options, compiler, flags):
    result = bundles.build(field, options, compiler, flags).make("constant-time")
    assert (result.returncode, " passed" in result.stdout) == (0, True), result.stdout


def test_bit_slices_pass(bundles):
    result = bundles.build("3^67", MAIN["avx2-vertical"], "gcc", "-O2").make("constant-time")
    assert (result.returncode, verdicts(result.stdout)) == (0, {"avx2": "passed"})


def test_a_table_comb_is_caught(bundles):
    result = bundles.build(SAMPLE_FIELD, METHODS["portable-comb"], flags="-O2").make(
        "constant-time"
    )
    assert result.returncode != 0
    finding = r"k_fe_mul: an address depends on a secret at \w+, in k_x1_\w*mul"
    assert re.match(finding, verdicts(result.stdout)["portable"])


def test_a_leak_fails_its_own_level_alone(bundles, tmp_path):
    folder = bundles.build(*BYTES).copy(tmp_path / "k")
    plant(folder, "k_pclmul_x1_mul", BRANCH.format("*(const uint8_t *)a & 1"))
    result = Build(folder).make("constant-time")
    found = verdicts(result.stdout)
    finding = r"k_fe_mul: a branch depends on a secret at \w+, in k_pclmul_x1_mul\+"
    assert re.match(finding, found["sse2+pclmul"])
    assert (result.returncode, found | {"sse2+pclmul": "passed"}) == (2, expected(BINARY_LEVELS))

    program = folder / "build/constant_time"
    assert [attempt(program, name).returncode for name in ("sse2", "sse2+pclmul", "?")] == [0, 1, 2]
    on_oldest = verdicts(run(*Qemu("qemu64").launcher(), program))
    assert on_oldest == dict.fromkeys(BINARY_LEVELS, "was NOT CHECKED") | {"sse2": "passed"}


@pytest.mark.parametrize(
    ("fault", "finding"),
    [
        (BRANCH.format("*(const uint8_t *)a & 1"), "a branch"),
        (
            "static const uint64_t table[16] = {1, 2, 3};"
            "volatile __m512i row = _mm512_loadu_si512(table + (*(const uint8_t *)a & 1));"
            "(void)row;",
            "an address",
        ),
    ],
    ids=["branch", "index"],
)
def test_a_leak_in_an_avx512_routine_is_caught(bundles, tmp_path, fault, finding):
    options = {"isa": "avx512", "only": "field"} | HORIZONTAL
    folder = bundles.build("2^571", options, flags="-O1").copy(tmp_path / "k")
    plant(folder, "k_x1_mul", fault)
    result = Build(folder, flags="-O1").make("constant-time")
    found = verdicts(result.stdout)["avx512"]
    assert (result.returncode, found.partition(" depends")[0]) == (2, f"k_fe_mul: {finding}")
    assert function_at(folder / "build/constant_time", found) == "k_x1_mul"


REACHED = {
    "valid-encoding": (
        TINY,
        ("k_encoding.c", "return (int)k_unless_set(status, out->p.is_valid"),
        "(status == 0) & (out->p.is_valid[0] != 0) & (in->is_infinity[0] == 0)",
        "k_g1_from_bytes",
    ),
    "task-of-a-pool": (
        TINY,
        ("k_threads.c", "turns = open - more"),
        "*(uint8_t *)own.f & 1",
        "k_pairing_mt",
    ),
    "without-memory": (
        ("2^47", MAIN["avx2-vertical"]),
        ("k_points.c", "k_close_lanes(&lanes);\n    for (size_t i = 0; i < n; i++)"),
        "lanes.block == NULL && p->words[0] & 1",
        "k_g1_sum",
    ),
    "sum-in-lanes": (
        ("2^47", MAIN["avx2-vertical"]),
        ("k_points.c", "k_run_pass(K_PASS_G1_MUL,"),
        "adds && count == lanes.pass.lanes && *scalars & 1",
        "k_g1_msm",
    ),
    "sum-with-unchecked": (
        (TINY_CURVE, MAIN["portable"]),
        ("k_points.c", "k_g2_deliver(r, end,"),
        "adds && *scalars & 1",
        "k_g2_msm",
    ),
    "formula-in-lanes": (
        ("2^47", MAIN["avx2-vertical"] | {"only": "field", "formulas": str(FORMULAS)}),
        ("k_formulas.c", "k_run_pass(K_PASS_FORMULA_POWER,"),
        "*k & 1",
        "k_power_many",
    ),
}


@pytest.mark.parametrize(
    ("bundle", "place", "condition", "function"), REACHED.values(), ids=REACHED
)
@pytest.mark.wide_cases("without-*", "sum-*", "formula-*")
def test_the_calls_reach(bundles, tmp_path, bundle, place, condition, function):
    folder, (file, before) = bundles.build(*bundle).copy(tmp_path / "k"), place
    rewrite(folder / file, before, BRANCH.format(condition) + before)
    result = Build(folder).make("constant-time")
    assert f"{function}: a branch" in result.stdout, result.stdout + result.stderr


def test_the_copied_code_computes_what_the_original_does(bundles, tmp_path):
    build, program = bundles.build(*BYTES), tmp_path / "selftest"
    selftest = build.folder / "tests/selftest.c"
    run(need("cc"), "-Dmain=selftest", "-c", selftest, "-o", tmp_path / "selftest.o")
    parts = SUPPORT / "traced_selftest.c", tmp_path / "selftest.o", build.library
    run(need("cc"), "-I", RUNTIME, *parts, "-Wl,-z,now", "-o", program)
    assert re.search(r", 0 failed\n\d{5,} instructions", run(program))


def test_elsewhere_valgrind_takes_each_level_or_the_target_refuses(bundles):
    build, elsewhere = bundles.build(*BYTES), ("constant-time", "MACHINE=aarch64-linux-gnu")
    result = build.make(*elsewhere, f"VALGRIND={need('valgrind')}")
    assert result.returncode == 0
    assert "sse2 was checked\nsecrets: sse2+pclmul was checked" in result.stdout
    for setting, reason in (("VALGRIND=absent", "install it"), ("RUN=qemu", "target itself")):
        result = build.make(*elsewhere, setting)
        assert (result.returncode, reason in result.stdout) == (2, True)


def planted_leaks(folder):
    machine, program = machine_for("avx512"), folder / "leaks"
    sources = SUPPORT / "planted_leaks.c", RUNTIME / "traces.c"
    flags = "-std=c99", *STRICT, *machine.flags, "-I", RUNTIME
    run(need("gcc"), *flags, *sources, "-o", program)
    return program, attempt(*machine.launcher(), program, input="")


def test_each_kind_of_leak_is_found_at_its_place(tmp_path):
    program, result = planted_leaks(tmp_path)
    leaks = {
        "a branch": "branch branch_never_taken branch_on_carry late_branch",
        "a jump": "jump",
        "an address": "index_register base_register high_byte from_vector bit_offset "
        "string_length stack_pointer in_libc",
        "a division": "dividend divisor",
        "the mask of an access": "vector_mask mask_register",
    }
    found = re.findall(r"FAILED. planted, (\w+): (.*) depends on a secret(.*)", result.stdout)
    assert [row[:2] for row in found] == [(n, kind) for kind in leaks for n in leaks[kind].split()]
    places = {name: place for name, _, place in found if name != "in_libc"}
    assert [function_at(program, place) for place in places.values()] == list(places)
    late = int(re.search(r"0x\w+", places["late_branch"])[0], 16)
    span = f"--start-address={late}", f"--stop-address={late + 2}"
    assert "\tje " in run(need("objdump"), "-d", *span, program)
    harmless = ["selection", "carry_in_loop", "stale_parity", "narrow_division", "public_mask"]
    assert re.findall(r"(\w+) passed", result.stdout) == harmless
    assert (result.returncode, "gather: a gather or scatter" in result.stdout) == (2, True)


def test_code_that_would_escape_the_trace_is_refused(bundles, tmp_path):
    folder = bundles.copy("2^8", MAIN["portable"], tmp_path / "k")
    result = Build(folder, flags="-O0 -mindirect-branch=thunk").make("constant-time")
    assert (result.returncode, "Leave out retpolines" in result.stdout) == (2, True)
