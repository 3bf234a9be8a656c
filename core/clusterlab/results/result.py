"""A finished run, and everything that follows from it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from clusterlab.algorithms.algorithm import Algorithm, Frame
from clusterlab.base.arrays import NOISE, UNLABELED, Bools, Floats, Ints, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Settings
from clusterlab.base.work import checkpoint
from clusterlab.features.encoder import Measure
from clusterlab.features.matrix import Features
from clusterlab.geometry.silhouette import Silhouette, score
from clusterlab.results.numbering import carry_numbers, renumber
from clusterlab.tables.cells.cell_notes import reading_notes

_CLUSTER_NUMBER = re.compile(r"(?:(?<=cluster )|(?<=centroid ))\d+", re.IGNORECASE)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    features: Features
    algorithm: Algorithm
    given: Settings
    """The settings that were asked for: they give this result again."""
    parameters: Settings
    """The settings as used, estimates included."""
    frames: tuple[Frame, ...]
    numbers: Labels
    """(k,) the number that is shown for each of the algorithm's own labels."""

    def __repr__(self) -> str:
        return f"<Result: {self.algorithm.title}, sizes {self.sizes.tolist()}, noise {self.noise}>"

    @property
    def notes(self) -> list[str]:
        """What was decided in reading the table."""
        return reading_notes(self.features.table)

    @property
    def final(self) -> Frame:
        return self.frames[-1]

    @property
    def clusters(self) -> int:
        return len(self.numbers)

    @cached_property
    def point_labels(self) -> Labels:
        """(n,) for the points that were clustered."""
        return renumber(self.final.labels(), self.numbers)

    @cached_property
    def row_labels(self) -> Labels:
        """(rows,) for the whole table; UNLABELED for a row that was left out."""
        if not self.left_out:
            return self.point_labels
        labels = np.full(self.features.table.rows, UNLABELED, np.int32)
        labels[self.features.rows] = self.point_labels
        return labels

    @property
    def labels(self) -> Labels:
        """A copy of `row_labels`, masked where a row was left out."""
        if self.left_out:
            masked: Labels = np.ma.masked_equal(self.row_labels, UNLABELED)
            return masked
        return self.row_labels.copy()

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.point_labels - NOISE, minlength=self.clusters + 1)[1:]

    @property
    def noise(self) -> int:
        return len(self.point_labels) - int(self.sizes.sum())

    @property
    def left_out(self) -> int:
        return self.features.table.rows - len(self.features.rows)

    @cached_property
    def space_centers(self) -> Floats:
        """(k, d) the method's own centers, or else the clusters' means."""
        if self.final.centers is not None:
            return self.final.centers[np.argsort(self.numbers)]
        if not self.features.geographic:
            return self.means(self.features.points)
        latitude, longitude = self.features.points.T
        turn = np.radians(longitude)  # longitude wraps at 180
        middle, east, north = self.means(np.column_stack([latitude, np.sin(turn), np.cos(turn)])).T
        return np.column_stack([middle, np.degrees(np.arctan2(east, north))])

    @property
    def centers(self) -> Floats:
        """(k, columns) in the user's units.

        A logarithm, components and filled gaps each move a center off the mean that the profiles
        show, so where one of them was applied, it is that mean.
        """
        features, encoder = self.features, self.features.encoder
        centers = encoder.decode(self.space_centers)
        for part in () if features.geographic else encoder.parts:
            column = features.table[part.name]
            gaps = column.gaps[features.rows]
            if encoder.axes is not None or gaps.any() or (isinstance(part, Measure) and part.log):
                checkpoint()
                values = part.read(column, features.rows).copy()
                values[gaps] = np.nan if isinstance(part, Measure) else 0  # none of the levels
                means = np.column_stack([self.known_means(own) for own in values.T])
                np.copyto(centers[:, encoder.spans[part.name]], means, where=~np.isnan(means))
        return centers

    @cached_property
    def score(self) -> Silhouette | None:
        return score(self.features.scored_points, self.point_labels)

    @property
    def silhouette(self) -> float | None:
        return None if self.score is None else self.score.mean

    def caption(self, frame: Frame) -> str:
        """The frame's caption, with clusters under the numbers that are shown."""

        def shown(own: re.Match[str]) -> str:
            return str(self.numbers[int(own[0])]) if int(own[0]) < self.clusters else own[0]

        return _CLUSTER_NUMBER.sub(shown, frame.caption)

    def means(self, values: Floats) -> Floats:
        """(k, w) each cluster's mean of (n, w) `values`."""
        sums = [self.totals(column) for column in values.T]
        means: Floats = np.column_stack(sums) / self.sizes.clip(min=1)[:, None]
        return means

    def known_means(self, values: Floats) -> Floats:
        """(k,) of (n,) `values`, without the gaps; NaN for a cluster that has only gaps."""
        sums, counts = self.totals(np.nan_to_num(values)), self.totals(~np.isnan(values))
        return sums / np.where(counts > 0, counts, np.nan)

    def totals(self, values: Floats | Bools) -> Floats:
        """(k,) each cluster's sum of (n,) `values`."""
        sums = np.bincount(self.point_labels - NOISE, values, self.clusters + 1)
        return np.asarray(sums[1:], float)

    def distances(self) -> Floats:
        """(n,) from each point to its cluster's center, in the clustered space; NaN for noise."""
        points = self.features.scored_points
        centers = self.means(points) if self.features.geographic else self.space_centers
        padded = np.vstack([centers, np.full(points.shape[1], np.nan)])
        lengths: Floats = np.linalg.norm(points - padded[self.point_labels], axis=1)
        return lengths

    def numbered(self, numbers: Sequence[int] | None) -> "Result":
        """The same partition, with the algorithm's label j shown as `numbers[j]`."""
        if numbers is None:
            return self
        if sorted(numbers) != list(range(self.clusters)):
            raise Refusal(f"The numbers must be 0 to {self.clusters - 1}, each once.")
        return replace(self, numbers=np.array(numbers, np.int32))

    def numbered_like(self, row_labels: Labels) -> "Result":
        """The same partition, with the numbers of earlier labels for the same table's rows."""
        rows = self.features.rows
        known = int(np.searchsorted(rows, len(row_labels)))
        earlier = np.full(len(rows), UNLABELED, np.int32)
        earlier[:known] = row_labels[rows[:known]]
        return replace(self, numbers=carry_numbers(self.final.labels(), earlier))

    def summary(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        objective = re.sub("[ -]", "_", self.algorithm.objective.lower())
        return {
            "algorithm": self.algorithm.name,
            "parameters": dict(self.parameters),
            "columns": self.features.encoder.columns,
            "scale": "none" if self.features.geographic else self.features.preparation.scale,
            "clusters": self.clusters,
            "sizes": self.sizes.tolist(),
            "noise": self.noise,
            "left_out": self.left_out,
            "silhouette": self.silhouette,
            "silhouette_estimated": self.score is not None and self.score.estimated,
            "centers": self.centers.tolist(),
            "iterations": self.final.iteration,
            "stop": str(self.final.stop),
            **({objective: self.final.objective} if objective else {}),
        }


def start(
    features: Features, algorithm: Algorithm, given: Settings
) -> tuple[Settings, Iterator[Frame]]:
    """The settings as they will be used, and the run itself, not yet begun."""
    settings = algorithm.settings(given)
    placed = {"centroids": spots} if (spots := settings.get("centroids")) else {}
    if spots and given.get("k") not in (None, len(spots)):
        raise Refusal(f"k is {given['k']}, but {len(spots)} centroids are given. Leave k out.")
    if placed:
        settings["centroids"] = features.encoder.encode(np.array(spots))
    used = algorithm.estimate(features.space, settings)
    return {**used, **placed}, algorithm.frames(features.space, **used)


def run(features: Features, algorithm: Algorithm, given: Settings) -> Result:
    used, steps = start(features, algorithm, given)
    frames = []
    for frame in steps:
        checkpoint()
        frames.append(frame)
    numbers = np.arange(frames[-1].labels().max() + 1, dtype=np.int32)
    return Result(features, algorithm, dict(given), used, tuple(frames), numbers)


def is_geographic(settings: Settings) -> bool:
    return settings.get("metric") == "haversine"
