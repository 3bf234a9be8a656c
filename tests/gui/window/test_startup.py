import os
import subprocess
import sys
from unittest.mock import Mock

import pytest

from clusterlab_gui.window import preflight


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_missing_display_or_library_is_named(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(preflight, "_loads", lambda library: "cursor" not in library)
    assert "apt install libxcb-cursor0\n" in preflight.obstacle()
    monkeypatch.setattr(preflight, "_loads", lambda library: True)
    monkeypatch.setattr(preflight, "_display_answers", lambda: False)
    assert "needs a display" in preflight.obstacle()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows is asked in another way")
def test_on_too_old_a_processor_the_window_says_so_and_loads_nothing(tmp_path):
    (processor := tmp_path / "cpuinfo").write_text("flags\t\t: fpu sse2 ssse3 sse4_1\n")
    script = """
import builtins, sys
usual = open
builtins.open = lambda path, *rest: usual(sys.argv[1] if path == "/proc/cpuinfo" else path, *rest)
from clusterlab_gui.app import main
print(main([]), {"numpy", "polars", "PySide6"} & set(sys.modules))
"""
    words = [sys.executable, "-c", script, processor]
    done = subprocess.run(words, capture_output=True, text=True, timeout=300)
    assert done.stdout == "1 set()\n"
    assert done.stderr.startswith("ClusterLab cannot run on this processor")


def test_with_no_console_a_problem_gets_a_message_box(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(preflight, "sys", Mock(platform="win32", stderr=None))
        windows.setattr(preflight, "ctypes", library := Mock())
        preflight.tell("Too old.")
    assert "Too old." in library.windll.user32.MessageBoxW.call_args.args


def test_a_file_opened_at_launch_does_not_race_the_warm_up(data):
    """If the opening is what imports polars, it is held halfway until the warm-up has ended."""
    script = """
import sys, threading
from pathlib import Path
from clusterlab_gui.window import startup
from clusterlab_gui.files import opener

warmed, opening, errors = threading.Event(), threading.local(), []
read_file, real_warm_up, halfway = opener.read_file, startup._warm_up, threading.Event()

def hold(event, details):
    if event == "import" and details[0] == "polars.dataframe":
        halfway.set()
        if hasattr(opening, "now"):
            warmed.wait()

def read(*given):
    opening.now = True
    return read_file(*given)

def warm_up(jobs):
    try:
        halfway.wait()
        real_warm_up(jobs)
    except AttributeError as error:
        errors.append(error)
    finally:
        warmed.set()

assert "polars" not in sys.modules, "the window must appear before polars is imported"
sys.addaudithook(hold)
opener.read_file, startup._warm_up = read, warm_up
application = startup.create_application()
window = startup.open_window(Path(sys.argv[1]))
while not (warmed.is_set() and window.workspace.document.dataset.rows):
    application.processEvents()
print(window.workspace.document.dataset.rows, errors)
window.close_unasked()
window.workspace.jobs.wait()
"""
    words = [sys.executable, "-c", script, data / "retail.csv"]
    done = subprocess.run(words, capture_output=True, text=True, timeout=300)
    assert done.stdout.strip() == "30 []", done.stderr


def test_other_processes_compile_on_the_first_launch_only(tmp_path):
    (tmp_path / "few_trials.py").write_text("""
from clusterlab_gui.window.precompiling import raster_kernels

def compile_share(share, shares):
    raster_kernels.warm_up()
""")
    script = """
import few_trials
from clusterlab_gui.window import precompiling

precompiling.compile_share = few_trials.compile_share
precompiling.finish(compilers := precompiling.start())
print("compilers:", bool(compilers), flush=True)
precompiling.raster_kernels.warm_up()
"""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_DEBUG_CACHE": "1"}
    for first in (True, False):
        words = [sys.executable, "-c", script]
        log = subprocess.check_output(words, env=environment, cwd=tmp_path, text=True, timeout=300)
        theirs, ours = log.split(f"compilers: {first}")
        assert theirs.count("data saved") == 3 * first
        assert (ours.count("data loaded"), ours.count("data saved")) == (3, 0)
