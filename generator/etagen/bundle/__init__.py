"""A plan as the files of a bundle."""

from etagen.bundle.render import for_python, render
from etagen.bundle.report import Report, report
from etagen.bundle.sources import Sources

__all__ = ["Report", "Sources", "for_python", "render", "report"]
