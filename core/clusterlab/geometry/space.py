"""The points as an algorithm sees them."""

from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count


@dataclass(frozen=True, eq=False)
class Space:
    """The points as an algorithm sees them."""

    points: Floats
    """(n, d), finite, C-contiguous, centered and scaled; never written to, and n is at least 1.

    With the haversine metric: latitude and longitude in degrees, untouched.
    """
    rounding: float = 0.0
    """How far a distance can be off because typed decimals were stored in binary."""

    def require_distinct(self, k: int) -> None:
        """Refuse more clusters than there are distinct rows."""
        examined = 4 * k
        while (distinct := len(np.unique(self.points[:examined], axis=0))) < k:
            if examined >= len(self.points):
                raise Refusal(
                    f"Cannot make {k:,} clusters from {count(distinct, 'distinct row')}. "
                    "Lower k or add points.",
                    mend={"k": distinct},
                )
            examined *= 16
