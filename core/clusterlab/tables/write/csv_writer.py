"""A table as lines of text, in which a spreadsheet finds no formula."""

import codecs
import math
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import polars as pl

from clusterlab.base.work import in_chunks
from clusterlab.tables.cells.formula_guards import guarded, may_hold_formula
from clusterlab.tables.cells.typed_columns import as_text
from clusterlab.tables.write.certain_marks import columns_needing, unmistakable
from clusterlab.tables.write.column_groups import changed, replaced, text_columns, typed_columns

_LEAST_CELLS, _CELLS_A_PAIR = 100_000, 4_000_000
_BYTES_IN_MEMORY = 2**26


def lines(frames: Iterable[pl.DataFrame], separator: str, decimal: str) -> Iterator[str]:
    """The header, and then many lines at a time."""
    frames = iter(frames)
    if (first := next(frames, None)) is None:
        return
    # The names are quoted as one column, which is quicker than as a row of thousands.
    names = guarded(pl.Series(first.columns)).to_frame()
    header = names.write_csv(separator=separator, line_terminator=separator, include_header=False)
    yield header.removesuffix(separator) + "\n"
    if (separator, decimal) == (",", "."):
        # Such a file is read rightly unless a column has decimal commas, which would be in quotes.
        pieces = list(_guarded_lines([_with_plain_types(first)], separator))
        if not (any('"' in piece for piece in pieces) and any(columns_needing(first, ","))):
            yield from pieces
            yield from _guarded_lines(map(_with_plain_types, frames), separator)
            return
    texts = (_as_text(frame, decimal) for frame in chain([first], frames))
    yield from _guarded_lines(unmistakable(texts, separator, decimal), separator)


def write_signed(pieces: Iterator[str], file: BinaryIO, folder: Path) -> None:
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


def _guarded_lines(frames: Iterable[pl.DataFrame], separator: str) -> Iterator[str]:
    for frame in frames:
        # In pairs of pieces, since polars gives one thread a thousand rows, however wide they are.
        pieces = 2 * math.ceil(frame.height * frame.width / _CELLS_A_PAIR)
        rows = max(math.ceil(frame.height / max(pieces, 1)), _LEAST_CELLS // frame.width, 1)
        yield from in_chunks(partial(_guarded_piece, frame, separator), frame.height, rows)


def _guarded_piece(frame: pl.DataFrame, separator: str, start: int, stop: int) -> str:
    text = _joined(some := frame.slice(start, stop - start), separator)
    if may_hold_formula(text, separator) and (safe := changed(text_columns(some), guarded)):
        return _joined(replaced(some, safe), separator)
    return text


def _joined(frame: pl.DataFrame, separator: str) -> str:
    return frame.write_csv(separator=separator, include_header=False)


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
