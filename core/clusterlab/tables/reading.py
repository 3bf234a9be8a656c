"""A file, a paste or a data frame -> a table."""

import io
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum, auto
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from clusterlab.errors import Refusal
from clusterlab.tables import limits
from clusterlab.tables.abridging import abridged
from clusterlab.tables.arff import arff_blocks, is_arff
from clusterlab.tables.delimited import delimited_blocks
from clusterlab.tables.frames import frame_columns, parquet_blocks
from clusterlab.tables.grid import LINE, Grid, stacked
from clusterlab.tables.layout import NoRows, find_layout
from clusterlab.tables.options import AUTOMATIC, ImportOptions
from clusterlab.tables.plan import Plan, plan_frame, plan_grid
from clusterlab.tables.sheets import best_sheet, named_sheet
from clusterlab.tables.table import Table
from clusterlab.tables.text import open_text
from clusterlab.tables.workbook import open_workbook, sheet_grid, worksheets

WHOLE_BYTES = 2**25
"""`read_batches` holds a text file up to this size whole, so that every total can be checked."""


class _Format(Enum):
    TEXT = auto()
    WORKBOOK = auto()
    PARQUET = auto()


def read_table(path: Path, options: ImportOptions = AUTOMATIC) -> Table:
    with _reading(path) as form:
        limits.check_file(path.stat().st_size)
        if form is _Format.WORKBOOK:
            table = _read_workbook(path, options)
        elif form is _Format.PARQUET:
            frame = pl.concat(parquet_blocks(path, limited=True))
            table = _read_typed(frame.get_columns(), options)
        else:
            table = _read_grid(_whole(_text_blocks(path, options)), options)
    return _from_file(table, path, options)


def read_text(text: str, options: ImportOptions = AUTOMATIC) -> Table:
    """A paste from a spreadsheet, or any other text that a file might hold."""
    file = io.StringIO(text.encode(errors="replace").decode(), newline="")
    grid = _whole(delimited_blocks(file, len(text), options.separator_character))
    return replace(_read_grid(grid, options), name="Pasted data", options=options.chosen())


def from_frame(frame: Any) -> Table:
    """A polars or pandas data frame. The index of a pandas frame is not a column."""
    return _read_typed(frame_columns(frame), AUTOMATIC)


def sheet_names(path: Path) -> list[str]:
    """Empty if the file is not a workbook."""
    with _reading(path) as form:
        if form is not _Format.WORKBOOK:
            return []
        with open_workbook(path) as book:
            return worksheets(book)


def read_batches(path: Path, options: ImportOptions, names: Sequence[str]) -> Iterator[Table]:
    """The file's rows in order, a batch at a time, for text and Parquet files of any size.

    The columns in `names` get values wherever their cells parse, whatever their kind in a batch.
    """
    with _reading(path) as form:
        if form is _Format.WORKBOOK:
            tables: Iterator[Table] = iter([_read_workbook(path, options, names)])
        elif form is _Format.PARQUET:
            tables = _parquet_batches(path, options, names)
        elif path.stat().st_size <= WHOLE_BYTES:
            tables = iter([_read_grid(_whole(_text_blocks(path, options)), options, names)])
        else:
            tables = _text_batches(path, options, names)
        for table in tables:
            yield _from_file(table, path, options)


@contextmanager
def _reading(path: Path) -> Iterator[_Format]:
    """Yield the format, by the content since names mislead, and refuse what the system refuses."""
    try:
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):
            what = "a folder" if stat.S_ISDIR(mode) else "a device or a pipe"
            raise Refusal(f"Cannot read {path}: it is {what}. Choose a file.")
        with path.open("rb") as file:
            start = file.read(8)
        if start.startswith((b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"7z\xbc\xaf")):
            raise Refusal(f"Cannot read {path}: it is compressed. Unpack it first.")
        if start.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")):
            yield _Format.WORKBOOK
        else:
            yield _Format.PARQUET if start.startswith(b"PAR1\x15") else _Format.TEXT
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror or error}.") from error
    except MemoryError as error:
        raise Refusal(f"There is not enough memory for {path}. Open a part of it.") from error


def _from_file(table: Table, path: Path, options: ImportOptions) -> Table:
    return replace(table, name=path.name, source=path, options=options.chosen())


def _text_blocks(path: Path, options: ImportOptions) -> Iterator[Grid]:
    with open_text(path, options.encoding) as file:
        start = file.read(2**18)
        file.seek(0)
        if is_arff(start):
            yield from arff_blocks(file)
        else:
            yield from delimited_blocks(file, path.stat().st_size, options.separator_character)


def _whole(blocks: Iterator[Grid]) -> Grid:
    first = next(blocks)
    return replace(first, frame=stacked(block.frame for block in chain([first], blocks)))


def _read_grid(grid: Grid, options: ImportOptions, wanted: Sequence[str] = ()) -> Table:
    layout = find_layout(grid, options)
    return plan_grid(grid, layout, options).table(layout.body.drop(LINE), wanted)


def _read_typed(columns: list[pl.Series], options: ImportOptions) -> Table:
    cells = _by_position(columns)
    return plan_frame(cells, [column.name for column in columns], options).table(cells)


def _by_position(columns: list[pl.Series]) -> pl.DataFrame:
    """Under names that are unique, and that polars cannot take for patterns."""
    if not columns or not len(columns[0]):
        raise NoRows("There are no rows of data.")
    limits.check_shape(len(columns[0]), len(columns))
    return pl.DataFrame([column.alias(str(place)) for place, column in enumerate(columns)])


def _read_workbook(path: Path, options: ImportOptions, wanted: Sequence[str] = ()) -> Table:
    with open_workbook(path) as book:

        def read(sheet: str) -> Table:
            return _read_grid(sheet_grid(book, sheet, options), options, wanted)

        if options.sheet is None:
            return best_sheet(worksheets(book), read)
        return read(named_sheet(worksheets(book), options.sheet))


def _text_batches(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Iterator[Table]:
    """Two passes: the last line may hold the total, or the number that settles the decimal mark."""
    grid = abridged(_text_blocks(path, options))
    layout = find_layout(grid, options)
    plan = plan_grid(grid, layout, options)
    for block in _text_blocks(path, options):
        if not (body := layout.cut(block.frame)).is_empty():
            yield plan.table(body.drop(LINE), wanted)


def _parquet_batches(path: Path, options: ImportOptions, wanted: Sequence[str]) -> Iterator[Table]:
    plan: Plan | None = None
    for block in parquet_blocks(path, limited=False):
        cells = _by_position(block.get_columns())
        plan = plan or plan_frame(cells, block.columns, options)
        yield plan.table(cells, wanted)
