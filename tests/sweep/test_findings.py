"""Requests on which the sweep once failed, each cut down to what matters."""

import pytest

from sweep import trial
from sweep.cases import Case

FINDINGS = {
    "default-prefix-over-the-limit": {
        "field": "bn:-0x3484f006724ae338b5926298fcfaa68c8a5afde4",
        "only": "field",
    },
    "held-sum-with-p-near-a-word": {"field": "bn:0x3ee2", "isa": "sse2", "mode": "horizontal"},
    "unrolled-dispatch": {"field": "2^8", "isa": "x86-64", "unroll": "full"},
    "source-named-as-the-makefile": {"field": "2^8", "amalgamate": True, "prefix": "Makefile"},
    "peachpy-with-constants-of-two-sizes": {
        "field": "bn:0x49e69cb4",
        "isa": "avx2",
        "mode": "horizontal",
        "emit": "peachpy",
        "only": "field",
    },
}


@pytest.mark.parametrize("options", FINDINGS.values(), ids=FINDINGS.keys())
def test_it_leads_to_a_bundle_that_works(tmp_path, options):
    case, folder = Case({"isa": "portable", **options}), tmp_path / "bundle"
    assert trial.generate(case.options, folder, print)[1]
    trial.check(case, folder)
