"""The table that a segmentation ends in: the clusters across, and every column down.

The window, the reports and Python all show this one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clusterlab.analysis.profiles.answer_shares import answer_shares
from clusterlab.analysis.profiles.column_profiles import ColumnProfile, profile_columns
from clusterlab.analysis.profiles.lines import Line
from clusterlab.analysis.profiles.significance import FALSE_ALARMS, holm_level
from clusterlab.base.wording import listing
from clusterlab.features.encoder import Category, Measure
from clusterlab.results.result import Result
from clusterlab.tables.answer_forms import Scale
from clusterlab.tables.table import Column, Kind

HIGHER, LOWER = "▲", "▼"
ABOVE, BELOW = "#e2702f", "#3f8fdc"
"""The colors that cells are shaded toward."""
ABOUT_THE_INDEX = "The index is 100 for all rows, so 200 is twice as much."
ABOUT_THE_MARKS = (
    f"{HIGHER} {LOWER} mark what is significantly higher or lower than in the other rows, at "
    f"{FALSE_ALARMS:.0%} after correcting for the whole table."
)
ABOUT_CLUSTERED_MARKS = (
    "On a clustered column the marks describe and do not test: "
    "the clusters were made to differ there."
)

_FULL_CONTRAST, _DEEPEST_SHADE = 2.0, 0.65


@dataclass(frozen=True)
class Cell:
    text: str
    index: str
    mark: str
    color: str
    shade: float
    """How much of the `color` to mix in."""


class Row(NamedTuple):
    """Of the table as it is read: a column's answers stand under its title."""

    line: Line
    is_answer: bool
    has_figures: bool
    """False for the title of a category."""


@dataclass(frozen=True, eq=False)
class ProfileTable:
    lines: tuple[Line, ...]
    """The most telling column first; its means, and then its answers."""
    level: float
    """A p-value under this gets a mark."""
    left_out: tuple[str, ...]
    """The titles of the columns that have no line."""

    @cached_property
    def numbers(self) -> list[ColumnProfile]:
        return [line for line in self.lines if isinstance(line, ColumnProfile)]

    @cached_property
    def rows(self) -> list[Row]:
        rows = list[Row]()
        for line in self.lines:
            is_answer = line.is_one_of_several
            if is_answer and not (rows and rows[-1].line.column is line.column):
                rows.append(Row(line, False, False))
            rows.append(Row(line, is_answer, True))
        return rows

    @property
    def columns(self) -> int:
        return len({line.column for line in self.lines})

    @property
    def about_left_out(self) -> str:
        why = "Not listed, as names, free text, bookkeeping or the same in every row"
        return f"{why}: {listing(self.left_out, 12)}." if self.left_out else ""

    def shortened(self, most_lines: int) -> "ProfileTable":
        """With the most telling columns that fit, each whole."""
        if len(self.lines) <= most_lines:
            return self
        split = self.lines[most_lines].column
        kept = tuple(line for line in self.lines[:most_lines] if line.column is not split)
        return replace(self, lines=kept or self.lines[:most_lines])

    @cached_property
    def folded(self) -> "ProfileTable":
        """Without the answers of the scales, whose means stand for them."""
        scales = {line.column for line in self.lines if line.answer is None}
        kept = (line for line in self.lines if line.answer is None or line.column not in scales)
        return replace(self, lines=tuple(kept))

    def mark(self, line: Line, cluster: int) -> str:
        if line.chances[cluster] < self.level:
            return HIGHER if line.means[cluster] > line.mean else LOWER
        return ""

    def cell(self, line: Line, cluster: int) -> Cell:
        index, contrast = line.indexes[cluster], float(line.contrasts[cluster])
        return Cell(
            line.text(line.means[cluster]),
            "" if math.isnan(index) else f"{index:,.0f}",
            self.mark(line, cluster),
            ABOVE if contrast > 0 else BELOW,
            round(_DEEPEST_SHADE * min(abs(contrast) / _FULL_CONTRAST, 1), 2),
        )


def profile_table(result: Result) -> ProfileTable:
    table = result.features.table
    lines = lines_of(result, table.split_columns)
    listed = set(table.unsplit(line.name for line in lines))
    left_out = (name for name in table.names if name not in listed)
    level = holm_level(np.array([line.chances for line in lines]))
    return ProfileTable(tuple(lines), level, tuple(map(table.title, left_out)))


def lines_of(result: Result, columns: Sequence[Column]) -> list[Line]:
    """The most telling column first. A scale has both its means and its answers."""
    parts = {part.name: type(part) for part in result.features.encoder.parts}
    usual = {Kind.NUMBER: Measure, Kind.DATE: Measure, Kind.CATEGORY: Category}
    forms = {column: parts.get(column.name) or usual.get(column.kind) for column in columns}
    numbers = [c for c, form in forms.items() if form is Measure and c.values is not None]
    worded = [
        c
        for c, form in forms.items()
        if form is Category or (form and isinstance(c.answers, Scale))
    ]
    lines = [*profile_columns(result, numbers), *answer_shares(result, worded, parts)]
    telling = {line.column: line.telling for line in reversed(lines)}
    places = {column: place for place, column in enumerate(columns)}
    lines = [  # a scale's answers go by its mean
        line
        if line.telling == telling[line.column]
        else replace(line, telling=telling[line.column])
        for line in lines
    ]
    return sorted(lines, key=lambda line: (-line.telling, places[line.column]))
