"""The controls in which a question is answered."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QRadioButton, QSizePolicy, QWidget

from clusterlab.teaching.lessons.questions import ChoiceQuestion, OpenQuestion, Question
from clusterlab_gui.classroom.lessons.markdown_labels import never_widen
from clusterlab_gui.widgets.controls import label, named
from clusterlab_gui.widgets.layouts import column, em, row

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_FOCUS_RING = """
QRadioButton { border: 1px solid transparent; }
QRadioButton:focus { border: 1px dashed palette(text); }
"""


class Choice(QRadioButton):
    """Its words wrap, which a radio button's own do not."""

    def __init__(self, words: str) -> None:
        super().__init__()
        named(self, words, "Pick this answer, then press Check.")
        self.words = words
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setStyleSheet(_FOCUS_RING)
        text = never_widen(label(words, wrap=True))
        text.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(layout := row(text))
        layout.setContentsMargins(em(self, 1.3), 1, 0, 1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.setChecked(True)  # the key then goes on to the panel, which checks the answer
        super().keyPressEvent(event)

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def sizeHint(self) -> QSize:
        return QSize(em(self, 4), em(self, 1.2))


class Choices(QWidget):
    def __init__(self, question: ChoiceQuestion, given: str) -> None:
        super().__init__()
        self.buttons = [Choice(words) for words in question.choices]
        self.setLayout(column(*self.buttons, spacing=3))
        for choice in self.buttons:
            choice.setChecked(choice.words == given)
        self.setFocusProxy(next((c for c in self.buttons if c.isChecked()), self.buttons[0]))

    def text(self) -> str:
        return next((choice.words for choice in self.buttons if choice.isChecked()), "")


class OwnWords(QPlainTextEdit):
    def __init__(self, given: str, typed: Callable[[str], object]) -> None:
        super().__init__(given, tabChangesFocus=True, placeholderText="A sentence or two")
        named(self, "Your answer", "In your own words. It is saved with the project.")
        self.setFixedHeight(em(self, 5.5))
        self.textChanged.connect(lambda: typed(self.text()))

    def text(self) -> str:
        return self.toPlainText()


AnswerBox = Choices | QLineEdit | OwnWords


def answer_box(question: Question, given: str, typed: Callable[[str], object]) -> AnswerBox:
    if isinstance(question, ChoiceQuestion):
        return Choices(question, given)
    if isinstance(question, OpenQuestion):
        return OwnWords(given, typed)
    box = QLineEdit(given, placeholderText="A number", maxLength=40)
    return named(box, "Your answer", "Type a number, then press Enter.")
