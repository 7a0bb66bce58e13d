"""The sizes of the public types and encodings, on which the header and the bindings must agree."""

from dataclasses import dataclass

from etagen.bundle.known_answers import byte_length
from etagen.bundle.sources import Sources

UNIFORM_EXTRA_BYTES = 16
"""Reducing an integer that is this much longer than an element leaves no bias worth the name."""


@dataclass(frozen=True)
class PointGroup:
    name: str
    elements: int
    """The field elements in one coordinate."""
    cofactor: int
    marks_unchecked: bool


def byte_lengths(sources: Sources, groups: list[PointGroup], embedding: int) -> dict[str, int]:
    """The length of each encoding, by the name of its macro without the prefix."""
    plan, element = sources.plan, sources.fields[0].bytes
    lengths = {f"{field.name.upper()}_BYTES": field.bytes for field in sources.fields}
    if plan.subgroup is None:
        return lengths
    lengths["SCALAR_BYTES"] = byte_length(plan.subgroup.order + 1)
    for name, group in (("G1", groups[0]), ("G2", groups[-1])):
        coordinate = group.elements * element
        own = {
            "": 1 + 2 * coordinate,
            "_COMPRESSED": 1 + coordinate,
            "_UNIFORM": 2 * group.elements * (element + UNIFORM_EXTRA_BYTES),
        }
        if f"{group.name}_map" in sources.operations:
            own["_COORDINATE"] = coordinate
        if "evm" in plan.family.encodings:
            own["_EVM"] = 2 * group.elements * -(-element // 32) * 32
        if "zcash" in plan.family.encodings:
            own |= {"_ZCASH": 2 * coordinate, "_ZCASH_COMPRESSED": coordinate}
        lengths |= {f"{name}{form}_BYTES": length for form, length in own.items()}
    return lengths | {"GT_BYTES": embedding * element}


def group_words(sources: Sources, groups: list[PointGroup], embedding: int) -> dict[str, int]:
    """By type, in words of 64 bits. Where the second group is the first, it is left out."""
    if not groups:
        return {}
    single = sources.library.single
    words = {own.name: single.entries[f"{own.name}_add"].parameters[0].words for own in groups}
    words["gt"] = embedding * single.kernels.element_words
    if len(groups) > 1:
        words["g1_prepared"] = words["g1"]
    prepared = single.entries["prepare_point"].parameters[0].words
    return words | {f"{groups[-1].name}_prepared": prepared}
