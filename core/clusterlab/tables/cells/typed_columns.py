"""Columns that already have types: those of a data frame, and any of them as text."""

from typing import Any

import numpy as np
import polars as pl

from clusterlab.base.errors import Refusal
from clusterlab.tables.cells.notations.far_dates import showable


def frame_columns(frame: Any) -> list[pl.Series]:
    """The columns of a polars or pandas data frame."""
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, pl.DataFrame):
        columns = frame.get_columns()
    elif hasattr(frame, "iloc") and hasattr(frame, "columns"):
        columns = [_from_pandas(column).alias(str(name)) for name, column in frame.items()]
    else:
        raise Refusal(f"Expected a polars or pandas data frame, not {type(frame).__name__}.")
    return [showable(cells) for cells in columns]


def _from_pandas(column: Any) -> pl.Series:
    """Through numpy, because polars' own conversion needs pyarrow."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return pl.Series(column.to_numpy(), nan_to_null=True)
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "mM":
        return pl.Series(column.to_numpy().astype(f"{column.dtype.kind}8[us]"))
    cells = [None if gap else cell for cell, gap in zip(column, column.isna(), strict=True)]
    if column.dtype.kind in "iuf":
        return pl.Series(cells, dtype=pl.Float64 if column.dtype.kind == "f" else pl.Int128)
    text = pl.Series([None if cell is None else str(cell) for cell in cells], dtype=pl.String)
    return text.cast(pl.Categorical) if column.dtype.name == "category" else text


def as_text(cells: pl.Series) -> pl.Series:
    """Cells of any type as text, including those that polars cannot cast."""
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Binary, pl.Duration):
        text = [None if cell is None else str(cell) for cell in cells.to_list()]
        return pl.Series(cells.name, text, pl.String)
    if cells.dtype == pl.Datetime:
        return cells.cast(pl.String).str.strip_suffix(".000000")
    return cells.cast(pl.String)
