"""Quotation marks, very long lines and very wide tables."""

import csv
import io

import numpy as np
import polars as pl
import pytest

from clusterlab.base.errors import Refusal
from clusterlab.tables.formats.delimited import long_lines, separated_text
from clusterlab.tables.formats.delimited.separated_text import delimited_blocks
from clusterlab.tables.grid import joined
from clusterlab.tables.reading import read_text


def parts(count=30):
    return [
        [f"Part {row}", f"{row}.5", f"{row * row % 17}", f"bin {row % 7}"] for row in range(count)
    ]


def text_of(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in [["name", "x", "y", "place"], *rows])


def cells(table):
    return [list(row) for row in zip(*(column.cells for column in table.columns), strict=True)]


def grid_of(text):
    return joined(delimited_blocks(io.StringIO(text, newline=""), len(text), None))


@pytest.mark.parametrize("separator", [",", ";", "\t", ", "])
@pytest.mark.parametrize(
    "stray",
    [
        {(5, 0): '"Big Al'},
        {(0, 0): '"Big Al'},
        {(29, 3): '"top'},
        {(5, 0): '"Big Al', (20, 0): 'Hose 3"'},
        {(0, 0): '"Big Al', (29, 0): 'Hose 3"'},
        {(5, 0): '"Big Al', (6, 0): 'Hose 3"'},
        {(5, 0): '"Big Al', (20, 3): 'shelf 3"'},
        {(5, 3): '"top', (20, 0): 'Hose 3"'},
        {(5, 0): '"Big Al', (20, 0): '"Little Al'},
        {(5, 0): '"Big Al', (20, 0): '3" hose'},
        {(5, 3): '"', (6, 3): '"', (7, 3): '"'},
    ],
)
def test_a_stray_quote_is_text_and_swallows_no_rows(stray, separator):
    rows = parts()
    for (row, column), cell in stray.items():
        rows[row][column] = cell
    table = read_text(text_of(rows, separator))
    assert cells(table) == rows
    assert "stray quotation mark" in " ".join(table.notes)


def test_a_stray_quote_among_words_alone_and_among_true_ones():
    rows = 'Ann,"Rome, IT",red\n"Bob,Oslo,blue\nCy,Bern,red\nDi,Graz,pink\nEd 3",Linz,red\n'
    table = read_text(f'name,town,color\n{rows}Flo,"Two\nlines",pink\n')
    assert table["town"].cells.to_list() == [
        "Rome, IT",
        "Oslo",
        "Bern",
        "Graz",
        "Linz",
        "Two\nlines",
    ]


def test_a_stray_quote_reaches_no_other_block(monkeypatch):
    monkeypatch.setattr(separated_text, "BLOCK_CHARACTERS", 5000)
    rows = parts(12_000)
    rows[400][0], rows[11_000][0], rows[11_500][0] = '"Big Al', '"Little Al', 'Hose 3"'
    grid = grid_of(text_of(rows))
    assert [list(row) for row in grid.frame.rows()[1:]] == [[n, *r] for n, r in enumerate(rows, 2)]
    assert "line 402" in grid.notes[0]


@pytest.mark.parametrize("column", [0, 3])
@pytest.mark.parametrize("every", [1, 9])
@pytest.mark.parametrize(
    "cell",
    [
        "two\nlines",
        "12 Main St, Apt 4, Rear, Left\nSpringfield, IL, 62701, USA",
        "red,green,blue,pink\ncyan,black,white,gray",
        'He said "no".\n\nThen, at 5, he left,\r\nfor good',
        "a,1\nb,2\nc,3\nd,4",
        "ends with a break\n",
    ],
)
def test_a_true_cell_of_several_lines_stays_whole(cell, every, column):
    rows, text = parts(), io.StringIO()
    for row in rows[::every]:
        row[column] = cell
    csv.writer(text).writerows([["name", "x", "y", "place"], *rows])
    table = read_text(text.getvalue())
    assert (cells(table), table.notes) == (rows, ())


