"""Choose k: run for each k in a range, and judge the runs by one criterion or another."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from clusterlab.algorithms.algorithm import Algorithm
from clusterlab.analysis.scores.scatter import Scatter, scatter_of
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import K, Positions, Settings, without
from clusterlab.base.work import report
from clusterlab.features.matrix import Features
from clusterlab.features.pca import principal_axes
from clusterlab.geometry.metrics import EUCLIDEAN, Metric
from clusterlab.geometry.silhouettes.joint_silhouettes import joint_silhouettes, worth_joining
from clusterlab.geometry.space import Space
from clusterlab.results.result import Result
from clusterlab.results.running import run

GAP_REFERENCES = 10
GAP_REFERENCE_ROWS = 3000
_JOINED_CLUSTERS = 128
"""Silhouettes that are measured together hold a sum for each row and each of their clusters."""


@dataclass(frozen=True)
class Reading:
    value: float
    error: float = 0.0


Readings = Mapping[int, Reading]
Row = tuple[int, dict[str, Reading | None]]
"""A k, and its reading by each criterion's key."""


@dataclass(frozen=True)
class Criterion:
    key: str
    title: str
    advice: str
    measure: Callable[[Result], Reading | None]
    best: Callable[[Readings], int]
    on_request: bool = False
    """Only for an algorithm that lists it among its criteria."""
    straight_only: bool = False
    """It is made of means and squares, which mean nothing under another distance."""
    why_undefined: str = ""
    """To be said if a k has no reading."""


class Sweep:
    """The runs of one algorithm over k, kept so that another criterion costs no new runs."""

    def __init__(self, features: Features, algorithm: Algorithm, settings: Settings) -> None:
        if not algorithm.takes(K.name):
            raise Refusal(f"{algorithm.title} finds the number of clusters itself: it has no k.")
        self._features, self._algorithm = features, algorithm
        self._settings = without_k(algorithm, settings)
        self._results: dict[int, Result] = {}
        self._silhouettes: dict[int, Reading] = {}

    def readings(self, first: int, last: int, criteria: Sequence[Criterion]) -> Iterator[Row]:
        """For each k. Silhouettes that would each take long wait, to be measured together."""
        joined = _SILHOUETTE in criteria and worth_joining(self._features.space)
        waiting: dict[int, Result] = {}
        try:
            for k, result in self.results(first, last):
                waiting[k] = result
                if not joined or sum(waiting) >= _JOINED_CLUSTERS:
                    ready, waiting = waiting, {}
                    yield from self._rows(ready, criteria)
        except Refusal:
            yield from self._rows(waiting, criteria)
            raise
        yield from self._rows(waiting, criteria)

    def _rows(self, results: dict[int, Result], criteria: Sequence[Criterion]) -> Iterator[Row]:
        joined = {
            k: result.point_labels
            for k, result in results.items()
            if k not in self._silhouettes
            and np.count_nonzero(result.sizes) > 1
            and not result.noise
        }
        if len(joined) > 1:
            means = joint_silhouettes(self._features.space, list(joined.values()))
            self._silhouettes.update(zip(joined, map(Reading, means), strict=True))
        for k, result in results.items():
            known = {_SILHOUETTE.key: self._silhouettes.get(k)}
            yield k, {own.key: known.get(own.key) or own.measure(result) for own in criteria}

    def results(self, first: int, last: int) -> Iterator[tuple[int, Result]]:
        """Ends early where the data has no more distinct rows."""
        if first > last:
            raise Refusal(f"The range of k is empty: {first} is above {last}.")
        for k in range(first, last + 1):
            report(f"Trying k = {k}", (k - first) / (last + 1 - first))
            try:
                self._features.space.require_distinct(k)
            except Refusal:
                if k == first:
                    raise
                return
            if k not in self._results:
                whole = run(self._features, self._algorithm, {**self._settings, K.name: k})
                self._results[k] = replace(whole, frames=whole.frames[-1:])
            yield k, self._results[k]


def without_k(algorithm: Algorithm, settings: Settings) -> Settings:
    return without(settings, K.name, *algorithm.names_of(Positions))


def criteria_for(algorithm: Algorithm, metric: Metric) -> list[Criterion]:
    """The usual one for this algorithm first."""
    own = [CRITERIA[key] for key in algorithm.criteria]
    common = (c for c in CRITERIA.values() if not c.on_request and c not in own)
    return [c for c in (*own, *common) if metric is EUCLIDEAN or not c.straight_only]


