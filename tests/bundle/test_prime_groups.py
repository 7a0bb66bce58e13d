"""Groups and pairings on small BN curves, where PARI is quick and every value can be tried."""

import random

import pytest

from etagen.algebra.prime.endomorphisms import decomposition, rounding, split
from support.bundles import Build, plant
from support.driver import GROUPS, junk
from support.groups import compare_groups, compressed
from support.options import ADX, FULL_TWO_WORDS, PRIME_METHODS, TINY_CURVE
from support.pari import gp_values
from support.prime_vectors import curve_build
from support.reference import compare_field, field_of, reference_of

# Both signs of u, both twists, both pairings, and i^2 = -1, -2 and -7.
SMALL = [(TINY_CURVE, {}), ("bn:0x14", {}), ("bn:-0x3", {"pairing": "ate"})]
SMALL += [("bls12:0xe5", {"pairing": "ate"}), ("bls12:-0x26", {"pairing": "ate"})]


@pytest.mark.parametrize(("name", "options"), SMALL, ids=[name for name, _ in SMALL])
@pytest.mark.wide_cases("bn:0x14", "bls12:0xe5")
def test_the_pairing_is_the_right_power_of_paris(bundles, name, options):
    build = bundles.in_one_file(name, ADX | options)
    reference = reference_of(build.folder)
    c, (p, q) = reference.curve, reference.pair(5, -7)
    with build.start() as k:
        e = k.pairing(p, q)
        compare_groups(k, reference)
    # The power is that of Vercauteren, "Optimal pairings".
    vector = [c.trace - 1, -1] if options else [6 * c.u + 2, 1, -1, 1]
    script = f"""
    p = {c.p}; r = {c.r}; k = Polrev({vector}); e = {list(e)}; order = [0, 2, 4, 1, 3, 5];
    w = ffgen(Mod(1, p) * (('x^6 - {c.xi[0]})^2 + {-c.beta * c.xi[1] ** 2}), 'w);
    i = (w^6 - {c.xi[0]}) / {c.xi[1]}; s = w^{1 if c.twist == "D" else -1};
    Q = [({q[0]} + {q[1]} * i) * s^2, ({q[2]} + {q[3]} * i) * s^3];
    tate = elltatepairing(ellinit([0, {c.b}], w), Q, {list(p)} * w^0, r)^((p^12 - 1) / r);
    n = (subst(k, 'x, p) / r - (p^12 - 1) / (12 * r * p^11) * subst(k', 'x, p)) % r;
    print(tate^n == sum(j = 1, 6, (e[2 * j - 1] + e[2 * j] * i) * w^order[j]));
    """
    assert (gp_values(script), e != reference.one) == ([1], True)


def test_every_element_of_a_tiny_field(bundles):
    build = bundles.in_one_file(TINY_CURVE, ADX)
    field = field_of(build.folder)
    with build.start() as k:
        compare_field(k, field, list(range(field.order)))
        rows = [(junk(8), k.element_bytes(n)) for n in range(field.order, 1 << 16, 31)]
        assert set(k.call_each("fe_from_bytes", rows)) == {(k.header["ERR_RANGE"], bytes(8))}


def test_every_point_and_every_pairing_value_of_a_tiny_curve(bundles):
    build = bundles.in_one_file(TINY_CURVE, ADX)
    reference = reference_of(build.folder)
    base = reference.pairing(*reference.pair(1, 1))
    with build.start() as k:
        generators = k.sides([reference.pair(1, 1)])
        for n in range(reference.order):
            pair = reference.pair(n, n)
            for name, point, generator in zip(GROUPS, pair, generators, strict=True):
                struct = k.compute(f"{name}_mul", name, generator, k.scalar(n))
                assert k.decode(compressed(k, reference.groups[name], point), name) == (0, struct)
                assert k.points(point, group=name) == struct
            assert k.pairing(*pair) == reference.gt_pow(base, n * n)


