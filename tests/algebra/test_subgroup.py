import pytest

from etagen.algebra.primes import primes_one_modulo
from etagen.algebra.small import order_factors
from etagen.algebra.small.curve import curve_order
from etagen.algebra.small.presets import CURVE_PRESETS
from etagen.algebra.small.subgroup import NoCurve, choose_subgroup
from etagen.errors import EtagenError
from support.pari import gp_values
from support.vectors import VECTORS, binary_vectors

# The subgroup's order from a complete factorisation, or 0 if it is not usable.
RULE = """
{usable(m, b) =
  my(N = curve_order(2, m, b), F = factor(N), r = 1);
  for (i = 1, #F~, if (F[i, 1] > 2^32, r *= F[i, 1]^F[i, 2]));
  if (r == 1, r = vecmax(F[, 1]));
  if (ispseudoprime(r) && r > N / r && znorder(Mod(2^m, r), 4) == 4, r, 0);}
"""


def test_the_rule_matches_complete_factorisations():
    degrees = [*range(3, 128, 2), 131, 147, 163, 165, 175]
    orders = gp_values(
        RULE + f"foreach({degrees}, m, print([usable(m, 0), usable(m, 1)]))", VECTORS / "gen.gp"
    )
    for m, by_curve in zip(degrees, orders, strict=True):
        choice = choose_subgroup(m, None, None)
        if not any(by_curve):
            assert isinstance(choice, NoCurve), m
            continue
        assert choice.order == max(by_curve) == by_curve[choice.b], m
        assert choice.order * choice.cofactor == curve_order(m, choice.b)
        assert choose_subgroup(m, choice.b, choice.cofactor) == choice
        assert choose_subgroup(m, None, choice.cofactor) == choice


def test_a_search_is_remembered_once_it_is_whole(monkeypatch):
    def interrupt(*_):
        raise InterruptedError

    monkeypatch.setattr(order_factors, "_SIEVED", {})
    with pytest.raises(InterruptedError):
        choose_subgroup(163, None, None, interrupt)
    reports = []
    first = choose_subgroup(163, None, None, lambda *report: reports.append(report))
    assert reports
    assert choose_subgroup(163, None, None, interrupt) == first


def test_the_sieve_yields_exactly_the_primes():
    found = [p for segment in primes_one_modulo(12, 7_000_000) for p in segment]
    assert [found] == gp_values("print([p | p <- primes([2, 7000000]), p % 12 == 1])")


@pytest.mark.parametrize("vector", binary_vectors(), ids=lambda vector: vector["m"])
def test_presets_match_the_known_answers(vector):
    choice = choose_subgroup(vector["m"], None, None)
    assert (choice.b, choice.cofactor) == (vector["b"], vector["cofactor"])
    assert choice.order == vector["r"]


@pytest.mark.parametrize("m", CURVE_PRESETS)
def test_each_preset_passes_the_checks_on_a_request(m):
    preset = CURVE_PRESETS[m]
    assert choose_subgroup(m, preset.b, preset.cofactor) == choose_subgroup(m, None, None)


def test_the_other_curve_of_a_preset_follows_the_rule():
    assert choose_subgroup(283, 0, None).cofactor == 5
    assert choose_subgroup(283, None, 5).b == 0


def test_an_even_degree_has_no_curve():
    assert "odd" in choose_subgroup(128, None, None).reason


@pytest.mark.parametrize(
    ("m", "b", "cofactor", "message"),
    [
        (239, 2, None, "--curve-b 0 or --curve-b 1"),
        (240, 0, None, r"odd m.*--field 2\^239"),
        (240, None, 5, "odd m"),
        (1223, 0, 7, "does not divide.*--curve-b 0 --cofactor 5"),
        (1223, None, 1, "composite.*--curve-b 0 --cofactor 5"),
        (1223, None, 0, "not positive"),
        (1223, 1, None, "still composite.*--curve-b 0 --cofactor 5"),
        (7, 0, 29, "not above the cofactor"),
        (5, 0, None, "not above the cofactor.*--curve-b 1 --cofactor 1"),
        pytest.param(239, 1, 1 << 20000, "20001 bits> does not divide", id="huge"),
    ],
)
def test_refusals_name_the_cause_and_a_way_out(m, b, cofactor, message):
    with pytest.raises(EtagenError, match=message):
        choose_subgroup(m, b, cofactor)
