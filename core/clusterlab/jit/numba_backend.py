"""numba as the kernels use it. Importing this module is slow, so it waits for the first call."""

import sys
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache

from clusterlab.jit import lowering


def dispatcher(function: Callable[..., Any], options: Mapping[str, bool]) -> Any:
    compiled = numba.njit(
        function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options
    )
    if not options.get("no_cpython_wrapper"):  # inner kernels are stored within their callers
        with suppress(RuntimeError, OSError):  # no cache folder can be written
            compiled._cache = _Cache(function)
    return compiled


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's disk cache, made to notice edits to imported kernels and to outlive a bad disk."""

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        modules = {lowering.__name__, *_kernel_modules(self._py_func.__module__)}
        return (*super()._index_key(signature, codegen), *map(_checksum, sorted(modules)))

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a damaged file can raise anything; start afresh
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)


def _kernel_modules(name: str) -> Iterator[str]:
    """The module `name`, and those of this package that it draws on, directly or not."""
    yield name
    sources = {getattr(value, "__module__", name) for value in vars(sys.modules[name]).values()}
    for source in sources - {name}:
        if str(source).startswith("clusterlab.") and _has_kernels(source):
            yield from _kernel_modules(source)


def _checksum(module: str) -> int:
    try:
        return zlib.crc32(Path(sys.modules[module].__file__ or "").read_bytes())
    except OSError:  # a frozen app has no sources, and they cannot change
        return 0


def _has_kernels(module: str) -> bool:
    values = vars(sys.modules[module]).values()
    return module.startswith(f"{__package__}.") or any(hasattr(v, "is_compiled") for v in values)
