"""A document as a project stores it. Reading checks each part, so damage shows at once."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from clusterlab.algorithms.registry import algorithm_named
from clusterlab.analysis.projections import View, ViewKind
from clusterlab.base.arrays import Ints
from clusterlab.document.cluster_names import ClusterName
from clusterlab.document.dataset import Dataset, Patch
from clusterlab.document.document import Document
from clusterlab.document.storage.archive import ArchiveReader, ArchiveWriter
from clusterlab.features.preparation import Preparation
from clusterlab.tables.table import Column, Extremes, Kind, Table

Record = dict[str, Any]


def write_document(archive: ArchiveWriter, document: Document) -> Record:
    dataset = document.dataset
    return {
        "table": _write_table(archive, dataset.source),
        "edits": {
            "drawn": dataset.drawn,
            "added": dataset.added,
            "removed": archive.array(dataset.removed),
            "patches": {
                name: {"rows": archive.array(patch.rows), "values": archive.array(patch.values)}
                for name, patch in dataset.patches.items()
            },
        },
        "preparation": asdict(document.preparation),
        "algorithm": document.algorithm,
        "settings": document.settings_by_algorithm,
        "view": asdict(document.view),
        "names": [
            {"text": name.text, "color": name.color, "members": archive.array(name.members)}
            for name in document.names
        ],
    }


def read_document(archive: ArchiveReader, record: Record) -> Document:
    table = _read_table(archive, record["table"])
    choices, view = record["preparation"], record["view"]
    listed = {key: tuple(table[name].name for name in choices[key]) for key in ("columns", "log")}
    return Document(
        _read_dataset(archive, record["edits"], table),
        Preparation(**{**choices, **listed}),
        algorithm_named(record["algorithm"]).name,
        {name: _checked(name, own) for name, own in record["settings"].items()},
        View(ViewKind(view["kind"]), str(view["x"]), str(view["y"])),
        tuple(_read_name(archive, name) for name in record["names"]),
    )


def _write_table(archive: ArchiveWriter, table: Table) -> Record:
    stored = {
        name: series
        for index, column in enumerate(table.columns)
        for name, series in (
            (str(index), column.source_cells),
            (f"{index} formats", column.formats),
        )
        if series is not None
    }
    if stored:
        archive.cells(pl.DataFrame(stored))
    return {
        "name": table.name,
        "source": table.source and str(table.source.absolute()),
        "separator": table.separator,
        "decimal": table.decimal,
        "encoding": table.encoding,
        "options": table.options,
        "notes": table.notes,
        "rows": table.rows,
        "columns": [
            {
                "name": column.name,
                "kind": column.kind,
                "reason": column.reason,
                "description": column.description,
                "bare": column.bare,
                "has_cells": column.source_cells is not None,
                "values": archive.array(column.values),
                "gaps": archive.array(column.gaps),
                "unparsed": archive.array(column.unparsed.astype(np.int64)),
                "extremes": _write_extremes(archive, column.extremes),
            }
            for column in table.columns
        ],
    }


def _write_extremes(archive: ArchiveWriter, extremes: Extremes) -> Record | None:
    if not extremes:
        return None
    return {"rows": archive.array(extremes.rows), "values": archive.array(extremes.values)}


def _read_extremes(archive: ArchiveReader, record: Record | None, total: int) -> Extremes:
    if record is None:
        return Extremes()
    rows = _read_rows(archive, record["rows"], total)
    return Extremes(rows, archive.array(record["values"], float, len(rows)))


def _read_table(archive: ArchiveReader, record: Record) -> Table:
    rows = int(record["rows"])
    has_cells = any(column["has_cells"] for column in record["columns"])
    cells = {series.name: series for series in archive.cells(rows)} if has_cells else {}
    columns = tuple(
        Column(
            name=str(column["name"]),
            kind=Kind(column["kind"]),
            reason=str(column["reason"]),
            description=str(column["description"]),
            values=None
            if column["values"] is None
            else archive.array(column["values"], float, rows),
            gaps=archive.array(column["gaps"], bool, rows),
            source_cells=cells[str(index)] if column["has_cells"] else None,
            unparsed=_read_rows(archive, column["unparsed"], rows),
            extremes=_read_extremes(archive, column["extremes"], rows),
            bare=bool(column["bare"]),
            formats=cells.get(f"{index} formats"),
        )
        for index, column in enumerate(record["columns"])
    )
    marks_fit = record["separator"] in (",", ";") and record["decimal"] in (".", ",")
    if not marks_fit or not columns or len({column.name for column in columns}) < len(columns):
        raise ValueError("not a table")
    return Table(
        columns=columns,
        name=str(record["name"]),
        source=Path(record["source"]) if record["source"] else None,
        separator=record["separator"],
        decimal=record["decimal"],
        encoding=str(record["encoding"]),
        options=dict(record["options"]),
        notes=tuple(map(str, record["notes"])),
    )


def _read_dataset(archive: ArchiveReader, record: Record, table: Table) -> Dataset:
    added = int(record["added"])
    patches = {}
    for name, patch in record["patches"].items():
        rows = _read_rows(archive, patch["rows"], table.rows + added)
        patches[table[name].name] = Patch(rows, archive.array(patch["values"], float, len(rows)))
    if not 0 <= added <= sum(len(patch.rows) for patch in patches.values()):
        raise ValueError("added rows without values")
    removed = np.unique(_read_rows(archive, record["removed"], table.rows + added))
    return Dataset(table, bool(record["drawn"]), added, patches, removed)


def _read_rows(archive: ArchiveReader, name: str, total: int) -> Ints:
    rows = archive.array(name, np.int64, None)
    if ((rows < 0) | (rows >= total)).any():
        raise ValueError("rows outside the table")
    return rows


def _read_name(archive: ArchiveReader, record: Record) -> ClusterName:
    if not re.fullmatch("(#[0-9a-fA-F]{6})?", record["color"]):
        raise ValueError("not a color")
    members = archive.array(record["members"], bool, None)
    return ClusterName(members, str(record["text"]), record["color"])


def _checked(algorithm: str, given: Record) -> Record:
    checked = algorithm_named(algorithm).settings(given)
    return {name: checked[name] for name in given}
