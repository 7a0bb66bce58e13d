"""Every representation, multiplier and emitter is proved."""

from pathlib import Path

import pytest

from support.mutants import sources_of, unproved
from support.options import METHODS, PRIME_METHODS, TERNARY_METHODS

FORMULAS = Path(__file__).parents[1] / "fixtures" / "formulas.py"
FIELD = {"only": "field"}

DENSE = (
    "x^29-x^28+x^27-x^26+x^25+x^24-x^23+x^21+x^20+x^19-x^17+x^15+x^14+x^13-x^7+x^6+x^5-x^3-x^2-x+1"
)
QUICK = {
    **{f"2^67-{name}": ("2^67", FIELD | own) for name, own in METHODS.items()},
    **{f"3^13-{name}": ("3^13", FIELD | own) for name, own in TERNARY_METHODS.items()},
    "a-short-last-window": ("3^62", FIELD | {"isa": "avx2", "mul": "shift-add", "emit": "nasm"}),
    "a-cube-by-products": ("3^29", FIELD | {"isa": "sse2", "mode": "vertical", "poly": DENSE}),
    "signs-in-pieces": (
        "3^129",
        FIELD | {"isa": "sse2", "mul": "comb-gather", "poly": "x^129+x^122+x^113-x^95-1"},
    ),
    "binary-pairing": ("2^11", {"isa": "sse2+pclmul", "emit": "nasm", "mode": "horizontal"}),
    "ternary-pairing": ("3^5", {"isa": "portable"}),
    "frobenius-tables": ("2^283", FIELD | {"isa": "avx512", "mode": "horizontal"}),
    "ring": ("ring:x^521-1", {"isa": "sse2+pclmul", "emit": "nasm"}),
    "packed-bytes": ("2^4", {"isa": "avx2", "only": "field", "formulas": FORMULAS}),
    "packed-words": ("2^13", {"isa": "avx2", "only": "field"}),
    "packed-whole-words": ("2^64", {"isa": "sse2+pclmul", "only": "field"}),
    "residues": PRIME_METHODS["residues"],
    "side-by-side": PRIME_METHODS["side-by-side"],
    "digits-29": (
        "2^89-1",
        {"isa": "avx2", "mode": "vertical", "mul": "digits", "emit": "peachpy"},
    ),
    "digits-52": ("bn254-fr", {"isa": "avx512", "formulas": FORMULAS}),
    "twiddle-tables": ("bls12-381-fr", {"isa": "avx2+adx", "mode": "scalar"}),
    "halves": ("babybear", {"isa": "avx2"}),
    "one-word": ("goldilocks", {"isa": "avx2"}),
    "just-over-62-bits": ("2^62+135", {"isa": "avx512", "mode": "vertical", "mul": "digits"}),
}
WIDE = {
    **PRIME_METHODS,
    **{field: (field, {}) for field in ("2^1223", "3^509", "bls12-381", "bn254", "2^8", "2^128")},
    **{field: (field, {}) for field in ("babybear", "goldilocks", "curve25519", "p384")},
}


@pytest.mark.parametrize(
    ("field", "options"),
    [pytest.param(*own, id=name) for name, own in QUICK.items()]
    + [pytest.param(*own, id=f"all-{name}", marks=pytest.mark.wide) for name, own in WIDE.items()],
)
def test_every_routine_is_proved(field, options):
    for level in sources_of(field, options).targets:
        assert len(level.routines) > 15
        assert unproved(level.routines, level.speller_of) == {}
        # One without claims is proved only for what its callers in the IR give it.
        parts = filter(None, [level.library.scalars, *level.library.layouts])
        assert all(own.claims for part in parts for own in part.entries.values())
