"""The left panel: have a method chosen or choose one, set it up, and see what it is given."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtWidgets import QGridLayout, QMenu

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.features.preparation import SCALE
from clusterlab_gui.canvas.toolbox import Toolbox
from clusterlab_gui.panels.data.data_line import DataLine
from clusterlab_gui.panels.data.preparation_form import PreparationForm
from clusterlab_gui.panels.find_button import ABOUT_AUTO
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.panels.method.find_clusters import FindClusters
from clusterlab_gui.panels.method.parameter_form import Form
from clusterlab_gui.state.advisor import Advisor
from clusterlab_gui.state.editing import switch_method
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import button, label, menu_button, more_button, tip_text
from clusterlab_gui.widgets.layouts import column

_CLASSIC, _ACROSS = 4, 2
"""The first methods have buttons, and the others are in a menu."""
_OTHERS = "More methods"


class MethodPanel(Page):
    def __init__(
        self,
        workspace: Workspace,
        toolbox: Toolbox,
        advisor: Advisor,
        show_data: Callable[[], object],
    ) -> None:
        super().__init__(workspace)
        self._toolbox = toolbox
        self._forms: dict[str, Form] = {}
        self.finder, self.heading = FindClusters(workspace, advisor), label(role="heading")
        self.buttons = {
            name: button(own.title, own.summary, partial(self._switch, name), "tight")
            for name, own in list(ALGORITHMS.items())[:_CLASSIC]
        }
        self.others = menu_button(_OTHERS, "For other shapes, and for categories.", QMenu(self))
        self.others.setCheckable(True)
        self._list_others(advisor)
        grid = QGridLayout()
        grid.setSpacing(3)
        for place, choice in enumerate(self.buttons.values()):
            choice.setCheckable(True)
            grid.addWidget(choice, *divmod(place, _ACROSS))
        grid.addWidget(self.others, grid.rowCount(), 0, 1, _ACROSS)
        self.more = more_button("Rarely needed settings.", lambda _: self._follow())
        self.preparation = PreparationForm(workspace, [SCALE])
        self.data = DataLine(workspace, show_data)
        self._usual, self._rare = column(), column()
        parts = self.finder, self.heading, grid, self._usual, self.more, self._rare
        self.setLayout(column(*parts, self.preparation, self.data, None))
        self.data.setContentsMargins(0, 10, 0, 0)
        workspace.edited.connect(self._follow)
        self._follow()

    @property
    def form(self) -> Form:
        """Made when it is first asked for, which can be before this panel hears of a new method."""
        method = self.workspace.document.method
        if method.name not in self._forms:
            form = self._forms[method.name] = Form(self.workspace, self._toolbox, method)
            form.needs_more.connect(lambda: self.more.setChecked(True))
            self._usual.addWidget(form)
            self._rare.addWidget(form.rare)
        return self._forms[method.name]

    def reveal(self, names: Collection[str]) -> None:
        """Open More if it holds one of these settings."""
        if any(name == SCALE.name or name in self.form.rare_names for name in names):
            self.more.setChecked(True)

    def _list_others(self, advisor: Advisor) -> None:
        menu = self.others.menu()
        menu.setToolTipsVisible(True)
        for name, own in list(ALGORITHMS.items())[_CLASSIC:]:
            menu.addAction(own.title, partial(self._switch, name)).setToolTip(tip_text(own.summary))
        menu.addSeparator()
        self._auto = menu.addAction("Choose for me (Auto)", advisor.ask)
        self._auto.setToolTip(tip_text(ABOUT_AUTO))

    def _switch(self, name: str) -> None:
        switch_method(self.workspace, name)
        self._follow()

    def _follow(self) -> None:
        document = self.workspace.document
        current, dataset = document.algorithm, document.dataset
        self.finder.setVisible(not dataset.drawn)
        self.heading.setText("Method" if dataset.drawn else "or choose a method")
        self.heading.setContentsMargins(0, 0 if dataset.drawn else 8, 0, 0)
        self._auto.setVisible(dataset.drawn and dataset.remaining > 0)
        self.data.setVisible(dataset.remaining > 0)
        for name, choice in self.buttons.items():
            choice.setChecked(name == current)
        self.others.setChecked(current not in self.buttons)
        self.others.setText(_OTHERS if current in self.buttons else document.method.title)
        wanted = self.form
        for form in sorted(self._forms.values(), key=lambda own: own is wanted):
            form.setVisible(form is wanted)
            form.rare.setVisible(form is wanted and self.more.isChecked())
        self.preparation.setVisible(self.more.isChecked())
