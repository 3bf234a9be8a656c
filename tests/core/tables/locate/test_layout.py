"""Finding the table among titles, units, totals and notes."""

import pytest

from clusterlab.base.errors import Refusal
from clusterlab.tables.import_options import Ambiguous, ImportOptions
from clusterlab.tables.reading import read_text

XY = {"x": [1.5, 3, 5], "y": [2, 4.5, 1]}
ROWS = "1.5,2\n3,4.5\n5,1\n"
NAMED = "name,x,y\nAnn,1.5,2\nBob,3,4.5\nCy,5,1\n"


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n" + ROWS,
        "x,y\r1.5,2\r3,4.5\r5,1",
        "x;y\n1,5;2\n3;4,5\n5;1\n",
        "x\ty\n1,5\t2\n3\t4,5\n5\t1\n",
        "x\ty\n1.5\t\t2\n3\t4.5\n5\t1\n",
        "x y\n1,5 2\n3 4,5\n5 1\n",
        "   x     y\n 1.5   2\n   3   4.5\n   5   1\n",
        "# x y\n1.5 2\n3 4.5\n5 1\n",
        '"x", "y"\n1.5, 2\n3, 4.5\n5, 1\n',
        '"x,y"\r\n"1.5,2"\r\n"3,4.5"\r\n"5,1"\r\n',
        '"""x"";""y"""\n"1,5;2"\n"3;4,5"\n"5;1"',
        "x,y,\n1.5,2,\n3,4.5,\n5,1,\n,,\n,,\n",
        ",,\n,x,y\n,1.5,2\n,3,4.5\n,5,1\n",
        "x,y\n" + ROWS + "\x1a",
    ],
)
def test_every_way_of_separating_gives_the_same_table(text, numbers):
    table = read_text(text)
    assert table.names == ["x", "y"]
    assert numbers(table) == XY


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        ("Sales report\n\nx,y\n" + ROWS, "Sales report"),
        ("Report,\nExported,2024-01-02\nRows,3\n,\nx,y\n" + ROWS, "3 lines above"),
        ("Exported:,2024-01-02\nRows:,3\nx,y\n" + ROWS, "2 lines above"),
        ("Author,Bob\nRows,3\n" + NAMED, "2 lines above"),
        ("# made by a tool, today, by me\nx,y\n" + ROWS, "made by a tool"),
        pytest.param("# a, long, note\n" * 400 + "x,y\n" + ROWS, "399 lines", id="long comment"),
        (NAMED + '\nSOURCE: us\n"April 21, 2017"\n', "2 lines below"),
        ("sep=;\nx;y\n1.5;2\n3;4.5\n5;1\n", "sep="),
        ("x,y\ncm,kg\n" + ROWS, "cm kg"),
        ("x,y\n-,-\n" + ROWS, "under the header"),
        (NAMED.replace("\n", "\n,furlongs,stone\n", 1), "furlongs"),
        ("| x | y |\n|---|---|\n| 1.5 | 2 |\n| 3 | 4.5 |\n| 5 | 1 |\n", "---"),
        (NAMED.replace("\n", "\n,Persons,\n", 1), "Persons"),
        ("+--+\n| x | y |\n+---+\n| 1.5 | 2 |\n| 3 | 4.5 |\n| 5 | 1 |\n+---+\n", "below"),
        ("x,y\n1.5,2\n# checked, twice\n3,4.5\n5,1\n", "checked"),
        ("x,y\n1.5,2\nx,y\n3,4.5\n5,1\n", "repeated names"),
        ("x,y\n1.5,2\n \n3,4.5\n5,1\n", "1 empty line"),
        ("x,y\n" + ROWS + "Total,7.5\n", "totals"),
        (NAMED + "Total,9.5,7.5\nAverage,3.17,2.5\n", "2 lines of totals"),
        (NAMED + ",9.5,7.5\n", "totals"),
        (NAMED.replace("Cy", "A Total,4.5,6.5\nCy"), "subtotals"),
        (NAMED + "Source: the 2016 census\n", "Source"),
        (NAMED + "\nOffice of Statistics\n", "Office"),
        (NAMED + "\nkey,low,high\na,1,2\n", "2 lines below"),
        ("My survey\nx y\n1.5 2\n3 4.5\n5 1\nSource: the lab 2016\n", "Source"),
        ("x,y,,\n1.5,2,,check this\n3,4.5,,\n5,1,,\n", "check this"),
    ],
)
def test_what_is_not_data_is_skipped_and_said(text, noted, numbers):
    table = read_text(text)
    assert numbers(table) == XY
    assert noted in " ".join(table.notes)


@pytest.mark.parametrize(
    "row",
    ["Max,4,3", "Total,4,3", "Total Energies,8,9", "Ed,,", "Dr: Who,,3", "#12,4,3", "Ed,sick,sick"],
)
def test_real_rows_that_look_like_something_else_stay(row):
    header, rest = NAMED.split("\n", 1)
    for text in (f"{NAMED}{row}\n", f"{header}\n{row}\n{rest}"):
        table = read_text(text)
        assert (table.names, table.rows, table.notes) == (["name", "x", "y"], 4, ())


