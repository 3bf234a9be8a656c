"""k-medoids: why a point joins a medoid, and what a swap does to the total distance."""

import math
from collections.abc import Mapping

import numpy as np

from clusterlab.algorithms.center_frame import explain_assignment
from clusterlab.algorithms.explained_step import ExplainedStep
from clusterlab.algorithms.frame import Frame
from clusterlab.algorithms.worked_arithmetic import MOST_ROWS, Grid, Link, Row, Sum, Working
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.wording import count, figure
from clusterlab.geometry.distances.packed_points import rank_centers


def explain_step(step: ExplainedStep) -> Working:
    frame, medoids = step.frame, _medoids(step.frame)
    if frame.step == "choose":
        names = {own: (step.name(int(row)),) for own, row in enumerate(medoids)}
        return Working(("A medoid is one of the points.", _grid(step, ("Medoid",), names)))
    if frame.step == "swap" and not frame.stop:
        return _swap(step)
    sums = np.bincount(frame.labels(), _distances(step, medoids), len(medoids))
    cells = {own: (step.name(int(row)), figure(sums[own])) for own, row in enumerate(medoids)}
    terms = [figure(sums[own]) for own in sorted(cells, key=step.number)]
    if len(terms) > MOST_ROWS:
        terms[MOST_ROWS:] = ["…"]
    parts = (
        "The total distance adds up every point's distance to its medoid.",
        _grid(step, ("Medoid", "Distances"), cells),
        Sum(" + ".join(terms), figure(sums.sum())),
    )
    return Working(parts, units=step.units_note(None))


def explain_point(step: ExplainedStep, point: int) -> Working:
    frame, medoids = step.frame, _medoids(step.frame)
    if frame.step == "assign":
        return explain_assignment(step, point, "medoid")
    if frame.step == "swap" and not frame.stop:
        return _swap(step) + _share(step, point)
    if point in medoids:
        title = step.title(step.number(int(np.argmax(medoids == point))))
        return Working((f"It is the medoid of {title}.",))
    if frame.step == "choose":
        return Working(("It has no cluster yet. Step, to measure it against each medoid.",))
    return _trial(step, point)


def _swap(step: ExplainedStep) -> Working:
    old, new = _medoids(step.before), _medoids(step.frame)
    pairs = {int(own): (int(old[own]), int(new[own])) for own in np.flatnonzero(old != new)}
    names = {own: (step.name(left), step.name(came)) for own, (left, came) in pairs.items()}
    arrows = tuple(Link(left, came, arrow=True) for left, came in pairs.values())
    swaps = Working((_grid(step, ("Old medoid", "New medoid"), names),), arrows)
    return swaps + _comparison(step, old, new)


def _trial(step: ExplainedStep, point: int) -> Working:
    """The swap that a student would try: this point for its own medoid."""
    old, own = _medoids(step.frame), int(step.frame.labels()[point])
    new = old.copy()
    new[own] = point
    title = step.title(step.number(own))
    idea = f"Suppose that it replaced {step.name(int(old[own]))} as the medoid of {title}."
    arrow = Link(int(old[own]), point, strong=False, arrow=True)
    return Working((idea,), (arrow,)) + _comparison(step, old, new)


def _comparison(step: ExplainedStep, old: Ints, new: Ints) -> Working:
    """The total distance to two sets of medoids, and who gains and loses."""
    before, after = _distances(step, old), _distances(step, new)
    changes = np.where(np.isclose(after, before, rtol=1e-9, atol=0), 0, after - before)
    gain, loss = -changes[changes < 0].sum(), changes[changes > 0].sum()
    # Enough digits to tell the two totals apart.
    share = abs(gain - loss) / (before.sum() or 1)
    digits = 4 if share < 1e-10 else max(4, 2 - math.floor(math.log10(share)))
    was, becomes = figure(before.sum(), digits), figure(after.sum(), digits)
    gained, lost = figure(gain, digits), figure(loss, digits)
    rows = (
        Row("Nearer", (f"{(changes < 0).sum():,}", gained)),
        Row("Farther", (f"{(changes > 0).sum():,}", lost)),
    )
    parts = (
        Grid(("To a medoid", "Points", "Total change"), rows),
        "The total distance, with each point at its nearest medoid:",
        Sum(f"{was} − {gained} + {lost}", becomes),
    )
    return Working(parts, units=step.units_note(None))


def _share(step: ExplainedStep, point: int) -> Working:
    """One point's part in a swap."""
    words, links = [], []
    for frame in step.before, step.frame:
        medoids = _medoids(frame)
        distances = step.space.metric.paired(step.points[medoids], step.points[[point]])
        row, text = int(medoids[distances.argmin()]), figure(distances.min())
        words.append(f"{step.name(row)}, at {text}")
        links.append(Link(point, row, text, strong=frame is step.frame))
    if words[0] == words[1]:
        return Working((f"This point's nearest medoid is still {words[1]}.",), (links[1],))
    sentence = f"This point's nearest medoid was {words[0]}, and is now {words[1]}."
    return Working((sentence,), tuple(links))


def _grid(
    step: ExplainedStep, header: tuple[str, ...], cells: Mapping[int, tuple[str, ...]]
) -> Grid:
    """A row for each of the algorithm's own labels in `cells`."""
    numbered = sorted((step.number(own), texts) for own, texts in cells.items())
    rows = tuple(Row(step.title(number), texts, number) for number, texts in numbered[:MOST_ROWS])
    rest = f"and {count(len(cells) - len(rows), 'more cluster')}" if len(cells) > len(rows) else ""
    return Grid(("Cluster", *header), rows, rest)


def _distances(step: ExplainedStep, medoids: Ints) -> Floats:
    """(n,) from each point to the nearest."""
    points, metric = step.space.embedded, step.space.metric
    powered = rank_centers(points, points[medoids], metric.power)[1]
    return metric.distances(powered ** (1 / metric.power))


def _medoids(frame: Frame) -> Ints:
    assert frame.center_rows is not None
    return frame.center_rows
