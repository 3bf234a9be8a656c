import json

import pandas as pd
import pytest

from clusterlab.base.errors import Refusal
from clusterlab.tables.formats import json_text
from clusterlab.tables.reading import sheet_names

COLUMNS = {"x": [1.25, None, 3.5], "y": [10, 20, 45]}
RECORDS = [{"x": 1.25, "y": 10}, {"y": 20}, {"y": 45, "x": 3.5}]
ROWS = [[1.25, 10], [None, 20], [3.5, 45]]


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
@pytest.mark.parametrize("index", [None, [7, 3, 9], ["a", "b", "c"]])
def test_what_pandas_writes(read_file, numbers, orient, index):
    table = read_file(pd.DataFrame(COLUMNS, index).to_json(orient=orient))
    assert {name: numbers(table)[name] for name in table.measurements} == COLUMNS


@pytest.mark.parametrize(
    "value",
    [
        COLUMNS,
        [["x", "y"], *ROWS],
        {"status": "ok", "tags": ["a", "b"], "result": {"count": 3, "items": RECORDS}},
        [{"page": 1, "pages": 1}, RECORDS],
        {"meta": {"page": 1}, "links": {"next": None}, "data": RECORDS},
        {"fields": [{"name": "x"}, {"name": "y"}], "rows": ROWS},
        {"units": {"x": "m", "y": "s"}, "hourly": COLUMNS},
    ],
    ids=range(7),
)
@pytest.mark.parametrize("indent", [None, 2])
def test_what_web_services_send(read_file, numbers, value, indent):
    assert numbers(read_file(json.dumps(value, indent=indent))) == COLUMNS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("lines", [RECORDS, [["x", "y"], *ROWS]])
def test_json_lines(read_file, numbers, encoding, lines):
    text = "".join(f"{json.dumps(line)}\r\n\r\n" for line in lines)
    assert numbers(read_file(text.encode(encoding))) == COLUMNS


@pytest.mark.parametrize(
    "text",
    [json.dumps(RECORDS, indent=1), "\n".join(map(json.dumps, RECORDS))],
    ids=["one", "lines"],
)
@pytest.mark.parametrize("around", ["// exported today\n{}", "```json\n{}\n```\n", "\n{}"])
def test_remarks_around_json_are_passed_over(read_file, numbers, text, around):
    assert numbers(read_file(around.format(text))) == COLUMNS


def test_nested_objects_become_columns_and_text_stays_text(read_file):
    table = read_file(
        '[{"zip": "00501", "at": {"lat": 1.5}, "tags": ["é", 2], "ok": true, "n": 1},'
        ' {"zip": "10001", "at": null, "tags": "\\ud83d", "ok": false, "n": 12345678901234567890}]'
    )
    assert {column.name: column.cells.to_list() for column in table.columns} == {
        "zip": ["00501", "10001"],
        "at.lat": [1.5, None],
        "tags": ['["é", 2]', "?"],
        "ok": [True, False],
        "n": ["1", "12345678901234567890"],
    }


@pytest.mark.parametrize("text", ['{"x": 1, "y": 2}', '[{"x": 1, "y": 2, "tags": ["a", "b"]}]'])
def test_a_single_record(read_file, numbers, text):
    assert numbers(read_file(text)) == {"x": [1], "y": [2]}


def test_several_tables_are_like_sheets(read_file):
    text = json.dumps({"shops": [{"p": 1}, {"p": 4}], "sales": RECORDS})
    assert sheet_names(read_file(text).source) == ["sales", "shops"]
    assert read_file(text, sheet="shops").names == ["p"]


@pytest.mark.parametrize(
    "header", ["[0;5],[5;9]", "[0-5[,[5-9[", "[1],[2]", "{a},{b}", "[mm],[kg]"]
)
def test_a_header_in_brackets_is_not_json(read_file, header):
    assert read_file(f"{header}\n1,2\n3,5\n", header_row=1).names == header.split(",")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[\n{"x": 1},\n{"x": ', "damaged at line 3"),
        ('{"x": 1}\n{"x": 2}\n{"x": }\n', "damaged at line 3, column 7"),
        ('{"x": 1}\n{"x": 2}\n7\n', "Record 3"),
        ("[]", "no table"),
        ("[" * 100_000, "nested too deeply"),
        (json.dumps([{f"k{row}": 1} for row in range(9000)]), "not a table"),
    ],
    ids=range(6),
)
def test_bad_json_is_refused_with_the_cause(read_file, text, cause):
    with pytest.raises(Refusal, match=cause):
        read_file(text)


def test_only_a_single_value_is_limited_in_length(read_file, monkeypatch):
    monkeypatch.setattr(json_text, "LONGEST_VALUE", 30)
    assert read_file("\n".join(map(json.dumps, RECORDS * 9))).rows == 27
    with pytest.raises(Refusal, match="JSON Lines"):
        read_file(json.dumps(RECORDS, indent=1))


def test_a_column_of_lists_hides_no_other_column(read_file):
    table = read_file('{"a": [1, 3, 9], "b": [2, 4, 7], "pos": [[1, 2], [3, 4], [5, 6]]}')
    assert (table.names, table.rows) == (["a", "b", "pos"], 3)
