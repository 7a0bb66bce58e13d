"""The types of users' routines in C, and the way between those and the routines' own records."""

import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from etagen.bundle.fields import PublicField
from etagen.errors import FormulaError
from etagen.identifiers import c_names
from etagen.language import Element, Mask, Scalar
from etagen.language.layouts import type_name
from etagen.language.shapes import Shape
from etagen.operations.formula_file import FormulaFile
from etagen.operations.table import Operation
from etagen.operations.users import Port, UserRoutine
from etagen.plan.dispatch import LEVEL_NAMES

_FAMILIES = (
    r"(v?fe|fr|g[12t]|pairing|pool|bare|chosen|const|rns|packed|x\d+|library_for_header|{})(_.*)?"
)


@dataclass(frozen=True)
class Place:
    """Where a value stands: in a public array from an index on, and in a record of the routines."""

    array: str
    index: str
    inner: str

    @property
    def pointer(self) -> str:
        return self.array if self.index == "0" else f"{self.array} + {self.index}"

    @property
    def item(self) -> str:
        return self.array[1:] if self.array.startswith("&") else f"{self.array}[{self.index}]"


def c_form(shape: Shape, prefix: str) -> tuple[str, int]:
    """A type, and how many of it in a row."""
    if shape.is_array:
        kind, width = c_form(shape.parts[0], prefix)
        return kind, width * shape.size
    if shape.kind is Scalar:
        return "uint8_t", -(-shape.size // 8)
    names: dict[type, str] = {Element: f"{prefix}_fe", Mask: "int"}
    return names.get(shape.kind) or f"{prefix}_{type_name(shape)}", 1


def records_of(routine: UserRoutine) -> list[Shape]:
    """Each after those that it holds."""

    def inside(shape: Shape) -> Iterator[Shape]:
        for part in shape.parts:
            yield from inside(part)
        yield from [shape] * bool(shape.parts and not shape.is_array)

    return [shape for port in routine.ports for shape in inside(port.shape)]


def typedefs(routines: Sequence[UserRoutine], prefix: str) -> list[str]:
    def member(name: str, shape: Shape) -> str:
        kind, width = c_form(shape, prefix)
        return f"    {kind} {name}{f'[{width}]' * _is_row(shape)};\n"

    def typedef(shape: Shape) -> str:
        members = "".join(map(member, c_names(shape.names), shape.parts))
        return f"typedef struct {{\n{members}}} {c_form(shape, prefix)[0]};"

    return list(dict.fromkeys(typedef(shape) for own in routines for shape in records_of(own)))


def rows(routine: UserRoutine, prefix: str) -> Iterator[Operation]:
    """For one item, and for many."""

    def parameter(port: Port, *, is_many: bool) -> str:
        kind, width = c_form(port.shape, prefix)
        if port.shape.kind is Mask and port.place != "out" and not (is_many and port.place == "in"):
            return f"int {port.name}"
        const = "const " * (port.place != "out")
        if _is_row(port.shape) and not (is_many and port.place != "fixed"):
            return f"{const}{kind} {port.name}[{width}]"
        return f"{const}{kind} *{port.name}"

    widths = tuple(c_form(port.shape, prefix)[1] for port in routine.ports)
    calls = routine.key, f"{routine.key}_pass", f"{routine.key}_pass_fixed"
    single, many = (tuple(parameter(p, is_many=n) for p in routine.ports) for n in (False, True))
    yield Operation(routine.name, "void", single, calls, widths=widths)
    yield Operation(
        f"{routine.name}_many",
        "int",
        (*many, "size_t n"),
        (*calls, f"{routine.key}_packed"),
        widths=(*widths, 1),
    )


def marshalled(routine: UserRoutine, place: str, prefix: str, field: PublicField) -> str:
    """The statements that fill a record of operands for item i, or empty that of results."""
    is_inward = place != "out"

    def move(shape: Shape, at: Place) -> str | None:
        if field.is_narrow and shape.kind is Element:
            return (
                field.copy_in(at.inner, at.pointer)
                if is_inward
                else field.copy_out(at.pointer, at.inner)
            )
        if not field.is_narrow and all(leaf.kind is Element for leaf in shape.leaves):
            ends = [f"&{at.inner}", at.pointer]
            return f"memcpy({', '.join(ends if is_inward else ends[::-1])}, sizeof {at.inner});"
        if shape.kind is Scalar:
            return (
                f"{prefix}_read_scalar({at.inner}, sizeof {at.inner}, {at.pointer}, {shape.size});"
            )
        if shape.kind is Mask and is_inward:
            return f"{prefix}_set_mask({at.inner}, (unsigned){at.item});"
        return f"{at.item} = (int){prefix}_is_set({at.inner});" if shape.kind is Mask else None

    lines, ports = [], routine.ports_in(place)
    for member, port in zip(c_names(port.name for port in ports), ports, strict=True):
        array = f"&{port.name}" if (place, port.shape.kind) == ("fixed", Mask) else port.name
        index = "0" if place == "fixed" else _times(c_form(port.shape, prefix)[1], "i")
        lines += for_each(port.shape, Place(array, index, f"{place}->{member}"), move)
    return "\n".join(lines)


def for_each(
    shape: Shape, at: Place, statement: Callable[[Shape, Place], str | None], depth: int = 0
) -> list[str]:
    """The statement for the whole, or where it has none, those for its parts."""
    if (whole := statement(shape, at)) is not None:
        return [whole]
    if shape.is_array:
        (part,), j = shape.parts, f"j{depth or ''}"
        index = f"{at.index} + {_times(c_form(part, '')[1], j)}".removeprefix("0 + ")
        member = ".items" if part.is_array else "" if part.parts else ".words"
        body = for_each(
            part, Place(at.array, index, f"{at.inner}[{j}]{member}"), statement, depth + 1
        )
        head = f"for (size_t {j} = 0; {j} < {shape.size}; {j}++) {{"
        return [head, *(f"    {line}" for line in body), "}"]
    lines = []
    for name, part in zip(c_names(shape.names), shape.parts, strict=True):
        array = "&" * (not _is_row(part)) + f"{at.item}.{name}"
        lines += for_each(part, Place(array, "0", f"{at.inner}.{name}"), statement, depth)
    return lines


def comment(routine: UserRoutine) -> str:
    text = "\n".join(docstring_lines(routine))
    return "/* " + text.replace("\n", "\n * ").replace(" * \n", " *\n") + " */"


def docstring_lines(routine: UserRoutine) -> list[str]:
    """As text: nothing in them can end a comment, or hide what follows."""
    lines = []
    for line in textwrap.dedent(" " * 80 + (routine.formula.function.__doc__ or "")).splitlines():
        shown = "".join(c if unicodedata.category(c)[0] != "C" else " " for c in line)
        shown = re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", shown.strip())
        lines += [re.sub(r"\\$", r"\\.", row) for row in textwrap.wrap(shown, 94) or [""]]
    return ("\n".join(lines).strip() or f"The formula {routine.name}.").split("\n")


def check_names(routines: Sequence[UserRoutine], file: FormulaFile, prefix: str) -> None:
    """Refuses a name that is taken in some bundle, so that the file works for every field."""
    owners: dict[str, object] = {}
    for routine in routines:
        names: dict[str, object] = {routine.name + end: routine for end in ("", "_many")}
        records = [(type_name(shape), shape) for shape in records_of(routine)]
        types = {f"{prefix}_{name}" for name in ("fe", *dict(records))}
        members = (name for shape in records_of(routine) for name in c_names(shape.names))
        for name in sorted(types & {*(port.name for port in routine.ports), *members}):
            with file.running(routine.formula):
                raise FormulaError(f"{name} is the name of a type in C. Write my_{name}.")
        for name, owner in [*names.items(), *records]:
            with file.running(routine.formula):
                if is_taken(name):
                    raise FormulaError(f"The bundle has its own {name}. Write my_{name}.")
                if owners.setdefault(name.lower(), owner) != owner:
                    raise FormulaError(f"Two things would have the name {name} in C. Rename one.")


def is_taken(name: str) -> bool:
    return name in _taken() or bool(re.fullmatch(_FAMILIES.format("|".join(LEVEL_NAMES)), name))


@cache
def _taken() -> set[str]:
    """What the frames and the runtime put after the prefix."""
    pattern = re.compile(r"(?:\{\{ [kKvV] \}\}|\betagen|\bETAGEN)_(\w+)")
    folders = (Path(str(files(f"etagen.{name}"))) for name in ("templates", "runtime"))
    paths = (path for own in folders for path in own.rglob("*") if path.suffix in (".j2", ".h"))
    names = {name for path in paths for name in pattern.findall(path.read_text("utf-8"))}
    return names | {"status_message", "wipe_after", "describe_pass"}


def _is_row(shape: Shape) -> bool:
    return shape.is_array or shape.kind is Scalar


def _times(width: int, index: str) -> str:
    return index if width == 1 else f"{width} * {index}"
