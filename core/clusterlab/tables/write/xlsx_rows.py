"""Rows as the XML of a sheet, many thousands of cells at a time.

The libraries that write a frame quickly give a column one type and one format, and cannot be
stopped. Those that take a cell at a time are many times slower than this.
"""

import re
from collections.abc import Callable, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray
from xlsxwriter.utility import xl_col_to_name

from clusterlab.tables.write.column_groups import true_at
from clusterlab.tables.write.xlsx_cells import CellType, Stored

_TAGS = {
    CellType.NUMBER: ("><v>", "</v></c>"),
    CellType.TRUTH: (' t="b"><v>', "</v></c>"),
    CellType.TEXT: (' t="inlineStr"><is><t>', "</t></is></c>"),
}
_PADDED_TEXT = ' t="inlineStr"><is><t xml:space="preserve">'
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_NOT_IN_XML = "\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
_LIKE_AN_ESCAPE = f"x[0-9a-fA-F]{{4}}[_{_NOT_IN_XML}]"


class RowsXml:
    """Each cell is five pieces of text. They are kept once each, and picked by their numbers."""

    def __init__(self, first: int, rows: int, columns: int) -> None:
        self._rows = rows
        self._pieces, self._count = [pl.Series([""])], 1
        self._numbers = self._kept(pl.int_range(first, first + rows, eager=True).cast(pl.String))
        self._starts = self._kept([f'<c r="{xl_col_to_name(at)}' for at in range(columns)])
        self._picked = np.zeros((5, columns + 2, rows), np.uint32)  # a row's tags are at both ends
        opening, opened, closing = self._kept(['<row r="', '">', "</row>"])
        self._picked[0, 0], self._picked[1, 0], self._picked[2, 0] = opening, self._numbers, opened
        self._picked[0, -1] = closing

    def add(self, places: Sequence[int], stored: Stored, style_of: Callable[[str], int]) -> None:
        """Some cells of the columns at `places`, which are counted column after column."""
        opening, closing = _TAGS[stored.type]
        contents, codes, which = stored.contents, [""], np.zeros(len(stored.at), np.uint32)
        if (formats := stored.formats) is not None:
            dressed, formats = true_at(formats.is_not_null()), formats.drop_nulls()
            codes += (distinct := formats.unique(maintain_order=True)).to_list()
            which[dressed] = formats.cast(pl.Enum(distinct)).to_physical().cast(pl.UInt32) + 1
        styles = [f'" s="{style}"' if style else '"' for style in map(style_of, codes)]
        openings = self._kept([style + opening for style in styles])[which]
        if stored.type is CellType.TEXT and len(odd := true_at(_needs_care(contents))):
            contents = contents.clone().scatter(odd, _escaped(contents.gather(odd)))
            openings[odd] = self._kept([styles[0] + _PADDED_TEXT])
        own, rows = np.divmod(stored.at, self._rows)
        columns = np.asarray(places)[own]
        cells = (columns + 1) * self._rows + rows
        pieces = self._starts[columns], self._numbers[rows], openings, self._kept(contents)
        for picked, piece in zip(self._picked, [*pieces, self._kept([closing])], strict=True):
            picked.reshape(-1)[cells] = piece

    def encoded(self) -> bytes:
        pieces = pl.concat(self._pieces, rechunk=True).gather(self._picked.T.ravel())
        xml: bytes = pieces.str.join("").cast(pl.Binary).item()
        return xml

    def _kept(self, pieces: pl.Series | list[str]) -> NDArray[np.uint32]:
        """The numbers by which these are picked."""
        self._pieces.append(pl.Series(pieces, dtype=pl.String))
        self._count += len(pieces)
        return np.arange(self._count - len(pieces), self._count, dtype=np.uint32)


def _needs_care(text: pl.Series) -> pl.Series:
    return text.str.contains(rf"^\s|\s$|[&<>\r{_NOT_IN_XML}]|_{_LIKE_AN_ESCAPE}")


def _escaped(text: pl.Series) -> pl.Series:
    """Excel writes a character that XML lacks as _x001B_, and so also the _ of such text."""
    text = text.str.replace_many(_ENTITIES)
    if not len(rare := true_at(text.str.contains(f"[{_NOT_IN_XML}]|_{_LIKE_AN_ESCAPE}"))):
        return text
    character = re.compile(f"[{_NOT_IN_XML}]|_(?={_LIKE_AN_ESCAPE})")
    cells = [character.sub(lambda own: f"_x{ord(own[0]):04X}_", cell) for cell in text.gather(rare)]
    return text.scatter(rare, cells)
