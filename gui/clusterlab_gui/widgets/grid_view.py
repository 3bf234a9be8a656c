"""A table view over a function, so that a million rows cost no more than ten."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView

from clusterlab.base.wording import count
from clusterlab_gui.widgets.controls import tip_text
from clusterlab_gui.widgets.figures import Figures, add_copy, copy_from, offer_copy
from clusterlab_gui.widgets.layouts import em

Role = Qt.ItemDataRole
Index = QModelIndex | QPersistentModelIndex
Cell = Callable[[int, int, Qt.ItemDataRole], Any]
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

_MEASURED_ROWS = 30
_WIDEST_TITLE = 16
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,2}(?:,\d{3})*)(?:\.\d+)?")
_ROLES = {
    int(role): role
    for role in Role
    if role <= Role.AccessibleTextRole and role not in (Role.FontRole, Role.ForegroundRole)
}
"""Those that a cell is asked for. A repaint asks often, so the others are turned away early."""


class GridModel(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rows = 0
        self.titles: Sequence[str] = ()
        self.whole_titles: Sequence[str] = ()
        self.cell: Cell = lambda row, column, role: None
        self.extra_flags: Callable[[int, int], Qt.ItemFlag] = lambda row, column: Qt.ItemFlag(0)
        self.edit: Callable[[int, int, Any], object] = lambda row, column, value: None

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else self.rows

    def columnCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.titles)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ROLES or not index.isValid():
            return None
        value = self.cell(index.row(), index.column(), _ROLES[role])
        return tip_text(value) if role == Role.ToolTipRole and value else value

    def headerData(self, section: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if way is not Qt.Orientation.Horizontal or section >= len(self.titles):
            return None
        if role == Role.ToolTipRole:
            return tip_text(self.whole_titles[section])
        return self.titles[section] if role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        extra = self.extra_flags(index.row(), index.column()) if index.isValid() else Qt.ItemFlag(0)
        return super().flags(index) | extra

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.edit(index.row(), index.column(), value)
        return True


class Grid(QTableView):
    def __init__(self, name: str, *, header: bool = True, lines: float = 1.35) -> None:
        super().__init__(wordWrap=False, showGrid=header)
        self.placeholder = ""
        """What it says while it has no lines."""
        self.setTabKeyNavigation(False)
        self.cells, self._lines = GridModel(self), lines
        self.copied_cell: Callable[[int, int], str | float | None] = self._as_shown
        """An owner may know better: a whole name, or a number with all its digits."""
        self.setModel(self.cells)
        self.setAccessibleName(name)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setVisible(header)
        # With the view's own, each repaint would ask every selected cell for its flags.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self.cells, self))
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.horizontalHeader().setMinimumSectionSize(1)
        self.horizontalHeader().setResizeContentsPrecision(_MEASURED_ROWS)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._fit_rows()

    def fill(
        self, rows: int, titles: Sequence[str], cell: Cell, whole_titles: Sequence[str] = ()
    ) -> bool:
        """True if the shape changed; otherwise the scroll position and the current cell stay.

        `whole_titles` are for tooltips and copies, if the `titles` are shortened.
        """
        model, reshaped = self.cells, (rows, list(titles)) != (self.cells.rows, self.cells.titles)
        if reshaped:
            model.beginResetModel()
        model.rows, model.titles, model.cell = rows, list(titles), cell
        model.whole_titles = whole_titles or model.titles
        if reshaped:
            model.endResetModel()
        self.viewport().update()
        return reshaped

    def fit_columns(self, most: int = 40) -> None:
        """To their contents; only the first ones, since a table may have thousands."""
        model, measure = self.cells, self.fontMetrics().horizontalAdvance
        for column in range(min(len(model.titles), most)):
            # Qt would ask each cell for every role, which takes ten times as long.
            rows = range(min(model.rows, _MEASURED_ROWS))
            widths = [measure(model.cell(row, column, Role.DisplayRole) or "") for row in rows]
            widest = model.index(widths.index(max(widths)) if widths else 0, column)
            title = min(self.horizontalHeader().sectionSizeHint(column), em(self, _WIDEST_TITLE))
            self.setColumnWidth(column, max(self.sizeHintForIndex(widest).width() + 1, title))

    def stretch(self, column: int) -> None:
        """Give this column all the spare width."""
        self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def selected_lines(self) -> list[int]:
        """By ranges, since Qt would ask every cell whether it can be selected."""
        ranges = self.selectionModel().selection()
        spans = (ranges.at(at) for at in range(ranges.count()))
        return sorted({line for span in spans for line in range(span.top(), span.bottom() + 1)})

    def figures(self) -> Figures | None:
        """The selected lines, or all if none is."""
        model, rows = self.cells, self.selected_lines or range(self.cells.rows)
        lines = [[self.copied_cell(row, at) for at in range(len(model.titles))] for row in rows]
        what = f"{count(len(lines), 'line')} of “{self.accessibleName()}”"
        return Figures.of_lines(what, [model.whole_titles, *lines])

    def add_copy(self, menu: QMenu) -> None:
        """For an owner with a context menu of its own."""
        add_copy(menu, self).setEnabled(self.cells.rows > 0)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        offer_copy(self, event, "Copy")

    def selectionCommand(
        self, index: Index, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        """A right-click leaves the selection as it is, since that is what Copy copies."""
        if isinstance(event, QMouseEvent) and event.button() is Qt.MouseButton.RightButton:
            return QItemSelectionModel.SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """F2 edits and Enter activates, on a Mac too, where Qt has Enter edit."""
        key, current = event.key(), self.currentIndex()
        if event.matches(QKeySequence.StandardKey.Copy):  # in a dialog, which has no Edit menu
            copy_from(self)
        elif key == Qt.Key.Key_F2:
            event.setAccepted(self.edit(current, self.EditTrigger.EditKeyPressed, event))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if current.isValid() and self.state() is not self.State.EditingState:
                self.activated.emit(current)
            event.ignore()  # for a dialog's default button
        else:
            super().keyPressEvent(event)

    def sizeHint(self) -> QSize:
        """It takes the room that is left, and never makes a panel scroll."""
        return QSize(em(self, 10), em(self, 4))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.cells.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                where = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(
                    self.viewport().rect().adjusted(8, 0, -8, 0), where, self.placeholder
                )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.FontChange:
            self._fit_rows()
        super().changeEvent(event)

    def _as_shown(self, row: int, column: int) -> str | float | None:
        """A cell that is set as a number goes as one, without its thousands separators."""
        text: str | None = self.cells.cell(row, column, Role.DisplayRole)
        is_right = self.cells.cell(row, column, Role.TextAlignmentRole) == RIGHT
        return (
            float(text.replace(",", "")) if text and is_right and _NUMBER.fullmatch(text) else text
        )

    def _fit_rows(self) -> None:
        self.verticalHeader().setDefaultSectionSize(em(self, self._lines))
