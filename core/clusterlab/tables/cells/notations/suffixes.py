"""What is written after a column's numbers: a unit, as in "12 kg", or a flag, as in "57.8 p"."""

import re

import polars as pl

from clusterlab.tables.cells.notations.numbers import is_number, sample

UNIT = (
    r"°.?|[kmcµμun]?(?:m|g|l|s|w|v|a|j|hz|pa|mol)[23²³]?|years?|yrs?|months?|days?|hours?|hrs?|h"
    r"|min|sec|dollars|euros|pcs|percent|pct|ppm|ppb|lbs?|oz|ft|in|mph|deg ?[cf]?|degrees|kcal|kwh"
    r"|bpm|mmhg|points|(?!n/a)\w{1,4}/\w{1,4}"
)
FLAG = r" [bcdefnpruz]{1,3}| ?(?:\*+|†|\([a-z]{1,2}\)|\[(?:[a-z]{1,2}|note \d+)\])"
"""How statistics offices mark a number as provisional, estimated and so on."""

_AFTER_NUMBER = r"^\s*(?::|[-+]?\d[\d.,]*)( ?[^\d\s.,]\S*(?: \d+\])?)\s*$"
"""Eurostat flags its gaps too, and writes them as a colon."""


def suffix_of(cells: pl.Series) -> str | None:
    """A pattern for what follows the numbers, if that is one unit throughout, or flags."""
    found = _endings(some := sample(cells))
    if unit := _shared_unit(found, len(some)):
        return f" ?{pl.escape_regex(unit)}"
    return FLAG if len(found) and found.str.contains(f"^(?:{FLAG})$").all() else None


def unit_of(cells: pl.Series) -> str | None:
    if cells.dtype != pl.String:
        return None
    some = sample(cells)
    return _shared_unit(_endings(some), len(some))


def could_have_suffix(cells: pl.Series) -> pl.Series:
    endings = cells.str.extract(_AFTER_NUMBER).fill_null("")
    known = re.compile(f" ?(?i:{UNIT})|{FLAG}")
    return endings.is_in(list(filter(known.fullmatch, endings.unique())))


def without_suffix(cells: pl.Series, suffix: str | None) -> pl.Series:
    return cells if suffix is None else cells.str.replace(rf"(?:{suffix})\s*$", "")


def _endings(cells: pl.Series) -> pl.Series:
    return cells.filter(~is_number(cells)).str.extract(_AFTER_NUMBER).drop_nulls()


def _shared_unit(endings: pl.Series, cells: int) -> str | None:
    # Most of the cells must have it, or a stray "5m" among plain numbers would pass for 5.
    if endings.str.strip_chars().n_unique() == 1 and 2 * len(endings) > cells:
        unit: str = endings[0].strip()
        is_code = len(endings[0]) == 1 and unit not in "gm°"  # seat 12A, the 1990s
        if re.fullmatch(UNIT, unit, re.IGNORECASE) and not is_code:
            return unit
    return None
