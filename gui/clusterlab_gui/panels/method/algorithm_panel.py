"""Choose an algorithm, or have one chosen, and set it up."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QGridLayout, QWidget

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.auto.request import Order
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Settings
from clusterlab.base.wording import count
from clusterlab.document.document import Document
from clusterlab_gui.canvas.toolbox import Toolbox
from clusterlab_gui.dialogs.short_forms import ask_for_order
from clusterlab_gui.panels.method.parameter_form import Form
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.notices import Notice, Offer, Tone
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import button, label
from clusterlab_gui.widgets.layouts import column, row

if TYPE_CHECKING:
    from clusterlab.analysis.auto.recommendation import Candidate, Recommendation

_ACROSS = 3
_AT_FIRST = 9
"""The methods after these appear beside Auto once there are rows to cluster."""


class AlgorithmPanel(QWidget):
    def __init__(self, workspace: Workspace, toolbox: Toolbox) -> None:
        super().__init__()
        self._workspace, self._toolbox = workspace, toolbox
        self._forms: dict[str, Form] = {}
        self._advice: Derived[Recommendation] = Derived(workspace.jobs, "Auto", self._advised)
        self.buttons = {
            name: button(algorithm.title, algorithm.summary, partial(self.switch, name), "tight")
            for name, algorithm in ALGORITHMS.items()
        }
        tip = "Pick the preparation, the method and its settings from the data alone, and say why."
        self.auto = button("Auto", tip, self.choose_for_me, "tight")
        choices, grid = [*self.buttons.values(), self.auto], QGridLayout()
        grid.setSpacing(3)
        for choice in choices:
            choice.setCheckable(True)
        for place, choice in enumerate(choices[:_AT_FIRST]):
            grid.addWidget(choice, *divmod(place, _ACROSS))
        grid.addLayout(row(*choices[_AT_FIRST:], spacing=3), grid.rowCount(), 0, 1, _ACROSS)
        self._layout = column(label("Algorithm", "heading"), grid)
        self.setLayout(self._layout)
        workspace.edited.connect(self._follow)
        self._follow()

    @property
    def form(self) -> Form:
        return self._forms[self._workspace.document.algorithm]

    def switch(self, name: str) -> None:
        document = self._workspace.document.with_algorithm(name)
        self._workspace.apply(document, f"Switch to {ALGORITHMS[name].title}")
        self._follow()

    def choose_for_me(self) -> None:
        document = self._workspace.document
        self._advice.drop()
        self._advice.want(document, lambda: _recommend(document))
        self.auto.setChecked(True)

    def _order(self, limits: Settings) -> None:
        workspace = self._workspace
        try:
            workspace.apply(
                replace(workspace.document, order=Order.of(limits)), "Set Auto's limits"
            )
        except Refusal as refusal:
            self._tell(str(refusal), Tone.PROBLEM)
        else:
            self.choose_for_me()

    def _tell(self, words: str, tone: Tone, *offers: Offer) -> None:
        """With the way to the limits. The notice is there again if the user cancels."""
        order = self._workspace.document.order

        def ask() -> None:
            self._tell(words, tone, *offers)
            ask_for_order(self, order, self._order)

        limits = Offer(
            "Set limits…", ask, "Say how many segments you want, and how small one may be."
        )
        if order != Order():
            limits = Offer("Change limits…", ask, f"You asked for {order}.")
        self._workspace.tell(Notice(words, tone, (*offers, limits)))

    def _advised(self) -> None:
        if self._advice.busy:
            return
        advice, refusal = self._advice.value, self._advice.refusal
        if advice is not None:
            self._adopt(advice, advice.best)
        elif refusal and self._workspace.document.order != Order():
            self._tell(str(refusal), Tone.PROBLEM)
        elif not self._advice.stopped:
            self._workspace.complain(refusal)
        self._follow()

    def _adopt(self, advice: "Recommendation", candidate: "Candidate") -> None:
        workspace = self._workspace
        choice = candidate.preparation, candidate.algorithm, candidate.settings
        document = workspace.document.advised(*choice)
        if candidate.left_out:
            document = document.with_dataset(
                document.dataset.removing(np.array(candidate.left_out))
            )
        workspace.apply(document, "Auto")
        workspace.rerun(None)
        others = [other for other in (advice.best, *advice.runners_up) if other is not candidate]
        offers = [
            Offer(_title(other), partial(self._adopt, advice, other), other.reason)
            for other in others
        ]
        tone = Tone.NEWS if advice.has_groups else Tone.CAUTION
        also = " Also worth a look:" if offers else ""
        self._tell(f"{candidate.reason}{also}", tone, *offers)

    def _follow(self) -> None:
        document = self._workspace.document
        current = document.algorithm
        for name in [*self.buttons][_AT_FIRST:]:
            self.buttons[name].setVisible(document.dataset.remaining > 0 or name == current)
        self._advice.drop()  # whatever it was about has changed
        self.auto.setChecked(False)
        if current not in self._forms:
            self._forms[current] = Form(self._workspace, self._toolbox, ALGORITHMS[current])
            self._layout.addWidget(self._forms[current])
        for name, choice in self.buttons.items():
            choice.setChecked(name == current)
        for name, form in sorted(self._forms.items(), key=lambda item: item[0] == current):
            form.setVisible(name == current)


def _recommend(document: Document) -> "Recommendation":
    from clusterlab.analysis.auto.recommendation import recommend

    return recommend(document.request())


def _title(candidate: "Candidate") -> str:
    return f"{ALGORITHMS[candidate.algorithm].title}, {count(candidate.clusters, 'cluster')}"
