"""Sources whose columns already have names and types: Parquet files and data frames."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from clusterlab import isolated
from clusterlab.errors import Refusal
from clusterlab.tables import limits
from clusterlab.work import report

_CELLS_AT_ONCE = 2_000_000


def parquet_blocks(path: Path, *, limited: bool) -> Iterator[pl.DataFrame]:
    """The file in blocks of rows; `limited` refuses one that is too large to hold whole."""
    # Damage inside a file can make polars end the process, so another one reads it through first.
    report("Checking the file")
    try:
        problem = isolated.call(_problem_in, path, limited, small_rows=-1)
    except Refusal:
        problem = "The Parquet file is damaged, or too large for the memory. Export it again."
    if problem:
        raise Refusal(problem)
    yield from _blocks(path, limited)


def _problem_in(path: Path, limited: bool) -> str:
    try:
        deque(_blocks(path, limited), maxlen=0)
    except Refusal as refusal:
        return str(refusal)
    return ""


def _blocks(path: Path, limited: bool) -> Iterator[pl.DataFrame]:
    with _refusing_damage():
        scan = pl.scan_parquet(path.absolute(), glob=False, hive_partitioning=False)
        rows, width = scan.select(pl.len()).collect().item(), len(scan.collect_schema())
        limits.check_shape(rows if limited else 0, width)
        step = _CELLS_AT_ONCE // max(width, 1)
        for start in range(0, max(rows, 1), step):
            report("Reading the file", start / max(rows, 1))
            yield scan.slice(start, step).collect(engine="streaming")


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise Refusal(f"The Parquet file is damaged ({cause}). Export it again.") from error


def frame_columns(frame: Any) -> list[pl.Series]:
    """The columns of a polars or pandas data frame."""
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, pl.DataFrame):
        return frame.get_columns()
    if not hasattr(frame, "iloc") or not hasattr(frame, "columns"):
        raise Refusal(f"Expected a polars or pandas data frame, not {type(frame).__name__}.")
    return [_from_pandas(column).alias(str(name)) for name, column in frame.items()]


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


def unnamed(frame: pl.DataFrame) -> list[pl.Series]:
    """The columns without their names, since polars takes one such as ^a$ for a pattern."""
    return [cells.alias("cells") for cells in frame]
