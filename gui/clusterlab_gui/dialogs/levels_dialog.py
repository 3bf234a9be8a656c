"""Put a column's answers in order, to read it as a scale."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from clusterlab.base.wording import count, listing
from clusterlab.tables.table import Column, Table
from clusterlab_gui.dialogs.prompts import Question
from clusterlab_gui.widgets.controls import button, checkbox, label, named
from clusterlab_gui.widgets.layouts import column, em, row

_ANSWER = Qt.ItemDataRole.UserRole


class LevelsDialog(Question):
    """`then` gets the columns' names, the levels from the lowest, and the answers that are gaps."""

    def __init__(
        self,
        parent: QWidget,
        table: Table,
        asked: Column,
        answers: Mapping[str, bool],
        alike: Sequence[str],
        then: Callable[[list[str], list[str], list[str]], object],
    ) -> None:
        super().__init__(parent, "Levels of a scale", "OK")
        self.list = named(QListWidget(), "Levels", "Drag an answer to its place.")
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setMinimumHeight(em(self, 11))
        for answer, is_level in answers.items():
            item = QListWidgetItem(self.list)
            item.setData(_ANSWER, answer)
            item.setCheckState(Qt.CheckState.Checked if is_level else Qt.CheckState.Unchecked)
        self.list.setCurrentRow(0)
        self.list.itemChanged.connect(self._number)
        self.list.model().rowsMoved.connect(self._number)
        self.up = button("Up", "Make this answer a lower level.", lambda: self._move(-1))
        self.down = button("Down", "Make this answer a higher level.", lambda: self._move(1))
        self.reverse = button("Reverse", "Turn the scale around.", self._reverse)
        others = count(len(alike), "other column")
        self.alike = checkbox(
            f"Also in {others} with these answers", listing([*map(table.title, alike)], 12)
        )
        self.alike.setChecked(asked.answers is None)
        self._number()

        def confirm() -> None:
            names = [asked.name, *(alike if self.alike.isChecked() else ())]
            then(names, self._answers(ticked=True), self._answers(ticked=False))

        self.ask(
            confirm,
            label(f'The answers to "{table.title(asked.name):.40}", from low to high.'),
            row(self.list, column(self.up, self.down, self.reverse, None)),
            label("An answer without a tick is a gap.", "muted"),
            *([self.alike] if alike else []),
        )

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(at) for at in range(self.list.count())]

    def _answers(self, *, ticked: bool) -> list[str]:
        items = (i for i in self._items() if (i.checkState() is Qt.CheckState.Checked) == ticked)
        return [item.data(_ANSWER) for item in items]

    def _number(self) -> None:
        numbers = {level: at for at, level in enumerate(self._answers(ticked=True), 1)}
        self.list.blockSignals(True)
        for item in self._items():
            answer = item.data(_ANSWER)
            item.setText(f"{answer}  =  {numbers.get(answer, 'a gap')}")
        self.list.blockSignals(False)
        self.ok.setEnabled(len(numbers) > 1)

    def _move(self, by: int) -> None:
        if 0 <= (to := self.list.currentRow() + by) < self.list.count():
            self.list.insertItem(to, self.list.takeItem(to - by))
            self.list.setCurrentRow(to)
            self._number()

    def _reverse(self) -> None:
        for item in self._items():
            if item.checkState() is Qt.CheckState.Checked:
                self.list.insertItem(0, self.list.takeItem(self.list.row(item)))
        self._number()
