"""A plain file's lines stand in for its cells, and an export is the same either way."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from clusterlab.base.errors import Refusal
from clusterlab.document.document import Document
from clusterlab.export.labels import labeled_rows
from clusterlab.tables import reading
from clusterlab.tables.formats.delimited import separated_text
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.tables.reading import read_batches, read_table
from clusterlab.tables.write.labeled_rows import LabeledRows
from clusterlab.tables.write.source_lines import source_lines

LINES = ["name,x,y", *(f"row {at},{at}.50,-{at % 7}.25" for at in range(30))]
ODD_LINES = [
    "", ",,", "# a comment", "name,x,y", "short,1.5", "gap,1.5,", "long,1.5,2.5,", "longer,1,2,3",
    "=cmd(),1.5,2.5", "'=cmd(),1.5,2.5", "sum,-1-2,2.5", "at,@x,-inf", "Köln, 1.5 ,+2", "NA,?,1e3",
    '"a, b",1.5,2.5', "Source: a survey", "x^2,1.5,2.5", "\ufeffmark,1.5,2.5", "tab\t,1.5,2.5",
]  # fmt: skip


def saved(folder, lines, end="\n"):
    (path := folder / "in.csv").write_bytes(end.join(lines).encode())
    return path


def labels_for(rows):
    return {"cluster": pl.Series([None, *range(1, rows)], dtype=pl.Int32)}


def written(rows, folder):
    rows.write(folder / "out.csv")
    return (folder / "out.csv").read_bytes()


@settings(max_examples=150, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from([0, 1, 15, 99]), st.sampled_from(ODD_LINES)), max_size=3),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([None, np.array([1, 2, 20])]),
)
def test_lines_and_cells_give_the_same_file(tmp_path_factory, odd, end, rows):
    folder, lines = tmp_path_factory.mktemp("lines"), LINES.copy()
    for place, line in odd:
        lines.insert(place, line)
    try:
        table = read_table(saved(folder, lines, end))
    except Refusal:
        assume(False)
    added = labels_for(table.rows if rows is None else len(rows))
    by_cells = LabeledRows(replace(table, text=None), added, rows)
    assert written(LabeledRows(table, added, rows), folder) == written(by_cells, folder)


def test_the_lines_are_those_of_the_rows(tmp_path):
    lines = ["Sales in May", "", *LINES[:9], "", *LINES[9:], "Source: the till", ""]
    assert source_lines(read_table(saved(tmp_path, lines, "\r\n"))).to_list() == LINES[1:]


@pytest.mark.parametrize("line", ["=cmd(),1.5,2.5", "row,-1-2,2.5", "row,1.5", '"a, b",1.5,2.5'])
def test_a_line_that_is_unfit_to_copy_is_not(tmp_path, line):
    assert source_lines(read_table(saved(tmp_path, [*LINES[:9], line, *LINES[9:]]))) is None


@pytest.mark.parametrize("last", [[], ["row,1.5,2.5"]])
def test_a_late_comma_too_many_does_not_move_a_label(tmp_path, last):
    table = read_table(saved(tmp_path, [*LINES, *LINES[1:] * 40, "late,1.5,2.5,", *last]))
    lines = written(LabeledRows(table, labels_for(table.rows)), tmp_path).splitlines()
    assert {line.count(b",") for line in lines} == {3}


def test_a_moved_point_is_exported_where_it_is_now(tmp_path):
    document = Document.of_table(read_table(saved(tmp_path, LINES)))
    moved = document.dataset.moving(np.array([0]), ["x"], np.array([[7.125]]))
    document = replace(document, dataset=moved)
    assert b"\nrow 0,7.125,-0.25," in written(labeled_rows(document, document.run()), tmp_path)


def test_a_later_batch_may_need_its_cells(tmp_path, monkeypatch):
    monkeypatch.setattr(separated_text, "BLOCK_CHARACTERS", 2000)
    monkeypatch.setattr(reading, "WHOLE_BYTES", 0)
    lines = [*LINES, *LINES[1:] * 9, '"=a, b",1.5,2.5', *LINES[1:] * 9]
    path = saved(tmp_path, lines)
    first, *later = (LabeledRows(batch, {}) for batch in read_batches(path, AUTOMATIC, []))
    assert first.lines is not None
    assert {batch.lines is None for batch in later} == {True, False}
    first.write_before(later, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines() == [
        line.replace("=", "'=") for line in lines
    ]
