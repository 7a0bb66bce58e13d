"""System tools that some tests need."""

import os
import platform
import shutil
import subprocess
from functools import cache

import pytest

DEBIAN_PACKAGES = {
    "aarch64-linux-gnu-gcc": "gcc-aarch64-linux-gnu",
    "addr2line": "binutils",
    "arm-linux-gnueabihf-gcc": "gcc-arm-linux-gnueabihf",
    "bash": "bash",
    "bochs-bin": "bochs",
    "cargo": "cargo-web",
    "cc": "gcc",
    "clang": "clang",
    "cmake": "cmake",
    "fish": "fish",
    "g++": "g++",
    "gcc": "gcc",
    "git": "git",
    "go": "golang-go",
    "gofmt": "golang-go",
    "gp": "pari-gp",
    "make": "make",
    "ld.lld": "lld",
    "lld": "lld",
    "llvm-mca": "llvm",
    "llvm-nm": "llvm",
    "llvm-objdump": "llvm",
    "llvm-readobj": "llvm",
    "llvm-symbolizer": "llvm",
    "nasm": "nasm",
    "nm": "binutils",
    "objcopy": "binutils",
    "objdump": "binutils",
    "pkg-config": "pkgconf",
    "qemu-aarch64": "qemu-user",
    "qemu-arm": "qemu-user",
    "qemu-s390x": "qemu-user",
    "qemu-x86_64": "qemu-user",
    "readelf": "binutils",
    "riscv64-linux-gnu-gcc": "gcc-riscv64-linux-gnu",
    "size": "binutils",
    "s390x-linux-gnu-gcc": "gcc-s390x-linux-gnu",
    "valgrind": "valgrind",
    "wine": "wine",
    "x86_64-linux-gnu-gcc": "gcc",
    "x86_64-w64-mingw32-gcc": "gcc-mingw-w64-x86-64-win32",
    "zsh": "zsh",
}


def missing(reason):
    """Skip the test; under CI, where everything is installed, fail it."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def need(tool):
    """The path of a tool that the test cannot do without."""
    path = shutil.which(tool)
    if path is None:
        missing(f"{tool} is missing: install the package {DEBIAN_PACKAGES[tool]} (make tools)")
    return path


@cache
def _has_peachpy():
    pythons = filter(None, map(shutil.which, ("python3", "/usr/bin/python3")))
    commands = ([python, "-c", "import peachpy.x86_64"] for python in pythons)
    return any(subprocess.run(c, capture_output=True).returncode == 0 for c in commands)


def need_tools_for(emit):
    """What a bundle in this language needs besides a C compiler."""
    if emit != "c" and platform.machine().lower() not in ("x86_64", "amd64"):
        pytest.skip("this machine's compilers do not link x86-64 assembly")
    if emit == "nasm":
        need("nasm")
    if emit == "peachpy" and not _has_peachpy():
        missing("PeachPy is missing: install the package python3-peachpy (make tools)")
