"""The window's panes: settings, the views, results, and at times a lesson."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from clusterlab_gui.widgets.layouts import em

_SETTINGS_EM, _RESULTS_EM, _LESSON_EM = 15, 19, 17
_MOST_FOR_RESULTS = 0.395
"""Of the room that they share with the views, which so stay over half as wide again."""


class Panes(QSplitter):
    """The widths follow the window's, until the user drags a handle."""

    def __init__(self, settings: QWidget, views: QWidget, results: QWidget, tabs: QWidget) -> None:
        """`results` is made wide enough for its `tabs`, if there is room."""
        super().__init__(childrenCollapsible=False, handleWidth=10)
        self._settings, self._views, self._tabs = settings, views, tabs
        self._dragged = False
        self._without_lesson: list[int] = []
        for part in (settings, views, results):
            self.addWidget(part)
            self.setStretchFactor(self.indexOf(part), int(part is views))
        self.splitterMoved.connect(lambda: setattr(self, "_dragged", True))

    def side_panels(self) -> list[QWidget]:
        parts = map(self.widget, range(self.count()))
        return [part for part in parts if part is not None and part is not self._views]

    def show_lesson(self, lesson: QWidget, wanted: bool) -> None:
        """It takes its room from the side panels first, and gives it back afterward."""
        if self.indexOf(lesson) < 0:
            self.addWidget(lesson)
            lesson.hide()
        if wanted != lesson.isHidden():
            return
        sizes = self.sizes()
        lesson.setVisible(wanted)
        if wanted or not self._dragged:
            self._share()
        else:
            self.setSizes(self._without_lesson)
        self._without_lesson = sizes

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self._dragged:
            self._share()

    def _share(self) -> None:
        fourth = self.widget(3)
        lesson = em(self, _LESSON_EM) if fourth and not fourth.isHidden() else 0
        least = 0 if lesson else em(self, _SETTINGS_EM)
        left = max(self._settings.minimumSizeHint().width(), least)
        room = self.width() - left - lesson - (3 if lesson else 2) * self.handleWidth()
        tabs = self._tabs.sizeHint().width() + em(self, 1.5)  # titles change with the algorithm
        right = min(max(em(self, _RESULTS_EM), tabs), int(_MOST_FOR_RESULTS * room))
        self.setSizes([left, room - right, right, lesson])
