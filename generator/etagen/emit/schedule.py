"""Orders straight-line code so that few values are alive at once.

Kernels are written a whole polynomial at a time, which would keep every digit in a register.
Here only pinned values, stores and comments keep the order they were written in. Everything
else is computed when one of those needs it, or earlier if that frees a register.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from etagen.ir import Address, Call, Comment, Loop, Op, Statement, Store, Value
from etagen.ir.program import may_coincide, operands_of

_FREE = (Op.LOAD, Op.CONSTANT)


def schedule(body: Sequence[Statement]) -> tuple[Statement, ...]:
    ordered: list[Statement] = []
    for is_barrier, run in groupby(body, lambda statement: isinstance(statement, (Call, Loop))):
        if is_barrier:
            ordered += [
                Loop(s.counter, schedule(s.body)) if isinstance(s, Loop) else s for s in run
            ]
        else:
            ordered += _Scheduler(list(run)).run()
    return tuple(ordered)


def is_free(statement: Statement) -> bool:
    """Loads and constants can be memory operands, so they hold no register while they wait."""
    return isinstance(statement, Value) and statement.op in _FREE


def access_of(statement: Statement) -> tuple[Address, int] | None:
    """Where a load, lookup or store starts, and the words that it can reach."""
    if isinstance(statement, Store):
        return statement.address, statement.value.words
    if isinstance(statement, Value) and statement.address is not None:
        return statement.address, statement.reach
    return None


class _Scheduler:
    def __init__(self, statements: list[Statement]) -> None:
        self._statements = statements
        self._waiting = set(statements)
        self._order: list[Statement] = []
        self._needs = _dependencies(statements)
        self._users: dict[Statement, list[Statement]] = defaultdict(list)
        for statement in statements:
            for operand in dict.fromkeys(operands_of(statement)):
                self._users[operand].append(statement)
        self._uses_left = {value: len(users) for value, users in self._users.items()}

    def run(self) -> list[Statement]:
        for statement in self._statements:
            if not isinstance(statement, Value) or statement.pinned:
                self._demand(statement)
        for statement in self._statements:
            self._demand(statement)
        return self._order

    def _demand(self, goal: Statement) -> None:
        stack = [goal] if goal in self._waiting else []
        while stack:
            statement = stack[-1]
            missing = [need for need in self._needs[statement] if need in self._waiting]
            if missing:
                stack.append(min(missing, key=is_free))
            elif stack.pop() in self._waiting:
                self._place(statement)

    def _place(self, first: Statement) -> None:
        candidates = [first]
        while candidates:
            statement = candidates.pop()
            if statement is not first and not self._pays(statement):
                continue
            if statement not in self._waiting:
                continue
            for placed in [*self._needs[statement], statement]:
                if placed in self._waiting:
                    self._waiting.remove(placed)
                    self._order.append(placed)
            for operand in dict.fromkeys(operands_of(statement)):
                self._uses_left[operand] -= 1
                if self._uses_left[operand] == 1 and not is_free(operand):
                    candidates += [user for user in self._users[operand] if user in self._waiting]
            if not is_free(statement):
                candidates += reversed(self._users[statement])

    def _pays(self, statement: Statement) -> bool:
        """Whether it can run now, and is the last use of a register."""
        if isinstance(statement, Comment) or (isinstance(statement, Value) and statement.pinned):
            return False
        ready = all(
            need not in self._waiting
            or (is_free(need) and self._waiting.isdisjoint(self._needs[need]))
            for need in self._needs[statement]
        )
        return ready and (
            isinstance(statement, Store)
            or any(self._uses_left[o] == 1 and not is_free(o) for o in operands_of(statement))
        )


def _dependencies(statements: Sequence[Statement]) -> dict[Statement, list[Statement]]:
    """What must come before each statement: its operands, and accesses that it conflicts with."""
    needs: dict[Statement, list[Statement]] = {s: list(operands_of(s)) for s in statements}
    accesses = {s: access for s in statements if (access := access_of(s)) is not None}
    written = {s.address.buffer: None for s in statements if isinstance(s, Store)}
    for buffer in written:
        related = {s: a for s, a in accesses.items() if may_coincide(buffer, a[0].buffer)}
        # Offsets tell accesses apart only if all move alike from one turn of a loop to the next.
        comparable = len({address.steps for address, _ in related.values()}) == 1
        last_store: dict[int, Statement] = {}
        loads_since: dict[int, list[Statement]] = defaultdict(list)
        for statement, (address, words) in related.items():
            earlier: list[Statement] = []
            for word in range(address.offset, address.offset + words) if comparable else [0]:
                earlier += [last_store[word]] if word in last_store else []
                if isinstance(statement, Store):
                    earlier += loads_since.pop(word, [])
                    last_store[word] = statement
                else:
                    loads_since[word].append(statement)
            needs[statement] += dict.fromkeys(earlier)
    return needs


def loads_overwritten_before_use(statements: Sequence[Statement]) -> set[Value]:
    """The loads and lookups whose memory may change while they are still to be used."""
    last_use = {value: i for i, s in enumerate(statements) for value in operands_of(s)}
    for statement in reversed(statements):
        # A back end may read these from the load's own memory, so the load lives as long.
        if isinstance(statement, Value) and statement.op in (Op.EXTRACT, Op.OPAQUE):
            (source,) = statement.operands
            last_use[source] = max(last_use[source], last_use[statement])
    alive: list[Value] = []
    overwritten = set()
    for position, statement in enumerate(statements):
        if isinstance(statement, Value) and statement.address is not None:
            alive.append(statement)
        elif isinstance(statement, (Store, Call, Loop)):
            alive = [load for load in alive if last_use[load] > position]
            overwritten |= {load for load in alive if _may_change(statement, load)}
    return overwritten


def _may_change(statement: Store | Call | Loop, load: Value) -> bool:
    if not isinstance(statement, Store):
        return True
    source, target = load.address, statement.address
    assert source is not None
    read, written = source.extent(load.reach), target.extent(statement.value.words)
    overlap = read.start < written.stop and written.start < read.stop
    return overlap and may_coincide(source.buffer, target.buffer)
