"""What each cluster is, in the user's own units."""

from dataclasses import replace
from html import escape

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtWidgets import QInputDialog, QSplitter, QTextBrowser

from clusterlab.analysis.profiles.cluster_profiles import Profiles, describe
from clusterlab.analysis.profiles.profile_table import (
    ABOUT_CLUSTERED_MARKS,
    ABOUT_THE_INDEX,
    ABOUT_THE_MARKS,
)
from clusterlab.base.wording import count, percent
from clusterlab.document.cluster_names import cluster_titles, renamed_together
from clusterlab.tables.row_titles import row_title
from clusterlab_gui.charts.cluster_curves import ClusterCurves
from clusterlab_gui.charts.distributions import Distributions
from clusterlab_gui.panels.lazy_pages import Page, Pages, tab_bar
from clusterlab_gui.panels.results.legend import Legend
from clusterlab_gui.panels.results.profile_grid import KEY, ProfileGrid
from clusterlab_gui.shown import Moment, Shown
from clusterlab_gui.state.recent_values import Remembered
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.theme import Theme
from clusterlab_gui.widgets.controls import button, checkbox, label, tip_text
from clusterlab_gui.widgets.layouts import Scroll, column, em, holder, row

_MOST_CARDS = 60
_TABS = {
    "Curves": "How each cluster rises and falls.",
    "Table": "Each cluster's means and shares, in every column.",
    "Distributions": "How each cluster's values spread.",
}


class ProfilePage(Page):
    def __init__(self, workspace: Workspace, legend: Legend) -> None:
        super().__init__(workspace)
        self._legend = legend
        self._profiles = Remembered[Profiles](
            workspace.recent, "Describing the clusters", self.refresh
        )
        self._html = ""
        self._suggested: dict[int, str] = {}
        """For the listed clusters that the user has not named."""
        self.tabs, self._views = tab_bar("Profile views", _TABS), Pages()
        self._offer_curves(False)
        self.tabs.currentChanged.connect(self.refresh)
        self.name_all = button(
            "Use the suggested names",
            "Give each cluster that you have not named the name that is suggested below.",
            lambda: self._take_names(*self._suggested),
        )
        tip = "Under each rating's mean, the share who gave each answer."
        self.each_answer = checkbox("Each answer", tip, lambda _: self.refresh())
        self.key = label(KEY, "muted", wrap=True)
        self.cards = QTextBrowser(openLinks=False)
        self.cards.setAccessibleName("Cluster profiles")
        self.cards.anchorClicked.connect(self._follow_link)
        self._split = splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        top = row(self.tabs, None, self.each_answer, self.name_all)
        splitter.addWidget(holder(column(top, self._views, self.key, grow=self._views)))
        splitter.addWidget(self.cards)
        splitter.setSizes([580, 420])
        self._fitted: object = None
        self.setLayout(column(splitter))

    @property
    def view(self) -> ClusterCurves | ProfileGrid | Distributions:
        kind = (ClusterCurves, ProfileGrid, Distributions)[self.tabs.currentIndex()]
        scroll = self._views.turn_to(kind, lambda: Scroll(kind()))
        view = scroll.findChild(kind)
        assert isinstance(view, ClusterCurves | ProfileGrid | Distributions)
        return view

    def present(self, shown: Shown) -> None:
        result, moment, theme = shown.finished, shown.moment, shown.display.theme
        profiles, instead = None, "There are no clusters." if result else shown.why_unfinished
        if result is None:
            self._profiles.pause()
        elif result.clusters:
            profiles = self._profiles.want(result, lambda: describe(result))
            instead = self._profiles.why_missing
        if profiles is not None:
            self._offer_curves(profiles.curves is not None)
        self.view.set_theme(theme)
        self._suggested = _suggestions(profiles, moment) if profiles and moment else {}
        self.name_all.setVisible(bool(self._suggested))
        table = profiles.table if profiles and isinstance(self.view, ProfileGrid) else None
        self.key.setVisible(table is not None)
        self.each_answer.setVisible(table is not None and table.folded.lines != table.lines)
        if profiles is None or moment is None:
            self.view.show_instead(instead)
            self._write("")
            return
        if table is not None and not self.each_answer.isChecked():
            profiles = replace(profiles, table=table.folded)
        self.view.show_profiles(profiles, moment)
        self._share_height(len(profiles.table.rows))
        about = (
            ABOUT_THE_INDEX,
            ABOUT_THE_MARKS,
            ABOUT_CLUSTERED_MARKS,
            profiles.table.about_left_out,
        )
        self.key.setToolTip(tip_text(" ".join(about)))
        cards = (
            _card(profiles, moment, cluster, self._suggested.get(cluster), theme)
            for cluster in range(min(len(profiles.clusters), _MOST_CARDS))
        )
        rest = len(profiles.clusters) - _MOST_CARDS
        more = f"<p>And {count(rest, 'more cluster')}.</p>" if rest > 0 else ""
        self._write(f"<table cellspacing='6' width='100%'>{''.join(cards)}</table>{more}")

    def _share_height(self, lines: int) -> None:
        """A short table leaves its spare room to the sentences."""
        if (fitted := (type(self.view), lines)) != self._fitted:
            self._fitted, whole = fitted, self.height()
            needed = em(self, 9.5 + 1.4 * lines) if isinstance(self.view, ProfileGrid) else whole
            top = min(needed, round(0.58 * whole))
            self._split.setSizes([top, whole - top])

    def _offer_curves(self, has_curves: bool) -> None:
        """They come first while there are any."""
        if has_curves != self.tabs.isTabVisible(0):
            with QSignalBlocker(self.tabs):
                self.tabs.setTabVisible(0, has_curves)
                self.tabs.setCurrentIndex(0 if has_curves else 1)
            self.tabs.updateGeometry()

    def _take_names(self, *clusters: int) -> None:
        result, document = self.workspace.shown.finished, self.workspace.document
        if result is None or result is not self.workspace.result:
            return
        texts = {cluster: self._suggested[cluster] for cluster in clusters}
        names = renamed_together(document.names, result, texts)
        what = "Name a cluster" if len(clusters) == 1 else "Name the clusters"
        self.workspace.apply(replace(document, names=names), what)

    def _write(self, html: str) -> None:
        if html != self._html:
            scrolled, self._html = self.cards.verticalScrollBar().value(), html
            self.cards.setHtml(html)
            self.cards.verticalScrollBar().setValue(scrolled)

    def _follow_link(self, link: QUrl) -> None:
        what, number, moment = link.scheme(), int(link.path()), self.workspace.shown.moment
        if what == "row":
            self.workspace.select(np.array([number]))
        elif what == "suggested":
            self._take_names(number)
        elif what == "color":
            self._legend.ask_color(number)
        elif moment is not None:
            dialog = QInputDialog(self)
            dialog.setWindowTitle("Name the cluster")
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.setLabelText(f"A name for cluster {number}:")
            dialog.setTextValue(moment.titles[number])
            dialog.resize(360, 100)
            dialog.textValueSelected.connect(lambda text: self._legend.restyle(number, text=text))
            dialog.open()


