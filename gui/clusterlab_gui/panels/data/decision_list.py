"""What ClusterLab decided by itself, each with a button that undoes it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from clusterlab.document.document import Document
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.editing import edit_slowly
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import button, label
from clusterlab_gui.widgets.layouts import column, empty_out, holder, row

if TYPE_CHECKING:
    from clusterlab.document.decisions import Decision

_MOST_LETTERS = 400


class DecisionList(Page):
    def __init__(self, workspace: Workspace, import_options: Callable[[], object]) -> None:
        super().__init__(workspace)
        self._import_options = import_options
        self._found: Derived[list[Decision]] = Derived(workspace.jobs, "", self.refresh)
        self.listed: list[Decision] | None = None
        self._lines = column(spacing=9)
        self.setLayout(column(label("Decided for you", "heading"), self._lines))
        workspace.edited.connect(self.refresh)

    def present(self, shown: Shown) -> None:
        document = self.workspace.document
        found = self._found.want(document, lambda: _decisions(document))
        if found is None or found is self.listed:
            return
        before, self.listed = self.listed, found
        if before is not None and [d.sentence for d in before] == [d.sentence for d in found]:
            return
        empty_out(self._lines)
        for place, decision in enumerate(found):
            words = label(decision.sentence[:_MOST_LETTERS], wrap=True)
            words.setMinimumWidth(1)  # or a long name would widen the page
            undo = button(decision.instead, decision.sentence, partial(self._undo, place), "link")
            undo.setEnabled(bool(decision.undo or document.dataset.source.source))
            self._lines.addWidget(holder(column(words, row(undo, None), spacing=0)))
        if not found:
            words = label("Nothing. What ClusterLab decides is listed here.", "muted", wrap=True)
            self._lines.addWidget(words)

    def _undo(self, place: int) -> None:
        if self.listed is None or self.listed is not self._found.value:
            return  # it was about an earlier document
        if (decision := self.listed[place]).undo is None:
            self._import_options()
        else:
            edit_slowly(self.workspace, decision.undo, decision.instead)


def _decisions(document: Document) -> "list[Decision]":
    from clusterlab.document.decisions import decisions  # the window starts without polars

    return decisions(document)
