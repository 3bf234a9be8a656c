"""The calls that cluster, and that score a clustering."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clusterlab.algorithms.algorithm import DEFAULT, Algorithm
from clusterlab.algorithms.center_frame import PICK
from clusterlab.algorithms.frame import Frame
from clusterlab.algorithms.registry import AUTO, algorithm_named
from clusterlab.analysis.auto.request import Order, Request
from clusterlab.base.arrays import Floats, Ints
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import SEED, Settings
from clusterlab.base.wording import count
from clusterlab.features.matrix import Features, prepare
from clusterlab.features.preparation import Preparation
from clusterlab.features.usual_preparation import usual_preparation
from clusterlab.geometry.metrics import METRIC, metric_of
from clusterlab.geometry.silhouettes import silhouette as silhouettes
from clusterlab.results.result import Result
from clusterlab.results.running import run, start, with_usual_k
from clusterlab.tables.import_options import AUTOMATIC, ImportOptions
from clusterlab.tables.sources import as_matrix, as_table
from clusterlab.tables.steps.formula_syntax import quoted_name
from clusterlab.tables.table import Table

_STEP_OPTIONS = (
    "where", "compute", "per", "summaries", "summaries_only", "order", "by_row", "steps",
)  # fmt: skip


def cluster(
    points: Any, algorithm: str = DEFAULT, *, numbers: Sequence[int] | None = None, **options: Any
) -> Result:
    """Cluster an array, a data frame, the table in a file, or the pixels of a picture file.

    `options` are the algorithm's parameters, and `columns`, `scale`, `missing`, `log`,
    `components`, `weigh`, `weights`, `leave_out` and the import options. `where`, `compute`, `per`
    and `by_row` are steps, and are taken in the order given. `numbers` renumbers the clusters.
    `Result.split` and `Result.merge` edit them.
    """
    return run(*_plan(points, algorithm, **options)).numbered(numbers)


def steps(
    points: Any, algorithm: str = DEFAULT, *, picks: bool = False, **options: Any
) -> Iterator[Frame]:
    """The frames of the run that `cluster` makes, one at a time.

    A frame is about the rows that are clustered, in the centered and scaled space. Those in
    which k-means++ has fewer than k centers come only with `picks`.
    """
    frames = start(*_plan(points, algorithm, **options))[1]
    return (frame for frame in frames if picks or frame.step != PICK)


def silhouette(points: ArrayLike, labels: ArrayLike, metric: str = METRIC.default) -> Floats:
    """One exact value a row, on the points as given. NaN for noise, or with under two clusters."""
    matrix = as_matrix(points)
    groups = _groups(labels)
    if groups.shape != (len(matrix),):
        raise Refusal(f"Got {count(groups.size, 'label')} for {count(len(matrix), 'row')}.")
    labeled = groups >= 0
    if not np.isfinite(matrix[labeled]).all():
        raise Refusal("A labeled row has a gap or an infinite value.")
    values = np.full(len(matrix), np.nan)
    if labeled.any():
        table, measure = as_table(matrix, AUTOMATIC), metric_of({METRIC.name: metric})
        unlabeled = np.flatnonzero(~labeled)
        features = prepare(table, Preparation(table.measurements, "none"), unlabeled, measure)
        numbered = np.unique(groups[features.rows], return_inverse=True)[1]
        values[features.rows] = silhouettes.silhouette(features.space, numbered)
    return values


def request_of(
    table: Table,
    *,
    leave_out: Sequence[int] = (),
    metric: str | None = None,
    steps: Sequence[tuple[str, ...]] = (),
    **choices: Any,
) -> Request:
    """`choices` are fields of `Preparation`; `leave_out` is rows from 0, or a mask."""
    measure = metric_of({METRIC.name: metric})
    if choices.get("components") and "components" in measure.fixed:
        raise Refusal(f"{measure.name} distance needs the columns themselves, not components.")
    choices |= {name: _names(choices[name]) for name in ("columns", "log") if name in choices}
    if steps:
        from clusterlab.tables.steps.step_words import with_steps_named  # it needs polars

        table = with_steps_named(table, steps, choices.get("columns", ()))
    takes_columns = any(len(words) == 2 and words[0] == "by_row" for words in steps)
    if takes_columns and (series := table.series) and "columns" in choices:
        made = dict(zip(series.columns, series.made, strict=True))
        choices["columns"] = tuple(made.get(name, name) for name in choices["columns"])
    preparation = usual_preparation(table, **choices)
    settled = (*choices, *[METRIC.name] * bool(metric))
    return Request(table, preparation, _rows(leave_out, table.rows), measure, settled)


def settings_for(algorithm: Algorithm, options: Settings) -> Settings:
    """A seed is welcome everywhere, though only methods with randomness use it."""
    return {k: v for k, v in options.items() if k != SEED.name or algorithm.takes(k)}


def _plan(points: Any, name: str, **options: Any) -> tuple[Features, Algorithm, Settings]:
    def take(*names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := options.pop(name, None)) is not None}

    reading = take(*vars(AUTOMATIC))
    choices = take(*vars(Preparation()), "leave_out")
    table = as_table(points, ImportOptions(**reading))
    named = take(*[name for name in options if name in _STEP_OPTIONS])
    steps = [words for item in named.items() for words in _step_words(*item)]
    request = request_of(table, metric=options.get(METRIC.name), steps=steps, **choices)
    if name == AUTO:
        from clusterlab.analysis.auto.recommendation import recommend

        best = recommend(replace(request, order=Order.of(options))).best
        name, options, request = best.algorithm, dict(best.settings), best.applied_to(request)
    features = request.features()
    algorithm = algorithm_named(name)
    return (
        features,
        algorithm,
        with_usual_k(request.table, algorithm, settings_for(algorithm, options)),
    )


def _step_words(name: str, given: Any) -> list[tuple[str, ...]]:
    """An option's value is one text or several; `compute` may be a dict of formulas."""
    if name == "summaries_only":
        return [(name,)] if given else []
    if isinstance(given, dict):
        given = [f"{quoted_name(str(key))} = {formula}" for key, formula in given.items()]
    each = given if isinstance(given, list | tuple) and name != "by_row" else [given]
    first = {"steps": (), "summaries": ("summary",)}.get(name, (name,))
    return [(*first, *map(str, own if isinstance(own, list | tuple) else [own])) for own in each]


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
