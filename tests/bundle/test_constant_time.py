"""Valgrind, with every operand secret, agrees with K_CONSTANT_TIME."""

import re

import pytest

from support.bundles import Build, attempt, plant, runs_here
from support.driver import DriverError
from support.options import (
    ADX,
    FULL_WORD,
    MAIN,
    METHODS,
    OTHERS,
    PRIME_METHODS,
    SAMPLE_FIELD,
    SUBGROUP_CHECKS,
    TERNARY_FIELD,
    TERNARY_METHODS,
    builds,
    has_table,
    in_each_family,
)
from support.reference import compare_everything
from support.tools import need

BOTH, LEVELS = ["gcc", "clang"], ["-O0", "-O2", "-O3", "-Os"]
IN_NASM = {
    f"{name}-nasm": options | {"emit": "nasm"}
    for name, options in (MAIN | METHODS).items()
    if name in (*MAIN, "sse2-intmul", "portable-comb")
}
TERNARY = {"avx2-vertical": MAIN["avx2-vertical"], "comb": TERNARY_METHODS["portable-comb"]}

CASES = [
    pytest.param(field, options, compiler, level, id=f"{field}-{name}-{compiler}{level}")
    for field, sets, compilers, levels in [
        (SAMPLE_FIELD, MAIN, BOTH, LEVELS),
        (SAMPLE_FIELD, IN_NASM, ["gcc"], ["-O0"]),
        (TERNARY_FIELD, {"portable": MAIN["portable"]}, BOTH, LEVELS),
        (TERNARY_FIELD, {"nasm": IN_NASM["portable-nasm"]}, ["gcc"], ["-O0"]),
        (FULL_WORD, {"portable": MAIN["portable"]}, ["gcc"], ["-O0"]),
        (FULL_WORD, {"portable": MAIN["portable"]}, ["clang"], ["-O2"]),
        (FULL_WORD, {"vertical-nasm": PRIME_METHODS["vertical-29"][1]}, ["gcc"], ["-O0"]),
        # The carries of several words are where a compiler might branch.
        ("bn256-dsd", {"field": MAIN["portable"] | {"only": "field"}}, BOTH, LEVELS),
        ("bls12-381", {"nasm": ADX}, ["clang"], ["-O2"]),
        *(
            (field, {name.partition("-")[2]: options}, ["clang"], ["-O2"])
            for name, (field, options) in SUBGROUP_CHECKS.items()
            if options["cofactor"] > 1
        ),
    ]
    for name, options in sets.items()
    for compiler in compilers
    for level in levels
]
OPTIMISED = [(compiler, "-O2") for compiler in BOTH]
CASES += [
    case
    for field, sets in [(SAMPLE_FIELD, OTHERS | METHODS), (TERNARY_FIELD, TERNARY)]
    for case in builds(field, sets, OPTIMISED)
]
CLEAN = "secrets: no branch or address depends on an operand"


def valgrind_for(build):
    if not runs_here(build.isa):
        pytest.skip(f"valgrind cannot run {build.isa} code on this processor")
    return need("valgrind")


def check_secrets(build, *arguments):
    return build.make(f"VALGRIND={valgrind_for(build)}", *arguments)


@pytest.mark.parametrize(("field", "options", "compiler", "level"), CASES)
@pytest.mark.wide_cases(
    "2^163-portable-*-O[3s]",
    "2^163-avx2-vertical-gcc-Os",
    "2^163-avx2-vertical-clang-O[03]",
    "3^67-portable-gcc-O[03]",
    "3^67-portable-clang-O[2s]",
    "*-8-lanes-*",
    "*-unrolled-*",
    "*-comb-gather-*",
    "*-comb-rl-*",
    "3^11-trace-*",
    "2^47-times-r-*",
    "2^163-sse2-intmul-gcc-O2",
    "2^163-avx2-vertical-gcc-O0",
    "2^163-portable-clang-O0",
    "bn256-dsd-field-*-O0",
    "3^67-avx2-vertical-*",  # Its traces are compared, which is quicker.
)
def test_the_header_tells_whether_secrets_leak(bundles, field, options, compiler, level):
    build = bundles.build(field, options, compiler, level)
    is_constant_time = "#define K_CONSTANT_TIME 1" in (build.folder / "k.h").read_text()
    assert is_constant_time != has_table(options)
    result = check_secrets(build, "secrets", "FORCE=1")
    assert (result.returncode == 0, CLEAN in result.stdout) == (is_constant_time,) * 2, (
        result.stderr
    )
    assert ("Use of uninitialised value" in result.stderr) != is_constant_time


