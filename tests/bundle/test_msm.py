"""Sums of points and of their multiples. Each point is a known multiple of the generator."""

import random
from itertools import product

import pytest

from support.bundles import Build
from support.driver import GROUPS, Same, junk
from support.options import ADX, FULL_TWO_WORDS, MAIN, SAMPLE_FIELD, TERNARY_FIELD
from support.reference import reference_of
from support.scenarios import rewrite

_LANES = {"emit": "nasm", "mode": "vertical", "mul": "digits"}
CASES = {
    "words": (FULL_TWO_WORDS, ADX),
    "29-bit digits": (FULL_TWO_WORDS, {"isa": "avx2"} | _LANES),
    "52-bit digits": (FULL_TWO_WORDS, {"isa": "avx512"} | _LANES),
    "binary": (SAMPLE_FIELD, MAIN["avx2-vertical"]),
    "ternary": (TERNARY_FIELD, MAIN["portable"]),
}
FUNCTIONS = ("msm_vartime", "msm_vartime_mt")


@pytest.fixture(params=CASES.values(), ids=CASES)
def build(bundles, request):
    return bundles.build(*request.param)


class Sums:
    def __init__(self, k, folder, name):
        self.k, self.name, self.group = k, name, reference_of(folder).groups[name]
        self.order, self.bits = reference_of(folder).order, 8 * k.header["SCALAR_BYTES"]
        self.random, self._points = random.Random(0), {}

    def points(self, factors):
        """Projective ones."""
        k, name = self.k, self.name
        for factor in set(factors) - self._points.keys():
            operands = k.compute(f"{name}_generator", name), k.scalar(factor % self.order)
            self._points[factor] = k.compute(f"{name}_mul", name, *operands)
        return b"".join(map(self._points.get, factors))

    def expected(self, factor):
        point = self.group.multiply(self.group.generator, factor % self.order)
        return self.k.points(point, group=self.name)

    def compare(self, factors, scalars, functions=FUNCTIONS):
        operands = self.points(factors), b"".join(map(self.k.scalar, scalars))
        total = self.expected(sum(a * b for a, b in zip(factors, scalars, strict=True)))
        for function in functions:
            found = self.k.compute(
                f"{self.name}_{function}", self.name, *operands, number=len(factors)
            )
            assert found == total, f"{function} of {len(factors)}"

    def scalars(self, n, bits=None):
        return [self.random.getrandbits(bits or self.bits) for _ in range(n)]

    def factors(self, n):
        """So few that equal and opposite points meet in every round."""
        return [self.random.randrange(-9, 10) for _ in range(n)]


@pytest.mark.parametrize(
    ("case", "name"), [(c, g) for c in CASES for g in GROUPS[: 1 + CASES[c][0].startswith("bn")]]
)
@pytest.mark.wide_cases("29-bit*")
def test_any_number_of_points_and_any_length_of_scalar(bundles, case, name):
    build = bundles.build(*CASES[case])
    with build.start() as k, k.pool(3):
        own = Sums(k, build.folder, name)
        for n in (0, 1, 2, 9, 45):
            own.compare(own.factors(n), own.scalars(n), ("msm", *FUNCTIONS))
        for n, bits in ((1, 1), (3, 7), (60, 8), (60, 9), (300, 17), (1100, 16), (1100, 10)):
            own.compare(own.factors(n), own.scalars(n, bits))
        distinct = own.scalars(50, 30)
        own.compare(distinct * 9, own.scalars(450, 40))


