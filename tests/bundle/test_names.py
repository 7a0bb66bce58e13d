"""A bundle keeps to its prefix and has no state, so it links with anything."""

import re

import pytest

from support.bundles import STRICT, Build, launcher, run
from support.options import ADX, EVERY, MAIN, METHODS, in_each_family
from support.symbols import symbol_faults
from support.tools import need


@in_each_family(EVERY, MAIN)
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.wide_cases("*-8-lanes", "*-unrolled", "-O0-3^67-avx2-vertical")
def test_each_symbol_has_the_prefix_and_is_read_only(bundles, level, field, options):
    assert symbol_faults(bundles.build(field, options, "gcc", level).library) == set()


def test_without_threads_it_needs_errno_and_no_more(bundles):
    def faults(flags):
        build = bundles.build("2^47", MAIN["portable"], flags=flags)
        return symbol_faults(build.library, pool=None)

    assert "pthread_create lacks the prefix" in faults("-O0")
    assert faults("-O0 -DK_NO_THREADS") == {"__errno_location lacks the prefix"}


def test_planted_symbols_are_caught(bundles, tmp_path):
    folder = bundles.build("2^8", MAIN["portable"]).copy(tmp_path / "k")
    with (folder / "k_field.c").open("a") as file:
        file.write("int k_counter;\nint helper(void) { return k_counter++; }\n")
    faults = symbol_faults(Build(folder).make_library().library)
    assert faults == {"helper lacks the prefix", "k_counter is writable"}


@in_each_family(EVERY | METHODS, {}, [("bls12-381", ADX)])
def test_each_macro_and_guard_has_the_prefix(bundles, field, options):
    sources = bundles.source(field, options).glob("*.[ch]")
    text = "".join(path.read_text() for path in sources)
    macros = set(re.findall(r"^\s*#\s*define\s+(\w+)", text, re.M))
    assert "K_H" in macros
    # Only the file with the pool sees the macro that asks libc for POSIX.
    assert [macro for macro in macros if macro[:2] not in ("K_", "k_")] == ["_GNU_SOURCE"]
    assert not re.search(r"\b(etagen|ETAGEN)_", text)


@in_each_family(EVERY, {}, [("bls12-381", ADX)])
@pytest.mark.wide_cases("*-8-lanes", "*-unrolled")
def test_it_links_as_a_shared_library(bundles, tmp_path, field, options):
    build, shared = bundles.build(field, options, flags="-O2"), tmp_path / "libk.so"
    whole = ["-Wl,--whole-archive", build.library, "-Wl,--no-whole-archive"]
    run(need("cc"), "-shared", "-Wl,-z,text,-z,defs,--fatal-warnings", *whole, "-o", shared)
    (stack,) = re.findall(r"GNU_STACK.*", run(need("readelf"), "-lW", shared))
    assert " RW " in stack
    exported = set(re.findall(r"^(\w+) T", run(need("nm"), "-DP", shared), re.M))
    assert exported == set(re.findall(r"\b(k_\w+)\(", (build.folder / "k.h").read_text()))


def test_two_fields_and_two_isas_link_into_one_program(bundles, tmp_path):
    requests = {
        "aes": ("2^8", MAIN["portable"]),
        "slow": ("2^47", MAIN["portable"]),
        "Fast": ("2^47", MAIN["avx2-vertical"]),
    }
    builds = [bundles.build(field, o | {"prefix": k}) for k, (field, o) in requests.items()]
    (tmp_path / "user.c").write_text("""
        #include "Fast.h"
        #include "aes.h"
        #include "slow.h"
        #include <stdio.h>

        #define SHOW_INVERSE(k, size) {                               \\
            uint8_t bytes[size] = {0};                                \\
            k##_fe a;                                                 \\
            bytes[size - 1] = 0x53;                                   \\
            if (k##_fe_from_bytes(&a, bytes)) return 1;               \\
            k##_fe_inv(&a, &a);                                       \\
            k##_fe_to_bytes(bytes, &a);                               \\
            for (int i = 0; i < size; i++) printf("%02x", bytes[i]);  \\
            puts("");                                                 \\
        }

        int main(void)
        {
            SHOW_INVERSE(aes, AES_FE_BYTES)
            SHOW_INVERSE(slow, SLOW_FE_BYTES)
            SHOW_INVERSE(Fast, FAST_FE_BYTES)
        }
    """)
    includes = [f"-I{build.folder}" for build in builds]
    whole = ["-Wl,--whole-archive", *(build.library for build in builds), "-Wl,--no-whole-archive"]
    run(need("cc"), *STRICT, *includes, tmp_path / "user.c", *whole, "-o", tmp_path / "user")
    aes, slow, fast = run(*launcher("avx2"), tmp_path / "user").split()
    assert aes == "ca"  # The inverse behind the S-box's entry 53 in FIPS 197.
    assert slow == fast


@pytest.mark.parametrize("prefix", ["r", "t", "x1", "mask", "known", "selftest", "Check", "L_"])
@pytest.mark.wide_cases("t", "Check")
def test_a_prefix_may_be_a_word_that_the_code_uses(bundles, prefix):
    result = bundles.build("2^11", MAIN["portable"] | {"prefix": prefix}).make("test")
    assert ", 0 failed" in result.stdout, result.stderr
