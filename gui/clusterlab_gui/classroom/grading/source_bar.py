"""Which lesson, and which folder."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFileDialog, QGridLayout, QWidget

from clusterlab.teaching.lessons import SUFFIX
from clusterlab.teaching.lessons.library import built_in
from clusterlab_gui.dialogs.prompts import ask_to_open
from clusterlab_gui.state.preferences import preferences
from clusterlab_gui.widgets.controls import Chooser, Line, button, label

_NO_LESSON = {"": "Choose a lesson"}


class SourceBar(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.folder: Path | None = None
        self._options = {str(n): f"{n}. {own.title}" for n, own in enumerate(built_in(), start=1)}
        tip = "Your own copy of the lesson is the key, never the one in a student's file."
        self.lessons = Chooser("Lesson", tip, self.choose_lesson)
        self.lessons.offer(_NO_LESSON | self._options, "")
        self.lesson_button = button("Lesson file…", "A lesson that you wrote.", self._ask_lesson)
        self._folder_name = Line("muted")
        self._folder_name.setText("None chosen yet")
        tip = "The projects that students handed in. Its subfolders count."
        self.folder_button = button("Folder…", tip, self._ask_folder)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setColumnStretch(1, 1)
        for line, parts in enumerate(
            [
                (label("Lesson"), self.lessons, self.lesson_button),
                (label("Handed in"), self._folder_name, self.folder_button),
            ]
        ):
            for place, part in enumerate(parts):
                layout.addWidget(part, line, place)

    @property
    def lesson(self) -> str:
        """As `find_lesson` takes it; empty if none is chosen."""
        return str(self.lessons.value)

    def choose_lesson(self, name: str) -> None:
        if name:
            if name not in self._options:
                self._options = {name: name, **self._options}
            self.lessons.offer(self._options, name)
            self.changed.emit()

    def _ask_lesson(self) -> None:
        def take(path: Path) -> None:
            self.choose_lesson(str(path))

        ask_to_open(self, "The lesson to grade by", [SUFFIX], take)

    def _ask_folder(self) -> None:
        def take() -> None:
            self.folder = Path(dialog.selectedFiles()[0])
            self._folder_name.setText(str(self.folder))
            self.changed.emit()

        start = str(self.folder or preferences().value("folder", ""))
        dialog = QFileDialog(self, "The folder to grade", start)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.accepted.connect(take)
        dialog.open()
