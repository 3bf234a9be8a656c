"""A document with a cluster split or two merged, and with their names carried over."""

from dataclasses import replace

import numpy as np

from clusterlab.document.cluster_names import ClusterName, match_names
from clusterlab.document.document import Document
from clusterlab.results.result import Result


def with_split(document: Document, result: Result, cluster: int) -> Document:
    """The halves of "Savers" are "Savers 1" and "Savers 2"."""
    edited, names = result.split(cluster), document.names
    if old := match_names(names, result).get(cluster):
        first, second = (edited.row_labels == own for own in (cluster, result.clusters))
        names += (ClusterName(first, old.text and f"{old.text} 1", old.color),)
        names += (ClusterName(second, f"{old.text} 2"),) * bool(old.text)
    return replace(document, edits=edited.edits, names=names)


def with_merge(document: Document, result: Result, one: int, other: int) -> Document:
    edited, names = result.merge(one, other), document.names
    matched = match_names(names, result)
    if old := [matched[own] for own in sorted((one, other)) if own in matched]:
        members = np.isin(result.row_labels, (one, other))
        text = " + ".join(name.text for name in old if name.text)
        names += (ClusterName(members, text, old[0].color),)
    return replace(document, edits=edited.edits, names=names)


def without_outdated_edits(document: Document, before: Document) -> Document:
    """Splits and merges belong to the run that they were made on."""
    if not document.edits or document.edits is not before.edits or _same_run(document, before):
        return document
    return replace(document, edits=())


def _same_run(one: Document, other: Document) -> bool:
    new, old = one.dataset, other.dataset
    if one.recipe != other.recipe or not new.source.has_rows_of(old.source):
        return False
    if new.patches is not old.patches or not np.array_equal(new.left_out, old.left_out):
        return False
    pairs = ((new.source[name], old.source[name]) for name in one.preparation.columns)
    return all(
        a is b
        or (
            ((a.kind, a.answers) == (b.kind, b.answers) and np.array_equal(a.gaps, b.gaps))
            and a.cells.equals(b.cells)
        )
        for a, b in pairs
    )
