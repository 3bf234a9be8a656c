"""Cells -> columns with values, gaps and a kind."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
import polars as pl

from clusterlab.base.arrays import Floats
from clusterlab.base.wording import listing
from clusterlab.base.work import report
from clusterlab.tables.cells import currencies, kinds, percents
from clusterlab.tables.cells.answers.answer_columns import (
    describe_answers,
    may_hold_answers,
    read_answers,
)
from clusterlab.tables.cells.answers.tallies import Tally, tallies
from clusterlab.tables.cells.column_names import hints
from clusterlab.tables.cells.column_notations import Field, in_blocks
from clusterlab.tables.cells.extremes import find_extremes
from clusterlab.tables.cells.formula_guards import unguarded
from clusterlab.tables.cells.kinds import Verdict
from clusterlab.tables.cells.lookalikes import looks_like_its_neighbors
from clusterlab.tables.cells.typed_columns import as_text
from clusterlab.tables.cells.values import Parsed, parse_columns
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import Column, DurationForm, Kind, outnumber

_Test = Callable[[Floats, list[Floats]], bool]
"""Of a column's values, beside those of the other columns."""


class _Remark(StrEnum):
    """A note, with a place for the columns that it is about."""

    SUFFIX = "Read the numbers in {} without their units or flags."
    BOUNDS = "In {}, read a bound as its number: <5 and 5+ are both 5."
    MAGNITUDES = "In {}, read K as thousands, M as millions and B as billions."
    DURATIONS = "Read the durations in {} as minutes: 1:30 is 1.5, and 1:01:30 is 61.5."
    HOURS = "Read the durations in {} as minutes: 1:30 is 90."
    PERCENTS = percents.NOTE


@dataclass(frozen=True)
class _Reading:
    column: Column
    verdict: Verdict
    remarks: Collection[_Remark]
    tally: Tally | None = None
    """If it may hold answers in words."""


def read_columns(
    frame: pl.DataFrame, fields: Sequence[Field], options: ImportOptions, wanted: Collection[str]
) -> tuple[list[Column], tuple[str, ...]]:
    """The columns, and notes on them. Those in `wanted` get values however few cells parse."""
    all_cells = frame.get_columns()
    notations = [
        replace(f.notation, numeric=True) if f.name in wanted else f.notation for f in fields
    ]

    def read(places: range) -> list[_Reading]:
        report("Reading the columns")
        parsed = parse_columns([all_cells[at] for at in places], [notations[at] for at in places])
        readings = [
            _read(all_cells[at], own, fields[at], wanted=fields[at].name in wanted)
            for at, own in zip(places, parsed, strict=True)
        ]
        return _tallied(readings, options)

    readings = in_blocks(read, frame)
    _read_answers(readings, fields, options)
    if options.keep_extremes is not True:
        _set_extremes_aside(readings, fields, options)
    return _settled(readings, fields), _notes(readings)


def _tallied(readings: list[_Reading], options: ImportOptions) -> list[_Reading]:
    worded = [r for r in readings if may_hold_answers(_judged(r.column, r.verdict), options)]
    found = dict(zip(map(id, worded), tallies([r.column.cells for r in worded]), strict=True))
    return [replace(reading, tally=found.get(id(reading))) for reading in readings]


def _read_answers(
    readings: list[_Reading], fields: Sequence[Field], options: ImportOptions
) -> None:
    tallied = {
        field.name: reading.tally
        for reading, field in zip(readings, fields, strict=True)
        if reading.tally
        and (field.declared in (None, kinds.CATEGORY) or options.says_how_to_read(field.name))
    }
    read = read_answers([_judged(r.column, r.verdict) for r in readings], tallied, options)
    for at, field in enumerate(fields):
        if column := read.get(field.name):
            readings[at] = _Reading(column, _unless_empty(_judge_answers(column), column), ())


