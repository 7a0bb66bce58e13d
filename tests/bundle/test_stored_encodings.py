"""Bytes that users have stored keep their meaning. Never edit the fixture to make these pass.

It was written from the reference algebra. Comparisons with that cannot notice a change to both.
"""

import json
import re
from pathlib import Path

import pytest

from support.driver import GROUPS, junk
from support.options import MAIN
from support.prime_vectors import curve_build

ROWS = json.loads((Path(__file__).parents[1] / "fixtures/encodings.json").read_text())

SCALAR = 0xE7A6E9
WORDS = b"words", b"a tag"


def encodings(k):
    """Of SCALAR times each generator and their pairing, and of what fixed bytes map to."""

    def encode(group, point, suffix=""):
        size = k.header[f"{group}{suffix}_bytes".upper()]
        return k.call(f"{group}_to_bytes{suffix}", junk(size), point)[1].hex()

    found, points = {}, []
    for g in GROUPS:
        points.append(k.compute(f"{g}_mul", g, k.compute(f"{g}_generator", g), k.scalar(SCALAR)))
        counting = bytes(i % 256 for i in range(k.header[f"{g.upper()}_UNIFORM_BYTES"]))
        mapped = k.compute(f"{g}_from_uniform", g, counting)
        hashed = k.compute(f"{g}_hash", g, *WORDS, number=len(WORDS[0]))
        found[g] = {
            "multiple": encode(g, points[-1]),
            "compressed": encode(g, points[-1], "_compressed"),
            "from_uniform": encode(g, mapped, "_compressed"),
            "hash": encode(g, hashed, "_compressed"),
        }
    return found | {"pairing": encode("gt", k.compute("pairing", "gt", *points))}


@pytest.mark.parametrize(
    "row",
    [pytest.param(r, id=r["field"]) for r in ROWS],
)
def test_the_default_curves_give_the_same_bytes(bundles, row):
    # Where the groups are one, the fixture has the first alone.
    stored = {"g1": row["g1"], "g2": row.get("g2", row["g1"]), "pairing": row["pairing"]}
    if "^" in row["field"]:
        build = bundles.build(row["field"], MAIN["avx2-vertical"], flags="-O2")
    else:
        build = curve_build(bundles, row["field"])
    with build.start() as k:
        assert encodings(k) == stored


@pytest.mark.parametrize(
    ("field", "statements"),
    [
        (
            "2^163",
            ["(2^(4m) - 1)/r", "coefficients of 1, s, t and st", "s^2 = s + 1", "psi(x, y) ="],
        ),
        ("3^67", ["(3^(6m) - 1)/r", "coefficients of 1, ", "^2 = -1", "psi(x, y) ="]),
    ],
)
def test_the_header_states_the_exponent_the_tower_and_the_order(bundles, field, statements):
    text = re.sub(r"\n \*", "", (bundles.source(field, MAIN["portable"]) / "k.h").read_text())
    assert [statement for statement in statements if statement not in text] == []
