from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from command_lines import arguments_of

import clusterlab
from clusterlab.base.errors import Refusal
from clusterlab.cli import main
from clusterlab.document.document import Document
from clusterlab.document.project import Project
from clusterlab.document.storage.project_file import open_project, save_project
from clusterlab.export.copied_code import as_command
from clusterlab.export.report.facts import source_facts
from clusterlab.tables.import_options import AUTOMATIC, ImportOptions
from clusterlab.tables.locate import table_builder
from clusterlab.tables.sources import as_table
from clusterlab.tables.table import Kind

ROWS = 120
NUMBERS = ["ID", "Zip", "Member", "Rare", "Region", "Year", "lastpage", "Note", "Same", "Age"]
WORDS = ["Walks", "Town", "Joined"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    rng, rows = np.random.default_rng(0), np.arange(ROWS)
    columns = {
        "ID": rows + 1,
        "Zip": rng.choice(["007", "7", "0420"], ROWS),
        "Member": rng.integers(0, 2, ROWS),
        "Rare": 1 * (rows == 5),
        "Age": np.where(rows == 9, 999, rng.integers(20, 70, ROWS)),
        "Region": rng.choice([1, 2, 10], ROWS),
        "Spend": rng.normal(500, 90, ROWS).round(2),
        "Year": rng.integers(2001, 2020, ROWS),
        "Height": rng.normal(170, 9, ROWS).round(1),
        "lastpage": rng.integers(3, 9, ROWS),
        "Note": [f"call {chr(65 + at % 26)}" if at % 3 else str(at % 17 or -999) for at in rows],
        "Same": [4] * ROWS,
        "Walks": rng.choice(["Never", "Rarely", "Sometimes", "Often", "Always"], ROWS),
        "Town": rng.choice(["Bonn", "Kiel", "Ulm"], ROWS),
        "Joined": [f"2024-03-{day:02}" for day in rng.integers(1, 29, ROWS)],
    }
    pl.DataFrame(columns).write_csv(path := tmp_path_factory.mktemp("kinds") / "people.csv")
    return path


def reading(document):
    return [
        (c.kind, c.reason, c.answers, c.gaps.tolist(), c.values is None or c.values.tobytes())
        for c in document.dataset.source.columns
    ]


@pytest.mark.parametrize(
    ("name", "kind", "option"),
    [(name, Kind.NUMBER, "measurements") for name in NUMBERS]
    + [(name, Kind.CATEGORY, "categories") for name in NUMBERS + WORDS],
)
def test_a_chosen_kind_is_an_import_option_and_can_be_taken_back(path, opened, name, kind, option):
    first = opened(path)
    chosen = first.with_kinds([name], kind)
    table = chosen.dataset.source
    assert (table[name].kind, bool(table[name].reason)) == (kind, kind is Kind.CATEGORY)
    assert table.options == {option: [name]}
    assert reading(chosen) == reading(opened(path, **table.options))
    back = chosen.with_kinds([name], None)
    assert (reading(back), back.dataset.source.options) == (reading(first), {})
    result = chosen.with_preparation(columns=("Spend", "Height", name)).run()
    for rows in path, pl.read_csv(path, infer_schema=False):
        assert result.predict(rows).tolist() == result.labels.tolist()


def test_words_among_numbers_are_gaps_and_so_are_codes(path, opened):
    table = opened(path, measurements=["Note", "Rare"]).dataset.source
    note = table["Note"]
    assert note.values[[3, 6]].tolist() == [3, 6]
    assert (len(note.unparsed), note.extremes.values.tolist()) == (80, [-999] * 3)
    assert table["Rare"].values.sum() == 1


@pytest.mark.parametrize("name", WORDS)
def test_a_column_with_no_number_is_refused(path, opened, name):
    with pytest.raises(Refusal, match=f'"{name}" holds (no numbers|dates)'):
        opened(path).with_kinds(["Year", name], Kind.NUMBER)
    with pytest.raises(Refusal, match=f'"{name}" holds'):
        clusterlab.cluster(pl.read_csv(path, try_parse_dates=True), measurements=[name])


def test_new_rows_need_no_number_in_such_a_column(path):
    result = clusterlab.cluster(path, measurements="Note", columns=["Spend", "Height", "Note"])
    rows = pl.read_csv(path, infer_schema=False)[1:3]
    assert result.predict(rows).tolist() == result.labels[1:3].tolist()


def test_codes_go_by_value_but_ids_as_they_are_written(path):
    result = clusterlab.cluster(path, categories=["Age", "Zip"], columns=["Age", "Zip"])
    ages, zips = result.features.encoder.parts
    assert (ages.by_value, ages.levels[-1], zips.levels) == (True, "999", ("007", "0420", "7"))


@pytest.mark.parametrize("dtype", [pl.Duration, pl.Date, pl.Time, pl.Boolean])
def test_typed_columns_can_be_categories(dtype):
    frame = pl.DataFrame({"a": pl.Series([0, 10**9 if dtype == pl.Time else 1] * 9).cast(dtype)})
    result = clusterlab.cluster(frame, k=2, categories=["a"])
    assert result.sizes.tolist() == [9, 9]
    assert result.predict(frame).tolist() == result.labels.tolist()


def test_too_many_categories_are_refused():
    frame = pl.DataFrame({"a": np.sqrt(np.arange(1001)), "b": [f"x{at}" for at in range(1001)]})
    for name in frame.columns:
        with pytest.raises(Refusal, match=f'"{name}" has 1,001 different values'):
            clusterlab.cluster(frame, categories=[name])


def test_a_column_has_one_kind(path, opened):
    for other in {"categories": ["a"]}, {"levels": {"a": ["x", "y"]}}:
        with pytest.raises(Refusal, match=r'"a" cannot be both .* and numbers'):
            ImportOptions(measurements=["a"], **other)
    first = opened(path)
    scale = first.with_kinds(["Region"], Kind.NUMBER).with_levels(["Region"], ["10", "2", "1"], ())
    assert list(scale.dataset.source.options) == ["levels"]
    numbers = scale.with_kinds(["Region"], Kind.NUMBER)
    assert reading(numbers) == reading(opened(path, measurements=["Region"]))
    assert reading(numbers.with_kinds(["Region"], None)) == reading(first)


def test_ticks_stay_and_a_number_gets_one(path, opened):
    document = opened(path).with_preparation(columns=("Age", "Spend"), weights={"Age": 2})
    placed = document.with_placed([[30, 400], [60, 600]])
    categories = placed.with_kinds(["Age", "Height"], Kind.CATEGORY)
    assert (categories.preparation, categories.placed) == (document.preparation, ())
    numbers = categories.with_kinds(["Height", "Year"], Kind.NUMBER)
    assert numbers.preparation.columns == ("Age", "Spend", "Year", "Height")
    assert numbers.with_kinds(["Year", "Age"], None).preparation == numbers.preparation


def test_missing_codes_for_several_columns_keep_their_kinds(path, opened):
    names = ["Age", "Region", "Year", "Note", "Walks", "Town"]
    chosen = opened(path, measurements=["Year", "Note"], categories=["Region"])
    coded = chosen.with_missing_codes(names, ["10", "2010", "40", "Never", "Ulm"])
    table = coded.dataset.source
    assert all(table[name].gaps.sum() > chosen.dataset.source[name].gaps.sum() for name in names)
    assert reading(coded) == reading(opened(path, **table.options))
    plain = opened(path, missing_in=table.options["missing_in"])
    assert reading(coded.with_kinds(names, None)) == reading(plain)


def test_the_choice_reaches_the_command_the_report_and_a_project(
    path, opened, tmp_path, monkeypatch, labels_in
):
    document = opened(path).with_kinds(["Note", "lastpage"], Kind.NUMBER)
    result = document.run()
    assert dict(source_facts(document.dataset))["Measurements"] == "Note and lastpage"
    monkeypatch.chdir(tmp_path)
    assert main(arguments_of(as_command(document, result))) == 0
    assert labels_in(tmp_path / "people_labels.csv") == result.row_labels.tolist()
    save_project(saved := tmp_path / "kinds.clusterlab", Project(document, result))
    again = open_project(saved).document
    assert reading(again) == reading(document)
    assert reading(again.with_kinds(["Note", "lastpage"], None)) == reading(opened(path))


def test_categories_that_do_not_remember_their_reading_are_read_again(path, opened):
    document = opened(path, categories=["Age", "Walks"])
    table = document.dataset.source
    table = table.with_columns(replace(column, detected=None) for column in table.columns)
    older = document.with_dataset(replace(document.dataset, source=table))
    assert reading(older.with_kinds(["Age", "Walks"], None)) == reading(opened(path))


def test_many_columns_are_read_together(monkeypatch):
    frame = pl.DataFrame({f"c{at}": ["1", "2", "a", "b", "c"] * 4 for at in range(60)})
    document, reads = Document.of_table(as_table(frame, AUTOMATIC)), []
    read = table_builder.read_columns
    monkeypatch.setattr(table_builder, "read_columns", lambda *own: reads.append(1) or read(*own))
    assert len(document.with_kinds(frame.columns, Kind.NUMBER).dataset.source.measurements) == 60
    assert len(reads) == 1
