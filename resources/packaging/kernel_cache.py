"""Where the frozen app finds its compiled kernels. numba's own choices do not work frozen.

The app ships kernels compiled at build time. It works on the user's own copy of them, which also
keeps whatever else gets compiled; with no safe place for that, it reads the shipped ones.
"""

import os
import shutil
import stat
import sys
import tempfile
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType

import platformdirs
from numpy._core._multiarray_umath import __cpu_features__  # type: ignore[import-not-found]

FOLDER_NAME = "compiled_kernels"
_BUILD_FILE = "build.txt"
_FAMILIES = {"X86_V3": "x86-64-v3", "ASIMD": "generic"}
"""NumPy's name for what a processor can do, and LLVM's: x86 with AVX2 and FMA, and 64-bit Arm."""

_shipped = Path(__file__).parent / FOLDER_NAME
_collecting = False


def use() -> None:
    """Call this before numba is imported."""
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = f"{__name__}.{Locator.__name__}"
    # numba loads only what was compiled for the very processor that it is told of. So name a
    # family to its members, and let others compile for themselves.
    for feature, family in _FAMILIES.items():
        if __cpu_features__.get(feature):
            os.environ.setdefault("NUMBA_CPU_NAME", family)
            os.environ.setdefault("NUMBA_CPU_FEATURES", "")


def collect_in(folder: Path) -> None:
    """At build time: have the kernels that this process compiles saved in `folder`."""
    global _shipped, _collecting
    _shipped, _collecting = folder, True
    folder.mkdir(parents=True)
    (folder / _BUILD_FILE).write_text(uuid.uuid4().hex[:12])
    use()


class Locator:
    """What numba asks of a cache locator; see numba.core.caching."""

    def __init__(self, function: FunctionType, file: str) -> None:
        self._line, self._py_file = function.__code__.co_firstlineno, file

    @classmethod
    def from_function(cls, function: FunctionType, file: str) -> "Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(_folder())

    def ensure_cache_path(self) -> None:
        if _folder() == _shipped and not _collecting:
            raise PermissionError("The shipped kernels are never added to.")

    def get_source_stamp(self) -> str:
        return _build()

    def get_disambiguator(self) -> str:
        return str(self._line)


@cache
def _build() -> str:
    return (_shipped / _BUILD_FILE).read_text()


@cache
def _folder() -> Path:
    if not _collecting:
        with suppress(OSError, RuntimeError):  # there is no home, or it cannot be written
            return _own_copy()
    return _shipped


def _own_copy() -> Path:
    caches = os.environ.get("CLUSTERLAB_HOME") or platformdirs.user_cache_dir("ClusterLab", False)
    folder = Path(caches, f"kernels-{_build()}").resolve()
    for level in reversed(folder.parents):
        if not level.exists():
            level.mkdir(0o700, exist_ok=True)
        _require_trusted(level, may_be_shared=True)
    if not folder.exists():
        _copy_shipped(folder)
    _require_trusted(folder, may_be_shared=False)
    return folder


def _copy_shipped(folder: Path) -> None:
    """All or nothing, since another launch may be doing the same."""
    draft = Path(tempfile.mkdtemp(dir=folder.parent))  # for its owner only
    try:
        for file in _shipped.iterdir():
            shutil.copyfile(file, draft / file.name)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _require_trusted(folder: Path, *, may_be_shared: bool) -> None:
    """A kernel is machine code: whoever can replace one can run anything as this user.

    In a shared folder with the sticky bit, such as /tmp, nobody can replace another's entries.
    On Windows, the user's local data folder is private by default.
    """
    if sys.platform != "win32":
        status = folder.stat()
        open_to_others = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
        excused = may_be_shared and status.st_mode & stat.S_ISVTX
        if status.st_uid not in (0, os.getuid()) or (open_to_others and not excused):
            raise PermissionError(f"Other users can write to {folder}.")
