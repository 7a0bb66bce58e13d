"""The kernels that recode a scalar give digits that add up to it."""

import random

import pytest

from etagen.algebra.prime.curves import prime_curve
from etagen.algebra.prime.endomorphisms import decomposition
from etagen.algebra.recoding import Recoding, best_recoding
from etagen.kernels.recoding import recoding_routine
from etagen.plan import Request, make_plan
from support.internals import interpret

WHOLE = [(2, 1, 8), (2, 5, 64), (2, 4, 200), (3, 1, 16), (3, 2, 64), (3, 3, 8), (3, 3, 152)]
SPLIT = [(name, group) for name in ("bn254", "bls12-381", "bn:-0x2") for group in ("g1", "g2")]


def pieces_of(recoding, scalar):
    plan = make_plan(Request("2^8", isa="portable"))
    kernels, _ = next(plan.family.representations(plan.method))
    routine = recoding_routine(kernels, recoding, "recode")
    words = interpret(routine, kernels.bits.encode(scalar, recoding.scalar_bits))
    size, half = len(words) // recoding.pieces, 1 << recoding.digit_bits - 1
    stored = [
        sum(word << 64 * i for i, word in enumerate(words[start : start + size]))
        for start in range(0, len(words), size)
    ]
    assert stored == recoding.apply(scalar)
    for number in stored:
        places = range(recoding.digits)
        digits = [half - (number >> i * recoding.stride) % (1 << recoding.stride) for i in places]
        assert max(map(abs, digits)) < recoding.entries
        yield sum(digit * recoding.radix**i for i, digit in enumerate(digits))


def scalars(bits):
    generator = random.Random(bits)
    return [0, 1, 2**bits - 1, 2 ** (bits - 1), *(generator.getrandbits(bits) for _ in range(3))]


@pytest.mark.parametrize(("base", "width", "bits"), WHOLE)
def test_a_whole_scalar(base, width, bits):
    recoding = Recoding(base, width, bits)
    # Where a digit in base three changes, the fraction is closest to a wrong one.
    edges = [recoding.offset % recoding.radix**n + e for n in (1, 2) for e in (-1, 0, 1)]
    for scalar in [*scalars(bits), *(edge % 2**bits for edge in edges)]:
        assert list(pieces_of(recoding, scalar)) == [scalar]


@pytest.mark.parametrize(("name", "group"), SPLIT)
def test_a_split_scalar(name, group):
    curve = prime_curve(name)
    lattice, bits = decomposition(curve, group), -(-curve.r.bit_length() // 8) * 8
    for scalar in [*scalars(bits), curve.r]:
        pieces = pieces_of(best_recoding(2, bits, 300, lattice), scalar)
        assert (
            sum(n * lattice.eigenvalue**j for j, n in enumerate(pieces)) % curve.r
            == scalar % curve.r
        )