def _suggestions(profiles: Profiles, moment: Moment) -> dict[int, str]:
    usual = cluster_titles({}, len(profiles.clusters))
    given = {at: title for at, title in enumerate(moment.titles) if title not in usual[at : at + 1]}
    titles = profiles.titles(given)[:_MOST_CARDS]
    return {cluster: title for cluster, title in enumerate(titles) if cluster not in given}


def _card(
    profiles: Profiles, moment: Moment, cluster: int, suggested: str | None, theme: Theme
) -> str:
    profile, table = profiles.clusters[cluster], moment.result.features.table

    def muted(text: str) -> str:
        return f"<span style='color:{theme.muted}'>{escape(text)}</span>"

    def link(target: str, text: str) -> str:
        style = f"color:{theme.accent}; text-decoration:none"
        return f"<a href='{target}' style='{style}'>{escape(text)}</a>"

    def naming(text: str) -> str:
        """With the columns' whole names in a tooltip."""
        tip = escape(tip_text("\n\n".join(table.names_in(text))))
        return f"<span title='{tip}'>{escape(text)}</span>" if tip else escape(text)

    size = muted(f"{count(profile.size, 'row')}, {percent(profile.share)}")
    edits = [link(f"suggested:{cluster}", f"Call it “{suggested}”")] if suggested else []
    edits += [link(f"name:{cluster}", "Rename"), link(f"color:{cluster}", "Recolor")]
    lines = [
        f"<b>{escape(moment.titles[cluster])}</b> &nbsp;{size} &nbsp; {' &nbsp; '.join(edits)}",
        naming(profile.sentence),
    ]
    if (rule := profile.rule) is not None:
        lines.append(f"{muted('Rule:')} {naming(rule.text)} {muted(f'({rule.fit})')}")
    typical = [link(f"row:{own}", row_title(table, own)) for own in profile.typical_rows.tolist()]
    lines.append(f"{muted('Typical:')} {', '.join(typical)}")
    stripe = f"<td width='5' bgcolor='{moment.colors[cluster]}'></td>"
    return f"<tr>{stripe}<td>{'<br>'.join(lines)}</td></tr>"
