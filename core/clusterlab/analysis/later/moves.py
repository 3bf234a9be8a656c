"""Who moved from which cluster to which, who is new and who is gone."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from clusterlab.base.arrays import UNLABELED, Bools, Ints, Labels
from clusterlab.base.wording import count, listing, percent
from clusterlab.results.result import Result

if TYPE_CHECKING:
    import polars as pl

ABSENT = UNLABELED - 1
"""In place of a label: the ID is not in that file, so it is new or gone."""
NO_ID = ABSENT - 1
"""In place of a label: the row has no ID to look for in that file."""


@dataclass(frozen=True, eq=False)
class Moves:
    ids: pl.Series
    """(later rows,) as text, under the column's name."""
    before: Labels
    """(later rows,) the label that each had in the clustered table."""
    after: Labels
    counts: dict[tuple[int, int], int]
    """By the labels before and after. Every row of both files is in just one."""
    lost_rows: Ints
    """Of the clustered table."""
    overlooked: tuple[str, ...]
    is_filtered: bool

    @cached_property
    def in_both(self) -> dict[tuple[int, int], int]:
        return {pair: rows for pair, rows in self.counts.items() if min(pair) > ABSENT}

    @property
    def new(self) -> int:
        return self._total(0, ABSENT)

    @property
    def lost(self) -> int:
        return len(self.lost_rows)

    @property
    def sentence(self) -> str:
        labeled = {pair: rows for pair, rows in self.in_both.items() if UNLABELED not in pair}
        stayed = sum(rows for (old, new), rows in labeled.items() if old == new)
        both, moved = sum(self.in_both.values()), sum(labeled.values()) - stayed
        parts = [f"{stayed:,} stayed", f"{moved:,} moved ({percent(moved / both)})"]
        if rest := both - stayed - moved:
            parts.append(f"{rest:,} had no label in one or both")
        return (
            f"Of {count(both, 'row')} in both files, {listing(parts)}. "
            f"{count(self.new, 'is', 'are')} new, and {count(self.lost, 'is', 'are')} gone."
        )

    @property
    def notes(self) -> list[str]:
        blanks = {"clustered row": self._total(1, NO_ID), "later row": self._total(0, NO_ID)}
        notes = []
        if blank := [count(rows, noun) for noun, rows in blanks.items() if rows]:
            fault = "is blank" + ", or repeats outside the filter," * self.is_filtered
            notes.append(f'"{self.ids.name}" {fault} in {listing(blank)}, counted under "No ID".')
        if self.overlooked:
            notes.append(f"IDs were matched in spite of {listing(self.overlooked)}.")
        return notes

    def summary(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        moves = [
            {"from": _plain(old), "to": _plain(new), "rows": rows}
            for (old, new), rows in self.in_both.items()
        ]
        blank = {"before": self._total(1, NO_ID), "after": self._total(0, NO_ID)}
        counts = {"new": self.new, "lost": self.lost, "without_id": blank}
        return {"id": self.ids.name, "moves": moves, **counts}

    def _total(self, side: int, label: int) -> int:
        return sum(rows for pair, rows in self.counts.items() if pair[side] == label)


def find_moves(result: Result, ids: pl.Series, labels: Labels, title: str) -> Moves:
    """For the (later rows,) `ids` and `labels` of the file with this `title`."""
    from clusterlab.analysis.later.row_ids import ids_of, pair_up  # it needs polars

    table, old_labels = result.features.table, result.row_labels
    old_ids = without_filtered_copies(ids_of(table[ids.name]), table.kept_rows())
    pairing = pair_up(old_ids, ids, ("the clustered table", title))
    is_known = pairing.rows >= 0
    before = np.where(is_known, old_labels[pairing.rows], _if_unpaired(ids))
    unpaired = np.delete(np.arange(table.rows), pairing.rows[is_known])
    fates = _if_unpaired(old_ids)[unpaired]
    old, new = np.append(before, old_labels[unpaired]), np.append(labels, fates)
    width = np.int64(result.clusters - NO_ID)
    cells, sizes = np.unique((old - NO_ID) * width + new - NO_ID, return_counts=True)
    pairs = zip((cells // width + NO_ID).tolist(), (cells % width + NO_ID).tolist(), strict=True)
    counts = dict(zip(pairs, sizes.tolist(), strict=True))
    lost = unpaired[fates == ABSENT]
    return Moves(ids, before, labels, counts, lost, pairing.overlooked, bool(len(table.outside)))


def without_filtered_copies(ids: pl.Series, kept: Bools) -> pl.Series:
    """A file may have each customer once a year, and be filtered to one year."""
    if kept.all():
        return ids
    return ids.clone().scatter(np.flatnonzero(ids.is_duplicated().to_numpy() & ~kept), None)


def _if_unpaired(ids: pl.Series) -> Labels:
    return np.where(ids.is_null().to_numpy(), NO_ID, ABSENT).astype(np.int32)


def _plain(label: int) -> int | None:
    return None if label == UNLABELED else label
