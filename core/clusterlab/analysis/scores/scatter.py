"""How far points lie from their clusters' means, and the indices that are made of that."""

from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.object_cache import cached_per_object
from clusterlab.geometry.distances.packed_points import distance_table, gaps_to_centers, packed
from clusterlab.results.result import Result


@dataclass(frozen=True, eq=False)
class Scatter:
    """Of the clusters that have points. The indices are scikit-learn's, in straight lines."""

    sizes: Ints
    means: Floats
    radii: Floats
    """(k,) the mean distance from a cluster's points to their mean."""
    inertia: float
    """About the means: squared lines, or city blocks, by the metric."""

    def calinski_harabasz(self) -> float:
        offsets = self.means - np.average(self.means, axis=0, weights=self.sizes)
        between = (self.sizes * np.square(offsets).sum(axis=1)).sum()
        rows, k = self.sizes.sum(), len(self.sizes)
        return float(between * (rows - k) / (self.inertia * (k - 1))) if self.inertia else 1.0

    def davies_bouldin(self) -> float:
        apart = np.sqrt(distance_table(packed(self.means), self.means)[:, : len(self.means)])
        overlaps = np.add.outer(self.radii, self.radii) / np.where(apart > 0, apart, np.inf)
        return float(overlaps.max(axis=1).mean())


@cached_per_object
def scatter_of(result: Result) -> Scatter:
    space, metric, labels = result.features.space, result.features.metric, result.point_labels
    points, means = space.embedded, metric.embed(metric.means(space.points, result.means))
    gaps = gaps_to_centers(points, means, labels, metric.power)
    held = result.sizes > 0
    sizes, lengths = result.sizes[held], result.totals(gaps ** (1 / metric.power))[held]
    return Scatter(sizes, means[held], lengths / sizes, float(gaps.sum()))
