"""A tree of merges, and its cuts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.geometry.distinct_rows import DistinctRows
from clusterlab.geometry.links import Links, lay_out, merge_along


@dataclass(frozen=True, eq=False)
class Dendrogram:
    """The m - 1 merges of m leaves, which are the distinct rows."""

    children: Ints
    """(m - 1, 2): nodes 0 to m - 1 are the leaves, and merge i makes node m + i, as in scipy."""
    heights: Floats
    """(m - 1,), never decreasing."""
    sizes: Ints
    """(m - 1,) the rows under each merge."""
    leaf_of_row: Ints
    """(n,)"""

    @classmethod
    def along(cls, links: Links, distinct: DistinctRows) -> "Dendrogram":
        """The tree that results from using `links` in their order."""
        children, sizes = merge_along(links.ends, distinct.counts)
        return cls(children, links.lengths, sizes, distinct.of_row)

    @property
    def leaves(self) -> int:
        return len(self.heights) + 1

    @cached_property
    def node_sizes(self) -> Ints:
        """(2m - 1,) the rows under every node, leaves first."""
        return np.concatenate([np.bincount(self.leaf_of_row), self.sizes])

    def positions(self) -> Floats:
        """(2m - 1,) the x of every node, leaves first, at 0 to m - 1. No branches cross."""
        return self._layout[0]

    def labels(self, clusters: int) -> Labels:
        """(n,) labels 0 to `clusters` - 1. On a merge, the larger side keeps its number."""
        if not 1 <= clusters <= self.leaves:
            raise ValueError(f"A tree of {self.leaves} leaves has no cut into {clusters} clusters.")
        # The smaller side of a merge lies right of its seam, and has the highest number in use.
        seams = self._layout[1]
        open_seams = np.flatnonzero(seams >= self.leaves - clusters)
        numbers = np.concatenate([[0], self.leaves - 1 - seams[open_seams]]).astype(np.int32)
        widths = np.diff(open_seams, prepend=-1, append=self.leaves - 1)
        return np.repeat(numbers, widths)[self._place_of_row]

    @cached_property
    def _layout(self) -> tuple[Floats, Ints]:
        positions, seams = lay_out(self.children, self.node_sizes)
        positions.flags.writeable = False
        return positions, seams

    @cached_property
    def _place_of_row(self) -> Ints:
        return self.positions()[self.leaf_of_row].astype(np.int64)
