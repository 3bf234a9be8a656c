"""Work on many columns at once, in pieces that fit the processor's cache."""

from collections.abc import Callable, Sequence
from itertools import chain, groupby
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from clusterlab.base.work import in_chunks

T = TypeVar("T")

_CELLS = 2**17
_ROWS = 2**9


def in_tiles(work: Callable[[slice, slice], object], rows: int, columns: int) -> None:
    """`work(rows, columns)` on each tile of a matrix, for turning its columns into rows or back."""
    height = max(1, min(rows, max(_ROWS, _CELLS // max(columns, 1))))
    width = max(1, _CELLS // height)
    tiles = [
        (slice(top, top + height), slice(left, left + width))
        for top in range(0, rows, height)
        for left in range(0, columns, width)
    ]
    in_chunks(lambda start, stop: [work(*tile) for tile in tiles[start:stop]], len(tiles), 4)


def for_each_column(
    work: Callable[[NDArray[Any]], Sequence[T]], columns: Sequence[NDArray[Any]]
) -> list[T]:
    """`work` gets a (c, n) copy of some columns of one length, and gives an answer for each."""
    order = sorted(range(len(columns)), key=(lengths := list(map(len, columns))).__getitem__)
    blocks = [
        places[start : start + width]
        for length, alike in groupby(order, lengths.__getitem__)
        for places, width in [(list(alike), max(1, _CELLS // max(length, 1)))]
        for start in range(0, len(places), width)
    ]
    found = (
        in_chunks(
            lambda at, _: work(np.array([columns[place] for place in blocks[at]])), len(blocks), 1
        )
        if blocks
        else []
    )
    answers = dict(zip(order, chain.from_iterable(found), strict=True))
    return list(map(answers.__getitem__, range(len(columns))))
