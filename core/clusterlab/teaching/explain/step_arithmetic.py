"""The table of who explains which algorithm's steps."""

from collections.abc import Callable

from clusterlab.algorithms.density import density_arithmetic
from clusterlab.algorithms.kmeans import kmeans_arithmetic
from clusterlab.algorithms.meanshift import meanshift_arithmetic
from clusterlab.algorithms.mixture import gmm_arithmetic
from clusterlab.algorithms.scene import Scene
from clusterlab.algorithms.trees import merge_arithmetic
from clusterlab.algorithms.trees.merge_frames import TreeFrame
from clusterlab.algorithms.working import Working
from clusterlab.results.saved_result import SavedFrame

_FOR_A_POINT: dict[str, Callable[[Scene, int], Working]] = {
    "kmeans": kmeans_arithmetic.explain,
    "gmm": gmm_arithmetic.explain,
    "meanshift": meanshift_arithmetic.explain,
    "dbscan": density_arithmetic.dbscan,
    "hdbscan": density_arithmetic.hdbscan,
    "spectral": density_arithmetic.spectral,
}


def explain_step(scene: Scene, point: int | None) -> Working:
    """The step's arithmetic for one point. Without one, only a merge has any to show."""
    if isinstance(scene.frame, SavedFrame):
        return Working(("This result was opened from a project, without the steps behind it.",))
    if isinstance(scene.frame, TreeFrame):
        return merge_arithmetic.explain(scene, point)
    return Working() if point is None else _FOR_A_POINT[scene.result.algorithm.name](scene, point)
