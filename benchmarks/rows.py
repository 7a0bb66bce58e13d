"""The kinds of row in the table, and what comes of measuring one."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Unit:
    """A unit of seconds or bytes, or a plain ratio."""

    symbol: str
    size: int


SECONDS = Unit("s", 1)
TIMES = Unit("x", 1)


@dataclass(frozen=True)
class OpenSSLUnit:
    """The time of one BN_GF2m_mod_mul_arr modulo these exponents, which descend."""

    symbol: str
    modulus: tuple[int, ...]


U = OpenSSLUnit("u", (1223, 255, 0))
U_PRIME = OpenSSLUnit("u'", (3041, 1755, 0))


@dataclass(frozen=True)
class Target:
    """A limit on a bundle.

    With an OpenSSLUnit, `function` is one of probes/subject_etagen.c, and its time is measured.
    Otherwise it is `generate`, `build` or both as `total`; `generate_memory` or `total_memory`;
    `stack FUNCTION` or `heap FUNCTION`; `race FUNCTION`, its time over that of the faster of GCC's
    and Clang's builds; `share FUNCTION [OTHER]`, its time over the other's or a pairing's; `growth
    FUNCTION OTHER`, its heap over the other's; `speed_up pairing` or `speed_up batch`, on two
    threads; or `allocation`, which needs no bundle.

    `over FUNCTION OPTIONS,...` is its time over that in the fastest of those bundles, and `worst
    COUNT...` that of the slowest batch of so many pairings over single calls.

    `gf2x EXPONENT...` is a product's time over gf2x's unreduced one, and `instructions` avx512's
    count over avx2's. `against PEERS TASK` is the time of a task of probes/prime_task.h over that
    of the faster of the peers, which are joined by +. `lanes CURVE OPTIONS` is a batch's time over
    that of single pairings by those options. `python TASK` is one of python_calls.py, whose
    `options` are a field's name. `openssl ladder` and `openssl ladder_many` are the time of the
    formula `ecdh` over that of OpenSSL's ladder.

    `openssl ghash` and `isal CODE` are the times of the examples on buffers, over those peers'.

    `binding LANGUAGE TASK` is a batch of callers/ over its C call, and `groth16 CURVE VERB` a time
    of examples/groth16.

    `release FUNCTION` is its time over that in the last release's bundle.

    `floor FUNCTION PORT` is its time over that of its instructions for one port alone. `tuned
    FUNCTION` is its time over that in the bundle of `etagen tune`. `exponent ISA` is the power of
    m by which a multiplication grows, and `shared_products` is explained in its module.
    """

    label: str
    options: str
    function: str
    limit: float | None
    """None for a figure that is only there to compare with a peer's."""
    unit: Unit | OpenSSLUnit
    at_least: bool = False
    """The limit is a floor."""


@dataclass(frozen=True)
class Peer:
    """Another library's multiplication, timed here."""

    label: str
    library: Literal["openssl", "ntl", "gf2x", "flint"]
    unit: OpenSSLUnit
    other_field: str = ""
    """If it works in another field than the unit's."""


@dataclass(frozen=True)
class Quote:
    """A figure that was measured elsewhere."""

    label: str
    value: float
    unit: OpenSSLUnit


Row = Target | Peer | Quote
Status = Literal["met", "missed", "measured", "quoted", "skipped", "refused", "failed"]


@dataclass(frozen=True)
class Figure:
    value: float
    spread: float | None = None  # the interquartile range, as a share of the value
    rounds: int | None = None
    nanoseconds: float | None = None


@dataclass(frozen=True)
class Result:
    row: Row
    status: Status
    figure: Figure | None = None
    note: str = ""


class NoFigureError(Exception):
    """Why a row was not measured. The other rows go on."""

    def __init__(self, status: Literal["skipped", "refused", "failed"], reason: str) -> None:
        super().__init__(reason)
        self.status = status
