"""The draft's steps, tried in the background while it is written. Each is tried only once."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from clusterlab.base.errors import Refusal
from clusterlab.teaching.authoring.draft import Draft
from clusterlab.teaching.authoring.draft_lessons import lesson_of, wordless
from clusterlab.teaching.authoring.solving.lesson_check import try_steps
from clusterlab.teaching.authoring.solving.walkthrough import Verdict
from clusterlab_gui.classroom.editor.draft_session import DraftSession
from clusterlab_gui.state.jobs import Derived, Jobs


class LiveVerdicts(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, session: DraftSession) -> None:
        super().__init__(session)
        self._session = session
        self._known: dict[str, list[Verdict]] = {}
        self._trying = Derived[tuple[str, list[Verdict]]](jobs, "Trying the steps", self._follow)
        self.of_steps: list[Verdict | None] = []
        """None for a step that is not tried yet."""
        session.changed.connect(self._follow)

    @property
    def is_halted(self) -> bool:
        """The user stopped it, or it broke down."""
        return self._trying.refusal is not None

    def resume(self) -> None:
        if self.is_halted:
            self._trying.drop()
        self._follow()

    def _follow(self) -> None:
        if (tried := self._trying.value) is not None:
            self._known[tried[0]] = tried[1]
        draft, waiting, self.of_steps = self._session.draft, [], []
        for steps in draft.stretches():
            own = wordless(draft, steps.start, steps.stop)
            key = repr((own.values, own.steps, own.folder.path))
            self.of_steps += self._known.get(key) or [None] * len(steps)
            if key not in self._known:
                waiting.append((self._session.index not in steps, key, own))
        if waiting:
            _, key, own = min(waiting, key=lambda entry: entry[0])  # the step on show comes first
            self._trying.want(key, partial(_try, key, own))
        else:
            self._trying.drop()
        self.changed.emit()


def _try(key: str, stretch: Draft) -> tuple[str, list[Verdict]]:
    try:
        return key, try_steps(lesson_of(stretch).steps)
    except Refusal as refusal:
        return key, [Verdict(fault=str(refusal))] * len(stretch.steps)
