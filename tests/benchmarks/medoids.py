"""k-medoids on large tables, and against FasterPAM with scikit-learn's distance matrix.

The `kmedoids` package is GPL, so it runs in a process of its own. Set PEER_PYTHON to a Python that
has it and scikit-learn; without one, the race is skipped.
"""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np

from clusterlab.algorithms.medoids.kmedoids import ALGORITHM
from clusterlab.base.arrays import Floats
from clusterlab.geometry.metrics import METRICS
from clusterlab.geometry.space import Space

PEER_PYTHON = os.environ.get("PEER_PYTHON", sys.executable)
KS = (3, 10, 50)
_PEER = """
import json, sys, time, kmedoids, numpy
from sklearn.metrics import pairwise_distances
points, metric, found = numpy.load(sys.argv[1]), sys.argv[2], []
kmedoids.fasterpam(pairwise_distances(points[:99], metric=metric), 2)
start = time.process_time()
matrix = pairwise_distances(points, metric=metric)
measuring = time.process_time() - start
for k in sys.argv[3:]:
    start = time.process_time()
    loss = kmedoids.fasterpam(matrix, int(k), random_state=0, n_cpu=1).loss
    found.append((float(loss), measuring + time.process_time() - start))
print(json.dumps(found))
"""


def blobs(rows: int, columns: int) -> Floats:
    """Twenty that overlap, so that no k in the race is the obvious one."""
    random = np.random.default_rng(0)
    return random.normal(random.normal(0, 2, (20, columns))[random.integers(20, size=rows)])


def ours(points: Floats, metric: str, k: int) -> tuple[float, float]:
    """The total distance, and the processor time of all threads."""
    start = time.process_time()
    last = ALGORITHM.last_frame(Space(points, metric=METRICS[metric]), k=k)
    return last.objective or 0.0, time.process_time() - start


def peers(points: Floats, metric: str) -> list[tuple[float, float]]:
    """The same for each k, from one start on one thread."""
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "points.npy"), points)
        command = [PEER_PYTHON, "-c", _PEER, str(path), metric, *map(str, KS)]
        serial = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        found = json.loads(subprocess.check_output(command, env=serial))
    return [(loss, seconds) for loss, seconds in found]


def race() -> None:
    print(f"Our total distance and time over FasterPAM's, for k in {KS}")
    for rows, columns, metric in itertools.product(
        (1000, 5000, 20_000), (2, 20, 200), ("euclidean", "manhattan")
    ):
        points, cells = blobs(rows, columns), []
        for k, (their_loss, their_seconds) in zip(KS, peers(points, metric), strict=True):
            loss, seconds = ours(points, metric, k)
            cells.append(f"{loss / their_loss:.4f} {seconds / their_seconds:5.2f}×")
        print(f"{rows:6,} × {columns:<3} {metric}   {'   '.join(cells)}", flush=True)


def large_tables() -> None:
    for rows, columns, k in itertools.product((100_000, 1_000_000), (2, 20), KS):
        points = blobs(rows, columns)
        tracemalloc.start()
        seconds = ours(points, "euclidean", k)[1]
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"{rows:9,} × {columns:<2} k = {k:<2} {seconds:5.1f} s {megabytes:5.0f} MB")


def main() -> None:
    ours(blobs(3000, 2), "euclidean", 3)  # compile
    large_tables()
    if subprocess.run([PEER_PYTHON, "-c", "import kmedoids"], capture_output=True).returncode:
        print("No race: set PEER_PYTHON to a Python that has the kmedoids package.")
    else:
        race()


if __name__ == "__main__":
    main()
