"""The operators and functions of a formula: what each takes and gives, and how it is worked out.

A date is a whole number of days since 1970. A gap is null, and mostly gives a gap, as in SQL.
"""

import operator
from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import polars as pl

from clusterlab.tables.steps.column_values import category_keys


class Type(StrEnum):
    """As a message calls it."""

    NUMBER = "a number"
    DATE = "a date"
    TEXT = "text"
    TRUTH = "a condition"
    ALIKE = "alike"
    """Of any type, but the same wherever it stands in one operation."""


NUMBER, DATE, TEXT, TRUTH, ALIKE = Type


class Operation(NamedTuple):
    takes: tuple[Type, ...]
    gives: Type
    work: Callable[..., pl.Expr]
    repeats: bool = False
    """The last of `takes` may come again and again."""
    compares: bool = False
    """Text is the same in either case, as categories are."""


def _mean(*terms: pl.Expr) -> pl.Expr:
    return _sum(*terms) / pl.sum_horizontal(term.is_not_null() for term in terms)


def _sum(*terms: pl.Expr) -> pl.Expr:
    """Term by term, so that it rounds alike on any number of threads."""
    total = pl.fold(pl.lit(0.0), lambda so_far, term: so_far + term.fill_null(0), terms)
    return pl.when(pl.any_horizontal(term.is_not_null() for term in terms)).then(total)


def _first_that_holds(*parts: pl.Expr) -> pl.Expr:
    *pairs, otherwise = parts
    for test, value in reversed(list(zip(pairs[::2], pairs[1::2], strict=True))):
        otherwise = pl.when(test).then(value).otherwise(otherwise)
    return otherwise


def _rounded(value: pl.Expr, digits: pl.Expr | int = 0) -> pl.Expr:
    factor = pl.lit(10.0).pow(digits)
    return (value * factor).round(0, "half_away_from_zero") / factor


def _log10(value: pl.Expr) -> pl.Expr:
    """Exact for a power of ten, where polars has 2.9999999999999996 for 1,000."""
    whole = value.log10().round()
    return pl.when(pl.lit(10.0).pow(whole) == value).then(whole).otherwise(value.log10())


def _like(text: pl.Expr, pattern: pl.Expr) -> pl.Expr:
    plain = pattern.str.to_lowercase().str.escape_regex().str.replace_many({"%": ".*", "_": "."})
    return text.str.to_lowercase().str.contains("(?s)^" + plain + "$", strict=False)


def _part_of_date(part: str) -> Operation:
    def work(days: pl.Expr) -> pl.Expr:
        date = days.clip(-7e5, 2.9e6).cast(pl.Int32).cast(pl.Date)
        return pl.Expr.cast(getattr(date.dt, part)(), pl.Float64)

    return Operation((DATE,), NUMBER, work)


def _unless_alike(text: pl.Expr, other: pl.Expr) -> pl.Expr:
    return pl.when(category_keys(text).ne_missing(category_keys(other))).then(text)


def _same(value: pl.Expr) -> pl.Expr:
    return value


def _comparison(work: Callable[..., pl.Expr], terms: int = 2, repeats: bool = False) -> Operation:
    return Operation((ALIKE,) * terms, TRUTH, work, repeats, compares=True)


def _arithmetic(work: Callable[..., pl.Expr], terms: int = 1, repeats: bool = False) -> Operation:
    return Operation((NUMBER,) * terms, NUMBER, work, repeats)


