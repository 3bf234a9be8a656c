"""New rows get what the clustered ones got, or are refused."""

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from clusterlab.base.errors import Refusal
from clusterlab.document.project import Project
from clusterlab.export.labeled_file import label_file
from clusterlab.results.scale_check import OtherUnits
from clusterlab.tables.import_options import ImportOptions
from clusterlab.tables.reading import from_frame


def customers(rows=90, **changes):
    random = np.random.default_rng(rows)
    centers = np.array([[25, 400, 160], [45, 2500, 170], [68, 1300, 185]])[np.arange(rows) % 3]
    values = (centers + random.normal(size=(rows, 3)) * [2, 90, 3]).round(1)
    columns = dict(zip(["age", "spend", "height"], values.T, strict=True))
    return pl.DataFrame(columns | {name: change(columns[name]) for name, change in changes.items()})


def with_cells(*cells):
    return lambda values: [*map(str, cells), *map(str, values[len(cells) :])]


def signed(form):
    return lambda values: [form.format(value) for value in values]


def skipping(document):
    """So that a row's label tells whether it has a gap."""
    return document.with_preparation(missing="skip")


@pytest.fixture
def label(tmp_path, opened, labels_in):
    """Cluster `old`, label `new`, and give the labels and the notes."""

    def label(old, new, change=lambda document: document, force=False, **options):
        old.write_csv(tmp_path / "old.csv")
        new.write_csv(tmp_path / "new.csv")
        document = change(opened(tmp_path / "old.csv", **options).with_settings(k=3))
        project, out = Project(document, document.run()), tmp_path / "out.csv"
        done = label_file(project, tmp_path / "new.csv", out, ImportOptions(), force)
        return labels_in(out), " ".join(done.notes)

    return label


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("spend", lambda values: values * 100),
        ("spend", lambda values: values / 1000),
        ("spend", lambda values: np.r_[values[:24] / 1000, values[24:]]),
        ("height", lambda values: values / 2.54),
        ("age", lambda values: values * 12),
    ],
)
def test_another_scale_is_refused_unless_forced(label, tmp_path, name, change):
    with pytest.raises(OtherUnits, match=f'"{name}" is on another scale'):
        label(customers(), customers(60, **{name: change}))
    assert not (tmp_path / "out.csv").exists()
    assert min(label(customers(), customers(60, **{name: change}), force=True)[0]) >= 0


def test_cents_are_told_in_a_long_tail_and_in_a_single_row(label):
    tail = np.random.default_rng(0).lognormal(5, 2, 3000).round(2)
    with pytest.raises(OtherUnits, match="spend"):
        label(customers(3000, spend=lambda _: tail), customers(99, spend=lambda _: tail[:99] * 100))
    with pytest.raises(OtherUnits, match="spend"):
        label(customers(), customers(1, spend=lambda values: values * 100))


@pytest.mark.parametrize("rows", [slice(None), slice(1, None, 3), slice(0, 1)])
def test_drift_and_a_single_segment_pass(label, rows):
    assert min(label(customers(), customers(spend=lambda values: values * 1.3)[rows])[0]) >= 0


def test_a_sorted_stream_is_judged_as_a_whole(label, monkeypatch):
    tail = np.sort(np.random.default_rng(0).lognormal(5, 2.5, 3000).round(2))
    table = customers(3000, spend=lambda _: tail)
    batches = (from_frame(part) for part in table.iter_slices(100))
    monkeypatch.setattr("clusterlab.results.new_rows.read_batches", lambda *_: batches)
    assert len(label(table, table)[0]) == 3000


def test_another_currency_is_refused_but_another_spelling_is_not(label):
    dollars = customers(spend=signed("${:,.2f}"))
    with pytest.raises(OtherUnits, match=r'"spend" is in € here, but in \$'):
        label(dollars, customers(spend=signed("€{:,.2f}")))
    wanted = label(dollars, dollars)[0]
    assert label(dollars, customers(spend=signed("{} USD")))[0] == wanted
    assert label(dollars, customers())[0] == wanted
    assert label(dollars, customers(spend=signed("€{:,.2f}")), force=True)[0] == wanted


def test_unreadable_cells_are_named_though_their_gaps_are_filled(label):
    new = customers(spend=with_cells(410, "see invoice", "tbc"))
    labels, notes = label(customers(), new, lambda d: d.with_preparation(missing="median"))
    assert min(labels) >= 0
    assert 'In "spend", 2 cells are not numbers: row 2 ("see invoice") and row 3' in notes


