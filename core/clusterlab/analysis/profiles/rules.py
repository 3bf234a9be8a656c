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

from clusterlab.analysis.profiles.conditions import Bound, Condition, Match, numbers_of, spelled_out
from clusterlab.analysis.profiles.members import largest, sample
from clusterlab.base.arrays import UNLABELED, Bools, Floats, Ints
from clusterlab.base.wording import percent
from clusterlab.base.work import checkpoint, report
from clusterlab.features.categories import Groups, groups_of
from clusterlab.features.encoder import Category
from clusterlab.results.result import Result
from clusterlab.tables.table import Column

MOST_RULES = 100
"""Only the largest clusters get one, since each rule takes a pass over every row."""
MOST_CONDITIONS = 3
LEAST_F1 = 0.5
WORTH_A_CONDITION = 0.015
WORTH_A_DIGIT = 0.005

_COLUMNS_TRIED = 16
_MEMBERS_TRIED, _OTHERS_TRIED = 2_000, 8_000


@dataclass(frozen=True)
class Rule:
    text: str
    coverage: float
    """The share of the cluster that meets the rule."""
    purity: float
    """The share of the clustered rows that meet the rule which are in the cluster."""

    @property
    def fit(self) -> str:
        return f"covers {percent(self.coverage)} of it, {percent(self.purity)} pure"


