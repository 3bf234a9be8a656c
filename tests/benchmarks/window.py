"""How the real window feels: redrawing, following the hand, stalls, Stop and memory.

Each part runs in a process of its own, so that peak memory is its own.
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.tables.table import Table
from clusterlab_gui.canvas.hit_testing import points_at
from clusterlab_gui.canvas.positions import Position
from clusterlab_gui.dialogs.import_dialog import ImportDialog
from clusterlab_gui.files import exporter
from clusterlab_gui.panels.data.data_page import DataPage
from clusterlab_gui.panels.results.profile_page import ProfilePage
from clusterlab_gui.panels.results.view_bar import ViewBar
from clusterlab_gui.state.editing import switch_method
from clusterlab_gui.window.startup import create_application, open_window

STEPPED = "kmeans", "gmm", "meanshift", "dbscan"
LEFT = Qt.MouseButton.LeftButton


def wait(until):
    """In a real event loop, which sleeps, and so leaves the cores to the workers."""
    loop, poll = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    poll.timeout.connect(lambda: until() and loop.quit())
    poll.start()
    loop.exec()
    poll.stop()


def pause(seconds):
    end = time.perf_counter() + seconds
    wait(lambda: time.perf_counter() > end)


def timed(work):
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def median_ms(work, times=7):
    return float(np.median([timed(lambda turn=turn: work(turn)) for turn in range(times)]))


class Bench:
    def __init__(self, rows):
        self.window = open_window()
        self.window.resize(1366, 738)
        self.workspace, self.canvas = self.window.workspace, self.window.canvas
        pause(0.2)
        self.settle()
        random = np.random.default_rng(1)
        self.xy = random.uniform(-20, 20, (10, 2))[random.integers(0, 10, rows)]
        self.xy += random.normal(size=(rows, 2))
        table = Table.of_numbers({"x": self.xy[:, 0].copy(), "y": self.xy[:, 1].copy()})
        self.document = Document.of_table(table).with_settings(k=10)
        self.window.saver.load(Project(self.document))
        self.settle()

    def settle(self):
        wait(lambda: not self.workspace.jobs.running)

    def until_repainted(self):
        """Until the result for the current document is on the screen."""
        workspace = self.workspace
        wait(lambda: workspace.shown.document is workspace.document and workspace.shown.settled)
        QApplication.processEvents()

    def run(self, algorithm):
        switch_method(self.window.workspace, algorithm)
        self.window.playback.run()
        self.settle()

    def pixel(self, xy):
        return QPointF(*self.canvas.position_of(np.asarray(xy, float))).toPoint()

    def drag(self, path):
        QTest.mousePress(self.canvas.viewport(), LEFT, pos=self.pixel(path[0]))
        for xy in path[1:]:
            QTest.mouseMove(self.canvas.viewport(), self.pixel(xy))
        QTest.mouseRelease(self.canvas.viewport(), LEFT, pos=self.pixel(path[-1]))

    def longest_stall(self, act, clock=time.perf_counter):
        """The longest time, in ms, that the event loop took no turn while `act`'s work was done."""
        began, beats, heart = time.perf_counter(), [clock()], QTimer(interval=2)
        heart.timeout.connect(lambda: beats.append(clock()))
        heart.start()
        act()
        self.settle()
        pause(0.05)
        return 1000 * np.diff(beats).max(), time.perf_counter() - began


def drawing():
    import pyqtgraph as pg

    bench = Bench(1_000_000)
    bench.run("kmeans")
    workspace, canvas = bench.workspace, bench.canvas
    moments = []
    for index in (1, None):
        workspace.seek(index)
        bench.settle()
        moments.append(workspace.shown)

    def recolor(turn):
        workspace.shown = moments[turn % 2]
        workspace.changed.emit()
        QApplication.processEvents()

    def pan(turn):
        canvas.pan(np.array([5.0, 0.0]))
        canvas.viewport().repaint()

    ours = median_ms(recolor), median_ms(pan)
    plot, labels = pg.PlotWidget(), moments[1].moment.labels
    brushes = np.array([pg.mkBrush(color) for color in moments[1].moment.colors])
    plain = pg.ScatterPlotItem(*bench.xy.T, size=3, pen=None)
    plot.addItem(plain)
    plot.resize(canvas.size())
    plot.show()
    QApplication.processEvents()
    theirs = (
        median_ms(lambda t: (plain.setBrush(brushes[labels - t]), plot.viewport().repaint()), 3),
        median_ms(lambda t: (plot.getViewBox().translateBy(x=0.3), plot.viewport().repaint()), 3),
    )
    for what, mine, other in zip(("recolor", "pan"), ours, theirs, strict=True):
        print(f"{what} 1M: {mine:.0f} ms, ScatterPlotItem {other:.0f} ms: {other / mine:.0f}x")


