"""The one frame of a method that cannot be stepped."""

from dataclasses import dataclass

from clusterlab.algorithms.algorithm import Frame, Stop
from clusterlab.algorithms.models import NearestRow
from clusterlab.base.arrays import Labels


@dataclass(frozen=True, eq=False, kw_only=True)
class OutcomeFrame(Frame):
    rows: NearestRow
    """Every row with its label."""
    step: str = "result"
    action: str = "Find clusters"
    iteration: int = 1
    stop: Stop | None = Stop.FINISHED

    def labels(self) -> Labels:
        return self.rows.labels.copy()

    def model(self) -> NearestRow:
        return self.rows
