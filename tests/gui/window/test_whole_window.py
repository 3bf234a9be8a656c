import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QLabel,
    QPushButton,
    QScrollBar,
    QTabBar,
    QToolButton,
)

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.teaching.lessons.library import built_in
from clusterlab_gui.plotting.picture_files import image_of
from clusterlab_gui.shell.view_tabs import TABS
from clusterlab_gui.widgets.controls import Line
from clusterlab_gui.widgets.large_text import LargeText


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_step_is_drawn_and_fits_a_lab_laptop(app, name, theme):
    app.command(theme)
    app.sample("stretched")
    for switch in ("regions", "spokes", "shapes", "row_names"):
        app.command(switch)
    app.algorithm(name)
    pictures = set()
    for keys in ("Right", "Right", "Ctrl+R"):
        app.press(keys)
        image = image_of(app.canvas, QSize(400, 300))  # its bits do not keep it alive
        pictures.add(image.constBits().tobytes())
    assert len(pictures) > 1
    assert app.window.size().toTuple() == (1366, 738)
    assert not app.window.left.verticalScrollBar().isVisible()


def test_every_control_has_a_name_and_can_be_reached_by_keys(app, data):
    app.open(data / "customers.csv")
    for name in ALGORITHMS:
        app.algorithm(name)
    app.page("Rows")
    kinds = QAbstractButton, QComboBox, QAbstractSlider, QAbstractSpinBox
    controls = [control for kind in kinds for control in app.window.findChildren(kind)]
    for control in controls:
        built_in = isinstance(control, QScrollBar) or isinstance(
            control.parent(), QAbstractItemView | QTabBar
        )
        in_a_menu_too = control.parent() is app.window.toolbar
        if control.isVisible() and not built_in and not in_a_menu_too:
            assert control.accessibleName() or control.text()
            assert control.toolTip()
            assert control.focusPolicy() & Qt.FocusPolicy.TabFocus


def clipped(window):
    """The controls and texts on show that are narrower than they need, or cut off at a side."""
    kinds = QPushButton, QToolButton, QLabel, QTabBar, QCheckBox
    parts = [own for kind in kinds for own in window.findChildren(kind) if own.isVisible()]
    for part in parts:
        seen, elides = part.visibleRegion().boundingRect(), isinstance(part, Line | LargeText)
        is_cut = 0 < seen.width() < part.width()
        if isinstance(part, QLabel) and part.wordWrap():
            is_cut |= part.heightForWidth(part.width()) > part.height()
        elif not elides:
            is_cut |= part.width() < part.sizeHint().width()
        if is_cut:
            yield getattr(part, "text", part.accessibleName)()


@pytest.mark.parametrize("size", [(1366, 738), (1024, 610), (910, 490)])
def test_nothing_scrolls_sideways_or_is_clipped(app, data, size):
    def check():
        app.settle()
        bars = app.window.findChildren(QScrollBar)
        sideways = [bar for bar in bars if bar.isVisible() and bar.width() > bar.height()]
        rows = app.window.views.table
        assert not [bar for bar in sideways if not (rows and rows.isAncestorOf(bar))]
        assert not app.window.centralWidget().verticalScrollBar().isVisible()
        assert not list(clipped(app.window))

    app.window.resize(*size)
    check()
    app.open(data / "customers.csv")
    app.press("B")
    app.field("seed")
    app.pick(app.window.views.view_bar.kind, "Columns")
    check()
    app.press("Ctrl+K")
    for title in TABS:
        app.page(title)
        check()
    app.window.lessons.start(built_in()[1])
    app.settle()
    app.answer("Discard")
    for title in TABS:
        app.page(title)
        check()
    app.page("Plot")
    for key in ("F7", "F8"):
        app.press(key)
        check()


def test_tab_goes_once_round_the_window_in_reading_order(app, data):
    window = app.window
    app.open(data / "customers.csv")
    app.activate()
    window.method.finder.button.setFocus()
    app.press("Return")
    stops = []
    window.method.finder.button.setFocus()
    while window.focusWidget() not in stops:
        stops.append(window.focusWidget())
        app.press("Tab")
    assert window.focusWidget() is stops[0]
    parts = [window.method, window.views.pages, window.views.notices, window.timeline]
    parts += [window.summary, window.legend, window.charts, window.header]
    places = [next(at for at, part in enumerate(parts) if part.isAncestorOf(s)) for s in stops]
    assert places == sorted(places)
    assert set(places) == set(range(len(parts)))
    app.press("Shift+Backtab")
    assert window.focusWidget() is stops[-1]


def test_the_list_and_the_charts_shrink_before_their_panel_scrolls(app, data):
    app.open(data / "customers.csv")
    app.press("Ctrl+K")
    app.chart("Choose k")
    right = app.window.right
    least = right.widget().layout().minimumHeightForWidth(right.viewport().width())
    right.setFixedHeight(least + 10)
    app.settle()
    assert not right.verticalScrollBar().maximum()