def following():
    bench = Bench(10_000)
    window, surface = bench.window, bench.canvas.viewport()
    window.toolbox.choose(window.toolbox.add)
    for algorithm in STEPPED:
        bench.run(algorithm)
        start = bench.workspace.shown.layout.xy[bench.xy[:, 0].argmin()]

        def move_point(turn, start=start):
            QTest.mouseMove(surface, bench.pixel(start + np.array([0, 0.8 + 0.2 * turn])))
            bench.until_repainted()

        field = next(f for f in window.method.form.fields.values() if getattr(f, "slider", 0))
        notch, before = field.slider.value(), bench.workspace.document

        def move_slider(turn, field=field, notch=notch):
            field.slider.setValue(notch + (1, -1, 2, -2, 3, -3, 4)[turn])  # none was on show
            bench.until_repainted()

        QTest.mousePress(surface, LEFT, pos=bench.pixel(start))
        dragged = median_ms(move_point, 21)
        QTest.mouseRelease(surface, LEFT)
        assert bench.workspace.document.dataset is not before.dataset
        window.commands["undo"].trigger()
        bench.settle()
        slid = median_ms(move_slider, 7)
        field.slider.setValue(notch)
        print(f"{algorithm} 10k: drag {dragged:.0f} ms, slider {slid:.0f} ms")


def stalls():
    bench = Bench(1_000_000)
    window, workspace = bench.window, bench.workspace
    around = [(-20, -20), (0, -20), (0, 20), (-20, 20)]
    folder = Path(tempfile.mkdtemp(dir=os.environ["CLUSTERLAB_HOME"]))
    exporter.ask_to_save = lambda _, title, stem, kinds, then, *__: then(
        folder / f"out{next(iter(kinds))}"
    )

    def use(tool, path):
        window.commands[tool].trigger()
        bench.drag(path)

    acts = {
        **{f"run {name}": lambda name=name: bench.run(name) for name in STEPPED[::-1]},
        "step back": window.playback.back,
        "step": window.playback.run,
        "lasso": lambda: use("select", around),
        "deselect": window.commands["stop"].trigger,
        "erase": lambda: use("erase", [bench.xy[0], bench.xy[0] + 1]),
        "undo": workspace.undo,
        "choose k": lambda: window.charts.turn_to("Choose k"),
        "table": lambda: window.views.turn_to("Rows"),
        "sort": lambda: window.views.table.grid.horizontalHeader().setSortIndicator(
            3, Qt.SortOrder(0)
        ),
        "profiles": lambda: window.views.turn_to("Profiles"),
        "export": window.exporter.labels,
        "autosave": window.autosave.write,
        "open": lambda: (
            window.views.turn_to("Plot"),
            window.charts.turn_to("Silhouette"),
            window.saver.load(Project(Document())),
            window.opener.open(folder / "out.csv"),
        ),
    }
    for name, act in acts.items():
        stall, seconds = bench.longest_stall(act)
        print(f"{name} 1M: done in {seconds:.2f} s, longest stall {stall:.0f} ms")
    place = Position(bench.xy[0], bench.canvas.mapping)
    print(f"hover 1M: {median_ms(lambda _: points_at(workspace.shown, place)):.0f} ms")


