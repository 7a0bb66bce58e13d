"""Writing over a bundle: regenerate, --check, --force, and a manifest that was edited."""

import json
import re
from pathlib import Path

import pytest

import etagen
from etagen import api
from support.bundles import asked_options, contents, stored_options
from support.cli import edit_manifest, follow, invoke, output_of, refusal_of
from support.options import EVERY, over

REQUEST = (
    "--field",
    "2^11",
    "--isa",
    "portable",
    "--mode",
    "scalar",
    "--prefix",
    "k",
    "-o",
    "bundle",
)
SCALAR = {"isa": "portable", "mode": "scalar"}
MANIFEST = Path("bundle/etagen.json")


@pytest.fixture
def folder(bundles):
    """What REQUEST writes."""
    return Path(bundles.copy("2^11", SCALAR, "bundle"))


def edit_options(**changes):
    edit_manifest("bundle", **changes)


@over(EVERY)
def test_the_manifest_alone_gives_the_bundle(bundles, tmp_path, options):
    original = contents(bundles.source("2^47", options))
    Path("etagen.json").write_bytes(original["etagen.json"])
    output_of("regenerate", ".")
    assert contents(tmp_path) == original
    assert "up to date" in output_of("regenerate", ".", "--check")


@pytest.mark.parametrize(
    ("field", "options"),
    [
        ("2^128", {}),
        ("2^12", {"poly": 0x1FFF}),
        ("2^101", {}),
        ("2^233", {}),
        ("2^47", {"curve_b": 0}),
    ],
)
def test_any_kind_of_field_is_up_to_date_once_written(field, options):
    assert etagen.check(etagen.generate(field, isa="portable", **options).folder) == []


def test_check_exits_1_names_each_difference_and_writes_nothing(folder):
    (folder / "k.h").write_text("edited")
    (folder / "Makefile").unlink()
    before = contents(folder)
    result = invoke("regenerate", folder, "--check")
    assert (result.exit_code, result.stdout) == (1, "Makefile: missing\nk.h: differs\n")
    assert contents(folder) == before


@pytest.mark.parametrize("command", [REQUEST, ("regenerate", "bundle")], ids=["again", "manifest"])
def test_an_edited_file_needs_force(folder, command):
    original = contents(folder)
    (folder / "k_field.c").write_text("edited")
    (folder / "Makefile").unlink()
    (folder / "notes.txt").write_text("mine")
    before = contents(folder)
    message = refusal_of(*command)
    assert "k_field.c" in message
    assert "--force" in message
    assert contents(folder) == before
    output_of(*command, "--force")
    assert contents(folder) == original | {"notes.txt": b"mine"}


def test_a_foreign_file_needs_force():
    folder = Path("bundle")
    folder.mkdir()
    (folder / "Makefile").write_text("mine")
    assert "Makefile" in refusal_of(*REQUEST)
    assert contents(folder) == {"Makefile": b"mine"}
    output_of(*REQUEST, "--force")
    assert etagen.check(folder) == []


def test_files_of_an_earlier_request_go_unless_they_were_edited(folder):
    original = (folder / "k.h").read_text()
    (folder / "k.h").write_text("edited")
    assert "k.h" in refusal_of(*REQUEST, "--prefix", "other")
    (folder / "k.h").write_text(original)
    output_of(*REQUEST, "--prefix", "other")
    assert list(folder.glob("k*")) == []
    assert etagen.check(folder) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_manifest_survives_an_editor(folder, encoding):
    original = contents(folder)
    document = json.loads(MANIFEST.read_text(), object_pairs_hook=lambda pairs: dict(pairs[::-1]))
    MANIFEST.write_text(json.dumps(document, indent="\t"), encoding, newline="\r\n")
    assert "up to date" in output_of("regenerate", folder, "--check")
    output_of("regenerate", folder)
    assert contents(folder) == original


def test_an_edited_option_takes_effect(folder):
    edit_options(curve_b=0, cofactor=None)
    assert invoke("regenerate", folder, "--check").exit_code == 1
    output_of("regenerate", folder)
    fresh = etagen.generate("2^11", isa="portable", mode="scalar", prefix="k", curve_b=0)
    assert contents(folder) == contents(fresh.folder)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"field": None}, "No field"),
        ({"field": 11}, "must be text"),
        ({"field": "2^19", "poly": "x^11+x^2+1"}, "degree"),
        ({"poly": "x^11+1"}, "reducible"),
        ({"lanes": True}, "must be an integer"),
        ({"lanes": [4]}, "lanes"),
        ({"cofactor": 3}, "does not divide"),
        ({"prefix": "../k"}, "not a C identifier"),
        ({"prefx": "k"}, "Did you mean prefix"),
    ],
)
@pytest.mark.parametrize("check", [[], ["--check"]], ids=["write", "check"])
@pytest.mark.wide_cases("check-changes[1-7]-*")
def test_a_bad_value_in_the_manifest(folder, changes, cause, check):
    edit_options(**changes)
    before = contents(folder)
    message = refusal_of("regenerate", folder, *check)
    assert cause in message
    assert "etagen.json" in message
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("text", "cause"), [("{,}", "not JSON"), ("[]", "object"), ('{"format": 99}', "upgrade")]
)
def test_a_manifest_that_cannot_be_read(folder, text, cause):
    MANIFEST.write_text(text)
    assert cause in refusal_of("regenerate", folder)