@pytest.mark.parametrize("name", GROUPS)
def test_every_x_and_every_hash_on_a_tiny_curve(bundles, name):
    """On the twist, those in F_p + i and in F_p. The maps' exceptional inputs are among them."""
    build = bundles.in_one_file(TINY_CURVE, ADX)
    reference = reference_of(build.folder)
    group = reference.groups[name]
    with build.start() as k:
        size = k.header[f"{name.upper()}_UNIFORM_BYTES"]
        for n in range(reference.curve.p):
            point, encoding = group.lift(n), b"\2" + k.element_bytes(*(n, 1)[: group.degree])
            error = group.multiply(point, reference.order) and "SUBGROUP" if point else "CURVE"
            assert k.decode(encoding, name)[0] == k.header.get(f"ERR_{error}", 0)
            status, struct = k.decode(encoding, name, "_unchecked")
            if point:
                assert (status, k.ask(f"{name}_equal", struct, k.points(point, group=name))) == (
                    0,
                    1,
                )
            else:
                assert (status, any(struct)) == (k.header["ERR_CURVE"], False)
            data = n.to_bytes(size // (2 * group.degree)).ljust(size, b"\0")
            expected = k.points(group.from_uniform(data), group=name)
            assert k.compute(f"{name}_from_uniform", name, data) == expected


def test_points_of_order_2_break_no_sum_and_pass_no_check(bundles):
    """The usual complete law fails for two points whose difference has the order 2."""
    build = bundles.in_one_file("bls12:-0x5", ADX)
    reference = reference_of(build.folder)
    group, r = reference.groups["g1"], reference.order
    lifted = [point for n in range(60) if (point := group.lift(n))]
    torsion = {group.multiply(point, r * n) for point in lifted for n in range(12)}
    assert len(torsion) == group.cofactor
    points = [*torsion, *(group.add(point, group.generator) for point in torsion)]
    with build.start() as k:
        for p in points:
            struct = k.points(p)
            assert k.ask("g1_in_subgroup", struct) == (group.multiply(p, r) is None)
            multiple = k.compute("g1_mul", "g1", struct, k.scalar(r + 6))
            assert k.ask("g1_equal", multiple, k.points(group.multiply(p, r + 6)))
            for q in points:
                total = k.compute("g1_add", "g1", struct, k.points(q))
                assert k.call("g1_to_bytes", junk(5), total)[1].startswith(
                    k.point_bytes(group.add(p, q))
                )
            if p and not p[1]:
                statuses = [
                    k.decode(tag + k.element_bytes(p[0]), "g1", "_unchecked")[0]
                    for tag in (b"\2", b"\3")
                ]
                assert statuses == [0, k.header["ERR_CURVE"]]


def edge_scalars(curve, name, bits):
    """Those beside the order and the largest, and those with the largest pieces of either sign."""
    lattice, generator = decomposition(curve, name), random.Random(0)
    rule = rounding(lattice, bits)
    tried = {n: split(lattice, rule, n) for n in (generator.getrandbits(bits) for _ in range(3000))}
    columns = range(len(lattice.basis))
    largest = {end(tried, key=lambda n: tried[n][i]) for i in columns for end in (min, max)}
    r, e = curve.r, lattice.eigenvalue
    return sorted({0, 1, 2, r // 2, r - 1, r, r + 1, e, r - e, 2**bits - 1, *largest})


@pytest.mark.parametrize("curve", [TINY_CURVE, FULL_TWO_WORDS, "bn256-dsd", "bls12-381"])
@pytest.mark.parametrize("name", GROUPS)
def test_scalars_at_the_edges(bundles, curve, name):
    build = curve_build(bundles, curve)
    reference = reference_of(build.folder)
    group, value = reference.groups[name], reference.pairing(*reference.pair(1, 1))
    with build.start() as k:
        for scalar in edge_scalars(reference.curve, name, 8 * k.header["SCALAR_BYTES"]):
            for point in (group.generator, None):
                operands = k.points(point, group=name), k.scalar(scalar)
                expected = k.points(group.multiply(point, scalar), group=name)
                assert k.compute(f"{name}_mul", name, *operands) == expected
            if name == "g2":  # GT splits a scalar as G2 does.
                power = k.compute("gt_pow", "gt", k.gt(value), k.scalar(scalar))
                assert k.pairing_values(power) == [reference.gt_pow(value, scalar)]


@pytest.mark.parametrize("method", ["two-chains", "vertical-29"])
def test_batches_with_infinities_on_any_number_of_threads(bundles, method):
    build = bundles.in_one_file(*PRIME_METHODS[method])
    reference = reference_of(build.folder)
    factors = [(2, 3), (0, 1), (5, 1), (7, 4), (3, 0), (1, 1), (0, 0)]
    base = reference.pairing(*reference.pair(1, 1))
    with build.start() as k:
        for n, threads in [(0, 2), (1, 2), (2, 3), (3, 1), (65, 7), (130, 2)]:
            chosen = (factors * n)[:n]
            pairs, total = [reference.pair(*f) for f in chosen], sum(a * b for a, b in chosen)
            values = [reference.gt_pow(base, a * b) for a, b in chosen]
            with k.pool(threads):
                for suffix in ("", "_mt"):
                    assert k.pairing_many(pairs, suffix) == values
                    assert k.pairing_product(pairs, suffix) == reference.gt_pow(base, total)
            assert k.pairing_check(pairs) == (n == 0)
            assert k.pairing_check([*pairs, reference.pair(-total, 1)]) == 1


@pytest.mark.parametrize("function", ["g2_mul", "gt_pow", "pairing_prepared_g2"])
def test_the_comparison_catches_a_flipped_bit(bundles, tmp_path, function):
    folder = bundles.in_one_file(TINY_CURVE, ADX).copy(tmp_path / "k")
    plant(folder, f"k_{function}", "r->words[0] ^= 2;")
    with Build(folder).make_library().start() as k, pytest.raises(AssertionError):
        compare_groups(k, reference_of(folder))
