"""A bundle builds without a warning in each way that its README offers, and tests itself."""

import re

import pytest

from support.bundles import STRICT, Build, launcher, need_compiler_for, plant, run
from support.options import (
    ADX,
    EVERY,
    MAIN,
    SAMPLE_FIELD,
    TOOLCHAINS,
    builds,
    in_each_family,
    over,
    vertical,
)
from support.tools import need

PASSED = re.compile(r"selftest: [1-9]\d* passed, 0 failed")


@pytest.mark.parametrize(
    ("field", "options", "compiler", "level"), builds(SAMPLE_FIELD, EVERY, TOOLCHAINS)
)
@pytest.mark.wide_cases("*-8-lanes-*", "*-unrolled-*")
def test_no_warning_and_the_self_test_passes(bundles, field, options, compiler, level):
    result = bundles.build(field, options, compiler, level).make("test", "build/bench")
    assert result.returncode == 0, result.stdout + result.stderr
    assert PASSED.search(result.stdout)


@over(MAIN)
@pytest.mark.parametrize("field", ["2^2", "2^3", "2^64"])
def test_the_smallest_fields_give_clang_no_warning(bundles, field, options):
    result = bundles.build(field, options, "clang").make("test")
    assert PASSED.search(result.stdout), result.stdout + result.stderr


@over(MAIN)
@pytest.mark.parametrize("field", ["2^1223", "2^3041"])
@pytest.mark.wide_cases("2^3041-avx2-vertical", "2^3041-portable")
def test_the_self_test_passes_on_large_fields(bundles, field, options):
    result = bundles.build(field, options, flags="-O2").make("test")
    assert PASSED.search(result.stdout), result.stdout + result.stderr


@in_each_family(MAIN, {}, [("bls12-381", ADX)])
@pytest.mark.parametrize(
    ("compiler", "language", "standard"),
    [("gcc", "c", "c99"), ("clang", "c", "c99"), ("g++", "c++", "c++11"), ("g++", "c++", "c++20")],
)
def test_the_header_needs_no_flag(bundles, tmp_path, compiler, language, standard, field, options):
    build = bundles.build(field, options)
    user = '#include "k.h"\n#include "k.h"\nint main(void) { return !k_supported(); }\n'
    command = [need(compiler), f"-std={standard}", *STRICT, "-I", build.folder, "-x", language]
    run(*command, "-", "-x", "none", build.library, "-o", tmp_path / "user", input=user)
    run(*launcher(build.isa), tmp_path / "user")
    assert not re.search(r"__m\d+|intrin|vector_size", (build.folder / "k.h").read_text())


@over(MAIN)
def test_cmake_builds_and_tests_it(bundles, tmp_path, options):
    need_compiler_for(options["isa"])
    source, cmake = bundles.source("2^47", options), need("cmake")
    run(cmake, "-S", source, "-B", tmp_path, "-DCMAKE_BUILD_TYPE=Debug")
    run(cmake, "--build", tmp_path)
    assert PASSED.search(run(*launcher(options["isa"]), tmp_path / "k_selftest"))


def test_cmake_takes_it_as_a_subdirectory(bundles, tmp_path):
    bundles.copy("2^8", MAIN["portable"], tmp_path / "k")
    (tmp_path / "user.c").write_text('#include "k.h"\nint main(void) { return !k_supported(); }\n')
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(user C)\nadd_subdirectory(k)\n"
        "add_executable(user user.c)\ntarget_link_libraries(user k)\n"
    )
    run(need("cmake"), "-S", tmp_path, "-B", tmp_path / "build")
    assert "selftest" not in run(need("cmake"), "--build", tmp_path / "build")
    run(tmp_path / "build/user")


def failures_with_a_flipped_bit(folder, routine):
    plant(folder, routine, "((unsigned char *)r)[0] ^= 2;")
    result = Build(folder).make_library().make("test")
    assert result.returncode != 0
    return set(re.findall(r"FAILED: (.*)", result.stdout))


@pytest.mark.parametrize(
    ("routine", "failure"),
    [
        ("mul", "fe_mul"),
        ("sqr", "fe_sqr"),
        ("root", "fe_root"),
        ("miller_loop", "the known value of e(G, 2G)"),
        ("final_exponentiation", "bilinearity"),
    ],
)
def test_the_self_test_catches_a_corrupt_routine(bundles, tmp_path, routine, failure):
    folder = bundles.build("2^47", MAIN["portable"]).copy(tmp_path / "k")
    assert failure in failures_with_a_flipped_bit(folder, f"k_x1_{routine}")


@over(vertical(MAIN))
def test_batches_run_on_lanes_and_the_self_test_checks_them(bundles, tmp_path, options):
    # Shorter elements are multiplied where they stand.
    folder = bundles.build("2^163", options).copy(tmp_path / "k")
    failures = failures_with_a_flipped_bit(folder, r"k_x(?!1_)\d+_unpack")
    assert failures >= {"vfe_mul", "fe_mul_many", "bilinearity in a batch", "pairing_product"}
    assert failures.isdisjoint(["fe_mul", "bilinearity"])
