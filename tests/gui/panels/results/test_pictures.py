import base64
import io
import re

import numpy as np
import pytest
from driver import wait_until
from picture_samples import photograph, quarters
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtTest import QTest
from sklearn.datasets import load_digits

import clusterlab
from clusterlab_gui.canvas.layers.center_images import apart


@pytest.fixture
def photo(tmp_path):
    Image.fromarray(photograph()).save(path := tmp_path / "photo.png")
    return path


def pixels_of(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def on_show(app):
    app.settle()
    return pixels_of(app.window.views.picture.large.image)


def colors_in(pixels):
    return {f"#{color.tobytes().hex()}" for color in np.unique(pixels.reshape(-1, 3), axis=0)}


def test_a_dropped_photograph_is_repainted_as_python_does_and_follows_k(app, photo):
    (dropped := QMimeData()).setUrls([QUrl.fromLocalFile(photo)])
    how = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, *how))
    assert np.array_equal(on_show(app), photograph())
    assert "20,000 of the picture's 60,000 pixels" in app.notice
    cloud = app.shown.coloring
    drawn = np.array([list(bytes.fromhex(color[1:])) for color in cloud.colors])[cloud.codes]
    assert np.abs(drawn[:, 0] - app.shown.features.table["red"].values).max() <= 8
    app.press("Ctrl+R")
    assert app.shown.coloring is None
    assert app.window.views.picture.geometry().right() < app.canvas.x()
    for k in (8, 3):
        app.set("k", k)
        expected = clusterlab.repaint(clusterlab.cluster(photo, k=k)).convert("RGB")
        assert np.array_equal(on_show(app), expected)
        assert colors_in(on_show(app)) == {*app.shown.moment.colors}


def test_each_step_repaints_and_back_restores(app, photo):
    app.open(photo)
    app.workspace.start_from([[255, 0, 0], [0, 255, 0], [0, 0, 255]], "Place")
    assert np.array_equal(on_show(app), photograph())
    app.press("Right")
    assigned = on_show(app)
    assert colors_in(assigned) == {"#ff0000", "#00ff00", "#0000ff"}
    assert np.mean(assigned.argmax(axis=2) == photograph().argmax(axis=2)) > 0.98
    app.press("Right")
    assert colors_in(on_show(app)) == {*app.shown.moment.colors} != colors_in(assigned)
    app.press("Left")
    assert np.array_equal(on_show(app), assigned)


def test_the_original_is_one_click_away_and_a_click_selects_a_color(app, photo):
    app.open(photo)
    app.set("k", 4)
    app.press("Ctrl+R")
    pane, before = app.window.views.picture, on_show(app)
    app.click(pane.swap)
    assert np.array_equal(on_show(app), photograph())
    QTest.mouseClick(pane.small, Qt.MouseButton.LeftButton)
    assert np.array_equal(on_show(app), before)
    QTest.mouseClick(
        pane.large, Qt.MouseButton.LeftButton, pos=pane.large.image_rect.topLeft() + QPoint(9, 9)
    )
    unchanged = (on_show(app) == before).all(axis=2)
    assert unchanged[:100, :150].all()
    assert not unchanged[100:].any()
    assert len(app.shown.selection) == pytest.approx(5000, abs=30)


def test_the_export_is_whole_and_never_replaces_the_source(app, tmp_path):
    Image.fromarray(photograph(1000, 1200)).save(source := tmp_path / "large.png")
    app.open(source)
    app.press("Ctrl+R")
    app.choose(app.window.summary.export, app.window.commands["repainted"].text())
    app.choose_file(tmp_path / "out.png")
    exported = np.asarray(Image.open(tmp_path / "out.png").convert("RGB"))
    assert exported.shape == (1000, 1200, 3)
    assert np.array_equal(on_show(app), exported[::2, ::2])
    app.command("repainted")
    app.choose_file(source)
    assert "your own picture" in app.notice
    assert (source.exists(), app.dialog()) == (True, None)


def test_a_reduced_picture_keeps_its_places_where_those_are_clustered(app, tmp_path):
    Image.fromarray(photograph(1000, 1200)).save(source := tmp_path / "large.png")
    app.open(source)
    app.tick_column("x")
    app.press("Ctrl+R")
    assert app.document.preparation.scale == "standard"
    whole = np.asarray(clusterlab.repaint(app.shown.result).convert("RGB"))
    assert np.array_equal(on_show(app), whole[::2, ::2])


def test_exported_labels_own_up_to_the_sample_and_every_pixel_can_be_had(app, photo, tmp_path):
    app.open(photo)
    remarks = []
    app.workspace.remarked.connect(remarks.append)
    app.press("Ctrl+E")
    app.choose_file(tmp_path / "rows.csv")
    assert "20,000 of the picture's 60,000 pixels" in remarks[-1]
    app.answer("Use every pixel")
    assert app.document.dataset.rows == 60_000
    app.press("Ctrl+I")
    dialog = app.dialog()
    assert not dialog.separator.isVisible()
    app.pick(dialog.pixels, "2,000")
    app.click(dialog.ok)
    assert app.document.dataset.rows == 2000


