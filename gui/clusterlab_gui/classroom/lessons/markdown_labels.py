"""A lesson's Markdown on screen."""

import re
from typing import TypeVar

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

from clusterlab_gui.widgets.controls import label
from clusterlab_gui.widgets.layouts import column, em
from clusterlab_gui.widgets.mac import local_keys

W = TypeVar("W", bound=QWidget)
_DIALECT = (
    QTextDocument.MarkdownFeature.MarkdownDialectGitHub
    | QTextDocument.MarkdownFeature.MarkdownNoHTML
)


class MarkdownLabel(QLabel):
    """HTML is shown as text and links do nothing. The lesson reader has refused any picture."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        never_widen(self)
        self._markdown = ""

    def put(self, markdown: str) -> None:
        self._markdown = markdown
        document = QTextDocument(defaultFont=self.font())
        document.setMarkdown(local_keys(_keeping_products(markdown)), _DIALECT)
        self._narrow_lists(document)
        self.setText(document.toHtml())
        self.setAccessibleName(document.toPlainText())
        self.setVisible(bool(markdown))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.FontChange and self._markdown:
            self.put(self._markdown)  # the HTML names its font
        super().changeEvent(event)

    def _narrow_lists(self, document: QTextDocument) -> None:
        """Qt indents a list by 40 pixels, which is a sixth of the panel."""
        for number in range(document.blockCount()):
            block = document.findBlockByNumber(number)
            if (items := block.textList()) is not None:
                layout = block.blockFormat()
                layout.setLeftMargin(em(self, 1.4) * items.format().indent() - 40)
                QTextCursor(block).setBlockFormat(layout)


class Note(QFrame):
    """A tinted box, with a heading so that its color is not the only sign."""

    def __init__(self, tone: str) -> None:
        super().__init__()
        self.setProperty("tone", tone)
        self.heading, self.body = never_widen(label(role="heading", wrap=True)), MarkdownLabel()
        self.setLayout(column(self.heading, self.body, spacing=2, margin=6))

    def put(self, heading: str, markdown: str = "") -> None:
        self.heading.setText(heading)
        self.body.put(markdown)
        self.setVisible(bool(heading))


def _keeping_products(markdown: str) -> str:
    """Markdown would take the stars of 2*x*y for italics. In `code` they are safe already."""
    return re.sub(r"(`[^`]*`)|(?<=[\w)])\*(?=[\w(])", lambda found: found[1] or r"\*", markdown)


def never_widen(text: W) -> W:
    """A long word in a lesson must not push the canvas aside."""
    policy = text.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    text.setSizePolicy(policy)
    return text
