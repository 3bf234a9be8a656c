"""What the coordinates of a space were in the table, for a method that models each column."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from clusterlab.base.arrays import Floats, Ints


class OneHot(NamedTuple):
    """A category: a coordinate for each level."""

    span: slice
    off: Floats
    """(levels,) each coordinate of a row that has another level."""
    on: Floats
    """(levels,) and of one that has this level."""


@dataclass(frozen=True, eq=False)
class ColumnLayout:
    """A coordinate that is in no category is a number, a rating or a flag of its own."""

    categories: tuple[OneHot, ...]
    with_gaps: Floats | None
    """(n, d) the points with NaN in place of each estimate; None if there is no estimate."""

    def part(self, points: Ints) -> "ColumnLayout":
        return self if self.with_gaps is None else replace(self, with_gaps=self.with_gaps[points])
