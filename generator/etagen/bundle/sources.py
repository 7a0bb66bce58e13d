"""A plan's routines as C: which file each goes in, and how much memory they need."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from etagen.bundle.fields import public_fields
from etagen.bundle.stack import Depth, Stack
from etagen.bundle.user_types import check_names, rows
from etagen.emit.c_constants import constants_of, is_shared
from etagen.emit.c_printer import CPrinter
from etagen.emit.x86.gas import GasPrinter
from etagen.emit.x86.listing import Listing
from etagen.emit.x86.nasm import NasmPrinter
from etagen.emit.x86.peachpy import PeachPyPrinter
from etagen.emit.x86.spelling import Speller
from etagen.errors import FormulaError, NoSuchCombinationError
from etagen.ir import Buffer, Routine, Type
from etagen.ir.analysis import callees, is_constant_time, with_callees, workspace_words
from etagen.operations.entries import SUBJECTS
from etagen.operations.table import Operation, operations
from etagen.plan import Plan, build_library
from etagen.plan.library import Library, Routines, dispatcher_library
from etagen.plan.machine import MAX_STACK_BYTES, stack_refusal

MAX_WORKSPACE_ON_STACK = 8 * 1024
"""A batch of multiplications takes a workspace up to this size from the stack."""

WORKSPACE_ALIGNMENT = 64


@dataclass(frozen=True)
class RoutineFile:
    name: str
    subject: str
    layout: str
    routines: list[Routine]


class Sources:
    def __init__(self, plan: Plan, shared_prefix: str = "") -> None:
        """A dispatching bundle has no routines of its own. Its variants share its prefix."""
        self.plan = plan
        self.variants = [Sources(variant, plan.prefix) for variant in plan.variants]
        libraries = [variant.library for variant in self.variants]
        self.library: Library = dispatcher_library(libraries) if libraries else build_library(plan)
        self.fields = public_fields(self.library, shared_prefix or plan.prefix)
        if file := plan.family.asked.formulas:
            check_names(self.library.formulas, file, plan.prefix)
        self.emit, target = plan.method.emit, plan.method.target
        self.c_printer = CPrinter(target, plan.prefix, shared_prefix)
        self.gas_printer = GasPrinter(target.instructions, plan.prefix, shared_prefix)
        self.nasm_printer = NasmPrinter(target.instructions, plan.prefix)
        self.peachpy_printer = PeachPyPrinter(target.instructions, plan.prefix)
        self.files = [] if self.variants else self._sort_into_files()
        self.routines = [routine for file in self.files for routine in file.routines]
        self.in_peachpy = [r for r in self.routines if self._printer_of(r) is self.peachpy_printer]
        if self.emit == "peachpy" and not self.variants:
            self._check_multiplier_for_peachpy()
        self.constant_time = all(is_constant_time(r) for s in self.targets for r in s.routines)
        calls = [["field"], *(own.calls for own in self.operations.values() if own.calls)]
        deepest = Depth.greatest(map(self.depth_below, calls))
        optimised, self.unoptimised_stack_bytes = deepest.with_wiping()
        covers_all = self.unoptimised_stack_bytes <= MAX_STACK_BYTES
        self.stack_bytes = self.unoptimised_stack_bytes if covers_all else optimised
        for routine in self.library.formulas:
            if (size := self.depth_below([routine.key]).optimised) > MAX_STACK_BYTES:
                assert file is not None
                with file.running(routine.formula):
                    raise FormulaError(
                        f"{routine.name} could need {size // 1024} KB of stack, over the limit of "
                        f"{MAX_STACK_BYTES // 1024} KB. Keep fewer values at once."
                    )
        if self.stack_bytes > MAX_STACK_BYTES and plan.method.is_user_chosen:
            raise stack_refusal(self.stack_bytes)

    @property
    def targets(self) -> list["Sources"]:
        """The sources for each instruction set: the variants, or else these."""
        return self.variants or [self]

    @cached_property
    def operations(self) -> dict[str, Operation]:
        single, k = self.library.single.entries, self.plan.prefix
        features = {*single, *self.plan.family.encodings, *(name[:2] for name in single)}
        own = operations(k, features | {"lanes"} if self.library.lanes else features)
        return own | {
            row.name: row for routine in self.library.formulas for row in rows(routine, k)
        }

    @property
    def records(self) -> list[Type]:
        """The structs that any instruction set's routines use. One name means one struct."""
        routines = (routine for part in self.targets for routine in part.routines)
        types = (b.type for r in routines for b in (*r.parameters, *r.locals) if b.type)
        return list(dict.fromkeys(own for whole in dict.fromkeys(types) for own in whole.records()))

    @cached_property
    def shared_constants(self) -> list[Buffer]:
        """The long constants that C routines read. All instruction sets share one copy."""
        files = (file for part in self.targets for file in part.c_files)
        constants = filter(is_shared, constants_of(r for file in files for r in file.routines))
        return list({(constant.name, constant.data): constant for constant in constants}.values())

    @property
    def scratch_words(self) -> int:
        """What the field routines on lanes need, with room to align it."""
        routines = (routine for lanes in self._lanes for routine in lanes.field.values())
        return max(map(workspace_words, routines), default=0) + WORKSPACE_ALIGNMENT // 8

    def words_in_lanes(self, name: str) -> int:
        """The size of this routine's result over all of the bundle's lanes."""
        count = self.plan.method.lanes
        return max(
            p.field[name].parameters[0].words * count // p.kernels.lanes for p in self._lanes
        )

    @property
    def _lanes(self) -> list[Routines]:
        return [sources.library.lanes for sources in self.targets if sources.library.lanes]

    @property
    def mul_batch_bytes(self) -> int:
        """Two operands in lanes, and the workspace of their product."""
        lanes = self.library.lanes
        if lanes is None or not self.plan.lane_use.multiplies:
            return 0
        return 8 * (2 * lanes.kernels.element_words + workspace_words(lanes.field["mul"]))

    @property
    def mul_batch_on_stack(self) -> bool:
        return self.mul_batch_bytes <= MAX_WORKSPACE_ON_STACK

    @cached_property
    def c_files(self) -> list[RoutineFile]:
        return self._part_of_files(in_c=True)

    @cached_property
    def assembly_files(self) -> list[RoutineFile]:
        return self._part_of_files(in_c=False)

    @cached_property
    def entries(self) -> list[Routine]:
        """The routines in assembly that C calls."""
        called = [routine for part in self.library.layouts for routine in part.entries.values()]
        called += [callee for f in self.c_files for r in f.routines for callee in callees(r)]
        return [r for r in dict.fromkeys(called) if self._printer_of(r) is not self.c_printer]

    @property
    def declared(self) -> dict[str, list[Routine]]:
        """The routines that C may call, by the name of the file that defines them."""
        end = {"gas": "assembly.c", "nasm": "routines.asm"}.get(self.emit, "leaves.py")
        in_assembly = {f"{self.plan.prefix}_{end}": self.entries} if self.entries else {}
        return in_assembly | {file.name: file.routines for file in self.c_files}

    def speller_of(self, routine: Routine) -> Speller | None:
        """What spells the routine's instructions, or None if it is written in C."""
        printer = self._printer_of(routine)
        return None if isinstance(printer, CPrinter) else printer.speller

    def _part_of_files(self, *, in_c: bool) -> list[RoutineFile]:
        def own(file: RoutineFile) -> list[Routine]:
            return [r for r in file.routines if (self._printer_of(r) is self.c_printer) == in_c]

        return [replace(file, routines=own(file)) for file in self.files if own(file)]

    def _printer_of(self, routine: Routine) -> CPrinter | Listing | PeachPyPrinter:
        if routine.counts:
            return self.c_printer
        if self.emit in ("gas", "nasm"):
            return self.gas_printer if self.emit == "gas" else self.nasm_printer
        printer = self.peachpy_printer
        is_leaf = self.emit == "peachpy" and not callees(routine)
        fits = is_leaf and printer.can_encode(routine) and not printer.mixes_constants(routine)
        return printer if fits else self.c_printer

    def _check_multiplier_for_peachpy(self) -> None:
        """Refuses a multiplier that PeachPy cannot encode. Other leaves fall back to C."""
        plan, routines = self.plan, with_callees(p.field["mul"] for p in self.library.layouts)
        leaves = [routine for routine in routines if not callees(routine)]
        if not all(map(PeachPyPrinter.can_encode, leaves)):
            raise NoSuchCombinationError(
                f"PeachPy cannot encode the constant table that --mul {plan.options['mul']} needs "
                "in characteristic three. Use --emit nasm."
            )
        if any(map(self.peachpy_printer.mixes_constants, leaves)):
            raise NoSuchCombinationError(
                "PeachPy cannot encode a routine with constants of two sizes, as "
                f"--mul {plan.options['mul']} has in {plan.method.mode} mode. Use --emit nasm."
            )

    def _sort_into_files(self) -> list[RoutineFile]:
        """A routine goes with the first that calls it, but kernels always with the field."""
        files: list[RoutineFile] = []
        scalars = self.library.scalars
        for part in filter(None, [scalars, *self.library.layouts]):
            layout, placed = part.kernels, {routine for file in files for routine in file.routines}
            routines = [r for r in with_callees(part.entries.values()) if r not in placed]
            kernels = [routine for routine in routines if routine.counts_as]
            instances = f"{layout.lanes} lanes" if layout.lanes > 1 else "one instance"
            text, companion = layout.description, self.library.companion
            text += f" {companion.description}" if companion and part is self.library.single else ""
            for kind, entries in part.by_subject.items():
                reached = set(with_callees([*entries.values(), *kernels])) - placed
                placed |= reached
                if chosen := [routine for routine in routines if routine in reached]:
                    name = f"{self.plan.prefix}_{layout.name}_{kind}.c"
                    subject = SUBJECTS["scalars" if part is scalars else kind]
                    files.append(RoutineFile(name, f"{subject} on {instances}", text, chosen))
        if packed := self.library.packed:
            own = packed.kernels
            text = (
                f"A register holds {own.lanes} elements of {own.bits} bits. Method: {own.method}."
            )
            name, subject = f"{self.plan.prefix}_packed_field.c", "Arithmetic on packed arrays"
            files.append(RoutineFile(name, subject, text, list(packed.routines.values())))
        return files

    def depth_below(self, calls: Sequence[str]) -> Depth:
        """The stack of a public function that calls these routines, on the worst level."""
        return Depth.greatest(sources._stack.below(calls) for sources in self.targets)

    @cached_property
    def _stack(self) -> Stack:
        def frame_bytes(routine: Routine, optimised: bool) -> int:
            return self._printer_of(routine).frame_bytes(routine, optimised=optimised)

        batch_bytes = self.mul_batch_bytes if self.mul_batch_on_stack else 0
        if self.library.lanes and self.fields[0].is_packed:
            batch_bytes += 8 * self.fields[0].words * self.library.lanes.kernels.lanes
        return Stack(
            self.library, frame_bytes, max(batch_bytes, *(f.frame_bytes for f in self.fields))
        )
