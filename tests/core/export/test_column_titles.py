import re

import numpy as np
import polars as pl
import pytest

from clusterlab.analysis.layouts.projections import View, ViewKind, lay_out
from clusterlab.analysis.profiles.cluster_profiles import describe
from clusterlab.base.errors import Refusal
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.export import labels
from clusterlab.export.labeled_file import label_file
from clusterlab.export.report.html_report import report_html
from clusterlab.export.report.write_up import write_up
from clusterlab.tables.reading import read_table
from clusterlab.teaching.explain.notation import Notation

STEM = "How much does each of these matter to you"
PRICE, SPEED, SHOP = (f"{STEM}? - {item}" for item in ("Price", "Speed", "Shop"))


@pytest.fixture
def document(tmp_path):
    random, group = np.random.default_rng(0), np.arange(80) % 2
    columns = {
        PRICE: (8 * group + random.random(80)).round(2),
        SPEED: (8 - 8 * group + random.random(80)).round(2),
        SHOP: np.array(["Mall", "Web"])[group],
    }
    pl.DataFrame(columns).write_csv(tmp_path / "survey.csv")
    document = Document.of_table(read_table(tmp_path / "survey.csv"))
    return document.with_preparation(columns=tuple(columns)).with_settings(k=2)


def test_views_say_the_part_that_differs_and_keep_the_name(document):
    result = document.renaming(SPEED, "Pace").run()
    features = result.features
    axes = lay_out(features, View(ViewKind.COLUMNS, PRICE, SPEED)).axes
    assert [(axis.title, axis.column) for axis in axes] == [("Price", PRICE), ("Pace", SPEED)]
    titles = ["Price", "Pace", "Shop=Mall", "Shop=Web"]
    assert sorted(map(features.title_of, lay_out(features, View()).directions)) == sorted(titles)
    assert Notation.for_means(features).names == titles
    for cluster in describe(result).clusters:
        assert re.fullmatch(r"((Price|Pace|100% have) [^;]+(; |$)){2,3}", cluster.sentence)
        assert re.match("Price|Pace|Shop", cluster.rule.text)
        assert cluster.suggested_name in ("Mall", "Web")


def test_the_report_is_short_and_lists_the_whole_names(document):
    page = report_html(write_up(document, document.run()))
    assert STEM not in re.sub("<[^>]*>", "", page.partition("How this was made")[0])
    assert f'<span title="{PRICE}">Price</span>' in page
    assert f"<dt>Shop</dt><dd>{SHOP}</dd>" in page


@pytest.mark.parametrize(("title", "exported"), [("Pace", "Pace"), ("Cluster", "source Cluster")])
def test_exports_have_whole_names_or_the_user_s(document, tmp_path, title, exported):
    document = document.renaming(SPEED, title).renaming(SHOP, "Where")
    result, out = document.run(), tmp_path / "out.csv"
    rows, names = labels.labeled_rows(document, result), [PRICE, exported, "Where", "cluster"]
    assert rows.lines is not None
    rows.write(out)
    assert pl.read_csv(out).columns == rows.frame().columns == names
    label_file(Project(document, result), tmp_path / "survey.csv", out)
    assert pl.read_csv(out).columns == names
    centers = labels.centers(document, result).columns
    assert centers[:4] == [PRICE, exported, "Where=Mall", "Where=Web"]


@pytest.mark.parametrize("title", ["Code", "cluster"])
def test_a_renamed_column_of_text_is_still_stored_as_text(tmp_path, title):
    columns = {"x": np.arange(9.0) ** 2, "zip": [str(10_000 + row) for row in range(9)]}
    pl.DataFrame(columns).write_parquet(tmp_path / "in.parquet")
    document = Document.of_table(read_table(tmp_path / "in.parquet")).renaming("zip", title)
    labels.labeled_rows(document, document.run()).write(tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet").to_series(1).to_list() == columns["zip"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_an_export_with_new_names_can_be_labeled(document, tmp_path, suffix):
    code = document.dataset.source[SPEED].cells[0]
    document = document.with_missing_codes(SPEED, [code])
    document = document.renaming(SPEED, "Pace").renaming(SHOP, "Where")
    result, exported, out = document.run(), tmp_path / f"exported{suffix}", tmp_path / "out.csv"
    labels.labeled_rows(document, result).write(exported)
    label_file(Project(document, result), exported, out)
    again = pl.read_csv(out)
    assert again.columns[:3] == [PRICE, "Pace", "Where"]
    assert again["cluster"].to_list() == result.row_labels.tolist()
    assert again["gaps_estimated"][0] == 1


@pytest.mark.parametrize("title", ["price", PRICE, "Cost"])
def test_no_name_is_given_twice_or_could_come_back_twice(document, title):
    with pytest.raises(Refusal, match="Another column"):
        document.renaming(PRICE, "Cost").renaming(SPEED, title)


def test_centers_lose_no_column_to_a_name(document):
    document = document.renaming(SHOP, "Where").renaming(SPEED, "Where=Web")
    assert len(labels.centers(document, document.run()).columns) == 6
