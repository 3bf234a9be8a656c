"""Steps, splits and merges last: in a project, on a later file, and in copied code."""

import datetime
import re
import sys
from dataclasses import replace

import numpy as np
import pytest
from command_lines import arguments_of

import clusterlab
from clusterlab.base.errors import Refusal
from clusterlab.cli import main
from clusterlab.document.cluster_edits import with_merge, with_split
from clusterlab.document.pins import Pin
from clusterlab.document.project import Project
from clusterlab.document.step_changes import after_steps, with_steps
from clusterlab.document.storage.project_file import open_project, save_project
from clusterlab.export.copied_code import as_command, as_python, as_sql
from clusterlab.export.labels import labeled_rows
from clusterlab.export.report.facts import setting_facts, source_facts
from clusterlab.export.report.write_up import write_up
from clusterlab.tables.formats.delimited import separated_text
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.tables.step_forms import Where
from clusterlab.tables.steps.step_words import with_steps_named, without_quotes
from clusterlab.tables.table import Kind

NAMES = ["customer", "order date", "zone", "amount", "units", "fee", "happy"]
STEPS = {
    "filter": [("where", "zone IN ('East', 'west') AND happy >= 'Disagree' AND NOT amount > 300")],
    "formulas": [
        ("compute", "unit price = amount / units"),
        ("compute", "\"a = b\" = IF(unit price > 20, LN(fee), SUM(fee, units)) + (zone = 'east')"),
        ("where", "unit price BETWEEN 2 AND 200 OR zone LIKE 'n%'"),
    ],
    "days": [("compute", "age = DAYS_SINCE(order date)")],
    "customers": [("where", "units > 0"), ("per", "customer"), ("summary", "shares", "zone")],
    "shares": [("by_row", "shares", "amount", "units", "fee")],
}


def lines(seed=0, rows=600):
    random = np.random.default_rng(seed)
    return [
        [
            f"K-{random.integers(90)}",
            datetime.date(2026, 1, 1) + datetime.timedelta(int(random.integers(300))),
            random.choice(["east", "west", "north", ""], p=[0.4, 0.3, 0.25, 0.05]),
            "" if row % 41 == 0 else round(random.lognormal(4, 0.8), 2),
            int(random.integers(0, 6)),
            round(random.uniform(1, 9), 2),
            random.choice(["Strongly disagree", "Disagree", "Agree", "Strongly agree"]),
        ]
        for row in range(rows)
    ]


@pytest.fixture
def log(tmp_path, write_csv):
    return write_csv(tmp_path / "log.csv", [NAMES, *lines()])


@pytest.fixture
def stepped(log, opened):
    def stepped(name):
        document = opened(log)
        table = with_steps_named(document.dataset.source, STEPS[name])
        return after_steps(document, table).with_settings(k=4)

    return stepped


def edited(document):
    result = document.run().numbered([2, 0, 3, 1])
    document = with_merge(document, result, 0, 1)
    document = with_split(document, result.edited(document.edits), 2)
    return document, result.edited(document.edits)


def filled(labels):
    return np.ma.filled(labels, -2).tolist()


@pytest.mark.parametrize("name", STEPS)
def test_a_project_opens_with_its_steps_and_edits_and_labels_its_file_alike(
    name, stepped, log, tmp_path
):
    document, result = edited(stepped(name))
    save_project(tmp_path / "p.clusterlab", Project(document, result))
    again = open_project(tmp_path / "p.clusterlab")
    assert again.document.dataset.source.steps == document.dataset.source.steps
    assert again.document.edits == document.edits
    assert again.result.row_labels.tolist() == result.row_labels.tolist()
    assert filled(again.result.predict(log)) == result.row_labels.tolist()


@pytest.mark.parametrize("name", STEPS)
def test_a_file_that_comes_in_batches_gets_the_same_labels(name, stepped, log, monkeypatch):
    result = stepped(name).run()
    monkeypatch.setattr("clusterlab.tables.reading.WHOLE_BYTES", 0)
    monkeypatch.setattr(separated_text, "BLOCK_CHARACTERS", 700)
    assert filled(result.predict(log)) == result.row_labels.tolist()


@pytest.mark.parametrize("name", STEPS)
def test_copied_code_repeats_the_steps_and_edits(name, stepped, tmp_path, monkeypatch, labels_in):
    document, result = edited(stepped(name).with_preparation(log=()))
    exec(as_python(document, result), names := {})
    assert filled(names["labels"]) == result.row_labels.tolist()
    monkeypatch.chdir(tmp_path)
    if sys.platform == "win32" and name == "formulas":  # the name "a = b" needs its quotes
        with pytest.raises(Refusal, match="Copy as Python"):
            as_command(document, result)
    else:
        assert main(arguments_of(as_command(document, result))) == 0
        assert labels_in(tmp_path / "log_labels.csv") == result.row_labels.tolist()


