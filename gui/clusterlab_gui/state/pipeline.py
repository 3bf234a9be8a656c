"""Document -> features -> layout and result -> moment -> judgment, each in the background."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from clusterlab.analysis.layouts.projections import Layout, View, lay_out
from clusterlab.analysis.layouts.stacks import stacks_of
from clusterlab.analysis.pixel_grid import grid_of
from clusterlab.base.parameters import Settings
from clusterlab.base.work import linger, report
from clusterlab.document.cluster_names import ClusterName
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.features.matrix import Features
from clusterlab.results.result import Result
from clusterlab.results.running import run
from clusterlab.results.saved_result import with_frames
from clusterlab_gui.plotting import raster_kernels
from clusterlab_gui.plotting.point_cloud import FEW_POINTS
from clusterlab_gui.shown import Coloring, Judgment, Moment, Shown, judge, moment_of, no_rows
from clusterlab_gui.state.coloring import OUTLIERS, color_by, own_colors
from clusterlab_gui.state.jobs import Derived
from clusterlab_gui.state.recent_values import RecentValues, Remembered
from clusterlab_gui.state.stable_numbers import StableNumbers

QUICK_TO_SCORE = 3000
"""Up to this many points, a result and its score appear together."""

_NOT_SCORED = Judgment("Silhouette: stopped. Run works it out.", [], no_rows(), scored=False)


class Pipeline:
    """A change redoes only what depends on it, and only what was not on show lately."""

    def __init__(self, recent: RecentValues, changed: Callable[[], None]) -> None:
        self.features = Remembered[Features](recent, "", changed)
        self.layout = Remembered[Layout](recent, "Drawing", changed)
        self.run = Remembered[Result](recent, "Clustering", changed)
        self._edited = Remembered[Result](recent, "", changed)
        self.result = self.run
        """The run, or what the document's splits and merges make of it."""
        self.moment = Remembered[Moment](recent, "", changed)
        self.judgment = Remembered[Judgment](recent, "Scoring", changed)
        self.coloring = Remembered[Coloring](recent, "Coloring", changed)
        self._own_colors = Remembered[Coloring](recent, "", changed)
        self._raster = Derived[None](recent.jobs, "", changed)
        self._given: Settings = {}
        self._opened: Project | None = None
        self._stable_numbers = StableNumbers()

    def start_from(self, project: Project) -> None:
        """A saved result stands for as long as its document does."""
        self._opened = project if project.result else None
        self._stable_numbers.forget()
        self.features.drop()

    def forget_numbers(self, only: Document | None = None) -> None:
        """Go back to the numbers that the command and the Python call give."""
        result, borrowed = self.run.value, self._stable_numbers.remembers or self._opened
        self._opened = None
        self._stable_numbers.forget(only)
        if borrowed and (self.run.busy or not _is_plain(result)):
            self.run.drop()

    def keep_numbers_fresh(self, fresh: bool, document: Document) -> None:
        """A result that was saved with the document stands all the same."""
        self._stable_numbers.are_fresh = fresh
        if fresh and not (self._opened and self._opened.document.runs_like(document)):
            self.forget_numbers()

    def number_like(self, document: Document, result: Result) -> None:
        self._stable_numbers.note(document, result.unedited)

    def resume(self) -> None:
        """Take up again what the user stopped."""
        for stage in (self.judgment, self.coloring):
            if stage.stopped:
                stage.drop()

    def show(self, wanted: Shown, live: bool, cursor: int | None) -> Shown:
        """`wanted`, with as much as is ready for its document. The rest is set going."""
        document = wanted.document
        features = self._features(document)
        layout = self._layout(features, document.view)
        result = self._result(self._run(features if live else None, document), document)
        moment = self._moment(result, cursor, document)
        coloring = self._coloring(features, wanted.display.color_by)
        own = self._pixel_colors(features)
        is_blank = moment is not None and not moment.has_labels and moment.chances is None
        if not wanted.display.color_by and (result is None or is_blank):
            coloring = own
        stages = self.features, self.layout, self.result, self.moment, self._own_colors
        settled = not any(stage.busy and stage.value is None for stage in stages)
        if features is None or (live and moment is None and not settled):
            self.judgment.pause()
            judgment = None
        else:
            judgment = self.judgment.want((features, result), lambda: _judge(features, result))
            if self.judgment.stopped:
                judgment = _NOT_SCORED
        refusals = (stage.refusal for stage in stages if stage.refusal and not stage.stopped)
        return replace(
            wanted,
            layout=layout,
            moment=moment,
            judgment=judgment,
            coloring=coloring,
            refusal=next(refusals, None),
            settled=settled,
            awaits_raster=self._raster.busy,
        )

    def _features(self, document: Document) -> Features | None:
        if not document.dataset.remaining:
            self.features.drop()
            return None
        key, opened = _points_key(document), self._opened
        if opened and opened.result and _points_key(opened.document) == key:
            saved = opened.result
            return self.features.want(key, lambda: saved.features)
        return self.features.want(key, document.features)

    def _layout(self, features: Features | None, view: View) -> Layout | None:
        if features is None:
            self.layout.drop()
            return None
        layout = self.layout.want((features, view), lambda: _laid_out(features, view))
        if layout is not None and len(layout.xy) > FEW_POINTS:
            self._raster.want("kernels", raster_kernels.warm_up)
        return layout

    def _run(self, features: Features | None, document: Document) -> Result | None:
        if features is None:
            self.run.drop()
            return None
        algorithm, settings = document.method, document.settings
        opened, number = self._opened, self._stable_numbers.rule_for(document)
        saved = opened.result if opened and opened.document.runs_like(document) else None
        saved = saved and saved.unedited

        def work(known: Result | None) -> Iterator[Result]:
            report(f"Running {algorithm.title}")
            if saved is None or saved.features is not features:
                if known is None or known.final.restored:
                    yield number(run(features, algorithm, settings))
                else:
                    yield _restated(known, settings, number)
            elif known is not None and _reads_the_same(known, saved):
                yield known
            else:
                yield saved
                yield with_frames(saved)

        if settings != self._given:  # a default that is spelled out gives the same run, restated
            self._given = settings
            self.run.drop()
        defaults = {parameter.name: parameter.default for parameter in algorithm.parameters}
        result = self.run.revise((features, algorithm.name, {**defaults, **settings}), work)
        if result is not None:
            self._stable_numbers.note(document, result)
        return result

    def _result(self, run: Result | None, document: Document) -> Result | None:
        if run is None or not (edits := document.edits):
            self._edited.drop()
            self.result = self.run
            return run
        self.result = self._edited
        return self._edited.want((run, edits), lambda: run.edited(edits))

    def _moment(
        self, result: Result | None, cursor: int | None, document: Document
    ) -> Moment | None:
        if result is None:
            self.moment.drop()
            return None
        last = result.last_index
        index, names = last if cursor is None else min(cursor, last), document.names
        return self.moment.want((result, index, names), lambda: _moment(result, index, names))

    def _coloring(self, features: Features | None, name: str) -> Coloring | None:
        if features is None or not name or name not in (OUTLIERS, *features.table.names):
            self.coloring.drop()
            return None
        return self.coloring.want((features, name), lambda: color_by(features, name))

    def _pixel_colors(self, features: Features | None) -> Coloring | None:
        if features is None or not features.table.rows_are_pixels:
            self._own_colors.drop()
            return None
        return self._own_colors.want((features,), lambda: own_colors(features))


