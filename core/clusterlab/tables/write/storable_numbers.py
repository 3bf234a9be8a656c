"""Which cells of text an export may store as numbers: those that lose nothing by it."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import polars as pl

from clusterlab.base.arrays import Bools
from clusterlab.base.work import checkpoint
from clusterlab.tables.cells import decimal_marks, identifiers, kinds
from clusterlab.tables.cells.numbers import bare_numbers, share_of_numbers
from clusterlab.tables.formats.workbooks.sheet_styles import TEXT
from clusterlab.tables.grid import as_mask, by_place, flattened, in_groups
from clusterlab.tables.table import Kind, Table

_CODE = r"^0\d+$|^\d{16,}$"
_PHONE_NUMBER = r"^\d{3}(?: \d{3}){2,}$"


def text_numbers(columns: Sequence[pl.Series], decimal: str) -> Iterator[tuple[pl.Series, str]]:
    """For each column: its numbers, null where a cell stays text, and its decimal mark if any."""
    frame = by_place(columns)
    for group in in_groups(frame, frame.columns):
        checkpoint()
        cells, rows = flattened(group), group.height
        values = _numbers(cells, decimal)
        # Most columns are settled all at once, which counts when there are thousands.
        doubtful = (values.is_null() & cells.is_not_null()) | cells.str.contains(" ", literal=True)
        unsettled = as_mask(doubtful, group).any(axis=0) | _have_uneven_zeros(group, decimal)
        for place, own in enumerate(group):
            if unsettled[place]:
                yield _column_numbers(own, decimal)
            else:
                yield values.slice(place * rows, rows), decimal


def source_formats(table: Table) -> dict[str, pl.Series]:
    """For the columns of text whose source says how each cell is stored, by name."""
    known = {column.name: column.formats for column in table.columns if column.formats is not None}
    cells = {c.name: c.source_cells for c in table.columns if c.source_cells is not None}
    if known or all(own.dtype == pl.String for own in cells.values()):
        return known
    # Where columns have types, as in Parquet, one of text is meant to be text.
    return dict.fromkeys(cells, pl.repeat(TEXT, table.rows, eager=True))


def formats_for(
    cells: pl.Series, formats: Mapping[str, pl.Series], start: int = 0
) -> pl.Series | None:
    """Of a column to be written, whose first row is the source's row `start`."""
    if cells.dtype != pl.String or cells.name not in formats:
        return None
    own = formats[cells.name].slice(start, len(cells))
    return own.extend_constant(None, len(cells) - len(own))


def sheet_numbers(cells: pl.Series, formats: pl.Series) -> pl.Series:
    """The cells that the source workbook stored as numbers, and null for the others."""
    values = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return values.set(~(values.is_finite() & formats.ne_missing(TEXT)).fill_null(False), None)


def _numbers(cells: pl.Series, decimal: str) -> pl.Series:
    return bare_numbers(cells, decimal).set(
        cells.str.contains(identifiers.PART_NUMBER).fill_null(False), None
    )


def _column_numbers(cells: pl.Series, decimal: str) -> tuple[pl.Series, str]:
    mark = decimal_marks.evidence(cells).mark_in(decimal)
    if share_of_numbers(cells) > 0.5 and not _are_codes(cells, mark):
        return _numbers(cells, mark), mark
    return pl.Series(dtype=pl.Float64).extend_constant(None, len(cells)), ""


def _are_codes(cells: pl.Series, decimal: str) -> bool:
    if cells.str.contains(_CODE).any() or cells.str.contains(_PHONE_NUMBER).all():
        return True
    # Versions and sections: 1.10 follows 1.9, and is not 1.1.
    return bool(_have_uneven_zeros(cells.to_frame(), decimal)[0]) and (
        kinds.judge_text("", cells.drop_nulls()).kind is Kind.CATEGORY
    )


def _have_uneven_zeros(group: pl.DataFrame, decimal: str) -> Bools:
    """(columns,) whether there is a 1.10 beside a 1.9: a last zero that is not there to align."""
    cells = flattened(group)
    ends_in_zero = as_mask(cells.str.contains(rf"[{decimal}]\d+0$"), group)
    if not ends_in_zero.any():
        return np.zeros(group.width, bool)
    decimals = cells.str.len_bytes() - cells.str.find(decimal, literal=True)
    lengths = decimals.cast(pl.Float32).to_numpy().reshape(group.width, group.height)
    uneven = np.fmin.reduce(lengths, axis=1) < np.fmax.reduce(lengths, axis=1)
    return np.asarray(ends_in_zero.any(axis=0) & uneven)
