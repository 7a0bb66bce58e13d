"""Large fields stay practical. The limits are far off, since only a blow-up is a fault here."""

import resource

import pytest

from support.bundles import attempt, need_compiler_for, run
from support.cli import COMMAND
from support.options import MAIN, over
from support.tools import need

CPU_SECONDS = 60
MEMORY_BYTES = 2 << 30
SOURCE_BYTES = CODE_BYTES = 1 << 20


def within(seconds=CPU_SECONDS):
    """Limits a child's processor time, which other work on the machine does not use up."""

    def set_limits():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))

    return {"preexec_fn": set_limits}


@over(MAIN)
@pytest.mark.parametrize("flags", ["-O0 -g", "-O2"])
def test_the_largest_preset_compiles_within_the_budget(bundles, tmp_path, options, flags):
    need_compiler_for(options["isa"])
    sizes = {path: path.stat().st_size for path in bundles.source("2^3041", options).glob("*.c")}
    assert sum(sizes.values()) < SOURCE_BYTES
    largest, code = max(sizes, key=sizes.get), tmp_path / "largest.o"
    run(need("cc"), *flags.split(), "-c", largest, "-o", code, **within())
    assert int(run(need("size"), code).split()[6]) < CODE_BYTES


def test_a_field_is_set_up_without_factoring_its_order(tmp_path):
    # Nobody knows a factor of 2^1277 - 1, which is composite.
    run(*COMMAND, "--field", "2^1277", "--isa", "portable", "-o", tmp_path / "k", **within())


def test_a_process_that_goes_on_is_stopped():
    assert attempt("sh", "-c", "while :; do :; done", **within(seconds=1)).returncode < 0
