"""Runs several methods on a sample of a table, for each number of groups."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clusterlab.algorithms.latent import latent
from clusterlab.algorithms.mixture import gmm
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.algorithms.spectral import spectral
from clusterlab.analysis.auto.preparations import Views
from clusterlab.base import work
from clusterlab.base.arrays import Floats, Labels
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import without
from clusterlab.features.matrix import Features
from clusterlab.features.pca import principal_axes
from clusterlab.features.preparation import Preparation
from clusterlab.geometry.distinct_rows import distinct_rows
from clusterlab.geometry.metrics import EUCLIDEAN, METRIC, Coordinates, Metric
from clusterlab.geometry.space import Space, remembered

_MOST_PLAIN_COLUMNS, _COMPONENTS_OF_MORE = 100, 50
_MOST_TIED, _ROWS_PER_TIED, _MOST_FULL, _ROWS_PER_FULL = 20, 8, 8, 15
"""For each shape of a mixture: the most components, and the rows that each of them needs."""
_ANSWERS_PER_COMPONENT = 3
_MOST_CLASSES = 8
_NEIGHBORS = 15
_ROUGH: dict[str, Any] = {"restarts": 2, "tol": 1e-3, "max_iter": 50}


@dataclass(frozen=True, eq=False)
class Entry:
    """Ordinary settings, and what they give on the sample."""

    preparation: Preparation
    algorithm: str
    settings: dict[str, Any]
    labels: Labels
    space: Space
    """The sample, prepared."""

    @property
    def clusters(self) -> int:
        return int(self.labels.max()) + 1

    def labels_in(self, space: Space) -> Labels:
        """Of a run with no setting made rough for speed."""
        settings = without(self.settings, METRIC.name)
        return ALGORITHMS[self.algorithm].last_frame(space, **settings).labels()


def entries_for(views: Views, ks: Sequence[int], may_reduce: bool) -> list[Entry]:
    """The most familiar come first. `may_reduce` allows for principal components."""
    main, entries = views.main, list[Entry]()
    for view in (main, *views.others, *views.rescaled):
        is_wide = may_reduce and view.points.shape[1] > _MOST_PLAIN_COLUMNS
        narrow = _narrowed(view, _COMPONENTS_OF_MORE) if is_wide else view
        entries += _centers(narrow, ks)
        if view not in views.rescaled:
            entries += _cuts(narrow, ks)
    if main.metric is not EUCLIDEAN or main.preparation.weights:  # the mixtures heed neither
        return entries
    rows, width = main.points.shape
    if views.are_answers:
        entries += _classes(main, ks)
        # Only a sum of several answers is bell-shaped: a Gaussian would collapse on any one.
        sums = len(main.encoder.columns) // _ANSWERS_PER_COMPONENT
        components = {"tied": min(_MOST_TIED, rows // _ROWS_PER_FULL, sums)}
    else:
        components = {
            "tied": min(_MOST_TIED, rows // _ROWS_PER_TIED),
            "full": min(_MOST_FULL, rows // _ROWS_PER_FULL),
        }
    for shape, most in components.items():
        if may_reduce or width <= most:
            entries += _mixtures(_narrowed(main, max(2, most)), ks, shape)
    return entries


@remembered
def principal_components(space: Space) -> Floats:
    """(n, m) along up to 50 directions in which the rows differ, the widest first."""
    about_zero = space.metric.coordinates is Coordinates.FROM_ZERO
    points = space.points if about_zero else space.points - space.points.mean(axis=0)
    axes, shares = principal_axes(points, np.zeros(points.shape[1]), _COMPONENTS_OF_MORE)
    components: Floats = points @ axes[: max(1, np.count_nonzero(shares > 1e-7))].T
    return components


def _narrowed(view: Features, most: int) -> Features:
    """As `prepare` would give it with at most so many components, but for its encoder."""
    components = principal_components(view.space)[:, :most]
    if components.shape == view.points.shape:
        return view
    preparation = replace(view.preparation, components=components.shape[1])
    space = Space(np.ascontiguousarray(components), metric=view.metric)
    return replace(view, preparation=preparation, space=space)


def center_method(metric: Metric) -> str:
    return "kmeans" if metric.name in ALGORITHMS["kmeans"].metrics else "kmedoids"


def _centers(view: Features, ks: Sequence[int]) -> Iterator[Entry]:
    name = center_method(view.metric)
    rough = {"restarts": 4, "relocate": False} if name == "kmeans" else {}
    run = ALGORITHMS[name].last_frame
    return _each(view, name, ks, lambda k: run(view.space, k=k, **rough).labels())


def _cuts(view: Features, ks: Sequence[int]) -> Iterator[Entry]:
    distinct = len(distinct_rows(view.space))
    if not (ks := [k for k in ks if k <= distinct]):
        return iter(())
    cuts = spectral.cuts(view.space, ks, min(_NEIGHBORS, distinct - 1), seed=0)
    return _each(view, "spectral", ks, lambda _: next(cuts)[0])


def _mixtures(view: Features, ks: Sequence[int], shape: str) -> Iterator[Entry]:
    def fit(k: int) -> Labels:
        return gmm.last_fit(view.space, k=k, covariance=shape, **_ROUGH).labels()

    return _each(view, "gmm", ks, fit, covariance=shape)


def _classes(view: Features, ks: Sequence[int]) -> Iterator[Entry]:
    def fit(k: int) -> Labels:
        return latent.last_fit(view.space, k=k, **_ROUGH).labels()

    return _each(view, "latent", [k for k in ks if k <= _MOST_CLASSES], fit)


def _each(
    view: Features, algorithm: str, ks: Sequence[int], fit: Callable[[int], Labels], **settings: Any
) -> Iterator[Entry]:
    if view.metric is not EUCLIDEAN:
        settings[METRIC.name] = view.metric.name
    for done, k in enumerate(ks):
        work.report(f"Trying {ALGORITHMS[algorithm].title}", done / len(ks))
        with suppress(Refusal):  # there are fewer distinct rows
            if (labels := fit(k)).max() + 1 == k:
                yield Entry(view.preparation, algorithm, {"k": k, **settings}, labels, view.space)
