"""The column that names the rows of two files, and which rows it pairs."""

import numpy as np
import polars as pl

from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count, listing, quoted_listing
from clusterlab.base.work import checkpoint
from clusterlab.tables.cells.column_names import words_of
from clusterlab.tables.steps.id_spellings import Pairing, has_repeats, paired, places, plainest
from clusterlab.tables.table import Column, Kind, Table

_PLACES = {"row", "rows", "index", "line", "no", "nr", "n", "num", "number", "column", "unnamed"}
"""A column with only such words for a name counts the lines, and follows nobody."""
_NEARLY_DISTINCT, _LEAST_IN_COMMON = 0.9, 0.2


def ids_of(column: Column) -> pl.Series:
    """(rows,) as text, and null where there is none."""
    cells = column.cells
    ids = cells.cast(pl.String).str.strip_chars()
    if cells.dtype.is_float():
        whole = cells.cast(pl.Int64, strict=False)
        ids = whole.cast(pl.String).zip_with((whole == cells).fill_null(False), ids)
    # "N/A" is no ID, but 999 is one, and so is a word among numbers.
    gaps = np.setdiff1d(np.flatnonzero(column.gaps), column.unparsed)
    blank = gaps[~ids.gather(gaps).str.contains(r"\d").fill_null(False).to_numpy()]
    return ids.scatter(blank, None).replace("", None)


def pair_up(earlier: pl.Series, later: pl.Series, titles: tuple[str, str]) -> Pairing:
    """`titles` are those of the two files, for a refusal."""
    for ids, title in zip((earlier, later), titles, strict=True):
        _require_distinct(ids, title)
    pairing = paired(earlier, later)
    if (pairing.rows < 0).all():
        raise Refusal(
            f'The two files have no "{earlier.name}" in common: {titles[0]} has '
            f"{_examples(earlier)}, and {titles[1]} has {_examples(later)}. Choose another ID."
        )
    return pairing


def likeliest_id(earlier: Table, later: Table) -> str | None:
    """A column that tells the rows apart, and has many of the same values in both."""
    fitness, shared = {}, set(later.names)
    for column in earlier.columns:
        if column.kind in (Kind.ID, Kind.TEXT) and column.name in shared and _names_rows(column):
            checkpoint()
            old, new = (plainest(ids_of(own)) for own in (column, later[column.name]))
            common = np.count_nonzero(places(new.unique(), old.unique()) >= 0)
            is_distinct = old.n_unique() > _NEARLY_DISTINCT * earlier.rows
            if is_distinct and common > _LEAST_IN_COMMON * min(earlier.rows, later.rows):
                fitness[column.name] = column.kind is Kind.ID, common
    return max(fitness, key=fitness.__getitem__, default=None)


def _names_rows(column: Column) -> bool:
    return any(word not in _PLACES and not word.isdigit() for word in words_of(column.name).split())


def _require_distinct(ids: pl.Series, title: str) -> None:
    if not ids.count():
        raise Refusal(f'"{ids.name}" is empty in {title}. Choose another ID.')
    if has_repeats(ids):
        repeated = ids.filter(ids.is_duplicated()).drop_nulls()
        rows = [f"{row + 1:,}" for row in (ids == repeated[0]).arg_true()]
        raise Refusal(
            f'"{ids.name}" repeats {count(repeated.n_unique(), "ID")} in {title}: '
            f"{_examples(repeated.head(1))} is in rows {listing(rows, 3)}. "
            "To see who moved, each ID needs one row. Remove the repeats, or choose another ID."
        )


def _examples(ids: pl.Series) -> str:
    return quoted_listing(text[:40] for text in ids.drop_nulls().head(2))
