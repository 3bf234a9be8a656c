"""Writing that either finishes or leaves the earlier file whole."""

import errno
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from clusterlab.base.errors import Refusal
from clusterlab.base.network_paths import is_on_unknown_computer
from clusterlab.base.scratch import scratch_file, sweep

_SHARING_VIOLATION = 32
_PAUSES_SECONDS = 0.05, 0.1, 0.25, 0.6


class CannotWrite(Refusal):
    """The fault is with the file or its folder, so another may do."""


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield an open scratch file that replaces `path` once the block has ended well."""
    with replacing(path) as scratch, scratch.open("w+b") as file:
        yield file


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """As `atomic_write`, for a writer that opens and closes the scratch file itself."""
    with _scratch_for(path) as (scratch, target):
        if target.exists():
            shutil.copymode(target, scratch)
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        try:
            _patiently(partial(scratch.replace, target))
        except PermissionError:  # all that Windows says of a file that was opened meanwhile
            _require_closed(target)
            raise


def require_writable(path: Path) -> None:
    """Refuse early what is sure to fail, before the work is done or other files are written."""
    with _scratch_for(path):  # only a try tells: on Windows, os.access passes every folder
        pass


@contextmanager
def _scratch_for(path: Path) -> Iterator[tuple[Path, Path]]:
    """A scratch file, and the file that `path` leads to."""
    if not os.access(path.parent, os.W_OK):
        raise CannotWrite(
            f"Cannot write {path}: its folder is missing or read-only. Choose another."
        )
    if os.access(path, os.F_OK) and not (path.is_file() and os.access(path, os.W_OK)):
        raise CannotWrite(f"Cannot write {path}: it is read-only or not a file. Use another name.")
    try:
        target = Path(os.path.realpath(path))
        _require_closed(target)
        sweep(target.parent)
        with scratch_file(target.parent) as scratch:
            yield scratch, target
    except OSError as error:
        if _means_in_use(error):
            raise CannotWrite(
                f"Cannot write {path.name}: it is open in another program, such as Excel. "
                "Close it there, or use another name."
            ) from error
        cause = str(error.strerror or error).removesuffix(".")
        raise CannotWrite(f"Cannot write {path}: {cause}. Use another name or folder.") from error


def _require_closed(file: Path) -> None:
    """To give a file its own name changes nothing, but Windows refuses it while that is open."""
    try:
        _patiently(partial(file.rename, file))
    except OSError as error:
        if _means_in_use(error):
            raise


def _patiently(act: Callable[[], object]) -> None:
    """A virus scanner or OneDrive holds a file for a moment after it is written."""
    for pause in _PAUSES_SECONDS:
        with suppress(PermissionError):
            act()
            return
        time.sleep(pause)
    act()


def _means_in_use(error: OSError) -> bool:
    """Other systems say EBUSY of such a file on a Windows share."""
    return getattr(error, "winerror", None) == _SHARING_VIOLATION or error.errno == errno.EBUSY


def same_file(chosen: Path | None, other: Path | None) -> bool:
    """True when both paths lead to one existing file, through links too."""
    with suppress(OSError):
        if chosen is not None and other is not None:
            return not is_on_unknown_computer(other, [chosen]) and chosen.samefile(other)
    return False
