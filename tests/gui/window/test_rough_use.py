"""Random actions on the real window, most of them while earlier work is still going on.

ROUGH_ACTIONS and ROUGH_SEED make a longer or another run.
"""

import gc
import os
import random
from dataclasses import replace

import numpy as np
import psutil
from driver import LEFT
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.document.storage.project_file import open_project
from clusterlab.results.numbering import overlaps
from clusterlab.tables.steps.formula_syntax import quoted_name
from clusterlab.tables.table import Kind
from clusterlab_gui.panels.data.step_actions import StepActions
from clusterlab_gui.panels.parameter_fields import ChoiceField, NumberField, RadiusField
from clusterlab_gui.state.editing import edit_clusters, edit_slowly

FILES = [
    "retail",
    "k_above_distinct",
    "lat_lon",
    "missing_rows_export",
    "mixed_units",
    "dbscan_shared_border",
    "format-1",
]
COMMANDS = [
    *["step", "back", "play", "run", "restart", "stop", "undo", "redo"] * 3,
    *ALGORITHMS,
    *["pan", "add", "brush", "select", "erase", "centroid", "probe", "delete", "restore"],
    *[
        "plot",
        "plot",
        "plot",
        "data",
        "rows",
        "profiles",
        "compare",
        "rules",
        "fit",
        "zoom_in",
        "zoom_out",
    ],
    *["regions", "spokes", "shapes", "row_names", "select_all", "forget", "clear", "new"],
    *["pin", "unusual", "copy", "sql", "copy_figures", "method_panel", "results_panel", "auto"],
]


