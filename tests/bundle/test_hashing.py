"""SHA-256, RFC 9380's expansion of a message, and the hash to a point that joins them."""

import hashlib
import json
import random

import pytest
from py_ecc.bls.hash import expand_message_xmd

from support.bundles import CHECKOUT, STRICT, Build, attempt, run
from support.options import MAIN
from support.tools import need

PORTABLE = MAIN["portable"]
TAG = b"QUUX-V01-CS02-with-expander-SHA256-128"
LONG_TAG = TAG + b"-long-DST-" + b"1" * 208
# From appendices K.1 and K.2 of RFC 9380.
VECTORS = [
    (TAG, b"", "68a985b87eb6b46952128911f2a4412bbc302a9d759667f87f7a21d803f07235"),
    (TAG, b"abc", "d8ccab23b5985ccea865c6c97b6e5b8350e794e603b4b97902f53a8a0d605615"),
    (
        TAG,
        b"a512_" + b"a" * 512,
        "546aff5444b5b79aa6148bd81728704c32decb73a3ba76e9e75885cad9def1d0"
        "6d6792f8a7d12794e90efed817d96920d728896a4510864370c207f99bd4a608"
        "ea121700ef01ed879745ee3e4ceef777eda6d9e5e38b90c86ea6fb0b36504ba4"
        "a45d22e86f6db5dd43d98a294bebb9125d5b794e9d2a81181066eb954966a487",
    ),
    (LONG_TAG, b"", "e8dc0c8b686b7ef2074086fbdd2f30e3f8bfbd3bdf177f73f04b97ce618a3ed3"),
    (LONG_TAG, b"abc", "52dbf4f36cf560fca57dedec2ad924ee9c266341d8f3d6afe5171733b16bbb12"),
]


def hasher(build, folder, *flags, under=()):
    program, source = folder / "hashing", CHECKOUT / "tests/support/hashing.c"
    command = [need(build.compiler), "-std=c99", *STRICT, *flags, "-I", build.folder]
    run(*command, source, build.library, "-o", program)

    def call(what, tag, message, *rest):
        result = attempt(*under, program, what, len(tag), *rest, input=tag + message, text=False)
        assert result.returncode == 0, result.stderr.decode()
        return result.stdout.decode().split()

    return call


@pytest.fixture(scope="module")
def hashed(bundles, tmp_path_factory):
    checked = ("-O2", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
    return hasher(bundles.build("2^11", PORTABLE), tmp_path_factory.mktemp("hashing"), *checked)


@pytest.mark.parametrize("first", [0, 1, 63, 64])
def test_sha256_in_two_pieces_around_every_edge_of_a_block(hashed, first):
    for second in (0, 1, 54, 55, 56, 57, 63, 64, 65, 119, 120, 128, 70000):
        data = random.Random(second).randbytes(first + second)
        assert hashed("sha256", data[:first], data[first:]) == [hashlib.sha256(data).hexdigest()]


@pytest.mark.parametrize(("tag", "message", "expected"), VECTORS, ids=range(len(VECTORS)))
def test_the_vectors_of_the_rfc(hashed, tag, message, expected):
    assert hashed("expand", tag, message, len(expected) // 2) == [expected]


@pytest.mark.parametrize("length", [1, 31, 33, 256, 4128, 255 * 32])
@pytest.mark.parametrize("tag", [b"", b"t", b"t" * 255], ids=len)
def test_the_expansion_agrees_with_py_ecc(hashed, tag, length):
    expected = expand_message_xmd(b"message", tag, length, hashlib.sha256)
    assert hashed("expand", tag, b"message", length) == [expected.hex()]


@pytest.mark.parametrize("field", ["2^47", "3^17"])
@pytest.mark.parametrize("group", ["g1", "g2"])
def test_a_hash_is_the_map_of_the_expansion(bundles, tmp_path, field, group):
    call = hasher(bundles.build(field, PORTABLE), tmp_path)
    points = [call(group, *pair) for pair in ((TAG, b""), (TAG, b"abc"), (LONG_TAG, b"abc"))]
    assert all(hashed == mapped for hashed, mapped in points)
    assert len({hashed for hashed, _ in points}) == len(points)


@pytest.mark.parametrize("group", ["g1", "g2"])
def test_bn254_hashes_as_gnark_crypto_does(bundles, tmp_path, group):
    vector = json.loads((CHECKOUT / "tests/fixtures/gnark-bn254-hashes.json").read_text())[group]
    call = hasher(bundles.build("bn254", PORTABLE), tmp_path)
    hashed, _ = call(group, vector["tag"].encode(), vector["message"].encode())
    assert hashed == "04" + "".join(f"{int(c, 16):064x}" for c in vector["coordinates"])


def hash_a_secret(build, folder, level):
    valgrind = (need("valgrind"), "--quiet", "--error-exitcode=1")
    call = hasher(build, folder, level, "-gdwarf-4", "-DSECRET_MESSAGE", under=valgrind)
    call("g1", LONG_TAG, bytes(200))


@pytest.mark.parametrize(("compiler", "level"), [("gcc", "-O0"), ("gcc", "-O2"), ("clang", "-O2")])
def test_nothing_branches_on_the_message(bundles, tmp_path, compiler, level):
    hash_a_secret(bundles.build("2^11", PORTABLE, compiler), tmp_path, level)


def test_a_planted_branch_on_the_message_is_caught(bundles, tmp_path):
    header = bundles.copy("2^11", PORTABLE, tmp_path / "k") / "k_sha256.h"
    header.write_text(header.read_text().replace("(e & f) ^ (~e & g)", "e & 1 ? f + 1 : g"))
    with pytest.raises(AssertionError, match="depends on uninitialised"):
        hash_a_secret(Build(header.parent).make_library(), tmp_path, "-O0")