def _judge_answers(column: Column) -> Verdict:
    if column.kind is not Kind.NUMBER or column.values is None:
        return kinds.CLASS if column.reason == kinds.CLASS.reason else kinds.CATEGORY
    varies = np.fmin.reduce(column.values) != np.fmax.reduce(column.values)
    return kinds.MEASUREMENT if varies else kinds.CONSTANT


def _set_extremes_aside(
    readings: list[_Reading], fields: Sequence[Field], options: ImportOptions
) -> None:
    measured = {
        at: own.column.values
        for at, own in enumerate(readings)
        if own.verdict == kinds.MEASUREMENT
        and own.column.values is not None
        and not own.column.answers
    }
    for at, rows in zip(measured, find_extremes(list(measured.values())), strict=True):
        if len(rows) and not options.keeps_extremes(fields[at].name):
            # Judged again, as the column would be if those cells were empty.
            column = readings[at].column.without_extremes(rows)
            verdict = fields[at].declared or _judge_numbers(column, fields[at])
            readings[at] = _Reading(column, _unless_empty(verdict, column), readings[at].remarks)


def _settled(readings: Sequence[_Reading], fields: Sequence[Field]) -> list[Column]:
    """With the kinds that depend on the other columns."""
    columns = currencies.with_mixtures_unused([_judged(r.column, r.verdict) for r in readings])
    guesses = [at for at, own in enumerate(readings) if _is_a_guess(own.verdict, fields[at])]
    for at in (*guesses, *reversed(guesses)):  # one that is taken back vouches for the next
        if columns[at].reason and looks_like_its_neighbors(columns, at):
            columns[at] = _judged(columns[at], _unless_empty(kinds.MEASUREMENT, columns[at]))
    if all(column.reason for column in columns):
        for at in _last_resorts([reading.verdict for reading in readings]):
            columns[at] = _judged(columns[at], kinds.MEASUREMENT)
        if all(column.reason and column.kind is not Kind.CATEGORY for column in columns):
            columns = [_judged(c, kinds.CATEGORY) if _repeats(c) else c for c in columns]
    elif not any(field.given_name for field in fields):
        # By custom, a file with no header has any ID first, and its class last or else first.
        _mark_one(columns, (0,), kinds.is_id_column, kinds.CODE)
        _mark_one(columns, (-1, 0), kinds.is_class_column, kinds.CLASS)
    return columns


def _repeats(column: Column) -> bool:
    """Whether it is text that would be a category, but for its many values."""
    if column.values is not None or column.kind not in (Kind.TEXT, Kind.ID):
        return False
    cells = as_text(column.cells).filter(~column.gaps)
    return 3 * cells.n_unique() <= 2 * len(cells)


def _is_a_guess(verdict: Verdict, field: Field) -> bool:
    """From a column's name, or from a pattern that measurements may have too."""
    by_name = verdict in (kinds.CATEGORY_CODES, kinds.CLASS, kinds.CODE)
    return not field.declared and (by_name or (verdict.tentative and verdict != kinds.FLAG))


def _last_resorts(verdicts: Sequence[Verdict]) -> list[int]:
    """The places of the doubtful columns that are measured where no other is."""
    # A row counter is a last resort only where there is nothing else at all.
    only_ids = all(verdict.tentative and verdict.kind is Kind.ID for verdict in verdicts)
    doubtful = [
        at
        for at, verdict in enumerate(verdicts)
        if verdict.tentative and (verdict.kind is not Kind.ID or only_ids)
    ]
    others = [at for at in doubtful if verdicts[at] != kinds.FLAG]
    has_words = kinds.CATEGORY in verdicts
    categories = sum(verdict.kind is Kind.CATEGORY for verdict in verdicts)
    if not has_words and not others:
        return doubtful  # 0s and 1s alone are a matrix, whose distances count the mismatches
    return [] if outnumber(categories, len(others)) else doubtful


def _notes(readings: Sequence[_Reading]) -> tuple[str, ...]:
    about = {
        remark: [f'"{own.column.name}"' for own in readings if remark in own.remarks]
        for remark in _Remark
    }
    notes = (remark.format(listing(names)) for remark, names in about.items() if names)
    return (*notes, *describe_answers([own.column for own in readings]))


