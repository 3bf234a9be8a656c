"""One color a cluster, the same in every view and export."""

from collections.abc import Mapping
from functools import cache

from clusterlab.document.cluster_names import ClusterName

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
    own = {cluster: name.color for cluster, name in (names or {}).items()}
    return [own.get(cluster) or usual[cluster % len(usual)] for cluster in range(clusters)]


@cache
def _further() -> tuple[str, ...]:
    """Glasbey's colors, each as unlike the earlier ones as can be, less the dark and the pale."""
    import colorcet

    def lightness(color: str) -> float:
        red, green, blue = bytes.fromhex(color[1:])
        return (0.30 * red + 0.59 * green + 0.11 * blue) / 255

    colors = colorcet.b_glasbey_bw_minc_20_minl_30
    return tuple(color for color in colors[6:] if 0.3 < lightness(color) < 0.78)
