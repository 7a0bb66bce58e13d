"""A generator of specialised finite-field and pairing code."""

from typing import TYPE_CHECKING

from etagen.errors import EtagenError

if TYPE_CHECKING:
    from etagen.api import (
        Benchmark,
        Bundle,
        Catalogue,
        Options,
        PaperTables,
        Proof,
        Report,
        Scaling,
        Tuning,
        bench,
        bench_paper,
        bench_threads,
        catalogue,
        check,
        generate,
        info,
        prove,
        regenerate,
        tune,
    )
    from etagen.binding import load
else:

    def __getattr__(name: str) -> object:
        # The generator is loaded on first use, so that `etagen --help` answers at once.
        if name == "load":
            from etagen.binding import load

            return load
        if name in __all__:
            from etagen import api

            return getattr(api, name)
        raise AttributeError(f"module 'etagen' has no attribute {name!r}")


__all__ = [
    "Benchmark",
    "Bundle",
    "Catalogue",
    "EtagenError",
    "Options",
    "PaperTables",
    "Proof",
    "Report",
    "Scaling",
    "Tuning",
    "bench",
    "bench_paper",
    "bench_threads",
    "catalogue",
    "check",
    "generate",
    "info",
    "load",
    "prove",
    "regenerate",
    "tune",
]
