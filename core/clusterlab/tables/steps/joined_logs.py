"""The lines of several logs, or of one log's batches, as one table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from clusterlab.base.arrays import Bools
from clusterlab.tables.steps.column_values import (
    as_written,
    date_column,
    days_of,
    distinct_texts,
    texts_of,
)
from clusterlab.tables.steps.id_spellings import paired
from clusterlab.tables.table import Column, Extremes, Table


def in_form_of(known: Column, new: Column) -> Column:
    """A batch of few rows may look constant, or like numbers where the first file had codes."""
    new = replace(new, kind=known.kind, reason=known.reason, source_cells=new.cells)
    return replace(as_written(new), values=None) if known.values is None else new.with_values()


def joined(parts: Sequence[Table], lines: Bools | None = None) -> Table:
    """With those columns of the first that all have. `lines` are the first's that stay."""
    first, rows = parts[0], np.ones(sum(part.rows for part in parts), bool)
    if lines is not None:
        rows[: first.rows] = lines
    shared = set(first.names).intersection(*(part.names for part in parts))
    columns = tuple(
        _joined([known, *(in_form_of(known, part[known.name]) for part in parts[1:])], rows)
        for known in first.columns
        if known.name in shared
    )
    outside = np.flatnonzero(~np.concatenate([part.kept_rows() for part in parts])[rows])
    return replace(
        first, columns=columns, outside=outside, before=None, text=None, identity=object()
    )


def continued(earlier: Table, lines: Bools, later: Table, key: str) -> Table:
    """Those `lines` and then the later log, whose customers are spelled as they were before."""
    if key in earlier.names:
        later = later.with_columns([_spelled_like(earlier[key], as_written(later[key]))])
    return joined([earlier, later], lines)


def _spelled_like(earlier: Column, later: Column) -> Column:
    (earlier_ids, _), (ids, places) = distinct_texts(earlier), distinct_texts(later)
    known, distinct = earlier_ids.drop_nulls().unique(), ids.drop_nulls().unique()
    rows = paired(known, distinct).rows
    respelled = ids.replace(distinct.filter(rows >= 0), known.gather(rows[rows >= 0]))
    return replace(later, source_cells=respelled.gather(places))


def _joined(parts: Sequence[Column], rows: Bools) -> Column:
    """Its cells are in one form, whatever formats the files had."""
    parts = list(map(_in_days, parts))
    starts = np.cumsum([0, *(len(part.gaps) for part in parts[:-1])])
    unparsed = np.concatenate([p.unparsed + start for p, start in zip(parts, starts, strict=True)])
    far = np.concatenate([p.extremes.rows + start for p, start in zip(parts, starts, strict=True)])
    far_values, places = np.concatenate([p.extremes.values for p in parts]), rows.cumsum() - 1
    values = [part.values for part in parts if part.values is not None]
    return replace(
        parts[0],
        values=np.concatenate(values)[rows] if values else None,
        gaps=np.concatenate([part.gaps for part in parts])[rows],
        source_cells=pl.concat(map(texts_of, parts)).filter(rows),
        unparsed=places[unparsed[rows[unparsed]]],
        extremes=Extremes(places[far[rows[far]]], far_values[rows[far]]),
        bare=all(part.bare for part in parts),
        formats=None,
        detected=None,
    )


def _in_days(column: Column) -> Column:
    """Dates that a file has as numbers, such as 20260213, become plain dates."""
    if column.values is None or (days := days_of(column)) is None:
        return column
    is_plain = np.array_equal(days, np.floor(column.values), equal_nan=True)
    return column if is_plain else date_column(column.name, days)
