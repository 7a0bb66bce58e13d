"""What a declaration in the table does not tell a safe language: how long each array is, and what
an int means. The table's names are regular, so most of that follows from them."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from etagen.language import Element, Mask, Scalar
from etagen.language.shapes import Shape
from etagen.operations.table import Operation
from etagen.operations.users import Port, UserRoutine


@dataclass(frozen=True)
class Row:
    item: "Kind"
    length: int | str
    """A number, or a macro without its prefix."""


Kind = str | Row | Shape
"""A type of the bundle without the prefix; byte, mask or scalar; an array; or a user's record."""


class Form(Enum):
    ONE = auto()
    MANY = auto()
    POINTERS = auto()
    """To n values, or to n messages."""
    MESSAGE = auto()
    """Bytes of any length."""
    ENCODING = auto()
    """Bytes from outside, whose length may be wrong."""
    ENCODINGS = auto()
    """n of them in a row."""
    MASK = auto()
    FLAG = auto()
    POOL = auto()
    COUNT = auto()
    LENGTH = auto()
    """Of the message before it."""
    LENGTHS = auto()
    """Of the messages before it."""
    STRIDE = auto()
    """The length of each of the encodings before it."""


class Outcome(Enum):
    NOTHING = auto()
    STATUS = auto()
    TRUTH = auto()
    NUMBER = auto()
    LENGTH = auto()
    """Of the encoding that was written."""


@dataclass(frozen=True)
class Parameter:
    name: str
    form: Form
    c_type: str
    kind: Kind = ""
    length: str = ""
    """Of an encoding: its macro, or nothing if the caller gives a stride."""
    is_result: bool = False
    is_changed: bool = False
    """It is read and written."""

    @property
    def is_batch(self) -> bool:
        return self.form in (Form.MANY, Form.POINTERS, Form.ENCODINGS)

    @property
    def can_be_invalid(self) -> bool:
        return isinstance(self.kind, str) and bool(re.match("g[12t]", self.kind))


@dataclass(frozen=True)
class Signature:
    name: str
    family: str
    """The type that begins the name, if one does."""
    parameters: tuple[Parameter, ...]
    outcome: Outcome

    @property
    def verb(self) -> str:
        return self.name.removeprefix(f"{self.family}_") if self.family else self.name

    @property
    def results(self) -> list[Parameter]:
        return [own for own in self.parameters if own.is_result]

    @property
    def batches(self) -> list[Parameter]:
        return [own for own in self.parameters if own.is_batch]

    @property
    def needs_tag(self) -> bool:
        """An empty one gives the invalid point."""
        return bool(self.family) and any(own.name == "tag" for own in self.parameters)

    @property
    def can_fail(self) -> bool:
        return self.outcome is Outcome.STATUS or self.needs_tag or len(self.batches) > 1

    @property
    def allocates(self) -> bool:
        """Its failure leaves invalid points among valid ones, so no caller may hold the array."""
        is_partial = self.needs_tag or any(own.form is Form.STRIDE for own in self.parameters)
        return is_partial and self.results[0].is_batch


_BY_HAND = re.compile(r"vfe_.*|pool_.*|wipe|wipe_after|status_message|supported|isa")
"""A binding leaves out the lanes, which batches use, and has its own words for the others."""

_TRUTH = re.compile(r"is_\w+|equal|in_subgroup|pairing_check\w*")
_RESULT_FOR_EACH = re.compile(r".*(_many(_mt)?|ntt)")
_CHANGED = {"swap": ("a", "b"), "mul_acc": ("r",)}
_LENGTHS = {
    "uniform": "UNIFORM_BYTES",
    "evm": "EVM_BYTES",
    "zcash": "ZCASH_BYTES",
    "compressed": "COMPRESSED_BYTES",
    "map": "COORDINATE_BYTES",
}
_BY_NAME = {
    "n": Form.COUNT,
    "lengths": Form.LENGTHS,
    "tag_length": Form.LENGTH,
    "condition": Form.MASK,
    "compressed": Form.FLAG,
    "pool": Form.POOL,
}


