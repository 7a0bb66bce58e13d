"""Inversion by division steps, after Bernstein and Yang, "Fast constant-time gcd computation".

A step halves g, after adding or subtracting f if g is odd, and may swap the two. It depends on low
bits alone, so a batch of steps is worked out on single words, as a matrix, and then applied to
(f, g) and, modulo p, to (d, e). Throughout, d a = f R^2 and e a = g R^2. In the end f is 1 or -1.
"""

from collections.abc import Callable
from itertools import pairwise

from etagen.ir import WORD_BITS, Address, Builder, Op, Role, Routine, Value
from etagen.ir.claims import Form, Inversion, Slot, claim
from etagen.ir.program import Step
from etagen.kernels.prime.arithmetic import Limbs, Term
from etagen.kernels.prime.finishing import finishing
from etagen.kernels.prime.words import Words

BATCH = 30
"""A row of the matrix then fits a word, as two signed halves."""

_UNROLLED = 10
_HALF = WORD_BITS // 2
_STATE = ("f", "g", "f_row", "g_row", "zeta")
_WORDS = Slot(Form(WORD_BITS)).in_a_row(len(_STATE))

_Begin = Callable[[str, str], Builder]


def steps_for(bits: int) -> int:
    """Enough for any operand, when delta starts at 1/2: the bound that Wuille proved."""
    return (45907 * bits + 30179) // 19929


