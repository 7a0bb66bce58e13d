"""A pytest plugin: which cases are slow, and which run only with --wide."""

from collections import Counter

import pytest

MARKERS = (
    "slow: left to `make test-slow`",
    "slow_after(n): each case after the first n is slow",
    "wide: runs only with --wide",
    "sampled(n): only every nth case runs without --wide",
)


def pytest_addoption(parser):
    parser.addoption("--wide", action="store_true", help="run the cases that CI leaves out, too")


def pytest_configure(config):
    for marker in MARKERS:
        config.addinivalue_line("markers", marker)


@pytest.hookimpl(tryfirst=True)  # Before -m reads the marks.
def pytest_collection_modifyitems(config, items):
    usual = [item for place, item in _numbered(items) if _is_usual(place, item)]
    for place, item in _numbered(usual):
        if (mark := item.get_closest_marker("slow_after")) and place >= mark.args[0]:
            item.add_marker("slow")
    if not config.getoption("--wide"):
        config.hook.pytest_deselected(items=list(set(items) - set(usual)))
        items[:] = usual


def _numbered(items):
    """Each case, after its place among those of its test."""
    seen = Counter()
    for item in items:
        test = item.path, item.originalname
        yield seen[test], item
        seen[test] += 1


def _is_usual(place, item):
    step = mark.args[0] if (mark := item.get_closest_marker("sampled")) else 1
    return place % step == 0 and not item.get_closest_marker("wide")
