"""One pass over later rows: their labels, and what those say about the clusters."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from clusterlab.analysis.later.drift import Fit, RowSample, judge_fit
from clusterlab.analysis.later.moves import Moves, find_moves, without_filtered_copies
from clusterlab.base.arrays import UNLABELED, Bools, Ints, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count, listing
from clusterlab.base.work import report
from clusterlab.features.gaps import RowGaps, row_gaps
from clusterlab.results.result import Result
from clusterlab.tables.import_options import AUTOMATIC, ImportOptions
from clusterlab.tables.sources import is_path
from clusterlab.tables.table import Table

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False)
class Labeled:
    rows: int
    """All of them, the left-out ones included."""
    left_out: int
    """For their gaps."""
    outside: int
    """Those that a filter leaves out."""
    estimated: int
    """Those whose label rests in part on estimates for their gaps."""
    sizes: Ints
    """(k,)"""
    noise: int
    notes: tuple[str, ...]
    """How the file was read."""
    fit: Fit
    moves: Moves | None = None

    @property
    def exceptions(self) -> str:
        """A sentence on the rows that did not simply join a cluster; empty if all did."""
        counts = {
            "noise": self.noise,
            "left out for gaps": self.left_out,
            "left out by a filter": self.outside,
            "with gaps estimated": self.estimated,
        }
        parts = [f"{rows:,} {what}" for what, rows in counts.items() if rows]
        return f"Of {count(self.rows, 'row')}: {listing(parts)}." if parts else ""


@dataclass(frozen=True, eq=False)
class Batch:
    table: Table
    gaps: RowGaps
    labels: Labels


class Labeling:
    """Of a file, a data frame or an array. Only the IDs and their labels are ever held whole.

    An `id_column` of None is the usual one, or with `find_id` the likeliest. An empty one is none.
    """

    def __init__(
        self,
        result: Result,
        source: Any,
        options: ImportOptions = AUTOMATIC,
        force: bool = False,
        id_column: str | None = None,
        find_id: bool = False,
    ) -> None:
        self._result, self._rows = result, result.new_rows(source, options, force)
        self._title = Path(source).name if is_path(source) else "the new table"
        self._is_id_asked_for = id_column is not None
        name = usual_id(result) if id_column is None else id_column
        self.id_column = name and _first_name(result.features.table, name)
        self._find_id = find_id
        self.shared_columns: list[str] = []
        self._tally = np.zeros(result.clusters - UNLABELED, np.int64)
        """Left out, noise, and then the clusters."""
        self._sample, self._outside = RowSample(result), 0
        self._kept: list[Bools] = []
        self._ids: list[pl.Series] = []
        self._labels: list[Labels] = []
        self.estimated = 0

    def batches(self) -> Iterator[Batch]:
        for table in self._rows.batches():
            if not self._tally.any():
                self._meet(table)
            gaps = row_gaps(table, self._result.features.preparation)
            labels = self._result.label_rows(table, gaps)
            self._tally += np.bincount(labels - UNLABELED, minlength=len(self._tally))
            self.estimated += int((gaps.estimated & (labels != UNLABELED)).sum())
            self._outside += len(table.outside)
            self._sample.see(table, labels)
            if self.id_column:
                self._keep_ids(table, self.id_column, labels)
            report(f"Labeled {self._tally.sum():,} rows of {self._title}")
            yield Batch(table, gaps, labels)

    def run(self) -> Labeled:
        for _ in self.batches():
            pass
        return self.outcome()

    def outcome(self) -> Labeled:
        """After the last batch. It has no `moves` yet: a bad ID need not spoil the rest."""
        (unlabeled, noise), sizes = self._tally[:2].tolist(), self._tally[2:]
        return Labeled(
            rows=int(self._tally.sum()),
            left_out=unlabeled - self._outside,
            outside=self._outside,
            estimated=self.estimated,
            sizes=sizes,
            noise=noise,
            notes=self._rows.notes(),
            fit=judge_fit(self._result, self._sample, sizes, noise),
        )

    def with_moves(self, outcome: Labeled) -> Labeled:
        import polars as pl

        if not self.id_column:
            return outcome
        ids = without_filtered_copies(pl.concat(self._ids), np.concatenate(self._kept))
        labels = np.concatenate(self._labels)
        try:
            return replace(outcome, moves=find_moves(self._result, ids, labels, self._title))
        except Refusal as refusal:
            if self._is_id_asked_for or self._find_id:
                raise
            # Another shop's customers may be labeled too.
            return replace(outcome, notes=(*outcome.notes, str(refusal)))

    def _meet(self, first: Table) -> None:
        from clusterlab.analysis.later.row_ids import likeliest_id  # it needs polars

        clustered = self._result.features.table
        self.shared_columns = list(filter(set(first.names).__contains__, clustered.names))
        if self._find_id and self.id_column is None:
            self.id_column = likeliest_id(clustered, first)

    def _keep_ids(self, table: Table, name: str, labels: Labels) -> None:
        from clusterlab.analysis.later.row_ids import ids_of  # it needs polars

        if name not in table.names:
            raise Refusal(f'There is no column "{name}" in {self._title}. Both files need the ID.')
        self._ids.append(ids_of(table[name]))
        self._labels.append(labels)
        self._kept.append(table.kept_rows())


def usual_id(result: Result) -> str | None:
    """A table with one row for each customer has its ID without being told."""
    grouping = result.features.table.grouping
    return grouping.key if grouping else None


def _first_name(table: Table, title: str) -> str:
    """The user may know the column by a name of her own."""
    names = {own: name for name, own in table.renamed.items()} | {n: n for n in table.names}
    if title not in names:
        raise Refusal(
            f'There is no column "{title}" in the clustered table, which has '
            f"{listing(table.names, 20)}. Both files need the ID."
        )
    return names[title]
