"""The tutorial and the page on formulas, followed as a reader would."""

import os
import platform
import sys

import pytest

from manual.pages import FORMULAS, TUTORIAL, blocks, commands, displayed
from support.bundles import run
from support.cli import output_of
from support.tools import need

P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
P384 = 2**384 - 2**128 - 2**96 + 2**32 - 1


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CFLAGS", "-O0")


def follow(page, folder):
    """Save the page's program, run its commands, and return all that they print."""
    (program,) = blocks(page, "c")
    (folder / "main.c").write_text(program, encoding="utf-8")
    printed = ""
    for name, *arguments in commands(displayed(page), "etagen", "make", "cc", "./program"):
        if name == "etagen":
            printed += output_of(*arguments)
        else:
            printed += run(name if "/" in name else need(name), *arguments)
    return printed


def test_the_tutorial_prints_what_it_says(tmp_path):
    printed = follow(TUTORIAL, tmp_path)
    levels, *halves = blocks(TUTORIAL, "text")
    assert halves == [f"{(p + 1) // 2:x}\n" for p in (P256, P384)]
    assert all(half in printed for half in halves)
    assert levels in printed or platform.machine() != "x86_64"


def test_the_page_on_formulas_leads_to_a_linked_program(tmp_path):
    first, loading, more = blocks(FORMULAS, "python")
    (tmp_path / "formulas.py").write_text(first + more, encoding="utf-8")
    assert "They agree." in follow(FORMULAS, tmp_path)
    assert "k_substitute" in (tmp_path / "field" / "k.h").read_text()
    run(sys.executable, "-c", loading, env=os.environ | {"ETAGEN_CACHE": str(tmp_path / "cache")})
