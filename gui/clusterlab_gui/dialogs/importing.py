"""The import preview: say how a file is read, and see the result before opening it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from clusterlab.tables.options import ImportOptions
from clusterlab.tables.table import Table
from clusterlab.wording import count
from clusterlab_gui.cells import cell_text
from clusterlab_gui.dialogs.basics import Question
from clusterlab_gui.jobs import Derived, Jobs
from clusterlab_gui.widgets.basics import Chooser, em, label, named, row
from clusterlab_gui.widgets.grid import Grid, Role

_DETECT = {None: "Detect"}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "tab": "Tab", "space": "Spaces", "|": "Bar (|)"}
_DECIMALS = {".": "Point: 1,250 is 1250", ",": "Comma: 1,250 is 1.25"}
_HEADERS = {0: "No header", **{line: f"Line {line}" for line in range(1, 201)}}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)",
    "mac_roman": "Mac Roman",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "cp949": "Korean (949)",
}
_PREVIEW_ROWS = 200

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
        self._read, self._sheet = read, options.sheet
        self._table = Derived[Table](jobs, "Reading", self._present)
        self._sheets = Derived[list[str]](jobs, "", self._present)
        self._sheets.want("sheets", lambda: _sheet_names(path))
        self.sheet = Chooser(
            "Sheet", "Which sheet of the workbook to read.", self._choose_sheet, 16
        )
        self.separator = self._chooser(
            "Separator", "What stands between cells.", _SEPARATORS, options.separator
        )
        self.decimal = self._chooser(
            "Decimal mark", "What stands before a fraction.", _DECIMALS, options.decimal
        )
        self.encoding = self._chooser(
            "Encoding", "Try another if letters look wrong.", _ENCODINGS, options.encoding
        )
        tip = "The line that holds the column names."
        self.header = self._chooser("Header row", tip, _HEADERS, options.header_row)
        self.codes = named(
            QLineEdit("; ".join(options.missing_codes), placeholderText="such as -999; unknown"),
            "Also missing",
            "More cells that mean a gap, with semicolons between.",
        )
        self.codes.textChanged.connect(self._present)
        left, right = QFormLayout(), QFormLayout()
        for form, controls in (
            (left, (self.sheet, self.header, self.codes)),
            (right, (self.separator, self.decimal, self.encoding)),
        ):
            for control in controls:
                form.addRow(control.accessibleName(), control)
        self.finding, self.preview = label(wrap=True), Grid("Preview")
        self.accepted.connect(lambda: self._table.value and then(self._table.value))
        self.finished.connect(self._table.drop)
        self.finished.connect(self._sheets.drop)
        self.resize(em(self, 46), em(self, 30))
        self._present()
        self.ask(row(left, right, spacing=18), self.finding, self.preview)

    def _chooser(self, name: str, tip: str, options: dict[Any, str], value: object) -> Chooser:
        chooser = Chooser(name, tip, self._present, 16)
        chooser.offer(
            {**_DETECT, **options, value: options.get(value, str(value or "Detect"))}, value
        )
        return chooser

    def _choose_sheet(self, sheet: str | None) -> None:
        self._sheet = sheet
        self._present()

    def _present(self, _: object = None) -> None:
        sheets = self._sheets.value or []
        self.sheet.offer({**_DETECT, **{name: name for name in sheets}}, self._sheet)
        self.sheet.setEnabled(bool(sheets))
        for control in (self.separator, self.encoding):
            control.setEnabled(not sheets)
        options = ImportOptions(
            sheet=self._sheet,
            header_row=self.header.value,
            separator=self.separator.value,
            decimal=self.decimal.value,
            encoding=self.encoding.value,
            missing_codes=tuple(filter(None, map(str.strip, self.codes.text().split(";")))),
        )
        read = self._read
        table = self._table.want(options, lambda: read(options))
        self.ok.setEnabled(table is not None)
        if table is None:
            self.finding.setText(str(self._table.refusal or "Reading…"))
            self.preview.fill(0, [], lambda *_: None)
            return

        def cell(line: int, place: int, role: Role) -> Any:
            return cell_text(table.columns[place], line) if role is Role.DisplayRole else None

        size = f"{count(table.rows, 'row')}, {count(len(table.columns), 'column')}."
        self.finding.setText(" ".join([size, *table.notes]))
        titles = [f"{column.name}\n({column.kind})" for column in table.columns]
        self.preview.fill(min(table.rows, _PREVIEW_ROWS), titles, cell)
        for place in range(min(len(titles), 40)):
            self.preview.resizeColumnToContents(place)


def _sheet_names(path: Path | None) -> list[str]:
    from clusterlab.tables.reading import sheet_names

    return sheet_names(path) if path else []
