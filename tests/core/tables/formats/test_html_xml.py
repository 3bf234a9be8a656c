"""HTML and SpreadsheetML."""

import pandas as pd
import pytest

from clusterlab.base.errors import Refusal
from clusterlab.tables.reading import read_table, sheet_names
from clusterlab.tables.table import Kind

SPREADSHEET = """<?xml version="1.0"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"
 xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Worksheet ss:Name="Old"><Table>{old}</Table>
<WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>
<Worksheet ss:Name="R&amp;D"><Table>
<Row><Cell ss:MergeAcross="2"><Data ss:Type="String">Our report</Data></Cell></Row>
<Row ss:Index="3"><Cell><Data ss:Type="String"><![CDATA[a<b]]></Data></Cell>
<Cell><Data ss:Type="String">y</Data><Comment><ss:Data>Check</ss:Data></Comment></Cell>
<Cell><Data ss:Type="String">day</Data></Cell></Row>
<Row><Cell><Data ss:Type="Number">1.125</Data></Cell><Cell><Data ss:Type="Number">4</Data></Cell>
<Cell><Data ss:Type="DateTime">1970-01-02T00:00:00.000</Data></Cell></Row>
<Row><Cell/><Cell><Data ss:Type="Number">9</Data></Cell>
<Cell><Data ss:Type="DateTime">1970-01-03T00:00:00.000</Data></Cell></Row>
<Row><Cell><Data ss:Type="Number">2.375</Data></Cell>
<Cell ss:Index="3"><Data ss:Type="DateTime">1970-01-05T00:00:00.000</Data></Cell></Row>
</Table></Worksheet></Workbook>
""".format(old='<Row><Cell><Data ss:Type="Number">1.5</Data></Cell></Row>' * 50)


def cells(table):
    return {column.name: column.cells.to_list() for column in table.columns}


def test_what_pandas_writes(read_file, numbers):
    columns = {0: [1.5, 2.5, 7], 1: [3, 9, 4]}
    table = read_file(pd.DataFrame(columns).to_html(index=False), "report.xls")
    assert numbers(table) == {"0": [1.5, 2.5, 7], "1": [3, 9, 4]}


def test_cells_that_are_kept_from_excel_as_formulas(read_file):
    rows = [("zip", "age"), ('="00501"', '="12"'), ('="90210"', '=""'), ('="10001"', '="40.5"')]
    lines = "".join(f"<tr><td>{code}<td>{age}" for code, age in rows)
    table = read_file(f"<table>{lines}</table>", "report.xls")
    assert cells(table) == {"zip": ["00501", "90210", "10001"], "age": ["12", None, "40.5"]}
    assert table.measurements == ("age",)


def test_spans_entities_and_tags_that_are_left_open(read_file):
    table = read_file(
        "<HTML><style>td {}</style><TABLE><TR><TD colspan=3>Our report"
        "<TR><TD>Shop<TD>Caf&eacute;<br>sales<TD><b>R&amp;D</b><script>go('<td>')</script>"
        "<TR><TD rowspan=2>North<TD>1.5<TD>&nbsp;"
        "<TR><TD>2.5<TD>7"
        "<TR><TD colspan=2>South<TD>8"
        "<TR><TD>East<TD>4.5<TD>2</TABLE>"
    )
    assert cells(table) == {
        "Shop": ["North", "North", "South", "East"],
        "Café sales": ["1.5", "2.5", None, "4.5"],
        "R&D": [None, "7", "8", "2"],
    }


def test_the_data_is_found_among_tables_that_lay_out_the_page(read_file):
    data = "<table id=sales><tr><th>x<th>y<tr><td>1.5<td>2<tr><td>4<td>3</table>"
    table = read_file(f"<body><table><tr><td>Home<td>Help<tr><td>{data}</table></body>")
    assert (table.names, sheet_names(table.source)) == (["x", "y"], ["Table 1", "sales"])


@pytest.mark.parametrize(("declared", "real"), [("windows-1253", "cp1253"), ("latin1", "utf-8")])
def test_a_declared_encoding_counts_unless_it_is_plainly_wrong(read_file, declared, real):
    page = f'<meta charset="{declared}"><table><tr><th>Ηλικία<tr><td>1<tr><td>5</table>'
    assert read_file(page.encode(real)).names == ["Ηλικία"]


def test_a_single_file_web_page(read_file):
    table = read_file(
        'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="next"\n\n--next\n'
        "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
        "<table border=3D1><tr><th>Caf=C3=A9<tr><td>1=\n2<tr><td>5</table>\n--next--\n"
    )
    assert cells(table) == {"Café": ["12", "5"]}


def test_html_that_is_cut_short_says_so(read_file):
    table = read_file("<table><tr><th>x<tr><td>1<tr><td>5<tr><td>12")
    assert cells(table) == {"x": ["1", "5"]}
    assert "rows may be missing" in table.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_spreadsheet_xml(read_file, numbers, encoding):
    table = read_file(SPREADSHEET.encode(encoding), "report.xls")
    assert numbers(table) == {"a<b": [1.125, None, 2.375], "y": [4, 9, None], "day": [1, 2, 4]}
    assert table["day"].kind is Kind.DATE
    assert sheet_names(table.source) == ["Old", "R&D"]


@pytest.mark.parametrize("header", ["<b>,<p>", "<5,<10", "<DATE>,<OPEN>"])
def test_a_header_in_angle_brackets_is_not_markup(read_file, header):
    assert read_file(f"{header}\n1,2\n3,5\n", header_row=1).names == header.split(",")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<html><p>Please log in.</p></html>", "no table"),
        (SPREADSHEET[:-200], "ends inside a sheet"),
        ("<table><tr><td>1<![what]>", "damaged on line 1|no table"),  # by Python's version
        ("<table><tr><td colspan=999999999>1<td>2</table>", "limit"),
        ("<table><tr><td colspan=40000 rowspan=9999>1" + "<tr>" * 9999, "not a table"),
    ],
    ids=range(5),
)
def test_bad_markup_is_refused_with_the_cause(read_file, text, cause):
    with pytest.raises(Refusal, match=cause):
        read_file(text)


def test_the_rows_after_a_long_tag_are_read(read_file, numbers):
    logo = f'<img src="data:image/png;base64,{"A" * 300_000}">'
    rows = "<tr><th>a<th>b<tr><td>1<td>2<tr><td>3<td>5"
    assert numbers(read_file(f"<html>{logo}<table>{rows}</table>")) == {"a": [1, 3], "b": [2, 5]}


def test_footnote_marks_and_sort_keys_are_no_digits(read_file, numbers):
    cells = ["120<sup>1</sup>", '<span style="display:none">001</span>13', "7"]
    table = read_file(
        "<table><tr><th>m<sup>2</sup>" + "".join(f"<tr><td>{c}" for c in cells) + "</table>"
    )
    assert numbers(table) == {"m2": [120, 13, 7]}


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "heading", ["<b>Q1</b>", "<p>Rate <b>us</b> now</p>", "<span id=a>Q1</span>"]
)
def test_a_csv_whose_first_heading_has_tags_is_no_page(tmp_path, heading, separator):
    lines = [f"{heading},Q2", "1,2", "3,4", "5,7"]
    (path := tmp_path / "survey.csv").write_text("\r\n".join(lines).replace(",", separator))
    assert read_table(path)["Q2"].values.tolist() == [2, 4, 7]
