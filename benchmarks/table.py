"""Every target and every peer. A new one is a new line."""

from benchmarks.binding_rows import BINDING_ROWS
from benchmarks.buffer_rows import BUFFER_ROWS
from benchmarks.default_rows import DEFAULT_ROWS
from benchmarks.eta_rows import ETA_ROWS
from benchmarks.field_rows import FIELD_ROWS
from benchmarks.formula_rows import FORMULA_ROWS
from benchmarks.prime_rows import PRIME_ROWS
from benchmarks.rows import SECONDS, TIMES, U_PRIME, OpenSSLUnit, Peer, Quote, Row, Target, U, Unit
from benchmarks.tuning_rows import TUNING_ROWS

KB = Unit("KB", 2**10)
MB = Unit("MB", 2**20)
NANOSECONDS = Unit("ns", 1)

VERTICAL = "--isa avx2 --mode vertical"
F1223 = f"--field 2^1223 {VERTICAL}"
F3041 = f"--field 2^3041 {VERTICAL}"
F9689 = f"--field 2^9689 --poly x^9689+x^84+1 {VERTICAL}"
PORTABLE_COMB = "--field 2^1223 --isa portable --mul comb"
AVX2_COMB = "--field 2^1223 --isa avx2 --mode horizontal --mul comb"
VERTICAL_COMB = f"{F1223} --mul comb"
BIT_SLICES = f"{F1223} --mul bitslice"
F509 = f"--field 3^509 {VERTICAL}"
F509_COMB = "--field 3^509 --isa avx2 --variable-time"
F97 = f"--field 3^97 {VERTICAL}"
F97_COMB = "--field 3^97 --isa avx2 --variable-time"
F1429 = f"--field 3^1429 {VERTICAL}"
UNROLLED = (
    "--field 2^3041 --isa avx2 --mode horizontal --mul comb --karatsuba none --unroll full "
    "--emit nasm"
)

QUOTED_FROM = "measured elsewhere, on AMD Zen 1"

STANDARD_MODULI = (
    (128, 7, 2, 1, 0),
    (163, 7, 6, 3, 0),
    (233, 74, 0),
    (256, 10, 5, 2, 0),
    (283, 12, 7, 5, 0),
    (571, 10, 5, 2, 0),
)


def _standard_field(modulus: tuple[int, ...], isa: str) -> tuple[Target, Target]:
    label, options = f"2^{modulus[0]} multiplication, {isa}", f"--field 2^{modulus[0]} --isa {isa}"
    gf2x = f"gf2x {' '.join(map(str, modulus))}"
    return (
        Target(f"{label} over OpenSSL", options, "fe_mul", 0.25, OpenSSLUnit("x", modulus)),
        Target(f"{label} over gf2x unreduced", options, gf2x, 1.5, TIMES),
    )


def _python(label: str, field: str, task: str, limit: float | None = None) -> Target:
    unit = TIMES if " over " in label else NANOSECONDS
    return Target(f"Python {field} {label}", field, f"python {task}", limit, unit)


