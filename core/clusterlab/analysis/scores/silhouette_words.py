"""A silhouette in words."""

from clusterlab.base.wording import percent
from clusterlab.results.result import Result

# After Kaufman and Rousseeuw's reading of the mean.
_STRENGTHS = ((0.7, "strong"), (0.5, "reasonable"), (0.25, "weak"), (-1.0, "very weak"))


def describe_silhouette(result: Result) -> str:
    """'Silhouette 0.79 (strong), 4% noise'. Noise is named, since leaving it out flatters."""
    share = result.noise / len(result.point_labels)
    noise = f", {percent(share)} noise" if share else ""
    if result.score is None:
        why = "under two clusters" if result.clusters < 2 else "every point is alone"
        return f"Silhouette undefined ({why}){noise}"
    mean = result.score.mean
    strength = next(word for least, word in _STRENGTHS if mean >= least)
    if result.score.estimated:
        return f"Silhouette about {mean:.2f} ({strength}; an estimate){noise}"
    return f"Silhouette {mean:.2f} ({strength}){noise}"
