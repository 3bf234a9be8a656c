"""Race the stepped algorithms and the silhouette against scikit-learn, on generated data.

    python tests/benchmarks/algorithms.py [WORD ...]    only the races whose names hold a word

A ratio is the peer's time over ours. Memory is the peak above what was in use before the run.
"""

import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import psutil
from sklearn import cluster, metrics, mixture

import clusterlab
from clusterlab.algorithms.warmup import warm_up
from clusterlab.base.arrays import Floats, Ints

Job = Callable[[], Any]
Table = tuple[Floats, Ints]


@dataclass(frozen=True)
class Race:
    ours: Job
    peer: Job
    compare: Callable[[Any, Any], str] = lambda a, b: (
        f"agreement {metrics.adjusted_rand_score(a, b):.3f}"
    )


def blobs(rows: int, columns: int = 2, groups: int = 10, spread: float = 1.0) -> Table:
    random = np.random.default_rng(0)
    centers, truth = random.uniform(-20, 20, (groups, columns)), random.integers(groups, size=rows)
    return random.normal(centers[truth], spread), truth


def duplicates(rows: int) -> Table:
    """Copies of 300 distinct points."""
    points, truth = blobs(300)
    picks = np.random.default_rng(0).integers(300, size=rows)
    return points[picks], truth[picks]


def lattice(rows: int) -> Table:
    """100 touching clusters on a 10 x 10 grid, where restarts alone get stuck."""
    random = np.random.default_rng(0)
    truth = random.integers(100, size=rows)
    return random.normal(np.column_stack(np.divmod(truth, 10)), 0.24), truth


def ours(points: Floats, algorithm: str, **settings: Any) -> Job:
    return lambda: clusterlab.cluster(points, algorithm, scale="none", **settings).labels


def kmeans(table: Table, k: int) -> Race:
    points = table[0]
    start = np.random.default_rng(0).permutation(np.unique(points[:2000], axis=0))[:k]
    peer = cluster.KMeans(k, init=start, n_init=1, tol=0, max_iter=50)
    return Race(
        ours(points, "kmeans", centroids=start, max_iter=50), lambda: peer.fit_predict(points)
    )


def best_kmeans(table: Table, k: int) -> Race:
    points = table[0]

    def inertia(labels: Ints) -> float:
        groups = (points[labels == label] for label in range(k))
        return sum(float(group.var(axis=0).sum()) * len(group) for group in groups)

    return Race(
        ours(points, "kmeans", k=k),
        lambda: cluster.KMeans(k, n_init=10, random_state=0).fit_predict(points),
        lambda a, b: f"inertia {inertia(a) / inertia(b):.3f} of the peer's",
    )


def gmm(table: Table, k: int, iterations: int) -> Race:
    points = table[0]
    peer = mixture.GaussianMixture(k, tol=0, max_iter=iterations, random_state=0)
    mine = ours(points, "gmm", k=k, restarts=1, tol=0, max_iter=iterations)
    return Race(mine, lambda: peer.fit_predict(points))


def meanshift(table: Table, bandwidth: float, bin_seeding: bool) -> Race:
    settings = {"bandwidth": bandwidth, "bin_seeding": bin_seeding}
    peer = cluster.MeanShift(**settings)
    return Race(ours(table[0], "meanshift", **settings), lambda: peer.fit_predict(table[0]))


def dbscan(table: Table, eps: float, package: bool = False) -> Race:
    points = table[0]
    mine = ours(points, "dbscan", eps=eps, min_samples=10)
    if package:
        from dbscan import DBSCAN

        return Race(mine, lambda: DBSCAN(points, eps=eps, min_samples=10)[0])
    return Race(mine, lambda: cluster.DBSCAN(eps, min_samples=10, n_jobs=-1).fit_predict(points))


def silhouette(table: Table) -> Race:
    return Race(
        partial(clusterlab.silhouette, *table),
        partial(metrics.silhouette_samples, *table),
        lambda a, b: f"largest difference {np.abs(a - b).max():.0e}",
    )


