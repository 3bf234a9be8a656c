"""Dataclasses to JSON and back, by their own type hints. Arrays and cells go beside the JSON.

msgspec checks the plain values. The walk is here because msgspec takes no union of dataclasses,
and hides a field's `Shape` from its hooks.
"""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, partial
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

from clusterlab.algorithms.models import Model
from clusterlab.base.errors import Refusal
from clusterlab.base.saved_fields import NOT_SAVED, Shape
from clusterlab.document.storage.archive import ArchiveReader, ArchiveWriter
from clusterlab.geometry.metrics import METRIC, METRICS, Metric

T = TypeVar("T")
Record = dict[str, Any]
_FROM_TEXT: dict[type, Callable[[str], Any]] = {
    Path: Path,
    Metric: lambda name: METRICS[METRIC.check(name)],
}


def write_record(archive: ArchiveWriter, record: Record) -> None:
    # Not msgspec's JSON, which has no infinity, and no half surrogates as in a file's name.
    archive.record(json.dumps(record, indent=1, default=partial(_plain, archive)))


def read_record(archive: ArchiveReader, kind: type[T], stored: Any, **lengths: int) -> T:
    """`lengths` are those that a `Shape` may name."""
    return cast(T, _Reader(archive, lengths, {**lengths}).read(kind, stored))


@cache
def _saved_fields(kind: type) -> dict[str, Any]:
    """Name -> type hint."""
    hints = get_type_hints(kind, localns={"pl": pl}, include_extras=True)  # tables import it late
    names = (field.name for field in fields(kind) if field.init)
    return {name: hints[name] for name in names if NOT_SAVED not in get_args(hints[name])}


def _plain(archive: ArchiveWriter, value: Any) -> Any:
    """One step nearer to what JSON holds."""
    match value:
        case np.ndarray():
            return archive.array(value)
        case pl.Series():
            return archive.cells(value)
        case np.generic():
            return value.item()
        case Mapping():
            return dict(value)
        case Metric():
            return value.name
        case Path():
            return str(value.absolute())
    record: Record = {"kind": _kind_of(value)} if isinstance(value, Model) else {}
    for name, hint in _saved_fields(value.__class__).items():
        own = record[name] = getattr(value, name)
        if isinstance(own, np.ndarray) and _dtype(hint):
            record[name] = own.astype(_dtype(hint), casting="same_kind", copy=False)
    return record


@dataclass(frozen=True)
class _Reader:
    archive: ArchiveReader
    given: Mapping[str, int]
    lengths: dict[str, int]
    """Those `given`, and those that the fields of one dataclass have set so far."""

    def read(self, hint: Any, stored: Any) -> Any:
        origin, args = _parts(hint)
        if origin is Annotated and isinstance(args[1], Shape):
            return args[1].checked(self.read(args[0], stored), self.lengths)
        if origin in (Union, UnionType):
            return self._one_of(args, stored)
        if origin is list or (origin is tuple and ... in args):
            return origin(self.read(args[0], item) for item in msgspec.convert(stored, list))
        if origin in (dict, Mapping) and args:
            items = msgspec.convert(stored, origin[args[0], Any], str_keys=True).items()
            return {key: self.read(args[1], item) for key, item in items}
        if origin in (np.ndarray, NDArray):
            return self.archive.array(stored, _dtype(hint))
        if origin is pl.Series:
            return self.archive.cells(stored, self.given["rows"])
        if origin in _FROM_TEXT:
            return _FROM_TEXT[origin](msgspec.convert(stored, str))
        if origin is Model or is_dataclass(origin):
            return self._dataclass(origin, stored)
        return msgspec.convert(stored, hint, dec_hook=self.read)

    def _one_of(self, hints: tuple[Any, ...], stored: Any) -> Any:
        if stored is None and NoneType in hints:
            return None
        *others, last = (hint for hint in hints if hint is not NoneType)
        for hint in others:
            with suppress(TypeError, ValueError):
                return self.read(hint, stored)
        return self.read(last, stored)

    def _dataclass(self, kind: Any, stored: Record) -> Any:
        """A field that is absent has been added since, and takes its default."""
        keys = set(stored.keys())
        if issubclass(kind, Model):
            kind, keys = _model_of_kind(stored["kind"]), keys - {"kind"}
        hints, inner = _saved_fields(kind), _Reader(self.archive, self.given, {**self.given})
        if keys - hints.keys() or (hints and not stored):
            raise ValueError(f"not a {kind.__name__}")
        present = (name for name in hints if name in stored)
        return kind(**{name: inner.read(hints[name], stored[name]) for name in present})


@cache
def _parts(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    return get_origin(hint) or hint, get_args(hint)


@cache
def _dtype(hint: Any) -> Any:
    """The type of an array's numbers, however deep in its hint that stands; None for any."""
    if hint in np.sctypeDict.values():
        return hint
    return next(filter(None, map(_dtype, get_args(hint))), None)


def _models(base: type[Any]) -> dict[str, type[Model]]:
    """Every one that has been imported, by its kind."""
    models: dict[str, type[Model]] = {vars(base)["kind"]: base} if "kind" in vars(base) else {}
    for model in base.__subclasses__():
        models |= _models(model)
    return models


def _model_of_kind(kind: str) -> type[Model]:
    if kind not in (models := _models(Model)):
        raise Refusal(
            f"Its rule for new rows is of a kind that is unknown here, {kind!r:.60}. "
            "Update ClusterLab, or first import the Python file that defines it."
        )
    return models[kind]


def _kind_of(model: Model) -> str:
    kind, name = getattr(model, "kind", ""), type(model).__name__
    # By name, since a notebook defines a class anew each time that its cell is run.
    if not is_dataclass(model) or _models(Model).get(kind, Model).__name__ != name:
        raise Refusal(f"A project cannot hold a {name}. Make it a dataclass with its own kind.")
    return kind
