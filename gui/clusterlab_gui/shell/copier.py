"""Edit > Copy: whatever the user is looking at."""

from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QTextEdit,
    QWidget,
)

from clusterlab_gui.files.clipboard import copy_as_table
from clusterlab_gui.panels.results.row_figures import row_figures
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.figures import CopyRequests, Figures, HasFigures

_NOTHING = "There is nothing to copy here. Select points, or right-click a table or a chart."


class Copier(CopyRequests):
    """It also serves every right-click Copy in the window."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._workspace = workspace
        self.made.connect(partial(copy_as_table, workspace))

    def copy_figures(self, focus: QWidget | None, page: QWidget | None) -> bool:
        """From the widget with the focus, else the selected rows, else the page on show."""
        if _copied_own_text(focus):
            return True
        shown = self._workspace.shown
        figures = _around(focus) or row_figures(shown, shown.selection.rows) or _within(page)
        if figures is None:
            self._workspace.remarked.emit(_NOTHING)
        else:
            self.made.emit(figures)
        return figures is not None


def _copied_own_text(focus: QWidget | None) -> bool:
    box = focus.findChild(QLineEdit) if isinstance(focus, QAbstractSpinBox) else focus
    has_text = isinstance(box, QTextEdit | QPlainTextEdit) and box.textCursor().hasSelection()
    if isinstance(box, QLabel) and box.hasSelectedText():
        QGuiApplication.clipboard().setText(box.selectedText())
    elif isinstance(box, QLineEdit | QTextEdit | QPlainTextEdit) and (
        has_text or not box.isReadOnly()
    ):
        box.copy()
    else:
        return False
    return True


def _around(widget: QWidget | None) -> Figures | None:
    """Its own, or those of what it is a part of."""
    return None if widget is None else _own(widget) or _around(widget.parentWidget())


def _within(page: QWidget | None) -> Figures | None:
    parts = [page, *page.findChildren(QWidget)] if page else []
    return next(filter(None, map(_own, parts)), None)


def _own(widget: QWidget) -> Figures | None:
    return widget.figures() if isinstance(widget, HasFigures) and widget.isVisible() else None
