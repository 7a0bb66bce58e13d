"""Compiled libraries on disk, shared among processes and threads.

A library's name is a hash of its sources and tools. Making the sources takes seconds, so each
request has a record of where it led, under a hash of all that the generator's output depends on.
Files appear by renaming. Each has a checksum that covers its name too, so whatever is missing,
damaged or misplaced is made again.
"""

import hashlib
import json
import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from etagen.binding.facts import Facts
from etagen.binding.ownership import make_own_folder, require_own
from etagen.errors import EtagenError
from etagen.progress import Progress
from etagen.targets import host_features

if TYPE_CHECKING:
    from etagen.operations.users import UserRoutine

_TOOLS = {"CC": "cc", "NASM": "nasm"}
_FLAGS = ("CPPFLAGS", "CFLAGS", "LDFLAGS", "NASMFLAGS")
_SOURCE_SUFFIXES = (".py", ".j2", ".h", ".inc", ".c")
_LIBRARY = "library.so"


def cache_folder(given: str | os.PathLike[str] | None) -> Path:
    """Without links, which could lead elsewhere once the folder has been checked."""
    if given is None and not (given := os.environ.get("ETAGEN_CACHE")):
        from platformdirs import user_cache_path

        given = user_cache_path("etagen")
    if not isinstance(given, str | os.PathLike) or given == "":
        raise EtagenError("cache must name a folder.")
    return Path(os.path.realpath(Path(given).expanduser()))


def fetch(
    root: Path, options: Mapping[str, object], progress: Progress
) -> "tuple[Path, Facts, Sequence[UserRoutine]]":
    """The library for this request, built if need be.

    Formulas may import or read anything, so only running them tells which library they give.
    """
    tools = _toolchain()
    request = [sorted(options.items()), _generator(), sorted(host_features()), tools]
    record = root / "requests" / f"{_digest(request)}.json"
    if "formulas" not in options and (found := _follow(record, root)):
        return *found, ()

    from etagen.binding.compiling import Recipe

    recipe = Recipe.of(options, progress)
    folder = root / "libraries" / _digest([recipe.files, recipe.loops, tools])
    try:
        make_own_folder(root, folder)
        make_own_folder(root, record.parent)
        with _locked(folder):
            if not _is_whole(folder, root):
                with _workshop(folder) as workshop:
                    _install(recipe.compile(workshop), folder)
        entry = {"library": folder.name, "facts": asdict(recipe.facts)}
        _replace(record, json.dumps({**entry, "checksum": _digest([record.name, entry])}))
    except OSError as error:
        raise EtagenError(
            f"Cannot write to the cache {root}: {error.strerror}. "
            "Name another folder in cache= or ETAGEN_CACHE."
        ) from None
    return folder / _LIBRARY, recipe.facts, recipe.formulas


def _follow(record: Path, root: Path) -> tuple[Path, Facts] | None:
    """The facts give the sizes of the types, so a wrong digit in them gives wrong results."""
    try:
        require_own(root, record)
        entry = json.loads(record.read_bytes())
        if entry.pop("checksum") != _digest([record.name, entry]):
            return None
    except EtagenError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None
    folder = root / "libraries" / entry["library"]
    return (folder / _LIBRARY, Facts(**entry["facts"])) if _is_whole(folder, root) else None


def _is_whole(folder: Path, root: Path) -> bool:
    """Loading a truncated library would kill the process."""
    library, checksum = folder / _LIBRARY, folder / "sha256"
    try:
        require_own(root, library)
        require_own(root, checksum)
        return checksum.read_bytes() == _checksum(library, folder).encode()
    except OSError:
        return False


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock

    with FileLock(folder / "lock"):
        yield


@contextmanager
def _workshop(folder: Path) -> Iterator[Path]:
    """A new folder each time, since the compilers of a killed process may still be writing."""
    for abandoned in folder.glob("building-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory("", "building-", folder, ignore_cleanup_errors=True) as name:
        yield Path(name)


def _install(built: Path, folder: Path) -> None:
    checksum = _checksum(built, folder)
    built.chmod(0o755)
    built.replace(folder / _LIBRARY)
    _replace(folder / "sha256", checksum)


def _replace(path: Path, text: str) -> None:
    draft = path.with_name(f"draft-{os.urandom(8).hex()}")
    draft.touch(0o644)
    draft.write_text(text, "utf-8")
    draft.replace(path)


def _toolchain() -> list[object]:
    """The tools are known by their files, so that a warm load starts no process."""
    commands = [os.environ.get(name, "").split() or [tool] for name, tool in _TOOLS.items()]
    flags = [os.environ.get(name) for name in _FLAGS]
    is_tuned = "native" in repr([commands, flags])
    return [
        [sys.platform, platform.machine(), platform.libc_ver()],
        [[word, _program(word)] for command in commands for word in command],
        flags,
        sorted(host_features()) if is_tuned else None,
    ]


def _program(name: str) -> list[object] | None:
    if (found := shutil.which(name)) is None:
        return None
    path = Path(found).resolve()
    return [str(path), path.stat().st_size, path.stat().st_mtime_ns]


@cache
def _generator() -> str:
    """A hash of its own text: the version number stays the same while a checkout changes."""
    digest = hashlib.sha256()
    for package in ("etagen", "etagen.templates", "etagen.runtime"):
        for path in sorted(Path(str(files(package))).rglob("*")):
            if path.suffix in _SOURCE_SUFFIXES:
                digest.update(path.name.encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()


def _checksum(library: Path, folder: Path) -> str:
    return hashlib.sha256(folder.name.encode() + library.read_bytes()).hexdigest()


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
