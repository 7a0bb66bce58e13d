"""Runs cases one after another, and keeps the bundles of those that fail."""

import shutil
import subprocess
import time
import traceback
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from sweep import trial

_LINES_OF_A_FAILURE = 25


def sweep(cases, count, kept, say, *, builds=True):
    """Goes on until `count` of these numbered cases have been built or have failed."""
    tally = Counter(built=0, refused=0, skipped=0, failed=0)
    for number, case in cases:
        say(f"case {number}: {case.compiler} {case.level}")
        start = time.monotonic()
        with TemporaryDirectory(prefix="etagen-sweep-") as parent:
            folder = Path(parent) / "bundle"
            outcome = _attempt(case, folder, tally, lambda line: say(f"  {line}"), builds)
            if outcome == "failed" and folder.exists():
                shutil.copytree(folder, kept / str(number), dirs_exist_ok=True)
                say(f"  The bundle is in {kept / str(number)}")
        say(f"  {outcome} in {time.monotonic() - start:.1f} s")
        if outcome in ("built", "skipped", "failed"):
            tally[outcome] += 1
        if tally["built"] + tally["failed"] == count:
            break
    return tally


def _attempt(case, folder, tally, say, builds):
    try:
        refusals, is_written = trial.generate(case.options, folder, say)
        tally["refused"] += refusals
        if not is_written:
            return "given up"
        trial.prove(folder)
        if builds:
            trial.check(case, folder)
    except pytest.skip.Exception as reason:
        say(reason)
        return "skipped"
    except (AssertionError, subprocess.TimeoutExpired) as breach:
        lines = str(breach).splitlines()[:_LINES_OF_A_FAILURE] or traceback.format_exc().split("\n")
    except Exception:
        lines = traceback.format_exc().splitlines()[-_LINES_OF_A_FAILURE:]
    else:
        return "built"
    for line in lines:
        say(line)
    return "failed"
