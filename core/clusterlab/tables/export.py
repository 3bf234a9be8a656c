"""A table and its labels -> a file or the clipboard."""

import io
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import BinaryIO

import polars as pl

from clusterlab.arrays import Ints
from clusterlab.errors import Refusal
from clusterlab.files import atomic_write
from clusterlab.tables import marks, xlsx
from clusterlab.tables.formulas import guarded
from clusterlab.tables.frames import as_text, unnamed
from clusterlab.tables.names import free_name
from clusterlab.tables.numbers import bare_numbers
from clusterlab.tables.table import Table
from clusterlab.work import report

_CELLS_AT_ONCE = 1_000_000


def labeled(table: Table, added: Mapping[str, pl.Series], rows: Ints | None = None) -> pl.DataFrame:
    """The source's cells, for `rows` or for all, and then the added columns."""
    clashing = {name.lower() for name in added}  # spreadsheets and databases ignore case
    taken = {*table.names, *added}
    columns = []
    for column in table.columns:
        cells = column.cells if rows is None else column.cells.gather(rows)
        if column.name.lower() in clashing:
            cells = cells.alias(free_name(f"source {column.name}", taken))
            taken.add(cells.name)
        columns.append(cells)
    return pl.DataFrame([*columns, *(cells.alias(name) for name, cells in added.items())])


def write_frame(
    frame: pl.DataFrame, path: Path, *, separator: str = ",", decimal: str = "."
) -> None:
    """CSV, XLSX or Parquet, by the suffix. `decimal` is the mark that the source's cells use."""
    if path.suffix.lower() == ".xlsx":
        xlsx.check_fits(frame.height, frame.width)
    elif path.suffix.lower() == ".parquet":
        frame = _by_column(frame, partial(_typed, decimal=decimal))
    write_batches(_slices(frame), path, separator=separator, decimal=decimal)


def write_batches(
    frames: Iterable[pl.DataFrame], path: Path, *, separator: str = ",", decimal: str = "."
) -> None:
    """As `write_frame`, for frames with the same columns that are held one at a time."""
    suffix = table_suffix(path)
    with atomic_write(path) as file:
        if suffix == ".csv":
            _write_text(frames, file, separator, decimal, signature=True)
        elif suffix == ".xlsx":
            xlsx.write_xlsx(frames, file, decimal)
        else:
            _write_parquet(_unmistakable(frames, ",", decimal), file, path.parent)


def table_suffix(path: Path) -> str:
    """A refusal if it names no format that can be written."""
    if (suffix := path.suffix.lower()) not in (".csv", ".xlsx", ".parquet"):
        raise Refusal(f"Cannot write {path.name}: end the name with .csv, .xlsx or .parquet.")
    return suffix


def clipboard_text(frame: pl.DataFrame, decimal: str = ".") -> str:
    """Tab-separated, as spreadsheets paste it."""
    text = io.BytesIO()
    _write_text(_slices(frame), text, "\t", decimal, signature=False)
    return text.getvalue().decode()


def _by_column(frame: pl.DataFrame, change: Callable[[pl.Series], pl.Series]) -> pl.DataFrame:
    return pl.DataFrame(dict(zip(frame.columns, map(change, unnamed(frame)), strict=True)))


def _slices(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    rows, step = max(frame.height, 1), _CELLS_AT_ONCE // max(frame.width, 1)
    for start in range(0, rows, step):
        report("Writing the rows", start / rows)
        yield frame.slice(start, step)


def _write_text(
    frames: Iterable[pl.DataFrame], file: BinaryIO, separator: str, decimal: str, *, signature: bool
) -> None:
    """With `signature`, text with accents opens with the mark by which Excel knows UTF-8."""
    written = (_by_column(frame, partial(_written, decimal=decimal)) for frame in frames)
    for index, frame in enumerate(_unmistakable(written, separator, decimal)):
        text = _by_column(frame, guarded).write_csv(separator=separator, include_header=False)
        if index == 0:
            names = pl.DataFrame([guarded(pl.Series(frame.columns)).to_list()], orient="row")
            text = names.write_csv(separator=separator, include_header=False) + text
            text = "\ufeff" + text if signature and not text.isascii() else text
        file.write(text.encode())


def _written(cells: pl.Series, decimal: str) -> pl.Series:
    if cells.dtype.is_float():
        cells = cells.fill_nan(None)
    text = as_text(cells)
    return text.str.replace(".", decimal, literal=True) if cells.dtype.is_numeric() else text


def _unmistakable(
    frames: Iterable[pl.DataFrame], separator: str, decimal: str
) -> Iterator[pl.DataFrame]:
    """Cells as they are, but for those like "1,250" that the new file would have misread."""
    settled = False
    for frame in frames:
        voted = decimal if settled else marks.vote(map(marks.evidence, unnamed(frame)))
        settled = voted == decimal
        yield frame if settled else _by_column(frame, partial(_certain, voted, separator, decimal))


def _certain(voted: str | None, separator: str, decimal: str, cells: pl.Series) -> pl.Series:
    found = marks.evidence(cells)
    if not found.either:
        return cells
    read_as, meant = voted or marks.conventional_mark(cells, separator), found.mark_in(decimal)
    return (
        cells if read_as and found.mark_in(read_as) == meant else marks.made_certain(cells, meant)
    )


def _typed(cells: pl.Series, decimal: str) -> pl.Series:
    """A column of text as numbers, if every cell is one and nothing would be lost."""
    if cells.dtype != pl.String or not cells.count():
        return cells
    values = bare_numbers(cells, marks.evidence(cells).mark_in(decimal))
    if values.null_count() > cells.null_count():
        return cells
    return values.cast(pl.Int64) if cells.str.contains(r"^-?\d+$").all() else values


def _write_parquet(frames: Iterable[pl.DataFrame], file: BinaryIO, folder: Path) -> None:
    """polars cannot append to a Parquet file, so the batches wait on disk and are then joined."""
    with tempfile.TemporaryDirectory(prefix=".clusterlab-", dir=folder) as scratch:
        parts = []
        try:
            for index, frame in enumerate(frames):
                parts.append(Path(scratch, f"{index}.arrow").absolute())
                with parts[-1].open("wb") as part:
                    frame.write_ipc(part, compression="lz4")
            rows = (
                pl.scan_ipc(parts, glob=False, hive_partitioning=False) if parts else pl.LazyFrame()
            )
            rows.sink_parquet(file)
        except pl.exceptions.ComputeError as error:  # how polars reports a full disk
            raise OSError(str(error).partition("\n")[0]) from error
