"""The calls that `import clusterlab` offers."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clusterlab.algorithms.algorithm import Algorithm, Frame
from clusterlab.algorithms.registry import AUTO, algorithm_named
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import SEED, Settings, complete
from clusterlab.base.wording import count, listing
from clusterlab.features.matrix import Features, prepare
from clusterlab.features.preparation import Preparation
from clusterlab.geometry import silhouette as silhouettes
from clusterlab.results.result import Result, is_geographic, run, start
from clusterlab.tables.import_options import AUTOMATIC, ImportOptions
from clusterlab.tables.table import Table

_FOR_FRAMES = ("missing_codes", "missing_in", "keep_extremes")


def cluster(
    points: Any, algorithm: str = "kmeans", *, numbers: Sequence[int] | None = None, **options: Any
) -> Result:
    """Cluster an array, a data frame or the table in a file.

    `options` are the algorithm's parameters, and `columns`, `scale`, `missing`, `log`,
    `components`, `leave_out` and the import options. `numbers` renumbers the clusters.
    """
    return run(*_plan(points, algorithm, **options)).numbered(numbers)


def steps(points: Any, algorithm: str = "kmeans", **options: Any) -> Iterator[Frame]:
    """The frames of the run that `cluster` makes, one at a time.

    A frame is about the rows that are clustered, in the centered and scaled space.
    """
    return start(*_plan(points, algorithm, **options))[1]


def silhouette(points: ArrayLike, labels: ArrayLike) -> Floats:
    """One exact value a row, on the points as given. NaN for noise, or with under two clusters."""
    matrix = _matrix(points)
    groups = _groups(labels)
    if groups.shape != (len(matrix),):
        raise Refusal(f"Got {count(groups.size, 'label')} for {count(len(matrix), 'row')}.")
    scored = groups >= 0
    if not np.isfinite(matrix[scored]).all():
        raise Refusal("A labeled row has a gap or an infinite value.")
    values = np.full(len(matrix), np.nan)
    if scored.any():
        kept = matrix[scored]
        numbered = np.unique(groups[scored], return_inverse=True)[1].astype(np.int32)
        values[scored] = silhouettes.silhouette(kept - kept.mean(axis=0), numbered)
    return values


def as_table(points: Any, options: ImportOptions) -> Table:
    if isinstance(points, Table):
        return points
    is_path = isinstance(points, str | PathLike)
    is_frame = not is_path and hasattr(points, "columns")
    allowed = vars(AUTOMATIC) if is_path else _FOR_FRAMES if is_frame else ["keep_extremes"]
    if foreign := [name for name in options.chosen() if name not in allowed]:
        raise Refusal(f"{listing(foreign)} can only be given with a file.")
    if not is_path and not is_frame:
        columns = _matrix(points).T.copy()
        return Table.of_numbers({f"x{index}": values for index, values in enumerate(columns)})
    from clusterlab.tables.reading import from_frame, read_table  # arrays need no polars

    table = read_table(Path(points), options) if is_path else from_frame(points, options)
    for name in options.named_columns:
        table[name]  # refuses a misspelled name, which would do nothing
    return table


def features_of(
    table: Table,
    *,
    columns: Sequence[str] | None = None,
    log: Sequence[str] = (),
    leave_out: Sequence[int] = (),
    geographic: bool = False,
    **choices: Any,
) -> Features:
    """`choices` are `scale`, `missing` and `components`; `leave_out` is rows from 0, or a mask."""
    removed = _rows(leave_out, table.rows)
    chosen = table.measurements if columns is None else _names(columns)
    return prepare(table, Preparation(chosen, log=_names(log), **choices), removed, geographic)


def settings_for(algorithm: Algorithm, options: Settings) -> Settings:
    """A seed is welcome everywhere, though only methods with randomness use it."""
    return {k: v for k, v in options.items() if k != SEED.name or algorithm.takes(k)}


def _plan(points: Any, name: str, **options: Any) -> tuple[Features, Algorithm, Settings]:
    def take(*names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := options.pop(name, None)) is not None}

    reading = take(*vars(AUTOMATIC))
    choices = take("columns", "scale", "missing", "log", "components", "leave_out")
    table = as_table(points, ImportOptions(**reading))
    features = features_of(table, geographic=is_geographic(options), **choices)
    if name == AUTO:
        from clusterlab.analysis.auto.recommendation import recommend

        best = recommend(features.space, **complete([SEED], options, "Auto")).best
        name, options = best.algorithm, dict(best.settings)
    algorithm = algorithm_named(name)
    return features, algorithm, settings_for(algorithm, options)


def _rows(chosen: Any, total: int) -> Ints:
    rows = np.ravel(list(chosen) if isinstance(chosen, set) else chosen)
    if rows.dtype == bool and len(rows) == total:
        return np.flatnonzero(rows)
    if len(rows) and (rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= total):
        raise Refusal(f"Rows to leave out are whole numbers from 0 to {total - 1:,}, or a mask.")
    return rows.astype(np.int64)


def _groups(labels: ArrayLike) -> Floats:
    """Labels of any kind as numbers; a missing one is NaN."""
    given: Any = np.ma.asarray(labels)
    try:
        return np.asarray(given.astype(np.float64).filled(np.nan))
    except (TypeError, ValueError):
        words = [label if isinstance(label, str) else None for label in given.ravel().tolist()]
        numbers = {word: float(number) for number, word in enumerate(dict.fromkeys(words))}
        return np.array([np.nan if word is None else numbers[word] for word in words])


def _names(columns: Sequence[str]) -> tuple[str, ...]:
    return (columns,) if isinstance(columns, str) else tuple(dict.fromkeys(columns))


def _matrix(points: ArrayLike) -> Floats:
    try:
        matrix = np.ma.filled(np.ma.asarray(points, np.float64), np.nan)
    except (TypeError, ValueError) as error:
        raise Refusal(f"The points must be rows of numbers, all of one length: {error}") from error
    if matrix.ndim not in (1, 2):
        raise Refusal(f"The points must have 1 or 2 dimensions, not {matrix.ndim}.")
    return np.asarray(matrix[:, None] if matrix.ndim == 1 else matrix)
