"""Long work: stopping it, reporting on it, and spreading it over the cores."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from typing import TypeVar

from clusterlab.base.errors import Stopped

T = TypeVar("T")


@dataclass
class Control:
    """The link between a piece of work and whoever waits for it."""

    stop: threading.Event = field(default_factory=threading.Event)
    activity: str = ""
    fraction: float | None = None


_control: ContextVar[Control | None] = ContextVar("control", default=None)
_threads = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
_pool = ThreadPoolExecutor(max(_threads - 1, 1), thread_name_prefix="kernel")
"""Callers work too, so chunks within chunks get a helper only while a core is idle."""


@contextmanager
def controlled_by(control: Control) -> Iterator[None]:
    token = _control.set(control)
    try:
        yield
    finally:
        _control.reset(token)


def checkpoint() -> None:
    """Raise `Stopped` if the user asked to stop. Long loops call this every 50 ms or sooner."""
    control = _control.get()
    if control is not None and control.stop.is_set():
        raise Stopped


def linger(seconds: float) -> None:
    """Wait before starting on work that is likely to be out of date in a moment."""
    if (control := _control.get()) is not None:
        control.stop.wait(seconds)
    checkpoint()


def report(activity: str, fraction: float | None = None) -> None:
    """Say what is going on and how far along it is. Also a checkpoint."""
    checkpoint()
    if (control := _control.get()) is not None:
        control.activity, control.fraction = activity, fraction


def in_chunks(work: Callable[[int, int], T], total: int, size: int) -> list[T]:
    """`work(start, stop)` for each chunk of `range(total)`, in order.

    The chunks do not depend on the number of threads, so neither do sums over the results.
    """
    checkpoint()
    if total <= size:
        return [work(0, total)]
    waiting = deque(range(0, total, size))
    results: dict[int, T] = {}

    def take_chunks() -> None:
        try:
            while (start := _next_of(waiting)) is not None:
                checkpoint()
                results[start] = work(start, min(start + size, total))
        finally:
            waiting.clear()  # after a failure, the other threads need not go on

    # The caller works too, so a pool that is busy with another job slows it but never blocks it.
    extra = min(_threads, len(waiting)) - 1
    helpers = [_pool.submit(copy_context().run, take_chunks) for _ in range(extra)]
    try:
        take_chunks()
    finally:
        started = [helper for helper in helpers if not helper.cancel()]
        wait(started)
    for helper in started:
        helper.result()
    return [results[start] for start in range(0, total, size)]


def cores() -> int:
    return _threads


def chunk_size(cost: float, most: int = 1_000_000) -> int:
    """How many items take about 10 ms, if each costs as much as `cost` columns of a distance."""
    return max(1, min(most, int(1e8 / max(cost, 1))))


def even_share(total: int, most: int) -> int:
    """A size of up to `most` that gives 1, 2, 4, ... equal chunks, so that no core waits."""
    return -(-total // (1 << (max(total - 1, 0) // most).bit_length()))


def _next_of(waiting: deque[int]) -> int | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None
