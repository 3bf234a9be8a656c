"""Matrix products on one thread each, so that `work.in_chunks` can spread them over the cores.

The library's own threads would fight ours, and round differently on each number of cores.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_limits = ExitStack()
_users = 0
_limited: ThreadpoolController | None = None


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so it lasts until the last job that asked for it ends."""
    global _users, _limited
    with _lock:
        if (loaded := _libraries("scipy.linalg._fblas" in sys.modules)) is not _limited:
            _limits.enter_context(loaded.limit(limits=1))
            _limited = loaded
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()
                _limited = None


@cache
def _libraries(with_scipy: bool) -> ThreadpoolController:
    """Looking for them takes a while, and scipy brings one of its own."""
    return ThreadpoolController().select(user_api="blas")
