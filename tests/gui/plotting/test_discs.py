import threading
from collections import Counter

import numpy as np
import pytest
from canvas_survey import MOODS, PRICE, RATINGS, STAFF, cluster, open_survey, rest_on
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from clusterlab.analysis.layouts import stacks
from clusterlab_gui.canvas.mark_sizes import mark_sizes
from clusterlab_gui.plotting.picture_files import picture_bytes


@pytest.fixture
def table(app, tmp_path):
    table = open_survey(app, tmp_path)
    cluster(app, RATINGS, (PRICE, STAFF))
    return table


def rows_at(table, x, y):
    return np.flatnonzero((table[PRICE] == x) & (table[STAFF] == y))


def sizes_of(app):
    return mark_sizes(app.shown.layout, app.canvas.mapping, 1.0)


def test_a_disc_has_a_sector_for_each_cluster_on_its_spot(app, table):
    labels, sizes = app.shown.moment.labels[rows_at(table, 3, 4)], sizes_of(app)
    shares = np.bincount(labels, minlength=3) / len(labels)
    assert np.sort(shares)[-2] > 0.2
    radius = sizes.discs[sizes.stacks.of_point[rows_at(table, 3, 4)[0]]]
    image, middle = app.canvas.viewport().grab().toImage(), app.pixel([3, 4])
    rim = 0.8 * radius * np.exp(1j * np.linspace(0, 2 * np.pi, 200))
    seen = Counter(image.pixelColor(middle + QPoint(int(z.real), int(z.imag))).name() for z in rim)
    assert [seen[color] / 200 for color in app.shown.moment.colors] == pytest.approx(
        shares, abs=0.1
    )


@pytest.mark.parametrize("rows", [600, 30_000])
def test_discs_grow_with_their_rows_keep_apart_and_are_counted(app, tmp_path, rows):
    table = open_survey(app, tmp_path, rows)
    cluster(app, RATINGS, (PRICE, STAFF))
    sizes = sizes_of(app)
    each = (sizes.discs**2 - sizes.single**2) / (sizes.stacks.sizes - 1)
    assert each == pytest.approx(each[0])
    assert 3 * sizes.single < sizes.discs[0] < np.abs(app.canvas.mapping.scale).min() / 2
    assert f"×{len(rows_at(table, 3, 4)):,}" in [one.text for one in app.canvas.tags.placed]


def test_the_rim_of_a_disc_tells_its_clusters_and_selects_its_rows(app, table):
    rows, rim = rows_at(table, 3, 4), [3 + 12 / app.canvas.mapping.scale[0], 4]
    text = rest_on(app, app.pixel(rim))
    assert f"{len(rows)} rows here" in text
    for number, size in Counter(app.shown.moment.labels[rows].tolist()).items():
        assert f"Cluster {number}&nbsp;&nbsp;</td><td>{size} (" in text
    app.click_at(rim)
    assert np.array_equal(app.shown.selection.rows, rows)
    app.click_at([2, 2], keys=Qt.KeyboardModifier.ShiftModifier)
    app.click_at([3, 4], keys=Qt.KeyboardModifier.ShiftModifier)
    assert np.array_equal(app.shown.selection.rows, rows_at(table, 2, 2))


def test_bands_along_a_measurement_open_up_when_zoomed_in(app, table):
    cluster(app, [*RATINGS, "spend"], (PRICE, "spend"))
    spot = sizes_of(app).stacks.xy[0]
    assert " to " in rest_on(app, app.pixel(spot))
    app.press("+", times=6)
    assert sizes_of(app).stacks is None


@pytest.mark.parametrize("suffix", [".png", ".svg"])
def test_a_picture_file_has_the_discs(app, table, suffix):
    made, image = picture_bytes(app.canvas, suffix, QSize(900, 600)), QImage()
    if suffix == ".png":
        image.loadFromData(made)
    else:
        assert "rows on one spot" in made.decode()
        image = QImage(900, 600, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            QSvgRenderer(made).render(painter)
    pixels = np.frombuffer(image.constBits(), np.uint32) & 0xFFFFFF
    for color in app.shown.moment.colors:
        assert np.count_nonzero(pixels == int(color[1:], 16)) > 3000


def test_rows_are_grouped_off_the_gui_thread(app, tmp_path, monkeypatch):
    threads, find = set(), stacks.find_stacks
    monkeypatch.setattr(
        stacks,
        "find_stacks",
        lambda *given: threads.add(threading.current_thread()) or find(*given),
    )
    open_survey(app, tmp_path)
    assert threads
    assert threading.main_thread() not in threads


def test_a_category_and_a_scale_go_on_the_axes_in_their_words(app, tmp_path):
    table = open_survey(app, tmp_path)
    app.press("Ctrl+R")
    bar, canvas = app.window.views.view_bar, app.canvas
    app.pick(bar.kind, "Columns")
    app.pick(bar.x_column, "plan")
    app.pick(bar.y_column, "mood")
    view = canvas.mapping
    across = canvas.x_axis.ticks(view.left, view.right, view.width)
    up = canvas.y_axis.ticks(view.bottom, view.top, view.height)
    assert (list(across.values()), list(up.values())) == (["Free", "Plus", "Pro"], MOODS)
    app.click_at((2, 5))
    wanted = (table["plan"] == "Pro") & (table["mood"] == "Strongly agree")
    assert app.shown.selection.rows.tolist() == wanted.arg_true().to_list()
    app.tool("probe")
    app.click_at((0.1, 2))
    assert app.notice.startswith("At (Free, 2")


def test_a_notice_covers_no_row_of_a_fitted_table(app, data):
    app.window.resize(1024, 610)
    app.open(data / "customers.csv")
    app.press("Ctrl+R")
    bar = app.window.views.notices
    assert bar.isVisible()
    assert app.pixel(app.shown.layout.bounds[1]).y() > bar.geometry().bottom()
