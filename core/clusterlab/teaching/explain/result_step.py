"""A step of a finished run, with the user's names and units."""

from collections.abc import Sequence
from functools import cached_property

from clusterlab.algorithms.explained_step import ExplainedStep
from clusterlab.algorithms.worked_arithmetic import Link, Sum, Working
from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.results.numbering import renumber
from clusterlab.results.result import Result
from clusterlab.teaching.explain.notation import Notation


class ResultStep(ExplainedStep):
    def __init__(self, result: Result, index: int, titles: Sequence[str] = ()) -> None:
        super().__init__(result.features.space, result.frames, index, result.parameters, titles)
        self.result = result
        self._notation = Notation.for_distances(result.features)

    @cached_property
    def labels(self) -> Labels:
        return renumber(self.frame.labels(), self.result.numbers)

    @property
    def unit(self) -> str:
        return self.result.features.radius_unit

    def number(self, own: int) -> int:
        return self.result.number_of(own)

    def name(self, point: int) -> str:
        return self.result.features.point_title(point)

    def cells(self, point: int, coordinates: Ints) -> list[str]:
        return self._notation.cells(self.points[point], coordinates)

    def units_note(self, point: int | None) -> str:
        unit = self.space.metric.unit
        return self._notation.note(point) or (unit and f"Distances are in {unit}.")

    def distance_sum(self, start: Floats, end: Floats) -> Sum:
        return self._notation.distance(start, end)

    def mean_of(self, total: Floats, amount: float, start: Floats, end: Floats) -> Working:
        notation = Notation.for_means(self.result.features)
        units = notation.note(None)
        if not units and not self._notation.own_units:
            units = "Numbers are in your own units: a mean is the same spot, scaled or not."
        grid = notation.mean(total, amount, start, end)
        return Working((grid,), (Link(start, end, arrow=True),), units)


def explain_step(step: ResultStep, point: int | None) -> Working:
    """The step's arithmetic, for one point or for none."""
    if step.result.earlier:
        return Working(("Clusters were split or merged by hand. Undo that to see the steps.",))
    if step.frame.restored:
        return Working(("This result was opened from a project, without the steps behind it.",))
    algorithm = step.result.algorithm
    if point is not None:
        return algorithm.explain_point(step, point)
    return algorithm.explain_step(step) if algorithm.explain_step else Working()