def inversion(words: Words, begin: _Begin) -> Routine:
    p, n = words.p, words.limbs
    length, batches = n + 1, -(-steps_for(p.bit_length()) // BATCH)
    steps = _steps(begin)
    transforms = [_transform(words, begin, modular, batches) for modular in (False, True)]
    contract = f"r = 1/a, or 0 for a = 0, by {batches} batches of division steps. a is below p."
    builder = begin("inverse", contract)
    result, a = builder.buffer("r", Role.OUTPUT, n, 1), builder.buffer("a", Role.INPUT, n, 1)
    fg, de = (builder.buffer(name, Role.LOCAL, 2 * length, 1) for name in ("fg", "de"))
    state = builder.buffer("state", Role.LOCAL, len(_STATE), 1)
    zero = builder.zero(1)
    _store(builder, fg, [*words.constant(builder, p, length, "p"), *_load(builder, a, n), zero])
    _store(builder, de, [zero] * length + words.constant(builder, words.radix**2 % p, length, "r2"))
    builder.store(state + _STATE.index("zeta"), builder.constant(2**WORD_BITS - 1, 1, "minus_one"))
    for _ in builder.iterate(batches):
        identity = [builder.constant(1 << shift, 1, "identity") for shift in (0, _HALF)]
        _store(builder, state, [builder.load(fg, 1), builder.load(fg + length, 1), *identity])
        for _ in builder.iterate(BATCH // _UNROLLED):
            builder.call(steps, state)
        for transform, pair in zip(transforms, (fg, de), strict=True):
            builder.call(transform, pair, pair, state)
    builder.call(_signed(words, begin, batches), result, de, fg)
    whole = Inversion("whole", p, words.radix**2)
    return builder.finish("inversion", claim(whole, *[words.slot(p - 1)] * 2))


def _steps(begin: _Begin) -> Routine:
    contract = (
        f"{_UNROLLED} division steps on the state r: the low words of f and g, their rows of the "
        "matrix, and zeta = -(delta + 1/2)."
    )
    builder = begin("divsteps", contract)
    state = builder.buffer("r", Role.OUTPUT, len(_STATE), 1)
    f, g, f_row, g_row, zeta = _load(builder, state, len(_STATE))

    def op(name: str, kind: Op, a: Value, b: Value) -> Value:
        with builder.naming(name):
            return builder.apply(kind, a, b)

    def mask(name: str, bit: Value) -> Value:
        return builder.apply(Op.OPAQUE, op(name, Op.SUBTRACT, builder.zero(1), bit))

    one = builder.constant(1, 1, "one")
    for _ in range(_UNROLLED):
        before = f, g, f_row, g_row, zeta
        subtracts = mask("subtracts", builder.shift(zeta, 1 - WORD_BITS))
        is_odd = mask("is_odd", op("low_bit", Op.AND, g, one))
        swaps = op("swaps", Op.AND, subtracts, is_odd)
        pairs = []
        for name, first, second in (("g", f, g), ("row", f_row, g_row)):
            signed = op(name, Op.SUBTRACT, op(name, Op.XOR, first, subtracts), subtracts)
            second = op(name, Op.ADD, second, op(name, Op.AND, signed, is_odd))
            pairs.append((op(name, Op.ADD, first, op(name, Op.AND, second, swaps)), second))
        (f, g), (f_row, g_row) = pairs
        g, f_row = builder.shift(g, -1), builder.shift(f_row, 1)
        zeta = op("zeta", Op.SUBTRACT, op("zeta", Op.XOR, zeta, swaps), one)
        after = f, g, f_row, g_row, zeta
        builder.note(Step(claim(Inversion("step"), _WORDS, _WORDS), [after, before]))
    _store(builder, state, [f, g, f_row, g_row, zeta])
    return builder.finish("", claim(Inversion("steps", scale=1 << _UNROLLED), _WORDS, updates=True))


def _transform(words: Words, begin: _Begin, modular: bool, batches: int) -> Routine:
    """Each entry is made positive by adding 2^BATCH, and x + y is taken off for that after."""
    length = words.limbs + 1
    contract = f"r = the state's matrix times the two signed numbers in a, over 2^{BATCH}"
    builder = begin("transform" + "_mod" * modular, contract + " modulo p" * modular + ".")
    result = builder.buffer("r", Role.OUTPUT, 2 * length, 1)
    pair = _load(builder, builder.buffer("a", Role.INPUT, 2 * length, 1), 2 * length)
    state = builder.buffer("state", Role.INPUT, len(_STATE), 1)
    x, y, results = pair[:length], pair[length:], []
    for name in ("f_row", "g_row"):
        bias = builder.constant((1 + (1 << _HALF)) << BATCH, 1, "bias")
        row = builder.apply(Op.ADD, builder.load(state + _STATE.index(name), 1), bias)
        u, v = builder.mask(row, (1 << _HALF) - 1, "low_half"), builder.shift(row, -_HALF)
        total = words.row(builder, words.row(builder, [], x, u, length), y, v, length)
        if modular:
            m = builder.apply(
                Op.MULTIPLY, total[0], builder.constant(words.inverse, 1, "p_inverse")
            )
            m = builder.mask(m, (1 << BATCH) - 1, "batch_mask")
            total = words.row(
                builder, total, words.constant(builder, words.p, length, "p"), m, length
            )
        terms = [Term(1, _shifted_down(builder, total)), Term(-1, x), Term(-1, y)]
        results += words.sum(builder, terms, 0, length)
    _store(builder, result, results)
    pairs, part = _pair(words, batches), "transform" + "_mod" * modular
    return builder.finish("", claim(Inversion(part, words.p, 1 << BATCH), pairs, pairs, _WORDS))


def _pair(words: Words, batches: int) -> list[Slot]:
    bound = (batches + 1) * words.p
    return Slot(Form((words.limbs + 1) * WORD_BITS), bound, -bound).in_a_row(2)


def _shifted_down(builder: Builder, number: Limbs) -> Limbs:
    with builder.naming("shifted"):
        lower = [
            builder.xor(builder.shift(low, -BATCH), builder.shift(high, WORD_BITS - BATCH))
            for low, high in pairwise(number)
        ]
        # The top word keeps its sign: it is made positive for the shift.
        sign = builder.constant(1 << WORD_BITS - 1, 1, "sign")
        top = builder.shift(builder.xor(number[-1], sign), -BATCH)
        return [*lower, builder.apply(Op.SUBTRACT, top, builder.shift(sign, -BATCH))]


def _signed(words: Words, begin: _Begin, batches: int) -> Routine:
    """Each batch adds at most p to the size of d."""
    length, bound = words.limbs + 1, (batches + 1) * words.p
    builder = begin("inverse_from_pairs", "r = d times the sign of f, below p.")
    result = builder.buffer("r", Role.OUTPUT, words.limbs, 1)
    de, fg = (builder.buffer(name, Role.INPUT, 2 * length, 1) for name in ("de", "fg"))
    is_negative = builder.shift(builder.load(fg + (length - 1), 1), 1 - WORD_BITS)
    mask = builder.apply(Op.OPAQUE, builder.apply(Op.SUBTRACT, builder.zero(1), is_negative))
    flipped = [builder.xor(limb, mask) for limb in _load(builder, de, length)]
    ending = finishing(words, 2 * bound, words.p - 1)
    total = words.sum(builder, [Term(1, flipped), Term(1, [is_negative])], bound, ending.length)
    _store(builder, result, ending.apply(builder, words, total))
    slots = words.slot(words.p - 1), *[_pair(words, batches)[0]] * 2
    return builder.finish("", claim(Inversion("sign", words.p), *slots))


def _load(builder: Builder, address: Address, count: int) -> Limbs:
    return [builder.load(address + index, 1) for index in range(count)]


def _store(builder: Builder, address: Address, limbs: Limbs) -> None:
    for index, limb in enumerate(limbs):
        builder.store(address + index, limb)