def _laid_out(features: Features, view: View) -> Layout:
    layout = lay_out(features, view)
    stacks_of(layout)  # now, or the first repaint would have to sort the points
    grid_of(features.table)
    return layout


def _moment(result: Result, index: int, names: tuple[ClusterName, ...]) -> Moment:
    moment = moment_of(result, index, names)
    _ = moment.images  # now, and not while painting
    return moment


def _restated(known: Result, given: Settings, number: Callable[[Result], Result]) -> Result:
    """What running again would give: the same clusters, with the numbers that are due now."""
    result = number(replace(known.numbered(range(known.clusters)), given=dict(given)))
    if _reads_the_same(result, known):
        return known
    if "score" in vars(known):  # it is worked out, and does not depend on the numbers
        vars(result)["score"] = known.score
    return result


def _reads_the_same(one: Result, other: Result) -> bool:
    return one.given == other.given and np.array_equal(one.point_labels, other.point_labels)


def _is_plain(result: Result | None) -> bool:
    """Just as a fresh run gives it."""
    if result is None or result.final.restored:
        return False
    return np.array_equal(result.numbers, np.arange(result.clusters))


def _judge(features: Features, result: Result | None) -> Judgment:
    if len(features.rows) > QUICK_TO_SCORE:
        linger(0.12)  # during a drag, leave the cores to the next result
    return judge(features, result)


def _points_key(document: Document) -> object:
    return document.dataset, document.preparation, document.metric
