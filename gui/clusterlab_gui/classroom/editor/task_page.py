"""What a step checks, ticked from what is true of the window."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSizePolicy, QWidget

from clusterlab.teaching.authoring.conditions import Condition, asking, conditions_of, on_offer
from clusterlab.teaching.lessons.questions import readings
from clusterlab.teaching.lessons.toml_fields import Span
from clusterlab_gui.classroom.editor.draft_session import DraftSession
from clusterlab_gui.classroom.lessons.markdown_labels import never_widen
from clusterlab_gui.dialogs.prompts import Question, form
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import button, label, named
from clusterlab_gui.widgets.layouts import column, em, empty_out, holder, row

_ADVICE = "Do the task in the window yourself. Then tick what a student must bring about."


class ConditionBox(QCheckBox):
    """Its words wrap, which a check box's own do not."""

    def __init__(self, condition: Condition, ticked: Callable[[Condition, bool], object]) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.condition = condition
        named(self, str(condition), "The task is done once all that is ticked is true at once.")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setStyleSheet("QCheckBox:focus { border: 1px dashed palette(text); }")
        self.setLayout(layout := row(never_widen(label(str(condition), wrap=True))))
        layout.setContentsMargins(em(self, 1.3), 2, 0, 2)
        self.clicked.connect(lambda: ticked(condition, self.isChecked()))

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def sizeHint(self) -> QSize:
        return QSize(em(self, 4), em(self, 1.3))


class TaskPage(QWidget):
    def __init__(self, workspace: Workspace, session: DraftSession) -> None:
        super().__init__()
        self._session = session
        self._holding: list[Condition] = []
        self.boxes: list[ConditionBox] = []
        self.ranges: dict[ConditionBox, QWidget] = {}
        self._rows = column(spacing=0)
        self.setLayout(column(never_widen(label(_ADVICE, "muted", wrap=True)), self._rows, None))
        workspace.changed.connect(self._present)
        session.changed.connect(self._present)

    def showEvent(self, event: QShowEvent) -> None:
        self._present()

    def _present(self) -> None:
        if (step := self._session.step) is None or not self.isVisible():
            return
        self._holding = self._session.window.conditions() or self._holding
        offered = on_offer(step.part("check"), self._holding)
        if offered != [box.condition for box in self.boxes]:
            self._list(offered)
        asked = conditions_of(step.part("check"))
        for box in self.boxes:
            box.setChecked(box.condition in asked)
            self.ranges[box].setVisible(box.isChecked() and bool(box.condition.subject))

    def _list(self, conditions: list[Condition]) -> None:
        focused = next((box.condition for box in self.boxes if box.hasFocus()), None)
        empty_out(self._rows)
        self.boxes, self.ranges = [ConditionBox(own, self._tick) for own in conditions], {}
        for box in self.boxes:
            act = partial(self._ask_for_range, box.condition)
            self.ranges[box] = button("Range…", "Accept other values too.", act, "link")
            self._rows.addWidget(line := holder(row(box, self.ranges[box], grow=box)))
            line.show()
            if box.condition == focused:
                box.setFocus()

    def _tick(self, condition: Condition, wanted: bool = True) -> None:
        if (step := self._session.step) is not None:
            self._session.write(check=asking(step.part("check"), condition, wanted))

    def _ask_for_range(self, condition: Condition) -> None:
        RangeDialog(self.window(), condition, self._tick)


class RangeDialog(Question):
    def __init__(
        self, parent: QWidget, condition: Condition, then: Callable[[Condition], object]
    ) -> None:
        super().__init__(parent, "Accept a range", "OK")
        self._condition = condition
        self.low, self.high = (QLineEdit(placeholderText="any") for _ in range(2))
        for box, name, end in (
            (self.low, "At least", condition.span.low),
            (self.high, "At most", condition.span.high),
        ):
            named(box, name, "Leave it empty for no limit.")
            box.setText(f"{end:.12g}" if math.isfinite(end) else "")
            box.textChanged.connect(lambda: self.ok.setEnabled(self._typed() is not None))
        ends = form(self.low, self.high)
        self.ask(lambda: then(self._typed() or condition), label(condition.subject), ends)

    def _typed(self) -> Condition | None:
        lows, highs = (
            readings(box.text()) if box.text().strip() else [unlimited]
            for box, unlimited in ((self.low, -math.inf), (self.high, math.inf))
        )
        if not (lows and highs) or lows[-1] > highs[-1] or Span(lows[-1], highs[-1]) == Span():
            return None
        return self._condition.spanning(Span(lows[-1], highs[-1]))
