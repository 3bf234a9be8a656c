"""One line of the profile table: a column's means, or the shares of one of its answers."""

from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.base.wording import percent
from clusterlab.tables.answer_forms import Tick
from clusterlab.tables.table import Column


@dataclass(frozen=True, eq=False, kw_only=True)
class Line:
    """In the user's units. The whole is every clustered row, noise included. Gaps are skipped."""

    column: Column
    answer: str | None = None
    """The one whose shares these are; None for a column's means."""
    clustered: bool
    telling: float
    """How far its column separates the clusters, from 0 to 1."""
    mean: float
    means: Floats
    """(k,); NaN for a cluster that has only gaps here."""
    contrasts: Floats
    """(k,) how far each lies above the whole, in standard deviations or as Cohen's h; no NaN.

    The table's shades and the choice of what a sentence says both come from these.
    """
    chances: Floats
    """(k,) the p-value of each against the other rows, before correction; NaN if not tested."""
    has_index: bool = True

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def is_one_of_several(self) -> bool:
        """It is for one answer among others. A box to tick has only the one."""
        return self.answer is not None and not isinstance(self.column.answers, Tick)

    @property
    def indexes(self) -> Floats:
        """(k,) with 100 for the whole; NaN where a ratio would mean nothing."""
        return self.means / self.mean * 100 if self.has_index else np.full(len(self.means), np.nan)

    def text(self, value: float) -> str:
        return "–" if np.isnan(value) else percent(value)

    def spoken(self, value: float, beside: float) -> str:
        """As `text`, with only the digits that a speaker would say when comparing the two."""
        return self.text(value)
