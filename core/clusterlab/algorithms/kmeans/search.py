"""Restarts and relocation together: on the whole table, or first on a smaller form of it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from clusterlab.algorithms.kmeans.assignment import Assigner
from clusterlab.algorithms.kmeans.lloyd import Descent, best_of
from clusterlab.algorithms.kmeans.relocation import relocated
from clusterlab.algorithms.kmeans.starts import MOST_ROWS, random_rows, starter
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Labels
from clusterlab.base.blas import one_blas_thread
from clusterlab.base.errors import Refusal
from clusterlab.jit.compiler import kernel

_LEAST_PROJECTED = 500_000
"""A table with fewer values is searched in all its columns."""
_LEAST_DIRECTIONS = 32
_FIRST_ROUND_ROWS = 5_000
_SHAKE = 1e-4
_STARTS_AT_ONCE = 16
"""Each holds a label and a margin for every row."""


@dataclass(frozen=True)
class Found:
    descent: Descent
    """Finished, on the whole table."""
    rows: int | None = None
    """How many rows the starts were compared on, if not all."""
    directions: int | None = None
    """How many main directions stood in for the columns, if they did."""


@dataclass(frozen=True)
class Search:
    k: int
    start: str
    restarts: int
    relocate: bool
    max_iter: int
    tolerance: float
    embed: Callable[[Floats], Floats]
    random: np.random.Generator

    def run(self, points: Floats) -> Found:
        whole = Assigner(points, self.k)
        with suppress(Refusal):  # too few rows differ in the smaller form
            if self.restarts > 1 and (found := self._from_smaller_form(whole)):
                return found
        return Found(self._ended(self._best_start(whole)))

    def descent(self, assigner: Assigner, centers: Floats) -> Descent:
        return Descent(assigner, self.embed(centers), self.max_iter, self.tolerance, self.embed)

    def _from_smaller_form(self, whole: Assigner) -> Found | None:
        sample = random_rows(whole.points, MOST_ROWS, self.random)
        rows = None if sample is whole.points else len(sample)
        if directions := directions_for(sample, self.k):
            narrow = Assigner(projected(sample, directions, self.random), self.k)
            # Many columns leave many near-best solutions, and here a try costs little.
            labels = self._ended(self._best_start(narrow), thorough=True).labels
            last = self.descent(whole, cluster_means(sample, labels, self.k))
            return Found(last.finish(), rows, directions)
        if rows:
            centers = self._best_start(Assigner(sample, self.k)).centers
            return Found(self._ended(self.descent(whole, centers)), rows)
        return None

    def _ended(self, descent: Descent, thorough: bool = False) -> Descent:
        return relocated(descent, self.random, thorough) if self.relocate else descent.finish()

    def _best_start(self, assigner: Assigner) -> Descent:
        """Whole runs are shared among the cores, which then seldom wait for each other."""
        more = starter(assigner.points, self.k, self.start, self.random)
        size = assigner.runs_per_chunk

        def best_of_next(done: int) -> Descent:
            work.report("Placing centroids")
            starts = more(min(_STARTS_AT_ONCE, self.restarts - done))

            def attempt(index: int) -> Descent:
                fraction = (done + index) / self.restarts if self.restarts > 1 else None
                work.report("Running k-means", fraction)
                return self.descent(assigner, starts[index])

            bests = work.in_chunks(
                lambda a, b: best_of(map(attempt, range(a, b))), len(starts), size
            )
            return best_of(bests)

        return best_of(map(best_of_next, range(0, self.restarts, _STARTS_AT_ONCE)))


def directions_for(points: Floats, k: int, least: int = _LEAST_DIRECTIONS) -> int | None:
    """How many main directions can stand in for the columns, if that saves time."""
    directions = max(least, k * 3 // 2)  # k centroids span only k
    pays = points.size >= _LEAST_PROJECTED and 2 * max(directions, _LEAST_DIRECTIONS) <= min(
        points.shape
    )
    return directions if pays else None


def projected(points: Floats, directions: int, random: np.random.Generator) -> Floats:
    """(n, directions) along about the directions in which the points spread most.

    Two rounds of subspace iteration (Halko, Martinsson and Tropp 2011), from some of the rows.
    """
    work.report("Finding the main directions")
    size = work.chunk_size(4 * directions * points.shape[1])
    size = work.even_share(len(points), max(size, 8 * directions))  # all their sums are held

    def turned(axes: Floats, rows: Floats) -> Floats:
        sums = work.in_chunks(lambda a, b: (rows[a:b] @ axes).T @ rows[a:b], len(rows), size)
        return np.linalg.qr(sum(sums[1:], sums[0]).T)[0]

    with one_blas_thread():
        sample = random_rows(points, _FIRST_ROUND_ROWS, random)
        axes = random_rows(sample, directions, random).T
        axes = axes / (np.abs(axes).max() or 1.0)  # or else the cubes of large values overflow
        # For each row that repeats another, rounding would choose a direction: each machine's own.
        axes += np.random.default_rng(0).uniform(-_SHAKE, _SHAKE, axes.shape)
        axes = turned(turned(axes, sample), points)
        return np.vstack(work.in_chunks(lambda a, b: points[a:b] @ axes, len(points), size))


@kernel
def cluster_means(points: Floats, labels: Labels, k: int) -> Floats:
    """Compiled, since `group_sums` takes five times as long over a wide table."""
    sums, sizes = np.zeros((k, points.shape[1])), np.zeros((k, 1))
    for row, label in enumerate(labels):
        sizes[label, 0] += 1
        for column in range(points.shape[1]):
            sums[label, column] += points[row, column]
    return sums / sizes
