"""A document with other steps, and with as many of its choices as still apply."""

from collections.abc import Sequence
from dataclasses import replace

from clusterlab.base.arrays import Bools
from clusterlab.base.errors import Refusal
from clusterlab.document.dataset import Dataset
from clusterlab.document.document import Document
from clusterlab.features.preparation import MISSING
from clusterlab.features.usual_preparation import usual_preparation
from clusterlab.tables.step_forms import Step
from clusterlab.tables.steps.step_runner import apply_steps
from clusterlab.tables.table import Table


def with_steps(document: Document, steps: Sequence[Step]) -> Document:
    return after_steps(document, apply_steps(document.dataset.source, steps))


def after_steps(document: Document, table: Table) -> Document:
    """For its own table, on which other steps have been taken."""
    old = document.dataset.source
    if document.dataset.patches:
        raise Refusal(
            "Steps work on the file's own rows, and points were added or moved. Undo that, or "
            "export the points and open that file."
        )
    if not table.has_rows_of(old):
        document = _for_rows_of(table, document)
    if (bool(table.grouping), bool(table.series)) == (bool(old.grouping), bool(old.series)):
        return document.on_table(table)
    # These are other columns altogether, and what was chosen for the old ones would be wrong.
    usual = usual_preparation(table, missing=document.preparation.missing)
    settled = tuple(name for name in document.settled if name == MISSING.name)
    cleared = document.with_preparation(columns=())
    cleared = cleared.with_dataset(replace(document.dataset, source=table))
    return replace(cleared, preparation=usual, settled=settled)


def _for_rows_of(table: Table, document: Document) -> Document:
    """Names and removed rows go with the customers that they were for."""
    old, dataset = document.dataset.source, Dataset(document.dataset.source)
    now, then = table.grouping, old.grouping

    def carried(rows: Bools) -> Bools:
        assert now is not None
        return table[now.key].cells.is_in(old[now.key].cells.filter(rows).implode()).to_numpy()

    if (now and now.key) != (then and then.key):
        return replace(document, dataset=dataset, names=())
    gone = ~replace(old, outside=document.dataset.removed).kept_rows()
    names = tuple(replace(name, members=carried(name.members)) for name in document.names)
    return replace(
        document, dataset=replace(dataset, removed=carried(gone).nonzero()[0]), names=names
    )
