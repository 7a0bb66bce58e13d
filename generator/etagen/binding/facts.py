"""What is known of a compiled library without running the generator."""

from dataclasses import dataclass

Resolved = dict[str, str | int | None]


@dataclass(frozen=True)
class Facts:
    options: Resolved
    characteristic: str
    """In hex."""
    security: str
    declarations: str
    """For cffi."""
