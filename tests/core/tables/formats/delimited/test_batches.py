"""Streaming a file gives what reading it whole does."""

import numpy as np
import polars as pl
import pytest

from clusterlab.tables import limits, reading
from clusterlab.tables.formats import typed_files
from clusterlab.tables.formats.delimited import separated_text
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.tables.reading import read_batches, read_table
from clusterlab.tables.write.labeled_rows import LabeledRows


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(reading, "WHOLE_BYTES", 0)
    monkeypatch.setattr(separated_text, "BLOCK_CHARACTERS", 20_000)
    monkeypatch.setattr(typed_files, "_CELLS_AT_ONCE", 4)


def joined(batches, name):
    return np.concatenate([batch[name].values for batch in batches])


def test_layout_and_notation_hold_across_batches(tmp_path, monkeypatch):
    rows = [f'"shop\n{row}"\t1,250\t01/02/2024\t{row % 7}' for row in range(5000)]
    rows[2500] = "the only evidence\t0,5\t13/02/2024\t1\t\ta margin note"
    rows[2600] = "# a comment"
    lines = ["Report", "", "name\tx\twhen\ty", *rows, "Total\t6248\t\t14995", "", "Source: us"]
    path = tmp_path / "new.tsv"
    path.write_text("\n".join(lines))
    whole = read_table(path)
    monkeypatch.setattr(limits, "ROWS", 10)
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    batches = list(read_batches(path, AUTOMATIC, ["x", "when"]))
    assert len(batches) > 3
    assert (whole.rows, whole["x"].values[0], whole["when"].values[0]) == (4999, 1.25, 19754)
    assert pl.concat(LabeledRows(batch, {}).frame() for batch in batches).equals(
        LabeledRows(whole, {}).frame()
    )
    for name in ("x", "when"):
        assert np.array_equal(joined(batches, name), whole[name].values)


@pytest.mark.parametrize(
    ("rows", "x"),
    [
        ("5,1", [5]),
        ("5,1\n5,2", [5, 5]),
        (",1\nNA,2", [np.nan] * 2),
        ("1,1\nbad,2\nworse,3\nworst,4", [1, np.nan, np.nan, np.nan]),
    ],
)
def test_named_columns_get_values_however_they_look(tmp_path, rows, x):
    (tmp_path / "new.csv").write_text(f"x,y\n{rows}\n")
    batches = read_batches(tmp_path / "new.csv", AUTOMATIC, ["x"])
    values = next(batches)["x"].values
    assert np.array_equal(values, x, equal_nan=True)


def test_parquet(tmp_path, monkeypatch):
    pl.DataFrame({"x": [1, 1, None, None, 7], "s": list("abcde")}).write_parquet(tmp_path / "new")
    monkeypatch.setattr(limits, "ROWS", 3)
    batches = list(read_batches(tmp_path / "new", AUTOMATIC, ["x"]))
    assert [batch.rows for batch in batches] == [2, 2, 1]
    assert np.array_equal(joined(batches, "x"), [1, 1, np.nan, np.nan, 7], equal_nan=True)


def ledger(towns_in_a_region, shops_in_a_town, ending):
    """Lines of shops with totals for each town and region, and the shops' own numbers."""
    shape = (3, towns_in_a_region, shops_in_a_town, 2)
    numbers = np.random.default_rng(0).gamma(2, 50, shape).round(2)
    lines = ["shop,x,y"]
    for region in numbers:
        for town in region:
            lines += [f"Shop,{x},{y}" for x, y in town]
            lines.append("Town total,{:.2f},{:.2f}".format(*town.sum(axis=0)))
        lines.append("Region total,{:.2f},{:.2f}".format(*region.sum(axis=(0, 1))))
    rows = numbers.reshape(-1, 2)
    return "\n".join([*lines, ending.format(*rows.sum(axis=0))]), rows


@pytest.mark.parametrize("ending", ["", "Grand total,{:.2f},{:.2f}"])
@pytest.mark.parametrize(("towns", "shops"), [(2, 1500), (900, 3)])
def test_subtotals_are_skipped_as_in_a_small_file(tmp_path, towns, shops, ending):
    text, rows = ledger(towns, shops, ending)
    (path := tmp_path / "new.csv").write_text(text)
    batches = list(read_batches(path, AUTOMATIC, ["x"]))
    assert np.array_equal(joined(batches, "x"), rows[:, 0])
    assert np.array_equal(read_table(path)["x"].values, rows[:, 0])
    assert f"Skipped {3 * towns + 3:,} lines of subtotals" in " ".join(batches[0].notes)


@pytest.mark.parametrize(
    ("label", "figure"), [("", np.sum), ("Average", np.mean), ("Median", np.median), ("SD", np.std)]
)
def test_closing_figures_are_checked_against_all_rows(tmp_path, label, figure):
    rows = np.sort(np.random.default_rng(0).gamma(2, 50, (9000, 2)).round(2), axis=0) ** 2
    lines = [f"Shop,{x},{y}" for x, y in rows]
    lines[4000] = lines[4000].replace("Shop", "Total Energies")
    last = "{},{},{}".format(label, *figure(rows, axis=0))
    (path := tmp_path / "new.csv").write_text("\n".join(["shop,x,y", *lines, last]))
    assert np.array_equal(joined(read_batches(path, AUTOMATIC, ["x"]), "x"), rows[:, 0])
