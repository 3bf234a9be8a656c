"""Elapsed times are measurements in minutes, and times of day are not."""

from datetime import timedelta

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import clusterlab
from clusterlab.base.errors import Refusal
from clusterlab.export.sql.query import nearest_center_query
from clusterlab.tables.cells.notations.durations import as_clock, parse_durations
from clusterlab.tables.reading import from_frame, read_table, read_text
from clusterlab.tables.rereading import with_missing_codes
from clusterlab.tables.table import DurationForm, Kind
from clusterlab.tables.write.table_writer import write_frame


def read(name, cells):
    return read_text(pl.DataFrame({name: cells, "x": np.arange(len(cells)) + 0.5}).write_csv())


@pytest.mark.parametrize(
    ("name", "minutes"),
    [
        ("a", {"1:01:30": 61.5, "59:30": 59.5, "0:00:06": 0.1, "123:00:00": 7380}),
        ("a", {"61:30": 61.5, "9:15": 9.25, "120:00": 120}),
        ("a", {"3:45": 3.75, "4:30": 4.5, "+0:30": 0.5, "-1:30": -1.5}),
        ("a", {"1:03.6": 1.06, "58.2": 0.97, "1:12,0": 1.2}),
        ("a", {"1h 5m": 65, "45m": 45, "2h": 120, "1h30": 90, "5m30s": 5.5}),
        ("a", {"1 hour, 5 minutes": 65, "1.5 hrs": 90, "2 days": 2880, "1 Std. 5 Min.": 65}),
        ("a", {"PT1H5M": 65, "PT30S": 0.5, "P1DT1H": 1500}),
        ("a", {"0 days 01:01:30": 61.5, "1 day, 2:00:00": 1560, "-1 day, 23:00:00": -60}),
        ("a", {"\uff11:30:00": 90, "2:00:00": 120, "\u0663:00:00": None, "0:30:00": 30}),
        ("Sleep", {"7:30": 450, "8:15": 495, "9": 540}),
        ("Dauer", {"08:30:00": 510, "12:00:00": 720}),
        ("5K", {"18:30": 18.5, "21:15": 21.25, "DNF": None, "22:00": 22}),
    ],
)
def test_durations_are_minutes(numbers, name, minutes):
    table = read(name, list(minutes))
    assert numbers(table)[name] == pytest.approx(list(minutes.values()))
    assert name in table.default_columns
    assert "minutes" in table.notes[0]


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("Time", ["08:30", "12:45", "17:10", "01:15"], Kind.DATE),
        ("Finish", ["16:30:00", "17:45:10", "18:00:00"], Kind.DATE),
        ("a", ["1:30 PM", "2:45 PM", "3:00 AM"], Kind.DATE),
        ("Bedtime", ["0:30", "1:15", "2:00"], Kind.DATE),
        ("departure_time", ["22:10:00", "23:30:00", "23:45:00", "25:05:00"], Kind.DATE),
        ("a", ["30 minutes", "1 hour", "All day"] * 2, Kind.CATEGORY),
        ("a", ["1-2 hours", "3-4 hours"] * 2, Kind.CATEGORY),
    ],
)
def test_other_times_are_not_measured(name, cells, kind):
    assert read(name, cells)[name].kind == kind


@given(st.timedeltas(timedelta(days=-400), timedelta(days=400)))
def test_a_duration_reads_back_from_either_way_of_writing_it(duration):
    cells = pl.Series([as_clock(duration), str(duration)])
    minutes = parse_durations(cells, DurationForm.MINUTES).to_list()
    assert minutes == pytest.approx([duration / timedelta(minutes=1)] * 2, abs=1e-9)


@pytest.mark.parametrize(
    ("code", "minutes"), [("[h]:mm", [510, 555, 600]), ("mm:ss", [8.5, 9, 20]), ("[mm]", [1, 2000])]
)
def test_a_workbooks_durations_survive_export_and_rereading(tmp_path, code, minutes):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Start", "x"])
        sheet.write_column(1, 0, np.divide(minutes, 1440), book.add_format({"num_format": code}))
        sheet.write_column(1, 1, np.sqrt(minutes))
    table = read_table(tmp_path / "in.xlsx")
    write_frame(pl.DataFrame([c.cells for c in table.columns]), tmp_path / "out.xlsx", table)
    again = read_table(tmp_path / "out.xlsx")
    for own in (table, again, with_missing_codes(table, "Start", ["DNF"])):
        assert own["Start"].values == pytest.approx(minutes)
    assert again["Start"].formats.equals(table["Start"].formats)


@pytest.mark.parametrize("suffix", ["parquet", "xlsx", "csv"])
def test_typed_durations_are_minutes_in_every_export(tmp_path, suffix):
    frame = pl.DataFrame({"a": [timedelta(seconds=90), timedelta(hours=30)], "x": [1.5, 2]})
    write_frame(frame, path := tmp_path / f"out.{suffix}", from_frame(frame))
    assert read_table(path)["a"].values == pytest.approx([1.5, 1800])


def two_groups(name, low, high):
    cells = [f"{first}:{second}" for first in (low, high) for second in range(10, 20)]
    return clusterlab.cluster(pl.DataFrame({name: cells}), k=2, columns=[name])


@pytest.mark.parametrize("cell", ["12:15", "0:12:15", "12m 15s", "12 min", timedelta(minutes=12)])
def test_a_new_row_is_a_duration_though_it_could_be_noon(cell):
    result = two_groups("a", 12, 61)
    assert result.predict(pl.DataFrame({"a": [cell]})).tolist() == [result.labels[0]]


def test_a_new_row_is_a_time_of_day_though_it_could_be_a_duration():
    result = two_groups("a", 17, 2)
    assert result.predict(pl.DataFrame({"a": ["2:15"]})).tolist() == [result.labels[-1]]


def test_sql_refuses_durations():
    with pytest.raises(Refusal, match='"a" holds durations'):
        nearest_center_query(two_groups("a", 12, 61))
