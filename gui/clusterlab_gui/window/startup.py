"""Set up the process, show the window, and warm up behind it."""

import gc
import sys
from functools import partial
from importlib import import_module, resources
from pathlib import Path
from typing import cast

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from clusterlab import __version__
from clusterlab.base.work import linger
from clusterlab_gui.shell import error_log
from clusterlab_gui.state.jobs import Jobs
from clusterlab_gui.window import precompiling
from clusterlab_gui.window.application import Application
from clusterlab_gui.window.main_window import Window


def create_application() -> QApplication:
    application = Application()
    application.setApplicationName("ClusterLab")
    application.setApplicationVersion(__version__)
    application.setWindowIcon(QIcon(str(resources.files("clusterlab_resources") / "icon.svg")))
    # A collection that starts in a worker would destroy Qt objects there, and crash.
    # Small collections are frequent and full ones rare, so that neither is a visible pause.
    gc.set_threshold(700, 4, 200)
    application.setProperty("collector", GarbageCollector(interval=0.05))
    # The GUI thread asks for the GIL hundreds of times a repaint, and waits this long for each.
    sys.setswitchinterval(0.0002)
    return application


def open_window(file: Path | None = None) -> Window:
    precompiling.start()
    window = Window()
    sys.excepthook = partial(error_log.report, window.workspace)
    window.show()
    gc.freeze()  # all of this lives until the end
    QTimer.singleShot(0, window, partial(_begin, window, file))
    return window


def _begin(window: Window, file: Path | None) -> None:
    """polars comes first: scikit-learn looks into it, and fails if it is only half imported."""
    workspace = window.workspace

    def open_file(path: Path) -> None:
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.opener.open(path)

    def go_on(_: object) -> None:
        cast(Application, QApplication.instance()).open_files_with(open_file, file)
        workspace.jobs.run("warming up", "", partial(_warm_up, workspace.jobs))

    for autosave in window.autosaves:
        autosave.offer()
    workspace.run_task("", partial(import_module, "polars"), go_on, "starting")


def _warm_up(jobs: Jobs) -> None:
    """Load the libraries and the kernels, giving way to whatever the user is waiting for."""
    for step in (
        lambda: import_module("clusterlab.jit.numba_backend").warm_up(),
        lambda: precompiling.finish(precompiling.start()),
        *precompiling.common_trials(),
    ):
        while len(jobs.running) > 1:
            linger(0.05)
        step()
    gc.freeze()  # the libraries' objects would make each full collection a visible pause
