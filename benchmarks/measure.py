"""From a row to its result."""

import shutil
from collections.abc import Iterable
from functools import cache
from math import log

from benchmarks import (
    allocation,
    bindings,
    bundles,
    floors,
    gf2x,
    instructions,
    isal,
    prime_races,
    probe,
    python_calls,
    scaling,
    shared_products,
)
from benchmarks.rows import Figure, NoFigureError, OpenSSLUnit, Peer, Quote, Result, Row, Target
from benchmarks.table import QUOTED_FROM, VERTICAL
from benchmarks.tuning_rows import SIZES, size_options


def measure(row: Row) -> Result:
    try:
        match row:
            case Target():
                figure = _target(row)
                if row.limit is None:
                    return Result(row, "measured", figure)
                is_met = figure.value >= row.limit if row.at_least else figure.value <= row.limit
                return Result(row, "met" if is_met else "missed", figure)
            case Peer():
                return Result(row, "measured", _peer(row))
            case Quote():
                return Result(row, "quoted", Figure(row.value), QUOTED_FROM)
    except NoFigureError as error:
        return Result(row, error.status, note=str(error))


def _target(target: Target) -> Figure:
    match target.function.split():
        case ["allocation"]:
            return Figure(allocation.growth())
        case ["instructions"]:
            return Figure(instructions.avx512_over_avx2())
        case ["speed_up", work]:
            return scaling.speed_up(target.options, work)
        case ["against", peers, *tasks]:
            return prime_races.against_peers(target.options, peers, *tasks)
        case ["job_share", task, other]:
            own = prime_races.ours(target.options)
            return probe.race(own, own, task, other)
        case ["field", peer, task]:
            return prime_races.field_against(target.options, peer, task)
        case ["field_share", task, other]:
            own = prime_races.our_field(target.options)
            return probe.race(own, own, task, other)
        case ["lanes", curve, *single]:
            return prime_races.batch_against_single(target.options, curve, " ".join(single))
        case ["python", *words]:
            return python_calls.measure(target.options, words)
        case ["binding", language, task]:
            return bindings.batch_over_c(target.options, language, task)
        case ["groth16", curve, verb]:
            return bindings.groth16(target.options, curve, verb)
        case ["shared_products"]:
            return shared_products.best_speed_up(target.options)
        case ["floor", function, port]:
            bundle = bundles.generate(target.options)
            subject = prime_races.ours(target.options) if "/" in function else _ours(bundle)
            return floors.over_floor(bundle, subject, function, port)
        case ["release", function]:
            sides = (
                bundles.generate(target.options),
                bundles.generate(target.options, released=True),
            )
            return probe.race(_ours(sides[0]), _ours(sides[1]), function)
        case ["tuned", function]:
            sides = bundles.generate(target.options), bundles.generate(target.options, tuned=True)
            return probe.race(_ours(sides[0]), _ours(sides[1]), function)
        case ["over", function, *rivals]:
            own, named = _ours(bundles.generate(target.options)), " ".join(rivals).split(",")
            return _worst(probe.race(own, _ours(bundles.generate(o)), function) for o in named)
        case ["worst", *counts]:
            own = _ours(bundles.generate(target.options))
            return _worst(probe.race(own, own, f"pairing_{n}", "pairing") for n in counts)
        case ["openssl", task]:
            return _against_openssl(bundles.generate(target.options), task)
        case ["isal", code]:
            bundle = bundles.generate(target.options)
            bundle.build()
            own = probe.Subject(
                "subject_etagen_shards.c", (bundle.folder,), (bundle.folder / "libk.a",)
            )
            return probe.race(own, isal.subject(), code)
        case ["exponent", isa]:
            return _exponent(isa)
        case ["gf2x", *exponents]:
            return _against_gf2x(target.options, OpenSSLUnit("", tuple(map(int, exponents))))
    bundle = bundles.generate(target.options)
    if target.function.startswith("share "):
        function, whole = [*target.function.split()[1:], "pairing"][:2]
        return probe.race(_ours(bundle), _ours(bundle), function, whole)
    if target.function.startswith("race "):
        return _against_compilers(bundle, target)
    if isinstance(target.unit, OpenSSLUnit):
        return probe.speed(_ours(bundle), target.function, target.unit).figure
    return Figure(_amount(bundle, target.function) / target.unit.size)


def _worst(figures: Iterable[Figure]) -> Figure:
    return max(figures, key=lambda figure: figure.value)


