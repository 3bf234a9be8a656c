"""The window as it is -> a step's setup, and what a setup cannot hold of it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clusterlab.algorithms.algorithm import DEFAULT
from clusterlab.analysis.layouts.projections import ViewKind
from clusterlab.base.arrays import Ints
from clusterlab.base.wording import listing
from clusterlab.document.document import Document
from clusterlab.features.categories import is_categorical
from clusterlab.teaching.authoring.data_capture import Clues, capture_data, reads_alike
from clusterlab.teaching.authoring.draft import Draft, Values, data_of, merged, plain
from clusterlab.teaching.authoring.draft_text import setup_in
from clusterlab.teaching.lessons.checks import State


@dataclass(frozen=True)
class Capture:
    setup: Values
    selected: list[int]
    """Counted from 1, in the setup's table."""
    losses: list[str]


def capture(state: State, draft: Draft, index: int, clues: Clues) -> Capture:
    """For the step at `index`."""
    document = state.document
    data, loaded = capture_data(document.dataset, draft, clues)
    setup = merged(data, _choices(document, loaded) | _timeline(state))
    rebuilt = setup_in(draft, setup).document(loaded)
    kept = document.dataset.remaining_rows()
    selected = np.flatnonzero(np.isin(kept + 1, list(state.selected))) + 1
    losses = list(_losses(document, rebuilt, kept)) if len(kept) else []
    # Students keep the names that they gave while the data stays the same.
    goes_on = index > 0 and data_of(draft.steps[draft.first_of(index - 1)].setup) == data
    if document.names and len(kept) and not goes_on:
        losses.append("the clusters' names and colors")
    return Capture(setup, selected.tolist(), losses)


def _choices(document: Document, loaded: Document) -> dict[str, object]:
    """Those that differ from what the data begins with."""
    now, usual, view = vars(document.preparation), vars(loaded.preparation), document.view
    choices = {name: plain(own) for name, own in now.items() if own != usual[name]}
    if view.kind is not ViewKind.USUAL:
        choices["view"] = view.kind.value
    if view.kind is ViewKind.COLUMNS and (view.x, view.y) != now["columns"][:2]:
        choices["axes"] = [view.x, view.y] if view.x and view.y else None
    return {
        **(choices if document.dataset.remaining else {}),
        "algorithm": document.algorithm if document.algorithm != DEFAULT else None,
        "settings": plain(document.settings),
    }


def _timeline(state: State) -> dict[str, object]:
    if state.result is None:
        return {}
    return {"run": True} if state.finished else {"frame": state.frame}


def _losses(document: Document, rebuilt: Document, kept: Ints) -> Iterator[str]:
    if document.preparation != rebuilt.preparation:
        yield "some choices of the Data page"
    table, other = document.dataset.table(), rebuilt.dataset.source
    misread = [
        name
        for name in document.preparation.columns
        if other.rows != len(kept)
        or is_categorical(table[name]) != is_categorical(other[name])
        or not reads_alike(table[name].part(kept), other[name])
    ]
    if misread:
        yield f"the way that {listing(misread, 3)} {'is' if len(misread) == 1 else 'are'} read"
    if table.rows_are_pixels and not other.rows_are_pixels:
        yield "a picture that has been edited (its pixels become a plain table)"
    if table.renamed:
        yield "your own names for columns"
    if document.view.kind is ViewKind.COLUMNS and document.view != rebuilt.view:
        yield "the columns on the axes"
    if document.edits:
        yield "splits and merges"
    if document.rules != rebuilt.rules:
        yield "the settings of the Rules page"
