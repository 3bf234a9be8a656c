"""Tells numba where a kernel's cache files are, and which version of the code they are for."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from clusterlab.jit.cache_folder import CacheFolder

_locators: dict[Callable[..., Any], "Locator"] = {}


class Locator:
    """What numba asks of a class that is named in NUMBA_CACHE_LOCATOR_CLASSES."""

    def __init__(self, function: Callable[..., Any], folder: CacheFolder, version: str) -> None:
        self._folder = folder
        self._key = _digest(function.__module__, function.__qualname__, version)
        self._py_file = function.__code__.co_filename  # numba names it in a warning
        _locators[function] = self

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "Locator | None":
        """None leaves a function that is not a kernel to the next locator."""
        return _locators.get(function)

    def get_cache_path(self) -> str:
        return str(self._folder.path)

    def ensure_cache_path(self) -> None:
        if not self._folder.writable:
            raise PermissionError(f"{self._folder.path} is never added to.")

    def get_source_stamp(self) -> str:
        return self._key

    def get_disambiguator(self) -> str:
        """Goes into the files' names, so that two versions never share a file."""
        return self._key

    @property
    def lock_file(self) -> Path:
        return self._folder.path / f"{self._key}.lock"

    def delete_files(self) -> None:
        with suppress(OSError):
            self.ensure_cache_path()
            for file in self._folder.path.glob(f"*{self._key}*.nb?"):
                file.unlink(missing_ok=True)


def source_version(*modules: str) -> str:
    """Changes with these modules, and all that they import from their packages, however far."""
    waiting, found = set(modules), set()
    packages = {each.partition(".")[0] for each in waiting}
    while waiting:
        found.add(name := waiting.pop())
        for value in list(vars(sys.modules[name]).values()):
            is_module = isinstance(value, ModuleType)
            source = str(getattr(value, "__name__" if is_module else "__module__", None))
            if source.partition(".")[0] in packages and source not in found:
                waiting.add(source)
    return _digest([_fingerprint(sys.modules[each]) for each in sorted(found)])


@cache
def _fingerprint(module: ModuleType) -> str:
    """The source, and the constants, since an imported number does not say where it is from."""
    named = (value for name, value in list(vars(module).items()) if name.isupper())
    numbers = [value for value in named if isinstance(value, int | float)]
    return _digest(Path(module.__file__ or "").read_bytes(), numbers)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
