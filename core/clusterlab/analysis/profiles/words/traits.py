"""Which things are said of each cluster: what stands out, and what sets it apart."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby, islice

import numpy as np

from clusterlab.analysis.profiles.answer_shares import RareAnswers
from clusterlab.analysis.profiles.curves import Curves
from clusterlab.analysis.profiles.lines import Line
from clusterlab.analysis.profiles.members import largest, sample
from clusterlab.analysis.profiles.profile_table import ProfileTable
from clusterlab.analysis.profiles.quantities import is_amount
from clusterlab.analysis.profiles.words import trait_wording as wording
from clusterlab.analysis.profiles.words.trait_wording import CLEAR, NEARLY, SLIGHT, Trait
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.work import report
from clusterlab.results.result import Result
from clusterlab.tables.table import Column, Table

MOST_TRAITS = 3

_MOST_RIVALS, _MOST_TRIED, _ROWS_COMPARED = 100, 200, 500
_RESTATES = 0.98
"""A correlation."""
_NEARLY_ALL, _FEWEST_ALIKE = 0.85, 4


def traits(result: Result, table: ProfileTable, curves: Curves | None) -> list[list[Trait]]:
    """For each cluster; never none."""
    if any(places := list(map(result.features.metric.place_name, result.space_centers))):
        return [[Trait(f"Around {place}", f"Around {place}")] for place in places]
    if result.clusters == 1 and not result.noise:
        return [[Trait("Every clustered row", "All rows")]]
    choice, found = _Choice(result, table, curves), []
    for cluster in range(result.clusters):
        report("Putting the clusters in words", cluster / result.clusters)
        found.append(choice.traits(cluster) or [Trait("Near the average", "Near the average")])
    return found


class _Choice:
    """Among the lines of the table, which go by their places in `_lines`."""

    def __init__(self, result: Result, table: ProfileTable, curves: Curves | None) -> None:
        self._table, self._curves = result.features.table, curves
        self._columns = {c: list(own) for c, own in groupby(table.lines, lambda own: own.column)}
        in_curves = {*curves.lines, *curves.sources} if curves else set()
        implied = _implied(self._table)
        # A scale goes by its mean, and a category by its most unusual answer.
        self._lines = lines = [
            line
            for own in self._columns.values()
            for line in (own[:1] if own[0].answer is None else own)
            if not isinstance(line, RareAnswers) and line not in in_curves
            if line.clustered or line.name not in implied
        ]
        shape = len(lines), result.clusters
        self._contrasts = np.reshape([line.contrasts for line in lines], shape)
        self._strengths = np.reshape([_strengths(line, table.level) for line in lines], shape)
        self._clustered = np.array([line.clustered for line in lines], bool)
        self._measures = np.flatnonzero([own.clustered and own.answer is None for own in lines])
        self._width = len({line.column for line in table.lines if line.clustered})
        self._rivals = np.array(largest(result.sizes, _MOST_RIVALS))
        self._known = ~np.isnan(np.reshape([line.means for line in lines], shape))
        self._rows = sample(result.features.rows, _ROWS_COMPARED)
        self._is_amount, self._restates = cache(is_amount), cache(self._goes_with)

    def traits(self, cluster: int) -> list[Trait]:
        own, strengths = list[Trait](), self._strengths[:, cluster].copy()
        if curves := self._curves:
            own = (wording.of_shape if curves.is_shape else wording.of_shares)(curves, cluster)
        elif len(alike := self._alike(cluster)):
            lines = [self._lines[at] for at in alike]
            are_amounts = all(map(self._has_ratio, lines))
            own = [wording.of_size(lines, self._width, cluster, are_amounts=are_amounts)]
            strengths[np.delete(alike, strengths[alike].argmax())] = 0  # one is example enough
        # What made the cluster, and then the best of what merely goes with it.
        room = MOST_TRAITS - len(own)
        made = list(islice(self._strongest(strengths, CLEAR, clustered=True), room))
        made = made or list(islice(self._strongest(strengths, SLIGHT, clustered=True), room))
        others = list(islice(self._strongest(strengths, CLEAR, made, clustered=False), 1))
        made = self._set_apart(made[: room - len(others)], room - len(others), cluster)
        return own + [self._worded(self._lines[at], cluster) for at in made + others]

    def _alike(self, cluster: int) -> Ints:
        """Nearly all clustered columns, if it is about equally high or low in them; else none."""
        contrasts, needed = self._contrasts[self._measures, cluster], _NEARLY_ALL * self._width
        if len(contrasts) >= _FEWEST_ALIKE and abs(usual := np.median(contrasts)) >= SLIGHT:
            alike: Ints = self._measures[(contrasts / usual > 0.5) & (contrasts / usual < 2)]
            if len(alike) >= needed:
                return alike
        return self._measures[:0]

    def _strongest(
        self, strengths: Floats, least: float, said: list[int] | None = None, *, clustered: bool
    ) -> Iterator[int]:
        """Each says something that neither those before it nor the `said` ones do."""
        places = np.flatnonzero((strengths >= least) & (self._clustered == clustered))
        said = list(said or ())
        for at in places[np.argsort(-strengths[places], kind="stable")][:_MOST_TRIED].tolist():
            if not any(self._restates(self._lines[at].column, self._lines[s].column) for s in said):
                said.append(at)
                yield at

    def _set_apart(self, made: list[int], room: int, cluster: int) -> list[int]:
        """With a line that tells the cluster from the one most like it, if none of these does."""
        if not made or not len(rivals := self._rivals[self._rivals != cluster]):
            return made
        own = self._contrasts[:, cluster]
        first = made[: max(room - 1, 1)]  # these stay, so the likeness that counts is in them
        apart = ((self._contrasts[np.ix_(first, rivals)] - own[first, None]) ** 2).sum(axis=0)
        rival = self._contrasts[:, rivals[apart.argmin()]]
        gaps = np.abs(own - rival) * self._clustered * self._known[:, cluster]
        # It is best told by what it has itself, and the other has not.
        merits = np.minimum(gaps, self._strengths[:, cluster]) * (own * (own - rival) > 0)
        if merits.max() < CLEAR and (rival * own >= NEARLY * own**2)[made].all():
            merits = gaps  # a milder form of the other: it is told by what it lacks
            merits[made] = 0
        best = int(merits.argmax())
        if merits[best] < CLEAR or merits[made].max() >= max(CLEAR, NEARLY * merits[best]):
            return made
        kept = [at for at in made if self._lines[at].column is not self._lines[best].column]
        return [*kept[: room - 1], best]

    def _goes_with(self, one: Column, other: Column) -> bool:
        if one is other or one.values is None or other.values is None:
            return one is other
        pair = np.array([one.values[self._rows], other.values[self._rows]])
        pair = pair[:, ~np.isnan(pair).any(axis=0)]
        if not pair.size or not np.ptp(pair, axis=1).all():
            return False
        with np.errstate(all="ignore"):
            return bool(abs(np.corrcoef(pair)[0, 1]) > _RESTATES)

    def _has_ratio(self, line: Line) -> bool:
        return line.has_index and self._is_amount(line.column)

    def _worded(self, line: Line, cluster: int) -> Trait:
        title, lines = self._table.title(line.name), self._columns[line.column]
        if line.answer is not None:
            return wording.of_answer(line, lines, cluster, title)
        if answers := lines[1:]:
            return wording.of_scale(line, answers, cluster, title)
        return wording.of_mean(line, cluster, title, is_amount=self._has_ratio(line))


def _implied(table: Table) -> set[str]:
    """The averages that follow from a total and the number of purchases."""
    summaries = table.grouping.summaries if table.grouping else ()
    made = {(own.how, own.of) for own in summaries}
    means = (own for own in summaries if own.how == "mean")
    return {own.name for own in means if {("count", ""), ("total", own.of)} <= made}


def _strengths(line: Line, level: float) -> Floats:
    """(k,). What a cluster has says more than what it lacks, and chance says nothing."""
    strengths = np.abs(line.contrasts)
    if line.is_one_of_several:
        strengths = np.where(line.contrasts < 0, strengths / 2, strengths)
    return strengths if line.clustered else strengths * (line.chances < level)
