"""A silhouette in words."""

import numpy as np

from clusterlab.base.wording import count, percent
from clusterlab.results.result import Result

# After Kaufman and Rousseeuw's reading of the mean.
_STRENGTHS = ((0.7, "strong"), (0.5, "reasonable"), (0.25, "weak"), (-1.0, "very weak"))
_LEAST_OF_EACH = 0.6
"""For "far apart", the mean silhouette that every cluster needs."""
_SEPARATIONS = {
    "strong": "far apart",
    "reasonable": "mostly apart",
    "weak": "close together",
    "very weak": "barely apart",
}


def describe_separation(result: Result, apart: bool | None) -> str:
    """'4 clusters, far apart', which does not say that they are real groups.

    `apart` is what the neighbors say, or None while that or the silhouette is not known.
    """
    if not result.clusters:
        return "No clusters: every row is noise"
    clusters = count(result.clusters, "cluster")
    if apart is None or result.score is None:
        return clusters
    # Rings, and groups in many columns, have a low silhouette even where no neighbors mingle.
    least = _STRENGTHS[1][0] if apart else -1.0
    strength = _strength(max(result.score.mean, least))
    # One large, tight cluster can carry the mean while the others are cuts through a tail.
    if strength == "strong" and _weakest(result) < _LEAST_OF_EACH:
        strength = "reasonable"
    return f"{clusters}, {_SEPARATIONS[strength]}"


def _weakest(result: Result) -> float:
    """The lowest mean silhouette of a cluster. A row that is alone in its cluster has none."""
    assert result.score is not None
    known = np.isfinite(result.score.values) & (result.sizes[result.point_labels] > 1)
    labels = result.point_labels[known]
    sums, counts = np.bincount(labels, result.score.values[known]), np.bincount(labels)
    return float((sums[counts > 0] / counts[counts > 0]).min())


def describe_silhouette(result: Result, graded: bool = True) -> str:
    """'Silhouette 0.79 (strong), 4% noise'. Noise is named, since leaving it out flatters."""
    share = result.noise / len(result.point_labels)
    noise = f", {percent(share)} noise" if share else ""
    if result.score is None:
        why = "under two clusters" if result.clusters < 2 else "every point is alone"
        return f"Silhouette undefined ({why}){noise}"
    mean, estimated = result.score.mean, result.score.estimated
    remarks = "; ".join([_strength(mean)] * graded + ["an estimate"] * estimated)
    return f"Silhouette {'about ' * estimated}{mean:.2f}{f' ({remarks})' * bool(remarks)}{noise}"


def _strength(mean: float) -> str:
    return next(word for least, word in _STRENGTHS if mean >= least)
