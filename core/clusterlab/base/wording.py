"""Numbers and lists as they read in a sentence."""

import math
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

import numpy as np

from clusterlab.base.arrays import Floats, leading


def count(amount: int, noun: str, plural: str = "") -> str:
    """'1 point', '1,200 points'."""
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def number(value: float, digits: int = 4) -> str:
    """`digits` significant digits, but never an exponent for everyday large amounts."""
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return f"{value:,.0f}"
    return f"{value + 0.0:,.{digits}g}"


def figure(value: float, digits: int = 4) -> str:
    """As `number`, with a minus sign that a line never breaks after."""
    return number(float(value), digits).replace("-", "−")


def largest_terms(terms: Sequence[str], values: Floats, most: int = 4) -> str:
    """'a + b + 0.3 from 5 more columns': a sum with a term for each column, cut short."""
    shown = leading(values, most - (len(values) > most))
    written = [terms[column] for column in shown]
    if others := len(values) - len(shown):
        rest = np.delete(values, shown).sum()
        written.append(f"{figure(rest)} from {count(others, 'more column')}")
    return " + ".join(written)


def percent(share: float, decimals: int = 0) -> str:
    """0% and 100% are kept for none and for all."""
    least = 0.1 ** (decimals + 2)
    if 0 < share < least:
        return f"<{least:.{decimals}%}"
    return f">{1 - least:.{decimals}%}" if 1 - least < share < 1 else f"{share:.{decimals}%}"


def day(days_since_1970: float) -> str:
    """'2024-03-31', held to the years 53 to 9909."""
    return str(date(1970, 1, 1) + timedelta(math.floor(min(max(days_since_1970, -7e5), 2.9e6))))


def listing(words: Sequence[str], most: int = 6) -> str:
    """'a, b and c', cut short after `most` words."""
    shown = [*words[:most], f"{len(words) - most:,} more"] if len(words) > most else list(words)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def quoted_listing(names: Iterable[str], most: int = 6) -> str:
    return listing([f'"{name}"' for name in names], most)


def some_columns(names: Sequence[str]) -> str:
    """Two at most, since a question makes a long name."""
    if len(names) <= 2:
        return quoted_listing(names)
    return f'"{names[0]}" and {len(names) - 1:,} more columns'


def shortened(text: str, most: int) -> str:
    """At most `most` letters, with an ellipsis among them if it was cut."""
    return text if len(text) <= most else text[: most - 1] + "…"
