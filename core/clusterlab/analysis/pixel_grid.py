"""Tables in which each row is a little image, as their columns' names tell."""

import math
import re
from dataclasses import dataclass

import numpy as np

from clusterlab.base.arrays import Bytes, Floats
from clusterlab.base.object_cache import cached_per_object
from clusterlab.tables.table import Table

_PIXEL = r"(?:pixel|pix|px)[ _.-]?"
_NUMBERED = re.compile(rf"{_PIXEL}(\d{{1,5}})", re.IGNORECASE)
_BY_LINE = re.compile(rf"(?:{_PIXEL}|(?=\d+x))(\d{{1,3}})[ _.,x-](\d{{1,3}})", re.IGNORECASE)
_LEAST_SIDE, _MOST_SIDE = 4, 128


@dataclass(frozen=True)
class PixelGrid:
    names: tuple[str, ...]
    """The columns, line by line from the top left."""
    width: int
    black: float
    white: float

    def images(self, values: Floats) -> Bytes:
        """(m, height, width) gray levels for (m, names) values. A gap is black."""
        shares = np.nan_to_num((values - self.black) / (self.white - self.black)).clip(0, 1)
        shape = len(values), len(self.names) // self.width, self.width
        return np.asarray(np.rint(255 * shares), np.uint8).reshape(shape)

    def image_of(self, table: Table, row: int) -> Bytes:
        columns = (table[name].values for name in self.names)
        values = [np.nan if own is None else own[row] for own in columns]
        return np.asarray(self.images(np.array([values]))[0])


@cached_per_object
def grid_of(table: Table) -> PixelGrid | None:
    places = _by_line(table.names) or _numbered(table.names)
    lines, columns = ({place[along] for place in places} for along in (0, 1))
    if len(lines) * len(columns) != len(places) or not all(map(_is_side, (lines, columns))):
        return None
    names = tuple(places[place] for place in sorted(places))
    # A pixel that is nearly always blank may have had its few other values read as slips.
    numbers = [own for n in names if (own := table[n].with_extremes().values) is not None]
    if len(numbers) < len(names) or not table.rows:
        return None
    black = float(np.fmin.reduce([np.fmin.reduce(own) for own in numbers]))
    white = float(np.fmax.reduce([np.fmax.reduce(own) for own in numbers]))
    return PixelGrid(names, len(columns), black, white) if white > black else None


def _is_side(numbers: set[int]) -> bool:
    fits = _LEAST_SIDE <= len(numbers) <= _MOST_SIDE
    return fits and max(numbers) - min(numbers) + 1 == len(numbers)


def _by_line(names: list[str]) -> dict[tuple[int, int], str]:
    """pixel_3_4, or 3x4."""
    found = filter(None, map(_BY_LINE.fullmatch, names))
    return {(int(own[1]), int(own[2])): own[0] for own in found}


def _numbered(names: list[str]) -> dict[tuple[int, int], str]:
    """pixel0 to pixel783, which must make a square."""
    found = {int(own[1]): own[0] for own in filter(None, map(_NUMBERED.fullmatch, names))}
    first, side = min(found, default=0), math.isqrt(len(found))
    if side**2 != len(found):
        return {}
    return {divmod(number - first, side): name for number, name in found.items()}
