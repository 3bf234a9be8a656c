"""What the panel scrolls through: the student's name, one step, or the summary at the end."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton, QWidget

from clusterlab.base.wording import count, shortened
from clusterlab.teaching.lessons.checks import OTHER_DATA
from clusterlab.teaching.lessons.lesson import Lesson, Step
from clusterlab.teaching.lessons.personal_data import plain_name
from clusterlab_gui.classroom.lessons.answer_controls import AnswerBox, answer_box
from clusterlab_gui.classroom.lessons.lesson_session import LessonSession
from clusterlab_gui.classroom.lessons.markdown_labels import MarkdownLabel, Note, never_widen
from clusterlab_gui.widgets.controls import button, label, literal, named
from clusterlab_gui.widgets.layouts import column, row

_LONGEST_TITLE = 32


class StepPage(QWidget):
    def __init__(self, session: LessonSession, step: Step) -> None:
        super().__init__()
        self._session, self._step = session, step
        self.name = NameBox(session)
        self.text, self.question = MarkdownLabel(), MarkdownLabel()
        self.task = label(role="muted", wrap=True)
        self.objection, self.hint, self.takeaway = Note("CAUTION"), Note("NEWS"), Note("NEWS")
        self.answer: AnswerBox | None = None
        self.other_data = Note("CAUTION")
        parts = [
            self.other_data,
            self.name,
            _heading(step.title),
            self.text,
            self.task,
            self.question,
        ]
        if step.question is not None:
            self.answer = answer_box(step.question, session.work.answer, session.draft)
            self.answer.setAccessibleDescription(step.question.ask)
            parts.append(self.answer)
        notes = self.objection, self.hint, self.takeaway
        self.setLayout(column(*parts, *notes, None, spacing=7, margin=8))
        self.name.setVisible(session.index == 0 and not session.previewing)
        self.text.put(step.text)
        self.question.put(step.question.ask if step.question else "")

    def present(self) -> QWidget | None:
        """Returns the note that the student should see, if there is one."""
        session, step = self._session, self._step
        self.task.setVisible(step.check is not None and not session.done)
        self.task.setText("✓ Task done" if session.work.checked else "○ Task still to do")
        self.other_data.put(OTHER_DATA if session.has_other_data else "")
        self.objection.put("" if session.done or session.has_other_data else session.objection)
        hinting = session.hinted and step.hint and not session.done
        self.hint.put("Hint" if hinting else "", step.hint)
        praise = "✓ Right" if step.marked_question else "✓ Done"
        asks = step.check is not None or step.question is not None
        self.takeaway.put(praise if session.done and (asks or step.takeaway) else "", step.takeaway)
        if self.answer is not None and step.marked_question:
            self.answer.setEnabled(not session.done)
        notes = self.other_data, self.takeaway, self.hint, self.objection
        return next((note for note in notes if not note.isHidden()), None)


class SummaryPage(QWidget):
    def __init__(self, session: LessonSession, lesson: Lesson, save: Callable[[], object]) -> None:
        super().__init__()
        left, steps = session.steps_left(lesson), lesson.steps
        score = f"{len(steps) - len(left)} of {len(steps)} steps done"
        self.verdict = _heading(score if left else "✓ Lesson complete")
        self.unfinished = [
            _way_to(index, steps[index], partial(session.go_to, index)) for index in left
        ]
        advice = label(
            "To hand your answers in, put your name on them and save the project. "
            "One project holds every lesson that you do in it.",
            wrap=True,
        )
        self.name = NameBox(session)
        tip = "Keep your answers in a file (Ctrl+S)."
        self.save = button("Save the project", tip, save, "primary")
        parts = [self.verdict, *self.unfinished]
        parts += [] if session.previewing else [advice, self.name, self.save]
        if (following := session.following) is not None:
            parts.append(never_widen(label(f"Up next: {following.title}", "muted", wrap=True)))
        self.setLayout(column(*parts, None, spacing=7, margin=8))


class NamePage(QWidget):
    """It comes before any data that are drawn from the name."""

    def __init__(self, session: LessonSession, lesson: Lesson) -> None:
        super().__init__()
        self._session, self.box = session, _name_edit(session)
        self.objection, self.caution = Note("CAUTION"), Note("CAUTION")
        self.box.textEdited.connect(self.present)
        why = (
            "This lesson gives you your own data"
            if lesson.per_student
            else "Another lesson has given you your own data"
        )
        about = label(
            f"{why}, made from your name. Type it in full, as it is on the class list.", wrap=True
        )
        parts = _heading("Your name"), never_widen(about), self.box, self.objection, self.caution
        self.setLayout(column(*parts, None, spacing=7, margin=8))

    def present(self) -> QWidget | None:
        coursework, typed = self._session.coursework, plain_name(self.box.text())
        self.objection.put("" if typed else self._session.objection)
        at_stake = coursework.steps_on_own_data if typed != plain_name(coursework.student) else 0
        self.caution.put(
            "Another name gives other data" if at_stake else "",
            f"Your work on {count(at_stake, 'step')} would no longer count. "
            "You would do it again, on the new data.",
        )
        return None


class NameBox(QWidget):
    def __init__(self, session: LessonSession) -> None:
        super().__init__()
        self.box = _name_edit(session)
        self.box.setReadOnly(session.name_is_fixed)
        self.box.setCursorPosition(0)
        self.box.textEdited.connect(session.sign)
        self.change = button("Change…", "Your own data follow your name.", session.ask_for_name)
        self.setLayout(row(label("Your name", "muted"), self.box, self.change))
        self.change.setVisible(session.name_is_fixed)


def _way_to(index: int, step: Step, go: Callable[[], object]) -> QPushButton:
    words = f"Step {index + 1}: {literal(shortened(step.title, _LONGEST_TITLE))}"
    return never_widen(button(words, "Go back to it. It is still to do.", go))


def _name_edit(session: LessonSession) -> QLineEdit:
    tip = "It is saved with your answers, for your instructor."
    return named(QLineEdit(session.coursework.student, maxLength=200), "Your name", tip)


def _heading(text: str) -> QLabel:
    return never_widen(label(text, "heading", wrap=True))
