"""Choose an algorithm, or have one chosen, and set it up."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QGridLayout, QWidget

from clusterlab.algorithms.algorithm import DEFAULT
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.base.wording import count
from clusterlab.features.matrix import Features
from clusterlab.geometry.metrics import EUCLIDEAN
from clusterlab_gui.canvas.toolbox import Toolbox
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
        tip = "Pick the method and its settings from the data alone, and say why."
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
        document = self._workspace.document.adopting(DEFAULT, {})  # Auto measures straight lines
        self._advice.drop()
        self._advice.want(document, lambda: _recommend(document.features()))
        self.auto.setChecked(True)

    def _advised(self) -> None:
        if self._advice.busy:
            return
        advice, refusal = self._advice.value, self._advice.refusal
        if advice is not None:
            self._adopt(advice, advice.best)
        elif not self._advice.stopped:
            self._workspace.complain(refusal)
        self._follow()

    def _adopt(self, advice: "Recommendation", candidate: "Candidate") -> None:
        workspace, metric = self._workspace, self._workspace.document.metric
        workspace.apply(
            workspace.document.adopting(candidate.algorithm, candidate.settings), "Auto"
        )
        workspace.rerun(None)
        others = [other for other in (advice.best, *advice.runners_up) if other is not candidate]
        offers = tuple(
            Offer(_title(other), partial(self._adopt, advice, other), other.reason)
            for other in others
        )
        tone = Tone.NEWS if advice.clear else Tone.CAUTION
        also = " Also worth a look:" if offers else ""
        by = "" if metric is EUCLIDEAN else f" Auto goes by straight lines, not {metric.name}."
        workspace.tell(Notice(f"{_title(candidate)}.{by} {candidate.reason}{also}", tone, offers))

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


def _recommend(features: Features) -> "Recommendation":
    from clusterlab.analysis.auto.recommendation import recommend

    return recommend(features.space)


def _title(candidate: "Candidate") -> str:
    return f"{ALGORITHMS[candidate.algorithm].title}, {count(candidate.clusters, 'cluster')}"
