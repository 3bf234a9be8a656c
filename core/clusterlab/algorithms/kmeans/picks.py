"""The frames in which k-means++ picks its centroids, one by one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from clusterlab.algorithms.center_frame import PICK, NearestCenterFrame
from clusterlab.algorithms.frame import Caption
from clusterlab.base.arrays import Floats
from clusterlab.base.wording import count, number
from clusterlab.geometry.distances.packed_points import rank_centers

_MOST_SINGLE_PICKS = 12
"""The rest come in one step: by then the idea is plain."""


@dataclass(frozen=True, eq=False, kw_only=True)
class PickFrame(NearestCenterFrame):
    """Some of the centroids are placed."""

    def squared_gaps(self) -> Floats:
        """(n,) from each point to the nearest of them."""
        return rank_centers(self.space.embedded, self.space.metric.embed(self.centers))[1]

    def chances(self) -> Floats:
        gaps = self.squared_gaps()
        return gaps / (gaps.sum() or 1.0)


def picks_up_to(start: NearestCenterFrame) -> Iterator[NearestCenterFrame]:
    """How the centroids of `start` came to be, ending with it."""
    centers, k = start.centers, len(start.centers)
    single = min(k - 1, _MOST_SINGLE_PICKS)
    for placed in range(1, single + 1):
        yield PickFrame(
            step=PICK,
            action="Pick a centroid",
            caption=_caption(start, placed - 1),
            iteration=0,
            centers=centers[:placed],
            space=start.space,
            assigned_to=None,
            assigned_before=None,
        )
    rest = count(k - single, "more centroid")
    action = "Pick the last centroid" if k - single == 1 else f"Pick {rest}"
    yield replace(start, action=action) if single else start


def _caption(start: NearestCenterFrame, own: int) -> Caption:
    if not own:
        return Caption("Centroid {} is a random point. Far points are likelier to be next.", own)
    gap = start.space.metric.paired(start.centers[:own], start.centers[[own]]).min()
    return Caption(
        f"Centroid {{}} is {number(gap, 3)} from the nearest. Chances near it fall.", own
    )
