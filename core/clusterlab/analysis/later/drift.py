"""Whether the clusters still describe later rows.

A clustered row is nearer to its center than a fresh one would be, since it helped to place it. So
rows are measured against other rows, in a way that is the same for both files. A finding must be
beyond chance, which guards small tables, and large enough to matter, which guards long ones.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from clusterlab.analysis.profiles.quantities import rounded
from clusterlab.base.arrays import NOISE, UNLABELED, Bools, Floats, Ints, Labels
from clusterlab.base.wording import count, day, percent, quoted_listing
from clusterlab.base.work import checkpoint
from clusterlab.features.encoder import Category
from clusterlab.features.matrix import Features
from clusterlab.geometry.search.neighbors import nearest_neighbors
from clusterlab.geometry.search.point_index import PointIndex
from clusterlab.results.result import Result
from clusterlab.tables.table import Kind, Table

_MOST_ROWS, _MOST_CELLS, _ROWS_IF_WIDE = 4000, 400_000, 500
_ENOUGH_ROWS, _PLENTY_OF_ROWS, _ENOUGH_IN_A_CLUSTER = 20, 100, 8
_CHANCE = 0.005
"""How often each check may speak up for rows that have not changed."""
_NEIGHBOR = 3
_USUAL_QUANTILES, _BEYOND_USUAL = (0.9, 1.0), 1.03
_LEAST_STRAYS, _LEAST_RISE = 0.02, 1.25
"""Strays must be up by this share of the rows, and by this factor."""
_LEAST_SHIFT = 0.3
"""In standard deviations within the cluster, after all that chance can explain."""
_LEAST_RESIZING = 1.25
_FEW_ROWS_A_COLUMN, _CONFIRMED = 100, 0.6
"""With fewer rows, neighbors must show this much of the least change that is beyond chance."""
_MOST_NAMED = 2
_SEED = 731_905_264
"""Not an everyday one: rows that were generated from the same seed would not be drawn evenly."""


class RowSample:
    """A random sample of labeled rows that come in batches, whatever the size of those."""

    def __init__(self, result: Result) -> None:
        self._features, width = result.features, len(result.features.encoder.titles)
        self._most = int(np.clip(_MOST_CELLS // width, _ROWS_IF_WIDE, _MOST_ROWS))
        self._random, self._lots = np.random.default_rng(_SEED), np.empty(0)
        self.columns: Floats = np.empty((0, width))
        """(m, width) scaled, but not principal components, which favor the rows that made them."""
        self.labels: Labels = np.empty(0, np.int32)
        self.blank = set(self._features.encoder.columns)
        """The clustered columns in which no labeled row has a value."""

    def see(self, table: Table, labels: Labels) -> None:
        rows = np.flatnonzero(labels != UNLABELED)
        self.blank = {name for name in self.blank if table[name].gaps[rows].all()}
        lots, known = np.append(self._lots, self._random.random(len(rows))), len(self._lots)
        drawn = np.sort(lots.argpartition(min(self._most, len(lots)) - 1)[: self._most])
        kept, rows = drawn[drawn < known], rows[drawn[drawn >= known] - known]
        if len(rows):
            columns = self._features.encoder.scaled_rows(table, rows)
            if np.isnan(columns).any():
                self._features.encoder_for_new_rows.estimate_gaps(columns)
            self.columns = np.vstack([self.columns[kept], columns])
            self.labels, self._lots = np.append(self.labels[kept], labels[rows]), lots[drawn]


@dataclass(frozen=True)
class Shift:
    cluster: int
    column: str
    """The one that has moved most; empty if the distance mixes the columns."""
    amount: float
    """In standard deviations within the cluster."""
    before: str
    after: str
    """The column's mean or share in the two samples, as it reads in the user's units."""

    def sentence(self, title: str) -> str:
        before, after = (own.removeprefix("about ") for own in (self.before, self.after))
        how = f': "{self.column}" went from about {before} to {after}'
        return f"{title} has shifted{how * bool(self.column)}."


@dataclass(frozen=True)
class Strays:
    """Rows that are noise, or far from every clustered row."""

    share: float
    expected: float
    too_many: bool


@dataclass(frozen=True)
class Fit:
    rows: int
    """Of the file with fewer labeled ones."""
    strays: Strays | None = None
    """None if there is too little to tell by."""
    shifts: tuple[Shift, ...] = ()
    """The largest first."""
    resized: tuple[tuple[int, float, float], ...] = ()
    """A cluster, with its share before and after."""
    blank: tuple[str, ...] = ()
    """The clustered columns that the later rows have nothing in."""

    @property
    def fits(self) -> bool | None:
        return None if self.strays is None else not (self.strays.too_many or self.shifts)

    @property
    def headline(self) -> str:
        if self.blank:
            return "There is no telling whether the clusters still fit."
        if self.fits is None:
            return "There are too few rows to tell whether the clusters still fit."
        if not self.fits:
            return "The clusters no longer fit well."
        return f"The clusters still fit{', but their sizes have changed' * bool(self.resized)}."

    def grounds(self, titles: Sequence[str], between: str = " ") -> str:
        return between.join(self._sentences(titles))

    def summary(self, titles: Sequence[str]) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return {
            "fits": self.fits,
            "headline": self.headline,
            "grounds": self.grounds(titles),
            "strays": self.strays and vars(self.strays),
            "shifted": [vars(shift) for shift in self.shifts],
            "resized": [cluster for cluster, *_ in self.resized],
        }

    def _sentences(self, titles: Sequence[str]) -> Iterator[str]:
        if self.blank:
            names = quoted_listing(self.blank, _MOST_NAMED)
            yield f"No later row has a value in {names}, so the labels rest on the other columns."
            return
        if (strays := self.strays) is None:
            yield f"It takes {_ENOUGH_ROWS} rows in the clusters, and as many later ones."
            return
        if strays.too_many:
            yield (
                f"About {percent(strays.share)} of the rows fit no cluster well, "
                f"where {percent(strays.expected)} is usual."
            )
        yield from (shift.sentence(titles[shift.cluster]) for shift in self.shifts[:_MOST_NAMED])
        if more := len(self.shifts[_MOST_NAMED:]):
            yield f"So {'has' if more == 1 else 'have'} {count(more, 'more cluster')}."
        if self.fits:  # sizes mean little once the clusters do not
            for cluster, was, now in self.resized[:_MOST_NAMED]:
                yield f"{titles[cluster]} went from {percent(was)} to {percent(now)} of the rows."
            yield "No cluster has clearly shifted, and no new group shows."
        if self.fits and self.rows < _PLENTY_OF_ROWS:
            yield f"With {self.rows} rows, only a large change would show."


def judge_fit(result: Result, later: RowSample, sizes: Ints, noise: int) -> Fit:
    """`sizes` and `noise` count all of the later rows."""
    features, total = result.features, int(sizes.sum()) + noise
    rows = min(int(result.sizes.sum()), total)
    earlier = RowSample(result)
    earlier.see(features.table, result.row_labels)
    if rows < _ENOUGH_ROWS or (earlier.labels == NOISE).all():
        return Fit(rows)
    if blank := sorted(later.blank):  # estimates would only echo the clusters
        return Fit(rows, blank=tuple(map(features.table.title, blank)))
    old, new = (features.metric.embed(sample.columns) for sample in (earlier, later))
    titles = features.titles_by(features.table.title)
    names = titles if old.shape[1] == len(titles) else [""] * old.shape[1]
    shifts = []
    for cluster, at, amount in _shifts(old, earlier.labels, new, later.labels):
        was, now = (own.columns[own.labels == cluster] for own in (earlier, later))
        means = _in_own_units(features, at, was, now) if names[at] else ("", "")
        shifts.append(Shift(cluster, names[at], amount, *means))
    seen = None
    if len(new) and len(features.rows) < _FEW_ROWS_A_COLUMN * len(titles):
        seen = _change_by_neighbors(old, earlier.labels, new, result.clusters)
    return Fit(
        rows,
        _strays(old, earlier.labels, new, later.labels),
        tuple(sorted(shifts, key=lambda shift: -abs(shift.amount))),
        _resized(result.sizes, len(features.rows), sizes, total, seen),
    )


def _in_own_units(features: Features, at: int, was: Floats, now: Floats) -> tuple[str, str]:
    """The means of one of the scaled columns in two sets of rows."""
    encoder = features.encoder
    part = next(own for own in encoder.parts if at < encoder.spans[own.name].stop)
    span = encoder.spans[part.name]
    a, b = (float(part.decode(own[:, span])[:, at - span.start].mean()) for own in (was, now))
    column = features.table[part.name]
    if isinstance(part, Category):
        return percent(min(max(round(a, 6), 0), 1)), percent(min(max(round(b, 6), 0), 1))
    if column.kind is Kind.DATE:
        return day(a), day(b)
    unit = "%" * column.in_percent
    return rounded(a, b) + unit, rounded(b, a) + unit


def _strays(old: Floats, old_labels: Labels, new: Floats, new_labels: Labels) -> Strays:
    """Many that are rather far off, or a few that are farther than any clustered row was."""
    from scipy.special import betainc

    def judged(reach: float) -> Strays:
        was = (old_gaps > reach) | (old_labels == NOISE)
        now = (new_gaps > reach) | (new_labels == NOISE)
        share, expected = float(now.mean()), _expected(was, old_labels, new_labels)
        matters = share > max(expected + _LEAST_STRAYS, expected * _LEAST_RISE)
        # That so many of both files' strays fall into the later one, as a binomial tail.
        chance = betainc(now.sum(), expected * len(old) + 1, len(new) / (len(old) + len(new)))
        return Strays(share, expected, bool(matters and chance < _CHANCE))

    old_gaps, new_gaps = _neighbor_distances(old, new)
    usual = np.quantile(old_gaps[old_labels != NOISE], _USUAL_QUANTILES)
    found = [judged(_BEYOND_USUAL * reach) for reach in usual]
    return max(found, key=lambda strays: strays.too_many)


def _neighbor_distances(old: Floats, new: Floats) -> tuple[Floats, Floats]:
    """From each row to the clustered rows, itself and its copies aside."""
    # The scaling suits the clustered rows best, and over many columns that adds up.
    spread = np.vstack([old, new]).std(axis=0)
    evened = np.divide(old.std(axis=0), spread, out=np.ones_like(spread), where=spread > 0)
    old, new = old * evened, new * evened
    known = old[[*{row.tobytes(): at for at, row in enumerate(old)}.values()]]
    index, rank = PointIndex.of(known, 2), min(_NEIGHBOR, len(known) - 1)
    distances = nearest_neighbors(index, np.vstack([old, new]), rank + 1)[0]
    return distances[: len(old), rank], distances[len(old) :, max(rank - 1, 0)]


def _expected(strays: Bools, old_labels: Labels, new_labels: Labels) -> float:
    """The share of strays among fresh rows. If a loose cluster has grown, there are more."""
    bins = max(old_labels.max(), new_labels.max()) + 2
    sizes = np.bincount(old_labels - NOISE, minlength=bins)
    rates = np.bincount(old_labels[strays] - NOISE, minlength=bins) / sizes.clip(min=1)
    noise = sizes[0] / len(strays)
    by_cluster = noise + rates[new_labels[new_labels != NOISE] - NOISE].sum() / len(new_labels)
    return min(float(max(strays.mean(), by_cluster)), 1.0)


def _shifts(
    old: Floats, old_labels: Labels, new: Floats, new_labels: Labels
) -> Iterator[tuple[int, int, float]]:
    """A cluster, the coordinate in which it has moved most, and how far."""
    clusters = np.unique(old_labels[old_labels != NOISE]).tolist()
    beyond_chance = _critical(len(clusters) * old.shape[1])
    for cluster in clusters:
        checkpoint()
        was, now = old[old_labels == cluster], new[new_labels == cluster]
        if min(len(was), len(now)) < _ENOUGH_IN_A_CLUSTER:
            continue
        change, variances = now.mean(axis=0) - was.mean(axis=0), (was.var(0), now.var(0))
        # The first is too small if a rare value turns up, and the second if a few rows all agree.
        together = np.vstack([was, now]).var(axis=0, ddof=1) * (1 / len(was) + 1 / len(now))
        apart = variances[0] / (len(was) - 1) + variances[1] / (len(now) - 1)
        certain = np.abs(change) - beyond_chance * np.sqrt(np.maximum(together, apart))
        # Where a cluster's rows all agree, a change is measured against the whole table's spread.
        spread = np.maximum(np.sqrt(np.mean(variances, axis=0)), old.std(axis=0) / 20).clip(1e-9)
        if certain[column := int((certain / spread).argmax())] > _LEAST_SHIFT * spread[column]:
            yield cluster, column, float(change[column] / spread[column])


def _change_by_neighbors(old: Floats, old_labels: Labels, new: Floats, clusters: int) -> Floats:
    """(k,) in each share, if the rows of both files take the labels of other clustered rows.

    A model that has learned its few rows by heart shares out fresh ones differently. This does not.
    """
    rank = min(_NEIGHBOR, len(old) - 1)
    nearest = nearest_neighbors(PointIndex.of(old, 2), np.vstack([old, new]), rank + 1)[1]
    votes = old_labels[nearest[: len(old), 1:]], old_labels[nearest[len(old) :, :rank]]
    was, now = (np.bincount(v.ravel() - NOISE, minlength=clusters + 1) / v.size for v in votes)
    return np.asarray(now - was)[1:]


def _resized(
    old: Ints, old_total: int, new: Ints, new_total: int, seen: Floats | None
) -> tuple[tuple[int, float, float], ...]:
    """`seen` is a second measure of each change, which must bear it out."""
    was, now, both = old / old_total, new / new_total, (old + new) / (old_total + new_total)
    error, change = np.sqrt(both * (1 - both) * (1 / old_total + 1 / new_total)), np.abs(now - was)
    matters = np.maximum(was, now) > _LEAST_RESIZING * np.minimum(was, now)
    found = matters & (change > _critical(len(old)) * error)
    if seen is not None:
        found &= seen * np.sign(now - was) > _CONFIRMED * _critical(len(old)) * error
    order = np.argsort(-change, kind="stable")
    return tuple((int(c), float(was[c]), float(now[c])) for c in order[found[order]])


def _critical(tests: int) -> float:
    """How many standard errors none of so many differences reaches by chance."""
    return -NormalDist().inv_cdf(_CHANCE / 2 / tests)