@pytest.mark.parametrize(
    ("words", "plain"),
    [
        (("where", """"a b" > 7%`c` OR d = '"e"'"""), """[a b] > 7%[c] OR d = '"e"'"""),
        (("where", '"a [b]" > 1'), '"a [b]" > 1'),
        (("compute", '"a b" = "c d" = 1'), "a b = [c d] = 1"),
        (("compute", '"a=b" = c'), '"a=b" = c'),
    ],
)
def test_a_copied_formula_does_without_double_quotes_where_it_can(words, plain):
    assert without_quotes(words) == (words[0], plain)


@pytest.mark.parametrize("name", ["filter", "formulas"])
def test_sql_has_the_filters_the_formulas_and_a_merge(name, stepped, any_database):
    document = stepped(name)
    result = document.run().numbered([2, 0, 3, 1]).merge(0, 2)
    labels = any_database.labels(document, result)
    assert labels == labeled_rows(document, result).frame()["cluster"].to_list()
    assert 0 < labels.count(None) < len(labels)


@pytest.mark.parametrize(
    ("name", "words"), [("days", "DAYS_SINCE"), ("customers", "One row"), ("shares", "by shares")]
)
def test_sql_names_the_step_that_it_cannot_express(name, words, stepped):
    with pytest.raises(Refusal, match=f"SQL cannot express the step.*{words}"):
        as_sql(document := stepped(name), document.run())


def test_sql_names_a_split(stepped):
    with pytest.raises(Refusal, match="Split cluster 2"):
        as_sql(*edited(stepped("filter")))


def test_the_report_lists_the_steps_and_edits(stepped):
    document, result = edited(stepped("customers"))
    facts = dict([*source_facts(document.dataset), *setting_facts(result)])
    assert facts["Step 2"].startswith("One row for each customer")
    assert facts["By hand"] == "Merged clusters 0 and 1. Split cluster 2 in two"
    assert facts["By hand"] in write_up(document, result).lead


def test_the_report_does_not_grade_what_auto_has_judged(stepped):
    document = stepped("customers").with_verdict("3 clear groups", "Gaps lie between them.")
    assert re.search(
        r"3 clear groups\. Silhouette [\d.]+\.$", write_up(document, document.run()).lead
    )


def test_a_pin_keeps_its_own_steps(stepped, tmp_path):
    first = stepped("customers")
    pin = Pin(1, "all", first, first.run().row_labels)
    second = with_steps(first, (*first.dataset.source.steps, Where("Purchases > 4")))
    save_project(tmp_path / "p.clusterlab", Project(second, pins=(pin,)))
    again = open_project(tmp_path / "p.clusterlab")
    kept = again.pins[0].document
    assert kept.dataset.source.has_rows_of(again.document.dataset.source)
    assert kept.run().row_labels.tolist() == pin.labels.tolist()


def test_a_missing_code_reaches_the_formulas_and_the_filters(stepped):
    document = stepped("formulas").with_missing_codes("units", ["5"])
    table = document.dataset.source
    assert table["unit price"].gaps[table["units"].cells == "5"].all()
    with pytest.raises(Refusal, match="A step has made"):
        document.with_kinds(["unit price"], Kind.CATEGORY)


def test_names_stay_with_their_customers_when_a_filter_takes_some_away(stepped):
    from clusterlab.document.cluster_names import renamed

    document = stepped("customers")
    document = replace(document, names=renamed((), document.run(), 0, "Best"))
    old = document.dataset.source
    fewer = with_steps(document, (Where("customer <> 'K-1'"), *old.steps))
    before = set(old["customer"].cells.filter(document.names[0].members))
    after = set(fewer.dataset.source["customer"].cells.filter(fewer.names[0].members))
    assert fewer.dataset.rows == old.rows - 1
    assert after == before - {"K-1"}


def test_a_later_file_is_judged_by_the_rows_that_the_filter_keeps(tmp_path, write_csv):
    rows = lines()
    in_cents = [[*row[:3], row[3] and row[3] * 1000, *row[4:]] for row in rows]
    mixed = [a if a[2] == "east" else b for a, b in zip(rows, in_cents, strict=True)]
    first = write_csv(tmp_path / "first.csv", [NAMES, *mixed])
    result = clusterlab.cluster(first, where="zone = 'east'", compute={"each": "amount / fee"})
    east = write_csv(tmp_path / "east.csv", [NAMES, *(row for row in rows if row[2] == "east")])
    assert filled(result.predict(east)) == result.row_labels[result.row_labels >= 0].tolist()
    with pytest.raises(Refusal, match='"amount" is on another scale'):
        result.predict(write_csv(tmp_path / "cents.csv", [NAMES, *in_cents]))


