"""The import preview: say how a file is read, and see the result before opening it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from textwrap import shorten
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from clusterlab.base.wording import count
from clusterlab.tables.formats.code_pages import ENCODINGS, plain_name
from clusterlab.tables.formats.pictures.pixel_rows import USUAL_PIXELS
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.table import Table
from clusterlab_gui.dialogs.prompts import Question, form
from clusterlab_gui.dialogs.short_forms import codes_in
from clusterlab_gui.state.cell_text import cell_text
from clusterlab_gui.state.jobs import Derived, Jobs
from clusterlab_gui.widgets.controls import Chooser, label, named
from clusterlab_gui.widgets.grid_view import Grid, Role
from clusterlab_gui.widgets.layouts import em, holder, row

_DETECT = {None: "Detect"}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "tab": "Tab", "space": "Spaces", "|": "Bar (|)"}
_DECIMALS = {".": "Point: 1,250 is 1250", ",": "Comma: 1,250 is 1.25"}
_HEADERS = {0: "No header", **{line: f"Line {line}" for line in range(1, 201)}}
_PIXELS: dict[int | None, str] = {
    None: f"{USUAL_PIXELS:,} (usual)",
    **{most: f"{most:,}" for most in (2000, 100_000, 1_000_000)},
}
_PREVIEW_ROWS = 200
_NOTE_LENGTH = 600
"""In characters: more would crowd out the preview."""

Reader = Callable[[ImportOptions], Table]


class ImportDialog(Question):
    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        path: Path | None,
        read: Reader,
        options: ImportOptions,
        then: Callable[[Table], object],
    ) -> None:
        super().__init__(parent, f"Import {path.name if path else 'pasted cells'}", "Open")
        self._read, self._options, self._pasted = read, options, path is None
        self._table = Derived[Table](jobs, "Reading", self._present)
        self._sheets = Derived[list[str]](jobs, "", self._present)
        self._sheets.want("sheets", lambda: _sheet_names(path))
        self.sheet = self._chooser("sheet", "Sheet", "Which sheet or table of the file to read.")
        self.header = self._chooser(
            "header_row", "Header row", "The line that holds the column names.", _HEADERS
        )
        self.separator = self._chooser(
            "separator", "Separator", "What stands between cells.", _SEPARATORS
        )
        self.decimal = self._chooser(
            "decimal", "Decimal mark", "What stands before a fraction.", _DECIMALS
        )
        self.encoding = self._chooser("encoding", "Encoding", "Try another if letters look wrong.")
        self.encoding.setMinimumContentsLength(26)
        self.codes = named(
            QLineEdit("; ".join(options.missing_codes), placeholderText="such as -999; unknown"),
            "Also missing",
            "More cells that mean a gap, with semicolons between.",
        )
        self.codes.textChanged.connect(self._present)
        self.pixels = self._chooser(
            "pixels", "Pixels", "The most to take as rows. Every pixel is repainted.", _PIXELS
        )
        left = form(self.sheet, self.header, self.codes)
        right = form(self.separator, self.decimal, self.encoding)
        self._for_tables = holder(row(left, right, spacing=18))
        self._for_pictures = holder(row(form(self.pixels), None))
        self.finding, self.preview = label(wrap=True), Grid("Preview")
        self.finished.connect(self._table.drop)
        self.finished.connect(self._sheets.drop)
        self.resize(em(self, 46), em(self, 30))
        self._for_pictures.hide()
        self._present()
        parts = self._for_tables, self._for_pictures, self.finding, self.preview
        self.ask(lambda: self._table.value and then(self._table.value), *parts)

    def _chooser(self, field: str, name: str, tip: str, texts: Mapping[Any, str] = {}) -> Chooser:
        """For one field of the options."""

        def choose(value: Any) -> None:
            self._options = replace(self._options, **{field: value})
            self._present()

        chooser, own = Chooser(name, tip, choose, 16), getattr(self._options, field)
        chooser.offer({**_DETECT, **texts, own: texts.get(own, str(own or "Detect"))}, own)
        return chooser

    def _offer_encodings(self, table: Table | None) -> None:
        chosen = self._options.encoding
        offered = _DETECT | ENCODINGS
        if chosen:
            offered[chosen] = plain_name(chosen)
        elif table is not None and table.encoding:
            offered[None] = f"Detected: {plain_name(table.encoding)}"
        self.encoding.offer(offered, chosen)

    def _present(self, _: object = None) -> None:
        sheets = self._sheets.value or []
        self.sheet.offer({**_DETECT, **{name: name for name in sheets}}, self._options.sheet)
        self.sheet.setEnabled(bool(sheets))
        options = replace(self._options, missing_codes=tuple(codes_in(self.codes.text())))
        read = self._read
        table = self._table.want(options, lambda: read(options))
        self.ok.setEnabled(table is not None)
        self._offer_encodings(table)
        is_text = table is None or bool(table.encoding)
        self.encoding.setEnabled(is_text and not self._pasted)
        self.separator.setEnabled(is_text or self._pasted)
        if table is None:
            self.finding.setText(str(self._table.refusal or "Reading…"))
            self.preview.fill(0, [], lambda *_: None)
            return
        if table.rows_are_pixels:
            self._for_tables.hide()
            self._for_pictures.show()

        def cell(line: int, place: int, role: Role) -> Any:
            return cell_text(table.columns[place], line) if role is Role.DisplayRole else None

        size = f"{count(table.rows, 'row')}, {count(len(table.columns), 'column')}."
        self.finding.setText(shorten(" ".join([size, *table.notes]), _NOTE_LENGTH, placeholder="…"))
        titles = [f"{column.name}\n({column.kind})" for column in table.columns]
        self.preview.fill(min(table.rows, _PREVIEW_ROWS), titles, cell)
        self.preview.fit_columns()


def _sheet_names(path: Path | None) -> list[str]:
    from clusterlab.tables.reading import sheet_names

    return sheet_names(path) if path else []
