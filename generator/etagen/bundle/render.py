"""Fills the frames in templates/ and adds the runtime."""

import re
import textwrap
import zlib
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined
from jinja2.bccache import Bucket, BytecodeCache

from etagen.bundle.bindings import binding_context, binding_frames
from etagen.bundle.context import context, target_context
from etagen.bundle.sources import Sources
from etagen.bundle.wrapping import wrapped
from etagen.folder import with_manifest
from etagen.ir import Buffer
from etagen.plan.asked import asked_options
from etagen.progress import Progress, silent

_WITH_A_PAIRING = ("points.c", "encoding.c", "hash.c", "pairing.c", "threads.c")
_TESTS = (
    "selftest.c",
    "known_answers.h",
    "secret_calls.h",
    "secrets.c",
    "constant_time.c",
    "bench.c",
)
_TRACER = ("traces.c", "traces.h", "symbols.h", "x86_decoding.h", "x86_copying.h", "x86_tracing.h")
_PROJECT = ("Makefile", "CMakeLists.txt", "README.md")
_LISTS = {"c_files": ".c", "headers": ".h", "asm_files": ".asm", "peachpy_files": "_leaves.py"}


def render(sources: Sources, progress: Progress = silent) -> dict[str, str]:
    """Each file's text by its path, etagen.json among them."""
    plan, k, values = sources.plan, sources.plan.prefix, context(sources, progress)
    header = _environment(values | {"interface": 0, "command": []}).get_template("common/header.h")
    # The header may leave out the modulus.
    checksum = zlib.crc32((header.render() + str(plan.options.get("poly"))).encode())
    values["interface"] = f"{checksum:#010x}"
    environment, texts = _environment(values), _library(sources, values)
    frames = {f"{k}.h": "common/header.h"} | {f"tests/{name}": f"tests/{name}" for name in _TESTS}
    if plan.family.asked.amalgamate:
        # The benchmark needs the private headers, which move there.
        own = {f"tests/{k}_{name}": _runtime(name, k) for name in ("masks.h", "wiping.h")}
        texts = own | {
            f"{k}.c": _filled(environment, "common/amalgamation.c", sections=texts.values())
        }
        frames[f"tests/{k}_internal.h"] = "common/internal.h"
    texts |= {name: _filled(environment, frame) for name, frame in frames.items()}
    texts["tests/timing.h"] = _runtime("timing.h", k)
    texts |= {name: wrapped(text) for name, text in texts.items() if name.endswith((".c", ".h"))}
    texts |= {f"tests/{n}": (files("etagen.runtime") / n).read_text("utf-8") for n in _TRACER}
    names = sorted(name for name in texts if "/" not in name)
    lists = {kind: [name for name in names if name.endswith(end)] for kind, end in _LISTS.items()}
    # Options change the types' sizes, and a program must not load other sizes. Mach-O has 16 bits.
    texts |= {
        n: _filled(environment, f"project/{n}", **lists, abi=checksum % 2**16) for n in _PROJECT
    }
    texts[f"{k}.def"] = _filled(environment, "project/exports.def")
    if frames := binding_frames(sources):
        environment = _environment(values | lists | binding_context(sources, values))
        texts |= {name: _filled(environment, frame) for name, frame in frames.items()}
    return with_manifest(asked_options(plan), plan.options, dict(sorted(texts.items())))


def for_python(sources: Sources) -> tuple[str, str, str]:
    """The header without what only a preprocessor understands; loops over arrays; their heads."""
    environment = _environment(context(sources, silent) | {"for_python": True})
    loops, heads = (_filled(environment, "python_loops.c", heads=heads) for heads in (False, True))
    return _filled(environment, "common/interface.h"), loops, heads


