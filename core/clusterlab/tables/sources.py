"""Whatever Python hands over as rows -> a table: a path, a data frame or an array."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clusterlab.base.arrays import Floats
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import listing
from clusterlab.tables.blocks import in_tiles
from clusterlab.tables.import_options import AUTOMATIC, ImportOptions
from clusterlab.tables.table import Column, Kind, Table

_FOR_FRAMES = (
    "missing_codes",
    "missing_in",
    "keep_extremes",
    "levels",
    "categories",
    "measurements",
    "plain_words",
)


def is_path(rows: Any) -> bool:
    return isinstance(rows, str | PathLike)


def is_frame(rows: Any) -> bool:
    return hasattr(rows, "columns")


def as_table(rows: Any, options: ImportOptions) -> Table:
    if isinstance(rows, Table):
        return rows
    allowed = (
        vars(AUTOMATIC) if is_path(rows) else _FOR_FRAMES if is_frame(rows) else ["keep_extremes"]
    )
    if foreign := [name for name in options.chosen() if name not in allowed]:
        raise Refusal(f"{listing(foreign)} can only be given with a file.")
    if not is_path(rows) and not is_frame(rows):
        return table_of_array(rows)
    from clusterlab.tables.reading import from_frame, read_table  # arrays need no polars

    table = read_table(Path(rows), options) if is_path(rows) else from_frame(rows, options)
    for name in options.named_columns:
        table[name]  # refuses a misspelled name, which would do nothing
    return table


def table_of_array(rows: ArrayLike, names: Sequence[str] = ()) -> Table:
    matrix = as_matrix(rows)
    values, is_complete = np.empty(matrix.shape[::-1]), np.ones(matrix.shape[1], bool)

    def turn(some: slice, columns: slice) -> None:
        own = values[columns, some]
        own[:] = matrix[some, columns].T
        if not (finite := np.isfinite(own)).all():
            is_complete[columns][~finite.all(axis=1)] = False

    in_tiles(turn, *matrix.shape)
    none = np.zeros(len(matrix), bool)
    named = zip(names or array_names(len(values)), values, is_complete.tolist(), strict=True)
    columns = (
        Column(name=name, kind=Kind.NUMBER, values=own, gaps=none)
        if complete
        else Column.of_numbers(name, own)
        for name, own, complete in named
    )
    return Table(columns=tuple(columns))


def array_names(width: int) -> list[str]:
    return [f"x{index}" for index in range(width)]


def as_matrix(points: ArrayLike) -> Floats:
    try:
        matrix = np.ma.filled(np.ma.asarray(points, np.float64), np.nan)
    except (TypeError, ValueError) as error:
        raise Refusal(f"The points must be rows of numbers, all of one length: {error}") from error
    if matrix.ndim not in (1, 2):
        raise Refusal(f"The points must have 1 or 2 dimensions, not {matrix.ndim}.")
    return np.asarray(matrix[:, None] if matrix.ndim == 1 else matrix)
