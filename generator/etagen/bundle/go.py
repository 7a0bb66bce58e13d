"""The table's functions in Go, in the style of math/big: the receiver takes the result.

Go cannot forbid a zeroed point, which is invalid. So each function looks for one.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby

from etagen.bundle.binding_printer import WIDTH, BindingPrinter, Formula, listed
from etagen.identifiers import GO_KEYWORDS, camel_case, distinct
from etagen.operations.signatures import Form, Kind, Outcome, Parameter, Row, Signature
from etagen.operations.summaries import summary

_SPELLINGS = {"Le": "LE", "Evm": "EVM", "Msm": "MSM", "Ntt": "NTT", "Mt": "MT"}
_EXPORTED = re.compile(
    r"(Fe|Fr|G[12t]|Pairing|Err)([A-Z].*)?|C|ConstantTime|Error|GroupOrder|ISA|Mask|NewPool|Pool"
    r"|Scalar|ScalarBytes|Scalars|StackBytes|Supported|Wipe"
)
"""By the package of any bundle, so that a formula has one name in all."""

_IN_USE = GO_KEYWORDS | {"apart", "at", "extent", "failure", "first", "len", "n", "ready"}
"""By the body of a formula's function."""

_GIVES = {Outcome.TRUTH: ("bool", "answer != 0"), Outcome.NUMBER: ("int", "int(answer)")}


