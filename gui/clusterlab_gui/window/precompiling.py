"""On a first launch, other processes compile the kernels, so that the window only loads them.

This module imports no Qt, so that they can start before the window does.
"""

import gc
import hashlib
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from multiprocessing.process import BaseProcess
from pathlib import Path

from clusterlab.algorithms import warmup
from clusterlab.base import isolated, work
from clusterlab.jit import cache_folder
from clusterlab_gui.plotting import raster_kernels

_MOST_PROCESSES = 4
_MARK = "compiled.txt"
"""Names the code of which the cache has every kernel."""


def common_trials() -> list[warmup.Trial]:
    """Small jobs that call the kernels, in the order in which a user is likely to need them."""
    first, others = warmup.first_trials(), warmup.common_trials()
    return [*first, raster_kernels.warm_up, *others, _try_auto, _try_views]


def compile_share(share: int = 0, shares: int = 1) -> None:
    gc.set_threshold(100_000)  # the compiler makes millions of objects
    for trial in [*common_trials(), *warmup.rare_trials()][share::shares]:
        trial()


@cache
def start(spare_cores: int = 1) -> list[BaseProcess]:
    """None if all is compiled, or if there is no process or folder to be had for it."""
    folder = cache_folder.current()
    if folder is None or not folder.writable:
        return []
    with suppress(OSError):
        if (folder.path / _MARK).read_bytes() == _version(folder):
            return []
    shares = min(max(work.cores() - spare_cores, 1), _MOST_PROCESSES)
    with suppress(OSError):
        return [isolated.start(compile_share, share, shares) for share in range(shares)]
    return []


def finish(compilers: list[BaseProcess]) -> None:
    """Wait for them. If one failed, or the wait is stopped, the next launch goes on from there."""
    for compiler in compilers:
        while compiler.is_alive():
            work.checkpoint()
            compiler.join(0.05)
    if (folder := cache_folder.current()) and {each.exitcode for each in compilers} == {0}:
        with suppress(OSError):
            (folder.path / _MARK).write_bytes(_version(folder))


@cache
def _version(folder: cache_folder.CacheFolder) -> bytes:
    """Quick rather than exact: a kernel that it misses is compiled when it is called."""
    if folder.build:
        return folder.build.encode()
    ours = Path(warmup.__file__).parents[1], Path(raster_kernels.__file__).parent
    numba = find_spec("numba")
    files = sorted(file for room in ours for file in room.rglob("*.py"))
    files += [Path(numba.origin)] if numba and numba.origin else []
    times = [file.stat().st_mtime_ns for file in files]
    return hashlib.sha256(repr((sys.version, times)).encode()).hexdigest().encode()


def _try_auto() -> None:
    from clusterlab.analysis.auto.recommendation import recommend
    from clusterlab.samples import SAMPLES

    recommend(SAMPLES["moons"].document(size=200).request())


def _try_views() -> None:
    from clusterlab.analysis.layouts.projections import View, ViewKind, lay_out
    from clusterlab.analysis.outliers import outliers
    from clusterlab.samples import SAMPLES

    features = SAMPLES["moons"].document(size=50).features()
    outliers(features)
    lay_out(features, View(ViewKind.TSNE))