ROWS: tuple[Row, ...] = (
    Target("2^1223 multiplication", F1223, "fe_mul", 0.23, U),
    Target("2^1223 pairing, single", F1223, "pairing", 1000, U),
    Target("2^1223 pairing, batch", F1223, "pairing_many", 850, U),
    Target("2^3041 pairing, single", F3041, "pairing", None, U_PRIME),
    Target("2^3041 pairing, batch", F3041, "pairing_many", 2000, U_PRIME),
    *(
        Target(
            f"{field} pairing, {isa} {label}",
            f"--field {field} --isa {isa} --mode vertical",
            function,
            None,
            unit,
        )
        for isa in ("avx2+vpclmul", "avx512")
        for field, unit in (("2^1223", U), ("2^3041", U_PRIME), ("3^509", U))
        for label, function in (("single", "pairing"), ("batch", "pairing_many"))
        if field[0] == "2" or isa == "avx512"
    ),
    Target("2^1223 generating", F1223, "generate", 5, SECONDS),
    Target("2^1223 building", F1223, "build", 15, SECONDS),
    Target("2^3041 generating", F3041, "generate", 15, SECONDS),
    Target("2^3041 building", F3041, "build", 40, SECONDS),
    Target("2^9689 generating", F9689, "generate", 60, SECONDS),
    Target("2^9689 generating, memory", F9689, "generate_memory", 1024, MB),
    Target("2^1223 pairing, stack", F1223, "stack pairing", 32, KB),
    Target("2^3041 pairing, stack", F3041, "stack pairing", 96, KB),
    Target("2^1223 portable comb multiplication", PORTABLE_COMB, "fe_mul", 3.0, U),
    Target("2^1223 avx2 comb multiplication", AVX2_COMB, "fe_mul", 1.3, U),
    Target("2^1223 vertical comb pairing, batch", VERTICAL_COMB, "pairing_many", 5500, U),
    Target("2^1223 bitslice pairing, batch", BIT_SLICES, "pairing_many", 4500, U),
    Target("2^1223 bitslice pairing, workspace", BIT_SLICES, "heap pairing_many", 8, MB),
    Target("3^509 multiplication, variable time", F509_COMB, "fe_mul", None, U),
    Target("3^509 multiplication, constant time", F509, "fe_mul", None, U),
    Target("3^509 pairing, variable time", F509_COMB, "pairing", 3200, U),
    Target("3^509 pairing, constant time", F509, "pairing", 7000, U),
    Target("3^509 pairing, batch", F509, "pairing_many", 1700, U),
    Target("3^509 pairing, workspace", F509, "heap pairing_many", 8, MB),
    Target("3^97 pairing, variable time", F97_COMB, "pairing", 130, U),
    Target("3^97 pairing, batch", F97, "pairing_many", 45, U),
    Target("3^509 generating", F509, "generate", 8, SECONDS),
    Target("3^509 building", F509, "build", 30, SECONDS),
    Target("3^1429 generating", F1429, "generate", 30, SECONDS),
    Target("3^1429 building", F1429, "build", 60, SECONDS),
    Target(
        "2^1223 speed-up on 2 cores, single", F1223, "speed_up pairing", 1.5, TIMES, at_least=True
    ),
    Target(
        "2^1223 speed-up on 2 cores, batch", F1223, "speed_up batch", 1.85, TIMES, at_least=True
    ),
    Target(
        "3^509 speed-up on 2 cores, single", F509, "speed_up pairing", 1.5, TIMES, at_least=True
    ),
    Target("3^509 speed-up on 2 cores, batch", F509, "speed_up batch", 1.85, TIMES, at_least=True),
    Target("2^1223 checked decoding, over a pairing", F1223, "share g1_from_bytes", 0.3, TIMES),
    Target(
        "2^1223 checked decompression, over a pairing", F1223, "share g1_decompress", 0.3, TIMES
    ),
    Target("2^1223 scalar multiplication, over a pairing", F1223, "share g1_mul", 1.5, TIMES),
    Target("3^97 heap, batch of 1,000", F97, "heap pairing_1000", None, KB),
    Target("3^97 heap, batch of 100,000", F97, "heap pairing_100000", None, KB),
    Target("3^97 heap, 100,000 over 1,000", F97, "growth pairing_100000 pairing_1000", 1, TIMES),
    Target(
        "2^1223 pairing, single, NASM over C", f"{F1223} --emit nasm", "race pairing", 1.03, TIMES
    ),
    Target(
        "2^1223 pairing, batch, NASM over C",
        f"{F1223} --emit nasm",
        "race pairing_many",
        1.03,
        TIMES,
    ),
    Target(
        "3^509 pairing, single, NASM over C", f"{F509} --emit nasm", "race pairing", 1.03, TIMES
    ),
    Target(
        "3^509 pairing, batch, NASM over C", f"{F509} --emit nasm", "race pairing_many", 1.03, TIMES
    ),
    Target("2^3041 unrolled comb, NASM, generating and building", UNROLLED, "total", 90, SECONDS),
    Target("2^3041 unrolled comb, NASM, memory", UNROLLED, "total_memory", 2048, MB),
    Target(
        "Allocation time for a statement, at ten times the length", "", "allocation", None, TIMES
    ),
    Target("2^1223 vertical instructions, avx512 over avx2", "", "instructions", 0.35, TIMES),
    *(
        row
        for modulus in STANDARD_MODULI
        for isa in ("native", "avx2")
        for row in _standard_field(modulus, isa)
    ),
    *ETA_ROWS,
    *FIELD_ROWS,
    *PRIME_ROWS,
    *DEFAULT_ROWS,
    *FORMULA_ROWS,
    *BUFFER_ROWS,
    *TUNING_ROWS,
    *BINDING_ROWS,
    _python("batch of products over the C call", "2^1223", "products", 1.05),
    _python("batch of pairings over the C call", "2^1223", "pairings", 1.05),
    _python("batch of products over the C call", "bls12-381", "products", 1.05),
    _python("batch of pairings over the C call", "bls12-381", "pairings", 1.05),
    *(
        _python(f"{label}, {library}", field, f"{library} {task}")
        for field in ("2^163", "2^1223", "3^97", "bls12-381")
        for label, task in (("a * b", "single"), ("product in an array", "array"))
        for library in ("etagen", "galois")
    ),
    Peer("2^1223 multiplication, OpenSSL (the unit)", "openssl", U),
    Peer("2^1223 multiplication, NTL", "ntl", U),
    Peer("2^1223 multiplication, gf2x PCLMULQDQ, unreduced", "gf2x", U),
    Peer("2^3041 multiplication, OpenSSL (the unit)", "openssl", U_PRIME),
    Peer("2^3041 multiplication, NTL", "ntl", U_PRIME),
    Peer("2^3041 multiplication, gf2x PCLMULQDQ, unreduced", "gf2x", U_PRIME),
    Peer("3^509 multiplication, FLINT", "flint", U, "3^509"),
    Quote("2^1223 multiplication, MIRACL with PCLMULQDQ", 0.37, U),
    Quote("2^1223 multiplication, MIRACL without PCLMULQDQ", 2.1, U),
    Quote("2^1223 multiplication, RELIC, portable C", 3.6, U),
    Quote("2^1223 pairing, MIRACL with PCLMULQDQ", 3040, U),
    Quote("2^1223 pairing, MIRACL without PCLMULQDQ", 11000, U),
    Quote("2^1223 pairing, RELIC 0.3.5, portable C", 16300, U),
    Quote("3^97 pairing, PBC", 7800, U),
    Quote("3^509 pairing, PBC", 464000, U),
)
