"""Holds each step back until the student has guessed it, or skipped the question."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from clusterlab.algorithms.registry import titles_of
from clusterlab.analysis.layouts.projections import Layout
from clusterlab.teaching.explain.guess_questions import (
    can_be_guessed,
    has_questions,
    question_about,
)
from clusterlab.teaching.explain.result_step import ResultStep
from clusterlab_gui.canvas.drawing import Drawing
from clusterlab_gui.canvas.positions import Position
from clusterlab_gui.canvas.tools.tool import Tool
from clusterlab_gui.classroom.guess.guess_bar import Choices, GuessBar
from clusterlab_gui.classroom.guess.rounds import Round, round_for
from clusterlab_gui.shell.host import Host
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.notices import Tone
from clusterlab_gui.state.workspace import Workspace

_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class GuessTool(Tool):
    name, icon, key = "Guess", "help-circle-outline", ""
    hint = "Click to guess. Or move the crosshair with Shift and the arrows, and press Enter."
    tells_rows = False

    def __init__(self, workspace: Workspace, answer: Callable[[Position], None]) -> None:
        super().__init__(workspace)
        self._answer = answer

    def click(self, position: Position) -> None:
        self._answer(position)


class Game(QObject):
    def __init__(self, host: Host) -> None:
        workspace, playback, canvas = host.workspace, host.playback, host.canvas
        super().__init__(workspace)
        self._workspace, self._playback = workspace, playback
        self._toolbox, self._canvas, self._commands = host.toolbox, canvas, host.commands
        self.on = False
        self.right = self.guesses = 0
        self.bar = GuessBar(playback.step, self.toggle)
        self._tool = GuessTool(workspace, self._answer)
        self._round = Derived[Round](workspace.jobs, "", self._follow)
        self._subject: tuple[ResultStep, Layout] | None = None
        """The step that the round is about, and the view that it is asked in."""
        host.views.add_above(self.bar)
        canvas.layers.append(self._draw)
        canvas.installEventFilter(self)
        workspace.changed.connect(self._follow)

    @property
    def asking(self) -> Round | None:
        """The round that waits for an answer."""
        current = self._round.value
        return current if current and current.verdict is None else None

    def toggle(self) -> None:
        workspace = self._workspace
        self.on, self.right, self.guesses = not self.on, 0, 0
        self._playback.gate = self._may_step if self.on else lambda: True
        self._end_round()
        workspace.set_display(arrows=not self.on)  # they point at the answer
        playable = workspace.document.dataset.remaining and self._obstacle() == ""
        if self.on and playable and workspace.cursor is None:
            self._playback.restart()
        self._follow()
        self._commands.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """While clusters are on offer a digit picks one, whatever else it would do."""
        asking = self.asking
        if not (asking and asking.choices and isinstance(event, QKeyEvent)):
            return False
        if not event.text().isdecimal() or event.modifiers() & _COMMAND_KEYS:
            return False
        if event.type() is QEvent.Type.KeyPress and int(event.text()) in asking.choices:
            self._canvas.click_at(asking.choices[int(event.text())])
        event.accept()
        return True

    def _may_step(self) -> bool:
        """The first Step asks. A second one skips the question."""
        workspace, shown = self._workspace, self._workspace.shown
        result, cursor, layout = workspace.result, workspace.cursor, shown.layout
        if result is None or cursor is None or layout is None or self._obstacle():
            return True
        upcoming = cursor + 1
        if self._subject is not None and self._subject[0].index == upcoming:
            return True
        frames = result.frames
        if upcoming >= len(frames) or not can_be_guessed(result.algorithm, frames[upcoming]):
            return True
        titles, seed = shown.moment.titles if shown.moment else (), self.guesses
        step = ResultStep(result, upcoming, titles)
        self._subject = step, layout
        if self._toolbox.current is self._toolbox.add:
            self._toolbox.choose(self._toolbox.pan)  # or a second click would add a point
        self._round.want(step, lambda: round_for(question_about(step, seed), step, layout))
        self._canvas.setFocus()
        self._follow()
        return False

    def _answer(self, position: Position) -> None:
        if (current := self.asking) is not None:
            current.answer(position)
            self.guesses += 1
            self.right += bool(current.verdict and current.verdict.right)
            self._playback.step()
            self._canvas.setFocus()
            self._follow()

    def _end_round(self) -> None:
        self._subject = None
        self._round.drop()

    def _round_stands(self, step: ResultStep, layout: Layout) -> bool:
        """A question stands before its step and an answer after it, until anything changes."""
        workspace, current = self._workspace, self._round.value
        if workspace.result is not step.result or workspace.shown.layout is not layout:
            return False
        at = step.result.last_index if workspace.cursor is None else workspace.cursor
        return at == step.index - (0 if current and current.verdict else 1)

    def _follow(self) -> None:
        if self._subject is not None and not self._round_stands(*self._subject):
            self._end_round()
        current, asking = self._round.value, self.asking
        self._toolbox.borrow(self._tool if asking else None)
        self.bar.setVisible(self.on)
        if not self.on:
            return
        if current is None:
            text, tone = self._obstacle() or self._invitation(), Tone.NEWS
        elif current.verdict is None:
            text, tone = current.prompt, Tone.CAUTION
        else:
            text, tone = current.verdict.words, Tone.NEWS
        choices = {} if asking is None else self._choices(asking)
        self.bar.present(text, tone, choices, asking is not None)
        self.bar.score.setText(f"Score {self.right} of {self.guesses}" if self.guesses else "")
        self._canvas.redraw()

    def _choices(self, asking: Round) -> Choices:
        return {
            (cluster, asking.step.title(cluster)): partial(self._canvas.click_at, xy)
            for cluster, xy in asking.choices.items()
        }

    def _obstacle(self) -> str:
        layout = self._workspace.shown.layout
        if not has_questions(self._workspace.document.method):
            return f"Guess first asks about {titles_of(has_questions)}. Switch to one of them."
        if layout is not None and layout.projection is None:
            return "Centroids have no place in this view. Switch to PCA, or to clustered columns."
        return ""

    def _invitation(self) -> str:
        if self._workspace.shown.finished is not None:
            return "The run has finished. Restart it (Home) to guess its steps."
        return "Guess first is on. Press Step (Right): you are asked before the step is shown."

    def _draw(self, drawing: Drawing) -> None:
        current = self._round.value
        if current is not None and drawing.shown.layout is current.layout:
            current.draw(drawing)
