"""The window's data -> the keys of a setup that give it again."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Settings
from clusterlab.document.dataset import Dataset
from clusterlab.document.document import Document
from clusterlab.samples import SAMPLE_PARAMETERS, SAMPLES
from clusterlab.tables.table import Column, Table
from clusterlab.teaching.authoring.draft import Draft, Values, data_of, merged
from clusterlab.teaching.authoring.draft_text import setup_in
from clusterlab.teaching.authoring.table_folder import copy_into

_MOST_BYTES_IN_LESSON = 8000
"""A longer table would bury the lesson's words, so it gets a file."""


@dataclass(frozen=True)
class Clues:
    """To where the window's table came from, which it does not know itself."""

    sample_options: Settings = field(default_factory=dict)
    """Of the last sample that was made."""
    last_step: tuple[Values, Table] | None = None
    """The data of the last step that was on show: its keys, and their table.

    Keys alone would not do, since a student's own data changes with the lesson's title.
    """


def capture_data(dataset: Dataset, draft: Draft, clues: Clues) -> tuple[Values, Document]:
    """The keys, and what they load."""
    if not dataset.remaining:
        return {"blank": True}, Document()
    if not dataset.edited and not dataset.source.steps:
        if clues.last_step and clues.last_step[1] is dataset.source:
            keys = clues.last_step[0]
            return keys, setup_in(draft, keys).data.load().with_dataset(dataset)
        for keys in _likely_sources(dataset.source, draft, clues.sample_options):
            with suppress(Refusal):
                loaded = setup_in(draft, keys).data.load()
                if _is_same(loaded.dataset.source, dataset.source):
                    return keys, loaded
    keys = _written_out(dataset, draft.folder.path)
    return keys, setup_in(draft, keys).data.load()


def reads_alike(one: Column, other: Column) -> bool:
    if one.values is None or other.values is None:
        return one.values is other.values and one.cells.cast(str).equals(other.cells.cast(str))
    return np.allclose(one.values, other.values, rtol=1e-12, atol=0, equal_nan=True)


def _likely_sources(table: Table, draft: Draft, options: Settings) -> Iterator[Values]:
    earlier = [data_of(step.setup) for step in draft.steps]
    for index, keys in enumerate(earlier):
        is_named_so = setup_in(draft, keys).data.title == table.name
        if keys not in earlier[:index] and (is_named_so or "rows" in keys):
            yield keys
    for name, sample in SAMPLES.items():
        if sample.title == table.name and table.source is None:
            usual = {own.name: own.default for own in SAMPLE_PARAMETERS}
            unusual = {key: own for key, own in options.items() if own != usual[key]}
            yield merged({"sample": name}, {"options": sample.generated and unusual})
            yield {"sample": name}
    if table.source is not None and table.source.is_file():
        yield {"table": copy_into(draft.folder.path, table.source)}


def _is_same(one: Table, other: Table) -> bool:
    if one.names != other.names or one.rows != other.rows:
        return False
    pairs = zip(one.columns, other.columns, strict=True)
    return all(np.array_equal(a.gaps, b.gaps) and reads_alike(a, b) for a, b in pairs)


def _written_out(dataset: Dataset, folder: Path) -> Values:
    """The rows that are left, after all steps and edits. Whatever was read as a gap is empty."""
    import polars as pl

    from clusterlab.tables.write.table_writer import write_frame

    table = dataset.table()
    cells = (own.cells.clone().scatter(np.flatnonzero(own.gaps), None) for own in table.columns)
    frame = pl.DataFrame(list(cells)).filter(table.kept_rows(dataset.removed))
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        write_frame(frame, path := Path(scratch) / "rows.csv", table)
        if path.stat().st_size <= _MOST_BYTES_IN_LESSON:
            return {"rows": path.read_text("utf-8-sig").strip("\n")}
        stem = table.source.stem if table.source else table.name.lower() or "points"
        return {"table": copy_into(folder, path, f"{stem}.csv")}
