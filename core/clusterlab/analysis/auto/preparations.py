"""The ways to prepare a table that Auto tries: which columns, logarithms, scaling and distance."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from clusterlab.analysis.auto.informative_columns import ColumnEvidence, column_evidence
from clusterlab.analysis.auto.request import LEAVE_OUT, Request
from clusterlab.analysis.auto.shapes.point_sample import are_copies, rounding_steps
from clusterlab.analysis.auto.table_sample import part_of, sample_rows
from clusterlab.analysis.cautions import skewed_among
from clusterlab.base.arrays import Ints
from clusterlab.base.errors import Refusal
from clusterlab.features.matrix import Features, prepare, rows_to_cluster
from clusterlab.features.preparation import Preparation
from clusterlab.geometry.distinct_rows import distinct_rows
from clusterlab.geometry.metrics import COSINE, EUCLIDEAN, Metric
from clusterlab.geometry.space import Space
from clusterlab.tables.cells.extremes.extremes import far_rows
from clusterlab.tables.table import Table

FEW_COLUMNS = 3
"""In so few, groups have shapes that can be seen."""
_MOST_ROWS, _LEAST_ROWS, _MOST_CELLS = 2_000, 400, 500_000
_LEAST_NOISE = 1 / 3
"""A smaller share of noise does little harm, and its columns may matter to the user."""
_CHANCE_OF_NOISE = 0.05
_SKEWED = 1.0
_MANY_ANSWERS = 0.25
_CATEGORIES_THAT_LEAD = 0.6
"""For each measurement. Fewer categories are only tried beside the measurements."""
_LEAST_COLUMNS_FOR_PROPORTIONS = 5


@dataclass(frozen=True, eq=False)
class Views:
    """The same sample of rows, prepared in several ways."""

    main: Features
    """Every result is judged in this one."""
    others: list[Features]
    """With other columns, or another distance."""
    rescaled: list[Features]
    """The main one with other weights for its columns."""
    evidence: ColumnEvidence
    noise: int
    """How many columns were left out as noise."""
    source_rows: Ints
    """(s,) the sample's rows in the table."""
    whole_rows: int
    """How many rows the sample was taken from."""

    @cached_property
    def smooth(self) -> Space:
        """The main view with each rating and count spread over its step, as a measurement is.

        A border between two and three returns is crisp, but it is no gap between groups.
        """
        main, random = self.main, np.random.default_rng(0)
        if main.encoder.axes is not None or main.metric is not EUCLIDEAN:
            return main.space
        steps = rounding_steps(main.space.observed, main.encoder)
        for name, is_scale in zip(self.evidence.names, self.evidence.is_scale, strict=True):
            if not is_scale and name in main.encoder.spans:
                steps[:, main.encoder.spans[name]] = 0
        return Space(main.points + steps * random.uniform(-0.5, 0.5, main.points.shape))

    @property
    def are_answers(self) -> bool:
        """Whether much of the main view is categories and flags, which are never bell-shaped."""
        is_scale = dict(zip(self.evidence.names, self.evidence.is_scale, strict=True))
        return bool(
            np.mean([not is_scale[name] for name in self.main.encoder.columns]) > _MANY_ANSWERS
        )


