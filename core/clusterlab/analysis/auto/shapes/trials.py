"""Runs the ordinary methods on the sample, to find the settings that reproduce a sketch."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from sklearn.metrics import adjusted_rand_score

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.algorithms.work_limits import search_terms
from clusterlab.analysis.auto.shapes.point_sample import Sample
from clusterlab.analysis.auto.shapes.sketch import Sketch
from clusterlab.analysis.auto.shapes.steady_mixtures import sizable_groups
from clusterlab.base import work
from clusterlab.base.arrays import NOISE, Labels
from clusterlab.base.errors import Refusal
from clusterlab.geometry.search.neighbors import kth_distances

Plan = tuple[str, dict[str, Any]]
"""An algorithm, and its settings for the whole data."""

TOLERANCE = 0.01
"""A less familiar method must agree with the sketch this much better to be preferred."""

_MOST_SEARCH_TERMS = 2e10
"""Well under a minute of neighbor searches on the whole data."""
_MOST_SCALED_NEIGHBORS = 100
_CORE_SHARES = 1 - np.geomspace(0.3, 0.03, 7)
"""Between shapes that nearly touch, only a narrow range of radii works."""
_FINER_RADII = (0.96, 1.02, 1.04, 1.06, 1.09)
_ROW_COUNTS = ("min_samples", "min_cluster_size")


@dataclass(frozen=True, eq=False)
class Trial:
    algorithm: str
    settings: dict[str, Any]
    labels: Labels
    """(s,) in the order of the sample's rows."""

    @property
    def clusters(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def divides(self) -> bool:
        """Whether it has two clusters that are more than specks."""
        return len(sizable_groups(self.labels[self.labels != NOISE].astype(np.int64))) > 1

    def agreement(self, sketch: Sketch) -> float:
        """Adjusted Rand, with each noise row on its own: noise cannot stand in for a group."""
        labels = np.where(self.labels == NOISE, -1 - np.arange(len(self.labels)), self.labels)
        return float(adjusted_rand_score(sketch.labels[~sketch.strays], labels[~sketch.strays]))


def try_methods(sketch: Sketch, sample: Sample, seed: int) -> dict[Trial, float]:
    """Each trial's agreement with the sketch, up to one that no other could displace."""
    scores: dict[Trial, float] = {}
    for plan in chain(plans_for(sketch, sample), _finer_radii(scores, sample)):
        trial = attempt(plan, sample, seed)
        if trial and trial.divides:
            scores[trial] = trial.agreement(sketch)
            if scores[trial] >= 1 - TOLERANCE:
                break
    return scores


def best_trial(scores: dict[Trial, float]) -> Trial:
    """The most familiar of those that agree with the sketch about as well as any."""
    top = max(scores.values())
    return next(trial for trial, score in scores.items() if score >= top - TOLERANCE)


def attempt(plan: Plan, sample: Sample, seed: int) -> Trial | None:
    """The plan's result on the sample, or None if the method refuses."""
    algorithm, settings = plan
    work.report(f"Trying {ALGORITHMS[algorithm].title}")
    if ALGORITHMS[algorithm].takes("seed"):
        settings = {**settings, "seed": seed}
    scaled = {
        name: round(settings[name] * sample.share) for name in _ROW_COUNTS if name in settings
    }
    try:
        frame = ALGORITHMS[algorithm].last_frame(sample.space, **settings | scaled)
    except Refusal:
        return None
    return Trial(algorithm, settings, frame.labels()[sample.rows])


def plans_for(sketch: Sketch, sample: Sample) -> Iterator[Plan]:
    """What is worth trying and can run on the whole data, the most familiar methods first."""
    k, rows, columns = sketch.k, sample.whole_rows, sample.space.points.shape[1]
    is_whole = sample.share == 1
    yield "kmeans", {"k": k}
    for covariance in ("full", "tied", "diagonal"):
        yield "gmm", {"k": k, "covariance": covariance}
    if rows * search_terms(rows, columns) > _MOST_SEARCH_TERMS:
        return
    yield "hierarchical", {"k": k, "linkage": "ward"}
    # Chains of stray points that a sample lacks would mislead the laxer thresholds.
    for threshold in (0.3, 0.1, 0.5, 0.7) if is_whole else (0.3, 0.1):
        yield "genie", {"k": k, "gini_threshold": threshold}
    if is_whole:
        yield "hierarchical", {"k": k, "linkage": "single"}
    yield from _density_plans(sketch, sample)
    if is_whole:  # a fixed number of neighbors reaches less far among more rows
        for neighbors in (15, 6, 40):
            yield "spectral", {"k": k, "neighbors": neighbors}
    for spare in (1, 2):  # stray points can use up a cluster
        for threshold in (0.3, 0.1):
            yield "genie", {"k": k + spare, "gini_threshold": threshold}


def _density_plans(sketch: Sketch, sample: Sample) -> Iterator[Plan]:
    smallest = max(5, int(np.bincount(sketch.labels).min()) // 2)
    for neighbors in (5, 10, 20):
        if neighbors >= len(sample.rows):
            return
        min_samples = round(neighbors / sample.share)
        if min_samples <= _MOST_SCALED_NEIGHBORS:
            size = round(smallest / sample.share)
            yield "hdbscan", {"min_cluster_size": size, "min_samples": min_samples}
        radii = kth_distances(sample.space.index, np.arange(len(sample.rows)), neighbors)
        for eps in np.unique(np.quantile(radii, _CORE_SHARES)):
            if eps > 0:
                yield "dbscan", {"eps": float(f"{eps:.3g}"), "min_samples": min_samples}


def _finer_radii(scores: dict[Trial, float], sample: Sample) -> Iterator[Plan]:
    """Around DBSCAN's best radius so far: it does best just before two groups join."""
    tried = [trial for trial in scores if trial.algorithm == "dbscan"]
    if tried and sample.share == 1:  # on a sample, that point is not known so exactly
        settings = max(tried, key=scores.__getitem__).settings
        for factor in _FINER_RADII:
            yield "dbscan", settings | {"eps": float(f"{settings['eps'] * factor:.3g}")}


def other_readings(sketch: Sketch) -> Iterator[Plan]:
    """Plans with other numbers of clusters, to offer as runners-up."""
    for k in sketch.other_ks:
        yield "gmm", {"k": k, "covariance": "full"}
    for k in (sketch.k + 1, sketch.k - 1 if sketch.k > 2 else sketch.k + 2):
        yield "kmeans", {"k": k}
