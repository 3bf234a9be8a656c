"""DBSCAN: how crowded it is around a point."""

import numpy as np

from clusterlab.algorithms.density.dbscan_frame import DbscanFrame
from clusterlab.algorithms.explained_step import ExplainedStep
from clusterlab.algorithms.worked_arithmetic import Ball, Group, Link, Working
from clusterlab.base.arrays import NOISE, Floats
from clusterlab.base.wording import count, figure


def explain(step: ExplainedStep, point: int) -> Working:
    (frame, _), distances = step.own_frames(DbscanFrame), step.distances(point)
    near = np.flatnonzero(distances <= step.space.forgiving(frame.radius))
    needed, is_core = step.settings["min_samples"], frame.core()[point]
    census = (
        f"{count(len(near), 'point lies', 'points lie')} within eps = {figure(frame.radius)}, "
        f"itself included. {len(near):,} {'≥' if is_core else '<'} {needed:,} (min_samples), "
        f"so it is {'a' if is_core else 'not a'} core point."
    )
    marks = Group(near), Ball(point, frame.radius, count(len(near), "point"))
    working = Working((census,), marks, step.units_note(point))
    if not is_core:
        working += _border_or_noise(step, point, frame, distances)
    if (cluster := int(step.labels[point])) >= 0:
        working += Working((f"{step.title(cluster)} has reached it.",))
    elif frame.growth.labels[point] != NOISE:
        working += Working(("No cluster has reached it yet.",))
    return working


def _border_or_noise(
    step: ExplainedStep, point: int, frame: DbscanFrame, distances: Floats
) -> Working:
    if not frame.core().any():
        return Working(("There is no core point at all, so it is noise.",))
    anchor = int(np.where(frame.core(), distances, np.inf).argmin())
    gap, is_noise = figure(distances[anchor]), frame.growth.labels[point] == NOISE
    verdict = "beyond eps, so it is noise" if is_noise else "within eps, so it is a border point"
    sentence = f"The nearest core point ({step.name(anchor)}) is {gap} away: {verdict}."
    return Working((sentence,), (Link(point, anchor, gap, strong=not is_noise),))
