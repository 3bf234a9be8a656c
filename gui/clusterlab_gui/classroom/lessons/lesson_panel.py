"""The lesson's column of the window: a page, with the same buttons under every one."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPalette
from PySide6.QtWidgets import QApplication, QLineEdit, QProgressBar, QScrollArea, QWidget

from clusterlab.teaching.lessons.questions import OpenQuestion
from clusterlab_gui.classroom.lessons.answer_controls import ENTER_KEYS
from clusterlab_gui.classroom.lessons.lesson_pages import NamePage, StepPage, SummaryPage
from clusterlab_gui.classroom.lessons.lesson_session import LessonSession
from clusterlab_gui.shell.host import Host
from clusterlab_gui.widgets.controls import Line, button, label, named, restyle, tool_button
from clusterlab_gui.widgets.layouts import column, em, row

_LEAST_WIDTH = 12.5


class LessonPanel(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self.session = session = LessonSession(host)
        self._news: QWidget | None = None
        self.page: NamePage | StepPage | SummaryPage | None = None
        self.title, self.place = Line("heading"), label(role="muted")
        tip = "Close it. Your answers stay."
        self.close_button = tool_button("×", "Close the lesson", tip, session.close)
        self.progress = named(QProgressBar(textVisible=False), "Lesson progress")
        self.progress.setMaximumHeight(em(self, 0.4))
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setAccessibleName("Lesson text")
        self.scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scroller.setBackgroundRole(QPalette.ColorRole.Base)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._lay_out()
        self._reveal = QTimer(self, singleShot=True, interval=30)  # once the page is laid out
        self._reveal.timeout.connect(self._scroll_to_news)
        host.panes.show_lesson(self, False)
        session.moved.connect(self._turn)
        session.moved.connect(host.commands.refresh)
        session.changed.connect(self._present)

    def _lay_out(self) -> None:
        session = self.session
        self.hint = button("Hint", "A nudge toward the answer.", session.show_hint)
        self.reset = button("Reset", "Put the data and settings back for this step.", session.reset)
        self.skip = button("Skip", "Leave this step for later.", lambda: self._move(1))
        self.back = button("Back", "The step before.", lambda: self._move(-1))
        tip = "Check your work, or go on (Ctrl+Enter)."
        self.forward = button("Check", tip, self.advance, "primary")
        heading = row(self.title, self.close_button, grow=self.title)
        progress = row(self.place, self.progress)
        moves = row(self.back, self.forward, spacing=4)
        moves.setStretchFactor(self.back, 1)
        moves.setStretchFactor(self.forward, 2)
        aids = row(self.hint, self.reset, self.skip, spacing=4)
        self.setLayout(column(heading, progress, self.scroller, aids, moves, spacing=4))
        self.setMinimumWidth(em(self, _LEAST_WIDTH))
        self.setAccessibleName("Lesson")

    def advance(self) -> None:
        """Whatever the main button says."""
        session, page = self.session, self.page
        if isinstance(page, NamePage):
            session.confirm_name(page.box.text())
        elif session.done:
            self._move(1)
        elif isinstance(page, StepPage):
            typing = page.isAncestorOf(QApplication.focusWidget() or self)
            session.submit(page.answer.text() if page.answer else "")
            if session.done and typing:
                self.forward.setFocus()
            elif isinstance(page.answer, QLineEdit):
                page.answer.selectAll()  # ready for the next try
        elif following := session.following:
            session.start(following)
        else:
            session.close()

    def toggle_focus(self) -> None:
        """Between the canvas and the lesson's answer box."""
        answer = self.page.answer if isinstance(self.page, StepPage) else None
        answer = self.page.box if isinstance(self.page, NamePage) else answer
        target = answer if answer and answer.isEnabled() else self.forward
        if target.isAncestorOf(QApplication.focusWidget() or self):
            self._host.canvas.setFocus()
        else:
            target.setFocus(Qt.FocusReason.TabFocusReason)
            self._news = answer
            self._scroll_to_news()

    def event(self, event: QEvent) -> bool:
        """Here Space picks and presses; elsewhere it plays the run."""
        overriding = event.type() is QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter, from wherever in the panel has no use of its own for it."""
        if event.key() in ENTER_KEYS:
            aids = self.hint, self.reset, self.skip, self.back
            next((aid for aid in aids if aid.hasFocus()), self.forward).click()
        else:
            super().keyPressEvent(event)

    def _move(self, steps: int) -> None:
        self.session.go_to(self.session.index + steps)

    def _turn(self) -> None:
        session, lesson, step = self.session, self.session.lesson, self.session.step
        self._host.canvas.setFocus()  # so that Space and the arrows drive the run
        self._host.panes.show_lesson(self, lesson is not None)
        if (old := self.scroller.takeWidget()) is not None:
            old.deleteLater()  # one of its buttons may be what led here
        self.page = self._news = None
        if lesson is None:
            return
        if session.naming:
            self.page = NamePage(session, lesson)
        elif step is None:
            self.page = SummaryPage(session, lesson, self._host.saver.save)
        else:
            self.page = StepPage(session, step)
        self.scroller.setWidget(self.page)
        total = len(lesson.steps)
        self.title.setText(lesson.title)
        between = "Before you go on" if session.naming else "The end"
        self.place.setText(f"Step {session.index + 1} of {total}" if step else between)
        self.progress.setMaximum(total)
        self.progress.setValue(session.index)
        self._present()
        self._reveal.stop()
        if isinstance(self.page, NamePage):
            self.page.box.setFocus()

    def _present(self) -> None:
        session, step = self.session, self.session.step
        if session.lesson is None:
            return
        if session.naming:
            word = "Continue"
        elif step is None:
            word = "Next lesson" if session.following else "Close"
        elif session.done:
            word = "Next"
        else:
            word = "Done" if isinstance(step.question, OpenQuestion) else "Check"
        self.forward.setText(word)
        self.forward.setAccessibleName(word)
        saving_leads = isinstance(self.page, SummaryPage) and not session.previewing
        restyle(self.forward, "role", "" if saving_leads else "primary")
        self.hint.setEnabled(step is not None and bool(step.hint) and not session.done)
        self.reset.setEnabled(step is not None)
        self.skip.setEnabled(step is not None and not session.done)
        self.back.setEnabled(session.index > 0 and not session.naming)
        if isinstance(self.page, NamePage | StepPage):
            self._news = self.page.present()
            self.forward.setAccessibleDescription(session.objection)
            self._reveal.start()

    def _scroll_to_news(self) -> None:
        if self._news is not None:
            self.scroller.ensureWidgetVisible(self._news, 0, 8)
