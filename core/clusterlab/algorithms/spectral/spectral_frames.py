"""The steps of spectral clustering: the graph, the embedding, k-means there, and the way back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from clusterlab.algorithms.center_frame import NearestCenterFrame
from clusterlab.algorithms.frame import MOST_LINKS, Embedding, Frame, Stop
from clusterlab.algorithms.models import NearestRow
from clusterlab.base.arrays import UNLABELED, Bools, Floats, Ints, Labels
from clusterlab.base.wording import count
from clusterlab.geometry.distinct_rows import DistinctRows
from clusterlab.geometry.even_samples import evenly
from clusterlab.geometry.space import Space

Graph = Any
"""A symmetric (m, m) scipy sparse array of link weights."""

_OF_SMALL_PARTS = 0.45
"""How far from the middle the unconnected parts stand that are no cluster of their own."""


@dataclass(frozen=True, eq=False)
class Cut:
    """A graph of m distinct rows, and its clusters."""

    distinct: DistinctRows
    graph: Graph
    neighbors: int
    parts: int
    ranks: Ints
    """(m,) which of the unconnected parts each is in, counted from the largest."""
    grouping: Sequence[NearestCenterFrame]
    """k-means in the embedding, on sorted rows. With k parts or more, there is no need of it."""
    labels: Labels
    """(n,)"""

    @cached_property
    def sorted_rows(self) -> Ints:
        """(n,) where each point is among the rows of `grouping`."""
        rows: Ints = self.distinct.counts.cumsum()[self.distinct.of_row] - 1
        return rows

    @cached_property
    def pairs(self) -> Ints:
        """(links, 2) the points at the ends of each link."""
        starts, ends = self.graph.nonzero()
        once: Ints = np.column_stack([starts, ends])[starts < ends]
        return self.distinct.first_rows()[once]


@dataclass(frozen=True, eq=False, kw_only=True)
class SpectralFrame(Frame):
    """A "link", "embed", "group" or "result" step."""

    cut: Cut = field(repr=False)
    space: Space = field(repr=False)
    inner: NearestCenterFrame | None = field(default=None, repr=False)
    """The step of k-means that this one shows."""
    iteration: int = 1

    def labels(self) -> Labels:
        if self.inner is not None:
            return self.inner.labels()[self.cut.sorted_rows]
        if self.step in ("link", "embed"):
            return np.full(len(self.space.points), UNLABELED, np.int32)
        return self.cut.labels

    def changed(self) -> Bools | None:
        return None if self.inner is None else self.inner.changed()[self.cut.sorted_rows]

    def links(self) -> Ints | None:
        pairs = self.cut.pairs if self.step in ("link", "embed") else None
        return None if pairs is None else pairs[evenly(np.arange(len(pairs)), MOST_LINKS)]

    def model(self) -> NearestRow:
        return NearestRow(self.space.points, self.cut.labels, metric=self.space.metric)


def frames_of(space: Space, cut: Cut) -> Iterator[SpectralFrame]:
    frame, k = partial(SpectralFrame, cut=cut, space=space), int(cut.labels.max()) + 1
    web = "one web" if cut.parts == 1 else count(cut.parts, "unconnected part")
    yield frame(
        step="link",
        action="Link neighbors",
        caption=f"Linked each point to its {count(cut.neighbors, 'neighbor')}, which makes {web}.",
    )
    yield from (_kmeans_frames if cut.grouping else _island_frames)(space, cut, k)
    yield frame(
        step="result",
        action="Go back",
        caption=f"The points are back in their own places, in {count(k, 'cluster')}.",
        stop=Stop.FINISHED,
    )


def _kmeans_frames(space: Space, cut: Cut, k: int) -> Iterator[SpectralFrame]:
    frame, last = partial(SpectralFrame, cut=cut, space=space), cut.grouping[-1]
    # k centroids span k − 1 directions. This flat view of them keeps every one apart.
    middle = last.centers.mean(axis=0)
    flatten = np.linalg.pinv(last.centers - middle, rcond=1e-9) @ _corners(k)
    places = ((last.space.points - middle) @ flatten)[cut.sorted_rows]
    yield frame(
        step="embed",
        action="Embed the points",
        caption=f"Placed by {count(k, 'eigenvector')} of the web, linked points land together.",
        embedding=Embedding(places),
    )
    for inner in cut.grouping:
        yield frame(
            step="group",
            action="Place centroids" if inner.step == "start" else inner.action,
            caption=inner.caption,
            embedding=Embedding(places, (inner.centers - middle) @ flatten),
            inner=inner,
        )


def _island_frames(space: Space, cut: Cut, k: int) -> Iterator[SpectralFrame]:
    """A random walk never leaves an unconnected part, so all of its points embed on one spot."""
    frame, ranks = partial(SpectralFrame, cut=cut, space=space), cut.ranks[cut.distinct.of_row]
    places = np.vstack([_corners(k), _OF_SMALL_PARTS * _corners(cut.parts - k)])[ranks]
    yield frame(
        step="embed",
        action="Embed the points",
        caption=f"No link leaves a part, so all the points land on {count(cut.parts, 'spot')}.",
        embedding=Embedding(places),
    )
    caption = f"With {count(k, 'spot')} for {count(k, 'centroid')}, k-means has nothing to decide."
    if cut.parts > k:
        caption = f"The {k:,} largest are the clusters, and the rest join whichever was nearest."
    yield frame(
        step="group",
        action="Group the spots",
        caption=caption,
        embedding=Embedding(places, _corners(k)),
    )


def _corners(amount: int) -> Floats:
    """(amount, 2) of a regular polygon."""
    turns = np.pi * (0.5 + (2 * np.arange(amount) + 1) / max(amount, 1))
    return np.column_stack([np.cos(turns), -np.sin(turns)]).round(12)
