"""What Auto is asked: a table, what the user has settled, and the segments that are wanted."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from clusterlab.base.arrays import Ints, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import SEED, Integer, Number, Settings, complete, without
from clusterlab.features.matrix import Features, prepare
from clusterlab.features.preparation import Preparation
from clusterlab.features.usual_preparation import suited_to_steps
from clusterlab.geometry.metrics import EUCLIDEAN, METRIC, Metric
from clusterlab.tables.table import Table

MOST_SEGMENTS = 100
LEAVE_OUT = "leave_out"
"""Settled once the user has brought rows back."""
FEWEST = Integer(
    name="k_from",
    label="At least",
    help="The fewest segments that Auto may give.",
    default=1,
    high=MOST_SEGMENTS,
)
MOST = Integer(
    name="k_to",
    label="At most",
    help="The most segments that Auto may give.",
    default=None,
    high=MOST_SEGMENTS,
)
LEAST_SHARE = Number(
    name="min_share",
    label="Smallest (% of rows)",
    help="The least share of the rows that a segment may have, in percent.",
    default=0.0,
    high=50.0,
)
ORDER_PARAMETERS = (FEWEST, MOST, LEAST_SHARE)


@dataclass(frozen=True)
class Order:
    k_from: int = FEWEST.default
    k_to: int | None = MOST.default
    min_share: float = LEAST_SHARE.default

    @classmethod
    def of(cls, given: Settings) -> "Order":
        """A seed and a distance may be among what is `given`, but are no part of an order."""
        order = cls(**complete(ORDER_PARAMETERS, without(given, SEED.name, METRIC.name), "Auto"))
        if not order.allows(order.k_from):
            raise Refusal(f"There is no way to make {order}.")
        return order

    @property
    def amount(self) -> str:
        """'3 to 5'."""
        return {None: f"{self.k_from} or more", self.k_from: f"{self.k_from}"}.get(
            self.k_to, f"{self.k_from} to {self.k_to}"
        )

    def __str__(self) -> str:
        size = f" of at least {self.min_share:g}% each" if self.min_share else ""
        return f"{self.amount} segments{size}"

    def allows(self, k: int) -> bool:
        return self.k_from <= k <= (self.k_to or k) and k * self.min_share <= 100

    def is_met_by(self, labels: Labels) -> bool:
        sizes = np.bincount(labels[labels >= 0], minlength=1)
        return self.allows(len(sizes)) and bool(100 * sizes.min() >= self.min_share * len(labels))


@dataclass(frozen=True, eq=False)
class Request:
    table: Table
    preparation: Preparation
    removed: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    metric: Metric = EUCLIDEAN
    settled: Collection[str] = ()
    """The fields of `preparation`, and "metric", that the user has set. Auto chooses the rest."""
    order: Order = Order()

    def features(self) -> Features:
        return prepare(self.table, self.preparation, self.removed, self.metric)

    def without(self, rows: Sequence[int]) -> "Request":
        return replace(self, removed=np.union1d(self.removed, np.array(rows, np.int64)))

    def is_open(self, choice: str) -> bool:
        suited = suited_to_steps(self.table, self.preparation.columns)
        return choice not in {*self.settled, *self.metric.fixed, *suited}