def test_an_export_can_be_labeled_again_and_loses_no_cell(stepped, tmp_path, read_csv):
    document = stepped("formulas")
    save_project(tmp_path / "p.clusterlab", Project(document, result := document.run()))
    labeled_rows(document, result).write(tmp_path / "out.csv")
    paths = [str(tmp_path / name) for name in ("p.clusterlab", "out.csv", "again.csv")]
    assert main(["predict", *paths[:2], "--out", paths[2]]) == 0
    rows = read_csv(tmp_path / "again.csv")
    assert [row["cluster"] for row in rows] == [row["source cluster"] for row in rows]
    assert [row["unit price"] for row in rows] == [row["source unit price"] for row in rows]


def test_an_id_may_repeat_outside_the_filter(tmp_path, write_csv):
    rows = [[f"K-{at % 300}", *row[1:]] for at, row in enumerate(lines())]
    rows = [[*row, "old" if at < 300 else "new"] for at, row in enumerate(rows)]
    path = write_csv(tmp_path / "years.csv", [[*NAMES, "wave"], *rows])
    changes = clusterlab.moves(clusterlab.cluster(path, where="wave = 'new'"), path, id="customer")
    assert sum(move["rows"] for move in changes.moves if move["from"] == move["to"]) == 300
    assert (changes.new, changes.lost) == (0, 0)


def customers_of(path):
    return clusterlab.cluster(path, per="customer", k=3)


def test_python_can_drop_the_usual_summaries_as_the_command_can(tmp_path, write_csv):
    path = write_csv(tmp_path / "log.csv", [NAMES, *lines()])

    def summaries(only):
        result = clusterlab.cluster(
            path, per="customer", summaries=[("max", "amount")], summaries_only=only
        )
        return [(own.how, own.of) for own in result.features.table.grouping.summaries]

    assert summaries(True) == [("max", "amount")]
    assert ("count", "") in summaries(False)


def test_a_log_of_the_next_month_is_added_to_the_first(tmp_path, write_csv):
    def log_of(name, first, last):
        days = (datetime.date(2026, 1, 1) + datetime.timedelta(n) for n in (first, last))
        start, end = days
        return write_csv(tmp_path / name, [NAMES, *(r for r in rows if start <= r[1] <= end)])

    rows = lines(rows=4000)
    result = customers_of(log_of("first.csv", 0, 269))
    month, rolled = log_of("month.csv", 270, 299), log_of("rolled.csv", 30, 299)
    assert filled(result.predict(month)) == filled(result.predict(rolled))
    assert "it is added to that" in " ".join(clusterlab.moves(result, month).summary()["notes"])
    with pytest.raises(Refusal, match="about as many days"):
        result.predict(earlier := log_of("earlier.csv", 100, 130))
    assert len(result.predict(earlier, force=True)) > 50


def test_one_customers_lines_are_counted_to_the_first_logs_last_day(log, tmp_path, write_csv):
    result = customers_of(log)
    one = write_csv(tmp_path / "one.csv", [NAMES, *(r for r in lines() if r[0] == "K-0")])
    (batch,) = result.new_rows(one, AUTOMATIC, False).batches()
    name = "Days since last purchase"
    assert batch[name].values[0] == result.features.table[name].values[0] > 0


def test_a_later_files_days_and_months_stand_as_they_did(tmp_path, write_csv):
    def written(name, rows):
        return write_csv(
            tmp_path / name, [NAMES, *([r[0], f"{r[1]:%d/%m/%Y}", *r[2:]] for r in rows)]
        )

    result = clusterlab.cluster(written("first.csv", lines()), where="order date >= '2026-06-01'")
    early = np.array([row[1].day <= 12 for row in lines()])
    later = written("later.csv", [row for row in lines() if row[1].day <= 12])
    assert filled(result.predict(later)) == result.row_labels[early].tolist()


def test_by_shape_a_far_larger_row_keeps_its_label(tmp_path, write_csv):
    sales = np.array([[1, 2, 3], [3, 2, 1]] * 50) * np.random.default_rng(0).uniform(
        9, 11, (100, 3)
    )
    months = ["Jan", "Feb", "Mar"]
    result = clusterlab.cluster(
        write_csv(tmp_path / "a.csv", [months, *sales]), by_row="shape", k=2
    )
    sales[:3] *= 50
    later = write_csv(tmp_path / "b.csv", [months, *sales])
    assert filled(result.predict(later)) == result.labels.tolist()


def test_copied_code_keeps_the_original_columns_beside_a_shape_step(stepped):
    document = stepped("shares").with_preparation(columns=("amount", "fee"))
    exec(as_python(document, result := document.run()), names := {})
    assert filled(names["labels"]) == result.row_labels.tolist()
