"""What a step asks, and how the answer is marked."""

from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFormLayout, QWidget

from clusterlab.teaching.authoring.draft import Values, as_typed, merged
from clusterlab.teaching.lessons.computed_answers import ANSWER_SOURCES
from clusterlab_gui.classroom.editor.draft_session import DraftSession
from clusterlab_gui.classroom.editor.text_boxes import TextBox
from clusterlab_gui.dialogs.prompts import form
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import Chooser
from clusterlab_gui.widgets.layouts import column
from clusterlab_gui.widgets.number_box import NumberBox

_KINDS = {
    "": "No question",
    "answer": "A number",
    "answer_from": "A number from the student's own result",
    "choices": "A choice",
    "ask": "The student's own words",
}
"""By the key that marks each in a file."""


class QuestionPage(QWidget):
    """The boxes of other kinds keep what was typed in them, until another step is on show."""

    def __init__(self, workspace: Workspace, session: DraftSession) -> None:
        super().__init__()
        self._workspace, self._session = workspace, session
        write = self._write
        self.kind = Chooser("Kind of question", "How the student answers.", write)
        self.ask = TextBox("Question", "The question, as the student reads it.", write)
        self.choices = TextBox("Choices", "The choices, one on each line.", write, lines=3)
        self.right = Chooser("Right choice", "The one that earns the mark.", write)
        self.answer = NumberBox("Answer", "The number that earns the mark.", write)
        self.source = Chooser("Answer is", "It is read from each student's finished run.", write)
        self.column = Chooser("Column", "The column whose mean is asked for.", write)
        self.within = NumberBox("Give or take", "How far off an answer may be.", write, (0, 1e100))
        self._form = form(self.right, self.answer, self.source, self.column, self.within)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for box in (self.answer, self.within):
            box.setKeyboardTracking(True)  # a click on a button does not end the typing
        self.setLayout(column(self.kind, self.ask, self.choices, self._form, None))
        session.turned.connect(self._fill)

    def _fill(self) -> None:
        question = self._session.step.part("question") if self._session.step else {}
        kind = next((key for key in ("choices", *_KINDS) if key in question), "")
        self.kind.offer(_KINDS, kind)
        self.ask.put(question.get("ask", ""))
        self.choices.put("\n".join(" ".join(own.split()) for own in question.get("choices", ())))
        for box, value in (
            (self.answer, question["answer"] if kind == "answer" else 0),
            (self.within, question.get("within", 0)),
        ):
            with QSignalBlocker(box):  # what was being typed was for the last step
                box.clearFocus()
            box.put(value)
        titles = {name: source.title for name, source in ANSWER_SOURCES.items()}
        self.source.offer(titles, question.get("answer_from"), titles)
        right = " ".join(question.get("answer", "").split()) if kind == "choices" else ""
        self._offer(right, question.get("column", ""))

    def _write(self, _: object) -> None:
        right, lines = self.right.value, self._lines()
        # The right choice stays so while its words are being changed.
        if right and right not in lines and len(lines) == self.right.count() - 1:
            right = lines[self.right.currentIndex() - 1]
        self._offer(right, self.column.value)
        self._session.write(question=self._question())

    def _lines(self) -> list[str]:
        lines = self.choices.toPlainText().splitlines()
        return [" ".join(line.split()) for line in lines if line.strip()]

    def _offer(self, right: str, name: str) -> None:
        table, kind = self._workspace.document.dataset.source, self.kind.value
        numbers = [own.name for own in table.columns if own.values is not None]
        self.column.offer({"": "Pick one"} | {own: own for own in [*numbers, name] if own}, name)
        self.right.offer({"": "Pick one"} | {own: own for own in self._lines()}, right)
        self.ask.setVisible(bool(kind))
        self.choices.setVisible(kind == "choices")
        is_computed = kind == "answer_from"
        self.within.setSpecialValueText("only rounding" if is_computed else "")
        for control, is_shown in {
            self.right: kind == "choices",
            self.answer: kind == "answer",
            self.source: is_computed,
            self.column: is_computed and ANSWER_SOURCES[self.source.value].needs_column,
            self.within: is_computed or kind == "answer",
        }.items():
            self._form.setRowVisible(control, is_shown)

    def _question(self) -> Values:
        question: dict[str, Any] = {"ask": self.ask.toPlainText()}
        match self.kind.value:
            case "":
                return {}
            case "ask":
                return question
            case "choices":
                answer = merged({}, {"answer": self.right.value})
                return question | {"choices": self._lines()} | answer
            case "answer":
                question["answer"] = as_typed(self.answer.value())
            case _:
                question["answer_from"] = self.source.value
                if ANSWER_SOURCES[self.source.value].needs_column:
                    question["column"] = self.column.value
        return question | merged({}, {"within": as_typed(self.within.value()) or None})