def views_of(request: Request) -> Views:
    preparation = replace(request.preparation, columns=usable_columns(request))
    fixed = replace(preparation, **request.metric.fixed)
    rows = rows_to_cluster(request.table, fixed, request.removed)
    most = min(max(_MOST_CELLS // len(preparation.columns), _LEAST_ROWS), _MOST_ROWS)
    chosen = sample_rows(request.table, preparation.columns, rows, most)
    every = _prepared(part_of(request.table, preparation.columns, chosen), request, preparation)
    evidence = column_evidence(_alike(every, every.preparation.columns, components=0) or every)
    main, others = every, []
    if request.is_open("columns") and len(evidence.names) > FEW_COLUMNS:
        logged = () if request.is_open("log") else preparation.log
        kept = {*every.table.unsplit(_informative(evidence)), *logged, *preparation.weights}
        main = _alike(every, tuple(filter(kept.__contains__, every.preparation.columns))) or every
    noise = len(every.preparation.columns) - len(main.preparation.columns)
    numbers, columns = _numbers(main), main.encoder.columns
    fewer = main.preparation.and_weighted(numbers)
    if request.is_open("columns") and 1 < len(numbers) <= len(fewer) < len(
        main.preparation.columns
    ):
        others = [view for view in [_alike(main, fewer)] if view]
        if others and len(columns) - len(numbers) < _CATEGORIES_THAT_LEAD * len(numbers):
            main, others = others[0], [main]
    others += filter(None, [_as_proportions(main, request)])
    return Views(
        main, others, _rescaled(main, request), evidence, noise, chosen[main.rows], len(rows)
    )


def _prepared(sample: Table, request: Request, preparation: Preparation) -> Features:
    if request.is_open("log"):
        # Whoever turns scaling off means the units as they are.
        rescaled = request.is_open("scale") or preparation.scale != "none"
        skewed = skewed_among(sample.columns, _SKEWED) if rescaled else []
        preparation = replace(preparation, log=tuple(skewed))
    # The sample may lack the few rows in which a column has its values.
    if any(own.gaps.all() for own in sample.columns):
        filled = (own.name for own in sample.columns if not own.gaps.all())
        preparation = preparation.of_columns(tuple(filled))
    features = prepare(sample, preparation, metric=request.metric)
    distinct = distinct_rows(features.space)
    return features.part(np.sort(distinct.first_rows())) if are_copies(distinct) else features


def usable_columns(request: Request) -> tuple[str, ...]:
    """A lone category only describes the clusters: it would be a split that is known already."""
    if not request.is_open("columns"):
        return request.preparation.columns
    table = request.table
    several = len(table.split(table.categories)) > 1
    names = {*table.default_columns, *(table.categories if several else ())}
    names.update(request.preparation.weights)
    return tuple(name for name in table.names if name in names)


def rows_to_leave_out(request: Request, columns: Sequence[str]) -> tuple[int, ...]:
    """A far row would sway the scaling and the vote. A sketch of few columns takes it for noise."""
    numbers = [own for name in columns if (own := request.table[name].values) is not None]
    if len(numbers) <= FEW_COLUMNS or not request.is_open(LEAVE_OUT):
        return ()
    kept = np.flatnonzero(request.table.kept_rows(request.removed))
    numbers = [own[kept] for own in numbers] if len(kept) < request.table.rows else numbers
    return tuple(kept[far_rows(numbers)].tolist())


def _informative(evidence: ColumnEvidence) -> list[str]:
    is_noise = (evidence.chance > _CHANCE_OF_NOISE) & ~evidence.has_peaks
    if is_noise.mean() < _LEAST_NOISE or not evidence.has_structure:
        return evidence.names
    return [name for name, noise in zip(evidence.names, is_noise, strict=True) if not noise]


def _rescaled(main: Features, request: Request) -> list[Features]:
    columns, views = main.preparation.columns, []
    numbers = len(_numbers(main))
    if numbers and request.is_open("scale"):
        views.append(_alike(main, columns, scale="minmax", **_unlogged(request)))
    if len(main.encoder.columns) - numbers > 1 and request.is_open("weigh"):
        views.append(_alike(main, columns, weigh="columns"))
    return [view for view in views if view]


def _as_proportions(main: Features, request: Request) -> Features | None:
    numbers = _numbers(main)
    if len(numbers) < _LEAST_COLUMNS_FOR_PROPORTIONS or not request.is_open("metric"):
        return None
    if any(
        (values < 0).any() for name in numbers if (values := main.table[name].values) is not None
    ):
        return None
    own = main.preparation
    columns = own.and_weighted(numbers) if request.is_open("columns") else own.columns
    return _alike(main, columns, COSINE, **_unlogged(request))


def _numbers(view: Features) -> tuple[str, ...]:
    return tuple(view.encoder.measures)


def _unlogged(request: Request) -> dict[str, Any]:
    return {"log": ()} if request.is_open("log") else {}


def _alike(
    view: Features, columns: tuple[str, ...], metric: Metric | None = None, **changes: Any
) -> Features | None:
    """The same rows prepared in another way, unless that would leave some out."""
    preparation = replace(view.preparation.of_columns(columns), **changes)
    metric = metric or view.metric
    if (preparation, metric) == (view.preparation, view.metric):
        return view
    with suppress(Refusal):
        other = prepare(
            view.table, preparation, np.setdiff1d(np.arange(view.table.rows), view.rows), metric
        )
        if len(other.rows) == len(view.rows):
            return other
    return None
