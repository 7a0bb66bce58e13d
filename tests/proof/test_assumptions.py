"""Faults that hide behind what a proof takes for granted: a contract's reach, or one turn."""

from dataclasses import replace

import pytest

from etagen.ir import Builder, Call, Op, Role, Store, Value
from etagen.ir.analysis import with_callees
from etagen.ir.claims import Arithmetic, Copy, Form, Move, Slot, claim, linear
from etagen.ir.program import Count, walk
from support.mutants import changed, named, unproved

PACKED = "2^13", {"isa": "avx2", "only": "field"}
HALVES = "babybear", {"isa": "avx2"}
WORDS = str(2**89 - 1), {"isa": "portable"}
WORD = Slot(Form(64))


def every(kind, routine):
    return [own for own, _ in walk(routine.body) if isinstance(own, kind)]


def fault_with(routine, *change):
    routines = with_callees([routine])
    assert unproved(routines) == {}
    with changed(*change):
        return unproved(routines).get(routine.name)


def on_words(name, words=1):
    builder = Builder(name, "")
    r, a = builder.buffer("r", Role.OUTPUT, words, 1), builder.buffer("a", Role.INPUT, words, 1)
    return builder, r, a


def test_a_copy_whose_contract_leaves_out_a_word():
    builder, r, a = on_words("copy", 2)
    builder.store(r, builder.load(a, 1))
    routine = builder.finish("", claim(Copy(), WORD, WORD))
    assert unproved([routine]) == {"copy": "its contract leaves out some bits"}


@pytest.mark.parametrize("name", ["packed_add", "packed_mul"])
def test_a_packed_kernel_that_stores_its_operand(name):
    routine, _ = named(*PACKED, name)
    operand = next(own for own in every(Value, routine) if own.op is Op.LOAD)
    assert fault_with(routine, *every(Store, routine), "value", operand) == "its result is wrong"


def test_a_wrong_entry_among_the_inverses_of_bytes_in_the_last_lanes():
    routine, _ = named("2^5", {"isa": "avx2", "only": "field"}, "packed_inv")
    row = next(own for own in every(Value, routine) if own.op is Op.SHUFFLE_BYTES).operands[0]
    assert fault_with(routine, row, "immediate", row.immediate ^ 1 << 248) == "its result is wrong"


def test_a_packed_dot_product_that_takes_one_array_twice():
    routine, _ = named(*PACKED, "packed_dot")
    a, b = (own for own in every(Value, routine) if own.address and own.address.steps)
    assert fault_with(routine, b, "address", a.address) == "its result is wrong"


@pytest.mark.parametrize(
    ("bundle", "name"), [(PACKED, "packed_inv"), (HALVES, ".*_array_add_blocks")]
)
def test_arithmetic_in_line_that_no_note_covers(bundle, name):
    routine, _ = named(*bundle, name)
    assert fault_with(routine, routine, "notes", {}) == "it computes outside any kernel"


def test_arrays_that_change_places():
    routine, _ = named(*WORDS, ".*_array_sub_blocks")
    (call,) = every(Call, routine)
    r, a, b = call.arguments
    assert fault_with(routine, call, "arguments", (r, b, a)) == "its result is wrong"


def test_an_array_that_stays_at_its_first_block():
    routine, _ = named(*WORDS, ".*_array_sub_blocks")
    (call,) = every(Call, routine)
    r, a, b = call.arguments
    arguments = r, a, replace(b, steps=())
    assert fault_with(routine, call, "arguments", arguments) == "its turns are not alike"


def test_a_later_item_that_is_overwritten_after_the_loop():
    routine, _ = named(*PACKED, "packed_add")
    zero = Value(Op.CONSTANT, 1, (), 0, 0, "", 0)
    body = (*routine.body, zero, Store(routine.parameters[0].at(100), zero))
    assert fault_with(routine, routine, "body", body) == "its turns are not alike"


def test_a_kernel_that_is_right_only_for_two_turns():
    builder, r, a = on_words("double")
    builder.counts.append(count := Count("n", 8))
    builder.store(total := builder.buffer("total", Role.LOCAL, 1, 1), builder.zero(1))
    for _ in builder.iterate(count.most, limit=count):
        builder.store(total, builder.apply(Op.ADD, builder.load(total, 1), builder.load(a, 1)))
    builder.store(r, builder.load(total, 1))
    routine = builder.finish("", claim(Arithmetic([linear(2)]), WORD, replace(WORD, high=9)))
    assert unproved([routine]) == {"double": "a loop has no fixed count"}


def test_a_bound_that_its_method_does_not_look_at():
    builder, r, a = on_words("move")
    builder.store(r, builder.load(a, 1))
    routine = builder.finish("", claim(Move(), replace(WORD, high=9), WORD))
    assert unproved([routine]) == {"move": "a bound is not shown"}


def test_an_operand_above_zero_may_still_have_a_top_word_of_zero():
    slot = Slot(Form(65), 1 << 65, 2)
    wrong = claim(Arithmetic([linear(1)]), replace(slot, low=1 << 64), slot)
    builder, r, a = on_words("same", 2)
    for word in (0, 1):
        builder.store(r + word, builder.load(a + word, 1))
    assert unproved([builder.finish("", wrong)]) == {"same": "a result may pass its bound"}


def test_a_table_that_another_routine_makes():
    prepare, _ = named("2^61", {"only": "field", "isa": "portable", "mul": "comb"}, "x1_prepare")
    assert unproved(with_callees([prepare])) == {}
    other = replace(prepare, body=())
    assert unproved([other]) == {other.name: "it makes another routine's table"}


def test_a_callee_in_line_whose_arguments_partly_overlap():
    """Its IR is right as it stands, but a scheduler may take its arguments to be apart."""
    builder, r, a = on_words("inner", 2)
    for word in (0, 1):
        builder.store(r + word, builder.load(a + word, 1))
    inner, (builder, r, a) = builder.finish(), on_words("outer")
    row = builder.buffer("row", Role.LOCAL, 4, 1)
    for word in (1, 2, 3):
        builder.store(row + word, builder.load(a, 1))
    builder.call(inner, row, row + 2)
    builder.store(r, builder.load(row, 1))
    outer = builder.finish("", claim(Move(), WORD, WORD))
    fault = fault_with(outer, *every(Call, outer), "arguments", (row, row + 1))
    assert fault == "the arguments of inner may overlap"


def test_a_routine_that_stops_the_prover_is_listed():
    builder, r, a = on_words("sum")
    builder.store(r, builder.load(a, 1))
    routine = builder.finish("", claim(Arithmetic([linear(1, 1)]), WORD, WORD))
    assert unproved([routine])["sum"].startswith("the prover failed: IndexError")


def test_a_shuffle_by_an_index_that_is_out_of_range():
    routine, _ = named("2^11", {"isa": "avx2", "mode": "vertical", "mul": "clmul"}, "x4_root")
    shuffles = (own for own in every(Value, routine) if own.op is Op.SHUFFLE_BYTES)
    index = next(own.operands[1] for own in shuffles if own.operands[1].op is Op.CONSTANT)
    assert fault_with(routine, index, "immediate", index.immediate | 16) == "a shuffle is too wide"
