"""Each page's commands work, in their order, in an empty folder.

These take minutes, and are not run:
- `etagen bench` and `etagen tune` are parsed. tests/cli runs them on small fields.
- For a make without -C, or one into the checkout, the Makefile must have the targets and the
  variables. That goes for a make in running text too. tests/examples builds the examples.
- Another page does not write one of the README's bundles again.

A bundle is built without optimisation, which is several times as quick.
"""

import re
from pathlib import Path

import pytest

from etagen.cli import main
from manual.pages import PLAIN_PAGES, commands, displayed, over, spans
from support.bundles import CHECKOUT, Build
from support.cli import invoke, output_of

README = CHECKOUT / "README.md"
TINY_FIELD = "2^47"
ONLY_PARSED = ("bench", "tune")
VARIABLES_OF_MAKE = ("CC", "CFLAGS")


def run_etagen(arguments):
    """A synopsis gets a tiny field for its dots, a bundle for DIR, and the first of a|b."""
    arguments = [TINY_FIELD if word == "..." else word.partition("|")[0] for word in arguments]
    if "DIR" in arguments:
        output_of("--field", TINY_FIELD, "--isa", "portable", "-o", "DIR")
    if arguments[0] in ONLY_PARSED:
        main.commands[arguments[0]].make_context(arguments[0], arguments[1:])
        return
    result = invoke(*arguments)
    assert result.exit_code == 0, f"{arguments}: {result.output}"


def makefile_has(path, arguments):
    text = path.read_text()
    targets = " ".join(re.findall(r"^([^\s#][^:=\n]*):(?!=)", text, re.M)).split()
    variables = [*re.findall(r"\$[({](\w+)", text), *VARIABLES_OF_MAKE]
    return all(
        word.partition("=")[0] in variables if "=" in word else word in targets
        for word in arguments
    )


def check_make(arguments, bundle):
    if arguments[:1] != ["-C"]:
        makefiles = CHECKOUT / "Makefile", bundle / "Makefile"
    else:
        makefiles, arguments = [CHECKOUT / arguments[1] / "Makefile"], arguments[2:]
    assert any(makefile_has(path, arguments) for path in makefiles), f"make has no {arguments}"


def run_make(arguments, bundle):
    # The checkout's generated/ must not stand in for a bundle that the page did not write.
    if arguments[:1] != ["-C"] or arguments[1].startswith("examples"):
        check_make(arguments, bundle)
        return
    folder, rest = Path(arguments[1]).resolve(), arguments[2:]
    assert folder.exists(), f"No command before wrote {arguments[1]}."
    if set(rest) <= {"test"}:
        result = Build(folder).make(*rest)
        assert result.returncode == 0, result.stdout + result.stderr
    else:  # It may take long, or install into the system.
        assert makefile_has(folder / "Makefile", rest)


def repeats(page):
    """The README's commands that write into a default folder, if this page uses no such folder."""
    if page == README or any("generated/" in line for line in displayed(page)):
        return []
    shown = commands(displayed(README), "etagen")
    return [words[1:] for words in shown if words[1] == "--field" and "-o" not in words]


def follow(page, bundle):
    for program, *arguments in commands(displayed(page), "etagen", "make"):
        if program == "make":
            run_make(arguments, bundle)
        elif arguments not in repeats(page):
            run_etagen(arguments)
    for _, *arguments in commands(spans(page), "make"):
        is_elsewhere = arguments[:1] == ["-C"] and not (CHECKOUT / arguments[1]).exists()
        check_make(arguments[2:] if is_elsewhere else arguments, bundle)


@pytest.fixture
def bundle(bundles, tmp_path, monkeypatch):
    """Any one, for its Makefile. The test runs in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return bundles.source(TINY_FIELD, {"isa": "portable"})


@over(PLAIN_PAGES)
def test_the_commands_work(page, bundle):
    follow(page, bundle)


@pytest.mark.parametrize(
    "line",
    ["etagen --field 2^1", "make -C generated/none test", "make tset", "make fuzz MINUTES=1"],
)
def test_a_wrong_command_is_found(tmp_path, bundle, line):
    page = tmp_path / "a.md"
    page.write_text(f"Run:\n\n    {line}   # a remark\n")
    with pytest.raises(AssertionError):
        follow(page, bundle)
