"""What was asked for, in the one spelling that etagen.json and the banners have."""

from collections.abc import Mapping
from dataclasses import fields

from etagen.plan.base import Plan, Resolved
from etagen.plan.request import Request

OPTION_NAMES = tuple(field.name for field in fields(Request))
MULTIPLIER_OPTIONS = ("mul", "window", "karatsuba", "schedule")
MATHEMATICAL_OPTIONS = ("poly", "curve_b", "cofactor", "pairing")
"""Beside the field, those that say what is computed."""

# The instruction set may depend on the machine, and the names must outlast a change of field.
_ALWAYS_RESOLVED = ("field", "isa", "prefix")


def asked_options(plan: Plan) -> Resolved:
    """The request that gives this plan on any machine. None is an option that was left open."""
    request, chosen = plan.request, plan.options
    assert request is not None

    def spelled(name: str) -> str | int | None:
        value: str | int | None = getattr(request, name)
        if name in _ALWAYS_RESOLVED:
            return chosen[name]
        if not request.sets(name) or value is False:
            return None
        if name in (*MATHEMATICAL_OPTIONS, "formulas"):
            return chosen[name]
        return "".join(value.lower().split()) if isinstance(value, str) else value

    # Only a bundle with bindings mentions them, so that the others' files stay as they were.
    return {name: spelled(name) for name in OPTION_NAMES if name != "bindings" or request.bindings}


def request_from(options: Mapping[str, object]) -> Request:
    """As Request.of, but auto leaves any option open, be it a number or a flag."""
    return Request.of({n: None if is_open(options, n) else value for n, value in options.items()})


def is_open(options: Mapping[str, object], name: str) -> bool:
    value = options.get(name)
    # AUTO is a valid prefix. In lower case it is a keyword of C, and so never one.
    if isinstance(value, str) and name != "prefix":
        value = value.strip().lower()
    return value in (None, "auto")
