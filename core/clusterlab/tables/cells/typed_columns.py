"""Sources whose columns already have names and types: Parquet and Arrow files, and data frames."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from clusterlab.base import isolated
from clusterlab.base.errors import Refusal
from clusterlab.base.work import report
from clusterlab.tables import limits
from clusterlab.tables.cells.far_dates import has_far_dates, showable, with_dates_as_text

_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Scanner:
    """For a kind of file that polars reads."""

    name: str
    scan: Callable[[Path], pl.LazyFrame]

    def blocks(self, path: Path, *, limited: bool) -> Iterator[pl.DataFrame]:
        """The file in blocks of rows; `limited` refuses one that is too large to hold whole."""
        # Damage inside a file can make polars end the process, so another one reads it first.
        report("Checking the file")
        try:
            far = isolated.call(self._far_dated, path, limited, small_rows=-1)
        except isolated.Ended as error:
            raise Refusal(
                f"The {self.name} file is damaged, or too large for the memory. Export it again."
            ) from error
        for block in self._blocks(path, limited):
            yield pl.DataFrame([with_dates_as_text(c) if c.name in far else c for c in block])

    def _far_dated(self, path: Path, limited: bool) -> set[str]:
        """Known for the whole file, so that a column has one type in every block."""
        with self._refusing_damage():
            return {
                c.name for rows in self._blocks(path, limited) for c in rows if has_far_dates(c)
            }

    def _blocks(self, path: Path, limited: bool) -> Iterator[pl.DataFrame]:
        with self._refusing_damage():
            scan = self.scan(path.absolute())
            rows, width = scan.select(pl.len()).collect().item(), len(scan.collect_schema())
            limits.check_shape(rows if limited else 0, width)
            step = _CELLS_AT_ONCE // max(width, 1)
            for start in range(0, max(rows, 1), step):
                report("Reading the file", start / max(rows, 1))
                yield scan.slice(start, step).collect(engine="streaming")

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            cause = str(error).partition("\n")[0]
            raise Refusal(f"The {self.name} file is damaged ({cause}). Export it again.") from error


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


def unnamed(frame: pl.DataFrame) -> list[pl.Series]:
    """The columns without their names, since polars takes one such as ^a$ for a pattern."""
    return [cells.alias("cells") for cells in frame]
