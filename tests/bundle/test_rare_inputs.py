"""Points and elements that other libraries got wrong, most on bls12-381 in words and residues."""

from itertools import count

import pytest
from flint import fmpz_mod_poly_ctx, fq_default_ctx, fq_default_poly_ctx

from etagen.algebra.prime.endomorphisms import decomposition
from etagen.algebra.prime.hashing import map_to_curve, sswu_suite, svdw_constants
from support.driver import GROUPS
from support.groups import compare_groups, compressed
from support.options import ADX, RESIDUES
from support.reference import reference_of


@pytest.fixture(scope="module", params=[ADX, RESIDUES], ids=["words", "residues"])
def build(bundles, request):
    return bundles.in_one_file("bls12-381", request.param)


def roots(curve, degree, *coefficients):
    """In F_p or F_p^2. All numbers are pairs."""
    field = fq_default_ctx(modulus=fmpz_mod_poly_ctx(curve.p)([1, 0, 1]))
    found = fq_default_poly_ctx(field)([field(list(c)) for c in coefficients]).roots()
    pairs = (tuple(map(int, root.to_list())) for root, _ in found)
    return [pair for pair in pairs if degree == 2 or not pair[1]]


def test_a_point_whose_y_is_real_or_imaginary(build):
    reference = reference_of(build.folder)
    curve, group = reference.curve, reference.groups["g2"]
    f, b = curve.fp2, curve.curve_of("g2").b
    with build.start() as k:
        for unit in ((1, 0), (0, 1)):
            ys = (f.scale(unit, n) for n in count(1))
            cubics = ((y, [f.sub(b, f.sqr(y)), (0, 0), (0, 0), (1, 0)]) for y in ys)
            x, y = next((x, y) for y, cubic in cubics for x in roots(curve, 2, *cubic))
            for point in ((*x, *y), (*x, *f.neg(y))):
                status, struct = k.decode(compressed(k, group, point), "g2", "_unchecked")
                assert (status, k.ask("g2_equal", struct, k.points(point, group="g2"))) == (0, 1)


def exceptional_inputs(curve, name):
    """Where the map would divide by 0, and where its first x is in the isogeny's kernel."""
    suite, f, degree = sswu_suite(curve, name), curve.fp2, 1 + (name == "g2")
    totals = [(0, 0)] + [
        f.inv(f.neg(f.add(f.div(f.mul(suite.a, x), suite.b), (1, 0))))
        for x in roots(curve, degree, *suite.x_denominator)
    ]
    quartics = ([f.neg(total), (0, 0), suite.z, (0, 0), f.sqr(suite.z)] for total in totals)
    return [t for quartic in quartics for t in roots(curve, degree, *quartic)]


@pytest.mark.parametrize("name", GROUPS)
def test_the_maps_exceptions(build, name):
    reference = reference_of(build.folder)
    group, inputs = reference.groups[name], exceptional_inputs(reference.curve, name)
    # Only the kernel of the isogeny to G1 has points over the field.
    assert any(map_to_curve(reference.curve, name, t) is None for t in inputs) == (name == "g1")
    with build.start() as k:
        for t in inputs[:7]:
            own = b"".join(n.to_bytes(64) for n in t[: group.degree])
            for data in (own * 2, own + b"\1" * len(own)):
                found = k.compute(f"{name}_from_uniform", name, data)
                assert found == k.points(group.from_uniform(data), group=name)


def test_a_division_by_zero_in_one_map_spares_the_other(bundles):
    """The two maps of Shallue and van de Woestijne in a hash share their inversion."""
    build = bundles.build("bn254", {"isa": "avx2+adx"})
    reference, tried = reference_of(build.folder), 0
    curve, f = reference.curve, reference.curve.fp2
    with build.start() as k:
        for name, group in reference.groups.items():
            c1 = svdw_constants(curve, name)[1]
            for t in roots(curve, group.degree, f.neg((1, 0)), *[(0, 0)] * 3, f.sqr(c1)):
                own = b"".join(n.to_bytes(48) for n in t[: group.degree])
                for data in (own * 2, own + b"\1" * len(own), b"\1" * len(own) + own):
                    found = k.compute(f"{name}_from_uniform", name, data)
                    assert found == k.points(group.from_uniform(data), group=name)
                    tried += 1
    assert tried >= 6


@pytest.mark.parametrize("name", GROUPS)
def test_sums_and_multiples_around_the_endomorphism(build, name):
    reference = reference_of(build.folder)
    group, r = reference.groups[name], reference.order
    eigenvalue = decomposition(reference.curve, name).eigenvalue
    with build.start() as k:
        one = k.points(group.generator, group=name)
        for n in (0, 1, r - 1, r, eigenvalue, r - eigenvalue, -(eigenvalue**2) % r, 2**256 - 1):
            multiple = k.compute(f"{name}_mul", name, one, k.scalar(n))
            assert multiple == k.points(group.multiply(group.generator, n), group=name)
            total = k.compute(f"{name}_add", name, one, multiple)
            assert total == k.points(group.multiply(group.generator, n + 1), group=name)


def test_every_function_on_residues(bundles):
    build = bundles.in_one_file("bls12-381", RESIDUES)
    with build.start("stack") as k:
        compare_groups(k, reference_of(build.folder))
    assert max(k.stack_used.values()) <= k.header["STACK_BYTES"]
