"""Timing one side of a race from outside its process, within limits of time and memory."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from _race_inputs import Case

_MOST_RUNS, _ENOUGH_SECONDS = 5, 0.4
_SET_UP_SECONDS = 300
_MOST_BYTES = psutil.virtual_memory().total / 2
_ANSWER = "answer.npy"


@dataclass(frozen=True)
class Side:
    name: str
    module: str
    function: str
    settings: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Timing:
    seconds: float
    answer: np.ndarray | None
    """None if it was stopped after those seconds."""


class Failed(Exception):
    """The process ended or took half of the memory. Its own words are on standard error."""


class Runner:
    def __init__(self, python: str, side: Side, warm_up: Case) -> None:
        task = json.dumps([side.module, side.function, side.settings, _ANSWER])
        self._command = [python, str(Path(__file__).with_name("_race_worker.py")), task]
        self._warm_up = warm_up
        self._process: psutil.Popen | None = None
        self.peak_bytes = 0

    def best(self, case: Case, limit: float, repeat_under: float) -> Timing:
        """A first run under `repeat_under` seconds is repeated, and a quick one more often."""
        try:
            if self._process is None:
                pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
                self._process = psutil.Popen(self._command, text=True, bufsize=1, **pipes)
                self._run(self._warm_up, _SET_UP_SECONDS)
            start, times = time.monotonic(), [self._run(case, limit)]
            while len(times) < _MOST_RUNS and (
                times[0] < repeat_under
                if len(times) == 1
                else time.monotonic() - start < _ENOUGH_SECONDS
            ):
                times.append(self._run(case, limit))
        except TimeoutError:
            self.close()
            return Timing(limit, None)
        except (Failed, BrokenPipeError, psutil.NoSuchProcess):
            self.close()
            raise Failed from None
        return Timing(min(times), np.load(_ANSWER))

    def close(self) -> None:
        if process := self._process:
            with suppress(psutil.NoSuchProcess):
                for member in (*process.children(recursive=True), process):
                    member.kill()
            process.wait()
        self._process = None

    def _run(self, case: Case, limit: float) -> float:
        print(json.dumps(astuple(case)), file=self._process.stdin)
        self._reply(_SET_UP_SECONDS)
        return float(self._reply(limit))

    def _reply(self, limit: float) -> str:
        process, deadline = self._process, time.monotonic() + limit
        reader = ThreadPoolExecutor(1)
        reply = reader.submit(process.stdout.readline)
        reader.shutdown(wait=False)
        while True:
            self.peak_bytes = max(self.peak_bytes, used := process.memory_info().rss)
            if wait([reply], 0.02).done or used > _MOST_BYTES:
                break
            if time.monotonic() > deadline:
                raise TimeoutError
        if not (reply.done() and reply.result()):
            raise Failed
        return reply.result()
