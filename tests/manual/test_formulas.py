"""The page on formulas, followed as a reader would."""

import os
import sys

from manual.pages import FORMULAS, blocks, commands, displayed
from support.bundles import run
from support.cli import output_of
from support.tools import need


def test_the_page_leads_to_a_linked_program(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CFLAGS", "-O0")
    first, loading, more = blocks(FORMULAS, "python")
    (program,) = blocks(FORMULAS, "c")
    (tmp_path / "formulas.py").write_text(first + more, encoding="utf-8")
    (tmp_path / "main.c").write_text(program)
    printed = ""
    for name, *arguments in commands(displayed(FORMULAS), "etagen", "make", "cc", "./program"):
        if name == "etagen":
            printed += output_of(*arguments)
        else:
            printed += run(name if "/" in name else need(name), *arguments)
    assert "They agree." in printed
    assert "k_substitute" in (tmp_path / "field" / "k.h").read_text()
    run(sys.executable, "-c", loading, env=os.environ | {"ETAGEN_CACHE": str(tmp_path / "cache")})
