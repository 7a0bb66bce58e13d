"""A call to each public function on secret operands, for the checks of constant time."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from etagen.operations.table import Operation

_CALLED_BY_THE_FRAME = ("status_message", "supported", "isa", "pool_")
_MADE_BY_THE_FRAME = ("fe", "fr", "g1", "g2", "gt")
_COUNTS = {
    "g1_sum": "4 * batch",
    "g2_sum": "4 * batch",
    # A couple of passes, and one more.
    "pairing_product": "3 * batch",
    # Too few pairs for a pass, so that segments of their loops fill the lanes.
    "pairing_check": "(batch < 4 ? 3 : batch / 2 + 1)",
}


@dataclass(frozen=True)
class Call:
    function: str
    statement: str


@dataclass(frozen=True)
class Maker:
    """A C function that writes a valid `item`, from a `value` of the type `source`."""

    name: str
    source: str
    statement: str


@dataclass(frozen=True)
class SecretCalls:
    calls: list[Call]
    makers: list[Maker]
    most_arguments: int


def secret_calls(prefix: str, operations: Iterable[Operation]) -> SecretCalls:
    chosen = [
        own
        for own in operations
        if own.widths or not (own.name.startswith(_CALLED_BY_THE_FRAME) or "_vartime" in own.name)
    ]
    writer = _Writer(prefix)
    calls = [call for own in chosen for call in writer.calls(own)]
    most_arguments = max(len(own.parameters) for own in chosen)
    return SecretCalls(calls, list(writer.makers.values()), most_arguments)


class _Writer:
    def __init__(self, prefix: str) -> None:
        self._prefix, self._macro = prefix, prefix.upper()
        self.makers: dict[str, Maker] = {}

    def calls(self, operation: Operation) -> Iterator[Call]:
        function, count = f"{self._prefix}_{operation.name}", _count(operation)
        sink = "sink = (size_t)" * (operation.returns != "void")
        for length in self._lengths(operation, count):
            for arguments in product(*self._arguments(operation, count, length)):
                yield Call(function, f"{sink}{function}({', '.join(arguments)})")

    def _lengths(self, operation: Operation, count: str) -> list[str]:
        """Of its input, if it is told one."""
        if operation.widths or "length" not in operation.arguments:
            return [""]
        if "uniform" in operation.name:
            return [f"{self._macro}_FE_BYTES + 16"]
        if operation.is_alias or "hash" in operation.name:
            return ["1"]
        stem = f"{self._macro}_{operation.name[:2].upper()}{'_ZCASH' * ('zcash' in operation.name)}"
        return [f"{stem}_COMPRESSED_BYTES", f"{stem}_BYTES", *["1"] * (count == "1")]

    def _arguments(self, operation: Operation, count: str, length: str) -> Iterator[list[str]]:
        """The values to try for each."""
        public = {
            "n": [count],
            "length": [length],
            "tag_length": ["1"],
            "size": ["1"],
            "compressed": ["0", "1"],
            "pool": [f"(pool = {self._prefix}_pool_create(4))"],
            "work": ["square"],
            "context": [f"SECRET({self._prefix}_fe, 1, makeFe)"],
            "work_bytes": ["256"],
            "secret": ["BYTES(1, 1, NULL)"],
            "messages": [f"messages({count})"],
            "lengths": [f"lengths({count})"],
            "conditions": [f"SECRET(int, {self._macro}_LANES, NULL)"],
        }
        widths = operation.widths or [1] * len(operation.parameters)
        for text, name, width in zip(
            operation.parameters, operation.arguments, widths, strict=True
        ):
            kind = text.removeprefix("const ").split()[0]
            own = kind.removeprefix(f"{self._prefix}_")
            own = "" if operation.widths and own != "fe" else own  # A user's type has any name.
            items = count if width == 1 else f"{count} * {width}"
            if own == "fe" and operation.name in ("vfe_pack", "vfe_unpack"):
                items = f"{self._macro}_LANES"
            if name == "n" or (name in public and not operation.widths):
                yield public[name]
            elif "*const *" in text:
                yield [f"prepared({count})"]
            elif "*" not in text and "[" not in text:
                yield [f"*SECRET({kind}, 1, NULL)"]
            elif kind == "uint8_t" and not operation.widths:
                yield [f"BYTES({count}, {', '.join(self._bytes(operation, name, length))})"]
            elif own in ("g1", "g2") and name != "r":
                yield [f"secret{own.upper()}({count}, {flag})" for flag in _unchecked(operation)]
            else:
                yield [f"SECRET({kind}, {items}, {'NULL' if name == 'r' else self._made(own)})"]

    def _made(self, kind: str) -> str:
        if kind.endswith("_prepared"):
            return self._maker(kind.removesuffix("d"))
        return f"make{kind.title()}" if kind in _MADE_BY_THE_FRAME else "NULL"

    def _bytes(self, operation: Operation, name: str, length: str) -> tuple[str, str]:
        """The size of an item, and what makes a valid one."""
        if name.startswith("scalar"):
            return f"{self._macro}_SCALAR_BYTES", "makeScalar"
        decoder = re.match(r"(..)_from_(bytes_le|bytes|zcash|evm)", operation.name)
        if name != "in" or not decoder or length == "1":
            return "ROOM", "NULL"
        kind, form = decoder.groups()
        is_compressed = "COMPRESSED_BYTES" in length
        size = length or f"{self._macro}_{kind.upper()}{'_EVM' * (form == 'evm')}_BYTES"
        if form == "zcash":
            return size, self._maker(f"{kind}_to_zcash", str(int(is_compressed)))
        return size, self._maker(f"{kind}_to_{form}{'_compressed' * is_compressed}")

    def _maker(self, function: str, *more: str) -> str:
        name = f"make{function.title().replace('_', '')}{''.join(more)}"
        statement = f"{self._prefix}_{function}({', '.join(['item', '&value', *more])})"
        return self.makers.setdefault(name, Maker(name, function[:2], statement)).name


def _count(operation: Operation) -> str:
    """Enough items to take each way through it."""
    name = operation.name
    if "n" not in operation.arguments or operation.is_alias:
        return "1"
    if operation.widths:
        return "packedBatch"
    if name.endswith("_ntt"):
        return f"TRANSFORM({name[:2].upper()})"
    if name.startswith(("fe_", "fr_")):
        return "batch + 64"
    return _COUNTS.get(name, "batch" if name.endswith(("_many", "_msm")) else "3")


def _unchecked(operation: Operation) -> str:
    """Whether its last point is from an unchecked decoder. Only multiples ask."""
    if operation.is_alias:
        return "0"
    return {"_mul": "01", "_msm": "1"}.get(operation.name[2:], "0")
