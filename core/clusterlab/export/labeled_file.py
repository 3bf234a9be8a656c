"""A file of new rows, written out again with their labels. Nothing is fitted again."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from clusterlab.analysis.later.labeling import Labeled, Labeling
from clusterlab.analysis.later.moves import ABSENT, Moves
from clusterlab.base.arrays import UNLABELED, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.safe_writes import same_file
from clusterlab.document.project import Project
from clusterlab.export.labels import label_columns
from clusterlab.export.repainted import names_a_picture, write_repainted
from clusterlab.features.gaps import GAPS_ESTIMATED
from clusterlab.results.pixel_labels import picture_of
from clusterlab.results.result import Result
from clusterlab.tables.import_options import AUTOMATIC, ImportOptions
from clusterlab.tables.table import Table

if TYPE_CHECKING:
    import polars as pl

    from clusterlab.tables.write.labeled_rows import LabeledRows


def label_file(
    project: Project,
    source: Path,
    target: Path,
    options: ImportOptions = AUTOMATIC,
    force: bool = False,
    id_column: str | None = None,
) -> Labeled:
    """Write the rows of `source` to `target` with their labels, a batch at a time.

    A picture is repainted instead, if `target` names one.
    """
    result = project.require_result()
    protect_rows(result, source, target)
    start = partial(Labeling, result, source, options, force)
    if names_a_picture(target):
        from clusterlab.tables.reading import read_table  # it needs polars

        picture, labeling = picture_of(read_table(source, options)), start(id_column)
        done = labeling.with_moves(labeling.run())
        write_repainted(target, result, project.document.names, picture)
        return done
    if (first := start(id_column)).id_column:  # only all of the IDs show how they can be matched
        done = first.with_moves(first.run())
        _write(project, start(""), target, marked=done.estimated > 0, moves=done.moves)
        return done
    with suppress(_LateEstimate):
        _write(project, first, target, marked=False)
        return first.outcome()
    _write(project, again := start(""), target, marked=True)
    return again.outcome()


def protect_rows(result: Result, source: Path, target: Path) -> None:
    if same_file(target, source) or same_file(target, result.features.table.source):
        raise Refusal(f"{target} holds your own rows. Write to another name.")


class _LateEstimate(Exception):
    """Rows have been written without the column that a later batch needs."""


def _write(
    project: Project, labeling: Labeling, target: Path, marked: bool, moves: Moves | None = None
) -> None:
    """The column of marks is there if it is `marked`, or the first batch needs it."""
    from clusterlab.tables.write.labeled_rows import LabeledRows

    result = project.require_result()

    def labeled() -> Iterator[LabeledRows]:
        start, has_marks = 0, marked
        for batch in labeling.batches():
            if labeling.estimated and not has_marks and start:
                raise _LateEstimate
            added = label_columns(batch.labels, result, project.document.names)
            if has_marks := has_marks or labeling.estimated > 0:
                added[GAPS_ESTIMATED] = batch.gaps.marks(batch.labels)
            if moves:
                before = moves.before[start : start + batch.table.rows]
                added |= move_columns(project, before, batch.labels)
            start += batch.table.rows
            yield LabeledRows(replace(batch.table, renamed=result.features.table.renamed), added)

    next(later := labeled()).write_before(later, target)


def move_columns(project: Project, before: Labels, after: Labels) -> dict[str, pl.Series]:
    """Each row's earlier cluster, and a word to filter by."""
    import polars as pl

    if len(before) != len(after):
        raise Refusal("The file changed while it was being read. Try again.")
    earlier = label_columns(
        before.clip(min=UNLABELED), project.require_result(), project.document.names
    )
    cases = [before == ABSENT, np.minimum(before, after) <= UNLABELED, before == after]
    words = pl.Series(["new", None, "stayed", "moved"]).gather(np.select(cases, [0, 1, 2], 3))
    return {f"previous_{name}": cells for name, cells in earlier.items()} | {"change": words}


def lost_rows(project: Project, moves: Moves) -> LabeledRows:
    """The clustered rows whose IDs are gone, with the clusters that they had."""
    from clusterlab.tables.write.labeled_rows import LabeledRows

    result, rows = project.require_result(), moves.lost_rows
    added = label_columns(result.row_labels[rows], result, project.document.names)
    return LabeledRows(result.features.table, added, rows)


def first_rows(
    result: Result, source: Path, options: ImportOptions = AUTOMATIC, force: bool = False
) -> Table:
    """The first batch that `label_file` would label, or its refusal."""
    return next(result.new_rows(source, options, force).batches())
