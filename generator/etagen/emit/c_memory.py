"""Addresses as C pointers and array elements."""

from itertools import chain, count

from etagen.emit.c_constants import c_name
from etagen.ir import WORD_BITS, Address, Buffer, Index, Role, Routine, Type
from etagen.ir.program import Counter


def memory_type(words: int) -> str:
    """The type through which memory is read: it needs the alignment of a word alone."""
    return "uint64_t" if words == 1 else f"mem{words * WORD_BITS}"


def pointee(buffer: Buffer, shared: str) -> str:
    """What a pointer to it points to. `shared` begins the names of records."""
    record = buffer.type and buffer.type.pointee
    return f"{shared}_{record.name}_t" if record else memory_type(buffer.unit)


def definition(record: Type, shared: str) -> str:
    def member(name: str, part: Type) -> str:
        item = part.pointee
        if item is None:
            return f"{memory_type(part.unit)} {name}[{part.words // part.unit}]"
        return f"{shared}_{item.name}_t {name}" + f"[{part.words // item.words}]" * bool(part.item)

    members = "".join(f"    {member(*pair)};\n" for pair in record.members)
    return f"typedef struct {{\n{members}}} {shared}_{record.name}_t;"


class Pointers:
    """Spells addresses inside the loops that are open."""

    def __init__(self, routine: Routine, prefix: str, shared: str) -> None:
        self._prefix = prefix
        self._shared = shared
        self._taken = {buffer.name for buffer in (*routine.parameters, *routine.locals)}
        self.counters: list[Counter] = []

    def counter_name(self, counter: Counter) -> str:
        names = chain("ijkl", (f"i{number}" for number in count(5)))
        free = (name for name in names if name not in self._taken)
        return dict(zip(self.counters, free, strict=False))[counter]

    def argument(self, address: Address, parameter: Buffer) -> str:
        writes, wanted = parameter.role is Role.OUTPUT, parameter.type and parameter.type.pointee
        if address.buffer.type:
            text, part = self._part(address, wanted, parameter.words)
            fits = part.pointee == wanted and part.unit == parameter.unit
        else:
            unit = address.buffer.unit if wanted else parameter.unit
            text, fits = self.pointer(address, unit, writes=writes), not wanted
        cast = f"({'const ' * (not writes)}{pointee(parameter, self._shared)} *)"
        return text if fits else cast + (f"({text})" if " " in text.split("]")[-1] else text)

    def _part(self, address: Address, wanted: Type | None, words: int) -> tuple[str, Type]:
        """A pointer to the part of a typed buffer that suits best, and that part."""
        whole, name = address.buffer.type, address.buffer.name
        assert whole is not None
        text, steps, options = name, address.steps, []
        for path, part, rest in whole.parts_at(address.offset):
            if path and isinstance(path[-1], str):
                text += ("->" if len(path) == 1 else ".") + path[-1]
            elif path:
                own = tuple((c, step // part.words) for c, step in steps if step % part.words == 0)
                steps = tuple((c, step) for c, step in steps if step % part.words)
                text += f"[{self.index(Index(int(path[-1]), own))}]"
            if not (rest or steps):
                options.append(("&" * bool(path and part.members) + text, part))
        exact = [option for option in options if wanted and option[1].pointee == wanted]
        holding = [option for option in reversed(options) if option[1].words >= words]
        if options:
            return (exact or holding or options)[0]
        moved = self.index(address.index, whole.unit)
        return f"({memory_type(whole.unit)} *){name} + {moved}", Type(words, whole.unit)

    def index(self, index: Index, unit: int = 1) -> str:
        terms = [str(index.start // unit)] if index.start or not index.steps else []
        for counter, step in index.steps:
            factor = "" if abs(step) == unit else f"{abs(step) // unit} * "
            terms.append(f"{'-' * (step < 0)}{factor}{self.counter_name(counter)}")
        return " + ".join(terms).replace("+ -", "- ")

    def pointer(self, address: Address, unit: int, *, writes: bool = False) -> str:
        """A pointer to items of `unit` words."""
        buffer, qualifier = address.buffer, "" if writes else "const "
        name, own_unit = buffer.name, buffer.unit
        if buffer.role is Role.CONSTANT:
            name, own_unit = c_name(buffer, self._prefix, self._shared), 1
        if not _is_multiple(address.index, own_unit):
            name, own_unit = f"({qualifier}uint64_t *){name}", 1
        moved = address.index != Index(0)
        pointer = f"{name} + {self.index(address.index, own_unit)}" if moved else name
        if own_unit == unit:
            return pointer
        return f"({qualifier}{memory_type(unit)} *)" + (f"({pointer})" if moved else pointer)

    def element(self, address: Address, words: int, *, writes: bool = False, row: str = "") -> str:
        """The value of this width at the address, or `row` words past it."""
        if (whole := address.buffer.type) and whole.pointee:
            *_, (_, _, rest) = whole.parts_at(address.offset)
            text, part = self._part(address + -rest, None, 1)
            kind = "mem64" if words == 1 else memory_type(words)
            if part.unit != words:
                text = f"({'const ' * (not writes)}{kind} *)" + (
                    f"({text})" if " + " in text else text
                )
            return f"{f'({text})' if text[0] in '(&' else text}[{rest // words}]"
        if words == 1 and address.buffer.unit > 1:
            # A word of a vector may be read only through a type that is allowed to alias it.
            start = self.pointer(address.buffer.at(), address.buffer.unit)
            subscript = self.index(address.index)
            return f"(({'const ' * (not writes)}mem64 *){start})[{row and row + ' + '}{subscript}]"
        if row and words > 1:
            return f"*(const {memory_type(words)} *)({self.pointer(address, 1)} + {row})"
        if not _is_multiple(address.index, words):
            return f"*{self.pointer(address, words, writes=writes)}"
        base = self.pointer(address.buffer.at(), words, writes=writes)
        subscript = " + ".join(filter(None, [row, self.index(address.index, words)]))
        subscript = subscript.removesuffix(" + 0")
        return f"{base if base.isidentifier() else f'({base})'}[{subscript}]"


def _is_multiple(index: Index, unit: int) -> bool:
    return index.start % unit == 0 and all(step % unit == 0 for _, step in index.steps)
