"""The draft that is being written, and the step of it that is on show."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from clusterlab.teaching.authoring.draft import Draft, DraftStep, Values, merged
from clusterlab_gui.classroom.editor.step_window import StepWindow
from clusterlab_gui.files.saver import Then
from clusterlab_gui.shell.host import Host


class DraftSession(QObject):
    changed = Signal()
    turned = Signal()
    """To another step or draft, so that the boxes need filling. `changed` follows."""
    added = Signal()

    def __init__(self, host: Host) -> None:
        super().__init__(host.workspace)
        self.window = StepWindow(host)
        self.draft, self.index = Draft(), 0

    @property
    def step(self) -> DraftStep | None:
        return self.draft.steps[self.index] if self.draft.steps else None

    def begin(self, draft: Draft) -> None:
        self.window.forget()
        self._turn(draft, 0)
        self.reset()

    def go_to(self, index: int, then: Then = lambda: None) -> None:
        """The window stays as it is for a step that carries on from the one on show."""
        if index != self.index and 0 <= index < len(self.draft.steps):
            goes_on = index == self.index + 1 and self.draft.steps[index].carries_on
            self._turn(self.draft, index)
            if not goes_on:
                self.window.put(self.draft, index, then=then)

    def reset(self) -> None:
        if self.step is not None:
            self.window.put(self.draft, self.index)

    # The list of steps

    def add(self) -> None:
        """After the step on show, and any that carry on from it."""

        def insert(setup: Values, show: Values) -> None:
            index = self._after_stretch()
            self._turn(self.draft.adding(index, setup, show), index)
            self.window.put(self.draft, index, was_taken=True, then=self.added.emit)

        def carry_on() -> None:
            index = self._after_stretch()
            setup = self.draft.steps[self.draft.first_of(index - 1)].setup
            self._turn(self.draft.adding(index, setup, self.window.show()), index)
            self.carry_on(True)
            self.added.emit()

        others = {"Carry on from the step before": carry_on} if self.step else {}
        self.window.take(self.draft, self._after_stretch(), insert, others)

    def remove(self) -> None:
        draft = self.draft.removing(self.index)
        self._turn(draft, max(min(self.index, len(draft.steps) - 1), 0))
        self.reset()

    def move(self, by: int) -> None:
        self._turn(self.draft.moving(self.index, self.index + by), self.index + by)

    # The lesson and the step on show

    def describe(self, **changes: Any) -> None:
        self.draft = self.draft.with_values(**changes)
        self.changed.emit()

    def write(self, **changes: Any) -> None:
        if self.step is not None:
            self._change(self.step.with_values(**changes))

    def carry_on(self, carries_on: bool) -> None:
        if self.step is not None:
            self._change(replace(self.step, carries_on=carries_on))

    def give_own_data(self, own: bool) -> None:
        if (step := self.step) is not None:
            self._change(replace(step, setup=merged(step.setup, {"per_student": own})))
            self.reset()

    def retake(self) -> None:
        """Of a step that carries on, only where the window is turned."""
        index = self.index

        def replace_start(setup: Values, show: Values) -> None:
            if self.index == index and self.step is not None:
                self._change(replace(self.step.with_values(show=show), setup=setup))
                self.window.put(self.draft, index, was_taken=True)

        if self.step is not None and self.step.carries_on:
            self.write(show=self.window.show())
        else:
            self.window.take(self.draft, index, replace_start)

    def _after_stretch(self) -> int:
        return next((own.stop for own in self.draft.stretches() if self.index in own), 0)

    def _change(self, step: DraftStep) -> None:
        self.draft = self.draft.with_step(self.index, step)
        self.changed.emit()

    def _turn(self, draft: Draft, index: int) -> None:
        self.draft, self.index = draft, index
        self.turned.emit()
        self.changed.emit()
