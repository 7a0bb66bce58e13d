"""The self-test's cases for users' routines: each formula, run on Python's integers."""

from dataclasses import dataclass
from hashlib import shake_128

from etagen.bundle.known_answers import byte_length
from etagen.bundle.user_types import Place, c_form, for_each
from etagen.errors import FormulaError
from etagen.language import Element
from etagen.language.evaluator import Setting
from etagen.language.reference import Reference
from etagen.language.shapes import Shape, leaves
from etagen.operations.users import Port, UserRoutine

_LONG = 100_000
"""A routine of more operations gets one case."""


@dataclass(frozen=True)
class FormulaCases:
    """In bytes, each value as its public encoding. A mask is a byte."""

    operands: list[bytes]
    results: list[bytes]
    arrays: list[tuple[str, str, int, Port]]
    """For each port: the name, the type and the width of a C array."""
    load: str
    check: str
    """C for item i. Each array's name has an @ before it."""


def formula_cases(routine: UserRoutine, setting: Setting, calls: int, prefix: str) -> FormulaCases:
    order = setting.domain.order
    ports = [*routine.ports_in("in"), *routine.ports_in("fixed")]

    def size(leaf: Shape) -> int:
        return order if leaf.kind is Element else 1 << leaf.size

    def number(case: int, port: Port, index: int) -> int:
        """Random; then zeros; then the largest. A fixed argument stays as it is."""
        limit = size(port.shape.leaves[index])
        if case and port.place == "in":
            return (0, limit - 1)[case - 1]
        seed = shake_128(f"{port.name} {index}".encode())
        return int.from_bytes(seed.digest(byte_length(limit) + 1)) % limit

    def encoded(shapes: list[Port], numbers: list[int]) -> bytes:
        pairs = zip((leaf for port in shapes for leaf in port.shape.leaves), numbers, strict=True)
        return b"".join(int(n).to_bytes(byte_length(size(leaf))) for leaf, n in pairs)

    def answer(numbers: list[int]) -> list[int]:
        with Reference(setting, checks_steps=True).active():
            rest = iter(numbers)
            records = [[p.shape.filled(rest) for p in routine.ports_in(n)] for n in ("in", "fixed")]
            return [value.raw for value in leaves(routine.entry.function(*records))]

    cases = [
        [number(case, port, index) for port in ports for index in range(len(port.shape.leaves))]
        for case in range(1 if calls > _LONG else 3)
    ]
    answers = [answer(case) for case in cases]
    if calls <= _LONG and answer(cases[0]) != answers[0]:
        raise FormulaError("It gives another result each time that it runs. Use fixed constants.")
    arrays = [
        (f"arg{i}", *c_form(port.shape, prefix), port) for i, port in enumerate(routine.ports)
    ]

    def statements(chosen: list[Port], action: str) -> str:
        def leaf(shape: Shape, at: Place) -> str | None:
            kind = shape.kind.__name__
            length = f", {c_form(shape, prefix)[1]}" * (kind == "Scalar")
            return None if shape.parts else f"next = {action}{kind}({at.pointer}, next{length});"

        places = {
            port: Place(f"@{name}", "0" if port.place == "fixed" else f"{width} * i", "")
            for name, _, width, port in arrays
        }
        return "\n".join(
            line for port in chosen for line in for_each(port.shape, places[port], leaf)
        )

    results = routine.ports_in("out")
    return FormulaCases(
        [encoded(ports, case) for case in cases],
        [encoded(results, own) for own in answers],
        arrays,
        statements(ports, "load"),
        statements(results, "check"),
    )
