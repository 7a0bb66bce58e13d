"""The tables of docs/performance.md: which row of the benchmark fills each cell."""

from dataclasses import dataclass

from benchmarks.tuning_rows import SIZE_ISAS, size_label


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    columns: dict[str, str]
    """Each heading, and what stands for {} in the labels below it."""
    rows: dict[str, str | tuple[str, ...]]
    """Each name, and the label of its cells: one pattern, or one for each column."""

    def labels(self, name: str) -> list[str]:
        row = self.rows[name]
        if isinstance(row, str):
            return [row.format(key) for key in self.columns.values()]
        return list(row)


def _named(*keys: str) -> dict[str, str]:
    return {f"`{key}`": key for key in keys}


_WITH_PAIRING = ("2^1223", "3^509", "bn254", "bls12-381")
_PRIME_ISAS = _named("avx512", "avx2+adx")
_SMALL_ISAS = _named("avx2", "avx2+vpclmul", "avx512")
_CHAINED = ("curve25519", "p256", "secp256k1")

_BLS12_381 = {
    "One pairing": "pairing",
    "Scalar multiplication in G1": "multiple in G1",
    "Scalar multiplication in G2": "multiple in G2",
    "Hashing to G2": "hash to G2",
    "Decompression with subgroup check in G1": "decompress and check in G1",
    "Decompression with subgroup check in G2": "decompress and check in G2",
    "Verifying a signature from its bytes": "verify from bytes",
    "Verifying 64 signatures": "verify 64 from bytes",
    "Batch of scalar multiplications in G1": "batch of multiples in G1",
    "Batch of decompressions in G1": "batch of decompressions in G1",
    "Batch of decompressions in G2": "batch of decompressions in G2",
    "Batch of hashes to G2": "batch of hashes to G2",
    "Sum of 512 keys, against blst's constant-time sum": "sum of 512 keys",
    "Sum of 512 keys, against its variable-time sum": "sum of 512 keys, theirs in variable time",
    "MSM of 4,096 points in G1": "MSM of 4,096 in G1",
    "MSM of 65,536 points in G1": "MSM of 65,536 in G1",
    "MSM of 4,096 points in G2": "MSM of 4,096 in G2",
}

