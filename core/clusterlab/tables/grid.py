"""The cells of a file or sheet as text, before anything is known about where the table is."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import polars as pl

from clusterlab.base.arrays import Bools
from clusterlab.base.wording import listing
from clusterlab.tables import limits

LINE = "line"
"""The column of a grid's frame that holds each row's line in the file, counted from 1."""
_CELLS_AT_ONCE = 50_000
_CELLS_A_QUERY = 500_000
_ROWS_A_CHUNK = 1000
"""polars reads a file in chunks. Shorter ones cost more to step through than to join."""


@dataclass(frozen=True, kw_only=True)
class Grid:
    frame: pl.DataFrame
    """`LINE`, then text columns named "0", "1", ... An empty cell is null."""
    separator: str | None = None
    """None for a sheet."""
    lengths: Sequence[int] = ()
    """How many cells each of the first lines of a text file has, empty ones too."""
    decimal: str | None = None
    """The decimal mark, if the format fixes it."""
    notes: tuple[str, ...] = ()
    """What was decided in getting at the cells, for the table's notes."""
    blocks: tuple[bytes, ...] = ()
    """Its text, if it has a line for each row, and its cells are all that lies between commas."""

    @property
    def line_word(self) -> str:
        return "row" if self.separator is None else "line"


def on_lines(lines: Sequence[int]) -> str:
    """'on lines 7 and 1,200'."""
    return f"on {'line' if len(lines) == 1 else 'lines'} {listing([f'{at:,}' for at in lines])}"


def positions(frame: pl.DataFrame) -> list[str]:
    names = frame.columns
    return names[1:] if names[:1] == [LINE] else names


def without_lines(frame: pl.DataFrame) -> pl.DataFrame:
    """`frame.drop` would run a query, at a cost for each column."""
    cells = frame.clone()
    if LINE in cells:
        cells.drop_in_place(LINE)
    return cells


def text_schema(width: int) -> dict[str, type[pl.String]]:
    limits.check_shape(0, width)
    return {str(position): pl.String for position in range(width)}


def frame_of(rows: Sequence[Sequence[str | None]]) -> pl.DataFrame:
    """Rows of any lengths as text columns."""
    width = max(1, max(map(len, rows), default=0))
    schema = text_schema(width)
    padded = (row if len(row) == width else [*row, *[None] * (width - len(row))] for row in rows)
    columns = zip(*padded, strict=True)
    cells = pl.Series(list(chain.from_iterable(columns)), dtype=pl.String).replace("", None)
    return _unflattened(cells, list(schema))


def frame_of_many(rows: Iterable[Sequence[str | None]]) -> pl.DataFrame:
    """As `frame_of`, a few rows at a time, because polars holds the GIL while it takes them in."""
    frames, waiting, cells = [], [], 0
    for row in rows:
        waiting.append(row)
        cells += len(row) + 1
        if cells >= max(_CELLS_AT_ONCE, 200 * len(row)):
            frames.append(frame_of(waiting))
            waiting, cells = [], 0
    return pl.concat([*frames, frame_of(waiting)], how="diagonal", rechunk=True)


def by_place(columns: Iterable[pl.Series]) -> pl.DataFrame:
    """Under names that are unique, and that polars cannot take for patterns."""
    return pl.DataFrame([cells.alias(str(place)) for place, cells in enumerate(columns)])


def flattened(frame: pl.DataFrame) -> pl.Series:
    """The cells, column after column. One query of them all costs far less than one for each."""
    return pl.concat(frame.get_columns()[frame.columns[0] == LINE :], rechunk=True)


def _unflattened(cells: pl.Series, names: Sequence[str]) -> pl.DataFrame:
    rows = len(cells) // len(names)
    return pl.DataFrame([cells.slice(at * rows, rows).alias(name) for at, name in enumerate(names)])


def among(wanted: Bools, cells: pl.Series, test: Callable[[pl.Series], pl.Series | Bools]) -> Bools:
    """A test of the `wanted` cells alone; False for the others."""
    passed = np.zeros(len(cells), np.bool_)
    if wanted.any():
        passed[wanted] = np.asarray(test(cells if wanted.all() else cells.filter(wanted)))
    return passed


