"""What stands to the left of the views, and to the right."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from clusterlab_gui.widgets.layouts import SideScroll, column, em, holder


class _Figures(QSplitter):
    def sizeHint(self) -> QSize:
        """A panel of wrapped text scrolls as soon as its parts cannot have this."""
        return QSize(super().sizeHint().width(), self.minimumSizeHint().height())


class SidePanels:
    def __init__(self, method: QWidget, summary: QWidget, legend: QWidget, charts: QWidget) -> None:
        self._legend, self._left_column = legend, column(method, spacing=8)
        self._figures = _Figures(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        self._figures.addWidget(charts)
        self.place_legend(on_the_left=False)
        self.left = SideScroll(holder(self._left_column))
        self.right = SideScroll(
            holder(column(summary, self._figures, spacing=8, grow=self._figures))
        )

    def place_legend(self, on_the_left: bool) -> None:
        """Beside a lesson it is under the method, so that most steps need no fourth column."""
        if on_the_left:
            self._left_column.addWidget(self._legend, 1)
        else:
            self._figures.insertWidget(0, self._legend)
            self._figures.setSizes([em(self._legend, 12), em(self._legend, 22)])
