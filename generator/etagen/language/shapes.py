"""Tuples and records of values, and their shapes. A record is a NamedTuple or a dataclass."""

from collections import namedtuple
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, cached_property
from typing import Any

from etagen.errors import FormulaError
from etagen.language.evaluator import Raw, Tree
from etagen.language.values import Count, Digits, Element, Mask, Scalar, Value, described


@dataclass(frozen=True)
class Shape:
    kind: type
    """A class of values, a record's class, or tuple."""
    parts: tuple["Shape", ...] = ()
    size: int = 0
    """That of a value; or the length of a tuple of items alike, which has one part."""

    @property
    def is_array(self) -> bool:
        return self.kind is tuple and self.size > 0

    @property
    def children(self) -> tuple["Shape", ...]:
        return self.parts * self.size if self.is_array else self.parts

    @property
    def names(self) -> Sequence[str]:
        return member_names(self.kind) or [f"part{i}" for i in range(len(self.parts))]

    @cached_property
    def leaves(self) -> list["Shape"]:
        own = [leaf for part in self.parts for leaf in part.leaves]
        return [self] if issubclass(self.kind, Value) else own * max(self.size, 1)

    def times(self, length: int) -> "Shape":
        return Shape(tuple, (self,), length)

    def filled(self, raws: Iterator[Raw]) -> Tree:
        if self.kind is Element:
            return Element(next(raws))
        if self.kind in (Scalar, Count):
            return self.kind(next(raws), self.size)
        if issubclass(self.kind, Value):
            return self.kind(next(raws))
        return joined(self.kind, [part.filled(raws) for part in self.children])

    def __str__(self) -> str:
        if self.kind is tuple:
            return f"a tuple of {len(self.children)}"
        name = self.kind.__name__ + f"[{self.size}]" * (self.kind is Scalar)
        return f"{'an' if name[0] in 'AEIOU' else 'a'} {name}"


ELEMENT, MASK = Shape(Element), Shape(Mask, size=1)


def record(name: str, members: dict[str, Shape]) -> Shape:
    return Shape(_record_class(name, tuple(members)), tuple(members.values()))


@cache
def _record_class(name: str, members: tuple[str, ...]) -> type:
    return namedtuple(name, members)


def _member_names(kind: Any) -> Sequence[str]:
    if not is_dataclass(kind):
        return tuple(getattr(kind, "_fields", ()))
    return () if kind in (Shape, Digits) else tuple(member.name for member in fields(kind))


member_names: Callable[[type], Sequence[str]] = cache(_member_names)


def parts_of(tree: Tree) -> Sequence[Tree] | None:
    if isinstance(tree, (tuple, list)):
        return tree
    names = member_names(type(tree))
    return [getattr(tree, name) for name in names] if names else None


def leaves(tree: Tree) -> list[Any]:
    return _with_leaves([], (tree,))


def _with_leaves(found: list[Any], trees: Sequence[Tree]) -> list[Any]:
    for tree in trees:
        if type(tree) is Element or (parts := parts_of(tree)) is None:
            found.append(tree)
        else:
            _with_leaves(found, parts)
    return found


def mapped(function: Callable[[Any], Any], tree: Tree) -> Tree:
    if (parts := parts_of(tree)) is None:
        return function(tree)
    return joined(type(tree), [mapped(function, part) for part in parts])


def shape_of(tree: Tree) -> Shape:
    """An int stands for an element, and a bool for a mask. A shape may stand for a value."""
    if isinstance(tree, Element):
        return ELEMENT
    if isinstance(tree, Shape):
        return tree
    if isinstance(tree, Value):
        return Shape(type(tree), size=tree.size)
    if isinstance(tree, int):
        return MASK if isinstance(tree, bool) else ELEMENT
    if (parts := parts_of(tree)) is None:
        raise FormulaError(
            f"Expected elements or masks, or a tuple or a record of them, not {described(tree)}."
        )
    shapes, is_record = tuple(map(shape_of, parts)), bool(member_names(type(tree)))
    if not is_record and shapes and shapes.count(shapes[0]) == len(shapes):
        return shapes[0].times(len(shapes))
    return Shape(type(tree) if is_record else tuple, shapes)


def conformed(tree: Tree, shape: Shape, what: str) -> Tree:
    """The same as a tree of values in that shape."""
    if isinstance(tree, Element) and shape.kind is Element:
        return tree
    parts, children = parts_of(tree), shape.children
    if isinstance(tree, int) and shape in (ELEMENT, MASK):
        if shape == ELEMENT:
            return Element.of(tree)
        if tree in (0, 1):
            return Mask.of(bool(tree))
    if parts is not None and len(parts) == len(children) and not issubclass(shape.kind, Value):
        pairs = zip(parts, children, strict=True)
        return joined(shape.kind, [conformed(*pair, what) for pair in pairs])
    if not (isinstance(tree, Value) and shape_of(tree) == shape):
        found = shape_of(tree) if isinstance(tree, Value) else described(tree)
        raise FormulaError(f"{what} has {found} where it needs {shape}.")
    return tree


def as_values(tree: Tree, what: str) -> Tree:
    if all(isinstance(leaf, Value) for leaf in leaves(tree)):
        return tree
    try:
        shape = shape_of(tree)
    except FormulaError as error:
        raise FormulaError(f"{what}: {error}") from None
    return conformed(tree, shape, what)


def joined(kind: type, parts: Sequence[Tree]) -> Tree:
    """Without its constructor, which may be the user's, and has had its say."""
    names = member_names(kind)
    if not names or issubclass(kind, tuple):
        return tuple.__new__(kind if names else tuple, parts)
    whole: object = object.__new__(kind)
    for name, part in zip(names, parts, strict=True):
        object.__setattr__(whole, name, part)
    return whole
