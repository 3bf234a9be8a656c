"""Which currencies a column's amounts are in."""

from collections.abc import Collection

import polars as pl

from clusterlab.tables.kinds import Verdict
from clusterlab.tables.numbers import CURRENCY, CURRENCY_OR_CODE, tidy
from clusterlab.tables.table import Column, Kind
from clusterlab.wording import listing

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
_LOCALE = r"\[\$([^\]-]*)[^\]]*\]"
"""How a workbook's number format holds a sign: [$€-407]."""


def signs_of(column: Column) -> list[str]:
    """The signs beside its numbers, as typed or as a workbook shows them."""
    shown = []
    if not column.bare and (cells := column.cells).dtype == pl.String:
        # Without their digits, the cells have only a few shapes.
        shapes = cells.filter(~column.gaps).str.replace_all(r"[\d.,]+", "").unique()
        shown.append(tidy(shapes).str.extract(_SIGN))
    if column.formats is not None:
        formats = column.formats.filter(~column.gaps).unique().cast(pl.String)
        shown.append(formats.str.replace_all(_LOCALE, "$1").str.extract(f"({CURRENCY})"))
    found = {sign for signs in shown for sign in signs.drop_nulls().unique()}
    return sorted({sign.strip(" -(.") for sign in found})


def are_one(signs: Collection[str]) -> bool:
    """Whether they can all stand for the same currency, as $ and USD can."""
    meanings = [set(_MEANINGS.get(sign, sign).split()) for sign in signs]
    return not meanings or bool(set.intersection(*meanings))


def mixture_in(column: Column) -> Verdict | None:
    """Amounts in several currencies are not one measurement."""
    signs = signs_of(column)
    return None if are_one(signs) else Verdict(Kind.NUMBER, f"mixes {listing(signs)}")
