"""A reduction is mostly waiting. So all that are ready are done together, as one *wave*."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Protocol

from etagen.algebra.prime.residues import LANE_RADIX, ResidueSystem
from etagen.ir import Address, Builder, Role, Routine
from etagen.ir.claims import Claim, OnResidues, Residues, Slot, claim
from etagen.ir.steps import Block, Inline, Repeat, Span, Step, Temporary, runs, steps_in
from etagen.ir.types import Type
from etagen.kernels.prime.residues.forms import Linear, Quadratic
from etagen.kernels.prime.residues.lanes import MAX_FOLDED, WORDS, Lanes, Wide

_LONGEST_WAVE = 24


class Kernels(Protocol):
    system: ResidueSystem
    form: Residues
    element_words: int
    waiting_words: int
    max_reduced: int

    def kernel(self, name: str) -> Routine: ...

    def constant(self, element: int, name: str) -> Address: ...

    def bases(self, builder: Builder) -> tuple[Lanes, Lanes]: ...

    def groups(self, count: int) -> list[range]: ...

    def wait(
        self,
        builder: Builder,
        base: int,
        work: Address,
        wides: Sequence[Wide],
        folds: Sequence[bool],
    ) -> None: ...

    def reduce(self, builder: Builder, r: Address, work: Address, count: int) -> None: ...


@dataclass(eq=False)
class LinearStep(Inline):
    kernels: Kernels
    form: Linear
    bounds: Sequence[int]

    def write(self, builder: Builder, result: Address, *operands: Address) -> None:
        slots = (Slot(self.kernels.form, bound) for bound in (self.form.largest, *self.bounds))
        claimed, values = claim(OnResidues([(0, [(None, self.form.polynomial)])]), *slots), []
        with builder.region(claimed, result, *operands):
            for base, lanes in enumerate(self.kernels.bases(builder)):
                loaded = [builder.load(operand + base * WORDS, WORDS) for operand in operands]
                values.append(self.form.write(builder, lanes, loaded, MAX_FOLDED))
            for base, value in enumerate(values):
                builder.store(result + base * WORDS, value)


@dataclass(eq=False)
class Reduction(Inline):
    kernels: Kernels
    form: Quadratic
    bounds: Sequence[int]

    def write(self, builder: Builder, result: Address, *operands: Address) -> None:
        alone = _Wave(self.kernels, _Room(1), [(self.form, list(range(len(operands))))])
        alone.bounds = dict(enumerate(self.bounds))
        alone.write(builder, result, *operands)


@dataclass
class _Room:
    """Where the products of all of a routine's waves wait."""

    most: int = 0
    address: Address | None = None


@dataclass(eq=False)
class _Wave(Inline):
    kernels: Kernels
    room: _Room
    members: list[tuple[Quadratic, list[int]]] = field(default_factory=list)
    """Each with the numbers of its operands among the wave's."""
    bounds: dict[int, int] = field(default_factory=dict)

    def write(self, builder: Builder, result: Address, *operands: Address) -> None:
        kernels, room = self.kernels, self.room
        work = room.address = room.address or builder.buffer(
            "waiting", Role.LOCAL, room.most * kernels.waiting_words, WORDS
        )
        with builder.region(self._claim(), work, *operands):
            self._multiply(builder, work, operands)
        kernels.reduce(builder, result, work, len(self.members))

    def _claim(self) -> Claim:
        element, waiting = self.kernels.form, Slot(self.kernels.form.at("waiting"))
        sums, results = [], []
        for (form, numbers), slot in zip(
            self.members, waiting.in_a_row(len(self.members)), strict=True
        ):
            products = [
                (numbers[i], {tuple(numbers[j] for j in m): c for m, c in other.polynomial.items()})
                for i, other in form.products
            ]
            sums.append((form.constant, products))
            results.append(replace(slot, high=form.largest(self.kernels.system)))
        operands = (Slot(element, bound) for _, bound in sorted(self.bounds.items()))
        return claim(OnResidues(sums), results, *operands)

    def _multiply(self, builder: Builder, work: Address, operands: Sequence[Address]) -> None:
        kernels = self.kernels
        for base, lanes in enumerate(kernels.bases(builder)):
            loaded = [builder.load(operand + base * WORDS, WORDS) for operand in operands]
            for group in kernels.groups(len(self.members)):
                forms, products = [self.members[index][0] for index in group], []
                for form, numbers in (self.members[index] for index in group):
                    own = [loaded[number] for number in numbers]
                    products.append(
                        [
                            (own[i], other.write(builder, lanes, own, LANE_RADIX - 1))
                            for i, other in form.products
                        ]
                    )
                wides = lanes.accumulated([lanes.start(form.constant) for form in forms], products)
                place = work + group.start * kernels.waiting_words
                kernels.wait(builder, base, place, wides, [form.folds_digits for form in forms])


