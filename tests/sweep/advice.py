"""Reads a refusal as a user would, and changes the request as it says."""

import re

_OPTION = r"--([a-z-]+)"
_SETTING = rf"{_OPTION} ([\w^+,:-]*\w)"


def follow(options, message):
    """The request after the message's first advice, or None if that names no option."""
    cause = message.rpartition("and there: ")[2]
    if match := re.search(r"--prefix .*: try (\w+)$", cause):
        return options | {"prefix": match[1]}
    if match := re.search(r"the nearest valid curve is (\S+)$", cause):
        return options | {"field": match[1]}
    if re.search(r"Leave it out|Drop either", cause):
        return _without(options, re.findall(_OPTION, cause)[:1])
    match = re.search(
        rf"[Uu]se ((?:{_SETTING} ?)+)|[Ll]eave out ((?:--[a-z-]+(?:, | and )?)+)", cause
    )
    if match is None:
        return None
    if match[1] is None:
        return _without(options, re.findall(_OPTION, match[0]))
    return options | {_keyword(name): value for name, value in re.findall(_SETTING, match[1])}


def _without(options, names):
    return {name: value for name, value in options.items() if name not in map(_keyword, names)}


def _keyword(name):
    return name.replace("-", "_")
