"""Labels for new rows, from a result's preparation and model. Nothing is fitted again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from clusterlab.algorithms.models import Mixture, NearestCenter, NearestRow
from clusterlab.base.arrays import NOISE, UNLABELED, Floats, Ints, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.safe_writes import same_file
from clusterlab.base.wording import number, percent
from clusterlab.base.work import report
from clusterlab.document.cluster_names import cluster_titles
from clusterlab.document.project import Project
from clusterlab.export.labels import label_columns
from clusterlab.features.fitting import LARGEST_VALUE
from clusterlab.geometry.globe import arcs, on_sphere
from clusterlab.results.numbering import renumber
from clusterlab.results.result import Result
from clusterlab.tables.import_options import AUTOMATIC, ImportOptions
from clusterlab.tables.table import Table

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, eq=False)
class Probe:
    cluster: int
    """Or NOISE."""
    measure: str
    """What `values` are: "Distance" or "Probability"."""
    values: Floats
    """(k,) by cluster number."""
    sentence: str


@dataclass(frozen=True, eq=False)
class Labeled:
    rows: int
    """All that were written, the left-out ones included."""
    left_out: int
    sizes: Ints
    """(k,)"""
    noise: int
    notes: tuple[str, ...]
    """How the file was read."""


def label_points(result: Result, points: Floats) -> Labels:
    """(m,) shown numbers for (m, d) points in the clustered space."""
    if not len(points):
        return np.empty(0, np.int32)
    return renumber(result.final.model().predict(points), result.numbers)


def probe(result: Result, point: Floats, titles: Sequence[str] = ()) -> Probe:
    """Which cluster a (d,) point in the clustered space would join, and why.

    `titles` are what the sentence calls the clusters, if not by their numbers.
    """
    titles = titles or cluster_titles({}, result.clusters)
    model, own_labels = result.final.model(), np.argsort(result.numbers)
    if not result.clusters:
        return Probe(NOISE, "Distance", np.empty(0), "Noise: there is no cluster to join.")
    if isinstance(model, NearestRow):
        return _probe_rows(result, model, point, titles)
    cluster = int(label_points(result, point[None])[0])
    if isinstance(model, Mixture):
        chances = model.probabilities(point[None])[0, own_labels]
        sentence = f"Joins {titles[cluster]}, with a probability of {percent(chances[cluster], 1)}."
        if (rival := _runner_up(-chances, cluster)) is not None:
            sentence += f" Next is {titles[rival]}, with {percent(chances[rival], 1)}."
        return Probe(cluster, "Probability", chances, sentence)
    assert isinstance(model, NearestCenter)
    distances = np.linalg.norm(model.centers[own_labels] - point, axis=1)
    sentence = _nearest_sentence(result, "center", distances, cluster, titles)
    return Probe(cluster, "Distance", distances, sentence)


def label_file(
    project: Project,
    source: Path,
    target: Path,
    options: ImportOptions = AUTOMATIC,
    force: bool = False,
) -> Labeled:
    """Write the rows of `source` to `target` with their labels, a batch at a time."""
    from clusterlab.results.new_rows import NewRows
    from clusterlab.tables.write.table_writer import labeled, write_batches

    result = finished(project)
    if same_file(target, source) or same_file(target, result.features.table.source):
        raise Refusal(f"{target} holds your own rows. Write the labels to another name.")
    rows = NewRows(result, source, options, force)
    first = next(batches := rows.batches())
    tally = np.zeros(result.clusters - UNLABELED, np.int64)  # left out, noise, then the clusters

    def frames() -> Iterator["pl.DataFrame"]:
        for batch in chain([first], batches):
            labels = _label_rows(result, batch)
            tally[:] += np.bincount(labels - UNLABELED, minlength=len(tally))
            report(f"Labeled {tally.sum():,} rows of {source.name}")
            yield labeled(batch, label_columns(labels, result, project.document.names))

    write_batches(frames(), target, separator=first.separator, decimal=first.decimal, source=first)
    return Labeled(int(tally.sum()), int(tally[0]), tally[2:], int(tally[1]), rows.notes())


def first_rows(
    result: Result, source: Path, options: ImportOptions = AUTOMATIC, force: bool = False
) -> Table:
    """The first batch that `label_file` would label, or its refusal."""
    from clusterlab.results.new_rows import NewRows

    return next(NewRows(result, source, options, force).batches())


def finished(project: Project) -> Result:
    if project.result is None:
        raise Refusal("The project holds no result. Open it, run the clustering and save it again.")
    return project.result


def _label_rows(result: Result, table: Table) -> Labels:
    encoder = result.features.encoder
    rows = np.flatnonzero(encoder.usable_rows(table))
    with np.errstate(over="ignore", invalid="ignore"):
        points = encoder.encode_rows(table, rows)
    measurable = (np.abs(points) <= LARGEST_VALUE).all(axis=1)
    labels = np.full(table.rows, UNLABELED, np.int32)
    labels[rows[measurable]] = label_points(result, points[measurable])
    return labels


def _probe_rows(result: Result, model: NearestRow, point: Floats, titles: Sequence[str]) -> Probe:
    if model.metric == "haversine":
        to_rows = arcs(np.linalg.norm(on_sphere(model.points) - on_sphere(point[None]), axis=1))
    else:
        to_rows = np.linalg.norm(model.points - point, axis=1)
    labels = renumber(model.labels, result.numbers)
    distances = np.full(result.clusters, np.inf)
    np.minimum.at(distances, labels[labels != NOISE], to_rows[labels != NOISE])
    # The model has the last word, but on the nearest rows alone: it need not index them all.
    near = to_rows <= to_rows.min() * (1 + 1e-9)
    nearby = replace(model, points=model.points[near], labels=labels[near])
    cluster = int(nearby.predict(point[None])[0])
    row = {"dbscan": "core point", "meanshift": "mode"}.get(result.algorithm.name, "row")
    if cluster != NOISE:
        sentence = _nearest_sentence(result, f"nearest {row}", distances, cluster, titles)
    elif model.reach is not None and distances.min() > model.reach:
        sentence = (
            f"Noise: the nearest {row}, in {titles[int(distances.argmin())]}, is "
            f"{_length(result, distances.min())} away, beyond the reach of {number(model.reach)}."
        )
    else:
        sentence = f"Noise, as is the nearest row, {_length(result, to_rows.min())} away."
    return Probe(cluster, "Distance", distances, sentence)


def _nearest_sentence(
    result: Result, what: str, distances: Floats, cluster: int, titles: Sequence[str]
) -> str:
    sentence = f"Joins {titles[cluster]}: its {what} is {_length(result, distances[cluster])} away."
    if (rival := _runner_up(distances, cluster)) is None:
        return sentence
    return f"{sentence} Next is {titles[rival]}, at {number(distances[rival])}."


def _runner_up(distances: Floats, winner: int) -> int | None:
    return next((int(cluster) for cluster in np.argsort(distances) if cluster != winner), None)


def _length(result: Result, distance: float) -> str:
    return f"{number(distance)} {result.features.radius_unit}"
