"""A tree of merges with only its large branches: the groups that split and shrink as links go."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clusterlab.base.arrays import NOISE, Floats, Ints


@dataclass(frozen=True, eq=False)
class CondensedTree:
    """c groups of m leaves. Group 0 is the root, and a parent comes before its two children.

    At a threshold, links that are longer are cut.
    """

    parents: Ints
    """(c,)"""
    births: Floats
    """(c,) the link whose cut sets the group apart; infinite for the root."""
    deaths: Floats
    """(c,) the link whose cut splits it, or leaves it too small."""
    stabilities: Floats
    """(c,) over its rows, the sum of 1 / where the row leaves − 1 / the group's birth."""
    clusters: Ints
    """(c,) the label of the chosen group at or above it, or NOISE."""
    homes: Ints
    """(m,) the last group that each leaf is in."""
    exits: Floats
    """(m,) the link whose cut takes it out of that group."""
    counts: Ints
    """(m,) the rows of each leaf."""

    @cached_property
    def sizes(self) -> Ints:
        """(c,) the rows of each group at its birth."""
        sizes = np.bincount(self.homes, self.counts, len(self.parents)).astype(np.int64)
        for group in range(len(sizes) - 1, 0, -1):
            sizes[self.parents[group]] += sizes[group]
        return sizes

    @cached_property
    def chosen(self) -> Ints:
        """(k,) the group that each cluster is."""
        return np.flatnonzero((self.clusters != NOISE) & (self.clusters[self.parents] == NOISE))

    @cached_property
    def numbers(self) -> Ints:
        """(c,) the larger side of a split keeps its number, and a chosen group has its label."""
        firsts = np.arange(1, len(self.parents), 2)
        heirs = firsts + (self.sizes[firsts + 1] > self.sizes[firsts])
        lines = np.arange(len(self.parents))
        for heir in heirs.tolist():
            lines[heir] = lines[self.parents[heir]]
        others = np.setdiff1d(lines, lines[self.chosen])
        others = others[np.argsort(-self.births[others], kind="stable")]
        numbers = np.empty(len(lines), np.int64)
        numbers[np.append(lines[self.chosen], others)] = np.arange(len(self.chosen) + len(others))
        return numbers[lines]

    def children(self, group: int) -> Ints:
        return np.flatnonzero(self.parents[1:] == group) + 1

    def count_at(self, threshold: float) -> int:
        """How many groups there are."""
        return int(np.count_nonzero((self.deaths <= threshold) & (threshold < self.births)))

    def groups_at(self, threshold: float) -> Ints:
        """(m,) each leaf's group, or NOISE."""
        standing = np.arange(len(self.parents))
        for group in (np.flatnonzero(self.births[1:] <= threshold) + 1).tolist():
            standing[group] = standing[self.parents[group]]
        return np.where(self.exits <= threshold, standing[self.homes], NOISE)

    def sizes_at(self, group: int, thresholds: Floats) -> Floats:
        """(t,) the rows that a group still has at each of the falling `thresholds`."""
        own = self.homes == group
        gone_by = np.searchsorted(-thresholds, -self.exits[own], side="right")
        gone = np.bincount(gone_by, self.counts[own], len(thresholds) + 1)[:-1].cumsum()
        sizes: Floats = self.sizes[group] - gone
        return sizes
