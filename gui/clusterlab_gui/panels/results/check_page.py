"""Whether to believe a result: does it survive resampling, and does it match known groups?"""

from typing import Any

from clusterlab.analysis.scores.agreement import Agreement, agreement
from clusterlab.analysis.scores.stability import (
    HOLDS,
    ROUNDS,
    SHARE_KEPT,
    Stability,
    stability,
    verdict,
)
from clusterlab.base.wording import listing
from clusterlab.results.result import Result
from clusterlab_gui.charts.bars import Bar, BarChart
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.shown import Moment, Shown
from clusterlab_gui.state.column_names import names_of
from clusterlab_gui.state.recent_values import Remembered
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import Chooser, label
from clusterlab_gui.widgets.grid_view import RIGHT, Grid, Role
from clusterlab_gui.widgets.layouts import column

_ABOUT = (
    f"Stability clusters {SHARE_KEPT:.0%} of the rows again, {ROUNDS} times, and measures how much "
    "of each cluster comes back. Or compare the clusters with a column of known groups."
)
_MOST_CROSSED = 100


class CheckPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._stability = Remembered[Stability](
            workspace.recent, "Checking stability", self.refresh
        )
        self._agreement = Remembered[Agreement](workspace.recent, "Comparing", self.refresh)
        self.against = Chooser("Check", _ABOUT, lambda _: self.refresh())
        self.chart = BarChart("Stability of each cluster", "Cluster")
        self.chart.measure = "Stability"
        self.cross = Grid("Cross table")
        self.note = label(wrap=True)
        self.setLayout(layout := column(self.against, self.chart, self.cross, self.note))
        for part in (self.chart, self.cross):
            layout.setStretchFactor(part, 1)

    def present(self, shown: Shown) -> None:
        table = shown.document.dataset.source
        groups = {name: f"Known groups: {table.title(name)}" for name in names_of(table).groups}
        options = {"": "Stability under resampling", **groups}
        self.against.offer(options, self.against.value)
        self.chart.set_theme(shown.display.theme)
        result, known = shown.finished, self.against.value
        (self._stability if known else self._agreement).pause()
        if result is None or shown.moment is None:
            self._stability.drop()
            self._say(shown.why_unfinished)
        elif known:
            self._show_agreement(result, known)
        else:
            self._show_stability(result, shown.moment)

    def _show_stability(self, result: Result, moment: Moment) -> None:
        found = self._stability.stream(result, lambda: stability(result))
        if found is None:
            self._say(self._stability.why_missing)
            return
        scores = found.scores.tolist()
        bars = [
            Bar(
                cluster,
                score,
                moment.colors[cluster],
                note=f"{score:.2f}" if len(scores) <= 7 else "",
                tip=f"{moment.titles[cluster]}: {score:.2f}, {verdict(score)}",
                name=moment.titles[cluster],
            )
            for cluster, score in enumerate(scores)
        ]
        self._turn_to_chart(True)
        self.chart.show_bars(bars, 0, len(bars) - 1)
        weak = [f"{moment.titles[j]} ({verdict(s)})" for j, s in enumerate(scores) if s < HOLDS]
        finding = f"Under {HOLDS}: {listing(weak, 3)}." if weak else "Every cluster holds up."
        self.note.setText(
            finding if found.rounds == ROUNDS else f"After {found.rounds} of {ROUNDS} reruns."
        )

    def _show_agreement(self, result: Result, known: str) -> None:
        found = self._agreement.want((result, known), lambda: agreement(result, known))
        if found is None:
            self._say(self._agreement.why_missing)
            return
        places = [*range(min(result.clusters, _MOST_CROSSED)), *([-1] if result.noise else [])]
        titles = [str(place) if place >= 0 else "Noise" for place in places]
        table, counts = result.features.table, found.counts[:, places]

        def cell(row: int, place: int, role: Role) -> Any:
            if role is Role.DisplayRole and place:
                return f"{counts[row, place - 1]:,}" if counts[row, place - 1] else "·"
            if role is Role.DisplayRole:
                return found.groups[row]
            return RIGHT if role is Role.TextAlignmentRole and place else None

        self._turn_to_chart(False)
        self.cross.copied_cell = lambda row, at: counts[row, at - 1] if at else found.groups[row]
        self.cross.fill(len(counts), [table.title(known), *titles], cell, [known, *titles])
        self.cross.fit_columns(len(titles) + 1)
        self.note.setText(
            f"Adjusted Rand {found.adjusted_rand:.2f}, NMI {found.mutual_information:.2f}. "
            "1 is a perfect match, and 0 is none."
        )

    def _say(self, message: str) -> None:
        self._turn_to_chart(True)
        self.chart.set_message(message)
        self.note.setText("")

    def _turn_to_chart(self, chart: bool) -> None:
        (self.cross if chart else self.chart).hide()
        (self.chart if chart else self.cross).show()
