"""Where the frozen app finds its compiled kernels.

The app ships kernels compiled at build time. It works on the user's own copy of them, which also
keeps whatever else gets compiled; with no safe place for that, it reads the shipped ones.
"""

import os
import shutil
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

from numpy._core._multiarray_umath import __cpu_features__  # type: ignore[import-not-found]

from clusterlab.jit import cache_folder
from clusterlab.jit.cache_folder import CacheFolder

FOLDER_NAME = "compiled_kernels"
_BUILD_FILE = "build.txt"
_FAMILIES = {"X86_V3": "x86-64-v3", "ASIMD": "generic"}
"""NumPy's name for what a processor can do, and LLVM's: x86 with AVX2 and FMA, and 64-bit Arm."""


def use(shipped: Path = Path(__file__).parent / FOLDER_NAME) -> None:
    """Call this before numba is imported."""
    _name_the_family()
    cache_folder.find_with(lambda: _own_copy_or(shipped))


def collect_in(folder: Path) -> None:
    """At build time: have the kernels that this process compiles saved in `folder`."""
    build = uuid.uuid4().hex[:12]
    folder.mkdir(parents=True)
    (folder / _BUILD_FILE).write_text(build)
    _name_the_family()
    cache_folder.find_with(lambda: CacheFolder(folder, build))


def _name_the_family() -> None:
    """numba loads only what was compiled for the very processor that it is told of.

    So name a family to its members, and let others compile for themselves.
    """
    for feature, family in _FAMILIES.items():
        if __cpu_features__.get(feature):
            os.environ.setdefault("NUMBA_CPU_NAME", family)
            os.environ.setdefault("NUMBA_CPU_FEATURES", "")


def _own_copy_or(shipped: Path) -> CacheFolder:
    build = (shipped / _BUILD_FILE).read_text()
    if caches := os.environ.get("CLUSTERLAB_HOME") or cache_folder.user_caches():
        with suppress(OSError, RuntimeError):
            own = Path(caches, f"kernels-{build}")
            private = cache_folder.private_folder(own, lambda to: _copy(shipped, to))
            return CacheFolder(private, build)
    return CacheFolder(shipped, build, writable=False)


def _copy(shipped: Path, folder: Path) -> None:
    """All or nothing, since another launch may be doing the same."""
    draft = Path(tempfile.mkdtemp(dir=folder.parent))  # for its owner only
    try:
        for file in shipped.iterdir():
            shutil.copyfile(file, draft / file.name)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