_AGAINST_PEERS = (
    Table(
        "BLS12-381",
        "etagen's time divided by blst's, on one thread, conversions included. "
        "The multi-scalar multiplications (MSM) are `k_g1_msm_vartime` and `k_g2_msm_vartime`.",
        _PRIME_ISAS,
        {name: f"bls12-381 {job}, {{}} over blst" for name, job in _BLS12_381.items()},
    ),
    Table(
        "BN254",
        "etagen's time divided by the peer's, likewise.",
        _PRIME_ISAS,
        {
            "One pairing, against mcl": "bn254 pairing, {} over mcl",
            "Hashing to G2, against mcl's, which is not constant time": (
                "bn254 hash to G2, {} over mcl"
            ),
            "MSM of 65,536 points in G1, against gnark-crypto": (
                "bn254 MSM of 65,536 in G1, {} over gnark-crypto"
            ),
        },
    ),
    Table(
        "Prime fields",
        "etagen's time divided by the peer's. "
        "In a chain, each operation waits for the result of the one before.",
        {"Ratio": ""},
        {
            **{
                f"Chain of {work}s in `{field}`, against fiat-crypto": (
                    f"{field} chained {work}, over fiat-crypto"
                )
                for field in _CHAINED
                for work in ("product", "square")
            },
            "Chain of products in `bls12-381-fr`, against blst": (
                "bls12-381-fr chained product, over blst"
            ),
            **{
                f"`k_fe_mul_many` in `{field}`, `avx512`, against gnark-crypto": (
                    f"{field} product in an array, avx512, over gnark-crypto"
                )
                for field in ("bls12-381-fr", "bn254-fr")
            },
            **{
                f"`k_fe_mul_many` in `{field}`, against Plonky3": (
                    f"{field} product in an array, over Plonky3"
                )
                for field in ("babybear", "goldilocks")
            },
            **{
                f"NTT of 2^16 in `bls12-381-fr`, `{isa}`, against gnark-crypto": (
                    f"bls12-381-fr NTT of 2^16, {isa}, over gnark-crypto"
                )
                for isa in _PRIME_ISAS.values()
            },
            "[X25519](../examples/x25519), against OpenSSL": "X25519 over OpenSSL",
            "X25519 in a batch, `avx512`, against OpenSSL": (
                "X25519 in a batch, avx512, over OpenSSL"
            ),
        },
    ),
    Table(
        "Binary fields and rings in applications",
        "etagen's time divided by the peer's, or in u where there is no peer. "
        "[Reed-Solomon](../examples/reed-solomon) encodes 10 + 4 shards of 32 KB. "
        "The NumPy rows take 200,000 bytes from an array and back.",
        {"Time": ""},
        {
            "[GHASH](../examples/polyval) of 16 KB, against OpenSSL": (
                "GHASH of 16 KB, over OpenSSL"
            ),
            "Reed-Solomon with GFNI, against ISA-L": "Reed-Solomon, GFNI, over ISA-L",
            "Reed-Solomon with `avx2`, against ISA-L": "Reed-Solomon, avx2, over ISA-L",
            "Product in `bike-1`, `avx512`": "Ring bike-1 product, avx512",
            "Inverse in `bike-1`, `avx512`": "Ring bike-1 inverse, avx512",
            **{
                f"Product in `{ring}`, against gf2x's unreduced one": (
                    f"Ring {ring} product, over gf2x"
                )
                for ring in ("hqc-128", "hqc-256")
            },
            "NumPy products, against galois": "NumPy products, over galois",
            "NumPy inverses, against galois": "NumPy inverses, over galois",
            "[ECDH](../examples/ecdh) on K-283, against OpenSSL": "K-283 ladder over OpenSSL",
            "ECDH on K-283 in a batch, against OpenSSL": "K-283 ladder in a batch, over OpenSSL",
            "ECDH on K-283 in a batch, `avx512`, against OpenSSL": (
                "K-283 ladder in a batch, avx512, over OpenSSL"
            ),
        },
    ),
    Table(
        "Multiplication in the standard binary fields",
        "The time of etagen's reduced product with `avx2`, divided by the peer's.",
        {f"2^{m}": f"2^{m}" for m in (128, 163, 233, 256, 283, 571)},
        {
            "Against OpenSSL": "{} multiplication, avx2 over OpenSSL",
            "Against gf2x's unreduced product": "{} multiplication, avx2 over gf2x unreduced",
        },
    ),
)


def _pairings(field: str, work: str, with_avx2: str) -> tuple[str, ...]:
    return with_avx2, *(f"{field} pairing, {isa} {work}" for isa in ("avx2+vpclmul", "avx512"))


