"""One column's cells -> its values, its gaps, and what they alone say of its kind."""

from collections.abc import Collection
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import polars as pl

from clusterlab.tables.cells import currencies
from clusterlab.tables.cells.answers.tallies import Tally, tallies
from clusterlab.tables.cells.column_names import hints
from clusterlab.tables.cells.column_notations import Field
from clusterlab.tables.cells.extents import Extent, extents
from clusterlab.tables.cells.kinds import kinds
from clusterlab.tables.cells.kinds.kinds import Verdict
from clusterlab.tables.cells.notations import percents
from clusterlab.tables.cells.notations.formula_guards import unguarded
from clusterlab.tables.cells.typed_columns import as_text
from clusterlab.tables.cells.values import Parsed
from clusterlab.tables.table import Column, DurationForm, Kind

_MOMENTS = (pl.Date, pl.Datetime, pl.Time)

MOSTLY_EMPTY = "mostly empty"


class Remark(StrEnum):
    """A note, with a place for the columns that it is about."""

    SUFFIX = "Read the numbers in {} without their units or flags."
    BOUNDS = "In {}, read a bound as its number: <5 and 5+ are both 5."
    MAGNITUDES = "In {}, read K as thousands, M as millions and B as billions."
    DURATIONS = "Read the durations in {} as minutes: 1:30 is 1.5, and 1:01:30 is 61.5."
    HOURS = "Read the durations in {} as minutes: 1:30 is 90."
    PERCENTS = percents.NOTE


class Reading(NamedTuple):
    column: Column
    """With the kind and the reason of the `verdict`."""
    verdict: Verdict
    remarks: Collection[Remark] = ()
    tally: Tally | None = None
    """If it may hold answers in words."""

    @classmethod
    def of(cls, column: Column, verdict: Verdict, remarks: Collection[Remark] = ()) -> "Reading":
        verdict = unless_empty(verdict, column)
        return cls(judged(column, verdict), verdict, remarks)


def judged(column: Column, verdict: Verdict) -> Column:
    if column.kind is verdict.kind and column.reason == verdict.reason:
        return column
    return replace(column, kind=verdict.kind, reason=verdict.reason)


def unless_empty(verdict: Verdict, column: Column) -> Verdict:
    share = np.count_nonzero(column.gaps) / len(column.gaps)
    if (not verdict.reason or verdict.tentative) and share > 0.5:
        return Verdict(verdict.kind, f"{MOSTLY_EMPTY} ({share:.0%})")
    return verdict


def read_words(cells: pl.Series, tally: Tally, field: Field) -> Reading:
    """A column with no values to parse, whose few different cells are all that need a look."""
    if any(text.startswith("'") for text in tally.texts):
        (tally,) = tallies([cells := unguarded(cells)])
    gaps = tally.by_row(lambda _, missing: missing)
    counts = [
        count for count, missing in zip(tally.counts, tally.missing, strict=True) if not missing
    ]
    verdict = kinds.judge_repeats(len(counts), sum(counts)) if counts else kinds.EMPTY
    verdict = verdict or kinds.judge_text(field.given_name, cells.filter(~gaps))
    column = Column(name=field.name, kind=Kind.TEXT, values=None, gaps=gaps, source_cells=cells)
    return Reading.of(column, _as_declared(verdict, field))._replace(tally=tally)


def read_plain(cells: pl.Series, parsed: Parsed, field: Field) -> Reading:
    """`read_parsed` for plain numbers with no gap, of which a wide table has thousands."""
    name, values, gaps = field.name, parsed.values, parsed.gaps
    verdict = kinds.judge_numbers(
        field.given_name, values, parsed.extent, None, first=field.is_first
    )
    verdict = _as_declared(verdict, field)
    kind, reason, _ = verdict
    column = Column(
        name=name, kind=kind, reason=reason, values=values, gaps=gaps, source_cells=cells, bare=True
    )
    return Reading(column, verdict)


def read_parsed(cells: pl.Series, parsed: Parsed, field: Field, *, wanted: bool) -> Reading:
    """It gets values if most cells have one, or if it is `wanted`."""
    notation, unparsed, dtype = field.notation, len(parsed.unparsed), cells.dtype
    present = parsed.extent.known + unparsed
    has_levels = field.declared in (kinds.CATEGORY, kinds.CLASS)
    has_words = has_levels and (unparsed or parsed.decorated)
    has_values = 2 * unparsed < present and not has_words  # "5more" is a level like "2"
    if not has_values and dtype == pl.String:
        cells = unguarded(cells)
    source = as_text(cells) if isinstance(dtype, pl.Object) else cells
    remarks = [Remark.SUFFIX] if notation.suffix else []
    if has_values or (wanted and (notation.numeric or unparsed < max(present, 1))):
        column = _with_values(source, parsed, field, remarks)
    else:
        column = Column(
            name=field.name, kind=Kind.TEXT, values=None, gaps=parsed.missing, source_cells=source
        )
    if not present:
        verdict = kinds.EMPTY
    elif not has_values:
        verdict = kinds.judge_text(field.given_name, as_text(cells).filter(~parsed.missing))
    elif notation.date_format or isinstance(dtype, _MOMENTS):
        verdict = kinds.DATE
    elif unparsed > max(1, present / 4):
        verdict = Verdict(Kind.TEXT, f"{unparsed / present:.0%} of its cells are not numbers")
    else:
        extent = parsed.extent if column.values is parsed.values else None
        verdict = currencies.mixture_in(column) or judge_values(column, field, extent)
    return Reading.of(column, _as_declared(verdict, field), remarks)


def judge_values(column: Column, field: Field, extent: Extent | None = None) -> Verdict:
    """`extent` is that of its values, if it is at hand."""
    assert column.values is not None
    extent = extent or extents(column.values[None])[0]
    if column.duration:
        is_constant = extent.known > 1 and extent.low == extent.high
        return kinds.CONSTANT if is_constant else kinds.MEASUREMENT
    cells = None if field.notation.plain else column.source_cells
    return kinds.judge_numbers(field.given_name, column.values, extent, cells, first=field.is_first)


def _with_values(cells: pl.Series, parsed: Parsed, field: Field, remarks: list[Remark]) -> Column:
    """Adds to the `remarks`."""
    form = field.notation.duration
    written = Column(
        name=field.name,
        kind=Kind.NUMBER,
        values=parsed.values,
        gaps=parsed.gaps,
        source_cells=cells,
        unparsed=parsed.unparsed,
        bare=not (field.notation.suffix or parsed.decorated),
        duration=form,
    )
    if form:
        remarks += [Remark.HOURS if form is DurationForm.HOURS else Remark.DURATIONS]
    if written.bare:
        return written
    column = percents.in_one_unit(written)
    remarks += [Remark.PERCENTS] if column is not written else []
    remarks += [Remark.BOUNDS] if parsed.bounded else []
    remarks += [Remark.MAGNITUDES] if parsed.shortened else []
    return column


def _as_declared(verdict: Verdict, field: Field) -> Verdict:
    """By the source, or by a name such as "class"."""
    if field.declared and verdict.kind not in (Kind.EMPTY, Kind.CONSTANT):
        verdict = field.declared
    is_class = verdict.kind is Kind.CATEGORY and "outcome" in hints(field.given_name)
    return kinds.CLASS if is_class else verdict
