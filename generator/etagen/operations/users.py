"""A user's routine as a public operation."""

import inspect
from dataclasses import dataclass
from typing import Annotated, Any, get_args, get_origin

from etagen.errors import FormulaError
from etagen.identifiers import c_names
from etagen.ir.analysis import call_counts
from etagen.language import Element, Mask, Scalar
from etagen.language.evaluator import Tree
from etagen.language.routines import MAX_LENGTH, Formula, annotated_shape
from etagen.language.shapes import Shape, mapped, member_names, record, shape_of
from etagen.operations.entries import Entries
from etagen.operations.formula_file import FormulaFile

MAX_CALLS = 2_000_000
"""Of kernels, in one call. Python must run as many for the self-test's answers."""

_IN_THE_FRAME = (
    "n i j r in out ins outs one_in one_out lanes first count count_packed taken fixed result"
)


@dataclass(frozen=True)
class Port:
    """A parameter of the C function."""

    name: str
    shape: Shape
    place: str
    """The record that holds it: "out", "in" or "fixed"."""
    python_name: str = ""

    @property
    def is_mask(self) -> bool:
        return self.shape.kind is Mask


@dataclass(frozen=True)
class UserRoutine:
    name: str
    formula: Formula
    ports: tuple[Port, ...]
    """The results first."""
    entry: Formula
    """The formula that C calls: it takes the operands as records, and gives one of results."""

    @property
    def key(self) -> str:
        """Its name among the entries."""
        return f"formula_{self.name}"

    def ports_in(self, *places: str) -> list[Port]:
        return [port for port in self.ports if port.place in places]


def trace_formulas(entries: Entries, file: FormulaFile) -> tuple[UserRoutine, ...]:
    entries.subject, routines = "formulas", []
    for name, formula in file.routines.items():
        with file.running(formula):
            routines.append(_traced(entries, name, formula))
    return tuple(routines)


def _traced(entries: Entries, name: str, formula: Formula) -> UserRoutine:
    if not (name.isascii() and name.isidentifier()):
        raise FormulaError(f"{name} becomes a name in C. Write it in ASCII letters and digits.")
    operands, constants = _parameters(formula)
    returned = formula.hints.get("return")

    def body(operands: Tree, fixed: Tree = ()) -> Tree:
        values = dict(zip(order, (*operands, *fixed), strict=True)) | constants
        result = formula.run({own: values[own] for own in formula.signature.parameters})
        is_split = type(result) is tuple and get_origin(returned) is not Annotated
        named = {f"r{i}": part for i, part in enumerate(result)} if is_split else {"r": result}
        kind = record(f"{name}_results", {n: shape_of(part) for n, part in named.items()}).kind
        return mapped(lambda v: v.canonical() if isinstance(v, Element) else v, kind(**named))

    by_place = {place: [p for p in operands if p.place == place] for place in ("in", "fixed")}
    order = [port.python_name for ports in by_place.values() for port in ports]
    shapes = [
        record(f"{name}_{noun}", {port.name: port.shape for port in ports})
        for noun, ports in zip(("operands", "fixed"), by_place.values(), strict=True)
        if ports
    ]
    contract = f"r = the results of the formula {name}, canonical. The header says what it does."
    entry = Formula(body, contract, f"public_{name}", is_users=True)
    result = entries.trace(f"formula_{name}", entry, *shapes, batch=True)
    results = [Port(*pair, "out") for pair in zip(result.names, result.parts, strict=True)]
    for port in results:
        _check_form(port.shape, "The result")
    if any(leaf.kind is Scalar for leaf in result.leaves):
        raise FormulaError("A public routine cannot return a scalar. Return its bits as masks.")
    if call_counts(entries.by_subject["formulas"][f"formula_{name}"]).total() > MAX_CALLS:
        raise FormulaError(
            f"One call of {name} takes more than the limit of {MAX_CALLS:,} operations. Do less in "
            "a call, and call it in a loop."
        )
    return UserRoutine(name, formula, (*results, *operands), entry)


def _parameters(formula: Formula) -> tuple[list[Port], dict[str, Any]]:
    """The parameters of the C function, and the values of those that keep their defaults."""
    shapes, places, constants = {}, {}, {}
    for name, parameter in formula.signature.parameters.items():
        hint = formula.hints.get(name)
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise FormulaError("A public routine has no *args. Write Array[Element, 4] for a row.")
        if shape := annotated_shape(hint):
            _check_form(shape, f"The parameter {name}")
            is_fixed = get_origin(hint) is Annotated and "fixed" in get_args(hint)
            shapes[name], places[name] = shape, "fixed" if is_fixed else "in"
        elif parameter.default is not inspect.Parameter.empty:
            constants[name] = parameter.default
        else:
            raise FormulaError(
                f"Say what {name} is: Element, Mask, Scalar[bits], Array[Element, length], or a "
                "NamedTuple of those. A constant needs a default, unless the routine's name starts "
                "with an underscore."
            )
    if "in" not in places.values():
        raise FormulaError("A public routine needs a parameter that is neither Fixed nor constant.")
    taken = [*_IN_THE_FRAME.split(), *(f"{stem}{i}" for stem in "rj" for i in range(MAX_LENGTH))]
    own = zip(c_names(shapes, taken), shapes.items(), strict=True)
    return [Port(c_name, shape, places[name], name) for c_name, (name, shape) in own], constants


def _check_form(shape: Shape, what: str) -> None:
    if not 0 < len(shape.leaves) <= MAX_LENGTH:
        raise FormulaError(f"{what} must have from 1 to {MAX_LENGTH} elements and masks.")
    if shape.kind is tuple and not shape.is_array and not member_names(shape.kind):
        raise FormulaError(f"{what} has a tuple of unlike parts. Name them in a NamedTuple.")
    for part in shape.parts:
        _check_form(part, what)
