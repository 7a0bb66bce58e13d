"""`make sweep-primes`: primes beside each boundary of words and digits, against Python's integers.

A case depends on its number alone.
"""

import sys
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click

import etagen
from etagen.algebra.primes import is_probable_prime
from support.bundles import CHECKOUT, Build
from support.extremes import compare_extremes
from support.prime_family import PrimeField

_ROOM_BITS = 5
_EDGES = sorted(
    {*range(32, 65, 32), *range(64, 1025, 64)}
    | {n * bits - room for bits in (29, 52) for n in range(1, 36) for room in (0, _ROOM_BITS)}
)
_METHODS = [
    {"isa": "portable"},
    {"isa": "sse2", "mode": "vertical"},
    {"isa": "sse2", "mode": "horizontal"},
    {"isa": "avx2", "emit": "nasm"},
    {"isa": "avx2", "mode": "vertical", "mul": "digits", "emit": "nasm"},
    {"isa": "avx2+adx", "emit": "gas"},
    {"isa": "avx2+adx", "mode": "vertical", "mul": "digits", "emit": "c"},
    {"isa": "avx512", "mode": "vertical", "mul": "digits", "emit": "gas"},
    {"isa": "avx512", "mode": "vertical", "emit": "c"},
    {"isa": "neon", "mode": "vertical", "mul": "digits"},
]


def edge_prime(random):
    """Just below or above a power of two, with few or many twos in p - 1 or p + 1, or anywhere."""
    # The time to compile grows with the square of the limbs.
    (edge,) = random.choices(_EDGES, [1 / (32 + bits) for bits in _EDGES])
    bits = (
        min(edge + random.choice([-1, 0, 0, 1]), 1024)
        if random.random() < 0.93
        else random.randint(3, 20)
    )
    twos = random.randint(1, max(bits - 12, 1))
    start, step = random.choice(
        [
            (2**bits - 1, -2),
            (2**bits - 1 - 2 * random.getrandbits(random.randint(0, min(41, bits - 3))), -2),
            (2 ** (bits - 1) + 1, 2),
            (2**bits - 2**twos + 1, -(2**twos)),
            (2**bits - 1, -(2**twos)),
            (random.getrandbits(bits - 2) | 2 ** (bits - 1) | 1, 2),
        ]
    )
    return next(n for n in count(start, step) if is_probable_prime(n))


def draw(number):
    random = Random(number)
    p, options = edge_prime(random), random.choice(_METHODS)
    if random.random() < 0.3:
        options = options | {"formulas": str(CHECKOUT / "tests" / "fixtures" / "formulas.py")}
    return p, options | {"amalgamate": options.get("emit") != "nasm"}


def check(p, options, folder, builds=True):
    etagen.generate(hex(p), folder, prefix="k", **options)
    proof = etagen.prove(folder, formulas=options.get("formulas"))
    assert proof, [f"{own.routine}: {own.fault}" for own in proof.unproved]
    if not builds:
        return
    build = Build(folder)
    if not build.machine.is_interactive:
        build = Build(folder, flags="-O1")  # Unoptimised, a long prime outgrows the ROM of Bochs.
    result = build.make_library().make("test")
    assert (result.returncode, result.stderr) == (0, ""), result.stdout + result.stderr
    if build.machine.is_interactive:
        with build.start() as k:
            compare_extremes(k, PrimeField(p))


@click.command()
@click.argument("cases", type=int)
@click.argument("first", type=int)
@click.option("--build/--no-build", default=True, help="Without it, bundles are only proved.")
def main(cases, first, build):
    failed = []
    for number in range(first, first + cases):
        p, options = draw(number)
        print(f"case {number}: {p:#x} {options}", flush=True)
        with TemporaryDirectory(prefix="etagen-sweep-") as parent:
            try:
                check(p, options, Path(parent) / "k", build)
            except Exception as error:
                failed.append(number)
                print(f"  FAILED: {error!r}"[:400], flush=True)
    print(f"{cases} primes. These cases failed: {failed}")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