class Go(BindingPrinter):
    def type_of(self, kind: Kind, package: str = "") -> str:
        if isinstance(kind, Row):
            length = self.constant(kind.length) if isinstance(kind.length, str) else kind.length
            return f"[{length}]{self.type_of(kind.item, package)}"
        return "byte" if kind == "byte" else package + self._named_type(kind)

    def _member_names(self, names: Iterable[str]) -> list[str]:
        return distinct(map(camel_case, names), lambda _: False)

    def _record_names(self, names: Iterable[str]) -> list[str]:
        return distinct(map(camel_case, names), _is_exported)

    def _argument_names(self, names: Iterable[str]) -> list[str]:
        spelled = (name[0].lower() + name[1:] for name in map(camel_case, names))
        return distinct(spelled, _IN_USE.__contains__)

    @cached_property
    def formula_names(self) -> dict[str, str]:
        """By the name in C."""
        names = [own.name for formula in self.formulas for own in (formula.single, formula.many)]
        records = set(self._shapes.values())
        chosen = distinct(map(camel_case, names), lambda n: n in records or _is_exported(n))
        return dict(zip(names, chosen, strict=True))

    @staticmethod
    def constant(macro: str) -> str:
        return _spelled(macro.lower())

    @staticmethod
    def text(line: str) -> str:
        """Without what go vet would take for a misplaced directive."""
        return re.sub(r"(\+|\bgo:)(?=[a-z]{5})", r"\1 ", line)

    def functions(self, *families: str) -> str:
        return "\n\n".join(self._own(own) for own in self.signatures if own.family in families)

    def formula(self, formula: Formula) -> str:
        one, many = (self.formula_names[own.name] for own in (formula.single, formula.many))
        text = [f"{one} is a formula, with its results first.", ""]
        text += map(self.text, formula.docstring)
        for_each = [f"{many} is {one} for each item, in lanes."]
        single = self._function(formula.single, one, text, None)
        return f"{single}\n\n{self._function(formula.many, many, for_each, None)}"

    def _own(self, own: Signature) -> str:
        values = (p for p in own.parameters if p.form is Form.ONE and isinstance(p.kind, str))
        receiver = next(values, None)
        verb = own.verb.removeprefix("wide_")
        if len(own.parameters) == 1 and receiver and receiver.is_result:
            verb = f"set_{verb}"
        verb = re.sub("^from_", "set_", verb).removeprefix("to_") if receiver else verb
        name = _spelled(verb if receiver else f"{own.family}_{verb}")
        text = textwrap.wrap(f"{name} {summary(own)}", WIDTH - 3)
        return self._function(own, name, text, receiver)

    def _function(
        self, own: Signature, name: str, text: list[str], receiver: Parameter | None
    ) -> str:
        is_formula = own.name in self.formula_names
        returned = [
            p for p in own.results if own.allocates or (isinstance(p.kind, Row) and not is_formula)
        ]
        given = [p for p in own.parameters if p is not receiver and p not in returned]
        kind, value = self._value(own, returned, receiver)
        zero = {"": "", "bool": "false, "}.get(kind, "nil, ")

        def refusal(condition: str, error: str) -> list[str]:
            way_out = f"return {zero}{error}" if own.can_fail else f"panic({error})"
            return [f"if {condition} {{", f"\t{way_out}", "}"]

        body = ["ready()"]
        for step in self._checks(own, given):
            body += [step] if isinstance(step, str) else refusal(*step)
        body += self._locals(own, returned)
        before, after = _invalidity(own)
        body[1:1] = refusal(before, "ErrInvalid") if before else []
        call, arguments = f"C.{self.prefix}_{own.name}(", _arguments(own, returned)
        if own.outcome is Outcome.STATUS and not (kind or after):
            body += _listed(f"return failure({call}", arguments, "))")
        else:
            answer = {Outcome.NOTHING: "", Outcome.STATUS: "status := "}.get(
                own.outcome, "answer := "
            )
            body += _listed(answer + call, arguments, ")")
            body += refusal("status != 0", "Error(status)") * (own.outcome is Outcome.STATUS)
            body += refusal(after, "ErrInvalid") if after else []
            values = ", ".join(filter(None, [value, "nil" * own.can_fail]))
            body += [f"return {values}"] * bool(values)
        if own.can_fail:
            kind = f"({kind}, error)" if kind else "error"
        method = f"({receiver.name} {self._safe_type(receiver)}) " if receiver else ""
        typed = [(p.name, own_type) for p in given if (own_type := self._safe_type(p))]
        parameters = (
            f"{', '.join(name for name, _ in alike)} {own_type}"
            for own_type, alike in groupby(typed, key=lambda pair: pair[1])
        )
        head = _listed(f"func {method}{name}(", parameters, f") {kind}".rstrip() + " {")
        lines = [*(f"// {line}".rstrip() for line in text), *head]
        return "\n".join([*lines, *(f"\t{line}" for line in body), "}"])

    def _safe_type(self, parameter: Parameter) -> str | None:
        """None for what follows from the other arguments."""
        kind = self.type_of(parameter.kind) if parameter.kind else ""
        return {
            Form.ONE: f"*{kind}",
            Form.MANY: f"[]{kind}",
            Form.POINTERS: "[][]byte" if kind == "byte" else f"[]*{kind}",
            Form.MESSAGE: "[]byte",
            Form.ENCODING: "[]byte",
            Form.ENCODINGS: "[]byte",
            Form.MASK: "Mask",
            Form.FLAG: "bool",
            Form.POOL: "*Pool",
            Form.STRIDE: "int",
        }.get(parameter.form)

    def _checks(self, own: Signature, given: list[Parameter]) -> Iterator[str | tuple[str, str]]:
        """Statements, and conditions with their errors."""
        cleared = f"*r = {camel_case(own.family)}{{}} // as a failure in C leaves it"
        for parameter in given:
            if parameter.form is Form.ENCODING:
                yield cleared
                yield f"len(bytes) != {self.constant(parameter.length)}", "ErrLength"
        if own.needs_tag:
            yield from [cleared] * (not own.allocates)
            yield "len(tag) == 0", "ErrLength"
        batches = sorted((p for p in given if p.is_batch), key=lambda p: p.form is Form.ENCODINGS)
        if batches and batches[0].form is Form.ENCODINGS:
            yield "length <= 0 || len(bytes)%length != 0", "ErrLength"
            yield "n := len(bytes) / length"
        elif batches:
            yield f"n := len({batches[0].name})"
        if counts := [
            f"len({p.name}) != n" + (f"*{self.constant(p.length)}" if p.length else "")
            for p in batches[1:]
        ]:
            yield " || ".join(counts), "ErrMismatch"
        slices = [p for p in given if p.form is Form.MANY]
        results = [p for p in slices if p.is_result]
        if own.name not in self.formula_names:
            slices = [p for p in slices if results and p.kind == results[0].kind]
        if len(slices) > 1:
            extents = ", ".join(f"extent({p.name})" for p in slices)
            yield f"!apart({len(results)}, {extents})", "ErrOverlap"

    def _locals(self, own: Signature, returned: list[Parameter]) -> Iterator[str]:
        for p in own.parameters:
            if p.form is Form.POINTERS:
                parts = p.name if p.kind == "byte" else f"bytesOfEach({p.name})"
                yield from (f"copies := copiedToC({parts})", "defer copies.free()")
            elif p.form is Form.POOL:
                yield from ("threads := pool.enter()", "defer pool.leave()")
        for p in returned:
            if isinstance(p.kind, Row):
                yield f"{p.name} := make([]byte, {self.constant(str(p.kind.length))})"
            else:
                yield f"{p.name} := make([]{self.type_of(p.kind)}, n)"

    def _value(
        self, own: Signature, returned: list[Parameter], receiver: Parameter | None
    ) -> tuple[str, str]:
        """Its type, and its expression."""
        if own.allocates:
            return f"[]{self.type_of(returned[0].kind)}", returned[0].name
        if returned:
            return "[]byte", "bytes[:answer]" if own.outcome is Outcome.LENGTH else "bytes"
        if receiver and receiver.name == "r" and not own.can_fail:
            return f"*{self.type_of(receiver.kind)}", "r"
        return _GIVES.get(own.outcome, ("", ""))


