"""The profile table as a sheet. The clusters' figures stand side by side, and the rest follows."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from clusterlab.analysis.profiles.column_profiles import ColumnProfile
from clusterlab.analysis.profiles.lines import Line
from clusterlab.analysis.profiles.profile_table import (
    ABOUT_CLUSTERED_MARKS,
    ABOUT_THE_INDEX,
    ABOUT_THE_MARKS,
    ProfileTable,
)
from clusterlab.base.work import report
from clusterlab.export.report.write_up import WriteUp
from clusterlab.export.workbook.sheet import HEADING, MUTED, RULE, Sheet
from clusterlab.tables.cells.notations.dates import SHEET_DAY_OF_1970, SHEET_MARCH_1900
from clusterlab.tables.table import Kind

_TITLES = ("Column", "Answer", "All rows")
_FIRST = len(_TITLES)
_LAST_TITLES = {"Clustered": 11, "Separation": 12, "Whole name": 40}
_CLUSTERS_A_PAGE, _CLUSTERS_A_SCREEN = 7, 6


def add_profiles(book: Any, written: WriteUp, table: ProfileTable, shown: Sequence[int]) -> None:
    """Each cluster has a column of figures and one of marks, and farther right one of indexes."""
    result, source = written.result, written.result.features.table
    names = [source.title(line.name) for line in table.lines]
    answers = [line.answer or "" for line in table.lines]
    widths = [min(max([8, *map(len, own)]) + 2, most) for own, most in ((names, 26), (answers, 17))]
    figure = max([7, *(len(line.text(line.mean)) + 1 for line in table.lines)]) + 2
    # Few clusters leave room for their names.
    own = max(figure, min(72 // max(len(shown), 1) - 3, 18))
    indexes = _FIRST + 2 * len(shown)
    last = indexes + len(shown)
    widths += [figure, *(own, 3) * len(shown), *[9] * len(shown), *_LAST_TITLES.values()]
    sheet = Sheet(book, "Profiles", widths)
    sheet.title("How the clusters differ")
    key = f"{ABOUT_THE_MARKS} {ABOUT_CLUSTERED_MARKS} {ABOUT_THE_INDEX}"
    sheet.wrap(1, 0, key, _FIRST + 2 * min(len(shown), _CLUSTERS_A_SCREEN), font_color=MUTED)
    for place, title in [*enumerate(_TITLES), *enumerate(_LAST_TITLES, last)]:
        sheet.put(3, place, title, **HEADING, align="right" if place == _FIRST - 1 else "left")
    sheet.put(4, 0, "Rows", bold=True)
    sheet.put(4, _FIRST - 1, len(result.point_labels), num_format="#,##0")
    for place, cluster in enumerate(shown):
        left, color = _FIRST + 2 * place, written.colors[cluster]
        underlined = {**HEADING, "bottom": 5, "bottom_color": color}
        sheet.wrap(2, left, written.titles[cluster], 2, **underlined, align="center")
        sheet.wrap(3, left, f"Cluster {cluster}", 2, **HEADING, align="center")
        sheet.put(4, left, int(result.sizes[cluster]), num_format="#,##0")
        sheet.put(2, indexes + place, None, **underlined)
        sheet.put(3, indexes + place, f"Index {cluster}", **HEADING, align="right")
    for row, (name, line) in enumerate(zip(names, table.lines, strict=True), 5):
        report("Writing the profiles", (row - 5) / len(table.lines))
        is_first = row == 5 or table.lines[row - 6].column is not line.column
        edge: dict[str, Any] = {"top": 1, "top_color": RULE} if is_first else {}
        # Every line names its column, so that the sheet can be filtered and looked up in.
        if is_first:
            sheet.wrap(row, 0, name, bold=True, **edge)
        else:
            sheet.put(row, 0, name, font_color=MUTED)
        sheet.wrap(row, 1, "(mean)" if line.answer is None else line.answer, **edge)
        _add_figures(sheet, row, line, table, shown, edge)
        sheet.put(row, last, "yes" if line.clustered else "no", **edge)
        telling = line.telling if is_first else None
        sheet.put(row, last + 1, telling, num_format="0%", align="left", **edge)
        sheet.put(row, last + 2, source.whole_title(line.name), font_color=MUTED, **edge)
    sheet.page.freeze_panes(4, 2)
    sheet.page.repeat_rows(2, 3)
    sheet.page.repeat_columns(0, 1)
    sheet.page.print_area(0, 0, 4 + len(table.lines), last + 1)
    sheet.page.fit_to_pages(-(-len(shown) // _CLUSTERS_A_PAGE) or 1, 0)


def _add_figures(
    sheet: Sheet,
    row: int,
    line: Line,
    table: ProfileTable,
    shown: Sequence[int],
    edge: dict[str, Any],
) -> None:
    form, indexes = number_format(line), line.indexes
    sheet.put(row, _FIRST - 1, _stored(line, line.mean), num_format=form, **edge)
    for place, cluster in enumerate(shown):
        left, cell = _FIRST + 2 * place, table.cell(line, cluster)
        shaded = {"bg_color": _tint(cell.color, cell.shade), **edge}
        sheet.put(row, left, _stored(line, line.means[cluster]), num_format=form, **shaded)
        sheet.put(row, left + 1, cell.mark, **shaded)
        at = _FIRST + 2 * len(shown) + place
        sheet.put(row, at, indexes[cluster], num_format="#,##0", font_color=MUTED, **edge)


def _stored(line: Line, value: float) -> float | str:
    """Excel has no early dates."""
    if line.answer is not None or line.column.kind is not Kind.DATE:
        return value
    return (
        value + SHEET_DAY_OF_1970
        if value + SHEET_DAY_OF_1970 >= SHEET_MARCH_1900
        else line.text(value)
    )


def number_format(line: Line) -> str:
    if not isinstance(line, ColumnProfile):
        return "0%"
    if line.decimals is None:
        return "yyyy-mm-dd" if line.column.kind is Kind.DATE else "0.000E+00"
    sign = "%" if line.is_share else '"%"' * line.column.in_percent
    return f"#,##0.{'0' * line.decimals}".rstrip(".") + sign


@cache
def _tint(color: str, share: float) -> str:
    return "#" + bytes(round(255 + (own - 255) * share) for own in bytes.fromhex(color[1:])).hex()
