"""A whole algorithm in one file. docs/architecture.md gives it as the place to start from."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from clusterlab.algorithms.algorithm import END, Algorithm, Line
from clusterlab.algorithms.explained_step import ExplainedStep
from clusterlab.algorithms.frame import Caption, Frame, Stop
from clusterlab.algorithms.models import Model
from clusterlab.algorithms.worked_arithmetic import Working
from clusterlab.base.arrays import Floats, Labels
from clusterlab.base.parameters import Integer
from clusterlab.base.saved_fields import Shape
from clusterlab.geometry.space import Space


@dataclass(frozen=True, eq=False)
class Cuts(Model):
    kind = "cuts"

    edges: Annotated[Floats, Shape("edges")]

    def predict(self, points: Floats) -> Labels:
        return np.searchsorted(self.edges, points[:, 0]).astype(np.int32)


@dataclass(frozen=True, eq=False, kw_only=True)
class CutFrame(Frame):
    cuts: Cuts
    points: Floats

    def labels(self) -> Labels:
        return self.cuts.predict(self.points)

    def model(self) -> Model:
        return self.cuts


def frames(space: Space, *, slices: int) -> Iterator[Frame]:
    values = np.unique(space.points[:, 0])
    edges = np.unique(values[np.arange(1, slices) * (len(values) - 1) // slices])
    for done in range(len(edges)):
        yield CutFrame(
            step="cut",
            action="Cut a slice",
            caption=Caption("Cut off cluster {}.", done),
            iteration=done + 1,
            stop=Stop.FINISHED if done + 1 == len(edges) else None,
            cuts=Cuts(edges[: done + 1]),
            points=space.points,
        )


def explain(step: ExplainedStep, point: int) -> Working:
    return Working((f"{step.name(point)} lies in the slice of {step.title(step.labels[point])}.",))


ALGORITHM = Algorithm(
    name="slices",
    title="Slices",
    summary="Cuts the first column into slices with as many values each.",
    parameters=(Integer(name="slices", label="Slices", help="How many.", default=3, low=2),),
    frames=frames,
    new_rows="A new row joins the slice that it lies in.",
    first_action="Cut a slice",
    pseudocode=(Line("Cut off the next slice", ("cut",)), Line("Stop at the last", (END,))),
    explain_point=explain,
)
