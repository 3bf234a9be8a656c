"""The methods that go by a point's neighbors: DBSCAN, HDBSCAN and spectral clustering."""

import numpy as np

from clusterlab.algorithms.density.dbscan import DbscanFrame
from clusterlab.algorithms.scene import Scene
from clusterlab.algorithms.working import MOST_ROWS, Ball, Grid, Group, Link, Row, Working
from clusterlab.base.arrays import NOISE, Floats, Ints
from clusterlab.base.wording import count
from clusterlab.geometry.even_samples import forgiving
from clusterlab.teaching.explain.notation import figure


def dbscan(scene: Scene, point: int) -> Working:
    frame, distances = scene.frame, scene.distances(point)
    assert isinstance(frame, DbscanFrame)
    near = np.flatnonzero(distances <= forgiving(frame.eps, frame.space))
    needed, is_core = scene.result.parameters["min_samples"], frame.core()[point]
    census = (
        f"{count(len(near), 'point lies', 'points lie')} within eps = {figure(frame.eps)}, "
        f"itself included. {len(near):,} {'≥' if is_core else '<'} {needed:,} (min_samples), "
        f"so it is {'a' if is_core else 'not a'} core point."
    )
    marks = Group(near), Ball(point, frame.eps, count(len(near), "point"))
    working = Working((census,), marks, scene.ruler.note(point))
    if not is_core:
        working += _border_or_noise(scene, point, frame, distances)
    if (cluster := int(scene.labels[point])) >= 0:
        working += Working((f"{scene.title(cluster)} has reached it.",))
    elif frame.growth.labels[point] != NOISE:
        working += Working(("No cluster has reached it yet.",))
    return working


def hdbscan(scene: Scene, point: int) -> Working:
    distances, needed = scene.distances(point), scene.result.parameters["min_samples"]
    near, cluster = _nearest(distances, needed), int(scene.labels[point])
    core = float(distances[near[-1]])
    parts = (
        f"It takes a radius of {figure(core)} to hold {count(needed, 'point')}, itself included. "
        "That is its core distance: the smaller, the denser the spot.",
        "It belongs to no dense group that lasts, so it is noise."
        if cluster == NOISE
        else f"It belongs to a dense group that lasts: {scene.title(cluster)}.",
    )
    return Working(parts, (Group(near), Ball(point, core, figure(core))), scene.ruler.note(point))


def spectral(scene: Scene, point: int) -> Working:
    distances = scene.distances(point)
    # Identical rows count as one neighbor.
    some = _nearest(np.where(distances > 0, distances, np.inf), 50_000)
    some = some[distances[some] > 0]
    firsts = np.sort(np.unique(scene.points[some], axis=0, return_index=True)[1])
    near = some[firsts[: scene.result.parameters["neighbors"]]]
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


def _border_or_noise(scene: Scene, point: int, frame: DbscanFrame, distances: Floats) -> Working:
    if not frame.core().any():
        return Working(("There is no core point at all, so it is noise.",))
    anchor = int(np.where(frame.core(), distances, np.inf).argmin())
    gap, is_noise = figure(distances[anchor]), frame.growth.labels[point] == NOISE
    verdict = "beyond eps, so it is noise" if is_noise else "within eps, so it is a border point"
    sentence = f"The nearest core point ({scene.name(anchor)}) is {gap} away: {verdict}."
    return Working((sentence,), (Link(point, anchor, gap, strong=not is_noise),))


def _nearest(distances: Floats, amount: int) -> Ints:
    """Nearest first."""
    some = np.argpartition(distances, min(amount, len(distances)) - 1)[:amount]
    return some[np.argsort(distances[some], kind="stable")]
