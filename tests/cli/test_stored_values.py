"""What users have stored must keep its meaning. Never edit a fixture to make these pass."""

import json
import shutil
from pathlib import Path

import pytest

import etagen
from support.bundles import asked_options, stored_options
from support.cli import output_of
from support.options import MAIN
from support.pari import gp_values
from support.reference import curve_of, field_of

FIXTURES = Path(__file__).parents[1] / "fixtures"
DEFAULTS = json.loads((FIXTURES / "defaults.json").read_text())
WITH_CURVES = [row for row in DEFAULTS if "generator" in row]


@pytest.mark.parametrize("name", sorted(path.name for path in FIXTURES.glob("format1*")))
def test_a_manifest_of_format_1_opens(name):
    folder = Path(shutil.copytree(FIXTURES / name, "bundle"))
    stored = json.loads((folder / "etagen.json").read_text())["options"]
    output_of("regenerate", folder)
    # Format 1 left a dispatching bundle's multiplier to each level.
    is_open = stored.get("isa") == "x86-64" and stored.get("mul") is None
    kept = {name: value for name, value in stored.items() if value is not None or not is_open}
    # A schedule that etagen chose changes no value, so it chooses again.
    if "schedule" not in asked_options(folder):
        kept.pop("schedule", None)
    assert kept.items() <= (asked_options(folder) | stored_options(folder)).items()
    assert etagen.check(folder) == []


def test_a_manifest_of_format_2_opens():
    folder = Path(shutil.copytree(FIXTURES / "format2", "bundle"))
    asked, chosen = asked_options(folder), stored_options(folder)
    output_of("regenerate", folder)
    assert asked_options(folder) == asked
    for name in ("field", "poly", "curve_b", "cofactor", "prefix", "lanes"):
        assert stored_options(folder)[name] == chosen[name]
    assert etagen.check(folder) == []


def test_a_manifest_of_format_2_does_not_count_as_edited():
    folder = Path(shutil.copytree(FIXTURES / "format2", "bundle"))
    assert "Replaced" in output_of("--field", "2^8", "--isa", "portable", "-o", folder)


@pytest.mark.parametrize("row", DEFAULTS, ids=lambda row: row["field"])
def test_the_defaults_never_change(bundles, row):
    folder = bundles.source(row["field"], MAIN["portable"])
    options = stored_options(folder)
    for name in ("poly", "curve_b", "cofactor"):
        assert options[name] == row.get(name)
    if "generator" in row:
        # The self-test holds k_g1_generator to this point.
        assert list(map(hex, curve_of(folder)[1])) == row["generator"]


@pytest.mark.parametrize("row", WITH_CURVES[:5], ids=lambda row: row["field"])
def test_the_pinned_generators_follow_the_rule_in_pari(bundles, row):
    modulus = field_of(bundles.source(row["field"], MAIN["portable"])).modulus
    (point,) = gp_values(
        f"u = ffgen(poly({modulus})); E = ellinit([0, 0, 1, 1, {row['curve_b']}], u);"
        "for (n = 0, oo, X = element(n, u); foreach(ellordinate(E, X), Y, if (number(Y) % 2 == 0,"
        f"G = ellmul(E, [X, Y], {row['cofactor']}); if (#G == 2, break(2)))));"
        "print(apply(number, G))"
    )
    assert list(map(hex, point)) == row["generator"]
