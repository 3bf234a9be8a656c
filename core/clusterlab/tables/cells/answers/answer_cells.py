"""The values and gaps of a column, once it is known what its answers mean."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from clusterlab.tables.answer_forms import Answers, Choices, Scale, Tick
from clusterlab.tables.cells.answers.numbered_scales import numbered
from clusterlab.tables.cells.answers.spellings import bare_number, is_no_answer, plain, words_of
from clusterlab.tables.cells.answers.tallies import Tally
from clusterlab.tables.cells.answers.ticked_boxes import UNTICKED
from clusterlab.tables.table import Column, Extremes, Kind


def answered(column: Column, tally: Tally, answers: Answers, codes: Collection[str]) -> Column:
    """Whatever its own cells would suggest. `codes` are the user's own spellings of missing."""
    match answers:
        case Scale():
            return _on_scale(column, tally, answers, codes)
        case Tick():
            return _as_ticks(column, tally, answers, codes)
        case Choices():
            return replace(as_words(column), gaps=np.zeros(len(tally.codes), bool), answers=answers)


def _on_scale(column: Column, tally: Tally, scale: Scale, codes: Collection[str]) -> Column:
    number_of, gaps = number_finder(scale), set(map(plain, codes))

    def value(text: str, _: bool) -> float:
        return np.nan if plain(text) in gaps else number_of(text)

    def declines(text: str, missing: bool) -> bool:
        return missing or plain(text) in gaps or is_no_answer(numbered(text)[1])

    values = tally.by_row(value)
    unparsed = np.flatnonzero(np.isnan(values) & ~tally.by_row(declines))
    read = replace(as_words(column), values=values, gaps=np.isnan(values), unparsed=unparsed)
    return replace(read, kind=Kind.NUMBER, reason="", answers=scale)


def with_bare_numbers(column: Column, tally: Tally) -> Column:
    """A column on a scale, with each unknown answer that is a number taken as that number."""
    if column.values is None or not len(rows := column.unparsed):
        return column
    values = column.values.copy()
    values[rows] = tally.by_row(lambda text, _: bare_number(text))[rows]
    gaps = np.isnan(values)
    return replace(column, values=values, gaps=gaps, unparsed=rows[gaps[rows]])


def _as_ticks(column: Column, tally: Tally, tick: Tick, codes: Collection[str]) -> Column:
    blanks = {*UNTICKED, *map(plain, codes)}

    def is_ticked(text: str, missing: bool) -> float:
        return float(plain(text) == plain(tick.mark) or not (missing or plain(text) in blanks))

    gaps = np.zeros(len(tally.codes), bool)
    return replace(as_words(column), values=tally.by_row(is_ticked), gaps=gaps, answers=tick)


def as_words(column: Column) -> Column:
    """As categories, whatever numbers were made out among its cells."""
    return replace(
        column,
        kind=Kind.CATEGORY,
        values=None,
        source_cells=column.cells if column.source_cells is None else column.source_cells,
        unparsed=np.empty(0, np.int64),
        extremes=Extremes(),
        bare=True,
        answers=None,
    )


def number_finder(scale: Scale) -> Callable[[str], float]:
    """A level as it is written, or else by its number or by its words alone."""
    exact = {plain(level): number for level, number in scale.numbers.items()}
    loose = {words_of(level): n for level, n in scale.numbers.items() if level[-1:].isalpha()}

    def number_of(text: str) -> float:
        if plain(text) in exact:
            return exact[plain(text)]
        number, label = numbered(text)
        if number is not None and str(number) in exact and not is_no_answer(label):
            return exact[str(number)]
        return loose.get(words_of(text), np.nan)

    return number_of
