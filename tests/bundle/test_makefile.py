"""What a bundle's Makefile builds follows the tools and their flags."""

import os
import shutil

import pytest

import etagen
from support.bundles import attempt, run
from support.tools import need, need_tools_for

PORTABLE = {"isa": "portable", "only": "field"}
AWKWARD = r"""-O0 -DA='"it'\''s  #1, (100%)"' -DB='"$$x\n"' """


def make(folder, *arguments):
    return run(need("make"), "--no-print-directory", "-C", folder, *arguments)


def is_current(folder, *arguments):
    return attempt(need("make"), "-q", "-C", folder, *arguments).returncode == 0


def times(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def compilers_of(folder, name):
    text = run(need("readelf"), "-p", ".comment", folder / name)
    return {compiler for compiler in ("GCC", "clang") if compiler in text}


@pytest.fixture
def folder(bundles, tmp_path, monkeypatch):
    for name in ("CC", "CFLAGS"):
        monkeypatch.delenv(name, raising=False)
    return bundles.copy("2^8", PORTABLE, tmp_path / "k")


def test_another_compiler_builds_everything_again(folder):
    make(folder, "-j4", "test", "shared", f"CC={need('gcc')}", "CFLAGS=-O0")
    # A coarse or wrong clock must not matter.
    for path in [folder / "libk.a", *folder.glob("build/*")]:
        os.utime(path, (2**32, 2**32))
    make(folder, "-j4", "test", f"CC={need('clang')}", "CFLAGS=-O0")
    assert compilers_of(folder, "libk.a") == {"clang"}
    assert "clang" in compilers_of(folder, "build/selftest")
    assert not (folder / "build/libk.so").exists()


def test_a_new_compiler_under_the_old_name_counts(folder, tmp_path):
    for compiler, mark in (("gcc", "GCC"), ("clang", "clang")):
        (link := tmp_path / "cc").unlink(missing_ok=True)
        link.symlink_to(need(compiler))
        make(folder, f"CC={link}", "CFLAGS=-O0")
        assert compilers_of(folder, "libk.a") == {mark}


@pytest.mark.parametrize(
    ("field", "options", "changes"),
    [
        ("2^7", {"isa": "portable"}, ["CPPFLAGS=-DX", "LDFLAGS=-s", "AR=llvm-ar", "THREADS="]),
        ("2^8", {"isa": "sse2", "emit": "nasm"}, ["NASMFLAGS=-g", "NASM=yasm", "FORMAT=win64"]),
        ("2^8", {"isa": "sse2", "emit": "peachpy"}, ["PEACHPY_PYTHON=other", "FORMAT=mach-o"]),
    ],
)
def test_each_setting_counts_and_asking_changes_nothing(bundles, tmp_path, field, options, changes):
    need_tools_for(options.get("emit", "c"))
    folder, flags = bundles.copy(field, options, tmp_path / "k"), f"CFLAGS={AWKWARD}"
    make(folder, "-n", flags)
    assert not (folder / "build").exists()
    make(folder, flags)
    before = times(folder)
    for change in [*changes, flags.replace("  ", " ")]:
        assert not is_current(folder, flags, change)
        listed = make(folder, "-n", flags, change)
        assert all(f"-o build/{path.name}" in listed for path in folder.glob("build/*.o"))
    assert is_current(folder, flags)
    assert times(folder) == before


def test_a_failed_build_leaves_no_old_object(folder):
    make(folder, "CFLAGS=-O0")
    assert attempt(need("make"), "-C", folder, "CFLAGS=--no-such-flag").returncode != 0
    assert [*folder.glob("build/*.o"), *folder.glob("*.a")] == []


def test_install_takes_what_was_built_unless_told_otherwise(folder, tmp_path, monkeypatch):
    prefix = f"PREFIX={tmp_path}/usr"
    make(folder, f"CC={need('clang')}", f"CFLAGS={AWKWARD}")
    before = times(folder)
    assert need("clang") in make(folder, "install", prefix)
    assert before.items() <= times(folder).items()

    monkeypatch.setenv("CFLAGS", "-O0 -DNEW")
    assert "-DNEW -fPIC" in make(folder, "install", prefix)
    assert compilers_of(tmp_path, "usr/lib/libk.a") == {"clang"}
    make(folder, "install", prefix, f"CC={need('gcc')}")
    assert compilers_of(tmp_path, "usr/lib/libk.a") == {"GCC"}

    make(folder, "clean")
    assert list((folder / "build").iterdir()) == []


def test_install_needs_no_record_of_a_setting_that_is_new(folder, tmp_path):
    need_tools_for("nasm")
    make(folder, "CFLAGS=-O0")
    etagen.generate("2^8", folder, isa="sse2", emit="nasm", prefix="k")
    assert "nasm -f" in make(folder, "install", f"PREFIX={tmp_path}/usr")


@pytest.mark.skipif(not shutil.which("bmake"), reason="BSD's make is not installed")
def test_bsd_make_is_told_to_use_gnu_make(folder):
    assert "needs GNU make" in attempt("bmake", cwd=folder).stderr


def test_peachpy_files_and_the_named_make(tmp_path, monkeypatch):
    need_tools_for("peachpy")
    folder, cmake, log = tmp_path / "k", need("cmake"), tmp_path / "log"
    etagen.generate("2^8", folder, isa="sse2", emit="peachpy", prefix="k")
    (script := tmp_path / "my-make").write_text(f'#!/bin/sh\necho "$@" >>{log}\nexec make "$@"\n')
    script.chmod(0o755)

    configure = cmake, "-S", folder, "-B", tmp_path / "build"
    assert "needs GNU make" in attempt(*configure, "-DMAKE_PROGRAM=false").stderr
    monkeypatch.setenv("MAKE", str(script))
    run(*configure)
    run(cmake, "--build", tmp_path / "build", "--target", "k", "-j", 2)
    assert "k_leaves.o" in log.read_text()
    make(folder, "CFLAGS=-O0")
    for library in (tmp_path / "build/libk.a", folder / "libk.a"):
        assert "k_x1_mul" in run(need("nm"), "--defined-only", library).split()
