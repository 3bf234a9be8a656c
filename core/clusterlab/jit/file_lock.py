"""Waiting for a lock, so that only one process compiles a kernel."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from time import sleep
from typing import IO

from clusterlab.base.file_locks import lock
from clusterlab.base.work import checkpoint

_POLL_SECONDS = 0.02


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The wait can be stopped. Where the file cannot be written or locked, there is no lock."""
    with ExitStack() as stack:
        with suppress(OSError):
            file = stack.enter_context(path.open("ab"))
            while not _take(file):
                checkpoint()
                sleep(_POLL_SECONDS)
        yield


def _take(file: IO[bytes]) -> bool:
    """Until the file is closed. False if another holds it."""
    try:
        lock(file)
    except (BlockingIOError, PermissionError):
        return False
    return True