@pytest.mark.parametrize("text", ["x,y\nabout 4,4\n" + ROWS, "x\ninf\n1\n2\n4\n"])
def test_a_bad_first_cell_is_not_a_header(text):
    assert read_text(text)["x"].unparsed.tolist() == [0]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (ROWS, ["Column 1", "Column 2"]),
        ("Ann,2000\nBob,1500\nCy,2500\n", ["Column 1", "Column 2"]),
        ("Country,2019,2020\na,1,2\nb,5,6\nc,2,2\n", ["Country", "2019", "2020"]),
        (",0,1\n0,1.5,2\n1,3,4.5\n2,5,1\n", ["Column 1", "0", "1"]),
        ("sample,400,402,410\na,3,2,1\nb,5,6,2\nc,1,1,4\n", ["sample", "400", "402", "410"]),
        ("x,x,, y \n1,2,3,4\n5,6,7,9\n2,1,1,1\n", ["x", "x (2)", "Column 3", "y"]),
        ('"x" "y"\n"1" 4.5 3\n"2" 5 6\n"3" 1 2\n', ["Column 1", "x", "y"]),
        ("Sepal Length  Width\n5.1  3.5\n4.9  3.0\n4.7  3.2\n", ["Sepal Length", "Width"]),
        ("id,note,x\n1,a;b;c,2\n2,d;e;f,3\n3,g;h;i,5\n", ["id", "note", "x"]),
        ("'x' 'y'\n1 2\n3 5\n4 4\n", ["x", "y"]),
        (
            "Land;As of;As of\n;31.12.2020;31.12.2021\na;1;2\nb;5;6\nc;2;2\n",
            ["Land", "31.12.2020", "31.12.2021"],
        ),
        ("x\n1,5\n2,5\n3,25\n", ["x"]),
        ("name,city\nAnn,Rome\nBob,Oslo\nCy,Bern\n", ["name", "city"]),
        (
            "Name,In,,Out,\n,2019,2020,2019,2020\na,1,2,3,4\nb,5,6,7,9\nc,2,2,1,1\n",
            ["Name", "In 2019", "In 2020", "Out 2019", "Out 2020"],
        ),
    ],
)
def test_names(text, names):
    table = read_text(text)
    assert (table.names, table.rows) == (names, 3)


def test_fixed_widths_show_which_cell_is_empty(numbers):
    table = read_text(
        "City         Pop   Area\n"
        "New York     8.4    302\n"
        "Boston               48\n"
        "Los Angeles  3.9    469\n"
    )
    assert table["City"].cells.to_list() == ["New York", "Boston", "Los Angeles"]
    assert numbers(table) == {"Pop": [8.4, None, 3.9], "Area": [302, 48, 469]}


def test_names_of_two_words_over_numbers_lined_up_at_the_right(numbers):
    table = read_text(
        "City        Mean age    Net income\n"
        "New York          41           302\n"
        "Boston                          48\n"
        "Los Angeles       39           469\n"
    )
    assert numbers(table) == {"Mean age": [41, None, 39], "Net income": [302, 48, 469]}


def test_a_sentence_under_spaced_columns_is_not_a_row():
    rows = "".join(f"{row} 2 {row * row} 4 5\n" for row in range(6))
    assert read_text(f"a b c d e\n{rows}Nothing was measured in 1824\n").rows == 6


def test_a_first_row_of_flagged_numbers_is_data(numbers):
    rows = "AL\t1 e\t2 e\t3 p\nAT\t4 \t5 \t6 \nBE\t9 \t7 \t1 \nBG\t2 \t2 \t8 \n"
    table = read_text("unit,geo\\time\t2019 \t2020 \t2021 \n" + rows)
    assert numbers(table) == {"2019": [1, 4, 9, 2], "2020": [2, 5, 7, 2], "2021": [3, 6, 1, 8]}


def test_doubled_tabs_do_not_hide_an_empty_cell(numbers):
    table = read_text("a\tb\tc\n1\t\t2\t3\n4\t\t6\n7\t8\t\t9\n5\t5\t2\n")
    assert numbers(table)["b"] == [2, None, 8, 5]


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        (NAMED + "Smith, J,5,6\nDi,2,2\n", "more cells than usual on line 5"),
        ("x y z\n1 2 3\n4 6\n7 8 9\n2 2 1\n", "fewer cells than usual on line 3"),
    ],
)
def test_rows_that_may_be_shifted_are_pointed_out(text, noted):
    assert noted in " ".join(read_text(text).notes)


def test_options_overrule_the_guesses_and_are_kept(numbers):
    options = ImportOptions(header_row=2, separator=":", missing_codes=("-99",))
    table = read_text("a:b\n10:20\n1:-99.0\n3:4\n5:7\n", options)
    assert numbers(table) == {"10": [1, 3, 5], "20": [None, 4, 7]}
    assert table.options == {"header_row": 2, "separator": ":", "missing_codes": ["-99"]}
    assert ImportOptions(**table.options) == options
    assert read_text("x,y\n" + ROWS, ImportOptions(header_row=0)).rows == 4


def test_one_column_of_quoted_numbers_is_not_split(numbers):
    table = read_text('"Price, EUR"\n"1,5"\n"2,25"\n"3,75"\n')
    assert numbers(table) == {"Price, EUR": [1.5, 2.25, 3.75]}


def test_a_header_row_past_the_end_names_the_option():
    with pytest.raises(Ambiguous, match="--header-row") as caught:
        read_text(NAMED, ImportOptions(header_row=9))
    assert caught.value.option == "header_row"


@pytest.mark.parametrize("wrong", [{"header_row": -1}, {"decimal": ";"}, {"separator": "ab"}])
def test_impossible_options_are_refused(wrong):
    with pytest.raises(Refusal):
        ImportOptions(**wrong)
