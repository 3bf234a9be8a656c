"""How long the window and the command take to start, each beside its baseline."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

SMALL_FILE = str(Path(__file__).parents[1] / "data" / "blobs.csv")

BARE_WINDOW = """
import os, PySide6.QtWidgets, pyqtgraph as pg
application, plot = pg.mkQApp(), pg.PlotWidget()
plot.resize(1366, 738); plot.show(); plot.grab(); os._exit(0)
"""
OUR_WINDOW = """
import os
from clusterlab_gui.window.preflight import obstacle
assert not obstacle()
from clusterlab_gui.window.startup import create_application, open_window
application, window = create_application(), open_window()
window.grab(); os._exit(0)
"""
FIRST_STEP = """
import os, time
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from clusterlab_gui.window.startup import create_application, open_window
application, window = create_application(), open_window()
clicks = [QPoint(90 + 53 * n, 60 + 97 * n % 380) for n in range(10)]
beats, pressed, seen = [], [], []
def beat():
    beats.append(time.perf_counter())
    if pressed and not seen and window.workspace.shown.moment:
        window.canvas.viewport().repaint(); seen.append(time.perf_counter())
    if seen and not window.workspace.jobs.running:
        stall = max(b - a for a, b in zip(beats, beats[1:]))
        print(f"Step shows after {seen[0] - pressed[0]:.2f} s; warm after "
              f"{beats[-1] - beats[0]:.0f} s; longest stall {1000 * stall:.0f} ms", flush=True)
        os._exit(0)
def act():
    if clicks:
        QTest.mouseClick(window.canvas.viewport(), Qt.MouseButton.LeftButton, pos=clicks.pop())
    elif not pressed:
        pressed.append(time.perf_counter())
        QTest.mouseClick(window.timeline.step, Qt.MouseButton.LeftButton)
timers = QTimer(interval=2), QTimer(interval=150)
for timer, slot in zip(timers, (beat, act)):
    timer.timeout.connect(slot); timer.start()
application.exec()
"""
FIRST_FILE = """
import os, sys, time
from clusterlab_gui.window import precompiling
precompiling.start()
from pathlib import Path
import psutil
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from clusterlab_gui.window.startup import create_application, open_window
application, window = create_application(), open_window(Path(sys.argv[1]))
process, awaited = psutil.Process(), {"points": "layout", "result": "moment", "score": "scored"}
def beat():
    what = next(iter(awaited))
    if getattr(window.workspace.shown, awaited[what]) is None:
        return
    window.canvas.viewport().repaint()
    others = max((sum(child.cpu_times()[:2]) for child in process.children()), default=0)
    print(f"  {what} after {time.time() - float(sys.argv[2]):.1f} s (processor time: "
          f"window {time.process_time():.1f} s, busiest compiler {others:.1f} s)", flush=True)
    del awaited[what]
    if what == "points":
        QTest.mouseClick(window.timeline.run, Qt.MouseButton.LeftButton)
    if not awaited:
        os._exit(0)
timer = QTimer(interval=10)
timer.timeout.connect(beat); timer.start()
application.exec()
"""
OUR_IMPORTS = "import clusterlab_gui.window.startup, clusterlab.tables.reading"
OUR_COMMAND = "import sys; from clusterlab.cli import main; sys.exit(main())"
FIVE_LINES = """
import sys, numpy
from sklearn import cluster, metrics, preprocessing
points = preprocessing.scale(numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1))
labels = cluster.KMeans(4).fit_predict(points)
print(metrics.silhouette_score(points, labels))
"""


def python(script, *words):
    command = [sys.executable, "-c", script, *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def race(name, ours, theirs, baseline):
    times = [], []
    for _ in range(6):
        for own, words in zip(times, (ours, theirs), strict=True):
            began = time.perf_counter()
            python(*words)
            own.append(time.perf_counter() - began)
    mine, other = (statistics.median(own[1:]) for own in times)
    print(f"{name}: {mine:.2f} s, {baseline} {other:.2f} s: {mine / other:.2f} of its time")


def open_and_run(home, name):
    """Run is pressed the moment that the points show."""
    file = Path(home, "customers.csv")
    np.savetxt(file, np.random.default_rng(0).lognormal(size=(9000, 17)), "%.4f", ",")
    times = python(FIRST_FILE, file, str(time.time()))
    print(f"{name} with a file of 9,000 x 17:\n{times}", end="")


def main():
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["CLUSTERLAB_HOME"] = home
        python(OUR_IMPORTS)  # as an install does, this leaves bytecode
        os.environ["NUMBA_CACHE_DIR"] = f"{home}/no kernels"
        open_and_run(home, "first launch")
        os.environ["NUMBA_CACHE_DIR"] = f"{home}/kernels"
        print("first launch:", python(FIRST_STEP).strip())
        print("second launch:", python(FIRST_STEP).strip())
        open_and_run(home, "later launch")
        race("window", [OUR_WINDOW], [BARE_WINDOW], "a bare pyqtgraph window")
        ours = [OUR_COMMAND, "run", SMALL_FILE, "-k", "4"]
        race("command", ours, [FIVE_LINES, SMALL_FILE], "a scikit-learn script")


if __name__ == "__main__":
    main()
