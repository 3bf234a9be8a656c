import importlib
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterlab.algorithms.density import dbscan_kernels
from clusterlab.algorithms.kmeans import lloyd_kernels
from clusterlab.algorithms.meanshift import window_kernels
from clusterlab.algorithms.mixture import mixture_kernels
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.algorithms.warmup import warm_up
from clusterlab.base import work
from clusterlab.base.errors import Stopped
from clusterlab.geometry import distances, kd_tree, neighbors, radius_walks
from clusterlab.geometry import silhouette_kernels as silhouettes
from clusterlab.geometry.silhouette import silhouette
from clusterlab.geometry.space import Space
from clusterlab.jit import lanes
from clusterlab.jit.compiler import FEW_COLUMNS, interpreting, kernel

STEPPED = ["kmeans", "gmm", "meanshift", "dbscan"]
DOUBLING = """
from clusterlab.kernels.compiler import kernel

@kernel
def double(x):
    return 2 * x
"""


def run(name, points):
    algorithm, space = ALGORITHMS[name], Space(points)
    return list(algorithm.frames(space, **algorithm.estimate(space, algorithm.settings({}))))


def summary(frames):
    """Everything that a run computed, to be compared bit for bit."""
    centers = [None if frame.centers is None else frame.centers.tobytes() for frame in frames]
    return centers, [(f.caption, f.objective) for f in frames], frames[-1].labels().tobytes()


def python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@kernel
def every_operation(values, out):
    a, b = lanes.load(values[0]), lanes.load(values[1])
    mask = (a < b) & lanes.first_lanes(20) | (a == b) | (b <= -1)
    lanes.store(out[0], lanes.where(mask, a + b * 2, 1 - a / b))
    lanes.store(out[1], lanes.sqrt(lanes.maximum(a, 0.0)) + lanes.minimum(a, b))
    lanes.store(out[2], lanes.multiply_add(lanes.power_of_two(lanes.spread(-3)), 4.0, a))
    found = lanes.bits(mask)
    return lanes.total(a), found, lanes.lowest_bit(found), lanes.count_bits(found)


@given(st.integers(0, 9999))
def test_lanes_give_the_same_bits_compiled_and_interpreted(seed):
    values, outs = np.random.default_rng(seed).normal(size=(2, 32)), np.empty((2, 3, 32))
    assert every_operation(values, outs[0]) == every_operation.function(values, outs[1])
    np.testing.assert_array_equal(*outs)


@pytest.mark.parametrize("columns", [1, 2, FEW_COLUMNS])
def test_kmeans_and_silhouette_give_the_same_bits_compiled_and_interpreted(columns):
    points, outcomes = np.random.default_rng(0).normal(size=(45, columns)), []
    for always in (True, False):
        with interpreting(always):
            frames = run("kmeans", points)
            outcomes.append((summary(frames), silhouette(points, frames[-1].labels()).tobytes()))
    assert outcomes[0] == outcomes[1]


def test_a_first_small_run_imports_nothing_slow():
    code = """
import sys, numpy as np
from clusterlab.algorithms import ALGORITHMS, base
from clusterlab.scores.silhouette import score
points, kmeans = np.random.default_rng(0).random((10, 2)), ALGORITHMS["kmeans"]
*_, last = kmeans.frames(base.Space(points), **kmeans.settings({}))
score(points, last.labels())
print([name for name in ("numba", "scipy", "sklearn", "polars") if name in sys.modules])
"""
    assert python(code) == "[]"


@pytest.fixture
def doubling(tmp_path, monkeypatch):
    """Imports afresh a module with one kernel, whose cache lies beside it."""
    (tmp_path / "doubling.py").write_text(DOUBLING)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    yield lambda: importlib.reload(importlib.import_module("doubling")).double
    sys.modules.pop("doubling", None)


def test_a_damaged_cache_is_replaced(doubling, tmp_path):
    assert doubling()(2) == 4
    [index] = tmp_path.rglob("*.nbi")
    index.write_bytes(index.read_bytes()[:40])
    assert doubling()(2) == 4
    cached = doubling()
    assert cached(2) == 4
    assert cached.compiled.stats.cache_hits


def test_kernels_run_with_no_folder_for_a_cache(doubling, monkeypatch):
    def refuse(*args, **kwargs):
        raise PermissionError

    monkeypatch.setattr("tempfile.TemporaryFile", refuse)  # how numba tries each folder
    assert doubling()(2) == 4


def test_kernels_run_when_the_cache_cannot_be_saved(doubling, monkeypatch):
    def refuse(*args, **kwargs):
        raise OSError("disk full")

    monkeypatch.setattr("numba.core.caching.IndexDataCacheFile.save", refuse)
    assert doubling()(2) == 4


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


def test_chunks_come_back_in_order_and_may_nest():
    def inner_sum(start, stop):
        return sum(work.in_chunks(lambda a, b: sum(range(start + a, start + b)), stop - start, 2))

    assert work.in_chunks(inner_sum, 25, 10) == [45, 145, 110]


def test_a_stop_or_a_failure_ends_the_chunks():
    control, begun = work.Control(), []

    def stop(start, _):
        begun.append(start)
        control.stop.set()

    with work.controlled_by(control), pytest.raises(Stopped):
        work.in_chunks(stop, 10_000, 1)
    assert len(begun) <= threading.active_count()
    with pytest.raises(ZeroDivisionError):
        work.in_chunks(lambda start, _: 1 / (start - 7), 100, 1)


@given(st.integers(1, 70_000), st.booleans())
def test_a_tree_holds_each_point_once_and_within_its_boxes(rows, duplicates):
    points = np.random.default_rng(rows).normal(size=(rows, 3)).round(0 if duplicates else 9)
    built = kd_tree.build_tree(points)
    np.testing.assert_array_equal(np.sort(built.rows), np.arange(rows))
    np.testing.assert_array_equal(built.points, points[built.rows])
    leaves = kd_tree.leaves_of(built)
    np.testing.assert_array_equal(built.spans[leaves, 0], np.arange(0, rows, 32))
    np.testing.assert_array_equal(built.boxes[leaves, 0], built.packs.min(axis=2))
    np.testing.assert_array_equal(built.boxes[1], [points.min(axis=0), points.max(axis=0)])


def test_warming_up_compiles_every_kernel_of_the_stepped_algorithms():
    warm_up()

    modules = [
        dbscan_kernels,
        lloyd_kernels,
        mixture_kernels,
        neighbors,
        distances,
        silhouettes,
        radius_walks,
        kd_tree,
        window_kernels,
    ]
    values = [value for module in modules for value in vars(module).values()]
    kernels = [value for value in values if type(value).__name__ in ("Kernel", "EagerKernel")]
    assert kernels
    assert [each.__name__ for each in kernels if not each.is_compiled] == []
