"""What must hold of one case. A breach is an AssertionError."""

import shlex

from support.bundles import Build, attempt, emulator, stored_options
from support.cli import flags, invoke
from support.options import PROCESSORS
from sweep.advice import follow

_MOST_REFUSALS = 8
_OLDER_LEVELS = ("sse2", "avx2+adx")
"""Of a bundle that chooses at run time, a new processor runs only the newest code."""


def command_line(options):
    return shlex.join(["etagen", *flags(options)])


def generate(options, folder, say):
    """Follows the advice of each refusal. Returns their count, and whether a bundle came of it."""
    refused = []
    while options is not None:
        assert flags(options) not in refused, "The advice goes in a circle."
        assert len(refused) < _MOST_REFUSALS, "The advice has no end."
        say(command_line(options))
        result = invoke(*flags(options), "-o", folder)
        if result.exit_code == 0:
            assert result.stderr == ""
            return len(refused), True
        say(result.stderr.strip())
        assert (result.exit_code, result.stdout) == (2, ""), "That is no refusal."
        assert len(result.stderr.splitlines()) == 1, "A refusal is one message."
        assert not any(folder.parent.iterdir()), "A refusal writes nothing."
        refused.append(flags(options))
        options = follow(options, result.stderr.strip())
    return len(refused), False


def prove(folder):
    """It refuses a folder that `regenerate` would change, too."""
    result = invoke("prove", folder)
    assert result.exit_code == 0, f"prove: {result.output}"


def check(case, folder):
    result = Build(folder, case.compiler, case.level).make("test")
    # Not every tool has -Werror, so whatever one says on standard error counts.
    assert (result.returncode, result.stderr) == (0, ""), result.stdout + result.stderr
    for level in _OLDER_LEVELS if stored_options(folder)["isa"] == "x86-64" else ():
        result = attempt(*emulator(PROCESSORS[level].oldest), folder / "build" / "selftest")
        assert result.returncode == 0, f"On {level}: {result.stdout}{result.stderr}"
