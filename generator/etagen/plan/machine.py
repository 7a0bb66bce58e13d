"""What every kind of field chooses alike: the instruction set, the language and the lanes."""

from etagen.errors import EtagenError, NoSuchCombinationError
from etagen.notation import quote
from etagen.plan.request import Choice, Request, one_of, shown, suggest
from etagen.targets import FAMILIES, TARGETS, Target, find_target, native_target

MODES = {
    "scalar": "general registers",
    "horizontal": "one operand across a register",
    "vertical": "one instance a lane",
}
MAX_LANES = 1024
MAX_STACK_BYTES = 256 * 1024
ON_ZEN = "; pairings take the lanes on Zen 2 to 4 alone"


def choose_machine(request: Request, *, has_carries: bool = False) -> tuple[Target, str, str]:
    """The target, and the values of --emit and --unroll."""
    unroll = one_of("unroll", request.unroll, ("auto", "full"))
    emit = one_of("emit", request.emit, ("auto", "c", "gas", "nasm", "peachpy"))
    if request.amalgamate and emit in ("nasm", "peachpy"):
        raise NoSuchCombinationError(
            f"--amalgamate gives one C file, which cannot hold the assembly of --emit {emit}. "
            "Use --emit gas or --emit c, or leave out --amalgamate."
        )
    target = _choose_target(request.isa, emit)
    if emit == "auto":
        # No C compiler keeps chains of carries in the flags. For the rest, C is as fast.
        emit = "gas" if has_carries and target.abilities.carry_chains else "c"
    return target, emit, unroll


def describe_machine(
    request: Request, target: Target, emit: str, mode: str, lanes: int
) -> tuple[Choice, Choice]:
    is_native = request.isa.strip().lower() == "native"
    isa_reason = "the fastest that this machine runs: " * is_native
    return (
        Choice("isa", target.name, f"{isa_reason}{runs_on(target, emit)}"),
        Choice("mode", f"{mode}, {lanes} lanes" if lanes > 1 else mode, MODES[mode]),
    )


def runs_on(target: Target, emit: str) -> str:
    if emit != "c" and not target.features:
        return "any x86-64 processor: general registers alone"
    return target.summary


def lanes_refusal(lanes: int, mode: str, count: int) -> NoSuchCombinationError:
    """Why --lanes cannot have this value, where a register holds `count` instances."""
    if mode != "vertical":
        return NoSuchCombinationError(
            f"--lanes needs vertical mode, and the mode is {mode}. "
            "Leave it out, or use --mode vertical."
        )
    nearest = min(max((lanes + count // 2) // count * count, count), MAX_LANES)
    return NoSuchCombinationError(
        f"--lanes {shown(lanes)} is not possible: a register holds {count} here, so it takes a "
        f"multiple of {count}, up to the limit of {MAX_LANES}. Use --lanes {nearest}."
    )


def names_a_method(request: Request) -> bool:
    return any(map(request.sets, ("mul", "window", "karatsuba", "unroll")))


def stack_refusal(stack_bytes: int) -> NoSuchCombinationError:
    """For a method that was named. etagen's own choice is never refused, so the advice works."""
    return NoSuchCombinationError(
        f"This request could need {stack_bytes // 1024} KB of stack, over the limit of "
        f"{MAX_STACK_BYTES // 1024} KB. Leave out --mul, --window, --karatsuba and --unroll, "
        "and keep fewer values at once in any formula."
    )


def _choose_target(isa: str, emit: str) -> Target:
    name = isa.strip().lower()
    if name == "auto":
        return TARGETS["portable"]  # etagen knows nothing of this machine's architecture.
    if name == "native":
        return native_target(emit)
    target = find_target(name)
    if target is None:
        advice = suggest(name, ["native", *TARGETS, *FAMILIES])
        raise EtagenError(f"This release has no --isa {quote(isa)}. {advice}")
    if emit in target.refusals:
        other = "c" if "nasm" in target.refusals else "nasm"
        raise NoSuchCombinationError(
            f"--isa {target.name} has no --emit {emit}: {target.refusals[emit]}. "
            f"Use --emit {other}."
        )
    return target
