"""A table and its labels -> a file or the clipboard."""

import codecs
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, compress, islice
from pathlib import Path
from typing import BinaryIO

import polars as pl

from clusterlab.base.arrays import Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.safe_writes import atomic_write
from clusterlab.base.scratch import PREFIX
from clusterlab.base.work import checkpoint, report
from clusterlab.tables.cells import decimal_marks
from clusterlab.tables.cells.column_names import free_name
from clusterlab.tables.cells.formula_guards import guarded
from clusterlab.tables.cells.numbers import other_mark
from clusterlab.tables.cells.typed_columns import as_text
from clusterlab.tables.grid import as_mask, by_place, changed, flattened, in_groups
from clusterlab.tables.table import Table
from clusterlab.tables.write import xlsx_writer
from clusterlab.tables.write.storable_numbers import (
    formats_for,
    sheet_numbers,
    source_formats,
    text_numbers,
)

_CELLS_AT_ONCE = 1_000_000
_LEAST_ROWS = 2000
"""Each slice has a cost for every column, so a wide table must not be cut into more of them."""
_BYTES_IN_MEMORY = 2**26
_NO_SOURCE = Table(columns=())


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


def with_numbers(frame: pl.DataFrame, source: Table) -> pl.DataFrame:
    """Each column of text as numbers, if every cell is one and nothing would be lost."""
    formats, text = source_formats(source), _holding(frame, r"\d")
    columns = frame.get_columns()
    found = text_numbers(list(text.values()), source.decimal)
    whole = text.keys() - _holding(frame, r"[^-0-9]").keys()
    typed = {}
    for (at, cells), (values, _) in zip(text.items(), found, strict=True):
        if (own := formats_for(columns[at], formats)) is not None:
            is_padded = cells.str.contains(r"^0\d").any()
            values = values if is_padded else sheet_numbers(cells, own)
        if values.null_count() == cells.null_count():
            typed[at] = values.cast(pl.Int64) if at in whole else values
    return _replaced(frame, typed)


def write_frame(frame: pl.DataFrame, path: Path, source: Table = _NO_SOURCE) -> None:
    """CSV, XLSX or Parquet, by the suffix, with the separator and the decimal mark of `source`.

    The columns that came from `source` are stored as it had them: as text, or with their formats.
    """
    suffix = table_suffix(path)
    frame = with_numbers(frame, source) if suffix == ".parquet" else frame
    # What a workbook stores a column as depends on all of its cells.
    write_batches([frame] if suffix == ".xlsx" else _slices(frame), path, source)


def write_batches(frames: Iterable[pl.DataFrame], path: Path, source: Table = _NO_SOURCE) -> None:
    """As `write_frame`, for frames with the same columns that are held one at a time."""
    suffix = table_suffix(path)
    with atomic_write(path) as file:
        folder = path.resolve().parent  # beside the writer's lock, also through a link
        if suffix == ".csv":
            _write_signed(_lines(frames, source.separator, source.decimal), file, folder)
        elif suffix == ".xlsx":
            xlsx_writer.write_xlsx(frames, file, source.decimal, source_formats(source))
        else:
            _write_parquet(_unmistakable(frames, ",", source.decimal), file, folder)


def table_suffix(path: Path) -> str:
    """A refusal if it names no format that can be written."""
    if (suffix := path.suffix.lower()) not in (".csv", ".xlsx", ".parquet"):
        raise Refusal(f"Cannot write {path.name}: end the name with .csv, .xlsx or .parquet.")
    return suffix


def clipboard_text(frame: pl.DataFrame, decimal: str = ".") -> str:
    """Tab-separated, as spreadsheets paste it."""
    return "".join(_lines(_slices(frame), "\t", decimal))


