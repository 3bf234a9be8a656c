"""About how much memory a worked-out value holds, apart from what it was worked out from."""

import gc
import sys
from collections.abc import Iterable, Iterator
from types import FunctionType, ModuleType

import numpy as np

from clusterlab.document.dataset import Dataset
from clusterlab.features.matrix import Features
from clusterlab.results.result import Result


def own_bytes(value: object, sources: Iterable[object]) -> int:
    seen = {id(part) for source in sources for part in _held_by(source)}
    total, waiting = 0, [value]
    while waiting:
        part = waiting.pop()
        if id(part) in seen or isinstance(part, type | ModuleType):
            continue
        seen.add(id(part))
        if isinstance(part, np.ndarray):
            if isinstance(part.base, np.ndarray):
                waiting.append(part.base)
            else:
                total += part.nbytes
        elif isinstance(part, FunctionType):
            waiting += part.__closure__ or ()  # its globals would lead everywhere
        elif hasattr(type(part), "estimated_size"):  # polars keeps its cells out of Python's sight
            total += part.estimated_size()  # type: ignore[attr-defined]
        else:
            total += sys.getsizeof(part)
            waiting += gc.get_referents(part)
    return total


def _held_by(source: object) -> Iterator[object]:
    """The source, and those of its parts that a value is likely to share."""
    yield source
    if isinstance(source, Dataset):
        yield from (source.source, *source.source.columns)
    elif isinstance(source, Result):
        yield from (*vars(source).values(), *_held_by(source.features))
    elif isinstance(source, Features):
        yield from (*vars(source).values(), *vars(source.space).values())
        yield from source.table.split_columns