def test_equal_opposite_and_infinite_points_and_equal_scalars(build):
    with build.start() as k:
        own, n = Sums(k, build.folder, "g1"), 48
        for factors in ([1] * n, [1, -1] * (n // 2), [0] * n, own.factors(n)):
            for scalars in ([2**own.bits - 1] * n, [0] * n, [own.order] * n, own.scalars(n, 12)):
                own.compare(factors, scalars, FUNCTIONS[:1])
        own.compare([1] * 900, [0xABC] * 900, FUNCTIONS[:1])


def test_a_sum_fills_the_lanes_at_any_count(build):
    with build.start() as k:
        own = Sums(k, build.folder, "g1")
        for n in (0, 1, 4 * k.lanes - 1, 4 * k.lanes, 4 * k.lanes + 3, 70 * k.lanes + 1):
            factors = own.factors(n)
            assert k.compute("g1_sum", "g1", own.points(factors), number=n) == own.expected(
                sum(factors)
            )


def test_an_invalid_point_spoils_the_sum_and_the_result_may_be_an_operand(build):
    with build.start() as k:
        own, size, n = Sums(k, build.folder, "g1"), k.header["g1"], 50
        points, scalars = own.points([1] * n), k.scalar(0) + k.scalar(3) * (n - 1)
        for function in ("sum", "msm", *FUNCTIONS):
            rest = [scalars] * (function != "sum")
            spoiled = bytes(size) + points[size:]
            assert k.call(f"g1_{function}", junk(size), spoiled, *rest, number=n) == (
                0,
                bytes(size),
            )
            _, result = k.call(f"g1_{function}", points, Same(0), *rest, number=n)
            assert k.as_points(result[:size], "g1") == own.expected(3 * (n - 1) if rest else n)


@pytest.mark.parametrize("memory", [0, 5_000, 20_000])
def test_without_memory_the_sum_is_the_same(build, memory):
    with build.start(f"memory={memory}") as k:
        own = Sums(k, build.folder, "g1")
        own.compare(own.factors(40), own.scalars(40, 12))


@pytest.mark.parametrize("case", ["words", "binary"])
def test_memory_stays_within_three_times_the_input_or_400_kb(bundles, case):
    """All that a call allocates is counted, as if it freed nothing before its end."""
    build = bundles.build(*CASES[case])
    with build.start() as k, k.pool(8):
        own = Sums(k, build.folder, "g1")
        for n, function in product((100, 900, 2100), FUNCTIONS):
            k.call("allocated")
            own.compare(own.factors(n), own.scalars(n), [function])
            limit = max(3 * n * (k.header["g1"] + k.header["SCALAR_BYTES"]), 400 * 1024)
            assert 0 < k.call("allocated")[0] <= limit, f"{function} of {n}"


def test_points_outside_the_subgroup_and_of_order_2(bundles):
    build = bundles.in_one_file("bls12:-0x5", ADX)
    reference, generator = reference_of(build.folder), random.Random(0)
    group = reference.groups["g1"]
    lifted = [point for n in range(60) if (point := group.lift(n))]
    torsion = [group.multiply(point, reference.order * n) for point in lifted for n in (1, 3, 6)]
    assert any(point and not point[1] for point in torsion)
    points, total = [*lifted, *torsion], None
    scalars = [generator.randrange(256) for _ in points]
    for point, scalar in zip(points, scalars, strict=True):
        total = group.add(total, group.multiply(point, scalar))
    with build.start() as k:
        operands = k.points(*points), b"".join(map(k.scalar, scalars))
        for function in ("g1_msm", "g1_msm_vartime"):
            found = k.compute(function, "g1", *operands, number=len(points))
            multiple = k.compute("g1_mul", "g1", found, k.scalar(reference.order))
            assert k.ask("g1_equal", found, k.points(total))
            assert k.ask("g1_equal", multiple, k.points(group.multiply(total, reference.order)))


@pytest.mark.parametrize(
    ("old", "new"),
    [("own->tangents, 1);", "own->tangents, 0);"), ("(bits + 1) / 2", "bits / 2")],
    ids=["tangents", "digits"],
)
def test_a_planted_fault_is_caught(bundles, tmp_path, old, new):
    folder = bundles.build(*CASES["words"]).copy(tmp_path / "k")
    rewrite(folder / "k_buckets.h", old, new)
    with Build(folder).make_library().start() as k:
        own = Sums(k, folder, "g1")
        with pytest.raises(AssertionError):
            own.compare(own.factors(60), own.scalars(60, 9))
