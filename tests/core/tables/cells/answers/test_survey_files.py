"""A survey as each tool exports it, from the file to new rows, copied code and SQL."""

import numpy as np
import polars as pl
import pytest
from command_lines import arguments_of
from sklearn.metrics import adjusted_rand_score

import clusterlab
from clusterlab.analysis.profiles.cluster_profiles import describe
from clusterlab.base.errors import Refusal
from clusterlab.cli import main
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import open_project, save_project
from clusterlab.export.copied_code import as_command, as_python
from clusterlab.tables.answer_forms import Choices, Scale, Tick
from clusterlab.tables.table import Kind

AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
ITEMS = ["Price matters", "I plan ahead", "I like brands", "I read reviews", "I hurry", "I browse"]
WAYS = ["Email", "Phone", "Post", "Social media (Facebook, X)"]
HEATING = ["None", "Gas", "Électrique"]
ROWS = 150
TRUTH = np.arange(ROWS) % 3


def people(seed=0):
    """For each: the ratings, the ways that are ticked, and a category."""
    random = np.random.default_rng(seed)
    means = np.array([[0, 0, 4, 4, 2, 1], [4, 3, 0, 2, 0, 4], [2, 4, 4, 0, 4, 0]])[TRUTH]
    scores = (means + random.normal(size=means.shape) * 0.7).round().clip(0, 4).astype(int)
    ratings = np.array(AGREE, object)[scores]
    ratings[random.random(ratings.shape) < 0.03] = "Don't know"
    ticked = random.random((ROWS, 4)) < np.where(np.arange(4) == TRUTH[:, None], 0.95, 0.1)
    return zip(ratings, np.where(ticked, WAYS, ""), np.array(HEATING)[TRUTH], strict=True)


def google_forms(seed=0):
    yield ["Timestamp", *(f"Do you agree? [{item}]" for item in ITEMS), "Contact", "Heating"]
    for at, (ratings, ways, heating) in enumerate(people(seed)):
        when = f"3/{at % 28 + 1}/2024 10:{at % 60:02}:11"
        yield [when, *ratings, ", ".join(filter(None, ways)), heating]


def qualtrics(seed=0):
    names = ["Progress", "ResponseId", *(f"Q1_{at + 1}" for at in range(6)), "Q2", "Q3"]
    yield names
    yield ["Progress", "Response ID", *(f"Agree? - {item}" for item in ITEMS), "Contact", "Heating"]
    yield [f'{{"ImportId":"{name}"}}' for name in names]
    for at, (ratings, ways, heating) in enumerate(people(seed)):
        yield [100, f"R_{at}x", *ratings, ",".join(filter(None, ways)), heating]


def survey_monkey(seed=0):
    yield ["Respondent ID", "Do you agree?", *[""] * 5, "Contact", "", "", "", "Heating"]
    yield ["", *ITEMS, *WAYS, "Response"]
    for at, (ratings, ways, heating) in enumerate(people(seed)):
        yield [11_800_000_000 + 7 * at, *ratings, *ways, heating]


@pytest.fixture(params=[google_forms, qualtrics, survey_monkey])
def tool(request):
    return request.param


@pytest.fixture(params=["as read", "reordered", "categories"])
def survey(request, tool, tmp_path, write_csv, opened):
    """With every question clustered, and more clusters than groups, so that any slip shows."""
    document = opened(write_csv(tmp_path / "survey.csv", tool()))
    asked = [column.name for column in document.dataset.source.columns if column.answers]
    if request.param == "reordered":
        levels = ["Agree", "Strongly agree", "-1 = no", "Strongly disagree", "Disagree"]
        document = document.with_levels(asked[:2], levels, ["Neutral"])
    elif request.param == "categories":
        document = document.with_kinds([asked[0]], Kind.CATEGORY)
    columns = (*asked, document.dataset.source.names[-1])
    return document.with_preparation(columns=columns).with_settings(k=7)


def test_the_groups_are_found_with_nothing_set(tool, tmp_path, write_csv):
    result = clusterlab.cluster(write_csv(tmp_path / "survey.csv", tool()), k=3)
    read = [type(column.answers) for column in result.features.table.columns if column.answers]
    assert read == [Scale] * 6 + ([Tick] * 4 if tool is survey_monkey else [Choices])
    assert adjusted_rand_score(TRUTH, result.row_labels) > 0.95
    table = describe(result).table
    (email,) = (line for line in table.lines if line.name.endswith("Email"))
    assert email.answer == "yes"
    assert [table.mark(email, cluster) for cluster in range(3)].count("▲") == 1


def test_a_row_alone_gets_the_label_that_it_had(survey):
    result, table = survey.run(), survey.dataset.source
    frame = pl.DataFrame([column.cells for column in table.columns])
    labels = [result.predict(frame[row]).data[0] for row in range(12)]
    assert labels == result.row_labels[:12].tolist()


