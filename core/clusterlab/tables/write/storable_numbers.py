"""Which cells of text an export may store as numbers: those that lose nothing by it."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import polars as pl

from clusterlab.base.arrays import Bools
from clusterlab.base.work import checkpoint
from clusterlab.tables.cells.kinds import identifiers, kinds
from clusterlab.tables.cells.notations import decimal_marks
from clusterlab.tables.cells.notations.numbers import (
    bare_numbers,
    is_missing,
    plain_numbers,
    share_of_numbers,
)
from clusterlab.tables.formats.workbooks.sheet_styles import TEXT
from clusterlab.tables.table import Kind, Table
from clusterlab.tables.write.column_groups import (
    Columns,
    Group,
    for_each_group,
    groups,
    places_by,
    text_columns,
    true_at,
)

_CODE = r"^0\d+$|^\d{16,}$"
_PHONE_NUMBER = r"^\d{3}(?: \d{3}){2,}$"
_SOME_NUMBER = r"^\s*-?[\d.,]|[.,]\d"


def is_plain(cells: pl.Series, mark: str) -> pl.Series:
    """The numbers that need no closer look: -12.50, but not 012, 1,200 or 1e5."""
    return cells.str.contains(rf"^-?(?:0|[1-9][0-9]{{0,10}})(?:[{mark}][0-9]+)?$")


def text_numbers(cells: pl.Series, mark: str) -> pl.Series:
    """Null where a cell stays text."""
    values = plain_numbers(cells, mark)
    if len(rest := (~is_plain(cells, mark)).arg_true()):
        others = cells.gather(rest)
        parts = others.str.contains(identifiers.PART_NUMBER)
        values = values.scatter(rest, bare_numbers(others, mark).set(parts, None))
    return values


def number_marks(columns: Columns, decimal: str) -> dict[int, str]:
    """For each column of text, the decimal mark of its numbers; empty if all of it stays text."""

    def marks_in(group: Group) -> dict[int, str]:
        # Most columns are settled all at once, which counts when there are thousands.
        surveyed = zip(group.places, *_survey(group, decimal), strict=True)
        return {
            place: _column_mark(columns[place], decimal) if in_doubt else decimal * int(has_numbers)
            for place, has_numbers, in_doubt in surveyed
        }

    return for_each_group(marks_in, columns)


def number_columns(
    frame: pl.DataFrame, formats: Mapping[str, pl.Series], decimal: str
) -> dict[int, pl.Series]:
    """The columns of text in which every cell is a number that loses nothing, as numbers."""
    text = text_columns(frame)
    stored = {at: own for at in text if (own := formats_for(text[at], formats)) is not None}
    for group in groups({at: text[at] for at in stored}):
        padded = group.having(true_at(group.cells.str.contains(r"^0\d")))
        for place in np.compress(padded, group.places):
            del stored[place]
    marks = number_marks({at: text[at] for at in text if at not in stored}, decimal)

    def of_a_sheet(group: Group) -> dict[int, pl.Series]:
        own = pl.concat([stored[at].cast(pl.String) for at in group.places])
        return _complete(group, sheet_numbers(group.cells, own))

    def of_text(mark: str, group: Group) -> dict[int, pl.Series]:
        return _complete(group, text_numbers(group.cells, mark))

    found = for_each_group(of_a_sheet, {at: text[at] for at in stored})
    for mark, places in places_by(marks.items()).items():
        found |= for_each_group(partial(of_text, mark), {at: text[at] for at in places if mark})
    return found


def source_formats(table: Table) -> dict[str, pl.Series]:
    """For the columns of text whose source says how each cell is stored, by whole title."""
    columns = {table.whole_title(column.name): column for column in table.columns}
    known = {title: c.formats for title, c in columns.items() if c.formats is not None}
    cells = {title: c.source_cells for title, c in columns.items() if c.source_cells is not None}
    if known or all(own.dtype == pl.String for own in cells.values()):
        return known
    # Where columns have types, as in Parquet, one of text is meant to be text.
    return dict.fromkeys(cells, pl.repeat(TEXT, table.rows, eager=True))


def formats_for(
    cells: pl.Series, formats: Mapping[str, pl.Series], start: int = 0
) -> pl.Series | None:
    """Of a column to be written, whose first row is the source's row `start`."""
    if cells.dtype != pl.String or cells.name not in formats:
        return None
    own = formats[cells.name].slice(start, len(cells))
    return own.extend_constant(None, len(cells) - len(own))


