"""Each cluster's mean curve, where rows are clustered by their shape or their shares."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clusterlab.analysis.profiles.lines import Line
from clusterlab.analysis.profiles.profile_table import ProfileTable
from clusterlab.base.arrays import Floats
from clusterlab.tables.table import Table


@dataclass(frozen=True, eq=False)
class Curves:
    is_shape: bool
    titles: tuple[str, ...]
    """Of the m columns of the series, in its order."""
    lines: tuple[Line, ...]
    """What was clustered for each."""
    sources: tuple[Line | None, ...]
    """The same in the user's units; None for a column that never varies."""

    @cached_property
    def values(self) -> Floats:
        """(k + 1, m) for each cluster, and last for the whole. Shares are in percent."""
        values = np.array([[*line.means, line.mean] for line in self.lines]).T
        return values if self.is_shape else 100 * values

    @property
    def unit(self) -> str:
        return "Against the row's own mean (SD)" if self.is_shape else "Share of the row (%)"


def curves_of(table: Table, figures: ProfileTable) -> Curves | None:
    if (step := table.series) is None:
        return None
    lines = {line.name: line for line in figures.numbers}
    found = [
        (table.title(source), lines[made], lines.get(source))
        for source, made in zip(step.columns, step.made, strict=True)
        if made in lines and lines[made].clustered
    ]
    return Curves(step.how == "shape", *zip(*found, strict=True)) if len(found) > 1 else None
