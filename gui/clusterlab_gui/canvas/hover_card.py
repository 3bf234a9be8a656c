"""A card beside the pointer. Unlike a tooltip, it lets every click through."""

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import QLabel, QWidget

from clusterlab_gui.plotting.strokes import kept_inside
from clusterlab_gui.style.theme import Theme

_GAP = 16
"""Clear of the pointer's arrow and of the crosshair."""


class HoverCard(QLabel):
    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner, textFormat=Qt.TextFormat.RichText)
        self._owner = owner
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setAccessibleName("Under the pointer")
        self.hide()

    def tell(self, html: str, pointer: QPoint, theme: Theme) -> None:
        """`pointer` is on the screen. The card may leave its owner, but not the window."""
        window = self._owner.window()
        if self.parentWidget() is not window:
            self.setParent(window)
        style = (
            f"background: {theme.paper}; color: {theme.ink}; border: 1px solid {theme.muted};"
            "border-radius: 4px; padding: 4px;"
        )
        if style != self.styleSheet():
            self.setStyleSheet(style)
        self.setFont(self._owner.font())
        self.setText(html)
        self.setGeometry(self._beside(window.mapFromGlobal(pointer), window.rect()))
        self.raise_()
        self.show()

    def _beside(self, at: QPoint, window: QRect) -> QRect:
        """On the first side that has room for all of it, or else for the most."""
        sides = [QRect(window) for _ in range(4)]
        sides[0].setLeft(at.x() + _GAP)
        sides[1].setRight(at.x() - _GAP)
        sides[2].setTop(at.y() + _GAP)
        sides[3].setBottom(at.y() - _GAP)
        sizes = [self.sizeHint().boundedTo(side.size()) for side in sides]
        size, side = max(
            zip(sizes, sides, strict=True), key=lambda own: own[0].width() * own[0].height()
        )
        return kept_inside(QRect(at, size).toRectF(), side.toRectF()).toRect()
