"""The names and the comments of a prime field's kernels.

A name says all that its kernel does: the sum, the multiple of p that keeps it from being negative,
and the finishing. So two requests with one name share one routine.
"""

from string import ascii_lowercase
from typing import NamedTuple

from etagen.kernels.prime.arithmetic import Arithmetic
from etagen.kernels.prime.finishing import Finishing
from etagen.kernels.prime.sums import Shape
from etagen.kernels.representation import spelled_sum


class Heading(NamedTuple):
    name: str
    contract: str


def of_sum(arithmetic: Arithmetic, shape: Shape, offset: int, ending: Finishing) -> Heading:
    name, value = _name(shape) + _suffix(arithmetic, offset, ending), _spelled(shape)
    lifted = value + _plus_multiple(arithmetic, offset)
    if ending.changes_nothing:
        return Heading(name, f"r = {lifted}, which must be from 0 to R - 1.")
    return Heading(name, f"r = {value} (mod p). Let t = {lifted}. {ending.describe()}")


def of_wide_sum(arithmetic: Arithmetic, shape: Shape) -> Heading:
    value = _spelled(shape, in_wide=not arithmetic.folds)
    return Heading(f"{_name(shape, in_wide=True)}_wide", f"r = {value}, wide.")


def of_reduction(
    arithmetic: Arithmetic, stem: str, value: str, offset: int, largest: int, ending: Finishing
) -> Heading:
    """For a kernel that reduces the wide `value` plus `offset`, which is at most `largest`."""
    lifted, suffix = value + _plus_multiple(arithmetic, offset), _suffix(arithmetic, offset, ending)
    if arithmetic.folds:
        bits = largest.bit_length()
        return Heading(
            f"{stem}_below_2_to_{bits}{suffix}",
            f"r = {value} (mod p), for {lifted} from 0 to 2^{bits} - 1. Let t be that number with "
            f"its high part folded into its low one. {ending.describe()}",
        )
    m = "an m below (1 + 2^-60)R" if arithmetic.excess else "the m below R"
    return Heading(
        stem + suffix,
        f"r = {value} / R (mod p), by Montgomery's reduction. Let t = ({lifted} + mp)/R, for {m} "
        f"that makes the division exact. {ending.describe()}",
    )


def _plus_multiple(arithmetic: Arithmetic, offset: int) -> str:
    """The term for a multiple of p, such as " + 2p"."""
    p = arithmetic.p
    units = {"pR": p * arithmetic.span, "p^2": p * p, "p": p}
    name, count = next((name, offset // n) for name, n in units.items() if offset % n == 0)
    return f" + {count if count > 1 else ''}{name}" * (count > 0)


def _suffix(arithmetic: Arithmetic, offset: int, ending: Finishing) -> str:
    multiple = _plus_multiple(arithmetic, offset).replace(" + ", "_plus_").replace("^2", "p")
    return multiple + ending.name(arithmetic.limbs)


def _name(shape: Shape, *, in_wide: bool = False) -> str:
    """What is done with each term, as in add_sub2 for a + b - 2c. R marks one that is moved up."""
    (leading, _), *others = shape
    first = {1: "", -1: "neg"}.get(leading, f"times{leading}".replace("-", "_minus"))
    steps = [("add" if f > 0 else "sub") + str(abs(f)) * (abs(f) > 1) for f, _ in others]
    marks = ("R" * (in_wide and not is_wide) for _, is_wide in shape)
    return "_".join(filter(None, map(str.__add__, [first, *steps], marks))) or "same"


def _spelled(shape: Shape, *, in_wide: bool = False) -> str:
    return spelled_sum(
        (factor, letter + "R" * (in_wide and not is_wide))
        for (factor, is_wide), letter in zip(shape, ascii_lowercase, strict=False)
    )
