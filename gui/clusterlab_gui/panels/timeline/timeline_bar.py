"""The transport under the canvas: one timeline for every algorithm."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent

from clusterlab.base.wording import number
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.shown import Moment, Shown
from clusterlab_gui.state.playback import SPEEDS, Playback
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.icons import icon
from clusterlab_gui.widgets.controls import Chooser, Line, Slider, button, icon_button
from clusterlab_gui.widgets.layouts import column, em, row


class Timeline(Page):
    def __init__(self, workspace: Workspace, playback: Playback) -> None:
        super().__init__(workspace)
        self._playback = playback
        self._icons: object = None
        self.restart = icon_button("Restart", "Go back to the start (Home).", playback.restart)
        self.back = icon_button("Back", "One step back (Left).", playback.back)
        self.play = button("Play", "Play or pause the run (Space).", playback.toggle, "primary")
        self.step = button("Step", "One step forward (Right).", playback.step)
        self.run = button("Run", "Go straight to the result (Ctrl+R).", playback.run)
        self.slider = Slider("Timeline", "Drag to move through the run.")
        self.slider.setPageStep(1)
        self.slider.valueChanged.connect(playback.seek)
        self.speed = Chooser("Speed", "How fast Play goes.", playback.set_speed, letters=4)
        self.status, self.caption = Line("heading"), Line()
        buttons = self.restart, self.back, self.play, self.step, self.run
        self._controls = row(*buttons, self.slider, self.speed, spacing=4)
        self._rows = column(self._controls, self.status, self.caption, spacing=2)
        self.setLayout(self._rows)
        playback.changed.connect(self.refresh)

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 21), super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where it would be too short to scrub with, the slider gets a row of its own."""
        self.step.setMinimumWidth(em(self, 10) if self.width() > em(self, 28) else em(self, 6))
        self.speed.setVisible(self.width() > em(self, 25))
        narrow, inline = self.width() < em(self, 38), self._controls.indexOf(self.slider) >= 0
        if narrow and inline:
            self._controls.removeWidget(self.slider)
            self._rows.insertWidget(0, self.slider)
        elif not narrow and not inline:
            self._rows.removeWidget(self.slider)
            self._controls.insertWidget(self._controls.indexOf(self.speed), self.slider)

    def present(self, shown: Shown) -> None:
        playback, moment, theme = self._playback, shown.moment, shown.display.theme
        algorithm = shown.document.method
        if self._icons != (theme, playback.playing):
            self._icons = theme, playback.playing
            self.play.setIcon(icon("pause" if playback.playing else "play", theme.on_accent))
            self.restart.setIcon(icon("skip-previous", theme.ink))
            self.back.setIcon(icon("step-backward", theme.ink))
            self.step.setIcon(icon("step-forward", theme.ink))
            self.run.setIcon(icon("fast-forward", theme.ink))
        self.play.setText("Pause" if playback.playing else "Play")
        self.play.setMinimumWidth(em(self, 4.6))
        self.step.setText(playback.next_action or "Step")
        self.step.setAccessibleName(f"Step: {playback.next_action}")
        self.step.setEnabled(bool(playback.next_action))
        self.play.setEnabled(algorithm.stepped)
        for control in (self.restart, self.back):
            control.setEnabled(moment is not None and moment.index > 0)
        self.speed.offer({speed: f"{speed:g}×" for speed in SPEEDS}, playback.speed)
        last = len(moment.result.frames) - 1 if moment else 0
        self.slider.put(moment.index if moment else 0, last)
        self.slider.setEnabled(last > 0)
        if moment is not None:
            self.status.setText(describe_moment(moment))
            self.caption.setText(moment.caption)
        elif shown.problem:
            self.status.setText("Cannot run")
            self.caption.setText(shown.problem)
        elif not algorithm.stepped and shown.settled:
            self.status.setText(f"{algorithm.title} cannot be stepped")
            self.caption.setText("Press Run for its result.")
        else:
            self.status.setText("Not run yet" if shown.settled else "Working…")
            self.caption.setText("Press Play to watch, or Run for the result." * shown.settled)


def describe_moment(moment: Moment) -> str:
    """'Iteration 4 · Inertia 310.2 · Converged'."""
    frame, algorithm = moment.frame, moment.result.algorithm
    words = [f"Iteration {frame.iteration:,}" if frame.iteration else "Start"]
    if not algorithm.stepped:
        words = [f"{algorithm.title} cannot be stepped"]
    if frame.objective is not None and algorithm.objective:
        words.append(f"{algorithm.objective} {number(frame.objective, 5)}")
    if frame.stop is not None:
        words.append(frame.stop.capitalize())
    return "  ·  ".join(words)
