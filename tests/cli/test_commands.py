"""What each command prints, and that the API does the same."""

import json
import re
import shlex
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

import etagen
from support.bundles import contents, run, runs_here, stored_options
from support.cli import flags, invoke, output_of
from support.options import EVERY, over
from support.tools import need
from support.vectors import binary_vectors


def test_the_summary_has_the_choices_the_folder_the_next_step_and_a_warning():
    summary = output_of("--field", "2^239", "--isa", "avx2", "--mode", "vertical")
    folder = Path("generated/gf2_239-avx2-vertical")
    for fact in ("x^239+x^158+1", "SEC 2", "y^2 + y = x^3 + x + 1", "4 lanes", "constant time"):
        assert fact in summary
    assert f"Wrote {len(contents(folder))} files to {folder}\n" in summary
    assert f"Next: make -C {folder} test\n" in summary
    assert re.search(r"^Security: .*broken", summary, re.M)
    assert (folder / "gf2_239.h").is_file()


def test_the_next_step_works_as_printed():
    summary = output_of("--field", "2^11", "--isa", "portable", "-o", "it's [a] $folder")
    program, *arguments = shlex.split(re.search(r"^Next: (.*)", summary, re.M)[1])
    assert ", 0 failed" in run(need(program), *arguments)


@pytest.mark.parametrize(("field", "reason"), [("2^128", "odd m"), ("2^101", "composite")])
def test_a_field_without_a_curve_says_why(field, reason):
    summary = output_of("generate", "--field", field, "--isa", "portable")
    assert re.search(rf"curve +none .*{reason}", summary)
    assert "no pairing" in summary


def test_the_default_isa_runs_here_and_is_stored_by_name():
    bundle = etagen.generate("2^8")
    options = stored_options(bundle.folder)
    assert runs_here(options["isa"])
    assert bundle.folder == Path(f"generated/gf2_8-{options['isa']}-horizontal")


@over(EVERY)
def test_the_api_and_the_command_agree(options):
    bundle = etagen.generate("2^47", Path("api"), **options)
    output_of("--field", "2^47", *flags(options), "-o", "command")
    assert contents(Path("api")) == contents(Path("command"))
    assert sorted(bundle.files) == sorted(contents(bundle.folder))
    assert bundle.report == etagen.info("2^47", **options)
    assert bundle.report.options == stored_options(bundle.folder)
    printed = json.loads(output_of("info", "--field", "2^47", *flags(options), "--json"))
    assert printed == json.loads(json.dumps(asdict(bundle.report)))


@pytest.mark.parametrize(
    ("field", "standard"),
    [("2^283", "SEC 2 and NIST, such as K-283 or B-283"), ("2^113", "SEC 2"), ("3^7", None)],
)
def test_the_group_is_called_breakable_and_not_the_standards(tmp_path, field, standard):
    options = "--isa", "portable", "--mode", "scalar", "--prefix", "k"
    summary = output_of("--field", field, *options, "-o", "k")
    for text in (summary, (tmp_path / "k/k.h").read_text().replace("\n * ", " ")):
        assert "The group of points is itself breakable" in text
        assert re.findall("not a curve of ([^:]*)", text) == [standard] * bool(standard)


def test_info_gives_reasons_counts_and_security_and_writes_nothing(tmp_path):
    request = ("info", "--field", "2^1223", "--isa", "avx2")
    report, text = json.loads(output_of(*request, "--json")), output_of(*request)
    (vector,) = [vector for vector in binary_vectors() if vector["m"] == 1223]
    assert int(report["subgroup_order"], 16) == vector["r"]
    assert (report["has_pairing"], report["constant_time"]) == (True, True)
    assert report["choices"]
    for choice in report["choices"]:
        assert f"{choice['value']} ({choice['reason']})".removesuffix(" ()") in text
    assert f"{14 * 203 + 7 * 2 + 4:,} multiplications" in text
    assert report["security"] in text
    assert list(tmp_path.iterdir()) == []


def test_list_shows_fields_curves_and_targets():
    text = output_of("list")
    assert re.search(r"2\^128 +x\^128\+x\^7\+x\^2\+x\+1 +GHASH", text)
    assert re.search(r"2\^1223 +x\^1223\+x\^255\+1 +y\^2 \+ y = x\^3 \+ x +5 +1221 bits", text)
    assert re.search(r"2\^128 +--poly x\^128\+x\^127\+x\^126\+x\^121\+1 +POLYVAL", text)
    assert re.search(r"2\^233 .* NIST B-233 and K-233", text)
    assert re.search(r"portable +yes", text)
    assert re.search(r"x86-64 +(yes|no) .* at run time", text)
    assert re.search(r"3\^m +all but portable +vertical +bitslice, comb", text)
    assert len(text.splitlines()) < 120


@pytest.mark.wide
def test_each_listed_combination_can_be_asked_for():
    combinations = json.loads(output_of("list", "--json"))["combinations"]
    assert combinations
    for row in combinations:
        for mul in row["multipliers"]:
            request = {"isa": row["isa"], "mode": row["mode"], "mul": mul}
            field = f"{row['characteristic']}^8" if row["characteristic"] else "bn:0x5"
            assert request.items() <= etagen.info(field, **request).options.items()


def test_help_names_the_commands_and_the_main_options():
    text = output_of("--help")
    for word in (
        "list",
        "info",
        "regenerate",
        "prove",
        "--field",
        "--poly",
        "--isa",
        "--mode",
        "--force",
    ):
        assert word in text
    assert len(text.splitlines()) <= 58
    assert "--field" in invoke().output
    assert re.search(r"\d+\.\d+", output_of("--version"))


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from etagen.cli import main; "
        "main(['--help'], standalone_mode=False); print(*sys.modules)"
    )
    modules = run(sys.executable, "-c", script).splitlines()[-1].split()
    assert "click" in modules
    assert {"flint", "jinja2", "rich", "etagen.api", "etagen.algebra"}.isdisjoint(modules)
