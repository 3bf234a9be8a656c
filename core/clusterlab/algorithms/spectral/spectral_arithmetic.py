"""Spectral clustering: the neighbors that a point is linked to."""

import numpy as np

from clusterlab.algorithms.scene import Scene, nearest_first
from clusterlab.algorithms.working import MOST_ROWS, Grid, Group, Row, Working
from clusterlab.base.wording import count


def explain(scene: Scene, point: int) -> Working:
    distances = scene.distances(point)
    # Identical rows count as one neighbor.
    some = nearest_first(np.where(distances > 0, distances, np.inf), 50_000)
    some = some[distances[some] > 0]
    firsts = np.sort(np.unique(scene.space.embedded[some], axis=0, return_index=True)[1])
    near = some[firsts[: scene.settings["neighbors"]]]
    votes, own = np.bincount(scene.labels[near]), int(scene.labels[point])
    rows = tuple(
        Row(scene.title(cluster), (f"{votes[cluster]:,}",), cluster, wins=cluster == own)
        for cluster in np.argsort(-votes, kind="stable")[:MOST_ROWS].tolist()
        if votes[cluster]
    )
    verdict = (
        f"It is linked to its {count(len(near), 'nearest neighbor')}, and is in "
        f"{scene.title(own)}. The cuts between clusters go where links are few and long."
    )
    return Working((verdict, Grid(("Cluster", "Links"), rows)), (Group(near, hub=point),))
