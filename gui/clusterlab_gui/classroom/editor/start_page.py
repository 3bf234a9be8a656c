"""How the window stands when a step begins."""

from PySide6.QtWidgets import QWidget

from clusterlab.teaching.authoring.draft import merged
from clusterlab.teaching.authoring.setup_words import describe_setup, describe_show
from clusterlab.teaching.lessons.lesson import TOOLS
from clusterlab_gui.classroom.editor.draft_session import DraftSession
from clusterlab_gui.classroom.lessons.markdown_labels import never_widen
from clusterlab_gui.widgets.controls import Chooser, button, checkbox, label
from clusterlab_gui.widgets.layouts import column, row

_CARRYING_ON = "The student goes on with what they have made."


class StartPage(QWidget):
    def __init__(self, session: DraftSession) -> None:
        super().__init__()
        self._session = session
        self.summary = never_widen(label(wrap=True))
        self.reset = button("Show it", "Put the window back to this start.", session.reset)
        tip = "Make the step begin as the window is now."
        self.retake = button("Use the window", tip, session.retake)
        self.carries_on = checkbox("Carry on from the step before", _CARRYING_ON, session.carry_on)
        self.own_data = checkbox(
            "Each student gets their own data",
            "It is drawn from their name: a new sample of this shape, or 4 in 5 of a table's rows.",
            session.give_own_data,
        )
        self.tool = Chooser("Tool in hand", "The tool that the student begins with.", self._hand)
        tool = row(label("Tool in hand", "muted"), self.tool, grow=self.tool)
        parts = self.summary, row(self.reset, self.retake), self.carries_on, self.own_data, tool
        self.setLayout(column(*parts, None, spacing=8))
        session.changed.connect(self._present)

    def _hand(self, tool: str) -> None:
        if (step := self._session.step) is not None:
            self._session.write(show=merged(step.part("show"), {"tool": tool != TOOLS[0] and tool}))

    def _present(self) -> None:
        session = self._session
        if (step := session.step) is None:
            return
        setup = session.draft.steps[session.draft.first_of(session.index)].setup
        start = _CARRYING_ON if step.carries_on else describe_setup(setup)
        self.summary.setText(f"{start} {describe_show(step.part('show'))}".strip())
        self.carries_on.setChecked(step.carries_on)
        self.carries_on.setEnabled(session.index > 0)
        self.own_data.setChecked(bool(setup.get("per_student")))
        self.own_data.setEnabled(not step.carries_on and not setup.get("blank"))
        self.tool.offer({tool: tool for tool in TOOLS}, step.part("show").get("tool"))
