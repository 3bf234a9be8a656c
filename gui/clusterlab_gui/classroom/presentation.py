"""In front of a class: the canvas fills the screen, everything is large, and keys do the rest."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from html import escape
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDockWidget, QLabel, QMainWindow, QWidget

from clusterlab.algorithms.algorithm import Algorithm
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base.parameters import SEED, Integer, Parameter
from clusterlab.base.wording import number
from clusterlab.document.document import Document
from clusterlab.geometry.metrics import EUCLIDEAN
from clusterlab.samples import SAMPLES
from clusterlab_gui.classroom.explain.explain_page import ExplainPage
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.panels.timeline.timeline_bar import describe_moment
from clusterlab_gui.shell.host import Host
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import Line, label
from clusterlab_gui.widgets.layouts import column, row

MAGNIFY = 1.7
_RADIUS_STEP = 1.15
_LINES_ON_SCREEN = 38
"""The text is sized so that about this many lines would fill the screen's height."""
_ENLARGED = "Canvas, Canvas *, PicturePane *, NoticeBar *, GuessBar, GuessBar *, QDockWidget *"
"""Only what stays on show: a hidden widget would keep its large size afterwards."""
_EXPLANATION_SHARE = 0.38
"""Of the width."""


class Presentation:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._way_back: ExitStack | None = None
        self.explanation, self.banner = ExplainPage(host), Banner(host)
        self._beside = _docked(self.explanation, host, Qt.DockWidgetArea.RightDockWidgetArea)
        self._below = _docked(self.banner, host, Qt.DockWidgetArea.BottomDockWidgetArea)
        # Shortcuts work only while their owner is on show.
        for key, act in self._keys().items():
            QShortcut(QKeySequence(key), self.banner, act)

    @property
    def on(self) -> bool:
        return self._way_back is not None

    def enter(self) -> None:
        """Each change is made together with its undoing, which runs in the reverse order."""
        window, workspace, views = self._host.window(), self._host.workspace, self._host.views
        was_explaining = self._host.charts.isVisible() and self._host.charts.title == "Explain"
        self._way_back = way_back = ExitStack()
        if window.windowState() is Qt.WindowState.WindowNoState:
            way_back.callback(window.setGeometry, window.geometry())  # panels can upset it
        way_back.callback(self._host.panes.claim_width, self, False)
        self._host.panes.claim_width(self, True)
        for part in self._host.surroundings():
            if not part.isHidden():
                way_back.callback(part.show)
                part.hide()
        way_back.callback(window.setWindowState, window.windowState())
        window.setWindowState(window.windowState() | Qt.WindowState.WindowFullScreen)
        way_back.callback(views.turn_to, views.title)
        views.turn_to("Plot")
        way_back.callback(views.setStyleSheet, views.styleSheet())
        for part in (views, self._beside, self._below):
            part.setStyleSheet(self._large_text())
        self._beside.setFixedWidth(round(_EXPLANATION_SHARE * window.screen().size().width()))
        way_back.callback(workspace.set_display, magnify=workspace.shown.display.magnify)
        workspace.set_display(magnify=MAGNIFY)
        stop = self._host.commands["stop"]
        way_back.callback(stop.setShortcuts, stop.shortcuts())
        stop.setShortcuts([])  # Esc leaves
        way_back.callback(self._below.hide)
        way_back.callback(self.stop_explaining)
        self._below.show()
        self._below.setFixedHeight(self.banner.steady_height())
        self._beside.setVisible(was_explaining)
        self._host.canvas.setFocus()

    def leave(self) -> None:
        way_back, self._way_back = self._way_back, None
        if way_back is not None:
            way_back.close()
            self._host.commands.refresh()

    def explain(self) -> ExplainPage:
        self._beside.show()
        return self.explanation

    def stop_explaining(self) -> None:
        self._beside.hide()

    def _large_text(self) -> str:
        window = self._host.window()
        screen, usual = window.screen(), window.font().pointSizeF()
        fitting = screen.size().height() / _LINES_ON_SCREEN * 72 / screen.logicalDotsPerInchY()
        size = max(fitting, 1.2 * usual)
        return (
            f"{_ENLARGED} {{ font-size: {size:.1f}pt; }}"
            f"#caption {{ font-size: {1.45 * size:.1f}pt; }}"
            f"#keys {{ font-size: {max(0.75 * size, usual):.1f}pt; }}"
        )

    def _keys(self) -> dict[str, Callable[[], object]]:
        """Beside the window's own, which go on working."""
        host, workspace = self._host, self._host.workspace
        algorithms = enumerate(ALGORITHMS, start=1)
        return {
            "Esc": self.leave,
            "PgDown": host.playback.step,  # what a presenter's clicker sends
            "PgUp": host.playback.back,
            "End": host.playback.run,
            "Up": partial(_nudge, workspace, 1),
            "Down": partial(_nudge, workspace, -1),
            "N": partial(_new_seed, workspace),
            "D": lambda: host.opener.sample(_next_sample(workspace.document)),
            **{str(key % 10): host.commands[name].trigger for key, name in algorithms},
        }


