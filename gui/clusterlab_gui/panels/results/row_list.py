"""The rows of the linked table, and their order. All of it is worked out in the background."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab.analysis.outliers import outliers
from clusterlab.base.arrays import NOISE, UNLABELED, Bools, Floats, Ints, Labels
from clusterlab.base.work import checkpoint
from clusterlab.document.dataset import Dataset
from clusterlab.features.categories import groups_of
from clusterlab.features.matrix import Features
from clusterlab.results.result import Result
from clusterlab.tables.table import Column, Kind, Table
from clusterlab_gui.shown import Moment, Selection
from clusterlab_gui.state.cell_text import ESTIMATED, cell_text

ROW, CLUSTER, FIRST_SCORE = 0, 1, 2
LEFT_OUT = "left out"
_CELLS_A_SEARCH = 200_000


@dataclass(frozen=True, eq=False)
class RowList:
    """Its columns: the row number, the cluster, the scores, and then the table's own."""

    table: Table
    rows: Ints
    moment: Moment | None
    labels: Labels
    clustered: Bools
    scores: dict[str, Floats]
    estimated_columns: Collection[str]
    """Those in which a clustered row's gap is estimated."""

    @property
    def own_from(self) -> int:
        return FIRST_SCORE + len(self.scores)

    @property
    def titles(self) -> list[str]:
        return self.titles_by(self.table.title)

    def titles_by(self, title: Callable[[str], str]) -> list[str]:
        return ["Row", "Cluster", *self.scores, *map(title, self.table.names)]

    def places_with_estimates(self) -> list[int]:
        columns = enumerate(self.table.columns, self.own_from)
        return [at for at, own in columns if own.name in self.estimated_columns and own.gaps.any()]

    def is_numeric(self, place: int) -> bool:
        if place < self.own_from:
            return place != CLUSTER
        return self.table.columns[place - self.own_from].kind is Kind.NUMBER

    def text(self, row: int, place: int) -> str:
        if place == ROW:
            return f"{row + 1:,}"
        if place == CLUSTER:
            label = self.labels[row]
            if self.moment is not None and label >= NOISE:
                return self.moment.title_of(label)
            return "" if self.clustered[row] else LEFT_OUT
        if place >= self.own_from:
            column = self.table.columns[place - self.own_from]
            is_estimated = self.clustered[row] and column.name in self.estimated_columns
            return cell_text(column, row, is_estimated)
        score = list(self.scores.values())[place - FIRST_SCORE][row]
        return "" if np.isnan(score) else f"{score:.3f}"

    def sort_key(self, place: int) -> Floats:
        """(rows,) with NaN for what belongs at the end."""
        if place == CLUSTER:
            return np.where(self.labels == UNLABELED, np.nan, self.labels)
        if place < self.own_from:
            return list(self.scores.values())[place - FIRST_SCORE]
        column = self.table.columns[place - self.own_from]
        if column.values is not None:
            return column.values
        return np.where(column.gaps, np.nan, groups_of(column).codes)


def list_rows(
    dataset: Dataset,
    features: Features | None,
    moment: Moment | None,
    scored: Result | None,
    with_outliers: bool,
) -> RowList:
    table = features.table if features and features.table.rows == dataset.rows else dataset.table()
    labels, clustered = np.full(table.rows, UNLABELED, np.int32), np.zeros(table.rows, bool)
    scores: dict[str, Floats] = {"Silhouette": np.full(table.rows, np.nan)}
    if features is not None and features.table is table:
        clustered[features.rows] = True
        if moment is not None:
            labels[features.rows] = moment.labels
        if scored is not None and scored.score is not None:
            scores["Silhouette"][features.rows] = scored.score.values
            if scored.score.estimated:
                scores = {"Silhouette (sampled rows)": scores["Silhouette"]}
        if with_outliers:
            scores["Outlier score"] = np.full(table.rows, np.nan)
            scores["Outlier score"][features.rows] = outliers(features).scores
    estimated = set(features.encoder.columns if features and features.estimated.any() else ())
    return RowList(table, dataset.exported_rows(), moment, labels, clustered, scores, estimated)


def order_rows(
    row_list: RowList, sort: tuple[int, bool], search: str, selection: Selection | None
) -> Ints:
    """The table rows to show, in order."""
    rows, (place, descending) = row_list.rows, sort
    if selection is not None:
        rows = rows[np.isin(rows, selection.rows, kind="table")]
    if search.strip():
        rows = rows[_holding(row_list, search.strip().lower())[rows]]
    if place == ROW or place >= len(row_list.titles):
        return rows[::-1].copy() if descending else rows.copy()
    key = row_list.sort_key(place)[rows]
    return rows[np.argsort(-key if descending else key, kind="stable")]


def _holding(row_list: RowList, text: str) -> Bools:
    found = np.zeros(row_list.table.rows, bool)
    if row_list.moment is not None:
        titles = ["", "noise", *(title.lower() for title in row_list.moment.titles)]
        found |= np.array([text in title for title in titles])[row_list.labels - UNLABELED]
    columns = row_list.table.columns
    for column in columns if text in ESTIMATED else ():
        if column.name in row_list.estimated_columns:
            found |= column.gaps & row_list.clustered
    together = max(_CELLS_A_SEARCH // max(len(found), 1), 1)
    for start in range(0, len(columns), together):
        checkpoint()
        found |= _any_holds(columns[start : start + together], text)
    return found


def _any_holds(columns: Sequence[Column], text: str) -> Bools:
    """(rows,) in one query, however many columns there are."""
    import polars as pl

    texts = [c.cells.cast(str, strict=False) for c in columns if not c.cells.dtype.is_nested()]
    cells = pl.concat([pl.Series(dtype=pl.String), *texts], rechunk=True)
    holds = cells.str.to_lowercase().str.contains(text, literal=True).fill_null(False)
    return np.asarray(holds.to_numpy().reshape(len(texts), len(columns[0].gaps)).any(axis=0))
