"""numba as the kernels use it. Importing this module is slow, so it waits for the first call."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.extending import typeof_impl

from clusterlab.base.errors import Stopped
from clusterlab.jit import cache_folder, lowering  # noqa: F401 (it registers itself with numba)
from clusterlab.jit.cache_locator import Locator, source_version
from clusterlab.jit.file_lock import locked

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = {"forceinline": True, "_nrt": False}
_USUAL_LOCATORS = (
    "UserProvidedCacheLocator,InTreeCacheLocator,UserWideCacheLocator,"
    "IPythonCacheLocator,ZipCacheLocator"
)


class Compiled:
    """A kernel as Python calls it: cached on disk, for as long as the disk works.

    Make one at a time: that changes a setting of numba for a moment.
    """

    dispatcher: Any

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._remedies = function, [self._stop_caching]
        self._stop_caching()
        if folder := cache_folder.current():
            with suppress(OSError):  # a source file cannot be read
                version = folder.build or source_version(function.__module__, __name__)
                locator = Locator(function, folder, version)
                self._remedies.insert(0, locator.delete_files)
                self.dispatcher = _cached_dispatcher(function)
                _ignore_system_version(self.dispatcher._cache)
                if folder.writable:
                    _take_turns(self.dispatcher, locator.lock_file)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        for remedy in self._remedies:
            try:
                return self.dispatcher(*args, **kwargs)
            except Exception as error:  # a damaged file can raise anything
                if isinstance(error, Stopped) or not _came_before_the_run(error):
                    raise
                remedy()
        return self.dispatcher(*args, **kwargs)

    def _stop_caching(self) -> None:
        self.dispatcher = numba.njit(self._function, **_OPTIONS)


def _cached_dispatcher(function: Callable[..., Any]) -> Any:
    """numba picks a locator as it decorates, so ours is on its list for that moment only.

    The others stay on the list, for a function that the host program decorates meanwhile.
    """
    ours = f"{Locator.__module__}.{Locator.__name__}"
    theirs = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = f"{ours},{theirs or _USUAL_LOCATORS}"
    try:
        return numba.njit(function, cache=True, **_OPTIONS)
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = theirs


def _ignore_system_version(files: Any) -> None:
    """numba's key names the target, as in arm64-apple-darwin24.6.0, which differs from Mac to Mac.

    A kernel calls only the C library's arithmetic, so it runs on any version.
    """
    usual_key = files._index_key

    def key(*asked: Any) -> tuple[Any, ...]:
        signature, (target, *processor), code = usual_key(*asked)
        return signature, (target.rstrip(".0123456789"), *processor), code

    files._index_key = key


def _take_turns(dispatcher: Any, lock_file: Path) -> None:
    """While another process compiles this kernel, wait to load it, and leave numba's lock free."""
    load_or_compile = dispatcher.compile

    def in_turn(signature: Any) -> Any:
        with locked(lock_file):
            return load_or_compile(signature)

    dispatcher.compile = in_turn


def _came_before_the_run(error: Exception) -> bool:
    """Loading, compiling and saving go through numba's Python code; a running kernel does not."""
    callee = error.__traceback__ and error.__traceback__.tb_next
    return callee is not None and callee.tb_frame.f_globals.get("__name__", "").startswith("numba.")


def warm_up() -> None:
    """numba imports most of itself for the first function that it compiles or loads."""
    numba.njit(lambda: None)()


def allow_calls_to(kernels: type) -> None:
    """Lets compiled code call any of this class, which has a `function` and may be `inlined`."""
    typeof_impl.register(kernels)(lambda own, _: numba.typeof(_callee(own.function, own.inlined)))


@cache
def _callee(function: Callable[..., Any], inlined: bool) -> Any:
    """It needs no cache, since it is stored within its callers."""
    options = _OPTIONS | _INLINED if inlined else _OPTIONS
    return numba.njit(function, no_cpython_wrapper=True, **options)
