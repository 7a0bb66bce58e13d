"""The targets for the crate and the Go module."""

from benchmarks.rows import TIMES, Target, Unit

_BUNDLE = "--field bls12-381 --bindings rust,go"
_MILLISECONDS = Unit("ms", 1)
_BATCHES = {
    "products": "1,024 products",
    "sum": "sum of 512 points",
    "multiples": "64 multiples",
    "hashes": "64 hashes",
    "pairings": "16 pairings",
}

BINDING_ROWS: tuple[Target, ...] = (
    *(
        Target(
            f"{language} bindings, {label}, over the C call",
            _BUNDLE,
            f"binding {language.lower()} {task}",
            1.05,
            TIMES,
        )
        for language in ("Rust", "Go")
        for task, label in _BATCHES.items()
    ),
    *(
        Target(
            f"Groth16 by bellman, {label}, on {curve}",
            _BUNDLE,
            f"groth16 {curve} {verb}",
            None,
            _MILLISECONDS,
        )
        for verb, label in (("proves", "proving 16,000 constraints"), ("verifies", "verifying"))
        for curve in ("etagen", "bls12_381")
    ),
)
