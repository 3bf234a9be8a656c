"""Edits that come from a menu rather than from a gesture."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.outliers import Outliers, outliers
from clusterlab.base.arrays import Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.wording import count
from clusterlab.document.cluster_edits import with_merge, with_split
from clusterlab.document.document import Document
from clusterlab.document.pins import MOST_PINS, Pin
from clusterlab.results.result import Result
from clusterlab_gui.shown import no_rows
from clusterlab_gui.state.coloring import OUTLIERS
from clusterlab_gui.state.jobs import Jobs
from clusterlab_gui.state.notices import Notice, Offer
from clusterlab_gui.state.workspace import Edit, Workspace


def set_parameter(workspace: Workspace, name: str, value: Any) -> Edit:
    changes, features, document = {name: value}, workspace.features, workspace.document
    if (positions := document.method.positions) and positions.instead_of == name:
        changes[positions.name] = None
    if (along_with := document.method.along_with) and value is not None and features is not None:
        changes |= along_with(features.space, document.settings, name)
    return lambda document: document.with_settings_if_taken(**changes)


def edit_slowly(
    workspace: Workspace,
    edit: Edit,
    label: str,
    ended: Callable[[Refusal | None], object] | None = None,
) -> None:
    """For an edit that reads cells again: in the background. Its refusal goes to `ended`, or else
    to a notice."""
    before = workspace.document

    def done(document: Document) -> None:
        now = workspace.document
        if now is before:
            workspace.apply(document, label)
        elif now.dataset.source.has_rows_of(before.dataset.source):
            edit_slowly(workspace, edit, label, ended)
            return
        if ended:
            ended(None)

    failed = ended or partial(workspace.report_failure, label)
    workspace.jobs.run(Jobs.EDITS, label, lambda: edit(before), done, failed)


def edit_clusters(workspace: Workspace, *clusters: int) -> None:
    """Split one, or merge two."""
    before, result = workspace.document, workspace.result
    edit, label = (
        (with_split, "Split a cluster") if len(clusters) == 1 else (with_merge, "Merge clusters")
    )

    def work(result: Result) -> tuple[Document, str]:
        # the window starts without polars
        from clusterlab.analysis.profiles.words.differences import split_difference

        document = edit(before, result, *clusters)
        if edit is with_merge:
            return document, ""
        return document, split_difference(result.edited(document.edits[-1:]), clusters[0])

    def done(edited: tuple[Document, str]) -> None:
        if workspace.document is before:
            workspace.select(no_rows())
            workspace.apply(edited[0], label)
            if edited[1]:
                workspace.tell(Notice(edited[1]))

    if result is not None:
        workspace.run_task(label, partial(work, result), done, Jobs.EDITS)


def switch_method(workspace: Workspace, name: str) -> None:
    workspace.apply(workspace.document.with_algorithm(name), f"Switch to {ALGORITHMS[name].title}")


def remove_rows(workspace: Workspace, rows: Ints, label: str) -> None:
    document = workspace.document
    if len(rows := rows[rows < document.dataset.rows]):
        workspace.apply(document.with_dataset(document.dataset.removing(rows)), label)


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
            amount = count(len(rows), "row is", "rows are")
            message = f"{amount} unusual, and selected ({found.method})."
            workspace.tell(Notice(message, offers=(Offer("Leave them out", leave_out), back)))
        else:
            workspace.tell(Notice(f"No row is very unusual ({found.method}).", offers=(back,)))

    workspace.run_task("Looking for unusual rows", lambda: outliers(features), show, "outliers")


def pin_result(workspace: Workspace) -> None:
    def keep(result: Result) -> None:
        earlier = workspace.pins
        place = max((pin.number for pin in earlier), default=0) + 1
        pin = Pin.of(place, workspace.document, result)
        workspace.set_pins((*earlier, pin)[-MOST_PINS:])
        full = len(earlier) == MOST_PINS
        room = f" Pin {earlier[0].number} made room, since {MOST_PINS} are kept." if full else ""
        workspace.remarked.emit(f"Pinned as {pin.title}. See Compare.{room}")

    workspace.with_result(keep, "Pinning")
