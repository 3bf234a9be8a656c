"""The lesson's title, and behind More what it is about and how long it takes."""

from PySide6.QtWidgets import QWidget

from clusterlab_gui.classroom.editor.draft_session import DraftSession
from clusterlab_gui.classroom.editor.text_boxes import line_box, put_line
from clusterlab_gui.dialogs.prompts import form
from clusterlab_gui.widgets.controls import more_button
from clusterlab_gui.widgets.layouts import column, holder, row
from clusterlab_gui.widgets.number_box import NumberBox


class LessonDetails(QWidget):
    def __init__(self, session: DraftSession) -> None:
        super().__init__()
        self._session, describe = session, session.describe
        tip = "Students' answers are filed under it."
        self.title = line_box("Lesson title", tip, lambda text: describe(title=text))
        self.about = line_box("About", "The lesson in a line.", lambda text: describe(about=text))
        self.about.setPlaceholderText("The lesson in a line")
        self.minutes = NumberBox(
            "Minutes",
            "About how long it takes.",
            lambda minutes: describe(minutes=minutes or None),
            (0, 999),
            whole=True,
        )
        self.minutes.setSpecialValueText("not said")
        self.minutes.setKeyboardTracking(True)
        rare = holder(fields := form(self.about, self.minutes))
        fields.setContentsMargins(0, 0, 0, 0)
        rare.hide()
        self.more = more_button("What the lesson is about, and its length.", rare.setVisible)
        self.setLayout(column(row(self.title, self.more, grow=self.title), rare))
        session.turned.connect(self._fill)

    def _fill(self) -> None:
        values = self._session.draft.values
        put_line(self.title, values.get("title", ""))
        put_line(self.about, values.get("about", ""))
        self.minutes.put(values.get("minutes", 0))
