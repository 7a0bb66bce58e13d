"""A root of z^2 + z = a over GF(2^m), from a table.

For a = e^2 + x o^2, it is e plus a root for e + x o^2. Going on with e leaves one word and the odd
powers of x, so the table needs only about half of the rows.
"""

from collections.abc import Callable

from etagen.algebra.small.field import FiniteField
from etagen.ir import WORD_BITS, Role, Routine
from etagen.kernels.small.leap import MAX_TABLE_BYTES, Kernels
from etagen.kernels.small.registers import Registers


def has_table(kernels: Kernels) -> bool:
    layout, degree = kernels.layout, kernels.field.degree
    fits = 8 * kernels.element_words * (degree // 2 + WORD_BITS) <= MAX_TABLE_BYTES
    return layout.planes == layout.lanes == 1 and fits


def root_routine(kernels: Kernels) -> Routine:
    layout, degree, sums = kernels.layout, kernels.field.degree, kernels.masked_sums
    contract = (
        "r = a root of z^2 + z = a, if a has trace 0. For a = e^2 + x o^2, that is e plus a root "
        "for e + x o^2. Tables give those for odd powers of x, and for the last e."
    )
    builder = layout.routine("quadratic_root", contract)
    ops, solve = Registers(layout, builder), _solver(kernels.field)
    result, rest = ops.buffer("r", Role.OUTPUT, degree), ops.input("a", degree)
    total, evens, odds = ops.buffer("total", Role.LOCAL, degree), [ops.of([], 0)], []
    while rest.length > WORD_BITS:
        rest, odd = ops.split(rest)
        evens.append(rest)
        odds.append(odd)
    ops.store(total, ops.add(*evens), degree)
    parts = {"low": (rest, range(rest.length))}
    parts |= {"odd": (ops.add(*odds), range(1, degree, 2))} if odds else {}
    places = [ops.buffer(name, Role.LOCAL, len(powers)) for name, (_, powers) in parts.items()]
    for place, (part, _) in zip(places, parts.values(), strict=True):
        ops.store(place, part)
    for place, (name, (_, powers)) in zip(places, parts.items(), strict=True):
        table = sums.table(f"roots_for_{name}_powers", (solve(1 << power) for power in powers))
        builder.call(sums.routine(len(powers)), total, place, table)
    builder.call(kernels.copy, result, total)
    return builder.finish("quadratic root", kernels.claims.quadratic_root)


def _solver(field: FiniteField) -> Callable[[int], int]:
    """A linear map that is right on the elements of trace 0, by elimination."""
    pivots: dict[int, tuple[int, int]] = {}

    def eliminate(a: int, z: int) -> tuple[int, int]:
        for bit, (image, root) in pivots.items():
            if a & bit:
                a, z = a ^ image, z ^ root
        return a, z

    for z in (1 << power for power in range(1, field.degree)):
        image, root = eliminate(field.sqr(z) ^ z, z)
        pivots[image & -image] = image, root
    return lambda a: eliminate(a, 0)[1]
