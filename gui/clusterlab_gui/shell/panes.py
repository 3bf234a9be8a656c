"""The window's panes: the method, the views, the results, and at times a lesson."""

from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from clusterlab_gui.widgets.layouts import em

_METHOD_EM, _RESULTS_EM = 15, 21
_LESSON_SHARE, _LESSON_EM = 0.25, (16, 26)
_MOST_FOR_SIDES, _LEAST_FOR_VIEWS_EM = 0.45, 28
"""A side panel folds away rather than take more of the width, or leave the views less."""


@dataclass(eq=False)
class SidePanel:
    widget: QWidget
    usual_em: float
    wanted: bool
    """It is open if there is room."""
    dragged_width: int = 0

    @property
    def is_open(self) -> bool:
        return not self.widget.isHidden()


class Panes(QSplitter):
    """The widths follow the window's, until the user drags a handle."""

    arranged = Signal()
    lesson_toggled = Signal(bool)
    """Its column has come or gone."""

    def __init__(self, method: QWidget, views: QWidget, results: QWidget) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=8)
        self.method = SidePanel(method, _METHOD_EM, wanted=True)
        self.results = SidePanel(results, _RESULTS_EM, wanted=False)
        self.lesson: SidePanel | None = None
        self.is_crowded = False
        """There is no room for a panel that is wanted."""
        self._asked: SidePanel | None = None
        self._claims: set[object] = set()
        for part in (method, views, results):
            self.addWidget(part)
            self.setStretchFactor(self.indexOf(part), int(part is views))
        self.splitterMoved.connect(self._note_widths)

    @property
    def is_claimed(self) -> bool:
        return bool(self._claims)

    @property
    def has_lesson(self) -> bool:
        return self.lesson is not None and self.lesson.wanted

    def want(self, panel: SidePanel, wanted: bool) -> None:
        if wanted != panel.wanted:
            panel.wanted = wanted
            self._asked = None if self._asked is panel else self._asked
            self._arrange()

    def unfold(self, panel: SidePanel) -> None:
        """Even if the other one must fold for it."""
        self._asked, panel.wanted = panel, True
        self._arrange()

    def toggle(self, panel: SidePanel) -> None:
        if panel.is_open:
            self.want(panel, False)
        else:
            self.unfold(panel)

    def claim_width(self, owner: object, claimed: bool) -> None:
        """While anybody claims it, the views have the side panels' room too."""
        if claimed != (owner in self._claims):
            self._claims ^= {owner}
            self._arrange()

    def show_lesson(self, lesson: QWidget, wanted: bool) -> None:
        """The column holds one at a time: a lesson that is played, or one that is written."""
        if self.indexOf(lesson) < 0:
            self.addWidget(lesson)
        self.lesson = column = self.lesson or SidePanel(lesson, 0, wanted=False)
        if wanted and column.widget is not lesson:
            column.widget.hide()
            column.widget = lesson
        lesson.setVisible(wanted)
        if column.widget is lesson and wanted != column.wanted:
            column.wanted, self._asked = wanted, None
            self.lesson_toggled.emit(wanted)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        lesson, widths = self._lesson_width(), dict[SidePanel, int]()
        most = min(
            _MOST_FOR_SIDES * self.width(), self.width() - lesson - em(self, _LEAST_FOR_VIEWS_EM)
        )
        wanted = [panel for panel in (self.method, self.results) if panel.wanted]
        for panel in sorted(wanted, key=lambda panel: panel is not self._asked):
            width = self._usual_width(panel, tight=bool(lesson) and self.results.wanted)
            if panel is self._asked or sum(widths.values()) + width <= most:
                widths[panel] = width
        self.is_crowded = len(widths) < len(wanted) or sum(widths.values()) > most
        if self.is_claimed:
            widths.clear()
        # Folding comes first, or for a moment the window would have to hold both.
        for panel in sorted((self.method, self.results), key=widths.__contains__):
            panel.widget.setVisible(panel in widths)
        left, right = (
            own.dragged_width or widths[own] if own in widths else 0
            for own in (self.method, self.results)
        )
        handles = (len(widths) + bool(lesson)) * self.handleWidth()
        views = self.width() - left - right - lesson - handles
        self.setSizes([left, views, right, *[lesson] * (self.count() - 3)])
        self.arranged.emit()

    def _usual_width(self, panel: SidePanel, tight: bool) -> int:
        usual = em(self, panel.usual_em - 2 * tight)
        return max(usual, panel.widget.minimumSizeHint().width())

    def _lesson_width(self) -> int:
        if self.lesson is None or not self.lesson.is_open:
            return 0
        least, most = (em(self, end) for end in _LESSON_EM)
        usual = min(max(round(_LESSON_SHARE * self.width()), least), most)
        return self.lesson.dragged_width or usual

    def _note_widths(self) -> None:
        for panel in (self.method, self.results, self.lesson):
            if panel is not None and panel.is_open:
                panel.dragged_width = panel.widget.width()
