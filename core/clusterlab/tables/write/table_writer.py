"""A table and its labels -> a file or the clipboard."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import polars as pl

from clusterlab.base.errors import Refusal
from clusterlab.base.safe_writes import atomic_write
from clusterlab.base.scratch import PREFIX
from clusterlab.base.work import report
from clusterlab.tables.limits import SHEET_ROWS
from clusterlab.tables.table import Table
from clusterlab.tables.write import csv_writer
from clusterlab.tables.write.certain_marks import unmistakable
from clusterlab.tables.write.column_groups import replaced
from clusterlab.tables.write.storable_numbers import number_columns, source_formats

_CELLS_AT_ONCE = 1_000_000
_LEAST_ROWS = 2000
"""Each slice has a cost for every column, so a wide table must not be cut into more of them."""
_NO_SOURCE = Table(columns=())


def with_numbers(frame: pl.DataFrame, source: Table) -> pl.DataFrame:
    """Each column of text as numbers, if every cell is one and nothing would be lost."""
    return replaced(frame, number_columns(frame, source_formats(source), source.decimal))


def write_frame(frame: pl.DataFrame, path: Path, source: Table = _NO_SOURCE) -> None:
    """CSV, XLSX or Parquet, by the suffix, with the separator and the decimal mark of `source`.

    The columns that came from `source` are stored as it had them: as text, or with their formats.
    """
    suffix = table_suffix(path)
    frame = with_numbers(frame, source) if suffix == ".parquet" else frame
    # What a workbook stores a column as depends on all of its cells.
    write_batches(slices(frame) if suffix == ".csv" else [frame], path, source)


def write_batches(frames: Iterable[pl.DataFrame], path: Path, source: Table = _NO_SOURCE) -> None:
    """As `write_frame`, for frames with the same columns that are held one at a time."""
    suffix = table_suffix(path)
    with atomic_write(path) as file:
        if suffix == ".csv":
            lines = csv_writer.lines(frames, source.separator, source.decimal)
            csv_writer.write_signed(lines, file)
        elif suffix == ".xlsx":
            from clusterlab.tables.write.xlsx_writer import write_xlsx  # XlsxWriter loads slowly

            write_xlsx(frames, file, source.decimal, source_formats(source))
        else:
            folder = path.resolve().parent  # beside the writer's lock, also through a link
            _write_parquet(unmistakable(frames, ",", source.decimal), file, folder)


def table_suffix(path: Path) -> str:
    """A refusal if it names no format that can be written."""
    if (suffix := path.suffix.lower()) not in (".csv", ".xlsx", ".parquet"):
        raise Refusal(f"Cannot write {path.name}: end the name with .csv, .xlsx or .parquet.")
    return suffix


def clipboard_text(frame: pl.DataFrame, decimal: str = ".") -> str:
    """Tab-separated, as spreadsheets paste it."""
    if frame.height > SHEET_ROWS:
        raise Refusal(
            f"A spreadsheet holds {SHEET_ROWS:,} rows, and these are {frame.height:,}. "
            "Copy fewer, or export them as CSV or Parquet."
        )
    return b"".join(csv_writer.lines(slices(frame), "\t", decimal)).decode()


def slices(frame: pl.DataFrame, width: int = 0) -> Iterator[pl.DataFrame]:
    """`width` is how many cells a row stands for, if those are more than it has."""
    rows, step = (
        max(frame.height, 1),
        max(_CELLS_AT_ONCE // max(frame.width, width, 1), _LEAST_ROWS),
    )
    for start in range(0, rows, step):
        report("Writing the rows", start / rows)
        yield frame.slice(start, step)


def _write_parquet(frames: Iterator[pl.DataFrame], file: BinaryIO, folder: Path) -> None:
    """polars cannot append to a Parquet file, so later batches wait on disk and are then joined."""
    with tempfile.TemporaryDirectory(prefix=PREFIX, dir=folder) as scratch:
        try:
            rows = [next(frames, pl.DataFrame()).lazy()]
            for index, frame in enumerate(frames):
                part = Path(scratch, f"{index}.arrow").absolute()
                with part.open("wb") as waiting:
                    frame.write_ipc(waiting, compression="lz4")
                rows.append(pl.scan_ipc(part, glob=False, hive_partitioning=False))
            report("Writing the rows")
            pl.concat(rows).sink_parquet(file)
        except pl.exceptions.ComputeError as error:  # how polars reports a full disk
            raise OSError(str(error).partition("\n")[0]) from error
