"""The targets for users' formulas, and for the library's formulas in lanes."""

import shlex

from benchmarks.machine import ROOT
from benchmarks.rows import TIMES, Target

_K283 = f"--field 2^283 --only field --formulas {shlex.quote(str(ROOT / 'examples/ecdh/k283.py'))}"

FORMULA_ROWS: tuple[Target, ...] = (
    Target("K-283 ladder over OpenSSL", _K283, "openssl ladder", 0.12, TIMES),
    Target("K-283 ladder in a batch, over OpenSSL", _K283, "openssl ladder_many", None, TIMES),
    Target(
        "K-283 ladder in a batch, avx512, over OpenSSL",
        f"{_K283} --isa avx512",
        "openssl ladder_many",
        0.035,
        TIMES,
    ),
    Target(
        "bls12-381 sum of two points, over blst",
        "--field bls12-381",
        "against blst bls12-381/g1_add",
        None,
        TIMES,
    ),
    *(
        Target(
            f"{field} {label} in a batch, over single calls",
            f"--field {field}",
            f"share {function}_many {function}",
            None,
            TIMES,
        )
        for field in ("2^1223", "3^509", "bn254", "bls12-381")
        for label, function in (
            ("multiple", "g1_mul"),
            ("decompression", "g1_decompress"),
            ("hash", "g1_hash"),
        )
    ),
)
