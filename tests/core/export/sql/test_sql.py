import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clusterlab.base.errors import Refusal
from clusterlab.document.document import Document
from clusterlab.export.copied_code import as_sql
from clusterlab.export.labels import labeled_rows
from clusterlab.tables.table import Table


def of_numbers(points, k, names=None):
    names = names or [f"x{j}" for j in range(points.shape[1])]
    table = Table.of_numbers(dict(zip(names, points.T, strict=True)))
    document = Document.of_table(table).with_settings(k=k, restarts=1, relocate=False)
    return document, document.run()


@given(
    categories=st.sampled_from([(), ("Zone",), ("Zone", "Channel")]),
    scale=st.sampled_from(["standard", "minmax", "robust", "none"]),
    missing=st.sampled_from(["estimate", "skip", "median"]),
    log=st.sampled_from([(), ("Spend",), ("Spend", "Visits")]),
    components=st.sampled_from([0, 2]),
    weights=st.sampled_from([{}, {"Age": 3}]),
    numbers=st.permutations(range(4)),
)
def test_the_query_gives_the_shown_labels(database, shop, categories, numbers, **preparation):
    document = shop.with_preparation(columns=("Age", "Spend", "Visits", *categories), **preparation)
    result = document.run().numbered(numbers)
    columns, rows = database.answer_on_file(document, result)
    exported = labeled_rows(document, result).frame()
    assert columns == exported.columns
    assert [row[5:] for row in rows] == exported[:, 5:].rows()
    assert [row[5] for row in rows] == result.labels.tolist()  # None where masked


def test_values_that_the_source_did_not_have(database, shop):
    document = shop.with_preparation(columns=("Age", "Spend", "Zone"), log=("Spend",))
    result = document.run()
    rows = [[age, spend, "south"] for age in (20, 40, 60) for spend in (-5, 0, 9000)]
    positions = np.array([[age, spend, 0, 0, 0] for age, spend, _ in rows], float)
    expected = result.label_points(result.features.encoder.encode(positions))
    _, labeled = database.answer(
        database.query(document, result), "shop", ["Age", "Spend", "Zone"], rows
    )
    assert [row[3] for row in labeled] == expected.tolist()


def test_the_query_follows_chosen_kinds_and_weights(database, tmp_path, write_csv, opened):
    random = np.random.default_rng(0)
    rows = zip(random.integers(2001, 2020, 90), random.choice(["1.50", "2", "10"], 90), strict=True)
    path = write_csv(tmp_path / "kinds.csv", [["Year", "Price"], *rows])
    document = opened(path, measurements=["Year"], categories=["Price"])
    document = document.with_preparation(columns=("Year", "Price"), weights={"Price": 0.4})
    result = document.run()
    assert [
        row[-1] for row in database.answer_on_file(document, result)[1]
    ] == result.labels.tolist()


def test_accented_categories_in_any_case(database, tmp_path, write_csv, opened):
    towns = ["Évry", "évry", "Évry\xa0", "ЛИДА", "лида", "Лида", "Köln", "KÖLN", "Köln"] * 9
    sizes = np.random.default_rng(0).normal(size=len(towns)).round(2)
    path = write_csv(tmp_path / "towns.csv", [["Town", "x"], *zip(towns, sizes, strict=True)])
    document = opened(path).with_preparation(columns=("Town",)).with_settings(k=3)
    result = document.run()
    assert result.sizes.tolist() == [27] * 3
    _, rows = database.answer_on_file(document, result)
    assert [row[-1] for row in rows] == result.labels.tolist()
    _, new = database.answer(
        database.query(document, result), "towns", ["Town"], [["ÉVRY"], ["köln"]]
    )
    assert [row[-1] for row in new] == result.labels[[0, 6]].tolist()


