"""--bindings: which languages, and what their build tools cannot take."""

import re

from etagen.errors import NoSuchCombinationError
from etagen.identifiers import GO_KEYWORDS, RUST_KEYWORDS, package_name
from etagen.notation.prefix import MAX_LENGTH
from etagen.plan.request import Request

_CRATES = "alloc core proc_macro std test cc ff group pairing rand_core subtle zeroize"
"""Rust's own, and those that ours depends on."""

_GO_PACKAGES = re.compile(
    r"main|init|documentation|internal|vendor|testdata|v\d+|con|prn|aux|nul|(com|lpt)[1-9]"
)
_CGO_WORDS = re.compile(r"(struct|union|enum|sizeof)_")
_GO_PLATFORMS = """
    aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris
    wasip1 windows zos 386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64
    mips64le mips64p32 mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm
"""


def check_bindings(request: Request, emit: str, prefix: str) -> None:
    if request.bindings and emit in ("nasm", "peachpy"):
        raise NoSuchCombinationError(
            f"--bindings builds with a C compiler alone, which cannot read --emit {emit}. "
            "Use --emit gas or --emit c, or leave out --bindings."
        )
    if fault := _fault(request, prefix):
        stem = prefix[: MAX_LENGTH - len("gf__k")]
        candidates = f"gf_{stem}", f"{stem}_k", f"gf_{stem}_k"
        nearest = next(name for name in candidates if not _fault(request, name))
        raise NoSuchCombinationError(f"The prefix {prefix} {fault}. Use --prefix {nearest}.")


def _fault(request: Request, prefix: str) -> str | None:
    name = package_name(prefix)
    if "rust" in request.languages and (name in RUST_KEYWORDS or name in _CRATES.split()):
        return f"names the crate, and Rust has its own use for {name}"
    if "go" not in request.languages:
        return None
    if name in GO_KEYWORDS or _GO_PACKAGES.fullmatch(name):
        return f"names the package, and Go has its own use for {name}"
    if word := _CGO_WORDS.match(prefix):
        return f"begins with {word[0]}, which cgo takes for C's {word[1]}"
    *_, end = "", *prefix.removesuffix("_test").split("_")[1:]
    if request.amalgamate and end in _GO_PLATFORMS.split():
        return f"names the file {prefix}.c, which Go would compile for the platform {end} alone"
    return None