def signature(operation: Operation, prefix: str) -> Signature | None:
    """Of one of the library's own functions, if a binding generates it."""
    if operation.is_alias or _BY_HAND.fullmatch(operation.name):
        return None
    family = match[1] if (match := re.match(r"(f[er]|g[12t])_", operation.name)) else ""
    verb, names = operation.name.removeprefix(f"{family}_"), operation.arguments

    def parameter(text: str, name: str, following: str) -> Parameter:
        c_type = text.removeprefix("const ").split()[0]
        if name == "length":
            return Parameter(name, Form.STRIDE if following == "n" else Form.LENGTH, c_type)
        if name in _BY_NAME:
            return Parameter(name, _BY_NAME[name], c_type)
        is_changed = name in _CHANGED.get(verb, ())
        is_result = not (text.startswith("const ") or is_changed)
        is_batch = "n" in names and (not is_result or bool(_RESULT_FOR_EACH.fullmatch(verb)))
        kind: Kind = "scalar" if "scalar" in name else c_type.removeprefix(f"{prefix}_")
        form = Form.POINTERS if "*const *" in text else Form.MANY if is_batch else Form.ONE
        if c_type != "uint8_t" or kind == "scalar":
            return Parameter(name, form, c_type, kind, is_result=is_result, is_changed=is_changed)
        name = "bytes" if name in ("in", "out") else name
        if form is Form.POINTERS:
            return Parameter(name, form, c_type, "byte")
        if name == "tag" or (following == "length" and not is_batch):
            return Parameter(name, Form.MESSAGE, c_type)
        end = next((end for word, end in _LENGTHS.items() if word in verb), "BYTES")
        macro = "" if following == "length" else f"{family.upper() or 'SCALAR'}_{end}"
        if is_batch or (operation.is_decoder and not is_result):
            form = Form.ENCODINGS if is_batch else Form.ENCODING
            return Parameter(name, form, c_type, length=macro, is_result=is_result)
        return Parameter(name, Form.ONE, c_type, Row("byte", macro), is_result=is_result)

    parameters = map(parameter, operation.parameters, names, [*names[1:], ""])
    return Signature(operation.name, family, tuple(parameters), _outcome(operation.returns, verb))


def _outcome(returns: str, verb: str) -> Outcome:
    if returns != "int":
        return {"void": Outcome.NOTHING, "size_t": Outcome.LENGTH}[returns]
    if verb == "trace":
        return Outcome.NUMBER
    return Outcome.TRUTH if _TRUTH.fullmatch(verb) else Outcome.STATUS


def formula_signature(routine: UserRoutine, operation: Operation) -> Signature:
    """Of either of the routine's rows."""
    is_many = operation.name != routine.name

    def parameter(port: Port, text: str) -> Parameter:
        form = Form.MANY if is_many and port.place != "fixed" else Form.ONE
        form = Form.MASK if port.is_mask and "*" not in text else form
        c_type = text.removeprefix("const ").split()[0]
        return Parameter(
            port.name, form, c_type, kind_of(port.shape), is_result=port.place == "out"
        )

    parameters = [*map(parameter, routine.ports, operation.parameters)]
    parameters += [Parameter("n", Form.COUNT, "size_t")] * is_many
    outcome = Outcome.STATUS if is_many else Outcome.NOTHING
    return Signature(operation.name, "", tuple(parameters), outcome)


def kind_of(shape: Shape) -> Kind:
    if shape.is_array:
        return Row(kind_of(shape.parts[0]), shape.size)
    if shape.kind is Scalar:
        return Row("byte", -(-shape.size // 8))
    names: dict[type, str] = {Element: "fe", Mask: "mask"}
    return names.get(shape.kind, shape)
