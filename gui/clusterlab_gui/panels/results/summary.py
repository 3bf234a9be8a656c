"""A result in plain words: how many groups, how clear, what sets them apart, and what is next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.profiles.words.differences import main_differences
from clusterlab.analysis.scores.mingling import are_surely_apart
from clusterlab.analysis.scores.silhouette_words import describe_separation
from clusterlab.base.wording import count
from clusterlab.base.work import linger
from clusterlab.document.cluster_names import given_titles
from clusterlab.features.gaps import estimates_gaps
from clusterlab.results.result import Result
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.advisor import Advice, Advisor
from clusterlab_gui.state.pipeline import QUICK_TO_SCORE
from clusterlab_gui.state.recent_values import Remembered
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import button, label, menu_button, tip_text
from clusterlab_gui.widgets.layouts import column, row

_MOST_TO_NAME = 12


class Summary(Page):
    """For a table, and for Auto's answer on drawn points."""

    def __init__(
        self, workspace: Workspace, advisor: Advisor, show_profiles: Callable[[], object]
    ) -> None:
        super().__init__(workspace)
        self._advisor = advisor
        self._differences = Remembered[tuple[str, bool]](workspace.recent, "", self.refresh)
        self.headline, self.differences = label(role="headline", wrap=True), label(wrap=True)
        self.reason, self.next_step = label(role="muted", wrap=True), label(wrap=True)
        self.profiles = button("Profiles", "What each cluster is (Ctrl+3).", show_profiles)
        tip = "Your rows with their clusters, a workbook to hand on, and more."
        self.export = menu_button("Export", tip, QMenu(self))
        """The window gives it the Export menu."""
        self.others = menu_button("Other answers", "What else Auto found.", QMenu(self))
        self.others.menu().aboutToShow.connect(self._list_others)
        words = self.headline, self.differences, self.reason, self.next_step
        buttons = row(self.profiles, self.export, self.others, None, spacing=4)
        self.setLayout(column(*words, None, buttons, spacing=4))
        workspace.changed.connect(self._follow)
        workspace.loaded.connect(lambda: self.setMinimumHeight(0))
        advisor.answered.connect(self._follow)
        self.hide()

    def present(self, shown: Shown) -> None:
        result, advice = shown.finished, self._advisor.advice_on(shown.document)
        self.others.setVisible(advice is not None)
        for control in (self.profiles, self.export):
            control.setEnabled(result is not None)
        if result is None:
            self._differences.pause()
            self._say("Clusters" if shown.settled else "Working…", shown.why_unfinished, "", "")
            return
        found = self._differences.want(result, lambda: _differences(result))
        differences, apart = found or ("", None)
        headline, reason = describe_separation(result, apart if shown.scored else None), ""
        if verdict := shown.document.standing_verdict:
            headline = verdict.headline or headline
            reason = result.features.table.with_titles(verdict.grounds)
        if rows := result.features.gap_rows:
            gaps = "too many gaps" if estimates_gaps(result.features.preparation) else "gaps"
            differences += f" {count(rows, 'row has', 'rows have')} {gaps}, and no cluster."
        self._say(headline, differences.strip(), reason, _next_step(shown, result, advice))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """It does not shrink again, so that the charts under it hold still."""
        is_as_wide = event.size().width() == event.oldSize().width()
        self.setMinimumHeight(self.heightForWidth(self.width()) if is_as_wide else 0)

    def _say(self, *texts: str) -> None:
        parts = self.headline, self.differences, self.reason, self.next_step
        for part, text in zip(parts, texts, strict=True):
            part.setText(text)
            part.setVisible(bool(text))

    def _follow(self) -> None:
        document = self.workspace.shown.document
        self.setVisible(not document.dataset.drawn or bool(document.standing_verdict))
        self.refresh()

    def _list_others(self) -> None:
        menu, advisor = self.others.menu(), self._advisor
        menu.clear()
        menu.setToolTipsVisible(True)
        if (advice := advisor.advice_on(self.workspace.shown.document)) is not None:
            for other in advice.others:
                title = f"{ALGORITHMS[other.algorithm].title}, {count(other.clusters, 'cluster')}"
                action = menu.addAction(title, partial(advisor.adopt, advice.recommendation, other))
                action.setToolTip(tip_text(other.reason))
        menu.addSeparator()
        menu.addAction("Set limits…", advisor.limits_wanted.emit)


def _differences(result: Result) -> tuple[str, bool]:
    """What the clusters differ in, and whether they are apart."""
    if result.features.points.size > 10 * QUICK_TO_SCORE:
        linger(0.3)  # during a drag, leave the cores to the next result
    return main_differences(result), are_surely_apart(result.features.space, result.point_labels)


def _next_step(shown: Shown, result: Result, advice: Advice | None) -> str:
    if result.clusters < 2 and advice is not None:
        return "Next: to cut segments anyway, pick one of the other answers."
    if result.clusters < 2:
        return "Next: press Find clusters, or change a setting."
    if result.features.table.rows_are_pixels:
        return "Next: try another number of colors, or export the repainted picture."
    if given_titles(shown.document.names, result):
        return "Next: export your rows with their clusters, or a workbook to hand on."
    if result.clusters > _MOST_TO_NAME:
        return "Next: for fewer, ask for a number of segments, or tick fewer columns under Data."
    return "Next: read the profiles, which suggest a name for each cluster."
