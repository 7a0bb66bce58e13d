"""The sweep, on three bundles: it passes what works, and reports what does not."""

import pytest

from support.bundles import plant
from support.tools import need
from sweep import trial
from sweep.advice import follow
from sweep.cases import Case, draw
from sweep.run import sweep


def test_three_bundles_of_which_one_has_a_planted_fault(tmp_path, monkeypatch):
    need("gcc"), need("make")
    real_build = trial.Build

    def build(folder, *settings):
        if (folder / "faulty.h").exists():
            plant(folder, "faulty_fe_mul", "((unsigned char *)r)[0] ^= 2;")
        return real_build(folder, *settings)

    monkeypatch.setattr(trial, "Build", build)
    requests = [
        {"field": "3^5", "isa": "portable", "only": "field", "window": 9},
        {"field": "2^8", "isa": "portable", "prefix": "faulty"},
        {"field": "bn:0x5", "isa": "portable", "only": "field"},
    ]
    lines = []
    tally = sweep(enumerate(map(Case, requests)), 3, tmp_path, lines.append)
    assert tally == {"built": 2, "refused": 1, "skipped": 0, "failed": 1}
    assert "  etagen '--field=2^8' --isa=portable --prefix=faulty" in lines
    assert any("FAILED" in line for line in lines)
    assert [path.name for path in tmp_path.iterdir()] == ["1"]


def test_advice_that_leads_nowhere_is_a_failure(tmp_path, monkeypatch):
    monkeypatch.setattr(trial, "follow", lambda options, _: options)
    with pytest.raises(AssertionError, match="circle"):
        trial.generate({"field": "2^8", "window": 9}, tmp_path / "k", print)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("No --mul comb. Use --isa avx2+adx, or --emit c.", {"mul": "comb", "isa": "avx2+adx"}),
        ("Use --mul auto --curve-b -1.", {"mul": "auto", "curve_b": "-1"}),
        ("--mul is for others. Leave it out.", {}),
        ("It has no use. Leave out --mul.", {}),
        ("Leave out --window, --mul and --unroll, and more.", {}),
        ("Use another U.", None),
    ],
)
def test_advice_is_read(message, expected):
    assert follow({"mul": "comb"}, message) == expected


def test_a_case_depends_on_its_seed_and_number_alone():
    cases = [draw(1, number) for number in range(3)]
    assert cases[::-1] == [draw(1, number) for number in reversed(range(3))]
    assert cases != [draw(2, number) for number in range(3)]
