"""A second file may write the same quantity in another way."""

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from clusterlab.base.errors import Refusal
from clusterlab.document.dataset import Dataset
from clusterlab.document.project import Project
from clusterlab.export.labeled_file import label_file
from clusterlab.export.sql.query import nearest_center_query
from clusterlab.results.unit_check import SameUnits
from clusterlab.tables.reading import read_text

DISCOUNTS = [7, 41, 9, 38, 12, 44, 8, 40, 11, 39, 10, 42]
FORMS = ["signs.csv", "points.csv", "fractions.parquet", "stored.xlsx", "partly typed.xlsx"]


def column_of(*cells):
    return read_text("x,y\n" + "".join(f"{cell},a\n" for cell in cells))


@pytest.fixture(scope="module")
def folder(tmp_path_factory, write_csv):
    folder = tmp_path_factory.mktemp("discounts")
    write_csv(folder / "signs.csv", [["Discount"], *([f"{cell}%"] for cell in DISCOUNTS)])
    write_csv(folder / "points.csv", [["Discount"], *([cell] for cell in DISCOUNTS)])
    fractions = [cell / 100 for cell in DISCOUNTS]
    pl.DataFrame({"Discount": fractions}).write_parquet(folder / "fractions.parquet")
    for name, cells in [("stored", fractions), ("partly typed", ["7%", *fractions[1:]])]:
        with xlsxwriter.Workbook(folder / f"{name}.xlsx") as book:
            percent = book.add_format({"num_format": "0%"})
            book.add_worksheet().write_column(0, 0, ["Discount", *cells], percent)
    return folder


@pytest.mark.parametrize(
    ("first", "second"),
    [pair for form in FORMS[1:] for pair in [("signs.csv", form), (form, "signs.csv")]],
)
def test_percentages_get_the_same_labels_in_any_form(
    folder, opened, labels_in, tmp_path, first, second
):
    document = opened(folder / first).with_settings(k=2)
    done = label_file(Project(document, document.run()), folder / second, tmp_path / "out.csv")
    assert labels_in(tmp_path / "out.csv") in ([0, 1] * 6, [1, 0] * 6)
    assert labels_in(tmp_path / "out.csv") == document.run().row_labels.tolist()
    assert ("24% is 0.24" in " ".join(done.notes)) == ("points.csv" not in (first, second))


def test_the_first_batch_with_numbers_settles_the_factor():
    units = SameUnits(column_of("1%", "20%", "10%", "90%"), ["x"])
    batches = [column_of(0, 0), column_of(0.15, 0.2), column_of(1, 1), column_of("1%", "2%")]
    values = [units.applied_to(batch)["x"].values.tolist() for batch in batches]
    assert values == [[0, 0], [15, 20], [100, 100], [1, 2]]


def test_numbers_that_fit_either_way_are_refused():
    units = SameUnits(column_of("1%", "20%", "10%", "90%"), ["x"])
    with pytest.raises(Refusal, match=r'"x".*1% or 100%. Write them with the sign'):
        units.applied_to(column_of(1, 1))


def test_another_unit_is_refused():
    units = SameUnits(column_of("60 kg", "80 kg"), ["x"])
    with pytest.raises(Refusal, match='"x" is in lb here, but in kg'):
        units.check(column_of("130 lb", "170 lb"))
    units.check(column_of("61 KG", "79 KG"))
    assert units.applied_to(column_of("61 KG", "79 KG"))["x"].values.tolist() == [61, 79]
    assert units.applied_to(column_of(61, 79))["x"].values.tolist() == [61, 79]


def test_a_moved_percentage_keeps_its_sign():
    dataset = Dataset(column_of("24%", "18%", "40%"))
    moved = dataset.moving(np.array([1]), ["x"], np.array([[0.3]])).table()
    assert moved["x"].cells.to_list() == ["24%", "0.3%", "40%"]


@pytest.mark.parametrize(("form", "said"), [("signs.csv", True), ("stored.xlsx", False)])
def test_the_query_says_how_percentages_are_held(folder, opened, form, said):
    result = opened(folder / form).with_settings(k=2).run()
    assert ("must hold 24." in nearest_center_query(result)) == said
