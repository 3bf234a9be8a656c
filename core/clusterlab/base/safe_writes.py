"""Writing that either finishes or leaves the earlier file whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from clusterlab.base.errors import Refusal
from clusterlab.base.scratch import scratch_file, sweep


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield an open scratch file that replaces `path` once the block has ended well."""
    with replacing(path) as scratch, scratch.open("w+b") as file:
        yield file


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """As `atomic_write`, for a writer that opens and closes the scratch file itself."""
    target = Path(os.path.realpath(path))
    try:
        require_writable(path)
        sweep(target.parent)
        with scratch_file(target.parent) as scratch:
            if target.exists():
                shutil.copymode(target, scratch)
            yield scratch
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            scratch.replace(target)
    except OSError as error:
        cause = error.strerror or error
        raise Refusal(f"Cannot write {path}: {cause}. Choose another folder.") from error


def require_writable(path: Path) -> None:
    """Refuse early what is sure to fail, before the work is done or other files are written."""
    if not os.access(path.parent, os.W_OK):
        raise Refusal(f"Cannot write {path}: its folder is missing or read-only. Choose another.")
    if os.access(path, os.F_OK) and not (path.is_file() and os.access(path, os.W_OK)):
        raise Refusal(f"Cannot write {path}: it is read-only or not a file. Use another name.")


def same_file(a: Path | None, b: Path | None) -> bool:
    """True when both paths lead to one existing file, through links too."""
    with suppress(OSError):
        return a is not None and b is not None and a.samefile(b)
    return False
