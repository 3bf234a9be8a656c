import numpy as np
import polars as pl
import pytest

import clusterlab
from clusterlab.algorithms.frame import Stop
from clusterlab.algorithms.models import NearestRow
from clusterlab.algorithms.registry import ALGORITHMS
from clusterlab.api.clustering import request_of
from clusterlab.results.result import Result
from clusterlab.results.saved_result import SavedFrame
from clusterlab.tables.reading import from_frame
from clusterlab.tables.table import Table


@pytest.fixture(scope="session")
def customers(data):
    return clusterlab.cluster(data / "customers.csv", k=4)


@pytest.fixture(scope="session")
def result_with():
    """Makes a result that has the given labels, one for each row that is clustered."""

    def make(cells, labels, **options):
        if all(isinstance(values, np.ndarray) for values in cells.values()):
            table = Table.of_numbers({name: np.array(v, float) for name, v in cells.items()})
        else:
            table = from_frame(pl.DataFrame(cells))
        features, labels = request_of(table, **options).features(), np.array(labels, np.int32)
        frame = SavedFrame(
            iteration=0,
            stop=Stop.FINISHED,
            final_labels=labels,
            rule=NearestRow(features.points, labels),
        )
        numbers = np.arange(labels.max() + 1, dtype=np.int32)
        return Result(features, ALGORITHMS["dbscan"], {}, {}, (frame,), numbers)

    return make
