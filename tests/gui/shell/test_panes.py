from driver import LEFT
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest


def test_the_panels_follow_the_window_until_a_handle_is_dragged(app):
    window, panes = app.window, app.window.panes

    def resize(width):
        window.resize(width, 700)
        app.settle()
        return panes.sizes()

    narrow, wide = resize(900), resize(1366)
    assert narrow[1] == max(narrow)
    assert narrow[2] < window.charts.tabs.sizeHint().width() <= wide[2]
    app.algorithm("dbscan")
    assert window.charts.tabs.sizeHint().width() <= wide[2]
    handle = panes.handle(2)
    QTest.mousePress(handle, LEFT, pos=QPoint(5, 50))
    QTest.mouseMove(handle, QPoint(-95, 50))
    QTest.mouseRelease(handle, LEFT)
    assert resize(1300)[2] == wide[2] + 100