@in_each_family(MAIN, MAIN, [("bls12-381", ADX)])
def test_the_check_calls_every_function_that_takes_an_operand(bundles, field, options):
    def functions(name):
        text = (bundles.source(field, options) / name).read_text()
        return set(re.findall(r"\bk_(?!library_for)(\w+)\(", text))

    left_out = functions("k.h") - functions("tests/secret_calls.h") - functions("tests/secrets.c")
    assert {name for name in left_out if "_vartime" not in name} == {"status_message"}


def test_make_test_runs_the_check_only_if_asked_to(bundles):
    build = bundles.build("2^47", MAIN["portable"])
    assert "secrets" not in build.make("test").stdout
    result = check_secrets(build, "test")
    assert result.returncode == 0
    assert re.fullmatch(f"selftest: .*, 0 failed\n{CLEAN}\n", result.stdout)


def test_a_bundle_that_is_not_constant_time_says_so(bundles):
    result = check_secrets(
        bundles.build(SAMPLE_FIELD, METHODS["portable-comb"], flags="-O2"), "test"
    )
    assert result.returncode == 0
    assert "not checked, since this bundle is not constant time" in result.stdout


def test_the_check_fails_where_it_can_see_nothing(bundles):
    build = bundles.build(SAMPLE_FIELD, MAIN["portable"])
    assert check_secrets(build, "build/secrets").returncode == 0
    for under in ([], [need("valgrind"), "--tool=none"]):
        result = attempt(*under, build.folder / "build/secrets")
        assert (result.returncode, "must run under" in result.stdout) == (2, True)


def test_the_check_of_a_bundle_with_several_levels_names_the_one_that_ran(bundles):
    result = check_secrets(bundles.build("2^8", {"isa": "x86-64"}), "secrets")
    assert result.returncode == 0
    assert len(re.findall(r"secrets: \S+ was checked", result.stdout)) == 1
    assert "avx512 was NOT CHECKED" in result.stdout


def test_the_check_fails_for_instructions_that_valgrind_lacks(bundles):
    result = bundles.build("2^8", {"isa": "avx512"}).make("secrets", f"VALGRIND={need('valgrind')}")
    assert result.returncode != 0
    assert "Valgrind cannot run avx512 code" in result.stdout


@pytest.mark.parametrize(
    ("function", "secret"),
    [
        ("fe_mul", "b->words[0]"),
        ("g1_add", "q->words[1] & 1"),
        ("g1_mul", "scalar[0]"),
        ("g2_from_uniform", "in[0]"),
        ("gt_pow", "scalar[0]"),
        ("pairing", "p->words[1] & 1"),
    ],
)
def test_a_branch_on_each_kind_of_secret_is_caught(bundles, tmp_path, function, secret):
    folder = bundles.build("2^47", MAIN["portable"]).copy(tmp_path / "k")
    plant(folder, f"k_{function}", f"volatile int odd = 0; if ({secret} & 1) odd = 1; (void)odd;")
    result = check_secrets(Build(folder), "secrets")
    assert (result.returncode, "secrets: FAILED" in result.stdout) == (2, True)
    assert re.search(rf"Conditional jump.*\n.* at \w+: k_{function} ", result.stderr)


def valgrind_report(build):
    """What valgrind finds while the driver, whose arguments end with their blocks, calls all."""
    valgrind = [valgrind_for(build), "-q", "--error-exitcode=9", "--leak-check=full"]
    try:
        with build.start("secret", under=valgrind) as k:
            compare_everything(k, build.folder)
    except DriverError as error:
        return str(error)
    return ""


@in_each_family(MAIN | {"bitslice": METHODS["sse2-bitslice"]}, {"portable": MAIN["portable"]})
@pytest.mark.wide_cases("2^163-bitslice")
def test_no_function_reads_past_an_argument_or_leaks_memory(bundles, field, options):
    assert valgrind_report(bundles.build(field, options, flags="-O2")) == ""


@pytest.mark.parametrize(
    ("fault", "finding"),
    [
        ("volatile int odd = 0; if (a->words[0] & 1) odd = 1; (void)odd;", "Conditional jump"),
        ("volatile int table[2] = {0, 0}; table[a->words[0] & 1] = table[0];", "Use of uninit"),
        ("volatile uint64_t past = a[1].words[0]; (void)past;", "Invalid read"),
    ],
    ids=["branch", "address", "overrun"],
)
def test_a_planted_fault_is_caught(bundles, tmp_path, fault, finding):
    folder = bundles.copy("2^8", MAIN["portable"], tmp_path / "k")
    plant(folder, "k_fe_neg", fault)
    report = valgrind_report(Build(folder).make_library())
    assert finding in report
    assert "k_fe_neg" in report
