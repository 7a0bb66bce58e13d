"""--bindings: the files that make a bundle's folder a crate or a Go module."""

from collections.abc import Mapping
from typing import Any

from etagen.algebra.prime.moduli import likely_generator, two_adicity
from etagen.bundle.go import Go
from etagen.bundle.rust import Rust
from etagen.bundle.sources import Sources
from etagen.identifiers import package_name


def binding_frames(sources: Sources) -> dict[str, str]:
    """Each file's frame, by its path."""
    asked, has_groups = sources.plan.family.asked, bool(sources.plan.subgroup)
    parts = ["elements", *["groups"] * has_groups, *["formulas"] * bool(sources.library.formulas)]
    frames: dict[str, str] = {}
    if "rust" in asked.languages:
        modules = ["lib", "ffi", "operators", *parts]
        if sources.fields[0].is_prime:
            modules += ["traits", *["engine"] * has_groups]
        frames |= {name: f"rust/{name}" for name in ("Cargo.toml", "rustfmt.toml", "build.rs")}
        frames |= {f"src/{name}.rs": f"rust/{name}.rs" for name in modules}
        frames["tests/known_answers.rs"] = "rust/known_answers.rs"
    if "go" in asked.languages:
        names = ["go.mod", *(f"{name}.go" for name in ("library", *parts, "known_answers_test"))]
        frames |= {name: f"go/{name}" for name in names}
    return frames


def binding_context(sources: Sources, values: Mapping[str, Any]) -> dict[str, Any]:
    is_symmetric = len(values.get("groups", ())) == 1
    return {
        "package": package_name(sources.plan.prefix),
        "rust": Rust(sources, is_symmetric=is_symmetric),
        "go": Go(sources, is_symmetric=is_symmetric),
        "ff_constants": ff_constants,
        "two_adicity": two_adicity,
    }


def ff_constants(p: int) -> dict[str, int]:
    """The elements that the trait PrimeField names."""
    generator, s = likely_generator(p), two_adicity(p)
    root = pow(generator, p - 1 >> s, p)
    return {
        "TWO_INV": pow(2, -1, p),
        "MULTIPLICATIVE_GENERATOR": generator,
        "ROOT_OF_UNITY": root,
        "ROOT_OF_UNITY_INV": pow(root, -1, p),
        "DELTA": pow(generator, 1 << s, p),
    }
