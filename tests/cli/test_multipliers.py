"""Choosing a multiplier: the defaults, the timing class, unrolling, and what does not exist."""

import re
from itertools import product
from pathlib import Path

import pytest

import etagen
from support.bundles import stored_options
from support.cli import flags, invoke, output_of, refusal_of
from support.internals import calls_in, layouts, loop_depth, resolved, with_callees
from support.options import METHODS, over
from support.pairwise import VALUES

CATALOGUE = [row for row in etagen.catalogue().combinations if row.characteristic == 2]
COMBS = {name: options for name, options in METHODS.items() if "comb" in name}


@over(METHODS)
def test_the_summary_the_header_and_the_report_agree_on_timing(options):
    is_comb = "comb" in options["mul"]
    summary = output_of("--field", "2^11", *flags(options), "--prefix", "k", "-o", "k")
    assert ("NOT constant time" in summary) == is_comb
    assert f"#define K_CONSTANT_TIME {int(not is_comb)}" in Path("k/k.h").read_text()
    assert etagen.info("2^11", **options).constant_time != is_comb


@pytest.mark.parametrize("row", CATALOGUE, ids=lambda row: f"{row.isa}-{row.mode}")
def test_auto_takes_no_comb_unless_it_is_allowed_to(row):
    for field in ("2^2", "2^64", "2^283", "2^1223", "2^3041"):
        assert "comb" not in resolved(field, {"isa": row.isa, "mode": row.mode})["mul"]


@pytest.mark.parametrize("isa", ["portable", "sse2"])
def test_without_a_carry_less_multiplier_a_comb_is_taken_if_allowed(isa):
    options = {"isa": isa, "mode": "scalar" if isa == "portable" else "horizontal"}
    assert resolved("2^1223", options)["mul"] == "intmul"
    assert "comb" in resolved("2^1223", options | {"variable_time": True})["mul"]


def test_a_window_alone_implies_the_comb():
    assert resolved("2^47", {"window": 3}).items() >= {"mul": "comb", "window": 3}.items()


@pytest.mark.parametrize(("isa", "lanes"), [("portable", 64), ("sse2", 128), ("avx2", 256)])
def test_bit_slices_alone_imply_vertical_mode(isa, lanes):
    options = resolved("2^47", {"isa": isa, "mul": "bitslice"})
    assert (options["mode"], options["lanes"]) == ("vertical", lanes)


def miller_loop_of(layout):
    return next(
        r for r in with_callees(layout.routines.values()) if r.name.endswith("_miller_loop")
    )


@over(COMBS)
def test_the_six_products_of_a_miller_step_build_three_tables(options):
    for layout in layouts("2^47", options):
        counts = calls_in(miller_loop_of(layout), "fq4_mul_line")
        assert (counts["multiplication"], counts["table"]) == (6, 3)


@over(COMBS)
def test_unrolling_fully_leaves_no_loop(options):
    for unroll in ("auto", "full"):
        for layout in layouts("2^163", options | {"unroll": unroll, "window": 4}):
            for routine in (layout.routines["mul"], miller_loop_of(layout)):
                assert (loop_depth(routine) == 0) == (unroll == "full")


def test_unrolling_fully_warns_of_the_compile_time():
    request = ("--field", "2^47", "--isa", "portable", "--mul", "comb")
    assert "Warning" not in output_of(*request)
    for command in ("info", "generate"):
        text = output_of(command, *request, "--unroll", "full")
        assert re.search(r"Warning: --unroll full.*compile for about \d+ s", text)


def amended(request, message):
    """The request as changed by each alternative in a refusal's last sentence."""
    requests = []
    for advice in message.rpartition(". ")[2].split(", or "):
        if advice.startswith("Leave out"):
            dropped = "|".join(re.findall(r"--\w+", advice))
            requests.append(re.sub(rf"({dropped}) \S+", "", request))
        elif added := re.findall(r"--[a-z-]+ [\w+-]+(?:,\d)*", advice):
            requests.append(" ".join([request, *added]))
    return requests


LARGEST = "--field 2^16384 --poly 16384,43,13,6,0"
MISSING = [
    f"--field 2^8 --isa {isa} --mode {mode} --mul {mul}"
    for isa, mode, mul in product(VALUES["isa"], VALUES["mode"], VALUES["mul"])
    if not any((r.isa, r.mode) == (isa, mode) and mul in r.multipliers for r in CATALOGUE)
]


@pytest.mark.parametrize(
    "request_text",
    [
        *MISSING,
        "--field 2^8 --window 0",
        "--field 2^8 --window 9",
        "--field 2^8 --mul intmul --window 4",
        "--field 2^8 --isa portable --mode vertical --window 4",
        "--field 2^8 --isa portable --mode vertical --mul bitslice --window 4",
        "--field 2^8 --karatsuba none",
        "--field 2^8 --isa portable --karatsuba 2",
        "--field 2^163 --isa portable --mul comb --karatsuba 3,2",
        "--field 2^163 --isa sse2 --mul comb --karatsuba 5",
        "--field 2^8 --isa sse2 --mul bitslice --lanes 4",
        "--field 2^8 --isa sse2 --mode vertical --lanes 3",
        "--field 2^8 --isa portable --mode vertical --lanes 2000",
        "--field 2^3041 --isa portable --window 8 --karatsuba 2,2",
        pytest.param(f"{LARGEST} --isa portable --window 8", marks=pytest.mark.wide),
        pytest.param(f"{LARGEST} --isa avx2 --window 2 --karatsuba 2,2,2,2,2,2,2"),
        "--field 2^1223 --isa avx2 --mul bitslice --unroll full",
        "--field 3^97 --isa avx2 --mode vertical --mul bitlanes",
        "--field 3^97 --isa portable --mul comb-gather",
        "--field 3^97 --mul intmul",
        pytest.param("--field 3^1429 --isa avx2 --window 5"),
        "--field 3^509 --isa portable --mul shift-add --karatsuba none",
        pytest.param(
            "--field 3^5153 --poly x^5153+x^1648-1 --isa portable --window 4",
            marks=pytest.mark.wide,
        ),
    ],
)
@pytest.mark.wide_cases("*3^1429*", "*2^3041*")
def test_what_does_not_exist_is_refused_with_advice_that_works(request_text):
    message = refusal_of("info", *request_text.split())
    alternatives = amended(request_text, message)
    assert alternatives, message
    for alternative in alternatives:
        assert invoke("info", *alternative.split()).stderr == "", message


@pytest.mark.parametrize("text", ["4", "2,,3", "", "2;3", "-2"])
def test_a_bad_list_of_splits(text):
    assert "not a list of splits" in refusal_of("--field", "2^163", f"--karatsuba={text}")


@over(METHODS)
def test_a_chosen_multiplier_is_stored_and_regenerated(options):
    folder = etagen.generate("2^131", "k", only="field", **options).folder
    assert options.items() <= stored_options(folder).items()
    assert etagen.check(folder) == []
