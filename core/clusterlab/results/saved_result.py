"""A result as a project keeps it: the outcome, without the steps that led there."""

from dataclasses import dataclass

import numpy as np

from clusterlab.algorithms.frame import OutcomeFrame
from clusterlab.results.result import Result
from clusterlab.results.running import run


@dataclass(frozen=True, eq=False, kw_only=True)
class SavedFrame(OutcomeFrame):
    step: str = "saved"
    action: str = "Show saved result"
    caption: str = "This is the result as it was saved."
    restored: bool = True


def with_frames(saved: Result) -> Result:
    """Run again to get the timeline back. If that ends anywhere else, the saved result stands."""
    fresh = run(saved.features, saved.algorithm, saved.given).numbered_like(saved.row_labels)
    return fresh if np.array_equal(fresh.point_labels, saved.point_labels) else saved
