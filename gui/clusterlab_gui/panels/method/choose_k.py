"""Choose k: one bar for each k, filled in as the runs finish. A click applies that k."""

from collections.abc import Iterator
from functools import partial

from clusterlab.analysis.scores.k_sweep import (
    CRITERIA,
    Criterion,
    Reading,
    Sweep,
    criteria_for,
    edge_note,
    without_k,
)
from clusterlab.base.parameters import K
from clusterlab.base.wording import number
from clusterlab_gui.charts.bars import Bar, BarChart
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.recent_values import Remembered
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.theme import mix
from clusterlab_gui.widgets.controls import Chooser, label
from clusterlab_gui.widgets.layouts import column, row
from clusterlab_gui.widgets.number_box import NumberBox

Scores = dict[int, Reading | None]


class ChooseK(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._scores = Remembered[Scores](workspace.recent, "Trying each k", self.refresh)
        self._sweep: tuple[object, Sweep] | None = None
        self._chosen = ""
        self.best: int | None = None
        self.criterion = Chooser("Judge by", "How each k is judged.", self._choose)
        self._first_is_set = False
        box = partial(NumberBox, limits=(1, K.high), whole=True, letters=2)
        self.first = box("Lowest k to try", "", self._set_first)
        self.last = box("Highest k to try", "", lambda _: self.refresh())
        self.last.put(10)
        self.chart = BarChart("Choose k", "Clusters (k)")
        self.chart.clicked.connect(self._apply)
        self.note = label(role="muted", wrap=True)
        controls = row(self.criterion, self.first, label("to"), self.last, spacing=4)
        controls.setStretch(0, 1)
        self.setLayout(layout := column(controls, self.chart, self.note))
        layout.setStretchFactor(self.chart, 1)

    def present(self, shown: Shown) -> None:
        features, algorithm = shown.features, shown.document.method
        criteria = {own.key: own.title for own in criteria_for(algorithm, shown.document.metric)}
        self.criterion.offer(criteria, self._chosen)
        if not self._first_is_set:
            self.first.put(algorithm.first_k)
        self.chart.set_theme(shown.display.theme)
        self.best = None
        current = features is not None and features is self.workspace.features
        if not algorithm.takes(K.name):
            self._scores.drop()
            self._say(f"{algorithm.title} finds the number of clusters itself.")
            return
        if features is None or not current:
            self._scores.drop()
            self._say("Add points to compare values of k." if shown.settled else "Working…")
            return
        runs = features, algorithm.name, without_k(algorithm, shown.document.settings)
        if self._sweep is None or self._sweep[0] != runs:
            self._sweep = runs, Sweep(features, algorithm, shown.document.settings)
        sweep, criterion = self._sweep[1], CRITERIA[self.criterion.value]
        first, last = int(self.first.value()), int(self.last.value())
        scores = self._scores.stream(
            (*runs, criterion, first, last), lambda: _score(sweep, criterion, first, last)
        )
        if self._scores.refusal is not None and not scores:
            self._say(str(self._scores.refusal))
            return
        self._show(scores or {}, criterion, shown, (first, last))

    def _show(
        self, scores: Scores, criterion: Criterion, shown: Shown, ks: tuple[int, int]
    ) -> None:
        theme, current = shown.display.theme, shown.document.settings.get(K.name, K.default)
        by_hand = bool(shown.document.placed)
        readings = {k: reading for k, reading in scores.items() if reading is not None}
        whole = not self._scores.busy and self._scores.refusal is None
        self.best = criterion.best(readings) if readings and whole else None
        bars = [
            Bar(
                k,
                reading.value,
                theme.accent if k == self.best else mix(theme.accent, theme.paper, 0.6),
                note=f"best: k = {k} ({number(reading.value)})" if k == self.best else "",
                tip=f"k = {k}: {number(reading.value)}\nClick to use this k.",
                outlined=k == current and not by_hand,
                error=reading.error,
            )
            for k, reading in readings.items()
        ]
        self.chart.measure = criterion.title
        self.chart.show_bars(bars, min(ks), max(ks), from_zero=not criterion.on_request)
        edge = edge_note(self.best, min(scores), max(scores)) if self.best else ""
        use = "The bars do not use your own centroids." if by_hand else "Click a bar to use its k."
        missing = criterion.why_undefined if len(readings) < len(scores) else ""
        self.note.setText(f"{edge} {missing}".strip() or f"{criterion.advice} {use}")

    def _say(self, message: str) -> None:
        self.chart.set_message(message)
        self.note.setText("")

    def _set_first(self, _: object) -> None:
        self._first_is_set = True
        self.refresh()

    def _choose(self, key: str) -> None:
        self._chosen = key
        self.refresh()

    def _apply(self, k: int) -> None:
        self.workspace.apply(self.workspace.document.with_settings_if_taken(k=k), "Set k")
        self.workspace.rerun(None)


def _score(sweep: Sweep, criterion: Criterion, first: int, last: int) -> Iterator[Scores]:
    scores: Scores = {}
    for k, readings in sweep.readings(first, last, [criterion]):
        scores = {**scores, k: readings[criterion.key]}
        yield scores
