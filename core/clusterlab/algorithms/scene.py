"""The step of a run that is being explained."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clusterlab.algorithms.algorithm import Frame
from clusterlab.analysis.profiles.row_titles import row_title
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.geometry.globe import arcs
from clusterlab.results.numbering import renumber
from clusterlab.results.result import Result
from clusterlab.teaching.explain.notation import Ruler


@dataclass(frozen=True, eq=False)
class Scene:
    result: Result
    index: int
    titles: Sequence[str] = ()
    """What the user calls the clusters, by number."""

    @property
    def frame(self) -> Frame:
        return self.result.frames[self.index]

    @property
    def before(self) -> Frame:
        return self.result.frames[max(self.index - 1, 0)]

    @property
    def points(self) -> Floats:
        return self.result.features.points

    @cached_property
    def labels(self) -> Labels:
        """(n,) as of this step, in the numbers that the user sees."""
        return renumber(self.frame.labels(), self.result.numbers)

    @cached_property
    def ruler(self) -> Ruler:
        return Ruler.for_distances(self.result.features)

    def number(self, own: int) -> int:
        """The number on show for the algorithm's own label."""
        numbers = self.result.numbers
        return int(numbers[own] if own < len(numbers) else own)

    def title(self, cluster: int) -> str:
        return self.titles[cluster] if cluster < len(self.titles) else f"Cluster {cluster}"

    def name(self, point: int) -> str:
        features = self.result.features
        return row_title(features.table, int(features.rows[point]))

    def members(self, cluster: int) -> Ints:
        return np.flatnonzero(self.labels == cluster)

    def distances(self, point: int) -> Floats:
        """(n,) to every point, as the algorithm measures them."""
        features = self.result.features
        straight = lengths_from(features.scored_points[point], features.scored_points)
        return arcs(straight) if features.geographic else straight


def lengths_from(position: Floats, points: Floats) -> Floats:
    """(n,) straight-line distances."""

    def chunk(start: int, stop: int) -> Floats:
        lengths: Floats = np.linalg.norm(points[start:stop] - position, axis=1)
        return lengths

    return np.concatenate(work.in_chunks(chunk, len(points), work.chunk_size(200 * len(position))))