def test_a_broken_cell_of_several_lines_is_refused():
    with pytest.raises(Refusal, match="Line 3 has a quoted cell"):
        read_text('n,note,x\na,b,1\nc,"one\ntwo 2" three",3\nd,e,4\n')


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("form", ['="{}"', '"=""{}"""'])
def test_cells_wrapped_for_excel_are_what_they_wrap(form, separator):
    rows = [
        ["zip", "n", "who"],
        ["00501", "12", "Lee, A"],
        ["02134", "7.5", ""],
        ["10001", "3", "B"],
    ]
    table = read_text("".join(separator.join(map(form.format, row)) + "\r\n" for row in rows))
    assert table.names == rows[0]
    assert table["n"].values.tolist() == [12, 7.5, 3]
    assert (table["zip"].cells[0], table["zip"].reason) == ("00501", "an ID or code")
    assert table["who"].cells.to_list() == ["Lee, A", None, "B"]


def test_other_formulas_stay_as_they_are():
    table = read_text('f,x\n="a"&"b",1\n"k,=""v"",w",2\nsize="L",4\n')
    assert table["f"].cells.to_list() == ['="a"&"b"', 'k,="v",w', 'size="L"']


@pytest.mark.parametrize("line", [0, 1, 500, 2000])
@pytest.mark.parametrize("form", ["{0},{1}{2}", "{0}{2}{1}", "{2}{0},{1}", "{0},{1}{2}stray"])
def test_a_run_of_separators_does_not_widen_the_table(form, line, numbers):
    rows = [("x", "y"), *((row % 11, row % 7) for row in range(2000))]
    lines = [f"{x},{y}" for x, y in rows]
    lines[line] = form.format(*rows[line], "," * 4000)
    text = "\n".join(lines)
    assert grid_of(text).frame.width < 10
    table = read_text(text)
    assert [numbers(table)[name] for name in "xy"] == [list(v) for v in zip(*rows[1:], strict=True)]


@pytest.mark.parametrize("separator", [",", " "])
def test_the_cells_of_a_very_long_line_are_all_kept(separator, monkeypatch):
    monkeypatch.setattr(long_lines, "_SPARE_CELLS", 0)
    lines = [f"{row}{separator}{row % 7}" for row in range(300)]
    lines[200] = separator.join(map(str, range(4000)))
    grid = grid_of("\n".join(lines))
    assert grid.frame.width < 20
    assert separator.join(grid.frame.row(200)[1:]) == lines[200]
    assert "line 201" in grid.notes[0]


def test_a_wide_table_under_a_long_comment_keeps_its_columns(monkeypatch):
    monkeypatch.setattr(long_lines, "_SPARE_CELLS", 0)
    rows = [",".join(str(row * place % 13) for place in range(1, 41)) for row in range(1, 50)]
    header = ",".join(f"m{place}" for place in range(40))
    table = read_text("#a,b\n" * 1200 + "\n".join([header, *rows]))
    assert (table.rows, len(table.names)) == (49, 40)


def test_the_limit_on_columns():
    assert grid_of(("1," * 49_999 + "2\n") * 3).frame.shape == (3, 50_001)
    with pytest.raises(Refusal, match="50,000 columns"):
        grid_of(("1," * 50_000 + "2\n") * 3)


@pytest.mark.parametrize("details", [0, 12, 45])
def test_a_wide_table_is_found_between_many_short_lines(details):
    values = np.random.default_rng(0).normal(size=(80, 5000)).round(2)
    above = "".join(f"Detail {at}: of the export\n" for at in range(details))
    below = "".join(f"Note: number {at}\n" for at in range(details))
    table = read_text(above + pl.DataFrame(values).write_csv() + below)
    assert table.names[-1] == "column_4999"
    assert np.array_equal(table["column_4999"].values, values[:, -1])