class Banner(Page):
    """Under the canvas: what is running, what just happened, and the keys."""

    def __init__(self, host: Host) -> None:
        super().__init__(host.workspace)
        self._playback, self._saver, self._panes = host.playback, host.saver, host.panes
        self.setting, self.status = Line("heading"), label(role="muted")
        self.caption = label(wrap=True)
        self.caption.setObjectName("caption")
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.keys = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.keys.setObjectName("keys")
        self.keys.setProperty("role", "muted")
        self.setting.setAccessibleName("Settings")
        self.status.setAccessibleName("Step")
        self.caption.setAccessibleName("Caption")
        self.keys.setAccessibleName("Keys")
        heading = row(self.setting, self.status, grow=self.setting)
        self.setLayout(column(heading, self.caption, self.keys, spacing=4, grow=self.caption))
        host.playback.changed.connect(self.refresh)

    def steady_height(self) -> int:
        """With room for a long caption, so that the canvas keeps its size from step to step."""
        lines = self.setting, self.caption, self.caption, self.keys
        return sum(line.fontMetrics().lineSpacing() + 4 for line in lines)

    def present(self, shown: Shown) -> None:
        moment, algorithm = shown.moment, shown.document.method
        words = self._saver.name, algorithm.title, *_describe_settings(shown)
        self.setting.setText("  ·  ".join(words))
        self.status.setText(describe_moment(moment) if moment else "")
        self.caption.setText(moment.caption if moment else _waiting(shown))
        keys = {
            "→": "step",
            "←": "back",
            "Space": "pause" if self._playback.playing else "play",
            "Home": "restart",
            "End": "result",
            "0–9": "algorithm",
            "↑ ↓": _main_parameter(algorithm).name,
            **({"N": "new seed"} if algorithm.takes("seed") else {}),
            "D": "next sample",
            "X": "explain",
            "Esc": "to the lesson" if self._panes.has_lesson else "leave",
        }
        entry = f"<nobr><b style='color:{shown.display.theme.ink}'>{{}}</b> {{}}</nobr>"
        entries = (entry.format(escape(key), escape(does)) for key, does in keys.items())
        self.keys.setText(" &nbsp;&nbsp; ".join(entries))


def _docked(page: QWidget, host: Host, edge: Qt.DockWidgetArea) -> QDockWidget:
    """Along an edge of the window, hidden, with no title to drag it by."""
    window, dock = host.window(), QDockWidget()
    assert isinstance(window, QMainWindow)
    page.setContentsMargins(8, 2, 8, 4)
    dock.setWidget(page)
    dock.setTitleBarWidget(QWidget())
    dock.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
    window.addDockWidget(edge, dock)
    dock.hide()
    return dock


def _waiting(shown: Shown) -> str:
    if not shown.document.dataset.remaining:
        return "Press D for a sample, or click to add points."
    return shown.document.method.summary if shown.settled else "Working…"


def _main_parameter(algorithm: Algorithm) -> Parameter:
    """The setting that decides how many clusters there are: k, or what stands in for it."""
    return algorithm.parameters[0]


def _describe_settings(shown: Shown) -> list[str]:
    """['k = 4', 'seed 0']."""
    algorithm = shown.document.method
    name = _main_parameter(algorithm).name
    value = _value(shown, name)
    words = [] if value is None else [f"{name} = {number(value)}"]
    words += [] if (metric := shown.document.metric) is EUCLIDEAN else [metric.name]
    return [*words, f"seed {_value(shown, SEED.name)}"] if algorithm.takes(SEED.name) else words


def _nudge(workspace: Workspace, by: int) -> None:
    document = workspace.document
    parameter = _main_parameter(document.method)
    value = document.settings.get(parameter.name) or _value(workspace.shown, parameter.name)
    if value is None:
        workspace.seek(0)  # there is no estimate to start from until it has run
        return
    if isinstance(parameter, Integer):
        value = min(max(value + by, parameter.low), parameter.high)
    else:
        value = float(f"{value * _RADIUS_STEP**by:.3g}")
    workspace.apply(document.with_settings(**{parameter.name: value}), f"Change {parameter.name}")


def _new_seed(workspace: Workspace) -> None:
    document = workspace.document
    if document.method.takes(SEED.name):
        seed = (document.settings.get(SEED.name, SEED.default) + 1) % SEED.high
        workspace.apply(document.with_settings(seed=seed), "New seed")


def _next_sample(document: Document) -> str:
    """The first, after the last or after a table of the user's own."""
    names, titles = list(SAMPLES), [sample.title for sample in SAMPLES.values()]
    title = document.dataset.source.name
    return names[(titles.index(title) + 1) % len(names) if title in titles else 0]


def _value(shown: Shown, name: str) -> Any:
    """As used, estimates included; None while there is no estimate."""
    document, result = shown.document, shown.result
    if result is not None and result.algorithm.name == document.algorithm:
        return result.parameters.get(name)
    return document.all_settings.get(name)
