"""A representation: one field in one layout, as the tracer and the planner see it.

A traced element is a sum that has not been computed yet. Additions only collect terms, where
opposite ones cancel, and a product stays wide. The representation says how a sum is computed,
when something needs it.
"""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from enum import Enum, auto

from etagen.algebra.domain import Domain
from etagen.ir import Address, Buffer, Builder, Role, Routine
from etagen.ir.claims import Slot
from etagen.ir.steps import Block, Recorder, Span
from etagen.kernels.bits import BitKernels

Terms = tuple[tuple[int, Span], ...]
"""Small factors, and where the values stand."""

MAX_WEIGHT = 64
MAX_TERMS = 16
"""Where reduction is automatic, no sum has more terms, or a larger sum of its factors' sizes."""


class BoundError(Exception):
    """A value could outgrow its words."""


class Goal(Enum):
    __hash__ = object.__hash__  # As for Op.

    HELD = auto()  # computed, but as large or as wide as it comes
    REDUCED = auto()  # as routines exchange it
    CANONICAL = auto()  # the one form that the public types have


class Representation(ABC):
    """Each routine is built when it is first asked for. Sizes are in words."""

    domain: Domain
    element_words: int
    wide_words: int
    narrow_bytes = 0
    """The size of a public element if that is less than a word, and else 0."""
    packed_bytes = 0
    """The size of a public element if it is little-endian bytes, and else 0."""
    prepared_words = 0
    """The size of a right operand's table if products use one, and else 0."""
    has_inverse = False
    """Whether a kernel inverts much faster than a power does."""
    has_side_by_side = False
    has_quadratic_table = False

    def __init__(self, bits: BitKernels) -> None:
        self.bits = bits
        self.name, self.unit, self.lanes = bits.name, bits.unit, bits.lanes
        self._constants: dict[tuple[tuple[int, ...], int], Address] = {}
        self._elements: dict[int, Address] = {}
        self._borrowed: dict[str, Routine] = {}

    @property
    @abstractmethod
    def description(self) -> str:
        """How elements are stored, for the head of a generated file."""

    @property
    @abstractmethod
    def element(self) -> Slot:
        """The layout and the bound of an element, as routines exchange it."""

    @abstractmethod
    def encode(self, element: int) -> list[int]:
        """The words of a constant element, the same in every lane."""

    @abstractmethod
    def sums(self, recorder: Recorder, *, is_automatic: bool) -> "Sums": ...

    @abstractmethod
    def arithmetic(self) -> dict[str, Routine]:
        """The kernels behind the public functions on elements."""

    @abstractmethod
    def moves(self, single: "Representation") -> tuple[Routine, Routine]:
        """The routines that pack an array of single elements into the lanes, and unpack it."""

    def scale(self, single: "Representation") -> int | None:
        """What single elements must be multiplied by for `unscaled_move`, if there is that."""
        return None

    def unscaled_move(self, single: "Representation", stride: int, *, inward: bool) -> Routine:
        """Packs or unpacks without the product that changes R. Unpacking needs values below p."""
        raise TypeError(f"{self.name} has no scale")

    def borrow_inverse(self, routine: Routine) -> None:
        """Makes this routine the kernel `inverse`: lanes invert through single elements."""
        self.has_inverse, self._borrowed = True, {"inverse": routine}

    def tower_product(self, count: int) -> Routine | None:
        """The kernel for products in the pairing's tower, if it can take `count` in whole calls."""
        return None

    def leaps(self, times: int, *, recurs: bool) -> Sequence[int]:
        """The lengths of the leaps, kernels for many Frobenius maps, to use for so many maps."""
        return ()

    @property
    def block(self) -> int:
        """The single elements that a kernel on arrays takes: at least the widest register's."""
        return 64 // (self.narrow_bytes or 4)

    @property
    def copy(self) -> Routine:
        return self.bits.copy(self.element_words)

    def kernel(self, name: str) -> Routine:
        routine: Routine = self._borrowed.get(name) or getattr(self, name)
        return routine

    def routine(self, name: str, contract: str) -> Builder:
        # Many instances at once make large temporaries, which a thread's stack may not hold.
        return Builder(f"{self.name}_{name}", contract, uses_workspace=self.lanes > 1)

    def constant(self, element: int, name: str) -> Address:
        if element not in self._elements:
            self._elements[element] = self.read_only(self.encode(element), name or "constant")
        return self._elements[element]

    def read_only(self, words: Iterable[int], name: str, unit: int = 0) -> Address:
        data, unit = tuple(words), unit or self.unit
        if (data, unit) not in self._constants:
            # So that no routine has its name.
            label = f"{self.name}_c_{name}"
            if any(address.buffer.name == label for address in self._constants.values()):
                label += f"_{zlib.crc32(repr(data).encode()):08x}"
            self._constants[data, unit] = Buffer(label, Role.CONSTANT, len(data), unit, data).at()
        return self._constants[data, unit]