def _slices(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    rows, step = max(frame.height, 1), max(_CELLS_AT_ONCE // max(frame.width, 1), _LEAST_ROWS)
    for start in range(0, rows, step):
        report("Writing the rows", start / rows)
        yield frame.slice(start, step)


def _lines(frames: Iterable[pl.DataFrame], separator: str, decimal: str) -> Iterator[str]:
    written = (_written(frame, decimal) for frame in frames)
    for index, frame in enumerate(_unmistakable(written, separator, decimal)):
        if index == 0:
            names = pl.DataFrame([guarded(pl.Series(frame.columns)).to_list()], orient="row")
            yield names.write_csv(separator=separator, include_header=False)
        cells = changed(by_place(frame), guarded)
        step = max(_CELLS_AT_ONCE * 5 // frame.width, 1)
        for some in cells.iter_slices(step):
            checkpoint()
            yield some.write_csv(separator=separator, include_header=False)


def _write_signed(pieces: Iterator[str], file: BinaryIO, folder: Path) -> None:
    """Text with an accent anywhere opens with the mark by which Excel knows UTF-8."""
    accented = ""
    with tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY, dir=str(folder)) as plain:
        for piece in pieces:
            if not piece.isascii():
                accented = piece
                file.write(codecs.BOM_UTF8)
                break
            plain.write(piece.encode())
        plain.seek(0)
        shutil.copyfileobj(plain, file)
    for piece in chain([accented], pieces):
        file.write(piece.encode())


def _written(frame: pl.DataFrame, decimal: str) -> pl.DataFrame:
    """With every column as text."""
    texts = {}
    for at, cells in enumerate(by_place(frame)):
        if cells.dtype != pl.String:
            text = as_text(cells.fill_nan(None) if cells.dtype.is_float() else cells)
            has_other_mark = decimal != "." and cells.dtype.is_numeric()
            texts[at] = text.str.replace(".", decimal, literal=True) if has_other_mark else text
    return _replaced(frame, texts)


def _unmistakable(
    frames: Iterable[pl.DataFrame], separator: str, decimal: str
) -> Iterator[pl.DataFrame]:
    """Cells as they are, but for those like "1,250" that the new file would have misread."""
    settled = False
    for frame in frames:
        if not settled:
            voted = _voted(frame, separator, decimal)
            settled = voted == decimal
        if not settled:
            marked = _holding(frame, r"[.,]\d{3}").items()
            certain = {at: _certain(voted, separator, decimal, cells) for at, cells in marked}
            frame = _replaced(frame, certain)
        yield frame


def _voted(frame: pl.DataFrame, separator: str, decimal: str) -> str | None:
    """The mark that the new file would be read with. No more columns are asked than settle it."""

    def needing(mark: str) -> Iterator[decimal_marks.Evidence]:
        found = map(decimal_marks.evidence, _holding(frame, rf"[{mark}]\d").values())
        return (evidence for evidence in found if evidence.mark == mark)

    against = list(needing(other_mark(decimal)))
    usual = "." if separator == "," else None
    if usual == decimal and not against:
        return decimal
    return decimal_marks.vote([*against, *islice(needing(decimal), len(against) + 1)]) or usual


def _holding(frame: pl.DataFrame, pattern: str) -> dict[int, pl.Series]:
    """The columns of text in which a cell fits the pattern, by place."""
    text = pl.DataFrame([cells for cells in by_place(frame) if cells.dtype == pl.String])
    found: dict[int, pl.Series] = {}
    for group in in_groups(text, text.columns):
        fitting = as_mask(flattened(group).str.contains(pattern), group).sum(axis=0)
        found |= {int(cells.name): cells for cells in compress(group, fitting)}
    return found


def _replaced(frame: pl.DataFrame, columns: Mapping[int, pl.Series]) -> pl.DataFrame:
    return pl.DataFrame([columns.get(at, own).alias(own.name) for at, own in enumerate(frame)])


def _certain(voted: str | None, separator: str, decimal: str, cells: pl.Series) -> pl.Series:
    found = decimal_marks.evidence(cells)
    if not found.either:
        return cells
    meant = found.mark_in(decimal)
    read_as = voted or decimal_marks.conventional_mark(cells, separator)
    if read_as and found.mark_in(read_as) == meant:
        return cells
    return decimal_marks.made_certain(cells, meant)


def _write_parquet(frames: Iterable[pl.DataFrame], file: BinaryIO, folder: Path) -> None:
    """polars cannot append to a Parquet file, so the batches wait on disk and are then joined."""
    with tempfile.TemporaryDirectory(prefix=PREFIX, dir=folder) as scratch:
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
