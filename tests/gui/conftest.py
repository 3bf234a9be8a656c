import gc
import os
import threading

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if windows := os.environ.get("WINDIR"):  # there, Qt finds no fonts by itself when off screen
    os.environ.setdefault("QT_QPA_FONTDIR", rf"{windows}\Fonts")

import pytest
from driver import Driver, wait_until
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from clusterlab_gui.window.main_window import Window

QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Preferences, autosaves and the log stay out of the real ones."""
    monkeypatch.setenv("CLUSTERLAB_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def launch(qtbot, monkeypatch):
    """Opens windows. A test fails for an error while painting, or for a thread left behind."""
    paint_errors, windows = [], []
    monkeypatch.setattr("pyqtgraph.debug.printExc", lambda *words, **_: paint_errors.append(words))
    monkeypatch.setattr("clusterlab_gui.plotting.paint_guard._reported", set())
    gc.disable()  # a collection in a worker would destroy Qt objects there

    def dispose(window):
        windows.remove(window)
        window.close_unasked()
        window.workspace.jobs.wait()
        window.deleteLater()

    def launch(closing=None):
        if closing is not None:
            dispose(closing)
        windows.append(window := Window())
        window.resize(1366, 738)
        window.show()
        window.activateWindow()
        wait_until(window.isActiveWindow)
        return Driver(window)

    yield launch
    while windows:
        dispose(windows[-1])
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.enable()
    gc.collect(1)
    assert not paint_errors
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("job")]


@pytest.fixture
def app(launch):
    return launch()