class Companion(Representation):
    """A second form of single elements, for the formulas that it makes faster."""

    title: str

    @abstractmethod
    def enter(self, builder: Builder, r: Address, a: Address, count: int) -> None:
        """Converts so many elements in a row."""

    @abstractmethod
    def leave(self, builder: Builder, r: Address, a: Address, count: int) -> None:
        """Converts so many elements back, to their canonical form."""


class Sums(ABC):
    """The arithmetic of one routine.

    The library's formulas say where a shared sum is computed. For any other that is automatic: a
    sum is computed when it is used a second time, is used in a loop, or grows too long.
    """

    def __init__(self, recorder: Recorder, *, is_automatic: bool) -> None:
        self._recorder = recorder
        self._is_automatic = is_automatic
        self._used: set[Terms] = set()

    @abstractmethod
    def constant(self, value: int, name: str) -> Terms: ...

    @abstractmethod
    def multiply(self, a: Terms, b: Terms) -> Terms: ...

    @abstractmethod
    def apply(self, name: str, operands: Sequence[Terms]) -> list[Span]:
        """The results of a kernel."""

    @abstractmethod
    def _factor(self, number: int) -> int:
        """The smallest factor that multiplies elements as `number` does."""

    @abstractmethod
    def _computed(self, terms: Terms, goal: Goal) -> Span: ...

    def combination(self, multiples: Iterable[tuple[int, Terms]]) -> Terms:
        if not self._is_automatic:
            return self._collected(multiples)
        terms = self._collected([(n, self._for_use(n, terms)) for n, terms in multiples])
        return self._one(terms) if len(terms) > MAX_TERMS or _weight(terms) > MAX_WEIGHT else terms

    def advised(self, terms: Terms, goal: Goal) -> Terms:
        """The sum as one term, where a formula asks for it to be computed."""
        return ((1, self.settle(terms, goal)),)

    def arranged(self, block: Block) -> None:  # noqa: B027 (most keep the formula's order)
        """May reorder and join the routine's steps."""

    def settle(self, terms: Terms, goal: Goal = Goal.REDUCED) -> Span:
        """Computes the sum unless that is done already, and gives its place."""
        is_single = len(terms) == 1 and terms[0][0] == 1 and goal is not Goal.CANONICAL
        if is_single and self._is_plain(terms[0][1]):
            return terms[0][1]
        if self._is_automatic:
            terms = self._collected((n, self._if_known(((1, span),))) for n, span in terms)
            wide = tuple(term for term in terms if term[1].temporary.is_wide)
            if wide and (wide != terms or wide[0][0] < 0 or goal is Goal.HELD):
                sign, narrow = 1 if wide[0][0] > 0 else -1, [t for t in terms if t not in wide]
                reduced = self._one(self._collected([(sign, wide)]))
                terms = self._collected([(sign, reduced), (1, tuple(narrow))])
        key, spans = (frozenset(terms), goal), [span for _, span in terms]
        return self._recorder.once(key, spans, lambda: self._computed(terms, goal))

    def _is_plain(self, span: Span) -> bool:
        """Whether it is plain to see that the value is reduced."""
        return not span.temporary.is_wide

    def _operand(self, terms: Terms, goal: Goal = Goal.REDUCED) -> Span:
        return self.settle(terms, Goal.REDUCED if is_wide(terms) else goal)

    def _collected(self, multiples: Iterable[tuple[int, Terms]]) -> Terms:
        totals: dict[Span, int] = {}
        for factor, terms in multiples:
            for own, span in terms:
                totals[span] = totals.get(span, 0) + factor * own
        return tuple((n, span) for span, total in totals.items() if (n := self._factor(total)))

    def _for_use(self, factor: int, terms: Terms) -> Terms:
        is_outer = all(span.depth < self._recorder.depth for _, span in terms)
        is_due = terms in self._used or is_outer or abs(factor) * _weight(terms) > MAX_WEIGHT
        self._used.add(terms)
        is_plain = _weight(terms) <= 1 and not is_wide(terms)
        return self._one(terms) if is_due and not is_plain else self._if_known(terms)

    def _if_known(self, terms: Terms) -> Terms:
        span = self._recorder.known((frozenset(terms), Goal.REDUCED))
        return ((1, span),) if span and terms else terms

    def _one(self, terms: Terms) -> Terms:
        return ((1, self.settle(terms)),)


def is_wide(terms: Terms) -> bool:
    return any(span.temporary.is_wide for _, span in terms)


def negated(terms: Terms) -> Terms:
    return tuple((-factor, span) for factor, span in terms)


def spelled_sum(terms: Iterable[tuple[int, str]], times: str = "") -> str:
    """A sum of multiples for a comment, such as "-a + 2b"."""
    text = " ".join(f"{'+-'[n < 0]} {f'{abs(n)}{times}' * (abs(n) > 1)}{own}" for n, own in terms)
    return "-" * text.startswith("-") + text[2:]


def _weight(terms: Terms) -> int:
    return sum(abs(factor) for factor, _ in terms)
