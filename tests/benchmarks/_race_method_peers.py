"""The peers' side of the clustering methods. Each imports its own package, and uses every core."""

from collections.abc import Callable
from typing import Any

import numpy as np
from _race_inputs import GROUPS, ITERATIONS, MANY_CENTERS, MIN_CLUSTER_SIZE, MIN_SAMPLES, Case, Job

_EVERY_ROW = 10**9
"""faiss would fit to a sample of 256 rows for each center."""


def _fit(model: Any, case: Case, answer: Callable[[Any], Any] = lambda labels: labels) -> Job:
    points = case.points
    return Job(lambda: model.fit_predict(points), answer)


def sklearn_lloyd(case: Case) -> Job:
    from sklearn.cluster import KMeans

    start = case.points[:MANY_CENTERS]
    return _fit(KMeans(MANY_CENTERS, init=start, n_init=1, tol=0, max_iter=ITERATIONS), case)


def sklearn_kmeans(case: Case) -> Job:
    from sklearn.cluster import KMeans

    return _fit(KMeans(GROUPS, n_init=10, random_state=0), case)


def _faiss(case: Case, k: int, start: np.ndarray | None, **settings: int) -> Job:
    import faiss

    points = case.points

    def work() -> np.ndarray:
        singles = points.astype(np.float32)
        model = faiss.Kmeans(case.columns, k, max_points_per_centroid=_EVERY_ROW, **settings)
        model.train(singles, init_centroids=start)
        return model.assign(singles)[1]

    return Job(work)


def faiss_lloyd(case: Case) -> Job:
    start = case.points[:MANY_CENTERS].astype(np.float32)
    return _faiss(case, MANY_CENTERS, start, niter=ITERATIONS, min_points_per_centroid=1)


def faiss_kmeans(case: Case) -> Job:
    return _faiss(case, GROUPS, None, nredo=10, min_points_per_centroid=1)


def fasterpam(case: Case) -> Job:
    import kmedoids
    from sklearn.metrics import euclidean_distances

    points = case.points
    return Job(
        lambda: kmedoids.fasterpam(euclidean_distances(points), GROUPS, random_state=0).medoids
    )


def sklearn_gmm(case: Case, covariance: str) -> Job:
    from sklearn.mixture import GaussianMixture

    kind = covariance.replace("diagonal", "diag")
    model = GaussianMixture(
        GROUPS, covariance_type=kind, n_init=3, tol=1e-6, max_iter=1000, random_state=0
    )
    return _fit(model, case, lambda _: model.score(case.points) * case.rows)


def stepmix(case: Case) -> Job:
    from stepmix import StepMix

    points, flags = case.points, case.columns // 2
    widths = {"binary": flags, "categorical": case.columns - flags}
    parts = {kind: {"model": kind, "n_columns": width} for kind, width in widths.items()}
    model = StepMix(GROUPS, measurement=parts, abs_tol=1e-6, random_state=0, progress_bar=0)

    def work() -> np.ndarray:
        model.fit(points)
        return model.predict(points)

    return Job(work, lambda _: model.score(points) * case.rows)


def sklearn_meanshift(case: Case, jobs: int) -> Job:
    from sklearn.cluster import MeanShift

    model = MeanShift(bandwidth=case.bandwidth, bin_seeding=case.bin_seeding, n_jobs=jobs)
    return _fit(model, case)


def sklearn_dbscan(case: Case) -> Job:
    from sklearn.cluster import DBSCAN

    return _fit(DBSCAN(case.eps, min_samples=MIN_SAMPLES, n_jobs=-1), case)


def grid_dbscan(case: Case) -> Job:
    from dbscan import DBSCAN

    points, eps = case.points, case.eps
    return Job(lambda: DBSCAN(points, eps, min_samples=MIN_SAMPLES)[0])


def sklearn_hdbscan(case: Case) -> Job:
    from sklearn.cluster import HDBSCAN

    return _fit(HDBSCAN(MIN_CLUSTER_SIZE, MIN_SAMPLES, algorithm="brute", copy=True), case)


def fast_hdbscan(case: Case) -> Job:
    from fast_hdbscan import HDBSCAN

    others = MIN_SAMPLES - 1  # it does not count the row itself
    return _fit(HDBSCAN(min_cluster_size=MIN_CLUSTER_SIZE, min_samples=others), case)


def fastcluster_vector(case: Case, linkage: str) -> Job:
    from fastcluster import linkage_vector
    from scipy.cluster.hierarchy import fcluster

    points = case.points
    return Job(lambda: fcluster(linkage_vector(points, linkage), GROUPS, "maxclust"))


def fastcluster_matrix(case: Case, linkage: str) -> Job:
    """On many columns, matrix products give the distances far sooner than its own `pdist`."""
    import fastcluster
    from scipy.cluster.hierarchy import fcluster
    from scipy.spatial.distance import pdist, squareform
    from sklearn.metrics import euclidean_distances

    points = case.points

    def work() -> np.ndarray:
        wide = case.columns > 20
        distances = squareform(euclidean_distances(points), checks=False) if wide else pdist(points)
        tree = fastcluster.linkage(distances, linkage, preserve_input=False)
        return fcluster(tree, GROUPS, "maxclust")

    return Job(work)


def genieclust(case: Case, gini_threshold: float) -> Job:
    from genieclust import Genie

    return _fit(Genie(GROUPS, gini_threshold=gini_threshold), case)


def sklearn_spectral(case: Case, solver: str) -> Job:
    from sklearn.cluster import SpectralClustering

    graph = {"affinity": "nearest_neighbors", "n_neighbors": 15, "n_jobs": -1}
    return _fit(SpectralClustering(GROUPS, eigen_solver=solver, random_state=0, **graph), case)


def evoc(case: Case) -> Job:
    from evoc import EVoC

    points = case.points
    return Job(lambda: EVoC().fit_predict(points.astype(np.float32)))  # a seed would slow it
