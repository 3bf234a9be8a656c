"""Where the table begins: past any titles, at the names, and below any units."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from string import ascii_uppercase

from clusterlab.tables.cells.kinds.kinds import Verdict
from clusterlab.tables.cells.notations.suffixes import UNIT
from clusterlab.tables.locate import baskets, numeric_names, orange, remarks, survey_header
from clusterlab.tables.locate.row_shapes import NEARLY_A_NUMBER, Rows
from clusterlab.tables.locate.totals import summary_label

_UNIT = re.compile(
    rf"{UNIT}|[(\[].*[)\]]|in .+|[%‰$€£¥#-]|units?|usd|eur|gbp|count|thousands|millions"
    r"|numeric|number|integer|int|float|double|string|text|date|[ymd]{2,4}[-/.][-/.ymd]+",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-=_:+ ]*[-=_]{3}[-=_:+ ]*")
_LONGEST_PREAMBLE = 60
_LONGEST_SURVEY_HEADING = 8
_MOST_ROWS_OF_FIGURES = 5


@dataclass(frozen=True)
class Header:
    names: list[str]
    """One for each column of the grid; blank where there is none."""
    row: int | None
    """Where the names are in the `Rows`; None if nowhere."""
    first_data: int
    declared: Sequence[Verdict | None] = ()
    questions: Sequence[str] = ()
    """What a survey tool wrote under each name."""


def find_header(rows: Rows) -> Header:
    if header := _orange_header(rows):
        return header
    if (row := _survey_names(rows)) is not None:
        return header_at(rows, row)
    header = _header_by_shape(rows)
    if baskets.are_lists(rows):
        return _header_of_lists(rows, header)
    if header.row is not None and _is_like_the_rest(rows, header.row):
        return no_header(rows, _past_titles(rows, header.row))
    return header


def _survey_names(rows: Rows) -> int | None:
    """The row of names, if a survey tool has put its own words under it."""
    for row in range(1, min(len(rows) - 1, _LONGEST_SURVEY_HEADING)):
        if survey_header.is_from_a_tool(rows, row):
            # Qualtrics has the questions between the names and its own IDs.
            top = max(0, row - 2) if rows.text(row).startswith("{") else row - 1
            return next((r for r in range(top, row) if _could_head_a_survey(rows, r)), None)
    return None


def _could_head_a_survey(rows: Rows, row: int) -> bool:
    return rows.words[row].sum() > max(1, rows.values[row].sum()) and not rows.is_remark(row)


def _header_of_lists(rows: Rows, usual: Header) -> Header:
    first = baskets.first_list(rows)
    if usual.row is not None and baskets.is_heading(rows, usual.row):
        return usual
    if baskets.is_called_a_list(rows, first):
        return header_at(rows, first)
    return usual if usual.row is None and rows.numeric.all() else no_header(rows, first)


def _is_like_the_rest(rows: Rows, row: int) -> bool:
    """In a table of words alone, whether a row's words all come up again in their columns."""
    cells = rows.cells[row]
    if rows.numeric.any() or "".join(cells).upper() in ascii_uppercase:  # A, B, C over grades
        return False
    times = rows.in_column[row, rows.words[row]]
    # A box to tick has one answer, which may be its name.
    varies = times < rows.filled[row:, rows.words[row]].sum(axis=0)
    again = times > rows.cells.count(cells)
    return bool((again & varies).sum() >= max(2, 0.75 * len(times)))


