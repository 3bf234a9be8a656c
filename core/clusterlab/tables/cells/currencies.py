"""Which currencies a column's amounts are in."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np
import polars as pl

from clusterlab.base.wording import listing
from clusterlab.tables.cells.column_names import hints
from clusterlab.tables.cells.kinds.kinds import Verdict
from clusterlab.tables.cells.notations.numbers import CURRENCY, CURRENCY_OR_CODE, SAMPLE_CELLS, tidy
from clusterlab.tables.table import Column, Kind

_MEANINGS = {
    "$": "USD CAD AUD NZD MXN HKD TWD SGD ARS CLP", "US$": "USD", "C$": "CAD", "CA$": "CAD",
    "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "MX$": "MXN", "HK$": "HKD", "NT$": "TWD", "S$": "SGD",
    "R$": "BRL", "€": "EUR", "£": "GBP EGP", "¥": "JPY CNY", "JP¥": "JPY", "CN¥": "CNY",
    "円": "JPY", "元": "CNY TWD", "₩": "KRW", "원": "KRW", "₹": "INR", "Rs": "INR PKR", "₽": "RUB",
    "руб": "RUB", "₴": "UAH", "грн": "UAH", "₪": "ILS", "₦": "NGN", "฿": "THB",  # noqa: RUF001
    "₫": "VND", "₺": "TL", "kr": "SEK NOK DKK", "zł": "PLN", "Kč": "CZK", "Ft": "HUF",
    "lei": "RON", "Rp": "IDR", "RM": "MYR", "R": "ZAR", "Fr": "CHF", "KSh": "KES",
}  # fmt: skip
"""What each sign can stand for. Any other stands for itself."""
_SIGN = rf"({CURRENCY}|\b(?:{CURRENCY_OR_CODE}|Fr\b))"  # the R of a bank's CR is no rand
_MOST_NAMED = 20
"""With more currencies it is a table of countries, whose figures have been converted."""
_OTHER_SIZE = 5
_FEWEST_AMOUNTS = 3
_LOCALE = r"\[\$([^\]-]*)[^\]]*\]"
"""How a workbook's number format holds a sign: [$€-407]."""


def signs_of(column: Column) -> list[str]:
    """The signs beside its numbers, as typed or as a workbook shows them."""
    if column.bare and column.formats is None:
        return []
    shown = []
    if not column.bare and (cells := column.cells).dtype == pl.String:
        cells = cells.filter(~column.gaps) if column.gaps.any() else cells
        if len(cells) and cells[0][0] in "$€£" and cells.str.starts_with(cells[0][0]).all():
            cells = cells[:1]  # the usual case, at a tenth of the cost
        # Without their digits, the cells have only a few shapes.
        shapes = cells.str.strip_chars("0123456789.,").unique().str.replace_all(r"[\d.,]+", "")
        shown.append(tidy(shapes).str.extract(_SIGN).drop_nulls().unique().to_list())
    if column.formats is not None:
        shown.append(_signs_in(frozenset(column.formats.filter(~column.gaps).unique())))
    return sorted({sign.strip(" -(.") for signs in shown for sign in signs})


@lru_cache(256)
def _signs_in(formats: frozenset[str]) -> list[str]:
    """A sheet's columns share a few formats."""
    signs = _shown_by(pl.Series(list(formats), dtype=pl.String)).str.extract(f"({CURRENCY})")
    return signs.drop_nulls().to_list()


def are_one(signs: Collection[str]) -> bool:
    """Whether they can all stand for the same currency, as $ and USD can."""
    meanings = [set(_MEANINGS.get(sign, sign).split()) for sign in signs]
    return not meanings or bool(set.intersection(*meanings))


def mixture_in(column: Column) -> Verdict | None:
    """Amounts in several currencies are not one measurement."""
    if not (signs := signs_of(column)):
        return None
    if not are_one(signs):
        return Verdict(Kind.NUMBER, f"mixes {listing(signs)}")
    if _size_goes_with_sign(column):
        return Verdict(Kind.NUMBER, f"mixes {signs[0]} and amounts with no sign")
    return None


def _size_goes_with_sign(column: Column) -> bool:
    """As when only the amounts in a foreign currency are marked."""
    if column.values is None:
        return False
    rows = np.flatnonzero(np.abs(column.values) > 0)
    # At random, since every other row may be in one currency.
    rows = np.random.default_rng(0).choice(rows, min(len(rows), SAMPLE_CELLS), replace=False)
    shown = column.cells.gather(rows).cast(pl.String)
    if column.formats is not None:
        shown += _shown_by(column.formats.gather(rows))
    signed, sizes = shown.str.contains(_SIGN).to_numpy(), np.abs(column.values[rows])
    if min(signed.sum(), (~signed).sum()) < _FEWEST_AMOUNTS:
        return False
    small, large = sorted((sizes[signed], sizes[~signed]), key=lambda own: float(np.median(own)))
    return bool(np.quantile(large, 0.25) > _OTHER_SIZE * np.quantile(small, 0.75))


def _shown_by(formats: pl.Series) -> pl.Series:
    return formats.cast(pl.String).str.replace_all(_LOCALE, "$1")


def column_of_currencies(columns: Iterable[Column]) -> Column | None:
    """The one that says which currency each row's amounts are in."""
    for column in columns:
        if column.values is None and "currency" in hints(column.name) and not column.gaps.all():
            return column
    return None


def named_in(column: Column) -> list[str]:
    return sorted(_names(column).filter(~column.gaps).drop_nulls().unique())


def with_mixtures_unused(columns: list[Column]) -> list[Column]:
    """Amounts of money whose size goes with the currency that their row names."""
    naming = column_of_currencies(columns)
    if naming is None or len(names := named_in(naming)) > _MOST_NAMED or are_one(names):
        return columns
    cells = _names(naming)
    masks = [(cells == name).fill_null(False).to_numpy() for name in names]

    def judged(column: Column) -> Column:
        amounts = column.with_extremes()
        if amounts.reason or amounts.values is None or "money" not in hints(column.name):
            return column
        own = (np.abs(amounts.values[mask & ~amounts.gaps]) for mask in masks)
        typical = [np.median(values) for values in own if len(values)]
        differ = max(typical, default=0) > _OTHER_SIZE * min(typical, default=0) > 0
        return replace(amounts, reason=f"mixes {listing(names)}") if differ else column

    return list(map(judged, columns))


def _names(column: Column) -> pl.Series:
    return column.cells.cast(pl.String).str.strip_chars().str.to_uppercase()
