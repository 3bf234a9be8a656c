"""Which columns of a table hold answers in words, and what these mean."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from clusterlab.base.wording import number, some_columns
from clusterlab.tables.answer_forms import Answers, Choices, Scale, Tick
from clusterlab.tables.cells.answers.answer_cells import answered, as_words
from clusterlab.tables.cells.answers.batteries import worded_scales
from clusterlab.tables.cells.answers.numbered_scales import numbered_scales
from clusterlab.tables.cells.answers.several_answers import SEPARATORS, choices_among
from clusterlab.tables.cells.answers.tallies import Tally
from clusterlab.tables.cells.answers.ticked_boxes import ticks
from clusterlab.tables.cells.notations.numbers import SAMPLE_CELLS, sample
from clusterlab.tables.cells.typed_columns import as_text
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import KNOWN_GROUPS, Column, Kind

MOST_SPELLINGS = 40


def may_hold_answers(column: Column, options: ImportOptions) -> bool:
    """A first look, which spares most columns a tally."""
    if column.name in options.levels:
        return True
    if options.plain_words or column.kind is Kind.DATE:
        return False
    if column.kind in (Kind.TEXT, Kind.ID) and len(column.gaps) > SAMPLE_CELLS:
        some = sample(as_text(column.cells))
        has_lists = some.str.contains(f"[{SEPARATORS}]").any()
        return some.n_unique() <= MOST_SPELLINGS or (has_lists and _are_lists(some))
    is_one_or_blank = column.kind is Kind.CONSTANT and column.gaps.any()
    return bool(column.values is None or len(column.unparsed) or is_one_or_blank)


def read_answers(
    columns: Sequence[Column], tallies: Mapping[str, Tally], options: ImportOptions
) -> dict[str, Column]:
    """Those of the columns with a tally that are read in another way for it, by name."""
    if not tallies:
        return {}
    is_gap = {name: tally.gap_test(options.codes_of(name)) for name, tally in tallies.items()}
    answers = {name: tally.counted(is_gap[name]) for name, tally in tallies.items()}
    # What the user says of a column changes nothing for its neighbors.
    found = {} if options.plain_words else _meanings(columns, answers)
    found |= {name: Scale.in_order(levels) for name, levels in options.levels.items()}
    read = {}
    for column in (column for column in columns if column.name in tallies):
        name = column.name
        if name in found:
            read[name] = answered(column, tallies[name], found[name], options.codes_of(name))
        elif _has_more_answers(column, answers[name]):
            read[name] = replace(as_words(column), gaps=tallies[name].by_row(is_gap[name]))
    return read


def describe_answers(columns: Sequence[Column]) -> Iterator[str]:
    """A sentence for each way in which some were read."""
    scales = {c.name: c.answers for c in columns if isinstance(c.answers, Scale)}
    if scales:
        levels = next(iter(scales.values())).levels
        low, high = (f'"{levels[end]}" ({number(end)})' for end in (min(levels), max(levels)))
        what = "a scale, from" if len(scales) == 1 else "scales, such as"
        yield f"Read the answers in {some_columns(list(scales))} as {what} {low} to {high}."
    if ticked := [c.name for c in columns if isinstance(c.answers, Tick)]:
        yield f"In {some_columns(ticked)}, read a filled cell as yes and a blank as no."
    if lists := [c.name for c in columns if isinstance(c.answers, Choices)]:
        yield f"Split the answers in {some_columns(lists)} into a yes or no for each option."


def _are_lists(cells: pl.Series) -> bool:
    return choices_among(Counter(cells.to_list())) is not None


def _meanings(
    columns: Sequence[Column], answers: Mapping[str, Mapping[str, int]]
) -> dict[str, Answers]:
    names = {column.name for column in columns}
    asked = [c.name for c in columns if answers.get(c.name) and c.reason != KNOWN_GROUPS]
    few = {name: answers[name] for name in asked if len(answers[name]) <= MOST_SPELLINGS}
    scales = worded_scales(few) | numbered_scales(few)
    # A lone "Agree" among gaps is no tick, where it stands beside other answers on its scale.
    beside_a_scale = {
        one
        for pair in pairwise(column.name for column in columns)
        for one, other in (pair, pair[::-1])
        if one in scales and len(few.get(other, ())) > 1 and scales[one] == scales.get(other)
    }
    boxes = ticks(columns, {name: own for name, own in few.items() if name not in beside_a_scale})
    found: dict[str, Answers] = {**scales, **boxes}
    for name in asked:
        choices = None if name in found else choices_among(answers[name])
        if choices and names.isdisjoint(f"{name}: {option}" for option in choices.options):
            found[name] = choices
    return found


def _has_more_answers(column: Column, answers: Mapping[str, int]) -> bool:
    """Whether a column of categories has answers that were taken for gaps."""
    is_few = column.kind in (Kind.CATEGORY, Kind.CONSTANT) and column.values is None
    return is_few and sum(answers.values()) > int(np.count_nonzero(~column.gaps))
