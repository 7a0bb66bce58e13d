"""The commands, options and C names that a page mentions exist."""

import re

import pytest

from etagen.cli import main
from manual.pages import PAGES, blocks, commands, displayed, over, spans

SAMPLES = {"2^47": {"mode": "vertical"}, "3^17": {}, "bls12-381": {}, "2^8": {"isa": "x86-64"}}
"""Between them, their headers have every section."""


def unknown_options(page):
    """Only of text that begins with etagen or with an option: the rest is other programs'."""
    known = {"--help"}
    for command in (main, *main.commands.values()):
        known.update(
            name
            for parameter in command.params
            for name in (*parameter.opts, *parameter.secondary_opts)
        )
    ours = [text for text in spans(page) + displayed(page) if re.match(r"etagen |--", text)]
    return set(re.findall(r"(?<![\w-])--[a-z][\w-]*", " ".join(ours))) - known


def unknown_commands(page):
    named = {words[1] for words in commands(spans(page), "etagen") if words[1:]}
    return {name for name in named if not name.startswith("-")} - set(main.commands)


def unknown_c_names(page, known):
    """A name that ends in _ stands for a family, and one with an extension is a file."""
    code = " ".join(spans(page) + displayed(page) + blocks(page, "c"))
    return {
        name
        for name in re.findall(r"\b[kK]_\w+\b(?!\.\w)", code)
        if name not in known and not (name[-1] == "_" and any(k.startswith(name) for k in known))
    }


@pytest.fixture(scope="module")
def c_names(bundles):
    """What the public header declares, and the switches of the build."""
    names = {"k_butterfly", "k_butterfly_many", "k_pair"}  # From the manual's own formulas.
    for field, options in SAMPLES.items():
        folder = bundles.source(field, {"isa": "portable", **options})
        header = re.sub(r"/\*.*?\*/", "", (folder / "k.h").read_text(), flags=re.S)
        names.update(re.findall(r"\b[kK]_\w+", header))
        for path in folder.glob("*.[ch]"):
            names.update(re.findall(r"(?:defined\(|#ifn?def )(K_\w+)", path.read_text()))
            names.add(path.stem)  # For the families of names inside a bundle.
        names.update(re.findall(r"option\((K_\w+)", (folder / "CMakeLists.txt").read_text()))
    return names


@over(PAGES)
def test_what_a_page_names_exists(page, c_names):
    assert unknown_commands(page) | unknown_options(page) | unknown_c_names(page, c_names) == set()


def test_what_does_not_exist_is_found(tmp_path, c_names):
    page = tmp_path / "a.md"
    page.write_text("`etagen lust` `--isa` `--iza` `cmake --build` `k_fe_` `k_fe_mull` `k_a.c`")
    assert unknown_commands(page) == {"lust"}
    assert unknown_options(page) == {"--iza"}
    assert unknown_c_names(page, c_names) == {"k_fe_mull"}
