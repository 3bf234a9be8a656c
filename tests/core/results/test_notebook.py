import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

import clusterlab
from clusterlab import Refusal

RANDOM, GROUP = np.random.default_rng(0), np.arange(60) % 2
SHOP = pl.DataFrame(
    {
        "name": [f"<i>Shop {row}</i>" for row in range(60)],
        "zip": [f"0{1000 + row}" for row in range(60)],
        "<b>age": RANDOM.normal(30 + 30 * GROUP, 3).round(1),
        "spend": RANDOM.normal(900 - 500 * GROUP, 40).round(2),
    }
)


@pytest.fixture
def result():
    return clusterlab.cluster(SHOP, k=2, numbers=[1, 0])


def test_new_rows_come_as_a_frame_an_array_or_a_file(result, tmp_path):
    SHOP.write_csv(tmp_path / "new.csv")
    numbers = SHOP.select("<b>age", "spend")
    for rows in (
        SHOP.select("spend", "<b>age"),
        pd.DataFrame(SHOP.to_dict(as_series=False)),
        numbers.to_numpy(),
        numbers.rows(),
        tmp_path / "new.csv",
    ):
        assert result.predict(rows).tolist() == result.labels.tolist()
    assert result.predict(SHOP[:1]).tolist() == result.labels[:1].tolist()


def test_a_new_row_with_a_gap_is_masked(result):
    labels = result.predict(pl.DataFrame({"<b>age": [30.0, None], "spend": [900.0, 400.0]}))
    assert labels.tolist() == [result.labels[0], None]


def test_new_rows_that_do_not_fit_are_refused_with_the_cause(result):
    with pytest.raises(Refusal, match='lacks 1 column: "spend"'):
        result.predict(SHOP.drop("spend"))
    with pytest.raises(Refusal, match="needs 2 numbers"):
        result.predict([[1, 2, 3]])
    cents = SHOP.with_columns(pl.col("spend") * 100)
    with pytest.raises(Refusal, match=r'"spend" is on another scale.*force=True'):
        result.predict(cents)
    assert len(result.predict(cents, force=True)) == 60


def test_an_array_whose_columns_could_be_in_either_order_is_refused():
    numbers = SHOP.select("<b>age", "spend")
    with pytest.raises(Refusal, match="in one order"):
        clusterlab.cluster(numbers, columns=["spend", "<b>age"]).predict(numbers.to_numpy())
    result = clusterlab.cluster(numbers.to_numpy(), columns=["x1", "x0"])
    assert (result.predict(numbers.to_numpy()) == result.labels).all()


def test_to_frame_has_every_row_with_numbers_as_numbers_and_codes_as_text(tmp_path):
    gappy = SHOP.with_columns(SHOP["spend"].scatter(3, None))
    gappy.write_csv(tmp_path / "in.csv")
    for source in (gappy, tmp_path / "in.csv"):
        result = clusterlab.cluster(source, k=2)
        frame = result.to_frame()
        assert frame.drop("cluster").equals(gappy)
        assert frame["cluster"].to_list() == result.labels.tolist()
        assert frame["cluster"][3] is None


def test_a_notebook_shows_sizes_and_centers_with_the_users_text_as_text(result):
    page = result._repr_html_()
    assert "k-means: 2 clusters in 60 rows" in page
    assert "&lt;b&gt;age" in page
    assert "<b>" not in page
    assert f"<td>{result.centers[0, 1]:.4g}</td>" in page


def test_importing_clusterlab_waits_for_no_large_library():
    code = "import sys, clusterlab; print({'sklearn', 'polars', 'numba', 'scipy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
