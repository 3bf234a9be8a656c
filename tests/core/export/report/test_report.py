import base64
import io
import re
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image, ImageColor

from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.analysis.layouts.projections import View, ViewKind
from clusterlab.analysis.profiles.cluster_profiles import describe
from clusterlab.base.axis import Axis
from clusterlab.base.errors import Refusal
from clusterlab.cli import main
from clusterlab.document.cluster_names import renamed
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import save_project
from clusterlab.export.report.html_report import report_html
from clusterlab.export.report.svg_scale import Scale
from clusterlab.export.report.svg_scatter import draw
from clusterlab.export.report.write_up import write_up
from clusterlab.export.report_file import write_report
from clusterlab.tables.table import Table


class Page(HTMLParser):
    """A report as a browser takes it apart."""

    def __init__(self, document, result=None):
        super().__init__()
        self.html = report_html(write_up(document, result or document.run()))
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(self.html)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += f" {data} "

    @property
    def links(self):
        return [value for name, value in self.attributes if name in ("href", "src")]

    @property
    def has_nan(self):
        return bool(re.search(r"\b(nan|inf)\b", re.sub('base64,[^"]*', "", self.html)))


def of_numbers(**columns):
    return Document.of_table(Table.of_numbers({n: np.array(v, float) for n, v in columns.items()}))


def test_what_it_says(shop):
    document = shop.with_settings(seed=77).with_preparation(log=("Spend",))
    document = document.with_dataset(
        shop.dataset.removing(np.array([1, 2]))
        .moving(np.array([3]), ["Age"], np.array([[50.0]]))
        .adding(shop.preparation.columns, np.array([[30.0, 100, 2]]))
    )
    result = document.run()
    page = Page(document, result)
    for words in [
        "4 clusters in shop.csv",
        "Missing codes -99",
        "1 point added, 1 point moved and 2 rows removed",
        "Logarithm Spend",
        "Seed 77",
        f"Silhouette {result.silhouette:.2f}",
        f"in {result.estimated} rows estimated from similar rows",
        "1 row left out for gaps in half or more of the clustered columns",
        "the marks describe and do not test",
        "Zone not clustered",
        *(cluster.sentence for cluster in describe(result).clusters),
        *(cluster.suggested_name for cluster in describe(result).clusters),
        *(cluster.rule.text for cluster in describe(result).clusters),
    ]:
        assert words in page.text
    assert "private folder" not in page.html
    skipping = document.with_preparation(missing="skip")
    result = skipping.run()
    assert f"Gaps leave {result.features.gap_rows} of 239 rows" in Page(skipping, result).text


def test_awkward_names_stay_text_and_the_page_stands_alone(awkward):
    document, result = awkward
    page = Page(document, result)
    for name in [*(name.text for name in document.names), *document.dataset.source.names]:
        assert " ".join(name.split()) in page.text
    assert not page.tags & {"script", "link", "iframe", "a"}
    assert {link[:22] for link in page.links} == {"data:image/png;base64,"}
    assert not re.search(r"https?:|url\(|@import", page.html)
    assert all(re.fullmatch("[a-z0-9-]+", name) for name, _ in page.attributes)


def test_the_users_color_is_in_the_page_and_the_picture(shop):
    result = shop.run()
    page = Page(replace(shop, names=renamed((), result, 2, "Regulars", "#123456")), result)
    assert ("style", "background: #123456") in page.attributes
    picture = Image.open(io.BytesIO(base64.b64decode(page.links[0].split(",")[1])))
    assert (np.array(picture) == ImageColor.getrgb("#123456")).all(axis=2).any()


def test_a_lone_point_shows_among_many():
    pixels, labels = np.full((200_000, 2), 100.0), np.zeros(200_000, np.int32)
    pixels[12_345], labels[12_345] = (600, 300), 1
    picture = draw(pixels, labels, ["#0000ff", "#ff0000"])
    assert picture.getpixel((200, 200)) == (0, 0, 255)
    assert picture.getpixel((1200, 600)) == (255, 0, 0)


def test_long_tick_labels_are_thinned_until_they_fit():
    ticks = Scale(Axis(""), 1e9, 1e9 + 4, 0, 320).ticks()
    assert ticks == [(0, "1,000,000,000"), (160, "1,000,000,002"), (320, "1,000,000,004")]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_algorithm(shop, algorithm):
    page = Page(shop.with_algorithm(algorithm))
    assert ALGORITHMS[algorithm].new_rows in page.text
    assert not page.has_nan


def test_unusual_results(shop, opened, data):
    places = opened(data / "lat_lon.csv").with_algorithm("dbscan")
    dates = opened(data / "customers.csv").with_preparation(columns=("Age", "Signup"))
    gappy = of_numbers(x=[1, 2, 8, 9], y=[np.nan, np.nan, 3, 5]).with_preparation(columns=("x",))
    for document, words in [
        (shop.with_algorithm("dbscan").with_settings(eps=1e-9), "No clusters in shop.csv"),
        (shop.with_settings(k=1), "Every clustered row"),
        (shop.with_settings(k=30), "6 smaller clusters"),
        (shop.with_settings(max_iter=1), "reached its iteration limit"),
        (shop.with_preparation(components=2), "2 principal components"),
        (shop.with_preparation(columns=("Zone",)).with_settings(k=3), "Zone is east"),
        (replace(shop, view=View(ViewKind.TSNE)), "PC 1"),
        (places.with_settings(metric="haversine", eps=1), "1 km"),
        (of_numbers(x=[48.8501, 48.8503, 48.8602]).with_settings(k=2), "48.8502"),
        (dates, "Signup ≥ 202"),
        (of_numbers(x=[5], y=[0]).with_settings(k=1), "1 cluster in the data"),
        (replace(gappy, view=View(ViewKind.COLUMNS, "x", "y")).with_settings(k=2), "2 rows drawn"),
    ]:
        page = Page(document)
        assert words in page.text
        assert not page.has_nan


def test_the_source_is_not_written_over(shop):
    with pytest.raises(Refusal, match="another name"):
        write_report(shop.dataset.source.source, shop, shop.run())


def test_the_command_writes_what_the_window_would(awkward, tmp_path):
    saved, out = tmp_path / "a.clusterlab", tmp_path / "a.html"
    save_project(saved, Project(*awkward))
    before = saved.read_bytes()
    assert main(["report", str(saved), "--out", str(out)]) == 0
    assert out.read_text(encoding="utf-8") == report_html(write_up(*awkward))
    assert main(["report", str(saved), "--out", str(saved)]) == 1
    assert saved.read_bytes() == before
