"""Arrays of packed binary elements, and formulas on them, against the reference's field."""

import random

import pytest

import etagen
from support.arrays import Arrays
from support.bundles import CHECKOUT, Build
from support.reference import field_of

SHARDS = str(CHECKOUT / "examples" / "reed-solomon" / "shards.py")
ISAS = ["sse2", "avx2", "avx2+vpclmul", "avx512", "neon"]
FIELDS = ["2^3", "reed-solomon", "mceliece13", "2^16", "2^31", "2^61", "2^64", "2^113", "polyval"]
LENGTH = 203
"""Whole registers of every size, and some elements more."""

NO_FACTORS = """
from etagen.language import Element, Fixed, routine

@routine
def plus(a: Element, b: Fixed[Element]) -> Element:
    return a + b

@routine
def over(a: Element, b: Fixed[Element]) -> Element:
    return a / b
"""


def wrong_functions(build):
    field, generator = field_of(build.folder), random.Random(0)
    a, b = (
        [0, field.order - 1, *(generator.randrange(field.order) for _ in range(LENGTH - 2))]
        for _ in range(2)
    )
    products, total = list(map(field.mul, a, b)), 0
    for product in products:
        total ^= product
    with build.start() as k:
        on = Arrays(k, field, "fe")
        assert k.header["fe"] == max(1 << (field.degree - 1).bit_length(), 8) // 8
        x, y = on.of(a), on.of(b)
        verdicts = {
            "add": on.in_place("add_many", x, y) == list(map(field.add, a, b)),
            "mul": on.in_place("mul_many", x, y) == products,
            "inv": on.in_place("inv_many", x) == list(map(field.inv, a)),
            "dot": on.numbers(on.compute("dot", k.header["fe"], x, y, n=LENGTH)) == [total],
            "bytes": x == b"".join(n.to_bytes(k.header["fe"], "little") for n in a),
        }
    return {name for name, is_right in verdicts.items() if not is_right}


@pytest.mark.parametrize("isa", ISAS)
@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.covering("field", "isa")
def test_each_function_on_arrays(bundles, field, isa):
    assert wrong_functions(bundles.in_one_file(field, {"isa": isa, "only": "field"})) == set()


@pytest.mark.parametrize("isa", ["avx2", "avx512", "neon"])
@pytest.mark.parametrize("field", ["2^2", "2^5", "2^7", "2^8"])
@pytest.mark.covering("field", "isa")
def test_the_inverse_of_every_byte(bundles, field, isa):
    build = bundles.in_one_file(field, {"isa": isa, "only": "field"})
    reference = field_of(build.folder)
    numbers = [n % reference.order for n in range(256)]
    with build.start() as k:
        on = Arrays(k, reference, "fe")
        assert on.in_place("inv_many", on.of(numbers)) == list(map(reference.inv, numbers))


def test_a_fault_in_a_packed_routine_is_caught(bundles, tmp_path):
    folder = bundles.copy("reed-solomon", {"isa": "sse2"}, tmp_path / "k")
    source = folder / "k_packed_field.c"
    before, name, after = source.read_text().partition("k_packed_add(")
    source.write_text(before + name + after.replace(" ^ ", " | ", 1))
    assert wrong_functions(Build(folder).make_library()) == {"add"}


def test_fixed_elements_that_are_no_factors_leave_no_warning(tmp_path):
    formulas = tmp_path / "formulas.py"
    formulas.write_text(NO_FACTORS)
    etagen.generate("2^8", tmp_path / "k", isa="avx2", prefix="k", formulas=formulas)
    assert (tmp_path / "k" / "k_packed.c").read_text().count("k_packed_formula_") == 2
    result = Build(tmp_path / "k").make_library().make("test")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("isa", ["avx2", "avx512", "neon"])
def test_a_formula_with_fixed_factors_runs_packed(bundles, isa):
    build = bundles.build("reed-solomon", {"isa": isa, "formulas": SHARDS})
    assert "k_packed_formula_combine(" in "".join(p.read_text() for p in build.folder.glob("*.c"))
    result = build.make("test")
    assert (result.returncode, result.stderr) == (0, "")
