"""Scratch files, and removing those that a killed writer left.

A writer holds a lock beside its scratch file for as long as that exists. The system lets go of
the lock when the process ends, however it ends.
"""

import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from clusterlab.base.file_locks import lock

PREFIX = ".clusterlab-"

_FILE = re.compile(rf"{re.escape(PREFIX)}[0-9a-f]{{12}}\.(tmp|lock)")
_FOLDER = re.compile(rf"{re.escape(PREFIX)}[0-9a-z_]{{8}}")
_BATCH = re.compile(r"\d+\.arrow")
_DAY_SECONDS = 24 * 60 * 60


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """A new, empty file. It is removed at the end, unless it has been renamed."""
    scratch = folder / f"{PREFIX}{secrets.token_hex(6)}.tmp"
    guard = scratch.with_suffix(".lock")
    try:
        with guard.open("xb") as held:
            with suppress(OSError):  # on a disk that has no locks, nothing is swept either
                lock(held)
            scratch.touch(exist_ok=False)
            yield scratch
    finally:
        _remove(scratch)
        _remove(guard)


def sweep(folder: Path) -> None:
    """Remove what killed writers left in `folder`. Whatever is in doubt stays."""
    with suppress(OSError):
        found = list(folder.glob(f"{PREFIX}*"))
        dead = [path for path in found if _FILE.fullmatch(path.name) and _is_abandoned(path)]
        for path in dead:
            _remove(path)
        # A Parquet export keeps its batches in a folder, but only while it has a scratch file.
        batches = [path for path in found if _holds_batches(path)]
        if batches and not any(folder.glob(f"{PREFIX}*.tmp")):
            for path in batches:
                if dead or _is_old(path):
                    shutil.rmtree(path, ignore_errors=True)


def _is_abandoned(path: Path) -> bool:
    guard = path.with_suffix(".lock")
    try:
        if not (guard.exists() and path.with_suffix(".tmp").exists()):
            return _is_old(path)  # else its writer may be just beginning, or just ending
        with guard.open("r+b") as file:
            lock(file)
    except OSError:
        return False
    return True


def _holds_batches(path: Path) -> bool:
    named = _FOLDER.fullmatch(path.name) is not None and path.is_dir()
    return named and all(_BATCH.fullmatch(part.name) for part in path.iterdir())


def _is_old(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > _DAY_SECONDS


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
