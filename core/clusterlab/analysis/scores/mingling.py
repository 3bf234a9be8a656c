"""Whether neighbors are in the same cluster. Unlike a silhouette, this holds for any shape."""

import numpy as np

from clusterlab.base.arrays import NOISE, Labels
from clusterlab.geometry.distinct_rows import distinct_rows
from clusterlab.geometry.space import Space

_NEIGHBORS = 5
_MOST_MINGLING, _OF_A_PLAIN_CUT = 0.02, 0.2
"""Between clear groups: the most neighbors in different ones, of all and of those a cut parts."""
_MOST_ROWS = 2000


def are_apart(space: Space, labels: Labels) -> bool:
    distinct = distinct_rows(space)
    labels = labels[distinct.first_rows()]
    nearest = min(_NEIGHBORS + 1, np.bincount(labels[labels != NOISE]).min(initial=len(labels)))
    own, theirs = labels[:, None], labels[distinct.nearest(max(1, int(nearest)))[1]]
    mingled = (own != theirs) & (own != NOISE) & (theirs != NOISE)
    # Among many rows, even a cut through the thick of them parts a small share.
    most = min(_MOST_MINGLING, _OF_A_PLAIN_CUT * np.sqrt(labels.max() / len(labels)))
    return bool(mingled.sum() <= most * len(labels) * (nearest - 1))


def are_surely_apart(space: Space, labels: Labels) -> bool:
    """On a sample. A cluster of a few distinct rows has too few neighbors to tell by."""
    rows = np.random.default_rng(0).permutation(len(labels))[:_MOST_ROWS]
    sample, own = space.part(rows), labels[rows]
    distinct = own[distinct_rows(sample).first_rows()]
    sizes = np.bincount(distinct[distinct != NOISE], minlength=labels.max() + 1)
    return len(sizes) > 1 and bool(sizes.min() > _NEIGHBORS) and are_apart(sample, own)
