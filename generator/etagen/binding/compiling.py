"""From a request to a shared library. Only a cold load imports this, and with it the generator."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from etagen.binding.facts import Facts
from etagen.bundle import Sources, for_python, render
from etagen.errors import EtagenError
from etagen.folder import write_bundle
from etagen.measure.build import compiler, is_runnable, shared_library
from etagen.operations.users import UserRoutine
from etagen.plan import Request, make_plan
from etagen.plan.request import named
from etagen.progress import Progress

_LOOPS = "python_loops.c"


@dataclass(frozen=True)
class Recipe:
    name: str
    files: dict[str, str]
    loops: str
    facts: Facts
    formulas: tuple[UserRoutine, ...]

    @staticmethod
    def of(options: Mapping[str, object], progress: Progress) -> "Recipe":
        request = Request.of(named({**options, "prefix": "k"})).for_this_machine()
        request = replace(request, bindings=None)  # They would only make a second library.
        compiler("etagen.load")
        plan = make_plan(request, progress)
        if not is_runnable(plan):
            isa = plan.options["isa"]
            raise EtagenError(f"This processor cannot run isa={isa!r}. Use isa='native'.")
        # Banners show the request, and requests with one plan must share one library.
        sources = Sources(
            replace(plan, request=Request.of(plan.options | {"formulas": request.formulas}))
        )
        texts, (interface, loops, prototypes) = render(sources, progress), for_python(sources)
        resolved = {name: value for name, value in plan.options.items() if name != "prefix"}
        facts = Facts(
            resolved, hex(plan.family.characteristic), plan.family.security, interface + prototypes
        )
        return Recipe(plan.name, texts, loops, facts, sources.library.formulas)

    def compile(self, folder: Path) -> Path:
        write_bundle(folder, self.files)
        (folder / _LOOPS).write_text(self.loops, "utf-8")
        return shared_library(self.name, folder, _LOOPS)
