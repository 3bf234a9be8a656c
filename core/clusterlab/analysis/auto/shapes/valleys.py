"""Density separation: the groups between which the points thin out more than chance allows.

Every density peak starts as a group. Neighboring groups are then joined, the least separated
first. That gives ever coarser levels, in which each border runs through a surer valley.

Density is compared by counting: how many rows does a ball hold on the border, and how many does
a ball of the same radius hold inside the groups? That needs no bandwidth and no dimension.
"""

import heapq
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.geometry.search.neighbors import nearest_neighbors
from clusterlab.geometry.search.point_index import PointIndex

_COUNTS = np.array([2, 4, 8, 16, 32, 64, 128])
"""The rows in a ball, at each scale at which density is measured."""
_TYPICAL = 3
"""The scale, as an index, that ranks points by density."""
_UPHILL_NEIGHBORS = 5
_BORDER_NEIGHBORS = 14
_BORDER_NEIGHBORS_ON_A_LINE = 20
"""Groups with no link are never joined, and on a line one chance gap can leave none."""
_PEAK_SHARE = 0.2
"""A group's density is that of its densest fifth: a maximum would be mostly luck."""
_PASS_SHARE = 0.05
_LENGTH_POWER = 0.35
"""A long valley is less likely by chance, but far less than in proportion: it may wind anywhere."""
_LONGEST = 20
"""Any more, and the long borders through 10,000 evenly spread rows would pass for valleys."""
_CONTRAST_POWER = 0.5
"""Beside a denser group, the balls on a border take in its rows, which hides part of the valley."""
_STRAY_RADIUS = 2.0
_RANDOM_SCATTER = 0.5
"""What `_clumping` measures on randomly placed points, in any dimension (found by simulation)."""

LEAST_ROWS = int(_COUNTS[_TYPICAL]) + 1


@dataclass(frozen=True, eq=False)
class Level:
    """The groups that are left while the bar for a valley's evidence is from `low` to `high`."""

    labels: Ints
    """(n,) with no unused number."""
    low: float
    high: float

    @property
    def k(self) -> int:
        return int(self.labels.max()) + 1


class Landscape:
    """Groups of (n, d) points, which only ever get coarser.

    A *profile* is the logarithm of the radius that holds each of `_COUNTS` rows around a spot.
    """

    def __init__(self, points: Floats) -> None:
        self._index = PointIndex.of(points)
        self._counts = _COUNTS[: np.searchsorted(_COUNTS, len(points))]
        self._profiles = self._measure(points, skip=1)
        # The more balls of a size there is room for, the emptier the emptiest is by chance.
        self._luck = (1 + np.log(len(points) / self._counts)) * _clumping(self._profiles)
        reach = _BORDER_NEIGHBORS if points.shape[1] > 1 else _BORDER_NEIGHBORS_ON_A_LINE
        _, neighbors = nearest_neighbors(self._index, points, min(reach + 1, len(points)))
        self._groups = _basins(self._profiles[:, _TYPICAL], neighbors[:, : _UPHILL_NEIGHBORS + 1])
        self._members = {
            g: self._profiles[self._groups == g] for g in range(self._groups.max() + 1)
        }
        self._peaks = {g: _densest(rows, _PEAK_SHARE) for g, rows in self._members.items()}
        self._links = _links_across(self._groups, points, neighbors)
        middles = self._measure(points[self._links].mean(axis=1))
        self._thinnest = np.maximum(middles, self._profiles[self._links].max(axis=1))
        self._borders = self._find_borders()
        self._queue: list[tuple[float, float, int, int]] = []
        for a, borders in self._borders.items():
            work.checkpoint()
            for b in borders:
                if a < b:
                    self._enqueue(a, b)

    def levels(self, lowest: float) -> list[Level]:
        """Joins all groups that touch, and gives each level on the way from the bar `lowest` up."""
        levels = []
        while self._queue:
            work.checkpoint()
            evidence, _, a, b = heapq.heappop(self._queue)
            if a in self._members and b in self._members:
                if evidence > lowest:
                    levels.append(Level(self._labels(), lowest, evidence))
                    lowest = evidence
                self._join(a, b)
        return [*levels, Level(self._labels(), lowest, np.inf)]

    def strays(self, labels: Ints) -> Bools:
        """(n,) the rows that lie far more thinly than most of their group."""
        radii = self._profiles[:, _TYPICAL]
        usual = np.zeros(labels.max() + 1)
        for label in np.unique(labels):
            usual[label] = np.median(radii[labels == label])
        strays: Bools = radii > usual[labels] + np.log(_STRAY_RADIUS)
        return strays

    def _labels(self) -> Ints:
        return np.unique(self._groups, return_inverse=True)[1]

    def _measure(self, spots: Floats, skip: int = 0) -> Floats:
        """(spots, scales) profiles. Root-mean-square distances are steadier than the farthest."""

        def measure(start: int, stop: int) -> Floats:
            k = int(self._counts[-1]) + skip
            distances = nearest_neighbors(self._index, spots[start:stop], k)[0][:, skip:]
            squares = np.cumsum(distances**2, axis=1)[:, self._counts - 1] / self._counts
            profiles: Floats = np.log(squares + 1e-24) / 2
            return profiles

        return np.concatenate(work.in_chunks(measure, len(spots), 256))

    def _find_borders(self) -> dict[int, dict[int, Ints]]:
        """For two groups that touch, the numbers of the links between them."""
        links_of_pair = defaultdict(list)
        for link, (a, b) in enumerate(np.sort(self._groups[self._links]).tolist()):
            links_of_pair[a, b].append(link)
        borders: dict[int, dict[int, Ints]] = {group: {} for group in self._members}
        for (a, b), shared in links_of_pair.items():
            borders[a][b] = borders[b][a] = np.array(shared)
        return borders

    def _join(self, a: int, b: int) -> None:
        """The union gets a new number, which voids what the queue holds on its parts."""
        union = next(reversed(self._members)) + 1
        self._groups[(self._groups == a) | (self._groups == b)] = union
        self._members[union] = np.vstack([self._members.pop(a), self._members.pop(b)])
        self._peaks[union] = _densest(self._members[union], _PEAK_SHARE)
        self._borders[union] = {}
        for other in sorted({*self._borders.pop(a), *self._borders.pop(b)} - {a, b}):
            theirs = self._borders[other]
            border = np.sort(np.hstack([theirs.pop(part) for part in (a, b) if part in theirs]))
            theirs[union] = self._borders[union][other] = border
            self._enqueue(other, union)

    def _enqueue(self, a: int, b: int) -> None:
        crossing = _densest(self._thinnest[self._borders[a][b]], _PASS_SHARE)
        heapq.heappush(self._queue, (self._evidence(a, b, crossing), crossing[_TYPICAL], a, b))

    def _evidence(self, a: int, b: int, crossing: Floats) -> float:
        """How surely the border is thinner than both groups, at the scale where it shows best."""
        counts, log_counts = self._counts, np.log(self._counts)
        peak = np.maximum(self._peaks[a], self._peaks[b])
        rows = min(len(self._members[a]), len(self._members[b]))
        inside = np.minimum(np.exp(np.interp(crossing, peak, log_counts)), rows)
        # A large group has room for many balls, so its count is known that much better.
        balls = np.maximum(1, rows / 2 / inside)
        surprise = _log_likelihood_ratio(counts, np.maximum(inside, counts), balls)
        # Chance gaps open somewhere in any n rows, but seldom right across a broad group.
        growth = max(peak[_TYPICAL] - peak[1], 1e-9) / (log_counts[_TYPICAL] - log_counts[1])
        dimension = min(max(1 / growth, 1), 3)
        pairs = _facing_pairs(self._links[self._borders[a][b]])
        length = np.clip(pairs * np.sqrt(2 / counts), 1, _LONGEST)  # in balls side by side
        contrast = np.exp(min(abs(self._peaks[a][2] - self._peaks[b][2]), 1))
        weight = dimension * length**_LENGTH_POWER * contrast**_CONTRAST_POWER
        return float((surprise * weight / self._luck).max())


