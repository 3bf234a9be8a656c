"""A column as the numbers or the categories that the user says it holds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clusterlab.base.errors import Refusal
from clusterlab.tables.cells.answers.answer_cells import as_words
from clusterlab.tables.cells.answers.tallies import tallies
from clusterlab.tables.cells.column_readings import judged
from clusterlab.tables.cells.kinds import kinds
from clusterlab.tables.cells.notations.numbers import share_of_numbers
from clusterlab.tables.cells.typed_columns import as_text
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import KNOWN_GROUPS, Column, Kind

MOST_CATEGORIES = 1_000


def has_parsed_numbers(column: Column) -> bool:
    """Its values are what its cells say, and not what its answers stand for."""
    return column.values is not None and not column.answers


def as_measurement(column: Column) -> Column:
    """Of a column whose cells were parsed, however few of them are numbers."""
    if column.kind is Kind.DATE and not share_of_numbers(as_text(column.cells)):
        raise Refusal(f'"{column.name}" holds dates, not numbers. It can be clustered as it is.')
    if column.values is None or column.gaps.all():
        raise Refusal(
            f'"{column.name}" holds no numbers. If its words have an order, read it as a scale.'
        )
    return judged(column, kinds.MEASUREMENT)


def as_categories(columns: Sequence[Column], options: ImportOptions) -> list[Column]:
    columns = [column.with_extremes() for column in columns]
    for column in columns:
        _require_few_values(column)
    worded = [column for column in columns if not _are_plain_codes(column)]
    words = {
        own: replace(as_words(own), gaps=tally.by_row(tally.gap_test(options.codes_of(own.name))))
        for own, tally in zip(worded, tallies([column.cells for column in worded]), strict=True)
    }
    return [
        judged(words.get(own, own), kinds.CLASS if own.reason == KNOWN_GROUPS else kinds.CATEGORY)
        for own in columns
    ]


def _are_plain_codes(column: Column) -> bool:
    """Those go by value, so that 1.0 in a new row is 1. But the ID 007 is not 7."""
    is_bare = column.source_cells is None or (column.bare and not column.duration)
    is_number = column.kind not in (Kind.ID, Kind.DATE) and not len(column.unparsed)
    return has_parsed_numbers(column) and is_bare and is_number


def _require_few_values(column: Column) -> None:
    if len(column.gaps) <= MOST_CATEGORIES:
        return
    if column.values is not None and _are_plain_codes(column):
        distinct = len(np.unique(column.values[~column.gaps]))
    else:
        distinct = as_text(column.cells).filter(~column.gaps).n_unique()
    if distinct > MOST_CATEGORIES:
        raise Refusal(
            f'"{column.name}" has {distinct:,} different values, and categories can have up to '
            f"{MOST_CATEGORIES:,}."
        )
