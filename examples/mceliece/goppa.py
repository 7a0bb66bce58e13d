"""Classic McEliece's set 348864, for --field 2^12 --poly x^12+x^3+1."""

from etagen.language import Array, Element, Fixed, routine, scan


@routine
def evaluate(g: Fixed[Array[Element, 64]], x: Element) -> Element:
    """The monic polynomial of degree 64 at x. g is its other coefficients, the lowest first."""
    return scan(reversed(g), lambda total, coefficient: total * x + coefficient, 1)
