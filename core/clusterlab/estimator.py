"""ClusterLab as a scikit-learn estimator."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from clusterlab.algorithms.algorithm import DEFAULT
from clusterlab.algorithms.registry import AUTO, algorithm_named
from clusterlab.api.clustering import cluster
from clusterlab.base.arrays import NOISE, Labels
from clusterlab.base.parameters import SEED, K
from clusterlab.features.preparation import SCALE
from clusterlab.geometry.metrics import METRIC
from clusterlab.tables.sources import table_of_array
from clusterlab.tables.table import Table


class Clusterer(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """`clusterlab.cluster` on an array of numbers, for pipelines and searches.

    `n_clusters` is k, for the algorithms that have one; None leaves it at its default.
    `random_state` is the seed; None is the default seed, so that a fit can always be repeated.
    `options` are any other keywords of `clusterlab.cluster`, such as `{"linkage": "average"}`.

    A fit sets `labels_` (-1 for noise, and for a row that was left out), `cluster_centers_` in the
    data's own units, and `result_`.
    """

    def __init__(
        self,
        algorithm: str = DEFAULT,
        n_clusters: int | None = None,
        *,
        metric: str = METRIC.default,
        scale: str = SCALE.default,
        random_state: int | np.random.RandomState | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.algorithm, self.n_clusters, self.metric = algorithm, n_clusters, metric
        self.scale, self.random_state, self.options = scale, random_state, options

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        table = self._table(X, reset=True)
        seed = self.random_state
        if isinstance(seed, np.random.RandomState):
            seed = seed.randint(SEED.high)
        own: dict[str, Any] = {"metric": self.metric, "scale": self.scale, SEED.name: seed}
        if self.algorithm != AUTO and algorithm_named(self.algorithm).takes(K.name):
            own[K.name] = self.n_clusters
        self.result_ = cluster(table, self.algorithm, **own | dict(self.options or {}))
        self.labels_ = np.ma.filled(self.result_.labels, NOISE)
        self.cluster_centers_ = self.result_.centers
        return self

    def predict(self, X: ArrayLike) -> Labels:
        """By the algorithm's rule for new rows. Unlike `Result.predict`, it takes any units."""
        check_is_fitted(self)
        return self.result_.label_rows(self._table(X, reset=False)).clip(min=NOISE)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _table(self, rows: ArrayLike, reset: bool) -> Table:
        points = validate_data(
            self, rows, dtype=np.float64, reset=reset, ensure_all_finite="allow-nan"
        )
        return table_of_array(points, list(getattr(self, "feature_names_in_", ())))
