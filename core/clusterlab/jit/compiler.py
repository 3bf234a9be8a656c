"""The `@kernel` decorator: numba, imported and compiled only when a kernel is first called."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import update_wrapper
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")

SMALL = 1024
"""The most values that any array may hold in a call that is interpreted."""
FEW_COLUMNS = 6
"""The most columns that the points, an eager kernel's first argument, may have in such a call."""
PATIENCE = 0.5
"""Seconds that a kernel may spend interpreted before compiling it is the better deal."""

_interpreting: ContextVar[bool | None] = ContextVar("interpreting", default=None)
_setting_up = threading.Lock()


class Kernel(Generic[P, R]):
    """A serial loop that releases the GIL. Threads come from `work.in_chunks`."""

    inlined = is_compiled = False

    def __init__(self, function: Callable[P, R]) -> None:
        self.function = function
        self._compiled: Any = None
        update_wrapper(self, function)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if self._compiled is None:
            from clusterlab.jit.numba_backend import Compiled, allow_calls_to

            with _setting_up:
                allow_calls_to(Kernel)
                self._compiled = self._compiled or Compiled(self.function)
        result: R = self._compiled(*args, **kwargs)
        self.is_compiled = True
        return result


class EagerKernel(Kernel[P, R]):
    """A kernel that runs small inputs as plain Python rather than wait for the compiler."""

    _time_interpreted = 0.0

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if not self._should_interpret(args):
            return super().__call__(*args, **kwargs)
        began = time.thread_time()
        with np.errstate(all="ignore"):
            result = self.function(*args, **kwargs)
        self._time_interpreted += time.thread_time() - began
        return result

    def _should_interpret(self, args: tuple[Any, ...]) -> bool:
        if (forced := _interpreting.get()) is not None:
            return forced
        if self.is_compiled or self._time_interpreted > PATIENCE:
            return False
        sizes = (arg.size for arg in args if isinstance(arg, np.ndarray))
        return bool(args[0].shape[1] <= FEW_COLUMNS and max(sizes) <= SMALL)


class InnerKernel(Kernel[P, R]):
    """A part of other kernels. Python reaches it only from a kernel that is interpreted."""

    inlined = True

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.function(*args, **kwargs)


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    return Kernel(function)


def eager_kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """For loops that give the same bits interpreted as compiled, and that a first click needs."""
    return EagerKernel(function)


def inner(function: Callable[P, R]) -> Kernel[P, R]:
    """Inlined into the kernels that call it. It counts no references, so it cannot allocate."""
    return InnerKernel(function)


@contextmanager
def interpreting(always: bool) -> Iterator[None]:
    """Have eager kernels always interpreted, or never, whatever the size of the input."""
    token = _interpreting.set(always)
    try:
        yield
    finally:
        _interpreting.reset(token)
