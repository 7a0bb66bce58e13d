"""What the commands print."""

import json
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from etagen.titles import field_title

if TYPE_CHECKING:
    from etagen.api import Benchmark, Bundle, Catalogue, PaperTables, Proof, Report, Scaling


def show_json(record: "Benchmark | Catalogue | PaperTables | Proof | Report | Scaling") -> None:
    click.echo(json.dumps(asdict(record), indent=2))


def show_bundle(bundle: "Bundle") -> None:
    _show_choices(bundle.report)
    folder = click.format_filename(bundle.folder)
    click.echo(f"\nWrote {len(bundle.files)} files to {folder}")
    if bundle.replaced:
        click.echo(f"Replaced {bundle.replaced}")
    click.echo(f"Next: make -C {shlex.quote(folder)} test")
    click.echo(f"Security: {bundle.report.security}")


def show_report(report: "Report") -> None:
    _show_choices(report)
    show_table("\nCosts", (), report.costs.items())
    click.echo(f"\nSecurity: {report.security}")


def show_proof(proof: "Proof") -> None:
    rows = []
    for isa in dict.fromkeys(verdict.isa for verdict in proof.verdicts):
        own = [verdict for verdict in proof.verdicts if verdict.isa == isa]
        proved = [verdict for verdict in own if not verdict.fault]
        in_assembly = sum(verdict.is_assembly for verdict in proved)
        rows.append(
            (
                isa,
                f"{len(proved)} of {len(own)}" + f", {in_assembly} in assembly" * bool(in_assembly),
            )
        )
    show_table("Routines proved", (), rows)
    if not proof:
        show_table("\nNOT proved", (), ((own.routine, str(own.fault)) for own in proof.unproved))


def show_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table

    # Off a terminal nothing is wrapped, so that each row can be searched for.
    console = Console(markup=False, highlight=False, emoji=False)
    console.width = console.width if console.is_terminal else 1000
    table = Table(*header, box=None, show_header=bool(header), padding=(0, 0, 0, 2))
    for row in rows:
        table.add_row(*row)
    for column in table.columns:
        column.overflow = "fold"
    with console.capture() as capture:
        console.print(table)
    click.echo("\n".join([title, *map(str.rstrip, capture.get().splitlines())]))


def _show_choices(report: "Report") -> None:
    rows = [
        (choice.subject, choice.value + f" ({choice.reason})" * bool(choice.reason))
        for choice in report.choices
    ]
    timing = "constant time" if report.constant_time else "NOT constant time: operands index tables"
    rows.append(("timing", f"{timing}; at most {report.stack_bytes // 1024} KB of stack"))
    show_table(
        f"{field_title(report.options['field'])}, with the prefix {report.options['prefix']}",
        (),
        rows,
    )
    for note in report.notes:
        click.echo(note)
