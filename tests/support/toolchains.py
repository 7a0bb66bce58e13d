"""Runs cargo and go."""

import os

from support.bundles import attempt
from support.tools import need


def environment(shared_folder):
    """The crates that all bundles depend on are compiled once, and C is not optimised."""
    own = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    return {"CARGO_TARGET_DIR": str(shared_folder / "cargo"), **own, "CFLAGS": "-O0"}


class Toolchains:
    def __init__(self, shared_folder):
        self._environment = environment(shared_folder)

    def attempt(self, folder, command, *more, **variables):
        tool, *arguments = command.split()
        return attempt(need(tool), *arguments, *more, cwd=folder, env=self._environment | variables)

    def run(self, folder, command, *more, **variables):
        """The output of a command that must succeed."""
        result = self.attempt(folder, command, *more, **variables)
        assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
        return result.stdout
