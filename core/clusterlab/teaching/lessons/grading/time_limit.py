"""Ends one student's replay, so that it cannot hold up the class."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context

from clusterlab.base.errors import Stopped
from clusterlab.base.work import Control, checkpoint, controlled_by

_LONGEST_GAP = 0.5
"""Work has a checkpoint far more often. A longer gap is a first compile, or a laptop asleep."""


class OutOfTime(Exception):
    pass


class _Clock(threading.Event):
    """It is set once the time is used up."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self._left, self._last, self._outside = seconds, time.monotonic(), copy_context()

    def is_set(self) -> bool:
        self._outside.copy().run(checkpoint)  # the user's Stop
        before, self._last = self._last, time.monotonic()
        self._left -= min(self._last - before, _LONGEST_GAP)
        return self._left < 0


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    try:
        with controlled_by(Control(_Clock(seconds))):
            yield
    except Stopped:
        checkpoint()
        raise OutOfTime from None
