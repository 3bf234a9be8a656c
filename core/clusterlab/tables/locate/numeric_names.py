"""Telling a header of years, dates, wavelengths or 0, 1, 2 from a row of data."""

from itertools import compress

import numpy as np
import polars as pl

from clusterlab.base.arrays import Bools, Floats
from clusterlab.tables.cells.column_names import hints
from clusterlab.tables.cells.notations.numbers import parse_numbers
from clusterlab.tables.locate.row_shapes import YEAR, Rows

_ROWS_COMPARED = 30


def are_names(rows: Rows, row: int) -> bool:
    """Whether the numbers in a row name the columns under it."""
    if row + 1 >= len(rows):
        return False
    if (rows.dates[row] & rows.numeric & ~rows.dates[row + 1 :].any(axis=0)).sum() >= 2:
        return True
    columns = rows.numbers[row] & rows.numeric
    if not columns.any():
        return False
    names, below = _numbers(rows, row, columns)
    corner = rows.cells[row][rows.core.argmax()]
    titled = bool(rows.words[row, rows.numeric].any() or hints(corner) & {"id", "counter", "label"})
    if _like_years(names).all() and _like_years(below).mean() < 0.3:
        return titled or _are_years(names, below, labeled=columns.sum() < rows.core.sum())
    return _are_a_scale(names, below, titled=titled, cornerless=not corner)


def are_a_run_of_years(rows: Rows, row: int) -> bool:
    """The only numbers that are sure enough to be names even with other numbers above them."""
    columns = rows.numbers[row] & rows.numeric
    if columns.sum() < 3 or not all(map(YEAR.fullmatch, compress(rows.cells[row], columns))):
        return False
    names, below = _numbers(rows, row, columns)
    return len(np.unique(np.abs(np.diff(names)))) <= 2 and _like_years(below).mean() < 0.1


def _numbers(rows: Rows, row: int, columns: Bools) -> tuple[Floats, Floats]:
    """Those of a row, and (rows, columns) those of the next ones."""
    near, places = rows.cells[row : row + _ROWS_COMPARED], np.flatnonzero(columns).tolist()
    cells = pl.Series([cells[place] for cells in near for place in places], dtype=pl.String)
    parsed = parse_numbers(cells, ".")
    if parsed.has_nulls():
        parsed = parsed.fill_null(parse_numbers(cells, ","))
    numbers = parsed.to_numpy().reshape(len(near), len(places))
    return numbers[0], numbers[1:]


def _like_years(values: Floats) -> Bools:
    return np.isin(values, np.arange(1800, 2101))


def _are_years(names: Floats, below: Floats, *, labeled: bool) -> bool:
    if len(names) > 1:
        return bool(np.abs(np.diff(names)).max() <= 25)
    among_the_values = (below < names[0]).any() and (below > names[0]).any()
    return labeled and bool((below % 1 > 0).any() or not among_the_values)


def _are_a_scale(names: Floats, below: Floats, *, titled: bool, cornerless: bool) -> bool:
    steps = np.diff(names)
    if len(names) < 2 or not (steps > 0).all():
        return False
    if titled and len(names) > 2 and (np.diff(below) < 0).any():
        return True
    few_answers = len(below) >= 10 and len(np.unique(below)) <= 12
    if few_answers and len(names) >= 7 and (names > np.nanmax(below, initial=0)).mean() > 0.5:
        return True  # the numbers of questions or of votes
    even = np.allclose(steps, steps[0], atol=0)
    if not even or np.isclose(np.diff(below), steps[0], atol=0).all(axis=1).mean() > 0.1:
        return False
    counted = names[0] in (0, 1) and steps[0] == 1  # pandas counts its columns so
    unlike_data = len(below) >= 5 and (below % 1 > 0).mean() > 0.8 and not (names % 1).any()
    if counted and (cornerless or titled):
        return True
    return len(names) >= 7 or bool(unlike_data and (counted or len(names) >= 4))