def _header_by_shape(rows: Rows) -> Header:
    first = _first_data_row(rows)
    candidates = [row for row in range(first) if _could_be_names(rows, row)]
    adjoining = first < len(rows) and not rows.follows_blank(first)
    named = adjoining and any(_names_each_measure(rows, row) for row in candidates)
    if not named:
        under_figures = range(first + 1, min(first + _MOST_ROWS_OF_FIGURES, len(rows) // 2))
        years = (row for row in under_figures if numeric_names.are_a_run_of_years(rows, row))
        if numeric_names.are_names(rows, first):
            return header_at(rows, first)
        if (row := next(years, None)) is not None:
            return header_at(rows, row)
    if not candidates:
        return no_header(rows, _past_titles(rows, first))
    starts = (row for row in range(candidates[-1] + 1) if _starts_a_paragraph(rows, row))
    paragraph = max(starts, default=0)
    candidates = [row for row in candidates if row >= paragraph]
    return header_at(rows, max(candidates, key=lambda row: _merit_as_names(rows, row)))


def no_header(rows: Rows, first_data: int = 0) -> Header:
    return Header([""] * len(rows.core), None, first_data)


def header_at(rows: Rows, row: int) -> Header:
    """The header whose names are in this row."""
    if row == 0 and (header := _orange_header(rows)):
        return header
    names = list(rows.cells[row])
    if all(re.fullmatch("'.*'|", name) for name in names):
        names = [name[1:-1] for name in names]
    if names[0].startswith("#") and rows.numeric[0] and not names[0].lower().startswith("# of"):
        names[0] = names[0][1:].strip() or "#"  # as numpy.savetxt writes a header
    if row > 0 and not rows.follows_blank(row) and rows.filled[row - 1, 1:].any():
        names = _with_groups(rows, names, rows.cells[row - 1])
    first_data = row + 1
    while first_data < len(rows) - 1 and (
        _describes_columns(rows, first_data) or survey_header.labels_columns(rows, row, first_data)
    ):
        first_data += 1
    questions = []
    if first_data > row + 1 and not _is_units(rows, row + 1) and not _is_rule(rows, row + 1):
        names = survey_header.with_sublabels(names, rows.cells[row + 1])
        questions = list(map(survey_header.question, names, rows.cells[row + 1]))
    split = [orange.split_prefix(name) for name in names]
    return Header(
        [name for name, _ in split], row, first_data, [kind for _, kind in split], questions
    )


def _orange_header(rows: Rows) -> Header | None:
    declared = orange.three_line_header(rows)
    if declared is None:
        return None
    return Header(rows.cells[0], 0, 3 if rows.lines[2] == 3 else 2, declared)


def _first_data_row(rows: Rows) -> int:
    """The table's first full row, even if a detail such as "Rows, 120" comes before it."""
    wide = [row for row in range(len(rows)) if rows.is_wide(row) and not rows.is_remark(row)]
    if not rows.numeric.any():  # all text: the first full row is taken for the names
        return wide[0] + 1 if wide else 1
    data = [row for row in wide if rows.has_values(row) and not rows.is_heading(row)]
    first = data[0] if data else len(rows)
    for row in filter(rows.is_heading, wide):
        above, below = [r for r in data if r < row], [r for r in data if r > row]
        if 0 < len(above) < min(len(below), _LONGEST_PREAMBLE) and _starts_anew(rows, row, above):
            first = below[0]
    return first


def _starts_anew(rows: Rows, row: int, data_above: list[int]) -> bool:
    """Whether a row of words heads the real table, rather than being a bad row within it."""
    if rows.cells[row] in rows.cells[:row]:
        return False
    headings = [above for above in range(data_above[0]) if _could_be_names(rows, above)]
    if len(data_above) <= _MOST_ROWS_OF_FIGURES and _has_the_best_names(rows, row, headings):
        return True
    if not _names_each_measure(rows, row):
        return False
    widths = rows.filled[: row + 1, rows.core].sum(axis=1)
    if widths[-1] > widths[:-1].max():
        return True
    if rows.follows_blank(row):
        return rows.measured.sum() > 1 or len(data_above) <= 3
    return not headings and not any(map(rows.is_complete, data_above))


def _has_the_best_names(rows: Rows, row: int, headings: list[int]) -> bool:
    """Whether a row has a word for every measure, and is a better header than `headings`."""
    distinct = _distinct_words_over_numbers(rows, row)
    if not distinct or not rows.words[row, rows.measured].all():
        return False
    if distinct == 1 and not _ends_a_preamble(rows, row):  # one word may be "refused"
        return False
    if _names_each_measure(rows, row - 1) and numeric_names.are_names(rows, row - 1):
        return False  # units under years
    under_groups = rows.is_heading(row - 1) and not rows.filled[row - 1, rows.core].all()
    rivals = (_distinct_words_over_numbers(rows, above) for above in headings)
    return under_groups or max(rivals, default=0) < distinct


def _ends_a_preamble(rows: Rows, row: int) -> bool:
    """Whether this row and those above it hold one that is not like the rows below."""
    below = range(row + 1, len(rows))
    if rows.words[row + 1 :, rows.measured].any():
        return False
    return any(
        summary_label(rows, at) or remarks.is_unlike(rows, at, below)
        for at in filter(rows.is_wide, range(row + 1))
    )


def _starts_a_paragraph(rows: Rows, row: int) -> bool:
    under_figures = row > 0 and rows.is_complete(row - 1) and rows.has_values(row - 1)
    return under_figures or rows.follows_blank(row)


def _could_be_names(rows: Rows, row: int) -> bool:
    if rows.numeric.any() and not rows.is_heading(row):
        return False
    if rows.is_remark(row) and _over_nothing(rows, row) and rows.cells[row][0][-1] != ":":
        return False
    # R and pandas give no name to the row names, which may be one column of two.
    unnamed_index = not rows.filled[row, 0] and rows.filled[row, rows.core][1:].all()
    return rows.is_wide(row) or bool(unnamed_index)


def _names_each_measure(rows: Rows, row: int) -> bool:
    """Blank or repeated cells may be groups, with the names in the next row."""
    names = list(compress(rows.cells[row], rows.measured))
    return all(names) and len(set(names)) == len(names)


def _merit_as_names(rows: Rows, row: int) -> tuple[bool, int, int, int, int]:
    plain = not _is_units(rows, row) and not rows.is_remark(row)
    distinct = len(set(compress(rows.cells[row], rows.core)) - {""})
    # A title can be as wide as a narrow table, but is wordier. In a wide one, the first row wins.
    narrow = rows.measured.sum() == rows.core.sum() <= 2
    wordiness = len(rows.text(row).split()) if rows.core.sum() == 1 else 0
    later_wins = rows.is_remark(row) or (narrow and not wordiness)
    return plain, distinct, -_over_nothing(rows, row), -wordiness, row if later_wins else -row


def _over_nothing(rows: Rows, row: int) -> int:
    """How many of a row's cells have no cell below them."""
    return int(rows.filled[row, ~rows.filled[row + 1 :].any(axis=0)].sum())


def _is_units(rows: Rows, row: int) -> bool:
    if row == 0 or rows.follows_blank(row) or not rows.is_wide(row - 1) or rows.is_remark(row - 1):
        return False
    cells = rows.words_over_numbers(row)
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) > len(cells)


def _describes_columns(rows: Rows, row: int) -> bool:
    """Whether a row under the names holds units, descriptions or a rule of dashes."""
    if rows.has_values(row):
        return False
    if _is_units(rows, row) or _is_rule(rows, row):
        return True
    distinct = _distinct_words_over_numbers(rows, row)
    labels = rows.filled[row, rows.core & ~rows.numeric]
    if not len(labels):
        return distinct >= 2
    return distinct >= (3 if labels.any() else 1)


def _is_rule(rows: Rows, row: int) -> bool:
    if set(rows.cells[row]) <= {"-", ""}:  # "no unit", unless dashes mark gaps in this table
        return not any("-" in cells for cells in rows.cells[row + 1 :])
    return bool(_RULE.fullmatch(rows.text(row)))


def _distinct_words_over_numbers(rows: Rows, row: int) -> int:
    words = rows.words_over_numbers(row)
    return len({word for word in words if not NEARLY_A_NUMBER.fullmatch(word)})


def _past_titles(rows: Rows, first: int) -> int:
    """With no header, rows with gaps may come before the first full one."""
    if first == len(rows):
        return 0
    while first > 0 and not rows.follows_blank(first) and not rows.is_remark(first - 1):
        words, filled = rows.words[first - 1], rows.filled[first - 1]
        if not rows.has_values(first - 1) and words.any() and filled.sum() == 1:
            break
        if words[rows.numeric].any():
            break
        first -= 1
    return first


def _with_groups(rows: Rows, names: list[str], groups: list[str]) -> list[str]:
    """Complete blank and repeated names from the merged cells above them."""
    completed, group, times = [], "", Counter(names)
    for name, above, used in zip(names, groups, rows.core, strict=True):
        group = above or group
        if name and times[name] > 1:
            completed.append(f"{group} {name}".strip())
        else:
            completed.append(name or (above if used else ""))
    return completed
