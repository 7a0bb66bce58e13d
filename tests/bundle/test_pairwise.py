"""Each pair of option values, compiled with optimisation and compared with the reference."""

import random

import pytest

import etagen
from support.bundles import stored_options
from support.fields import AWKWARD_MODULI
from support.internals import resolved
from support.pairwise import VALUES, every_case, exists, pairs_in, request_of, sample
from support.reference import compare_everything


def test_the_sample_covers_each_pair_that_exists():
    wanted = {pair for case in every_case() if exists(case) for pair in pairs_in(case)}
    assert {pair for case in sample() for pair in pairs_in(case)} == wanted
    assert {item for case in sample() for item in case.items()} == {
        (name, value) for name, values in VALUES.items() for value in values
    }


def test_the_combinations_that_exist_are_those_of_the_catalogue():
    listed = [row for row in etagen.catalogue().combinations if row.characteristic == 2]
    assert {(c["isa"], c["mode"], c["mul"]) for c in every_case() if exists(c)} == {
        (row.isa, row.mode, mul)
        for row in listed
        if row.isa in VALUES["isa"]
        for mul in row.multipliers
    }


def test_the_planner_accepts_what_exists_and_nothing_else():
    cases, generator = list(every_case()), random.Random(0)
    for case in generator.sample(list(filter(exists, cases)), 40):
        resolved(*request_of(case))
    for case in generator.sample([case for case in cases if not exists(case)], 400):
        if case["registers"] == 1:
            with pytest.raises(etagen.EtagenError):
                resolved(*request_of(case))


@pytest.mark.parametrize("case", sample(), ids=lambda case: "-".join(map(str, case.values())))
@pytest.mark.covering(*VALUES)
def test_a_case(bundles, case):
    field, options = request_of(case)
    # A comb once broke the aliasing rules in a way that only this compiler and level showed.
    build = bundles.build(field, options, "gcc", "-O2")
    asked = {name: v for name, v in options.items() if name != "poly" and v != "auto"}
    assert asked.items() <= stored_options(build.folder).items()
    with build.start() as k:
        compare_everything(k, build.folder)


@pytest.mark.parametrize("name", ["polyval", "dense-large"])
def test_bit_slices_with_an_awkward_modulus(bundles, name):
    modulus = AWKWARD_MODULI[name]
    options = {"isa": "portable", "mul": "bitslice", "poly": modulus}
    build = bundles.build(f"2^{modulus.bit_length() - 1}", options, "gcc", "-O2")
    with build.start() as k:
        compare_everything(k, build.folder)
