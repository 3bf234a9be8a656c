"""Numbers as people write them: thousands marks, currency, percent, and spellings of missing."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import polars as pl

from clusterlab.base.arrays import Bools

MISSING = (
    "", "na", "n/a", "n.a.", "n.a", "n.d.", "n/d", "k.a.", "nan", "-nan", "nat", "<na>", "null",
    "(null)", "\\n", "none", "nil", "missing", "unknown", "(blank)", "not available",
    "(na)", "(x)", "(d)", "(s)", "[x]", "[c]", "**", "***", "*****",
    "?", ".", "..", "...", "…", ":", "-", "--", "---", "–", "—", "−",
    "#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!",
    "#nv", "#wert!", "#zahl!", "#bezug!", "#valeur!", "#n/d", "#¡div/0!", "#¡valor!",
)  # fmt: skip

CURRENCY = (
    r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|INR|BRL|MXN|ZAR|SEK|NOK|DKK|PLN|CZK"
    r"|HUF|RON|RUB|UAH|ILS|AED|SAR|EGP|KES|NGN|PKR|KRW|HKD|TWD|SGD|MYR|IDR|THB|VND|ARS|CLP"
    r"|kr\.?|zł|Kč|Ft|lei|Rs\.?|Rp\.?|руб\.?|лв\.?|грн\.?|円|元|원)"  # noqa: RUF001
)
CURRENCY_OR_CODE = r"(?:RM|R|TL|Fr\.|S/|KSh)"
"""These count only beside an amount with cents: R101 is a room."""
SAMPLE_CELLS = 1000
_PLAIN = r"^-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+(?:[eE][-+]?[0-9]+)?|[eE][-+][0-9]+)?$"


def other_mark(decimal: str) -> str:
    return "," if decimal == "." else "."


def number_pattern(decimal: str) -> str:
    """Matches a tidied cell that holds one number, written with this decimal mark."""
    thousands = f"[{other_mark(decimal)} '’]"
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{thousands}[0-9]{{3}})+"
    whole += r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})" if decimal == "." else ")"  # lakh and crore
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    cents = rf"{whole}[{decimal}][0-9]{{2}}"
    amount = (
        rf"(?:(?:{CURRENCY} *)?{digits}(?: *(?:{CURRENCY}|%))?"
        rf"|{CURRENCY_OR_CODE} *-?{cents}|{cents} *{CURRENCY_OR_CODE})"
    )
    negative = rf"{CURRENCY} *[-+]{digits}|(?:{CURRENCY} *)?\({amount}\)|{amount}-"
    return rf"^(?:(?:[-+] ?)?{amount}(?: ?[CD][Rr])?|{negative})$"


def tidy(cells: pl.Series) -> pl.Series:
    """Without padding, and with full-width digits, no-break spaces and minus signs made plain."""
    if (cells.str.len_bytes() != cells.str.len_chars()).any():
        cells = cells.str.replace_all(r"\p{No}", "?")  # or 5² would come out as 52
        cells = cells.str.normalize("NFKC").str.replace_all("[−–]", "-")
    return cells.str.strip_chars()


def is_missing(cells: pl.Series, codes: Sequence[str] = ()) -> pl.Series:
    return cells.str.contains(_missing_pattern(tuple(codes))).fill_null(True)


@cache
def _missing_pattern(codes: tuple[str, ...]) -> str:
    spellings = "|".join(pl.escape_regex(code.strip()) for code in MISSING + codes)
    return rf"(?i)^\s*(?:{spellings})\s*$"


def is_plain(cells: pl.Series) -> Bools:
    """Which cells are numbers as a program writes them: no code, and no date."""
    return np.asarray((cells.str.contains(_PLAIN) & cells.is_not_null()).to_numpy())


def is_number(cells: pl.Series) -> pl.Series:
    """Which cells are numbers under either decimal mark."""
    either = f"{number_pattern('.')}|{number_pattern(',')}"
    return tidy(cells).str.contains(either).fill_null(False)


def sample(cells: pl.Series) -> pl.Series:
    """Filled cells from all along the column, few enough to look at closely."""
    filled = cells.drop_nulls() if cells.has_nulls() else cells
    stride = len(filled) // SAMPLE_CELLS + 1
    return filled.gather_every(stride) if stride > 1 else filled


def share_of_numbers(cells: pl.Series, codes: Sequence[str] = ()) -> float:
    """An estimate of how many of the cells that are not missing are numbers."""
    some = sample(cells)
    plain = some.cast(pl.Float64, strict=False).is_finite().sum()
    if 0 < plain == len(some) and not codes:  # the usual case needs no patterns
        return 1
    some = some.filter(~is_missing(some, codes))
    if some.is_empty():
        some = sample(cells.filter(~is_missing(cells, codes)))
    return int(is_number(some).sum()) / max(len(some), 1)


def plain_numbers(cells: pl.Series, decimal: str) -> pl.Series:
    """The quick part of `parse_numbers`: null for a cell with more than digits and the mark."""
    if decimal == ",":
        cells = cells.str.replace_many([",", "."], [".", "_"])  # 1.250 must not pass for 1.25
    return cells.cast(pl.Float64, strict=False)


def parse_numbers(cells: pl.Series, decimal: str) -> pl.Series:
    """Float64, with null for each cell that is not a finite number. "24%" is 24."""
    values = plain_numbers(cells, decimal)
    for parse in (_parse_amounts, _parse_decorated):  # each is slower, and knows more notations
        if values.null_count() > cells.null_count():
            rest = (values.is_null() & cells.is_not_null()).arg_true()
            if len(rest) == len(cells):
                values = parse(cells, decimal)
            else:
                values = values.scatter(rest, parse(cells.gather(rest), decimal))
    finite = values.is_finite()
    return values if finite.all() else values.set(~finite.fill_null(True), None)


def bare_numbers(cells: pl.Series, decimal: str) -> pl.Series:
    """The cells that lose nothing as numbers: null for $5, 24%, 007, +49 and 16-digit IDs."""
    bare = cells.str.contains(r"^\s*-?[\d.,][\d.,\s'’]*(?:[eE][-+]?\d+)?\s*$")
    code = cells.str.contains(r"^\s*-?(?:0\d|(?:\d\s?){16,}\s*$)")
    return parse_numbers(cells, decimal).set(~(bare & ~code).fill_null(False), None)


def _parse_amounts(cells: pl.Series, decimal: str) -> pl.Series:
    """The commonest notations: $1,234.50 and 24%."""
    thousands = other_mark(decimal)
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}][0-9]{{3}})+)"
    fits = cells.str.contains(rf"^[-$€£]?{whole}(?:[{decimal}][0-9]+)?%?$")
    bare = cells.str.strip_chars("$€£%").str.replace_all(thousands, "", literal=True)
    bare = bare if decimal == "." else bare.str.replace(decimal, ".", literal=True)
    return bare.cast(pl.Float64, strict=False).set(~fits, None)


def _parse_decorated(cells: pl.Series, decimal: str) -> pl.Series:
    cell = pl.col("cell")
    signs = rf"{CURRENCY}|[CD][Rr]|{CURRENCY_OR_CODE}|[{other_mark(decimal)} '’%()]"
    bare = cell.str.replace_all(signs, "")
    size = bare.str.strip_chars("+-").str.replace(",", ".", literal=True)
    sign = pl.when(cell.str.contains(r"(?:^|[^eE])-|\(|[^I]D[Rr]$")).then(-1.0).otherwise(1.0)
    value = (
        pl.when(cell.str.contains(number_pattern(decimal)))
        .then(size.cast(pl.Float64, strict=False) * sign)
        .when(cell.str.contains(r"^(?:\p{Sc} *-|- *\p{Sc})$"))  # the accounting format's zero
        .then(0.0)
    )
    return tidy(cells).to_frame("cell").select(value).to_series()
