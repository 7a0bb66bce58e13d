"""The examples, built by their own Makefile."""

import shutil
import sys
from functools import cache

import pytest
from py_ecc.bls import G2Basic

from support.bundles import CHECKOUT, STRICT, attempt, run
from support.tools import need

EXAMPLES = CHECKOUT / "examples"
FIELDS = (
    "2^271",
    "bls12-381",
    *(pytest.param(f, marks=pytest.mark.wide) for f in ("3^97", "bn254")),
)


def make(field, folder, source=EXAMPLES, level="-O1"):
    variables = [f"FIELD={field}", "ISA=portable", f"BUILD={folder}", f"CC={need('cc')}"]
    variables += [f"ETAGEN={sys.executable} -m etagen", f"CFLAGS={level} {' '.join(STRICT)}"]
    return attempt(need("make"), "-s", "-C", source, *variables)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    @cache
    def build(field):
        folder = tmp_path_factory.mktemp("examples")
        result = make(field, folder)
        assert (result.returncode, result.stderr) == (0, ""), result.stdout + result.stderr
        return folder

    return build


def lines_of(*command):
    return dict(line.split(": ", 1) for line in run(*command).splitlines())


@pytest.mark.parametrize("field", FIELDS)
def test_bls_accepts_what_was_signed_and_nothing_else(built, field):
    lines = lines_of(built(field) / "bls")
    assert {name: text for name, text in lines.items() if text in ("accepted", "rejected")} == {
        "the signed message": "accepted",
        "a tampered message": "rejected",
        "the batch": "accepted",
        "a batch with a tampered message": "rejected",
        "a batch with two signatures swapped": "rejected",
    }
    assert "no 2^m or 3^m" in lines["Fit for use"]
    assert lines_of(built(field) / "bls")["public key"] != lines["public key"]


@pytest.mark.parametrize("field", FIELDS)
def test_joux_gives_all_three_one_new_key(built, field):
    first, second = (lines_of(built(field) / "joux") for _ in range(2))
    assert first["Alice"] == first["Bob"] == first["Carol"] != second["Alice"]
    assert first["a tampered broadcast"] == "rejected"


def test_the_library_and_the_programs_follow_the_flags(built, tmp_path):
    folder = shutil.copytree(built(FIELDS[0]), tmp_path / "build")
    assert make(FIELDS[0], folder, level="-O0 -g").returncode == 0
    for name in ("k/libk.a", "bls", "joux"):
        assert b".debug_info" in (folder / name).read_bytes()
        assert b".debug_info" not in (built(FIELDS[0]) / name).read_bytes()


def test_a_given_key_fixes_the_signature(built):
    def signature(*arguments):
        return lines_of(built(FIELDS[0]) / "bls", *arguments)["signature"]

    assert signature("abc", "hello") == signature("0ABC", "hello")
    assert len({signature("abc", "hello"), signature("abd", "hello"), signature("abc", "")}) == 3


@pytest.mark.parametrize("key", ["", "0", "0x12", "xyz", "f" * 64, "1" * 999], ids=lambda k: k[:4])
def test_a_bad_key_is_refused(built, key):
    result = attempt(built(FIELDS[0]) / "bls", key)
    assert result.returncode == 1
    assert "from 1 to r - 1" in result.stderr


@pytest.mark.parametrize(
    ("file", "right", "wrong", "verdict"),
    [
        ("bls.c", "message, strlen(message)", "message, 0", "a tampered message"),
        (
            "bls.c",
            "random_coefficient(c);",
            "random_coefficient(c); memset(c, 1, sizeof c);",
            "swapped",
        ),
        ("joux.c", "right, 2);", "right, 0);", "a tampered broadcast"),
    ],
)
def test_a_planted_fault_fails_the_run(built, tmp_path, file, right, wrong, verdict):
    source = shutil.copytree(EXAMPLES, tmp_path / "examples")
    (source / file).write_text((source / file).read_text().replace(right, wrong))
    shutil.copytree(built(FIELDS[0]) / "k", tmp_path / "build" / "k")
    result = make(FIELDS[0], tmp_path / "build", source)
    assert result.returncode != 0
    assert result.stdout.endswith(f"{verdict}: accepted\n")


@pytest.mark.parametrize(("key", "message"), [(1, ""), (3**150, "Pay Bob 10")], ids=["1", "large"])
def test_on_bls12_381_it_signs_as_py_ecc_does(built, key, message):
    lines = lines_of(built("bls12-381") / "bls", f"{key:x}", message)
    assert lines["public key"] == G2Basic.SkToPk(key).hex()
    assert lines["signature"] == G2Basic.Sign(key, message.encode()).hex()
