"""A pin as a project stores it: its labels, and its document without what the table has already."""

from dataclasses import replace

import numpy as np

from clusterlab.base.arrays import UNLABELED
from clusterlab.document.document import Document
from clusterlab.document.pins import MOST_PINS, Pin
from clusterlab.document.storage.archive import ArchiveReader, ArchiveWriter
from clusterlab.document.storage.document_record import Record, read_document, write_document
from clusterlab.tables.table import Table


def write_pin(archive: ArchiveWriter, pin: Pin, table: Table) -> Record:
    """Of its table, only the columns that it reads in another way than `table` does."""
    own = pin.document.dataset.source
    reread = tuple(
        replace(column, source_cells=None, formats=None)
        for column in own.columns
        if column is not table[column.name]
    )
    record = write_document(archive, _on(Table(columns=reread), pin.document))
    columns = record.pop("table")["columns"]
    return {
        "number": pin.number,
        "description": pin.description,
        "labels": archive.array(pin.labels.astype(np.int32)),
        "options": own.options,
        "columns": columns,
        **record,
    }


def read_pins(archive: ArchiveReader, project: Record, table: Table) -> tuple[Pin, ...]:
    """`table` is the one that has been read from `project`."""
    if len(project["pins"]) > MOST_PINS:
        raise ValueError("too many pins")
    return tuple(_read_pin(archive, pin, project["table"], table) for pin in project["pins"])


def _read_pin(archive: ArchiveReader, record: Record, shared: Record, table: Table) -> Pin:
    reread = {column["name"]: column for column in record["columns"]}
    columns = [
        {**reread.get(column["name"], column), "has_cells": column["has_cells"]}
        for column in shared["columns"]
    ]
    document = read_document(archive, {**record, "table": {**shared, "columns": columns}})
    if reread:
        changed = table.with_columns(document.dataset.source[name] for name in reread)
        table = replace(changed, options=dict(record["options"]))
    labels = archive.array(record["labels"], np.int32, document.dataset.rows)
    if labels.min() < UNLABELED or not UNLABELED < labels.max() < len(labels):
        raise ValueError("labels without a cluster")
    return Pin(int(record["number"]), str(record["description"]), _on(table, document), labels)


def _on(table: Table, document: Document) -> Document:
    return document.with_dataset(replace(document.dataset, source=table))
