"""The points as an algorithm sees them, with the distance between them."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count
from clusterlab.geometry.column_layout import ColumnLayout
from clusterlab.geometry.metrics import EUCLIDEAN, Metric
from clusterlab.geometry.search.kd_tree import KdTree, build_tree
from clusterlab.geometry.search.point_index import PointIndex

P = ParamSpec("P")
T = TypeVar("T")

_SLACK = 1e-9
"""A distance that exceeds a radius by this share has only missed it by rounding."""
_REMEMBERED = 4


@dataclass(frozen=True, eq=False)
class Space:
    points: Floats
    """(n, d), finite, C-contiguous and scaled; never written to, and n is at least 1."""
    rounding: float = 0.0
    """How far a distance can be off because typed decimals were stored in binary."""
    metric: Metric = EUCLIDEAN
    describe: Callable[[], ColumnLayout | None] | None = None
    """Works out `layout`, which few methods ask for."""

    @cached_property
    def layout(self) -> ColumnLayout | None:
        """None if the coordinates are not a table's columns: they are then plain numbers."""
        return self.describe() if self.describe else None

    @cached_property
    def observed(self) -> Floats:
        """(n, d) the points with NaN in place of an estimate."""
        with_gaps = self.layout.with_gaps if self.layout else None
        return self.points if with_gaps is None else with_gaps

    @cached_property
    def embedded(self) -> Floats:
        """(n, e) the points as the kernels measure them."""
        return self.metric.embed(self.points)

    @cached_property
    def memory(self) -> dict[object, dict[Any, Any]]:
        """What each `remembered` function has found here."""
        return {}

    @property
    def tree(self) -> KdTree:
        """Of the embedded points. An estimate, a run and each move of a slider share it."""
        return _tree_of(self)

    @property
    def index(self) -> PointIndex:
        """On that tree, and shared in the same way."""
        return _index_of(self)

    def part(self, points: Ints) -> "Space":
        describe = self.describe and partial(self._layout_of, points)
        return replace(self, points=self.points[points], describe=describe)

    def _layout_of(self, points: Ints) -> ColumnLayout | None:
        return self.layout and self.layout.part(points)

    def distances_from(self, position: Floats) -> Floats:
        """(n,) from a (d,) position to every point."""
        return np.concatenate(
            work.in_chunks(
                lambda start, stop: self.metric.paired(self.points[start:stop], position[None]),
                len(self.points),
                work.chunk_size(200 * len(position)),
            )
        )

    def forgiving(self, radius: float) -> float:
        """`radius`, widened to take in distances that equal it but for rounding."""
        return radius * (1 + _SLACK) + self.rounding

    def require_distinct(self, k: int) -> None:
        """Refuse more clusters than there are rows that the metric tells apart."""
        examined = 4 * k
        while (distinct := _distinct(self.embedded[:examined])) < k:
            if examined >= len(self.points):
                by = "" if self.embedded is self.points else f" (by {self.metric.name} distance)"
                raise Refusal(
                    f"Cannot make {k:,} clusters from {count(distinct, 'distinct row')}{by}. "
                    "Lower k or add points.",
                    mend={"k": distinct},
                )
            examined *= 16


def _distinct(rows: Floats) -> int:
    """By their bytes, which is quick however wide they are. Adding 0 turns -0 into 0."""
    return len(np.unique(np.add(rows, 0.0, order="C").view(f"V{8 * rows.shape[1]}")))


def remembered(compute: Callable[Concatenate[Space, P], T]) -> Callable[Concatenate[Space, P], T]:
    """Keep the last few results for each space, for as long as that space lives."""
    lock = threading.Lock()

    @wraps(compute)
    def recall(space: Space, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (args, tuple(kwargs.items()))
        with lock:
            known: dict[Any, T] = space.memory.setdefault(recall, {})
            if key in known:
                return known[key]
        result = compute(space, *args, **kwargs)
        with lock:
            known[key] = result
            if len(known) > _REMEMBERED:
                del known[next(iter(known))]
        return result

    return recall


@remembered
def _tree_of(space: Space) -> KdTree:
    work.report("Indexing the points")
    return build_tree(space.embedded, space.metric.power)


@remembered
def _index_of(space: Space) -> PointIndex:
    return PointIndex.on(space.tree)
