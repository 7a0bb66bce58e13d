"""Whole architectures: the levels among which a bundle for one chooses at run time."""

import platform
from dataclasses import dataclass, replace

from etagen.targets.neon import ASIMD
from etagen.targets.target import Target
from etagen.targets.x86 import AVX512, SSE2


@dataclass(frozen=True)
class Level:
    name: str
    """What follows the prefix in its names."""
    isa: str
    characteristics: tuple[int, ...] = (2, 3, 0)
    """The characteristics of the fields that gain from it. 0 stands for the prime fields."""
    is_for_carryless: bool = False
    """It adds only carry-less products to the level before."""


@dataclass(frozen=True)
class Family:
    front: Target
    """The target of the dispatching code, which has no routines of its own."""
    levels: tuple[Level, ...]
    """The oldest first. All lay out an element alike."""
    machines: tuple[str, ...]
    """As Python names them."""


_X86_64 = Family(
    replace(
        SSE2,
        name="x86-64",
        summary="any x86-64 processor: from SSE2 to AVX-512, chosen at run time",
        types=AVX512.types,
    ),
    (
        Level("sse2", "sse2"),
        Level("pclmul", "sse2+pclmul", (2,), is_for_carryless=True),
        Level("avx2", "avx2", (2, 3)),
        Level("avx2", "avx2+adx", (0,)),
        Level("vpclmul", "avx2+vpclmul", (2,), is_for_carryless=True),
        Level("avx512", "avx512"),
    ),
    ("x86_64", "amd64"),
)
_AARCH64 = Family(
    replace(
        ASIMD,
        name="aarch64",
        summary="any little-endian AArch64 processor: with PMULL or without, chosen at run time",
    ),
    (Level("asimd", "asimd"), Level("neon", "neon", (2,), is_for_carryless=True)),
    ("aarch64", "arm64"),
)

FAMILIES = {family.front.name: family for family in (_X86_64, _AARCH64)}


def host_family() -> Family | None:
    machine = platform.machine().lower()
    return next((family for family in FAMILIES.values() if machine in family.machines), None)