def _judged(column: Column, verdict: Verdict) -> Column:
    return replace(column, kind=verdict.kind, reason=verdict.reason)


def _mark_one(columns: list[Column], places: Sequence[int], fits: _Test, verdict: Verdict) -> None:
    """The first at these places that fits, as long as they are measurements."""
    for at in places:
        column = columns[at]
        if column.reason or column.values is None:
            return
        others = [c.values for c in columns if c is not column and c.values is not None]
        if fits(column.values, others):
            columns[at] = _judged(column.with_extremes(), verdict)
            return


def _read(cells: pl.Series, parsed: Parsed, field: Field, *, wanted: bool) -> _Reading:
    gaps = np.isnan(parsed.values)
    unparsed = np.flatnonzero(gaps & ~parsed.missing)
    present = len(cells) - int(np.count_nonzero(parsed.missing))
    has_levels = field.declared in (kinds.CATEGORY, kinds.CLASS)
    has_words = has_levels and (len(unparsed) or parsed.decorated.any())
    has_values = 2 * len(unparsed) < present and not has_words  # "5more" is a level like "2"
    if not has_values and cells.dtype == pl.String:
        cells = unguarded(cells)
    source = as_text(cells) if cells.dtype == pl.Object else cells
    column = Column(
        name=field.name, kind=Kind.NUMBER, values=None, gaps=parsed.missing, source_cells=source
    )
    remarks = [_Remark.SUFFIX] if field.notation.suffix else []
    if has_values or (wanted and (field.notation.numeric or len(unparsed) < max(present, 1))):
        bare = not (field.notation.suffix or parsed.decorated.any())
        column = replace(column, values=parsed.values, gaps=gaps, unparsed=unparsed, bare=bare)
    if column.values is not None and (form := field.notation.duration):
        column = replace(column, duration=form)
        remarks += [_Remark.HOURS if form is DurationForm.HOURS else _Remark.DURATIONS]
    if column.values is not None and not column.bare:
        written, column = column, percents.in_one_unit(column)
        remarks += [_Remark.PERCENTS] if column is not written else []
        remarks += [_Remark.BOUNDS] if parsed.bounded.any() else []
        remarks += [_Remark.MAGNITUDES] if parsed.shortened.any() else []
    if not present:
        verdict = kinds.EMPTY
    elif not has_values:
        verdict = kinds.judge_text(field.given_name, as_text(cells).filter(~parsed.missing))
    elif field.notation.date_format or (cells.dtype.is_temporal() and cells.dtype != pl.Duration):
        verdict = kinds.DATE
    elif len(unparsed) > max(1, present / 4):
        verdict = Verdict(Kind.TEXT, f"{len(unparsed) / present:.0%} of its cells are not numbers")
    else:
        verdict = currencies.mixture_in(column) or _judge_numbers(column, field)
    if field.declared and verdict.kind not in (Kind.EMPTY, Kind.CONSTANT):
        verdict = field.declared
    if verdict.kind is Kind.CATEGORY and "outcome" in hints(field.given_name):
        verdict = kinds.CLASS
    return _Reading(column, _unless_empty(verdict, column), remarks)


def _judge_numbers(column: Column, field: Field) -> Verdict:
    assert column.values is not None
    known = column.values[~column.gaps] if column.gaps.any() else column.values
    if column.duration:
        return kinds.CONSTANT if len(known) > 1 and not np.ptp(known) else kinds.MEASUREMENT
    cells = None if field.notation.plain else column.source_cells
    return kinds.judge_numbers(field.given_name, known, cells, first=field.is_first)


def _unless_empty(verdict: Verdict, column: Column) -> Verdict:
    share = np.count_nonzero(column.gaps) / len(column.gaps)
    if (not verdict.reason or verdict.tentative) and share > 0.5:
        return Verdict(verdict.kind, f"mostly empty ({share:.0%})")
    return verdict
