"""Everything that the user has decided. Each change makes a new document."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.projections import View
from clusterlab.base.parameters import K, Settings
from clusterlab.document.cluster_names import ClusterName
from clusterlab.document.dataset import Dataset
from clusterlab.features.matrix import Features, prepare
from clusterlab.features.preparation import Preparation
from clusterlab.results.result import Result, is_geographic, run
from clusterlab.tables import rereading
from clusterlab.tables.table import Table


@dataclass(frozen=True)
class Document:
    dataset: Dataset = field(default_factory=Dataset.blank)
    preparation: Preparation = field(default_factory=lambda: Preparation(("x", "y"), "none"))
    algorithm: str = "kmeans"
    settings_by_algorithm: Mapping[str, Settings] = field(default_factory=dict)
    """Only what the user set."""
    view: View = field(default_factory=View)
    names: tuple[ClusterName, ...] = ()

    @classmethod
    def of_table(cls, table: Table) -> Document:
        return cls(Dataset(table), Preparation(table.measurements))

    @property
    def settings(self) -> Settings:
        return self.settings_by_algorithm.get(self.algorithm, {})

    @property
    def geographic(self) -> bool:
        return is_geographic(self.settings)

    @property
    def recipe(self) -> object:
        """With the dataset, all that decides the result."""
        return self.preparation, self.algorithm, self.settings

    def runs_like(self, other: Document) -> bool:
        return self.dataset is other.dataset and self.recipe == other.recipe

    def features(self) -> Features:
        dataset = self.dataset
        return prepare(dataset.table(), self.preparation, dataset.removed, self.geographic)

    def run(self) -> Result:
        return run(self.features(), ALGORITHMS[self.algorithm], self.settings)

    def with_dataset(self, dataset: Dataset) -> Document:
        return replace(self, dataset=dataset)

    def keeping_extremes(self, names: Collection[str]) -> Document:
        """With the far-out numbers of these columns as values after all."""
        return self._reread(rereading.keeping_extremes(self.dataset.source, names))

    def with_missing_codes(self, name: str, codes: Sequence[str]) -> Document:
        return self._reread(rereading.with_missing_codes(self.dataset.source, name, codes))

    def _reread(self, table: Table) -> Document:
        """A column that becomes a measurement is ticked, and one that ceases to be is unticked."""
        before, after = set(self.dataset.source.measurements), set(table.measurements)
        used = set(self.preparation.columns) - (before - after) | (after - before)
        reread = replace(self, dataset=replace(self.dataset, source=table))
        if used == set(self.preparation.columns):
            return reread
        return reread.with_preparation(columns=tuple(name for name in table.names if name in used))

    def with_settings_if_taken(self, **changes: Any) -> Document:
        """For a click on something that may have been drawn for the algorithm before this one."""
        taken = all(map(ALGORITHMS[self.algorithm].takes, changes))
        return self.with_settings(**changes) if taken else self

    def with_settings(self, **changes: Any) -> Document:
        """Set parameters of the current algorithm; None gives one back to its default."""
        merged = {**self.settings, **changes}
        if K.name in changes and "centroids" not in changes:
            merged.pop("centroids", None)
        if changes.get("metric", self.settings.get("metric")) != self.settings.get("metric"):
            merged["eps"] = changes.get("eps")  # a radius in one unit means nothing in another
        checked = ALGORITHMS[self.algorithm].settings(merged)
        own = {name: checked[name] for name, value in merged.items() if value is not None}
        if not own.get("centroids"):
            own.pop("centroids", None)
        else:
            own[K.name] = len(own["centroids"])
        if own == self.settings:
            return self
        return replace(
            self, settings_by_algorithm={**self.settings_by_algorithm, self.algorithm: own}
        )

    def with_algorithm(self, name: str) -> Document:
        """Switch. An algorithm that has had no k of its own starts with the current one."""
        if name == self.algorithm:
            return self
        left = self
        if ALGORITHMS[self.algorithm].takes(K.name) and K.name not in self.settings:
            left = self.with_settings(k=K.default)
        switched = replace(left, algorithm=name)
        if not ALGORITHMS[name].takes(K.name) or K.name in switched.settings:
            return switched
        known = [own[K.name] for own in left.settings_by_algorithm.values() if K.name in own]
        return switched.with_settings(k=left.settings.get(K.name, next(iter(known), None)))

    def adopting(self, algorithm: str, settings: Settings) -> Document:
        """Switch to `algorithm` with exactly these settings."""
        cleared = {**self.settings_by_algorithm, algorithm: {}}
        switched = replace(self, algorithm=algorithm, settings_by_algorithm=cleared)
        return switched.with_settings(**settings)

    def with_preparation(self, **changes: Any) -> Document:
        preparation = replace(self.preparation, **changes)
        if preparation.columns == self.preparation.columns:
            return replace(self, preparation=preparation)
        # Hand-placed centroids have one number a column, so they cannot outlive the columns.
        settings = {
            algorithm: {name: value for name, value in own.items() if name != "centroids"}
            for algorithm, own in self.settings_by_algorithm.items()
        }
        log = tuple(name for name in preparation.log if name in preparation.columns)
        components = preparation.components if len(preparation.columns) > 1 else 0
        preparation = replace(preparation, log=log, components=components)
        return replace(self, preparation=preparation, settings_by_algorithm=settings)

    def cleared(self) -> Document:
        """An empty canvas, with the settings that do not depend on the data."""
        kept = self.with_preparation(columns=()).settings_by_algorithm
        settings = {name: {} if is_geographic(own) else own for name, own in kept.items()}
        return Document(algorithm=self.algorithm, settings_by_algorithm=settings)
