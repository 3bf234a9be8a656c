"""What a table or a chart offers for copying, and how it asks its window to copy that."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QContextMenuEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

Lines = Sequence[Sequence[str | float | None]]
"""The header, and then each line of cells."""


@dataclass(frozen=True)
class Figures:
    what: str
    """To follow "Copied" in the status bar."""
    columns: Callable[[], Iterable[tuple[str, Any]]]
    """Each title with its cells: a list or a polars Series. A worker calls it."""

    @classmethod
    def of_lines(cls, what: str, lines: Lines) -> "Figures | None":
        """None if there is only a header."""

        def columns() -> Iterable[tuple[str, Any]]:
            return ((str(title), cells) for title, *cells in zip(*lines, strict=True))

        return cls(what, columns) if len(lines) > 1 else None


@runtime_checkable
class HasFigures(Protocol):
    def figures(self) -> Figures | None:
        """None while it has none."""


class CopyRequests(QObject):
    """A window has one as its child. It hears from all that is in the window or its dialogs."""

    made = Signal(Figures)


def copy_from(widget: QWidget) -> None:
    owner: QObject | None = widget
    while owner is not None and owner.findChild(CopyRequests) is None:
        owner = owner.parent()
    requests = owner.findChild(CopyRequests) if owner else None
    if requests and isinstance(widget, HasFigures) and (figures := widget.figures()):
        requests.made.emit(figures)


def add_copy(menu: QMenu, widget: QWidget, text: str = "Copy") -> QAction:
    """The key is only named: a second action that had it would make it ambiguous."""
    keys = QKeySequence(QKeySequence.StandardKey.Copy)
    shown = keys.toString(QKeySequence.SequenceFormat.NativeText)
    return menu.addAction(f"{text}\t{shown}", lambda: copy_from(widget))


def offer_copy(widget: QWidget, event: QContextMenuEvent, text: str = "Copy the figures") -> None:
    """A context menu with nothing else in it."""
    menu = QMenu(widget)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    has_any = isinstance(widget, HasFigures) and widget.figures() is not None
    add_copy(menu, widget, text).setEnabled(has_any)
    menu.popup(event.globalPos())
