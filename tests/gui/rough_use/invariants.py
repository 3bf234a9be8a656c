"""What holds whatever the user has done. Each takes the `Driver`."""

from dataclasses import replace

import numpy as np
import polars as pl

from clusterlab.base.arrays import NOISE, UNLABELED
from clusterlab.document.storage.project_file import open_project, save_project
from clusterlab.export.labels import labeled_rows
from clusterlab.results.numbering import overlaps


def parts_belong_together(app):
    """Also while work is going on."""
    shown, document = app.shown, app.document
    if shown.moment is not None:
        assert shown.result.features is shown.layout.features
        assert shown.result.algorithm.name == shown.document.algorithm
        assert shown.result.given == shown.document.settings
        assert shown.features.table.rows == shown.document.dataset.rows
    if (result := app.workspace.result) is not None:
        assert result.features.preparation == replace(document.preparation, **document.metric.fixed)
        assert result.given == document.settings


def the_picture_is_current(app):
    shown, document = app.shown, app.document
    assert shown.document is document or shown.document == document
    assert shown.settled
    assert shown.layout or shown.problem or not document.dataset.remaining
    assert shown.moment or shown.problem or not (app.workspace.live and shown.layout)
    if shown.layout is not None:
        assert np.allclose(shown.features.points, document.features().points)


def a_fresh_run_gives_the_same(app):
    if (result := app.shown.finished) is not None:
        fresh = app.document.run()
        assert len(overlaps(app.shown.moment.labels, fresh.point_labels)[0]) == fresh.clusters
        assert (result.clusters, result.noise) == (fresh.clusters, fresh.noise)


def the_legend_has_the_sizes(app):
    result, cells = app.shown.finished, app.window.legend.list.cells
    if result is not None and app.window.legend.isVisible():
        listed = [cells.index(line, 1).data() for line in range(cells.rowCount())]
        sizes, noise = ([f"{n:,}" for n in own if n] for own in (result.sizes, [result.noise]))
        assert [own for own in listed if own != "0"] in (sizes + noise, noise + sizes)


def an_export_has_every_row(app):
    if (result := app.shown.finished) is None:
        return
    dataset, rows = app.document.dataset, labeled_rows(app.document, result)
    frame, labels = rows.frame(), rows.added["cluster"].fill_null(UNLABELED).to_numpy()
    assert np.bincount(labels[labels >= 0], minlength=result.clusters).tolist() == [*result.sizes]
    assert np.count_nonzero(labels == NOISE) == result.noise
    if not dataset.drawn and not dataset.patches:
        assert frame.height == dataset.source.rows
        for column, written in zip(dataset.source.columns, frame, strict=False):
            if column.cells.dtype == written.dtype == pl.String:
                assert written.to_list() == column.cells.to_list()


def undo_takes_back(app):
    workspace = app.workspace
    workspace.release()
    before = app.document
    if workspace.history.undo_label:
        workspace.undo()
        assert app.document is not before
        workspace.redo()
        assert app.document is before
    workspace.apply(before.with_preparation(columns=()), "Choose columns")
    if app.document is not before:
        workspace.undo()
    assert app.document is before


def a_saved_project_is_the_same(app, path):
    project = app.workspace.project()
    save_project(path, project)
    opened = open_project(path)
    was, now = project.document, opened.document
    assert replace(now, dataset=was.dataset, names=was.names, edits=was.edits) == was
    assert [name.text for name in now.names] == [name.text for name in was.names]
    assert now.dataset.source.steps == was.dataset.source.steps
    assert now.dataset.remaining == was.dataset.remaining
    assert opened.coursework == project.coursework
    assert [pin.labels.tolist() for pin in opened.pins] == [p.labels.tolist() for p in project.pins]
    if project.result is not None:
        exported = labeled_rows(was, project.result).frame()
        assert labeled_rows(now, opened.result).frame().equals(exported)


AT_REST = (
    the_picture_is_current,
    a_fresh_run_gives_the_same,
    the_legend_has_the_sizes,
    an_export_has_every_row,
)