_SMALL_CHARACTERISTIC = (
    Table(
        "Multiplication in large binary and ternary fields",
        "etagen's is constant time. Mind the units for 2^3041: u′ is several times u.",
        {field: field for field in ("2^1223", "2^3041", "3^509")},
        {
            **{
                f"etagen, `{isa}`": (
                    size_label(1223, isa),
                    size_label(3041, isa),
                    "3^509 multiplication, constant time" * (isa == "avx2"),
                )
                for isa in _SMALL_ISAS.values()
            },
            "gf2x with PCLMULQDQ, unreduced": "{} multiplication, gf2x PCLMULQDQ, unreduced",
            "Debian's NTL, which has no PCLMULQDQ": "{} multiplication, NTL",
            "FLINT": "{} multiplication, FLINT",
        },
    ),
    Table(
        "Pairings over binary and ternary fields",
        "In constant time and vertical mode.",
        _SMALL_ISAS,
        {
            "2^1223": _pairings("2^1223", "single", "2^1223 pairing, single"),
            "2^1223, in a batch": _pairings("2^1223", "batch", "2^1223 pairing, batch"),
            "2^3041": _pairings("2^3041", "single", "2^3041 pairing, single"),
            "2^3041, in a batch": _pairings("2^3041", "batch", "2^3041 pairing, batch"),
            "3^509": _pairings("3^509", "single", "3^509 pairing, constant time"),
            "3^509, in a batch": _pairings("3^509", "batch", "3^509 pairing, batch"),
            "3^97, in a batch": ("3^97 pairing, batch", "", ""),
        },
    ),
    Table(
        "Distance from the hardware's limit",
        "The time of those pairings divided by their [floor](#method).",
        _SMALL_ISAS,
        {
            field + name: f"{field} pairing, {{}} {work}, over its floor"
            for field in ("2^1223", "2^3041", "3^509")
            for name, work in (("", "single"), (", in a batch", "batch"))
        },
    ),
    Table(
        "Other methods and operations",
        "With `avx2` in vertical mode, unless a row says otherwise. "
        "NASM's time is divided by that of C from the faster of GCC and Clang.",
        {"Figure": ""},
        {
            "3^509 pairing, `--variable-time`": "3^509 pairing, variable time",
            "3^97 pairing, `--variable-time`": "3^97 pairing, variable time",
            "2^1223 product by `comb`, `portable`": "2^1223 portable comb multiplication",
            "2^1223 product by `comb`, horizontal": "2^1223 avx2 comb multiplication",
            "2^1223 pairing in a batch by `comb`": "2^1223 vertical comb pairing, batch",
            "2^1223 pairing in a batch by `bitslice`": "2^1223 bitslice pairing, batch",
            **{
                f"2^1223 {work}, in pairings": f"2^1223 {work}, over a pairing"
                for work in ("checked decoding", "checked decompression", "scalar multiplication")
            },
            **{
                f"{field} pairing{name}, NASM against C": f"{field} pairing, {work}, NASM over C"
                for field in ("2^1223", "3^509")
                for name, work in (("", "single"), (" in a batch", "batch"))
            },
            "2^1223, workspace of `bitslice`": "2^1223 bitslice pairing, workspace",
            "3^509, workspace of `bitslice`": "3^509 pairing, workspace",
            "2^1223, stack of a pairing and its wiping": "2^1223 pairing, stack",
            "2^3041, stack of a pairing and its wiping": "2^3041 pairing, stack",
            "3^97, heap of a batch of 1,000 pairings": "3^97 heap, batch of 1,000",
            "3^97, heap of a batch of 100,000 pairings": "3^97 heap, batch of 100,000",
        },
    ),
)

