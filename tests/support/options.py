"""The option sets that tests run over. A new ISA, mode or multiplier is a line here."""

from dataclasses import dataclass

import pytest

MAIN = {
    "portable": {"isa": "portable", "mode": "scalar"},
    "avx2-vertical": {"isa": "avx2", "mode": "vertical"},
}
"""Compiled for every vector file, awkward field and curve: some fifty builds each."""

OTHERS = {
    "avx2-horizontal": {"isa": "avx2", "mode": "horizontal"},
    "avx2-8-lanes": {"isa": "avx2", "mode": "vertical", "lanes": 8},
    "avx2-unrolled": {"isa": "avx2", "mode": "vertical", "unroll": "full"},
}
"""Compiled for a few fields, some eight builds each, and interpreted for many."""

EVERY = MAIN | OTHERS

METHODS = {
    "sse2-intmul": {"isa": "sse2", "mode": "vertical", "mul": "intmul"},
    "pclmul-clmul": {"isa": "sse2+pclmul", "mode": "vertical", "mul": "clmul"},
    "sse2-bitslice": {"isa": "sse2", "mode": "vertical", "mul": "bitslice"},
    "portable-comb": {"isa": "portable", "mode": "scalar", "mul": "comb"},
    "sse2-comb-rl": {"isa": "sse2", "mode": "vertical", "mul": "comb-rl"},
    "avx2-comb-gather": {"isa": "avx2", "mode": "vertical", "mul": "comb-gather"},
}
"""One for each multiplier, where the method is the point: three builds each.

The ways in which they combine with other options are in `pairwise`.
"""

TERNARY_METHODS = {
    "sse2-bitslice": {"isa": "sse2", "mode": "vertical", "mul": "bitslice"},
    "avx2-bitlanes": {"isa": "avx2", "mul": "bitlanes"},
    "portable-comb": {"isa": "portable", "mode": "scalar", "mul": "comb"},
    "sse2-comb-rl": {"isa": "sse2", "mode": "horizontal", "mul": "comb-rl"},
    "avx2-comb-gather": {"isa": "avx2", "mode": "vertical", "mul": "comb-gather"},
    "sse2-shift-add": {"isa": "sse2", "mode": "vertical", "mul": "shift-add"},
}
"""Likewise for characteristic three."""

LARGE = {
    "plain-comb": {"isa": "portable", "mode": "scalar", "mul": "comb", "karatsuba": "none"},
    "comb-rl": {"isa": "sse2", "mode": "horizontal", "mul": "comb-rl"},
    "vertical-comb": {"isa": "avx2", "mode": "vertical", "mul": "comb"},
    "bitslice": {"isa": "avx2", "mode": "vertical", "mul": "bitslice"},
}
"""Compiled once, for 2^1223, where their routines are loops and calls."""


@dataclass(frozen=True)
class Processors:
    """An emulator's models."""

    oldest: str
    too_old: tuple[str, ...]


PROCESSORS = {
    "sse2": Processors("qemu64,-pni", ()),
    "sse2+pclmul": Processors("Westmere", ("qemu64,-pni", "Nehalem")),
    "avx2": Processors(
        "Haswell",
        ("qemu64", "Westmere", "SandyBridge", "Haswell,-xsave", "Haswell,-pclmulqdq"),
    ),
    "avx2+adx": Processors("Broadwell", ("Haswell",)),
}
"""The x86-64 ISAs that qemu runs."""

BOCHS_PROCESSORS = {
    "avx2+vpclmul": Processors("corei7_icelake_u", ("broadwell_ult",)),
    "avx2+adx+vpclmul": Processors("corei7_icelake_u", ()),
    "avx512": Processors("corei7_icelake_u", ("corei7_skylake_x", "corei3_cnl")),
}
"""The others."""

SAMPLE_FIELD = "2^163"
"""Where the field is not the point. It has a pairing, and several digits in any layout."""

TERNARY_FIELD = "3^67"
"""Likewise. It has a pairing, and more than a word in each plane."""

FULL_WORD, FULL_TWO_WORDS = "bn:-0x686c", "bn:0x6882f516"
"""Their primes lie just under 2^64 and 2^128, so that a sum of any two elements may carry."""

TINY_CURVE = "bn:-0x2"
"""Over F_373, with i^2 = -2."""

ADX = {"isa": "avx2+adx", "emit": "nasm"}
"""The quickest to build, for a curve of any size."""

RESIDUES = {"isa": "avx512", "emit": "nasm", "mul": "residues"}