def in_groups(frame: pl.DataFrame, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
    """These columns, as many at a time as are worth flattening."""
    step = max(1, _CELLS_A_QUERY // max(frame.height, 1))
    for start in range(0, len(columns), step):
        yield frame[columns[start : start + step]]


def as_mask(tested: pl.Series, frame: pl.DataFrame) -> Bools:
    """(rows, columns) from a test of the flattened cells of a frame with no `LINE`."""
    return tested.fill_null(False).to_numpy().reshape(frame.width, frame.height).T


def changed(frame: pl.DataFrame, change: Callable[[pl.Series], pl.Series]) -> pl.DataFrame:
    """With a change made to every cell."""
    columns = []
    for group in in_groups(frame, frame.columns):
        columns += _unflattened(change(flattened(group)), group.columns).get_columns()
    return pl.DataFrame(columns)


def numbered(frame: pl.DataFrame, first_line: int = 1) -> pl.DataFrame:
    lines = pl.int_range(first_line, first_line + frame.height, eager=True).alias(LINE)
    return frame.clone().insert_column(0, lines)


def joined(blocks: Iterable[Grid]) -> Grid:
    """One grid from all the blocks of a file, which may differ in width."""
    grids, rows = [], 0
    for block in blocks:
        rows += block.frame.height
        limits.check_shape(rows, block.frame.width - 1)
        grids.append(block)
    frame = pl.concat([grid.frame for grid in grids], how="diagonal")
    if frame.height < _ROWS_A_CHUNK * frame.n_chunks():
        frame = frame.rechunk()
    notes = dict.fromkeys(note for grid in grids for note in grid.notes)
    texts = [grid.blocks for grid in grids]
    whole = tuple(chain.from_iterable(texts)) if all(texts) else ()
    return replace(grids[0], frame=frame, notes=tuple(notes), blocks=whole)


def places_where(frame: pl.DataFrame, condition: pl.Expr) -> pl.Series:
    """The query sees only the columns that it needs, since each one has a cost."""
    needed = pl.DataFrame([frame[name] for name in {*condition.meta.root_names()} or [LINE]])
    return needed.with_columns(wanted=condition)["wanted"].arg_true()


def rows_where(frame: pl.DataFrame, condition: pl.Expr) -> pl.DataFrame:
    """As `frame.filter`, but cheaper."""
    return rows_at(frame, places_where(frame, condition))


def rows_at(frame: pl.DataFrame, rows: pl.Series) -> pl.DataFrame:
    """For ascending `rows`, with no copy in the usual case that they adjoin."""
    if rows.is_empty():
        return frame.clear()
    return frame.slice(rows[0], len(rows)) if rows[-1] - rows[0] < len(rows) else frame[rows]


def without_blank_rows(frame: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """The rows that hold more than white space in one of `columns`."""
    blank = pl.int_range(frame.height, eager=True)
    done = 0
    while done < len(columns) and len(blank):
        # The first column clears nearly every row, so the rest can be taken many at a time.
        step = max(1, min(8 * done, _CELLS_A_QUERY // len(blank)))
        some = frame[columns[done : done + step]]
        some = some if len(blank) == frame.height else some[blank]
        blank = blank.gather(np.flatnonzero(~_filled(some).any(axis=1)))
        done += step
    if blank.is_empty():
        return frame
    return rows_where(frame, ~pl.int_range(pl.len()).is_in(blank.implode()))


def filled_columns(frame: pl.DataFrame, columns: Sequence[str]) -> set[str]:
    """Those of `columns` that hold more than white space."""
    first = frame.row(0, named=True) if frame.height else {}
    filled = {name for name in columns if (first.get(name) or "").strip()}
    for rows in (frame.head(10), frame):  # these settle nearly every column
        for group in in_groups(rows, [name for name in columns if name not in filled]):
            holds = _filled(group).any(axis=0)
            filled.update(np.array(group.columns)[holds].tolist())
    return filled


def _filled(frame: pl.DataFrame) -> Bools:
    return has_text(flattened(frame)).reshape(frame.width, frame.height).T


def has_text(cells: pl.Series) -> Bools:
    """More than white space."""
    given = cells.is_not_null()
    visible = (given & (cells >= "!") & (cells <= "~")).to_numpy()  # by the first letter, in ASCII
    doubtful = given.to_numpy() & ~visible
    return np.asarray(visible | among(doubtful, cells, lambda rest: rest.str.strip_chars() != ""))
