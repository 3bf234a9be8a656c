"""The list of columns: a line for each, to tick, select and change."""

from typing import Any

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPoint,
    Qt,
    Signal,
)
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QMenu

from clusterlab.base.arrays import Floats
from clusterlab.tables.table import Column
from clusterlab_gui.panels.data.column_cells import ColumnCells
from clusterlab_gui.panels.data.column_edits import ColumnEdits
from clusterlab_gui.panels.data.column_lines import ColumnLines, Place
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.theme import Theme
from clusterlab_gui.widgets.grid_view import RIGHT, Grid, Index, Role
from clusterlab_gui.widgets.layouts import em

_TITLES = [place.name.capitalize() for place in Place]
_FIXED_EM = {
    Place.KIND: 7.6,
    Place.DISTRIBUTION: 6.5,
    Place.GAPS: 3.6,
    Place.LOG: 2.4,
    Place.WEIGHT: 3.8,
}
_FLEXIBLE_EM = {Place.COLUMN: 13, Place.WHY: 11, Place.QUESTION: 9, Place.VALUES: 7}
"""The least for each. They share the spare room, and the last give way where there is none."""
_MEASURED = 100
_OWN_KEYS = Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home
"""The window's, they would step a run that is out of sight."""


class ColumnList(Grid):
    typed = Signal(str)
    """Letters that are meant for the search."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Columns", lines=1.6)
        self._workspace, self.edits = workspace, ColumnEdits(self, workspace)
        self.lines = ColumnLines(workspace.document, {})
        self.listed: list[Column] = []
        self._needs = dict.fromkeys(_FLEXIBLE_EM, 1)
        self._last_ticked = 0
        self._has_questions = self._is_ticking = False
        self.placeholder = "No column has those words in its name or its kind."
        self.cells.extra_flags, self.cells.edit = self._flags, self._edit
        self.copied_cell = lambda line, place: self.lines.copied(self.listed[line], place)
        self.setShowGrid(False)
        self.setItemDelegate(ColumnCells(self, self._look))
        self.setEditTriggers(self.EditTrigger.DoubleClicked)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setSectionsClickable(False)
        self.clicked.connect(self._open_cell)

    @property
    def selected(self) -> list[Column]:
        return [self.listed[line] for line in self.selected_lines]

    def present(self, lines: ColumnLines, search: str) -> None:
        words, before = search.casefold().split(), [column.name for column in self.listed]
        self.listed = [c for c in lines.table.columns if not words or lines.matches(c, words)]
        if lines.table is not self.lines.table or not before:
            self._has_questions = any(map(lines.question, lines.table.columns))
        if lines.table is not self.lines.table or not self.lines.summaries:
            self._measure(lines)
        self.lines = lines
        self.fill(len(self.listed), _TITLES, self._cell)
        if before != [column.name for column in self.listed]:
            self._last_ticked = 0
            self.clearSelection()
        self._share_width()

    def offer_changes(self, menu: QMenu, columns: list[Column]) -> None:
        first = self.cells.index(self.listed.index(columns[0]), Place.COLUMN)
        self.edits.offer_changes(menu, columns, lambda: self.edit(first))
        self.add_copy(menu)

    def event(self, event: QEvent) -> bool:
        """Here letters search and Space ticks; elsewhere they pick tools and play the run."""
        is_claim = event.type() is QEvent.Type.ShortcutOverride
        if (
            is_claim
            and isinstance(event, QKeyEvent)
            and (_is_typed(event) or event.key() in _OWN_KEYS)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, current = event.key(), self.currentIndex()
        if key == Qt.Key.Key_Space and current.isValid():
            self._tick(current.row(), Place.LOG if current.column() == Place.LOG else Place.COLUMN)
        elif key == Qt.Key.Key_F2 and current.isValid():
            self.edit(current.siblingAtColumn(Place.COLUMN))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.state() is self.State.NoState:
            if current.isValid() and not self._open_cell(current):
                self._pop_up(current, self.visualRect(current).bottomLeft())
        elif _is_typed(event):
            self.typed.emit(event.text())
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on a tick leaves the selection alone. With Shift, it ticks a range."""
        at = event.position().toPoint()
        index, is_left = self.indexAt(at), event.button() is Qt.MouseButton.LeftButton
        has_tick = index.data(Role.CheckStateRole) is not None
        if is_left and has_tick and at.x() - self.visualRect(index).left() < em(self, 1.6):
            extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._tick(index.row(), index.column(), extend)
            self._is_ticking = True
        else:
            self._is_ticking = False
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        (self.mousePressEvent if self._is_ticking else super().mouseDoubleClickEvent)(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._is_ticking:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._is_ticking:
            super().mouseReleaseEvent(event)

    def selectionCommand(
        self, index: Index, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        """A click on the kind or the weight of a selected line is meant for them all."""
        is_control = isinstance(event, QMouseEvent) and index.column() in (Place.KIND, Place.WEIGHT)
        if is_control and self.selectionModel().isSelected(index):
            return QItemSelectionModel.SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() is QContextMenuEvent.Reason.Keyboard
        if (index := self.currentIndex() if by_key else self.indexAt(event.pos())).isValid():
            self._pop_up(index, self.visualRect(index).bottomLeft() if by_key else event.pos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _meant(self, line: int) -> list[Column]:
        """What is done to a selected line is done to them all."""
        selected = self.selected
        return selected if self.listed[line] in selected else [self.listed[line]]

    def _tick(self, line: int, place: int, extend: bool = False) -> None:
        ticked = self.lines.logged if place == Place.LOG else self.lines.used
        first, last = sorted([self._last_ticked, line])
        columns = self.listed[first : last + 1] if extend else self._meant(line)
        is_on = self.listed[line].name in ticked
        if extend:  # the range follows the tick that began it
            is_on = self.listed[self._last_ticked].name not in ticked
        self._last_ticked = line
        (self.edits.take_log if place == Place.LOG else self.edits.tick)(columns, not is_on)

    def _open_cell(self, index: QModelIndex) -> bool:
        """False for a cell that is no control."""
        if index.column() == Place.KIND and not self.lines.document.dataset.drawn:
            self.edits.offer_kinds(menu := self._menu(), self._meant(index.row()))
            menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))
            return True
        if index.column() == Place.QUESTION and (question := index.data()):
            self._select_block(index.row(), question)
            return True
        if is_weight := index.column() == Place.WEIGHT and self._flags(index.row(), Place.WEIGHT):
            self.edit(index)
        return bool(is_weight)

    def _select_block(self, line: int, question: str) -> None:
        """The lines around this one that have its question."""
        others = [at for at, c in enumerate(self.listed) if self.lines.question(c) != question]
        first = max((at + 1 for at in others if at < line), default=0)
        last = min((at - 1 for at in others if at > line), default=len(self.listed) - 1)
        block = QItemSelection(self.cells.index(first, 0), self.cells.index(last, len(Place) - 1))
        self.selectionModel().select(block, QItemSelectionModel.SelectionFlag.Select)

    def _pop_up(self, index: QModelIndex, at: QPoint) -> None:
        self.offer_changes(menu := self._menu(), self._meant(index.row()))
        menu.popup(self.viewport().mapToGlobal(at))

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu

    def _measure(self, lines: ColumnLines) -> None:
        """What the texts need, by a sample of the lines."""
        some = lines.table.columns[:: len(lines.table.columns) // _MEASURED + 1]
        for place, least in _FLEXIBLE_EM.items():
            texts = (lines.text(column, place)[:80] for column in some)
            widest = max(map(self.fontMetrics().horizontalAdvance, texts), default=0)
            margin = em(self, 2.4 if place is Place.COLUMN else 0.8)  # the first has a tick
            self._needs[place] = max(widest + margin, em(self, least))

    def _share_width(self) -> None:
        fixed = {place: em(self, width) for place, width in _FIXED_EM.items()}
        room, shares = self.viewport().width() - sum(fixed.values()), dict[Place, float]()
        for place, least in _FLEXIBLE_EM.items():
            is_blank = place is Place.QUESTION and not self._has_questions
            is_needed = place in (Place.COLUMN, Place.WHY)
            if is_needed or (not is_blank and em(self, sum(shares.values()) + least) <= room):
                shares[place] = least
        widths = fixed | _shared(room, {place: self._needs[place] for place in shares})
        for place in Place:
            self.setColumnHidden(place, place not in widths)
            self.setColumnWidth(place, widths.get(place, 0))

    def _look(self, line: int) -> tuple[Theme, bool, Floats | None]:
        name = self.listed[line].name
        summary = self.lines.summaries.get(name)
        theme = self._workspace.shown.display.theme
        return theme, name in self.lines.used, summary.bars if summary else None

    def _flags(self, line: int, place: int) -> Qt.ItemFlag:
        is_weighed = place == Place.WEIGHT and self.lines.takes_weight(self.listed[line])
        is_editable = place == Place.COLUMN or is_weighed
        return Qt.ItemFlag.ItemIsEditable if is_editable else Qt.ItemFlag(0)

    def _cell(self, line: int, place: int, role: Role) -> Any:
        if line >= len(self.listed):
            return None
        column, lines = self.listed[line], self.lines
        match role:
            case Role.EditRole if place == Place.WEIGHT:
                return lines.weight(column)
            case Role.DisplayRole | Role.EditRole:
                return lines.text(column, place)
            case Role.ToolTipRole:
                return lines.tip(column, place)
            case Role.TextAlignmentRole if place == Place.GAPS:
                return RIGHT
            case Role.CheckStateRole if place == Place.COLUMN:
                return _state(column.name in lines.used)
            case Role.CheckStateRole if place == Place.LOG and lines.takes_log(column):
                return _state(column.name in lines.logged)
        return None

    def _edit(self, line: int, place: int, value: Any) -> None:
        if place == Place.WEIGHT:
            self.edits.weigh(self._meant(line), value)
        else:
            self.edits.rename(self.listed[line], value)


def _shared(room: int, needs: dict[Place, int]) -> dict[Place, int]:
    """Each gets what it needs and a part of the rest. Short of room, the widest give way."""
    spare, widths = max(room - sum(needs.values()), 0) // len(needs), dict[Place, int]()
    claims = {place: _FLEXIBLE_EM[place] for place in needs}
    for place in sorted(needs, key=lambda place: needs[place] / claims[place]):
        share = (room - sum(widths.values())) / sum(claims.values()) * claims.pop(place)
        widths[place] = min(needs[place] + spare, int(share))
    return widths


def _state(ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked


def _is_typed(event: QKeyEvent) -> bool:
    held = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
    return bool(event.text()) and event.text().isprintable() and not event.modifiers() & held
