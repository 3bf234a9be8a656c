"""Dataclasses to JSON and back, by their own type hints. Arrays and cells go beside the JSON.

msgspec checks the plain values. The walk is here because msgspec takes no union of dataclasses,
and hides a field's `Shape` from its hooks.
"""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import cache, partial
from pathlib import Path
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    NamedTuple,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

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
    archive.record(json.dumps(record, default=partial(_plain, archive)))


def read_record(archive: ArchiveReader, kind: type[T], stored: Any, **lengths: int) -> T:
    """`lengths` are those that a `Shape` may name."""
    return cast(T, _reader(kind)(_Scope(archive, lengths, {**lengths}), stored))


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
            return value.absolute().as_posix()  # a Mac would take Windows' backslashes for a name
    record: Record = {"kind": _kind_of(value)} if isinstance(value, Model) else {}
    record |= {name: getattr(value, name) for name in _saved_fields(value.__class__)}
    for name, dtype in _array_types(value.__class__).items():
        if isinstance(own := record[name], np.ndarray):
            record[name] = archive.array(own.astype(dtype, casting="same_kind", copy=False))
    return record


@cache
def _array_types(kind: type) -> dict[str, Any]:
    return {name: _dtype(hint) for name, hint in _saved_fields(kind).items() if _dtype(hint)}


class _Scope(NamedTuple):
    archive: ArchiveReader
    given: Mapping[str, int]
    lengths: dict[str, int]
    """Those `given`, and those that the fields of one dataclass have set so far."""


_Reader = Callable[[_Scope, Any], Any]


def _reader(hint: Any) -> _Reader:
    """A hint is taken apart once, since a table has the same ones for thousands of columns."""
    origin, args = get_origin(hint) or hint, get_args(hint)
    if origin is Annotated and isinstance(shape := args[1], Shape):
        read = _reader(args[0])
        return lambda scope, stored: shape.checked(read(scope, stored), scope.lengths)
    if origin in (Union, UnionType):
        readers = [_reader(own) for own in args if own is not NoneType]
        return partial(_one_of, readers, NoneType in args)
    if origin is list or (origin is tuple and ... in args):
        read = _reader(args[0])
        return lambda scope, stored: origin(read(scope, x) for x in msgspec.convert(stored, list))
    if origin in (dict, Mapping) and args:
        return partial(_mapping, origin[args[0], Any], _reader(args[1]))
    if origin in (np.ndarray, NDArray):
        dtype = _dtype(hint)
        return lambda scope, stored: scope.archive.array(stored, dtype)
    if origin is pl.Series:
        return lambda scope, stored: scope.archive.cells(stored, scope.given["rows"])
    if origin in _FROM_TEXT:
        return lambda _, stored: _FROM_TEXT[origin](msgspec.convert(stored, str))
    if origin is Model or is_dataclass(origin):
        return partial(_dataclass, origin)
    return partial(_value, hint)


def _value(hint: Any, scope: _Scope, stored: Any) -> Any:
    if type(stored) is hint:
        return stored
    return msgspec.convert(stored, hint, dec_hook=lambda own, part: _reader(own)(scope, part))


def _mapping(hint: Any, read: _Reader, scope: _Scope, stored: Any) -> dict[Any, Any]:
    items = msgspec.convert(stored, hint, str_keys=True).items()
    return {key: read(scope, item) for key, item in items}


def _one_of(readers: list[_Reader], optional: bool, scope: _Scope, stored: Any) -> Any:
    if stored is None and optional:
        return None
    for read in readers[:-1]:
        with suppress(TypeError, ValueError):
            return read(scope, stored)
    return readers[-1](scope, stored)


def _dataclass(kind: Any, scope: _Scope, stored: Record) -> Any:
    """A field that is absent has been added since, and takes its default."""
    keys = set(stored.keys())
    if issubclass(kind, Model):
        kind, keys = _model_of_kind(stored["kind"]), keys - {"kind"}
    readers, inner = _field_readers(kind), _Scope(scope.archive, scope.given, {**scope.given})
    if keys - readers.keys() or (readers and not stored):
        raise ValueError(f"not a {kind.__name__}")
    return kind(
        **{name: read(inner, stored[name]) for name, read in readers.items() if name in keys}
    )


@cache
def _field_readers(kind: type) -> dict[str, _Reader]:
    return {name: _reader(hint) for name, hint in _saved_fields(kind).items()}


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
