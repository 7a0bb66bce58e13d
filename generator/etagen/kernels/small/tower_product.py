"""A whole product in the pairing's tower as one kernel: multiply wide, then reduce each part."""

from etagen.ir import Role, Routine
from etagen.kernels.representation import Representation
from etagen.kernels.small.claims import RingClaims
from etagen.kernels.small.multipliers.multiplier import described
from etagen.kernels.small.multipliers.tower import TowerMultiplier
from etagen.kernels.small.multipliers.tower_lanes import TowerLanes


def reduced_tower_product(
    kernels: Representation,
    tower: TowerMultiplier | TowerLanes,
    reduce: Routine,
    claims: RingClaims,
) -> Routine:
    wide_words, words, _ = (buffer.words for buffer in tower.multiply.parameters)
    size, unit, at_once = kernels.element_words, kernels.unit, tower.at_once
    elements, each = words // size, f", for {at_once} of each" * (at_once > 1)
    contract = f"r = a * b in F_q^{elements // at_once}{each}. Method: {described(tower.path)}."
    builder = kernels.routine("mul_in_tower", contract)
    result = builder.buffer("r", Role.OUTPUT, words, unit)
    operands = [builder.buffer(letter, Role.INPUT, words, unit) for letter in "ab"]
    wide = builder.buffer("wide", Role.LOCAL, wide_words, unit)
    builder.call(tower.multiply, wide, *operands)
    for turn in builder.iterate(elements):
        builder.call(reduce, result + turn * size, wide + turn * (wide_words // elements))
    return builder.finish("tower multiplication", claims.tower_product(elements))
