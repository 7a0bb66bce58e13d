"""Generates, builds and runs bundles, and keeps what it made for the session."""

import fcntl
import hashlib
import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

import etagen
from support.driver import Driver
from support.machines import Machine, Qemu, machine_for, need_compiler_for
from support.machines import runs_here as runs_here
from support.options import EVERY, SAMPLE_FIELD, TERNARY_FIELD
from support.tools import need, need_tools_for

STRICT = ("-Wall", "-Wextra", "-Wpedantic", "-Werror")
CHECKOUT = Path(__file__).parents[2]

_DRIVER = Path(__file__).with_name("driver.c")
_MAKE_VARIABLES = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL")


def attempt(*command, **keywords):
    """Run a command, untouched by any make that runs the tests."""
    environment = {name: v for name, v in os.environ.items() if name not in _MAKE_VARIABLES}
    keywords = {"env": environment, "text": True, "timeout": 900, **keywords}
    return subprocess.run(list(map(str, command)), capture_output=True, **keywords)


def run(*command, **keywords):
    """The output of a command that must succeed."""
    result = attempt(*command, **keywords)
    assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
    return result.stdout


def emulator(model):
    return Qemu(model).launcher()


def launcher(isa):
    """What goes before a program for this ISA, so that it runs on this machine."""
    return machine_for(isa).launcher()


def contents(folder):
    """The bytes of each file, by its path in the folder."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def stored_options(folder):
    return json.loads((folder / "etagen.json").read_text())["chosen"]


def asked_options(folder):
    """Without those that were left open."""
    options = json.loads((folder / "etagen.json").read_text())["options"]
    return {name: value for name, value in options.items() if value is not None}


def plant(folder, function, statement):
    """Add a statement at the end of a function of the bundle, after any wiping."""
    definition = re.compile(rf"^(void {function}\([^;{{]*\{{\n.*?)^\}}", re.M | re.S)
    (path,) = [path for path in folder.glob("*.c") if definition.search(path.read_text())]
    path.write_text(definition.sub(lambda match: f"{match[1]}{statement}\n}}", path.read_text()))


def _usual_name(compiler):
    """Where cc is gcc they share a folder, in which a change of CC would build everything again."""
    is_cc = compiler == "gcc" and Path(need("gcc")).samefile(need("cc"))
    return "cc" if is_cc else compiler


@dataclass(frozen=True)
class Build:
    """A bundle's folder, and how to compile it. Any warning is an error."""

    folder: Path
    compiler: str = "cc"
    flags: str = "-O0"
    only_on: Machine | None = None

    @property
    def machine(self):
        return self.only_on or machine_for(self.isa)

    @property
    def isa(self):
        return stored_options(self.folder)["isa"]

    @property
    def library(self):
        return self.folder / f"lib{stored_options(self.folder)['prefix']}.a"

    def make(self, *arguments):
        """Run the bundle's own Makefile, which may fail."""
        need_compiler_for(self.isa)
        need_tools_for(stored_options(self.folder)["emit"])
        macros = f"-D{stored_options(self.folder)['prefix'].upper()}_"
        needed = [flag.replace("-DK_", macros) for flag in self.machine.flags]
        settings = {
            "CC": self.machine.compiler(_usual_name(self.compiler)),
            "CFLAGS": [self.flags, *STRICT, *needed],
            "RUN": self.machine.launcher(),
        }
        variables = [f"{name}={' '.join(words)}" for name, words in settings.items()]
        with locked(self.folder):
            return attempt(need("make"), "-s", "-C", self.folder, *variables, *arguments, input="")

    def make_library(self):
        result = self.make(self.library.name)
        assert (result.returncode, result.stderr) == (0, ""), result.stderr
        return self

    def copy(self, destination):
        """A folder of the test's own, in which make compiles only what the test edits."""
        with locked(self.folder):
            return shutil.copytree(
                self.folder, destination, ignore=shutil.ignore_patterns("driver")
            )

    def start(self, *modes, offset=8, under=None):
        """Start the driver. By default arguments have the least alignment that is allowed."""
        program, machine = self.folder / "driver", self.machine
        if not machine.is_interactive:
            _self_test_once(self)
            pytest.skip(f"only the self-test ran: the emulator of {self.isa} cannot run the driver")
        with locked(self.folder):
            if not program.exists() or program.stat().st_mtime < self.library.stat().st_mtime:
                # Bound at once, since a lazy binding would count as the bundle's use of stack.
                link = [self.library, "-Wl,--wrap=malloc,-z,now", "-o", program]
                compiler = [*machine.compiler("cc"), *machine.flags]
                run(*compiler, "-std=c99", *STRICT, "-I", self.folder, _DRIVER, *link)
        under = machine.launcher() if under is None else under
        return Driver([*under, program, f"offset={offset}", *modes])


@cache
def _self_test_once(build):
    result = build.make("test")
    assert ", 0 failed" in result.stdout, result.stdout + result.stderr


class Bundles:
    def __init__(self, root):
        root.mkdir(exist_ok=True)
        self._root = root

    def source(self, field, options):
        """The folder of a bundle, whose prefix is k unless given. It is shared: do not edit it."""
        options = {"prefix": "k", **options}
        folder = self._folder(field, options)
        with locked(folder):
            if not folder.exists():
                etagen.generate(field, folder, **options)
        return folder

    def copy(self, field, options, destination):
        """A folder of the test's own."""
        return shutil.copytree(self.source(field, options), destination, dirs_exist_ok=True)

    def build(self, field, options, compiler="cc", flags="-O0"):
        """A bundle with its library built."""
        folder = self._folder(field, options, os.path.realpath(need(compiler)), flags)
        with locked(folder):
            if not folder.exists():
                self.copy(field, options, folder)
        return Build(folder, compiler, flags).make_library()

    def in_one_file(self, field, options, compiler="cc", flags="-O0"):
        """For tests of the mathematics. C is amalgamated, which halves the time to build it."""
        is_built_anyway = field in (SAMPLE_FIELD, TERNARY_FIELD) and options in EVERY.values()
        if options.get("emit", "c") == "c" and not is_built_anyway:
            options = options | {"amalgamate": True}
        return self.build(field, options, compiler, flags)

    def _folder(self, field, *key):
        digest = hashlib.sha256(json.dumps([field, *key], sort_keys=True).encode()).hexdigest()
        return self._root / f"{re.sub('[:^]', '_', field)}-{digest[:12]}"


def locked(folder):
    """A file that keeps other workers off the folder until it is closed."""
    lock = folder.with_name(f"{folder.name}.lock").open("w")
    fcntl.flock(lock, fcntl.LOCK_EX)
    return lock
