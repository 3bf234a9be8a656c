"""Many columns treated as one, since a query for each costs more than its cells do."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import numpy as np
import polars as pl

from clusterlab.base.arrays import Bools, Ints
from clusterlab.base.work import checkpoint, in_chunks

T = TypeVar("T")
Key = TypeVar("Key", bound=Hashable)
Columns = Mapping[int, pl.Series]
"""Of equal length, by their place in a table."""

_CELLS_A_GROUP, _CELLS_A_THREAD = 500_000, 100_000


@dataclass(frozen=True)
class Group:
    places: list[int]
    cells: pl.Series
    """Column after column."""

    @property
    def rows(self) -> int:
        return len(self.cells) // len(self.places)

    def split(self, cells: pl.Series) -> dict[int, pl.Series]:
        """One value for each of its cells, as columns again."""
        rows = self.rows
        return {place: cells.slice(at * rows, rows) for at, place in enumerate(self.places)}

    def having(self, cells: Ints) -> Bools:
        """(columns,) whether one of these cells, which ascend, is in it."""
        edges = np.searchsorted(cells, np.arange(len(self.places) + 1) * self.rows)
        return np.diff(edges) > 0


def places_by(keys: Iterable[tuple[int, Key]]) -> dict[Key, list[int]]:
    places = defaultdict(list)
    for place, key in keys:
        places[key].append(place)
    return places


def groups(columns: Columns) -> Iterator[Group]:
    """Each is of one type."""
    return (_group(columns, places) for places in _grouped_places(columns, _CELLS_A_GROUP))


def for_each_group(work: Callable[[Group], Mapping[int, T]], columns: Columns) -> dict[int, T]:
    """What `work` finds for the places of each group, on several threads."""
    places = list(_grouped_places(columns, _CELLS_A_THREAD))
    found = in_chunks(
        lambda a, b: [work(_group(columns, own)) for own in places[a:b]], len(places), 1
    )
    return {place: own for some in chain.from_iterable(found) for place, own in some.items()}


def _grouped_places(columns: Columns, cells: int) -> Iterator[list[int]]:
    for alike in places_by((place, own.dtype) for place, own in columns.items()).values():
        step = max(cells // max(len(columns[alike[0]]), 1), 1)
        yield from (alike[start : start + step] for start in range(0, len(alike), step))


def _group(columns: Columns, places: list[int]) -> Group:
    checkpoint()
    return Group(places, pl.concat([columns[place] for place in places], rechunk=True))


def text_columns(frame: pl.DataFrame) -> dict[int, pl.Series]:
    places = (at for at, dtype in enumerate(frame.dtypes) if isinstance(dtype, pl.String))
    return {place: frame.to_series(place) for place in places}


def typed_columns(frame: pl.DataFrame) -> dict[int, pl.Series]:
    places = (at for at, dtype in enumerate(frame.dtypes) if not isinstance(dtype, pl.String))
    return {place: frame.to_series(place) for place in places}


def holding(columns: Columns, pattern: str) -> Iterator[int]:
    """The places of the columns of text in which a cell has a match. It may have no anchor."""
    for group in groups(columns):
        if group.cells.str.join("").str.contains(pattern).item():  # one search clears most groups
            found = group.having(true_at(group.cells.str.contains(pattern)))
            yield from np.compress(found, group.places).tolist()


def true_at(tested: pl.Series) -> Ints:
    return tested.arg_true().to_numpy().astype(np.int64)


def changed(columns: Columns, change: Callable[[pl.Series], pl.Series]) -> dict[int, pl.Series]:
    """After a change to each cell. A group that `change` returns untouched is left out."""

    def new_columns(group: Group) -> dict[int, pl.Series]:
        return {} if (cells := change(group.cells)) is group.cells else group.split(cells)

    return for_each_group(new_columns, columns)


def replaced(frame: pl.DataFrame, columns: Columns) -> pl.DataFrame:
    if not columns:
        return frame
    return pl.DataFrame(
        [columns[at].alias(own.name) if at in columns else own for at, own in enumerate(frame)]
    )
