"""An exception that leaves an item's `paint` crashes PySide, and the user's work with it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QTimer

_reported: set[str] = set()


@contextmanager
def guarded_painting() -> Iterator[None]:
    """Report an error after the paint has ended; once, since the report causes another paint."""
    try:
        yield
    except Exception as error:
        if repr(error) not in _reported:
            _reported.add(repr(error))
            QTimer.singleShot(0, partial(sys.excepthook, type(error), error, error.__traceback__))
