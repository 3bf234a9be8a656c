"""Moving along the timeline."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from clusterlab_gui.state.workspace import Workspace

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 16.0)
STEP_MS = 750
_LONGEST_PLAY_STEPS = 40


class Playback(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.speed = 1.0
        self.playing = False
        self.gate: Callable[[], bool] = lambda: True
        """Asked before each step forward. False holds the step back, and pauses."""
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)
        workspace.changed.connect(self._follow)
        workspace.loaded.connect(self.pause)

    @property
    def step_ms(self) -> int:
        """A long run plays its later steps faster, so that nobody waits minutes for its end."""
        moment = self._workspace.shown.moment
        index = moment.index if moment and self.playing else 0
        return int(STEP_MS / self.speed / min(1 + (3 * index / _LONGEST_PLAY_STEPS) ** 2, 10))

    @property
    def next_action(self) -> str:
        """What Step will do; empty at the end."""
        shown = self._workspace.shown
        if shown.moment is None:
            return shown.document.method.first_action
        moment = shown.moment
        return "" if moment.is_last else moment.result.frames[moment.index + 1].action

    def step(self) -> None:
        self.pause()
        self._step()

    def back(self) -> None:
        workspace = self._workspace
        if (result := workspace.result) is not None:
            last = result.last_index
            at = last if workspace.cursor is None else min(workspace.cursor, last)
            self.seek(max(at - 1, 0))

    def seek(self, index: int) -> None:
        self.pause()
        self._workspace.seek(index)

    def restart(self) -> None:
        self.pause()
        self._workspace.rerun(0)

    def run(self) -> None:
        self.pause()
        workspace = self._workspace
        (workspace.rerun if workspace.cursor is None else workspace.seek)(None)

    def toggle(self) -> None:
        if self.playing:
            self.pause()
            return
        workspace = self._workspace
        if workspace.cursor is None:
            workspace.seek(0)
            self.playing = workspace.live
        else:
            self.playing = True
            self._step()
        self.changed.emit()
        self._follow()

    def pause(self) -> None:
        self._timer.stop()
        if self.playing:
            self.playing = False
            self.changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.emit()

    def _step(self) -> None:
        workspace = self._workspace
        if not workspace.live:
            workspace.seek(0)
        elif not self.gate():
            self.pause()
        elif workspace.cursor is not None:
            waiting = workspace.result is None and workspace.shown.problem
            workspace.seek(workspace.cursor + (0 if waiting else 1))

    def _advance(self) -> None:
        if self._workspace.shown.settled:
            self._step()
        self._follow()

    def _follow(self) -> None:
        """The next step is timed from when this one appeared, so a slow machine never lags."""
        workspace = self._workspace
        if not self.playing:
            return
        shown = workspace.shown
        at_end = shown.finished is not None and (
            workspace.cursor is None or not shown.moment or not shown.moment.index
        )
        if at_end or shown.problem or not workspace.live:
            self.pause()
        elif not self._timer.isActive():
            self._timer.start(self.step_ms)
