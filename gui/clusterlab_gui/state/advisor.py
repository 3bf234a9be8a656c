"""Asks Auto, adopts its answer, and remembers its other answers while that one stands."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from clusterlab.analysis.auto.request import Order
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Settings
from clusterlab.document.auto_verdict import AutoVerdict
from clusterlab.document.document import Document
from clusterlab_gui.state.jobs import Derived, Jobs
from clusterlab_gui.state.notices import Notice, Offer, Tone
from clusterlab_gui.state.workspace import Workspace

if TYPE_CHECKING:
    from clusterlab.analysis.auto.recommendation import Candidate, Recommendation


@dataclass(frozen=True, eq=False)
class Advice:
    recommendation: Recommendation
    adopted: Candidate
    verdict: AutoVerdict | None

    @property
    def others(self) -> list[Candidate]:
        every = self.recommendation.best, *self.recommendation.runners_up
        return [other for other in every if other is not self.adopted]


class Advisor(QObject):
    changed = Signal()
    answered = Signal()
    limits_wanted = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._asked: Derived[Recommendation] = Derived(workspace.jobs, "Auto", self._hear)
        self._advice: Advice | None = None
        workspace.edited.connect(self._drop)
        workspace.loaded.connect(lambda: setattr(self, "_advice", None))

    @property
    def busy(self) -> bool:
        return self._asked.busy

    def advice_on(self, document: Document) -> Advice | None:
        """The last answer, if it is what this document runs."""
        advice = self._advice
        return advice if advice and advice.verdict == document.standing_verdict else None

    def ask(self) -> None:
        self._workspace.jobs.after(Jobs.EDITS, self._ask)

    def _ask(self) -> None:
        document = self._workspace.document
        self._asked.drop()
        self._asked.want(document, lambda: _recommend(document))
        self.changed.emit()

    def set_limits(self, limits: Settings) -> bool:
        """False if no segments could meet them."""
        try:
            document = replace(self._workspace.document, order=Order.of(limits))
        except Refusal as refusal:
            self._complain_of_limits(refusal)
            return False
        self._workspace.apply(document, "Set Auto's limits")
        return True

    def adopt(self, recommendation: Recommendation, candidate: Candidate) -> None:
        workspace, edits = self._workspace, self._workspace.document.edits
        document = workspace.document.following(recommendation, candidate)
        self._advice = Advice(recommendation, candidate, document.verdict)
        workspace.apply(document, "Auto")
        workspace.rerun(None)
        if edits:
            workspace.tell_of_dropped_edits()
        self.answered.emit()

    def _hear(self) -> None:
        if self._asked.busy:
            return
        found, refusal = self._asked.value, self._asked.refusal
        if found is not None:
            self.adopt(found, found.best)
        elif refusal is not None and not self._asked.stopped:
            is_limited = self._workspace.document.order != Order()
            (self._complain_of_limits if is_limited else self._workspace.complain)(refusal)
        self._drop()

    def _complain_of_limits(self, refusal: Refusal) -> None:
        offer = Offer(
            "Change limits…", self.limits_wanted.emit, "How many segments, and how small."
        )
        self._workspace.tell(Notice(str(refusal), Tone.PROBLEM, (offer,)))

    def _drop(self) -> None:
        """Whatever it was about has changed."""
        self._asked.drop()
        self.changed.emit()


def _recommend(document: Document) -> Recommendation:
    from clusterlab.analysis.auto.recommendation import recommend

    return recommend(document.request())
