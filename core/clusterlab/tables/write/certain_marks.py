"""Cells like "1,250", rewritten where a new file would have them misread."""

from collections.abc import Iterable, Iterator
from itertools import islice

import polars as pl

from clusterlab.tables.cells.notations import decimal_marks
from clusterlab.tables.cells.notations.numbers import other_mark
from clusterlab.tables.write.column_groups import holding, replaced, text_columns


def unmistakable(
    frames: Iterable[pl.DataFrame], separator: str, decimal: str
) -> Iterator[pl.DataFrame]:
    """Every other cell stays as it is."""
    settled = False
    for frame in frames:
        if not settled:
            voted = _voted(frame, separator, decimal)
            settled = voted == decimal
        if not settled:
            text = text_columns(frame)
            marked = holding(text, r"[.,]\d{3}")
            certain = {at: _certain(voted, separator, decimal, text[at]) for at in marked}
            frame = replaced(frame, certain)
        yield frame


def _voted(frame: pl.DataFrame, separator: str, decimal: str) -> str | None:
    """The mark that the new file would be read with. No more columns are asked than settle it."""
    against = list(columns_needing(frame, other_mark(decimal)))
    usual = "." if separator == "," else None
    if usual == decimal and not against:
        return decimal
    agreeing = islice(columns_needing(frame, decimal), len(against) + 1)
    return decimal_marks.vote([*against, *agreeing]) or usual


def columns_needing(frame: pl.DataFrame, mark: str) -> Iterator[decimal_marks.Evidence]:
    text = text_columns(frame)
    found = (decimal_marks.evidence(text[at]) for at in holding(text, rf"[{mark}]\d"))
    return (evidence for evidence in found if evidence.mark == mark)


def _certain(voted: str | None, separator: str, decimal: str, cells: pl.Series) -> pl.Series:
    found = decimal_marks.evidence(cells)
    if not found.either:
        return cells
    meant = found.mark_in(decimal)
    read_as = voted or decimal_marks.conventional_mark(cells, separator)
    if read_as and found.mark_in(read_as) == meant:
        return cells
    return decimal_marks.made_certain(cells, meant)
