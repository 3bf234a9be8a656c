"""The distinct rows of a space, and what the tree and graph methods work out from them once."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.geometry.links import Links
from clusterlab.geometry.neighbors import search_terms, searches_per_slice
from clusterlab.geometry.space import Space
from clusterlab.geometry.spanning_tree import spanning_tree

P = ParamSpec("P")
T = TypeVar("T")

_REMEMBERED = 4
_KEPT_BITS = 36
_MOST_SEARCH_TERMS = 5e11
"""A few minutes of nearest-neighbor searches."""


def remembered(compute: Callable[Concatenate[Space, P], T]) -> Callable[Concatenate[Space, P], T]:
    """Keep the last few results for each space, for as long as that space lives."""
    results: WeakKeyDictionary[Space, dict[Any, T]] = WeakKeyDictionary()
    lock = threading.Lock()

    @wraps(compute)
    def recall(space: Space, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (args, tuple(kwargs.items()))
        with lock:
            known = results.setdefault(space, {})
            if key in known:
                return known[key]
        result = compute(space, *args, **kwargs)
        with lock:
            known[key] = result
            if len(known) > _REMEMBERED:
                del known[next(iter(known))]
        return result

    return recall


@dataclass(frozen=True, eq=False)
class Sites:
    """The m distinct rows, sorted, so that nothing computed from them depends on the row order."""

    points: Floats
    """(m, d), shifted: good for distances, not for positions."""
    counts: Ints
    """(m,) how many rows are at each site."""
    of_row: Ints
    """(n,) the site of each row."""

    def __len__(self) -> int:
        return len(self.counts)

    def first_rows(self) -> Ints:
        """(m,) a row at each site."""
        rows = np.empty(len(self), np.int64)
        rows[self.of_row[::-1]] = np.arange(len(self.of_row))[::-1]
        return rows

    def require_searchable(self, method: str, passes: int = 1) -> None:
        """Refuse if `passes` searches for every site's neighbors would take many minutes."""
        m, d = self.points.shape
        if passes * m * search_terms(m, d) > _MOST_SEARCH_TERMS:
            raise Refusal(
                f"{method} would take many minutes on {m:,} distinct rows of {d:,} columns. "
                "Use k-means, or fewer columns.",
                mend={"algorithm": "kmeans"},
            )


@remembered
def sites_of(space: Space) -> Sites:
    work.report("Finding identical rows")
    order = np.argsort(space.points[:, 0])
    if not np.diff(space.points[order, 0]).all():  # else the first column settles the order
        for column in space.points.T[::-1]:
            work.checkpoint()
            order = order[np.argsort(column[order], kind="stable")]
    rows = space.points[order]
    is_new = np.concatenate([[True], (rows[1:] != rows[:-1]).any(axis=1)])
    of_row = np.empty(len(rows), np.int64)
    of_row[order] = np.cumsum(is_new) - 1
    return Sites(_without_residue(rows[is_new]), np.bincount(of_row), of_row)


def sites_for(space: Space, k: int) -> Sites:
    """The sites, or a refusal if there are too few for k clusters."""
    sites = sites_of(space)
    if k > len(sites):
        space.require_distinct(k)
    return sites


def _without_residue(points: Floats) -> Floats:
    """Drop the last bits, where scaling leaves a trace of the row order that would break ties."""
    middle = len(points) // 2
    fractions, exponents = np.frexp(points - np.partition(points, middle, axis=0)[middle])
    rounded: Floats = np.ldexp(np.rint(np.ldexp(fractions, _KEPT_BITS)), exponents - _KEPT_BITS)
    return rounded


@remembered
def shortest_links(space: Space) -> Links:
    """The minimum spanning tree of the sites."""
    return spanning_tree(sites_of(space).points)


def among_nearest(points: Floats, k: int, digest: Callable[[Floats, Ints], T]) -> list[T]:
    """`digest(distances, indices)` of the k nearest points (itself too), for each chunk of points.

    Both arguments are (chunk, k), nearest first; the whole (m, k) is never held at once.
    """
    from scipy.spatial import KDTree

    work.report("Finding nearest neighbors")
    tree = KDTree(points)

    def search(start: int, stop: int) -> T:
        distances, indices = tree.query(points[start:stop], k)
        return digest(distances.reshape(-1, k), indices.reshape(-1, k))

    return work.in_chunks(search, len(points), max(1, searches_per_slice(*points.shape) // k))
