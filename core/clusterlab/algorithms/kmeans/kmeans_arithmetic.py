"""k-means: why a point joins a centroid, and where that centroid goes."""

import numpy as np

from clusterlab.algorithms.center_frame import NearestCenterFrame, explain_assignment
from clusterlab.algorithms.scene import Scene
from clusterlab.algorithms.working import Group, Link, Working
from clusterlab.base.wording import count
from clusterlab.geometry.metrics import COSINE


def explain(scene: Scene, point: int) -> Working:
    frame, before = scene.own_frames(NearestCenterFrame)
    match frame.step:
        case "start":
            return Working(("It has no cluster yet. Step, to measure it against each centroid.",))
        case "assign":
            return explain_assignment(scene, point, "centroid")
        case "move":
            return _move(scene, point, frame, before)
        case _:
            return _relocation(scene, frame, before)


def _move(
    scene: Scene, point: int, frame: NearestCenterFrame, before: NearestCenterFrame
) -> Working:
    cluster, own = int(scene.labels[point]), int(frame.labels()[point])
    members, end = scene.members(cluster), frame.centers[own]
    parts = [
        f"The centroid of {scene.title(cluster)} moves to the {scene.space.metric.mean_noun} "
        f"of its {count(len(members), 'point')}, this one included."
    ]
    total, amount = (scene.labels == cluster) @ scene.space.embedded, float(len(members))
    if scene.space.metric is COSINE:
        amount = float(np.linalg.norm(total) / np.linalg.norm(end)) or amount
        parts.append(
            "Only directions count: each point is added at length 1, "
            "and the sum is brought to their usual length."
        )
    mean = scene.mean_of(total, amount, before.centers[own], end)
    return Working(tuple(parts), (Group(members, cluster=cluster),)) + mean


def _relocation(scene: Scene, frame: NearestCenterFrame, before: NearestCenterFrame) -> Working:
    own = int(np.abs(frame.centers - before.centers).sum(axis=1).argmax())
    title = scene.title(scene.number(own))
    reason = (
        f"{title} had no points, so its centroid jumps to the point that is farthest from its own."
        if frame.step == "mend"
        else f"The centroid of {title} was of little use, so it jumps to a badly fitted cluster."
    )
    jump = Link(before.centers[own], frame.centers[own], arrow=True)
    return Working((reason, "No point changes cluster until the next step."), (jump,))
