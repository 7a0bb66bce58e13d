"""What the crate and the Go module cost: batches over their C calls, and bellman's Groth16."""

import shutil
from functools import cache
from pathlib import Path

from benchmarks import bundles
from benchmarks.machine import BUILD, ROOT
from benchmarks.process import run
from benchmarks.python_calls import summary
from benchmarks.rows import Figure, NoFigureError

_CONSTRAINTS = "16000"
_CARGO = ("cargo", "run", "--quiet", "--release")


def batch_over_c(options: str, language: str, task: str) -> Figure:
    command = _CARGO if language == "rust" else ("go", "run", ".")
    lines = _output(options, ROOT / "benchmarks" / "callers" / language, *command)
    return summary([float(word) for words in lines if words[0] == task for word in words[1:]])


def groth16(options: str, curve: str, verb: str) -> Figure:
    """In milliseconds, on one thread. The program fails unless both curves give one proof."""
    lines = _output(options, ROOT / "examples" / "groth16", *_CARGO, _CONSTRAINTS)
    return Figure(next(float(words[3]) for words in lines if words[:2] == [curve, verb]))


@cache
def _output(options: str, project: Path, *command: str) -> list[list[str]]:
    if not shutil.which(command[0]):
        raise NoFigureError("skipped", f"{command[0]} is missing (make tools)")
    folder = shutil.copytree(project, BUILD / "bindings" / project.name, dirs_exist_ok=True)
    shutil.rmtree(folder / "k", ignore_errors=True)
    shutil.copytree(bundles.generate(options).folder, folder / "k")
    if command[0] == "cargo" and (fetched := run("cargo", "fetch", folder=folder)).code != 0:
        raise NoFigureError("skipped", f"cannot fetch the crates: {fetched.errors.strip()}")
    output = run(*command, folder=folder).checked(" ".join(command)).output
    return [line.split() for line in output.splitlines()]
