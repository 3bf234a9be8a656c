"""Results that the user keeps at hand, to compare."""

from dataclasses import dataclass

import numpy as np

from clusterlab.algorithms.algorithm import Frame, Stop
from clusterlab.algorithms.models import Model
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base.arrays import UNLABELED, Labels
from clusterlab.base.errors import Refusal
from clusterlab.document.document import Document
from clusterlab.results.result import Result

MOST_PINS = 12


@dataclass(frozen=True, eq=False)
class Pin:
    """It holds no points, so that a dozen pins of a large table cost little to keep or to open."""

    number: int
    description: str
    document: Document
    """As it was when it was pinned."""
    labels: Labels
    """(rows,) as they were shown; UNLABELED for a row that was left out."""

    @property
    def title(self) -> str:
        return f"{self.number}. {self.description}"

    def result(self) -> Result:
        """The labels on their points, to be drawn and scored. Nothing is clustered again."""
        document, features = self.document, self.document.features()
        labeled = self.labels[features.rows] != UNLABELED
        features = features if labeled.all() else features.part(np.flatnonzero(labeled))
        frame = _PinnedFrame(pinned=self.labels[features.rows])
        numbers = np.arange(self.labels.max() + 1, dtype=np.int32)
        algorithm, settings = ALGORITHMS[document.algorithm], document.settings
        return Result(features, algorithm, settings, settings, (frame,), numbers)


@dataclass(frozen=True, eq=False, kw_only=True)
class _PinnedFrame(Frame):
    step: str = "pinned"
    action: str = "Show pinned result"
    caption: str = "This is the result as it was pinned."
    iteration: int = 0
    stop: Stop | None = Stop.FINISHED
    pinned: Labels

    def labels(self) -> Labels:
        return self.pinned

    def model(self) -> Model:
        raise Refusal("A pin has no rule for new rows. Click it to go back to its settings.")
