"""The table's functions as safe Rust. No value that they return is invalid."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from functools import cached_property

from etagen.bundle.binding_printer import WIDTH, BindingPrinter, Formula, listed
from etagen.bundle.fields import PublicField
from etagen.identifiers import RUST_KEYWORDS, camel_case, distinct, snake_case
from etagen.operations.signatures import Form, Kind, Outcome, Parameter, Row, Signature
from etagen.operations.summaries import summary

_INDENT = "    "
_BEHIND_OPERATORS = {
    "add": "plus",
    "sub": "minus",
    "mul": "times",
    "neg": "negated",
    "equal": "equals",
}
_TYPES_IN_USE = "Clone Copy Debug Default Eq Error Fe Into Mask Ok PartialEq Result Self"
"""By the module of formulas."""

_RETURNS = {Outcome.NOTHING: "", Outcome.LENGTH: " -> usize"}
_GIVES = {Outcome.TRUTH: ("bool", "answer != 0"), Outcome.NUMBER: ("u8", "answer as u8")}


class Rust(BindingPrinter):
    def type_of(self, kind: Kind) -> str:
        if isinstance(kind, Row):
            return f"[{self.type_of(kind.item)}; {kind.length}]"
        return "u8" if kind == "byte" else self._named_type(kind)

    def _member_names(self, names: Iterable[str]) -> list[str]:
        return distinct(map(snake_case, names), RUST_KEYWORDS.__contains__)

    def _record_names(self, names: Iterable[str]) -> list[str]:
        return distinct(map(camel_case, names), _TYPES_IN_USE.split().__contains__)

    def _argument_names(self, names: Iterable[str]) -> list[str]:
        return distinct(map(snake_case, names), (RUST_KEYWORDS | {"n", "status"}).__contains__)

    @cached_property
    def formula_names(self) -> dict[str, str]:
        """By the name in C."""
        names = [own.name for formula in self.formulas for own in (formula.single, formula.many)]
        return dict(zip(names, self._member_names(names), strict=True))

    @staticmethod
    def text(line: str) -> str:
        """As Markdown that shows it, and in which rustdoc finds no test, link or list."""
        line = re.sub(r"[\\`*\[\]<>~#|&]|(?<!\w)_|_(?!\w)|:(?=//)", r"\\\g<0>", line)
        return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)])(?=[-= ]|$)", r"\1\\\2", line)

    @staticmethod
    def words(field: PublicField, element: int) -> list[str]:
        """The literals of a constant."""
        return [f"{word:#x}" for word in field.encoded(element)]

    def declarations(self) -> str:
        """The inside of the extern block."""
        users = [own for formula in self.formulas for own in (formula.single, formula.many)]
        lines = []
        for own in self.signatures + users:
            parameters = (f"{p.name}: {self._c_type(p)}" for p in own.parameters)
            tail = f"){_RETURNS.get(own.outcome, ' -> c_int')};"
            lines += _listed(f"pub fn {self.prefix}_{own.name}(", parameters, tail, 1)
        return textwrap.indent("\n".join(lines), _INDENT)

    def _c_type(self, parameter: Parameter) -> str:
        pointer = "*mut" if parameter.is_result or parameter.is_changed else "*const"
        match parameter.form:
            case Form.ONE | Form.MANY:
                return f"{pointer} {self.path(parameter.kind)}"
            case Form.POINTERS:
                return f"*const *const {self.type_of(parameter.kind)}"
            case Form.MESSAGE | Form.ENCODING | Form.ENCODINGS:
                return f"{pointer} u8"
            case Form.MASK | Form.FLAG:
                return "c_int"
        return {Form.POOL: "*mut c_void", Form.LENGTHS: "*const usize"}.get(parameter.form, "usize")

    def path(self, kind: Kind) -> str:
        """From outside the module of formulas."""
        if isinstance(kind, Row):
            return f"[{self.path(kind.item)}; {kind.length}]"
        return "formulas::" * (not isinstance(kind, str)) + self.type_of(kind)

    def functions(self, owner: str) -> str:
        """Those of a type's impl block; or for "", the free ones."""
        chosen = [own for own in self.signatures if self._owner(own) == owner]
        text = "\n\n".join(text for own in chosen for text in self._forms(own, owner))
        return textwrap.indent(text, _INDENT * bool(owner))

    def formula(self, formula: Formula) -> str:
        one, many = (self.formula_names[own.name] for own in (formula.single, formula.many))
        texts = [*map(self.text, formula.docstring)], [f"[`{one}()`] for each item, in lanes."]
        return "\n\n".join(
            self._function(own, f"pub fn {name}", text)
            for own, name, text in zip(
                (formula.single, formula.many), (one, many), texts, strict=True
            )
        )

    def _owner(self, own: Signature) -> str:
        """The type whose name begins the function's, unless it acts on a sum of products."""
        first = next((p for p in own.parameters if not p.is_result), own.parameters[0])
        return str(first.kind) if first.kind == f"{own.family}_wide" else own.family

    def _forms(self, own: Signature, owner: str) -> Iterator[str]:
        name, sentence = own.verb.removeprefix("wide_"), summary(own)
        text = textwrap.wrap(self.text(sentence[0].upper() + sentence[1:]), WIDTH - 8)
        if name in _BEHIND_OPERATORS:
            yield self._function(own, f"pub(crate) fn {_BEHIND_OPERATORS[name]}", [], owner)
            return
        yield self._function(own, f"pub fn {name}", text, owner)
        result, operand, *_ = *own.parameters, None
        if operand and result.form is operand.form is Form.MANY and result.kind == operand.kind:
            text = [f"As [`Self::{name}`], with the results in place of `{operand.name}`."]
            yield self._function(own, f"pub fn {name}_in_place", text, owner, is_in_place=True)

    def _function(
        self,
        own: Signature,
        head: str,
        text: list[str],
        owner: str = "",
        *,
        is_in_place: bool = False,
    ) -> str:
        returned = [p for p in own.results if not p.is_batch or own.allocates]
        given = [p for p in own.parameters[is_in_place:] if p not in returned]
        names = {p.name: p.name for p in own.parameters}
        parameters = {p.name: f"{p.name}: {kind}" for p in given if (kind := self._safe_type(p))}
        if given and (first := given[0]).form is Form.ONE and first.kind == owner:
            names[first.name], parameters[first.name] = "self", f"&{'mut ' * first.is_changed}self"
        arguments = [*_arguments(own, names, returned)]
        body = [*self._checks(own, given), "ffi::ready();", *self._locals(own, returned)]
        if is_in_place:
            name = given[0].name
            parameters[name] = parameters[name].replace("&", "&mut ")
            body.append(f"let {name} = {name}.as_mut_ptr();")
            arguments[:2] = name, name
        kind, value = self._value(own, returned)
        answer = {Outcome.NOTHING: "", Outcome.STATUS: "let status = "}.get(
            own.outcome, "let answer = "
        )
        depth = 1 + bool(owner)
        call = f"{answer}unsafe {{ ffi::{self.prefix}_{own.name}("
        body += _listed(call, arguments, ") };", depth)
        body += ["ffi::check(status)?;"] * (own.outcome is Outcome.STATUS)
        if own.can_fail:
            kind, value = f"Result<{kind or '()'}, Error>", f"Ok({value or '()'})"
        tail = f") -> {kind} {{" if kind else ") {"
        lines = [f"/// {line}".rstrip() for line in text]
        lines += [f'#[doc(alias = "{self.prefix}_{own.name}")]'] * bool(text)
        lines += ["#[must_use]"] * bool(kind and text and not own.can_fail) + ["#[inline]"]
        lines += _listed(f"{head}(", parameters.values(), tail, depth - 1)
        return "\n".join([*lines, *(_INDENT + line for line in [*body, value] if line), "}"])

    def _safe_type(self, parameter: Parameter) -> str | None:
        """None for what follows from the other arguments."""
        borrowed = "&mut " if parameter.is_result or parameter.is_changed else "&"
        kind = self.type_of(parameter.kind) if parameter.kind else ""
        return {
            Form.ONE: f"{borrowed}{kind}",
            Form.MANY: f"{borrowed}[{kind}]",
            Form.POINTERS: "&[impl AsRef<[u8]>]" if kind == "u8" else f"&[&{kind}]",
            Form.MESSAGE: "&[u8]",
            Form.ENCODING: "&[u8]",
            Form.ENCODINGS: f"{borrowed}[u8]",
            Form.MASK: "impl Into<Mask>",
            Form.FLAG: "bool",
            Form.POOL: "&Pool",
            Form.STRIDE: "usize",
        }.get(parameter.form)

    def _checks(self, own: Signature, given: list[Parameter]) -> Iterator[str]:
        for parameter in given:
            if parameter.form is Form.ENCODING:
                yield f"ffi::require(bytes.len() == {parameter.length}, Error::Length)?;"
        if own.needs_tag:
            yield "ffi::require(!tag.is_empty(), Error::Length)?;"
        batches = sorted((p for p in given if p.is_batch), key=lambda p: p.form is Form.ENCODINGS)
        if batches and batches[0].form is Form.ENCODINGS:
            yield "ffi::require(length > 0 && bytes.len() % length == 0, Error::Length)?;"
            yield "let n = bytes.len() / length;"
        elif batches:
            yield f"let n = {batches[0].name}.len();"
        for other in batches[1:]:
            count = f"n * {other.length}" if other.length else "n"
            yield f"ffi::require({other.name}.len() == {count}, Error::Mismatch)?;"

    def _locals(self, own: Signature, returned: list[Parameter]) -> Iterator[str]:
        for p in own.parameters:
            if p.form is Form.POINTERS and p.kind == "byte":
                yield f"let ({p.name}, lengths) = ffi::pointers_and_lengths({p.name});"
        for p in returned:
            zeros = f"ffi::zeros::<{self.type_of(p.kind)}>()"
            zeros = f"unsafe {{ {zeros} }}"
            yield f"let mut {p.name} = {f'vec![{zeros}; n]' if p.is_batch else zeros};"

    def _value(self, own: Signature, returned: list[Parameter]) -> tuple[str, str]:
        """Its type, and its expression."""
        if own.outcome is Outcome.LENGTH:
            return "Vec<u8>", "bytes[..answer].to_vec()"
        if own.allocates:
            return f"Vec<{self.type_of(returned[0].kind)}>", returned[0].name
        kinds = ", ".join(self.type_of(p.kind) for p in returned)
        values = ", ".join(p.name for p in returned)
        own_value = (f"({kinds})", f"({values})") if len(returned) > 1 else (kinds, values)
        return _GIVES.get(own.outcome, own_value)


def _arguments(own: Signature, names: dict[str, str], returned: list[Parameter]) -> Iterator[str]:
    for index, parameter in enumerate(own.parameters):
        name = names[parameter.name]
        match parameter.form:
            case Form.ONE:
                yield "&mut " * (parameter in returned) + name
            case Form.COUNT | Form.STRIDE:
                yield name
            case Form.LENGTH:
                yield f"{own.parameters[index - 1].name}.len()"
            case Form.MASK:
                yield f"{name}.into().0"
            case Form.FLAG:
                yield f"{name}.into()"
            case Form.POOL:
                yield f"{name}.0.as_ptr()"
            case Form.POINTERS if parameter.kind != "byte":
                yield f"{name}.as_ptr().cast()"
            case _:
                yield f"{name}.as_{'mut_' * parameter.is_result}ptr()"


def _listed(head: str, items: Iterable[str], tail: str, depth: int) -> list[str]:
    return listed(head, items, tail, margin=depth * len(_INDENT), indent=_INDENT)
