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
