"""The files of SPSS, Stata and SAS."""

import datetime
from functools import partial

import pandas as pd
import polars as pl
import pyreadstat
import pytest

from clusterlab.base.errors import Refusal
from clusterlab.tables.formats import statistical
from clusterlab.tables.formats.value_labels import Variable, meaning_of
from clusterlab.tables.import_options import Ambiguous, ImportOptions
from clusterlab.tables.reading import read_batches, read_table
from clusterlab.tables.table import Kind

PLAIN = pl.DataFrame({"X": [1.5, None, 4], "Y": [2.0, 5, 3], "NAME": ["a", "", "c"]})
AGREEMENT = {1: "Strongly disagree", 2: "Disagree", 3: "Neither", 4: "Agree", 5: "Strongly agree"}
WRITERS = {
    "sav": pyreadstat.write_sav,
    "zsav": partial(pyreadstat.write_sav, compress=True),
    "por": pyreadstat.write_por,
    "dta": pyreadstat.write_dta,
    "old dta": partial(pyreadstat.write_dta, version=10),
    "xpt": pyreadstat.write_xport,
    "sas7bdat": pyreadstat.write_sas7bdat,
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "données"


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_each_format_is_known_by_its_content(path, numbers, write):
    write(PLAIN, path)
    table = read_table(path)
    assert numbers(table) == {"X": [1.5, None, 4], "Y": [2, 5, 3]}
    assert table["NAME"].cells.to_list() == ["a", None, "c"]


@pytest.mark.parametrize("kind", ["sav", "zsav", "dta", "old dta", "por", "sas7bdat"])
def test_a_file_that_is_cut_short_is_refused(path, kind):
    WRITERS[kind](pl.concat([PLAIN] * 200), path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(Refusal, match="file is damaged"):
        read_table(path)


def test_an_spss_survey(path, numbers):
    day = datetime.date(1970, 1, 2)
    answers = {
        "q1": [1.0, 2, 4, 5, 8, 3],
        "area": [1.0, 2, 3, 9, 2, 1],
        "age": [25.0, 31, 997, 89, 47, -1],
        "seen": [day, day + datetime.timedelta(2)] * 3,
    }
    pyreadstat.write_sav(
        pl.DataFrame(answers),
        path,
        column_labels={"q1": "The staff are kind"},
        variable_value_labels={
            "q1": AGREEMENT | {8: "Don't know"},
            "area": {1: "1 room", 2: "2 rooms", 3: "A house", 9: "Withheld"},
            "age": {89: "89 or older"},
        },
        missing_ranges={"area": [9], "age": [-1, {"lo": 990, "hi": 999}]},
        variable_measure={"q1": "nominal"},
    )
    table = read_table(path)
    assert numbers(table) == {
        "q1": [1, 2, 4, 5, None, 3],
        "age": [25, 31, None, 89, 47, None],
        "seen": [1, 3] * 3,
    }
    assert table.measurements == ("q1", "age")
    area = table["area"]
    assert area.cells.to_list()[:4] == ["1 room", "2 rooms", "A house", "Withheld"]
    assert (area.kind, area.gaps.nonzero()[0].tolist()) == (Kind.CATEGORY, [3])
    assert table["age"].cells.to_list() == [25, 31, 997, 89, 47, -1]
    assert table.options["missing_in"]["age"] == ["-1", "997"]
    assert '"age" (-1 and 997)' in table.notes[0]
    assert table["q1"].description == "The staff are kind"
    more = read_table(path, ImportOptions(missing_in={"age": ("25",)}))
    assert numbers(more)["age"] == [None, 31, None, 89, 47, None]


def test_a_stata_file(path, numbers):
    columns = {"x": pd.Series([1.1, None, 2.3], dtype="float32"), "sex": [1, 2, 1]}
    pd.DataFrame(columns).to_stata(path, write_index=False, value_labels={"sex": {1: "M", 2: "F"}})
    table = read_table(path)
    assert numbers(table) == {"x": [1.1, None, 2.3]}
    assert table["sex"].cells.to_list() == ["M", "F", "M"]


def test_new_rows_stay_numbers_though_all_their_values_have_labels(path):
    labels = {"children": {0: "None at home", 8: "Eight or more"}}
    pyreadstat.write_sav(pl.DataFrame({"children": [0.0, 8]}), path, variable_value_labels=labels)
    (batch,) = read_batches(path, ImportOptions(), ["children"])
    assert batch["children"].values.tolist() == [0, 8]


def test_statas_lettered_missing_values_are_gaps(path, numbers):
    pyreadstat.write_dta(
        pd.DataFrame({"x": [1.5, "a", 4.0]}),
        path,
        missing_user_values={"x": ["a"]},
        variable_value_labels={"x": {"a": "Refused"}},
    )
    assert numbers(read_table(path)) == {"x": [1.5, None, 4]}


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("copies", [4, 5])
def test_long_files_are_read_in_parts(path, monkeypatch, kind, copies):
    monkeypatch.setattr(statistical, "_CELLS_AT_ONCE", 12)
    monkeypatch.setattr(statistical.isolated, "call", lambda load, *args, **_: load(*args))
    WRITERS[kind](pl.concat([PLAIN] * copies), path)
    assert read_table(path)["Y"].values.tolist() == [2, 5, 3] * copies


@pytest.mark.parametrize(
    ("labels", "ordinal", "shown"),
    [
        ({1: "Not at all", 3: "Completely"}, False, [1, 2, 3]),
        ({1: "sehr gut", 2: "gut", 3: "schlecht"}, False, [1, 2, 3]),
        ({1: "Primary", 2: "Secondary", 3: "College"}, True, [1, 2, 3]),
        ({1: "North", 2: "South", 3: "High Plains"}, False, ["North", "South", "High Plains"]),
        ({1: "Bus", 2: "Other", 3: "Other"}, False, ["Bus", "Other (2)", "Other (3)"]),
        ({1: "Yes", 2: "No", 3: "Don't know"}, True, ["Yes", "No", "Don't know"]),
    ],
)
def test_ratings_stay_numbers_and_groups_get_names(labels, ordinal, shown):
    variable = Variable(pl.Series([1, 2, 3]), labels=labels, ordinal=ordinal)
    assert meaning_of(variable).cells.to_list() == shown


def test_text_in_another_encoding_asks_for_it(path):
    pyreadstat.write_sav(pl.DataFrame({"town": ["Bern", "Basel"], "size": [1.5, 2]}), path)
    path.write_bytes(path.read_bytes().replace(b"Basel", "Düren".encode("cp1252")))
    with pytest.raises(Ambiguous, match="--encoding") as caught:
        read_table(path)
    assert caught.value.option == "encoding"
    assert read_table(path, ImportOptions(encoding="cp1252"))["town"].cells[1] == "Düren"
