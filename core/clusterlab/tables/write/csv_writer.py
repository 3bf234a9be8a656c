"""A table as lines of text, in which a spreadsheet finds no formula."""

import codecs
import io
import math
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO, Literal

import polars as pl

from clusterlab.base.work import in_chunks
from clusterlab.tables.cells.notations.formula_guards import guarded, may_hold_formula
from clusterlab.tables.cells.typed_columns import as_text
from clusterlab.tables.write.certain_marks import columns_needing, unmistakable
from clusterlab.tables.write.column_groups import changed, replaced, text_columns, typed_columns

_LEAST_CELLS, _CELLS_A_PAIR = 100_000, 1_000_000
"""Of pieces of text. polars reuses the memory of small ones, and takes new for each large one."""
_BYTES_MOVED_AT_ONCE = 2**24


def lines(frames: Iterable[pl.DataFrame], separator: str, decimal: str) -> Iterator[bytes]:
    """The header, and then many lines at a time, in UTF-8."""
    frames = iter(frames)
    if (first := next(frames, None)) is None:
        return
    yield header(first.columns, separator)
    if (separator, decimal) == (",", "."):
        # Such a file is read rightly unless a column has decimal commas, which would be in quotes.
        pieces = list(plain_lines([first]))
        if not (any(b'"' in piece for piece in pieces) and any(columns_needing(first, ","))):
            yield from pieces
            yield from plain_lines(frames)
            return
    texts = (_as_text(frame, decimal) for frame in chain([first], frames))
    yield from _guarded_lines(unmistakable(texts, separator, decimal), separator)


def header(names: list[str], separator: str) -> bytes:
    """The names are quoted as one column, which is quicker than as a row of thousands."""
    column = guarded(pl.Series(names)).to_frame()
    line = column.write_csv(separator=separator, line_terminator=separator, include_header=False)
    return f"{line.removesuffix(separator)}\n".encode()


def plain_lines(frames: Iterable[pl.DataFrame]) -> Iterator[bytes]:
    """With commas between the cells, and decimal points."""
    return _guarded_lines(map(_with_plain_types, frames), ",")


def unquoted(frame: pl.DataFrame) -> bytes:
    """For numbers, and for text that is CSV already."""
    return _joined(_with_plain_types(frame), ",", "never")


def write_signed(pieces: Iterator[bytes], file: BinaryIO) -> None:
    """Text with an accent anywhere opens with the mark by which Excel knows UTF-8."""
    for piece in pieces:
        if not piece.isascii():
            _prepend(codecs.BOM_UTF8, file)
            file.writelines(chain([piece], pieces))
            return
        file.write(piece)


def _prepend(mark: bytes, file: BinaryIO) -> None:
    for stop in range(file.tell(), 0, -_BYTES_MOVED_AT_ONCE):
        start = file.seek(max(stop - _BYTES_MOVED_AT_ONCE, 0))
        moved = file.read(stop - start)
        file.seek(start + len(mark))
        file.write(moved)
    file.seek(0)
    file.write(mark)
    file.seek(0, io.SEEK_END)


def _guarded_lines(frames: Iterable[pl.DataFrame], separator: str) -> Iterator[bytes]:
    for frame in frames:
        # In pairs of pieces, since polars gives one thread a thousand rows, however wide they are.
        pieces = 2 * math.ceil(frame.height * frame.width / _CELLS_A_PAIR)
        rows = max(math.ceil(frame.height / max(pieces, 1)), _LEAST_CELLS // frame.width, 1)
        yield from in_chunks(partial(_guarded_piece, frame, separator), frame.height, rows)


def _guarded_piece(frame: pl.DataFrame, separator: str, start: int, stop: int) -> bytes:
    text = _joined(some := frame.slice(start, stop - start), separator)
    if may_hold_formula(text, separator) and (safe := changed(text_columns(some), guarded)):
        return _joined(replaced(some, safe), separator)
    return text


def _joined(
    frame: pl.DataFrame, separator: str, quotes: Literal["necessary", "never"] = "necessary"
) -> bytes:
    text = io.BytesIO()
    frame.write_csv(text, separator=separator, quote_style=quotes, include_header=False)
    return text.getvalue()


def _with_plain_types(frame: pl.DataFrame) -> pl.DataFrame:
    """With only text and numbers, which polars writes as we would."""

    def plain(cells: pl.Series) -> pl.Series:
        is_plain = cells.is_finite().all() if cells.dtype.is_float() else cells.dtype.is_integer()
        return cells if is_plain else _written(".", cells)

    return replaced(frame, changed(typed_columns(frame), plain))


def _as_text(frame: pl.DataFrame, decimal: str) -> pl.DataFrame:
    return replaced(frame, changed(typed_columns(frame), partial(_written, decimal)))


def _written(decimal: str, cells: pl.Series) -> pl.Series:
    text = as_text(cells.fill_nan(None) if cells.dtype.is_float() else cells)
    has_other_mark = decimal != "." and cells.dtype.is_numeric()
    return text.str.replace(".", decimal, literal=True) if has_other_mark else text
