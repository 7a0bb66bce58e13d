"""Keeps C within the margin. Lines grow with the prefix, so no frame can know where to break."""

import re
import textwrap

WIDTH = 100
_INDENT = "    "

_LINE_END = re.compile(r"\n(?<!\\\n)")
_TRAILING_COMMENT = re.compile(r"(\s*)(\S.*?) +(/\*.*\*/)")
_WHOLE_COMMENT = re.compile(r"(\s*)(/\*| \*) ")
_LITERAL_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|/\*.*""")
_RESULT_TYPE = re.compile(r"^\w[\w ]*(?= \*?\w+\()")
_BREAK = re.compile(r"(?:,| (?:[!=]?=|\^|\|\|?|&&?|\+|-|\?|:))(?= )")


def wrapped(source: str) -> str:
    # A macro's lines are taken as one, and so left alone.
    lines = _LINE_END.split(source)
    return "\n".join(["\n".join(_pieces(line)) if len(line) > WIDTH else line for line in lines])


def _pieces(line: str) -> list[str]:
    if len(line) <= WIDTH or "\n" in line:
        return [line]
    if comment := _WHOLE_COMMENT.match(line):
        # The end of a comment stays with its last word.
        text, margin = line.replace(" */", "\0*/"), comment[1] + " * "
        rows = textwrap.wrap(
            text, WIDTH, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False
        )
        return [row.replace("\0", " ") for row in rows]
    if (parts := _TRAILING_COMMENT.fullmatch(line)) and '"' not in parts[2]:
        margin, code, remark = parts.groups()
        return [*_pieces(margin + remark), *_pieces(margin + code)]
    return [line] if line.lstrip().startswith("#") else _broken(line)


def _broken(line: str) -> list[str]:
    margin, rows = line[: -len(line.lstrip())] + _INDENT, []
    while len(line) > WIDTH and (end := _best_break(line)):
        rows.append(line[:end])
        line = margin + line[end:].lstrip()
    return [*rows, line]


def _best_break(line: str) -> int:
    """After a comma or an operator: in the fewest parentheses, if the rest then fits."""
    code = _LITERAL_OR_COMMENT.sub(lambda match: "_" * len(match[0]), line)
    every = [match.end() for match in _BREAK.finditer(code)]
    after_type = [match.end() for match in _RESULT_TYPE.finditer(code)]
    ends = [end for end in every if end <= WIDTH] or after_type or every[:1]
    room = WIDTH - len(_INDENT) - (len(line) - len(line.lstrip()))

    def merit(end: int) -> tuple[int, int]:
        depth = code.count("(", 0, end) - code.count(")", 0, end)
        return (-depth if len(line) - end <= room else -len(line)), end

    return max(ends, key=merit, default=0)
