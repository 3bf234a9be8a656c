"""The step of a run that is being explained, as an algorithm's arithmetic sees it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from clusterlab.algorithms.frame import Frame
from clusterlab.algorithms.worked_arithmetic import MOST_ROWS, Grid, Link, Row, Sum, Working
from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.base.parameters import Settings
from clusterlab.base.wording import count, figure
from clusterlab.geometry.space import Space

F = TypeVar("F", bound=Frame)


@dataclass(frozen=True, eq=False)
class ExplainedStep(ABC):
    """What is abstract needs the user's table, of which an algorithm knows nothing."""

    space: Space
    frames: Sequence[Frame]
    index: int
    settings: Settings
    """As used."""
    titles: Sequence[str]
    """What the user calls the clusters, by number."""

    @property
    @abstractmethod
    def labels(self) -> Labels:
        """(n,) as of this step, in the numbers that the user sees."""

    @property
    @abstractmethod
    def unit(self) -> str:
        """Of a distance."""

    @abstractmethod
    def number(self, own: int) -> int:
        """The number on show for the algorithm's own label."""

    @abstractmethod
    def name(self, point: int) -> str: ...

    @abstractmethod
    def cells(self, point: int, coordinates: Ints) -> list[str]:
        """What the point has at each of them, with the column's name: "Age=34"."""

    @abstractmethod
    def units_note(self, point: int | None) -> str:
        """What the numbers of a distance are measured in, unless that is the user's own units."""

    @abstractmethod
    def distance_sum(self, start: Floats, end: Floats) -> Sum:
        """The distance between two (d,) positions, worked out."""

    @abstractmethod
    def mean_of(self, total: Floats, amount: float, start: Floats, end: Floats) -> Working:
        """How a center gets from `start` to `end`: a (d,) `total` of points over `amount`."""

    @property
    def frame(self) -> Frame:
        return self.frames[self.index]

    @property
    def before(self) -> Frame:
        return self.frames[max(self.index - 1, 0)]

    @property
    def points(self) -> Floats:
        return self.space.points

    def own_frames(self, kind: type[F]) -> tuple[F, F]:
        """The frame and the one before it, as the class that the algorithm made them of."""
        assert isinstance(self.frame, kind)
        assert isinstance(self.before, kind)
        return self.frame, self.before

    def title(self, cluster: int) -> str:
        return self.titles[cluster] if cluster < len(self.titles) else f"Cluster {cluster}"

    def members(self, cluster: int) -> Ints:
        return np.flatnonzero(self.labels == cluster)

    def distances(self, point: int) -> Floats:
        """(n,) to every point."""
        return self.space.distances_from(self.points[point])

    def nearest_center(self, point: int, centers: Floats, noun: str) -> Working:
        """The distance to each of (k, d) `centers`. The winner is the one that the run chose."""
        position, winner = self.points[point], int(self.labels[point])
        distances = self.space.metric.paired(centers, position[None])
        numbers = np.array([self.number(own) for own in range(len(centers))])
        ranked = np.lexsort((distances, numbers != winner))[:MOST_ROWS]
        rows, links = [], []
        for own in ranked:
            cluster, text = int(numbers[own]), figure(distances[own])
            rows.append(Row(self.title(cluster), (text,), cluster, wins=cluster == winner))
            links.append(Link(point, centers[own], text, strong=cluster == winner))
        farther = len(centers) - len(rows)
        rest = f"and {count(farther, f'farther {noun}')}" if farther else ""
        parts = (
            Grid((noun.capitalize(), "Distance"), tuple(rows), rest),
            f"The distance to {self.title(winner)}:",
            self.distance_sum(position, centers[ranked[0]]),
        )
        return Working(parts, tuple(links), self.units_note(point))


def nearest_first(distances: Floats, amount: int) -> Ints:
    """The places of the `amount` least distances."""
    some = np.argpartition(distances, min(amount, len(distances)) - 1)[:amount]
    return some[np.argsort(distances[some], kind="stable")]
