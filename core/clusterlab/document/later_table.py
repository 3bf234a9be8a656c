"""A later file as a whole table, read and stepped as the clustered one was."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from clusterlab.document.document import Document
from clusterlab.features.categories import is_categorical
from clusterlab.results.unit_check import SameDates
from clusterlab.tables.cells.answers.answer_cells import answered
from clusterlab.tables.cells.answers.tallies import tallies
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.reading import from_frame, read_table
from clusterlab.tables.rereading import with_first_names, with_kinds
from clusterlab.tables.sources import is_path
from clusterlab.tables.steps.purchase_logs import without_refunded
from clusterlab.tables.steps.step_runner import apply_steps
from clusterlab.tables.table import Kind, Table

_KINDS = ("levels", "categories", "measurements", "plain_words")
"""What the user said that columns hold. Labeling has no need of it, but a new fit has."""


def read_like(document: Document, source: Any, batch: Table) -> Table:
    """Whole, and as if it had been opened, but with each column holding what it held before."""
    clustered = document.dataset.source
    old = clustered.as_read
    chosen = {name: own for name, own in old.options.items() if name in _KINDS}
    options = ImportOptions(**chosen).without_kinds(batch.options.get("levels", ())).chosen()
    levels = {**options.get("levels", {}), **batch.options.get("levels", {})}
    reading = ImportOptions(**{**batch.options, **options, "levels": levels})
    table = read_table(Path(source), reading) if is_path(source) else from_frame(source, reading)
    table = with_first_names(table, clustered)
    shared = set(old.names).intersection(table.names)
    worded = [
        (table[name], answers)
        for name in shared.difference(levels)
        if (answers := old[name].answers) and answers != table[name].answers
    ]
    counted = zip(worded, tallies([column.cells for column, _ in worded]), strict=True)
    table = table.with_columns(
        answered(column, tally, answers, reading.codes_of(column.name))
        for (column, answers), tally in counted
    )
    used = [name for name in clustered.unsplit(document.preparation.columns) if name in shared]
    for kind in (Kind.NUMBER, Kind.CATEGORY):
        wanted = [name for name in used if is_categorical(old[name]) == (kind is Kind.CATEGORY)]
        if others := [n for n in wanted if is_categorical(table[n]) != is_categorical(old[n])]:
            table = with_kinds(table, others, kind)
    return SameDates(old.columns).applied_to(table)


def stepped_like(document: Document, as_read: Table) -> Table:
    clustered = document.dataset.source
    table = apply_steps(as_read, clustered.steps, again=True)
    if document.preparation.log and (refunded := without_refunded(table)):
        table = apply_steps(table, (*table.steps, *refunded), again=True)
    names = set(table.names)
    titles = {n: own for n, own in clustered.renamed.items() if n in names and own not in names}
    return replace(table, renamed=titles)
