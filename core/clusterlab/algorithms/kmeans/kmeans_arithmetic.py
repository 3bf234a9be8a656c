"""k-means: why a point joins a centroid, and where that centroid goes."""

import numpy as np

from clusterlab.algorithms.center_arithmetic import mean_of, nearest_center
from clusterlab.algorithms.kmeans.kmeans import KMeansFrame
from clusterlab.algorithms.scene import Scene
from clusterlab.algorithms.working import Group, Link, Working
from clusterlab.base.wording import count


def explain(scene: Scene, point: int) -> Working:
    frame, before = scene.frame, scene.before
    assert isinstance(frame, KMeansFrame)
    assert isinstance(before, KMeansFrame)
    match frame.step:
        case "start":
            return Working(("It has no cluster yet. Step, to measure it against each centroid.",))
        case "assign":
            return _assignment(scene, point, frame, before)
        case "move":
            return _move(scene, point, frame, before)
        case _:
            return _relocation(scene, frame, before)


def _assignment(scene: Scene, point: int, frame: KMeansFrame, before: KMeansFrame) -> Working:
    cluster, verb = int(scene.labels[point]), "joins"
    if before.assigned_to is not None:
        earlier = scene.number(int(before.labels()[point]))
        verb = "stays in" if earlier == cluster else f"leaves {scene.title(earlier)} for"
    verdict = Working((f"It {verb} {scene.title(cluster)}, whose centroid is nearest.",))
    return verdict + nearest_center(scene, point, frame.centers, "centroid")


def _move(scene: Scene, point: int, frame: KMeansFrame, before: KMeansFrame) -> Working:
    cluster = int(scene.labels[point])
    own, members = int(np.argmax(scene.result.numbers == cluster)), scene.members(cluster)
    verdict = (
        f"The centroid of {scene.title(cluster)} moves to the mean of its "
        f"{count(len(members), 'point')}, this one included."
    )
    total = (scene.labels == cluster) @ scene.points
    mean = mean_of(scene, total, len(members), before.centers[own], frame.centers[own])
    return Working((verdict,), (Group(members, cluster=cluster),)) + mean


def _relocation(scene: Scene, frame: KMeansFrame, before: KMeansFrame) -> Working:
    own = int(np.abs(frame.centers - before.centers).sum(axis=1).argmax())
    title = scene.title(scene.number(own))
    reason = (
        f"{title} had no points, so its centroid jumps to the point that is farthest from its own."
        if frame.step == "mend"
        else f"The centroid of {title} was of little use, so it jumps to a badly fitted cluster."
    )
    jump = Link(before.centers[own], frame.centers[own], arrow=True)
    return Working((reason, "No point changes cluster until the next step."), (jump,))
