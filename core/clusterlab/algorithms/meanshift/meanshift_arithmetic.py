"""Mean-shift: the window that started nearest to a point, and the mode that the point joins."""

import numpy as np

from clusterlab.algorithms.explained_step import ExplainedStep
from clusterlab.algorithms.worked_arithmetic import Ball, Group, Working
from clusterlab.base.wording import count, figure


def explain(step: ExplainedStep, point: int) -> Working:
    frame, radius = step.frame, step.settings["bandwidth"]
    if frame.centers is not None:
        verdict = f"It joins {step.title(int(step.labels[point]))}, whose mode is nearest."
        return Working((verdict,)) + step.nearest_center(point, frame.centers, "mode")

    paths = np.array([each.windows for each in (step.frames[0], step.before, frame)])
    _, start, end = paths[:, step.space.metric.paired(paths[0], step.points[[point]]).argmin()]
    inside = step.space.distances_from(start) <= step.space.forgiving(radius)
    held = np.flatnonzero(inside)
    holds = (
        f"The window that started nearest to it holds {count(len(held), 'point')} "
        f"within {figure(radius)} {step.unit}."
    )
    marks = Group(held), Ball(start, radius, count(len(held), "point"))
    if frame.step == "start":
        return Working((holds, "Step, to shift it to their mean."), marks)
    if np.array_equal(start, end) or not len(held):
        return Working((holds, "It has come to rest at their mean."), marks)
    mean = step.mean_of(inside @ step.points, len(held), start, end)
    return Working((f"{holds} It shifts to their mean.",), marks) + mean
