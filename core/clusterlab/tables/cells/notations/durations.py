"""Elapsed times, such as 1:01:30, 61:30 and 1h 5m, as minutes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np
import polars as pl

from clusterlab.base.arrays import Floats
from clusterlab.tables.cells.column_names import words_of
from clusterlab.tables.cells.notations.numbers import is_missing, sample, tidy
from clusterlab.tables.table import Column, DurationForm, Kind

MINUTES_A_DAY = 1440
_NUMBER = r"[0-9]+(?:[.,][0-9]+)?"  # \d would take the digits of every script, and a cast does not
CLOCK = (
    r"(?P<first>[0-9]+):(?P<second>[0-5][0-9])(?::(?P<third>[0-5][0-9]))?(?P<fraction>[.,][0-9]+)?"
)
_UNITS = {
    "d": (MINUTES_A_DAY, r"d|days?|tage?|j|jours?|d[ií]as?|giorn[oi]|dag|dagen"),
    "h": (60, r"h|hrs?|hours?|std|stunden?|heures?|horas?|or[ae]|u|uur"),
    "m": (1, r"m|mn|mins?|minut(?:e|es|en|o|os|i)|minuut"),
    "s": (1 / 60, r"s|secs?|sek|seg|se[ck][ou]nd(?:e|es|en|s|o|i)?|segundos?"),
}
"""The minutes in each, and its spellings."""
_WORDED = "".join(
    rf"(?:T?(?P<{unit}>{_NUMBER}) ?(?:{spellings})\.?,? ?)?"
    for unit, (_, spellings) in _UNITS.items()
)
_DURATION = rf"(?i)^\s*(?P<sign>[-+])?P?{_WORDED}(?:{CLOCK}|(?P<bare>{_NUMBER}))?\s*$"

_ELAPSED = re.compile(r"duration|elapsed|dauer|duree|duracion|duracao|durata|duur|\bspent\b")
_ON_THE_CLOCK = re.compile(
    r"\b(?:start\w*|begin\w*|ende?|arriv\w*|depart\w*|open\w*|clos\w*|bed\w*|wake\w*|woke|onset"
    r"|clock|of day|at|sunrise|sunset|timestamp|uhrzeit|ankunft|abfahrt|heure|hora|ora|orario"
    r"|debut|fin|inicio|inizio|tijdstip)\b|\b(?:in|out)$"
)
_IN_HOURS = re.compile(r"\b(?:hours|hrs|hh? mm|a?sleep|worked|overtime|flight|stunden|heures)\b")
_TIMED = re.compile(
    r"\b(?:lap|pace|split|length|runtime|wait\w*|total|overall|chip|gun|swim|bike|run|marathon"
    r"|mm? ss|min|minutes|\d+ (?:k|km|m|mi|miles?))\b"
)
_NIGHT_ENDS = 6


def could_be_durations(cells: pl.Series) -> pl.Series:
    return tidy(cells).str.contains(_DURATION)


def duration_form(
    name: str, cells: pl.Series, codes: Sequence[str], *, measured: bool
) -> DurationForm | None:
    """How a column of text writes its durations; None for times of day and all else.

    `measured` says that the source has ruled out times of day.
    """
    some = sample(cells)
    some = some.filter(~is_missing(some, codes))
    if not tidy(some).str.contains(r"\d(?::\d| ?[A-Za-z])").any():
        return None
    parts = _parts(some)
    units = [parts[unit].is_not_null() for unit in _UNITS]
    has_unit = pl.select(pl.any_horizontal(units)).to_series()
    worded = int(has_unit.sum())
    clocks = parts["first"].drop_nulls().cast(pl.Float64).to_numpy()
    is_stopwatch = parts["fraction"].count() > 0 and not parts["third"].count()
    bare, words = parts["bare"].filter(~has_unit).count(), words_of(name)
    form = DurationForm.HOURS if _IN_HOURS.search(words) else DurationForm.MINUTES
    if not len(clocks):
        # With one unit they are numbers in that unit, and beside "all day" they are categories.
        mixed = sum(unit.any() for unit in units) > 1
        return form if mixed and worded > bare and worded + bare > 0.9 * len(some) else None
    if worded + len(clocks) + is_stopwatch * bare <= len(some) / 2:
        return None
    if is_stopwatch:
        return DurationForm.STOPWATCH
    return form if measured or worded or _are_elapsed(words, clocks) else None


def _are_elapsed(words: str, leading: Floats) -> bool:
    """From a column's name, and the numbers before its first colons."""
    if _ELAPSED.search(words):
        return True
    if _ON_THE_CLOCK.search(words):  # timetables go on past 24:00
        return bool(leading.max() > 30)
    if leading.max() > 24 or _IN_HOURS.search(words) or _TIMED.search(words):
        return True
    return bool(np.mean(leading < _NIGHT_ENDS) > 0.75)


def parse_durations(cells: pl.Series, form: DurationForm) -> pl.Series:
    """Minutes; null where there is no duration."""

    def number(part: str) -> pl.Expr:
        return pl.col(part).str.replace(",", ".", literal=True).cast(pl.Float64)

    first, second, third, fraction = map(number, ("first", "second", "third", "fraction"))
    leading = 3600 if form is DurationForm.HOURS else 60
    clock = pl.coalesce(
        3600 * first + 60 * second + third + fraction.fill_null(0),
        leading * first + leading / 60 * (second + fraction.fill_null(0)),
    )
    bare = number("bare") * (
        pl.when(pl.col("m").is_not_null())  # as in 5m30 and 1h30
        .then(1)
        .when(pl.col("h").is_not_null())
        .then(60)
        .otherwise(1 if form is DurationForm.STOPWATCH else leading)
    )
    days, *rest = [number(unit) * round(60 * minutes) for unit, (minutes, _) in _UNITS.items()]
    sign = pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    # Python writes an hour less than nothing as "-1 day, 23:00:00".
    seconds = pl.coalesce(sign * days + clock, sign * pl.sum_horizontal(days, *rest, clock, bare))
    found = pl.any_horizontal(pl.exclude("sign").is_not_null())
    return _parts(cells).select(pl.when(found).then(seconds / 60)).to_series()


def as_durations(column: Column, form: DurationForm) -> Column:
    """Read as other rows of the column were, since a few cells may pass for times of day."""
    missing = column.with_extremes().gaps.copy()
    missing[column.unparsed] = False
    values = np.where(missing, np.nan, parse_durations(column.cells.cast(str), form).to_numpy())
    gaps = np.isnan(values)
    read = replace(column.with_extremes(), kind=Kind.NUMBER, reason="", duration=form)
    return replace(read, values=values, gaps=gaps, unparsed=np.flatnonzero(gaps & ~missing))


def as_clock(duration: timedelta) -> str:
    """As 36:05:00, with any fraction of a second."""
    hours, rest = divmod(abs(duration), timedelta(hours=1))
    sign = "-" if duration < timedelta(0) else ""
    return f"{sign}{hours}{str(rest).removeprefix('0')}"


def _parts(cells: pl.Series) -> pl.DataFrame:
    return tidy(cells).str.extract_groups(_DURATION).struct.unnest()
