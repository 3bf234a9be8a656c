"""A lock between processes, which the system lifts if its holder dies."""

import sys
from typing import IO


def lock(file: IO[bytes]) -> None:
    """Until `file` is closed. A BlockingIOError or a PermissionError if another holds it."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
