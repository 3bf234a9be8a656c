"""Rows for the clipboard: what the linked table lists, with the cells as the source had them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from clusterlab.base.arrays import UNLABELED, Ints
from clusterlab.base.wording import count
from clusterlab_gui.panels.results.row_list import LEFT_OUT, RowList, list_rows
from clusterlab_gui.shown import Shown
from clusterlab_gui.widgets.figures import Figures


def row_figures(shown: Shown, rows: Ints, with_outliers: bool = False) -> Figures | None:
    def columns() -> Iterator[tuple[str, Any]]:
        dataset = shown.document.dataset
        listed = list_rows(dataset, shown.features, shown.moment, shown.scored, with_outliers)
        return zip(listed.titles_by(listed.table.whole_title), _cells(listed, rows), strict=True)

    return Figures(count(len(rows), "row"), columns) if len(rows) else None


def _cells(listed: RowList, rows: Ints) -> list[Any]:
    import polars as pl

    titles = [None, "Noise", *(listed.moment.titles if listed.moment else ()), LEFT_OUT]
    places = np.where(listed.clustered[rows], listed.labels[rows] - UNLABELED, len(titles) - 1)
    return [
        pl.Series(rows + 1),
        pl.Series(titles).gather(places),
        *(pl.Series(score[rows], nan_to_null=True) for score in listed.scores.values()),
        *(column.cells.gather(rows) for column in listed.table.columns),
    ]