def _library(sources: Sources, values: Mapping[str, Any]) -> dict[str, str]:
    """Each header before what needs it, and the routines last, since they set GCC's options."""
    plan, k, is_section = sources.plan, sources.plan.prefix, sources.plan.family.asked.amalgamate
    runtime = ["system.h", "pool.h", "sha256.h", "buckets.h"] * bool(plan.subgroup)
    runtime = ["masks.h", "wiping.h", *["cpu.h"] * bool(plan.method.target.features), *runtime]
    runtime += ["words.h"] * values["prime"]
    runtime += ["assembly.h"] * any(target.emit == "gas" for target in sources.targets)
    common = ["field.c", "arrays.c", "wiping.c", *_WITH_A_PAIRING * bool(plan.subgroup)]
    common += ["dispatch.c"] * bool(sources.variants) + ["batch.c"] * bool(values["passes"])
    common += ["formulas.c"] * bool(values["formulas"]) + ["constants.c"] * bool(
        sources.shared_constants
    )
    frames = {name: f"common/{name}" for name in common}
    frames |= {
        f"{name}.c": f"prime/{name}.c"
        for name in [*values["encodings"], *["ntt"] * values["prime"]]
    }
    frames["bytes.c"] = "prime/bytes.c" if values["prime"] else f"small/bytes_base_{values['p']}.c"
    environment = _environment({**values, "is_section": is_section})
    texts = {f"{k}_{name}": _runtime(name, k, is_section=is_section) for name in runtime}
    texts[f"{k}_internal.h"] = _filled(environment, "common/internal.h")
    routines: dict[str, str] = {}
    for target in sources.targets:
        own = _environment({**values, **target_context(target), "is_section": is_section})
        if sources.variants:
            texts[f"{target.plan.prefix}_routines.h"] = _filled(own, "target/routines.h")
        routines |= _target_files(target, own)
    return (
        texts | {f"{k}_{n}": _filled(environment, frame) for n, frame in frames.items()} | routines
    )


def _target_files(sources: Sources, environment: Environment) -> dict[str, str]:
    """What is written for one instruction set."""
    k, texts = sources.plan.prefix, {}
    frames = ["vfe.c"] * bool(sources.library.lanes) + ["assembly.c"] * (sources.emit == "gas")
    for frame in frames + [f"{n}.c" for n in ("passes", "packed") if environment.globals[n]]:
        texts[f"{k}_{frame}"] = _filled(environment, f"target/{frame}")
    if sources.emit == "peachpy":
        code = sources.peachpy_printer.source(sources.in_peachpy)
        texts[f"{k}_leaves.py"] = _filled(environment, "target/leaves.py", code=code)
    if sources.emit == "nasm":
        macros = _runtime("x86_64.inc", k)
        texts[f"{k}_routines.asm"] = _filled(environment, "target/routines.asm", macros=macros)
    defined: set[Buffer] = set()
    for file in sources.c_files:
        code = sources.c_printer.source(file.routines, defined)
        texts[file.name] = _filled(environment, "target/routines.c", file=file, code=code)
        defined = defined if environment.globals["is_section"] else set()
    return texts


def _filled(environment: Environment, frame: str, **values: object) -> str:
    return environment.get_template(frame).render(values)


class _CompiledTemplates(BytecodeCache):
    """Spares a process that makes many bundles the compiling of each template for each."""

    def __init__(self) -> None:
        self._code: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._code.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.bytecode_to_string()


_COMPILED = _CompiledTemplates()


def _environment(values: Mapping[str, Any]) -> Environment:
    templates = files("etagen.templates")
    environment = Environment(
        loader=FunctionLoader(lambda name: (templates / f"{name}.j2").read_text("utf-8")),
        bytecode_cache=_COMPILED,
        optimized=False,  # Folding constants takes longer than filling a frame does.
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(values)
    environment.filters["hex_rows"] = _hex_rows
    environment.filters["memory_type"] = values["memory_type"]
    environment.filters["operand_of"] = lambda pointer, field: field.operand(pointer)
    environment.tests["match"] = str.startswith
    return environment


def _hex_rows(numbers: Iterable[int], digits: int, indent: int) -> str:
    text = " ".join(f"{number:#0{digits + 2}x}," for number in numbers)
    margin = " " * indent
    return textwrap.fill(text, 100, initial_indent=margin, subsequent_indent=margin)


def _runtime(name: str, prefix: str, *, is_section: bool = False) -> str:
    text = (files("etagen.runtime") / name).read_text("utf-8")
    spellings = {"etagen_": f"{prefix}_", "ETAGEN_": f"{prefix.upper()}_"}
    text = re.sub(r"\b(?:etagen|ETAGEN)_", lambda match: spellings[match[0]], text)
    text = re.sub(r" +\\$", r" \\", text, flags=re.M)  # The prefix has undone their alignment.
    return re.sub(r'#include "(.*\n)', "" if is_section else rf'#include "{prefix}_\1', text)
