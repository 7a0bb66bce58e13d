"""The one exception that users are meant to see."""

from types import CodeType


class EtagenError(ValueError):
    """A request that cannot be met. The message names the cause and the nearest valid request."""


class NoSuchCombinationError(EtagenError):
    """Each option's value exists, but not together with the others."""


class FormulaError(EtagenError):
    """A mistake in a formula. The message says what to write."""

    code_at_fault: CodeType | None = None
    """A function that has returned already, and so is not in the traceback."""
