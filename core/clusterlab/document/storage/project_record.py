"""A project as its file stores it, and the checks that take more than one field."""

from dataclasses import replace

import numpy as np

from clusterlab.algorithms.registry import algorithm_named
from clusterlab.base.arrays import UNLABELED
from clusterlab.document.document import Document
from clusterlab.document.pins import MOST_PINS, Pin
from clusterlab.document.project import Project
from clusterlab.document.storage.archive import ArchiveReader
from clusterlab.document.storage.records import Record, read_record
from clusterlab.document.storage.result_record import read_result, result_record
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.steps.step_runner import apply_steps
from clusterlab.tables.table import Table


def project_record(project: Project) -> Record:
    table = project.document.dataset.source
    return {
        **vars(project),
        "document": _on(_before_steps(table), project.document),
        "result": project.result and result_record(project.result.unedited),
        "pins": [_without_table(pin, table) for pin in project.pins],
    }


def read_project(archive: ArchiveReader, record: Record, rows: int) -> Project:
    project = read_record(archive, Project, {**record, "result": None}, rows=rows)
    if len(project.pins) > MOST_PINS:
        raise ValueError("too many pins")
    table = _after_steps(project.document.dataset.source)
    document, result = checked_document(_on(table, project.document)), record["result"]
    return replace(
        project,
        document=document,
        result=None if result is None else read_result(archive, result, document),
        pins=tuple(_with_table(pin, document.dataset.source) for pin in project.pins),
    )


def _before_steps(table: Table) -> Table:
    return replace(table.as_read, steps=table.steps, renamed=table.renamed)


def _after_steps(stored: Table, like: Table | None = None) -> Table:
    if not stored.steps:
        return stored
    return apply_steps(replace(like or stored, before=replace(stored, steps=())), stored.steps)


def _without_table(pin: Pin, table: Table) -> Pin:
    """It keeps only its steps, and the columns that it reads in another way than `table` does."""
    own = _before_steps(pin.document.dataset.source)
    reread = tuple(column for column in own.columns if column is not table.as_read[column.name])
    bare = Table(columns=reread, options=own.options, steps=own.steps)
    return replace(pin, document=_on(bare, pin.document))


def _with_table(pin: Pin, like: Table) -> Pin:
    own, labels, table = pin.document.dataset.source, pin.labels, like
    if not set(own.names) <= set(like.as_read.names):
        raise ValueError("a pin of another table")
    if own.columns or own.steps != like.steps:
        table = _before_steps(like).with_columns(own.columns)
        table = _after_steps(replace(table, options=own.options, steps=own.steps), like)
    document = checked_document(_on(table, pin.document))
    if len(labels) != document.dataset.rows or labels.max() == UNLABELED:
        raise ValueError("labels of other rows")
    return replace(pin, document=document)


def _on(table: Table, document: Document) -> Document:
    return replace(document, dataset=replace(document.dataset, source=table))


def checked_document(document: Document) -> Document:
    """With its settings as a parameter gives them: JSON has lists for tuples."""
    dataset, preparation, table = document.dataset, document.preparation, document.dataset.source
    if not 0 < len(set(table.names)) == len(table.columns):
        raise ValueError("not a table")
    clustered = table.unsplit([*preparation.columns, *preparation.weights])
    if not {*clustered, *preparation.log, *dataset.patches} <= set(table.names):
        raise ValueError("columns outside the table")
    patched = [patch.rows for patch in dataset.patches.values()]
    if not 0 <= dataset.added <= sum(map(len, patched)):
        raise ValueError("added rows without values")
    if any(((rows < 0) | (rows >= dataset.rows)).any() for rows in (dataset.removed, *patched)):
        raise ValueError("rows outside the table")
    algorithm_named(document.algorithm)
    ImportOptions(**table.options)
    settings = {}
    for algorithm, own in document.settings_by_algorithm.items():
        checked = algorithm_named(algorithm).settings(own)
        settings[algorithm] = {name: checked[name] for name in own}
    dataset = replace(dataset, removed=np.unique(dataset.removed))
    return replace(document, dataset=dataset, settings_by_algorithm=settings)
