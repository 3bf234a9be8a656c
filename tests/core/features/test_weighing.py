import numpy as np
import polars as pl
import pytest

from clusterlab.api.clustering import request_of
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.tables.sources import as_table


@pytest.fixture
def table():
    rows = np.arange(200)
    columns = {
        "common": np.where(rows % 2, "yes", "no"),
        "rare": np.where(rows % 50, "no", "yes"),
        "spend": np.sqrt(rows),
    }
    return as_table(pl.DataFrame(columns), AUTOMATIC)


def variances(features):
    return [features.points[:, span].var(axis=0).sum() for span in features.encoder.spans.values()]


def test_a_rare_answer_counts_no_more_than_a_common_one(table):
    features = request_of(table, columns=table.names).features()
    common, rare, _ = features.encoder.parts
    assert common.weight == rare.weight
    assert np.mean(variances(features)[:2]) == pytest.approx(variances(features)[2])


def test_each_column_can_be_given_the_variance_of_a_measurement(table):
    found = variances(request_of(table, columns=table.names, weigh="columns").features())
    assert found == pytest.approx([found[2]] * 3)
