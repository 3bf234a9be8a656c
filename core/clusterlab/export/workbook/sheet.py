"""A formatted sheet, on which a number is a number and no text is ever a formula or a link."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

MUTED, RULE = "#59616e", "#c9ced6"
HEADING = {"bold": True, "bottom": 1, "valign": "bottom"}

_LINE_HEIGHT, _TALLEST = 15, 409


class Sheet:
    def __init__(self, book: Any, name: str, widths: Sequence[float]) -> None:
        """`widths` are in characters."""
        self._book, self._widths = book, widths
        self._formats: dict[tuple[tuple[str, object], ...], Any] = {}
        self._heights: dict[int, int] = {}
        self.page = book.add_worksheet(name)
        self.page.hide_gridlines(2)
        self.page.set_landscape()
        self.page.set_margins(0.4, 0.4, 0.5, 0.7)
        self.page.fit_to_pages(1, 0)
        self.page.set_footer("&L&A&R&P / &N")
        for place, width in enumerate(widths):
            self.page.set_column(place, place, width)

    def put(self, row: int, column: int, value: str | float | None, **style: object) -> None:
        """NaN is an empty cell."""
        form = self._format(style)
        if isinstance(value, str) and value.startswith("<r>") and value.endswith("</r>"):
            # XlsxWriter would take this for XML of its own.
            self.page.write_rich_string(row, column, "<", "r", value[2:], form)
        elif isinstance(value, str) and value:
            self.page.write_string(row, column, value, form)
        elif isinstance(value, str) or value is None or not math.isfinite(value):
            self.page.write_blank(row, column, None, form)
        else:
            self.page.write_number(row, column, value, form)

    def wrap(self, row: int, column: int, text: str, across: int = 1, **style: object) -> None:
        """On as many lines as it takes, since no spreadsheet makes room for merged cells."""
        style = {"text_wrap": True, **style}
        if across > 1:
            self.page.merge_range(row, column, row, column + across - 1, "", self._format(style))
        self.put(row, column, text, **style)
        letters = sum(self._widths[column : column + across]) * (0.9 if style.get("bold") else 1)
        lines = sum(len(textwrap.wrap(own, int(letters))) or 1 for own in text.splitlines())
        if lines > self._heights.get(row, 1):
            self._heights[row] = lines
            self.page.set_row(row, min(lines * _LINE_HEIGHT + 3, _TALLEST))

    def title(self, text: str) -> None:
        self.put(0, 0, text, bold=True, font_size=16)
        self.page.set_row(0, 26)

    def _format(self, style: dict[str, object]) -> Any:
        if (key := tuple(style.items())) not in self._formats:
            self._formats[key] = self._book.add_format({"valign": "top", **style})
        return self._formats[key]
