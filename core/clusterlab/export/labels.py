"""A result as tables: the user's rows with their labels, and the clusters' centers."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from clusterlab.algorithms.algorithm import Offers
from clusterlab.base.arrays import NOISE, UNLABELED, Labels
from clusterlab.base.errors import Refusal
from clusterlab.document.cluster_names import ClusterName, given_titles
from clusterlab.document.document import Document
from clusterlab.features.gaps import GAPS_ESTIMATED, row_gaps
from clusterlab.results.result import Result
from clusterlab.results.saved_result import with_frames
from clusterlab.tables.table import Table

if TYPE_CHECKING:
    import polars as pl

    from clusterlab.tables.write.labeled_rows import LabeledRows

PointColumns = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Extra:
    """Columns that an export has on request."""

    title: str
    columns: Callable[[Result], PointColumns]
    needs: Offers = Offers.NOTHING

    def applies_to(self, result: Result) -> bool:
        return self.needs in result.offers


def labeled_rows(document: Document, result: Result, extras: Collection[str] = ()) -> LabeledRows:
    """Every row in order with its cells as they were, then `cluster` and the `extras`."""
    import polars as pl

    from clusterlab.tables.write.labeled_rows import LabeledRows

    features, rows = result.features, document.dataset.exported_rows()
    added = label_columns(result.row_labels[rows], result, document.names)
    if result.estimated:
        gaps = row_gaps(features.table, features.preparation)
        added[GAPS_ESTIMATED] = gaps.marks(result.row_labels)[rows]
    point_of_row = np.full(features.table.rows, np.nan)
    point_of_row[features.rows] = np.arange(len(features.rows))
    points = pl.Series(point_of_row[rows], nan_to_null=True).cast(pl.Int64)
    for key in extras:
        if not EXTRAS[key].applies_to(result):
            after = " after a split or a merge" * EXTRAS[key].applies_to(result.unedited)
            raise Refusal(f"{result.algorithm.title} gives no {key}{after}.")
        for name, values in EXTRAS[key].columns(result).items():
            added[name] = pl.Series(values, nan_to_null=True).gather(points)
    return LabeledRows(features.table, added, None if len(rows) == features.table.rows else rows)


def label_columns(
    labels: Labels, result: Result, names: Sequence[ClusterName]
) -> dict[str, pl.Series]:
    """`cluster`, empty where a row was left out; and `cluster_name` if the user named any."""
    import polars as pl

    columns = {"cluster": pl.Series(labels).replace(UNLABELED, None)}
    if titles := given_titles(names, result):
        columns["cluster_name"] = pl.Series([None, "Noise", *titles]).gather(labels - UNLABELED)
    return columns


def centers(document: Document, result: Result) -> pl.DataFrame:
    """One row a cluster: its center in the user's units, its number and its size."""
    import polars as pl

    from clusterlab.tables.cells.column_names import unique_names
    from clusterlab.tables.write.labeled_rows import LabeledRows

    tidy = np.vectorize(lambda x: float(f"{x:.14g}"), [float])(result.centers)  # not 2.8599…94
    titles = result.features.titles_by(result.features.table.whole_title)
    positions = dict(zip(unique_names(titles), tidy.T, strict=True))
    added = label_columns(np.arange(result.clusters, dtype=np.int32), result, document.names)
    added["cluster_size"] = pl.Series(result.sizes)
    if result.center_names:
        added[result.algorithm.center_noun] = pl.Series(result.center_names)
    return LabeledRows(Table.of_numbers(positions), added).frame()


def write(frame: pl.DataFrame, path: Path, source: Table) -> None:
    """With the separator, the decimal mark and the number formats that the `source` had."""
    from clusterlab.tables.write.table_writer import write_frame

    write_frame(frame, path, source)


def _silhouette(result: Result) -> PointColumns:
    undefined = np.full(len(result.point_labels), np.nan)
    return {"silhouette": undefined if result.score is None else result.score.values}


def _probabilities(result: Result) -> PointColumns:
    model = result.final.model()
    shares = model.probabilities(model.points_of(result.features.space))
    assert shares is not None
    shares = shares[:, np.argsort(result.numbers)]
    return {f"probability_{cluster}": column for cluster, column in enumerate(shares.T)}


def _point_type(result: Result) -> PointColumns:
    run = result.unedited
    core = (with_frames(run) if run.final.restored else run).final.core()
    if core is None:
        raise Refusal("This saved result has no point types. Run it again to get them.")
    kinds = np.where(result.point_labels == NOISE, 0, 1 + core)
    return {"point_type": np.array(["noise", "border", "core"])[kinds]}


def _outlier_score(result: Result) -> PointColumns:
    from clusterlab.analysis.outliers import outliers

    return {"outlier_score": outliers(result.features).scores}


EXTRAS = {
    "silhouette": Extra("Silhouette", _silhouette),
    "distance": Extra("Distance to center", lambda result: {"distance": result.distances()}),
    "probabilities": Extra("Probability of each cluster", _probabilities, Offers.PROBABILITIES),
    "point-type": Extra("Core, border or noise", _point_type, Offers.CORE_POINTS),
    "outlier-score": Extra("Outlier score", _outlier_score),
}
