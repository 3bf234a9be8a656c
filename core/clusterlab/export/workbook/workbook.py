"""The four sheets, and what is said when one has no room."""

from dataclasses import replace
from typing import Any, BinaryIO

import polars as pl
import xlsxwriter

from clusterlab.analysis.profiles.members import largest
from clusterlab.analysis.profiles.profile_table import ProfileTable
from clusterlab.base.errors import Refusal
from clusterlab.base.version import VERSION
from clusterlab.base.wording import count
from clusterlab.export.labels import labeled_rows
from clusterlab.export.report.write_up import WriteUp
from clusterlab.export.workbook.profile_sheet import add_profiles, number_format
from clusterlab.export.workbook.sheet import HEADING, MUTED, RULE, Sheet
from clusterlab.tables.write.labeled_rows import LabeledRows
from clusterlab.tables.write.storable_numbers import source_formats
from clusterlab.tables.write.xlsx_writer import write_xlsx

MOST_CLUSTERS, MOST_FIGURES = 1_000, 200_000

_SUMMARY = {
    "Cluster": 8,
    "Name": 22,
    "Rows": 10,
    "Share": 7,
    "What sets it apart": 44,
    "Rule of thumb": 32,
}


def write_workbook(written: WriteUp, file: BinaryIO) -> list[str]:
    """Gives the notes on what did not fit, which the Summary has too."""
    whole, shown = written.profiles.table, largest(written.result.sizes, MOST_CLUSTERS)
    table, notes = whole.shortened(MOST_FIGURES // max(len(shown), 1)), []
    if len(shown) < written.result.clusters:
        notes.append(f"Only the {len(shown):,} largest clusters are described.")
    if table is not whole:
        notes.append(
            f"Profiles has the {table.columns:,} most telling of {whole.columns:,} columns."
        )

    def lay_out(book: Any) -> Any:
        _add_summary(book, written, shown, notes)
        add_profiles(book, written, table, shown)
        rows = book.add_worksheet("Rows")
        rows.repeat_rows(0)
        _add_method(book, written)
        return rows

    rows = _named_rows(written)
    frame, made = rows.frame(), _formats_of_made_columns(rows, whole)
    # The segment leads, or a wide table would hide it. The writer formats only cells of text.
    first = ["cluster", "cluster_name"]
    frame = frame[[*first, *(name for name in frame.columns if name not in first)]]
    frame = frame.with_columns(frame[name].fill_nan(None).cast(pl.String) for name in made)
    try:
        write_xlsx([frame], file, rows.table.decimal, source_formats(rows.source) | made, lay_out)
    except Refusal as too_large:  # a part of the rows would pass for all of them
        notes.append(f"The sheet Rows is empty. {too_large}")
        file.seek(0)
        file.truncate()
        with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
            lay_out(book).write_string(0, 0, notes[-1])
    return notes


def _named_rows(written: WriteUp) -> LabeledRows:
    """With the names that the other sheets use."""
    rows = labeled_rows(written.document, written.result)
    clusters, titles = rows.added["cluster"], dict(enumerate(["Noise", *written.titles], -1))
    return replace(rows, added={**rows.added, "cluster_name": clusters.replace_strict(titles)})


def _formats_of_made_columns(rows: LabeledRows, table: ProfileTable) -> dict[str, pl.Series]:
    """Fractions that a step worked out keep all their digits, and show only the first."""
    source, formats = rows.source, {}
    read = set() if source.grouping else set(source.as_read.names)
    lines = {line.name: line for line in table.numbers}
    for column in source.columns:
        if column.name in read or column.source_cells is not None or column.values is None:
            continue
        if (column.values[~column.gaps] % 1).any():
            line, form = lines.get(column.name), "#,##0.00"
            if line and (line.is_share or line.decimals is None or line.decimals > 2):
                form = number_format(line)
            formats[source.whole_title(column.name)] = pl.repeat(form, source.rows, eager=True)
    return formats


def _add_summary(book: Any, written: WriteUp, shown: list[int], notes: list[str]) -> None:
    sheet, result = Sheet(book, "Summary", list(_SUMMARY.values())), written.result
    sheet.title(written.headline)
    sheet.wrap(1, 0, written.lead, len(_SUMMARY), font_color=MUTED)
    cautions = [*notes, *written.cautions]
    for row, caution in enumerate(cautions, 2):
        sheet.wrap(row, 0, caution, len(_SUMMARY), bg_color="#fff7e5")
    top = len(cautions) + 3
    for place, title in enumerate(_SUMMARY):
        align = {"Cluster": "center", "Rows": "right", "Share": "right"}.get(title, "left")
        sheet.put(top, place, title, **HEADING, align=align, indent=int(align == "left"))

    def add(row: int, cluster: int, name: str, size: int, sentence: str, rule: str) -> None:
        ruled: dict[str, Any] = {"bottom": 1, "bottom_color": RULE}
        words = {**ruled, "align": "left", "indent": 1}
        color = written.colors[cluster] if cluster >= 0 else RULE
        sheet.put(row, 0, cluster, align="center", left=5, left_color=color, **ruled)
        sheet.wrap(row, 1, name, bold=True, **words)
        sheet.put(row, 2, size, num_format="#,##0", **ruled)
        sheet.put(row, 3, size / len(result.point_labels), num_format="0%", **ruled)
        sheet.wrap(row, 4, sentence, **words)
        sheet.wrap(row, 5, rule, **words)

    for row, cluster in enumerate(shown, top + 1):
        own = written.profiles.clusters[cluster]
        rule = f"{own.rule.text} ({own.rule.fit})" if own.rule else ""
        add(row, cluster, written.titles[cluster], own.size, own.sentence, rule)
    if result.noise:
        add(top + 1 + len(shown), -1, "Noise", result.noise, "In no cluster", "")


def _add_method(book: Any, written: WriteUp) -> None:
    sheet, table = Sheet(book, "Method", [28, 110]), written.profiles.table
    sheet.title("How this was made")
    profiles = [
        ("Figures", f"Means and shares of {count(table.columns, 'column')}, without the gaps. "
         f"{table.about_left_out}".strip()),
        ("Separation", "How much of a column's variation lies between the clusters: eta squared "
         "for numbers, and Cramér's V squared for categories"),
        ("Marks", "Each cluster against the other rows: Student's and Welch's t-tests together for "
         "means, and Fisher's exact test for shares, with Holm's correction"),
        ("Made with", f"ClusterLab {VERSION}"),
    ]  # fmt: skip
    row = 1
    for heading, facts in {
        **written.method,
        "Scores": written.scores,
        "Profiles": profiles,
    }.items():
        sheet.wrap(row + 1, 0, heading, 2, **HEADING)
        for at, (label, text) in enumerate(facts, row + 2):
            sheet.wrap(at, 0, label, font_color=MUTED)
            sheet.wrap(at, 1, text)
        row += len(facts) + 2
