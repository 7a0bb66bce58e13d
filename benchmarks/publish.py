"""Puts the figures of a run of the benchmark into the manual."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO

import click

from benchmarks import plots
from benchmarks.machine import ROOT
from benchmarks.page_tables import TABLES, Table
from benchmarks.table import ROWS

PUBLISHED = ROOT / "benchmarks" / "published.json"
DOCS = ROOT / "docs"

UNITS = {row.label: row.unit.symbol for row in ROWS}
IN_TABLES = [
    label
    for table in TABLES
    for name in table.rows
    for label in table.labels(name)
    if label in UNITS
]
_MARKED = re.compile(r"(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)", re.S)


@dataclass(frozen=True)
class Run:
    processor: str
    compiler: str
    flags: str
    figures: dict[str, str]
    """By the rows' labels, with the digits that are shown."""


def published(path: Path = PUBLISHED) -> Run:
    return Run(**json.loads(path.read_text(encoding="utf-8")))


def run_from(results: dict[str, Any]) -> Run:
    """Only a whole run in which nothing failed may replace the manual's figures."""
    rows = {row["label"]: row for row in results["rows"]}
    if missing := [label for label in UNITS if label not in rows]:
        raise click.UsageError(f"this is not a whole run: it lacks {missing[0]!r}")
    if failed := [label for label, row in rows.items() if row["status"] == "failed"]:
        raise click.UsageError(f"the row {failed[0]!r} failed")
    values = {label: rows[label]["value"] for label in (*IN_TABLES, *plots.SIZE_LABELS)}
    figures = {label: _rounded(value) for label, value in values.items() if value is not None}
    return Run(results["processor"], results["compiler"], results["flags"], figures)


def page_with(page: str, run: Run) -> str:
    """The page with this run between its marks."""
    parts = [f"## On {run.processor}", f"Compiled by {run.compiler} with `{run.flags}`."]
    for table in TABLES:
        if lines := list(_lines(table, run.figures)):
            parts += [f"### {table.title}", table.note, "\n".join(lines)]
    return _MARKED.sub(lambda _: "\n" + "\n\n".join(parts) + "\n\n", page)


def _rounded(value: float) -> str:
    if value >= 10:
        return f"{value:.0f}"
    return f"{value:.2f}" if value >= 0.1 else f"{Decimal(f'{value:#.2g}'):f}"


def _quantity(figure: str, unit: str) -> str:
    value = Decimal(figure)
    if unit == "ns" and value >= 1000:
        value, unit = Decimal(f"{value / 1000:.3g}"), "µs"
    return f"{value:,f} {unit}".removesuffix(" x").replace("'", "′")


def _lines(table: Table, figures: dict[str, str]) -> Iterator[str]:
    """Without the rows and the columns that have no figure."""
    cells = {
        name: [
            _quantity(figures[label], UNITS[label]) if label in figures else ""
            for label in table.labels(name)
        ]
        for name in table.rows
    }
    rows = [[name, *row] for name, row in cells.items() if any(row)]
    if not rows:
        return
    headings = ["", *table.columns]
    kept = [index for index in range(len(headings)) if any(row[index] for row in rows)]
    for row in (headings, ["---"] * len(headings), *rows):
        yield "|" + "".join(f" {row[index]} |" if row[index] else " |" for index in kept)


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("results", type=click.File(), required=False)
def main(results: TextIO | None) -> None:
    """Write the tables of docs/performance.md and draw the plots, from benchmarks/published.json.

    RESULTS, the output of `make bench ARGS=--json`, first replaces all figures in that file.
    """
    if results:
        text = json.dumps(asdict(run_from(json.load(results))), indent=2)
        PUBLISHED.write_text(text + "\n", encoding="utf-8")
    run, page = published(PUBLISHED), DOCS / "performance.md"
    page.write_text(page_with(page.read_text(encoding="utf-8"), run), encoding="utf-8")
    plots.draw(run.processor, run.figures, DOCS)


if __name__ == "__main__":
    main()
