"""Tab follows the layout. Qt's own order is that of making, and pages and notices come late."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QSplitter, QWidget


def focus_next(window: QWidget, forward: bool) -> bool:
    widgets = [window, *_inside(window)][:: 1 if forward else -1]
    focused = window.focusWidget()
    after = widgets.index(focused) + 1 if focused in widgets else 0
    if stop := next(filter(_takes_tab, widgets[after:] + widgets[:after]), None):
        reasons = Qt.FocusReason
        stop.setFocus(reasons.TabFocusReason if forward else reasons.BacktabFocusReason)
    return stop is not None


def _takes_tab(widget: QWidget) -> bool:
    is_own = widget.isEnabled() and widget.focusProxy() is None
    return is_own and bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)


def _inside(widget: QWidget) -> Iterator[QWidget]:
    """All that is on show in it, in reading order."""
    children = [child for child in widget.children() if isinstance(child, QWidget)]
    if isinstance(widget, QSplitter):
        children.sort(key=widget.indexOf)
    for child in dict.fromkeys([*_laid_out(widget.layout()), *children]):
        if child.isVisible() and not child.isWindow():
            yield child
            yield from _inside(child)


def _laid_out(layout: QLayout | None) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count())) if layout else ()):
        widget = item.widget()
        yield from [widget] if widget else _laid_out(item.layout())