OPERATIONS: dict[str, tuple[Operation, ...]] = {
    "+": (
        _arithmetic(operator.add, 2),
        Operation((DATE, NUMBER), DATE, lambda day, days: (day + days).floor()),
    ),
    "-": (
        _arithmetic(operator.sub, 2),
        Operation((DATE, DATE), NUMBER, operator.sub),
        Operation((DATE, NUMBER), DATE, lambda day, days: (day - days).floor()),
    ),
    "*": (_arithmetic(operator.mul, 2),),
    "/": (_arithmetic(operator.truediv, 2),),
    "%": (_arithmetic(lambda a, b: a.sign() * (a.abs() % b.abs()), 2),),
    "^": (_arithmetic(operator.pow, 2),),
    "||": (Operation((TEXT, TEXT), TEXT, operator.add),),
    "NEGATIVE": (_arithmetic(operator.neg),),
    "=": (_comparison(operator.eq),),
    "<>": (_comparison(operator.ne),),
    "<": (_comparison(operator.lt),),
    "<=": (_comparison(operator.le),),
    ">": (_comparison(operator.gt),),
    ">=": (_comparison(operator.ge),),
    "BETWEEN": (_comparison(lambda x, low, high: (x >= low) & (x <= high), 3),),
    "IN": (_comparison(lambda x, *all: pl.any_horizontal(x == one for one in all), repeats=True),),
    "LIKE": (Operation((TEXT, TEXT), TRUTH, _like),),
    "IS NULL": (Operation((ALIKE,), TRUTH, pl.Expr.is_null),),
    "AND": (Operation((TRUTH, TRUTH), TRUTH, operator.and_),),
    "OR": (Operation((TRUTH, TRUTH), TRUTH, operator.or_),),
    "NOT": (Operation((TRUTH,), TRUTH, operator.invert),),
    "IF": (Operation((TRUTH, ALIKE, ALIKE), ALIKE, _first_that_holds),),
    "COALESCE": (Operation((ALIKE, ALIKE), ALIKE, pl.coalesce, repeats=True),),
    "NULLIF": (
        _arithmetic(lambda a, b: pl.when(a.ne_missing(b)).then(a), 2),
        Operation((DATE, DATE), DATE, lambda a, b: pl.when(a.ne_missing(b)).then(a)),
        Operation((TEXT, TEXT), TEXT, _unless_alike),
    ),
    "SUM": (_arithmetic(_sum, 2, repeats=True),),
    "AVG": (_arithmetic(_mean, 2, repeats=True),),
    "MIN": (Operation((ALIKE, ALIKE), ALIKE, pl.min_horizontal, repeats=True),),
    "MAX": (Operation((ALIKE, ALIKE), ALIKE, pl.max_horizontal, repeats=True),),
    "ABS": (_arithmetic(pl.Expr.abs),),
    "SQRT": (_arithmetic(pl.Expr.sqrt),),
    "LN": (_arithmetic(pl.Expr.log),),
    "LOG10": (_arithmetic(_log10),),
    "EXP": (_arithmetic(pl.Expr.exp),),
    "ROUND": (_arithmetic(_rounded), _arithmetic(_rounded, 2)),
    "FLOOR": (_arithmetic(pl.Expr.floor),),
    "CEIL": (_arithmetic(pl.Expr.ceil),),
    "INT": (_arithmetic(lambda value: value.sign() * value.abs().floor()),),
    "NUMBER": (
        _arithmetic(_same),
        Operation((TEXT,), NUMBER, lambda text: text.cast(pl.Float64, strict=False)),
    ),
    "TEXT": (
        Operation((TEXT,), TEXT, _same),
        Operation((NUMBER,), TEXT, lambda value: value.cast(pl.String).str.strip_suffix(".0")),
    ),
    "DATE": (Operation((DATE,), DATE, _same),),
    "YEAR": (_part_of_date("year"),),
    "QUARTER": (_part_of_date("quarter"),),
    "MONTH": (_part_of_date("month"),),
    "DAY": (_part_of_date("day"),),
    "WEEKDAY": (_part_of_date("weekday"),),
    "LOWER": (Operation((TEXT,), TEXT, lambda text: text.str.to_lowercase()),),
    "UPPER": (Operation((TEXT,), TEXT, lambda text: text.str.to_uppercase()),),
    "TRIM": (Operation((TEXT,), TEXT, lambda text: text.str.strip_chars()),),
    "LENGTH": (Operation((TEXT,), NUMBER, lambda text: text.str.len_chars().cast(pl.Float64)),),
    "LEFT": (Operation((TEXT, NUMBER), TEXT, lambda text, n: text.str.head(_whole(n))),),
    "RIGHT": (Operation((TEXT, NUMBER), TEXT, lambda text, n: text.str.tail(_whole(n))),),
}
"""Where there are several forms, the first that fits is taken."""

ONE_OR_ZERO = Operation((TRUTH,), NUMBER, lambda truth: truth.cast(pl.Float64))
OTHER_NAMES = {
    "POWER": "^",
    "POW": "^",
    "MOD": "%",
    "LOG": "LN",
    "CEILING": "CEIL",
    "AVERAGE": "AVG",
    "MEAN": "AVG",
    "LEAST": "MIN",
    "GREATEST": "MAX",
    "IFNULL": "COALESCE",
    "LEN": "LENGTH",
}


def _whole(amount: pl.Expr) -> pl.Expr:
    return amount.clip(0, 1e9).cast(pl.Int64)
