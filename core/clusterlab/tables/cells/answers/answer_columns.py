"""Which columns of a table hold answers in words, and what these mean."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from clusterlab.base.wording import listing, number
from clusterlab.tables.cells.answers.answer_cells import UNTICKED, as_ticks, as_words, on_scale
from clusterlab.tables.cells.answers.batteries import worded_scales
from clusterlab.tables.cells.answers.numbered_scales import numbered_scales
from clusterlab.tables.cells.answers.spellings import plain
from clusterlab.tables.cells.answers.tallies import Tally
from clusterlab.tables.cells.numbers import SAMPLE_CELLS, sample
from clusterlab.tables.cells.typed_columns import as_text
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import KNOWN_GROUPS, Column, Kind, Scale, Tick

_MOST_SPELLINGS = 40
_REGIONS = {"EMEA", "APAC", "LATAM", "APJ", "ANZ", "MEA", "EU", "EUR", "Europe", "Asia"}
"""Beside one of these, NA is North America."""
_MARKS = {"x", "1", "1.0", "y", "yes", "true", "checked", "selected", "✓", "✔", "ja", "oui", "sí"}
_OFTEN_BLANK = 0.1


def may_hold_answers(column: Column, options: ImportOptions) -> bool:
    """A first look, which spares most columns a tally."""
    if options.says_how_to_read(column.name):
        return True
    if options.plain_words or column.kind is Kind.DATE:
        return False
    if column.kind in (Kind.TEXT, Kind.ID) and len(column.gaps) > SAMPLE_CELLS:
        return sample(as_text(column.cells)).n_unique() <= _MOST_SPELLINGS
    if column.values is None:
        return True
    is_one_or_blank = column.kind is Kind.CONSTANT and column.gaps.any()
    return bool(len(column.unparsed) or is_one_or_blank)


def read_answers(
    columns: Sequence[Column], tallies: Mapping[str, Tally], options: ImportOptions
) -> dict[str, Column]:
    """Those of the columns with a tally that are read in another way for it, by name."""
    by_name = {column.name: column for column in columns}
    answers = {
        name: tally.counted(_gap_test(tally, options.codes_of(name)))
        for name, tally in tallies.items()
        if len(tally.texts) <= _MOST_SPELLINGS
    }
    free = {name: own for name, own in answers.items() if not options.says_how_to_read(name)}
    ticks = _ticks(columns, free, tallies)
    rest = {
        name: own
        for name, own in free.items()
        if own and name not in ticks and by_name[name].reason != KNOWN_GROUPS
    }
    scales = worded_scales(rest) | numbered_scales(rest)
    scales |= {name: Scale.in_order(levels) for name, levels in options.levels.items()}
    read = {}
    for name, tally in tallies.items():
        column, codes = by_name[name], options.codes_of(name)
        if name in ticks:
            read[name] = as_ticks(column, tally, ticks[name], codes)
        elif name in scales:
            read[name] = on_scale(column, tally, scales[name], codes)
        elif name in options.categories or _has_more_answers(column, answers):
            read[name] = replace(as_words(column), gaps=tally.by_row(_gap_test(tally, codes)))
    return read


def describe_answers(columns: Sequence[Column]) -> Iterator[str]:
    """A sentence for each way in which some were read."""
    scales = {f'"{c.name:.40}"': c.answers for c in columns if isinstance(c.answers, Scale)}
    if scales:
        (low, first), *_, (high, last) = next(iter(scales.values())).levels.items()
        what = "a scale, from" if len(scales) == 1 else "scales, such as"
        ends = f'"{first}" ({number(low)}) to "{last}" ({number(high)})'
        yield f"Read the answers in {listing(list(scales), 3)} as {what} {ends}."
    if ticked := [f'"{c.name:.40}"' for c in columns if isinstance(c.answers, Tick)]:
        yield f"In {listing(ticked, 3)}, read a filled cell as yes and a blank as no."


def _gap_test(tally: Tally, codes: Collection[str]) -> Callable[[str, bool], bool]:
    """Among a few words, some of the spellings of missing are answers."""
    gaps, has_regions = set(map(plain, codes)), not _REGIONS.isdisjoint(tally.texts)

    def is_gap(text: str, missing: bool) -> bool:
        is_answer = text.lower() == "none" or (text == "NA" and has_regions)
        return plain(text) in gaps or (missing and not is_answer)

    return is_gap


def _has_more_answers(column: Column, answers: Mapping[str, Mapping[str, int]]) -> bool:
    """Whether a column of categories has answers that were taken for gaps."""
    own = answers.get(column.name, {})
    is_few = column.kind in (Kind.CATEGORY, Kind.CONSTANT) and column.values is None
    return is_few and sum(own.values()) > int(np.count_nonzero(~column.gaps))


def _ticks(
    columns: Sequence[Column],
    answers: Mapping[str, Mapping[str, int]],
    tallies: Mapping[str, Tally],
) -> dict[str, Tick]:
    """One text or a blank may also be a constant with gaps, so it takes a further sign."""
    marks = {
        name: next(iter(own))
        for name, own in answers.items()
        if len({*map(plain, own)}) == 1 and sum(own.values()) < len(tallies[name].codes)
    }
    found = {}
    for at, column in enumerate(columns):
        if column.name not in marks or (mark := plain(marks[column.name])) in UNTICKED:
            continue
        filled, rows = sum(answers[column.name].values()), len(column.gaps)
        beside = [other for other in columns[max(at - 1, 0) : at + 2] if other.name in marks]
        in_a_battery = any(not np.array_equal(other.gaps, column.gaps) for other in beside)
        is_word = column.values is None and mark != "none"
        is_label = mark in _MARKS or (len(mark) > 2 and mark in plain(column.name))
        is_often_blank = filled <= (1 - _OFTEN_BLANK) * rows
        if (in_a_battery and (is_label or is_often_blank or is_word)) or (
            filled > 1 and ((is_label and is_word) or (is_often_blank and (is_label or is_word)))
        ):
            found[column.name] = Tick(marks[column.name])
    return found
