"""From recorded steps to IR.

Steps that nothing needs are dropped. Values are then computed in their final place where that is
safe, and temporaries that are never alive together share a buffer.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple, cast

from etagen.ir.builder import Builder
from etagen.ir.program import Address, Call, Index, Role, Routine, may_coincide
from etagen.ir.steps import Block, Inline, Repeat, Span, Step, Temporary, describe, steps_in
from etagen.ir.types import Type

_LARGE_WORDS = 512


def lower(
    block: Block, builder: Builder, copy: Callable[[int], Routine], arrange: Callable[[Block], None]
) -> None:
    """Writes the steps as calls. `copy` gives the routine that copies so many words. `arrange` may
    reorder and join those that are needed."""
    _prune(block, Counter(span.temporary for step in steps_in(block) for span in step.spans[1:]))
    arrange(block)
    _coalesce(block, 0)
    _allocate(block, 0, builder, defaultdict(list))
    turns: dict[Repeat, Index] = {}

    def address(span: Span) -> Address:
        assert span.temporary.address is not None
        if not span.strides:
            return span.temporary.address + span.start
        moves = (turns[loop] * stride for loop, stride in span.strides)
        return span.temporary.address + sum(moves, Index(span.start))

    def write(items: Block) -> None:
        for item in items:
            if isinstance(item, Step):
                routine = item.routine or copy(item.spans[0].words)
                places = map(address, item.spans)
                if isinstance(routine, Inline):
                    builder.comment(_comment(item))
                    routine.write(builder, *places)
                else:
                    builder.call(
                        _past_forwarding(routine),
                        *places,
                        comment=_comment(item),
                        counts=item.counts,
                    )
                continue
            for turn in builder.iterate(
                item.count, unrolled=item.unrolled, limit=item.limit, backward=item.backward
            ):
                turns[item] = turn
                write(item.body)

    write(block)


def _past_forwarding(routine: Routine) -> Routine:
    """Its callee, if all that it does is to hand its parameters on."""
    match routine.body:
        case [Call(callee, arguments, _, ())] if routine.counts_as in ("", callee.counts_as):
            own = [Address(buffer, 0) for buffer in routine.parameters]
            types = [[buffer.type for buffer in r.parameters] for r in (routine, callee)]
            if list(arguments) == own and types[0] == types[1]:
                return callee
    return routine


def _prune(block: Block, reads: Counter[Temporary]) -> None:
    kept: Block = []
    for item in reversed(block):
        if isinstance(item, Repeat):
            _prune(item.body, reads)
            kept += [item] * bool(item.body)
        elif item.spans[0].temporary.address or reads[item.spans[0].temporary]:
            kept.append(item)
        else:
            reads.subtract(span.temporary for span in item.spans[1:])
    block[:] = reversed(kept)


class _Access(NamedTuple):
    position: int
    """Of the step in its block, or of the loop that holds it."""
    step: Step
    slot: int
    """0 for the result."""

    @property
    def span(self) -> Span:
        return self.step.spans[self.slot]


def _accesses(block: Block) -> dict[Temporary, list[_Access]]:
    accesses: dict[Temporary, list[_Access]] = defaultdict(list)
    for position, item in enumerate(block):
        for step in steps_in(item.body) if isinstance(item, Repeat) else (item,):
            for slot, span in enumerate(step.spans):
                accesses[span.temporary].append(_Access(position, step, slot))
    return accesses


def _coalesce(block: Block, depth: int) -> None:
    accesses, gone = _accesses(block), set[Step | Repeat]()
    parameters = [room for room in accesses if room.address and room.address.buffer.data == ()]
    for position, copy in enumerate(block):
        if isinstance(copy, Repeat) or copy.routine:
            continue
        target, source = copy.spans
        room = source.temporary
        if room.address or room.depth != depth or source != room.whole():
            continue
        own = [access for access in accesses[room] if access.step not in gone]
        rivals = [target.temporary] + [p for p in parameters if _share(p, target.temporary)]
        others = [a for rival in rivals for a in accesses[rival] if a.step not in gone]
        if _can_compute_in_place(block, position, own, others):
            gone.add(copy)
            for access in own:
                span = access.span
                access.step.spans[access.slot] = Span(
                    target.temporary,
                    target.start + span.start,
                    span.words,
                    target.strides + span.strides,
                )
            accesses[target.temporary] += accesses.pop(room)
    block[:] = [item for item in block if item not in gone]
    for item in block:
        if isinstance(item, Repeat):
            _coalesce(item.body, depth + 1)


def _can_compute_in_place(
    block: Block, position: int, own: list[_Access], others: list[_Access]
) -> bool:
    """`own` are the accesses to the source of this copy, and `others` those near its target."""
    copy, first, last = block[position], min(a.position for a in own), max(a.position for a in own)
    assert isinstance(copy, Step)
    (target, source), origin = copy.spans, block[first]
    if any(access.slot == 0 and access.position > position for access in own):
        return False
    for access in others:
        if first <= access.position <= last and _overlap(access.span, target):
            is_harmless = (
                access.step is copy
                or (access.slot > 0 and access.position > position)
                or (access.position == first and _is_read_first(access, origin, source, target))
            )
            if not is_harmless:
                return False
    return True


def _is_read_first(access: _Access, origin: Step | Repeat, source: Span, target: Span) -> bool:
    """What makes a value may read its place: a call all of it, and a loop each item in its turn."""
    read, whole = access.span, source.temporary.type
    if isinstance(origin, Step):
        place = read.start, read.words, read.strides
        is_whole = place == (target.start, target.words, target.strides)
        return origin.spans[0] == source and (is_whole or isinstance(origin.routine, Inline))
    return (
        source.temporary.origin is origin
        and whole.item is not None
        and access.step.routine is not None
        and read.strides == (*target.strides, (origin, whole.item.words))
        and 0 <= read.start - target.start <= whole.item.words - read.words
    )


def _share(first: Temporary, second: Temporary) -> bool:
    mine, theirs = first.address, second.address
    return first is not second and bool(
        mine and theirs and may_coincide(mine.buffer, theirs.buffer)
    )


def _overlap(first: Span, second: Span) -> bool:
    def extent(span: Span) -> tuple[int, int]:
        apart = span.strides if first.strides != second.strides else ()
        moves = [stride * (loop.count - 1) for loop, stride in apart]
        low, high = sum(min(move, 0) for move in moves), sum(max(move, 0) for move in moves)
        return span.start + low, span.start + span.words + high

    (low, high), (other_low, other_high) = extent(first), extent(second)
    return low < other_high and other_low < high


def _allocate(
    block: Block, depth: int, builder: Builder, free: dict[tuple[str, Type], list[Address]]
) -> None:
    """Temporaries of one name and type take turns in the same buffers."""
    born, dying = defaultdict(list), defaultdict(list)
    for room, accesses in _accesses(block).items():
        if room.address is None and room.depth == depth:
            kind = room.name or ("wide" if room.is_wide else "t"), room.type
            born[accesses[0].position].append((room, kind))
            dying[accesses[-1].position].append((room, kind))
    for position, item in enumerate(block):
        for room, kind in born[position]:
            if heir := next(
                (old for old in dying[position] if _hands_over(item, old[0], room)), None
            ):
                dying[position].remove(heir)
                free[kind].append(cast(Address, heir[0].address))
            room.address = free[kind].pop() if free[kind] else builder.typed(*kind, Role.LOCAL)
        if isinstance(item, Repeat):
            _allocate(item.body, depth + 1, builder, free)
        for room, kind in dying[position]:
            assert room.address is not None
            free[kind].append(room.address)


def _hands_over(item: Step | Repeat, old: Temporary, new: Temporary) -> bool:
    """A large state is updated in place, where its last use gives the next."""
    if isinstance(item, Repeat) or old is new or old.type != new.type:
        return False
    spans = [span for span in item.spans if span.temporary in (old, new)]
    return new.type.words >= _LARGE_WORDS and spans == [new.whole(), old.whole()]


def _comment(step: Step) -> str:
    def place(span: Span) -> str:
        assert span.temporary.address is not None
        name = span.temporary.address.buffer.name
        return span.temporary.type.spelled(name, span.start, span.words)

    operands = list(zip(step.labels, step.spans[1:], strict=False))
    text = describe(step.pattern, [label or place(span) for label, span in operands])
    is_moving = any(span.strides and not label for label, span in operands)
    if not text or is_moving or (step.pattern, *step.labels) == ("{}", None):
        text = step.result_label and f"gives {step.result_label}"
    elif step.result_label:
        text = f"{step.result_label} = {text}"
    return "; ".join(filter(None, [text, step.remark]))
