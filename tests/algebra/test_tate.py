import pytest

from etagen.algebra.small.binary_field import BinaryField
from etagen.algebra.small.curve import SupersingularCurve, generator
from etagen.algebra.small.moduli import default_modulus
from etagen.algebra.small.subgroup import choose_subgroup
from etagen.algebra.small.tate import pairing, tower_mul, tower_pow
from support.pari import gp_values, pari_pairings
from support.vectors import VECTORS, binary_vectors

ONE = (1, 0, 0, 0)


def default_curve(m, b):
    return SupersingularCurve(BinaryField(default_modulus(m).polynomial), b)


@pytest.mark.parametrize(
    "vector",
    [pytest.param(v, id=str(v["m"])) for v in binary_vectors()],
)
def test_known_answers(vector):
    curve = SupersingularCurve(BinaryField(vector["modulus"]), vector["b"])
    for case in vector["pairing"][: 2 if vector["m"] < 1000 else 1]:
        assert pairing(curve, tuple(case["P"]), tuple(case["Q"])) == tuple(case["e"])


@pytest.mark.parametrize(
    ("m", "b"), [(17, 0), (17, 1), (11, 0), (11, 1), (13, 0), (13, 1), (7, 0), (7, 1)]
)
def test_each_residue_and_curve_matches_pari(m, b):
    curve = default_curve(m, b)
    cases = pari_pairings(curve.field.modulus, b, choose_subgroup(m, b, None).cofactor, 3, seed=m)
    assert len(cases) == 3
    for p, q, expected in cases:
        assert pairing(curve, p, q) == expected


@pytest.mark.parametrize(("m", "b", "cofactor"), [(3, 0, 1), (3, 1, 1), (5, 0, 5), (7, 0, 5)])
def test_points_of_every_order_match_pari(m, b, cofactor):
    curve = default_curve(m, b)
    points = [p for x in range(8) for y in (0, 1) if (p := curve.lift_x(x, y))]
    expected = gp_values(
        f"C = setup(2, lift(poly({curve.field.modulus})), {b}, {cofactor}); N = C[5];"
        f"S = [[up(C, element(c, C[7])) | c <- v] | v <- {[*map(list, points)]}];"
        "foreach(S, P, foreach(S, Q, e = elltatepairing(C[14], P, psi_(C, Q[1], Q[2]), N);"
        f"print(apply(number, down(C, e^((16^{m} - 1) / N))))))",
        VECTORS / "gen.gp",
    )
    assert [list(pairing(curve, p, q)) for p in points for q in points] == expected


def test_bilinearity_and_infinity():
    curve = default_curve(79, 1)
    field, point = curve.field, generator(curve, 1)
    e = pairing(curve, point, point)
    assert e != ONE
    assert tower_pow(field, e, curve.order) == ONE
    assert tower_mul(field, e, pairing(curve, point, curve.negate(point))) == ONE
    p, q = curve.multiply(point, 1234), curve.multiply(point, -77)
    assert pairing(curve, p, q) == tower_pow(field, e, -1234 * 77)
    assert pairing(curve, None, q) == pairing(curve, p, None) == ONE
