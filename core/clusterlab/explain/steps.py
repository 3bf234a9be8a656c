"""The table of who explains which algorithm's steps."""

from collections.abc import Callable

from clusterlab.algorithms.tree import TreeFrame
from clusterlab.explain import gmm, kmeans, meanshift, merges, neighbors
from clusterlab.explain.scene import Scene
from clusterlab.explain.working import Working
from clusterlab.project.saved import SavedFrame

_FOR_A_POINT: dict[str, Callable[[Scene, int], Working]] = {
    "kmeans": kmeans.explain,
    "gmm": gmm.explain,
    "meanshift": meanshift.explain,
    "dbscan": neighbors.dbscan,
    "hdbscan": neighbors.hdbscan,
    "spectral": neighbors.spectral,
}


def explain_step(scene: Scene, point: int | None) -> Working:
    """The step's arithmetic for one point. Without one, only a merge has any to show."""
    if isinstance(scene.frame, SavedFrame):
        return Working(("This result was opened from a project, without the steps behind it.",))
    if isinstance(scene.frame, TreeFrame):
        return merges.explain(scene, point)
    return Working() if point is None else _FOR_A_POINT[scene.result.algorithm.name](scene, point)