class RoughUser:
    def __init__(self, launch, data, folder, seed):
        self.launch, self.data, self.folder = launch, data, folder
        self.random = random.Random(seed)
        self.take(launch())

    def take(self, app):
        self.app, self.window, self.workspace = app, app.window, app.workspace
        self.settle, app.settle = app.settle, QApplication.processEvents  # it does not wait

    def act(self):
        weights = {
            self.command: 40, self.gesture: 22, self.set_parameter: 8, self.change_columns: 6,
            self.change_view: 3, self.use_chart: 6, self.scrub: 4, self.open: 3, self.rename: 1,
            self.undo_and_redo: 4, self.save: 1, self.accept_offer: 2, self.close_in_mid_job: 0.2,
            self.resize: 1, self.change_steps: 4, self.edit_clusters: 5,
        }  # fmt: skip
        self.random.choices(list(weights), list(weights.values()))[0]()
        QApplication.processEvents()
        if self.app.dialog(QMessageBox):
            self.app.answer(self.random.choice(["Discard", "Discard", "Cancel"]))
        self.check_parts_belong_together()
        if self.random.random() < 0.4:
            self.settle()
            self.check_current()

    def command(self):
        self.window.commands[self.random.choice(COMMANDS)].trigger()

    def gesture(self, plot=None):
        plot = plot or self.app.canvas
        if plot.isVisible():
            low, high = plot.mapping.box
            path = [
                low + (high - low) * [self.random.random(), self.random.random()] for _ in range(4)
            ]
            if plot is self.app.canvas and self.app.shown.layout and self.random.random() < 0.3:
                spot = self.random.choice(self.app.shown.layout.xy)
                path[0] = spot if ((spot > low) & (spot < high)).all() else path[0]
            self.app.drag(path[: self.random.choice([1, 1, 4])], plot)

    def set_parameter(self):
        field = self.random.choice(list(self.window.method.form.fields.values()))
        if isinstance(field, ChoiceField):
            self.choose(field.chooser)
        elif isinstance(field, NumberField | RadiusField) and field.slider:
            field.slider.setValue(self.random.randint(0, field.slider.maximum()))
        elif isinstance(field, NumberField):
            field.box.stepBy(self.random.choice([-2, 1]))

    def choose(self, chooser):
        if (
            chooser.count()
            and (text := chooser.itemText(self.random.randrange(chooser.count()))) != "t-SNE"
        ):
            chooser.setCurrentText(text)
            chooser.activated.emit(chooser.currentIndex())

    def change_columns(self):
        before = self.window.views.title
        self.window.views.turn_to("Data")
        page, pick = self.window.views.pages.currentWidget(), self.random.choice
        QApplication.processEvents()
        columns, edits = page.columns.listed, page.columns.edits
        some = self.random.sample(columns, self.random.randint(1, len(columns)))
        kind = pick([Kind.NUMBER, Kind.CATEGORY, None])
        undoings = [own.undo for own in page.decisions.listed or () if own.undo]
        names = [column.name for column in some]
        pick([
            lambda: self.app.tick_column(some[0].name),
            lambda: edits.tick(some, True, alone=True),
            lambda: edits.take_log(some, pick([True, False])),
            lambda: edits.weigh(some, pick([0.5, 1, 3])),
            lambda: edits.rename(some[0], pick(["<b>New</b>", "x", ""])),
            lambda: self.app.document.dataset.drawn
            or edit_slowly(self.workspace, lambda d: d.with_kinds(names, kind), "Kind"),
            lambda: undoings and edit_slowly(self.workspace, pick(undoings), "Undo a decision"),
            lambda: self.choose(page.preparation.fields[pick(["scale", "missing"])].chooser),
        ])()  # fmt: skip
        self.window.views.turn_to(before)

    def change_steps(self):
        dataset, pick = self.app.document.dataset, self.random.choice
        table, one = dataset.source, quoted_name(pick(dataset.source.names))
        words = pick([
            ("where", f"{one} > {pick([0, 3, 50])}"),
            ("where", f"{one} IS NOT NULL"),
            ("compute", f"made {pick('ab')} = LN({one})"),
            ("per", pick(table.names)),
            ("by_row", pick(["shape", "shares"])),
        ])  # fmt: skip
        actions = StepActions(self.window, self.workspace)
        if table.steps and self.random.random() < 0.4:
            actions.remove(self.random.randrange(len(table.steps)))
        elif not dataset.drawn:
            actions.add_usual(words, "Add a step")

    def edit_clusters(self):
        if (result := self.workspace.result) and result.clusters > 1:
            clusters = self.random.sample(range(result.clusters), self.random.choice([1, 2]))
            edit_clusters(self.workspace, *clusters)

    def resize(self):
        self.window.resize(*self.random.choice([(1366, 738), (1024, 610), (910, 490)]))

    def change_view(self):
        bar = self.window.views.view_bar
        choosers = [c for c in (bar.kind, bar.x_column, bar.y_column, bar.color) if c.isVisible()]
        if choosers:
            self.choose(self.random.choice(choosers))

    def use_chart(self):
        charts = self.window.charts
        charts.turn_to(charts.tabs.tabText(self.random.randrange(charts.tabs.count())))
        if hasattr(charts.page, "chart"):
            self.gesture(charts.page.chart)

    def scrub(self):
        slider = self.window.timeline.slider
        QTest.mouseClick(slider, LEFT, pos=QPoint(self.random.randrange(slider.width()), 5))

    def open(self):
        if self.random.random() < 0.5:
            self.window.opener.open(self.data / f"{self.random.choice(FILES)}.csv")
        else:
            self.window.opener.sample(self.random.choice(["blobs", "moons"]), {"size": 120})

    def rename(self):
        if (result := self.app.shown.finished) and result.clusters:
            self.window.legend.restyle(self.random.randrange(result.clusters), text="<Named>")

    def accept_offer(self):
        notice = self.random.choice(self.window.views.notices.lines).notice
        if notice and notice.offers and "…" not in notice.offers[0].label and self.app.notice:
            notice.offers[0].act()

    def undo_and_redo(self):
        self.workspace.release()
        before = self.app.document
        if self.workspace.history.undo_label:
            self.workspace.undo()
            assert self.app.document is not before
            self.workspace.redo()
            assert self.app.document is before
        self.workspace.apply(before.with_preparation(columns=()), "Choose columns")
        if self.app.document is not before:
            self.workspace.undo()
        assert self.app.document is before

    def save(self):
        self.settle()
        if self.app.dialog():
            return
        document, path = self.app.document, self.folder / "rough.clusterlab"
        self.window.commands["save"].trigger()
        if self.app.dialog(QFileDialog):
            self.app.choose_file(path)
        self.settle()
        saved = open_project(path).document
        assert (saved.preparation, saved.settings) == (document.preparation, document.settings)
        assert (saved.dataset.source.steps, saved.edits) == (
            document.dataset.source.steps,
            document.edits,
        )
        assert saved.dataset.remaining == document.dataset.remaining

    def close_in_mid_job(self):
        self.window.commands["compare"].trigger()
        self.window.close_unasked()
        self.take(self.launch(closing=self.window))

    def check_parts_belong_together(self):
        shown = self.app.shown
        if shown.moment is not None:
            assert shown.result.features is shown.layout.features
            assert shown.result.algorithm.name == shown.document.algorithm
            assert shown.result.given == shown.document.settings
            assert shown.features.table.rows == shown.document.dataset.rows
        if (result := self.workspace.result) is not None:
            document = self.app.document
            in_force = replace(document.preparation, **document.metric.fixed)
            assert result.features.preparation == in_force
            assert result.given == document.settings

    def check_current(self):
        shown, document = self.app.shown, self.app.document
        if self.workspace.jobs.running:  # Play has taken another step
            return
        assert shown.document is document or shown.document == document
        assert shown.settled
        assert shown.layout or shown.problem or not document.dataset.remaining
        assert shown.moment or shown.problem or not (self.workspace.live and shown.layout)
        if shown.layout is not None:
            assert np.array_equal(shown.features.points, document.features().points)
        if shown.finished is not None:
            fresh = document.run()
            assert len(overlaps(shown.moment.labels, fresh.point_labels)[0]) == fresh.clusters
            assert (shown.finished.clusters, shown.finished.noise) == (fresh.clusters, fresh.noise)


def test_rough_use(launch, data, tmp_path):
    user = RoughUser(launch, data, tmp_path, int(os.environ.get("ROUGH_SEED", 0)))
    actions, megabytes = int(os.environ.get("ROUGH_ACTIONS", 600)), []
    for done in range(1, actions + 1):
        user.act()
        if done % 100 == 0:
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            gc.collect()
            megabytes.append(psutil.Process().memory_info().rss // 2**20)
    print("Resident megabytes along the way:", megabytes[:: len(megabytes) // 20 + 1])
