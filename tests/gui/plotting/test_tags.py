from itertools import combinations

import numpy as np
import pytest
from canvas_survey import PRICE, RATINGS, STAFF, cluster, open_survey, rest_on
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from clusterlab_gui.charts.silhouette_chart import SilhouetteChart
from clusterlab_gui.plotting.tags import Rank, Tag, Tags
from clusterlab_gui.style.theme import LIGHT


def assert_apart(app):
    tags = app.canvas.tags
    boxes = [one.box for one in tags.placed]
    assert all(
        app.canvas.mapping.rect.adjusted(-0.01, -0.01, 0.01, 0.01).contains(b) for b in boxes
    )
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    assert not any(box.intersects(other) for box in boxes for other in tags.kept_clear)


@pytest.mark.parametrize("height", [250, 520])
def test_no_label_meets_another_a_center_the_key_or_the_edge(app, tmp_path, height):
    open_survey(app, tmp_path)
    app.workspace.apply(app.document.with_algorithm("kmedoids"), "Method")
    cluster(app, [*RATINGS, "plan"])
    app.canvas.setFixedSize(560, height)
    app.workspace.set_display(row_names=True, color_by="plan")
    app.settle()
    assert {Rank.CENTER, Rank.DIRECTION, Rank.ROW} <= {o.tag.rank for o in app.canvas.tags.placed}
    *centers, key = app.canvas.tags.kept_clear
    assert len(centers) == 3
    assert (app.canvas.mapping.rect.bottomRight() - key.bottomRight()).manhattanLength() < 4
    for keys in ["Ctrl+Left"] * 5 + ["Ctrl+Up"] * 2 + ["+"] * 2:
        assert_apart(app)
        app.press(keys)


def test_a_tag_with_no_room_yields_to_a_higher_rank(qapp):
    tags, image = Tags(QRectF(0, 0, 90, 24)), QImage(90, 24, QImage.Format.Format_RGB32)
    tags.want(Tag("a row's name", np.array([45.0, 12]), Rank.ROW))
    tags.want(Tag("a center with a long name", np.array([45.0, 12]), Rank.CENTER))
    with QPainter(image) as painter:
        tags.draw(painter, LIGHT)
    (placed,) = tags.placed
    assert placed.tag.rank is Rank.CENTER
    assert "…" in placed.text


def test_an_arrows_label_is_short_and_its_whole_name_is_a_rest_away(app, tmp_path):
    open_survey(app, tmp_path)
    cluster(app, RATINGS)
    (placed,) = (one for one in app.canvas.tags.placed if "prices" in one.text)
    assert "…" in placed.text
    xy = app.canvas.mapping.spot(np.array(placed.box.center().toTuple()))
    assert rest_on(app, app.pixel(xy)).replace("<br>", " ") == PRICE


def test_an_axis_title_is_elided_to_its_axis_and_comes_back(app, tmp_path):
    open_survey(app, tmp_path)
    cluster(app, RATINGS, (STAFF, PRICE))
    axis, longer = app.canvas.y_axis, app.canvas.y_axis.title
    before = app.canvas.size()
    app.canvas.setFixedHeight(250)
    app.settle()
    box = axis.label.sceneBoundingRect()
    assert axis.title.endswith("…")
    assert box.height() <= axis.size().height()
    assert rest_on(app, app.canvas.mapFromScene(box.center())).replace("<br>", " ") == PRICE
    app.canvas.setFixedSize(before)
    app.settle()
    assert axis.title == longer


def test_the_silhouette_names_only_as_many_clusters_as_have_room(app):
    app.sample("uniform")
    app.set("k", 40)
    app.press("Ctrl+R")
    chart = app.window.charts.findChild(SilhouetteChart)
    mapping = chart.mapping
    named = chart.y_axis.ticks(mapping.bottom, mapping.top, mapping.height)
    apart = np.diff(sorted(named)) * abs(mapping.scale[1])
    assert 5 < len(named) < 40
    assert apart.min() >= chart.fontMetrics().height()


def test_a_centroid_under_another_has_its_number_beside_it(app):
    app.sample("blobs")
    app.workspace.start_from([[0, 3], [0.02, 3], [2, 1]], "Place centroids")
    app.settle()
    app.canvas.grab()
    assert [placed.text for placed in app.canvas.tags.placed] == ["0"]
