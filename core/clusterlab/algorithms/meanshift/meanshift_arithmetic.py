"""Mean-shift: the window that started nearest to a point, and the mode that the point joins."""

import numpy as np

from clusterlab.algorithms.scene import Scene
from clusterlab.algorithms.working import Ball, Group, Working
from clusterlab.base.wording import count, figure


def explain(scene: Scene, point: int) -> Working:
    frame, radius = scene.frame, scene.settings["bandwidth"]
    if frame.centers is not None:
        verdict = f"It joins {scene.title(int(scene.labels[point]))}, whose mode is nearest."
        return Working((verdict,)) + scene.nearest_center(point, frame.centers, "mode")

    first, earlier, windows = (each.windows for each in (scene.frames[0], scene.before, frame))
    assert first is not None
    assert earlier is not None
    assert windows is not None
    window = int(scene.space.metric.paired(first, scene.points[[point]]).argmin())
    start, end = earlier[window], windows[window]
    inside = scene.space.distances_from(start) <= scene.space.forgiving(radius)
    held = np.flatnonzero(inside)
    holds = (
        f"The window that started nearest to it holds {count(len(held), 'point')} "
        f"within {figure(radius)} {scene.unit}."
    )
    marks = Group(held), Ball(start, radius, count(len(held), "point"))
    if frame.step == "start":
        return Working((holds, "Step, to shift it to their mean."), marks)
    if np.array_equal(start, end) or not len(held):
        return Working((holds, "It has come to rest at their mean."), marks)
    mean = scene.mean_of(inside @ scene.points, len(held), start, end)
    return Working((f"{holds} It shifts to their mean.",), marks) + mean
