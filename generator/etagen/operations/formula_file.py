"""The file of --formulas: running it, finding its public routines, and placing its mistakes."""

import linecache
import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cached_property
from pathlib import Path
from types import CodeType, ModuleType

from etagen.errors import EtagenError, FormulaError
from etagen.language.routines import Formula

_MODULE = "etagen_formulas"
_LONGEST_LINE = 200


class FormulaFile:
    """It is code. So only a command or a call makes one, and never anything that was stored."""

    def __init__(self, path: object) -> None:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise EtagenError("--formulas must name a Python file, such as formulas.py.")
        self.shown = os.fsdecode(path)
        whole = Path(self.shown).absolute()
        self._path, self._folder = str(whole), str(whole.parent)
        self._modules: dict[str, ModuleType] = {}

    def __str__(self) -> str:
        """Its name, fit for a comment and a command."""
        return re.sub(r"^-|[^\w.-]", "_", Path(self._path).name, flags=re.ASCII)[-60:]

    @cached_property
    def routines(self) -> dict[str, Formula]:
        """The public ones, by their names in the file."""
        try:
            source = Path(self._path).read_bytes()
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise EtagenError(f"Cannot read --formulas {self.shown}: {reason}.") from None
        module = self._modules[_MODULE] = ModuleType(_MODULE)
        module.__file__ = self._path
        linecache.checkcache()
        with self.running():
            if b"\0" in source:
                raise FormulaError("This file is not text in UTF-8. Save it as that.")
            exec(compile(source, self._path, "exec", dont_inherit=True, optimize=0), vars(module))
        found = {
            name: own
            for name, own in vars(module).items()
            if isinstance(own, Formula) and own.is_users and not name.startswith("_")
            # One that was imported under its own name belongs to the other file.
            if own.function.__module__ == _MODULE or own.title != name
        }
        if not found:
            raise FormulaError(
                f"{self.shown} has no public routine. Write @routine above a function whose name "
                "has no leading underscore."
            )
        return found

    @contextmanager
    def running(self, formula: Formula | None = None) -> Iterator[None]:
        """Its code runs inside. It can import its neighbours, and whatever it raises is placed."""
        before, writes_bytecode = dict(sys.modules), sys.dont_write_bytecode
        sys.modules |= self._modules
        sys.path.append(self._folder)
        sys.dont_write_bytecode = True
        try:
            with redirect_stdout(sys.stderr):
                yield
        except (Exception, SystemExit) as error:
            raise self._placed(error, formula.function.__code__ if formula else None) from None
        finally:
            sys.dont_write_bytecode = writes_bytecode
            sys.path.remove(self._folder)
            # Forgotten, so that a later request sees an edit.
            for name in sys.modules.keys() - before.keys():
                if self._is_own(getattr(sys.modules[name], "__file__", None) or ""):
                    self._modules[name] = sys.modules.pop(name)

    def _is_own(self, path: str) -> bool:
        parts = Path(path).parts
        is_installed = "site-packages" in parts or path.startswith(
            (sys.base_prefix + "/lib", _ETAGEN)
        )
        return path == self._path or (path.startswith(self._folder + os.sep) and not is_installed)

    def _placed(self, error: BaseException, code: CodeType | None) -> FormulaError:
        frames = traceback.extract_tb(error.__traceback__)
        places = [(f.filename, f.lineno or 0) for f in frames if self._is_own(f.filename)]
        text = str(error) if isinstance(error, EtagenError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and self._is_own(error.filename or ""):
            places, text = [(str(error.filename), error.lineno or 0)], f"SyntaxError: {error.msg}"
        for blamed in (getattr(error, "code_at_fault", None), None if places else code):
            if blamed and self._is_own(blamed.co_filename):
                places = [(blamed.co_filename, _line_of_def(blamed))]
                break
        path, line = places[-1] if places else (self._path, 0)
        shown = self.shown if path == self._path else path
        source = linecache.getline(path, line).strip()[:_LONGEST_LINE]
        return FormulaError(
            f"{shown}{f':{line}' * bool(line)}: {text}" + f"\n    {source}" * bool(source)
        )


_ETAGEN = str(Path(__file__).parents[1]) + os.sep


def _line_of_def(code: CodeType) -> int:
    """Python counts a function from its first decorator."""
    line = code.co_firstlineno
    while linecache.getline(code.co_filename, line).lstrip().startswith("@"):
        line += 1
    return line
