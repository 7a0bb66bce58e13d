"""The bundle that a folder holds: what it was made from, and how another differs from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from etagen.folder.banner import options_in_banner
from etagen.folder.leftovers import left_manifests
from etagen.folder.lock import locked
from etagen.folder.manifest import MANIFEST_NAME, Manifest, OptionValue, given, read_manifest
from etagen.folder.paths import Entry, check_folder, entry_at, reporting_os_errors
from etagen.titles import field_title

_MATHEMATICS = ("field", "poly", "curve_b", "cofactor", "pairing")
_EXTRAS = ("amalgamate", "only", "formulas", "bindings")
_LONGEST_SHOWN = 60


@dataclass(frozen=True)
class Holding:
    manifest: Manifest
    chosen: Mapping[str, OptionValue]
    """The resolved options of the files that are there."""
    edited: frozenset[str]
    """Which of "options" and "chosen" are not as etagen wrote them."""

    def is_another_field_than(self, new: Manifest) -> bool:
        """A bundle that leaves out the curve agrees with any curve."""
        old, chosen = _plain(self.chosen), _plain(new.chosen or {})
        return any(old[n] != chosen[n] for n in _MATHEMATICS if n in old and n in chosen)

    def described_against(self, new: Manifest) -> str | None:
        """Its field, and the options in which it differs. None if there are none."""
        old, chosen = _plain(self.chosen), _plain(new.chosen or {})
        if old.get("field") != chosen.get("field"):
            # With the field, all of etagen's own choices change.
            asked = {"field", *given(self.manifest.options)}
            old = {n: v for n, v in old.items() if n in asked or n in _EXTRAS}
        had = [_flag(n, v) for n, v in old.items() if n != "field" and v != chosen.get(n)]
        lacked = [_flag(n, chosen[n]) for n in _EXTRAS if n in chosen and n not in old]
        if not (had or lacked) and old.get("field") == chosen.get("field"):
            return None
        if "chosen" in self.edited:
            return f"a bundle whose {MANIFEST_NAME} was edited"
        ways = [f"with {' '.join(had)}"] * bool(had) + [f"without {' '.join(lacked)}"] * bool(
            lacked
        )
        field = _brief(field_title(old.get("field")))
        return f"the bundle for {field}" + f", which was made {' and '.join(ways)}" * bool(ways)


def read_holding(folder: Path) -> Holding:
    """As it is between runs."""
    with reporting_os_errors("read", folder):
        check_folder(folder)
        if not folder.is_dir():
            return holding_of(folder)
        with locked(folder):
            return holding_of(folder)


def holding_of(folder: Path) -> Holding:
    """For a caller that has the lock."""
    is_missing = entry_at(folder / MANIFEST_NAME) is Entry.MISSING
    left = left_manifests(folder) if is_missing else []
    manifest = left[-1] if left else read_manifest(folder)
    if manifest.chosen is not None:
        return Holding(manifest, manifest.chosen, manifest.edited)
    written = options_in_banner(folder, manifest) or manifest.options
    is_edited = given(written) != given(manifest.options)
    return Holding(manifest, written, frozenset(["options"] * is_edited))


def _plain(options: Mapping[str, OptionValue]) -> dict[str, OptionValue]:
    """Format 1's may be as a user typed them. Only in a prefix does case matter."""
    return {
        name: value if value is True or name == "prefix" else "".join(str(value).lower().split())
        for name, value in given(options).items()
    }


def _flag(name: str, value: OptionValue) -> str:
    return _brief(f"--{name.replace('_', '-')}" + f" {value}" * (value is not True))


def _brief(text: str) -> str:
    text = ascii(text)[1:-1]
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."
