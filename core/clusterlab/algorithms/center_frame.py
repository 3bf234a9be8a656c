"""The frame of a method in which each point joins the nearest center, and then centers move."""

from dataclasses import dataclass, field

import numpy as np

from clusterlab.algorithms.explained_step import ExplainedStep
from clusterlab.algorithms.frame import Frame
from clusterlab.algorithms.models import NearestCenter
from clusterlab.algorithms.worked_arithmetic import Working
from clusterlab.base.arrays import UNLABELED, Bools, Floats, Labels
from clusterlab.geometry.distances.packed_points import nearest_centers
from clusterlab.geometry.space import Space

PICK = "pick"
"""The step of a frame that has only some of the centers yet."""


@dataclass(frozen=True, eq=False, kw_only=True)
class NearestCenterFrame(Frame):
    """Only an "assign" step changes labels."""

    centers: Floats
    space: Space = field(repr=False)
    assigned_to: Floats | None
    """(k, e) the embedded centers as they stood at the latest assignment, if there has been one."""
    assigned_before: Floats | None
    """The same, as of the frame before."""
    final_labels: Labels | None = field(default=None, repr=False)

    def labels(self) -> Labels:
        if self.final_labels is not None:
            return self.final_labels
        if self.assigned_to is None:
            return np.full(len(self.space.points), UNLABELED, np.int32)
        return self._nearest(self.assigned_to)

    def changed(self) -> Bools:
        if self.step != "assign" or self.assigned_before is None:
            return np.zeros(len(self.space.points), np.bool_)
        return np.not_equal(self.labels(), self._nearest(self.assigned_before))

    def model(self) -> NearestCenter:
        return NearestCenter(self.centers, self.space.metric)

    def _nearest(self, centers: Floats) -> Labels:
        return nearest_centers(self.space.embedded, centers, self.space.metric.power)


def explain_assignment(step: ExplainedStep, point: int, noun: str) -> Working:
    """The arithmetic of an "assign" step."""
    frame, before = step.own_frames(NearestCenterFrame)
    cluster, verb = int(step.labels[point]), "joins"
    if before.assigned_to is not None:
        earlier = step.number(int(before.labels()[point]))
        verb = "stays in" if earlier == cluster else f"leaves {step.title(earlier)} for"
    verdict = Working((f"It {verb} {step.title(cluster)}, whose {noun} is nearest.",))
    return verdict + step.nearest_center(point, frame.centers, noun)
