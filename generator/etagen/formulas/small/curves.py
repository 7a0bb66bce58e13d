"""Finding points on y^2 + y = x^3 + x + b (p = 2) and on y^2 = x^3 - x + b (p = 3)."""

from itertools import product

from etagen.algebra.small.curve_map import map_shifts
from etagen.formulas.groups import Affine, Point
from etagen.formulas.small.powers import solve_cubic, solve_quadratic, square_root
from etagen.formulas.small.vectors import is_binary, parameters, worded
from etagen.language import Element, Mask, constant, field, select
from etagen.language.routines import library_routine as routine
from etagen.language.values import Solution

_MAP_CONTRACT = (
    "r = a projective point whose {} is the first t + i shift_c + j shift_d that has one, for i "
    "and j in the prime field. A quadratic form decides that, and the shifts span a plane on which "
    "it has a zero for every t."
)


def _right_side(x: Element) -> Element:
    cube = x.frobenius().times(x) if is_binary() else x.frobenius()
    return cube - x + parameters().b


@routine("r = whether p is on the curve.")
def is_on_curve(p: Affine[Element]) -> Mask:
    left_side = p.y.frobenius() + p.y if is_binary() else p.y * p.y
    return (_right_side(p.x) - left_side).reduced("defect").is_zero()


def lift_x(x: Element) -> Solution[Element]:
    return (solve_quadratic if is_binary() else square_root)(_right_side(x))


@routine(
    worded(
        "r = x^3 + x + b for x = t. There is a point with that x exactly if r has trace 0.",
        "r = y^2 - b for y = t. There is a point with that y exactly if r has trace 0.",
    )
)
def other_side(t: Element) -> Element:
    return _right_side(t) if is_binary() else t * t - parameters().b


@routine(worded(_MAP_CONTRACT.format("x"), _MAP_CONTRACT.format("y")))
def map_to_curve(t: Element) -> Point[Element]:
    c, d = map(constant, map_shifts(parameters().domain), ("shift_c", "shift_d"))
    chosen = t
    for j, i in product(reversed(range(field().characteristic)), repeat=2):
        candidate = (t + i * c + j * d).reduced("candidate")
        has_point = other_side(candidate).trace().is_zero()
        chosen = select(has_point, candidate, chosen).reduced("chosen")
    side, one = other_side(chosen), constant(1)
    if is_binary():
        return Point(chosen, solve_quadratic(side).root + select(t.is_odd(), one, 0), one)
    return Point(solve_cubic(side), chosen, one)
