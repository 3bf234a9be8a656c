import numpy as np
import polars as pl
import pytest

from clusterlab.document.decisions import decisions
from clusterlab.document.document import Document
from clusterlab.features.preparation import Preparation
from clusterlab.tables.reading import read_table
from clusterlab.tables.table import Kind

LEVELS = ["Never", "Rarely", "Sometimes", "Often", "Always", "Don't know"]


@pytest.fixture
def opened(tmp_path):
    random = np.random.default_rng(0)
    columns = {
        "Customer ID": [f"C{row}" for row in range(120)],
        "Age": [999, *random.integers(18, 80, 119)],
        "Income": [*map(str, random.integers(20, 90, 119)), "lots"],
        "Spend": random.lognormal(4, 1, 120).round(2),
        "Walks": random.choice(LEVELS, 120),
        "Swims": random.choice(LEVELS, 120),
        "Member": random.integers(0, 2, 120),
    }
    (path := tmp_path / "in.csv").write_text(
        "Our customers\n\n" + pl.DataFrame(columns).write_csv()
    )
    return Document.of_table(read_table(path))


@pytest.fixture
def advised(opened):
    own = Preparation(("Age", "Spend", "Walks", "Member"), "minmax", log=("Spend",), components=2)
    document = opened.advised(own, "kmeans", {"k": 2, "metric": "cosine"})
    return document.with_dataset(document.dataset.removing(np.array([7])))


def sentences(document):
    return "\n".join(decision.sentence for decision in decisions(document))


def test_what_the_reader_decided_is_listed(opened):
    for words in (
        'Read "Walks" and "Swims" as a scale: Never (1)',
        'Read "Don\'t know" as a gap',
        '"Age" in row 1 ("999")',
        'row 120 ("lots")',
        '"Member" as codes for categories',
        'Left out "Customer ID"',
        "Estimated the gaps",
        "Standardized",
        "Skipped",
    ):
        assert words in sentences(opened)
    assert "Auto" not in sentences(opened)


def test_what_auto_decided_is_listed(advised):
    for words in (
        'left out "Income" and "Swims"',
        'added "Member"',
        'logarithms of "Spend"',
        "min-max",
        "2 principal components",
        "cosine",
        "1 row is left out",
    ):
        assert words in sentences(advised)


@pytest.mark.parametrize("stage", ["opened", "advised"])
def test_each_undoing_ends_its_decision_and_still_runs(stage, request):
    document = request.getfixturevalue(stage)
    for decision in filter(lambda own: own.undo, decisions(document)):
        undone = decision.undo(document)
        assert decision.sentence not in sentences(undone)
        assert undone.run().clusters > 1


def test_what_the_user_chose_is_not_listed(opened):
    chosen = opened.with_preparation(log=("Spend",), scale="minmax", missing="skip")
    assert not any(word in sentences(chosen) for word in ("logarithm", "scaling", "Estimated"))


def test_ticking_keeps_the_order_of_the_table(opened):
    document = opened.using(["Age", "Walks"], False).using(["Member", "Age"])
    assert document.preparation.columns == ("Age", "Income", "Spend", "Swims", "Member")


@pytest.mark.parametrize("names", [["Age"], ["Age", "Income", "Spend", "Walks"]])
def test_a_change_of_kind_is_not_put_down_to_auto(opened, names):
    changed = opened.with_kinds(names, Kind.CATEGORY)
    assert changed.preparation.columns == opened.preparation.columns
    assert "Auto" not in sentences(changed)
