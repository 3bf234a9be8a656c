"""The frozen window on an X server of its own, worked from outside with xdotool."""

import os
import subprocess
import time
from contextlib import contextmanager

import psutil
import pytest

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.samples import SAMPLES

PATIENCE_SECONDS = 180


@contextmanager
def ended(process):
    with process:
        try:
            yield process
        finally:
            process.terminate()


class Desktop:
    def __init__(self, display, process):
        self._environment = os.environ | {"DISPLAY": display}
        self.process = psutil.Process(process.pid)

    def xdotool(self, *words):
        done = subprocess.run(["xdotool", *words], env=self._environment, capture_output=True)
        return done.stdout.decode()

    def press(self, *keys):
        self.xdotool("key", "--delay", "60", *keys)

    def seconds_in_children(self):
        """Counts those that have ended, which a look at the running ones can miss."""
        return self.process.cpu_times().children_user

    def wait_until(self, holds, what):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds():
            assert self.process.status() != psutil.STATUS_ZOMBIE, "the app has ended"
            assert time.monotonic() < deadline, f"gave up waiting for {what}"
            time.sleep(0.05)

    def wait_for(self, title):
        self.wait_until(lambda: title in self.xdotool("getactivewindow", "getwindowname"), title)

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
        self.xdotool("type", str(path))
        self.press("Return")
        self.wait_for("ClusterLab")

    def export(self, path):
        self.choose_file("ctrl+e", "Export labels", path)
        self.wait_until(path.exists, path)
        return path.read_text("utf-8")


@pytest.fixture(scope="module")
def display():
    words = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset"]
    with ended(subprocess.Popen(words, stdout=subprocess.PIPE, text=True)) as server:
        name = f":{server.stdout.readline().strip()}"
        with ended(subprocess.Popen(["openbox"], env=os.environ | {"DISPLAY": name})):
            yield name


@pytest.fixture
def desktop(lab, display):
    """A test fails if the app prints a traceback, as it does for any error."""
    with ended(lab.start("clusterlab-gui", DISPLAY=display)) as process:
        desktop = Desktop(display, process)
        try:
            desktop.wait_for("ClusterLab")
            yield desktop
        finally:
            process.terminate()
            print(errors := process.communicate()[1])
    assert "Traceback" not in errors


def test_each_algorithm_exports_the_labels_of_the_command(lab, desktop, table):
    desktop.choose_file("ctrl+o", "Open", table)
    desktop.wait_for(table.stem)
    exports, child_seconds = {}, {}
    for number, algorithm in enumerate(ALGORITHMS, start=1):
        before = desktop.seconds_in_children()
        desktop.press(f"alt+{number % 10}", "ctrl+r")
        exports[algorithm] = desktop.export(lab.desk / f"window-{algorithm}.csv")
        child_seconds[algorithm] = desktop.seconds_in_children() - before
        desktop.press("alt+c", "c")  # clear the result, or the next would take over its numbers
        lab.command("run", table, "--algorithm", algorithm, "--out", out := lab.desk / "own.csv")
        assert exports[algorithm].splitlines() == out.read_text("utf-8").splitlines(), algorithm
    assert len(set(exports.values())) == len(ALGORITHMS), "the table cannot tell them apart"
    assert child_seconds["spectral"] > 0, "its work did not go to a child process"
    pythons = [part.path for part in desktop.process.memory_maps() if "python" in part.path]
    assert pythons
    assert all(path.startswith(str(lab.app)) for path in pythons)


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


def test_with_no_display_it_says_so(lab):
    with lab.start("clusterlab-gui") as process:
        assert "needs a display" in process.communicate()[1]
