"""What a run of words consists of, so that generated code can name its parts."""

from collections.abc import Iterator
from dataclasses import dataclass

Path = tuple[str | int, ...]
"""Members and items, from the outside in."""


@dataclass(frozen=True)
class Type:
    """A record, an array of records, or else plain words."""

    words: int
    unit: int
    name: str = ""
    members: tuple[tuple[str, "Type"], ...] = ()
    item: "Type | None" = None

    @staticmethod
    def record(name: str, members: dict[str, "Type"]) -> "Type":
        words, unit = sum(t.words for t in members.values()), max(t.unit for t in members.values())
        return Type(words, unit, name, tuple(members.items()))

    def times(self, count: int) -> "Type":
        return Type(count * self.words, self.unit, item=self)

    @property
    def pointee(self) -> "Type | None":
        """The record that a pointer to it points to."""
        return self.item or (self if self.members else None)

    def records(self) -> Iterator["Type"]:
        """Each after those that it holds."""
        for _, member in self.members:
            yield from member.records()
        yield from self.item.records() if self.item else [self] * bool(self.members)

    def parts_at(self, offset: int) -> Iterator[tuple[Path, "Type", int]]:
        """Itself and each part that holds this word, with the word's offset in that part."""
        part, path = self, Path()
        while True:
            yield path, part, offset
            if part.item:
                index, offset = divmod(offset, part.item.words)
                part, path = part.item, (*path, index)
            elif part.members:
                for name, member in part.members:
                    if offset < member.words:
                        part, path = member, (*path, name)
                        break
                    offset -= member.words
            else:
                return

    def spelled(self, name: str, offset: int, words: int) -> str:
        """The largest part that starts at the offset and has at most so many words."""
        fitting = (p for p, part, rest in self.parts_at(offset) if not rest and part.words <= words)
        steps = next(fitting, ())
        return name + "".join(f".{s}" if isinstance(s, str) else f"[{s}]" for s in steps)
