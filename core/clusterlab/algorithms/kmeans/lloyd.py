"""The search behind k-means: Lloyd's two steps, in runs that can pause and be compared."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from copy import copy
from typing import NamedTuple

import numpy as np

from clusterlab.algorithms.frame import Stop
from clusterlab.algorithms.kmeans.assignment import Assigner
from clusterlab.algorithms.work_limits import too_alike
from clusterlab.base import work
from clusterlab.base.arrays import Floats
from clusterlab.geometry.distances.packed_points import distance_table, gaps_to_centers, packed
from clusterlab.geometry.metrics import EUCLIDEAN

SETTLED = 1e-4
"""Runs are compared once an iteration gains less than this share of the inertia."""
_BETTER = 1 - 1e-9
"""A rival must win by more than rounding."""


class Step(NamedTuple):
    kind: str
    iteration: int
    centers: Floats
    inertia: float | None = None
    amount: float = 0
    """Points that changed cluster, the longest move, or the cluster that a centroid went to."""
    centroid: int = 0
    """The one that was mended or relocated."""


class Descent:
    """One run of Lloyd's algorithm that can pause. It always rests just after an assignment."""

    def __init__(
        self,
        assigner: Assigner,
        centers: Floats,
        max_iter: int,
        tolerance: float,
        embed: Callable[[Floats], Floats] = EUCLIDEAN.embed,
    ) -> None:
        """`tolerance` is the sum of squared moves that counts as standing still.

        `embed` takes a mean to the nearest spot where a center can be.
        """
        self.points, self.centers = assigner.points, centers
        self.assigner, self._embed = assigner, embed
        self.labels = np.full(len(self.points), -1, np.int32)
        self.inertia = 0.0
        self.steps = [Step("start", 0, centers)]
        self.stop: Stop | None = None
        self.settled = False
        self._max_iter = self._moves_left = max_iter
        self._tolerance = tolerance
        self._iteration = 1
        self._assigned_to = centers
        self._margins = np.zeros(len(self.points))
        self._tallies = np.zeros((len(centers), centers.shape[1] + 1))
        self._assign_and_mend()

    def settle(self, needless: Callable[[], bool] = lambda: False) -> Descent:
        """Iterate until little is left to gain."""
        while self.stop is None and not self.settled and not needless():
            self._iterate()
        return self

    def finish(self) -> Descent:
        while self.stop is None:
            self._iterate()
        return self

    def with_centroid_at(self, centroid: int, row: int) -> Descent:
        """A copy that carries on with one centroid moved onto a point."""
        trial = copy(self)
        trial.labels, trial._margins = self.labels.copy(), self._margins.copy()
        trial.steps, trial.stop, trial.settled = self.steps.copy(), None, False
        trial._moves_left = self._max_iter
        trial._place("relocate", centroid, row)
        trial._iteration += 1
        trial._assign_and_mend()
        return trial

    def _iterate(self) -> None:
        before = self.inertia
        still = self._move() <= self._tolerance
        self._moves_left -= 1
        if self._moves_left:  # the assignment that closes a run at its limit starts no iteration
            self._iteration += 1
        changed, mended = self._assign_and_mend()
        if not changed or (still and not mended):
            self.stop = Stop.CONVERGED
        elif not self._moves_left:
            self.stop = Stop.LIMIT
        self.settled = self.stop is Stop.CONVERGED or self.inertia >= before * (1 - SETTLED)

    def _move(self) -> float:
        """Move each centroid to its mean, and return the sum of the squared moves."""
        sizes = self._tallies[:, -1]
        means = self._tallies[:, :-1] / sizes[:, None]
        after = self._embed(means)
        moves = gains = np.square(after - self.centers).sum(axis=1)
        if after is not means:
            gains = (np.square(means - self.centers) - np.square(means - after)).sum(axis=1)
        self.centers = after
        self._add_inertia(-float((sizes * gains).sum()))
        self.steps.append(Step("move", self._iteration, after, self.inertia, moves.max() ** 0.5))
        return float(moves.sum())

    def _assign_and_mend(self) -> tuple[int, bool]:
        """Returns how many points changed cluster at first, and whether a cluster fell empty."""
        changed, mended = self._assign(), False
        while not self._tallies[:, -1].all():
            self._mend()
            self._assign()
            mended = True
        return changed, mended

    def _assign(self) -> int:
        tallies, changed, gained = self.assigner.reassign(
            self._assigned_to, self.centers, self.labels, self._margins
        )
        self._tallies = self._tallies + tallies
        self._assigned_to = self.centers
        self._add_inertia(gained)
        self.steps.append(Step("assign", self._iteration, self.centers, self.inertia, changed))
        return changed

    def _mend(self) -> None:
        """Put the centroid of each empty cluster on the point that is worst served."""
        gaps, packs = gaps_to_centers(self.points, self.centers, self.labels), packed(self.points)
        for empty in np.flatnonzero(self._tallies[:, -1] == 0):
            work.checkpoint()
            row = int(gaps.argmax())
            if not gaps[row] > 0:
                raise too_alike(len(self.centers))
            self._place("mend", int(empty), row)
            np.minimum(gaps, distance_table(packs, self.points[[row]])[0, : len(gaps)], out=gaps)

    def _place(self, kind: str, centroid: int, row: int) -> None:
        """Move a centroid onto a point, and its own points' share of the inertia with it."""
        size, spot = self._tallies[centroid, -1], self.points[row]
        if size:
            mean = self._tallies[centroid, :-1] / size
            lost = np.square(spot - mean).sum() - np.square(self.centers[centroid] - mean).sum()
            self.inertia += float(size * lost)
        self.centers = self.centers.copy()
        self.centers[centroid] = spot
        host = int(self.labels[row])
        self.steps.append(Step(kind, self._iteration, self.centers, None, host, centroid))

    def _add_inertia(self, change: float) -> None:
        """Keep a running total, but measure afresh when a subtraction leaves mostly rounding."""
        if change < -0.999 * self.inertia:
            self.inertia = float(gaps_to_centers(self.points, self.centers, self.labels).sum())
        else:
            self.inertia += float(change)


def best_of(descents: Iterable[Descent]) -> Descent:
    """Settle each, and return the first with the least inertia."""
    rivals = iter(descents)
    best = next(rivals).settle()
    for rival in rivals:
        if rival.settle().inertia < best.inertia * _BETTER:
            best = rival
    return best
