"""Any column read as a set of named groups."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from clusterlab.base.arrays import Ints
from clusterlab.base.work import checkpoint, chunk_size, in_chunks
from clusterlab.tables.answer_forms import Scale, Tick, level_key
from clusterlab.tables.table import Column, Kind

NO_AND_YES = ("no", "yes")

Codes = NDArray[np.signedinteger[Any]]
Coded = tuple[tuple[str, ...], Codes]
_known: WeakKeyDictionary[Column, dict[bool, Coded]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Groups:
    levels: tuple[str, ...]
    """The distinct values, sorted, each in its commonest spelling."""
    codes: Ints
    """(rows,) an index into `levels`, or -1 for a gap."""


def is_categorical(column: Column) -> bool:
    return column.values is None or column.kind is Kind.CATEGORY


def groups_of(column: Column, by_value: bool | None = None) -> Groups:
    """The column's groups. Numbers are compared `by_value`, so that 1 and 1.0 are one group."""
    levels, codes = coded(column, by_value)
    return Groups(levels, codes.astype(np.int64))


def coded(column: Column, by_value: bool | None = None) -> Coded:
    """As `groups_of`, with the codes in few bytes. They are kept, and must not be written to."""
    checkpoint()
    by_value = _is_by_value(column, by_value)
    if by_value not in (known := _known.setdefault(column, {})):
        known[by_value] = _of_values(column) if by_value else _of_words([column])[0]
    return known[by_value]


def code_together(columns: Iterable[Column], by_value: bool | None = None) -> None:
    """Ahead of `coded`: for many columns of words at once, it costs far less than for each."""
    waiting = [
        c for c in columns if not _is_by_value(c, by_value) and False not in _known.get(c, ())
    ]

    def code(start: int, stop: int) -> None:
        for column, own in zip(waiting[start:stop], _of_words(waiting[start:stop]), strict=True):
            _known.setdefault(column, {})[False] = own

    if waiting:
        in_chunks(code, len(waiting), chunk_size(500 * len(waiting[0].gaps)))


def _is_by_value(column: Column, wish: bool | None) -> bool:
    wish = column.kind is not Kind.DATE if wish is None else wish
    return column.values is not None and (wish or isinstance(column.answers, Tick))


def _of_values(column: Column) -> Coded:
    assert column.values is not None
    if isinstance(column.answers, Tick):
        return NO_AND_YES, np.where(column.gaps, np.int8(-1), column.values > 0.5)
    distinct = np.unique(column.values[~column.gaps])
    words = column.answers.levels if isinstance(column.answers, Scale) else {}
    levels = tuple(words.get(value, f"{value:.15g}") for value in distinct.tolist())
    return levels, _small(np.where(column.gaps, -1, distinct.searchsorted(column.values)), levels)


def _of_words(columns: Sequence[Column]) -> list[Coded]:
    from clusterlab.tables.cells.answers.tallies import tallies  # it needs polars

    found = []
    for column, tally in zip(columns, tallies([c.cells for c in columns]), strict=True):
        counts = np.bincount(tally.codes[~column.gaps], minlength=len(tally.texts)).tolist()
        times: Counter[str] = Counter()
        for text, count in zip(tally.texts, counts, strict=True):
            times[text] += count
        keys = {text: level_key(text) for text, count in times.items() if count}
        # The commonest spelling comes last, and stays.
        spellings = {keys[t]: t for t in sorted(sorted(keys, reverse=True), key=times.__getitem__)}
        places = {key: place for place, key in enumerate(sorted(spellings))}
        levels = tuple(map(spellings.__getitem__, places))
        by_text = [places[keys[text]] if text in keys else -1 for text in tally.texts]
        codes = _small(np.array(by_text), levels)[tally.codes]
        codes[column.gaps] = -1
        found.append((levels, codes))
    return found


def _small(codes: Ints, levels: Sequence[str]) -> Codes:
    return codes.astype(np.min_scalar_type(-1 - len(levels)))
