"""Which cluster a new point would join, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import NOISE, Floats, Labels
from clusterlab.base.wording import number, percent
from clusterlab.results.numbering import renumber
from clusterlab.results.result import Result


@dataclass(frozen=True, eq=False)
class Probe:
    cluster: int
    """Or NOISE."""
    values: Floats
    """(k,) by cluster number; empty if the model gives no reason."""
    sentence: str
    are_chances: bool = False
    """`values` are probabilities, and not distances."""


def probe(result: Result, point: Floats, titles: Sequence[str] = ()) -> Probe:
    """For a (d,) point in the clustered space. `titles` are what to call the clusters."""
    titles = titles or [f"Cluster {cluster}" for cluster in range(result.clusters)]
    model, metric = result.final.model(), result.features.metric
    if not result.clusters:
        return Probe(NOISE, np.empty(0), "Noise: there is no cluster to join.")
    if not metric.can_measure(point[None])[0]:
        return Probe(NOISE, np.empty(0), f"It is {metric.unmeasurable}.")
    cluster = int(result.label_points(point[None])[0])
    if (table := model.probabilities(point[None])) is not None:
        chances = table[0, np.argsort(result.numbers)]
        sentence = f"Joins {titles[cluster]}, with a probability of {percent(chances[cluster], 1)}."
        if (rival := _runner_up(-chances, cluster)) is not None:
            sentence += f" Next is {titles[rival]}, with {percent(chances[rival], 1)}."
        return Probe(cluster, chances, sentence, are_chances=True)
    if (neighbors := model.neighbors(point)) is None:
        sentence = "Noise." if cluster == NOISE else f"Joins {titles[cluster]}."
        return Probe(cluster, np.empty(0), sentence)
    return _by_distance(result, cluster, *neighbors, titles)


def _by_distance(
    result: Result, cluster: int, own_labels: Labels, to_all: Floats, titles: Sequence[str]
) -> Probe:
    algorithm, unit = result.algorithm, result.features.radius_unit
    labels, reach = renumber(own_labels, result.numbers), result.final.model().farthest
    distances = np.full(result.clusters, np.inf)
    np.minimum.at(distances, labels[labels != NOISE], to_all[labels != NOISE])
    has_centers = result.final.centers is not None
    what = algorithm.center_noun if has_centers else f"nearest {algorithm.neighbor_noun}"
    if cluster != NOISE:
        sentence = (
            f"Joins {titles[cluster]}: its {what} is {number(distances[cluster])} {unit} away."
        )
        if (rival := _runner_up(distances, cluster)) is not None:
            sentence += f" Next is {titles[rival]}, at {number(distances[rival])}."
    elif distances.min() > reach:
        sentence = (
            f"Noise: the {what}, in {titles[int(distances.argmin())]}, is "
            f"{number(distances.min())} {unit} away, beyond the reach of {number(reach)}."
        )
    else:
        sentence = f"Noise, as is the {what}, {number(to_all.min())} {unit} away."
    return Probe(cluster, distances, sentence)


def _runner_up(distances: Floats, winner: int) -> int | None:
    return next((int(cluster) for cluster in np.argsort(distances) if cluster != winner), None)
