"""Reads the manual's Markdown."""

import re
import shlex

import pytest

from support.bundles import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
PAGES.append(CHECKOUT / "examples" / "README.md")
FORMULAS = CHECKOUT / "docs" / "formulas.md"
TUTORIAL = CHECKOUT / "docs" / "tutorial.md"
PLAIN_PAGES = [page for page in PAGES if page not in (FORMULAS, TUTORIAL)]
"""The blocks of those two are files that their commands use, so they have tests of their own."""

_FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
_SPAN = re.compile(r"`([^`]+)`")
_SHELLS = ("", "sh", "bash", "console")


def over(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(CHECKOUT)))


def _text(page):
    return page.read_text(encoding="utf-8")


def _prose(page):
    return _FENCE.sub("", _text(page))


def blocks(page, *languages):
    return [code for language, code in _FENCE.findall(_text(page)) if language in languages]


def spans(page):
    """What stands between backticks."""
    return [" ".join(span.split()) for span in _SPAN.findall(_prose(page))]


def displayed(page):
    """The lines that are set apart for a shell, without the remarks beside them."""
    indented = "\n".join(re.findall(r"^ {4}(.*)", _prose(page), re.M))
    lines = re.sub(r" *\\\n *", " ", "\n".join([indented, *blocks(page, *_SHELLS)])).splitlines()
    return [re.split(r"  +| #", line.removeprefix("$ "))[0] for line in lines]


def commands(lines, *programs):
    """The words of each command of these programs, with what is [optional] put in."""
    parts = (part for line in lines for part in line.split(" && "))
    chosen = (part for part in parts if part.partition(" ")[0] in programs)
    return [shlex.split(re.sub(r"\[(--[^]]*)\]", r"\1", part)) for part in chosen]


def links(page):
    """Those into the checkout, images too."""
    targets = re.findall(r"\]\(([^)\s]+)\)", _SPAN.sub("", _prose(page)))
    return [target for target in targets if not re.match(r"\w+:", target)]


def anchors(page):
    """As GitHub makes them from the headings."""
    found = set()
    for heading in re.findall(r"^#+ (.*)", _prose(page), re.M):
        stem = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        candidates = [stem, *(f"{stem}-{n}" for n in range(1, len(found) + 1))]
        found.add(next(name for name in candidates if name not in found))
    return found