def test_a_project_labels_and_exports_the_words(survey, tmp_path, labels_in, read_csv):
    result, table = survey.run(), survey.dataset.source
    save_project(tmp_path / "p.clusterlab", Project(survey, result))
    again = open_project(tmp_path / "p.clusterlab").document.dataset.source
    assert [c.answers for c in again.columns] == [c.answers for c in table.columns]
    out = tmp_path / "out.csv"
    assert (
        main(["predict", str(tmp_path / "p.clusterlab"), str(table.source), "--out", str(out)]) == 0
    )
    assert labels_in(out) == result.row_labels.tolist()
    assert main(["report", str(tmp_path / "p.clusterlab"), "--out", str(tmp_path / "r.html")]) == 0
    assert "Neutral (3), Agree (4), Strongly agree (5)" in (tmp_path / "r.html").read_text("utf-8")
    for column in table.columns:
        assert [row[column.name] or None for row in read_csv(out)] == column.cells.to_list()


def test_copied_code_gives_the_same_labels(survey, tmp_path, monkeypatch, labels_in):
    result, names = survey.run(), {}
    exec(as_python(survey, result), names)
    assert names["labels"].data.tolist() == result.row_labels.tolist()
    monkeypatch.chdir(tmp_path)
    assert main(arguments_of(as_command(survey, result))) == 0
    assert labels_in(tmp_path / "survey_labels.csv") == result.row_labels.tolist()


def test_sql_labels_next_months_rows_as_python_does(survey, tool, tmp_path, write_csv, database):
    result, path = survey.run(), write_csv(tmp_path / "next.csv", tool(seed=1))
    labels = database.labels(survey, result, path)
    assert labels == result.predict(path).tolist()


def test_new_rows_may_have_a_level_that_nobody_chose_but_no_other_scale():
    old = pl.DataFrame({"a": AGREE[1:] * 10, "b": AGREE[:0:-1] * 10})
    result = clusterlab.cluster(old, k=2)
    new = pl.DataFrame({"a": ["STRONGLY DISAGREE"], "b": ["strongly_agree"]})
    assert result.predict(new).tolist() == [result.row_labels[0]]
    with pytest.raises(Refusal, match="another scale"):
        result.predict(old.with_columns(a=pl.lit("Often")))


def test_an_array_of_new_rows_holds_the_numbers_of_scales_and_ticks():
    old = pl.DataFrame({"rating": AGREE * 8, "hiking": ["x", None] * 20})
    result = clusterlab.cluster(old, k=4, columns=["rating", "hiking"])
    assert result.predict([[1, 1], [2, 0], [3, 1]]).tolist() == result.row_labels[:3].tolist()


@pytest.fixture
def ratings():
    """A result on words, and the numbers that these stand for."""
    numbers = np.random.default_rng(0).integers(1, 6, (40, 3))
    words = pl.DataFrame(np.array(AGREE)[numbers - 1], ["a", "b", "c"])
    return clusterlab.cluster(words, k=4, missing_codes=["9"]), numbers


def test_an_array_must_keep_to_the_scale(ratings):
    result, numbers = ratings
    assert result.predict(numbers).tolist() == result.labels.tolist()
    for rows in numbers * 20, numbers[:1] * 20, numbers - 3:
        with pytest.raises(Refusal, match="count from 1 to 5"):
            result.predict(rows)
    forced = result.label_points(result.features.encoder.encode(numbers * 20.0))
    assert result.predict(numbers * 20, force=True).tolist() == forced.tolist()
    assert result.predict([[9, 9, 9]]).tolist() == [None]
    assert result.predict([[77, 77, 1], *numbers]).tolist() == [None, *result.labels]


def test_force_takes_bare_numbers_as_a_scales_values(ratings, tmp_path, write_csv):
    result, numbers = ratings
    frame = pl.DataFrame(numbers, ["a", "b", "c"])
    for rows in frame, frame.cast(float), write_csv(tmp_path / "n.csv", ["abc", *numbers]):
        with pytest.raises(Refusal, match="--force"):
            result.predict(rows)
        assert result.predict(rows, force=True).tolist() == result.labels.tolist()
    mixed = pl.DataFrame({"a": ["Agree", "9"], "b": ["2", "Often"], "c": ["5", "1"]})
    assert result.predict(mixed, force=True).tolist() == [*result.predict([[4, 2, 5]]), None]


def test_with_plain_words_new_rows_are_read_as_plainly():
    rows = pl.DataFrame({"pain": ["None", "Mild", "Moderate", "Severe"] * 10})
    result = clusterlab.cluster(rows, k=3, plain_words=True)
    assert result.predict(rows).tolist() == result.labels.tolist()
    assert result.left_out == 10
