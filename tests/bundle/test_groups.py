"""Points and pairing values on curves of some size, at the edges of what each function takes."""

import random
from itertools import product

import pytest

from support.bundles import Build, plant
from support.driver import GROUPS
from support.groups import compare_encodings, compare_groups
from support.options import MAIN, SAMPLE_FIELD, SUBGROUP_CHECKS, TERNARY_FIELD, each_subgroup_check
from support.pari import gp_values
from support.reference import curve_of, reference_of

CURVES = SUBGROUP_CHECKS | {f: (f, MAIN["portable"]) for f in (SAMPLE_FIELD, TERNARY_FIELD)}

each_curve = pytest.mark.parametrize(("field", "options"), CURVES.values(), ids=CURVES.keys())
each_group = pytest.mark.parametrize("name", GROUPS)


def edge_scalars(k, order):
    """Those beside the order and the largest, and those whose digits all carry or nearly do."""
    limit = 256 ** k.header["SCALAR_BYTES"]
    scalars = {0, 1, 2, order // 2, order - 1, order, order + 1, limit // 2, limit - 1}
    for radix in (8, 16, 32, 9, 27):
        ones = sum(radix**i for i in range(limit.bit_length()) if radix ** (i + 1) <= limit)
        scalars |= {ones * (radix // 2), ones * (radix // 2) + 1, ones * (radix - 1)}
    return sorted(scalar for scalar in scalars if scalar < limit)


@each_subgroup_check
def test_every_function_with_each_subgroup_check(bundles, field, options):
    build = bundles.in_one_file(field, options)
    with build.start("stack") as k:
        compare_groups(k, reference_of(build.folder))
    assert max(k.stack_used.values()) <= k.header["STACK_BYTES"]


@pytest.mark.parametrize(
    "function", ["g1_sum", "g2_mul", "g2_from_uniform", "gt_pow", "pairing_prepared_g2"]
)
def test_the_comparison_catches_a_flipped_bit(bundles, tmp_path, function):
    folder = bundles.build("2^47", MAIN["portable"]).copy(tmp_path / "k")
    plant(folder, f"k_{function}", "r->words[0] ^= 2;")
    with Build(folder).make_library().start() as k, pytest.raises(AssertionError):
        compare_groups(k, reference_of(folder))


@pytest.mark.parametrize("name", SUBGROUP_CHECKS)
def test_the_trace_is_the_check_where_it_can_be(bundles, name):
    text = (bundles.in_one_file(*SUBGROUP_CHECKS[name]).folder / "k.c").read_text()
    assert ("has_zero_trace" in text) == name.endswith("trace")


@each_curve
@each_group
def test_equal_opposite_and_infinite_points(bundles, field, options, name):
    build = bundles.in_one_file(field, options)
    group = reference_of(build.folder).groups[name]
    with build.start() as k:
        points = {n: group.multiply(group.generator, 1001 * n) for n in range(-4, 5)}
        times = {n: k.points(point, group=name) for n, point in points.items()}
        for a, b in product(range(-2, 3), repeat=2):
            assert k.compute(f"{name}_add", name, times[a], times[b]) == times[a + b]
            assert k.ask(f"{name}_equal", times[a], times[b]) == (a == b)
        for a in range(-2, 3):
            assert k.compute(f"{name}_neg", name, times[a]) == times[-a]
            assert k.compute(f"{name}_double", name, times[a]) == times[2 * a]
            compare_encodings(k, name, group, points[a])
        # Here equal points meet with different values of Z.
        for terms in [(), (0,), (1, 1, 2), (1, 2, -3), (1, 2, -3, 4), (0, 0, 3, -1, 2)]:
            array = b"".join(times[n] for n in terms)
            assert k.compute(f"{name}_sum", name, array, number=len(terms)) == times[sum(terms)]


@each_curve
def test_scalars_at_the_edges(bundles, field, options):
    build = bundles.in_one_file(field, options)
    reference = reference_of(build.folder)
    value = reference.pairing(*reference.pair(1, 1))
    with build.start() as k:
        for scalar in edge_scalars(k, reference.order):
            for name, group in reference.groups.items():
                for point in (group.generator, None):
                    operands = k.points(point, group=name), k.scalar(scalar)
                    expected = k.points(group.multiply(point, scalar), group=name)
                    assert k.compute(f"{name}_mul", name, *operands) == expected
            power = k.compute("gt_pow", "gt", k.gt(value), k.scalar(scalar))
            assert k.pairing_values(power) == [reference.gt_pow(value, scalar)]


@pytest.mark.parametrize("field", [SAMPLE_FIELD, TERNARY_FIELD])
def test_multiples_match_pari(bundles, field):
    build = bundles.in_one_file(field, MAIN["portable"])
    curve, (x, y) = curve_of(build.folder)
    p = curve.field.characteristic
    with build.start() as k:
        scalars = edge_scalars(k, reference_of(build.folder).order)
        multiples = gp_values(
            f"CHAR = {p}; u = ffgen(poly({curve.field.modulus}));"
            f"E = ellinit([0, 0, {3 - p}, -1, {curve.b}], u);"
            f"G = [element({x}, u), element({y}, u)];"
            f"foreach({scalars}, n, P = ellmul(E, G, n); print(if (#P == 2, apply(number, P), [])))"
        )
        for scalar, point in zip(scalars, multiples, strict=True):
            result = k.compute("g1_mul", "g1", k.points((x, y)), k.scalar(scalar))
            assert result == k.points(tuple(point) or None)


@each_curve
@each_group
def test_uniform_bytes_map_into_the_subgroup(bundles, field, options, name):
    build = bundles.in_one_file(field, options)
    reference, generator = reference_of(build.folder), random.Random(0)
    with build.start() as k:
        size = k.header[f"{name.upper()}_UNIFORM_BYTES"]
        for data in [bytes(size), b"\xff" * size, *(generator.randbytes(size) for _ in range(12))]:
            point = reference.groups[name].from_uniform(data)
            assert reference.groups[name].multiply(point, reference.order) is None
            assert k.compute(f"{name}_from_uniform", name, data) == k.points(point, group=name)


@each_curve
def test_infinity_pairs_to_one_when_prepared_or_split(bundles, field, options):
    build = bundles.in_one_file(field, options)
    reference = reference_of(build.folder)
    with build.start() as k, k.pool(3):
        for pair in (reference.pair(*factors) for factors in [(0, 1), (1, 0), (0, 0)]):
            values = [k.pairing(*pair, "_mt"), *(k.pairing_prepared(*pair, g) for g in GROUPS)]
            assert values == [reference.one] * 3
