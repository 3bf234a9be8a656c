import numpy as np
import polars as pl
import pytest

from clusterlab.document.document import Document
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.tables.sources import as_table
from clusterlab.tables.table import Kind

SCALE = ["Never", "Rarely", "Sometimes", "Often", "Always"]
PETS = ["fish", "cat", "dog"]


@pytest.fixture
def survey():
    rng = np.random.default_rng(0)
    columns = {f"Q{place}": rng.choice(SCALE, 120) for place in range(3)}
    columns |= {"Town": rng.choice(["Bonn", "Kiel", "Ulm"], 120), "Pet": rng.choice(PETS, 120)}
    ways = ["Email", "Phone", "Post", "Chat"]
    columns["Ways"] = [";".join(rng.choice(ways, 2, replace=False)) for _ in range(120)]
    columns |= {name: rng.choice(["red", "green"], 120) for name in ("Hat", "Car")}
    return Document.of_table(as_table(pl.DataFrame(columns), AUTOMATIC))


def test_reading_one_column_another_way_leaves_the_other_ticks(survey):
    chosen = survey.with_preparation(columns=("Q0", "Q1", "Town", "Pet"))
    for reread in chosen.with_levels(["Pet"], PETS, ()), chosen.with_kinds(["Ways"], Kind.CATEGORY):
        assert set(reread.preparation.columns) - {"Ways"} == {"Q0", "Q1", "Town", "Pet"}


def test_a_scale_that_becomes_categories_loses_its_logarithm_and_placed_centers(survey):
    chosen = survey.with_preparation(columns=("Q0", "Q1"), log=("Q0",))
    reread = chosen.with_placed([[1, 1], [5, 5]]).with_kinds(["Q0"], Kind.CATEGORY)
    assert (reread.preparation.log, reread.placed) == ((), ())
    assert reread.run().clusters == 2


def test_a_chosen_flag_gives_way_to_its_column(survey):
    chosen = survey.with_preparation(columns=("Q0", "Ways: Email"))
    assert (
        "Ways: Email"
        not in chosen.with_kinds(["Ways"], Kind.CATEGORY).run().features.encoder.columns
    )