def rules(result: Result, members: list[Ints], contrasts: Mapping[str, Floats]) -> dict[int, Rule]:
    """Cluster number -> its rule on the clustered columns, if a short one fits."""
    table, parts = result.features.table, result.features.encoder.parts
    columns = {column.name: column for column in table.split_columns}
    numeric = [name for name in result.features.encoder.measures if name in contrasts]
    categories = {
        columns[part.name]: groups_of(columns[part.name], part.by_value)
        for part in parts
        if isinstance(part, Category)
    }
    strengths = np.abs([contrasts[name] for name in numeric]).reshape(-1, result.clusters)
    found = {}
    chosen = largest(result.sizes, MOST_RULES)
    for place, cluster in enumerate(chosen):
        report("Looking for rules", place / len(chosen))
        others = np.flatnonzero(result.point_labels != cluster)
        if not len(others):
            continue
        unusual = np.argsort(-strengths[:, cluster], kind="stable")[:_COLUMNS_TRIED]
        tried = [columns[numeric[at]] for at in unusual]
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
    text = spelled_out(conditions, result.features.table.title)
    return Rule(text, float(hits / size), float(hits / met))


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
        self._own = len(own)
        self._ascending = {column: self._order(column) for column in numeric}
        self._categories = list(categories.items())
        # Every category's gap, and then its levels, are numbered in one series.
        sizes = [len(groups.levels) + 1 for groups in categories.values()]
        self._gaps = np.cumsum([0, *sizes])
        self._levels = np.empty((len(self._rows), len(sizes)), np.int32)
        for at, groups in enumerate(categories.values()):
            self._levels[:, at] = groups.codes[self._rows] + self._gaps[at] + 1
        self._offers: dict[tuple[Condition, ...], list[Condition]] = {}

    def best(self) -> list[Condition]:
        rule: list[Condition] = []
        while len(rule) < MOST_CONDITIONS:
            longer = self._extended(rule)
            for _ in range(len(longer) if rule else 0):
                longer = max(self._extended(longer[1:]), longer, key=self._merit)
            if self._merit(longer) <= self._merit(rule):
                break
            rule = longer
        return self._pruned(rule)

    def _pruned(self, rule: list[Condition]) -> list[Condition]:
        """A later condition may have left an earlier one with nothing to do."""
        shorter = [[*rule[:at], *rule[at + 1 :]] for at in range(len(rule))]
        best = max([rule, *shorter], key=self._merit)
        return rule if best is rule else self._pruned(best)

    def _extended(self, rule: list[Condition]) -> list[Condition]:
        checkpoint()
        if (key := tuple(rule)) not in self._offers:
            meeting = self._meeting(rule)
            offers = [*self._bounds(meeting), *self._matches(meeting)]
            self._offers[key] = [max(offers, key=lambda offer: offer[0])[1]] if offers else []
        return [*rule, *self._offers[key]]

    def _merit(self, rule: list[Condition]) -> float:
        meeting = self._meeting(rule)
        f1 = self._f1(self._hits[meeting].sum(), self._weights[meeting].sum())
        return float(f1) - WORTH_A_CONDITION * len(rule) if rule else 0.0

    def _bounds(self, meeting: Bools) -> Iterator[tuple[float, Condition]]:
        """The best lower and upper bound on each column, with its F1."""
        for column, (order, numbers) in self._ascending.items():
            kept = meeting[order]
            ascending, rising = order[kept], numbers[kept]
            for sign in 1, -1:
                places, values = ascending[::-sign], sign * rising[::-sign]  # descending either way
                cuts = np.flatnonzero(values[:-1] > values[1:])
                if not len(cuts):
                    continue
                scores = self._f1(self._hits[places].cumsum(), self._weights[places].cumsum())[cuts]
                first, last = cuts[_plateau(scores)]
                threshold = sign * roundest(float(values[last + 1]), float(values[first]))
                yield float(scores.max()), Bound(column, sign, threshold)

    def _matches(self, meeting: Bools) -> Iterator[tuple[float, Condition]]:
        """The best value of any category to ask for or to rule out, with its F1."""
        if not self._categories:
            return
        own, other = (
            np.bincount(self._levels[rows][meeting[rows]].ravel(), minlength=self._gaps[-1])
            for rows in (slice(self._own), slice(self._own, None))
        )
        gaps, sizes = self._gaps[:-1], np.diff(self._gaps)
        own[gaps] = other[gaps] = 0

        def in_its_column(counts: Ints) -> Ints:
            return np.repeat(np.add.reduceat(counts, gaps), sizes)

        def f1(inside: Ints, outside: Ints) -> Floats:
            hits = inside * self._weights[0]
            return self._f1(hits, hits + outside * self._weights[-1])

        without = f1(in_its_column(own) - own, in_its_column(other) - other) - WORTH_A_DIGIT
        scores = np.column_stack([f1(own, other), without])
        occurs = own + other > 0
        offered = occurs & (in_its_column(occurs.astype(np.int64)) > 1)
        if offered.any():
            level, ruled_out = divmod(int(np.where(offered[:, None], scores, -1).argmax()), 2)
            at = int(np.searchsorted(gaps, level)) - 1
            match = Match(*self._categories[at], int(level - gaps[at] - 1), not ruled_out)
            yield float(scores[level, ruled_out]), match

    def _meeting(self, rule: list[Condition]) -> Bools:
        meeting = np.ones(len(self._rows), bool)
        for condition in rule:
            meeting &= condition.holds(self._rows)
        return meeting

    def _order(self, column: Column) -> tuple[Ints, Floats]:
        """Places in the sample by ascending value, without the gaps; and those values."""
        values = numbers_of(column, self._rows)
        order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
        return order, values[order]

    def _f1(self, hits: ArrayLike, met: ArrayLike) -> Floats:
        return np.asarray(np.multiply(hits, 2.0) / np.add(met, self._size))


def _plateau(scores: Floats) -> Ints:
    """The first and last place of the stretch around the best score that is nearly as good."""
    best = scores.argmax()
    worse = np.flatnonzero(scores < scores[best] - WORTH_A_DIGIT)
    before = worse[worse < best].max(initial=-1)
    after = worse[worse > best].min(initial=len(scores))
    return np.array([before + 1, after - 1])


def roundest(above: float, up_to: float) -> float:
    """The number with the fewest digits in (above, up_to]; a last digit of 5 counts as half."""
    middle = above / 2 + up_to / 2
    coarsest = -math.ceil(math.log10(max(abs(above), abs(up_to))))
    for decimals in range(coarsest, coarsest + 17):
        for parts, near in product((1, 2), (middle, up_to)):
            if above < (candidate := round(parts * near, decimals) / parts) <= up_to:
                return candidate
    return up_to
