"""ISO C99 on 64-bit words. Every other target has these rules too."""

from etagen.ir import Abilities, Op
from etagen.targets.instructions import InstructionSet
from etagen.targets.target import Rule, Target

BITWISE: dict[Op, Rule] = {Op.XOR: "{a} ^ {b}", Op.AND: "{a} & {b}", Op.OR: "{a} | {b}"}

_WORD: dict[Op, Rule] = {
    **BITWISE,
    Op.CONSTANT: lambda n: f"UINT64_C({n:#018x})" if n >> 32 else f"UINT64_C({n:#x})",
    Op.OPAQUE: "{prefix}_opaque({a})",
    Op.ADD: "{a} + {b}",
    Op.SUBTRACT: "{a} - {b}",
    Op.MULTIPLY: "{PREFIX}_MUL({a}, {b})",
    Op.ADD_CARRY: "{prefix}_add_carry({a}, {b}, {c})",
    Op.SUBTRACT_BORROW: "{prefix}_sub_borrow({a}, {b}, {c})",
    Op.MULTIPLY_ADD: "{prefix}_multiply_words({a}, {b}, {c}, {d})",
    Op.SHIFT_LEFT: "{a} << {n}",
    Op.SHIFT_RIGHT: "{a} >> {n}",
    Op.SHIFT_RIGHT_BY: "{a} >> {b}",
}

PORTABLE = Target(
    name="portable",
    summary="ISO C99 on 64-bit words, any byte order",
    abilities=Abilities(),
    features=(),
    headers=(),
    types={1: "uint64_t"},
    rules={(op, 1): rule for op, rule in _WORD.items()},
    instructions=InstructionSet(),
    shifted_copy="{PREFIX}_SHL({a}, {n})",
)
