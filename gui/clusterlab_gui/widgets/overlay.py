"""A bar that lies over a widget without moving it."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from clusterlab_gui.widgets.layouts import column

_INSET = 4


class Overlaid(QWidget):
    def __init__(self, content: QWidget, bar: QWidget) -> None:
        super().__init__()
        self._bar, self._is_over = bar, True
        self.setLayout(column(content))
        bar.setParent(self)
        bar.installEventFilter(self)
        self.installEventFilter(self)

    def set_over(self, is_over: bool) -> None:
        """Over the top of the content, or else in room of its own under it."""
        self._is_over = is_over
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kinds = QEvent.Type
        if event.type() in (kinds.LayoutRequest, kinds.Resize, kinds.Show, kinds.Hide):
            self._place()
        return False

    def _place(self) -> None:
        bar, inset = self._bar, _INSET * self._is_over
        width = self.width() - 2 * inset
        height = bar.heightForWidth(width) if bar.hasHeightForWidth() else bar.sizeHint().height()
        if bar.isVisible():  # Qt loses a resize that is made while it is about to show a widget
            top = inset if self._is_over else self.height() - height
            bar.setGeometry(inset, top, width, height)
            bar.raise_()
        under = 0 if self._is_over or bar.isHidden() else height + _INSET
        self.setContentsMargins(0, 0, 0, under)
