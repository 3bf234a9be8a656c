"""The steps in their order, each with what it did; and the offer of one that the table needs."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from clusterlab.base.wording import shortened
from clusterlab.tables.step_forms import Step
from clusterlab_gui.panels.data.step_actions import StepActions
from clusterlab_gui.panels.data.step_offer import StepOffer
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import button, label, menu_button
from clusterlab_gui.widgets.layouts import column, empty_out, holder, row

_MOST_LETTERS = 240
_ABOUT = "Filter rows, compute a column, make one row for each customer, or compare by shape."


class StepList(Page):
    def __init__(self, workspace: Workspace, step_offer: StepOffer) -> None:
        super().__init__(workspace)
        self._actions, self._step_offer = StepActions(self, workspace), step_offer
        self._listed: object = None
        self.add = menu_button("Add a step", _ABOUT, self._menu(self))
        self._lines = column(spacing=9)
        self.setLayout(column(row(label("Steps", "heading"), None, self.add), self._lines))
        workspace.edited.connect(self.refresh)
        step_offer.changed.connect(self.refresh)

    def present(self, shown: Shown) -> None:
        table, offer = self.workspace.document.dataset.source, self._step_offer.notice
        if (listed := (table.steps, table.effects, offer)) == self._listed:
            return
        self._listed = listed
        empty_out(self._lines)
        for place, (step, effect) in enumerate(zip(table.steps, table.effects, strict=True)):
            self._lines.addWidget(self._line(place, step, effect))
        if offer is not None:
            links = (button(own.label, own.tip, own.act, "link") for own in offer.offers)
            self._lines.addWidget(
                holder(column(_words(offer.message), row(*links, None), spacing=0))
            )
        elif not table.steps:
            self._lines.addWidget(_words(_ABOUT, "muted"))

    def _line(self, place: int, step: Step, effect: str) -> QWidget:
        actions, line = self._actions, QWidget()
        change = button(
            "Change", "See and change this step.", partial(actions.change, place), "link"
        )
        remove = button("Remove", "Do without this step.", partial(actions.remove, place), "link")
        insert = menu_button(
            "Insert before…", "Add a step above this one.", self._menu(line, place)
        )
        insert.setProperty("role", "link")
        words = _words(f"{place + 1}. {step}"), _words(effect, "muted")
        line.setLayout(column(*words, row(change, remove, insert, None, spacing=10), spacing=0))
        return line

    def _menu(self, owner: QWidget, place: int | None = None) -> QMenu:
        menu = QMenu(owner)
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: self._actions.offer(menu, place=place))
        return menu


def _words(text: str, role: str = "") -> QWidget:
    words = label(shortened(text, _MOST_LETTERS), role, wrap=True)
    words.setMinimumWidth(1)  # or a long name would widen the page
    return words
