"""Prime fields by themselves: each reduction, the arrays and the transform."""

import json
import subprocess

import pytest

import etagen
from support.arrays import root_of_unity
from support.bundles import CHECKOUT, Build, contents, plant, run
from support.cli import refusal_of
from support.extremes import compare_extremes
from support.pari import gp_values
from support.reference import field_of
from support.tools import need
from sweep import primes

GNARK = json.loads((CHECKOUT / "tests/fixtures/gnark-bls12-377.json").read_text())
NAMED = {row.field: int(row.modulus, 16) for row in etagen.catalogue().primes}
LANES = {"mode": "vertical", "mul": "digits"}

FIELDS = {
    "the least": ("GF(3)", {"isa": "sse2"} | LANES),
    "halves, portable": ("koalabear", {"isa": "portable"}),
    "halves, dispatched": ("babybear", {"isa": "x86-64"}),
    "halves, neon": ("mersenne31", {"isa": "neon"}),
    "goldilocks": ("goldilocks", {"isa": "avx2", "emit": "nasm"} | LANES),
    "a full word": ("2^64-59", {"isa": "avx512"}),
    "folds": ("curve25519", {"isa": "avx512"}),
    "folds in full words": ("secp256k1", {"isa": "avx2"} | LANES),
    "folds with room": ("2^89-1", {"isa": "portable"}),
    "-1 modulo 2^64": ("p256", {"isa": "avx2+adx"}),
    "transforms": ("bls12-381-fr", {"isa": "avx512"}),
    "transforms by tables": ("bls12-381-fr", {"isa": "avx2+adx"}),
    "a prime of many twos": ("5*2^127+1", {"isa": "avx2+adx", "emit": "peachpy"}),
}


@pytest.mark.parametrize(("field", "options"), FIELDS.values(), ids=FIELDS)
@pytest.mark.wide_cases("folds in full words")
def test_every_function_and_its_stack(bundles, field, options):
    build = bundles.in_one_file(field, options)
    if not build.machine.is_interactive:
        assert ", 0 failed" in build.make("test").stdout
        return
    # Qemu has no painted stack, and elements of half a word need only its alignment.
    modes = [] if build.machine.launcher() else ["stack"]
    with build.start(*modes, offset=4 if field == "babybear" else 8) as k:
        compare_extremes(k, field_of(build.folder))
        assert k.header["fe"] == (
            4 if field_of(build.folder).order < 2**31 else k.header["fe"] // 8 * 8
        )
    assert max(k.stack_used.values()) <= k.header["STACK_BYTES"]


@pytest.mark.parametrize("name", ["halves, dispatched", "goldilocks", "-1 modulo 2^64"])
def test_constant_time(bundles, name):
    result = bundles.in_one_file(*FIELDS[name], flags="-O2").make(
        "secrets", f"VALGRIND={need('valgrind')}"
    )
    assert "no branch or address" in result.stdout, result.stdout + result.stderr


@pytest.mark.parametrize("function", ["k_x1_array_butterfly_blocks", "k_x1_array_sub_blocks"])
def test_a_fault_in_a_kernel_on_arrays_is_caught(bundles, tmp_path, function):
    folder = bundles.build("goldilocks", {"isa": "portable"}).copy(tmp_path / "k")
    plant(folder, function, f"{'r' if 'sub' in function else 'y'}[15] ^= 1;")
    build = Build(folder).make_library()
    assert "FAILED" in build.make("test").stdout
    with build.start() as k, pytest.raises(AssertionError):
        compare_extremes(k, field_of(folder))


@pytest.mark.parametrize(
    ("p", "fits"),
    [
        (0x89A28DB2AB8C3E6C57CF9FF96B96D4D516AE1D7B9DAE2EB5D9A10438780B682F, True),
        (0x9F4E9A4861B2880A515BB4C9914E0D73FE1BBCAC09EF9C171F44E0462E0FB80F, False),
    ],
    ids=["just within", "just beyond"],
)
def test_shortcuts_in_the_reduction_where_their_sum_fits(tmp_path, p, fits):
    primes.check(p, {"isa": "avx2+adx", "mode": "scalar"}, tmp_path)
    assert ("over_2_to_128" in (tmp_path / "k_assembly.c").read_text()) == fits


def test_a_case_of_the_sweep(tmp_path):
    primes.check(
        *next(case for case in map(primes.draw, range(99)) if case[0] < 2**200), tmp_path / "k"
    )


@pytest.mark.parametrize("name", GNARK["roots_of_order_1024"])
def test_the_references_roots_are_gnarks(name):
    assert root_of_unity(NAMED[name], 1024) == int(GNARK["roots_of_order_1024"][name], 16)


@pytest.mark.parametrize(
    ("name", "theirs"), [("secp256k1", "secp256k1"), ("p256", "prime256v1"), ("p384", "secp384r1")]
)
def test_the_names_are_openssls(name, theirs):
    command = need("openssl"), "ecparam", "-name", theirs, "-param_enc", "explicit", "-text"
    digits = "".join(run(*command, stdin=subprocess.DEVNULL).split()).replace(":", "")
    assert f"Prime00{NAMED[name]:x}" in digits
    assert f"Order00{NAMED[f'{name}-fr']:x}" in digits


def test_the_scalars_of_curve25519():
    order = NAMED["curve25519-fr"]
    curve = f"E = ellinit([0, 486662, 0, 1, 0], {NAMED['curve25519']})"
    assert gp_values(f"{curve}; print(ellmul(E, [9, ellordinate(E, 9)[1]], {order}))") == [[0]]


@pytest.mark.parametrize(
    "spellings",
    [("2^31-2^27+1", "BabyBear"), ("GF(7)", "0x7"), ("2^127-1", f"{2**127 - 1:,}")],
    ids=lambda pair: pair[0],
)
def test_each_spelling_gives_the_same_bundle(tmp_path, spellings):
    first, second = (
        etagen.generate(s, tmp_path / str(i), isa="portable") for i, s in enumerate(spellings)
    )
    assert contents(first.folder) == contents(second.folder)
    assert etagen.check(first.folder) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["2^255-17"], "as 3 divides it: the nearest prime is curve25519"),
        (["(2^127-1)*(2^89-1)"], "is not prime: the nearest prime is 0x"),
        (["GF(2)"], "no odd prime: the nearest prime is 0x3"),
        (["p256", "--pairing", "ate"], "p256 has no pairing"),
        (["p256", "--poly", "x^2+1"], "--poly is for"),
    ],
)
def test_refusals(options, message):
    assert message in refusal_of("info", "--field", *options)


@pytest.mark.parametrize(
    ("field", "reduction"),
    [
        ("curve25519", "folding"),
        ("p256", "Montgomery's"),
        ("babybear", "Montgomery's, in half a word"),
    ],
)
def test_the_planner_says_why(field, reduction):
    (choice,) = [c for c in etagen.info(field, isa="portable").choices if c.subject == "reduction"]
    assert (choice.value, bool(choice.reason)) == (reduction, True)