@pytest.mark.parametrize("missing", ["estimate", "skip", "median"])
def test_what_is_read_as_a_gap_is_one_in_the_query(database, tmp_path, write_csv, opened, missing):
    rows = np.random.default_rng(0).normal([40, 500], [8, 90], (90, 2)).round(1)
    rows[3, 0], rows[7, 1], rows[11, 1] = -99, 512_000, 777
    path = write_csv(tmp_path / "shop.csv", [["Age", "Spend"], *rows])
    document = opened(path, missing_in={"Spend": ("777",)}).with_preparation(missing=missing)
    result = document.run()
    table = result.features.table
    assert np.flatnonzero(table["Age"].gaps | table["Spend"].gaps).tolist() == [3, 7, 11]
    _, labeled = database.answer_on_file(document, result)
    assert [row[-1] for row in labeled] == result.labels.tolist()


def test_awkward_names_stay_text(database, awkward):
    document, result = awkward
    columns, rows = database.answer_on_file(document, result)
    assert columns == [*document.dataset.source.names, "cluster", "cluster_name", "gaps_estimated"]
    assert [row[-3:-1] for row in rows] == [(j, document.names[j].text) for j in result.labels]


def test_a_column_named_cluster_is_kept_apart(database):
    points = np.random.default_rng(0).normal(size=(30, 2))
    document, result = of_numbers(points, 2, ["Cluster", "distance"])
    names = document.dataset.source.names
    columns, rows = database.answer(
        database.query(document, result), "points", names, points.tolist()
    )
    assert columns == ["Cluster", "distance", "new_cluster"]
    assert [row[-1] for row in rows] == result.labels.tolist()


@pytest.mark.parametrize(("columns", "k"), [(1200, 3), (2, 600)])
def test_many_columns_or_clusters(database, columns, k):
    room = 300 if database.name == "duckdb" else database.dialect.most_columns - 10  # it is slow
    columns = min(columns, room)
    points = np.random.default_rng(0).integers(100, size=(k + 20, columns)).astype(float)
    document, result = of_numbers(points, k)
    query = database.query(document, result)
    names = document.dataset.source.names
    small = dict.fromkeys(names, "SMALLINT")  # or no row would fit a page of PostgreSQL's
    rows = points[:8].astype(int).tolist()
    rows[0][0] = None
    expected = result.predict(pl.DataFrame(rows, names, orient="row"), force=True)
    _, labeled = database.answer(query, "points", names, rows, small)
    assert [row[columns] for row in labeled] == expected.tolist()
    assert len(query) < 40 * (k + 30) * (columns + 1)


def test_refusals(shop, opened, data):
    dates = opened(data / "customers.csv").with_preparation(columns=("Age", "Signup"))
    for document, why in (shop.with_algorithm("gmm"), "such as k-means"), (dates, "holds dates"):
        with pytest.raises(Refusal, match=why):
            as_sql(document, document.run())


@pytest.mark.parametrize(
    ("algorithm", "metric", "components"),
    [
        ("kmeans", "cosine", 0),
        ("kmeans", "cosine", 3),
        *(("kmedoids", metric, 0) for metric in ("euclidean", "manhattan", "cosine", "gower")),
    ],
)
def test_the_query_measures_as_the_run_did(database, shop, algorithm, metric, components):
    columns = "Age", "Spend", "Visits", "Zone"
    document = shop.with_preparation(columns=columns, components=components)
    document = document.adopting(algorithm, {"k": 4, "metric": metric})
    result = document.run().numbered([2, 0, 3, 1])
    assert [
        row[5] for row in database.answer_on_file(document, result)[1]
    ] == result.labels.tolist()


