"""What etagen.load costs: its batches over their C calls, and its products beside galois's."""

import importlib
import statistics
import time
from collections.abc import Callable, Sequence
from functools import cache
from random import Random
from typing import Any

import etagen
from benchmarks.machine import BUILD
from benchmarks.rows import Figure, NoFigureError
from etagen.binding import Library

_PRODUCTS = 10_000
_PAIRINGS = 32
_NUMPY_ITEMS = 200_000
_GALOIS_PRODUCTS = 100
"""It takes up to milliseconds for each."""

_ROUNDS = 41
_SAMPLE_SECONDS = 0.005

Work = Callable[[], object]


def measure(field: str, task: Sequence[str]) -> Figure:
    try:
        library = etagen.load(field, cache=BUILD / "python")
    except etagen.EtagenError as error:
        raise NoFigureError("failed", str(error)) from None
    match task:
        case ["products"]:
            return _products_over_c(library)
        case ["pairings"]:
            return _pairings_over_c(library)
        case ["numpy", work]:
            return _through_numpy(library, work == "inverses")
        case [name, shape]:
            return _product(library, name == "galois", shape == "array")
    raise ValueError(f"nothing measures {task!r}")


# The C calls go through cffi too, but bare: into memory that they keep, with nothing checked.
def _products_over_c(library: Library) -> Figure:
    a, b, r = (library.random_array(_PRODUCTS, Random(seed)) for seed in range(3))
    bare = library._native.function("k_fe_mul_many")
    return _race(lambda: a * b, lambda: bare(r._c, a._c, b._c, _PRODUCTS))


def _pairings_over_c(library: Library) -> Figure:
    p, q = (group.random_array(_PAIRINGS, Random(0)) for group in (library.G1, library.G2))
    r = library.pairing_many(p, q)
    bare = library._native.function("k_pairing_many")
    return _race(lambda: library.pairing_many(p, q), lambda: bare(r._c, p._c, q._c, _PAIRINGS))


def _product(library: Library, by_galois: bool, in_array: bool) -> Figure:
    """In nanoseconds."""
    count = _GALOIS_PRODUCTS if by_galois else _PRODUCTS
    sides: list[Any] = [library.random_array(count, Random(seed)) for seed in range(2)]
    if by_galois:
        expected = sides[0] * sides[1]
        sides = [_galois_field(library)([int(value) for value in side]) for side in sides]
        if list(map(int, sides[0] * sides[1])) != list(expected):
            raise NoFigureError("failed", "its product differs from ours")
    a, b = sides if in_array else (side[0] for side in sides)
    sample = _sampler(lambda: a * b)
    return summary([sample() * 1e9 / (count if in_array else 1) for _ in range(_ROUNDS)])


def _through_numpy(library: Library, inverts: bool) -> Figure:
    """From ndarrays and back, over galois."""
    theirs, numpy = _galois_field(library), importlib.import_module("numpy")
    a, b = numpy.random.default_rng(0).integers(1, 256, (2, _NUMPY_ITEMS), dtype="u1")

    def job(array: Callable[[Any], Any]) -> Any:
        return numpy.asarray(array(a) ** -1 if inverts else array(a) * array(b))

    if (job(library.array) != job(theirs)).any():
        raise NoFigureError("failed", "its results differ from ours")
    return _race(lambda: job(library.array), lambda: job(theirs))


@cache
def _galois_field(library: Library) -> Any:
    try:
        galois = importlib.import_module("galois")
    except ImportError:
        reason = "galois is missing: .venv/bin/pip install -e '.[bench]'"
        raise NoFigureError("skipped", reason) from None
    # Finding a generator would need the factors of q - 1, and a product does not use it.
    if library.degree == 1:
        return galois.GF(library.order, primitive_element=2, verify=False)
    size = library.characteristic, library.degree
    if library.order == 256:  # Its tables need a true generator.
        return galois.GF(*size, irreducible_poly=library.modulus)
    return galois.GF(*size, irreducible_poly=library.modulus, primitive_element="x", verify=False)


def _race(own: Work, rival: Work) -> Figure:
    ours, theirs = _sampler(own), _sampler(rival)
    rounds = [(theirs(), ours(), theirs()) for _ in range(_ROUNDS)]
    return summary([2 * sample / (before + after) for before, sample, after in rounds])


def _sampler(work: Work) -> Callable[[], float]:
    """Each sample gives the seconds of one call, without those that other processes take."""

    def seconds(times: int) -> float:
        start = time.thread_time()
        for _ in range(times):
            work()
        return time.thread_time() - start

    times = 1
    work()
    while seconds(times) < _SAMPLE_SECONDS:
        times *= 2
    return lambda: seconds(times) / times


def summary(samples: list[float]) -> Figure:
    low, median, high = statistics.quantiles(samples)
    return Figure(median, (high - low) / median, len(samples))
