"""The tab itself."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent, QTextOption
from PySide6.QtWidgets import QLabel, QTextBrowser

from clusterlab.algorithms.worked_arithmetic import Working
from clusterlab.base.arrays import NOISE
from clusterlab.teaching.explain.result_step import ResultStep, explain_step
from clusterlab.teaching.explain.silhouette_arithmetic import explain_silhouette
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.classroom.explain.marks import Marks
from clusterlab_gui.classroom.explain.markup import pseudocode_html, working_html
from clusterlab_gui.panels.lazy_pages import Page, tab_bar
from clusterlab_gui.shell.host import Host
from clusterlab_gui.shown import Moment, Shown
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.workspace import PATIENCE_MS
from clusterlab_gui.style.icons import icon
from clusterlab_gui.widgets.controls import Line, icon_button, named
from clusterlab_gui.widgets.layouts import column, row

_TOPICS = {
    "This step": "What this step does with the selected point.",
    "Silhouette": "How the selected point's silhouette comes about.",
}
_HOW_TO_SELECT = (
    "To see one point's arithmetic, click it with the Pan tool (V), or go from point to point "
    "with the arrow buttons above."
)
_ONLY_A_SHADOW = "The canvas is a flat view, so points can look nearer than they are."


class ExplainPage(Page):
    def __init__(self, host: Host) -> None:
        super().__init__(workspace := host.workspace)
        self._toolbox, self._canvas = host.toolbox, host.canvas
        self._working = Derived[Working](workspace.jobs, "Explaining", self.refresh)
        self._written: object = None
        self._marks: Marks | None = None
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self.code = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        named(self.code, "Pseudocode", "The algorithm, with the line that the timeline is at.")
        back, on = partial(self.select_neighbor, -1), partial(self.select_neighbor, 1)
        self.previous = icon_button("Previous point", "Select the previous point (comma).", back)
        self.next = icon_button("Next point", "Select the next point (period).", on)
        self.subject, self.topics = Line("heading"), tab_bar("What to explain", _TOPICS)
        self.topics.currentChanged.connect(self.refresh)
        self.text = QTextBrowser()
        self.text.setAccessibleName("Arithmetic")
        self.text.setWordWrapMode(QTextOption.WrapMode.WordWrap)  # never a letter a line
        self._patience.timeout.connect(partial(self.text.setPlainText, "Working…"))
        self.text.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        picker = row(self.previous, self.next, self.subject, spacing=4, grow=self.subject)
        self.setLayout(column(self.code, picker, self.topics, self.text, spacing=2, grow=self.text))
        host.canvas.layers.append(self._draw)
        workspace.loaded.connect(self._put_down_add)

    def select_neighbor(self, by: int) -> None:
        """The point `by` rows from the selected one; with none, the first or the last."""
        shown = self.workspace.shown
        if shown.features is not None:
            point = _selected(shown)
            place = min(by, 0) if point is None else point + by
            self.workspace.select(shown.features.rows.take([place], mode="wrap"))

    def present(self, shown: Shown) -> None:
        moment, point, theme = shown.moment, _selected(shown), shown.display.theme
        algorithm = moment.result.algorithm if moment else shown.document.method
        lines = algorithm.lines_for(moment.result.frames if moment else ())
        lit = algorithm.lit_lines(moment.frame) if moment else []
        self.code.setText(pseudocode_html(lines, lit, theme))
        self.code.setAccessibleDescription(". ".join(line.text for line in lit))
        for control, picture in ((self.previous, "chevron-left"), (self.next, "chevron-right")):
            control.setEnabled(shown.features is not None)
            control.setIcon(icon(picture, theme.ink))
        self.subject.setText(_subject(shown, point))
        working = self._work_out(shown, point)
        if working is None:
            # The last text stays up briefly, so that nothing flickers from step to step.
            self._written = self._marks = None
            self._patience.start()
        elif self._written != (key := (working.parts, working.units, moment, point, theme)):
            self._patience.stop()
            self._written = key
            self._marks = Marks(moment, point, working.marks) if moment else None
            self.text.setHtml(working_html(working, moment.colors if moment else [], theme))
            self._canvas.redraw()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self._put_down_add()
        self._canvas.redraw()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._canvas.redraw()

    def _work_out(self, shown: Shown, point: int | None) -> Working | None:
        """None until it is ready."""
        moment, silhouette = shown.moment, self.topics.currentIndex() == 1
        hint = Working((_HOW_TO_SELECT,) if point is None else ())
        if moment is None:
            self._working.drop()
            return Working(("Press Step to go through the lines above.",)) + hint
        work = partial(_explain, moment, point, silhouette)
        working = self._working.want((moment, point, silhouette), work)
        if self._working.refusal is not None:
            return Working((str(self._working.refusal),))
        if working is None:
            return None
        layout = shown.layout
        if working.marks and layout and layout.features.points.shape[1] > 2:
            working = replace(working, units=f"{working.units} {_ONLY_A_SHADOW}".lstrip())
        return working + hint

    def _put_down_add(self) -> None:
        """A click that is meant to select must not add a point."""
        toolbox, has_points = self._toolbox, self.workspace.document.dataset.remaining
        if self.isVisible() and has_points and toolbox.current is toolbox.add:
            toolbox.choose(toolbox.pan)

    def _draw(self, drawing: Drawing) -> None:
        if self._marks is not None and self.isVisible():
            self._marks(drawing)


def _explain(moment: Moment, point: int | None, silhouette: bool) -> Working:
    step = ResultStep(moment.result, moment.index, moment.titles)
    if not silhouette:
        return explain_step(step, point)
    return Working() if point is None else explain_silhouette(step, point)


def _selected(shown: Shown) -> int | None:
    """The first, if there are several."""
    if shown.features is None or not shown.selection:
        return None
    chosen = shown.selection.among(shown.features)
    return int(np.argmax(chosen)) if chosen.any() else None


def _subject(shown: Shown, point: int | None) -> str:
    if point is None or shown.features is None:
        return "That row is left out" if shown.selection and shown.settled else "No point selected"
    words = [shown.features.point_title(point)]
    if shown.moment is not None and (label := shown.moment.labels[point]) >= NOISE:
        words.append(shown.moment.title_of(label))
    if len(shown.selection) > 1:
        words.append(f"first of {len(shown.selection):,}")
    return " · ".join(words)
