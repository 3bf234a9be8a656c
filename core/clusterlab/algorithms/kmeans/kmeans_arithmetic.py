"""k-means: why a point joins a centroid, and where that centroid goes."""

import numpy as np

from clusterlab.algorithms.center_frame import NearestCenterFrame, explain_assignment
from clusterlab.algorithms.explained_step import ExplainedStep
from clusterlab.algorithms.kmeans.picks import PickFrame
from clusterlab.algorithms.kmeans.starts import candidates_for
from clusterlab.algorithms.worked_arithmetic import Group, Link, Sum, Working
from clusterlab.base.wording import count, figure, percent
from clusterlab.geometry.metrics import COSINE


def explain(step: ExplainedStep, point: int) -> Working:
    frame, before = step.own_frames(NearestCenterFrame)
    if isinstance(frame, PickFrame):
        return _chance(step, point, frame)
    match frame.step:
        case "start":
            return Working(("It has no cluster yet. Step, to measure it against each centroid.",))
        case "assign":
            return explain_assignment(step, point, "centroid")
        case "move":
            return _move(step, point, frame, before)
        case _:
            return _relocation(step, frame, before)


def _chance(step: ExplainedStep, point: int, frame: PickFrame) -> Working:
    gaps, rows = frame.squared_gaps(), len(step.points)
    distances = step.space.metric.paired(frame.centers, step.points[[point]])
    own, gap = int(distances.argmin()), figure(distances.min())
    by_angle = step.space.metric is COSINE
    # Between directions, half the squared line is the distance itself.
    weight, total = (gap, gaps.sum() / 2) if by_angle else (f"{gap}²", gaps.sum())
    parts = (
        f"Its nearest centroid so far, {step.number(own)}, is {gap} away. Its chance is its share "
        f"of the sum of such {'distances' if by_angle else 'squares'} over all {rows:,}:",
        Sum(f"{weight} / {figure(total)}", percent(float(frame.chances()[point]), 2)),
        f"An even chance would be {percent(1 / rows, 2)}. "
        f"{candidates_for(step.settings['k'])} points are drawn like this, and the one that "
        "lowers the sum most is the next centroid.",
    )
    return Working(parts, (Link(point, frame.centers[own], gap),), step.units_note(point))


def _move(
    step: ExplainedStep, point: int, frame: NearestCenterFrame, before: NearestCenterFrame
) -> Working:
    cluster, own = int(step.labels[point]), int(frame.labels()[point])
    members, end = step.members(cluster), frame.centers[own]
    parts = [
        f"The centroid of {step.title(cluster)} moves to the {step.space.metric.mean_noun} "
        f"of its {count(len(members), 'point')}, this one included."
    ]
    total, amount = (step.labels == cluster) @ step.space.embedded, float(len(members))
    if step.space.metric is COSINE:
        amount = float(np.linalg.norm(total) / np.linalg.norm(end)) or amount
        parts.append(
            "Only directions count: each point is added at length 1, "
            "and the sum is brought to their usual length."
        )
    mean = step.mean_of(total, amount, before.centers[own], end)
    return Working(tuple(parts), (Group(members, cluster=cluster),)) + mean


def _relocation(
    step: ExplainedStep, frame: NearestCenterFrame, before: NearestCenterFrame
) -> Working:
    own = int(np.abs(frame.centers - before.centers).sum(axis=1).argmax())
    title = step.title(step.number(own))
    reason = (
        f"{title} had no points, so its centroid jumps to the point that is farthest from its own."
        if frame.step == "mend"
        else f"The centroid of {title} was of little use, so it jumps to a badly fitted cluster."
    )
    jump = Link(before.centers[own], frame.centers[own], arrow=True)
    return Working((reason, "No point changes cluster until the next step."), (jump,))
