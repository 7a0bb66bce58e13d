"""Karabina's squares on integers, with the rare elements that no random test meets."""

import pytest

from etagen.formulas.chains import Chains
from etagen.formulas.prime import compressed, tower
from etagen.formulas.prime.fp2 import Fp2
from etagen.formulas.prime.setting import AteFormulas
from etagen.language.reference import evaluate
from etagen.language.shapes import leaves
from support.options import TINY_CURVE
from support.prime_family import PrimeReference

WITHOUT_W = (109, 232, 17, 24, 143, 327, 0, 0, 346, 217, 234, 191)
"""Cyclotomic, and found by search. Decompression cannot divide by its coefficient of w."""


@pytest.mark.parametrize("position", [50, 90])
@pytest.mark.parametrize("square", [WITHOUT_W, PrimeReference.one], ids=["no w", "one"])
def test_a_power_that_passes_through_a_special_square(square, position):
    reference = PrimeReference(TINY_CURVE, "ate")
    setting, p, exponent = AteFormulas(reference.curve, "ate"), reference.curve.p, 2**90 - 2**50 + 1
    f = reference.gt_pow(square, pow(2, -position, p**4 - p**2 + 1))
    assert reference.gt_pow(f, 2**position) == square
    group = Chains(tower.fp12_mul, tower.cyclotomic_sqr, tower.fp12_conjugate)
    base = tuple(map(Fp2, f[::2], f[1::2]))
    power = evaluate(setting, lambda own: compressed.sparse_power(group, own, exponent), base)
    assert tuple(leaves(power)) == reference.gt_pow(f, exponent)
