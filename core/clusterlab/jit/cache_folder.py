"""The folder that keeps compiled kernels from one run to the next."""

import os
import stat
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import platformdirs


class CacheFolder(NamedTuple):
    path: Path
    build: str | None = None
    """Names the code in a frozen app, which has no sources to tell its versions apart."""
    writable: bool = True


def _first_usable() -> CacheFolder | None:
    here = Path(__file__).parent
    name = f"clusterlab-kernels-{zlib.crc32(os.fsencode(here)):08x}"  # one for each installation
    asked = os.environ.get("NUMBA_CACHE_DIR")
    for parent in filter(None, (asked, str(here / "__pycache__"), user_caches())):
        with suppress(OSError, RuntimeError):
            folder = private_folder(Path(parent, name), lambda new: new.mkdir(0o700, exist_ok=True))
            if folder.is_dir() and os.access(folder, os.W_OK):
                return CacheFolder(folder)
    return None


_find: Callable[[], CacheFolder | None] = cache(_first_usable)


def current() -> CacheFolder | None:
    """None if there is no safe place, and each run has to compile."""
    return _find()


def find_with(find: Callable[[], CacheFolder]) -> None:
    """For the frozen app, which brings its own kernels. Call this before the first kernel."""
    global _find
    _find = cache(find)


def user_caches() -> str | None:
    with suppress(RuntimeError):  # there is no home
        return platformdirs.user_cache_dir("ClusterLab", False)
    return None


def private_folder(folder: Path, create: Callable[[Path], None]) -> Path:
    """`folder`, created if need be. Raises `PermissionError` if other users could change it."""
    folder = folder.resolve()
    for level in reversed(folder.parents):
        if not level.exists():
            level.mkdir(0o700, exist_ok=True)
        _require_trusted(level, may_be_shared=True)
    if not folder.exists():
        create(folder)
    _require_trusted(folder, may_be_shared=False)
    return folder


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