def races() -> Iterator[tuple[str, float, Callable[[], Race]]]:
    """Each race's name, the ratio that it should reach, and its set-up."""
    yield "k-means 1M x 2", 2, lambda: kmeans(blobs(1_000_000, spread=3), 10)
    yield "k-means 200k x 16", 1.2, lambda: kmeans(blobs(200_000, 16, 20, 12), 20)
    yield "GMM 200k x 2", 15, lambda: gmm(blobs(200_000, spread=2), 10, 30)
    yield "mean-shift 2k, all seeds", 300, lambda: meanshift(blobs(2_000), 2, False)
    yield "mean-shift 100k, binned", 15, lambda: meanshift(blobs(100_000), 2, True)
    yield "DBSCAN 200k", 30, lambda: dbscan(blobs(200_000), 0.3)
    if find_spec("dbscan"):
        yield "DBSCAN 200k, dbscan package", 0, lambda: dbscan(blobs(200_000), 0.3, package=True)
    yield "silhouette 20k", 30, lambda: silhouette(blobs(20_000))

    yield "k-means lattice 100k, defaults", 1, lambda: best_kmeans(lattice(100_000), 100)
    yield "k-means 20k x 50, defaults", 1, lambda: best_kmeans(blobs(20_000, 50, 10, 30), 10)
    yield "k-means 100k x 10", 1, lambda: kmeans(blobs(100_000, 10, 10, 12), 10)
    yield "k-means 50k x 50", 1, lambda: kmeans(blobs(50_000, 50, 10, 60), 10)
    yield "k-means 100k x 2, k 100", 1, lambda: kmeans(blobs(100_000, spread=3), 100)
    yield "k-means 50k x 50, k 100", 1, lambda: kmeans(blobs(50_000, 50, 10, 60), 100)
    yield "k-means 500k duplicates", 1, lambda: kmeans(duplicates(500_000), 10)
    yield "GMM 20k x 10", 1, lambda: gmm(blobs(20_000, 10, spread=8), 10, 10)
    yield "GMM 10k x 50", 1, lambda: gmm(blobs(10_000, 50, spread=12), 10, 10)
    yield "GMM 20k x 2, k 100", 1, lambda: gmm(lattice(20_000), 100, 10)
    yield "GMM 50k duplicates", 1, lambda: gmm(duplicates(50_000), 10, 10)
    yield "mean-shift 10k x 10", 1, lambda: meanshift(blobs(10_000, 10), 9, True)
    yield "mean-shift 1k x 50", 1, lambda: meanshift(blobs(1_000, 50), 12, False)
    yield "mean-shift 100k duplicates", 1, lambda: meanshift(duplicates(100_000), 2, True)
    yield "mean-shift 200k, huge bandwidth", 1, lambda: meanshift(blobs(200_000), 100, True)
    yield "DBSCAN 20k x 10", 1, lambda: dbscan(blobs(20_000, 10), 2)
    yield "DBSCAN 20k x 50", 1, lambda: dbscan(blobs(20_000, 50), 7.5)
    yield "DBSCAN 20k x 50, one cloud", 1, lambda: dbscan(blobs(20_000, 50, 1), 7)
    yield "DBSCAN 30k duplicates", 1, lambda: dbscan(duplicates(30_000), 0.3)
    yield "DBSCAN 10k, huge eps", 1, lambda: dbscan(blobs(10_000), 100)
    yield "silhouette 10k x 10", 1, lambda: silhouette(blobs(10_000, 10, spread=12))
    yield "silhouette 10k x 50", 1, lambda: silhouette(blobs(10_000, 50, spread=60))
    yield "silhouette 10k, k 100", 1, lambda: silhouette(lattice(10_000))
    yield "silhouette 10k duplicates", 1, lambda: silhouette(duplicates(10_000))


def seconds(job: Job) -> float:
    """The best of three runs, or of fewer once they have taken two seconds."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 2:
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return min(times)


def with_peak_memory(job: Job) -> tuple[Any, float]:
    """The job's answer, and the most megabytes that it added to the process."""
    process, done = psutil.Process(), threading.Event()
    readings = [process.memory_info().rss]

    def watch() -> None:
        while not done.wait(0.001):
            readings.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        answer = job()
    finally:
        done.set()
        watcher.join()
    return answer, (max(readings) - readings[0]) / 1e6


def run_race(place: int) -> None:
    name, wanted, set_up = list(races())[place]
    warnings.filterwarnings("ignore", module="sklearn")
    warm_up()
    race = set_up()
    (answer, memory), taken = with_peak_memory(race.ours), seconds(race.ours)
    (peer_answer, peer_memory), peer_taken = with_peak_memory(race.peer), seconds(race.peer)
    print(
        f"{name:32} {peer_taken / taken:7.1f}x {f'{wanted}x' if wanted else '':>6}",
        f"{taken:7.3f} s {memory:5.0f} MB {peer_taken:7.3f} s {peer_memory:5.0f} MB ",
        race.compare(answer, peer_answer) + ("  SHORT" if peer_taken < wanted * taken else ""),
        flush=True,
    )


def main() -> None:
    words = sys.argv[1:]
    print(f"{'race':32} {'ratio':>8} {'wanted':>6} {'ours':>18} {'peer':>18}", flush=True)
    # A process a race, or memory that an earlier one freed would hide what this one takes.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for place, (name, *_) in enumerate(races()):
            if not words or any(word in name for word in words):
                pool.submit(run_race, place).result()


if __name__ == "__main__":
    main()