_LANES = {"mode": "vertical", "mul": "digits"}

PRIME_METHODS = {
    "portable": (FULL_WORD, MAIN["portable"]),
    "one-chain": (FULL_TWO_WORDS, {"isa": "avx2", "emit": "nasm"}),
    "two-chains": (FULL_TWO_WORDS, ADX),
    "gas": (FULL_TWO_WORDS, {"isa": "avx2+adx", "emit": "gas"}),
    "peachpy": (FULL_WORD, ADX | {"emit": "peachpy"}),
    "residues": (FULL_WORD, RESIDUES),
    "horizontal": (FULL_WORD, ADX | {"mode": "horizontal", "mul": "digits"}),
    "side-by-side": (FULL_TWO_WORDS, ADX | {"mode": "horizontal", "mul": "side-by-side"}),
    "vertical-29": (FULL_WORD, {"isa": "avx2", "emit": "nasm"} | _LANES),
    "vertical-52": (FULL_WORD, {"isa": "avx512", "emit": "nasm"} | _LANES),
}
"""A curve and its options, for each way to compute over a prime field."""


TOOLCHAINS = [(compiler, level) for compiler in ("gcc", "clang") for level in ("-O0", "-O2")]

_SHARES = {
    "avx2-horizontal": "clang-O2",
    "avx2-vertical": "gcc-O0",
    "avx2-comb-gather": "clang-O0",
    "sse2-intmul": "clang-O2",
    "sse2-bitslice": "clang-O0",
}


def over(option_sets):
    """Runs a test with each of these as its parameter `options`."""
    cases = [pytest.param(o, id=name) for name, o in option_sets.items()]
    return pytest.mark.parametrize("options", cases)


def in_both_characteristics(binary, ternary, others=()):
    """Runs a test with the parameters `field` and `options`, on each sample field."""
    cases = [
        pytest.param(field, options, id=f"{field}-{name}")
        for field, option_sets in [(SAMPLE_FIELD, binary), (TERNARY_FIELD, ternary)]
        for name, options in option_sets.items()
    ]
    cases += [pytest.param(f, o, id="-".join(map(str, [f, *o.values()]))) for f, o in others]
    return pytest.mark.parametrize(("field", "options"), cases)


def wide_if(condition):
    return [pytest.mark.wide] * condition


def builds(field, option_sets, toolchains):
    """Parameters for `field, options, compiler, level`.

    Without --wide, the main option sets get every toolchain, and each other one gets GCC at -O2
    and its share of the rest. The shares are the same in every test, which then reuses the builds.
    """
    return [
        pytest.param(
            field,
            options,
            compiler,
            level,
            id=f"{field}-{name}-{compiler}{level}",
            marks=wide_if(not _is_usual(field, name, compiler + level)),
        )
        for name, options in option_sets.items()
        for compiler, level in toolchains
    ]


def _is_usual(field, name, toolchain):
    if name == "portable" or (field, name) == (SAMPLE_FIELD, "avx2-vertical"):
        return True
    return toolchain in ("gcc-O2", _SHARES.get(name))


def in_each_family(binary, ternary, prime=(PRIME_METHODS["vertical-29"],)):
    """Likewise, and on prime fields, each given with its options."""
    return in_both_characteristics(binary, ternary, prime)


def has_table(options):
    return options.get("mul") in ("comb", "comb-rl", "comb-gather", "shift-add")


def vertical(option_sets):
    return {name: o for name, o in option_sets.items() if o.get("mode") == "vertical"}


SUBGROUP_CHECKS = {
    "2^47-prime-order": ("2^47", MAIN["portable"] | {"curve_b": 1, "cofactor": 1}),
    "2^29-trace": ("2^29", MAIN["portable"] | {"curve_b": 0, "cofactor": 5}),
    "2^47-times-r": ("2^47", MAIN["portable"] | {"curve_b": 0, "cofactor": 18805}),
    "3^17-prime-order": ("3^17", MAIN["portable"] | {"curve_b": -1, "cofactor": 1}),
    "3^11-trace": ("3^11", MAIN["portable"] | {"curve_b": 1, "cofactor": 7}),
    "3^13-times-r": ("3^13", MAIN["portable"] | {"curve_b": -1, "cofactor": 157}),
}
"""A small curve for each way to check the subgroup and to clear the cofactor."""

each_subgroup_check = pytest.mark.parametrize(
    ("field", "options"), SUBGROUP_CHECKS.values(), ids=SUBGROUP_CHECKS.keys()
)
