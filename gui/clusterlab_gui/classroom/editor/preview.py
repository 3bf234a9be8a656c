"""The draft, played in the students' own panel. Afterward the window is as it was before."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame

from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.teaching.lessons.lesson import Lesson
from clusterlab_gui.classroom.lessons.lesson_menu import Lessons
from clusterlab_gui.shell.host import Host
from clusterlab_gui.state.notices import Notice, Offer
from clusterlab_gui.widgets.controls import Line, button
from clusterlab_gui.widgets.layouts import row


class Preview(QFrame):
    """The bar over the canvas that leads back."""

    def __init__(self, host: Host, lessons: Lessons) -> None:
        super().__init__()
        self._host, self._lessons = host, lessons
        self._way_back: Callable[[], None] | None = None
        self.setProperty("tone", "NEWS")
        words = Line()
        words.setText("Preview: no answers are kept.")
        self.back = button("Back to writing", "End the preview.", self.end)
        self.setLayout(row(words, self.back, margin=4, grow=words))
        self.hide()
        host.views.add_above(self)
        lessons.session.moved.connect(self._follow)

    def start(self, lesson: Lesson, index: int) -> None:
        """On a project of its own, so that nothing of the user's is asked about or changed."""
        self.end()
        way_back = self._as_it_is()
        self._host.saver.load(Project(Document()))
        self._way_back = way_back
        self.show()
        self._lessons.session.preview(lesson, index)

    def end(self) -> None:
        if self._way_back is not None:
            self._lessons.session.close()

    def _follow(self) -> None:
        if self._way_back is not None and not self._lessons.session.previewing:
            way_back, self._way_back = self._way_back, None
            self.hide()
            if self._lessons.is_open:  # the user has opened a project that is in a lesson
                offer = Offer("Bring it back", partial(self._host.saver.after_asking, way_back))
                message = "What was in the window before the preview has been put aside."
                self._host.workspace.tell(Notice(message, offers=(offer,), lasting=True))
            else:
                way_back()

    def _as_it_is(self) -> Callable[[], None]:
        host, workspace = self._host, self._host.workspace
        load, history, shown = host.saver.way_back(), workspace.history, workspace.shown
        live, cursor, tool = workspace.live, workspace.cursor, host.toolbox.current
        tab, chart = host.views.title, host.charts.title if host.charts.isVisible() else ""

        def restore() -> None:
            load()
            if self._lessons.is_open:  # the project's own bookmark has opened it
                self._lessons.session.close()
            workspace.history = history
            if live:
                workspace.seek(cursor)
            workspace.select(shown.selection.rows)
            workspace.set_display(**{**vars(shown.display), "theme": workspace.shown.display.theme})
            host.charts.turn_to(chart)
            host.views.turn_to(tab)
            host.toolbox.choose(tool)
            host.commands.refresh()

        return restore