def test_a_distance_that_sql_cannot_measure_is_refused(shop):
    document = shop.with_preparation(components=2).adopting("kmedoids", {"metric": "manhattan"})
    with pytest.raises(Refusal, match="manhattan distance on components"):
        as_sql(document, document.run())


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "gower"])
def test_rounding_decides_no_tie_between_medoids(database, metric):
    ratings = np.random.default_rng(0).integers(1, 8, (400, 6)).astype(float)
    document = of_numbers(ratings, 4)[0].with_preparation(scale="minmax")
    document = document.adopting("kmedoids", {"k": 4, "metric": metric})
    result, names = document.run(), document.dataset.source.names
    rows = database.answer(database.query(document, result), "points", names, ratings.tolist())[1]
    assert [row[len(names)] for row in rows] == result.labels.tolist()


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "gower"])
@pytest.mark.parametrize(
    "columns", [("Age", "Spend", "Visits", "Zone", "Channel"), ("Zone", "Visits", "Age")]
)
def test_gaps_that_only_new_rows_have(database, shop, metric, columns):
    table = shop.dataset.source
    gaps = np.flatnonzero(np.any([column.gaps for column in table.columns], axis=0))
    document = shop.with_dataset(shop.dataset.removing(gaps)).with_preparation(columns=columns)
    document = document.adopting("kmedoids", {"k": 6, "metric": metric})
    result, random = document.run(), np.random.default_rng(0)
    values = [range(20, 60), range(30, 600), range(1, 5), ["east", "West", "unheard of"], [1, 2, 3]]
    rows = [
        [None if random.random() < 0.3 else own[random.integers(len(own))] for own in values]
        for _ in range(400)
    ]
    expected = result.predict(pl.DataFrame(rows, table.names, orient="row"))
    names, labeled = database.answer(database.query(document, result), "shop", table.names, rows)
    assert (result.estimated, names[-2:]) == (0, ["cluster", "gaps_estimated"])
    assert [row[-2] for row in labeled] == expected.tolist()
    present = [sum(row[table.names.index(name)] is not None for name in columns) for row in rows]
    assert np.array_equal(expected.mask, 2 * np.array(present) <= len(columns))
    marks = np.ma.array(len(columns) - np.array(present), mask=expected.mask)
    assert [row[-1] for row in labeled] == marks.tolist()


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "gower"])
@pytest.mark.parametrize("questions", [1, 20])
def test_a_survey_with_lists_fits_the_parser(
    database, tmp_path, write_csv, opened, metric, questions
):
    random, ways = np.random.default_rng(0), ["Email", "Phone", "Shop", "Web"]

    def answers():
        chosen = ";".join(random.permutation(ways)[: random.integers(4)])
        return [*random.choice(["Never", "Rarely", "Sometimes", "Often", "Always", ""], 2), chosen]

    names = [f"{name}{at}" for at in range(questions) for name in ("Buys", "Asks", "Ways")]
    rows = [[cell for _ in range(questions) for cell in answers()] for _ in range(60)]
    document = opened(write_csv(tmp_path / "survey.csv", [names, *rows]))
    document = document.with_preparation(columns=tuple(names))
    document = document.adopting("kmedoids", {"k": 3, "metric": metric})
    result = document.run()
    assert len(result.features.encoder.columns) == 6 * questions
    labeled = database.answer_on_file(document, result)[1]
    assert [row[len(names)] for row in labeled] == result.labels.tolist()
    assert as_sql(document, result).count("';email;'") == questions


@pytest.mark.parametrize(("scales", "left_out"), [(["Buys", "Asks"], [0]), ([], [])])
def test_a_blank_respondent_is_left_out_unless_all_are_ticks(
    database, tmp_path, write_csv, opened, scales, left_out
):
    random, ways = np.random.default_rng(0), ["Email", "Phone", "Shop", "Web"]
    rows = [["", "", "", "", "", ""], ["", "", "", "x", "", ""], ["", "", "", "", "", "Web"]]
    rows += [["Often", "", "", "", "", ""]]
    for _ in range(60):
        often = random.choice(["Never", "Rarely", "Sometimes", "Often", "Always"], 2)
        chosen = ";".join(random.permutation(ways)[: random.integers(4)])
        rows.append([*often, *random.choice(["x", ""], 3), chosen])
    names = ["ID", "Buys", "Asks", "Car", "Bike", "Bus", "Ways"]
    path = write_csv(tmp_path / "s.csv", [names, *([f"R{at}", *r] for at, r in enumerate(rows))])
    document = opened(path).with_preparation(columns=(*scales, *names[3:])).with_settings(k=3)
    result = document.run()
    assert np.flatnonzero(np.ma.getmaskarray(result.labels)).tolist() == left_out
    assert result.predict(path).tolist() == result.labels.tolist()
    assert [
        row[7] for row in database.answer_on_file(document, result)[1]
    ] == result.labels.tolist()
