"""A cluster cut in two, or two joined, after a run.

An edit names a cluster by one of its rows, so it holds however the clusters are numbered. Numbers
move as little as they can: a split adds the next, and after a merge the last fills the gap.
"""

from dataclasses import dataclass

import numpy as np

from clusterlab.algorithms.algorithm import Offers
from clusterlab.algorithms.models import Model, NearestCenter
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base.arrays import Floats, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import K
from clusterlab.features.matrix import Features
from clusterlab.geometry.space import Space
from clusterlab.results.numbering import renumber


@dataclass(frozen=True)
class Split:
    row: int
    centers: tuple[tuple[float, ...], ...]
    """Of the halves, in the clustered space. The first is the larger, and keeps the number."""


@dataclass(frozen=True)
class Merge:
    rows: tuple[int, int]


HandEdit = Split | Merge


def halves(space: Space) -> tuple[tuple[float, ...], ...]:
    """Their centers, by the first method that can find two with this distance."""
    if not np.ptp(space.points, axis=0).any():
        raise Refusal("Its rows are all alike, so it cannot be split.")
    method = next(
        own
        for own in ALGORITHMS.values()
        if Offers.NEAREST_CENTERS in own.offers and own.takes(K.name)
        if space.metric.name in own.metrics
    )
    frame = method.last_frame(space, k=2)
    assert frame.centers is not None
    by_size = np.argsort(-np.bincount(frame.labels(), minlength=2), kind="stable")
    return tuple(map(tuple, frame.centers[by_size].tolist()))


@dataclass(frozen=True, eq=False)
class EditedModel(Model):
    """The rule of the result before, and then one edit."""

    earlier: Model
    numbers: Labels
    """(k,) what that result showed for the rule's own labels."""
    edit: HandEdit
    clusters: tuple[int, ...]
    """The one or two that are edited, ascending."""
    features: Features

    def predict(self, points: Floats) -> Labels:
        labels = renumber(self.earlier.predict(points), self.numbers)
        if np.isnan(points).any():  # the earlier rule skips gaps
            self.features.encoder_for_new_rows.estimate_gaps(points := points.copy())
        return self.edited(labels, points)

    def edited(self, labels: Labels, points: Floats) -> Labels:
        labels, clusters = labels.copy(), len(self.numbers)
        if isinstance(self.edit, Merge):
            kept, freed = self.clusters
            labels[labels == freed] = kept
            labels[labels == clusters - 1] = freed
        elif len(inside := np.flatnonzero(labels == self.clusters[0])):
            rule = NearestCenter(np.array(self.edit.centers), self.features.metric)
            labels[inside[rule.predict(points[inside]) == 1]] = clusters
        return labels

    @property
    def farthest(self) -> float:
        return self.earlier.farthest

    def __str__(self) -> str:
        if isinstance(self.edit, Merge):
            return "Merged clusters {} and {}".format(*self.clusters)
        return f"Split cluster {self.clusters[0]} in two"
