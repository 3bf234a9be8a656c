"""Cells -> columns with values, gaps and a kind."""

from collections.abc import Callable, Collection, Sequence
from itertools import compress

import numpy as np
import polars as pl

from clusterlab.base.arrays import Floats
from clusterlab.base.wording import quoted_listing
from clusterlab.base.work import report
from clusterlab.tables.cells import currencies
from clusterlab.tables.cells.answers.answer_columns import (
    describe_answers,
    may_hold_answers,
    read_answers,
)
from clusterlab.tables.cells.answers.tallies import tallies
from clusterlab.tables.cells.column_notations import Field, Notation, in_blocks, with_odd_cells
from clusterlab.tables.cells.column_readings import (
    Reading,
    Remark,
    judge_values,
    judged,
    read_parsed,
    read_plain,
    read_words,
    unless_empty,
)
from clusterlab.tables.cells.extremes.extremes import find_extremes
from clusterlab.tables.cells.kinds import kinds
from clusterlab.tables.cells.kinds.kinds import Verdict
from clusterlab.tables.cells.kinds.neighbor_columns import looks_like_its_neighbors
from clusterlab.tables.cells.typed_columns import as_text
from clusterlab.tables.cells.values import Parsed, parse_columns
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import Column, Kind, outnumber

_Test = Callable[[Floats, list[Floats]], bool]
"""Of a column's values, beside those of the other columns."""


def read_columns(
    frame: pl.DataFrame, fields: Sequence[Field], options: ImportOptions, wanted: Collection[str]
) -> tuple[list[Column], tuple[str, ...]]:
    """The columns, and notes on them. Those in `wanted` get values however few cells parse."""
    all_cells = frame.get_columns()
    notations = [
        f.notation._replace(numeric=True) if f.name in wanted else f.notation for f in fields
    ]

    def read(places: range) -> list[Reading]:
        report("Reading the columns")
        worded = [at for at in places if _has_only_words(notations[at])]
        others = [at for at in places if not _has_only_words(notations[at])]
        parsed = parse_columns([all_cells[at] for at in others], [notations[at] for at in others])
        readings = {
            at: _read(all_cells[at], own, fields[at], wanted=fields[at].name in wanted)
            for at, own in zip(others, parsed, strict=True)
        }
        for at, tally in zip(worded, tallies([all_cells[at] for at in worded]), strict=True):
            readings[at] = read_words(all_cells[at], tally, fields[at])
        return _tallied([readings[at] for at in places], options)

    readings = in_blocks(read, all_cells)
    _read_answers(readings, fields, options)
    if options.keep_extremes is not True:
        _set_extremes_aside(readings, fields, options)
    return _settled(readings, fields), _notes(readings)


def _read(cells: pl.Series, parsed: Parsed, field: Field, *, wanted: bool) -> Reading:
    has_odd_cells = field.notation.plain and (parsed.decorated or len(parsed.unparsed))
    if field.notation.plain and not has_odd_cells and parsed.extent.known == len(parsed.gaps):
        return read_plain(cells, parsed, field)
    if has_odd_cells and (closer := with_odd_cells(field, cells)) != field:
        field, (parsed,) = closer, parse_columns([cells], [closer.notation])
    return read_parsed(cells, parsed, field, wanted=wanted)


def _has_only_words(notation: Notation) -> bool:
    return notation.few_words and not notation.numeric and not notation.missing_codes


def _tallied(readings: list[Reading], options: ImportOptions) -> list[Reading]:
    """With a tally for just those that may hold answers."""
    asked = [may_hold_answers(reading.column, options) for reading in readings]
    lacking = [own.column.cells for own in compress(readings, asked) if not own.tally]
    found = iter(tallies(lacking))
    return [
        own._replace(tally=(own.tally or next(found)) if is_asked else None)
        if is_asked or own.tally
        else own
        for own, is_asked in zip(readings, asked, strict=True)
    ]


def _read_answers(readings: list[Reading], fields: Sequence[Field], options: ImportOptions) -> None:
    tallied = {
        field.name: reading.tally
        for reading, field in zip(readings, fields, strict=True)
        if reading.tally
        and (field.declared in (None, kinds.CATEGORY) or field.name in options.levels)
    }
    read = read_answers([reading.column for reading in readings], tallied, options)
    for at, field in enumerate(fields):
        if column := read.get(field.name):
            readings[at] = Reading.of(column, _judge_answers(column))


def _judge_answers(column: Column) -> Verdict:
    if column.kind is not Kind.NUMBER or column.values is None:
        return kinds.CLASS if column.reason == kinds.CLASS.reason else kinds.CATEGORY
    varies = np.fmin.reduce(column.values) != np.fmax.reduce(column.values)
    return kinds.MEASUREMENT if varies else kinds.CONSTANT


def _set_extremes_aside(
    readings: list[Reading], fields: Sequence[Field], options: ImportOptions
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
            verdict = fields[at].declared or judge_values(column, fields[at])
            readings[at] = Reading.of(column, verdict, readings[at].remarks)


def _settled(readings: Sequence[Reading], fields: Sequence[Field]) -> list[Column]:
    """With the kinds that depend on the other columns."""
    columns = currencies.with_mixtures_unused([reading.column for reading in readings])
    guesses = [at for at, own in enumerate(readings) if _is_a_guess(own.verdict, fields[at])]
    for at in (*guesses, *reversed(guesses)):  # one that is taken back vouches for the next
        if columns[at].reason and looks_like_its_neighbors(columns, at):
            columns[at] = judged(columns[at], unless_empty(kinds.MEASUREMENT, columns[at]))
    if all(column.reason for column in columns):
        for at in _last_resorts([reading.verdict for reading in readings]):
            columns[at] = judged(columns[at], kinds.MEASUREMENT)
        if all(column.reason and column.kind is not Kind.CATEGORY for column in columns):
            columns = [judged(c, kinds.CATEGORY) if _repeats(c) else c for c in columns]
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


def _notes(readings: Sequence[Reading]) -> tuple[str, ...]:
    remarked = [own for own in readings if own.remarks]
    about = {
        remark: [own.column.name for own in remarked if remark in own.remarks] for remark in Remark
    }
    notes = (remark.format(quoted_listing(names)) for remark, names in about.items() if names)
    return (*notes, *describe_answers([own.column for own in readings]))


def _mark_one(columns: list[Column], places: Sequence[int], fits: _Test, verdict: Verdict) -> None:
    """The first at these places that fits, as long as they are measurements."""
    for at in places:
        column = columns[at]
        if column.reason or column.values is None:
            return
        others = [c.values for c in columns if c is not column and c.values is not None]
        if fits(column.values, others):
            columns[at] = judged(column.with_extremes(), verdict)
            return
