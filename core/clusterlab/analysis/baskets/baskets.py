"""Baskets of items, in the one form that the search takes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import Ints


@dataclass(frozen=True, eq=False)
class Baskets:
    """An entry says that an item is in a basket. They are sorted by basket, and then by item."""

    total: int
    """Empty ones included."""
    names: list[str]
    """Of the items, in alphabetical order."""
    basket: Ints
    """(entries,)"""
    item: Ints
    """(entries,) an index into `names`."""

    @classmethod
    def of(cls, total: int, names: Sequence[str], basket: Ints, item: Ints) -> "Baskets":
        """From entries in any order. Repeats count once, and so do equal names."""
        used = np.flatnonzero(np.bincount(item, minlength=len(names))).tolist()
        distinct = sorted({names[own] for own in used}, key=lambda name: (name.lower(), name))
        places = {name: place for place, name in enumerate(distinct)}
        item = np.array([places.get(name, 0) for name in names], np.int64)[item]
        shift = len(distinct).bit_length()
        entries = tallied(basket << shift | item)[0]
        return cls(total, distinct, entries >> shift, entries & (1 << shift) - 1)


def tallied(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys, ascending, and how often each occurs. None may be negative."""
    if (highest := keys.max(initial=0)) < len(keys):  # counting is far quicker than sorting
        counts = np.bincount(keys)
        return (distinct := np.flatnonzero(counts)), counts[distinct]
    small = keys.astype(np.uint32) if highest < 2**32 else keys  # fewer bytes sort faster
    distinct, counts = np.unique(small, return_counts=True)
    return distinct.astype(np.int64), counts
