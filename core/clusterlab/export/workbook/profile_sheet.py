"""The profile table as a sheet. Each cluster has a column of figures, of marks and of indexes."""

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
from clusterlab.tables.table import Kind

_TITLES = ("Column", "Answer", "Clustered", "Separation", "All rows")
_FIRST = len(_TITLES)
_DAYS_TO_1970, _MARCH_1900 = 25_569, 61
_CLUSTERS_A_PAGE = 7


def add_profiles(book: Any, written: WriteUp, table: ProfileTable, shown: Sequence[int]) -> None:
    result = written.result
    names = [result.features.table.whole_title(line.name) for line in table.lines]
    answers = [line.answer or "" for line in table.lines]
    widths = [min(max([8, *map(len, own)]) + 2, most) for own, most in ((names, 44), (answers, 26))]
    sheet = Sheet(book, "Profiles", [*widths, 10, 11, 12, *(12, 3, 7) * len(shown)])
    sheet.title("How the clusters differ")
    key = f"{ABOUT_THE_INDEX} {ABOUT_THE_MARKS} {ABOUT_CLUSTERED_MARKS}"
    sheet.wrap(1, 0, key, _FIRST + 3 * min(len(shown), 3), font_color=MUTED)
    for place, title in enumerate(_TITLES):
        sheet.put(3, place, title, **HEADING, align="right" if place > 2 else "left")
    sheet.put(4, 0, "Rows", bold=True)
    sheet.put(4, _FIRST - 1, len(result.point_labels), num_format="#,##0")
    for place, cluster in enumerate(shown):
        left, color = _FIRST + 3 * place, written.colors[cluster]
        underlined = {**HEADING, "bottom": 5, "bottom_color": color}
        sheet.wrap(2, left, written.titles[cluster], 3, **underlined, align="center")
        for at, title in enumerate((f"Cluster {cluster}", "", "Index")):
            sheet.put(3, left + at, title, **HEADING, align="right")
        sheet.put(4, left, int(result.sizes[cluster]), num_format="#,##0")
    for at, line in enumerate(table.lines):
        report("Writing the profiles", at / len(table.lines))
        is_first = at == 0 or table.lines[at - 1].column is not line.column
        _add_line(sheet, 5 + at, names[at], line, table, shown, is_first=is_first)
    sheet.page.freeze_panes(4, 2)
    sheet.page.repeat_rows(2, 3)
    sheet.page.repeat_columns(0, 1)
    sheet.page.fit_to_pages(-(-len(shown) // _CLUSTERS_A_PAGE) or 1, 0)


def _add_line(
    sheet: Sheet,
    row: int,
    name: str,
    line: Line,
    table: ProfileTable,
    shown: Sequence[int],
    *,
    is_first: bool,
) -> None:
    """Every line names its column, so that the sheet can be filtered and looked up in."""
    edge: dict[str, Any] = {"top": 1, "top_color": RULE} if is_first else {}
    form, indexes = _number_format(line), line.indexes
    if is_first:
        sheet.wrap(row, 0, name, bold=True, **edge)
    else:
        sheet.put(row, 0, name, font_color=MUTED)
    sheet.wrap(row, 1, "(mean)" if line.answer is None else line.answer, **edge)
    sheet.put(row, 2, "yes" if line.clustered else "no", **edge)
    sheet.put(row, 3, line.telling if is_first else None, num_format="0%", **edge)
    sheet.put(row, 4, _stored(line, line.mean), num_format=form, **edge)
    for place, cluster in enumerate(shown):
        left, cell = _FIRST + 3 * place, table.cell(line, cluster)
        shaded = {"bg_color": _tint(cell.color, cell.shade), **edge}
        sheet.put(row, left, _stored(line, line.means[cluster]), num_format=form, **shaded)
        sheet.put(row, left + 1, cell.mark, **shaded)
        sheet.put(row, left + 2, indexes[cluster], num_format="#,##0", font_color=MUTED, **shaded)


def _stored(line: Line, value: float) -> float | str:
    """Excel has no early dates."""
    if line.answer is not None or line.column.kind is not Kind.DATE:
        return value
    return value + _DAYS_TO_1970 if value + _DAYS_TO_1970 >= _MARCH_1900 else line.text(value)


def _number_format(line: Line) -> str:
    if not isinstance(line, ColumnProfile):
        return "0%"
    if line.decimals is None:
        return "yyyy-mm-dd" if line.column.kind is Kind.DATE else "0.000E+00"
    sign = "%" if line.is_share else '"%"' * line.column.in_percent
    return f"#,##0.{'0' * line.decimals}".rstrip(".") + sign


@cache
def _tint(color: str, share: float) -> str:
    return "#" + bytes(round(255 + (own - 255) * share) for own in bytes.fromhex(color[1:])).hex()
