"""The frozen window on an X server of its own, worked from outside with xdotool."""

import os
import subprocess
import time
from contextlib import contextmanager

import numpy as np
import polars as pl
import pytest

from clusterlab import cli
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.samples import SAMPLES

PATIENCE_SECONDS = 180


class Desktop:
    def __init__(self, lab, process):
        self._environment = os.environ | {"DISPLAY": lab.display}
        self._lab, self._process = lab, process

    def xdotool(self, *words):
        done = subprocess.run(["xdotool", *words], env=self._environment, capture_output=True)
        return done.stdout.decode()

    def press(self, *keys):
        self.xdotool("key", "--delay", "60", *keys)

    def wait_until(self, holds, what):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds():
            assert not self._process.poll(), "the app has failed"
            assert time.monotonic() < deadline, f"gave up waiting for {what}"
            time.sleep(0.2)

    def focused_title(self):
        """Not the active window's: its number outlives it, and the next launch reuses that."""
        title = self.xdotool("getwindowfocus", "getwindowname")
        if title.strip() == "Openbox":  # Wine leaves the focus nowhere after a file dialog
            self.xdotool("search", "--onlyvisible", "--name", "ClusterLab$", "windowactivate")
        return title

    def wait_for(self, title):
        self.wait_until(lambda: title in self.focused_title(), title)

    def open_submenu(self, *keys):
        """One level at a time: opened before its parent shows, a submenu does not get the keys."""
        search = "search", "--onlyvisible", "--class", "clusterlab"
        for windows, key in enumerate(keys, start=2):
            self.press(key)
            self.wait_until(lambda n=windows: len(self.xdotool(*search).split()) == n, "a menu")

    def choose_file(self, keys, title, path):
        self.press(keys)
        self.wait_for(title)
        self.press("ctrl+a")
        self.xdotool("type", self._lab.path(path))
        self.press("Return")
        self.wait_for("ClusterLab")

    def open(self, path):
        self.choose_file("ctrl+o", "Open", path)
        self.wait_for(path.stem)

    def choose_method(self, name):
        self.press(f"alt+{(list(ALGORITHMS).index(name) + 1) % 10}")

    def export(self, path):
        self.choose_file("ctrl+e", "Export labels", path)
        self.wait_until(path.exists, path)
        return path.read_bytes()

    def quit(self):
        self.press("ctrl+q")
        self.wait_until(lambda: not self._lab.processes(), "the app to end")


@contextmanager
def window_of(lab, process):
    """A test fails if the app prints a traceback, as it does for any error."""
    try:
        (desktop := Desktop(lab, process)).wait_for("ClusterLab")
        yield desktop
    finally:
        process.terminate()
        lab.end_processes()
        print(errors := process.communicate()[1])
    assert "Traceback" not in errors


@pytest.fixture
def desktop(lab):
    with window_of(lab, lab.start("clusterlab-gui", DISPLAY=lab.display)) as desktop:
        yield desktop


def export_of_the_source(table, algorithm):
    out = table.with_name("source.csv")
    assert not cli.main(["run", str(table), "--algorithm", algorithm, "--out", str(out)])
    return out.read_bytes()


def test_each_algorithm_exports_the_bytes_of_the_source_on_linux(lab, desktop, table):
    desktop.open(table)
    exports = {}
    for name in ALGORITHMS:
        desktop.choose_method(name)
        desktop.press("ctrl+r")
        exports[name] = desktop.export(lab.desk / f"window-{name}.csv")
        desktop.press("alt+c", "c")  # clear the result, or the next would take over its numbers
    assert not [name for name in exports if exports[name] != export_of_the_source(table, name)]
    assert len(set(exports.values())) == len(ALGORITHMS), "the table cannot tell them apart"
    files = {part.path for process in lab.processes() for part in process.memory_maps()}
    pythons = [path for path in files if "python" in path]
    assert pythons
    assert all(path.startswith(str(lab.app)) for path in pythons)


def test_stop_ends_a_child_process_and_the_work_goes_on(lab, desktop):
    points = np.random.default_rng(0).normal(size=(40_000, 3))
    np.savetxt(table := lab.desk / "cloud.csv", points, "%.4f", ",", header="a,b,c", comments="")
    desktop.open(table)
    desktop.choose_method("spectral")
    earlier = lab.processes()
    desktop.choose_file("ctrl+e", "Export labels", stopped := lab.desk / "stopped.csv")

    def children():
        return lab.processes("--multiprocessing-fork") - earlier

    desktop.wait_until(children, "a child process")
    desktop.press("Escape")
    desktop.wait_until(lambda: not children(), "its end")
    desktop.choose_method("kmeans")
    assert desktop.export(lab.desk / "after.csv") == export_of_the_source(table, "kmeans")
    assert not stopped.exists()


def test_a_saved_project_opens_by_double_click(lab, table):
    user, project = lab.own_user() | {"DISPLAY": lab.display}, lab.desk / "mon projet.clusterlab"
    with window_of(lab, lab.start("clusterlab-gui", table, **user)) as desktop:
        desktop.wait_for(table.stem)
        desktop.choose_method("gmm")
        before = desktop.export(lab.desk / "before.csv")
        desktop.choose_file("ctrl+s", "Save", project)
        desktop.wait_for(f"{project.stem} – ")
        desktop.quit()
    project = project.rename(project.with_stem("mon été"))
    with window_of(lab, lab.double_click(project, **user)) as desktop:
        desktop.wait_for(project.stem)
        assert desktop.export(lab.desk / "reopened.csv") == before


def test_times_with_a_zone_are_shown(lab, desktop):
    times = pl.Series([0, 1, 2]).cast(pl.Datetime("us", "Europe/Paris"))
    frame = pl.DataFrame({"a": [1.5, 4.5, 9.5], "b": [2.5, 0.5, 7.5], "when": times})
    frame.write_parquet(table := lab.desk / "zoned.parquet")
    desktop.open(table)
    desktop.press("ctrl+2")  # Rows
    assert b"1970-01-01" in desktop.export(lab.desk / "zoned.csv")


def test_the_samples_that_come_from_files(lab, desktop):
    for name, rows in {"retail": 30, "iris": 150, "wine": 178, "digits": 1797}.items():
        desktop.open_submenu("alt+f", "m")
        desktop.press(*["Down"] * list(SAMPLES).index(name), "Return")
        desktop.wait_for(SAMPLES[name].title)
        assert len(desktop.export(lab.desk / f"{name}.csv").splitlines()) == 1 + rows


def test_help(desktop):
    for letter, title in {"m": "Manual", "k": "Keys", "a": "About"}.items():
        desktop.press("alt+h", letter)
        desktop.wait_for(title)
        desktop.press(*["Down"] * 45, "Escape")  # through every page
        desktop.wait_for("Untitled")


@pytest.mark.linux
def test_with_no_display_it_says_so(lab):
    with lab.start("clusterlab-gui") as process:
        assert "needs a display" in process.communicate()[1]
