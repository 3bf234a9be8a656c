"""A short rule for each cluster: searched for on a sample, then measured on every row.

The search adds the condition that most raises F1, the harmonic mean of coverage and purity, and
then chooses each earlier condition again in the light of the others.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from clusterlab.analysis.profiles.members import largest, sample
from clusterlab.base.arrays import UNLABELED, Bools, Floats, Ints
from clusterlab.base.wording import day
from clusterlab.base.work import checkpoint, report
from clusterlab.features.categories import Groups, groups_of
from clusterlab.features.encoder import Category, Measure
from clusterlab.results.result import Result
from clusterlab.tables.answer_forms import Scale
from clusterlab.tables.table import Column, Kind

MOST_RULES = 100
"""Only the largest clusters get one, since each rule takes a pass over every row."""
MOST_CONDITIONS = 3
LEAST_F1 = 0.5
WORTH_A_CONDITION = 0.015
WORTH_A_DIGIT = 0.005

_COLUMNS_TRIED = 16
_MEMBERS_TRIED, _OTHERS_TRIED = 2_000, 8_000
EVERY_ROW = slice(None)


@dataclass(frozen=True)
class Rule:
    text: str
    coverage: float
    """The share of the cluster that meets the rule."""
    purity: float
    """The share of the clustered rows that meet the rule which are in the cluster."""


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
        if isinstance(self.column.answers, Scale):
            levels = self.column.answers.levels
            inside = [own for own in levels if self.sign * own >= self.sign * self.threshold]
            if inside:
                return levels[inside[0 if self.sign > 0 else -1]]
        return f"{self.threshold + 0.0:,}".removesuffix(".0")

    def __str__(self) -> str:
        return f"{self.column.name} {'≥' if self.sign > 0 else '≤'} {self.limit}"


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

    def __str__(self) -> str:
        verb = "is" if self.wanted else "is not"
        return f"{self.column.name} {verb} {self.groups.levels[self.code]}"


Condition = Bound | Match
"""A part of a rule. It holds for exactly the rows that its text says, and never for a gap."""


def rules(result: Result, members: list[Ints], contrasts: Mapping[str, Floats]) -> dict[int, Rule]:
    """Cluster number -> its rule on the clustered columns, if a short one fits."""
    table, parts = result.features.table, result.features.encoder.parts
    columns = {column.name: column for column in table.split_columns}
    numeric = [part.name for part in parts if isinstance(part, Measure) and part.name in contrasts]
    categories = {
        columns[part.name]: groups_of(columns[part.name], part.by_value)
        for part in parts
        if isinstance(part, Category)
    }
    found = {}
    chosen = largest(result, MOST_RULES)
    for place, cluster in enumerate(chosen):
        report("Looking for rules", place / len(chosen))
        others = np.flatnonzero(result.point_labels != cluster)
        if not len(others):
            continue
        unusual = sorted(numeric, key=lambda name: -abs(contrasts[name][cluster]))
        tried = [columns[name] for name in unusual[:_COLUMNS_TRIED]]
        rows = result.features.rows
        conditions = _Search(rows[members[cluster]], rows[others], tried, categories).best()
        if rule := _measured(conditions, result, cluster):
            found[cluster] = rule
    return found


def _measured(conditions: Sequence[Condition], result: Result, cluster: int) -> Rule | None:
    meeting = result.row_labels != UNLABELED
    for condition in conditions:
        meeting &= condition.holds()
    hits = np.count_nonzero(meeting & (result.row_labels == cluster))
    size, met = int(result.sizes[cluster]), np.count_nonzero(meeting)
    # For a cluster that holds nearly every row, a rule that rules nothing out would score well.
    rules_out_most_others = 2 * (met - hits) <= len(result.point_labels) - size
    if not rules_out_most_others or 2 * hits / (size + met) < LEAST_F1:
        return None
    return Rule(spelled_out(conditions), float(hits / size), float(hits / met))


class _Search:
    """A sample of table rows from inside and outside a cluster, each weighted to stand for more."""

    def __init__(
        self,
        inside: Ints,
        outside: Ints,
        numeric: Sequence[Column],
        categories: Mapping[Column, Groups],
    ) -> None:
        own, other = sample(inside, _MEMBERS_TRIED), sample(outside, _OTHERS_TRIED)
        self._rows = np.concatenate([own, other])
        is_own = np.arange(len(self._rows)) < len(own)
        self._weights = np.where(is_own, len(inside) / len(own), len(outside) / len(other))
        self._hits = self._weights * is_own
        self._size = len(inside)
        self._categories = categories
        self._ascending = {column: self._order(column) for column in numeric}

    def best(self) -> list[Condition]:
        rule: list[Condition] = []
        while len(rule) < MOST_CONDITIONS:
            longer = self._extended(rule)
            for _ in range(len(longer) if rule else 0):
                longer = max(self._extended(longer[1:]), longer, key=self._merit)
            if self._merit(longer) <= self._merit(rule):
                break
            rule = longer
        return rule

    def _extended(self, rule: list[Condition]) -> list[Condition]:
        checkpoint()
        meeting = self._meeting(rule)
        offers = [*self._bounds(meeting), *self._matches(meeting)]
        return [*rule, max(offers, key=lambda offer: offer[0])[1]] if offers else rule

    def _merit(self, rule: list[Condition]) -> float:
        meeting = self._meeting(rule)
        f1 = self._f1(self._hits[meeting].sum(), self._weights[meeting].sum())
        return float(f1) - WORTH_A_CONDITION * len(rule) if rule else 0.0

    def _bounds(self, meeting: Bools) -> Iterator[tuple[float, Condition]]:
        """The best lower and upper bound on each column, with its F1."""
        for column, order in self._ascending.items():
            ascending = order[meeting[order]]
            for sign, places in (1, ascending[::-1]), (-1, ascending):
                values = sign * numbers_of(column, self._rows[places])  # descending either way
                cuts = np.flatnonzero(values[:-1] > values[1:])
                if not len(cuts):
                    continue
                scores = self._f1(self._hits[places].cumsum(), self._weights[places].cumsum())[cuts]
                first, last = cuts[_plateau(scores)]
                threshold = sign * roundest(float(values[last + 1]), float(values[first]))
                yield float(scores.max()), Bound(column, sign, threshold)

    def _matches(self, meeting: Bools) -> Iterator[tuple[float, Condition]]:
        """The best value to ask for and to rule out in each category, with its F1."""
        for column, groups in self._categories.items():
            codes = groups.codes[self._rows]
            kept = meeting & (codes >= 0)
            hits, met = (np.bincount(codes[kept], w[kept]) for w in (self._hits, self._weights))
            if np.count_nonzero(met) < 2:
                continue
            without = self._f1(hits.sum() - hits, met.sum() - met)
            for wanted, scores in (True, self._f1(hits, met)), (False, without - WORTH_A_DIGIT):
                yield float(scores.max()), Match(column, groups, int(scores.argmax()), wanted)

    def _meeting(self, rule: list[Condition]) -> Bools:
        meeting = np.ones(len(self._rows), bool)
        for condition in rule:
            meeting &= condition.holds(self._rows)
        return meeting

    def _order(self, column: Column) -> Ints:
        """Places in the sample by ascending value, without the gaps."""
        values = numbers_of(column, self._rows)
        return np.argsort(values)[: np.count_nonzero(~np.isnan(values))]

    def _f1(self, hits: ArrayLike, met: ArrayLike) -> Floats:
        return np.asarray(np.multiply(hits, 2.0) / np.add(met, self._size))


def _plateau(scores: Floats) -> Ints:
    """The first and last place of the stretch around the best score that is nearly as good."""
    best = scores.argmax()
    worse = np.flatnonzero(scores < scores[best] - WORTH_A_DIGIT)
    before = worse[worse < best].max(initial=-1)
    after = worse[worse > best].min(initial=len(scores))
    return np.array([before + 1, after - 1])


def numbers_of(column: Column, rows: Ints | slice) -> Floats:
    """Dates count in whole days, as a rule prints them."""
    assert column.values is not None
    return np.floor(column.values[rows]) if column.kind is Kind.DATE else column.values[rows]


def spelled_out(conditions: Sequence[Condition]) -> str:
    """'30 ≤ Age ≤ 45 and Region is West'."""
    by_column: dict[str, list[Condition]] = {}
    for condition in conditions:
        by_column.setdefault(condition.column.name, []).append(condition)
    return " and ".join(map(_on_one_column, by_column.values()))


def roundest(above: float, up_to: float) -> float:
    """The number with the fewest digits in (above, up_to]; a last digit of 5 counts as half."""
    middle = above / 2 + up_to / 2
    coarsest = -math.ceil(math.log10(max(abs(above), abs(up_to))))
    for decimals in range(coarsest, coarsest + 17):
        for parts, near in product((1, 2), (middle, up_to)):
            if above < (candidate := round(parts * near, decimals) / parts) <= up_to:
                return candidate
    return up_to


def _on_one_column(conditions: list[Condition]) -> str:
    bounds = {c.sign: c for c in conditions if isinstance(c, Bound)}
    if len(bounds) == len(conditions) == 2:
        low, high = bounds[1], bounds[-1]
        same = low.threshold == high.threshold
        return f"{low.column.name} = {low.limit}" if same else f"{low.limit} ≤ {high}"
    return " and ".join(map(str, conditions))
