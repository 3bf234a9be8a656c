"""Mean-shift: the window that started nearest to a point, and the mode that the point joins."""

import numpy as np

from clusterlab.algorithms.center_arithmetic import mean_of, nearest_center
from clusterlab.algorithms.meanshift.meanshift import MeanShiftFrame
from clusterlab.algorithms.scene import Scene, lengths_from
from clusterlab.algorithms.working import Ball, Group, Working
from clusterlab.base.wording import count
from clusterlab.geometry.even_samples import forgiving
from clusterlab.teaching.explain.notation import figure


def explain(scene: Scene, point: int) -> Working:
    first, before, frame = scene.result.frames[0], scene.before, scene.frame
    assert isinstance(first, MeanShiftFrame)
    assert isinstance(before, MeanShiftFrame)
    assert isinstance(frame, MeanShiftFrame)
    if frame.centers is not None:
        verdict = f"It joins {scene.title(int(scene.labels[point]))}, whose mode is nearest."
        return Working((verdict,)) + nearest_center(scene, point, frame.centers, "mode")

    window = int(lengths_from(scene.points[point], first.windows).argmin())
    start, end = before.windows[window], frame.windows[window]
    inside = lengths_from(start, scene.points) <= forgiving(
        frame.bandwidth, scene.result.features.space
    )
    held = np.flatnonzero(inside)
    holds = (
        f"The window that started nearest to it holds {count(len(held), 'point')} "
        f"within {figure(frame.bandwidth)} {scene.result.features.radius_unit}."
    )
    marks = Group(held), Ball(start, frame.bandwidth, count(len(held), "point"))
    if frame.step == "start":
        return Working((holds, "Step, to shift it to their mean."), marks)
    if np.array_equal(start, end) or not len(held):
        return Working((holds, "It has come to rest at their mean."), marks)
    mean = mean_of(scene, inside @ scene.points, len(held), start, end)
    return Working((f"{holds} It shifts to their mean.",), marks) + mean
