"""etagen_add_library runs etagen when it must, and only then."""

import shutil
import sys
from pathlib import Path

import pytest

from support.bundles import CHECKOUT, attempt, run, stored_options
from support.cli import output_of
from support.tools import need, need_tools_for

ETAGEN = Path(sys.executable).with_name("etagen")


def configure(arguments, etagen=ETAGEN):
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(user C)\n"
        f'set(ETAGEN_EXECUTABLE "{etagen}")\ninclude("{output_of("cmake-module").strip()}")\n'
        f"etagen_add_library(k {arguments})\n"
        f'add_executable(main "{CHECKOUT}/examples/vendoring/main.c")\n'
        "target_link_libraries(main PRIVATE k::k)\n"
    )
    return attempt(need("cmake"), "-B", "build")


def build_generates():
    return "Generating k" in run(need("cmake"), "--build", "build")


def test_it_runs_again_when_the_options_or_etagen_change(tmp_path):
    package = tmp_path / "site/etagen"
    for source, name in (("generator/etagen", ""), ("templates",) * 2, ("runtime",) * 2):
        shutil.copytree(CHECKOUT / source, package / name)
    command = tmp_path / "etagen"
    command.write_text(f'#!/bin/sh\nPYTHONPATH="{package.parent}" exec "{ETAGEN}" "$@"\n')
    command.chmod(0o755)

    assert configure("--field 2^8 --isa portable", command).returncode == 0
    assert not Path("build/etagen/k/k.c").exists()
    assert build_generates()
    assert not build_generates()

    assert configure("--field 2^8 --isa portable --poly x^8+x^4+x^3+x^2+1", command).returncode == 0
    assert build_generates()
    assert stored_options(Path("build/etagen/k"))["poly"] == "x^8+x^4+x^3+x^2+1"

    with (package / "templates/common/field.c.j2").open("a") as template:
        template.write("/* a new release */\n")
    assert build_generates()
    assert "a new release" in Path("build/etagen/k/k.c").read_text()
    assert run("build/main") == "k works\n"


def test_it_builds_assembly():
    need_tools_for("nasm")
    assert configure("--field 2^8 --isa sse2 --emit nasm").returncode == 0
    run(need("cmake"), "--build", "build")
    assert run("build/main") == "k works\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("--field 2^8 --prefix j", "Leave them out"), ("--field 5^3 --emit=nasm", "did not generate")],
)
def test_a_bad_call_is_refused(arguments, message):
    result = configure(arguments)
    assert result.returncode != 0
    assert message in result.stderr
