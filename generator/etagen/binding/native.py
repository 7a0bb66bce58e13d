"""A shared library in this process."""

import operator
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from cffi import FFI

from etagen.binding.facts import Facts
from etagen.errors import EtagenError

CData = Any
"""A pointer of cffi's, which checks its type in every call."""

MATHEMATICS = ("field", "poly", "curve_b", "cofactor", "pairing", "only")
_MOST_THREADS = 1024


class Native:
    def __init__(self, path: Path, facts: Facts) -> None:
        self.path = path
        self.facts = facts
        self.mathematics = {n: v for n in MATHEMATICS if (v := facts.options.get(n)) is not None}
        """The options that values depend on. The others change only the speed."""
        self.ffi = FFI()
        self.ffi.cdef(facts.declarations)
        try:
            # Never unloaded: a pool's threads may still be in it while the interpreter ends.
            self._library = self.ffi.dlopen(str(path), os.RTLD_NOW | os.RTLD_NODELETE)
        except OSError as error:
            raise EtagenError(f"The compiled library does not load: {error}") from None
        macros = (name for name in dir(self._library) if name.startswith("K_"))
        self.constants: dict[str, int] = {name[2:]: getattr(self._library, name) for name in macros}
        if not self.function("k_supported")():
            isa = facts.options["isa"]
            raise EtagenError(f"This processor cannot run isa={isa!r}. Use isa='portable'.")
        self._pool: tuple[int, int, CData] = (0, 0, None)

    def function(self, name: str) -> Callable[..., Any]:
        """cffi releases the GIL during each call."""
        function: Callable[..., Any] = getattr(self._library, name)
        return function

    def has(self, name: str) -> bool:
        return hasattr(self._library, name)

    def allocator(self, c_type: str, *, cleared: bool = True) -> Callable[..., CData]:
        """That of an array type takes the length."""
        allocate = self.ffi.new_allocator(should_clear_after_alloc=cleared)
        return partial(allocate, self.ffi.typeof(c_type))

    def check(self, status: int, failure: str) -> None:
        if status:
            reason = self.ffi.string(self.function("k_status_message")(status))
            assert isinstance(reason, bytes)
            raise EtagenError(f"{failure}: {reason.decode()}.")

    def pool(self, threads: int) -> CData:
        """It lives as long as a caller holds it. The last one is kept, unless a fork emptied it."""
        count = operator.index(threads)
        if not 0 <= count <= _MOST_THREADS:
            raise EtagenError(f"threads must be 1 to {_MOST_THREADS}, or 0 for all processors.")
        if count == 1:
            return self.ffi.NULL
        process, kept_count, pool = self._pool
        if (process, kept_count) != (os.getpid(), count):
            pool = self.function("k_pool_create")(count)
            if pool == self.ffi.NULL:
                raise OSError(self.ffi.errno, f"Cannot start {count} threads")
            pool = self.ffi.gc(pool, self.function("k_pool_destroy"))
            self._pool = os.getpid(), count, pool
        return pool
