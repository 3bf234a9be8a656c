import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base import work
from clusterlab.base.errors import Stopped
from clusterlab.geometry.silhouettes.silhouette import silhouette
from clusterlab.geometry.space import Space
from clusterlab.jit.compiler import FEW_COLUMNS, interpreting

STEPPED = ["kmeans", "gmm", "meanshift", "dbscan"]


def run(name, points):
    algorithm, space = ALGORITHMS[name], Space(points)
    return list(algorithm.run(space))


def summary(frames):
    """Everything that a run computed, to be compared bit for bit."""
    centers = [None if frame.centers is None else frame.centers.tobytes() for frame in frames]
    return centers, [(f.caption, f.objective) for f in frames], frames[-1].labels().tobytes()


@pytest.mark.parametrize("columns", [1, 2, FEW_COLUMNS])
def test_kmeans_and_silhouette_give_the_same_bits_compiled_and_interpreted(columns):
    points, outcomes = np.random.default_rng(0).normal(size=(45, columns)), []
    for always in (True, False):
        with interpreting(always):
            frames = run("kmeans", points)
            outcomes.append(
                (summary(frames), silhouette(Space(points), frames[-1].labels()).tobytes())
            )
    assert outcomes[0] == outcomes[1]


def test_a_first_small_run_imports_nothing_slow():
    code = """
import sys, numpy as np
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.geometry.silhouettes.silhouette import score
from clusterlab.geometry.space import Space
points, kmeans = np.random.default_rng(0).random((10, 2)), ALGORITHMS["kmeans"]
last = kmeans.last_frame(Space(points))
score(Space(points), last.labels())
print([name for name in ("numba", "scipy", "sklearn", "polars") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize("name", STEPPED)
def test_the_number_of_threads_changes_nothing(name, monkeypatch):
    random = np.random.default_rng(0)
    points, outcomes = random.normal(random.integers(3, size=(100_000, 1)) * [4, 3]), []
    with ThreadPoolExecutor(4) as pool:
        monkeypatch.setattr(work, "_pool", pool)
        for threads in (1, 5):
            monkeypatch.setattr(work, "_threads", threads)
            outcomes.append(summary(run(name, points)))
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize("name", STEPPED)
def test_a_run_can_be_stopped(name):
    control = work.Control()
    control.stop.set()
    with work.controlled_by(control), pytest.raises(Stopped):
        run(name, np.random.default_rng(0).random((50, 2)))


def test_the_number_of_threads_changes_nothing_in_a_wide_search(monkeypatch):
    points, outcomes = np.random.default_rng(0).normal(size=(3000, 200)), []
    with ThreadPoolExecutor(4) as pool:
        monkeypatch.setattr(work, "_pool", pool)
        for threads in (1, 5):
            monkeypatch.setattr(work, "_threads", threads)
            outcomes.append(summary(list(ALGORITHMS["kmeans"].run(Space(points), k=12))))
    assert outcomes[0] == outcomes[1]