def wide():
    """A stall here is the GUI thread's own processor time."""
    bench, random = Bench(10), np.random.default_rng(2)
    window, workspace = bench.window, bench.workspace
    file = Path(os.environ["CLUSTERLAB_HOME"], "genes.csv")
    file.parent.mkdir(exist_ok=True)
    values = random.normal(size=(4, 5000))[random.integers(0, 4, 500)]
    values += 3 * random.normal(size=values.shape)
    header = ",".join(f"gene {column}" for column in range(5000))
    np.savetxt(file, values, "%.3f", ",", header=header, comments="")

    def scroll(bar):
        bar.setValue(bar.maximum() // 2)

    def data():
        return window.findChild(DataPage)

    def tick():
        QTest.mouseClick(data().columns.viewport(), LEFT, pos=QPoint(10, 15))

    def dialog():
        return window.findChild(ImportDialog)

    bar = window.findChild(ViewBar)
    acts = {
        "open": lambda: window.opener.open(file),
        "run": window.playback.run,
        "step back": window.playback.back,
        "step": window.playback.run,
        "data page": lambda: window.views.turn_to("Data"),
        "scroll the columns": lambda: scroll(data().columns.verticalScrollBar()),
        "untick a column": tick,
        "undo": workspace.undo,
        "search the columns": lambda: data().search.setText("gene 1"),
        "untick those": lambda: data().untick.click(),
        "end the search": lambda: data().search.clear(),
        "select every column": window.views.select_all,
        "tick them": lambda: data().tick.click(),
        "weigh them": lambda: data().columns.edits.weigh(data().columns.selected[::2], 2),
        "rename one": lambda: data().columns.edits.rename(data().columns.listed[0], "First"),
        "leave the data page": lambda: window.views.turn_to("Plot"),
        "color menu": bar.color.showPopup,
        "close the menu": bar.color.hidePopup,
        "two columns": lambda: (bar.kind.setCurrentIndex(0), bar.kind.activated.emit(0)),
        "axis menu": bar.x_column.showPopup,
        "choose an axis": lambda: [
            QTest.keyClick(bar.x_column.view(), key) for key in (Qt.Key.Key_End, Qt.Key.Key_Return)
        ],
        "select": lambda: workspace.select(np.arange(50)),
        "table": lambda: window.views.turn_to("Rows"),
        "scroll the rows": lambda: scroll(window.views.table.grid.verticalScrollBar()),
        "scroll across": lambda: scroll(window.views.table.grid.horizontalScrollBar()),
        "search": lambda: window.views.table.search.setText("1.234"),
        "profiles": lambda: window.views.turn_to("Profiles"),
        "scroll the profiles": lambda: scroll(
            window.findChild(ProfilePage).view.verticalScrollBar()
        ),
        "distributions": lambda: window.findChild(ProfilePage).tabs.setCurrentIndex(2),
        "another k": lambda: workspace.apply(workspace.document.with_settings(k=12), "Set k"),
        "import dialog": window.opener.preview,
        "scroll the preview": lambda: scroll(dialog().preview.horizontalScrollBar()),
        "close the dialog": lambda: dialog().reject(),
        "autosave": window.autosave.write,
        "plot": lambda: window.views.turn_to("Plot"),
        **{
            name: partial(switch_method, window.workspace, name)
            for name in ("dbscan", "hierarchical")
        },
    }
    for name, act in acts.items():
        stall, seconds = bench.longest_stall(act, time.thread_time)
        print(f"{name}, 500 x 5,000: done in {seconds:.2f} s, longest stall {stall:.0f} ms")


def going_back():
    bench = Bench(1_000_000)
    window, workspace = bench.window, bench.workspace
    bench.run("kmeans")
    erased = bench.document.with_dataset(bench.document.dataset.removing(np.arange(1000)))
    changes = {
        "erase": lambda: workspace.apply(erased, "Erase"),
        "another k": lambda: workspace.apply(workspace.document.with_settings(k=7), "Set k"),
        "another method": lambda: switch_method(window.workspace, "gmm"),
    }

    def until_scored(act):
        return timed(lambda: (act(), bench.until_repainted(), wait(lambda: workspace.shown.scored)))

    for name, change in changes.items():
        first, undo, redo = map(until_scored, (change, workspace.undo, workspace.redo))
        print(f"{name} 1M, with its score: {first:.0f} ms, undo {undo:.0f} ms, redo {redo:.0f} ms")


def drain(lane):
    wait(lane.submit(int).done)


def stopping():
    bench = Bench(1_000_000)
    workspace = bench.workspace
    for algorithm in (*STEPPED, "hierarchical", "genie", "hdbscan"):
        answers, frees = [], []
        for delay in (0.05, 0.12, 0.3, 0.6, *(() if algorithm in STEPPED else range(1, 8))):
            workspace.clear_run()
            workspace.apply(bench.document.with_preparation(scale="robust"), "Reset")
            bench.settle()
            workspace.apply(bench.document.with_algorithm(algorithm), "Switch")
            bench.settle()
            workspace.seek(None)
            pause(delay)
            lanes = [workspace.jobs._lanes[lane] for lane in workspace.jobs.running.values()]

            answers.append(timed(lambda: (workspace.jobs.stop(), QApplication.processEvents())))
            frees.append(answers[-1] + sum(timed(partial(drain, lane)) for lane in lanes))
        print(
            f"stop {algorithm} 1M, at worst: shown after {max(answers):.0f} ms,"
            f" workers free after {max(frees):.0f} ms"
        )


def memory(rows):
    process, peak = psutil.Process(), [0]

    def watch():
        while True:
            peak[0] = max(peak[0], process.memory_info().rss)
            time.sleep(0.005)

    threading.Thread(target=watch, daemon=True).start()
    bench = Bench(int(rows))
    for algorithm in STEPPED:
        bench.run(algorithm)
        for index in (0, 2):
            bench.workspace.seek(index)
            bench.settle()
        bench.workspace.seek(None)
    print(
        f"whole app, {int(rows):,} x 2, all four run, scored and scrubbed: {peak[0] / 2**20:.0f} MB"
    )


def main():
    if len(sys.argv) > 1:
        application = create_application()
        globals()[sys.argv[1]](*sys.argv[2:])
        application.quit()
        sys.stdout.flush()
        os._exit(0)
    parts = "drawing", "following", "stalls", "wide", "going_back", "stopping"
    for part in (*parts, "memory 1000000", "memory 10000000"):
        with tempfile.TemporaryDirectory() as home:
            environment = {**os.environ, "CLUSTERLAB_HOME": home}
            subprocess.run([sys.executable, __file__, *part.split()], env=environment, check=True)


if __name__ == "__main__":
    main()
