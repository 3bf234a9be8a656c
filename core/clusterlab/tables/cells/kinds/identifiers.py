"""Numbers that name something: postal codes, phone numbers, references and subjects."""

import re

import numpy as np
import polars as pl

from clusterlab.base.arrays import Floats
from clusterlab.tables.cells.column_names import hints, remembered_by_shape, words_of
from clusterlab.tables.cells.notations.numbers import sample

PART_NUMBER = r"^\s*-?\d+[Ee]\d+\s*$"
"""12E3. A power of ten is written with a decimal mark or a sign: 1.2E4, 1e+04."""
_ZERO_FIRST, _LONG, _DIALED = r"^\s*0\d+\s*$", r"^\d{16,}$", r"^\s*\+\d{10,15}\s*$"
_POSTAL_CODE = re.compile(
    r"\b(?:zip ?(?:codes?)?|(?:post|postal|pin) ?code|plz|postleitzahl|(?:code|codigo) postal"
    r"|codice (?:di avviamento )?postale|cod postal|cep|npa|postn(?:umme)?r|kod pocztowy)\b"
    r"|^(?:cap|cp)$|\b(?:tuo|suo|votre|tu|su) (?:cap|cp)\b|^cap (?:di )?residenza"
)
_PHONE = re.compile(
    r"\b(?:\w*phone|tel|tele?f\w*|fax|mobile?|cell|handy\w*|rufnummer|portable|movil|celular"
    r"|telemovel|cellulare|mobiel\w*|gsm|whats ?app|msisdn|contact (?:no|number))\b"
)
_HOW_MUCH = re.compile(
    r"\b(?:how (?:many|much|far)|median|mean|average|population|per|count|total|users|subscri\w+"
    r"|lines|data|traffic)\b"
)
_UNIX_TIMES = (8e8, 2.2e9)
"""From 1995 to 2039, in seconds."""
_ENOUGH_ROWS = 20
_ENOUGH_SUBJECTS = 8


@remembered_by_shape
def code_asked_for(title: str) -> tuple[str, int, int] | None:
    """The code that a name or a question asks for, with its fewest and most digits."""
    words = words_of(title)
    if _HOW_MUCH.search(words):
        return None
    if _POSTAL_CODE.search(words):
        code = "a postal code", 4, 9
    elif _PHONE.search(words):
        code = "a phone number", 7, 15
    else:
        return None
    return None if "money" in hints(title) else code


def have_digits(values: Floats, fewest: int, most: int) -> bool:
    """Whether all are whole, and most have so many."""
    fitting = (values >= 10 ** (fewest - 1)) & (values < 10**most)
    return bool(len(values) and not (values % 1).any() and fitting.mean() > 0.75)


def written_as_codes(cells: pl.Series) -> bool:
    """Zeros or a country's +49 in front, 12E3, or more digits than a number can keep."""
    if cells.dtype != pl.String:
        return False
    cells = cells.drop_nulls()
    some = sample(cells)
    if not some.str.contains(f"{_ZERO_FIRST}|{_LONG}|{_DIALED}|{PART_NUMBER}").any():
        return False
    if 2 * some.str.contains(PART_NUMBER).sum() > len(some):
        return bool(some.str.contains(r"^\s*\d\d+[Ee]").any())  # no power is written as 12E3
    if 100 * cells.str.contains(_ZERO_FIRST).sum() > len(cells):
        return not _are_padded_amounts(some)
    if cells.str.len_bytes().n_unique() == 1 and cells.str.contains(_LONG).all():
        return True
    # An amount of that size is rounded.
    exact = some.str.contains(f"{_LONG}|{_DIALED}") & ~some.str.ends_with("000")
    return bool(2 * exact.sum() > len(some))


def _are_padded_amounts(cells: pl.Series) -> bool:
    """Codes are not counted from nothing, but a count or an amount is often 0, and seldom large."""
    numbers = cells.str.strip_chars().cast(pl.Float64, strict=False).drop_nulls().to_numpy()
    if len(numbers) < _ENOUGH_ROWS or np.mean(numbers == 0) < 0.05:
        return False
    others = numbers[numbers > 0]
    return len(np.unique(others)) >= 10 and bool(np.median(others) < others.max() / 4)


def are_long_codes(values: Floats, low: float, high: float) -> bool:
    """Nine digits or more, always as many, and not rounded: amounts differ in length."""
    if len(values) < _ENOUGH_ROWS or low < 1e8 or len(f"{low:.0f}") != len(f"{high:.0f}"):
        return False
    first, last = _UNIX_TIMES
    are_times = any(first * tick < low and high < last * tick for tick in (1, 1e3, 1e6))
    return not are_times and bool(np.mean(values % 100 == 0) < 0.25)


def count_off(values: Floats, span: float, *, named: bool) -> bool:
    """Whether the numbers of a range come up about equally often, as those of subjects do.

    Counts and ratings thin out toward an end. Without a name, most must come up exactly as often.
    """
    if not named and 2 * span > len(values):
        return False
    counts = np.unique(values, return_counts=True)[1]
    if named and 1 < counts.min() == counts.max():
        return len(counts) == span or len(counts) >= _ENOUGH_SUBJECTS
    if len(counts) < max(0.9 * span, _ENOUGH_SUBJECTS) or counts.max() == 1 or values.min() < 1:
        return False
    if np.mean(counts == counts.max()) >= 0.75:  # a few may have dropped out
        return True
    return named and 10 < span <= len(values) / 2 and bool(counts.max() <= 4 * np.median(counts))
