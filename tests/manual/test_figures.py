"""The manual's tables and plot show the published figures, and a new run replaces them."""

import importlib
import re
import shutil

import pytest
from click.testing import CliRunner

from support.bundles import CHECKOUT

PAGE = CHECKOUT / "docs" / "performance.md"


@pytest.fixture
def publish(monkeypatch):
    monkeypatch.syspath_prepend(CHECKOUT)
    return importlib.import_module("benchmarks.publish")


def test_the_page_has_each_published_figure_once(publish):
    page, run = PAGE.read_text(encoding="utf-8"), publish.published()
    assert publish.page_with(page, run) == page
    assert len(set(publish.IN_TABLES)) == len(publish.IN_TABLES)
    assert set(run.figures) <= {*publish.IN_TABLES, *publish.plots.SIZE_LABELS}


def test_each_row_of_a_table_is_measured(publish):
    for table in publish.TABLES:
        for name in table.rows:
            assert set(table.labels(name)) & set(publish.UNITS), (table.title, name)


def test_the_plot_and_the_readme_show_the_published_figures(publish):
    figures = publish.published().figures
    tasks = list(publish.plots.PEER_BARS.values())
    bars = [
        figures[label]
        for series in zip(*tasks, strict=True)
        for label in series
        if label in figures
    ]
    plot = (PAGE.parent / "peers.svg").read_text(encoding="utf-8")
    assert re.findall(r">([\d.]+)</text>", plot) == bars
    readme = (CHECKOUT / "README.md").read_text(encoding="utf-8")
    assert re.findall(r"\b[01]\.\d\d ", readme) == [
        f"{figures[label]} " for label in tasks[0] if label in figures
    ]


@pytest.fixture
def refresh(publish, tmp_path, monkeypatch):
    """Publishes rows into a copy of the page."""
    shutil.copy(PAGE, tmp_path)
    monkeypatch.setattr(publish, "DOCS", tmp_path)
    monkeypatch.setattr(publish, "PUBLISHED", tmp_path / "published.json")

    def invoke(results):
        report = importlib.import_module("benchmarks.report")
        machine = {"processor": "A new one", "compiler": "cc", "flags": "-O3"}
        return CliRunner().invoke(publish.main, ["-"], input=report.as_json(machine, results))

    return invoke


def results_of(publish, status="measured"):
    rows = importlib.import_module("benchmarks.rows")
    return [rows.Result(row, status, rows.Figure(1234.5678)) for row in publish.ROWS]


def test_a_whole_run_replaces_every_figure(publish, refresh, tmp_path):
    assert refresh(results_of(publish)).exit_code == 0
    page = (tmp_path / PAGE.name).read_text(encoding="utf-8")
    assert re.findall(r"^## On (.*)", page, re.M) == ["A new one"]
    assert page.count("| 1,235") + page.count("| 1.24 µs") == len(publish.IN_TABLES)
    assert {path.stem for path in tmp_path.glob("*.svg")} == {"peers", "sizes"}
    assert publish.published(tmp_path / "published.json").processor == "A new one"


def test_a_partial_or_failed_run_is_refused(publish, refresh, tmp_path):
    assert refresh(results_of(publish)[1:]).exit_code == 2
    assert refresh(results_of(publish, "failed")).exit_code == 2
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [PAGE.read_bytes()]
