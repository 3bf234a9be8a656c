import numpy as np
import pytest

from clusterlab.analysis.layouts.axis_order import across_first
from clusterlab.analysis.layouts.projections import View, ViewKind, lay_out
from clusterlab.analysis.profiles.separation import best_pair
from clusterlab.document.document import Document
from clusterlab.geometry.metrics import METRICS
from clusterlab.tables.table import Table


@pytest.mark.parametrize(
    ("up", "across"),
    [
        ("lat", "lon"),
        ("LATITUDE", "Longitude"),
        ("Lat_deg", "Long_deg"),
        ("pickup_latitude", "pickup_longitude"),
        ("decimallatitude", "gpsLng"),
        ("LatLong_lat", "LatLong_long"),
    ],
)
def test_a_longitude_goes_across_with_any_distance(up, across):
    for metric in METRICS.values():
        assert across_first([up, across], metric) == across_first([across, up]) == [across, up]


@pytest.mark.parametrize(
    "pair", [["platform", "lon"], ["lat", "along"], ["lat", "lat 2"], ["late", "long"], ["lat"]]
)
def test_other_columns_keep_their_order(pair):
    assert across_first(pair) == pair


def test_the_usual_view_and_the_best_pair_are_maps_but_the_user_s_choice_stands():
    random = np.random.default_rng(0)
    corners = np.repeat([[50, 4], [50, 9], [54, 4]], 30, axis=0)
    lat, lon = (corners + random.normal(0, 0.2, (90, 2))).T
    table = Table.of_numbers({"lat": lat, "noise": random.random(90), "lon": lon})
    assert best_pair(Document.of_table(table).run()) == ("lon", "lat")
    features = Document.of_table(table).with_preparation(columns=("lat", "lon")).features()
    assert np.allclose(lay_out(features, View()).xy, np.column_stack([lon, lat]))
    assert lay_out(features, View(ViewKind.COLUMNS, "lat", "lon")).axes[0].column == "lat"
