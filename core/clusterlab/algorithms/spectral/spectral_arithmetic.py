"""Spectral clustering: the neighbors that a point is linked to."""

import numpy as np

from clusterlab.algorithms.explained_step import ExplainedStep, nearest_first
from clusterlab.algorithms.worked_arithmetic import MOST_ROWS, Grid, Group, Row, Working
from clusterlab.base.wording import count


def explain(step: ExplainedStep, point: int) -> Working:
    distances = step.distances(point)
    # Identical rows count as one neighbor.
    some = nearest_first(np.where(distances > 0, distances, np.inf), 50_000)
    some = some[distances[some] > 0]
    firsts = np.sort(np.unique(step.space.embedded[some], axis=0, return_index=True)[1])
    near = some[firsts[: step.settings["neighbors"]]]
    votes, own = np.bincount(step.labels[near]), int(step.labels[point])
    rows = tuple(
        Row(step.title(cluster), (f"{votes[cluster]:,}",), cluster, wins=cluster == own)
        for cluster in np.argsort(-votes, kind="stable")[:MOST_ROWS].tolist()
        if votes[cluster]
    )
    verdict = (
        f"It is linked to its {count(len(near), 'nearest neighbor')}, and is in "
        f"{step.title(own)}. The cuts between clusters go where links are few and long."
    )
    return Working((verdict, Grid(("Cluster", "Links"), rows)), (Group(near, hub=point),))
