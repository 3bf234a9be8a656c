"""The sets of items that many baskets hold, by Apriori: each size grows from the one before.

The cost of a size is known before it is counted, so a search that would explode never starts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from clusterlab.analysis.baskets.baskets import Baskets, tallied
from clusterlab.base.arrays import Ints
from clusterlab.base.work import checkpoint, in_chunks, report

_CANDIDATE_COST, _PAIR_COST = 1000, 20
"""Of making a candidate, and of sorting a pair from a basket. The unit is a word of 64 baskets."""
_MOST_PAIRS = 50_000_000
"""To hold in memory at once."""
_WORDS_AT_ONCE = 2**16


@dataclass(frozen=True, eq=False)
class Itemsets:
    """All of one size that are frequent, in ascending order."""

    items: Ints
    """(sets, size)"""
    counts: Ints
    """(sets,) of baskets."""
    without: Ints
    """(sets, size) for each item, the set that the others are, among those of the size before."""

    def __len__(self) -> int:
        return len(self.counts)

    def part(self, kept: NDArray[np.bool_]) -> "Itemsets":
        return Itemsets(self.items[kept], self.counts[kept], self.without[kept])


class Search:
    """`levels[size]` are the sets that at least `least` baskets hold, from the empty one up."""

    def __init__(self, baskets: Baskets, least: int) -> None:
        counts = np.bincount(baskets.item, minlength=len(baskets.names))
        frequent = counts >= least
        kept = slice(None) if frequent.all() else np.flatnonzero(frequent[baskets.item])
        self.names = [name for name, is_in in zip(baskets.names, frequent, strict=True) if is_in]
        self._basket, self._item = baskets.basket[kept], (frequent.cumsum() - 1)[baskets.item[kept]]
        self._least, self._words = least, -(-baskets.total // 64)
        none, items = np.empty((1, 0), np.int64), np.arange(len(self.names))[:, None]
        self.levels = [
            Itemsets(none, np.array([baskets.total]), none),
            Itemsets(items, counts[frequent], np.zeros_like(items)),
        ]

    def grow(self, budget: float) -> bool:
        """Add the next size. False, at once, if that would cost more than `budget`."""
        last, size = self.levels[-1], len(self.levels)
        report(f"Counting sets of {size} items")
        followers = _followers(last.without[:, -1])
        joined = int(followers.sum())
        if size == 2:
            lengths = np.bincount(self._basket)
            pairs = int(lengths @ (lengths - 1)) // 2
            cost = pairs * _PAIR_COST
            if pairs <= _MOST_PAIRS and cost < min(budget, joined * self._words):
                self.levels.append(self._pairs_in_baskets())
                return True
        if joined * _CANDIDATE_COST > budget:
            return False
        items, without = self._candidates(last, followers)
        if len(items) * self._words > budget:
            return False
        counts = self._count(items)
        self.levels.append(Itemsets(items, counts, without).part(counts >= self._least))
        return True

    def _pairs_in_baskets(self) -> Itemsets:
        """With many items and short baskets, most pairs never occur. These are all that do."""
        width, later = len(self.names), _followers(self._basket)
        item = self._item.astype(np.min_scalar_type(width * width))
        keys, entries = [item[:0]], np.flatnonzero(later)
        while len(entries):
            checkpoint()
            step = len(keys)
            keys.append(item[entries] * width + item[entries + step])
            entries = entries[later[entries] > step]
        distinct, counts = tallied(np.concatenate(keys))
        frequent = counts >= self._least
        items = np.column_stack(np.divmod(distinct[frequent], width))
        return Itemsets(items, counts[frequent], items[:, ::-1])

    def _candidates(self, last: Itemsets, followers: Ints) -> tuple[Ints, Ints]:
        """Join sets that differ in their last item, unless that gives a set with a rare part."""
        first = np.repeat(np.arange(len(last)), followers)
        starts = followers.cumsum() - followers
        second = first + 1 + np.arange(len(first)) - starts[first]
        added = last.items[second, -1]
        keys = last.without[:, -1] * len(self.names) + last.items[:, -1]
        parts: Sequence[Ints] = [second, first]
        for place in reversed(range(last.items.shape[1] - 1)):
            checkpoint()
            wanted = last.without[parts[-1], place] * len(self.names) + added
            found = keys.searchsorted(wanted).clip(max=len(keys) - 1)
            known = keys[found] == wanted
            parts, added = [part[known] for part in (found, *parts)], added[known]
        return np.column_stack([last.items[parts[-1]], added]), np.column_stack(parts)

    def _count(self, items: Ints) -> Ints:
        def count(start: int, stop: int) -> None:
            room = np.empty((2, step, self._words), np.uint64)  # new memory costs more than this
            for at in range(start, stop, step):
                first, *others = items[at : min(at + step, stop)].T
                together, other = room[:, : len(first)]
                bits.take(first, axis=0, out=together, mode="clip")  # "raise" would copy
                for column in others:
                    together &= bits.take(column, axis=0, out=other, mode="clip")
                counts[at : at + len(first)] = np.bitwise_count(together).sum(1, np.uint32)

        counts, step = np.empty(len(items), np.int64), _WORDS_AT_ONCE // self._words + 1
        if len(items):
            bits = self._bits
            in_chunks(count, len(items), 32 * step)
        return counts

    @cached_property
    def _bits(self) -> NDArray[np.uint64]:
        """(items, words) with a bit for each basket."""
        bits = np.zeros(len(self.names) * self._words, np.uint64)
        ones = np.uint64(1) << (self._basket & 63).astype(np.uint64)
        np.add.at(bits, self._item * self._words + (self._basket >> 6), ones)  # no entry repeats
        return bits.reshape(-1, self._words)


def _followers(groups: Ints) -> Ints:
    """How many more of its group come after each. `groups` is ascending."""
    return np.asarray(np.bincount(groups).cumsum()[groups] - np.arange(1, len(groups) + 1))
