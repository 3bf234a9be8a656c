"""What each cluster is, in the user's own units."""

from html import escape

import numpy as np
from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QInputDialog, QSplitter, QTextBrowser

from clusterlab.base.wording import count, percent
from clusterlab.tables.row_titles import row_title, value_text
from clusterlab_gui.charts.profile_charts import Distributions, HeatMap, ProfileChart
from clusterlab_gui.charts.ranked_profiles import MOST_FIGURES, RankedProfiles, ranked_profiles
from clusterlab_gui.panels.lazy_pages import Page, Pages, tab_bar
from clusterlab_gui.panels.results.legend import Legend
from clusterlab_gui.shown import Moment, Shown
from clusterlab_gui.state.recent_values import Remembered
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.theme import Theme
from clusterlab_gui.widgets.controls import tip_text
from clusterlab_gui.widgets.layouts import Scroll, column, holder

_MOST_CARDS = 60
_TABS = {"Heat map": "Each cluster's means.", "Distributions": "How each cluster's values spread."}


class ProfilePage(Page):
    def __init__(self, workspace: Workspace, legend: Legend) -> None:
        super().__init__(workspace)
        self._legend = legend
        self._profiles = Remembered[RankedProfiles](
            workspace.recent, "Describing the clusters", self.refresh
        )
        self._html = ""
        self.tabs, self._charts = tab_bar("Profile charts", _TABS), Pages()
        self.tabs.currentChanged.connect(self.refresh)
        self.cards = QTextBrowser(openLinks=False)
        self.cards.setAccessibleName("Cluster profiles")
        self.cards.anchorClicked.connect(self._follow_link)
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(holder(column(self.tabs, self._charts)))
        splitter.addWidget(self.cards)
        splitter.setSizes([460, 540])
        self.setLayout(column(splitter))

    @property
    def chart(self) -> ProfileChart:
        kind = (HeatMap, Distributions)[self.tabs.currentIndex()]
        scroll = self._charts.turn_to(kind, lambda: Scroll(kind()))
        chart = scroll.findChild(kind)
        assert isinstance(chart, ProfileChart)
        return chart

    def present(self, shown: Shown) -> None:
        result, moment, theme = shown.finished, shown.moment, shown.display.theme
        self.chart.set_theme(theme)
        profiles, instead = None, "There are no clusters." if result else shown.why_unfinished
        if result is None:
            self._profiles.pause()
        elif result.clusters:
            profiles = self._profiles.want(result, lambda: ranked_profiles(result))
            instead = self._profiles.why_missing
        if profiles is None or moment is None:
            self.chart.show_instead(instead)
            self._write("")
            return
        self.chart.show_profiles(profiles, moment)
        listed = range(min(len(profiles.clusters), _MOST_CARDS))
        cards = (_card(profiles, moment, cluster, theme) for cluster in listed)
        rest = len(profiles.clusters) - _MOST_CARDS
        more = f"<p>And {count(rest, 'more cluster')}.</p>" if rest > 0 else ""
        self._write(f"<table cellspacing='6' width='100%'>{''.join(cards)}</table>{more}")

    def _write(self, html: str) -> None:
        if html != self._html:
            scrolled, self._html = self.cards.verticalScrollBar().value(), html
            self.cards.setHtml(html)
            self.cards.verticalScrollBar().setValue(scrolled)

    def _follow_link(self, link: QUrl) -> None:
        what, number, moment = link.scheme(), int(link.path()), self.workspace.shown.moment
        if what == "row":
            self.workspace.select(np.array([number]))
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


def _card(profiles: RankedProfiles, moment: Moment, cluster: int, theme: Theme) -> str:
    profile, table = profiles.clusters[cluster], moment.result.features.table

    def muted(text: str) -> str:
        return f"<span style='color:{theme.muted}'>{escape(text)}</span>"

    def link(target: str, text: str) -> str:
        style = f"color:{theme.accent}; text-decoration:none"
        return f"<a href='{target}' style='{style}'>{escape(text)}</a>"

    def naming(text: str, names: list[str]) -> str:
        """With the columns' whole names in a tooltip."""
        tip = escape(tip_text("\n\n".join(names)))
        return f"<span title='{tip}'>{escape(text)}</span>" if tip else escape(text)

    def called(name: str) -> str:
        return naming(table.title(name), [name] if table.title(name) != name else [])

    size = muted(f"{count(profile.size, 'row')}, {percent(profile.share)}")
    edits = f"{link(f'name:{cluster}', 'Rename')} &nbsp;{link(f'color:{cluster}', 'Recolor')}"
    lines = [
        f"<b>{escape(moment.titles[cluster])}</b> &nbsp;{size} &nbsp; {edits}",
        f"<b>{naming(profile.sentence, table.names_in(profile.sentence))}</b>",
    ]
    if (rule := profile.rule) is not None:
        fit = muted(f"(covers {percent(rule.coverage)} of it, {percent(rule.purity)} pure)")
        lines.append(f"{muted('Rule:')} {naming(rule.text, table.names_in(rule.text))} {fit}")
    medians = [
        f"{called(c.name)} {value_text(table[c.name], c.medians[cluster])} "
        + muted(f"(all: {value_text(table[c.name], c.median)})")
        for c in profiles.strongest[cluster]
    ]
    goes_with = [
        f"{called(a.column)} = {escape(a.value)} "
        + muted(f"({percent(a.share)}, lift {a.lift:.1f})")
        for a in profile.categories[:MOST_FIGURES]
    ]
    typical = [link(f"row:{row}", row_title(table, row)) for row in profile.typical_rows.tolist()]
    for title, parts in (("Medians:", medians), ("Goes with:", goes_with), ("Typical:", typical)):
        if parts:
            lines.append(f"{muted(title)} {', '.join(parts)}")
    stripe = f"<td width='5' bgcolor='{moment.colors[cluster]}'></td>"
    return f"<tr>{stripe}<td>{'<br>'.join(lines)}</td></tr>"
