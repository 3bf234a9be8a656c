"""The bar above the canvas that asks, answers and keeps the score."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent

from clusterlab_gui.shell.notice_line import TintedBar
from clusterlab_gui.state.notices import Tone
from clusterlab_gui.widgets.controls import button, label, named, tool_button
from clusterlab_gui.widgets.layouts import em, empty_out, row

Choices = Mapping[tuple[int, str], Callable[[], object]]
"""(cluster, title) -> what choosing it does."""


class GuessBar(TintedBar):
    def __init__(self, step: Callable[[], None], leave: Callable[[], None]) -> None:
        super().__init__()
        self.text, self.score = label(wrap=True), label(role="heading")
        self.text.setAccessibleName("Question")
        named(self.score, "Score", "Good guesses, out of all that you made.")
        self.skip = button("Skip", "Take the step without a guess (Right).", step)
        self.close_button = tool_button("×", "Turn off Guess first", act=leave)
        self.choices = row(spacing=3)
        self._offered: list[tuple[int, str]] = []
        self.lay_out(self.text, self.choices, self.skip, self.score, self.close_button)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.FontChange):
            # Room for a long text, so that the canvas stays put between question and answer.
            self.setMinimumHeight(em(self, 3) + 8)
        return super().event(event)

    def present(self, text: str, tone: Tone, choices: Choices, asking: bool) -> None:
        self.text.setText(text)
        self.skip.setVisible(asking)
        self.set_tone(tone)
        if list(choices) != self._offered:
            self._offered = list(choices)
            empty_out(self.choices)
            for (cluster, title), choose in choices.items():
                self.choices.addWidget(named(button(str(cluster), "", choose), title))
