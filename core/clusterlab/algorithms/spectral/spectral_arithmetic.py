"""Spectral clustering: a point's links, its place in the embedding, and its centroid there."""

import numpy as np

from clusterlab.algorithms.center_frame import NearestCenterFrame
from clusterlab.algorithms.explained_step import ExplainedStep, nearest_first
from clusterlab.algorithms.spectral.spectral_frames import Cut, SpectralFrame
from clusterlab.algorithms.worked_arithmetic import MOST_ROWS, Grid, Group, Row, Working
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.wording import count, figure, percent

_MOST_COORDINATES = 4


def explain(step: ExplainedStep, point: int) -> Working:
    frame, _ = step.own_frames(SpectralFrame)
    linked, weights = _links_of(frame.cut, point)
    web = Working(marks=(Group(linked, hub=point),))
    if frame.step == "link":
        return _walk(step, point, linked, weights) + web
    if frame.step == "result":
        return _votes(step, point, linked) + web
    if not frame.cut.grouping:
        return _island(frame.cut, point)
    if frame.inner is None:
        return _coordinates(frame.cut, point, linked, weights) + web
    return _centroids(step, point, frame.inner, int(frame.cut.sorted_rows[point]))


def _links_of(cut: Cut, point: int) -> tuple[Ints, Floats]:
    """The points at their other ends, and their weights. Identical rows count as one neighbor."""
    leaf = cut.distinct.of_row[point]
    row = cut.graph[[leaf]].tocoo()
    others = (row.col != leaf) & (row.data > 0)
    return cut.distinct.first_rows()[row.col[others]], row.data[others]


def _walk(step: ExplainedStep, point: int, linked: Ints, weights: Floats) -> Working:
    strongest = np.argsort(-weights, kind="stable")[:MOST_ROWS]
    distances = step.space.metric.paired(step.points[linked[strongest]], step.points[[point]])
    rows = tuple(
        Row(step.name(other), (figure(distance), percent(weight / weights.sum())))
        for other, distance, weight in zip(
            linked[strongest], distances, weights[strongest], strict=True
        )
    )
    rest = len(linked) - len(rows)
    sentence = (
        f"It has {count(len(linked), 'link')}: to its own nearest, and from points that have it "
        "among theirs. A random walk leaves it along one, and likes the short ones best."
    )
    grid = Grid(("To", "Distance", "Chance"), rows, f"and {rest:,} weaker" * bool(rest))
    return Working((sentence, grid), units=step.units_note(None))


def _island(cut: Cut, point: int) -> Working:
    ranks = cut.ranks[cut.distinct.of_row]
    size = int(np.count_nonzero(ranks == ranks[point]))
    sentence = (
        f"A random walk from it reaches {count(size, 'point')}, and never any other. "
        "To the walk they are all alike, so they share one spot."
    )
    return Working((sentence,))


def _coordinates(cut: Cut, point: int, linked: Ints, weights: Floats) -> Working:
    first = cut.grouping[0]
    # In one unbroken web, the first eigenvector is the same for every point.
    modes = np.arange(int(cut.parts == 1), first.space.points.shape[1])[:_MOST_COORDINATES]
    own, *others = first.space.points[cut.sorted_rows[[point, *linked]]].round(9)
    around = weights @ np.reshape(others, (-1, len(own))) / (weights.sum() or 1.0)
    rows = tuple(
        Row(f"Eigenvector {mode + 1}", (figure(own[mode], 3), figure(around[mode], 3)))
        for mode in modes.tolist()
    )
    sentence = (
        "An eigenvector gives each point a number that is close to the mean over its links. "
        "These numbers are its new place, so linked points land together."
    )
    sentence += " Eigenvector 1 is the same for every point." * (cut.parts == 1)
    return Working((sentence, Grid(("", "Its own", "Its links' mean"), rows)))


def _centroids(step: ExplainedStep, point: int, inner: NearestCenterFrame, row: int) -> Working:
    distances = np.linalg.norm(inner.centers - inner.space.points[row], axis=1)
    cluster, rows = int(step.labels[point]), []
    for own in nearest_first(distances, MOST_ROWS).tolist():
        number = step.number(own)
        rows.append(Row(step.title(number), (figure(distances[own]),), number, number == cluster))
    verdict = f"It is in {step.title(cluster)}." if cluster >= 0 else "It has no cluster yet."
    note = "These distances are in the embedding, of which the canvas is a flat view."
    return Working((verdict, Grid(("Centroid", "Distance"), tuple(rows)), note))


def _votes(step: ExplainedStep, point: int, linked: Ints) -> Working:
    votes, own = np.bincount(step.labels[linked]), int(step.labels[point])
    rows = tuple(
        Row(step.title(cluster), (f"{votes[cluster]:,}",), cluster, wins=cluster == own)
        for cluster in np.argsort(-votes, kind="stable")[:MOST_ROWS].tolist()
        if votes[cluster]
    )
    verdict = (
        f"It has {count(len(linked), 'link')}, and is in {step.title(own)}. "
        "The cuts between clusters go where links are few and long."
    )
    return Working((verdict, Grid(("Cluster", "Links"), rows)))
