"""How far points reach."""

from clusterlab.base import work
from clusterlab.base.arrays import Floats


def largest_size(points: Floats) -> float:
    """Of any coordinate of (n, d) points. Each chunk is still in the cache for its second pass."""
    sizes = work.in_chunks(
        lambda start, stop: max(-points[start:stop].min(), points[start:stop].max()),
        len(points),
        work.chunk_size(400 * points.shape[1]),
    )
    return float(max(sizes))
