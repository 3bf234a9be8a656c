"""Whether the step on show can be done, and how."""

from PySide6.QtWidgets import QFrame

from clusterlab.base.wording import shortened
from clusterlab.teaching.authoring.solving.walkthrough import Verdict
from clusterlab_gui.classroom.editor.draft_session import DraftSession
from clusterlab_gui.classroom.editor.live_verdicts import LiveVerdicts
from clusterlab_gui.classroom.lessons.markdown_labels import never_widen
from clusterlab_gui.widgets.controls import button, label, restyle
from clusterlab_gui.widgets.layouts import column

_MOST_LETTERS = 300


class VerdictNote(QFrame):
    def __init__(self, session: DraftSession, verdicts: LiveVerdicts) -> None:
        super().__init__()
        self._session, self._verdicts = session, verdicts
        self.words = never_widen(label(wrap=True))
        self.again = button("Try the steps", "Look for a way to do each.", verdicts.resume, "link")
        self.setLayout(column(self.words, self.again, spacing=2, margin=6))
        verdicts.changed.connect(self._present)

    def _present(self) -> None:
        step, is_halted = self._session.step, self._verdicts.is_halted
        verdict = self._verdicts.of_steps[self._session.index] if step else Verdict()
        if verdict is None:
            words = "This step was not tried." if is_halted else "Trying this step…"
        else:
            words = _sentence(verdict)
        self.words.setText(shortened(words, _MOST_LETTERS))
        self.again.setVisible(is_halted)
        restyle(self, "tone", "CAUTION" if verdict and (verdict.fault or verdict.doubt) else "NEWS")
        self.setVisible(bool(words) or is_halted)


def _sentence(verdict: Verdict) -> str:
    if verdict.fault:
        return f"✗ A fault in this step: {verdict.fault}"
    if verdict.doubt:
        return f"Not proved, so try it in Preview: {verdict.doubt}"
    way = f"✓ It can be done: {verdict.way}. " * bool(verdict.way)
    return (way + f"The answer is {verdict.answer}." * bool(verdict.answer)).strip()
