"""The parts of a rule, and how they read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab.analysis.profiles.words.scale_wording import any_of, either, quoted
from clusterlab.base.arrays import Bools, Floats, Ints
from clusterlab.base.wording import day
from clusterlab.features.categories import Groups
from clusterlab.tables.answer_forms import Scale
from clusterlab.tables.table import Column, Kind

EVERY_ROW = slice(None)

_MOST_LISTED = 4


@dataclass(frozen=True)
class Bound:
    column: Column
    sign: int
    """1 for "at least", -1 for "at most"."""
    threshold: float

    def holds(self, rows: Ints | slice = EVERY_ROW) -> Bools:
        values = numbers_of(self.column, rows)
        return values >= self.threshold if self.sign > 0 else values <= self.threshold

    @property
    def limit(self) -> str:
        """The threshold with all of its digits."""
        if self.column.kind is Kind.DATE:
            return day(self.threshold)
        return f"{self.threshold + 0.0:,}".removesuffix(".0")

    def text(self, title: str) -> str:
        return f"{title} {'≥' if self.sign > 0 else '≤'} {self.limit}"


@dataclass(frozen=True)
class Match:
    column: Column
    groups: Groups
    code: int
    wanted: bool

    def holds(self, rows: Ints | slice = EVERY_ROW) -> Bools:
        codes = self.groups.codes[rows]
        holds: Bools = codes == self.code if self.wanted else (codes != self.code) & (codes >= 0)
        return holds


Condition = Bound | Match
"""A part of a rule. It holds for exactly the rows that its text says, and never for a gap."""


def numbers_of(column: Column, rows: Ints | slice) -> Floats:
    """Dates count in whole days, as a rule prints them."""
    assert column.values is not None
    return np.floor(column.values[rows]) if column.kind is Kind.DATE else column.values[rows]


def spelled_out(conditions: Sequence[Condition], title_of: Callable[[str], str]) -> str:
    """'30 ≤ Age ≤ 45 and Region is West'."""
    by_column: dict[str, list[Condition]] = {}
    for condition in conditions:
        by_column.setdefault(condition.column.name, []).append(condition)
    parts = [_on_one_column(own, title_of(name)) for name, own in by_column.items()]
    has_lists = any(" or " in part or " from " in part for part in parts)
    return (", and " if has_lists else " and ").join(parts)


def _on_one_column(conditions: list[Condition], title: str) -> str:
    if matches := [condition for condition in conditions if isinstance(condition, Match)]:
        return f"{title} is {_values_within(matches)}"
    limits = [condition for condition in conditions if isinstance(condition, Bound)]
    bounds, scale = {bound.sign: bound for bound in limits}, conditions[0].column.answers
    if isinstance(scale, Scale) and (answers := _answers_within(scale, limits)):
        return f"{quoted(title)} is {answers}"
    if len(bounds) == len(conditions) == 2:
        low, high = bounds[1], bounds[-1]
        same = low.threshold == high.threshold
        return f"{title} = {low.limit}" if same else f"{low.limit} ≤ {high.text(title)}"
    return " and ".join(bound.text(title) for bound in limits)


def _values_within(matches: Sequence[Match]) -> str:
    """'North or West', and 'anything but East' only if too many are left to list."""
    inside, outside = list[str](), list[str]()
    for code, level in enumerate(matches[0].groups.levels):
        holds = all((code == match.code) == match.wanted for match in matches)
        (inside if holds else outside).append(level)
    return any_of(inside) if len(inside) <= _MOST_LISTED else f"anything but {any_of(outside)}"


def _answers_within(scale: Scale, bounds: Sequence[Bound]) -> str:
    """'Agree or Strongly agree', or 'from Rarely to Always'. It names no end that nobody gave."""
    given = numbers_of(bounds[0].column, EVERY_ROW)
    lowest, highest = np.nanmin(given), np.nanmax(given)
    return either(
        [
            level
            for number, level in scale.levels.items()
            if lowest <= number <= highest
            if all(bound.sign * number >= bound.sign * bound.threshold for bound in bounds)
        ]
    )
