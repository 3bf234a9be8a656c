"""Fitted rules that label new rows. Each is plain arrays and numbers, so a project can hold it."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from clusterlab.base.arrays import NOISE, Floats, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.saved_fields import Shape
from clusterlab.geometry.distances.packed_points import nearest_centers
from clusterlab.geometry.metrics import EUCLIDEAN, Metric
from clusterlab.geometry.search.nearest_point import nearest_rows
from clusterlab.geometry.search.point_index import PointIndex
from clusterlab.geometry.space import Space

NEAREST_ROW_RULE = "A new row joins the cluster of the nearest clustered row."


class Model(ABC):
    """A project holds any that is a dataclass, and checks each array by its `Shape`."""

    kind: ClassVar[str]
    """Its name in a project file."""
    skips_gaps: ClassVar[bool] = False
    """It wants NaN where a row has a gap, and not an estimate."""

    def points_of(self, space: Space) -> Floats:
        """(n, d) as this model takes them."""
        return space.observed if self.skips_gaps else space.points

    @abstractmethod
    def predict(self, points: Floats) -> Labels:
        """(m,) labels for (m, d) points in the clustered space."""

    def probabilities(self, points: Floats) -> Floats | None:
        """(m, k), if the label is the likeliest; each row sums to 1."""
        return None

    def neighbors(self, point: Floats) -> tuple[Labels, Floats] | None:
        """If the label is the nearest one's: what a (d,) point is compared with, and how far."""
        return None

    @property
    def farthest(self) -> float:
        """Beyond this distance, a row is noise."""
        return math.inf


@dataclass(frozen=True, eq=False)
class NearestCenter(Model):
    kind = "nearest_center"

    centers: Annotated[Floats, Shape("clusters", "width")]
    metric: Metric = EUCLIDEAN

    def predict(self, points: Floats) -> Labels:
        points, centers = map(self.metric.embed, matching(points, self.centers))
        return nearest_centers(points, centers, self.metric.power)

    def neighbors(self, point: Floats) -> tuple[Labels, Floats]:
        labels = np.arange(len(self.centers), dtype=np.int32)
        return labels, self.metric.paired(self.centers, point[None])


@dataclass(frozen=True, eq=False)
class NearestRow(Model):
    """The label of the nearest of `points`, or noise if that is farther than `reach`."""

    kind = "nearest_row"

    points: Annotated[Floats, Shape("known", "width")]
    labels: Annotated[Labels, Shape("known", below="clusters", lowest=NOISE)]
    reach: float | None = None
    metric: Metric = EUCLIDEAN

    def predict(self, points: Floats) -> Labels:
        if not len(self.points):
            return np.full(len(points), NOISE, np.int32)
        (points, known), labels = matching(points, self.points), self.labels
        if len(points) == 1:  # one row need not wait for a tree of them all
            distances = self.neighbors(points[0])[1]
            near = distances <= distances.min() * (1 + 1e-9)
            known, labels = known[near], labels[near]
        metric = self.metric
        index = PointIndex.of(metric.embed(known), metric.power)
        rows = nearest_rows(index, metric.embed(points), metric.length(self.farthest))
        return np.where(rows < 0, NOISE, labels[rows]).astype(np.int32)

    def neighbors(self, point: Floats) -> tuple[Labels, Floats]:
        return self.labels, self.metric.paired(self.points, point[None])

    @property
    def farthest(self) -> float:
        return math.inf if self.reach is None else self.reach


def matching(points: Floats, fitted: Floats) -> tuple[Floats, Floats]:
    """Both as the kernels take them; those check no bounds, so the shapes must agree."""
    points, fitted = (np.ascontiguousarray(values, np.float64) for values in (points, fitted))
    if points.ndim != 2 or points.shape[1:] != fitted.shape[1:] or not fitted.size:
        raise Refusal(f"A model of shape {fitted.shape} cannot label rows of shape {points.shape}.")
    return points, fitted
