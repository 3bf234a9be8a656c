"""Likelihood: the number of Gaussians that BIC keeps choosing as the price of a parameter varies.

Real groups make that choice steady. A curve or a slab is tiled with ever more Gaussians as they
get cheaper, and the tiles give themselves away by being flat and by having no dip between them.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from clusterlab.algorithms.mixture.gmm import last_fit
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.geometry.space import Space

_PRICES = np.geomspace(0.6, 12, 61)
"""Multiples of BIC's own price."""
_FITTED_ROWS = 3_000
_ROWS_PER_COMPONENT = 100
_MOST_RESTARTED = 12
"""With more components, a second start takes ten times as long as the first, and seldom wins."""
_ROWS_TO_TILT = 50
"""With fewer rows for each component, upright ellipses are tried too: they cost less."""
_ELONGATED = 1.5
"""A rounder group's longest direction is chosen by chance, and so is its outline along it."""
_FLAT_KURTOSIS = 2.25
"""A uniform spread has 1.8, and a bell 3, or somewhat less with one tail cut off."""
_FLAT_DEVIATIONS = 1.3
_DIP_DEVIATIONS = 2.5
_DIP_DEPTH = 0.8
_SPECK = 0.1
"""A group with less than this share of the mean size holds outliers, and is not judged."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit:
    k: int
    labels: Ints
    """(n,) with no unused number."""
    gain: float
    """The log-likelihood over that of one Gaussian, for each fitted row."""
    price: float
    """What BIC charges for the added parameters, for each fitted row."""
    certainty: float
    """The mean probability of a row's likeliest component."""
    steadiness: float = 1.0
    """By what factor the price can vary while this k is chosen."""

    @property
    def worth(self) -> float:
        return self.gain - self.price


def steady_fits(points: Floats, ks: Iterable[int], seed: int) -> list[Fit]:
    """The mixtures of (n, d) shuffled points that are best at some price, the steadiest first."""
    fits = _fit_all(points, sorted({1, *ks}), seed)
    unrivaled = max(fit.k for fit in fits)
    gains, prices = np.array([(fit.gain, fit.price) for fit in fits]).T
    winners = [fits[index] for index in (gains - _PRICES[:, None] * prices).argmax(axis=1)]
    steady = []
    # The largest k may only be winning for lack of a larger rival.
    for k in sorted({fit.k for fit in winners} - {1, unrivaled}):
        reign = [fit for fit in winners if fit.k == k]
        # Among many groups, one more or less is the same answer.
        span = sum(abs(fit.k - k) <= k // 10 for fit in winners)
        steadiness = float(_PRICES[span - 1] / _PRICES[0])
        steady.append(replace(reign[len(reign) // 2], steadiness=steadiness))
    return sorted(steady, key=lambda fit: -fit.steadiness)


def _fit_all(points: Floats, ks: list[int], seed: int) -> list[Fit]:
    space = Space(points[: max(_FITTED_ROWS, _ROWS_PER_COMPONENT * ks[-1])])
    rows, columns = space.points.shape
    rough = {"tol": 2e-4, "max_iter": 100, "seed": seed}
    frames = []
    for done, k in enumerate(ks):
        restarts = 2 if k <= _MOST_RESTARTED else 1
        is_scarce = 1 < k <= _MOST_RESTARTED and rows < _ROWS_TO_TILT * k
        for covariance in ("tied", "full", "diagonal") if is_scarce else ("tied", "full"):
            work.report("Fitting mixtures", done / len(ks))
            try:
                frame = last_fit(space, k=k, covariance=covariance, restarts=restarts, **rough)
            except Refusal:  # more components than distinct rows
                continue
            # An ellipse around a handful of points collapses on them, and is then absurdly likely.
            may_collapse = k > 1 and covariance != "tied"
            if not may_collapse or np.bincount(frame.labels()).min() > 2 * columns + 2:
                frames.append(frame)
    single = frames[0]
    return [
        Fit(
            k=len(frame.centers),
            labels=np.unique(frame.model().predict(points), return_inverse=True)[1],
            gain=((frame.objective or 0.0) - (single.objective or 0.0)) / rows,
            price=(frame.free_parameters - single.free_parameters) * math.log(rows) / 2 / rows,
            certainty=float(frame.certainty().mean()),
        )
        for frame in frames
    ]


def sizable_groups(labels: Ints) -> Ints:
    """The labels that are more than a speck."""
    sizes = np.bincount(labels, minlength=1)
    return np.flatnonzero(sizes >= max(3, _SPECK * sizes.mean()))


def share_in_tiles(points: Floats, labels: Ints) -> float:
    """The share of rows in flat groups that run into another group with no dip between them."""
    groups = {label: points[labels == label] for label in sizable_groups(labels)}
    ridge = 1e-9 * np.eye(points.shape[1])
    means = {label: rows.mean(axis=0) for label, rows in groups.items()}
    spreads = {label: np.cov(rows.T) + ridge for label, rows in groups.items()}
    tiles = set()
    for a, b in combinations(groups, 2):
        work.checkpoint()
        # Fisher's direction shows two groups at their most separate.
        across = np.linalg.solve(spreads[a] + spreads[b], means[b] - means[a])
        across /= (means[b] - means[a]) @ across
        if _dips((np.vstack([groups[a], groups[b]]) - means[a]) @ across):
            continue
        for label in (a, b):
            if _is_flat(groups[label] @ across) or _is_a_bar(groups[label]):
                tiles.add(label)
    return sum(len(groups[label]) for label in tiles) / len(points)


def _dips(places: Floats) -> bool:
    """Whether points on a line thin out between the two groups' means, which are at 0 and 1."""
    counts = (np.abs(places[:, None] - np.linspace(0, 1, 13)) < 1 / 6).sum(axis=0)
    bottom = counts.argmin()
    low, high = counts[bottom], min(counts[: bottom + 1].max(), counts[bottom:].max())
    return bool(low < _DIP_DEPTH * high and high - low >= _DIP_DEVIATIONS * np.sqrt(high + low))


def _is_a_bar(rows: Floats) -> bool:
    """Whether the rows are elongated, and evenly spread along their length."""
    centered = rows - rows.mean(axis=0)
    squares, axes = np.linalg.eigh(centered.T @ centered)
    return bool(squares[-1] > _ELONGATED**2 * squares[0]) and _is_flat(centered @ axes[:, -1])


def _is_flat(values: Floats) -> bool:
    """By kurtosis, which among few values must also be lower than a bell's is by chance."""
    n, squares = len(values), (values - values.mean()) ** 2
    expected = 3 * (n - 1) / (n + 1)
    deviation = math.sqrt(24 * n * (n - 2) * (n - 3) / ((n + 1) ** 2 * (n + 3) * (n + 5)))
    most = min(_FLAT_KURTOSIS, expected - _FLAT_DEVIATIONS * deviation)
    return bool((squares**2).mean() < most * squares.mean() ** 2)
