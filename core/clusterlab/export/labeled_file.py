"""A file of new rows, written out again with their labels. Nothing is fitted again."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from clusterlab.base.arrays import UNLABELED, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.safe_writes import same_file
from clusterlab.base.work import report
from clusterlab.document.project import Project
from clusterlab.export.labels import label_columns
from clusterlab.features.gaps import GAPS_ESTIMATED, row_gaps
from clusterlab.results.result import Result
from clusterlab.tables.import_options import AUTOMATIC, ImportOptions
from clusterlab.tables.table import Table


@dataclass(frozen=True, eq=False)
class Labeled:
    rows: int
    """All that were written, the left-out ones included."""
    left_out: int
    estimated: int
    """Those whose label rests in part on estimates for their gaps."""
    sizes: Ints
    """(k,)"""
    noise: int
    notes: tuple[str, ...]
    """How the file was read."""


def label_file(
    project: Project,
    source: Path,
    target: Path,
    options: ImportOptions = AUTOMATIC,
    force: bool = False,
) -> Labeled:
    """Write the rows of `source` to `target` with their labels, a batch at a time."""
    result = finished(project)
    if same_file(target, source) or same_file(target, result.features.table.source):
        raise Refusal(f"{target} holds your own rows. Write the labels to another name.")
    with suppress(_LateEstimate):
        return _write(project, source, target, options, force, marked=False)
    return _write(project, source, target, options, force, marked=True)


class _LateEstimate(Exception):
    """Rows have been written without the column that a later batch needs."""


def _write(
    project: Project, source: Path, target: Path, options: ImportOptions, force: bool, marked: bool
) -> Labeled:
    """The column of marks is there if it is `marked`, or the first batch needs it."""
    from clusterlab.tables.write.labeled_rows import LabeledRows

    result, estimated = finished(project), 0
    rows = result.new_rows(source, options, force)
    first = next(batches := rows.batches())
    tally = np.zeros(result.clusters - UNLABELED, np.int64)  # left out, noise, then the clusters

    def labeled() -> Iterator[LabeledRows]:
        nonlocal estimated
        for batch in chain([first], batches):
            gaps = row_gaps(batch, result.features.preparation)
            labels = result.label_rows(batch, gaps)
            added = label_columns(labels, result, project.document.names)
            own = int((gaps.estimated & (labels != UNLABELED)).sum())
            if own and not (marked or estimated or batch is first):
                raise _LateEstimate
            estimated += own
            if marked or estimated:
                added[GAPS_ESTIMATED] = gaps.marks(labels)
            tally[:] += np.bincount(labels - UNLABELED, minlength=len(tally))
            report(f"Labeled {tally.sum():,} rows of {source.name}")
            yield LabeledRows(replace(batch, renamed=result.features.table.renamed), added)

    next(later := labeled()).write_before(later, target)
    left_out, noise = tally[:2].tolist()
    return Labeled(int(tally.sum()), left_out, estimated, tally[2:], noise, rows.notes())


def first_rows(
    result: Result, source: Path, options: ImportOptions = AUTOMATIC, force: bool = False
) -> Table:
    """The first batch that `label_file` would label, or its refusal."""
    return next(result.new_rows(source, options, force).batches())


def finished(project: Project) -> Result:
    if project.result is None:
        raise Refusal("The project holds no result. Open it, run the clustering and save it again.")
    return project.result
