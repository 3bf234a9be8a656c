"""One color a cluster, the same in every view and export."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from clusterlab.algorithms.frame import Frame
from clusterlab.base.arrays import Floats, Labels
from clusterlab.document.cluster_names import ClusterName
from clusterlab.results.frame_centers import centers_in
from clusterlab.results.result import Result
from clusterlab.tables.formats.pictures.pixel_rows import CHANNELS

NOISE_COLOR = "#8a8f98"

# After Okabe and Ito, and Paul Tol, for color-blind eyes; held to middle lightness, so that each
# shows on a light and on a dark canvas.
_FIRST = (
    "#2a7fd4",
    "#e69f00",
    "#009e73",
    "#cc5fa5",
    "#56c1ec",
    "#d5480f",
    "#7a55d1",
    "#a3b018",
    "#96643c",
    "#f2939b",
)


def cluster_colors(clusters: int, names: Mapping[int, ClusterName] | None = None) -> list[str]:
    """'#rrggbb' for each cluster: the user's own choice, or else the usual one."""
    usual = _FIRST if clusters <= len(_FIRST) else _FIRST + _further()
    return _unless_chosen([usual[cluster % len(usual)] for cluster in range(clusters)], names)


def result_colors(result: Result, names: Mapping[int, ClusterName] | None = None) -> list[str]:
    return frame_colors(result, result.final, result.point_labels, result.clusters, names)


def frame_colors(
    result: Result,
    frame: Frame,
    labels: Labels,
    clusters: int,
    names: Mapping[int, ClusterName] | None = None,
) -> list[str]:
    """As `cluster_colors`, but a cluster of pixels usually has the color of its center."""
    if not result.features.table.rows_are_pixels:
        return cluster_colors(clusters, names)
    return _unless_chosen(hex_colors(centers_in(result, frame, labels, clusters, CHANNELS)), names)


def hex_colors(channels: Floats) -> list[str]:
    """For (m, 3) red, green and blue from 0 to 255."""
    return [f"#{own.tobytes().hex()}" for own in np.rint(channels).clip(0, 255).astype(np.uint8)]


def _unless_chosen(usual: list[str], names: Mapping[int, ClusterName] | None) -> list[str]:
    own = {cluster: name.color for cluster, name in (names or {}).items()}
    return [own.get(cluster) or color for cluster, color in enumerate(usual)]


@cache
def _further() -> tuple[str, ...]:
    """Glasbey's colors, each as unlike the earlier ones as can be, less the dark and the pale."""
    import colorcet

    def lightness(color: str) -> float:
        red, green, blue = bytes.fromhex(color[1:])
        return (0.30 * red + 0.59 * green + 0.11 * blue) / 255

    colors = colorcet.b_glasbey_bw_minc_20_minl_30
    return tuple(color for color in colors[6:] if 0.3 < lightness(color) < 0.78)