def edge_note(best: int, first: int, last: int) -> str:
    """A warning if a better k may lie outside the range that was tried."""
    if best == last > first:
        return f"k = {best} is at the edge of the range: a larger k may be better still."
    if best == first > 2:
        return f"k = {best} is at the edge of the range: a smaller k may be better still."
    if best == first == 2:
        return "k = 2 is at the edge of the range: the data may also be one group."
    return ""


def _silhouette(result: Result) -> Reading | None:
    return None if result.silhouette is None else Reading(result.silhouette)


def _index(index: Callable[[Scatter], float]) -> Callable[[Result], Reading | None]:
    def measure(result: Result) -> Reading | None:
        rows = len(result.point_labels)
        if not 1 < result.clusters < rows or result.clusters > K.high:  # k² in memory
            return None
        return Reading(index(scatter_of(result)))

    return measure


def _information(key: str, cost: Callable[[int], float]) -> Criterion:
    def measure(result: Result) -> Reading | None:
        final = result.final
        if final.free_parameters is None or final.objective is None or final.collapsed:
            return None
        penalty = final.free_parameters * cost(len(result.point_labels))
        return Reading(penalty - 2 * final.objective)

    title = key.upper()
    why = (
        f"{title} is undefined where a component has too few rows for its shape. "
        "Try a simpler shape, or principal components."
    )
    return Criterion(
        key, title, "Lower is better.", measure, _lowest, on_request=True, why_undefined=why
    )


def _gap(result: Result) -> Reading | None:
    """Tibshirani, Walther and Hastie (2001), with the reference box along the principal axes."""
    features, own = result.features, scatter_of(result).inertia
    rows = min(len(features.points), GAP_REFERENCE_ROWS)
    if own <= 0 or result.clusters >= rows:
        return None
    turned = features.points @ principal_axes(features.points)[0].T
    random = np.random.default_rng(0)
    logs = []
    for _ in range(GAP_REFERENCES):
        even = (random.random((rows, turned.shape[1])) - 0.5) * np.ptp(turned, axis=0)
        reference = replace(features, space=Space(even), rows=np.arange(rows))
        clustered = run(reference, result.algorithm, result.given)
        logs.append(np.log(scatter_of(clustered).inertia / rows))
    gap = np.mean(logs) - np.log(own / len(turned))
    return Reading(float(gap), float(np.std(logs) * np.sqrt(1 + 1 / GAP_REFERENCES)))


def _highest(readings: Readings) -> int:
    return max(readings, key=lambda k: readings[k].value)


def _lowest(readings: Readings) -> int:
    return min(readings, key=lambda k: readings[k].value)


def _first_near_highest(readings: Readings) -> int:
    top = readings[_highest(readings)]
    return min(k for k, reading in readings.items() if reading.value >= top.value - top.error)


def _elbow(readings: Readings) -> int:
    """Where log inertia lies farthest below the straight line between the two ends."""
    ks = np.array(sorted(readings))
    values = np.array([readings[k].value for k in ks])
    logs = np.log(values + (values[0] or 1.0) * 1e-9)
    return int(ks[(np.interp(ks, ks[[0, -1]], logs[[0, -1]]) - logs).argmax()])


_SILHOUETTE = Criterion("silhouette", "Silhouette", "Higher is better.", _silhouette, _highest)
CRITERIA = {
    criterion.key: criterion
    for criterion in (
        _SILHOUETTE,
        Criterion(
            "inertia",
            "Elbow (inertia)",
            "Look for where the bars stop falling fast.",
            lambda result: Reading(scatter_of(result).inertia),
            _elbow,
        ),
        Criterion(
            "calinski_harabasz",
            "Calinski-Harabasz",
            "Higher is better.",
            _index(Scatter.calinski_harabasz),
            _highest,
            straight_only=True,
        ),
        Criterion(
            "davies_bouldin",
            "Davies-Bouldin",
            "Lower is better.",
            _index(Scatter.davies_bouldin),
            _lowest,
            straight_only=True,
        ),
        Criterion(
            "gap",
            "Gap statistic",
            "Best is the first k within one error of the highest.",
            _gap,
            _first_near_highest,
            straight_only=True,
        ),
        _information("bic", np.log),
        _information("aic", lambda _: 2.0),
    )
}
