"""The options that describe a bundle. Their values are checked by the planner."""

import re
from collections.abc import Callable
from typing import Any

import click

from etagen.cli import completion

Command = Callable[..., Any]

_REQUEST_OPTIONS = (
    (
        "--field",
        "FIELD",
        "2^M, 3^M, an odd prime, or a name from 'etagen list', such as bls12-381. Required.",
    ),
    ("--ring", "POLY", "In place of --field: GF(2)[x] modulo 'x^17669-1', or a name, as bike-1."),
    ("--poly", "POLY", "An irreducible modulus, such as 'x^163+x^7+x^6+x^3+1'."),
    ("--curve-b", "B", "The curve's constant: 0 or 1 for 2^M, 1 or -1 for 3^M."),
    ("--cofactor", "H", "The subgroup's cofactor, where it is not found."),
    (
        "--isa",
        "ISA",
        "x86-64 or aarch64, which choose at run time (the default is this machine's); portable, "
        "sse2[+pclmul], avx2[+adx][+vpclmul], avx512, asimd, neon or native.",
    ),
    ("--mode", "MODE", "scalar, horizontal or vertical. By default, lanes where they are faster."),
    ("--lanes", "N", "Instances at once in vertical mode."),
    ("--mul", "METHOD", "auto, or a multiplier from 'etagen list'."),
    ("--window", "W", "1 to 8 bits, or 1 to 5 trits. Alone, it implies --mul comb."),
    ("--karatsuba", "SPLITS", "The splits at the top of the tree, such as 2,3; or none."),
    ("--schedule", "NAME", "2^M and 3^M: merged, or a paper's way to do a Miller step."),
    ("--pairing", "NAME", "Prime fields: optimal-ate (the default) or ate."),
    ("--unroll", "auto|full", "Unroll up to a budget (the default), or everything."),
    (
        "--emit",
        "LANGUAGE",
        "c; or x86-64 assembly, as gas (inside C files), nasm or peachpy. Default: the fastest.",
    ),
    ("--formulas", "FILE", "A Python file of your own routines. It is run."),
    ("--bindings", "rust,go", "Make the folder a Rust crate or Go module too."),
    ("--only", "field", "Leave out the curve and the pairing."),
    ("--prefix", "NAME", "What every C name begins with, such as gf2_1223."),
)


# In these a comma is part of one value.
_NEVER_SPLIT = ("ring", "poly", "karatsuba", "formulas", "bindings")


def request_options(*, several: bool = False, stored: bool = False) -> Callable[[Command], Command]:
    """With `several`, each option may be repeated, or list its values with commas.

    With `stored`, what is not given stays as it is, so each flag has a form that clears it.
    """

    def switch(name: str, text: str) -> Callable[[Command], Command]:
        if stored:
            return click.option(f"--{name}/--no-{name}", default=None, help=text)
        return click.option(f"--{name}", is_flag=True, help=text)

    def decorate(command: Command) -> Command:
        help_text = "Write the library as one .c file and one .h file."
        command = switch("amalgamate", help_text)(command)
        help_text = "Let auto pick a table comb, which is not constant time."
        command = switch("variable-time", help_text)(command)
        for name, metavar, text in reversed(_REQUEST_OPTIONS):
            command = click.option(
                name,
                metavar=metavar,
                help=text.removesuffix(" Required.") if stored else text,
                multiple=several,
                callback=_split_at_commas if several else None,
                shell_complete=completion.paths("file") if metavar == "FILE" else completion.values,
            )(command)
        return command

    return decorate


def _split_at_commas(
    _: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> list[str]:
    if option.name in _NEVER_SPLIT:
        return list(texts)
    return [value for text in texts for value in re.split(r",(?![^()]*\))", text)]


output_option = click.option(
    "-o",
    "--output",
    metavar="DIR",
    help="Default: generated/<field>-<isa>-<mode>.",
    shell_complete=completion.paths("dir"),
)
force_option = click.option(
    "--force", is_flag=True, help="Overwrite files that were edited, or are not etagen's."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
