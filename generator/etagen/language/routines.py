"""@routine: a function that becomes one routine of the generated code, which others call."""

import inspect
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, update_wrapper
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

from etagen.errors import FormulaError
from etagen.language.evaluator import Tree, evaluator
from etagen.language.shapes import (
    ELEMENT,
    MASK,
    Shape,
    as_values,
    conformed,
    leaves,
    member_names,
    shape_of,
)
from etagen.language.values import Digits, Element, Mask, Scalar, Value

MAX_LENGTH = 1024
MAX_SCALAR_BITS = 16384

_Function = TypeVar("_Function", bound=Callable[..., Any])
_T = TypeVar("_T")

Fixed = Annotated[_T, "fixed"]
"""An argument that is the same for every item of a `_many` call."""


class Array:
    """Array[Element, 64] is a tuple of 64 elements."""

    def __class_getitem__(cls, item: tuple[Any, int]) -> Any:
        if not (isinstance(item, tuple) and len(item) == 2):
            raise FormulaError("An array has a type and a length, as in Array[Element, 64].")
        return Annotated[tuple[item[0], ...], item[1]]  # type: ignore[valid-type]


@dataclass(eq=False)
class Formula:
    """An argument that holds no value is a constant. Each set of constants and shapes gets a
    routine of its own."""

    function: Callable[..., Any]
    contract: str | Callable[..., str] = ""
    """The library's have one. A function is given the arguments, for what depends on them."""
    name: str | Callable[..., str] = ""
    """Likewise, or with the arguments in braces. By default it is the function's."""
    counts_as: str = ""
    is_users: bool = False

    def __post_init__(self) -> None:
        update_wrapper(self, self.function, updated=())

    def __call__(self, *arguments: Any, **keywords: Any) -> Tree:
        try:
            bound = self.signature.bind(*arguments, **keywords)
        except TypeError as error:
            raise FormulaError(f"This call does not fit {self.title}: {error}.") from None
        bound.apply_defaults()
        given = {name: self._argument(name, tree) for name, tree in bound.arguments.items()}
        return evaluator().call(self, given)

    @property
    def title(self) -> str:
        return self.function.__name__

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function)

    @cached_property
    def hints(self) -> Mapping[str, Any]:
        """The library's are for any shapes."""
        return {} if self.contract else get_type_hints(self.function, include_extras=True)

    def run(self, arguments: Mapping[str, Tree]) -> Tree:
        """Its body, where it stands."""
        bound = inspect.BoundArguments(self.signature, cast(Any, dict(arguments)))
        result, what = self.function(*bound.args, **bound.kwargs), f"The result of {self.title}"
        try:
            shape = annotated_shape(self.hints.get("return"))
            return conformed(result, shape, what) if shape else as_values(result, what)
        except FormulaError as error:
            error.code_at_fault = self.function.__code__
            raise

    def _argument(self, name: str, tree: Tree) -> Tree:
        what, shape = f"The argument {name} of {self.title}", annotated_shape(self.hints.get(name))
        tree = tuple(tree) if isinstance(tree, Digits) else tree
        if shape:
            return conformed(tree, shape, what)
        return as_values(tree, what) if holds_values(tree) else tree


def routine(function: _Function) -> _Function:
    """Makes a function a routine of the generated code."""
    if not inspect.isfunction(function):
        raise FormulaError("Write @routine, with no parentheses, above a def.")
    return cast(_Function, Formula(function, is_users=True))


def library_routine(
    contract: str | Callable[..., str], name: str | Callable[..., str] = "", *, counts_as: str = ""
) -> Callable[[_Function], _Function]:
    def decorate(function: _Function) -> _Function:
        return cast(_Function, Formula(function, contract, name, counts_as))

    return decorate


def holds_values(tree: Tree) -> bool:
    return any(isinstance(leaf, Value) for leaf in leaves(tree))


def frozen(constant: object) -> Hashable:
    """A key for it, which tells 1 from True."""
    if isinstance(constant, tuple | list):
        return type(constant), *map(frozen, constant)
    if isinstance(constant, dict):
        return dict, *map(frozen, constant.items())
    if not isinstance(constant, Hashable) or isinstance(constant, Iterator):
        raise FormulaError(
            f"A constant argument must not be a {type(constant).__name__}, which can change. "
            "Pass a tuple."
        )
    return type(constant), constant


def annotated_shape(hint: Any) -> Shape | None:
    """None unless the annotation says all."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        inner, *notes = arguments
        sizes = [note for note in notes if not isinstance(note, str)]
        if not sizes or not (inner is Scalar or get_origin(inner) is tuple):
            return annotated_shape(inner)
        size, most = sizes[0], MAX_SCALAR_BITS if inner is Scalar else MAX_LENGTH
        if type(size) is not int or not 0 < size <= most:
            raise FormulaError(f"The size in an annotation must be an int from 1 to {most:,}.")
        if inner is Scalar:
            return Shape(Scalar, size=size)
        item = annotated_shape(get_args(inner)[0])
        return item and item.times(size)
    if hint is Element or hint is Mask:
        return ELEMENT if hint is Element else MASK
    names = member_names(hint) if isinstance(hint, type) else ()
    if names:
        hints = get_type_hints(hint, include_extras=True)
        arguments = tuple(map(hints.get, names))
    parts = tuple(map(annotated_shape, arguments)) if names or origin is tuple else ()
    known = tuple(part for part in parts if part)
    if not parts or known != parts:
        return None
    return Shape(hint, known) if names else shape_of(known)
