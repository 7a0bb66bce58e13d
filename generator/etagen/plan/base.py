"""A plan, and what the planner asks of each family of fields."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Protocol, Self

from etagen.algebra.domain import Domain
from etagen.algebra.subgroup import Subgroup
from etagen.errors import NoSuchCombinationError
from etagen.formulas.pairing import Pairing
from etagen.ir import Routine
from etagen.kernels.arrays import Packed
from etagen.kernels.representation import Companion, Representation
from etagen.language.evaluator import Setting
from etagen.plan.machine import ON_ZEN
from etagen.plan.request import Choice, Request, flag, one_of
from etagen.targets import Target

Resolved = dict[str, str | int | None]

FIELD_ALONE = "This is a field's arithmetic with no pairing; how safe it is depends on its use."

_FOR_THE_PAIRING = ("curve_b", "cofactor", "schedule", "pairing")


class Formulas(Setting, Protocol):
    pairing: Pairing | None


@dataclass(frozen=True, kw_only=True)
class Method:
    """How to compute: the target, the layout and, in each family's subclass, the multiplier."""

    target: Target
    mode: str
    lanes: int
    unroll: str
    emit: str
    choices: tuple[Choice, ...]
    notes: tuple[str, ...]
    is_user_chosen: bool
    """Whether the request names a multiplier, a window, splits or unrolling."""


@dataclass(frozen=True)
class LaneUse:
    """Which batches gain from the lanes."""

    min_per_pass: int | None = None
    """From this many on, a pass over the lanes beats single pairings. None if it never does."""
    product_time: float = 0
    """The time of one product in all lanes, in single products: a cautious estimate."""
    multiplies: bool = False
    """Whether a batch of products gains more than its way in and out of the lanes costs."""
    in_arrays: bool = False
    """Whether the kernels on users' arrays take lanes."""
    only_on_zen: bool = False
    """Whether passes on other processors may lose."""
    is_forced: bool = False
    """A multiplier for lanes was named, so batches use it even where single calls are faster."""


@dataclass(frozen=True)
class SecondForm:
    """A second representation of single elements, which some formulas convert to."""

    kernels: Companion
    time: Callable[[Routine], float]
    """Estimates a routine's time, in either form or in lanes."""
    is_forced: bool


@dataclass(frozen=True)
class Segments:
    """How the lanes share the Miller loops of a few pairs."""

    turns: int
    """The turns of the Miller loop in each segment."""
    min_pairs: int
    """From this many pairs on, that beats single loops."""
    most_pairs: int
    """From this many on, a lane for each pair is faster still."""