def test_a_code_or_a_slip_in_new_rows_is_a_gap_however_few_they_are(label):
    new = customers(6, age=with_cells(25, -99), spend=with_cells(400, 2500, 1_300_000))
    labels, notes = label(customers(), new, skipping)
    assert [own < 0 for own in labels] == [False, True, True, False, False, False]
    assert '"age" in row 2 ("-99"); "spend" in row 3 ("1300000")' in notes


def test_the_clustered_file_gets_its_own_labels_again(label, opened, tmp_path):
    table = customers(age=with_cells(999, 999, -99), spend=with_cells(1, 2, 3, 4e6))
    labels, _ = label(table, table)
    assert labels == opened(tmp_path / "old.csv").with_settings(k=3).run().row_labels.tolist()
    assert pl.read_csv(tmp_path / "out.csv")["gaps_estimated"][:5].to_list() == [1, 1, 1, 1, 0]


def test_what_the_user_kept_or_coded_holds_for_new_rows(label):
    table = customers(age=with_cells(999, 999), height=with_cells(170, 170, 150))
    labels, _ = label(table, table, skipping, keep_extremes=["age"], missing_in={"height": [150]})
    assert [own < 0 for own in labels[:4]] == [False, False, True, False]


def test_a_category_value_that_is_new_is_named(label):
    def with_zones(*zones):
        return customers().with_columns(zone=pl.Series(list(zones) * 30))

    def tick(document):
        return document.with_preparation(columns=("age", "zone"))

    old = with_zones("Zürich", "Bern", "Chur")
    labels, notes = label(old, with_zones("Zu\u0308rich", "BERN", "Basel"), tick)
    assert 'In "zone", the clustered rows had no value like that of row 3 ("Basel"), row 6' in notes
    assert labels[::3] == label(old, old, tick)[0][::3]


def workbook(path, *formats):
    table = customers()
    with xlsxwriter.Workbook(path) as book:
        sheet, looks = book.add_worksheet(), [book.add_format({"num_format": f}) for f in formats]
        sheet.write_column(0, 0, ["version", *["1.10"] * 90])
        sheet.write_column(0, 1, ["age", *table["age"]])
        sheet.write(0, 2, "spend")
        for row, amount in enumerate(table["spend"], 1):
            sheet.write(row, 2, amount, looks[row % len(looks)])
    return path


def test_a_workbook_has_its_currency_in_its_formats(tmp_path, opened):
    dollars, euros = "[$$-409]#,##0.00", "#,##0.00 [$€-407]"
    mixed = opened(workbook(tmp_path / "mixed.xlsx", dollars, euros))
    assert mixed.dataset.source["spend"].reason == "mixes $ and €"
    document = opened(workbook(tmp_path / "old.xlsx", dollars, "$0"))
    project, out = Project(document, document.run()), tmp_path / "out.xlsx"
    with pytest.raises(OtherUnits, match=r'"spend" is in € here, but in \$'):
        label_file(project, workbook(tmp_path / "new.xlsx", euros), out)
    label_file(project, workbook(tmp_path / "new.xlsx", dollars), out)
    labeled = opened(out).dataset.source
    assert (labeled["spend"].formats[0], labeled["version"].cells[0]) == (dollars, "1.10")


def test_a_far_segment_of_the_clustered_rows_passes(label):
    spend = np.r_[np.linspace(10, 30, 160), np.linspace(900, 1100, 60)].round(1)
    table = customers(220, spend=lambda _: spend)
    assert min(label(table, table[160:])[0]) >= 0


def test_a_misspelled_column_is_refused(tmp_path, opened):
    customers().write_csv(source := tmp_path / "in.csv")
    project = Project(document := opened(source), document.run())
    with pytest.raises(Refusal, match='no column "spnd"'):
        label_file(project, source, tmp_path / "out.csv", ImportOptions(missing_in={"spnd": [0]}))


def test_a_column_that_names_the_currency_must_agree(label):
    dollars, euros = (customers().with_columns(currency=pl.lit(code)) for code in ("USD", "EUR"))
    assert min(label(dollars, dollars)[0]) >= 0
    with pytest.raises(OtherUnits, match="EUR here, but in USD"):
        label(dollars, euros)
