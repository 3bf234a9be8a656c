"""What kind of quantity a column of numbers is, as far as its name and its values tell."""

import math
import re

from clusterlab.tables.table import Column, Kind

_WITHOUT_A_ZERO = re.compile(
    r"temp\b|temperatur|\b(celsius|fahrenheit|lat|latitude|lon|lng|longitude|ph)\b|°"
)
_AGE = re.compile(r"\b(age|alter|âge|edad)\b")
_OWN_WORDS = {
    _AGE.pattern: ("younger", "older"),
    r"(days since last|recency\b).*": ("recent", "lapsed"),
    r"purchases|orders|visits|frequency": ("occasional", "frequent"),
    r"total (amount|spend|spent|sales|revenue)|monetary( value)?": ("low spend", "high spend"),
}
_GRADED = re.compile(r"\b(rating|score|rank|grade|stars|nps|satisfaction|level|iq)s?\b")
_YEAR = re.compile(r"\b(year|yr|born|jahr|année|año)\b")
_YEARS = (1800, 2100)
_HIGHEST_RATING = 10


def has_true_zero(column: Column, low: float, high: float) -> bool:
    """Not so for dates, years, temperatures and places. Most values lie from `low` to `high`."""
    words = _words(column)
    is_year = _YEARS[0] <= low <= high <= _YEARS[1] and (high - low < 150 or _YEAR.search(words))
    return not (column.kind is Kind.DATE or is_year or _WITHOUT_A_ZERO.search(words))


def own_words(column: Column) -> tuple[str, str] | None:
    """For its low and its high values, if there are better ones than "low" and "high"."""
    words = _words(column).strip()
    return next((own for name, own in _OWN_WORDS.items() if re.fullmatch(name, words)), None)


def is_amount(column: Column) -> bool:
    """Of a column with a true zero: one can have three times as much of it, unlike a rating."""
    assert column.values is not None
    if column.answers or _AGE.search(words := _words(column)) or _GRADED.search(words):
        return False
    values = column.values[~column.gaps]
    return bool(values.max() > _HIGHEST_RATING or (values % 1).any())


def rounded(value: float, beside: float, most_decimals: int = 10, *, is_amount: bool = True) -> str:
    """To two digits, or as many as tell it from `beside`. Only thousands lose whole numbers."""
    sizes = (size for size in (abs(value) / 10, abs(value - beside) / 3) if 0 < size < math.inf)
    decimals = min(max((-math.floor(math.log10(size)) for size in sizes), default=0), most_decimals)
    decimals = decimals if is_amount and abs(value) >= 1000 else max(decimals, 0)
    text = f"{round(value, decimals):z,.{max(decimals, 0)}f}"
    about = "about " if decimals < 0 and round(value, decimals) != round(value) else ""
    return text.rstrip("0").rstrip(".") if decimals > 0 else about + text


def _words(column: Column) -> str:
    return re.sub(r"_|(?<=[a-z])(?=[A-Z][a-z])|\d+", " ", column.name).lower()