def test_a_project_reopens_with_its_picture_and_a_table_has_none(app, photo, tmp_path):
    app.open(photo)
    app.press("Ctrl+R")
    before = on_show(app)
    app.press("Ctrl+S")
    app.choose_file(tmp_path / "p.clusterlab")
    app.sample("iris")
    assert not app.window.views.picture.isVisible()
    assert not app.window.commands["repainted"].isEnabled()
    photo.unlink()
    app.open(tmp_path / "p.clusterlab")
    assert np.array_equal(on_show(app), before)


def test_another_photograph_is_saved_in_the_same_colors(app, photo, tmp_path):
    Image.fromarray(quarters()).save(other := tmp_path / "other.png")
    app.open(photo)
    app.command("predict")
    app.choose_file(other)
    app.dialog().labels_wanted.emit()
    app.choose_file(tmp_path / "out.png")
    painted = np.asarray(Image.open(tmp_path / "out.png").convert("RGB"))
    assert painted.shape == quarters().shape
    assert colors_in(painted) <= {*app.shown.moment.colors}


def test_a_damaged_picture_loses_nothing_and_offers_no_separator(app, photo):
    app.sample("iris")
    photo.write_bytes(photo.read_bytes()[:5000])
    app.open(photo)
    assert "cut short" in app.notice
    assert "Import options" not in app.notice
    assert app.document.dataset.rows == 150


@pytest.mark.parametrize(("theme", "color"), [("light", 255), ("dark", 20)])
def test_pixels_in_the_color_of_the_canvas_can_be_seen(app, tmp_path, theme, color):
    pixels = photograph(40, 40)
    pixels[0, 0] = color
    Image.fromarray(pixels).save(tmp_path / "faint.png")
    app.open(tmp_path / "faint.png")
    app.command(theme)
    at = app.pixel(app.shown.layout.xy[0])

    def contrast():
        spot = pixels_of(app.canvas.viewport().grab().toImage())
        return np.ptp(spot[at.y() - 6 : at.y() + 7, at.x() - 6 : at.x() + 7, 1])

    assert contrast() > 60


def test_digits_show_as_images_on_the_canvas_in_the_list_and_under_the_pointer(app):
    app.sample("digits")
    app.press("Ctrl+R")
    moment, digits = app.shown.moment, load_digits().images * 255 / 16
    means = np.array([digits[moment.labels == cluster].mean(axis=0) for cluster in range(10)])
    assert np.abs(moment.images - means).max() <= 0.501

    cells = app.window.legend.list.cells
    listed = pixels_of(cells.data(cells.index(3, 0), Qt.ItemDataRole.DecorationRole))[4:-4, 4:-4, 0]
    middles = ((np.arange(8) + 0.5) * len(listed) / 8).astype(int)
    assert np.array_equal(listed[np.ix_(middles, middles)], moment.images[3])

    spots = app.shown.layout.projection(moment.centers_by_number())
    alone = int(np.sort(np.linalg.norm(spots[:, None] - spots, axis=2))[:, 1].argmax())
    at, offsets = app.pixel(spots[alone]), np.rint((np.arange(2, 8) - 3.5) * 34 / 8).astype(int)
    canvas = pixels_of(app.canvas.viewport().grab().toImage())[..., 0]
    drawn = canvas[np.ix_(at.y() + offsets, at.x() + offsets)]
    assert np.array_equal(drawn, moment.images[alone][2:, 2:])

    row = int(app.shown.layout.xy[:, 0].argmax())
    QTest.mouseMove(app.canvas.viewport(), app.pixel(app.shown.layout.xy[row]))
    wait_until(app.canvas.card.isVisible)
    encoded = re.search("base64,([^']*)", app.canvas.card.text())[1]
    hovered = np.asarray(Image.open(io.BytesIO(base64.b64decode(encoded))).convert("L"))
    assert np.abs(hovered[7::14, 7::14] - digits[row]).max() <= 0.501


def test_a_centroids_image_is_a_real_digit_at_the_start_and_follows_the_steps(app):
    app.sample("digits")
    app.press("Right")
    assert app.window.legend.list.cells.rowCount() == 1  # the others are still to be picked
    first = app.shown.moment.images[0]
    assert np.abs(load_digits().images * 255 / 16 - first).max(axis=(1, 2)).min() <= 0.501
    while app.shown.moment.frame.step != "move":
        app.press("Right")
    assert not np.array_equal(app.shown.moment.images[0], first)


def test_images_on_one_spot_make_room_for_each_other():
    middles = apart(np.array([[100.0, 100], [100, 100], [110, 95], [400, 400]]), np.array([40, 40]))
    gaps = np.abs(middles[:, None] - middles).max(axis=2)
    assert gaps[np.triu_indices(4, 1)].min() > 38
    assert middles[3] == pytest.approx([400, 400], abs=0.1)
