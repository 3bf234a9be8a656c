import json
import os
import subprocess
import sys
import threading

import numpy as np
import pytest
from driver import wait_until
from PySide6.QtCore import QSize

from clusterlab_gui.plotting import raster_kernels
from clusterlab_gui.plotting.markers import Marker
from clusterlab_gui.plotting.picture_files import image_of
from clusterlab_gui.plotting.pixel_mapping import PixelMapping
from clusterlab_gui.plotting.raster import rasterize


def pixels(image):
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4).astype(int)


def test_in_a_raster_no_cluster_hides_another_and_no_point_is_left_out():
    xy = np.vstack([np.random.default_rng(0).normal(3, 0.3, (50_000, 2)), [[9, 9]]])
    codes = (np.arange(len(xy)) >= 25_000).astype(np.int32)
    markers, mapping = [Marker("#ff0000"), Marker("#0000ff")], PixelMapping(0, 0, 10, 10, 200, 200)
    style = {"radius": 1.0, "opacity": 0.6, "density": 2.0, "dark": False}
    image = rasterize(xy, codes, markers, mapping, **style)
    backward = rasterize(xy[::-1].copy(), codes[::-1].copy(), markers, mapping, **style)
    assert image.size().toTuple() == (400, 400)
    assert np.abs(pixels(image) - pixels(backward)).max() <= 1
    middle = image.pixelColor(120, 280)
    assert middle.red() == pytest.approx(middle.blue(), abs=25)
    assert image.pixelColor(360, 40).alpha() > 100


def test_the_appearance_does_not_jump_where_markers_give_way_to_the_raster(app):
    ink = []
    for size in (2000, 2001):
        app.window.opener.sample("uniform", {"size": size})
        app.settle()
        ink.append((255 - pixels(image_of(app.canvas, QSize(700, 500)))[..., :3]).sum())
    assert ink[1] == pytest.approx(ink[0], rel=0.05)


def test_many_points_show_before_their_kernels_are_compiled(app, monkeypatch):
    compiled, real = threading.Event(), raster_kernels.warm_up
    monkeypatch.setattr(raster_kernels, "warm_up", lambda: compiled.wait() and real())
    monkeypatch.setattr(raster_kernels.shade, "is_compiled", False)
    try:
        app.window.opener.sample("uniform", {"size": 9000})
        wait_until(lambda: app.shown.layout)
        early = pixels(app.canvas.grab().toImage())
        assert not raster_kernels.are_compiled()
    finally:
        compiled.set()
    app.settle()
    final = pixels(app.canvas.grab().toImage())
    assert not np.array_equal(early, final)
    assert (255 - early).sum() == pytest.approx((255 - final).sum(), rel=0.1)


def test_the_raster_follows_a_move_to_a_screen_of_another_density(tmp_path):
    screens = [
        {"name": name, "x": 4000 * place, "y": 0, "width": 3000, "height": 2000}
        for place, name in enumerate("abc")
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    script = """
from driver import Driver
from PySide6.QtWidgets import QApplication
from clusterlab_gui.plotting import point_cloud, raster_kernels
from clusterlab_gui.window.main_window import Window

def rasterize(*given, usual=point_cloud.rasterize, **style):
    images.append(usual(*given, **style))
    return images[-1]

point_cloud.rasterize, images = rasterize, []
raster_kernels.warm_up()
application, app = QApplication(), Driver(window := Window())
window.show()
window.opener.sample("uniform", {"size": 3000})
for screen in application.screens():
    window.move(screen.geometry().topLeft() + window.rect().center() / 8)
    app.settle()
    print(round(images[-1].width() / app.canvas.mapping.width, 1))
window.close_unasked()
window.workspace.jobs.wait()
"""
    environment = os.environ | {
        "QT_QPA_PLATFORM": "offscreen:configfile=screens.json",
        "QT_SCREEN_SCALE_FACTORS": "a=1;b=2;c=1.5",
    }
    words = [sys.executable, "-c", f"import sys; sys.path[:] = {sys.path!r}{script}"]
    widths = subprocess.check_output(words, env=environment, cwd=tmp_path, text=True, timeout=300)
    assert widths.split() == ["1.0", "2.0", "1.5"]
