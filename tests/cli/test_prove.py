"""etagen prove."""

import json
from pathlib import Path

import pytest

import etagen
from etagen.kernels.prime.words import Words
from support.bundles import contents
from support.cli import invoke, output_of, refusal_of

FORMULAS = Path(__file__).parents[1] / "fixtures" / "formulas.py"
REQUEST = ("--field", "2^89-1", "--isa", "avx2+adx", "--mode", "scalar", "--prefix", "k")


@pytest.fixture
def folder(tmp_path):
    output_of(*REQUEST, "-o", tmp_path / "k")
    return tmp_path / "k"


def test_a_bundle_is_proved_and_left_as_it_is(folder):
    before, seen = contents(folder), []
    proof = etagen.prove(folder, progress=lambda *own: seen.append(own))
    count = len(proof.verdicts)
    assert proof
    assert seen[-1] == ("Proving routines", count, count)
    assert f"avx2+adx  {count} of {count}, " in output_of("prove", folder)
    verdicts = json.loads(output_of("prove", folder, "--json"))["verdicts"]
    assert {
        "isa": "avx2+adx",
        "routine": "k_x1_inverse",
        "is_assembly": True,
        "fault": None,
    } in verdicts
    assert contents(folder) == before


def test_a_fault_in_the_generator_is_listed(tmp_path, monkeypatch):
    monkeypatch.setattr(Words, "minus_p_if_possible", lambda _, __, number, length: number[:length])
    output_of(*REQUEST, "-o", tmp_path)
    result = invoke("prove", tmp_path)
    assert result.exit_code == 1
    (line,) = [own for own in result.stdout.splitlines() if own.startswith("  k_x1_same_mod ")]
    assert line.endswith("a result may pass its bound")
    assert not etagen.prove(tmp_path)


@pytest.mark.parametrize("name", ["k_assembly.c", "k_field.c", "k.h"])
def test_edited_sources_are_refused(folder, name):
    with (folder / name).open("a") as file:
        file.write("\n")
    assert f"({name}: differs)" in refusal_of("prove", folder)


def test_other_line_ends_and_what_was_built_do_no_harm(folder):
    path = folder / "k_field.c"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (folder / "libk.a").write_text("")
    output_of("prove", folder)


def test_a_folder_that_holds_no_bundle(tmp_path):
    assert "etagen.json" in refusal_of("prove", tmp_path)
    assert "missing" in refusal_of("prove", tmp_path / "missing")


def test_formulas_run_only_where_they_are_named(tmp_path):
    output_of("--field", "GF(7)", "--isa", "portable", "--formulas", FORMULAS, "-o", tmp_path)
    assert "Add --formulas" in refusal_of("prove", tmp_path)
    assert "butterfly" in output_of("prove", tmp_path, "--formulas", FORMULAS, "--json")
