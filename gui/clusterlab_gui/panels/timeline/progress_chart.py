"""The objective by iteration. A click goes to that step."""

import numpy as np

from clusterlab.base.arrays import Floats
from clusterlab.base.axis import Axis
from clusterlab.results.result import Result
from clusterlab_gui.charts.curve import Curve
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.playback import Playback
from clusterlab_gui.widgets.figures import Lines


class ProgressChart(Curve):
    def __init__(self, playback: Playback) -> None:
        super().__init__("Objective by iteration", "Iteration", "", whole=True)
        self.hint = "Click to go to that step."
        self._playback = playback
        self._result: Result | None = None
        self._frames: list[int] = []
        self.picked.connect(self._seek)

    def present(self, shown: Shown) -> None:
        if (moment := shown.moment) is None:
            self.set_message(shown.why_unfinished)
            return
        result = moment.result
        if result is not self._result:
            self._result = result
            self._frames = [i for i, f in enumerate(result.frames) if f.objective is not None]
            self.xy = _course(result, self._frames)
        if not self._frames:
            none = f"{result.algorithm.title} has no objective that it improves step by step."
            edited = "Undo the splits and merges to see the run's progress."
            self.set_message(edited if result.earlier else none)
            return
        self.set_y(Axis(result.algorithm.objective))
        self.reached = int(np.searchsorted(self._frames, moment.index, side="right"))
        self.show_curve(self.xy)

    def lines(self) -> Lines:
        if (result := self._result) is None:
            return []
        frames = (result.frames[index] for index in self._frames)
        steps = ((frame.iteration, frame.action, frame.objective) for frame in frames)
        return [("Iteration", "Step", result.algorithm.objective), *steps]

    def _seek(self, xy: Floats) -> None:
        self._playback.seek(self._frames[int(np.abs(self.xy[:, 0] - xy[0]).argmin())])


def _course(result: Result, indices: list[int]) -> Floats:
    """(m, 2). The steps of one iteration share the way from the iteration before."""
    iterations = np.array([result.frames[index].iteration for index in indices], float)
    first, end = (np.searchsorted(iterations, iterations, side) for side in ("left", "right"))
    places = iterations - (end - 1 - np.arange(len(indices))) / (end - first)
    return np.column_stack([places, np.array([result.frames[i].objective for i in indices], float)])
