"""Edits that come from a menu rather than from a gesture."""

from typing import Any

import numpy as np

from clusterlab.analysis.outliers import Outliers, outliers
from clusterlab.base.arrays import Ints
from clusterlab.base.wording import count
from clusterlab_gui.shown import no_rows
from clusterlab_gui.state.coloring import OUTLIERS
from clusterlab_gui.state.notices import Notice, Offer
from clusterlab_gui.state.workspace import Edit, Workspace


def set_parameter(workspace: Workspace, name: str, value: Any) -> Edit:
    changes, features, document = {name: value}, workspace.features, workspace.document
    if (positions := document.method.positions) and positions.instead_of == name:
        changes[positions.name] = None
    if value is not None and features is not None:
        changes |= document.method.along_with(features.space, document.settings, name)
    return lambda document: document.with_settings_if_taken(**changes)


def remove_rows(workspace: Workspace, rows: Ints, label: str) -> None:
    document = workspace.document
    if len(rows := rows[rows < document.dataset.rows]):
        workspace.apply(document.with_dataset(document.dataset.removing(rows)), label)


def delete_selection(workspace: Workspace) -> None:
    remove_rows(workspace, workspace.shown.selection.rows, "Delete points")


def restore_rows(workspace: Workspace) -> None:
    document = workspace.document
    workspace.apply(document.with_dataset(document.dataset.restoring()), "Bring rows back")


def clear(workspace: Workspace) -> None:
    workspace.apply(workspace.document.cleared(), "Clear")


def select_all(workspace: Workspace) -> None:
    features = workspace.features
    workspace.select(no_rows() if features is None else features.rows)


def escape(workspace: Workspace) -> None:
    """Stop the work; with none, let go of the selection."""
    if any(job.title for job in workspace.jobs.running):
        workspace.jobs.stop()
    else:
        workspace.select(no_rows())


def find_unusual_rows(workspace: Workspace) -> None:
    """Color by the outlier score, select the flagged rows, and offer to leave them out."""
    if (features := workspace.features) is None:
        return

    def show(found: Outliers) -> None:
        if features is not workspace.features:
            return
        rows = features.rows[np.flatnonzero(found.flagged)]

        def leave_out() -> None:
            workspace.set_display(color_by="")
            remove_rows(workspace, rows, "Leave out unusual rows")

        back = Offer("Back to clusters", lambda: workspace.set_display(color_by=""))
        workspace.set_display(color_by=OUTLIERS)
        workspace.select(rows)
        if len(rows):
            message = (
                f"{count(len(rows), 'row is', 'rows are')} unusual, and selected ({found.method})."
            )
            workspace.tell(Notice(message, offers=(Offer("Leave them out", leave_out), back)))
        else:
            workspace.tell(Notice(f"No row is very unusual ({found.method}).", offers=(back,)))

    workspace.run_task("Looking for unusual rows", lambda: outliers(features), show, "outliers")
