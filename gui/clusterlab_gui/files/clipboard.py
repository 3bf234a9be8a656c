"""Text for the clipboard, which is made in the background."""

import math
from collections.abc import Callable
from functools import partial
from numbers import Real

from PySide6.QtGui import QGuiApplication

from clusterlab_gui.state.workspace import Workspace
from clusterlab_gui.widgets.figures import Figures


def copy_text(workspace: Workspace, what: str, text: Callable[[], str]) -> None:
    def done(copied: str) -> None:
        QGuiApplication.clipboard().setText(copied)
        workspace.remarked.emit(f"Copied {what}.")

    workspace.run_task("Copying", text, done)


def copy_as_table(workspace: Workspace, figures: Figures) -> None:
    decimal = workspace.document.dataset.source.decimal
    copy_text(workspace, figures.what, partial(_tab_separated, figures, decimal))


def _tab_separated(figures: Figures, decimal: str) -> str:
    import polars as pl  # the window starts without it

    from clusterlab.tables.cells.column_names import unique_names
    from clusterlab.tables.write.table_writer import clipboard_text

    titles, columns = zip(*figures.columns(), strict=True)
    series = (
        own
        if isinstance(own, pl.Series)
        else pl.Series([_cell(c, decimal) for c in own], dtype=pl.String)
        for own in columns
    )
    return clipboard_text(
        pl.DataFrame(dict(zip(unique_names(titles), series, strict=True))), decimal
    )


def _cell(value: str | float | None, decimal: str) -> str | None:
    """One column can hold numbers and words, so each is written for itself."""
    if not isinstance(value, Real):
        return str(value) if value else None
    return None if math.isnan(value) else f"{value:.14g}".replace(".", decimal)  # not 2.8599…94
