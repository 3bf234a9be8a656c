"""Swaps on too many rows for a matrix: distances are measured as they are needed."""

from typing import NamedTuple

import numpy as np

from clusterlab.algorithms.medoids.swap_kernels import ROUNDING, tally_rows
from clusterlab.algorithms.medoids.weighted_rows import Medoids, WeightedRows
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.base.blas import one_blas_thread
from clusterlab.geometry.distances.packed_points import gathered, packed, rank_centers
from clusterlab.geometry.distances.pairwise import by_products, distances_between
from clusterlab.jit.lanes import LANES, zero_packs

_SETTLED = 1e-4
"""Shortlists end once one gains less than this share of the total."""
_SHORTLIST = 96
_FIRST_JUDGES = 32
"""Rows for each cluster, on which candidates are first priced."""
_MOST_PAIRS = 20_000_000
_OVERHEAD = 12
"""Pricing a pair of rows costs as much as this many more columns."""
_TILE, _NO_TABLE = 256, np.empty((0, 0))
_MOST_TERMS = 1.3e10
"""About a second of trying every swap."""


class _Served(NamedTuple):
    """Rows and their medoids, as `tally_rows` takes them."""

    points: Floats
    weights: Floats
    labels: Labels
    nearest: Floats
    second: Floats

    def part(self, rows: slice) -> "_Served":
        return _Served._make(values[rows] for values in self)


def can_try_every_swap(rows: int, columns: int) -> bool:
    return rows * rows * (columns + _OVERHEAD) <= _MOST_TERMS


def _least(values: Floats, amount: int) -> Ints:
    """The places of the `amount` least. Of equals, the first."""
    last = min(amount, len(values)) - 1
    limit = np.partition(values, last)[last]
    return np.append(np.flatnonzero(values < limit), np.flatnonzero(values == limit))[:amount]


class Refinement:
    def __init__(self, rows: WeightedRows, medoids: Ints, random: np.random.Generator) -> None:
        self._rows, self._random, self._k = rows, random, len(medoids)
        self._activity = f"Swapping medoids among {len(rows.points):,} rows"
        self._served, start = self._assigned(medoids)
        self.path = [start]
        """The medoids at first, and after each batch of swaps."""

    def settle(self) -> None:
        """Swap in the most promising rows until little is left to gain."""
        while self._gains(self._shortlist()) or self._gains(self._from_anywhere()):
            pass

    def finish(self) -> None:
        """Go on until no swap of any row for any medoid helps."""
        while self._gains(self._shortlist()):
            pass
        everyone = np.arange(len(self._rows.points))
        while len(promising := self._swap_among(everyone)):
            while len(self._swap_among(promising)):
                pass

    @property
    def _total(self) -> float:
        return self.path[-1].total

    def _gains(self, candidates: Ints) -> bool:
        before = self._total
        self._swap_among(candidates)
        return self._total < before * (1 - _SETTLED)

    def _assigned(self, medoids: Ints) -> tuple[_Served, Medoids]:
        points, weights, metric = self._rows
        labels, *powered = rank_centers(points, points[medoids], metric.power)
        nearest, second = (metric.distances(each ** (1 / metric.power)) for each in powered)
        total = float((weights * nearest).sum())
        return _Served(points, weights, labels, nearest, second), Medoids(medoids, total)

    def _swap_among(self, candidates: Ints) -> Ints:
        """Make a batch of swaps. Returns the candidates worth another look; none if none helped."""
        if not self._total:
            return candidates[:0]
        changes, clusters = self._price(candidates, self._served, self._k)
        order = np.lexsort((changes, clusters))
        places = np.arange(len(order)) - np.searchsorted(clusters[order], clusters[order])
        best: Ints = order[(places == 0) & (changes[order] < 0)]
        best = best[np.argsort(changes[best], kind="stable")]
        # Each was priced alone. Together they may clash, and then the better half is tried.
        while len(best):
            medoids = self.path[-1].rows.copy()
            medoids[clusters[best]] = candidates[best]
            served, after = self._assigned(medoids)
            if after.total < self._total * (1 + (changes[best[0]] + 0.5) * ROUNDING):
                self._served = served
                self.path.append(after)
                each = max(_SHORTLIST, len(order) // 32) // self._k
                return candidates.take(order[places <= each])
            best = best[: len(best) // 2]
        return best

    def _shortlist(self) -> Ints:
        """The best of each cluster, and some ill-served rows, where a medoid may be missing."""
        work.checkpoint()
        served, each = self._served, max(2, _SHORTLIST // self._k)
        by_cluster = np.argsort(served.labels.astype(np.int16), kind="stable")
        ends = np.bincount(served.labels, minlength=self._k).cumsum()
        central = [self._narrowed(own, own, 1, each) for own in np.split(by_cluster, ends[:-1])]
        work.checkpoint()
        odds = (served.weights * served.nearest).cumsum()
        far = odds.searchsorted(self._random.random(max(LANES, self._k)) * odds[-1])
        return np.unique(np.concatenate([*central, far]))

    def _from_anywhere(self) -> Ints:
        """Rows priced against every medoid, since one may do better in another cluster."""
        rows = np.arange(len(self._rows.points))
        some = rows[: _MOST_PAIRS // (_FIRST_JUDGES * self._k)]
        return self._narrowed(some, rows, self._k, _SHORTLIST)

    def _narrowed(self, candidates: Ints, rows: Ints, k: int, amount: int) -> Ints:
        """Ever fewer candidates are priced on ever more of the `rows`: all, or one cluster's."""
        judges, served = _FIRST_JUDGES * k, self._served
        while len(candidates) > amount:
            some = rows[:judges]
            sample = _Served(
                gathered(served.points, some),
                served.weights[some],
                served.labels[some] % k,
                served.nearest[some],
                served.second[some],
            )
            kept = amount if judges >= len(rows) else max(len(candidates) // 4, LANES, amount)
            candidates = candidates[_least(self._price(candidates, sample, k)[0], kept)]
            judges *= 4
        return candidates

    def _price(self, candidates: Ints, served: _Served, k: int) -> tuple[Floats, Ints]:
        """Each candidate's least change, in whole `ROUNDING`s of the total, and its cluster."""
        (n, columns), unit = served.points.shape, self._total * ROUNDING or 1.0
        form, step = self._rows.metric.form, work.chunk_size(LANES * (columns + _OVERHEAD))
        size = LANES * work.chunk_size(LANES * (n + 100) * (columns + _OVERHEAD))
        if is_tabled := by_products(columns, form):
            step, size = 2 * _TILE, min(_TILE, -(-len(candidates) // (2 * LANES)) * LANES)

        def chunk(first: int, stop: int) -> tuple[Floats, Ints]:
            filled = np.pad(candidates[first:stop], (0, (first - stop) % LANES), "edge")
            some = self._rows.points.take(filled, axis=0)
            packs = packed(some)
            tallies = zero_packs(len(packs), k + 1)
            for start in range(0, n, step):
                work.report(self._activity)
                part = served.part(slice(start, start + step))
                table = distances_between(part.points, some, form) if is_tabled else _NO_TABLE
                tally_rows(packs, np.ascontiguousarray(table), *part, form, tallies)
            changes = np.trunc((tallies[:, :-1] + tallies[:, -1:]) / unit)
            real = slice(stop - first)
            return changes.min(axis=1).ravel()[real], changes.argmin(axis=1).ravel()[real]

        with one_blas_thread():
            changes, clusters = zip(*work.in_chunks(chunk, len(candidates), size), strict=True)
        return np.concatenate(changes), np.concatenate(clusters)
