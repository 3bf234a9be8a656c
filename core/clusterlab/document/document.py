"""Everything that the user has decided. Each change makes a new document."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from clusterlab.algorithms.algorithm import DEFAULT, Algorithm
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.auto.request import LEAVE_OUT, Order, Request
from clusterlab.analysis.baskets.rule_settings import RuleSettings
from clusterlab.analysis.layouts.projections import View
from clusterlab.base.errors import Refusal
from clusterlab.base.parameters import Choice, K, Positions, Radius, Settings, without
from clusterlab.document.auto_verdict import AutoVerdict
from clusterlab.document.cluster_names import ClusterName
from clusterlab.document.dataset import Dataset
from clusterlab.features.categories import is_categorical
from clusterlab.features.matrix import Features, prepare
from clusterlab.features.preparation import COMPONENTS, Preparation
from clusterlab.features.usual_preparation import suited_to_steps, usual_preparation
from clusterlab.geometry.metrics import EUCLIDEAN, METRIC, Metric, metric_of
from clusterlab.results.hand_edits import HandEdit
from clusterlab.results.result import Result
from clusterlab.results.running import run, with_usual_k
from clusterlab.tables import rereading
from clusterlab.tables.table import Kind, Table

if TYPE_CHECKING:
    from clusterlab.analysis.auto.recommendation import Candidate, Recommendation


@dataclass(frozen=True)
class Document:
    dataset: Dataset = field(default_factory=Dataset.blank)
    preparation: Preparation = field(default_factory=lambda: Preparation(("x", "y"), "none"))
    algorithm: str = DEFAULT
    settings_by_algorithm: Mapping[str, Settings] = field(default_factory=dict)
    """Only what the user set."""
    view: View = field(default_factory=View)
    names: tuple[ClusterName, ...] = ()
    settled: tuple[str, ...] = ()
    """The choices of the preparation, and the distance, that the user made: Auto keeps them."""
    order: Order = field(default_factory=Order)
    """The segments that Auto is to give."""
    verdict: AutoVerdict | None = None
    """The last on these rows. It stands only while its settings do."""
    edits: tuple[HandEdit, ...] = ()
    """The splits and merges that follow the run."""
    rules: RuleSettings = field(default_factory=RuleSettings)

    @classmethod
    def of_table(cls, table: Table) -> Document:
        document = cls(Dataset(table), usual_preparation(table))
        return document.with_settings(**with_usual_k(table, document.method, {}))

    @classmethod
    def of_request(cls, request: Request) -> Document:
        dataset = Dataset(request.table).removing(request.removed)
        return cls(
            dataset, request.preparation, settled=tuple(request.settled), order=request.order
        )

    def request(self) -> Request:
        """For Auto. What the user has not settled starts from its default again."""
        dataset, table = self.dataset, self.dataset.table()
        always = vars(self.preparation) if dataset.drawn else ("missing", "weights")
        settled = {*self.settled, *always}
        own = {name: value for name, value in vars(self.preparation).items() if name in settled}
        preparation = usual_preparation(table, **own)
        metric = self.metric if METRIC.name in settled else EUCLIDEAN
        return Request(table, preparation, dataset.removed, metric, settled, self.order)

    def advised(self, preparation: Preparation, algorithm: str, settings: Settings) -> Document:
        """With choices that Auto made, or that were made before: the user has not settled them."""
        adopted = self.with_preparation(**vars(preparation)).adopting(algorithm, settings)
        return replace(adopted, settled=self.settled, edits=()).for_watching()

    def following(self, recommendation: Recommendation, answer: Candidate) -> Document:
        """With one of Auto's answers, and what Auto says of it."""
        document = self.advised(answer.preparation, answer.algorithm, answer.settings)
        if answer.leave_out:
            document = document.with_dataset(document.dataset.removing(np.array(answer.leave_out)))
        if answer is recommendation.best:
            return document.with_verdict(recommendation.headline, recommendation.grounds)
        return document.with_verdict("", answer.reason)

    def for_watching(self) -> Document:
        """Drawn points get the settings whose steps show most, where the user has set none."""
        if not self.dataset.drawn:
            return self
        own = self.settings_by_algorithm
        lively = {
            name: {**method.for_watching, **own.get(name, {})}
            for name, method in ALGORITHMS.items()
            if method.for_watching
        }
        return replace(self, settings_by_algorithm={**own, **lively})

    def _settling(self, *names: str) -> Document:
        return replace(self, settled=tuple(dict.fromkeys((*self.settled, *names))))

    @property
    def settings(self) -> Settings:
        return self.settings_by_algorithm.get(self.algorithm, {})

    @property
    def all_settings(self) -> dict[str, Any]:
        """With the default for whatever the user has not set."""
        return self.method.settings(self.settings)

    @property
    def method(self) -> Algorithm:
        return ALGORITHMS[self.algorithm]

    @property
    def metric(self) -> Metric:
        return metric_of(self.settings)

    @property
    def placed(self) -> Sequence[Sequence[float]]:
        """The centers that the user has placed by hand."""
        return self.method.placed(self.settings)

    @property
    def recipe(self) -> object:
        """With the dataset, all that decides the run."""
        return self.preparation, self.algorithm, self.settings

    def runs_like(self, other: Document) -> bool:
        return self.dataset is other.dataset and self.recipe == other.recipe

    def features(self) -> Features:
        dataset = self.dataset
        return prepare(dataset.table(), self.preparation, dataset.removed, self.metric)

    def run(self) -> Result:
        return run(self.features(), self.method, self.settings).edited(self.edits)

    def with_dataset(self, dataset: Dataset) -> Document:
        is_same = self.verdict is not None and dataset.has_values_of(self.dataset)
        return replace(self, dataset=dataset, verdict=self.verdict if is_same else None)

    def with_verdict(self, headline: str, grounds: str) -> Document:
        recipe = self.preparation, self.algorithm, self.settings
        return replace(self, verdict=AutoVerdict(headline, grounds, *recipe))

    @property
    def standing_verdict(self) -> AutoVerdict | None:
        stands = self.verdict and self.verdict.recipe == self.recipe and not self.edits
        return self.verdict if stands else None

    def restoring(self) -> Document:
        """With every removed row back, and for good: Auto leaves none out again."""
        return self.with_dataset(self.dataset.restoring())._settling(LEAVE_OUT)

    def using(self, names: Collection[str], used: bool = True) -> Document:
        """With these whole columns clustered or not, and the rest as they are."""
        table, changed = self.dataset.source, set(names)
        own = [(table.unsplit([name])[0], name) for name in self.preparation.columns]
        kept = [pair for pair in own if pair[0] not in changed]
        places = {name: place for place, name in enumerate(table.names)}
        chosen = sorted(
            kept + [(name, name) for name in changed if used], key=lambda p: places[p[0]]
        )
        return self.with_preparation(columns=tuple(name for _, name in chosen))

    def keeping_extremes(self, names: Collection[str]) -> Document:
        """With the far-out numbers of these columns as values after all."""
        return self.on_table(self._reread(rereading.keeping_extremes, names))

    def with_missing_codes(self, names: str | Sequence[str], codes: Sequence[str]) -> Document:
        names = [names] if isinstance(names, str) else names
        return self.on_table(self._reread(rereading.with_missing_codes, names, codes))

    def with_levels(
        self, names: Sequence[str], levels: Sequence[str], gaps: Sequence[str]
    ) -> Document:
        return self.on_table(self._reread(rereading.with_levels, names, levels, gaps))

    def with_kinds(self, names: Sequence[str], kind: Kind | None) -> Document:
        """As numbers, which are then ticked; as categories; or for None as they were detected."""
        table = self._reread(rereading.with_kinds, names, kind)
        return self._ticking(table, set(names) if kind is Kind.NUMBER else set(), set())

    def renaming(self, name: str, title: str) -> Document:
        """A blank `title` gives the column its own name back."""
        return self.on_table(rereading.renamed(self.dataset.source, name, title))

    def _reread(self, change: Callable[..., Table], names: Collection[str], *how: object) -> Table:
        """The file's own columns are read again, and then any steps are taken again."""
        table = self.dataset.source
        if not table.steps:
            return change(table, names, *how)
        from clusterlab.tables.steps.step_runner import apply_steps  # it needs polars

        if not (own := [name for name in names if name in table.as_read.names]):
            raise Refusal("A step has made this column, and says what it holds. Change the step.")
        return apply_steps(replace(table, before=change(table.as_read, own, *how)), table.steps)

    def on_table(self, table: Table) -> Document:
        """With other columns for the same rows.

        A column that becomes a default one is ticked, and one that ceases to be is unticked.
        """
        old = self.dataset.source
        changed = {column.name for column in {*table.columns} ^ {*old.columns}}
        before, after = (changed.intersection(own.default_columns) for own in (old, table))
        return self._ticking(table, after - before, before - after)

    def _ticking(self, table: Table, added: set[str], dropped: set[str]) -> Document:
        """On the table as it is read now, with the choices that still apply to its columns."""
        old, preparation = self.dataset.source, self.preparation
        known = {column.name for column in (*table.columns, *table.split_columns)}
        ticked = [name if name in known else old.unsplit([name])[0] for name in preparation.columns]
        used = set(ticked) & known - dropped | added
        columns = (
            tuple(dict.fromkeys(ticked))
            if used == set(ticked)
            else tuple(
                name for name in (*table.names, *sorted(known - set(table.names))) if name in used
            )
        )
        log = tuple(
            name for name in preparation.log if name in used and not is_categorical(table[name])
        )
        reread = self.with_dataset(replace(self.dataset, source=table))
        if any(
            table[name].answers != old[name].answers
            or is_categorical(table[name]) != is_categorical(old[name])
            for name in {*table.unsplit(columns)}.intersection(old.names)
        ):
            reread = reread._unplaced()
        ticking = replace(reread.with_preparation(columns=columns, log=log), settled=self.settled)
        ticking = ticking._suited()
        # Where the defaults have moved away from the ticks, that is the user's doing, not Auto's.
        return ticking._settling("columns") if ticking._unusual - self._unusual else ticking

    @property
    def _unusual(self) -> set[str]:
        """The columns that are ticked or not, against the default."""
        table = self.dataset.source
        return {*table.unsplit(self.preparation.columns)} ^ {*table.default_columns}

    def with_settings_if_taken(self, **changes: Any) -> Document:
        """For a click on something that may have been drawn for the algorithm before this one."""
        taken = all(map(self.method.takes, changes))
        fits = taken and self.method.accepts({**self.settings, **changes})
        return self.with_settings(**changes) if fits else self

    def with_settings(self, **changes: Any) -> Document:
        """Set parameters of the current algorithm; None gives one back to its default."""
        method, outdated = self.method, []
        if K.name in changes:
            outdated += method.names_of(Positions)
        if metric_of({**self.settings, **changes}) is not self.metric:
            outdated += method.names_of(Radius)  # in one unit, it means nothing in another
        merged = {**self.settings, **dict.fromkeys(outdated), **changes}
        checked = method.settings(merged)
        stated = (name for name in merged if name in checked and merged[name] is not None)
        own = {name: checked[name] for name in stated if checked[name] != ()}
        if placed := method.placed(own):
            own[K.name] = len(placed)
        if own == self.settings:
            return self
        changed = self._settling(METRIC.name) if METRIC.name in changes else self
        return replace(
            changed, settings_by_algorithm={**self.settings_by_algorithm, self.algorithm: own}
        )

    def options_of(self, choice: Choice) -> dict[str, str]:
        """Those that go with the algorithm's other settings, and with the columns."""

        def fits(settings: Settings) -> bool:
            metric = metric_of(settings)
            suits = metric is self.metric or metric.columns in (None, len(self.preparation.columns))
            return suits and self.method.accepts(settings)

        options = choice.options.items()
        return {own: text for own, text in options if fits({**self.settings, choice.name: own})}

    def with_placed(self, positions: Any) -> Document:
        """Start from centers placed by hand, if the algorithm can; None ends that."""
        return self.with_settings(**dict.fromkeys(self.method.names_of(Positions), positions))

    def with_algorithm(self, name: str) -> Document:
        """Switch. k and the distance go along, unless they would undo what the user set there."""
        if name == self.algorithm:
            return self
        left = self
        if self.method.takes(K.name) and K.name not in self.settings:
            left = self.with_settings(k=K.default)
        switched = replace(left, algorithm=name)
        if COMPONENTS.name not in self.settled:  # Auto chose them for the method that is left
            switched = replace(switched, preparation=replace(self.preparation, components=0))
        if switched.method.takes(K.name) and K.name not in switched.settings:
            known = [own[K.name] for own in left.settings_by_algorithm.values() if K.name in own]
            switched = switched.with_settings(k=left.settings.get(K.name, next(iter(known), None)))
        own = switched.settings.keys() & {METRIC.name, *switched.method.names_of(Radius)}
        if not own and self.metric is not EUCLIDEAN and self.metric.name in switched.method.metrics:
            return replace(switched._measuring(self.metric), settled=self.settled)
        return switched

    def _measuring(self, metric: Metric) -> Document:
        """A default that does not go with the distance gives way; the user's own choice stays."""
        try:
            return self.with_settings(metric=metric.name)
        except Refusal as refusal:
            if refusal.mend.keys() & self.settings.keys():
                return self
            return self.with_settings(metric=metric.name, **refusal.mend)

    def settings_of_every_method(self) -> dict[str, Settings]:
        """What each would run with, if the user switched to it now."""
        return {name: self.with_algorithm(name).settings for name in ALGORITHMS}

    def adopting(self, algorithm: str, settings: Settings) -> Document:
        """Switch to `algorithm` with exactly these settings."""
        cleared = {**self.settings_by_algorithm, algorithm: {}}
        switched = replace(self, algorithm=algorithm, settings_by_algorithm=cleared)
        return switched.with_settings(**settings)

    def with_preparation(self, **changes: Any) -> Document:
        preparation, settled = replace(self.preparation, **changes), self._settling(*changes)
        if preparation == self.preparation:
            return self
        if preparation.columns == self.preparation.columns:
            return replace(settled, preparation=preparation)
        preparation = preparation.of_columns(preparation.columns)
        return replace(settled._unplaced(), preparation=preparation)._suited()

    def _suited(self) -> Document:
        """With the choices that follow from the steps, where the user has made none."""
        suited = suited_to_steps(self.dataset.source, self.preparation.columns)
        own = {name: value for name, value in suited.items() if name not in self.settled}
        return replace(self, preparation=replace(self.preparation, **own)) if own else self

    def _unplaced(self) -> Document:
        """Positions have one number a coordinate, so they cannot outlive the columns."""
        settings = {
            algorithm: without(own, *ALGORITHMS[algorithm].names_of(Positions))
            for algorithm, own in self.settings_by_algorithm.items()
        }
        return replace(self, settings_by_algorithm=settings)

    def cleared(self) -> Document:
        """An empty canvas, with the settings that do not depend on the data."""
        kept = self.with_preparation(columns=()).settings_by_algorithm
        settings = {
            name: without(own, METRIC.name, *ALGORITHMS[name].names_of(Radius))
            if metric_of(own).columns  # it was chosen for those very columns
            else own
            for name, own in kept.items()
        }
        return Document(algorithm=self.algorithm, settings_by_algorithm=settings).for_watching()