def _links_across(groups: Ints, points: Floats, neighbors: Ints) -> Ints:
    """(links, 2) the neighbors that are in different groups, the closest first."""
    starts, ranks = np.nonzero(groups[neighbors] != groups[:, None])
    links = np.unique(np.sort(np.c_[starts, neighbors[starts, ranks]]), axis=0)
    lengths = np.linalg.norm(points[links[:, 0]] - points[links[:, 1]], axis=1)
    return links[np.argsort(lengths, kind="stable")]


def _facing_pairs(links: Ints) -> int:
    """How many of a border's links, given shortest first, are the shortest of both their rows."""
    firsts = np.unique(links, return_index=True)[1] // 2
    return int((np.bincount(firsts) == 2).sum())


def _log_likelihood_ratio(thin: Ints, dense: Floats, balls: Floats) -> Floats:
    """Of two Poisson rates against one: a count in one ball, and a mean count over `balls`."""
    pooled = (thin + balls * dense) / (1 + balls)
    ratio: Floats = thin * np.log(thin / pooled) + balls * dense * np.log(dense / pooled)
    return ratio


def _clumping(profiles: Floats) -> float:
    """How much counts vary by chance: 1 among random points, less among evenly spaced ones.

    Drawn or gridded points leave no gaps by luck, and clumped ones leave many.
    """
    low, middle, high = np.quantile(profiles[:, _TYPICAL] - profiles[:, 0], (0.25, 0.5, 0.75))
    scatter = (high - low) / max(middle, 1e-9) / _RANDOM_SCATTER
    trust = len(profiles) / (len(profiles) + 100)
    return float(np.clip((1 + trust * (scatter - 1)) ** 2, 0.4, 4))


def _basins(radii: Floats, neighbors: Ints) -> Ints:
    """(n,) the peak that each point reaches by stepping to its densest neighbor."""
    everyone = np.arange(len(radii))
    densest = neighbors[everyone, radii[neighbors].argmin(axis=1)]
    uphill = np.where(radii[densest] < radii, densest, everyone)
    while (uphill[uphill] != uphill).any():
        uphill = uphill[uphill]
    return np.unique(uphill, return_inverse=True)[1]


def _densest(profiles: Floats, share: float) -> Floats:
    """(scales,) the radius that this share of (spots, scales) profiles stay under."""
    rank = int(share * (len(profiles) - 1))
    profile: Floats = np.partition(profiles, rank, axis=0)[rank]
    return profile