def in_waves(block: Block, kernels: Kernels) -> None:
    room, moved = _Room(), dict[Temporary, Span]()

    def arrange(items: Block, depth: int) -> None:
        ordered: Block = []
        for others, reductions in _rounds(items):
            ordered += others
            for start in range(0, len(reductions), _LONGEST_WAVE):
                ordered.append(
                    _wave(reductions[start:][:_LONGEST_WAVE], _Wave(kernels, room), depth, moved)
                )
        items[:] = ordered
        for item in items:
            if isinstance(item, Repeat):
                arrange(item.body, depth + 1)

    arrange(block, 0)
    for step in steps_in(block):
        step.spans[1:] = [moved.get(span.temporary, span) for span in step.spans[1:]]
    _join_copies(block)


def _wave(steps: list[Step], wave: _Wave, depth: int, moved: dict[Temporary, Span]) -> Step:
    """Its results are in a row, which is often their final order."""
    size, operands = wave.kernels.element_words, dict[Span, int]()
    whole = Temporary(Type(len(steps) * size, WORDS), depth, "reduced").whole()
    for index, step in enumerate(steps):
        assert isinstance(step.routine, Reduction)
        numbers = [operands.setdefault(span, len(operands)) for span in step.spans[1:]]
        wave.members.append((step.routine.form, numbers))
        wave.bounds |= zip(numbers, step.routine.bounds, strict=True)
        moved[step.spans[0].temporary] = whole.part(index * size, size)
    wave.room.most = max(wave.room.most, len(steps))
    names = ", ".join(step.result_label for step in steps if step.result_label)
    bound = max((step.remark for step in steps), key=lambda text: (len(text), text))
    remark = f"sums of products, of which {len(steps)} are reduced at once, to {bound}"
    whole.temporary.origin = Step(wave, [whole, *operands], result_label=names, remark=remark)
    return whole.temporary.origin


def _rounds(items: Block) -> list[tuple[Block, list[Step]]]:
    """All else as soon as it can be done, and then the reductions that are ready."""
    rounds: list[tuple[Block, list[Step]]] = []
    written: dict[Hashable, int] = {}
    read: dict[Hashable, int] = {}
    for item in items:
        # Even times are for other steps, which keep their order there, and odd ones for waves.
        is_reduction = isinstance(item, Step) and isinstance(item.routine, Reduction)
        writes = {_place(step.spans[0]) for step in steps_in([item])}
        reads = {_place(span) for step in steps_in([item]) for span in step.spans[1:]}
        after = [written.get(place, -1) for place in reads | writes]
        latest = max(after + [read.get(place, -1) for place in writes])
        time = next(t for t in count(max(latest + latest % 2, 0)) if t % 2 == is_reduction)
        written |= dict.fromkeys(writes, time)
        read |= {place: max(read.get(place, -1), time) for place in reads}
        rounds += [([], []) for _ in range(time // 2 + 1 - len(rounds))]
        if is_reduction and isinstance(item, Step):
            rounds[time // 2][1].append(item)
        else:
            rounds[time // 2][0].append(item)
    return rounds


def _place(span: Span) -> Hashable:
    """The result may be the memory of any other parameter."""
    address = span.temporary.address
    return "parameters" if address and address.buffer.role is not Role.CONSTANT else span.temporary


def _join_copies(block: Block) -> None:
    joined: Block = []
    for item in block:
        last = joined[-1] if joined else None
        if isinstance(item, Repeat):
            _join_copies(item.body)
        elif isinstance(last, Step) and item.routine is last.routine is None:
            ends = [runs(pair) for pair in zip(last.spans, item.spans, strict=True)]
            if all(len(end) == 1 for end in ends):
                last.spans = [end[0] for end in ends]
                continue
        joined.append(item)
    block[:] = joined
