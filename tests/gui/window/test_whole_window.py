import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QScrollBar,
    QTabBar,
)

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab_gui.plotting.picture_files import image_of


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
        pictures.add(image_of(app.canvas, QSize(400, 300)).constBits().tobytes())
    assert len(pictures) > 1 or not ALGORITHMS[name].stepped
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
