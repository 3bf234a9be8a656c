"""A column's answers, for the user to put in order."""

from collections.abc import Collection

from clusterlab.tables.answer_forms import Scale
from clusterlab.tables.cells.answers.answer_cells import number_finder
from clusterlab.tables.cells.answers.answer_columns import MOST_SPELLINGS
from clusterlab.tables.cells.answers.batteries import worded_scales
from clusterlab.tables.cells.answers.spellings import is_no_answer, plain
from clusterlab.tables.cells.answers.tallies import Tally, tallies
from clusterlab.tables.table import Column, Kind, Table


def can_be_ordered(column: Column) -> bool:
    is_words = column.kind is Kind.CATEGORY and column.values is None and not column.answers
    return is_words or isinstance(column.answers, Scale)


def answers_in_order(column: Column, codes: Collection[str]) -> dict[str, bool]:
    """Each answer, as far as is known from the lowest, and whether it is a level or a gap."""
    answers = _answers(tallies([column.cells])[0])
    scale = column.answers or worded_scales({column.name: answers}).get(column.name)
    levels = list(scale.levels.values()) if isinstance(scale, Scale) else []
    number_of, gaps = number_finder(Scale.in_order(levels)), set(map(plain, codes))
    others = {plain(own): own for own in reversed(answers) if not number_of(own) > 0}
    listed = dict.fromkeys(levels, True)
    for answer in sorted(others.values(), key=str.lower):
        listed[answer] = not is_no_answer(answer) and plain(answer) not in gaps
    return dict(sorted(listed.items(), key=lambda item: not item[1]))


def columns_answered_with(table: Table, answers: Collection[str]) -> list[str]:
    """Those that can be ordered, and have no other answers."""
    known, columns = set(map(plain, answers)), list(filter(can_be_ordered, table.columns))
    return [
        column.name
        for column, tally in zip(columns, tallies([c.cells for c in columns]), strict=True)
        if len(tally.texts) <= MOST_SPELLINGS
        and all(plain(own) in known or is_no_answer(own) for own in _answers(tally))
    ]


def _answers(tally: Tally) -> dict[str, int]:
    return tally.counted(tally.gap_test(()))
