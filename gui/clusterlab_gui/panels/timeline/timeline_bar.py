"""The transport under the canvas: one timeline for every algorithm."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent

from clusterlab.base.wording import count, number
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.shown import Moment, Shown
from clusterlab_gui.state.playback import SPEEDS, Playback
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.style.icons import icon
from clusterlab_gui.widgets.controls import Chooser, Line, Slider, button, icon_button, restyle
from clusterlab_gui.widgets.large_text import LargeText
from clusterlab_gui.widgets.layouts import column, em, holder, row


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
        self.status, self.caption = Line("heading"), LargeText("What just happened")
        buttons = self.restart, self.back, self.play, self.step, self.run
        self._controls = row(*buttons, self.slider, self.speed, spacing=4)
        self._second = row(self.status, grow=self.status)
        self._transport = holder(column(self._controls, self._second, spacing=2))
        policy = self._transport.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # so that the first point does not move the canvas
        self._transport.setSizePolicy(policy)
        self.setLayout(column(self._transport, self.caption, spacing=0))
        playback.changed.connect(self.refresh)

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 19), super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where it would be too short to scrub with, the slider goes to the second row."""
        self.step.setMinimumWidth(em(self, 10) if self.width() > em(self, 28) else em(self, 6))
        self.speed.setVisible(self.width() > em(self, 29))
        narrow, inline = self.width() < em(self, 40), self._controls.indexOf(self.slider) >= 0
        if narrow and inline:
            self._second.addWidget(self.slider)
        elif not narrow and not inline:
            self._controls.insertWidget(self._controls.indexOf(self.speed), self.slider)
        self.refresh()

    def present(self, shown: Shown) -> None:
        playback, moment, theme = self._playback, shown.moment, shown.display.theme
        leads = shown.document.dataset.drawn  # for a table, Find clusters does
        if self._icons != (theme, playback.playing, leads):
            self._icons = theme, playback.playing, leads
            restyle(self.play, "role", "primary" * leads)
            ink = theme.on_accent if leads else theme.ink
            self.play.setIcon(icon("pause" if playback.playing else "play", ink))
            self.restart.setIcon(icon("skip-previous", theme.ink))
            self.back.setIcon(icon("step-backward", theme.ink))
            self.step.setIcon(icon("step-forward", theme.ink))
            self.run.setIcon(icon("fast-forward", theme.ink))
            self._controls.invalidate()  # which a hidden layout does not do by itself
            self._transport.updateGeometry()
        dataset, roomy = shown.document.dataset, self.width() > em(self, 25)
        self._transport.setVisible(dataset.remaining > 0)
        self.play.setText(("Pause" if playback.playing else "Play") * roomy)
        self.play.setMinimumWidth(em(self, 5) * roomy)
        self.run.setText("Run" * roomy)
        self.step.setText(playback.next_action or "Step")
        self.step.setAccessibleName(f"Step: {playback.next_action}")
        self.step.setEnabled(bool(playback.next_action))
        for control in (self.restart, self.back):
            control.setEnabled(moment is not None and moment.index > 0)
        self.speed.offer({speed: f"{speed:g}×" for speed in SPEEDS}, playback.speed)
        last = moment.result.last_index if moment else 0
        self.slider.put(moment.index if moment else 0, last)
        self.slider.setEnabled(last > 0)
        status, caption = _narrate(shown)
        self.status.setText(status)
        # After Find clusters, the verdict is the news, and not the method's last step.
        is_answer = not leads and shown.finished and shown.document.standing_verdict
        self.caption.is_large = not is_answer
        self.caption.setText(caption)
        self.caption.update()
        self.caption.setEnabled(dataset.remaining > 0)


def _narrate(shown: Shown) -> tuple[str, str]:
    """The status and the caption."""
    algorithm, dataset, moment = shown.document.method, shown.document.dataset, shown.moment
    if moment is not None and moment.is_last and not dataset.drawn:
        # To someone who did not watch, "No point changed cluster" alone reads like a failure.
        clusters = count(moment.result.clusters, "cluster")
        outcome = f" Finished, with {clusters}." * (f" {clusters}" not in moment.caption)
        return describe_moment(moment), moment.caption + outcome
    if moment is not None:
        return describe_moment(moment), moment.caption
    if not dataset.remaining:
        return "", "Add some points, and Play appears here."
    if shown.problem:
        return "Cannot run", shown.problem
    if not shown.settled:
        return "Working…", ""
    if not dataset.drawn:
        return "Not run yet", f"Press Find clusters, or Run for {algorithm.title}."
    return "Not run yet", "Press Play to watch, or Run for the result."


def describe_moment(moment: Moment) -> str:
    """'Iteration 4 · Inertia 310.2 · Converged'."""
    frame, algorithm = moment.frame, moment.result.algorithm
    words = [f"Iteration {frame.iteration:,}" if frame.iteration else "Start"]
    if not algorithm.iterates:
        steps = len(moment.result.frames)
        words = [f"Step {moment.index + 1} of {steps}"] * (steps > 1)
    if frame.objective is not None and algorithm.objective:
        digits = 5 if frame.merges is None else 4  # a height is in the caption and the tree too
        words.append(f"{algorithm.objective} {number(frame.objective, digits)}")
    if frame.stop is not None:
        words.append(frame.stop.capitalize())
    return "  ·  ".join(words)
