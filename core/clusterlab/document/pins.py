"""Results that the user keeps at hand, to compare."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from clusterlab.algorithms.frame import OutcomeFrame
from clusterlab.base.arrays import UNLABELED, Labels
from clusterlab.base.saved_fields import Shape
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
    labels: Annotated[Labels, Shape("its rows", below="its rows", lowest=UNLABELED)]
    """As they were shown; UNLABELED for a row that was left out."""

    @property
    def title(self) -> str:
        return f"{self.number}. {self.description}"

    def result(self) -> Result:
        """The labels on their points, to be drawn and scored. Nothing is clustered again."""
        document, features = self.document, self.document.features()
        labeled = self.labels[features.rows] != UNLABELED
        features = features if labeled.all() else features.part(np.flatnonzero(labeled))
        frame = OutcomeFrame(
            caption="This is the result as it was pinned.",
            restored=True,
            final_labels=self.labels[features.rows],
            rule=None,
        )
        numbers = np.arange(self.labels.max() + 1, dtype=np.int32)
        algorithm, settings = document.method, document.settings
        return Result(features, algorithm, settings, settings, (frame,), numbers)
