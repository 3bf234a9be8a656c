"""Work on many columns at once, in pieces that fit the processor's cache."""

from collections import defaultdict
from collections.abc import Callable, Sequence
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
    alike = defaultdict(list)
    for place, length in enumerate(map(len, columns)):
        alike[length].append(place)
    blocks = [
        places[start : start + width]
        for length, places in alike.items()
        for width in [max(1, _CELLS // max(length, 1))]
        for start in range(0, len(places), width)
    ]
    answers: dict[int, T] = {}

    def work_on(start: int, stop: int) -> None:
        for places in blocks[start:stop]:
            answers.update(zip(places, work(np.array([columns[at] for at in places])), strict=True))

    in_chunks(work_on, len(blocks), 1)
    return [answers[place] for place in range(len(columns))]