class Family(ABC):
    """One field and its curve. A search runs when its result is first needed."""

    kind: ClassVar[str]
    title: ClassVar[str]
    options: ClassVar[Collection[str]]
    """The options that only this family has."""
    multipliers: ClassVar[Collection[str]]
    """The values of --mul that only this family has."""
    encodings: tuple[str, ...] = ()
    """Other systems' encodings of points that it offers: evm, zcash."""

    def __init__(self, asked: Request) -> None:
        self.asked = asked

    @cached_property
    def only_field(self) -> bool:
        if self.asked.only is None:
            return False
        one_of("only", self.asked.only, ("field",))
        for name in filter(self.asked.sets, _FOR_THE_PAIRING):
            raise NoSuchCombinationError(
                f"{flag(name)} is for the pairing, and --only field leaves that out. Drop either."
            )
        return True

    @property
    @abstractmethod
    def characteristic(self) -> int: ...

    @property
    @abstractmethod
    def stem(self) -> str:
        """The default prefix, which begins the folder's name too."""

    @property
    @abstractmethod
    def subgroup(self) -> Subgroup | None: ...

    @property
    @abstractmethod
    def domain(self) -> Domain: ...

    @property
    @abstractmethod
    def security(self) -> str: ...

    @abstractmethod
    def method(self, request: Request) -> Method: ...

    @abstractmethod
    def with_lanes(self, request: Request, method: Any) -> Method:
        """The same single calls, with lanes beside them."""

    @abstractmethod
    def alternatives(self, request: Request, method: Any) -> Iterator[Method]:
        """The method with each other multiplier that the request allows, likely winners first."""

    @abstractmethod
    def lane_use(self, method: Any) -> LaneUse: ...

    def segments(self, method: Any, entries: Mapping[str, Routine]) -> Segments | None:
        """How lanes split a Miller loop, from its single routines. None if that never pays."""
        return None

    @abstractmethod
    def chosen(self, method: Any) -> Resolved:
        """The values of its own options, and of --field and --mul."""

    @abstractmethod
    def choices(self, method: Any) -> tuple[Choice, ...]: ...

    @abstractmethod
    def summary(self, method: Any) -> tuple[str, str]:
        """A few words on the method of single calls, and on that of the lanes."""

    @abstractmethod
    def representations(
        self, method: Any
    ) -> Iterator[tuple[Representation, Representation | None]]:
        """Pairs to try: for single elements, and for lanes. Later ones hold larger sums."""

    @abstractmethod
    def describe(self, single: Any, lanes: Any) -> tuple[Choice, ...]:
        """What those representations chose."""

    @abstractmethod
    def formulas(self, method: Any) -> Formulas: ...

    def arrays(self, method: Any, single: Any) -> dict[str, Routine]:
        """The kernels on blocks of those single elements."""
        return {}

    def packed(self, method: Any) -> Packed | None:
        return None

    def second_form(self, method: Any, single: Any) -> SecondForm | None:
        return None

    def scalars(self, method: Any) -> tuple[Representation, Formulas] | None:
        """The integers modulo the groups' order, if they are a public type."""
        return None


@dataclass(frozen=True)
class Plan:
    family: Family
    method: Method
    prefix: str
    named_mode: str
    """In the folder's name: the mode that was asked for, or else that of single calls."""
    request: Request | None = None
    """The request as the user gave it. A variant has none."""
    variants: tuple[Self, ...] = ()
    """Of a bundle that chooses at run time: a plan for each instruction set, the oldest first."""

    @property
    def subgroup(self) -> Subgroup | None:
        return self.family.subgroup

    @property
    def lane_use(self) -> LaneUse:
        return self.family.lane_use(self.method) if self.method.mode == "vertical" else LaneUse()

    @property
    def uses_lanes(self) -> bool:
        """Whether any batch gains by them."""
        has_batches = self.subgroup or self.family.asked.formulas
        use = self.lane_use
        return use.multiplies or use.in_arrays or bool(has_batches and use.min_per_pass)

    @property
    def summary(self) -> str:
        """The method in a few words, for the report on one level among several."""
        single, lanes = self.family.summary(self.method)
        batches = f", with batches on {lanes}{ON_ZEN * self.lane_use.only_on_zen}"
        return single + batches * self.uses_lanes

    @property
    def name(self) -> str:
        """The name of its folder, unless the user gives one."""
        field = str(self.options["field"])
        stem = self.family.stem if field[0].isdigit() or ":" in field else field
        return f"{stem}-{self.method.target.name}-{self.named_mode}"

    @property
    def options(self) -> Resolved:
        """What was chosen for each option. The last four are stored only where they are set."""
        method, asked = self.method, self.family.asked
        chosen = self.family.chosen(method) | {"isa": method.target.name, "prefix": self.prefix}
        chosen |= {name: getattr(method, name) for name in ("mode", "lanes", "unroll", "emit")}
        flags: Resolved = {"amalgamate": asked.amalgamate, "only": "field" * self.family.only_field}
        flags |= {"formulas": str(asked.formulas or ""), "bindings": asked.bindings}
        chosen |= {name: value for name, value in flags.items() if value}
        return {name: chosen[name] for name in vars(asked) if name in chosen}