_IN_USE = (
    Table(
        "Default bundles",
        "These are generated with no option but `--field`. The hand-picked bundle is the fastest "
        "of a few with `--isa native` and a named mode, in C or NASM.",
        _named(*_WITH_PAIRING),
        {
            "Pairing, against a hand-picked bundle": (
                "Default {} pairing, single, over the best named"
            ),
            "Batch of pairings, likewise": "Default {} pairing, batch, over the best named",
            "Pairing, against one without wiping": "Default {} pairing, over one without wiping",
            "Scalar multiplication, likewise": "Default {} multiple, over one without wiping",
            "Batch of pairings at its worst size, against single calls": (
                "Worst batch over single calls: {}"
            ),
            "`k_g1_mul_many`, against single calls": "{} multiple in a batch, over single calls",
            "`k_g1_from_bytes_many` of compressed points, likewise": (
                "{} decompression in a batch, over single calls"
            ),
            "`k_g1_hash_many`, likewise": "{} hash in a batch, over single calls",
            "Time to generate and build": "Default {} generating and building",
        },
    ),
    Table(
        "Tuning",
        "A pairing's time with the default method, divided by that with what a minute of "
        "[`etagen tune`](options.md#measuring) picks.",
        {"Ratio": ""},
        {
            "2^1223, `avx2`": "Default over tuned: 2^1223 avx2",
            "2^1223 in a batch, `avx512`": "Default over tuned: 2^1223 avx512 --mode vertical",
            "3^509, `avx2`": "Default over tuned: 3^509 avx2",
            "3^509, `avx2`, `--variable-time`": "Default over tuned: 3^509 avx2 --variable-time",
        },
    ),
    Table(
        "Growth with size",
        "The exponent e is such that a multiplication in GF(2^m) costs m^e, from 2^307 to 2^9689.",
        {"Figure": ""},
        {
            **{
                f"Exponent e on `{isa}`": f"Size exponent, 2^307 to 2^9689, {isa}"
                for isa in SIZE_ISAS
            },
            **{
                f"`bn254` MSM: cost of a point among 2^{n}, against one among 2^{n - 5}": (
                    f"bn254 MSM, a point in 2^{n} over one in 2^{n - 5}"
                )
                for n in (15, 20)
            },
            "`bls12-381-fr` NTT: cost of a butterfly in 2^22, against one in 2^16": (
                "bls12-381-fr butterfly in an NTT of 2^22, over one of 2^16"
            ),
            "Register allocation: cost of a statement, in a routine ten times as long": (
                "Allocation time for a statement, at ten times the length"
            ),
        },
    ),
    Table(
        "Threads",
        "The speed-up on two cores, so more is better. Pairings over prime fields are on "
        "`portable`, and [E](prime-fields.md#on-several-cores) is a method that etagen does not "
        "build. For seconds at a time, a shared host's two cores do no more than one, and then "
        "every figure is near 1.",
        _named(*_WITH_PAIRING),
        {
            "One pairing": (
                *(f"{field} speed-up on 2 cores, single" for field in _WITH_PAIRING[:2]),
                *(f"{field} speed-up on 2 cores, pipeline" for field in _WITH_PAIRING[2:]),
            ),
            "One pairing by E, at most": "{} speed-up on 2 cores, at most by E",
            "Batch of pairings": "{} speed-up on 2 cores, batch",
            "MSM of 65,536 points": "{} MSM of 65,536, speed-up on 2 cores",
        },
    ),
    Table(
        "Python",
        "The time of one product. A batch's time is divided by that of its C call.",
        _named("2^163", "2^1223", "3^97", "bls12-381"),
        {
            **{
                f"{name}, {library}": f"Python {{}} {work}, {library}"
                for name, work in (("`a * b`", "a * b"), ("In an array", "product in an array"))
                for library in ("etagen", "galois")
            },
            "Batch of products": "Python {} batch of products over the C call",
            "Batch of pairings": "Python {} batch of pairings over the C call",
        },
    ),
    Table(
        "Rust and Go",
        "The time of a batch on `bls12-381`, divided by that of its C call.",
        {"Rust": "Rust", "Go": "Go"},
        {
            work.capitalize(): f"{{}} bindings, {work}, over the C call"
            for work in (
                "1,024 products",
                "sum of 512 points",
                "64 multiples",
                "64 hashes",
                "16 pairings",
            )
        },
    ),
    Table(
        "Groth16",
        "[bellman](../examples/groth16) on one thread, on etagen's crate and on `bls12_381`.",
        {"etagen": "etagen", "`bls12_381`": "bls12_381"},
        {
            work.capitalize(): f"Groth16 by bellman, {work}, on {{}}"
            for work in ("proving 16,000 constraints", "verifying")
        },
    ),
    Table(
        "Generating and building",
        "The first rows are with `--isa avx2 --mode vertical`.",
        {"Generating": "generating", "Building": "building", "Both": "", "Memory": ""},
        {
            **{field: f"{field} {{}}" for field in ("2^1223", "2^3041", "3^509", "3^1429")},
            "The largest ring, by default": ("", "", "Largest ring, generating and building", ""),
            "2^3041, a fully unrolled comb in NASM": (
                "",
                "",
                "2^3041 unrolled comb, NASM, generating and building",
                "2^3041 unrolled comb, NASM, memory",
            ),
        },
    ),
)

TABLES = (*_AGAINST_PEERS, *_SMALL_CHARACTERISTIC, *_IN_USE)
