"""Every clustered value of the probed point, to be changed while the answer follows."""

from collections.abc import Callable
from functools import cache
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from clusterlab.base.arrays import Floats
from clusterlab.features.matrix import Features
from clusterlab_gui.canvas.probe_fields import ProbeField
from clusterlab_gui.widgets.controls import button, label, named
from clusterlab_gui.widgets.grid_view import Grid, Index, Role
from clusterlab_gui.widgets.layouts import column, em, row

_VALUE = 1
_ROWS_IN_VIEW = 12
_OPENING_KEYS = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space


class ProbeDialog(QDialog):
    """`changed` gets the whole position after each change."""

    def __init__(
        self,
        parent: QWidget | None,
        features: Features,
        position: Floats,
        changed: Callable[[Floats], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Values of the probed point")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._features, self._position = features, position.copy()
        self._titles = list(map(features.table.title, features.encoder.columns))
        self._listed: list[int] = []
        self._field = cache(self._make_field)  # only for the rows that come into view
        self.search = named(QLineEdit(placeholderText="Find a column"), "Find a column")
        self.search.textChanged.connect(self._list)
        self.grid = _Values(
            lambda at: self._field(self._listed[at]).editor(lambda: changed(self._position.copy()))
        )
        self.search.returnPressed.connect(self.grid.setFocus)
        self.answer = label(role="heading", wrap=True)
        self.answer.setAccessibleName("Answer")
        self.answer.setMinimumHeight(em(self, 3))
        words = label("Click a value, or start typing, to change it.", "muted")
        close = row(None, button("Close", "The point keeps these values.", self.accept))
        parts = words, self.search, self.grid, self.answer, close
        self.setLayout(column(*parts, spacing=8, margin=12, grow=self.grid))
        self.search.setVisible(len(self._titles) > _ROWS_IN_VIEW)
        self._list("")
        self.grid.stretch(0)
        self.grid.setColumnWidth(_VALUE, em(self, 11))
        rows = min(len(self._titles), _ROWS_IN_VIEW) + 1.3
        self.grid.setMinimumSize(em(self, 26), round(rows * self.grid.rowHeight(0)))
        self.grid.setFocus()
        if parent is not None:  # at the side, so that the point can be seen to move
            room, size = parent.window().geometry(), self.sizeHint()
            self.move(
                room.right() - size.width() - em(self), room.center().y() - size.height() // 2
            )

    def _make_field(self, place: int) -> ProbeField:
        encoder, table = self._features.encoder, self._features.table
        part = encoder.parts[place]
        numbers = self._position[encoder.spans[part.name]]
        return ProbeField(self._titles[place], part, table[part.name], numbers)

    def _list(self, sought: str) -> None:
        pairs = enumerate(zip(self._titles, self._features.encoder.columns, strict=True))
        sought = sought.strip().casefold()
        self._listed = [place for place, names in pairs if sought in "\n".join(names).casefold()]
        self.grid.fill(len(self._listed), ["Column", "Value"], self._cell)
        self.grid.setCurrentIndex(self.grid.cells.index(0, _VALUE))

    def _cell(self, at: int, side: int, role: Role) -> Any:
        field = self._field(self._listed[at])
        if role is Role.DisplayRole:
            return field.text if side == _VALUE else field.title
        if role is Role.ToolTipRole:
            return field.text if side == _VALUE else field.part.name
        return f"{field.title}: {field.text}" if role is Role.AccessibleTextRole else None


class _Values(Grid):
    """A click, Enter or typing opens the editor of a row's value."""

    def __init__(self, editor: Callable[[int], QWidget]) -> None:
        super().__init__("Values", lines=1.6)
        self.cells.extra_flags = lambda _, side: (
            Qt.ItemFlag.ItemIsEditable if side == _VALUE else Qt.ItemFlag(0)
        )
        self.setItemDelegate(_Editors(self, editor))
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setEditTriggers(self.EditTrigger.AnyKeyPressed | self.EditTrigger.EditKeyPressed)
        self.clicked.connect(self._open)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.state() is self.State.EditingState:
            return  # what the editor passed on, such as the Enter that is closing it
        if event.key() in _OPENING_KEYS:
            self._open(self.currentIndex())
        elif event.key() not in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.setCurrentIndex(self.currentIndex().siblingAtColumn(_VALUE))
            super().keyPressEvent(event)

    def _open(self, index: QModelIndex) -> None:
        if not index.isValid():
            return
        self.setCurrentIndex(index := index.siblingAtColumn(_VALUE))
        self.edit(index)
        if isinstance(editor := self.indexWidget(index), QComboBox):
            editor.showPopup()


class _Editors(QStyledItemDelegate):
    """Each editor changes its own value as it goes, so nothing passes through the model."""

    def __init__(self, grid: Grid, editor: Callable[[int], QWidget]) -> None:
        super().__init__(grid)
        self._editor = editor

    def createEditor(self, parent: QWidget, _: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = self._editor(index.row())
        editor.setParent(parent)
        if isinstance(editor, QComboBox):  # a choice ends it, and the arrow keys go on to the next
            editor.activated.connect(lambda _: self.closeEditor.emit(editor))
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        pass

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        pass
