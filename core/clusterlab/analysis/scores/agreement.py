"""How a result agrees with known groups, or with another result."""

from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import NOISE, UNLABELED, Ints, Labels
from clusterlab.base.errors import Refusal
from clusterlab.features.categories import groups_of
from clusterlab.results.numbering import overlaps
from clusterlab.results.result import Result

MOST_GROUPS = 200


@dataclass(frozen=True, eq=False)
class Agreement:
    adjusted_rand: float
    mutual_information: float
    """Normalized (NMI)."""
    groups: tuple[str, ...]
    counts: Ints
    """(groups, k + 1) the cross table; its last column is noise."""


def agreement(result: Result, column: str) -> Agreement:
    """Over the clustered rows that have a value in `column`. Noise counts as one more cluster."""
    from sklearn.metrics import normalized_mutual_info_score

    groups = groups_of(result.features.table[column])
    if len(groups.levels) > MOST_GROUPS:
        raise Refusal(f'"{column}" has {len(groups.levels):,} values: too many to be groups.')
    codes = groups.codes[result.features.rows]
    known, labels = codes[codes >= 0], result.point_labels[codes >= 0]
    if not len(known):
        raise Refusal(f'"{column}" is empty in every clustered row.')
    width = result.clusters + 1
    cells = np.bincount(known * width + labels % width, minlength=len(groups.levels) * width)
    return Agreement(
        adjusted_rand(known, labels),
        float(normalized_mutual_info_score(known, labels)),
        groups.levels,
        cells.reshape(-1, width),
    )


def adjusted_rand(some: Labels | Ints, others: Labels) -> float:
    """Of labels from -1 up. scikit-learn's takes 30 times as long, and Auto needs thousands."""
    width = int(others.max()) + 2
    cells = np.bincount((some + 1) * width + others + 1)
    both, first, second = (
        counts @ (counts - 1.0)
        for counts in (cells, np.bincount(some + 1), np.bincount(others + 1))
    )
    by_chance = first * second / max(1, len(some) * (len(some) - 1))
    room = (first + second) / 2 - by_chance
    return float((both - by_chance) / room) if room else 1.0


def differing_rows(a: Result, b: Result) -> Ints:
    """The rows, clustered in both, that change group once the clusters are paired off at best."""
    from scipy.sparse import csr_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    common = min(len(a.row_labels), len(b.row_labels))
    first, second = a.row_labels[:common], b.row_labels[:common]
    partner = np.full(a.clusters + 2, NOISE)
    if a.clusters and b.clusters:
        own, other, shared = overlaps(first, second)
        # Each cluster also gets a stand-in, so that it can go without a partner.
        pairs = csr_array((shared + 0.5, (own, other)), (a.clusters, b.clusters))
        choices = hstack([pairs, 0.5 * eye_array(a.clusters)], format="csr")
        rows, columns = min_weight_full_bipartite_matching(choices, maximize=True)
        partner[rows] = columns
    else:
        partner[: a.clusters] = b.clusters
    both = (first != UNLABELED) & (second != UNLABELED)
    return np.flatnonzero(both & (partner[first] != second))