def _invalidity(own: Signature) -> tuple[str, str]:
    """The conditions under which an operand is invalid: before the call, or else after it."""
    operands = [p for p in own.parameters if p.can_be_invalid and not p.is_result]
    # Invalidity spreads to a sum or a product, and one look at that saves a pass over memory.
    if operands and own.batches and any(not p.is_batch for p in own.results):
        return "", "!valid(r)"
    tests = {Form.ONE: "valid", Form.MANY: "allValid", Form.POINTERS: "eachValid"}
    return " || ".join(f"!{tests[p.form]}({p.name})" for p in operands), ""


def _arguments(own: Signature, returned: list[Parameter]) -> Iterator[str]:
    for index, parameter in enumerate(own.parameters):
        name, c_type = parameter.name, f"C.{parameter.c_type}"
        match parameter.form:
            case Form.ONE if parameter not in returned:
                yield f"at[{c_type}]({name})"
            case Form.COUNT | Form.STRIDE | Form.MASK:
                yield f"{c_type}({name})"
            case Form.LENGTH:
                yield f"{c_type}(len({own.parameters[index - 1].name}))"
            case Form.FLAG:
                yield f"flag({name})"
            case Form.POOL:
                yield "threads"
            case Form.POINTERS:
                yield f"first[*{c_type}](copies.pointers)"
            case Form.LENGTHS:
                yield f"first[{c_type}](copies.lengths)"
            case _:
                yield f"first[{c_type}]({name})"


def _spelled(name: str) -> str:
    words = map(camel_case, filter(None, name.split("_")))
    return "".join(_SPELLINGS.get(word, word) for word in words)


def _is_exported(name: str) -> bool:
    return bool(_EXPORTED.fullmatch(name)) and not name.endswith("_")


def _listed(head: str, items: Iterable[str], tail: str) -> list[str]:
    return listed(head, items, tail, margin=4, indent="\t")
