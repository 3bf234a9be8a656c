"""Library calls that cannot be interrupted, run in a process that can be ended."""

import multiprocessing
import multiprocessing.connection
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any, TypeVar

from clusterlab.base import work
from clusterlab.base.errors import Refusal

T = TypeVar("T")

_POLL_SECONDS = 0.02
_starting = threading.Lock()


class Ended(Refusal):
    """The other process died before it answered."""


def call(function: Callable[..., T], *args: Any, small_rows: int = 300) -> T:
    """`function(*args)`, abandoned at once if the user stops the work.

    `function` must be one that can be imported by its name. Starting a process takes about
    a second, so the call stays in this one if no array in `args` has more than `small_rows` rows.
    """
    work.checkpoint()
    rows = max((arg.shape[0] for arg in args if getattr(arg, "shape", ())), default=0)
    if rows <= small_rows or multiprocessing.current_process().daemon:  # may have no children
        return function(*args)

    ours, theirs = multiprocessing.Pipe()
    with theirs:
        child = start(_serve, theirs)
    # Sending blocks until the child is up, so a thread talks while this one watches for Stop.
    with ours, ThreadPoolExecutor(1, thread_name_prefix="isolated") as messenger:
        try:
            reply = messenger.submit(_ask, child, ours, function, args)
            while not wait([reply], _POLL_SECONDS).done:
                work.checkpoint()
        finally:
            child.kill()
            child.join()
    result: T = reply.result()
    return result


def start(function: Callable[..., object], *args: Any) -> BaseProcess:
    """`function(*args)` in a process of its own, which ends with this one at the latest."""
    context = multiprocessing.get_context("spawn")
    child = context.Process(target=_as_child, args=(function, *args), daemon=True)
    with _main_script_hidden():
        child.start()
    return child


@contextmanager
def _main_script_hidden() -> Iterator[None]:
    """Keep a spawned child from running the user's script again, as it would by default."""
    with _starting:
        main, stand_in = sys.modules["__main__"], ModuleType("__main__")
        vars(stand_in).update(vars(main), __spec__=None, __file__=None)
        sys.modules["__main__"] = stand_in
        try:
            yield
        finally:
            sys.modules["__main__"] = main


def _ask(
    child: BaseProcess, connection: Connection, function: Callable[..., Any], args: tuple[Any, ...]
) -> Any:
    try:
        _await_greeting(child, connection)
        connection.send((function, args))
        result, error = connection.recv()
    except (EOFError, OSError):
        raise Ended(
            "The computation ended without an answer, probably for lack of memory. "
            "Use fewer rows or columns."
        ) from None
    if error is not None:
        raise error
    return result


def _await_greeting(child: BaseProcess, connection: Connection) -> None:
    """On Windows, the child's end of the pipe stays open in this process until the child takes it.

    So the pipe does not break if the child dies sooner, and to use it would block for good.
    """
    if connection not in multiprocessing.connection.wait([connection, child.sentinel]):
        raise EOFError
    connection.recv()


def _as_child(function: Callable[..., object], *args: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    function(*args)


def _serve(connection: Connection) -> None:
    try:
        connection.send("ready")
        function, args = connection.recv()
        connection.send((function(*args), None))
    except Exception as error:
        error.add_note(f"In the child process:\n{traceback.format_exc()}")
        connection.send((None, error))


def _exit_with_parent() -> None:
    if (parent := multiprocessing.parent_process()) is not None:
        parent.join()
        os._exit(1)
