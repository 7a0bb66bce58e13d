"""Lazy sums over prime fields, interpreted with operands as large as their bounds allow."""

import random

import pytest

import etagen
from etagen.algebra.prime.curves import prime_curve
from etagen.formulas.groups import Affine, Point
from etagen.formulas.prime import miller, points, tower
from etagen.formulas.prime.fp2 import Fp2
from etagen.formulas.prime.setting import AteFormulas
from etagen.ir import Op
from etagen.kernels.prime import field, finishing
from etagen.kernels.prime.digits import Digits
from etagen.kernels.prime.words import Words
from etagen.kernels.representation import BoundError
from etagen.language.reference import evaluate
from etagen.language.shapes import leaves, mapped, shape_of
from etagen.language.tracer import Tracer
from etagen.plan import Request, build_library, make_plan
from support.bound_checks import checking_sums, from_words, to_words
from support.driver import pieces
from support.internals import TARGETS, interpret
from support.options import FULL_TWO_WORDS, FULL_WORD

ONE_CHAIN, TWO_CHAINS = ({"isa": isa, "emit": "nasm"} for isa in ("avx2", "avx2+adx"))

CHECKED = {
    "full word": (FULL_WORD, {"isa": "portable"}),
    "two full words": (FULL_TWO_WORDS, TWO_CHAINS),
    "bn254": ("bn254", ONE_CHAIN),
    "bn256-dsd": ("bn256-dsd", {"isa": "portable"}),
    "bls12-381": ("bls12-381", {"isa": "portable"}),
    "side by side": (FULL_WORD, {"isa": "avx2", "mul": "side-by-side"}),
    "full 29-bit digits": ("bn:0xf7b", {"isa": "avx2", "mode": "vertical", "mul": "digits"}),
    "full 52-bit digit": ("bn:0x579", {"isa": "avx512", "mode": "vertical", "mul": "digits"}),
}


def check_library(monkeypatch, name, options, trials=8):
    monkeypatch.setattr(field, "BoundedSums", checking_sums(trials))
    build_library(make_plan(Request(name, **options)))


@pytest.mark.parametrize(("name", "options"), CHECKED.values(), ids=CHECKED)
@pytest.mark.wide_cases("bn254", "two full words", "bn256-dsd")
def test_each_step_of_each_routine_keeps_its_value_and_its_bound(monkeypatch, name, options):
    check_library(monkeypatch, name, options, trials=3 if ":" not in name else 8)


def test_a_wrong_bound_is_caught(monkeypatch):
    def too_lenient(arithmetic, largest, goal):
        return finishing.finishing(arithmetic, largest, goal + arithmetic.p // 2)

    monkeypatch.setattr(field, "finishing", too_lenient)
    with pytest.raises(AssertionError, match="passes the bound"):
        check_library(monkeypatch, "bn:0x24a3", {"isa": "portable"})


def test_a_dropped_carry_is_caught(monkeypatch):
    def last_carry_dropped(builder, op, a, b, length):
        if op is not Op.ADD_CARRY or length < 3:
            return chain(builder, op, a, b, length)
        low, _ = chain(builder, op, a, b, length - 1)
        top, carry = chain(builder, op, a[length - 1 :], b[length - 1 :], 1)
        return low + top, carry

    chain = Words._chain
    monkeypatch.setattr(Words, "_chain", staticmethod(last_carry_dropped))
    with pytest.raises(AssertionError, match="a wrong value"):
        check_library(monkeypatch, FULL_TWO_WORDS, {"isa": "portable"})


def kernels_for(name, kind):
    p, abilities = prime_curve(name).p, TARGETS.get(kind, TARGETS["portable"]).abilities
    arithmetic = Digits(p, abilities) if kind in TARGETS else Words(p, 2, spare_word=True)
    return field.PrimeKernels(arithmetic, abilities)


N = Fp2(0, 0)
F, POINT = (N,) * 6, Point(N, N, N)
FORMULAS = {
    tower.fp12_mul: (F, F),
    tower.fp12_sqr: (F,),
    tower.cyclotomic_sqr: (F,),
    miller.line_of_double: (POINT,),
    miller.line_of_sum: (POINT, Affine(N, N)),
    miller.times_line: (F, F[:3]),
    miller.times_two_lines: (F, F[:5]),
    points.plus: (POINT, POINT),
}


@pytest.mark.parametrize(
    ("name", "kind"), [(FULL_WORD, "words"), ("bn256-dsd", "words"), ("bn:0xf7b", "sse2")]
)
def test_whole_routines_agree_with_their_formulas_on_integers(name, kind):
    curve, generator = prime_curve(name), random.Random(0)
    kernels, setting = kernels_for(name, kind), AteFormulas(curve, "ate")
    tracer, layout, top = Tracer(kernels, setting), kernels.layout, kernels.max_reduced
    scale = pow(kernels.radix, -1, curve.p)
    for formula, like in FORMULAS.items():
        shapes = dict(zip(formula.signature.parameters, map(shape_of, like), strict=True))
        routine, _ = tracer.trace(formula, shapes)
        for ends in ([top], [0, top], [0, top]):
            stored = mapped(lambda _, ends=ends: generator.choice(ends), like)
            inputs = [
                [word for n in leaves(tree) for word in to_words(layout, [n] * layout.lanes)]
                for tree in stored
            ]
            elements = pieces(interpret(routine, *inputs), kernels.element_words)
            results = [from_words(layout, words)[-1] for words in elements]
            assert max(results) <= top
            expected = evaluate(setting, formula, *mapped(lambda n: n * scale % curve.p, stored))
            assert [n * scale % curve.p for n in results] == list(leaves(expected)), formula.title


@pytest.mark.parametrize("kind", ["words", "avx2", "avx512"])
def test_a_sum_that_could_overflow_is_refused(kind):
    kernels = kernels_for("bn256-dsd", kind)
    p = kernels.layout.p
    with pytest.raises(BoundError, match="too many for one estimate"):
        kernels.sum(((1 << 15, False),), (0, p << 15), p - 1)
    with pytest.raises(BoundError, match="a wide sum could need"):
        kernels.reduce((0, kernels.radix**2 << 64), 1, p - 1)
    if kind != "words":
        with pytest.raises(BoundError, match="a column of weight"):
            kernels.reduce((0, p), 1 << 63 - kernels.layout.bits, p - 1)


def test_the_user_is_told_of_a_curve_that_could_overflow(monkeypatch):
    monkeypatch.setattr(finishing, "_MOST_BITS", 1)
    with pytest.raises(etagen.EtagenError, match=r"refused, as a sum could be.*another U"):
        etagen.info(FULL_WORD, isa="portable")