def test_a_folder_that_is_no_bundle(tmp_path):
    assert "etagen.json" in refusal_of("regenerate", ".")
    assert "nowhere" in refusal_of("regenerate", "nowhere")
    assert list(tmp_path.iterdir()) == []


def test_the_manifest_keeps_what_was_asked_apart_from_what_was_chosen():
    etagen.generate("GF(2^11)", "bundle", isa=" Portable", mode="SCALAR", curve_b="0x0", mul="auto")
    options = json.loads(MANIFEST.read_text())["options"]
    assert options.keys() == {"field", *etagen.Options.__annotations__} - {"ring", "bindings"}
    asked = {"field": "2^11", "curve_b": 0, **SCALAR, "prefix": "gf2_11"}
    assert asked_options(Path("bundle")) == asked
    assert stored_options(Path("bundle"))["mul"] == "intmul"
    banner = "etagen --field 2^11 --curve-b 0 --isa portable --mode scalar --prefix gf2_11\n"
    assert banner in Path("bundle/gf2_11.h").read_text()


def test_native_is_stored_by_name():
    bundle = etagen.generate("2^8", isa="native")
    assert asked_options(bundle.folder)["isa"] == bundle.report.options["isa"] != "native"


@pytest.mark.parametrize("way", ["option", "edit"])
@pytest.mark.parametrize(
    ("before", "change"),
    [
        ({"field": "2^11", **SCALAR}, {"field": "2^47"}),
        ({"field": "2^11", **SCALAR}, {"field": "3^5"}),
        ({"field": "3^5", **SCALAR, "only": "field"}, {"field": "bn:0x5"}),
        ({"field": "2^11", "isa": "sse2", "mode": "horizontal"}, {"isa": "avx2"}),
        ({"field": "2^11", "isa": "sse2", "mode": "horizontal", "mul": "intmul"}, {"isa": "avx2"}),
    ],
    ids=str,
)
@pytest.mark.wide_cases("*2^47*-edit", "*intmul*-edit")
def test_a_change_gives_the_fresh_bundle_under_the_old_names(before, change, way):
    prefix = etagen.generate(output="bundle", **before).report.options["prefix"]
    if way == "edit":
        edit_options(**change)
    assert etagen.regenerate("bundle", **(change if way == "option" else {})).replaced
    fresh = etagen.generate(output="fresh", prefix=prefix, **before | change)
    assert contents(Path("bundle")) == contents(fresh.folder)


def test_every_option_can_be_left_open_again():
    asked = {"poly": "x^5+2x+2", "curve_b": 1, "cofactor": 7, "lanes": 8, "mul": "comb"}
    asked |= {"window": 2, "karatsuba": "none", "schedule": "paired", "unroll": "full"}
    asked |= {"emit": "c", "prefix": "k", "mode": "vertical"}
    etagen.generate("3^5", "bundle", isa="sse2", variable_time=True, amalgamate=True, **asked)
    output_of("regenerate", "bundle", "--only", "auto", "--pairing", "auto")
    assert asked_options(Path("bundle")).keys() >= {*asked, "variable_time", "amalgamate"}
    reopened = [f"--{name.replace('_', '-')}=auto" for name in asked]
    output_of("regenerate", "bundle", *reopened, "--no-variable-time", "--no-amalgamate")
    assert contents(Path("bundle")) == contents(etagen.generate("3^5", isa="sse2").folder)


def test_in_python_none_keeps_an_option_and_auto_opens_it():
    etagen.generate("2^8", "bundle", **SCALAR, mul="comb", amalgamate=True, prefix="AUTO")
    assert etagen.check("bundle", mul=None, amalgamate=None) == []
    etagen.regenerate("bundle", mul="auto", amalgamate="auto")
    assert asked_options(Path("bundle")) == {"field": "2^8", **SCALAR, "prefix": "AUTO"}


