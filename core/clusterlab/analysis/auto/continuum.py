"""Whether a table has groups, or is one cloud, however skewed, rounded and correlated."""

from collections.abc import Callable

import numpy as np
from scipy import special, stats

from clusterlab.algorithms.kmeans import kmeans
from clusterlab.analysis.auto.entries import principal_components
from clusterlab.analysis.auto.informative_columns import have_peaks
from clusterlab.analysis.auto.preparations import Views
from clusterlab.analysis.auto.table_sample import without_estimates
from clusterlab.base import work
from clusterlab.base.arrays import Floats
from clusterlab.geometry.even_samples import evenly
from clusterlab.geometry.space import Space

_MOST_ROWS, _MOST_COLUMNS = 1_000, 60
_MOST_COMPONENTS, _ROWS_PER_COMPONENT = 10, 15
_KS = (2, 3, 5, 8)
_DRAWS = 12
_CALIBRATIONS = 4
_DEVIATIONS = 3.5
_LEAST_GAP = 0.05
"""The groups must also be this much tighter: among many rows, any trifle is significant."""


def has_groups(views: Views) -> bool:
    """A column has peaks, categories go together, or k-means fits tighter than on a lookalike."""
    evidence = views.evidence
    if evidence.has_peaks.any() or (evidence.is_related & ~evidence.is_scale).any():
        return True
    space = without_estimates(views.main)
    if space.points.shape[1] > _MOST_COLUMNS:  # groups may differ a little in each of many
        components = principal_components(space)[:, :_MOST_COMPONENTS]
        if have_peaks(components.T).any():
            return True
    if not evidence.has_structure:
        return False
    work.report("Comparing with one cloud")
    points = space.points[:_MOST_ROWS]
    points = points[:, np.ptp(points, axis=0) > 0]
    points = points[:, evenly(np.arange(points.shape[1]), _MOST_COLUMNS)]
    scores = _standard(special.ndtri(stats.rankdata(points, axis=0) / (len(points) + 1)))
    lookalike = _lookalikes(scores)
    by_chance = np.array([_looseness(lookalike()) for _ in range(_DRAWS)])
    gaps = by_chance.mean(axis=0) - _looseness(scores)
    return bool((gaps > np.maximum(_LEAST_GAP, _DEVIATIONS * by_chance.std(axis=0, ddof=1))).any())


def _lookalikes(scores: Floats) -> Callable[[], Floats]:
    """Draws one Gaussian cloud with the same correlations, and gives it the columns' values."""
    random, ordered = np.random.default_rng(0), np.sort(scores, axis=0)
    hidden = wanted = _covariance(scores)

    def draw() -> Floats:
        noise = _standard(random.normal(size=scores.shape))
        cloud = noise @ _power(_covariance(noise), -0.5) @ _power(hidden, 0.5)
        values = np.empty_like(cloud)
        np.put_along_axis(values, cloud.argsort(axis=0), ordered, axis=0)
        return values

    for _ in range(_CALIBRATIONS):  # ties weaken a correlation, so the cloud's must be stronger
        hidden = hidden + wanted - _covariance(draw())
    return draw


def _looseness(scores: Floats) -> Floats:
    """The logarithms of the shares of the variance that k-means leaves within groups.

    Also with every component as wide as the first: groups may differ in shape and not in size.
    """
    most = min(_MOST_COMPONENTS, max(2, len(scores) // _ROWS_PER_COMPONENT))
    components = principal_components(Space(scores))[:, :most]
    distinct, shares = len(np.unique(components[:100], axis=0)), []
    for points in components, _standard(components):
        for k in _KS:
            space = Space(np.ascontiguousarray(points))
            fit = kmeans.ALGORITHM.last_frame(space, k=min(k, distinct), restarts=2, relocate=False)
            shares.append((fit.objective or 0.0) / np.square(points).sum())
    looseness: Floats = np.log(np.array(shares) + 1e-3)
    return looseness


def _standard(values: Floats) -> Floats:
    standard: Floats = (values - values.mean(axis=0)) / values.std(axis=0)
    return standard


def _covariance(centered: Floats) -> Floats:
    return centered.T @ centered / len(centered)


def _power(covariance: Floats, power: float) -> Floats:
    variances, axes = np.linalg.eigh(covariance)
    kept = variances > 1e-8
    matrix: Floats = axes[:, kept] * variances[kept] ** power @ axes[:, kept].T
    return matrix