def sheet_numbers(cells: pl.Series, formats: pl.Series) -> pl.Series:
    """The cells that the source workbook stored as numbers, and null for the others."""
    values = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return values.set(~(values.is_finite() & formats.ne_missing(TEXT)).fill_null(False), None)


def _complete(group: Group, values: pl.Series) -> dict[int, pl.Series]:
    """Those of its columns that have values for all their cells; whole numbers as integers."""
    numbers = values.to_numpy().reshape(len(group.places), group.rows)
    lost = group.having(true_at(values.is_null() & group.cells.is_not_null()))
    complete = ~np.isnan(numbers).all(axis=1) & ~lost
    fractional = (np.floor(numbers) < numbers).any(axis=1)
    if (complete & ~fractional).any():
        fractional = group.having(true_at(group.cells.str.contains("[^-0-9]")))
    return {
        place: own if fractional[at] else own.cast(pl.Int64)
        for at, (place, own) in enumerate(group.split(values).items())
        if complete[at]
    }


def _survey(group: Group, decimal: str) -> tuple[Bools, Bools]:
    """(columns,) each: whether it may hold numbers, and whether it then needs a closer look."""
    plain = is_plain(group.cells, decimal)
    has_numbers, rest = group.having(true_at(plain)), true_at(~plain)
    doubtful = _have_uneven_zeros(group, decimal)
    if len(rest):
        numeric = group.cells.gather(rest).str.contains(_SOME_NUMBER)
        has_numbers |= group.having(rest[true_at(numeric)])
        rest = rest[has_numbers[rest // group.rows]]
    if len(rest):
        rest = rest[true_at(~is_missing(group.cells.gather(rest)))]
        cells = group.cells.gather(rest)
        odd = text_numbers(cells, decimal).is_null() | cells.str.contains(" ", literal=True)
        doubtful |= group.having(rest[true_at(odd)])
    return has_numbers, doubtful & has_numbers


def _column_mark(cells: pl.Series, decimal: str) -> str:
    checkpoint()
    if share_of_numbers(cells) <= 0.5:
        return ""
    mark = decimal_marks.evidence(cells).mark_in(decimal)
    return "" if _are_codes(cells, mark) else mark


def _are_codes(cells: pl.Series, decimal: str) -> bool:
    if cells.str.contains(_CODE).any() or cells.str.contains(_PHONE_NUMBER).all():
        return True
    # Versions and sections: 1.10 follows 1.9, and is not 1.1.
    return bool(_have_uneven_zeros(Group([0], cells), decimal)[0]) and (
        kinds.judge_text("", cells.drop_nulls()).kind is Kind.CATEGORY
    )


def _have_uneven_zeros(group: Group, decimal: str) -> Bools:
    """(columns,) whether there is a 1.10 beside a 1.9: a last zero that is not there to align."""
    cells = group.cells
    zeros = true_at(cells.str.ends_with("0"))
    padded = group.having(zeros[true_at(cells.gather(zeros).str.contains(rf"[{decimal}]\d+0$"))])
    if not padded.any():
        return padded
    decimals = cells.str.len_bytes() - cells.str.find(decimal, literal=True)
    lengths = decimals.cast(pl.Float32).to_numpy().reshape(-1, group.rows)
    return np.asarray(padded & (np.fmin.reduce(lengths, axis=1) < np.fmax.reduce(lengths, axis=1)))