def _exponent(isa: str) -> Figure:
    large, small = (_ours(bundles.generate(size_options(m, isa))) for m in (max(SIZES), min(SIZES)))
    return Figure(log(probe.race(large, small, "fe_mul").value) / log(max(SIZES) / min(SIZES)))


def _against_gf2x(options: str, field: OpenSSLUnit) -> Figure:
    ours, theirs = _ours(bundles.generate(options)), _theirs(Peer("", "gf2x", field))
    own, unreduced = (probe.speed(side, "fe_mul", field).product for side in (ours, theirs))
    if own != _reduced(unreduced, field.modulus):
        raise NoFigureError("failed", "its product differs from ours")
    return probe.race(ours, theirs, "fe_mul", degree=field.modulus[0])


def _against_openssl(bundle: bundles.Bundle, task: str) -> Figure:
    probe.need_header("openssl/ec.h", "libssl-dev")
    bundle.build()
    libraries = bundle.folder / "libk.a", "-lcrypto"
    kind = task.removesuffix("_many")
    ours = probe.Subject(f"subject_etagen_{kind}.c", (bundle.folder,), libraries)
    return probe.race(ours, probe.Subject(f"subject_openssl_{kind}.c", (), libraries[1:]), task)


def _against_compilers(bundle: bundles.Bundle, target: Target) -> Figure:
    figures = []
    for compiler in ("gcc", "clang"):
        if shutil.which(compiler) is None:
            raise NoFigureError("skipped", f"install the package {compiler} (make tools)")
        rival = bundles.generate(f"{target.options} --emit c", compiler)
        figures.append(probe.race(_ours(bundle), _ours(rival), target.function.split()[1]))
    return _worst(figures)


def _amount(bundle: bundles.Bundle, function: str) -> float:
    """In seconds or bytes, or a ratio of two."""
    match function.split():
        case ["generate"]:
            return bundle.generation.seconds
        case ["generate_memory"]:
            return bundle.generation.peak_bytes
        case ["build"]:
            return bundle.build().seconds
        case ["total"]:
            return bundle.generation.seconds + bundle.build().seconds
        case ["total_memory"]:
            return max(bundle.generation.peak_bytes, bundle.build().peak_bytes)
        case ["stack" | "heap" as meter, name]:
            return probe.memory(meter, _ours(bundle), name)
        case ["growth", large, small]:
            return _amount(bundle, f"heap {large}") / _amount(bundle, f"heap {small}")
    raise ValueError(f"nothing measures {function!r}")


def _ours(bundle: bundles.Bundle) -> probe.Subject:
    bundle.build()
    return probe.Subject("subject_etagen.c", (bundle.folder,), (bundle.folder / "libk.a",))


def _peer(peer: Peer) -> Figure:
    timing = probe.speed(_theirs(peer), "fe_mul", peer.unit)
    product = timing.product if peer.other_field else _reduced(timing.product, peer.unit.modulus)
    if product != _our_product(peer.other_field or f"2^{peer.unit.modulus[0]}", peer.unit):
        raise NoFigureError("failed", "its product differs from ours")
    return timing.figure


def _theirs(peer: Peer) -> probe.Subject:
    match peer.library:
        case "openssl":
            return probe.Subject("subject_openssl.c")
        case "ntl":
            probe.need_header("NTL/GF2E.h", "g++ and libntl-dev", cxx=True)
            return probe.Subject("subject_ntl.cpp", libraries=("-lntl", "-pthread"))
        case "flint":
            probe.need_header("flint/fq_nmod.h", "libflint-dev")
            return probe.Subject("subject_flint.c", libraries=("-lflint", "-lgmp"))
        case "gf2x":
            include, library = gf2x.build()
            return probe.Subject("subject_gf2x.c", (include,), (library,))


@cache
def _our_product(field: str, unit: OpenSSLUnit) -> int:
    # Any bundle of the field would do. The targets have usually built this one already.
    method = "--isa portable" if "avx2" in bundles.foreign_isas() else VERTICAL
    bundle = bundles.generate(f"--field {field} {method}")
    return probe.speed(_ours(bundle), "fe_mul", unit).product


def _reduced(polynomial: int, exponents: tuple[int, ...]) -> int:
    modulus = sum(1 << exponent for exponent in exponents)
    while (excess := polynomial.bit_length() - modulus.bit_length()) >= 0:
        polynomial ^= modulus << excess
    return polynomial
