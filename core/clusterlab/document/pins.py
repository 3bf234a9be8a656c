"""Results that the user keeps at hand, to compare."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from clusterlab.algorithms.frame import OutcomeFrame
from clusterlab.analysis.scores.k_sweep import without_k
from clusterlab.base.arrays import UNLABELED, Labels
from clusterlab.base.saved_fields import Shape
from clusterlab.base.wording import count, number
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

    @classmethod
    def of(cls, number: int, document: Document, result: Result) -> "Pin":
        return cls(number, _describe(result), document, result.row_labels)

    @property
    def title(self) -> str:
        return f"{self.number}. {self.description}"

    def restored_in(self, document: Document) -> Document:
        """With the pinned reading, preparation and settings. Rows and names stay as they are."""
        then = self.document
        source, now = then.dataset.source, document.dataset.source
        if source.columns != now.columns:  # read another way
            source = replace(source, renamed=now.renamed)
            document = document.with_dataset(replace(document.dataset, source=source))
        document = document.with_preparation(**vars(then.preparation))
        return replace(document.adopting(then.algorithm, then.settings), settled=then.settled)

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


def _describe(result: Result) -> str:
    own = (
        f"{name} {number(value) if isinstance(value, float) else value}"
        for name, value in without_k(result.algorithm, result.given).items()
    )
    preparation = result.features.preparation
    prepared = count(len(preparation.columns), "column"), f"scaling {preparation.scale}"
    clusters = count(result.clusters, "cluster") + " by hand" * bool(result.earlier)
    return ", ".join([result.algorithm.title, clusters, *own, *prepared])
