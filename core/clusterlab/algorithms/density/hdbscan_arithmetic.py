"""HDBSCAN: a point's core distance, its link, when it drops out, and why a group is chosen."""

import numpy as np

from clusterlab.algorithms.density.excess_of_mass import stability_below
from clusterlab.algorithms.density.hdbscan_frames import HdbscanFrame
from clusterlab.algorithms.explained_step import ExplainedStep, nearest_first
from clusterlab.algorithms.worked_arithmetic import (
    MOST_ROWS,
    Ball,
    Grid,
    Group,
    Link,
    Row,
    Sum,
    Working,
)
from clusterlab.base.arrays import NOISE, Ints
from clusterlab.base.wording import count, figure

_STABILITY = (
    "A group's stability adds up, over its points, how long each stays in it (in 1 / distance). "
    "It is kept unless its parts together have more."
)


def explain(step: ExplainedStep, point: int) -> Working:
    frame, _ = step.own_frames(HdbscanFrame)
    leaf = int(frame.reachability.distinct.of_row[point])
    match frame.step:
        case "core":
            return _core_distance(step, point)
        case "link":
            return _link(step, point, frame, leaf)
        case "cut":
            return _exit(step, point, frame, leaf)
    if (cluster := int(frame.labels()[point])) == NOISE:
        verdict = "It dropped out before any of the chosen groups began, so it is noise."
        return Working((verdict,)) + _core_distance(step, point)
    verdict = f"It was in {step.title(step.number(cluster))} when that began, so it belongs to it."
    return Working((verdict, _stabilities(step, np.array([cluster])), _STABILITY))


def explain_choice(step: ExplainedStep) -> Working:
    frame, _ = step.own_frames(HdbscanFrame)
    if frame.stop is None or not len(chosen := frame.condensed.tree.chosen):
        return Working()
    largest = np.argsort(-frame.condensed.tree.sizes[chosen], kind="stable")
    return Working((_stabilities(step, largest), _STABILITY))


def _core_distance(step: ExplainedStep, point: int) -> Working:
    distances, needed = step.distances(point), step.settings["min_samples"]
    near = nearest_first(distances, needed)
    core = float(distances[near[-1]])
    sentence = (
        f"It takes a radius of {figure(core)} to hold {count(needed, 'point')}, itself included. "
        "That is its core distance: the smaller, the denser the spot."
    )
    marks = Group(near), Ball(point, core, figure(core))
    return Working((sentence,), marks, step.units_note(point))


def _link(step: ExplainedStep, point: int, frame: HdbscanFrame, leaf: int) -> Working:
    own = frame.reachability
    links, sides = np.nonzero(own.ends == leaf)
    if not len(links):
        return Working(("All the points are on one spot, so there is nothing to link.",))
    neighbor = int(own.ends[links[0], 1 - sides[0]])
    other, length = int(own.distinct.first_rows()[neighbor]), figure(own.tree.heights[links[0]])
    cores = own.cores[[leaf, neighbor]]
    terms = step.space.metric.paired(step.points[[point]], step.points[[other]])[0], *cores
    parts = (
        f"Its shortest link goes to {step.name(other)}. The length is the largest of their "
        "distance and their two core distances:",
        Sum(f"max({', '.join(map(figure, terms))})", length),
        "So a point in a sparse spot has only long links, and they are cut first.",
    )
    marks = Ball(point, cores[0]), Ball(other, cores[1]), Link(point, other, length)
    return Working(parts, marks, step.units_note(point))


def _exit(step: ExplainedStep, point: int, frame: HdbscanFrame, leaf: int) -> Working:
    tree, threshold = frame.condensed
    assert threshold is not None
    needed = (
        f"It takes links of up to {figure(tree.exits[leaf])} to keep it in a group of "
        f"{count(step.settings['min_cluster_size'], 'row')} or more. "
        f"The threshold is {figure(threshold)}"
    )
    if (cluster := int(step.labels[point])) == NOISE:
        return Working((f"{needed}, so it has dropped out.",), units=step.units_note(None))
    members = step.members(cluster)
    verdict = f"{needed}, so it is still in {step.title(cluster)}, which has {len(members):,}."
    return Working((verdict,), (Group(members, cluster=cluster),), step.units_note(None))


def _stabilities(step: ExplainedStep, clusters: Ints) -> Grid:
    """Of the first few of these clusters, against the best that their parts can reach."""
    tree = step.own_frames(HdbscanFrame)[0].condensed.tree
    of_parts, rows = stability_below(tree.parents, tree.stabilities), []
    for own in clusters[:MOST_ROWS].tolist():
        group, cluster = tree.chosen[own], step.number(own)
        parts = _amount(of_parts[group]) if len(tree.children(group)) else "has none"
        rows.append(Row(step.title(cluster), (_amount(tree.stabilities[group]), parts), cluster))
    rest = len(clusters) - len(rows)
    return Grid(("Kept", "Stability", "Its parts"), tuple(rows), f"and {rest:,} more" * bool(rest))


def _amount(stability: float) -> str:
    """No threshold takes a pile of identical rows apart."""
    return figure(stability) if np.isfinite(stability) else "endless"
