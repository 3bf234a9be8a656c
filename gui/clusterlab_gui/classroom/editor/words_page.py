"""What a step says: its title, text, hint and takeaway."""

from PySide6.QtWidgets import QWidget

from clusterlab_gui.classroom.editor.draft_session import DraftSession
from clusterlab_gui.classroom.editor.text_boxes import TextBox, line_box, put_line
from clusterlab_gui.widgets.controls import label
from clusterlab_gui.widgets.layouts import column, row

_TEXTS = {
    "text": ("Text", "What the student reads. Stars make words **bold** or *italic*."),
    "hint": ("Hint", "Shown on request, and after a wrong answer."),
    "takeaway": ("Takeaway", "Shown once the step is done."),
}


class WordsPage(QWidget):
    def __init__(self, session: DraftSession) -> None:
        super().__init__()
        self._session = session
        tip = "Students' answers are filed under it."
        self.title = line_box("Step title", tip, lambda text: session.write(title=text))
        self.boxes = {key: self._box(key) for key in _TEXTS}
        text, hint, takeaway = self.boxes.values()
        parts = [label("Hint", "muted"), hint, label("Takeaway", "muted"), takeaway]
        title = row(label("Title", "muted"), self.title)
        self.setLayout(column(title, text, *parts, spacing=3, grow=text))
        session.turned.connect(self._fill)

    def _box(self, key: str) -> TextBox:
        name, tip = _TEXTS[key]
        return TextBox(name, tip, lambda text: self._session.write(**{key: text}))

    def _fill(self) -> None:
        if (step := self._session.step) is not None:
            put_line(self.title, step.title)
            for key, box in self.boxes.items():
                box.put(step.values.get(key, ""))
