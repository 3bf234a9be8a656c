"""What any fitted mixture can do, whatever its components are."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np

from clusterlab.algorithms.frame import Ellipses
from clusterlab.algorithms.models import Model, matching
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Ints, Labels
from clusterlab.base.saved_fields import Shape
from clusterlab.jit.lanes import LANES

Sharing = Callable[[Floats, Labels, Floats, Floats], None]
"""For some points, fills their labels, the largest membership of each, and a table of all."""


@dataclass(frozen=True, eq=False)
class Components(Model):
    weights: Annotated[Floats, Shape("clusters")]

    @property
    @abstractmethod
    def centers(self) -> Floats:
        """(k, d) each component's mean."""

    @property
    @abstractmethod
    def ellipses(self) -> Ellipses | None: ...

    @property
    @abstractmethod
    def size(self) -> int:
        """About how many numbers it holds, each of which costs a point one multiplication."""

    @abstractmethod
    def components(self, chosen: Ints) -> Self: ...

    @abstractmethod
    def log_densities(self, point: Floats) -> Floats:
        """(k,) the log of weight × density at a (d,) point."""

    @abstractmethod
    def sharing(self) -> Sharing: ...

    @property
    def cost(self) -> int:
        """Of sharing out one point, for `work.chunk_size`."""
        return self.size + 20 * len(self.weights)

    def predict(self, points: Floats) -> Labels:
        return self.memberships(points)[0]

    def probabilities(self, points: Floats) -> Floats:
        table = np.empty((len(points), len(self.weights)))
        self.memberships(points, table)
        return table

    def memberships(self, points: Floats, table: Floats | None = None) -> tuple[Labels, Floats]:
        """(n,) each: the likeliest component and its membership. Fills an (n, k) `table` too."""
        points, share = matching(points, self.centers)[0], self.sharing()
        labels, largest = np.empty(len(points), np.int32), np.empty(len(points))
        shares = np.empty((len(points), 0)) if table is None else table
        most = LANES * work.chunk_size(LANES * (self.cost + 100 * points.shape[1]), most=1024)
        work.in_chunks(
            lambda a, b: share(points[a:b], labels[a:b], largest[a:b], shares[a:b]),
            len(points),
            work.even_share(len(points), most),
        )
        return labels, largest
