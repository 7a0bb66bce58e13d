"""What a user asks for, before anything is chosen."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from os import PathLike
from typing import Any, TypedDict, get_type_hints

from etagen.errors import EtagenError, FormulaError
from etagen.notation import parse_integer, quote
from etagen.notation.moduli import FIELD_NAMES, RING, known_name
from etagen.operations.formula_file import FormulaFile

LANGUAGES = ("rust", "go")


class Options(TypedDict, total=False):
    """The command line's options, as keywords. None means the default."""

    ring: str | int | None
    poly: str | int | None
    curve_b: int | str | None
    cofactor: int | str | None
    isa: str | None
    mode: str | None
    lanes: int | str | None
    mul: str | None
    window: int | str | None
    karatsuba: str | int | None
    schedule: str | None
    pairing: str | None
    variable_time: bool | None
    unroll: str | None
    emit: str | None
    prefix: str | None
    amalgamate: bool | None
    only: str | None
    formulas: str | PathLike[str] | None
    bindings: str | None


@dataclass(frozen=True)
class Request:
    field: str
    poly: str | None = None
    curve_b: int | None = None
    cofactor: int | None = None
    isa: str = "auto"
    mode: str | None = None
    lanes: int | None = None
    mul: str = "auto"
    window: int | None = None
    karatsuba: str = "auto"
    schedule: str = "auto"
    pairing: str | None = None
    variable_time: bool = False
    unroll: str = "auto"
    emit: str = "auto"
    prefix: str | None = None
    amalgamate: bool = False
    only: str | None = None
    formulas: FormulaFile | None = None
    bindings: str | None = None

    @property
    def languages(self) -> list[str]:
        """The languages that --bindings names."""
        return self.bindings.split(",") if self.bindings else []

    def sets(self, name: str) -> bool:
        """Whether it gives this option a value, other than auto."""
        value = getattr(self, name)
        return value is not None and not (
            isinstance(value, str) and value.strip().lower() == "auto"
        )

    def for_this_machine(self) -> "Request":
        """Code that is built where it runs need not run elsewhere."""
        return self if self.sets("isa") else replace(self, isa="native")

    @staticmethod
    def of(options: Mapping[str, object]) -> "Request":
        """From the command line, Python or etagen.json, with each value's type checked."""
        names = [field.name for field in fields(Request)]
        for name in options:
            if name not in names:
                raise EtagenError(f"There is no option {quote(name)}. {suggest(name, names)}")
        given = {name: _typed(name, value) for name, value in options.items() if value is not None}
        if "field" not in given:
            raise EtagenError("No field was named. Try --field 2^1223, or see 'etagen list'.")
        return Request(**given)


def named(options: Mapping[str, object]) -> dict[str, object]:
    """The options of a command or a call. Only those may name a file of formulas, which is code."""
    options = with_plain_field(options)
    path = options.get("formulas")
    if path is None or (isinstance(path, str) and path in ("auto", "none")):
        return {**options, "formulas": path and "auto"}
    return {**options, "formulas": FormulaFile(path)}


def with_plain_field(options: Mapping[str, object]) -> dict[str, object]:
    """A ring is stored as a kind of field, and a modulus's name as what it stands for."""
    plain = dict(options)
    ring, field = plain.pop("ring", None), plain.get("field")
    if ring is not None:
        if field is not None:
            raise EtagenError("--ring stands in place of --field. Give one of them.")
        return plain | {"field": RING + _typed("poly", ring, "--ring")}
    if (name := known_name(field) if isinstance(field, str) else None) in FIELD_NAMES:
        if plain.get("poly") not in (None, "auto"):
            raise EtagenError(f"--field {name} has its own modulus. Leave out --poly.")
        return plain | dict(zip(("field", "poly"), FIELD_NAMES[name], strict=False))
    return plain | ({"field": RING + name} if name else {})


@dataclass(frozen=True)
class Choice:
    subject: str
    value: str
    reason: str


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def one_of(name: str, value: str, values: Iterable[str]) -> str:
    """The value in its plain form, if the option has it."""
    plain, known = value.strip().lower(), list(values)
    if plain not in known:
        raise EtagenError(f"There is no {flag(name)} {quote(value)}. {suggest(plain, known)}")
    return plain


def suggest(text: str, values: list[str]) -> str:
    nearest = get_close_matches(text[:64], values, n=1)
    guess = f"Did you mean {nearest[0]}? " if nearest else ""
    return f"{guess}The choices are: {', '.join(values)}."


def shown(number: int) -> str:
    """An integer of any size, fit for a message."""
    return str(number) if number.bit_length() <= 128 else f"of {number.bit_length()} bits"


def _typed(name: str, value: object, option: str = "") -> Any:
    if name == "formulas":
        if value == "auto" or isinstance(value, FormulaFile):
            return None if value == "auto" else value
        raise FormulaError(
            f"This bundle has the formulas of {quote(str(value))}. That file is code, so it runs "
            "only if you name it. Add --formulas with its path, or --formulas none to drop them."
        )
    hint = get_type_hints(Request)[name]
    wanted = next(kind for kind in (int, str, bool) if kind in getattr(hint, "__args__", (hint,)))
    if wanted is int and isinstance(value, str):
        return parse_integer(value, flag(name))
    if type(value) is int and name in ("poly", "karatsuba"):
        return hex(value) if name == "poly" else shown(value)
    if type(value) is not wanted:
        expected = {int: "an integer", str: "text", bool: "true or false"}[wanted]
        raise EtagenError(f"{option or flag(name)} must be {expected}, not {type(value).__name__}.")
    return _plain_bindings(str(value)) if name == "bindings" else value


def _plain_bindings(text: str) -> str | None:
    if text.strip().lower() in ("auto", "none"):
        return None
    asked = {one_of("bindings", word, LANGUAGES) for word in text.replace(",", " ").split() or [""]}
    return ",".join(language for language in LANGUAGES if language in asked)
