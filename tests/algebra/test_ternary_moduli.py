import pytest

from etagen.algebra.small.irreducibility import is_irreducible, smallest_factor
from etagen.algebra.small.moduli import default_modulus, search_modulus
from etagen.algebra.small.polynomial import to_text
from etagen.algebra.small.presets import MISPRINTS, TERNARY_PRESETS
from etagen.errors import EtagenError
from support.pari import gp_values

# The smallest irreducible n + (count more terms, with the first `top` exponents of e), or 0.
BRUTE_FORCE = """
CHAR = 3;
{first(n, e, top, count) = my(f);
  if (!count, for (c = 1, 2, if (polisirreducible(poly(n + c)), return(n + c))); return(0));
  for (i = 1, top, for (c = 1, 2, if (f = first(n + c * 3^e[i], e, i - 1, count - 1), return(f))));
  0;}
{best(m) = my(e, f);
  for (count = 0, 3, foreach([1, 0], friendly,
    e = [k | k <- [1 .. m - 1], !friendly || k % 3 == m % 3];
    if (f = first(3^m, e, #e, count), return(f))));}
"""


def test_all_small_polynomials_match_pari():
    factors = gp_values(
        "CHAR = 3; for (n = 3, 3^7 - 1, f = poly(n); print(if (polisirreducible(f), 0,"
        "vecmin([number(g / pollead(g)) | g <- factor(f)[, 1]]))))"
    )
    for f, factor in zip(range(3, 3**7), factors, strict=True):
        assert is_irreducible(f, characteristic=3) == (factor == 0)
        assert smallest_factor(f, 3) == (factor or None)


@pytest.mark.parametrize("constant", [0, 1, 2])
def test_constants_are_not_irreducible(constant):
    assert not is_irreducible(constant, characteristic=3)
    assert smallest_factor(constant, 3) is None


def test_dense_polynomials():
    # 1 + x + ... + x^(p−1) has factors whose degree is the order of 3 modulo p.
    assert is_irreducible((3**257 - 1) // 2, characteristic=3)
    assert not is_irreducible((3**263 - 1) // 2, characteristic=3)
    assert not is_irreducible((3**1093 - 1) // 2, characteristic=3)


def test_the_search_matches_brute_force():
    expected = gp_values(BRUTE_FORCE + "for (m = 2, 100, print(best(m)))")
    assert [search_modulus(m, characteristic=3).polynomial for m in range(2, 101)] == expected


def test_presets_are_irreducible_and_misprints_are_not():
    moduli = [preset.modulus for preset in TERNARY_PRESETS.values()]
    [((p, misprint), meant)] = MISPRINTS.items()
    verdicts = gp_values(
        f"CHAR = {p}; foreach({[*moduli, misprint]}, n, print(polisirreducible(poly(n))))"
    )
    assert verdicts == [1] * len(moduli) + [0]
    assert [is_irreducible(f, characteristic=3) for f in (*moduli, misprint)] == verdicts
    assert to_text(meant, 3) == "x^509-x^318-x^191+x^127+1"


@pytest.mark.parametrize(
    ("m", "text", "reason"),
    [(97, "x^97+x^12-1", "preset"), (2, "x^2+1", "binomial"), (8, "x^8+x^2-1", "cube root")],
)
def test_a_preset_comes_before_a_search(m, text, reason):
    modulus = default_modulus(m, characteristic=3)
    assert to_text(modulus.polynomial, 3) == text
    assert reason in modulus.reason


@pytest.mark.parametrize(("m", "nearest"), [(1, 2), (8193, 8192)])
def test_a_degree_out_of_range_is_refused(m, nearest):
    with pytest.raises(EtagenError, match=rf"--field 3\^{nearest}\."):
        default_modulus(m, characteristic=3)
