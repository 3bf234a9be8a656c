"""Numbers in short: bounds such as "<0.05" and "10+", and magnitudes such as "4.1k"."""

import re
from typing import NamedTuple

import polars as pl

from clusterlab.tables.cells.notations.numbers import (
    CURRENCY,
    is_missing,
    is_number,
    parse_numbers,
    sample,
    tidy,
)

_POWERS = {
    "k": 3, "K": 3, "M": 6, "mn": 6, "MM": 6, "Mio": 6, "bn": 9, "Bn": 9, "Mrd": 9,
    "m": 6, "B": 9, "b": 9, "T": 12,
}  # fmt: skip
_DOUBTFUL = {"m", "B", "b", "T"}
"""Meters, seats and tons, unless they follow money or, but for m, stand among the other letters."""
_CERTAIN = tuple(letter for letter in _POWERS if letter not in _DOUBTFUL)
_FEW_LABELS = 12
_BELOW, _ABOVE = r"^(?:<=?|≤) ?", r"^(?:>=?|≥) ?| ?\+$"
_BOUND = f"{_BELOW}|{_ABOVE}"
_ANY = r"[<>≤≥+]|[0-9] ?[kKmMbBT]"
"""A quick look, which spares most columns the longer patterns."""
_RANGE = r"\d\D+\d"
_MAGNITUDE = rf"(\d) ?({'|'.join(_POWERS)})\.?( ?{CURRENCY})?$"
_ENDING = rf"\d( ?[A-Za-z]+)\.?(?: ?{CURRENCY})?$"


class Shorthand(NamedTuple):
    """What a column may use. The default suits the odd cell among plain numbers."""

    bounds: bool = True
    letters: tuple[str, ...] = _CERTAIN

    @classmethod
    def of(cls, cells: pl.Series) -> "Shorthand":
        some = tidy(sample(cells))
        if not some.str.contains(_ANY).any():
            return cls(not some.filter(~is_number(some)).str.contains(_RANGE).any())
        some = some.filter(~is_missing(some))
        others = some.filter(~is_number(some))
        has_plain = len(others) < len(some)
        if not has_plain and some.n_unique() <= min(_FEW_LABELS, len(some) / 2):
            return cls(False, ())  # 13+ and 18+, or 14K and 18K
        letters = _letters(others.str.replace(_BOUND, ""), has_plain)
        rest = cls(True, letters).stripped(others)
        # Bounds name classes where the rest are ranges, or where there is no rest: <=50K, >50K.
        ranges = rest.filter(~is_number(rest)).str.contains(_RANGE).sum()
        below, above = (others.str.contains(side) for side in (_BELOW, _ABOVE))
        only_sides = below.any() and above.any() and (below | above).sum() == len(some)
        return cls(ranges <= len(some) / 100 and not only_sides, letters)

    def occurs_in(self, cells: pl.Series) -> bool:
        if not cells.str.contains(_ANY).any():
            return False
        number, bounded, letter = self._parts(cells)
        return bool(((bounded | letter.is_not_null()) & is_number(number)).any())

    def stripped(self, cells: pl.Series) -> pl.Series:
        """The cells without their bounds and letters."""
        return self._parts(cells)["number"]

    def parse(self, cells: pl.Series, decimal: str) -> pl.DataFrame:
        """Each cell's `value` or null, and whether it is `bounded` and `shortened`."""
        number, bounded, letter = self._parts(cells)
        power = letter.replace_strict(_POWERS, default=0)
        value = parse_numbers(number, decimal)
        scaled = (value * 10.0**power).round(3)  # 1.66 * 1e6 is 1659999.9999999998
        value = scaled.zip_with(power > 0, value)
        return pl.DataFrame({"value": value, "bounded": bounded, "shortened": power > 0})

    def _parts(self, cells: pl.Series) -> pl.DataFrame:
        cells = tidy(cells)
        bounded = cells.str.contains(_BOUND).fill_null(False) & self.bounds
        number = cells.str.replace(_BOUND, "") if self.bounds else cells
        letter = number.str.extract(_MAGNITUDE, 2)
        counts = (letter.is_in(self.letters) | number.str.contains(CURRENCY)).fill_null(False)
        number = number.str.replace(_MAGNITUDE, "${1}${3}").zip_with(counts, number)
        letter = letter.set(~counts, None)
        return pl.DataFrame({"number": number, "bounded": bounded, "letter": letter})


def could_be_shorthand(cells: pl.Series) -> pl.Series:
    return tidy(cells).str.contains(_ANY)


def _letters(others: pl.Series, has_plain: bool) -> tuple[str, ...]:
    """Not where other letters follow the numbers as well, as in seats from 12A to 12K."""
    endings = others.str.extract(_ENDING).drop_nulls()
    letters = endings.str.strip_chars()
    if 5 * letters.is_in(list(_POWERS)).sum() < 4 * len(letters):
        return ()
    found = set(letters) & set(_POWERS)
    is_money = others.str.contains(CURRENCY).any()
    if not is_money and len(found) == 1 and all(re.fullmatch(" .", end) for end in endings):
        return ()  # 300 K is a temperature, and 0.5 M a concentration
    are_amounts = is_money or has_plain or others.str.contains(r"\d[.,]\d").any()
    if not are_amounts and (found & _DOUBTFUL or found == {"M"}):
        return ()  # apartment 12B, or a term of 6M
    if "m" in found and not is_money:
        return ()  # 800m and 5k may be races
    return tuple(_POWERS) if is_money or found - _DOUBTFUL else _CERTAIN
