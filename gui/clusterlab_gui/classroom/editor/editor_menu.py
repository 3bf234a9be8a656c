"""The command that opens the lesson editor, which is built on first use."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from clusterlab_gui.classroom.editor.draft_at_risk import DraftAtRisk
from clusterlab_gui.classroom.lessons.lesson_menu import Lessons
from clusterlab_gui.files.autosave import Autosave
from clusterlab_gui.shell.actions import Command
from clusterlab_gui.shell.host import Host

if TYPE_CHECKING:
    from clusterlab_gui.classroom.editor.editor_panel import EditorPanel


class LessonEditor:
    def __init__(self, host: Host, lessons: Lessons) -> None:
        self._host, self._lessons = host, lessons
        self.panel: EditorPanel | None = None
        self.autosave = Autosave(host.workspace, DraftAtRisk(host.workspace, self._built))
        tip = "Make a lesson of your own from what you set up in the window, or change one."
        host.commands.add({"lesson_write": Command("&Write a lesson", self.open, tip)})
        host.menus.learn.insertAction(host.commands["lesson_show"], host.commands["lesson_write"])

    def open(self) -> None:
        self._built().open()

    def _built(self) -> EditorPanel:
        from clusterlab_gui.classroom.editor.editor_panel import EditorPanel

        if self.panel is None:
            self.panel = EditorPanel(self._host, self._lessons)
            self.panel.session.changed.connect(self.autosave.schedule)
            self.panel.files.changed.connect(self.autosave.schedule)
        return self.panel

    def holds_up(self, closing: Callable[[], object]) -> bool:
        """True if there is a question first. `closing` then follows its answer."""
        if self.panel is None:
            return False
        self.panel.preview.end()  # the project that it put aside may not be saved either
        if is_modified := self.panel.files.modified:
            self.panel.leave(closing)
        return is_modified
