"""In the left panel: how much is clustered, and the way to the Data page."""

from collections.abc import Callable

from clusterlab.base.wording import count
from clusterlab.document.document import Document
from clusterlab_gui.panels.lazy_pages import Page
from clusterlab_gui.shown import Shown
from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.controls import button, label
from clusterlab_gui.widgets.layouts import row


class DataLine(Page):
    def __init__(self, workspace: Workspace, show_data: Callable[[], object]) -> None:
        super().__init__(workspace)
        self.summary = label(role="muted", wrap=True)
        self.change = button("Change", "Choose and prepare the columns (Ctrl+D).", show_data)
        self.setLayout(row(self.summary, self.change, grow=self.summary))
        workspace.edited.connect(self.refresh)

    def present(self, shown: Shown) -> None:
        self.summary.setText(describe_data(self.workspace.document))
        self.change.setVisible(not self.workspace.document.dataset.drawn)


def describe_data(document: Document) -> str:
    """'598 of 600 rows, 12 of 31 columns'."""
    dataset, used = document.dataset, document.preparation.columns
    if dataset.drawn:
        return count(dataset.remaining, "point")
    kept = f"{dataset.remaining:,} of " if len(dataset.left_out) else ""
    columns = f"{len(used):,} of {count(len(dataset.source.columns), 'column')}"
    rows = kept + count(dataset.rows, "row")
    if picture := dataset.source.picture:
        some = f"{dataset.remaining:,} of " * (dataset.remaining < picture.visible)
        rows = some + count(picture.visible, "pixel")
    return f"{rows}, {columns.replace(' ', chr(0xA0))}"
