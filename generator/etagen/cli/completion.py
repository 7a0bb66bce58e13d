"""What the shell offers. The values are listed here, since loading the generator takes too long."""

from collections.abc import Callable

import click
from click.shell_completion import (
    BashComplete,
    CompletionItem,
    add_completion_class,
    get_completion_class,
)

SHELLS = ("bash", "zsh", "fish")

VALUES = {
    "field": (
        "bls12-377 bls12-381 bn254 bn256-dsd bn462 bls12-377-fr bls12-381-fr bn254-fr bn256-dsd-fr "
        "bn462-fr secp256k1 p256 p384 curve25519 secp256k1-fr p256-fr p384-fr curve25519-fr "
        "goldilocks babybear koalabear mersenne31 polyval reed-solomon mceliece12 mceliece13 "
        "2^8 2^113 2^128 2^131 2^163 2^192 2^193 2^233 2^239 2^256 "
        "2^271 2^283 2^353 2^367 2^379 2^384 2^409 2^457 2^557 2^571 2^576 2^768 2^1223 2^3041 "
        "3^97 3^163 3^193 3^239 3^313 3^353 3^509 3^1429"
    ),
    "ring": "bike-1 bike-3 bike-5 hqc-128 hqc-192 hqc-256",
    "curve_b": "0 1 -1",
    "isa": (
        "auto native portable sse2 sse2+pclmul avx2 avx2+adx avx2+vpclmul avx2+adx+vpclmul "
        "avx512 x86-64 asimd neon aarch64"
    ),
    "mode": "auto scalar horizontal vertical",
    "mul": (
        "auto clmul intmul bitlanes bitslice comb comb-rl comb-gather shift-add "
        "words residues digits side-by-side"
    ),
    "window": "1 2 3 4 5 6 7 8",
    "karatsuba": "auto none 2 3 5",
    "schedule": "auto papers merged single schoolbook karatsuba1 karatsuba2 interpolate paired",
    "pairing": "optimal-ate ate",
    "unroll": "auto full",
    "only": "field",
    "bindings": "rust go rust,go go,rust none",
    "emit": "auto c gas nasm peachpy",
}

_Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]


def values(_: click.Context, option: click.Parameter, typed: str) -> list[CompletionItem]:
    """Where an option takes a list with commas, this completes its last value."""
    start = typed[: typed.rfind(",") + 1] if option.multiple else ""
    offers = (start + value for value in VALUES.get(option.name or "", "").split())
    return [CompletionItem(offer) for offer in offers if offer.startswith(typed)]


def paths(kind: str) -> _Completer:
    """Leaves it to the shell to offer each "dir" or each "file"."""
    return lambda _context, _option, typed: [CompletionItem(typed, type=kind)]


def script(command: click.Command, shell: str) -> str:
    completer = get_completion_class(shell)
    assert completer is not None
    text = completer(command, {}, "etagen", "_ETAGEN_COMPLETE").source()
    # Click's script for fish would cut a value, or its help, at a comma.
    return text.replace('string split ","', 'string split --max 1 ","')


@add_completion_class
class _Bash(BashComplete):
    def get_completion_args(self) -> tuple[list[str], str]:
        # Bash makes three words of --isa=avx2, and of bn:0x5.
        words, typed = super().get_completion_args()
        joined: list[str] = []
        for previous, word in zip(["", *words], words, strict=False):
            if joined and ":" in (previous, word):
                joined[-1] += word
            elif word != "=":
                joined.append(word)
        return joined, "" if typed == "=" else typed