def test_check_takes_options(folder):
    before = contents(folder)
    assert "up to date" in output_of("regenerate", folder, "--check", "--field", "GF(2^11)")
    result = invoke("regenerate", folder, "--check", "--field", "2^47")
    assert (result.exit_code, "k.h: differs" in result.stdout) == (1, True)
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("asked", "change", "stale"),
    [
        ({"poly": "x^11+x^9+1", "mul": "comb"}, "--field=2^47", ["poly"]),
        ({"poly": "x^11+x^9+1", "cofactor": 1}, "--field=2^8", ["poly", "cofactor"]),
        ({"poly": "x^11+x^9+1", "mul": "intmul"}, "--field=3^5", ["poly", "mul"]),
        ({"window": 2}, "--mul=intmul", ["window"]),
        ({"amalgamate": True}, "--emit=nasm", ["amalgamate"]),
        ({}, "--isa=avx2", ["mode"]),
    ],
    ids=str,
)
def test_an_option_that_cannot_stay_gets_a_command_that_works(asked, change, stale):
    folder = etagen.generate("2^11", "my bundle", **SCALAR, **asked).folder
    before = contents(folder)
    message = refusal_of("regenerate", folder, change)
    assert f"asks for {' and '.join(f'--{name}' for name in stale)}, which" in message
    assert contents(folder) == before
    follow(message)
    kept = {name: value for name, value in (SCALAR | asked).items() if name not in stale}
    name, value = change.removeprefix("--").split("=")
    assert asked_options(folder) == {"field": "2^11", "prefix": "gf2_11", **kept, name: value}


def test_a_bad_option_is_not_blamed_on_the_manifest(folder):
    message = refusal_of("regenerate", folder, "--isa", "avx")
    assert "Did you mean avx2" in message
    assert "etagen.json" not in message


def test_an_edit_to_the_options_is_not_discarded(folder):
    edit_options(mul="comb")
    before = contents(folder)
    message = refusal_of(*REQUEST)
    assert contents(folder) == before
    follow(message)
    assert stored_options(folder)["mul"] == "comb"
    edit_options(window=2)
    output_of(*REQUEST, "--mul", "comb", "--window", 2)
    edit_options(window=3)
    output_of(*REQUEST, "--force")
    assert "mul" not in asked_options(folder)


@pytest.mark.parametrize("command", [REQUEST, ("regenerate", "bundle")], ids=["again", "manifest"])
def test_an_edit_to_what_was_chosen_is_not_discarded(folder, command):
    edit_manifest(folder, "chosen", mul="comb")
    assert 'under "options"' in refusal_of(*command)
    output_of(*command, "--force")
    assert etagen.check(folder) == []


def test_saving_the_manifest_in_another_form_is_no_edit(folder):
    document = json.loads(MANIFEST.read_text(), object_pairs_hook=lambda pairs: dict(pairs[::-1]))
    del document["options"]["poly"]
    MANIFEST.write_text(json.dumps(document, indent=1), "utf-8-sig", newline="\r\n")
    output_of(*REQUEST, "--mul", "comb")


@pytest.mark.parametrize(
    ("field", "other", "old"),
    [
        ("2^128", "--poly=x^128+x^127+x^126+x^121+1", "--poly x^128+x^7+x^2+x+1"),
        ("2^47", "--curve-b=0", "--curve-b 1"),
        ("bn:0x5", "--pairing=ate", "--pairing optimal-ate"),
    ],
)
@pytest.mark.wide_cases("bn:*")
def test_a_default_folder_keeps_its_field(field, other, old):
    folder = etagen.generate(field, **SCALAR).folder
    before, request = contents(folder), ("--field", field, "--isa=portable", "--mode=scalar", other)
    message = refusal_of(*request)
    assert old in message
    replacing, beside = re.findall(r"-o ([^\s;]+)", message)
    assert "Replaced" not in output_of(*request, "-o", beside)
    assert contents(folder) == before
    assert re.search(f"^Replaced .*{re.escape(old)}", output_of(*request, "-o", replacing), re.M)
    assert contents(folder) == contents(Path(beside))


def test_a_new_field_does_not_list_choices_that_nobody_asked_for():
    folder = etagen.generate("2^11", **SCALAR).folder
    assert etagen.regenerate(folder, field="2^13").replaced == "the bundle for GF(2^11)"


def test_a_default_folder_takes_another_method_for_its_field():
    assert etagen.generate("2^11", **SCALAR).replaced is None
    assert etagen.generate("2^11", **SCALAR).replaced is None
    replaced = etagen.generate("2^11", **SCALAR, mul="comb").replaced
    assert replaced == "the bundle for GF(2^11), which was made with --mul intmul"
    assert etagen.generate("2^11", **SCALAR, only="field").replaced.endswith("without --only field")
    assert etagen.generate("2^11", **SCALAR, poly="x^11+x^9+1", force=True).replaced


def test_a_change_to_the_manifest_during_a_run_is_obeyed(folder, monkeypatch):
    def render_while_another_runs(*arguments):
        monkeypatch.setattr(api, "render", render)
        etagen.regenerate(folder, mul="comb")
        return render(*arguments)

    render = api.render
    monkeypatch.setattr(api, "render", render_while_another_runs)
    etagen.regenerate(folder, field="2^47")
    assert asked_options(folder).items() >= {"field": "2^47", "mul": "comb"}.items()
