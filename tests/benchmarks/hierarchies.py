"""Time and peak memory of the tree methods on 100,000 rows, each in a process of its own."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor, wait
from typing import Any

import numpy as np
import psutil

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.geometry.space import Space

ROWS = 100_000
COLUMNS = (2, 5, 10)
METHODS: dict[str, tuple[str, dict[str, Any]]] = {
    "Ward": ("hierarchical", {"linkage": "ward"}),
    "single": ("hierarchical", {"linkage": "single"}),
    "Genie": ("genie", {}),
    "HDBSCAN": ("hdbscan", {"min_samples": 10}),
}


def seconds(method: str, rows: int, columns: int) -> float:
    """Processor time, which other programs do not inflate, on ten Gaussian blobs."""
    rng = np.random.default_rng(0)
    space = Space(rng.normal(rng.uniform(-10, 10, (10, columns))[np.arange(rows) % 10]))
    name, given = METHODS[method]
    algorithm = ALGORITHMS[name]
    start = time.process_time()
    algorithm.last_frame(space, **given).labels()
    return time.process_time() - start


def measure(method: str, columns: int) -> tuple[float, float]:
    """Seconds, and the most megabytes in use above those of a warmed-up process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(seconds, method, 500, columns).result()
        (child,) = (psutil.Process(process.pid) for process in multiprocessing.active_children())
        idle = peak = child.memory_info().rss
        run = pool.submit(seconds, method, ROWS, columns)
        while not wait([run], 0.005).done:
            peak = max(peak, child.memory_info().rss)
        return run.result(), (peak - idle) / 1e6


def main() -> None:
    for method in METHODS:
        for columns in COLUMNS:
            elapsed, megabytes = measure(method, columns)
            print(f"{method:8} {ROWS:,} × {columns:<2} {elapsed:6.1f} s {megabytes:5.0f} MB")


if __name__ == "__main__":
    main()
