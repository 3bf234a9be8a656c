"""A step of DBSCAN."""

from dataclasses import dataclass, field

import numpy as np

from clusterlab.algorithms.density.dbscan_growth import Growth
from clusterlab.algorithms.frame import Frame
from clusterlab.algorithms.models import NearestRow
from clusterlab.base.arrays import UNLABELED, Bools, Ints, Labels
from clusterlab.geometry.space import Space


@dataclass(frozen=True, eq=False, kw_only=True)
class DbscanFrame(Frame):
    """A "core", "grow" or "noise" step."""

    radius: float
    waves: range
    """The waves that this step added."""
    growth: Growth = field(repr=False)
    space: Space = field(repr=False)

    @property
    def phase(self) -> str:
        begins = self.step == "grow" and self.waves.start in self.growth.first_waves
        return "begin" if begins else self.step

    def labels(self) -> Labels:
        if self.step == "noise":
            return self.growth.labels
        reached = (self.growth.waves >= 0) & (self.growth.waves < self.waves.stop)
        return np.where(reached, self.growth.labels, UNLABELED)

    def core(self) -> Bools:
        """(n,) the points with at least `min_samples` points within eps."""
        return self.growth.core

    def frontier(self) -> Ints:
        """The rows of the core points that this step reached."""
        waves = self.growth.waves
        return np.flatnonzero(self.core() & (waves >= self.waves.start) & (waves < self.waves.stop))

    def model(self) -> NearestRow:
        core, reach = self.core(), self.space.forgiving(self.radius)
        return NearestRow(
            self.space.points[core], self.growth.labels[core], reach, self.space.metric
        )
