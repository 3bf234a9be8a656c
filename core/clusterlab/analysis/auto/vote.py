"""Ranks results by three shares: of agreement with the others, of crispness, and of evenness."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np
from scipy import special
from scipy.spatial.distance import cdist

from clusterlab.algorithms.trees.ward import ward_links
from clusterlab.analysis.auto.entries import Entry, principal_components
from clusterlab.analysis.auto.preparations import Views
from clusterlab.analysis.auto.request import MOST_SEGMENTS, Order
from clusterlab.analysis.scores.agreement import adjusted_rand
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Labels
from clusterlab.geometry.distinct_rows import distinct_rows
from clusterlab.geometry.space import Space

ALIKE = 0.9
"""Two results that agree this well (adjusted Rand) tell the same story."""
_USUAL_KS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16)
_ROWS_PER_GROUP, _ROWS_PER_CLEAR_GROUP = 15, 5
_NEAR = 1.5
"""A result is compared with those whose k is within this factor of its own."""
_WEIGHT_OF_CRISPNESS, _WEIGHT_OF_EVENNESS = 1.5, 0.5
_MOST_IN_ONE = 0.9
"""A result that has more of the rows in one cluster has only set outliers apart."""
_SPECK = 0.05
"""Of the mean size: a result with a smaller cluster comes after those that have none."""
_COMPONENTS, _ROWS_PER_COMPONENT = 20, 8
_LEAST_SPREAD = 0.02
"""Of the whole variance in any direction: a category can leave a cluster with none."""
_FINALISTS = 3


def ks_to_try(space: Space, order: Order, leap: int | None) -> list[int]:
    """The usual ones, and those that the order names with their neighbors, who vote on them."""
    asked = np.linspace(order.k_from, order.k_to or order.k_from, len(_USUAL_KS)).round()
    most = max(3, len(space.points) // _ROWS_PER_GROUP, order.k_from, leap or 0)
    ks = {*_USUAL_KS, *map(int, asked), leap or 2}
    wanted = [k for k in ks if order.allows(k)]
    low, high = min(wanted) / _NEAR, max(3, *wanted) * _NEAR
    return sorted(k for k in ks if max(2, low) <= k <= min(high, most))


def leap_in_tree(space: Space) -> int | None:
    """The most groups that Ward's tree joins only far above any merge within them.

    Far is twice as high for two groups, and less for more, whose heights lie closer together.
    """
    distinct = distinct_rows(space)
    most = min(len(distinct) // _ROWS_PER_CLEAR_GROUP, MOST_SEGMENTS)
    heights = ward_links(distinct.points, distinct.counts).lengths[::-1][: max(most, 2)]
    leaps = np.flatnonzero(
        heights[:-1] > (1 + np.sqrt(2 / np.arange(2, len(heights) + 1))) * heights[1:]
    )
    return int(leaps[-1]) + 2 if len(leaps) else None


def ranked(entries: Sequence[Entry], views: Views, leap: int | None, order: Order) -> list[Entry]:
    """The best first. Rough fits can be lucky, so the leaders run in full and are ranked again."""
    space, in_table_order = views.smooth, np.argsort(views.source_rows)

    def in_full(entry: Entry) -> Entry:
        """Random starts depend on the order of the rows."""
        labels = entry.labels_in(entry.space.part(in_table_order))
        return replace(entry, labels=labels[np.argsort(in_table_order)])

    by_score = _ranker(space, leap)
    wanted = (entry for entry in by_score(entries) if order.is_met_by(entry.labels))
    full = {entry: in_full(entry) for entry in islice(wanted, _FINALISTS)}
    again = by_score([full.get(entry, entry) for entry in entries])
    return sorted(again, key=lambda entry: entry not in full.values())


def _ranker(space: Space, leap: int | None) -> Callable[[Sequence[Entry]], list[Entry]]:
    """It measures each entry, and each pair of them, only once."""
    whitened = cache(lambda: _whitened(space))

    @cache
    def merit(entry: Entry) -> float:
        crisp = _WEIGHT_OF_CRISPNESS * crispness(whitened(), entry.labels)
        return crisp + _WEIGHT_OF_EVENNESS * _evenness(entry.labels)

    agreement = cache(lambda one, other: adjusted_rand(one.labels, other.labels))
    return lambda entries: _by_score(entries, merit, agreement, leap)


def _by_score(
    entries: Sequence[Entry],
    merit: Callable[[Entry], float],
    agreement: Callable[[Entry, Entry], float],
    leap: int | None,
) -> list[Entry]:
    """Where the methods agree on the groups of a `leap`, those lead."""
    work.report("Comparing the results")
    dividing = [entry for entry in entries if divides(entry.labels)]
    if not dividing:
        return list(entries)
    agreements = _agreements(dividing, agreement)
    ks = np.array([entry.clusters for entry in dividing])
    scores = [
        (np.nanmean(row) if np.isfinite(row).any() else 0.0) + merit(entry)
        for entry, row in zip(dividing, agreements, strict=True)
    ]
    at_leap = agreements[np.ix_(ks == leap, ks == leap)]
    leads = (ks == leap) & (at_leap.size > 1 and np.nanmedian(at_leap) >= ALIKE)
    has_speck = [
        np.bincount(e.labels).min() * e.clusters < _SPECK * len(e.labels) for e in dividing
    ]
    # At a leap, a speck is an outlier that they agree on: a result without it splits a true group.
    is_last = np.array(has_speck) & ~leads
    # Rounding lets the more familiar of two equal results come first.
    order = np.lexsort((-np.round(scores, 9), is_last, ~leads))
    return [dividing[place] for place in order]


def divides(labels: Labels) -> bool:
    return bool(np.bincount(labels).max() < _MOST_IN_ONE * len(labels))


def crispness(whitened: Floats, labels: Labels) -> float:
    """The mean probability of a row's own cluster, by a linear discriminant fitted without it."""
    labels, rows = (
        np.unique(labels, return_inverse=True)[1].astype(np.int32),
        np.arange(len(labels)),
    )
    sizes = np.bincount(labels)
    means = np.eye(len(sizes))[labels].T @ whitened / sizes[:, None]
    within = (1 + _LEAST_SPREAD) * np.eye(whitened.shape[1]) - (means.T * sizes) @ means / len(rows)
    rounding = np.linalg.cholesky(np.linalg.inv(within))
    squares = cdist(whitened @ rounding, means @ rounding, "sqeuclidean")
    # Without a row, its cluster's mean moves away from it, and the spread toward it shrinks.
    own, retreat = squares[rows, labels], sizes[labels] / (sizes[labels] - 1).clip(min=0.3)
    squares[rows, labels] = own * retreat**2 / (1 - own * retreat / len(rows)).clip(min=0.1)
    return float(special.softmax(np.log(sizes) - squares / 2, axis=1)[rows, labels].mean())


def _whitened(space: Space) -> Floats:
    most = min(_COMPONENTS, max(2, len(space.points) // _ROWS_PER_COMPONENT))
    plain = space if space.embedded is space.points else Space(space.embedded)
    components = principal_components(plain)[:, :most]
    whitened: Floats = components / components.std(axis=0)
    return whitened


def _agreements(entries: Sequence[Entry], agreement: Callable[[Entry, Entry], float]) -> Floats:
    """(m, m) with NaN for an entry with itself, and with one of a far other k."""
    table = np.full((len(entries),) * 2, np.nan)
    ks = [entry.clusters for entry in entries]
    for a, entry in enumerate(entries):
        work.checkpoint()
        for b, other in enumerate(entries[:a]):
            if max(ks[a], ks[b]) <= _NEAR * min(ks[a], ks[b]):
                table[a, b] = table[b, a] = agreement(entry, other)
    return table


def _evenness(labels: Labels) -> float:
    """The entropy of the sizes, as a share of that of equal ones."""
    shares = np.bincount(labels) / len(labels)
    return float(special.entr(shares).sum() / np.log(len(shares)))
