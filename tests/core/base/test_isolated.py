import multiprocessing
import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import numpy as np
import pytest

from clusterlab.base import isolated, work
from clusterlab.base.errors import Refusal, Stopped

ALWAYS = -1
"""As `small_rows`: even a call with no arrays leaves this process."""


def test_small_inputs_stay_in_this_process():
    small, large = np.zeros(300), np.arange(200_000.0)
    assert isolated.call(np.asarray, small) is small
    returned = isolated.call(np.asarray, large)
    assert returned is not large
    assert (returned == large).all()


def test_an_error_comes_back_as_itself():
    with pytest.raises(np.linalg.LinAlgError, match="Singular"):
        isolated.call(np.linalg.inv, np.zeros((2, 2)), small_rows=ALWAYS)


def test_a_child_that_dies_is_a_refusal():
    with pytest.raises(Refusal, match="without an answer"):
        isolated.call(os._exit, 9, small_rows=ALWAYS)


@pytest.mark.parametrize("delay", [0.01, 1.0])
def test_stop_ends_the_child(delay):
    control, main = work.Control(), sys.modules["__main__"]
    timer = threading.Timer(delay, control.stop.set)
    timer.start()
    with work.controlled_by(control), pytest.raises(Stopped):
        isolated.call(time.sleep, 600, small_rows=ALWAYS)
    timer.join()
    assert not multiprocessing.active_children()
    assert sys.modules["__main__"] is main


def test_a_child_that_dies_before_it_takes_its_end_of_the_pipe_is_a_refusal(monkeypatch):
    start, untaken = isolated.start, ExitStack()

    def start_and_kill(function, connection):
        if sys.platform != "win32":  # which keeps such a copy by itself
            untaken.callback(os.close, os.dup(connection.fileno()))
        child = start(function, connection)
        child.kill()
        return child

    monkeypatch.setattr(isolated, "start", start_and_kill)
    with untaken, pytest.raises(Refusal, match="without an answer"):
        isolated.call(np.asarray, np.zeros(200_000))


@pytest.mark.parametrize("how", [["script.py"], ["-m", "script"]])
def test_a_script_with_no_main_guard_runs_once(tmp_path, how):
    (tmp_path / "script.py").write_text(
        "import os\n"
        "from clusterlab.base import isolated\n"
        "print('started')\n"
        "print(isolated.call(os.getpid, small_rows=-1) != os.getpid())\n"
    )
    output = subprocess.check_output([sys.executable, *how], cwd=tmp_path, text=True)
    assert output.split() == ["started", "True"]
