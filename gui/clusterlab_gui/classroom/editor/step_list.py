"""The draft's steps, each with its verdict, and the buttons that add, move and delete them."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QWidget

from clusterlab.teaching.authoring.draft_lessons import omissions
from clusterlab.teaching.authoring.solving.walkthrough import Verdict
from clusterlab.teaching.lessons.lesson import step_name
from clusterlab_gui.classroom.editor.draft_session import DraftSession
from clusterlab_gui.classroom.editor.live_verdicts import LiveVerdicts
from clusterlab_gui.dialogs.prompts import choose
from clusterlab_gui.widgets.controls import button, icon_button, named
from clusterlab_gui.widgets.layouts import column, row

_LINES = (2, 5)


class StepList(QWidget):
    def __init__(self, session: DraftSession, verdicts: LiveVerdicts) -> None:
        super().__init__()
        self._session, self._verdicts = session, verdicts
        self.lines = named(QListWidget(), "Steps", "Pick one to see and change it.")
        self.lines.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.lines.currentRowChanged.connect(lambda row: session.go_to(row))
        tip = "Make a step that begins as the window is now."
        self.add = button("Add as step", tip, session.add, "primary")
        self.up = icon_button("Move up", "Make the step come earlier.", partial(session.move, -1))
        self.down = icon_button("Move down", "Make the step come later.", partial(session.move, 1))
        self.up.setText("↑")
        self.down.setText("↓")
        self.delete = button("Delete", "Take the step out of the lesson.", self._ask_to_delete)
        buttons = row(self.add, self.up, self.down, self.delete, spacing=4, grow=self.add)
        self.setLayout(column(self.lines, buttons, spacing=4))
        verdicts.changed.connect(self._present)

    def _present(self) -> None:
        steps, index, lines = self._session.draft.steps, self._session.index, self.lines
        with QSignalBlocker(lines):
            while lines.count() > len(steps):
                lines.takeItem(0)
            lines.addItems([""] * (len(steps) - lines.count()))
            unfinished = {omission.step for omission in omissions(self._session.draft)}
            for at, (step, verdict) in enumerate(zip(steps, self._verdicts.of_steps, strict=True)):
                lead, mark = "↳ " * step.carries_on, _mark(verdict, at in unfinished)
                lines.item(at).setText(f"{mark} {at + 1}. {lead}{step.title[:200]}")
            if steps:
                shown = min(max(len(steps), _LINES[0]), _LINES[1])
                lines.setFixedHeight(shown * lines.sizeHintForRow(0) + 2 * lines.frameWidth())
                lines.setCurrentRow(index)
        for part in (lines, self.up, self.down, self.delete):
            part.setVisible(bool(steps))
        self.up.setEnabled(index > 0)
        self.down.setEnabled(index < len(steps) - 1)

    def _ask_to_delete(self) -> None:
        if (step := self._session.step) is not None:
            question = f"Delete {step_name(self._session.index, step.title)}?"
            choose(self.window(), question, {"Delete": self._session.remove})


def _mark(verdict: Verdict | None, is_unfinished: bool) -> str:
    if verdict is None:
        return "…"
    return "✗" if verdict.fault else "✎" if is_unfinished else "?" if verdict.doubt else "✓"
