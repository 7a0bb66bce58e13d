"""What a library may define, and what it may need."""

import re

from support.bundles import run
from support.tools import need

LIBC = {"free", "malloc", "memcpy", "memmove", "memset"}
# Labels, tables of a switch, hardening, and the static functions of the compiler's <cpuid.h>.
TOOLCHAIN = re.compile(
    r"\.L|CSWTCH\.|__get_cpuid|_GLOBAL_OFFSET_TABLE_|__stack_chk_|__mem\w+_chk|\$[dx]"
)


# What the file with the pool needs besides.
THREADS = re.compile(r"pthread_|sched_|sig|clock_gettime|getpid|sysconf|__errno_location|__sched_")


def symbol_faults(library, *, pool="k_threads.o"):
    """The symbols that lack the prefix k, are writable, or are needed from outside libc."""
    faults, listing = set(), run(need("nm"), "-PA", library)
    for file, name, kind in re.findall(r"\[(.*)\]: (\S+) (\w)\b", listing):
        is_offered = name in LIBC or (file == pool and THREADS.match(name))
        if TOOLCHAIN.match(name) or (kind == "U" and is_offered):
            continue
        if not name.startswith("k_"):
            faults.add(f"{name} lacks the prefix")
        if kind not in "TtRrUa":
            faults.add(f"{name} is writable")
    return faults
